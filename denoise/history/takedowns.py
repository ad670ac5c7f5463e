"""The URLs that must not be served, from the file that `feed.takedowns` names."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import xxhash
from w3lib.encoding import html_to_unicode

from denoise.crawl.records import Answer, Capture, Record
from denoise.errors import UsageError
from denoise.hosts import host_and_path
from denoise.page.urls import same_url_key

_COMMENT = re.compile(r"(?:^|\s)#.*")
# What a spreadsheet puts round its only column.
_PADDING = " \t\u00a0\u3000\u200b\ufeff\"'<>,;"
_ADDRESS = re.compile(
    r"(?P<scheme>(?:https?:)?//)?(?P<host>(?:\*\.)?[^/?#\s*]+)(?P<rest>[/?#][^\s*]*)?(?P<star>\*)?", re.I
)
_HOST = re.compile(r"(?:\*\.)?(?:[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:.]+\])")
_AFTER_HOST = re.compile(r"(?:[^/?#]*//)?[^/?#]*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Takedowns:
    """An address counts in any spelling: with either scheme, `www.`, any port, other escapes or a closing slash."""

    # Every host that a line names, where `*.example.com` stands for a whole domain.
    hosts: frozenset[str] = frozenset()
    urls: frozenset[str] = frozenset()
    # In order, and none the beginning of another.
    prefixes: tuple[str, ...] = ()

    @classmethod
    def load(cls, file: str | None) -> "Takedowns":
        if file is None:
            return cls()
        try:
            text = html_to_unicode("text/plain; charset=utf-8", Path(file).expanduser().read_bytes())[1]
        except OSError as error:
            raise UsageError(f"feed.takedowns: cannot read {file}: {error.strerror}") from error
        if "\ufffd" in text or "\0" in text:
            raise UsageError(f"feed.takedowns: {file} is damaged, or its charset is unclear; save it as UTF-8 text")
        return cls.of(text.splitlines())

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Takedowns":
        hosts, urls, prefixes = set(), set(), []
        for host, address in _addresses(lines):
            hosts.add(host)
            if address["star"] or not (address["scheme"] or address["rest"]) or host.startswith("*."):
                prefixes.append(_key(host, address["rest"] or "/"))
            else:
                urls.add(_key(host, address["rest"] or "/").rstrip("/"))
        shortest: list[str] = []
        for prefix in sorted(prefixes):
            if not (shortest and prefix.startswith(shortest[-1])):
                shortest.append(prefix)
        return cls(frozenset(hosts), frozenset(urls), tuple(shortest))

    @cached_property
    def digest(self) -> str | None:
        return xxhash.xxh3_64_hexdigest(ascii((sorted(self.urls), self.prefixes)).encode()) if self.hosts else None

    def cover(self, url: str) -> bool:
        if not self.hosts:
            return False
        host = host_and_path(url)[0]
        domains = (f"*.{host[dot.end() :]}" for dot in re.finditer(r"^|\.", host))
        return any(self._covers(name, url) for name in (host, *domains) if name in self.hosts)

    def applied_to(self, records: Iterable[Record]) -> Iterator[Record]:
        """A page that is taken down loses its body as it is read, so no later step can keep any of it."""
        for record in records:
            if isinstance(record, Capture) and self.cover(record.url):
                yield Answer("taken_down", record.url, 451, None, record.fetched_at, record.source_file, record.offset)
            else:
                yield record

    def _covers(self, host: str, url: str) -> bool:
        key = _key(host, _AFTER_HOST.sub(r"\1", url, count=1))
        before = bisect_right(self.prefixes, key)
        return key.rstrip("/") in self.urls or (before > 0 and key.startswith(self.prefixes[before - 1]))


def _addresses(lines: Iterable[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Lines above the first address are a title and a header, if they do not look like an address."""
    title, has_begun = None, False
    for number, line in enumerate(lines, 1):
        entry = _COMMENT.sub("", line.strip(_PADDING)).strip(_PADDING)
        address = _ADDRESS.fullmatch(entry)
        host = host_and_path(address["host"])[0] if address else ""
        is_host = _HOST.fullmatch(host) and ("." in host or (address and address["scheme"]))
        if address and is_host and not (host.startswith("*.") and address["rest"] and not address["star"]):
            has_begun = True
            yield host, address
        elif entry and (has_begun or re.search(r"\w\.[^\W\d]|^/|//|\*|\S[,;\t]\S", entry)):
            raise _mistake(number, entry)
        elif entry:
            title = title or (number, entry)
    if title and not has_begun and title[1].lower() not in ("url", "urls"):
        raise _mistake(*title)


def _mistake(number: int, entry: str) -> UsageError:
    return UsageError(
        f"feed.takedowns, line {number}: {entry[:100]!r} is no URL, prefix or host; "
        "write one a line, with %20 for a space, and * only at the end"
    )


def _key(host: str, rest: str) -> str:
    return host + same_url_key(f"http://h{rest}").removeprefix("http://h")
