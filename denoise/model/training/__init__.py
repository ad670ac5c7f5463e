"""Labelled pages to a model."""
