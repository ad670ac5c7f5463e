"""The price that a buyer pays now, among all the amounts that a product's page shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import log2
from typing import NamedTuple

import cython

from denoise import views
from denoise.fields.markup import Labels, has_digit, lineage, short_leaves, text_of
from denoise.fields.money import Money, bare_amount, find_money, may_be_money
from denoise.fields.places import distance, is_elsewhere
from denoise.page.nodes import Leaf, Node, Piece
from denoise.page.page import Page

_PRICE = cython.declare(Labels, Labels(r"pri[cs]e|preis|prix|pre[cz]+[io]+|\bcena\b|\bpri[j]?s\b|jiage|\bcost\b"))
_NOW = Labels(
    r"\b(?:sale|special|final|current|now|new|our|offer|deal|promo|actual|main)\b|(?:our|sale|deal)price|pricenew"
)
_FORMER = Labels(
    r"\b(?:old|was|rrp|msrp|uvp|before|previous|original|compare|market|crossed|non sale|list price)\b|strike|through"
    r"|(?:old|list|market)price|priceold"
)
_NOT_THE_PRICE = Labels(r"saving|\bsave\b|shipping|delivery|instal+ment|\bper unit|monthly|coupon|\bex tax")
_BEFORE_FORMER = re.compile(
    r"(?:\b(?:was|original price|compare at|comp\. value|statt|ehem\w*|bisher|avant|antes|старая цена)|原[价價]"
    r"|划线价)[\s:：~(]*$"
)
# These are what is paid only if the page shows no other.
_BEFORE_USUAL = re.compile(
    r"(?:\b(?:rrp|msrp|uvp|pvp|reg\.?|(?:list|retail|regular|normal|starting|member) price|retail|prix conseillé|ex tax"
    r"|prezzo consigliato|precio (?:normal|habitual))|(?:市[场場]|定|[参參]考|吊牌|建[议議]售|零售|指导|门市"
    r"|专柜)[价價]格?)[\s:：~(]*$"
)
_AFTER_USUAL = re.compile(
    r"[\s*~(]*(?:ex(?:cl)?\.? ?(?:vat|tax|gst|btw)|ht\b|netto|zzgl\.? mwst|\+ ?(?:vat|iva)|bez (?:dph|vat))"
)
_BEFORE_OTHER = re.compile(
    r"(?:\b(?:save|savings?|spar\w+|économi\w+|risparmi\w*|ahorr\w+|off|shipping|delivery|postage|versand\w*|livraison"
    r"|spedizione|envío|frete|over|above|orders? of|payments of|subtotal|deposit|скидка|экономия|доставка)"
    r"|[节節]?省|[运運邮][费費]|[满滿减減返]|每[期月]|定金|首付|月供|\d ?[x×](?: de)?|(?<![\w ])[-−]|\+)[\s:：~(]*$"
)
_AFTER_OTHER = re.compile(
    r"[\s*~]*(?:(?:/|per |pro |par |al |a )\s*(?:\d+ ?)?(?:mo|month|monat|mois|mes|wk|week|kg|g|l|ml|m|oz|lb|count)\b"
    r"|(?:off|shipping|delivery|postage|versand(?:kosten)?|de (?:livraison|réduction)|di spedizione|rabatt|mtl"
    r"|or more)\b"
    r"|/?[月期]|[x×] ?\d+ ?期|以上|[)）]?(?:包邮|免运|免運|优惠券))"
)
_BEFORE_PRICE = re.compile(
    r"(?:price|now|preis|prix|precio|prezzo|preço|prijs|cena|цена|[价價]格?(?: ?\d+ ?折)?)[\s:：]*$"
)
_START_OF_RANGE = re.compile(r"(\d[\d .,]*\d) ?[–—~-] ?")
_IN_PARTS = re.compile(r"[^\d~]{0,5}\d[\d,.]*(?: \d{3})?(?:[ .,]{1,3}\d\d)?[^\d~]{0,6}")
_CENTS_APART = re.compile(r"(?<=\d)[ .,]{1,3}(?=\d\d(?![\d,.]))")
_LONGEST_LINE, _MOST_LINES = 120, 16
# The score of a price that may overrule what the page declares, and of one that counts at all.
SURE, PLAUSIBLE = 4.0, 1.0


class Clues(NamedTuple):
    # The leaves of the product's name and of its buy button.
    headline: int
    button: int | None
    # Each leaf's chance of being content.
    scores: views.Doubles
    declared: list[Decimal]
    habits: Mapping[str, float]


@dataclass(slots=True)
class Price:
    amount: Decimal
    sign: str
    leaf: int
    score: float
    # It is no other product's.
    is_own: bool
    # It is not struck out, and no saving, instalment or fee.
    is_paid: bool
    is_former: bool


def has_price_near(page: Page, headline: int, reach: int) -> bool:
    """A cheap sign that a page may sell something."""
    leaf: Leaf
    for leaf in short_leaves(page, headline - 1, headline + reach, 40):
        if leaf.link_size < leaf.size and may_be_money(leaf.text) and find_money(leaf.text):
            return True
    return False


def shown_prices(page: Page, clues: Clues) -> list[Price]:
    """The best first."""
    own, others = _lines(page, clues.headline)
    prices = [price for leaf in own for price in _prices_in(page, leaf, clues, is_own=True)]
    # A wrapper's name can mislead, so the others count if the page has no price of its own.
    if True not in [price.is_paid and price.score >= SURE for price in prices]:
        prices += [price for leaf in others for price in _prices_in(page, leaf, clues, is_own=False)]
    paid = sorted([price for price in prices if price.is_paid and price.is_own], key=lambda price: price.leaf)
    repeats = Counter([price.amount for price in paid])
    for at, price in enumerate(paid):
        price.score += 0.4 * min(repeats[price.amount] - 1, 2)
        # Of two side by side, a style sheet has most likely struck out the higher.
        beside = [other for other in paid[max(at - 1, 0) : at + 2] if abs(other.leaf - price.leaf) <= 1]
        price.score += 0.8 * any(price.amount < other.amount < 3 * price.amount for other in beside)
    return sorted(prices, key=lambda price: (not price.is_paid, -price.score, price.leaf))


def price_habits(page: Page, prices: list[Price], chosen: Price | None) -> list[str]:
    """Where the price stands, and the amounts that could be taken for it."""
    habits = [_amount_habit(page.leaves[price.leaf], price.amount) for price in prices[:5]]
    return [*habits, _place_habit(page.leaves[chosen.leaf])] if chosen else habits


def _place_habit(leaf: Leaf) -> str:
    return f"price:{leaf.path:x}"


def _amount_habit(leaf: Leaf, amount: Decimal) -> str:
    return f"price:{leaf.path:x}:{amount}"


def _lines(page: Page, headline: cython.int) -> tuple[list[Leaf], list[Leaf]]:
    """The closest of those that may have a price: the product's own, and those that seem to be another's."""
    near: list[tuple[int, int]] = []
    leaf: Leaf
    for leaf in page.leaves:
        if len(leaf.text) > _LONGEST_LINE or not has_digit(leaf.text):
            continue
        if may_be_money(leaf.text) or (len(leaf.text) < 24 and _PRICE.around(page, leaf.node, 2)):
            near.append((distance(leaf.index, headline), leaf.index))
    own: list[Leaf] = []
    others: list[Leaf] = []
    for _, index in sorted(near)[: 4 * _MOST_LINES]:
        (others if is_elsewhere(page, page.leaves[index].node, headline) else own).append(page.leaves[index])
    return own[:_MOST_LINES], others[: _MOST_LINES // 2]


def _prices_in(page: Page, leaf: Leaf, clues: Clues, *, is_own: bool) -> list[Price]:
    text = _line(page, leaf)
    amounts = find_money(text)[:4]
    if not amounts and (amount := bare_amount(text)):
        is_named = _BEFORE_PRICE.search(text.lower().rstrip("0123456789.,万萬 ")) is not None
        amounts = [Money(amount, "", 0, len(text))] if is_named or _PRICE.around(page, leaf.node, 1) else []
    if not amounts:
        return []
    # In `20 – 30 €` the product costs from 20.
    if (low := _START_OF_RANGE.fullmatch(text, 0, amounts[0].start)) and (amount := bare_amount(low[1])):
        amounts = [Money(amount, amounts[0].sign, 0, amounts[0].end)]
    of_place = _score_of_place(page, leaf, clues) - 3 * (not is_own)
    prices = []
    for money in amounts:
        lead, rest = _lead(page, leaf, text, money), text[money.end :].lower()
        marked = _marked(page, leaf, money)
        is_former = bool(text.count("~~", 0, money.start) % 2 or _BEFORE_FORMER.search(lead) or _FORMER.among(marked))
        is_other = _BEFORE_OTHER.search(lead) or _AFTER_OTHER.match(rest) or _NOT_THE_PRICE.among(marked)
        is_usual = bool(_BEFORE_USUAL.search(lead) or _AFTER_USUAL.match(rest))
        other_words = len(text) - (money.end - money.start)
        score = of_place - min(other_words / 25, 2) - (not money.sign) - 0.01 * money.start
        score += -2 if is_usual else 1.5 * (_BEFORE_PRICE.search(lead) is not None)
        if money.amount in clues.declared:
            score += 1 if is_usual else 3
        elif clues.habits.get(_amount_habit(leaf, money.amount), 0.0) > 0.7:
            # What most of the site's pages show is a basket's total or a fee, even in the usual place of a price.
            score -= 3 + 3 * clues.habits.get(_place_habit(leaf), 0.0)
        is_paid = not (is_former or is_other)
        prices.append(Price(money.amount, money.sign, leaf.index, score, is_own, is_paid, is_former or is_usual))
    return prices


@cython.cfunc
def _line(page: Page, leaf: Leaf) -> str:
    """A price whose sign, units and cents have an element each is put together again."""
    if len(leaf.text) > 12:
        return leaf.text
    parts: list[str] = _texts(page.pieces[leaf.first_piece : leaf.end_piece])
    node: Node
    for node in lineage(page, leaf.node, 2):
        if node.size <= 16 and len(parts) < node.end_piece - node.first_piece <= 6:
            whole: list[str] = _texts(page.pieces[node.first_piece : node.end_piece])
            parts = whole if _IN_PARTS.fullmatch(" ".join(whole)) else parts
    line: str = " ".join(parts)
    return _CENTS_APART.sub(".", line) if len(parts) > 1 and _IN_PARTS.fullmatch(line) else leaf.text


@cython.cfunc
def _texts(pieces: list[Piece]) -> list[str]:
    return [piece.text.lstrip("^") for piece in pieces]


def _score_of_place(page: Page, leaf: Leaf, clues: Clues) -> float:
    score = 3 - 0.6 * log2(1 + distance(leaf.index, clues.headline)) + 2 * clues.scores[leaf.index]
    if clues.button is not None:
        score += max(1.5 - 0.3 * log2(1 + distance(clues.button, leaf.index)), 0)
    score += 2 * _PRICE.around(page, leaf.node, 2) + (_NOW.around(page, leaf.node, 1) or leaf.node.tag == "ins")
    return score - 2 * (leaf.link_size * 2 > leaf.size) + 3 * clues.habits.get(_place_habit(leaf), 0.0)


def _lead(page: Page, leaf: Leaf, text: str, money: Money) -> str:
    """The words before an amount, which may have a short line of their own."""
    before = page.leaves[leaf.index - 1].text if leaf.index else ""
    own = text[: money.start]
    is_label = 2 <= len(before) <= 24 and not has_digit(before) and not before.lower().startswith(("free", "包邮"))
    return (before if is_label and not own.strip("~") else own[-30:]).lower()


def _marked(page: Page, leaf: Leaf, money: Money) -> list[Node]:
    """The elements whose names speak of this amount alone. A wrapper of two prices may be named after either."""
    piece: Piece = page.pieces[leaf.first_piece]
    later: Piece
    for later in page.pieces[leaf.first_piece : leaf.end_piece]:
        piece = later if later.start <= money.start else piece
    small = [node for node in lineage(page, piece.node, 2) if node.size <= money.end - money.start + 22]
    return [
        node
        for node in small
        if (node.size <= leaf.size and leaf.size < 12) or len(find_money(text_of(page, node))) < 2
    ]
