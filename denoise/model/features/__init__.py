"""The measures that the model reads."""
