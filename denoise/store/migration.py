"""A folder of format 1 or 2, read as format 3. The folder itself is never changed.

Columns that it lacks are read as null. The profiles and sampled pages of format 1 therefore name no model, so their
votes are set aside, and each site is learned again from its stored outlines when it is next needed. Neither format
has a corpus: the documents of the folder's own night stand in for it.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from denoise.crawl.robots import ALWAYS
from denoise.hosts import fault_of_pattern, host_and_path
from denoise.store.layout import segmentation_of
from denoise.store.schemas import ANSWERS, CORPUS, GONE, HASH_OF_NO_TEXT, PARTS, SAMPLES
from denoise.store.sql import listed, timestamp


def migrated_report(report: Mapping[str, Any]) -> dict[str, Any]:
    documents = report["documents"]
    page_types = {"empty": documents["empty"], "article": documents["total"] - documents["empty"]}
    # Formats 1 and 2 allowed patterns that match no host.
    sites = {name: site for name, site in report["config"].get("sites", {}).items() if not fault_of_pattern(name)}
    return {"page_types": page_types, "urls": {}, **report, "config": report["config"] | {"sites": sites}}


def migrated_site(site: str) -> str:
    """Format 1 spelled a host as its URLs did, where now it is always in punycode."""
    host, slash, folders = site.partition("/")
    return site if host.isascii() else host_and_path(host)[0] + slash + folders


def sample_defaults(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The values of the null columns of the sampled pages, given the folder's FORMAT_FILE."""
    return {"segmentation": segmentation_of(stored["settings"])} if stored["format"] == 1 else {}


def samples_query(stored: Mapping[str, Any]) -> str:
    """The profiles/samples of format 1, from the table `samples`."""
    values = {name: f"'{value}'" for name, value in sample_defaults(stored).items()} | {"last_seen": "night"}
    return f"SELECT {listed(SAMPLES.names, **values)} FROM {{samples}}"


def urls_query(night: datetime) -> str:
    """index/ and gone/, from {urls} and {documents}. In format 1 only the last night's pages can have noindex."""
    of_documents = """
        SELECT capture_id, content_hash, noindex AS is_barred, language AS its_language, page_chars AS its_chars,
               length(text) AS its_text_chars, xxhash64(markdown) AS its_hash
        FROM {documents}
    """
    noindex, is_empty = "coalesce(noindex, is_barred, false)", f"content_hash = '{HASH_OF_NO_TEXT}'"
    searchable, time = (
        f"coalesce(searchable, NOT ({noindex} OR {is_empty}))",
        "if(fetched_at <= last_seen, fetched_at, NULL)",
    )
    # The row of a URL that was gone has the place of the record that said so, which was a body if it has a type.
    is_notice = "gone = 'not_a_page' OR page_type IS NOT NULL"
    answers = listed(
        ANSWERS.names,
        "answers.{name}",
        answered_at=time,
        page_at=f"if(gone IS NULL, {time}, NULL)",
        whole_at=f"if(gone IS NULL, {time}, NULL)",
        notice_at=f"if(gone IS NOT NULL AND ({is_notice}), {time}, NULL)",
        notice=f"if({is_notice}, gone, NULL)",
        absence=f"if({is_notice}, NULL, gone)",
        moved_to="moved_to",
    )
    values = {
        "noindex": noindex,
        "barred_from": f"if({noindex} AND gone IS NULL, {timestamp(ALWAYS)}, NULL)",
        "searchable": searchable,
        "page_type": f"if({is_empty}, 'empty', page_type)",
        "source_file": "if(gone IS NULL, source_file, NULL)",
        "stored": f"if({searchable} AND its_chars IS NOT NULL, {timestamp(night)}, NULL)",
        "language": "its_language",
        "page_chars": "its_chars",
        "text_chars": "its_text_chars",
        "markdown_hash": "its_hash",
        "answers": f"struct({answers})",
    }
    joined = f"{{urls}} LEFT JOIN ({of_documents}) USING (capture_id, content_hash)"
    return f"SELECT {listed(GONE.names, **values)} FROM {joined}"


def corpus_query(night: datetime) -> str:
    """The corpus, from {documents} with their {tables} and {sections}, and from the {urls} as they are stored."""
    parts = " ".join(f"LEFT JOIN ({_as_lists(name)}) USING (capture_id)" for name in PARTS)
    columns = listed(CORPUS.names, stored=timestamp(night), size="octet_length(markdown)")
    return f"SELECT {columns} FROM {{documents}} LEFT SEMI JOIN {{urls}} USING (capture_id) {parts}"


def _as_lists(part: str) -> str:
    """An item's first field is its place in the document."""
    item = f"struct({listed(field.name for field in CORPUS.field(part).type.value_type)})"
    return f"SELECT capture_id, sort_array(collect_list({item})) AS {part} FROM {{{part}}} GROUP BY capture_id"
