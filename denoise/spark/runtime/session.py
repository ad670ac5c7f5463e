"""A Spark session with the settings that suit this job, wherever the user has set none."""

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JError, Py4JNetworkError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from denoise.config import Config
from denoise.errors import DenoiseError
from denoise.spark.runtime import daemon
from denoise.spark.runtime.launch import connect_to_jvm, is_submitted, limit_compiler

MB = 1 << 20
# Below this much input, starting and planning cost more than the work.
SMALL_INPUT = 16 * MB
# Below this, the JVM's optimising compiler uses more time than it saves.
MEDIUM_INPUT = 4096 * MB
INPUT_PER_PARTITION = 128 * MB
# From here, code that Spark generates for a whole stage earns back its compiling.
WORTH_COMPILING = 512 * MB

_LOCAL_MASTER = re.compile(r"local(\[.*\])?")
_PARTITIONS = "spark.sql.shuffle.partitions"
_CONTEXT = {
    "spark.app.name": "denoise",
    "spark.log.level": "ERROR",
    "spark.ui.showConsoleProgress": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # A run generates several hundred classes, and would compile many of them twice.
    "spark.sql.codegen.cache.maxEntries": "1000",
    # Every task's few kilobytes of metrics count towards this limit, so a large crawl would reach it with no result.
    "spark.driver.maxResultSize": "0",
    # An RDD's worker spills to disk from here on, and its libraries and dictionaries take most of Spark's default.
    "spark.python.worker.memory": "1g",
    # Spark gives each core a worker of its own.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    # Spark keeps a set of workers for each environment, and sets this for DataFrames only. With it, RDDs share theirs.
    "spark.executorEnv.SPARK_SIMPLIFIED_TRACEBACK": "1",
}
_LOCAL_CONTEXT = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    # Each sort and join takes a page at once, and by default a page is a 32nd of the heap.
    "spark.buffer.pageSize": "2m",
    # With huge pages, a worker's large arrays cause few page faults. Without fast bins, a freed tree's nodes are
    # merged at once, and not in a second pass when they have left the cache.
    "spark.executorEnv.GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.mxfast=0",
}
_LARGE_COLUMNS = ("text", "markdown", "outline", "profile")
_SQL = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.compression.codec": "zstd",
    # A row is a whole page, so Spark's batches of thousands of rows would take gigabytes.
    "spark.sql.parquet.columnarReaderBatchSize": "64",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "256",
    "spark.sql.execution.arrow.maxBytesPerBatch": str(16 * MB),
    "parquet.block.size": str(32 * MB),
    "parquet.page.size.row.check.min": "1",
    "parquet.page.size.row.check.max": "64",
    "parquet.page.verify-checksum.enabled": "true",
    # A dictionary, or a minimum and maximum, would only copy the large values once more.
    "parquet.enable.dictionary": "false",
    **{f"parquet.column.statistics.enabled#{name}": "false" for name in _LARGE_COLUMNS},
    # On plans as wide as these, these two cost more than they save.
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.subexpressionElimination.enabled": "false",
    # Beyond this, Spark would shuffle even a single partition. Rows that are held in memory have no known size.
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    # Only the run as a whole can succeed.
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}


@contextmanager
def open_spark(config: Config, master: str | None = None, input_bytes: int = SMALL_INPUT) -> Iterator[SparkSession]:
    """A session of its own, on the running context if there is one. A failure inside Spark becomes a DenoiseError."""
    try:
        spark = _shared_session(master, input_bytes).newSession()
        advised_size = {"spark.sql.adaptive.advisoryPartitionSizeInBytes": str(int(config.output.file_mb * MB))}
        _set_defaults(spark, _SQL | advised_size)
        yield spark
    except (Py4JNetworkError, ConnectionError) as error:
        raise DenoiseError("Spark's JVM has stopped; it may need more memory (SPARK_DRIVER_MEMORY)") from error
    except (PySparkException, Py4JError) as error:
        raise DenoiseError(f"Spark failed: {cause_of(error)}") from error


def start_if_submitted(master: str | None) -> None:
    """YARN gives an application 100 seconds to make its context, and listing the input can take longer."""
    if is_submitted():
        with open_spark(Config(), master):
            pass


def fit_to_size(spark: SparkSession, input_bytes: int, *, has_few_rows: bool = False) -> None:
    """Choose the number of partitions, and leave out what pays only on a larger input.

    `has_few_rows` says that one task can sort all the rows that are shuffled, however large the input.
    """
    cores = spark.sparkContext.defaultParallelism
    is_small = input_bytes < SMALL_INPUT
    is_one_task = is_small or has_few_rows
    settings = {
        _PARTITIONS: 1 if is_one_task else max(2 * cores, input_bytes // INPUT_PER_PARTITION),
        # Several tasks for each core, so that none waits long for the last one. But each generates its code anew.
        "spark.sql.files.minPartitionNum": 1 if is_small else cores if has_few_rows else 4 * cores,
        "spark.sql.adaptive.enabled": not is_one_task,
        "spark.sql.autoBroadcastJoinThreshold": -1 if is_one_task else 16 * MB,
        "spark.sql.codegen.factoryMode": "NO_CODEGEN" if is_small else "FALLBACK",
        "spark.sql.codegen.wholeStage": input_bytes >= WORTH_COMPILING,
    }
    _set_defaults(spark, {key: str(value) for key, value in settings.items()})


def has_one_partition(spark: SparkSession) -> bool:
    return spark.conf.get(_PARTITIONS) == "1"


def in_one_task_if_few(rows: DataFrame) -> DataFrame:
    """Spark never shuffles what it knows to be a single partition, which spares a small run most of its stages."""
    return rows.coalesce(1) if has_one_partition(rows.sparkSession) else rows


def broadcast_if_few(rows: DataFrame) -> DataFrame:
    """With few rows nothing is broadcast unasked, and large rows that are joined to these would be sorted for it."""
    return rows.hint("broadcast") if has_one_partition(rows.sparkSession) else rows


def small_side(spark: SparkSession) -> Callable[[str], str]:
    """Makes the SQL hint that does for a named step what `broadcast_if_few` does for a table."""
    return ("/*+ BROADCAST({}) */" if has_one_partition(spark) else "").format


def no_rows(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    """An empty table that the optimiser knows to be empty."""
    columns = (
        f"CAST(NULL AS {field.dataType.simpleString()}) AS `{field.name}`" for field in from_arrow_schema(schema)
    )
    return spark.sql(f"SELECT {', '.join(columns)} WHERE false")


def query(text: str, /, **tables: DataFrame) -> DataFrame:
    """The result of SQL whose names in braces are these tables."""
    return next(iter(tables.values())).sparkSession.sql(text, args=None, **tables)


def is_local(spark: SparkSession) -> bool:
    return bool(_LOCAL_MASTER.fullmatch(spark.sparkContext.master or ""))


def cause_of(error: Exception) -> str:
    """The line of a Python or Java stack trace that names the first cause."""
    trace = str(error)
    named = re.findall(r"^(?:Caused by: |: )?(?:\w+\.)*(\w*(?:Error|Exception): .+)$", trace, re.MULTILINE)
    telling = [line for line in named if not line.startswith("PythonException")]
    return str(telling[-1] if telling else trace.strip().partition("\n")[0])[:1000]


def _shared_session(master: str | None, input_bytes: int) -> SparkSession:
    """A context that is started here lasts as long as the process; Spark stops it then."""
    with suppress(PySparkRuntimeError):
        return SparkSession.active()
    return SparkSession(_start_context(master, is_short_run=input_bytes < MEDIUM_INPUT))


def _start_context(master: str | None, *, is_short_run: bool) -> SparkContext:
    gateway = connect_to_jvm(master, is_short_run=is_short_run)
    conf = SparkConf(_jvm=gateway.jvm)
    if master:
        conf.setMaster(master)
    defaults = dict(_CONTEXT)
    _share_storage_settings(conf)
    if local := _LOCAL_MASTER.fullmatch(conf.get("spark.master", "local")):
        # A cluster tries a failed task again, and the retry is what survives a page that kills its worker.
        threads = (local[1] or "[1]").strip("[]")
        conf.setMaster(f"local[{threads}]" if "," in threads else f"local[{threads},2]")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        defaults |= _LOCAL_CONTEXT
        if Path(daemon.__file__).is_file():  # What --py-files sends arrives too late for the workers' parent.
            defaults["spark.python.daemon.module"] = daemon.__name__
        if is_short_run and is_submitted():
            limit_compiler(gateway)
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    context = SparkContext(conf=conf, gateway=gateway)
    if local:
        threading.Thread(target=_start_workers, args=[context], daemon=True).start()

    def interrupt(*_: object) -> None:
        # PySpark's own handler cancels on the interrupted connection, which fails. Another thread has its own.
        threading.Thread(target=context.cancelAllJobs).start()
        raise KeyboardInterrupt

    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)
    return context


def _share_storage_settings(conf: SparkConf) -> None:
    """The driver lists the input that the executors read, so it needs their S3 endpoint and region."""
    for key, value in conf.getAll():
        if key.startswith("spark.executorEnv.AWS_"):
            os.environ.setdefault(key.removeprefix("spark.executorEnv."), value)


def _start_workers(context: SparkContext) -> None:
    """Python loads its libraries on one core while Spark loads its SQL engine on another."""
    with suppress(Py4JError, ConnectionError):
        context.parallelize([], 1).count()


def _set_defaults(spark: SparkSession, settings: dict[str, str]) -> None:
    users = spark.sparkContext.getConf()
    for key, value in settings.items():
        if not (users.contains(key) or users.contains(f"spark.hadoop.{key}")):
            spark.conf.set(key, value)
