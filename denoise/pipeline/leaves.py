"""The column `leaves`, which shows the whole of a page even if only an excerpt of it was cleaned."""

from difflib import SequenceMatcher

import numpy as np
import pyarrow as pa

from denoise.arrays import Ints, owners
from denoise.pipeline.examine import Examination
from denoise.store.schemas import EXTRACTED


def leaves_of(whole: Examination, cleaned: Examination) -> pa.Array:
    """Every leaf of the pages, with the decisions that were taken on what was cleaned of them."""
    batch, site, bounds = whole.batch, whole.judgement.site, whole.batch.leaves.page_bounds
    counterpart = counterparts(whole, cleaned)
    fields = {
        "leaf_index": np.arange(len(counterpart)) - bounds[owners(bounds)],
        "path": list(map(batch.path_of, batch.leaves.element.tolist())),
        "text": batch.leaves.texts,
        "mean_entropy": site.mean_entropy,
        "joint_entropy": site.joint_entropy,
        "admj": site.admj,
        "repeat_share": site.repeat_share,
        "score": np.append(cleaned.judgement.score, 0)[counterpart],
        "kept": np.append(cleaned.kept, False)[counterpart],
    }
    schema = pa.schema(EXTRACTED.field("leaves").type.value_type)
    return pa.ListArray.from_arrays(bounds, pa.RecordBatch.from_pydict(fields, schema).to_struct_array())


def counterparts(whole: Examination, cleaned: Examination) -> Ints:
    """For each leaf of the whole pages, the same leaf among the cleaned ones, or -1."""
    if whole is cleaned:
        return np.arange(len(whole.kept))
    counterpart = np.full(len(whole.kept), -1)
    for page in range(len(whole.page_type)):
        (first, every_leaf), (start, some_leaves) = _keys(whole, page), _keys(cleaned, page)
        for here, there, count in SequenceMatcher(None, every_leaf, some_leaves).get_matching_blocks():
            counterpart[first + here : first + here + count] = np.arange(count) + start + there
    return counterpart


def _keys(pages: Examination, page: int) -> tuple[int, list[tuple[int, int]]]:
    """A page's first leaf, and the path and text of each of its leaves."""
    first, end = pages.batch.leaves.page_bounds[page : page + 2].tolist()
    return first, pages.judgement.outlines.leaves[first:end][["path", "text"]].tolist()
