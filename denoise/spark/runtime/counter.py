"""Counts that the tasks of one stage send to the driver as they finish."""

from collections import Counter
from typing import Generic, TypeVar

from pyspark import AccumulatorParam, SparkContext, TaskContext

Key = TypeVar("Key")


class _ByTask(AccumulatorParam[dict[int, Counter[Key]]]):
    def zero(self, value: dict[int, Counter[Key]]) -> dict[int, Counter[Key]]:
        return {}

    def addInPlace(self, value1: dict[int, Counter[Key]], value2: dict[int, Counter[Key]]) -> dict[int, Counter[Key]]:
        value1.update(value2)
        return value1


class Tally(Generic[Key]):
    """Each task's counts are kept under its number, so a task that runs twice is counted once."""

    def __init__(self, context: SparkContext) -> None:
        self._tasks = context.accumulator({}, _ByTask[Key]())

    def report(self, counts: Counter[Key]) -> None:
        """Call this once, at the end of a task."""
        task = TaskContext.get()
        assert task is not None
        self._tasks.add({task.partitionId(): counts})

    def finished_tasks(self) -> int:
        return len(self._tasks.value)

    def counts(self) -> Counter[Key]:
        total: Counter[Key] = Counter()
        for counts in list(self._tasks.value.values()):
            total.update(counts)
        return total
