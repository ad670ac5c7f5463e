"""What a URL says: its site, its document id, and where its links lead."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from urllib.parse import quote, unquote_to_bytes

import ada_url
import xxhash

from denoise.config import Site
from denoise.hosts import host_and_path, patterns_of

_SAFE_SCHEMES = ("http:", "https:", "ftp:", "mailto:", "tel:")
# An escaped delimiter means something else than a bare one: `a%2Fb` is one name, and `a/b` two.
_BETWEEN_DELIMITERS = re.compile(r"[^/?&=+#]+")
_NO_SETTINGS = Site()


def host_of(url: str) -> str:
    """The host in lower case and punycode, without `www.` or a port."""
    return host_and_path(url)[0]


def site_settings(host: str, sites: Mapping[str, Site]) -> Site:
    """What the settings say of a host: under `*`, under each `*.domain` that it belongs to, and under its own name."""
    if not sites:
        return _NO_SETTINGS
    return reduce(Site.refined_by, [sites[name] for name in patterns_of(host) if name in sites] or [_NO_SETTINGS])


def site_of(url: str, sites: Mapping[str, Site]) -> str:
    """The name under which pages are learned together: the host, unless the settings join or split it."""
    host, path = host_and_path(url)
    site = site_settings(host, sites)
    return "/".join([site.same_as or host, *path.split("/")[1:-1][: site.split_folders or 0]])


def same_url_key(url: str) -> str:
    """Equal for the spellings of one URL, which may differ in escapes, the host's form, default port and fragment."""
    with suppress(ValueError):
        url = ada_url.normalize_url(url)
    return _BETWEEN_DELIMITERS.sub(
        lambda piece: quote(unquote_to_bytes(os.fsencode(piece[0])), safe=":"), url.partition("#")[0]
    )


def doc_id_of(url: str) -> str:
    return xxhash.xxh3_128_hexdigest(url.encode())


def absolute_url(base: str, href: str) -> str | None:
    """Where a browser would go; None for a malformed link, or one that runs code or holds data."""
    try:
        url = ada_url.join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(_SAFE_SCHEMES) else None
