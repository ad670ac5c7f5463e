"""Where a page's links and images lead, and how much output a page may ask for."""

from __future__ import annotations

import cython

from denoise.page.page import Page
from denoise.page.tree import PageError
from denoise.page.urls import absolute_url

# Addresses and margins are written again for each link and line, so a small page could ask for gigabytes of them.
FREE_BYTES, GROWTH = 1 << 20, 20


@cython.ccall
def check_growth(page: Page, size: cython.longlong) -> cython.void:
    if size > FREE_BYTES + GROWTH * len(page.capture.body):
        raise PageError("too_much_output", f"the page's addresses or margins would take over {GROWTH} times its size")


@cython.final
@cython.cclass
class Addresses:
    page: Page
    base: str
    known: dict[str, str | None]
    size: cython.longlong

    def __init__(self, page: Page) -> None:
        self.page, self.base, self.known, self.size = page, page.declared.base_url, {}, 0

    @cython.ccall
    def absolute(self, href: str) -> str | None:
        """Links within the page lead nowhere new, so they count as none."""
        if not href or href.startswith("#"):
            return None
        self.size += len(self.base) + len(href)
        if self.size > FREE_BYTES:
            check_growth(self.page, self.size)
        if href not in self.known:
            self.known[href] = absolute_url(self.base, href)
        return self.known[href]
