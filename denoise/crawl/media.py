"""Whether a body is a page, data or neither, from its Content-Type and its first bytes."""

import re
from itertools import takewhile

from denoise.crawl.records import Kind

_DECLARED: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/vnd.wap.xhtml+xml": "html",
    "text/xml": "xml",
    "application/xml": "xml",
    "text/plain": "text",
    "text/csv": "text",
    "text/tab-separated-values": "text",
}
_SAYS_NOTHING = {"application/octet-stream", "application/unknown", "unknown/unknown", "*/*"}
_FEEDS = {"application/rss+xml", "application/atom+xml"}

_ASSET_URL = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|eot|ttf|woff2?|css|m?js|ts|m4s)(?:$|[?#])", re.IGNORECASE
)
_MEDIA_TYPE = re.compile(r"[\w.+*-]{1,127}/[\w.+*-]{1,127}")
_LISTED_VALUE = re.compile(r'(?:[^,"]|"[^"]*"?)++')
_FILE_SIGNATURES = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_PROLOGUE = rb"(?:\xef\xbb\xbf|\s|<\?[^>]*>|<!--.*?-->)*+"
_HTML_ROOT = re.compile(_PROLOGUE + rb"<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE | re.DOTALL)
_HTML_FRAGMENT = re.compile(
    _PROLOGUE + rb"<(?:head|body|meta|link|title|script|style|div|main|article|section|table|h[1-6]|p|a|br)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
_XML_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?\s*<\?xml\s")
_SNIFFED_BYTES = 1 << 13


def is_binary(body: bytes) -> bool:
    return not body.startswith(_UTF16_MARKS) and _CONTROL_BYTE.search(body, 0, 512) is not None


def is_known_file(opening: bytes) -> bool:
    """Whether these are the first bytes of text, or of a common document or picture."""
    return opening.startswith(_FILE_SIGNATURES) or (bool(opening) and not is_binary(opening))


def is_asset_address(url: str) -> bool:
    """Whether it ends like a page's pictures and scripts do, which are too many to look up among the known URLs."""
    return _ASSET_URL.search(url) is not None


def media_type_of(content_type: str | None) -> str | None:
    """The lower-case type without parameters, or None if the header is missing or says nothing."""
    match = _MEDIA_TYPE.search(content_type or "")
    media_type = match[0].lower() if match else None
    return None if media_type in _SAYS_NOTHING else media_type


def last_content_type(header: str) -> str:
    """Of several types, browsers take the last, with an earlier charset if that was given for the same type."""
    if "," not in header:
        return header
    values = [value[0].strip() for value in _LISTED_VALUE.finditer(header)]
    values = [value for value in values if _MEDIA_TYPE.match(value) and not value.startswith("*/*")]
    if len(values) < 2:
        return header
    same_type = takewhile(lambda value: media_type_of(value) == media_type_of(values[-1]), reversed(values))
    return next((value for value in same_type if "charset" in value.lower()), values[-1])


def declared_kind(media_type: str) -> Kind | None:
    is_xml_dialect = media_type.startswith("application/") and media_type.endswith("+xml") and media_type not in _FEEDS
    return _DECLARED.get(media_type, "xml" if is_xml_dialect else None)


def kind_of(declared: Kind | None, body: bytes, *, presume_html: bool) -> Kind | None:
    """What the body is, given what its header declares (None: nothing). Only plain evidence overrules a header."""
    if body.startswith(_FILE_SIGNATURES):
        return None
    if declared == "html":
        return "html"
    opening = body[:_SNIFFED_BYTES]
    if opening.startswith(_UTF16_MARKS):
        opening = opening.decode("utf-16", "replace").encode()
    if _HTML_ROOT.match(opening):
        return "html"
    if declared:
        return declared
    if _XML_DECLARATION.match(opening) and b"<html" not in opening.lower():
        return "xml"
    if presume_html or _HTML_FRAGMENT.match(opening):
        return "html"
    return None if is_binary(opening) or not opening else "text"
