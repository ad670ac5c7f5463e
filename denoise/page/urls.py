"""What a URL says: its site, its document id, and where its links lead."""

import re
from collections.abc import Mapping

import ada_url
import xxhash

from denoise.config import Site

_HOST_AND_PATH = re.compile(r"\s*(?:[a-zA-Z][\w+.-]*://|//)?(?:[^/?#]*@)?(\[[^\]/]*\]|[^/:?#\s]*)[^/?#]*([^?#]*)")
_SAFE_SCHEMES = ("http:", "https:", "ftp:", "mailto:", "tel:")


def _host_and_path(url: str) -> tuple[str, str]:
    # Not a strict parser: a page with a malformed URL still belongs to a site.
    match = _HOST_AND_PATH.match(url)
    assert match, "every part of the pattern is optional"
    return match[1].lower().rstrip(".").removeprefix("www."), match[2]


def host_of(url: str) -> str:
    """The host in lower case, without `www.` or a port."""
    return _host_and_path(url)[0]


def site_of(url: str, sites: Mapping[str, Site]) -> str:
    """The name under which pages are learned together: the host, unless the settings join or split it."""
    host, path = _host_and_path(url)
    if site := sites.get(host):
        return "/".join([site.same_as or host, *path.split("/")[1:-1][: site.split_folders]])
    return host


def doc_id_of(url: str) -> str:
    return xxhash.xxh3_128_hexdigest(url.encode())


def absolute_url(base: str, href: str) -> str | None:
    """Where a browser would go; None for a malformed link, or one that runs code or holds data."""
    try:
        url = ada_url.join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(_SAFE_SCHEMES) else None
