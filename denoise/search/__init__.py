"""Make a search index equal to a run, and search it."""
