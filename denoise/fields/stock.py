"""Whether a product can be bought: what its page says, and whether its button works."""

from __future__ import annotations

import re
from typing import NamedTuple

import cython

from denoise.fields.markup import Labels, short_leaves, text_of
from denoise.fields.places import distance, is_elsewhere
from denoise.page.nodes import Leaf, Node
from denoise.page.page import Page

_BUY = re.compile(
    r"\W*(?:add to (?:\w+ )?(?:cart|basket|bag|trolley)|buy(?: it)?(?: now| online)?\W*$|order now|place (?:a )?bid"
    r"|(?:contact|chat with|message|email) (?:the )?(?:seller|user)|see all buying options|in den (?:warenkorb"
    r"|einkaufswagen)"
    r"|(?:jetzt |sofort-?)?kaufen|ajouter au panier|acheter|(?:añadir|agregar) a(?:l| la| mi) (?:carr\w+|cesta|bolsa)"
    r"|aggiungi al carrello|acquista|adicionar (?:ao|à) (?:carrinho|cesto|sacola)|comprar\b|in (?:mijn )?winkel\w+"
    r"|(?:dodaj |přidat |pridať |vložit )?do (?:koszyka|košík[ua])|kup teraz|koupit|kosárba|adaug[aă] [iî]n co[sș]"
    r"|l[aæäe]gg? (?:til )?i (?:handle|varu|kund)?k[uo]r[vg]|köp|kjøp|køb|lisää (?:ostos)?koriin|sepete ekle"
    r"|(?:добавить )?в корзину|купи(?:ть|ти)?\b|[ву] кошик|προσθήκη στο καλάθι|הוסף לסל|הוספה לסל|أضف إلى السلة"
    r"|mua ngay"
    r"|thêm vào giỏ|beli sekarang|(?:加入|放入|添加到|加到)[购購]物[车車袋篮籃]|(?:立即|立刻|马上|直接"
    r"|我要)[购購抢搶订訂][买買购購]"
    r"|カートに(?:入れる|追加)|장바구니 ?담기|(?:바로 ?)?구매하기|바로 ?구매)"
)
_BUY_LABEL = cython.declare(
    Labels,
    Labels(
        r"\b(?:add ?(?:to ?)?|to ?)(?:cart|basket|bag)(?: ?(?:btn|button|submit))?\b(?! (?:form|modal|wrap|cont|succ"
        r"|pop))"
        r"|\bbuy ?(?:now|btn|button)\b|\b(?:btn|button) ?buy\b|product form submit"
    ),
)
_BUY_ACTION = re.compile(r"add[-_]?(?:to)?[-_]?cart|cart[./]add\b|^(?:javascript:)?buy\w*\(")
_DISABLED = Labels(r"\bdisabled\b|sold ?out|out of stock")
_LABEL = r"availability|stock(?: status)?|status|verfügbarkeit|disponibili[td]\w+|наличие"
_LABEL += "|(?:商品)?[库庫]存(?:状态|狀態|情况)?"
_ONLY_LABEL = re.compile(rf"(?:{_LABEL})\W*")
_STOCK = re.compile(
    rf"\W*(?P<label>(?:{_LABEL})\s*[:：]\s*)?"
    r"(?P<lead>sorry\W+|(?:this|the|dieser|ce|cet|este|questo) \w+ (?:is|has|ist|est|está|è) |(?:item|product|artikel) "
    r"|(?:currently|temporarily|derzeit|zur ?zeit|momentan|leider|actuellement|attualmente|al momento|товара?) )*"
    r"(?:(?P<OutOfStock>out of stock|sold ?out|not in stock|no longer available|(?:listing|ad"
    r"|auction) (?:has )?(?:ended|expired)"
    r"|ausverkauft|vergriffen|nicht (?:mehr )?(?:lieferbar|auf lager|vorrätig)|(?:en )?rupture de stock"
    r"|(?:stock )?épuisé"
    r"|(?:produ\w+ )?(?:agotado|esgotado)|sin (?:stock|existencias)|fora de estoque|esaurito|uitverkocht"
    r"|niet (?:op voorraad|(?:meer )?leverbaar)|brak w magazynie|wyprzedan|v[yi]pr[oe]d[aá]n|není skladem|stoc epuizat"
    r"|elfogyott|slutsåld|slut i lager|u[td]solgt|ikke på lager|loppuunmyyty|tükendi|stokta yok|нема?[єт] в на[ля]|אזל"
    r"|hết hàng|[暂暫]?[时時]?[缺无無][货貨]|已?售[罄完]|[库庫]存不足|[补補][货貨]中|(?:[该此]?商品)?已(?:经"
    r"|經)?下[架柜]"
    r"|在庫(?:切れ|なし)|売り切れ|(?:일시 ?)?품절)"
    r"|(?P<Unavailable>unavailable|not available|nicht (?:mehr )?verfügbar|indispon[ií][bv]\w+|non? disponib\w+"
    r"|niedostępny)"
    r"|(?P<PreOrder>pre-?order|vorbestell|précommande|[预預][售购購])|(?P<Discontinued>discontinued)"
    r"|(?P<BackOrder>(?:available )?on back-?order)"
    r"|(?P<InStock>(?:only )?(?:\d+\+? )?(?:left |items? )?in stock|\d+ (?:available|disponibles)|available(?: now"
    r"| from these)"
    r"|(?:usually )?(?:ships|dispatched) (?:with)?in|auf lager|(?:sofort )?(?:lieferbar|verfügbar)|vorrätig"
    r"|e[nm] e?sto(?:ck|que)"
    r"|disponibilità immediata|dispon[ií][bv](?:le|ile|el)\b|op voorraad|dostępny|sklad[eo]m|[iî]n stoc|raktáron"
    r"|(?:på|i) lager"
    r"|varastossa|stokta|(?:есть )?в на(?:личии|явності)|במלאי|còn hàng|[有现現][货貨]|(?:商品)?[库庫]存(?:充足"
    r"|量?\W{0,2}[1-9])|在庫あり))"
)
_SAYS_STOCK = Labels(r"^(?!.*badge).*(?:stock|availab)")
# How far from the product's name or price its button and its stock are looked for.
_BUTTON_REACH, _STOCK_REACH = cython.declare(cython.int, 300), 60


class Button(NamedTuple):
    leaf: int
    works: bool
    says_sold_out: bool


class Said(NamedTuple):
    state: str
    # Under a label, in a sentence or in an element that is named for it. A bare word may be said of one size.
    is_plain: bool
    # With that of its label.
    leaves: list[int]


def buy_button(page: Page, headline: cython.int) -> Button | None:
    """The closest to the product's name."""
    best: Node | None = None
    reach: cython.int = _BUTTON_REACH
    node: Node
    for node in page.nodes:
        if node.size > 60 or node.is_hidden or distance(node.first_leaf, headline) >= reach:
            continue
        if _is_buy_button(page, node) and not is_elsewhere(page, page.nodes[node.parent], headline):
            best, reach = node, distance(node.first_leaf, headline)
    if best is None:
        return None
    said = _STOCK.match(_wording(page, best))
    says_sold_out = said is not None and said.lastgroup in ("OutOfStock", "Unavailable")
    is_disabled = best.has("disabled") or best.get("aria-disabled") == "true" or _DISABLED.on(best)
    return Button(best.first_leaf, not (is_disabled or says_sold_out), says_sold_out)


@cython.cfunc
def _is_buy_button(page: Page, node: Node) -> cython.bint:
    if node.tag == "button" or node.tag == "a" or node.tag == "input" or node.tag == "img":
        action: str = node.get("onclick") or node.get("href")
        if ("art" in action or "buy" in action) and _BUY_ACTION.search(action[:200].lower()):
            return True
        return _BUY_LABEL.on(node) or node.get("name") == "add" or _BUY.match(_wording(page, node)) is not None
    # Any element can be made a button, but not one that holds another.
    if node.end - node.index > 3 or not node.size or not (_BUY_LABEL.on(node) or node.has("onclick")):
        return False
    is_wrapper = node.end > node.index + 1 and page.nodes[node.index + 1].tag in ("button", "a", "input")
    return not is_wrapper and _BUY.match(_wording(page, node)) is not None


@cython.cfunc
def _wording(page: Page, node: Node) -> str:
    words: str = (
        text_of(page, node) or node.get("value") or node.get("alt") or node.get("aria-label") or node.get("title")
    )
    return words[:60].lower()


def said_of_stock(page: Page, headline: int, price: int) -> Said | None:
    """What the closest line about stock says. `headline` and `price` are leaves."""
    near = [
        leaf for at in {headline, price} for leaf in short_leaves(page, at - _STOCK_REACH // 3, at + _STOCK_REACH, 80)
    ]
    leaf: Leaf
    for leaf in sorted(near, key=lambda each: min(distance(each.index, headline), distance(each.index, price))):
        said = _STOCK.match(leaf.text.lower())
        if not said or leaf.index == headline or is_elsewhere(page, leaf.node, headline):
            continue
        follows_label = leaf.index and _ONLY_LABEL.fullmatch(page.leaves[leaf.index - 1].text[:30].lower())
        has_label = said["label"] or follows_label
        is_plain = bool(has_label or said["lead"] or _SAYS_STOCK.around(page, page.pieces[leaf.first_piece].node, 1))
        # "Not available in blue" and "Pre-orders" in a menu say nothing of this product.
        is_whole = not leaf.text[said.end() : said.end() + 3].strip(" -").isalpha()
        if is_plain or (said.lastgroup in ("InStock", "OutOfStock") if not is_whole else leaf.link_size < leaf.size):
            return Said(said.lastgroup or "", is_plain, [leaf.index - 1, leaf.index] if follows_label else [leaf.index])
    return None


def availability_of(said: Said | None, declared: str | None, button: Button | None) -> str | None:
    """schema.org's name for the state. What a reader sees counts, unless both other signs are against it."""
    can_buy = button is not None and button.works
    is_declared_gone = declared in ("OutOfStock", "SoldOut", "Discontinued")
    gone = declared if is_declared_gone else "OutOfStock"
    if button and button.says_sold_out:
        return gone
    if not said:
        return declared or ("InStock" if can_buy else None)
    if said.state == "InStock":
        return declared if is_declared_gone and button and not can_buy else "InStock"
    if said.state not in ("OutOfStock", "Unavailable"):
        return said.state
    # Themes keep a "Sold out" badge on every page, for their styles to show.
    if not said.is_plain and (can_buy or (declared and said.state == "Unavailable")):
        return declared or "InStock"
    return gone
