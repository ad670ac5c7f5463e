"""What both kinds of search index share: how one is named, which run it follows, and what a document is in it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from denoise.errors import TargetNotOursError, UsageError

# Raise this when the tables, the mapping or the analysis change, and convert the indexes of the earlier layout.
LAYOUT = 1
# What is read of a row of the corpus, beside its sections.
CONTENT = (
    *("doc_id", "url", "title", "author", "published", "modified", "language", "description", "page_type"),
    *("text", "markdown", "product"),
)

Row = dict[str, Any]


class Request(NamedTuple):
    """The arguments of `denoise sync`."""

    run: str
    target: str
    sections: bool = False
    dry_run: bool = False
    switch_chain: bool = False


def is_server(target: str) -> bool:
    scheme = re.match(r"([A-Za-z][A-Za-z0-9+.-]*)://", target)
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise UsageError(f"the target must be a local file, or an OpenSearch index's https:// URL, not {scheme[0]}")
    return bool(scheme)


def not_ours(target: str) -> TargetNotOursError:
    return TargetNotOursError(f"{target} is not an index that `denoise sync` made; it was left as it is")


def require_layout(layout: object, target: str) -> None:
    if layout != LAYOUT:
        raise TargetNotOursError(f"{target} was made by another version of denoise; use that one, or a new target")


def fields_of(document: Mapping[str, Any]) -> Row:
    """What an index keeps of a document, beside its text. The page's row has been joined with its row of the plan."""
    product = document.get("product") or {}
    plain = ("doc_id", "url", "site", "title", "author", "language", "description", "page_type", "duplicate_of")
    return {
        **{name: document[name] for name in (*plain, "version")},
        **{name: document[name] and document[name].isoformat() for name in ("published", "modified")},
        "price": None if product.get("price") is None else float(product["price"]),
        **{name: product.get(name) for name in ("currency", "availability")},
    }
