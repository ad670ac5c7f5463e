"""The declared columns of every table that a run writes."""

import pyarrow as pa
import xxhash

from denoise.page_types import CONTENT_TYPES, CONTENTLESS_TYPES

TIME = pa.timestamp("us", tz="UTC")
STRINGS = pa.list_(pa.string())
HASH_OF_NO_TEXT = xxhash.xxh3_128_hexdigest(b"")
ACTIONS = ("upsert", "delete", "relink")

_CAPTURE = [
    ("url", pa.string()),
    ("doc_id", pa.string()),
    ("capture_id", pa.string()),
    ("site", pa.string()),
    ("fetched_at", TIME),
    ("source_file", pa.string()),
    ("offset", pa.int64()),
]
METADATA = [
    ("title", pa.string()),
    ("author", pa.string()),
    ("published", pa.date32()),
    ("modified", pa.date32()),
    ("language", pa.string()),
    ("description", pa.string()),
    ("canonical_url", pa.string()),
    ("noindex", pa.bool_()),
]
_PRODUCT = [
    ("name", pa.string()),
    ("price", pa.decimal128(18, 4)),
    *((name, pa.string()) for name in ("currency", "availability", "sku", "brand")),
]
_POST = [("author", pa.string()), ("published", pa.date32()), ("text", pa.string()), ("anchor", pa.string())]
FIELDS = [
    ("product", pa.struct(_PRODUCT)),
    ("posts", pa.list_(pa.struct(_POST))),
    ("comments", pa.list_(pa.struct(_POST))),
    ("breadcrumbs", STRINGS),
    ("next_url", pa.string()),
]
_CONTENT = [
    ("page_type", pa.string()),
    ("confidence", pa.float64()),
    ("text", pa.string()),
    ("markdown", pa.string()),
    ("headings", pa.list_(pa.struct([("level", pa.int32()), ("text", pa.string())]))),
    ("links", pa.list_(pa.struct([("url", pa.string()), ("text", pa.string())]))),
    ("images", pa.list_(pa.struct([("url", pa.string()), ("alt", pa.string())]))),
    ("keywords", STRINGS),
    ("content_hash", pa.string()),
    ("page_chars", pa.int32()),
    ("site_pages", pa.int32()),
    ("warnings", STRINGS),
    *FIELDS,
]
_COPY = [("duplicate_of", pa.string()), ("similarity", pa.float64())]
_MARKS = [*_COPY, ("superseded", pa.bool_()), ("change", pa.string())]
_TABLE = [
    ("form", pa.string()),
    ("rows", pa.list_(STRINGS)),
    ("header_rows", pa.int32()),
    ("caption", pa.string()),
    ("path", pa.string()),
    ("columns", pa.list_(pa.struct([("name", pa.string()), ("type", pa.string()), ("unit", pa.string())]))),
    ("regularity_index", pa.float64()),
    ("is_sensor", pa.bool_()),
    ("sensor_score", pa.float64()),
]
_PLACED_TABLE = [("table_index", pa.int32()), *_TABLE, ("in_content", pa.bool_())]
_READING = [
    *((name, pa.int32()) for name in ("table_index", "row_index", "column_index")),
    *((name, pa.string()) for name in ("time", "label", "quantity")),
    ("value", pa.float64()),
    ("unit", pa.string()),
    ("text", pa.string()),
]
_LEAF = [
    ("leaf_index", pa.int32()),
    ("path", pa.string()),
    ("text", pa.string()),
    ("mean_entropy", pa.float32()),
    ("joint_entropy", pa.float32()),
    ("admj", pa.float32()),
    ("repeat_share", pa.float32()),
    ("score", pa.float32()),
    ("kept", pa.bool_()),
]
_SECTION = [
    ("section_index", pa.int32()),
    ("headings", STRINGS),
    *((name, pa.string()) for name in ("anchor", "text", "markdown", "section_hash")),
]
_FAULT = [("scope", pa.string()), ("reason", pa.string()), ("message", pa.string())]
_OWNER = [("url", pa.string()), ("doc_id", pa.string()), ("capture_id", pa.string()), ("site", pa.string())]

# What users read.
DOCUMENTS = pa.schema([*_CAPTURE, *METADATA, *_CONTENT, *_MARKS])
TABLES = pa.schema([*_OWNER, *_PLACED_TABLE])
READINGS = pa.schema([*_OWNER, *_READING])
SECTIONS = pa.schema([*_OWNER, *_SECTION])
LEAVES = pa.schema([*_OWNER, *_LEAF])
REJECTS = pa.schema(
    [_FAULT[0], ("source_file", pa.string()), ("offset", pa.int64()), ("url", pa.string()), *_FAULT[1:]]
)

CHANGES = pa.schema(
    (name, pa.string())
    for name in ("doc_id", "url", "site", "action", "reason", "content_hash", "duplicate_of", "capture_id", "moved_to")
)
SITES = pa.schema(
    [
        ("site", pa.string()),
        *((name, pa.int64()) for name in ("pages", *CONTENT_TYPES, *CONTENTLESS_TYPES, "unavailable", *ACTIONS)),
        *((name, pa.int64()) for name in ("held", "expired")),
        ("confidence", pa.float64()),
        ("fit", pa.float64()),
        ("problem", pa.string()),
        ("examples", STRINGS),
    ]
)

# What later nights compare a page with.
_COMPARED = [
    # A sketch of `text` for finding near copies; null for a short text.
    ("signature", pa.binary()),
    # Shared by short texts that differ only in tokens, times and their own URL, as a bot check's pages do.
    ("gist", pa.int64()),
    ("metadata_hash", pa.int64()),
    ("title_hash", pa.int64()),
    ("canonical_hash", pa.int64()),
    ("tables_hash", pa.int64()),
    ("markdown_hash", pa.int64()),
    # Of its product, its comments, and the rest of FIELDS. Each is null if the page has none.
    *((f"{name}_hash", pa.int64()) for name in ("product", "comments", "fields")),
    # Of its sections and keywords.
    ("parts_hash", pa.int64()),
    # A hash of all that the document was made from, taken before parsing.
    ("fingerprint", pa.int64()),
    # Null for a page that was cleaned without a profile.
    ("fit", pa.float64()),
]
_NIGHTS = ("first_seen", "last_seen", "text_first_seen", "text_first_fetched", "deleted", "stored", "due")
# As history.state.Answers describes them.
ANSWERS = pa.struct(
    [
        *((f"{name}_at", TIME) for name in ("page", "whole", "notice", "answered", "robots", "held")),
        ("barred_from", TIME),
        *((name, pa.string()) for name in ("notice", "absence", "moved_to", "held")),
        ("is_barred_by_304", pa.bool_()),
        ("failures", pa.list_(TIME)),
    ]
)

# What a run hands on to the next.
CAPTURE_NAMES = [name for name, _ in _CAPTURE]
INDEX = pa.schema(
    [
        *_CAPTURE,
        ("searchable", pa.bool_()),
        *_COPY,
        *((name, TIME) for name in _NIGHTS),
        *map(DOCUMENTS.field, ("content_hash", "page_type", "confidence", "noindex", "language", "page_chars")),
        ("text_chars", pa.int32()),
        ("digest", pa.string()),
        ("is_cut", pa.bool_()),
        ("barred_from", TIME),
        *_COMPARED,
        ("answers", ANSWERS),
    ]
)
GONE = pa.schema([*INDEX, ("gone", pa.string()), ("moved_to", pa.string())])
# The lists of a document's parts, each with the table that has a row for each of its items.
PARTS = {"tables": TABLES, "sections": SECTIONS}
# A row is current if the index has its `doc_id` and `stored`. `size` lets a file be weighed without decoding its text.
CORPUS = pa.schema(
    [
        *map(DOCUMENTS.field, ("url", "doc_id")),
        ("stored", TIME),
        ("size", pa.int32()),
        *METADATA,
        *_CONTENT,
        ("tables", pa.list_(pa.struct(_PLACED_TABLE))),
        ("sections", pa.list_(pa.struct(_SECTION))),
    ]
)
# `template` is shared by URLs of one shape, and `article` by one article under several URLs.
_OUTLINE = [("template", pa.int64()), ("article", pa.int64()), ("outline", pa.binary()), ("habits", STRINGS)]
SAMPLED_PAGE = pa.schema(
    [*_CAPTURE[:5], ("night", TIME), *_OUTLINE, ("model", pa.string()), ("segmentation", pa.string())]
)
_SITE_COUNTS = [("site_pages", pa.int32()), ("pages_tonight", pa.int64()), ("last_seen", TIME)]
SAMPLES = pa.schema([*SAMPLED_PAGE, *_SITE_COUNTS])
PROFILES = pa.schema(
    [
        ("site", pa.string()),
        *_SITE_COUNTS,
        ("voters", pa.int32()),
        ("model", pa.string()),
        ("learned", TIME),
        ("profile_bytes", pa.int64()),
        ("profile", pa.binary()),
        ("common_paths", pa.list_(pa.int64())),
        ("template_text", STRINGS),
        ("change", pa.float64()),
        ("redesigned", pa.bool_()),
    ]
)

# What extraction yields. `outcome` says what a row is, and the columns that it has no use for are null:
#   page       an HTML capture with its document
#   waiting    an HTML capture that is left for later
#   unchanged  an HTML capture whose document the index knows already
#   data       an XML or plain-text capture that holds tables
#   answer     a response without a page, such as a 404
#   skipped    `records` other records, for one `reason`
#   rejected   a row of rejects/; `records` is 0 for a table, whose page has its own row
EXTRACTED = pa.schema(
    [
        ("outcome", pa.string()),
        ("records", pa.int64()),
        ("lost_bytes", pa.int64()),
        *_FAULT,
        *_CAPTURE,
        # The task of the first pass that read it.
        ("task", pa.int32()),
        ("status", pa.int32()),
        ("moved_to", pa.string()),
        # As in crawl.records.
        *((name, pa.string()) for name in ("robots", "digest", "refers_to")),
        ("is_cut", pa.bool_()),
        *METADATA,
        ("barred_from", TIME),
        *_CONTENT,
        # The part of `page_chars` that was kept, without the separators that `text` adds.
        ("text_chars", pa.int32()),
        *_COMPARED,
        *_OUTLINE,
        ("tables", pa.list_(pa.struct(_PLACED_TABLE))),
        # The reason for each table that was found and left out.
        ("dropped_tables", STRINGS),
        ("readings", pa.list_(pa.struct(_READING))),
        ("sections", pa.list_(pa.struct(_SECTION))),
        ("leaves", pa.list_(pa.struct(_LEAF))),
    ]
)
