"""The job's steps as functions of Arrow batches. Spark and the Python API both call them."""
