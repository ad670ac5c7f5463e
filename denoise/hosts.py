"""The one spelling of a host, for URLs and for the sites that settings name."""

import re
from contextlib import suppress

import ada_url

_HOST_AND_PATH = re.compile(r"\s*(?:[a-zA-Z][\w+.-]*://|//)?(?:[^/?#]*@)?(\[[^\]/]*\]|[^/:?#\s]*)[^/?#]*([^?#]*)")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\]")
# No name in the DNS has more.
_MOST_LABELS = 127


def host_and_path(url: str) -> tuple[str, str]:
    """The host in lower case and punycode, without `www.` or a port; and the path as it stands."""
    # Not a strict parser: a page with a malformed URL still belongs to a site.
    match = _HOST_AND_PATH.match(url)
    assert match, "every part of the pattern is optional"
    host = match[1]
    if not host.isascii() or "%" in host:
        with suppress(ValueError):
            host = ada_url.URL(f"http://{host}").hostname
    return host.lower().rstrip(".").removeprefix("www."), match[2]


def patterns_of(host: str) -> list[str]:
    """The names under which settings apply to a host, from the widest: `*`, each `*.domain`, and its own."""
    labels = host.split(".")[-_MOST_LABELS:]
    return ["*", *(".".join(["*", *labels[first:]]) for first in reversed(range(len(labels)))), host]


def fault_of_pattern(pattern: str) -> str | None:
    """Why no host has this among its patterns."""
    domain = pattern.removeprefix("*.")
    if pattern == "*" or _HOST.fullmatch(domain):
        return None
    if "*" in domain:
        return 'a wildcard stands alone, as "*", or for the first parts of a host, as "*.example.com"'
    if _HOST.fullmatch(domain.lstrip(".")):
        return f'no host begins with a dot; for a domain and all its hosts, write "*.{domain.lstrip(".")}"'
    return "no host is spelled like this; name one host at a time"
