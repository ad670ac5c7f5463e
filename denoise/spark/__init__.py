"""The only code that imports pyspark: planning, stages and output."""
