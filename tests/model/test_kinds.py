"""What shops, listings, articles and notices must keep and lose, with the shipped model."""

import pytest

from denoise import Page, clean_pages
from tests.pages import CLOSING, MIDDLE, OPENING, capture, documents, news_page

GOODS = ["Ash oar", "Brass rowlock", "Canvas bucket", "Deck brush", "Folding anchor", "Hemp rope", "Storm lantern"]
NOTICE = [
    "因航道疏浚施工，码头将从下周一起暂停夜间航班，白天的航班照常运行，请旅客提前安排行程。",
    "施工预计持续十五天，恢复通航的具体时间将另行通知，已购票的旅客可到售票窗口办理退票。",
]


def shop_page(path, title, main):
    menu = "".join(f"<li><a href=/{name}>{name}</a></li>" for name in ("Home", "Boats", "Clothing", "Basket"))
    html = f"<title>{title} | Chandlery</title><nav><ul>{menu}</ul></nav><main>{main}</main><footer>© 2024</footer>"
    return capture(html, f"https://chandlery.example/{path}")


def product(number, stock="In stock"):
    name = GOODS[number]
    return shop_page(
        f"products/{number}",
        name,
        f"<div class=product><div class=gallery><span class=badge>New</span><img src=/{number}.jpg>"
        f"<button>Zoom</button></div>"
        f"<div class=summary><h1>{name}</h1><p class=price>£{12 + number}.50</p><p class=stock>{stock}</p>"
        f"<button>Add to basket</button><p class=sku>SKU: CH-10{number}</p></div><div class=description><p>Our "
        f"{name.lower()} is made on the quay, and lasts for {number + 3} seasons if you rinse it after use.</p>"
        f"<table><tr><th>Weight<td>{number + 1} kg<tr><th>Origin<td>Cornwall</table></div></div>",
    )


def test_products_keep_their_facts_although_these_repeat_across_the_shop():
    for number, document in enumerate(documents([product(number) for number in range(len(GOODS))])):
        assert document["text"].splitlines().count(GOODS[number]) == 1
        for fact in (f"£{12 + number}.50", "In stock", f"CH-10{number}", "Origin\tCornwall"):
            assert fact in document["text"]
        assert "Add to basket" not in document["text"]
        assert [image["url"] for image in document["images"]] == [f"https://chandlery.example/{number}.jpg"]


def test_a_product_says_that_it_is_sold_out_although_no_sampled_one_was():
    pages = [*(product(number) for number in range(6)), product(6, "Sold out")]
    assert "Sold out" in documents(pages, sampled=6)[-1]["text"]


def described(number, description, heading="h1"):
    name = GOODS[number]
    facts = f"<p>Our {name.lower()} is made on the quay, and lasts for {number + 3} seasons if you rinse it.</p>"
    facts += f"<p>Model: CH-10{number}</p><p>It weighs {number + 1} kg and is {number + 4}0 cm long.</p>"
    summary = f"<div class=summary><{heading}>{name}</{heading}><p class=price>£{12 + number}.50</p></div>"
    main = f"<div class=product>{summary}<div class=description>{facts}{description}</div></div>"
    return shop_page(f"products/{number}", name if heading == "h1" else "Products", main)


def test_products_keep_a_paragraph_that_their_descriptions_share():
    care = (
        "All our gear is finished by hand with linseed oil, and should be dried in the shade before it is stowed away."
    )
    assert all(care in each["text"] for each in documents([described(n, f"<p>{care}</p>") for n in range(len(GOODS))]))


def test_products_are_no_copies_for_sharing_their_only_heading_and_most_of_their_text():
    questions = f"<div class=text><h1>Products</h1><p>{OPENING}</p><p>{MIDDLE}</p><p>{CLOSING}</p></div>"
    pages = [described(number, questions, heading="div") for number in range(len(GOODS))]
    assert {each.site_pages for each in clean_pages(Page(page.url, page.body) for page in pages)} == {len(GOODS)}


@pytest.mark.parametrize("line", ["{}x de R$ {},90 sem juros", "{} cuotas sin interés de $ {}.500"])
def test_a_plan_of_instalments_is_no_part_of_a_product(line):
    plan = [line.format(times, 120 // times) for times in range(2, 7)]
    (document,) = documents([described(0, "".join(f"<p>{each}</p>" for each in plan))], sampled=0)
    assert "£12.50" in document["text"]
    assert not any(each in document["text"] for each in plan)


def story(number, ending="", after=""):
    name = GOODS[number].lower()
    body = "".join(
        f"<p>In week {week} the {name} went out on boat {number}, and the crew wrote down how the {name} had fared.</p>"
        for week in range(number, number + 6)
    )
    main = f"<article><h1>Trying the {name}</h1><div class=body>{body}{ending}</div>{after}</article>"
    return shop_page(f"news/{number}", f"Trying the {name}", main)


def test_a_last_paragraph_of_its_own_is_kept_and_one_that_repeats_is_not():
    endings = [f"The {name.lower()} goes back to its maker after {len(name)} days at sea." for name in GOODS]
    own = documents([story(number, f"<p class=last>{ending}</p>") for number, ending in enumerate(endings)])
    assert [document["text"].splitlines()[-1] for document in own] == endings
    appeal = "Readers like you keep our workshop open, so please think of giving today."
    shared = documents([story(number, f"<p class=last>{appeal}</p>") for number in range(len(GOODS))])
    assert not any(appeal in document["text"] for document in shared)


def test_a_page_of_prose_keeps_its_price_and_says_when_its_stock_differs():
    pages = [
        story(number, f"<p class=price>Price: £{12 + number}.50</p>", f"<div class=buy><p>{stock}</p></div>")
        for number, stock in enumerate(["In stock"] * 6 + ["Out of stock"])
    ]
    assert documents(pages, sampled=6)[-1]["text"].endswith("Price: £18.50\n\nOut of stock")


def test_categories_keep_every_item_with_its_price_although_they_share_items():
    def category(number):
        cards = "".join(
            f"<li class=product><a href=/p/{n}><img src=/{n}.jpg></a><h3><a href=/p/{n}>{name}</a></h3>"
            f"<span class=price>£{12 + n}.50</span><button>Add to basket</button></li>"
            for n, name in enumerate(GOODS)
            if n != number
        )
        return shop_page(f"category/{number}", f"Aisle {number}", f"<h1>Aisle {number}</h1><ul class=grid>{cards}</ul>")

    for number, document in enumerate(documents([category(number) for number in range(5)])):
        assert document["page_type"] == "listing"
        for n, name in enumerate(GOODS):
            assert (name in document["text"], f"£{12 + n}.50" in document["text"]) == (n != number, n != number)


def test_a_category_of_one_or_two_products_keeps_them_and_not_the_banners_of_its_shop():
    def category(numbers):
        cards = "".join(
            f"<div class=card><a href=/p/{n}><img src=/{n}.jpg></a><div class=inner><h4><a href=/p/{n}>{GOODS[n]}</a>"
            f"</h4><div class=price>£{12 + n}.50</div></div></div>"
            for n in numbers
        )
        banners = "".join(
            f"<div class=banner><img src=/b.jpg><h4>{name} for every kind of boat</h4><a href=/all>Shop now</a></div>"
            for name in ("Paints", "Sails", "Charts", "Engines")
        )
        main = f"<h1>Aisle {numbers[0]}</h1><div class=product-grid>{cards}</div><div class=row>{banners}</div>"
        return shop_page(f"collections/{numbers[0]}", f"Aisle {numbers[0]}", main)

    choices = [(0, 1), (1,), (2, 0), (3, 0), (4,), (5, 1)]
    for numbers, document in zip(choices, documents(list(map(category, choices))), strict=True):
        assert all(GOODS[n] in document["text"] and f"£{12 + n}.50" in document["text"] for n in numbers)
        assert "every kind of boat" not in document["text"]


@pytest.mark.parametrize("markup", ["<p class=standfirst>{}</p>", "<h2 class=dek>{}</h2>", "<p>{}.</p>"])
def test_the_standfirst_is_kept_and_the_byline_beside_it_is_not(markup):
    standfirst = "Islanders who queued for two summers are promised a seat at last"
    header = f"<header><h1>More ferries</h1>{markup.format(standfirst)}<p class=byline>By Ann Tregear</p></header>"
    page = news_page(headline="More ferries").replace("<h1>More ferries</h1>", header)
    (document,) = documents([capture(page)], sampled=0)
    assert standfirst in document["text"]
    assert "Tregear" not in document["text"]


@pytest.mark.parametrize(
    "ending",
    [
        "</p><p>上一条：<a href=/1>关于调整候船厅开放时间的通知</a></p><p>下一条：没有了",
        "</p><div>下一篇：</div><div><a href=/1>关于调整候船厅开放时间的通知</a></div><p>",
        "<a href=/ id=backsohucom><span class=backword>返回搜狐，查看更多</span></a>",
    ],
)
def test_a_notice_is_an_article_without_the_ways_out_of_it(ending):
    menu = "".join(f"<li><a href=/{n}>第{n}航线时刻表</a></li>" for n in range(25))
    body = f"<div class=content><h1>关于暂停夜航的通知</h1><p>{NOTICE[0]}</p><p>{NOTICE[1]}{ending}</p></div>"
    (document,) = documents([capture(f"<title>关于暂停夜航的通知</title><ul class=nav>{menu}</ul>{body}")], sampled=0)
    assert document["text"].split() == ["关于暂停夜航的通知", *NOTICE]
    assert document["page_type"] == "article"


def test_an_article_stays_whole_when_each_of_its_addresses_adds_a_line():
    tips = [f"A reader from {place} says that the early boat is the quiet one." for place in "ABCDEF"]
    pages = [
        Page(f"https://harbour.example/ferry?from={number}", news_page(paragraphs=(OPENING, MIDDLE, CLOSING, tip)))
        for number, tip in enumerate(tips)
    ]
    assert all(OPENING in document.text and CLOSING in document.text for document in clean_pages(pages))


def test_a_text_of_six_thousand_paragraphs_is_kept_to_its_end():
    paragraphs = [f"On day {number} of the voyage, {(OPENING, MIDDLE, CLOSING)[number % 3]}" for number in range(6000)]
    (document,) = documents([capture(news_page(paragraphs=paragraphs))], sampled=0)
    assert document["text"].count("of the voyage") == 6000
