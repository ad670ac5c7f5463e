"""What is remembered of each URL. advance.py is the rule for one; sites and copies are aggregations in Spark SQL."""
