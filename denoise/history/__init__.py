"""What is remembered of each URL: signatures, duplicates and changes."""
