"""A document's structured fields, as lines for people to read."""

from collections.abc import Mapping
from typing import Any

_LONGEST_TEXT = 100


def described_fields(document: Mapping[str, Any], most_posts: int | None = None) -> list[tuple[str, str]]:
    """A name and one line for each value that the document has."""
    lines = []
    if product := document["product"]:
        price = product["price"] and f"{product['price'].normalize():f} {product['currency'] or ''}"
        sku = product["sku"] and f"SKU {product['sku']}"
        lines.append(("product", _line(product["name"], price, product["availability"], sku, product["brand"])))
    if document["breadcrumbs"]:
        lines.append(("breadcrumbs", " › ".join(document["breadcrumbs"])))
    if document["next_url"]:
        lines.append(("next page", document["next_url"]))
    for kind in ("post", "comment"):
        posts = document[f"{kind}s"] or []
        for number, post in enumerate(posts[:most_posts], 1):
            text = post["text"][:_LONGEST_TEXT] + "…" * (len(post["text"]) > _LONGEST_TEXT)
            anchor = post["anchor"] and f"#{post['anchor']}"
            lines.append((f"{kind} {number} of {len(posts)}", _line(post["author"], post["published"], anchor, text)))
    return lines


def _line(*values: object) -> str:
    return " · ".join(" ".join(str(value).split()) for value in values if value)
