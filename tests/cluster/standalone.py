"""A Spark standalone master and two workers on loopback, whose Python has neither the project nor its libraries."""

import os
import socket
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyspark

PROJECT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
# Five JVMs share the machine, and none lives long enough to profit from the optimising compiler.
LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@dataclass(frozen=True)
class Cluster:
    url: str
    folder: Path
    environment: dict[str, str]
    workers: list[psutil.Process]

    def submit(self, *arguments: object, settings: dict[str, str]) -> subprocess.CompletedProcess[str]:
        small = {
            "spark.pyspark.driver.python": sys.executable,
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.executor.cores": "1",
            "spark.executor.memory": "600m",
        }
        command = [
            *(SPARK_HOME / "bin/spark-submit", "--master", self.url),
            *("--properties-file", PROJECT / "conf/standalone.conf"),
            *("--archives", f"{self.folder}/environment.tar.gz#environment"),
            *(f"--conf={key}={value}" for key, value in (small | settings).items()),
            *(PROJECT / "jobs/run.py", *arguments),
        ]
        return subprocess.run(
            list(map(str, command)), cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=600
        )

    def executors(self) -> list[psutil.Process]:
        return [child for worker in self.workers for child in worker.children() if child.name() == "java"]


@contextmanager
def standalone_cluster(folder: Path) -> Iterator[Cluster]:
    venv.create(folder / "bare", symlinks=True)
    environment = {
        **{name: os.environ[name] for name in ("JAVA_HOME", "LD_LIBRARY_PATH") if name in os.environ},
        "PATH": f"{folder}/bare/bin{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder),
        "JAVA_TOOL_OPTIONS": LIGHT_JVM,
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_SCALA_VERSION": "2.12" if pyspark.__version__.startswith("3.") else "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder / "local"),
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    }
    port = free_port()
    url = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(name: str, role: str, *arguments: object) -> psutil.Process:
            command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            command += ["--webui-port", 0, *arguments]
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            process = psutil.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=log, stderr=log)
            stack.callback(stop, process)
            return process

        start("master", "master.Master", "--port", port)
        subprocess.run(
            [sys.executable, PROJECT / "scripts/pack_environment.py", folder / "environment.tar.gz"], check=True
        )
        workers = [
            start(name, "worker.Worker", "--cores", 1, "--memory", "1g", "--work-dir", folder / name, url)
            for name in ("worker-1", "worker-2")
        ]
        deadline = time.monotonic() + 120
        while (log := (folder / "master.log").read_text()).count("Registering worker") < len(workers):
            assert time.monotonic() < deadline, log
            time.sleep(0.2)
        yield Cluster(url, folder, environment, workers)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def stop(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()
