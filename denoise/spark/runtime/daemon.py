"""The parent of a local run's Python workers, which Spark starts in place of `pyspark.daemon`.

Spark puts its zipped copy of PySpark first on the workers' path. A zip has no bytecode cache, so each worker would
compile PySpark anew. Here it is loaded once, with denoise and its model, and the workers inherit them. Together that is
a fifth of a small run's cost.
"""

import gc
import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path


def _spare_survivors(phase: str, details: dict[str, int]) -> None:
    """Spark collects after each task, and would walk the objects of every library and model each time."""
    if phase == "stop" and details["generation"] == 2:
        gc.freeze()


if __name__ == "__main__":
    folders = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    installed = PathFinder.find_spec("pyspark", folders)
    # An installed PySpark of another Spark would not do.
    if installed and Path(str(installed.origin)).parent.samefile(os.environ.get("SPARK_HOME", "")):
        sys.path = folders
    # The stages leave no cycles, so frequent collections would only walk the libraries' objects again and again.
    gc.set_threshold(50_000)
    gc.callbacks.append(_spare_survivors)

    from pyspark.daemon import manager

    for name in ("pandas", "denoise.spark.stages"):
        import_module(name)
    stored = import_module("denoise.model.stored")
    stored.read_model(stored.shipped_model())
    gc.freeze()
    manager()
