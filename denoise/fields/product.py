"""A page's product. Where what it declares and what it shows disagree, what a reader sees counts."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TypedDict

from denoise.fields.markup import Labels, has_digit, hinted, short_leaves, text_of, with_tag
from denoise.fields.money import currency_of
from denoise.fields.offers import Offer, declared_offer
from denoise.fields.prices import PLAUSIBLE, SURE, Price, amount_habit, place_habit, shown_prices
from denoise.metadata.dates import Locale
from denoise.page.declared import tidy
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf
from denoise.page.page import Page

_BUY = re.compile(
    r"(?i)add to (?:\w+ )?(?:cart|basket|bag|trolley)|buy (?:it )?now|in den (?:warenkorb|einkaufswagen)|jetzt kaufen"
    r"|ajouter au panier|(?:añadir|agregar) a(?:l| la) (?:carrito|cesta)|aggiungi al carrello"
    r"|adicionar ao (?:carrinho|cesto)"
    r"|comprar\b|in (?:winkelwagen|winkelmand)|do koszyka|do košíku|в корзину|купить|(?:加入|放入)[购購]物[车車袋]"
    r"|(?:立即|立刻|直接|我要)[购購抢搶][买買购購]|カートに入れる"
)
_STOCK = re.compile(
    r"(?i)\W*(?:(?:availability|stock|status|verfügbarkeit|disponibilit[éà]|[库庫]存\w*)\s*[:：]\s*)?"
    r"(?:(?:this|the) (?:item|product) is |(?:currently|temporarily|derzeit|zur zeit|leider|actuellement"
    r"|attualmente) )*"
    r"(?:(?P<OutOfStock>out of stock|sold out|unavailable|not available|no longer available|ausverkauft|vergriffen"
    r"|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)|(?:en )?rupture de stock|épuisé|indispon[ií][bv]\w+"
    r"|non? disponib\w+|agotado|sin stock|esaurito|esgotado|uitverkocht|niet (?:op voorraad|leverbar)|niedostępny"
    r"|нет в наличии|[暂暫]?[时時]?[缺无無][货貨]|已?售[罄完]|(?:该?商品)?已下[架柜])"
    r"|(?P<PreOrder>pre-?order|vorbestell|précommande|[预預][售购購])|(?P<Discontinued>discontinued)"
    r"|(?P<InStock>(?:only )?(?:\d+ )?(?:left )?in stock|auf lager|(?:sofort )?lieferbar|vorrätig|en stock|em stock"
    r"|disponibilità immediata|op voorraad|в наличии|[有现現][货貨]))"
)
_SKU_NAMES = (
    r"sku|asin|(?:item|article|product|stock|catalog(?:ue)?|style|part) ?(?:#|no\b\.?|number|code|id\b)|item(?=:)"
    r"|art(?:ikel)?\.?[ -]?(?:nr\b\.?|nummer)|bestell-?(?:nr\.?|nummer)|r[ée]f(?:[ée]r[eê]nc(?:e|ia)(?: produ\w+)?"
    r"|\b\.?)"
    r"|c[óo]d(?:igo|ice|e)(?: (?:de |del |do )?(?:produ\w+|prodotto|art\w+))?|kod produktu|артикул|код товара"
    r"|商品[编編货貨][号號码碼]|[产產]品[编編][号號]|[货貨][号號]|品番|商品コード"
)
_SKU = re.compile(
    rf"(?i)(?:^|[(〈|] ?)(?:{_SKU_NAMES})[\s:：#.\u200e\u200f]*(?:$|(?<![a-z])([a-z\d][a-z\d./_-]{{1,39}}))"
)
_CODE = re.compile(r"[A-Za-z\d][A-Za-z\d./_ -]{1,39}")
_BRAND = re.compile(
    r"(?i)(?:brand(?: name)?|manufacturer|marke|hersteller|marque|marca|merk|marka|бренд|производитель|品牌)"
    r"\s*(?:$|[:：]\s*(.*))"
)
_SKU_LABEL = Labels(r"\bsku\b|product (?:code|reference)")
_DISABLED = Labels(r"\bdisabled\b|sold ?out")
# The leaves before and after a product's name in which its stock is looked for.
_BEFORE, _AFTER = 15, 60


class Product(TypedDict):
    name: str | None
    price: Decimal | None
    currency: str | None
    availability: str | None
    sku: str | None
    brand: str | None


def product_of(
    page: Page, title: str, scores: Sequence[float], locale: Locale, habits: Mapping[str, float], *, is_sure: bool
) -> tuple[Product | None, list[str]]:
    """The product, and the page's habits. Unless the page `is_sure` to be a product's, it must sell something."""
    offer = declared_offer(page, title)
    headline = _headline(page, [title, offer.name or ""], scores)
    prices = shown_prices(page, headline, scores, offer.prices, habits)
    shown = _price_paid(prices, offer)
    can_buy = _has_buy_button(page)
    if not (is_sure or (offer.is_product and (shown or can_buy)) or (can_buy and shown and shown.score >= SURE)):
        return None, []
    state = _shown_stock(page, headline, shown)
    if state == "OutOfStock" and not can_buy and shown and shown.score < SURE and not offer.prices:
        shown = None
    price = shown.amount if shown else next(iter(offer.prices), None)
    lines = short_leaves(page, headline - _BEFORE, len(page.leaves), 70)
    product = Product(
        name=offer.name or title or None,
        price=price,
        currency=currency_of(shown.sign if shown else "", offer.currency, locale) if price else None,
        availability=_availability(state, offer.availability, can_buy),
        sku=offer.sku or _shown_sku(page, lines),
        brand=offer.brand or next(iter(_labelled(page, lines, _BRAND)), None),
    )
    if not (price or product["availability"] or product["sku"]):
        return None, []
    own = [place_habit(page.leaves[shown.leaf])] if shown else []
    return product, own + [amount_habit(page.leaves[each.leaf], each.amount) for each in prices[:5]]


def _headline(page: Page, names: list[str], scores: Sequence[float]) -> int:
    """The leaf with the product's name, or else the first of the content."""

    def rank(leaf: Leaf) -> float:
        is_name = any(leaf.text in name and 2 * len(leaf.text) > len(name) for name in names)
        return (
            2 * is_name
            + (leaf.block.tag == "h1")
            + (leaf.block.tag == "h2") / 4
            + min(scores[leaf.index], 0.7) * 2
            - (leaf.link_size > 0)
        )

    return max(page.leaves, key=rank).index


def _price_paid(prices: list[Price], offer: Offer) -> Price | None:
    best = prices[0] if prices and prices[0].is_paid else None
    if not best or best.amount in offer.prices:
        return best
    if not offer.prices:
        return best if best.score >= PLAUSIBLE else None
    return best if best.score >= SURE else None


def _has_buy_button(page: Page) -> bool:
    """One that works. A page with many is a listing, or has one that belongs to another product."""
    for tag in ("button", "input", "a"):
        for node in with_tag(page, tag):
            if (
                node.size <= 60
                and not node.is_hidden
                and _BUY.match(text_of(page, node) or node.get("value") or node.get("alt") or node.get("title"))
            ):
                return not (node.has("disabled") or _DISABLED.on(node))
    return False


def _shown_stock(page: Page, headline: int, price: Price | None) -> str | None:
    """What the closest line about stock says."""
    anchors = [headline, price.leaf] if price else [headline]
    lines = {leaf.index: leaf for at in anchors for leaf in short_leaves(page, at - _BEFORE, at + _AFTER, 60)}
    for index in sorted(lines, key=lambda index: min(abs(index - at) for at in anchors)):
        if said := _STOCK.match(lines[index].text):
            return said.lastgroup
    return None


def _availability(shown: str | None, declared: str | None, can_buy: bool) -> str | None:
    # Beside a working button, "sold out" is said of one size, or is there for a script to show.
    if shown == "OutOfStock" and can_buy:
        return declared or "InStock"
    if shown == "OutOfStock" and declared in ("SoldOut", "Discontinued"):
        return declared
    return shown or declared or ("InStock" if can_buy else None)


def _shown_sku(page: Page, lines: list[Leaf]) -> str | None:
    marked = [text_of(page, node) for node in _SKU_LABEL.among(hinted(page, Hint.PRODUCT))[:3]]
    codes = [*_labelled(page, lines, _SKU), *marked]
    return next((code.rstrip(".") for code in codes if has_digit(code) and _CODE.fullmatch(code)), None)


def _labelled(page: Page, lines: list[Leaf], label: re.Pattern[str]) -> list[str]:
    """The values that follow a label, on its line or on the next."""
    values = []
    for leaf in lines:
        if (
            found := label.search(leaf.text) if label is _SKU else label.match(leaf.text)
        ) and leaf.link_size != leaf.size:
            following = page.leaves[leaf.index + 1].text if leaf.index + 1 < len(page.leaves) else ""
            if 0 < len(value := tidy(found[1] or following).strip(":： \u200e\u200f")) <= 60:
                values.append(value)
    return values


def offers_to_buy(page: Page) -> bool:
    return _has_buy_button(page)
