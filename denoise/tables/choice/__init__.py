"""Which way to cut a candidate into cells, and the measures that say whether it is data."""
