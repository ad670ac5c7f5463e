"""The parent of a local run's Python workers, which Spark starts in place of `pyspark.daemon`.

Spark puts its zipped copy of PySpark first on the workers' path. A zip has no bytecode cache, so each worker would
compile PySpark anew. The installed copy is the one that the driver runs.
"""

import sys

if __name__ == "__main__":
    sys.path = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]

    from pyspark.daemon import manager

    manager()
