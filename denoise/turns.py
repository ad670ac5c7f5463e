"""Lets a few pages take each step in turn.

The code and the tables of all the steps are too much for the processor's caches, and those of one step are not.
So pages that take turns need a fifth less time than pages that follow each other.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# The work on one page. Each bare `yield` gives the next page its turn.
Steps: TypeAlias = Generator[None, None, Result]

# A group's pages are in memory together.
_GROUP_PAGES, _GROUP_BYTES = 32, 2 << 20


def in_turns(
    steps_of: Callable[[Item], Steps[Result]], items: Iterable[Item], size_of: Callable[[Item], int]
) -> Iterator[tuple[Item, Result]]:
    """Each item with the result of its steps, in order."""
    group: list[Item] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if len(group) >= _GROUP_PAGES or size >= _GROUP_BYTES:
            yield from zip(group, _finish_all(map(steps_of, group)), strict=True)
            group, size = [], 0
    yield from zip(group, _finish_all(map(steps_of, group)), strict=True)


def finish(steps: Steps[Result]) -> Result:
    return _finish_all([steps])[0]


def _finish_all(group: Iterable[Steps[Result]]) -> list[Result]:
    unfinished = dict(enumerate(group))
    results: dict[int, Result] = {}
    while unfinished:
        for place, steps in list(unfinished.items()):
            try:
                next(steps)
            except StopIteration as end:
                results[place] = end.value
                del unfinished[place]
    return [results[place] for place in sorted(results)]
