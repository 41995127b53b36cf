"""Split search and the grower. A whole level of nodes is searched at once."""
