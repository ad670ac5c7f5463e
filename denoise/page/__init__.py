"""Bytes to tree to leaves, and what a page says about itself."""
