"""What reading a crawl yields: every record is a capture, a skip or a reject."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from w3lib.encoding import html_to_unicode

Kind = Literal["html", "xml", "text"]
Scope = Literal["file", "record", "table"]

# The status of an answer that holds something else than a page, such as a PDF or JSON.
OTHER_FILE = 200
NOT_MODIFIED = 304
# Stands for a wall's or a busy server's few words in text or JSON, which came with status 200.
REFUSED = 429


@dataclass(frozen=True, slots=True)
class Capture:
    """One fetched resource, its transfer and content encodings undone."""

    url: str
    body: bytes
    content_type: str | None = None
    kind: Kind = "html"
    fetched_at: datetime | None = None
    source_file: str = ""
    # With `source_file`, this is unique and enough to read the record again.
    offset: int = 0
    # The X-Robots-Tag headers, one a line, and Content-Language.
    robots: str | None = None
    language: str | None = None
    warnings: tuple[str, ...] = ()
    # The Refresh header, and the absolute URL that a Link header calls canonical.
    refresh: str | None = None
    canonical: str | None = None
    # The crawler's hash of the body, by which its later revisit records name it.
    digest: str | None = None

    @property
    def is_cut(self) -> bool:
        return "truncated" in self.warnings or not (self.body or self.refresh)

    def decoded(self) -> tuple[str, str]:
        """The encoding that a browser would choose, and the text."""
        # w3lib 2.6 panics on a body that is cut right after this.
        body = self.body + b" " if self.body[-5:].lower() == b"<meta" else self.body
        return html_to_unicode(self.content_type, body)


@dataclass(frozen=True, slots=True)
class Skip:
    """A sound record that is no page, such as a request or an image."""

    reason: str


@dataclass(frozen=True, slots=True)
class Answer(Skip):
    """What a server said of a URL without giving a page. A revisit of a page counts as status 304."""

    url: str
    status: int
    # Where the Location header leads, as an absolute URL.
    location: str | None = None
    fetched_at: datetime | None = None
    source_file: str = ""
    offset: int = 0
    # None if it says nothing of robots. A 304 need not repeat the page's headers, but a revisit has them all.
    robots: str | None = None
    # The body that a revisit stands for, and the URL that gave it.
    digest: str | None = None
    refers_to: str | None = None


@dataclass(frozen=True, slots=True)
class Reject:
    """Something that could not be read: a row of rejects/."""

    scope: Scope
    source_file: str
    offset: int | None
    url: str | None
    reason: str
    message: str
    # How many records are known to be lost. It is 0 where the record was read, or the file never held any.
    records: int = 1
    # Bytes of the input file that could not be read as records, and may have held any number of them.
    lost_bytes: int = 0


Record = Capture | Skip | Reject

_SKIP_MEANINGS = {
    "request": "HTTP requests",
    "revisit": "revisit records, which hold no body",
    "continuation": "later segments of records, which are read with the first if that is in the same file",
    "wet_text": "WET records, which hold text without its HTML; use the crawl's WARC files",
    "wat_metadata": "WAT records, which hold only metadata; use the crawl's WARC files",
    "crawler_note": "the crawler's own notes and logs",
    "other_record_type": "records of other types",
    "other_media_type": "images, scripts and other files that are no pages",
    "unchanged": "pages that have not changed",
    "taken_down": "records of URLs that are taken down",
    "no_tables": "XML or text files without a table",
}


def skip_meaning(reason: str) -> str:
    """What the records skipped for `reason` are, in words that can follow their number."""
    if reason.startswith("status_"):
        return f"responses with status {reason.removeprefix('status_')}"
    return _SKIP_MEANINGS.get(reason, reason)
