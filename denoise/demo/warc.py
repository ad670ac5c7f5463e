"""Write WARC records."""

import uuid
from collections.abc import Mapping

DATE = "2027-01-01T02:00:00Z"


def warc_record(record_type: str, url: str, block: bytes, fields: Mapping[str, str], date: str = DATE) -> bytes:
    head = {
        "WARC-Type": record_type,
        "WARC-Record-ID": f"<{uuid.uuid5(uuid.NAMESPACE_URL, record_type + date + url).urn}>",
        "WARC-Date": date,
        **({"WARC-Target-URI": url} if url else {}),
        "Content-Length": str(len(block)),
        **fields,
    }
    return b"WARC/1.1\r\n" + _lines(head) + block + b"\r\n\r\n"


def response_record(
    url: str,
    body: bytes,
    content_type: str | None = "text/html",
    *,
    status: str = "200 OK",
    headers: Mapping[str, str] | None = None,
    date: str = DATE,
) -> bytes:
    fields = {**({"Content-Type": content_type} if content_type else {}), **(headers or {})}
    block = f"HTTP/1.1 {status}\r\n".encode() + _lines(fields) + body
    return warc_record("response", url, block, {"Content-Type": "application/http; msgtype=response"}, date)


def _lines(fields: Mapping[str, str]) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in fields.items()).encode() + b"\r\n"
