"""The price that a buyer pays now, among all the amounts that a product's page shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import log2
from typing import NamedTuple

from denoise.fields.markup import Labels, lineage, short_leaves, text_of, with_digits
from denoise.fields.money import Money, bare_amount, find_money
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

_PRICE = Labels(r"pri[cs]e|preis|prix|pre[cz]+[io]+|\bcena\b|\bprijs|jiage|\bcost\b")
_NOW = Labels(
    r"\b(?:sale|special|final|current|now|new|our|offer|deal|promo|actual|main)\b|(?:our|sale|deal)price|pricenew"
)
_FORMER = Labels(
    r"\b(?:old|was|list|rrp|msrp|uvp|before|previous|original|compare|market|retail|crossed)\b|strike|through"
    r"|(?:old|list|market)price|priceold"
)
_NOT_THE_PRICE = Labels(
    r"saving|\bsave\b|shipping|delivery|instal+ment|\b(?:per|base) (?:unit|price)|monthly|coupon|\bex tax"
)
_ELSEWHERE = Labels(
    r"relat|recommend|similar|upsell|cross ?sell|carousel|also|recent|accessor|mini ?cart|\bbasket|cart total|compar"
    r"|\bfooter|\bmenu\b|\bnav\b|\breviews?\b|sponsor|bundle|warrant"
)
_BEFORE_OTHER = re.compile(
    r"(?i)(?:\b(?:was|rrp|msrp|uvp|list price|retail(?: price)?|regular price|original price|compare at|statt|ehem\w*"
    r"|bisher|avant|antes|prix conseillé|prezzo consigliato|save|savings?|spar\w+|économi\w+|risparmi\w*|ahorr\w+|off"
    r"|shipping|delivery|versand\w*|livraison|spedizione|envío|over|above|orders? of|ex tax|payments of|subtotal"
    r"|скидка|доставка)|原[价價]|市[场場][价價]|定[价價]|[参參]考[价價]|吊牌价|建議售價|[节節]?省|[运運][费費]"
    r"|[满滿减減]|\d ?[x×]|[-+−])"
    r"[\s:：~(]*$"
)
_AFTER_OTHER = re.compile(
    r"(?i)[\s*~]*(?:(?:/|per |pro |par |al |a )\s*(?:\d+ ?)?(?:mo|month|monat|mois|mes|wk|week|kg|g|l|ml|m|oz|lb"
    r"|count|stück)\b"
    r"|(?:off|shipping|delivery|postage|versand\w*|de (?:livraison|réduction)|di spedizione|rabatt|mtl|or more)\b"
    r"|/?[月期]|以上)"
)
_BEFORE_PRICE = re.compile(r"(?i)(?:price|now|preis|prix|precio|prezzo|preço|prijs|cena|цена|[价價]格?)[\s:：]*$")
_LONGEST_LINE = 90
_MOST_LINES = 300
# The score of a price that may overrule what the page declares, and of one that counts at all.
SURE, PLAUSIBLE = 4.0, 1.0


class Price(NamedTuple):
    amount: Decimal
    sign: str
    leaf: int
    score: float
    is_paid: bool


def shown_prices(
    page: Page, headline: int, scores: Sequence[float], declared: list[Decimal], habits: Mapping[str, float]
) -> list[Price]:
    """The best first. `headline` is the leaf with the product's name."""
    lines = with_digits(short_leaves(page, 0, len(page.leaves), _LONGEST_LINE))
    lines = sorted(lines, key=lambda leaf: abs(leaf.index - headline))[:_MOST_LINES]
    prices = []
    for leaf in lines:
        text = _line(page, leaf)
        amounts = list(find_money(text))
        if not amounts and _PRICE.around(page, leaf.node, 1) and (amount := bare_amount(text)):
            amounts = [Money(amount, "", 0, len(text))]
        for money in amounts[:4]:
            score = (
                _score_of_place(page, leaf, headline)
                + 2 * scores[leaf.index]
                + _score_of_words(page, leaf, text, money)
            )
            score += 3 * (money.amount in declared) + 3 * habits.get(place_habit(leaf), 0.0)
            # What most of the site's pages show is a basket's total, or a threshold for free delivery.
            score -= 6 * (habits.get(amount_habit(leaf, money.amount), 0.0) > 0.7 and money.amount not in declared)
            prices.append(Price(money.amount, money.sign, leaf.index, score, _is_paid(page, leaf, text, money)))
    repeats = Counter([price.amount for price in prices if price.is_paid])
    prices = [price._replace(score=price.score + 0.4 * min(repeats[price.amount] - 1, 2)) for price in prices]
    return sorted(prices, key=lambda price: (not price.is_paid, -price.score, price.leaf))


def place_habit(leaf: Leaf) -> str:
    return f"price:{leaf.path:x}"


def amount_habit(leaf: Leaf, amount: Decimal) -> str:
    return f"price:{leaf.path:x}:{amount}"


def _line(page: Page, leaf: Leaf) -> str:
    """A price whose sign, units and cents have an element each is put together again."""
    text: str = leaf.text
    if len(text) > 12:
        return text
    pieces = page.pieces[leaf.first_piece : leaf.end_piece]
    for node in lineage(page, leaf.node, 2):
        whole = page.pieces[node.first_piece : min(node.end_piece, node.first_piece + 6)]
        if node.size <= 16 and len(whole) > len(pieces) and _is_one_price([piece.text for piece in whole]):
            pieces = whole
    parts = [piece.text for piece in pieces]
    if len(parts) < 2 or not _is_one_price(parts):
        return text
    return _CENTS_APART.sub(".", " ".join(parts))


_IN_PARTS = re.compile(r"[^\d~]{0,5}\d[\d,.]*(?: \d{3})?(?:[ .,]{1,3}\d\d)?[^\d~]{0,6}")
_CENTS_APART = re.compile(r"(?<=\d)[ .,]{1,3}(?=\d\d(?![\d,.]))")


def _is_one_price(parts: list[str]) -> bool:
    return _IN_PARTS.fullmatch(" ".join(parts)) is not None


def _score_of_place(page: Page, leaf: Leaf, headline: int) -> float:
    distance = leaf.index - headline
    score = 3 - 0.6 * log2(1 + (distance if distance >= 0 else -3 * distance))
    score += 2 * _PRICE.around(page, leaf.node, 2) + (_NOW.around(page, leaf.node, 1) or leaf.node.tag == "ins")
    score -= 2 * (leaf.link_size * 2 > leaf.size)
    own: Node = page.leaves[headline].node
    return score - 3 * any(_ELSEWHERE.on(node) for node in lineage(page, leaf.node, 12) if not node.holds(own))


def _score_of_words(page: Page, leaf: Leaf, text: str, money: Money) -> float:
    other_words = len(text) - (money.end - money.start)
    is_named = _BEFORE_PRICE.search(_lead(page, leaf, text, money)) is not None
    return 1.5 * is_named - min(other_words / 25, 2) - (not money.sign) - 0.01 * money.start


def _lead(page: Page, leaf: Leaf, text: str, money: Money) -> str:
    """The words before an amount, which may have a short line of their own."""
    before = page.leaves[leaf.index - 1].text if leaf.index else ""
    own = text[: money.start]
    return own[-30:] if own.strip("~") or len(before) > 24 or len(before) < 2 else before


def _is_paid(page: Page, leaf: Leaf, text: str, money: Money) -> bool:
    if text.count("~~", 0, money.start) % 2 or _AFTER_OTHER.match(text, money.end):
        return False
    if _BEFORE_OTHER.search(_lead(page, leaf, text, money)):
        return False
    piece = page.pieces[leaf.first_piece]
    for later in page.pieces[leaf.first_piece : leaf.end_piece]:
        piece = later if later.start <= money.start else piece
    # A wrapper of both prices may be named after either.
    own = [node for node in lineage(page, piece.node, 2) if node.size <= money.end - money.start + 22]
    own = [node for node in own if node is piece.node or len(list(find_money(text_of(page, node)))) < 2]
    return not piece.struck and not any(_FORMER.on(node) or _NOT_THE_PRICE.on(node) for node in own)
