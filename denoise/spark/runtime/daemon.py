"""The parent of a local run's Python workers, which Spark starts in place of `pyspark.daemon`.

Spark puts its zipped copy of PySpark first on the workers' path. A zip has no bytecode cache, so each worker would
compile PySpark anew. The installed copy is the one that the driver runs.
"""

import gc
import sys

if __name__ == "__main__":
    sys.path = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    # The stages leave no cycles, so frequent collections would only walk the libraries' objects again and again.
    gc.set_threshold(50_000)

    from pyspark.daemon import manager

    manager()
