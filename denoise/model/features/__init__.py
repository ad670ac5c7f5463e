"""The measures that the trees read."""
