"""Archives and Parquet files to captures."""
