"""Measures of each page as a whole, once its leaves are decided. They tell its type, and how far to trust its text."""

import numpy as np

from denoise.arrays import Array, Bools, Floats, sums_between
from denoise.model.features.blocks import ratio
from denoise.model.features.page import PageFeatures
from denoise.model.features.text import Measures

# These have one value for a page. They are read at its headline.
_OF_PAGE = ("page_", "site_pages", "site_fit", "site_worded_", "headline_", "densest_share", "trusted_share")
_OF_HEADLINE = ("is_h1", "link_share", "size", "repeat_share", "path_leaves", "most_twins", "near_numeric")
_OF_TEXT = """size link_share is_heading is_code is_paragraph is_cell is_item
    is_numeric number_share wording all_labels density in_description
    most_twins outer_record_images outer_record_numeric outer_record_linked_headings path_content_share
    path_blocks in_headline_article prior path_vote repeat_share path_share""".split()  # noqa: SIM905
_IN_DOUBT = 0.15


def overview(features: PageFeatures, measures: Measures, score: Floats, kept: Bools) -> Measures:
    """There must be a leaf. The measures of a page without any mean nothing."""
    blocks, size = features.blocks, measures["size"]
    pages, leaf = len(blocks.roots), kept.nonzero()[0]
    text_size = sums_between(size * kept, blocks.leaf_bounds)

    def total(values: Array) -> Array:
        return np.bincount(blocks.leaf_page, values, pages)

    def mean(of_kept: Array) -> Floats:
        return ratio(np.bincount(blocks.leaf_page[leaf], of_kept * size[leaf], pages), text_size)

    hits, wanted = total(size * score * kept), total(size * score)
    found = {
        "text_size": text_size,
        "text_leaves": total(kept),
        "text_share": ratio(text_size, total(size)),
        "text_gaps": total(kept & (blocks.neighbour(kept, -1) < 1)),
        "expected_precision": ratio(hits, text_size),
        "expected_recall": ratio(hits, wanted),
        "expected_f1": ratio(2 * hits, text_size + wanted),
        "dropped_in_doubt": ratio(total(size * (~kept & (score > _IN_DOUBT))), text_size),
        "dropped_prose": ratio(total(features.prose * ~kept), text_size),
        "kept_in_doubt": mean(score[leaf] < 1 - 2 * _IN_DOUBT),
        "text_copied": mean(measures["since_first_copy"][leaf] > 0),
        "text_in_records": mean(features.records.is_inside[leaf]),
        "text_in_main": mean(measures["main_distance"][leaf] == 0),
        "page_numeric": total(measures["is_numeric"]),
        "score_of_headline": score[features.headline],
    }
    found |= {f"mean_{name}": mean(measures[name][leaf]) for name in _OF_TEXT}
    found |= {f"{name}_of_headline": measures[name][features.headline] for name in _OF_HEADLINE}
    return found | {name: values[features.headline] for name, values in measures.items() if name.startswith(_OF_PAGE)}
