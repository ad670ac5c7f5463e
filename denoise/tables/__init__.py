"""Data tables from any markup, chosen by regularity index."""
