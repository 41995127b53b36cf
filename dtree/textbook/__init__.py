"""ID3, C4.5 and CART as a student would write them: plain recursion over lists and dicts.

Each takes a list of dicts, one per row, and gives the tree that `dtree.export_dict` gives for the
estimator that its docstring names. They are for reading, and for tables of some hundred rows.

Their common scope: no cell is blank, every row counts once, and text is always a category, even
where an estimator would read it as numbers or dates. Ties go to the leftmost column, the lowest
threshold and the first class in sorted order. The functions that score one split, such as `gain`,
give the estimator's figure whatever its limits and pruning.

>>> rows = [
...     {"outlook": "sunny", "play": "no"},
...     {"outlook": "overcast", "play": "yes"},
... ]
>>> id3(rows, target="play")
{'outlook': {'overcast': 'yes', 'sunny': 'no'}}
"""

from dtree.textbook.c45_tree import c45
from dtree.textbook.cart_tree import cart
from dtree.textbook.id3_tree import id3

__all__ = ["c45", "cart", "id3"]
