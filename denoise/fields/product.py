"""A page's product. Where what it declares and what it shows disagree, what a reader sees counts."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple, TypedDict

from denoise import views
from denoise.fields.codes import brand_of, leaves_of_code, lines_about, shows_code, sku_of
from denoise.fields.markup import declares_article
from denoise.fields.money import currency_of, is_only_money
from denoise.fields.offers import Offer, declared_offer, declares_product
from denoise.fields.places import distance, headline_of
from denoise.fields.prices import PLAUSIBLE, SURE, Clues, Price, has_price_near, price_habits, shown_prices
from denoise.fields.stock import Button, availability_of, buy_button, said_of_stock
from denoise.metadata.dates import Locale
from denoise.page.page import Page

# On a page of another type, the price of its own product stands within so many leaves of the headline.
_NEAR, _NEXT_TO = 40, 3
_LONGEST_BLURB = 600


class Product(TypedDict):
    name: str | None
    price: Decimal | None
    currency: str | None
    availability: str | None
    sku: str | None
    brand: str | None


class Sale(NamedTuple):
    product: Product
    # The leaves that show its price, its stock and its code.
    leaves: list[int]
    habits: list[str]


def product_of(
    page: Page, page_type: str, title: str, scores: views.Doubles, locale: Locale, habits: Mapping[str, float]
) -> Sale | None:
    is_announced = page_type == "product" or declares_product(page.declared)
    if not is_announced and not has_price_near(page, headline_of(page, [title], scores), _NEAR):
        return None
    offer = declared_offer(page, title)
    headline = headline_of(page, [title, offer.name or ""], scores)
    button = buy_button(page, headline)
    prices = shown_prices(page, Clues(headline, button.leaf if button else None, scores, offer.prices, habits))
    shown = _price_paid(prices, offer)
    if page_type != "product" and not _sells_one_thing(page, page_type, headline, offer, shown, button):
        return None

    said = said_of_stock(page, headline, shown.leaf if shown else headline)
    availability = availability_of(said, offer.availability, button)
    # What is sold out often has no price, and the next best is another product's.
    if availability == "OutOfStock" and shown and shown.score < SURE and not offer.prices:
        shown = None
    price = shown.amount if shown else next(iter(offer.prices), None)
    lines = lines_about(page, headline)
    product = Product(
        name=offer.name or title or None,
        price=price,
        currency=currency_of(shown.sign if shown else "", offer.currency, locale) if price else None,
        availability=availability,
        sku=sku_of(page, headline, lines, offer.sku),
        brand=brand_of(page, headline, lines, offer.brand),
    )
    leaves = leaves_of_code(page, headline, lines, product["sku"]) if product["sku"] else []
    if not (price or availability or leaves or offer.name):
        return None
    leaves += [shown.leaf] if shown and shown.is_own else []
    leaves += said.leaves if said and said.state == availability else []
    return Sale(product, leaves, price_habits(page, prices, shown))


def _price_paid(prices: list[Price], offer: Offer) -> Price | None:
    """Only a sure price overrules the declared one, unless the page shows that one as a former price."""
    best = prices[0] if prices and prices[0].is_paid else None
    if not best or best.amount in offer.prices:
        return best
    is_outdated = any(
        each.is_former and each.amount in offer.prices and abs(each.leaf - best.leaf) < 5 for each in prices
    )
    return best if best.score >= (SURE if offer.prices and not is_outdated else PLAUSIBLE) else None


def _sells_one_thing(
    page: Page, page_type: str, headline: int, offer: Offer, shown: Price | None, button: Button | None
) -> bool:
    """For a page that does not read like a product's. A review has prices and buttons too, but after its prose."""
    is_article = declares_article(page.declared)
    if offer.is_product and offer.is_named_as_page and not is_article:
        return page_type != "listing" or bool(button)
    if not shown or not shown.is_own or distance(shown.leaf, headline) > _NEAR:
        return False
    if sum(leaf.size for leaf in page.leaves[headline + 1 : shown.leaf] if leaf.size > 100) > _LONGEST_BLURB:
        return False
    line, name = page.leaves[shown.leaf], page.leaves[headline]
    stands_alone = is_only_money(line.text) and not line.link_size and line is not name
    is_under_name = name.block.tag in ("h1", "h2") and distance(shown.leaf, headline) <= _NEXT_TO
    if is_under_name and not is_article and (stands_alone or (button and line.size < 40 and line is not name)):
        return True
    has_button = button is not None and distance(button.leaf, shown.leaf) <= _NEAR
    beside = page.leaves[max(headline - _NEXT_TO, 0) : shown.leaf + _NEXT_TO]
    return page_type != "listing" and (has_button or shows_code(page, headline, beside))
