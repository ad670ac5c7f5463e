"""Share the input's bytes out to tasks: large files are cut, and small ones packed together."""

from collections.abc import Sequence
from dataclasses import dataclass

from denoise.config import Config
from denoise.crawl.listing import InputFile

# About a second of work. A smaller task would spend much of its time starting.
_SMALLEST_TASK = 4 << 20
# Opening a file counts as reading this many bytes.
_OPENING = 32 << 10


@dataclass(frozen=True, slots=True)
class Split:
    """A range of a file's bytes. The reader moves both ends to where a record begins."""

    uri: str
    start: int
    end: int


def plan_tasks(files: Sequence[InputFile], config: Config, cores: int) -> list[list[Split]]:
    """Tasks of `input.split_mb` at first, and ever smaller ones towards the end, so that all cores finish together.

    Each task takes half of one core's share of what is left (guided self-scheduling).
    """
    largest = max(int(config.input.split_mb * (1 << 20)), 1)
    left = sum(file.size + _OPENING for file in files)
    tasks: list[list[Split]] = []
    room = slack = 0
    for file in files:
        start: int | None = 0
        while start is not None:
            if room <= slack:
                room = min(max(left // (2 * cores), _SMALLEST_TASK), largest)
                # A task may be this much off its size, to spare a file a sliver.
                slack = room // 4
                tasks.append([])
            end = file.size if file.size - start <= room + slack else start + room
            tasks[-1].append(Split(file.uri, start, end))
            work = end - start + (_OPENING if end == file.size else 0)
            room, left = room - work, left - work
            start = end if end < file.size else None
    return tasks
