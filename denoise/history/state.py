"""What is known of one URL: a row of index/ or gone/."""

from datetime import datetime
from typing import Literal, NamedTuple

from denoise.store.schemas import HASH_OF_NO_TEXT

# The `gone` of a URL that needs no row any more.
FORGOTTEN = "forgotten"


class Version(NamedTuple):
    """One capture of a page, and the hashes of its document."""

    capture_id: str
    content_hash: str
    fetched_at: datetime | None = None
    source_file: str | None = None
    offset: int | None = None
    digest: str | None = None
    is_cut: bool | None = None
    page_type: str | None = None
    confidence: float | None = None
    language: str | None = None
    page_chars: int | None = None
    text_chars: int | None = None
    barred_from: datetime | None = None
    signature: bytes | None = None
    gist: int | None = None
    metadata_hash: int | None = None
    title_hash: int | None = None
    canonical_hash: int | None = None
    tables_hash: int | None = None
    markdown_hash: int | None = None
    product_hash: int | None = None
    comments_hash: int | None = None
    fields_hash: int | None = None
    parts_hash: int | None = None
    fingerprint: int | None = None
    fit: float | None = None
    # The row that holds its text, among tonight's pages or in the corpus; None if there is none. It is not stored.
    text_key: str | None = None

    @property
    def has_text(self) -> bool:
        return self.content_hash != HASH_OF_NO_TEXT

    def difference(self, earlier: "Version") -> str | None:
        """The first respect in which a search index would show it otherwise."""
        if self.product_hash != earlier.product_hash:
            return "product"
        if self.comments_hash != earlier.comments_hash:
            return "comments"
        if self.content_hash != earlier.content_hash:
            return "text"
        if (self.metadata_hash, self.page_type) != (earlier.metadata_hash, earlier.page_type):
            return "metadata"
        if self.fields_hash != earlier.fields_hash:
            return "fields"
        return "links" if self.markdown_hash != earlier.markdown_hash else None

    def is_same_document(self, other: "Version") -> bool:
        has_same_parts = (self.tables_hash, self.parts_hash) == (other.tables_hash, other.parts_hash)
        return has_same_parts and self.difference(other) is None


class Answers(NamedTuple):
    """The newest word of each kind that the URL's server has given, by its own time.

    Each kind has its own clock, so an answer that arrives late has the effect that it would have had in its turn.
    """

    # When the URL last gave its page, and when it last gave or repeated a whole one.
    page_at: datetime | None = None
    whole_at: datetime | None = None
    # A later body that was no page, as a reason for `gone`. A 304 repeats it.
    notice: str | None = None
    notice_at: datetime | None = None
    # Why the newest answer says that there is no body; None if it had one, or repeated one.
    absence: str | None = None
    answered_at: datetime | None = None
    moved_to: str | None = None
    # What X-Robots-Tag last said, and whether a 304 said it.
    barred_from: datetime | None = None
    robots_at: datetime | None = None
    is_barred_by_304: bool | None = None
    # The event that waits for a later night to confirm it.
    held: str | None = None
    held_at: datetime | None = None
    # The first and the latest days of walls and errors since `answered_at`.
    failures: list[datetime] | None = None


class UrlState(NamedTuple):
    url: str
    doc_id: str
    site: str
    # The last sound capture. A URL that is gone keeps it, for its return or its move.
    page: Version | None = None
    answers: Answers = Answers()
    searchable: bool = False
    noindex: bool = False
    gone: str | None = None
    duplicate_of: str | None = None
    similarity: float | None = None
    # These are nights, but for `text_first_fetched`.
    first_seen: datetime | None = None
    last_seen: datetime | None = None
    text_first_seen: datetime | None = None
    text_first_fetched: datetime | None = None
    deleted: datetime | None = None
    # The night whose row of the corpus holds the page's document.
    stored: datetime | None = None
    # Until then only a sighting can change the state.
    due: datetime | None = None


class Change(NamedTuple):
    """What a search index must do about the URL."""

    action: Literal["upsert", "delete", "relink"]
    reason: str
