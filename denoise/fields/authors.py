"""Who wrote a post: the piece of text beside it that looks most like a member's name."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

import cython

from denoise.fields.markup import Labels, text_of
from denoise.page.declared import tidy
from denoise.page.nodes import Node, Piece
from denoise.page.page import Page

_NAME = Labels(r"user ?name|\bnick|\bfn\b|(?:author|poster|member|display|comment|commenter|message) ?name|bigusername")
_PERSON = Labels(r"author|\bauthi?\b|autor|auteur|poster|creator|\buser|\bname\b|member|profile|pseudo|commenter")
_NO_NAME = Labels(
    r"\b(?:user ?)?title\b|rank|badge|avatar|\brole\b|status|location|count|\bdate|\btime|button|\bbtn|banner|label"
    r"|\bsays\b|reput|\blikes?\b|reaction|mention|\bgroup\b(?<!block group)|dropdown|\bmenu\b"
)
_PROFILE = re.compile(
    r"(?i)/(?:u|users?|members?|membres?|people|profiles?|profil|author|mitglied(?:er)?|usuarios?|perfil)[/.\d-]|/@"
    r"|member(?:list)?\.php|profile|user_?(?:info|id)|showuser|mod=space|space-u|[?&;]u(?:id)?=\d"
)
_LEAD = re.compile(
    r"(?i)^(?:(?:posted|written|started|submitted|comment|reply|answered|asked) )?(?:by|von|par|por|door|from|author)"
    r"(?::\s*|\s+|$)|^(?:作者|楼主|发帖人)[:：]\s*"
)
_TRAIL = re.compile(
    r"(?i)\s*\b(?:says|said|wrote|writes|sagt|schrieb|dit|a écrit|dice|ha detto)\s*:?$|\s*(?:说道?)?[:：»|·•]$"
)
_NOT_A_NAME = re.compile(
    r"(?i)[\W\d]*$|#\d|re:|(?:reply|quote|report|share|edit|like|permalink|link|post|posts|posted|on|at|says|profile"
    r"|member|author|offline|online|antworten|zitat|zitieren|répondre|citer|回复|引用|楼主|沙发|板凳|\d+楼)\W*$"
    r"|(?:view|send|find|visit|show|join|posts?:|messages:|location)\b|只看|发消息|发表于|收听"
)
_LONGEST_NAME = 50
# A name that is marked as one, or that links to a profile.
SURE = 3.0


class Name(NamedTuple):
    text: str
    leaf: int
    score: float
    # The same for the names that stand in the same place in their posts.
    place: tuple[str, int, int]


def names_in(page: Page, start: int, stop: int) -> list[Name]:
    """What may be a name in these leaves."""
    if start >= stop:
        return []
    pieces = page.pieces[page.leaves[start].first_piece : page.leaves[stop - 1].end_piece]
    return [name for piece in pieces if piece.size <= 2 * _LONGEST_NAME and (name := _name(page, piece))]


def _name(page: Page, piece: Piece) -> Name | None:
    if piece.link and not piece.starts_link:
        return None
    score = _score_of_markup(page, piece)
    if score <= 0:
        return None
    link: Node = page.nodes[piece.link]
    is_whole_link = piece.link and link.end_leaf - link.first_leaf <= 1 and link.size <= _LONGEST_NAME
    shown = text_of(page, link) if is_whole_link else piece.bare_text
    text = _TRAIL.sub("", _LEAD.sub("", shown)).strip()
    is_numeric_name = text.isdecimal() and len(text) > 3 and score >= 2 * SURE
    if len(text) > _LONGEST_NAME or (_NOT_A_NAME.match(text) and not is_numeric_name):
        return None
    # The initial that stands in for a picture.
    score -= 4 * (len(text) == 1 and text.isascii()) + (text.count(" ") > 2) + (":" in text)
    return Name(tidy(text), piece.leaf, score, (piece.node.tag, piece.node.name, page.leaves[piece.leaf].node.name))


@cython.cfunc
def _score_of_markup(page: Page, piece: Piece) -> cython.double:
    node: Node = piece.node
    parent: Node = page.nodes[node.parent]
    score: cython.double = 0
    if _NAME.around(page, node, 2) or node.get("itemprop") in ("name", "author"):
        score += 3
    elif _PERSON.around(page, node, 1):
        score += 2
    elif _PERSON.around(page, node, 4):
        score += 1
    if piece.link:
        score += 3 if _PROFILE.search(page.nodes[piece.link].get("href")[:300]) else 0.25
    if node.tag in ("b", "strong", "cite", "h3", "h4") or parent.tag in ("b", "strong", "cite", "h3", "h4"):
        score += 0.75
    if score and not _NAME.on(node) and _NO_NAME.around(page, node, 1):
        score -= 2
    return score


def choose_authors(names_of_posts: list[list[Name]]) -> list[Name | None]:
    """For each post the best of its names, with a lead for the place that is best in most posts."""
    posts = len(names_of_posts)
    uses = Counter([text for names in names_of_posts for text in {name.text for name in names}])

    def own_score(name: Name) -> float:
        # What nearly every post has is a button or a rank, unless one member wrote them all.
        return name.score - 1.5 * (posts > 2 and uses[name.text] > 0.8 * posts)

    votes = Counter([max(names, key=own_score).place for names in names_of_posts if names])

    def score(name: Name) -> float:
        return own_score(name) + 1.5 * votes[name.place] / posts

    best = [max(names, key=score, default=None) for names in names_of_posts]
    return [name if name and score(name) >= 1.5 else None for name in best]
