"""Measures of accuracy, the effect downstream, and training."""
