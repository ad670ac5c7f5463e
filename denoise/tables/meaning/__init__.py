"""What the cells of a table mean: their types, units and times, and whether they are readings."""
