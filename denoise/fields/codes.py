"""A product's code and its brand, as its page shows them."""

from __future__ import annotations

import re
from collections.abc import Iterator

import cython

from denoise.fields.markup import Labels, has_digit, hinted, short_leaves, text_of
from denoise.fields.places import is_elsewhere
from denoise.page.declared import tidy
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

_SHOPS_OWN = (
    r"sku|asin|(?:item|article|product|stock|catalog(?:ue)?|ad|listing|web|order) ?(?:#|no\b|number|code|id\b)"
    r"|item(?=:)"
    r"|art(?:ikel|icle)?\.?[ -]?(?:nr\b|nummer)|(?:bestell|produkt|vare)-?(?:nr\b|nummer)|code (?:produit|article)"
    r"|r[ée]f(?:[ée]r[eê]nc(?:e|ia)(?: produ\w+)?|\b)|[ck][óo]d(?:igo|ice|e)?\.?(?: d[eo]l?)? (?:pro[di]\w+|art\w+"
    r"|zboží)"
    r"|c[óo]d(?:igo|ice)|tuote(?:numero|koodi)|cikkszám|ürün kodu|артикул|код товар[ау]|מק\"ט|商品[编編货貨][号號码碼]"
    r"|[产產]品[编編][号號]|[货貨][号號]|品番|商品(?:コード|番号)|상품 ?(?:번호|코드)"
)
_MAKERS = r"(?:style|part) ?(?:#|no\b|number|code)|mpn|[ck]ode?(?=:)"
_SKU = re.compile(
    rf"(?:^|[(〈|] ?)(?:(?P<own>{_SHOPS_OWN})|{_MAKERS})[\s:：#.\u200e\u200f]*"
    r"(?:$|(?<![a-z])(?P<value>[a-z\d][a-z\d./_-]{1,39})(?! [a-z]{3,} [a-z]))",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Za-z\d][A-Za-z\d./_ -]{1,39}")
_AFTER_ANY_LABEL = re.compile(r"\D{2,24}[:：#] ?([A-Z\d-]{5,20})")
_CODE_IN_PATH = re.compile(r"(?<![A-Za-z\d])(?!20[0-3]\d[01]\d[0-3]\d\b)[A-Z]{0,3}\d{6,14}(?![A-Za-z\d])")
_SKU_LABEL = Labels(r"\bsku\b|product (?:code|reference)")
_BRAND = re.compile(
    r"(?:brand(?: name)?|manufacturer|vendor|marke|hersteller|marque|marca|merk|marka|бренд|производитель"
    r"|(?:商品)?品牌|ブランド)"
    r"[\s\u200e\u200f]*(?:$|[:：]\s*(?P<value>.*))|visit the (?P<store>.+) store$",
    re.IGNORECASE,
)
_LONGEST_LINE, _LONGEST_BRAND = 70, 60
# The leaves before a product's name, and after it, that may describe it.
_BEFORE, _AFTER = 15, 400


def lines_about(page: Page, headline: int) -> list[Leaf]:
    """The short lines that may name the code or the brand."""
    lines = short_leaves(page, headline - _BEFORE, headline + _AFTER, _LONGEST_LINE)
    return [leaf for leaf in lines if leaf.link_size < leaf.size or leaf.index - headline in (-1, 1, 2)]


def shows_code(page: Page, headline: int, lines: list[Leaf]) -> bool:
    """Whether one of the lines has a shop's label for a product's code."""
    short = [leaf for leaf in lines if len(leaf.text) <= _LONGEST_LINE]
    return any(found["own"] and _is_code(value) for found, value in _labelled(page, headline, short, _SKU))


def leaves_of_code(page: Page, headline: int, lines: list[Leaf], code: str) -> list[int]:
    """The line that shows the code under a label, or the two lines."""
    for leaf in lines:
        if code in leaf.text and not is_elsewhere(page, leaf.node, headline):
            if _SKU.search(leaf.text):
                return [leaf.index]
            if leaf.index and _SKU.fullmatch(page.leaves[leaf.index - 1].text[:_LONGEST_LINE]):
                return [leaf.index - 1, leaf.index]
    return []


def sku_of(page: Page, headline: int, lines: list[Leaf], declared: str | None) -> str | None:
    """A shop's own code counts before a maker's, and the one that it shows before the one that it declares."""
    own: list[str] = []
    makers: list[str] = []
    for found, value in _labelled(page, headline, lines, _SKU):
        if _is_code(value := value.rstrip(".")):
            (own if found["own"] else makers).append(value)
    address = page.capture.url
    if declared and (declared in own or declared in makers):
        return declared
    if own:
        return next((code for code in own if code in address), own[0])
    code = _code_of_address(lines, address) or declared or _marked_code(page, headline)
    return code or next(iter(makers), None) or _code_in_path(address)


@cython.cfunc
def _is_code(text: str) -> cython.bint:
    return _CODE.fullmatch(text) is not None and (has_digit(text) or (text.isupper() and "-" in text))


def _code_of_address(lines: list[Leaf], address: str) -> str | None:
    """A code after a label, in whatever language, that the page's address has too."""
    leaf: Leaf
    for leaf in lines:
        if has_digit(leaf.text[-3:]) and (found := _AFTER_ANY_LABEL.fullmatch(leaf.text)) and found[1] in address:
            return found[1]
    return None


def _marked_code(page: Page, headline: int) -> str | None:
    node: Node
    for node in _SKU_LABEL.among(hinted(page, Hint.PRODUCT))[:5]:
        if _is_code(code := text_of(page, node)) and " " not in code and not is_elsewhere(page, node, headline):
            return code
    return None


def _code_in_path(address: str) -> str | None:
    """Many shops show their number for a product only in its address."""
    path = address.partition("//")[2].partition("/")[2].partition("?")[0]
    return next(reversed(_CODE_IN_PATH.findall(path)), None)


def brand_of(page: Page, headline: int, lines: list[Leaf], declared: str | None) -> str | None:
    if declared:
        # Microdata often takes in a label.
        return declared.rpartition(": ")[2]
    brands = (found["store"] or value for found, value in _labelled(page, headline, lines, _BRAND))
    return next((brand for brand in brands if 0 < len(brand) <= _LONGEST_BRAND), None)


def _labelled(
    page: Page, headline: int, lines: list[Leaf], label: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], str]]:
    """Each match of a label, with the value that follows it on its line or on the next."""
    leaf: Leaf
    for leaf in lines:
        has_parts = label is _SKU and ("|" in leaf.text or "(" in leaf.text or "〈" in leaf.text)
        found = label.search(leaf.text) if has_parts else label.match(leaf.text)
        if found and not is_elsewhere(page, leaf.node, headline):
            following = page.leaves[leaf.index + 1].text if leaf.index + 1 < len(page.leaves) else ""
            yield found, tidy(found["value"] or following).strip(":： \u200e\u200f")
