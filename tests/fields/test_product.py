from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.fields.money import find_money, may_be_money
from tests.fields.pages import BUY, SHOP, document, fetched, linked, shop_page
from tests.pages import news_page, profile_of

NAME = "Brass storm lantern"


def product(*args, url=SHOP, **kwargs):
    return document(shop_page(*args, **kwargs), url)["product"]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *(("1.299,00 €", "1299"), ("1 299 zł", "1299"), ("¥1,299", "1299"), ("1.2万元", "12000"), ("$.99", "0.99")),
        *(("CHF 1'299.50", "1299.5"), ("₹1,29,999", "129999"), ("19€99", "19.99"), ("Rs. 450", "450")),
        *(("173^34 Lei", "173.34"), ("KWD 12.345", "12.345"), ("49,- €", "49")),
    ],
)
def test_amounts_are_read_as_their_country_writes_them(text, amount):
    assert may_be_money(text)
    assert [money.amount for money in find_money(text)] == [Decimal(amount)]


@given(st.integers(1, 10**11), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["${}", "{} €", "CHF {}"]))
def test_any_amount_is_read_back(cents, marks, form):
    amount = Decimal(cents) / 100
    text = form.format(f"{amount:,.2f}".translate(str.maketrans(",.", marks)))
    assert may_be_money(text)
    assert [money.amount for money in find_money(text)] == [amount]


@pytest.mark.parametrize(
    "offer",
    [
        '<p class="price"><del>$30.00</del> $24.50</p>',
        '<p class="old-price">$30.00</p><p class="price">$24.50</p>',
        "<p>Was $30.00</p><p>Now $24.50</p><p>You save $5.50</p>",
        '<p>or 4 payments of $6.13</p><p class="price">$24.50</p>',
        '<p>$2.10/month</p><p>Free shipping over $50</p><p class="price">$24.50</p>',
        '<p class="price"><span>$</span><span>24</span><sup>50</sup></p>',
        '<p class="price">Regular price $24.50</p>',
        '<p class="price">24,50 – 39,00 $</p>',
    ],
)
def test_the_price_is_what_a_buyer_pays_now(offer):
    assert product(offer + BUY)["price"] == Decimal("24.50")


def test_a_neighbours_price_and_button_are_not_the_products():
    card = f'<li><img src="a.png"><a href="/wick">Spare cotton wick</a><p class="price">$3.00</p>{BUY}</li>'
    found = product("<p>Sold out</p>", after=f"<ul>{card * 3}</ul>")
    assert (found["price"], found["availability"]) == (None, "OutOfStock")


@pytest.mark.parametrize(
    ("offer", "declared", "state"),
    [
        (BUY, None, "InStock"),
        ("", None, None),
        ("<button disabled>Add to cart</button>", None, None),
        ('<button name="add" disabled>Sold out</button>', "InStock", "OutOfStock"),
        ("<p>Out of stock</p>", "InStock", "OutOfStock"),
        (f"<p>In stock</p>{BUY}", "OutOfStock", "InStock"),
        (f'<p class="badge">Sold out</p>{BUY}', None, "InStock"),
        (f"<p>Availability: Out of stock</p>{BUY}", None, "OutOfStock"),
        (BUY, "PreOrder", "PreOrder"),
    ],
)
def test_stock_is_what_a_reader_sees(offer, declared, state):
    offers = {"price": "24.50", "availability": declared and f"https://schema.org/{declared}"}
    head = linked({"@type": "Product", "name": NAME, "offers": offers})
    assert product(f'<p class="price">$24.50</p>{offer}', head)["availability"] == state


OFFER = {"price": 24.5, "priceCurrency": "GBP", "availability": "https://schema.org/InStock"}
OWN = {"name": NAME, "sku": "BL-7", "brand": {"@type": "Brand", "name": "Tern"}}
SPREAD = {"@type": "AggregateOffer", "lowPrice": "24.50", "priceCurrency": "GBP", "offers": [OFFER]}
METAS = {"price:amount": "24.50", "price:currency": "GBP", "availability": "in stock", "sku": "BL-7", "brand": "Tern"}


@pytest.mark.parametrize(
    "head",
    [
        linked({"@type": ["Thing", "Product"], **OWN, "offers": [OFFER]}),
        linked({"@graph": [{"@type": "Product", **OWN, "offers": {"@id": "#o"}}, {"@id": "#o", **OFFER}]}),
        linked({"@type": "ProductGroup", **OWN, "hasVariant": [{"@type": "Product", "offers": OFFER}]}),
        linked({"@type": "Product", **OWN, "offers": SPREAD}),
        linked(
            [{"@type": "Product", "name": "Wick", "offers": {"price": 3}}, {"@type": "Product", **OWN, "offers": OFFER}]
        ),
        '<meta property="og:type" content="product">'
        + "".join(f'<meta property="product:{name}" content="{value}">' for name, value in METAS.items()),
    ],
)
def test_what_a_page_declares_is_read(head):
    assert list(product("", head).values()) == [NAME, Decimal("24.50"), "GBP", "InStock", "BL-7", "Tern"]


def test_the_shown_price_overrules_a_stale_declared_one():
    head = linked({"@type": "Product", "name": NAME, "offers": {"price": "30.00", "priceCurrency": "CAD"}})
    found = product(head=head)
    assert (found["price"], found["currency"]) == (Decimal("24.50"), "CAD")


DAMAGED = {
    "cut": '{"@type": "Product", "offers": {"price": 1',
    "deep": '{"@type": "Product", "offers": ' + '{"offers": ' * 100_000 + "1" + "}" * 100_001,
    "wide": {"@type": "Product", "hasVariant": [{"offers": [{"offers": [{}] * 20}] * 20}] * 500},
    "circular": {"@type": "Product", "@id": "a", "offers": {"@id": "a"}, "hasVariant": {"@id": "a"}},
    "too dear": {"@type": "Product", "offers": [{"price": 1e300}, {"price": "9" * 5000}, {"price": -4}]},
}


@pytest.mark.parametrize("data", DAMAGED.values(), ids=DAMAGED)
def test_damaged_or_huge_json_ld_costs_only_what_it_declares(data):
    row = document(shop_page(head=linked(data)))
    assert "solid brass" in row["text"]
    assert row["product"]["price"] == Decimal("24.50")


_KEYS = "@id name offers hasVariant price priceSpecification availability sku brand itemListElement item position url"
_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


@given(st.dictionaries(st.sampled_from(_KEYS.split()), _values, max_size=6))
def test_no_json_ld_costs_the_page(data):
    row = document(shop_page(head=linked({**data, "@type": ["Product", "BreadcrumbList"]})))
    assert row["outcome"] == "page"


def test_a_chinese_shop():
    offer = (
        "<ul><li>商品货号：ECS000024</li><li>商品品牌：海燕</li><li>市场价格：￥1,599元</li><li>本店售价：￥1,299元</li>"
        '<li>运费：￥12</li></ul><a href="javascript:addToCart(24)"><img src="buy.gif"></a>'
    )
    found = product(offer, name="黄铜防风马灯", url="https://denglong.example/goods.php?id=24")
    assert list(found.values()) == ["黄铜防风马灯", Decimal(1299), "CNY", "InStock", "ECS000024", "海燕"]


def test_a_profile_knows_the_amount_that_every_page_shows():
    metals = "brass", "tin", "copper", "steel", "iron", "zinc"

    def lamp(number):
        offer = f'<p class="price">$59.00</p><h2>Model {number}</h2><p class="amount">${number}.50</p>{BUY}'
        return shop_page(offer, name=f"Storm lantern {metals[number % 6]} {number}")

    profile = profile_of([fetched(lamp(number), f"{SHOP}-{number}") for number in range(11, 17)])
    assert document(lamp(18))["product"]["price"] == Decimal("59.00")
    assert document(lamp(18), profile=profile)["product"]["price"] == Decimal("18.50")


def test_the_text_keeps_the_price_the_stock_and_the_code():
    lines = "$24.50", "In stock: 12 left", "SKU: BL-7"
    form = f"<aside><form>{''.join(f'<div>{line}</div>' for line in lines)}{BUY}</form></aside>"
    text = document(shop_page(form))["text"]
    assert [line for line in lines if line not in text] == []


def test_an_article_that_names_prices_has_no_fields():
    row = document(news_page("<p>A ticket costs $4.50.</p><p>$12 for a family</p>"), "https://harbour.example/ferry")
    assert [row[name] for name in ("product", "posts", "comments", "breadcrumbs", "next_url")] == [None] * 5
