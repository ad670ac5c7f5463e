"""Choose the pages that a site's profile is learned from.

`spark.learn` makes the same choice in SQL, for crawls that no single process can hold.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any, TypeVar

Page = TypeVar("Page", bound=Mapping[str, Any])

_UNDATED = datetime.min.replace(tzinfo=UTC)


def choose_sample(pages: Iterable[Page], limit: int) -> list[Page]:
    """At most `limit` of one site's PARSED rows of one night, whatever their order.

    Each URL counts once, with its newest capture, and so does each article. The templates then take turns.
    """
    oldest_first = sorted(
        pages, key=lambda page: (page["fetched_at"] or _UNDATED, page["article"], page["template"], page["capture_id"])
    )
    newest = {page["doc_id"]: page for page in oldest_first}
    articles: dict[int, Page] = {}
    for doc_id in sorted(newest):
        articles.setdefault(newest[doc_id]["article"], newest[doc_id])
    taken: Counter[int] = Counter()
    turns = []
    for page in articles.values():
        taken[page["template"]] += 1
        turns.append((taken[page["template"]], page))
    return [page for _, page in sorted(turns, key=itemgetter(0))[:limit]]
