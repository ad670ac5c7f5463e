"""What a page declares of its product, in JSON-LD, microdata or Open Graph."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from denoise.fields.markup import text_of, with_attribute
from denoise.fields.money import declared_amount
from denoise.page.declared import Declared, tidy, type_of
from denoise.page.nodes import Node
from denoise.page.page import Page

Thing = dict[str, Any]

_PRODUCT = re.compile(r"(?i)Product(?:Group|Model)?\b|\b(?:Vehicle|Car)\b")
_STATES = "InStock LimitedAvailability OnlineOnly InStoreOnly MadeToOrder PreOrder PreSale BackOrder Reserved"
_STATES += " OutOfStock SoldOut Discontinued"
# In the order in which one variant's state stands for the product's.
_STATE_OF = {state.lower(): state for state in _STATES.split()} | {"oos": "OutOfStock", "available": "InStock"}
_NOT_PAID = re.compile(r"ListPrice|Strikethrough|MSRP|SRP|RegularPrice")
_MOST_OFFERS = 200


@dataclass
class Offer:
    """Of a product with variants, the first price is that of the page's own variant, or of the first in stock."""

    name: str | None = None
    prices: list[Decimal] = field(default_factory=list)
    currency: str | None = None
    availability: str | None = None
    sku: str | None = None
    brand: str | None = None
    # Whether the page says that it is about a product.
    is_product: bool = False
    is_named_as_page: bool = False


def declared_offer(page: Page, title: str) -> Offer:
    """Each value from the first of the three that has it."""
    offers = _linked(page, title), _microdata(page, title), _open_graph(page.declared, title)
    names = ("name", "prices", "currency", "availability", "sku", "brand", "is_product")
    values = {name: value for offer in reversed(offers) for name in names if (value := getattr(offer, name))}
    return Offer(**values, is_named_as_page=_is_like(values.get("name"), title))


def declares_product(declared: Declared) -> bool:
    """A cheap sign. Microdata shows in its <meta> elements."""
    if "pricecurrency" in declared.metas or "product" in declared.first("og:type").lower():
        return True
    return any(_PRODUCT.search(type_of(node)) for node in declared.nodes)


def _linked(page: Page, title: str) -> Offer:
    declared = page.declared
    products = [node for node in declared.nodes if _PRODUCT.search(type_of(node))]
    if not products:
        return Offer()
    # Related products may be declared too, and a widget for reviews declares the same one again.
    product = max(
        products, key=lambda each: (_is_like(_text(each.get("name")), title), "offers" in each or "hasVariant" in each)
    )
    variants = _things(declared, product.get("hasVariant"))
    offers = [offer for owner in (product, *variants) for offer in _things(declared, owner.get("offers"))]
    offers += [inner for offer in offers[:_MOST_OFFERS] for inner in _things(declared, offer.get("offers"))]
    offers = sorted(offers[:_MOST_OFFERS], key=lambda offer: (offer.get("url") != page.capture.url, _rank(offer)))
    priced = [each for offer in offers for each in (offer, *_things(declared, offer.get("priceSpecification")))]
    priced = [each for each in priced if not _NOT_PAID.search(_text(each.get("priceType")) or "")]
    codes = [product.get("sku"), *(each.get("sku") for each in (*offers[:1], *variants[:1])), product.get("productID")]
    return Offer(
        name=_text(product.get("name")),
        prices=[price for each in priced if (price := declared_amount(each.get("price") or each.get("lowPrice")))],
        currency=next(filter(None, (_text(each.get("priceCurrency")) for each in priced)), None),
        availability=_state(min(offers, key=_rank).get("availability")) if offers else None,
        sku=next(filter(None, map(_text, codes)), None),
        brand=next(iter(declared.names(product.get("brand")) or declared.names(product.get("manufacturer"))), None),
        is_product=bool(offers),
    )


def _is_like(name: str | None, title: str) -> bool:
    words, title = (name or "").lower().split(), title.lower()
    return 2 * sum(word in title for word in words) > len(words)


def _things(declared: Declared, value: object) -> list[Thing]:
    """The objects in a value, with references followed."""
    things = [each for each in (value[:_MOST_OFFERS] if isinstance(value, list) else [value]) if isinstance(each, dict)]
    return [_referred(declared, each) if each.keys() <= {"@id", "@type"} else each for each in things]


def _referred(declared: Declared, reference: Thing) -> Thing:
    return next((node for node in declared.nodes if "@id" in node and node["@id"] == reference.get("@id")), reference)


def _rank(offer: Thing) -> int:
    state = _state(offer.get("availability"))
    return _STATES.index(state) if state else len(_STATES)


def _state(value: object) -> str | None:
    text = _text(value.get("@id") if isinstance(value, dict) else value) or ""
    return _STATE_OF.get(re.sub(r"[\s_-]", "", text.rpartition("/")[2].rpartition(":")[2].lower()))


def _text(value: object) -> str | None:
    return tidy(str(value)) or None if isinstance(value, str | int) and not isinstance(value, bool) else None


def _microdata(page: Page, title: str) -> Offer:
    properties = with_attribute(page, "itemprop")
    scopes = (
        [node for node in with_attribute(page, "itemtype") if _PRODUCT.search(node.get("itemtype"))]
        if properties
        else []
    )
    # Among the cards of related products, the page's own is the largest.
    own = max(scopes, key=lambda node: node.size, default=page.nodes[0])
    is_other = bytearray(len(page.nodes))
    for scope in scopes:
        if not scope.holds(own) and not is_other[scope.index]:
            is_other[scope.index : scope.end] = b"\1" * (scope.end - scope.index)
    found: dict[str, list[Node]] = {}
    for node in properties:
        if not is_other[node.index]:
            found.setdefault(node.get("itemprop").lower(), []).append(node)

    def values(*names: str) -> list[str]:
        nodes = [node for name in names for node in found.get(name, [])[:_MOST_OFFERS]]
        return [value for node in nodes if (value := _value(page, node))]

    states = [state for value in values("availability") if (state := _state(value))]
    return Offer(
        name=next((name for name in values("name") if scopes and _is_like(name, title)), None),
        prices=[price for value in values("price", "lowprice") if (price := declared_amount(value))],
        currency=next(iter(values("pricecurrency")), None),
        availability=min(states, key=_STATES.index, default=None),
        sku=next((value.removeprefix("sku:") for value in values("sku", "productid")), None),
        brand=next(iter(values("brand", "manufacturer")), None),
        is_product=len(scopes) > 0 and "price" in found,
    )


def _value(page: Page, node: Node) -> str:
    if node.has("itemscope"):
        inner = page.nodes[node.index + 1 : min(node.end, node.index + 20)]
        node = next((each for each in inner if each.get("itemprop") == "name"), node)
    is_address = node.tag == "link" or "schema.org" in node.get("href")
    return tidy(node.get("content") or (node.get("href") if is_address else text_of(page, node) or node.text.source))


def _open_graph(declared: Declared, title: str) -> Offer:
    amounts = declared.values("product:sale_price:amount", "product:price:amount", "og:price:amount")
    prices = [price for amount in amounts if (price := declared_amount(amount))]
    is_product = bool(prices) and "product" in declared.first("og:type").lower()
    return Offer(
        name=title if is_product else None,
        prices=prices,
        currency=declared.first("product:price:currency", "og:price:currency") or None,
        availability=_state(declared.first("product:availability", "og:availability")),
        sku=declared.first("product:retailer_item_id", "product:sku", "product:retailer_part_no") or None,
        brand=declared.first("product:brand", "og:brand") or None,
        is_product=is_product,
    )
