"""The one spelling of a host, for URLs and for the sites that settings name."""

import re
from contextlib import suppress

import ada_url

_HOST_AND_PATH = re.compile(r"\s*(?:[a-zA-Z][\w+.-]*://|//)?(?:[^/?#]*@)?(\[[^\]/]*\]|[^/:?#\s]*)[^/?#]*([^?#]*)")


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
