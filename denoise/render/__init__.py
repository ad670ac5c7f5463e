"""Kept leaves as text and Markdown."""
