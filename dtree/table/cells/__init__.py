"""One cell in, one value out: the only code that says what a cell means.

The Python export carries these modules' source, so they import only the standard library and
each other.
"""
