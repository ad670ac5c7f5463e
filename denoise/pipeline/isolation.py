"""Work on pages in a child process, so that a page that ends the process costs only itself."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from denoise.turns import Steps, finish, in_turns

Item = TypeVar("Item")
Result = TypeVar("Result")

# A child inherits its pages, so none is pickled. These many repay its start, and all are in memory at once.
_PAGES_OF_A_CHILD = 64


def map_pages(
    steps_of: Callable[[Item], Steps[Result]], items: Iterable[Item], size_of: Callable[[Item], int], *, isolated: bool
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result. If `isolated`, the result is None where the work crashed or was killed."""
    if not isolated:
        yield from in_turns(steps_of, items, size_of)
        return
    remaining = iter(items)
    while some := list(islice(remaining, _PAGES_OF_A_CHILD)):
        while some:
            results = _until_death(steps_of, some)
            yield from zip(some, [*results, None], strict=False)
            some = some[len(results) + 1 :]


def _until_death(steps_of: Callable[[Item], Steps[Result]], items: list[Item]) -> list[Result]:
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def send_results() -> None:
        for item in items:
            sender.send(finish(steps_of(item)))

    child = multiprocessing.get_context("fork").Process(target=send_results)
    child.start()
    sender.close()
    results: list[Result] = []
    with receiver, suppress(EOFError, OSError):
        while len(results) < len(items):
            results.append(receiver.recv())
    child.join()
    return results
