"""Stage 3: a pure function of each page and its site's profile, from schemas.PARSED to schemas.CLEANED."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from denoise.arrays import Bools, Ints, joined, offsets_of, owners, pieces, running_total
from denoise.history.signatures import signatures
from denoise.model.judgement import Judgement, judge
from denoise.page.leaves import plain_leaves
from denoise.pipeline.toolkit import Toolkit
from denoise.render.body import Bodies
from denoise.render.document import keywords_of, render
from denoise.site.outline import Outlines
from denoise.site.profile import Profile
from denoise.store import schemas

# A text is template if this share of the site's other pages have it, and there are at least two of them.
_TEMPLATE_SHARE = 0.5
_TEMPLATE_PAGES = 3
_TEMPLATE_LINES = 5


@dataclass(frozen=True)
class CleanedPages:
    """Pages as stage 3 leaves them, with what it saw on the way, for `explain`."""

    batch: pa.RecordBatch
    bodies: Bodies
    judgement: Judgement
    # For each table of stage 1.
    is_template: Bools


def clean(batch: pa.RecordBatch, profiles: Sequence[Profile | None], toolkit: Toolkit) -> pa.RecordBatch:
    """`batch` has `page` and `data` rows. `profiles` has one for each, or None if it is its site's only page."""
    if not batch.num_rows:
        return pa.RecordBatch.from_pylist([], schemas.CLEANED)
    return clean_pages(batch, profiles, toolkit).batch


def clean_pages(batch: pa.RecordBatch, profiles: Sequence[Profile | None], toolkit: Toolkit) -> CleanedPages:
    config = toolkit.config
    # A data capture goes through as a page without leaves.
    outlines, bodies = Outlines.from_column(batch["outline"]), Bodies.from_column(batch["body"])
    judgement = judge(outlines, bodies, profiles, toolkit.model, config.method)
    site, bounds, page = judgement.site, outlines.leaf_bounds, bodies.blocks.leaf_page

    marked = pieces(bodies.marked_text, bodies.text_bounds)
    characters = pc.utf8_length(marked).to_numpy() - 1 - 2 * np.bincount(bodies.link_leaf, minlength=len(marked))
    repeats = (site.repeat_share >= _TEMPLATE_SHARE) & (site.text["pages"] >= _TEMPLATE_PAGES)

    columns = {name: batch[name] for name in schemas.CLEANED.names if name in batch.schema.names}
    columns |= render(bodies, judgement.kept)
    columns["tables"], is_template = _placed_tables(batch["tables"], bounds, characters, judgement.kept, repeats)
    columns["page_chars"] = np.diff(running_total(characters)[bounds])
    columns["text_chars"] = pc.utf8_length(columns["text"])
    columns["site_pages"] = [profile.pages if profile else 1 for profile in profiles]
    columns["signature"] = signatures(columns["text"], config.duplicates)
    columns["template_text"] = _longest(marked, characters, repeats & ~judgement.kept & site.sampled[page], bounds)
    nothing = [None] * batch.num_rows
    columns["keywords"] = (
        keywords_of(columns["text"].to_pylist(), toolkit.segmenter) if config.output.keywords else nothing
    )
    columns["leaves"] = _leaves(bodies, judgement) if config.output.leaves else nothing
    return CleanedPages(pa.RecordBatch.from_pydict(columns, schemas.CLEANED), bodies, judgement, is_template)


def _placed_tables(
    tables: pa.Array, leaf_bounds: Ints, size: Ints, kept: Bools, repeats: Bools
) -> tuple[pa.Array, Bools]:
    """A table is template if all of its text repeats across the site. One whose labels alone repeat is data."""
    flat, page = tables.flatten(), owners(offsets_of(tables))
    first, end = (flat.field(name).to_numpy() + leaf_bounds[page] for name in ("first_leaf", "end_leaf"))
    whole, in_text, own = (np.diff(running_total(v)[[first, end]], axis=0)[0] for v in (size, size * kept, ~repeats))
    is_template = (end > first) & (own == 0)
    page = page[~is_template]
    bounds = page.searchsorted(np.arange(len(leaf_bounds)))
    fields = dict(zip(flat.type.names, flat.filter(~is_template).flatten(), strict=True))
    fields["table_index"] = np.arange(len(page)) - bounds[page]
    fields["in_content"] = (2 * in_text >= whole)[~is_template]
    return _lists("tables", bounds, fields), is_template


def _longest(marked: pa.Array, size: Ints, chosen: Bools, leaf_bounds: Ints) -> pa.Array:
    leaf = chosen.nonzero()[0]
    bounds = leaf.searchsorted(leaf_bounds)
    page = owners(bounds)
    is_top = np.arange(len(leaf)) - bounds[page] < _TEMPLATE_LINES
    top = leaf[np.lexsort((-size[leaf], page))][is_top]
    lines = pc.utf8_slice_codeunits(plain_leaves(joined(marked.take(top))), 0, 300)
    return pa.ListArray.from_arrays(running_total(is_top)[bounds], lines)


def _leaves(bodies: Bodies, judgement: Judgement) -> pa.Array:
    bounds, site, texts = bodies.blocks.leaf_bounds, judgement.site, plain_leaves(bodies.marked_text)
    fields = {
        "leaf_index": np.arange(len(texts)) - bounds[bodies.blocks.leaf_page],
        "path": bodies.paths,
        "text": texts,
        "mean_entropy": site.mean_entropy,
        "joint_entropy": site.joint_entropy,
        "admj": site.admj,
        "repeat_share": site.repeat_share,
        "score": judgement.score,
        "kept": judgement.kept,
    }
    return _lists("leaves", bounds, fields)


def _lists(column: str, bounds: Ints, fields: dict[str, object]) -> pa.Array:
    """A column of schemas.CLEANED that holds lists of structs."""
    schema = pa.schema(schemas.CLEANED.field(column).type.value_type)
    return pa.ListArray.from_arrays(bounds, pa.RecordBatch.from_pydict(fields, schema).to_struct_array())
