"""Start the driver's JVM when spark-submit has not."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from denoise.errors import DenoiseError, UsageError

OLDEST_JAVA = 17
_INSTALL_JAVA = (
    f"install Java {OLDEST_JAVA} or later (apt install default-jre-headless, or brew install openjdk@21), "
    "and set JAVA_HOME if it is not on the PATH"
)
# A short run spends much of its JVM time on loading and compiling Spark's own classes. So only the very hottest
# methods reach the optimising compiler, and the others are not slowed by profiling for it.
_SHORT_RUN_OPTIONS = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:Tier4InvocationThreshold=150000",
    "-XX:Tier4MinInvocationThreshold=20000",
    "-XX:Tier4CompileThreshold=400000",
    "-XX:Tier4BackEdgeThreshold=1000000",
    *(f"-XX:-C1Profile{kind}" for kind in ("Branches", "Calls", "VirtualCalls", "InlinedCalls", "Checkcasts")),
    "-XX:-BytecodeVerificationRemote",
    "-XX:MetaspaceSize=256m",
    "-XX:+UseSerialGC",
    "-XX:InitialRAMPercentage=4",
]


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def require_java() -> None:
    """Find Java as Spark's scripts do, and check its version."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(home, "bin") if home else None)
    place = f"JAVA_HOME ({home})" if home else "the PATH"
    # Unlike -version, this answers without starting a JVM.
    answer = subprocess.run([java, "-fullversion"], capture_output=True, text=True).stderr if java else ""
    version = re.search(r'version "(?:1\.)?(\d+)', answer)
    if not version:
        raise UsageError(f"Spark needs Java, and {place} has none: {_INSTALL_JAVA}")
    if int(version[1]) < OLDEST_JAVA:
        raise UsageError(f"Java {version[1]} in {place} is too old for Spark: {_INSTALL_JAVA}")


def launch_jvm(master: str | None, *, is_short_run: bool) -> None:
    """Start a JVM whose output stays out of the terminal."""
    require_java()
    # Spark's scripts would look for `python3` on the PATH, which is another one unless this environment is activated.
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # In local mode this heap serves every task. It grows this far only for pages of many megabytes.
    heap = min((os.cpu_count() or 1) << 30, psutil.virtual_memory().total // 4)
    os.environ.setdefault("SPARK_DRIVER_MEMORY", f"{max(1024, heap >> 20)}m")
    # Java lets the last option win, so the user's come after ours.
    options = _SHORT_RUN_OPTIONS if is_short_run else []
    os.environ["SPARK_SUBMIT_OPTS"] = " ".join([*options, os.environ.get("SPARK_SUBMIT_OPTS", "")])
    conf = SparkConf(loadDefaults=False).setAll([("spark.master", master)] if master else [])
    with tempfile.TemporaryFile() as log:
        try:
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})  # type: ignore[no-untyped-call]
        except PySparkRuntimeError as error:
            log.seek(0)
            raise DenoiseError(f"Spark did not start:\n{log.read(2000).decode(errors='replace').strip()}") from error
    SparkContext._ensure_initialized(gateway=gateway)
