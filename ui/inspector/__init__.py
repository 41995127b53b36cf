"""The selected node, explained: its rival features, its working and its thresholds."""
