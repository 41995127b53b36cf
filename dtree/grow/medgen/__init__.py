"""MedGen's search: generalise, compress and filter the table, then split by information gain."""
