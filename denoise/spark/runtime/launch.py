"""Start the driver's JVM when spark-submit has not, and keep it from wasting a short run's time."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pyspark
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from denoise.errors import DenoiseError, UsageError

OLDEST_JAVA = 17
_INSTALL_JAVA = (
    f"install Java {OLDEST_JAVA} or later (apt install default-jre-headless, or brew install openjdk@21), "
    "and set JAVA_HOME if it is not on the PATH"
)
# A short run spends most of its JVM time on loading and compiling Spark's own classes, and the optimising compiler
# never earns back what it costs.
_SHORT_RUN_OPTIONS = [
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=240m",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:MetaspaceSize=256m",
    # This makes the serial collector the default. Naming it would clash with a collector that the user names.
    "-XX:+NeverActAsServerClassMachine",
    # Just under the smallest heap that Spark accepts, which it must not exceed. From there the heap grows sparingly.
    "-XX:InitialHeapSize=448m",
    "-XX:MaxNewSize=192m",
    "-XX:MinHeapFreeRatio=20",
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
    if int(version[1]) > OLDEST_JAVA and pyspark.__version__.startswith("3."):
        raise UsageError(f"Java {version[1]} in {place} is too new for Spark 3: name Java {OLDEST_JAVA} in JAVA_HOME")


def connect_to_jvm(master: str | None, *, is_short_run: bool) -> Any:
    """Py4J's gateway to the JVM of spark-submit, or else to a new one whose output stays out of the terminal."""
    if is_submitted():
        return launch_gateway()  # type: ignore[no-untyped-call]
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
            return launch_gateway(conf, {"stdout": log, "stderr": log})  # type: ignore[no-untyped-call]
        except PySparkRuntimeError as error:
            log.seek(0)
            raise DenoiseError(f"Spark did not start:\n{log.read(2000).decode(errors='replace').strip()}") from error


def limit_compiler(gateway: Any) -> None:
    """Turn the optimising compiler off in a JVM that is already running, as `jcmd PID Compiler.directives_add` does."""
    java, javax = gateway.jvm.java, gateway.jvm.javax

    def array(kind: Any, *items: object) -> Any:
        made = gateway.new_array(kind, len(items))
        made[:] = items
        return made

    server = java.lang.management.ManagementFactory.getPlatformMBeanServer()
    # The server's class is closed to Py4J, so the method is taken from its interface.
    interface = java.lang.Class.forName("javax.management.MBeanServer")
    [invoke] = [method for method in interface.getMethods() if method.getName() == "invoke"]
    commands = javax.management.ObjectName("com.sun.management:type=DiagnosticCommand")
    # Java 8 has no such command, and only runs slower for it.
    with tempfile.NamedTemporaryFile("w") as directives, suppress(Py4JJavaError):
        json.dump([{"match": "*.*", "c2": {"Exclude": True}}], directives)
        directives.flush()
        arguments = array(java.lang.Object, array(java.lang.String, directives.name))
        signature = array(java.lang.String, "[Ljava.lang.String;")
        invoke.invoke(server, array(java.lang.Object, commands, "compilerDirectivesAdd", arguments, signature))
