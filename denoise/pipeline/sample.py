"""What a sampled page shows of its site when it is examined by itself."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from heapq import nlargest
from itertools import compress

from denoise.crawl.records import Capture
from denoise.history.hashes import LONGEST_NOTICE_BYTES, gist_of
from denoise.model.judgement import Opinion
from denoise.pipeline.documents import may_be_sampled, outline_columns
from denoise.pipeline.examine import Examination, examining
from denoise.pipeline.isolation import map_pages
from denoise.pipeline.pending import PendingPage
from denoise.pipeline.resources import Resources
from denoise.pipeline.rows import Row, pointer_row
from denoise.site.boxes import find_lists
from denoise.turns import Steps

_LONG_LINES, _LONGEST_LINE = 12, 300


@dataclass(frozen=True)
class Unstored:
    """What only a page of tonight can give, because profiles/samples does not store it."""

    gist: int | None
    # The longest leaves that it dropped, from which the report quotes the template.
    dropped: dict[int, str]
    # As from `find_lists`.
    lists: dict[str, int | None]


@dataclass(frozen=True)
class SampledPage:
    # As in schemas.SAMPLED_PAGE.
    row: Row
    tonight: Unstored | None = None
    # For a PendingPage, which then need not be parsed again. It holds the page's tree, so a pickle leaves it out.
    parsed: Opinion | None = None

    def __reduce__(self) -> tuple[type["SampledPage"], tuple[Row, Unstored | None]]:
        return SampledPage, (self.row, self.tonight)


def read_sample(
    captures: Iterable[Capture],
    night: datetime | None,
    resources: Resources,
    *,
    kept_bytes: float = 0,
    isolated: bool = False,
) -> Iterator[SampledPage]:
    """Pages without content are left out. So are those that fail: they become rejects when they are extracted.

    Pages stay `parsed` until they have `kept_bytes` of HTML together.
    """
    made = {"night": night, "model": resources.model_id, "segmentation": resources.segmentation}

    def read(capture: Capture) -> Steps[SampledPage | None]:
        nonlocal kept_bytes
        try:
            found = yield from examining(PendingPage(capture, None, resources, keeps_outline=True))
        except Exception:
            return None
        yield
        if not may_be_sampled(found):
            return None
        row = pointer_row("page", capture, resources.config) | outline_columns(found) | made
        kept_bytes -= len(capture.body)
        return SampledPage(row, _unstored(found), found.judgement if kept_bytes >= 0 else None)

    pages = map_pages(read, captures, lambda capture: len(capture.body), isolated=isolated)
    return (page for _, page in pages if page)


def _unstored(found: Examination) -> Unstored:
    page, capture = found.page, found.page.capture
    kept = list(compress(page.leaves, found.kept))
    is_notice_sized = sum(leaf.size for leaf in kept) <= LONGEST_NOTICE_BYTES and not found.tables.tables
    dropped = nlargest(
        _LONG_LINES, [leaf for leaf in page.leaves if not found.kept[leaf.index]], lambda leaf: leaf.size
    )
    links = [(page.nodes[piece.link].get("href"), piece) for piece in page.pieces if piece.link]
    # Breadcrumbs can look like a box of headlines, and must not be cut out.
    read = {href for href, piece in links if found.kept[piece.leaf] or piece.text in found.fields.breadcrumbs}
    noise_links = {href for href, _ in links} - read
    text = "\n".join(leaf.text for leaf in kept) + found.telling_noise if is_notice_sized else None
    return Unstored(
        gist=None if text is None else gist_of(text, capture.url),
        dropped={leaf.index: leaf.text[:_LONGEST_LINE] for leaf in dropped},
        lists=find_lists(capture.body, noise_links),
    )
