import pytest

from denoise.config import Output, Site
from denoise.page.page import read_page
from denoise.render.document import render
from tests.pages import capture

BOX = "<div><h1>Watering can</h1><p>£34.95</p></div>"
OTHERS = "<div class=images><a href=/hoe><img src=/hoe-photo.jpg></a><p>Dropped</p></div>"


def pictures(gallery, head="", sites=None, is_product=True):
    header = "<header><div class=image><img src=/shop-front.jpg></div><p>Dropped</p></header>"
    page = read_page(capture(f"{head}<body>{header}<main>{gallery}{BOX}</main>{OTHERS}"), sites)
    columns = render(page, [leaf.text != "Dropped" for leaf in page.leaves], [], Output(), [], is_product)
    assert columns["markdown"].count("![") == len(columns["images"])
    return [image["url"].rpartition("/")[2] for image in columns["images"]]


GALLERY = (
    "<div class=gallery><a href=/can-in-front.jpg><img src=data:, data-src=/can-in-front.jpg></a>"
    "<img src=/can-in-front-100x100.jpg><img src=/can-from-above.jpg><img src=/sale-badge.png><p>Dropped</p></div>"
)


def test_a_products_gallery_is_kept_with_each_picture_once():
    assert pictures(GALLERY) == ["can-in-front.jpg", "can-from-above.jpg"]
    assert pictures(GALLERY, is_product=False) == []


@pytest.mark.parametrize(
    ("head", "attribute"),
    [("<meta property=og:image content=/x/green-can-600x600.png>", ""), ("", "alt='Watering can'")],
)
def test_the_picture_that_a_product_names_needs_no_gallery(head, attribute):
    assert pictures(f"<div><img src=/green-can.jpg {attribute}><p>Dropped</p></div>", head) == ["green-can.jpg"]


def test_a_product_without_pictures_borrows_none():
    assert pictures("") == []


def test_a_gallery_that_a_selector_drops_stays_out():
    assert pictures(GALLERY, sites={"harbour.example": Site(drop=[".gallery"])}) == []
