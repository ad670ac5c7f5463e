"""The steps from a batch of captures to all that is decided about them, in their one order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from denoise.arrays import Bools, Floats, Ints, pieces
from denoise.crawl.records import Capture
from denoise.metadata import Metadata, read_metadata
from denoise.model.judgement import Judgement, judge, settle
from denoise.page.batch import PageBatch
from denoise.page.tree import parse_tree
from denoise.page_types import CONTENT_TYPES
from denoise.pipeline.toolkit import Toolkit
from denoise.render.headline import without_second_headline
from denoise.render.shapes import Cells
from denoise.site.profile import Profile
from denoise.tables.find import Findings, tables_of_pages
from denoise.tables.standing import Standing


@dataclass(frozen=True)
class Examination:
    batch: PageBatch
    judgement: Judgement
    cells: Cells
    # For each leaf.
    kept: Bools
    chars: Ints
    # For each page.
    page_type: list[str]
    moved_to: list[str | None]
    confidence: Floats
    metadata: list[Metadata]
    tables: list[Findings]

    @cached_property
    def has_content(self) -> list[bool]:
        return [page_type in CONTENT_TYPES for page_type in self.page_type]


def examine(captures: Sequence[Capture], profiles: Sequence[Profile | None], toolkit: Toolkit) -> Examination:
    """No page's result depends on the others of its batch."""
    config = toolkit.config
    batch = PageBatch(captures, map(parse_tree, captures), config.sites)
    leaves, judgement = batch.leaves, judge(batch, profiles, toolkit.model, toolkit.segmenter, config.method)
    found = tables_of_pages(batch, Standing(judgement.kept, judgement.site.is_template), config.tables)
    cells = Cells.of(batch, [table for page in found for table in page.tables])
    outcome = settle(batch, judgement, cells.table_of_leaves(batch), toolkit.model)
    kept = without_second_headline(batch, outcome.kept)
    marks = 1 + 2 * np.diff(leaves.link_bounds)
    chars = pc.utf8_length(pieces(leaves.marked_text, leaves.text_bounds)).to_numpy() - marks
    return Examination(
        batch=batch,
        judgement=judgement,
        cells=cells,
        kept=kept,
        chars=chars,
        page_type=outcome.page_type,
        moved_to=outcome.moved_to,
        confidence=outcome.confidence,
        metadata=_metadata(batch, judgement.chance, profiles, outcome.page_type),
        tables=found,
    )


def _metadata(batch: PageBatch, scores: Floats, profiles: Sequence[Profile | None], types: list[str]) -> list[Metadata]:
    spans = pairwise(batch.leaves.page_bounds.tolist())
    return [
        read_metadata(
            batch, page, scores[first:end], profile.habits if profile else {}, is_listing=types[page] == "listing"
        )
        for page, (profile, (first, end)) in enumerate(zip(profiles, spans, strict=True))
    ]
