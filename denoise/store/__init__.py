"""A run's folder: every schema, its layout, reading it, and migrations."""
