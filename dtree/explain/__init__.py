"""Why a tree is as it is: a node's working, rules and leaf regions, as plain data."""
