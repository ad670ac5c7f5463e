# cython: infer_types=True
"""Measures of a page as a whole, once its leaves are decided. They tell its type, and how far to trust its text."""

from __future__ import annotations

import cython

from denoise import views
from denoise.model.features.measures import ratio
from denoise.model.features.page import PageFeatures

_OF_HEADLINE = ("is_h1", "link_share", "size", "repeat_share", "path_leaves", "most_twins", "near_numeric")
_OF_TEXT = """size link_share is_heading is_code is_paragraph is_cell is_item
    ends_sentence ends_cut number_share wording all_labels density in_description
    most_twins outer_record_images outer_record_numeric list_weight list_link_share list_prices list_pictures
    path_blocks in_headline_article prior path_vote repeat_share path_share""".split()  # noqa: SIM905
_MEANS = [f"mean_{name}" for name in _OF_TEXT]
_IN_DOUBT = cython.declare(cython.double, 0.15)


def overview(features: PageFeatures, score: views.Doubles, kept: list[bool]) -> dict[str, float]:
    """There must be a leaf."""
    measures = features.measures
    main_distance: views.Doubles = measures.column("likeliest_distance")
    text_size = text_leaves = gaps = hits = wanted = numeric = 0.0
    dropped_in_doubt = dropped_prose = kept_in_doubt = copied = in_records = in_main = 0.0
    for leaf in range(features.leaves):
        size = features.size[leaf]
        wanted += size * score[leaf]
        numeric += 1 if features.texts.is_numeric[leaf] else 0
        if kept[leaf]:
            text_size += size
            text_leaves += 1
            gaps += 0 if leaf and kept[leaf - 1] else 1
            hits += size * score[leaf]
            kept_in_doubt += size if score[leaf] < 1 - 2 * _IN_DOUBT else 0
            copied += size if features.texts.copies.first[leaf] < leaf else 0
            in_records += size if features.records.inner[features.blocks.of_leaf[leaf].index] else 0
            in_main += size if main_distance[leaf] == 0 else 0
        else:
            dropped_in_doubt += size if score[leaf] > _IN_DOUBT else 0
            dropped_prose += features.prose[leaf]
    found = {
        "text_size": text_size,
        "text_leaves": text_leaves,
        "text_share": ratio(text_size, features.size_totals.whole),
        "text_gaps": gaps,
        "expected_precision": ratio(hits, text_size),
        "expected_recall": ratio(hits, wanted),
        "expected_f1": ratio(2 * hits, text_size + wanted),
        "dropped_in_doubt": ratio(dropped_in_doubt, text_size),
        "dropped_prose": ratio(dropped_prose, text_size),
        "kept_in_doubt": ratio(kept_in_doubt, text_size),
        "text_copied": ratio(copied, text_size),
        "text_in_records": ratio(in_records, text_size),
        "text_in_main": ratio(in_main, text_size),
        "page_numeric": numeric,
        "score_of_headline": score[features.headline],
    }
    chosen = [leaf for leaf in range(features.leaves) if kept[leaf]]
    for mean, name in zip(_MEANS, _OF_TEXT, strict=True):
        found[mean] = ratio(measures.weighted_sum(name, features.size, chosen), text_size)
    for name in _OF_HEADLINE:
        found[f"{name}_of_headline"] = measures.get(name, features.headline)
    return found | features.shape | measures.of_page
