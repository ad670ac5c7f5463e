from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from denoise.config import Config, Input
from denoise.crawl.listing import InputFile
from denoise.crawl.planning import plan_tasks
from tests.crawl.files import MB


def task_sizes(sizes: list[int], cores: int) -> list[int]:
    tasks = plan_tasks([InputFile(str(index), size, 0) for index, size in enumerate(sizes)], Config(), cores)
    return [sum(split.end - split.start for split in task) for task in tasks]


def test_small_crawl_is_one_task() -> None:
    assert len(task_sizes([300_000] * 4, cores=8)) == 1


def test_thousands_of_tiny_files_are_packed() -> None:
    assert len(task_sizes([2000] * 5000, cores=2)) < 20


def test_huge_file_is_cut_into_tasks_of_the_split_size() -> None:
    assert max(task_sizes([10_000 * MB], cores=2)) == 128 * MB


def test_cores_finish_together() -> None:
    busy = [0] * 4
    for size in task_sizes([45 * MB] * 17, cores=4):
        busy[busy.index(min(busy))] += size
    assert max(busy) < 1.03 * min(busy)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 50 * MB), max_size=8), st.floats(0.5, 200), st.integers(1, 64))
def test_every_byte_is_planned_once(sizes: list[int], split_mb: float, cores: int) -> None:
    files = [InputFile(str(index), size, 0) for index, size in enumerate(sizes)]
    tasks = plan_tasks(files, Config(input=Input(split_mb=split_mb)), cores)
    for file in files:
        splits = [split for task in tasks for split in task if split.uri == file.uri]
        assert (splits[0].start, splits[-1].end) == (0, file.size)
        assert all(first.start < first.end == second.start for first, second in pairwise(splits))
