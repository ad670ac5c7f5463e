"""Crawled text made safe to display."""

import re

# Control characters start escape sequences, and direction overrides disguise what follows them.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text without anything that could steer a terminal. Line breaks and tabs stay."""
    return _UNSAFE.sub("", text)
