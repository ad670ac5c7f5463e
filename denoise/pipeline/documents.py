"""An examined page as a row of schemas.EXTRACTED."""

from itertools import compress

from denoise.history.hashes import hashes_of
from denoise.history.signatures import signature
from denoise.model.features.site import type_habit
from denoise.pipeline.examine import Examination
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.rows import Row, pointer_row
from denoise.render.document import render
from denoise.render.keywords import keywords_of
from denoise.store.schemas import METADATA
from denoise.tables.rows import reading_rows, table_columns

# A site's sample travels as one row, which a few pages as long as books would make too large for the JVM.
MOST_SAMPLED_WORDS = 200_000


def document_row(pending: PendingPage, found: Examination) -> Row:
    """What a user reads."""
    page, metadata, profile, config = found.page, found.metadata, pending.profile, pending.resources.config
    chars = [len(leaf.text) for leaf in page.leaves]
    row = pointer_row("page", pending.capture, config)
    row |= {name: getattr(metadata, name) for name, _ in METADATA}
    row |= found.fields.columns()
    is_product = found.outcome.page_type == "product"
    row |= render(page, found.kept, found.tables.tables, config.output, found.fields.thread.starts, is_product)
    row |= table_columns(found.tables, chars, found.kept)
    row |= {
        "page_type": found.outcome.page_type,
        "confidence": found.outcome.confidence,
        "page_chars": sum(chars),
        "text_chars": sum(compress(chars, found.kept)),
        "site_pages": profile.pages if profile else 1,
        "warnings": [*pending.capture.warnings, *page.unmatched],
    }
    if config.output.keywords:
        row["keywords"] = keywords_of(row["text"], pending.resources.segmenter, metadata.language)
    if config.output.readings:
        row["readings"] = reading_rows(found.tables, len(pending.capture.body))
    if config.output.leaves:
        row["leaves"] = leaf_rows(found)
    return row


def history_columns(pending: PendingPage, found: Examination, document: Row) -> Row:
    """What later nights compare the page with."""
    fingerprint = pending.fingerprints.of_bytes if found.rests_on_all_bytes else pending.fingerprints.of_markup
    columns = hashes_of(document, found.telling_noise) | {
        "signature": signature(document["text"], pending.resources.config.duplicates),
        "fingerprint": None if found.metadata.is_provisional or found.fields.is_provisional else fingerprint,
        "fit": round(found.judgement.site.fit, 3) if pending.profile else None,
        "moved_to": found.outcome.moved_to,
        "barred_from": found.metadata.barred_from,
    }
    return columns | outline_columns(found) if pending.keeps_outline and may_be_sampled(found) else columns


def may_be_sampled(found: Examination) -> bool:
    return found.has_content and len(found.judgement.outline.keywords) <= MOST_SAMPLED_WORDS


def outline_columns(found: Examination) -> Row:
    outline, habits = (
        found.judgement.outline,
        {*found.metadata.habits, *found.fields.habits, type_habit(found.judgement.features)},
    )
    return {"article": outline.article, "outline": outline.to_bytes(), "habits": sorted(habits)}


def leaf_rows(found: Examination) -> list[Row]:
    site, score = found.judgement.site, found.judgement.score
    return [
        {
            "leaf_index": index,
            "path": found.page.path_of(leaf.node),
            "text": leaf.text,
            "mean_entropy": site.mean_entropy[index],
            "joint_entropy": site.joint_entropy[index],
            "admj": site.admj[index],
            "repeat_share": site.repeat_share[index],
            "score": score[index],
            "kept": found.kept[index],
        }
        for index, leaf in enumerate(found.page.leaves)
    ]
