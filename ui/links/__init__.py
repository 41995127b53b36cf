"""An experiment as a URL. docs/links.md lists the keys and values, which must keep working."""
