"""The trail from a site's front page to this one, as it is shown or else as it is declared."""

from __future__ import annotations

import re
from itertools import groupby

import cython

from denoise.fields.markup import Labels, hinted, joined, outermost
from denoise.page.declared import Declared, tidy, type_of
from denoise.page.hints import Hint
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page

MOST_STEPS = 12
_LONGEST_STEP, _MOST_TRIES = 300, 100
_TRAIL = cython.declare(Labels, Labels(r"crumb|\bbread\b|\bariane\b|brotkr|\bmigas?\b|\bpathway\b|rootline|mianbao"))
_NAMED_TRAIL = re.compile(r"(?i)crumb|ariane|you are here|brotkr")
_ARROWS = ">›»→/\\|·•❯〉＞⟩►▸-–—:‹<«"
_PARTED = re.compile(r"\s*(?:-?>+|[›»→❯〉＞⟩►▸])\s*|\s[/|]\s")
_ONLY_AN_ARROW = frozenset({">", ">>", "->", "›", "»", "→", "❯", "〉", "＞", "⟩", "►", "▸"})
_OPENING = re.compile(
    r"(?i)(?:you(?: are|'re) (?:here|in)|sie (?:sind|befinden sich) hier|du bist hier|vous êtes ici|(?:usted )?estás? "
    r"(?:aquí|en)|você está (?:aqui|em)|(?:tu )?sei (?:qui|in)|u bent hier|jesteś (?:tutaj|w)|вы здесь|breadcrumbs?"
    r"|(?:[您你]的?)?(?:[当當]前|[现現]在|目前)?的?(?:所在)?的?位置是?|[您你]在[这這][里裡])\s*(?:[:：]\s*|$)"
)
_WAY_BACK = re.compile(r"(?i)(?:(?:go )?back|zurück|retour|volver|voltar|indietro|torna|terug|назад)\b|返回|\.\.\.$|…$")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def breadcrumbs_of(page: Page) -> list[str]:
    shown, declared = _marked_trail(page), _declared_trail(page.declared)
    if len(shown) < 2:
        shown = _written_trail(page) or shown
    # A narrow screen's trail shows only the last step, and some are written backwards for a style sheet to turn.
    if declared and (len(shown) < 2 or shown[-1] == declared[0] != shown[0]):
        return declared
    # A page in two sections may have a trail for each.
    return shown[: shown.index(shown[0], 2)] if shown[2:-1].count(shown[0] if shown else "") else shown


def _marked_trail(page: Page) -> list[str]:
    """The longest trail under a class, an id or a label for screen readers that names one."""
    marked = [node for node in hinted(page, Hint.MENU) if _is_marked(node) and node.size <= MOST_STEPS * _LONGEST_STEP]
    trails = []
    for outer in outermost(marked)[:MOST_STEPS]:
        node = _narrowed(page, outer)
        # Where only the steps are marked, their parent is the trail.
        if node.tag in ("li", "a", "span") and sum([other.parent == node.parent for other in marked]) > 1:
            node = page.nodes[node.parent]
        pieces = page.pieces[node.first_piece : node.end_piece]
        if any(piece.link for piece in pieces):
            trails.append(_steps(page, pieces))
    return max(trails, key=len, default=[])


@cython.cfunc
def _is_marked(node: Node) -> cython.bint:
    return _TRAIL.on(node) or (node.tag == "nav" and _NAMED_TRAIL.search(node.get("aria-label")) is not None)


def _narrowed(page: Page, outer: Node) -> Node:
    """A wrapper that is named after the trail often holds a headline or buttons too."""
    for node in page.nodes[outer.index + 1 : outer.end]:
        is_list = node.tag in ("ol", "ul") and node.link_size * 2 > outer.link_size and not _is_dropdown(page, node)
        if is_list or (
            node.link_size * 3 > outer.link_size * 2 and node.is_block and node.tag != "li" and _is_marked(node)
        ):
            outer = node
    return outer


def _is_dropdown(page: Page, node: Node) -> bool:
    return page.nodes[page.nodes[node.parent].block].tag == "li"


def _written_trail(page: Page) -> list[str]:
    """Links with arrows between them, or after words such as "You are here"."""
    piece: Piece
    index: cython.int
    tries = 0
    for index in range(len(page.pieces) - 1):
        piece = page.pieces[index]
        if piece.link or piece.size > 40 or not page.pieces[index + 1].link:
            continue
        is_opening = piece.text[-1] in ":：" and _OPENING.fullmatch(piece.text) is not None
        if is_opening or (piece.text in _ONLY_AN_ARROW and index and not piece.is_code):
            if (tries := tries + 1) > _MOST_TRIES:
                break
            block: Node = page.nodes[piece.node.block]
            if not block.link_size or block.tag == "li":
                block = page.nodes[block.parent]
            if block.end_piece - block.first_piece <= 3 * MOST_STEPS:
                pieces = page.pieces[index if is_opening else block.first_piece : block.end_piece]
                if (is_opening or _is_chain(page, pieces)) and len(steps := _steps(page, pieces)) > 1:
                    return steps
    return []


def _is_chain(page: Page, pieces: list[Piece]) -> bool:
    """It starts with a link and has an arrow between any two, unlike a pager or a list with arrows for bullets."""
    links = [at for at, piece in enumerate(pieces) if piece.link and (not at or pieces[at - 1].link != piece.link)]
    if len(links) < 2 or links[0] > 1 or any(pieces[at].text.isdigit() for at in links[:2]):
        return False
    # The front page's link may be an icon.
    first = pieces[0]
    if first.text in _ONLY_AN_ARROW and not any(
        node.tag == "a" for node in page.nodes[first.node.block : first.nodes_before]
    ):
        return False
    return all(pieces[at - 1].text in _ONLY_AN_ARROW for at in links[1:])


def _steps(page: Page, pieces: list[Piece]) -> list[str]:
    """A step is a link, or plain text between arrows."""
    if not pieces or len(pieces) > 10 * MOST_STEPS:
        return []
    # A step may open a menu of its neighbours.
    depths = [_lists_round(page, piece.node) for piece in pieces]
    if min(depths) > 0:
        pieces = [piece for piece, depth in zip(pieces, depths, strict=True) if depth == min(depths)]
    steps: list[str] = []
    for (link, _), group in groupby(pieces, key=_step_of):
        text = tidy(joined(list(group)))
        if not steps and (opening := _OPENING.match(text)):
            text = text[opening.end() :]
        for part in [text] if link else _PARTED.split(text):
            step = part.strip(_ARROWS + " ")
            if _LETTER_OR_DIGIT.search(step) and step not in steps[-1:] and (steps or not _WAY_BACK.match(step)):
                steps.append(step)
    return steps if len(steps) <= MOST_STEPS and all(len(step) <= _LONGEST_STEP for step in steps) else []


def _step_of(piece: Piece) -> tuple[int, int]:
    return piece.link, 0 if piece.link else piece.node.block


@cython.cfunc
def _lists_round(page: Page, node: Node) -> cython.int:
    lists: cython.int = 0
    while node.index:
        lists += node.tag in ("ul", "ol")
        node = page.nodes[node.parent]
    return lists


def _declared_trail(declared: Declared) -> list[str]:
    for node in [*declared.nodes, *[work.get("breadcrumb") for work in declared.works]]:
        if isinstance(node, dict) and "BreadcrumbList" in type_of(node):
            listed = node.get("itemListElement")
            items = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
            if 1 < len(items) <= MOST_STEPS:
                items.sort(key=_position)
                names = [declared.names(item) or declared.names(_named(item.get("item"))) for item in items]
                if steps := [name[0] for name in names if name]:
                    return steps
    return []


def _named(item: object) -> object:
    """An item that is text is an address."""
    return item if isinstance(item, dict) else None


def _position(item: dict[str, object]) -> str:
    position = item.get("position")
    return str(position).zfill(3) if isinstance(position, int | str) else ""
