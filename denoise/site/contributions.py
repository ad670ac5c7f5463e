"""What each page contributes to its site's statistics. Learning adds these rows up; scoring looks them up."""

from typing import NamedTuple

import numpy as np

from denoise.arrays import Array, Bools, Ints, changes, owners, sums_between
from denoise.site.entropy import c_log_c
from denoise.site.outline import Outlines

# The columns of each table. All are whole numbers, so that sums do not depend on their order.
KEYWORD_COLUMNS = ("count", "c_log_c")
# A page that another model judged adds its counts but not its opinions, so those have totals of their own.
ENDING_COLUMNS = ("pages", "leaves", "size", "link_size", "voted_size", "sized_prior")
PATH_COLUMNS = (*ENDING_COLUMNS, "words", "c_log_c", "voters", "vote", "longest")
TEXT_COLUMNS = ("pages",)
TABLE_COLUMNS = (KEYWORD_COLUMNS, PATH_COLUMNS, ENDING_COLUMNS, TEXT_COLUMNS)


class PageRows(NamedTuple):
    """One row for each distinct key of each page, in order of page and key."""

    bounds: Ints
    key: Array
    # One array for each column.
    values: Ints
    # The row of each leaf, or of each keyword.
    row: Ints


class Contributions(NamedTuple):
    keywords: PageRows
    paths: PageRows
    endings: PageRows
    texts: PageRows
    # The leaf of each keyword, counted over all the pages.
    keyword_leaf: Ints


def contributions(outlines: Outlines, is_voter: Bools | None = None) -> Contributions:
    """`is_voter` says which pages' opinions count; by default all do."""
    leaves = outlines.leaves
    keyword_leaf = outlines.keywords["leaf"] + outlines.leaf_bounds[:-1].repeat(np.diff(outlines.keyword_bounds))
    size, prior = leaves["size"].astype(np.int64), leaves["prior"].astype(np.int64)
    voted_size = size if is_voter is None else size * is_voter.repeat(np.diff(outlines.leaf_bounds))
    of_leaf: dict[str, Ints] = {
        "words": np.bincount(keyword_leaf, minlength=len(leaves)),
        "leaves": np.ones_like(size),
        "size": size,
        "link_size": leaves["link_size"].astype(np.int64),
        "voted_size": voted_size,
        "sized_prior": prior * voted_size,
        "longest": size,
    }
    return Contributions(
        _keyword_rows(outlines),
        _leaf_rows(outlines, "path", PATH_COLUMNS, of_leaf),
        _leaf_rows(outlines, "ending", ENDING_COLUMNS, of_leaf),
        _leaf_rows(outlines, "text", TEXT_COLUMNS, of_leaf),
        keyword_leaf,
    )


def _keyword_rows(outlines: Outlines) -> PageRows:
    key = outlines.keywords["key"]
    is_first = np.append(changes(key), True)
    is_first[outlines.keyword_bounds] = True
    first = is_first.nonzero()[0]
    count = np.diff(first)
    bounds = first.searchsorted(outlines.keyword_bounds)
    return PageRows(bounds, key[first[:-1]], np.stack([count, c_log_c(count)]), owners(first))


def _leaf_rows(outlines: Outlines, by: str, columns: tuple[str, ...], of_leaf: dict[str, Ints]) -> PageRows:
    page_and_key = owners(outlines.leaf_bounds) << 32 | outlines.leaves[by]
    order = page_and_key.argsort()
    is_first = changes(page_and_key[order])
    first = np.append(is_first.nonzero()[0], len(order))
    row = np.empty_like(order)
    row[order] = is_first.cumsum() - 1
    values = np.ones((len(columns), len(first) - 1), np.int64)
    for i, name in enumerate(columns):
        if name == "c_log_c":
            values[i] = c_log_c(values[columns.index("words")])
        elif name == "voters":
            values[i] = values[columns.index("voted_size")] > 0
        elif name == "vote":
            values[i] = values[columns.index("sized_prior")] // values[columns.index("size")].clip(1)
        elif name == "longest":
            values[i] = np.maximum.reduceat(of_leaf[name][order], first[:-1])
        elif name != "pages":
            values[i] = sums_between(of_leaf[name][order], first)
    return PageRows(first.searchsorted(outlines.leaf_bounds), outlines.leaves[by][order[first[:-1]]], values, row)
