"""The declared columns of every table that a run writes."""

import pyarrow as pa

TIME = pa.timestamp("us", tz="UTC")
STRINGS = pa.list_(pa.string())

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
_CONTENT = [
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
]
_MARKS = [("duplicate_of", pa.string()), ("superseded", pa.bool_()), ("change", pa.string())]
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
_FAULT = [("scope", pa.string()), ("reason", pa.string()), ("message", pa.string())]
_OWNER = [("url", pa.string()), ("capture_id", pa.string()), ("site", pa.string())]

# What users read.
DOCUMENTS = pa.schema([*_CAPTURE, *METADATA, *_CONTENT, *_MARKS])
TABLES = pa.schema([*_OWNER, *_PLACED_TABLE])
LEAVES = pa.schema([*_OWNER, *_LEAF])
REJECTS = pa.schema(
    [_FAULT[0], ("source_file", pa.string()), ("offset", pa.int64()), ("url", pa.string()), *_FAULT[1:]]
)

# Stage 1. `outcome` says what a row is, and the columns of other outcomes are null:
#   page      an HTML capture
#   data      an XML or plain-text capture that holds tables
#   skipped   `records` records that are no pages, for one `reason`
#   rejected  a row of rejects/; `records` is 0 for a table, whose page has its own row
PARSED = pa.schema(
    [
        ("outcome", pa.string()),
        ("records", pa.int64()),
        *_FAULT,
        *_CAPTURE,
        *METADATA,
        ("warnings", STRINGS),
        # Pages that are laid out alike share `template`; one article under several URLs shares `article`.
        ("template", pa.int64()),
        ("article", pa.int64()),
        # `outline` is all that learning needs, and `body` is the rest of the page.
        ("outline", pa.binary()),
        ("body", pa.binary()),
        ("tables", pa.list_(pa.struct([*_TABLE, ("first_leaf", pa.int32()), ("end_leaf", pa.int32())]))),
    ]
)

# Stage 3: one row for each `page` and `data` row of stage 1.
CLEANED = pa.schema(
    [
        ("outcome", pa.string()),
        *_CAPTURE,
        *METADATA,
        *_CONTENT,
        ("text_chars", pa.int32()),
        # A sketch of `text` for finding near copies; null when the text is too short to be a copy.
        ("signature", pa.binary()),
        # The longest dropped lines that most of the site repeats. Only sampled pages have them.
        ("template_text", STRINGS),
        ("tables", pa.list_(pa.struct(_PLACED_TABLE))),
        ("leaves", pa.list_(pa.struct(_LEAF))),
    ]
)
