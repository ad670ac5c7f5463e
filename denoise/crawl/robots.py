"""What an X-Robots-Tag header or a robots <meta> tag asks of every search engine."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from denoise.crawl.times import read_time

# The time from which `noindex` holds.
ALWAYS = datetime(1970, 1, 1, tzinfo=UTC)

# A rule such as "googlebot: noindex" binds one crawler only, up to the end of its header.
_FOR_ONE_CRAWLER = re.compile(
    r"(?:^|[,;\s])(?!max-|unavailable_after|(?:robots|all)\s*:)[a-z][\w-]*\s*:.*", re.MULTILINE
)
_NOINDEX = re.compile(r"(?:^|[\s,;:])noindex\b|(?:^|[,;])\s*none\b", re.MULTILINE)
# A date may hold a comma, but only after its day of the week.
_UNAVAILABLE_AFTER = re.compile(r"unavailable_after\s*:\s*((?:[a-z]+,)?[^,;\n]{1,60})")


def barred_from(rules: str | None) -> datetime | None:
    """When the page must leave search results: ALWAYS, a later time, or None for never. A line is one header or tag."""
    return min(_times(_FOR_ONE_CRAWLER.sub("", rules.lower())), default=None) if rules else None


def _times(rules: str) -> Iterator[datetime]:
    if _NOINDEX.search(rules):
        yield ALWAYS
    for stated in _UNAVAILABLE_AFTER.findall(rules):
        # Search engines also take a day without a time, which the format of mail does not have.
        if time := read_time(stated.upper()) or read_time(f"{stated} 00:00"):
            yield time
