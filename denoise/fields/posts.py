"""A thread's posts, and the readers' comments under an article."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict

from denoise.fields.authors import SURE, Name, choose_authors, names_in
from denoise.fields.bodies import Tally, find_bodies
from denoise.fields.markup import Labels, has_digit, hinted, largest_without, lineage, outermost
from denoise.fields.stamps import Stamp, stamps_in
from denoise.metadata.dates import Locale
from denoise.page.declared import tidy
from denoise.page.hints import Hint
from denoise.page.nodes import Gap, Leaf, Node
from denoise.page.page import Page

_COMMENTS = Labels(r"comment(?!ary|ator)|kommentar|komentar|comentario|\bcmt|pinglun")
_OTHER_COMMENTS = Labels(
    r"(?:recent|latest|last|most|top|popular) ?comment|comments? ?(?:count|policy|form)|\bhljs|\btoken\b"
)
_FURNITURE = Labels(
    r"signature|\bsig(?:n|line)?\b|\bsignatur|last ?edit|edited|pstatus|\brespond\b|(?:comment|reply) ?form"
    r"|reactions?\b"
    r"|\b(?:post|message|comment|reply) ?(?:actions?|controls?|buttons?|footer|tools|options|profile)\b|reply link"
    r"|\buser ?(?:info|details|card|stats|extras)\b|\blikes? (?:summary|bar|list)|attach (?:nopermission|tips)"
    r"|\baimg tip"
)
_QUOTE = Labels(r"quote(?<!to quote)(?! container)")
_BREAKS = ("", " ", "\n", "\n\n")
# How many leaves before its body a post may begin, and after it end.
_HEAD, _FOOT = 60, 20


class Post(TypedDict):
    author: str | None
    published: date | None
    text: str
    anchor: str | None


@dataclass
class Discussion:
    posts: list[Post] = field(default_factory=list)
    # The leaves of each post, from its head to its foot.
    stretches: list[range] = field(default_factory=list)
    # The leaves that say when a post was written, and the others round it that age, such as "Joined 3 days ago".
    times: list[int] = field(default_factory=list)
    # Whether a day was counted back from the time of the fetch.
    is_provisional: bool = False
    habit: str = ""

    @property
    def starts(self) -> list[tuple[int, str | None]]:
        return [(stretch.start, post["anchor"]) for stretch, post in zip(self.stretches, self.posts, strict=True)]


def posts_of(page: Page, scores: Sequence[float], locale: Locale, habits: Mapping[str, float]) -> Discussion:
    """`scores` has the chance that each leaf is content."""
    return _discussion(page, page.leaves, [0.1 + score for score in scores], locale, habits, is_thread=True)


def comments_of(page: Page, scores: Sequence[float], locale: Locale) -> Discussion:
    marked = _COMMENTS.among(hinted(page, Hint.COMMENT))
    if not marked:
        return Discussion()
    # They follow the article's first paragraph, so a wrapper with a class like `has-comments` is none of them.
    opening = next((leaf.index for leaf in page.leaves if leaf.size > 80 and scores[leaf.index] >= 0.5), 0)
    areas = outermost([node for node in marked if node.first_leaf > opening])
    areas = [
        node for node in areas if node.end_leaf - node.first_leaf > 1 and not _OTHER_COMMENTS.around(page, node, 2)
    ]
    leaves = [leaf for node in areas for leaf in page.leaves[node.first_leaf : node.end_leaf]]
    if len(leaves) < 2:
        return Discussion()
    return _discussion(page, leaves, [1.0] * len(page.leaves), locale, {}, is_thread=False)


def _discussion(
    page: Page, leaves: list[Leaf], weights: list[float], locale: Locale, habits: Mapping[str, float], is_thread: bool
) -> Discussion:
    stamps = stamps_in(page, leaves, locale)
    left_out = _leaves_in(_FURNITURE.among(page.nodes), leaves)
    quoted = _leaves_in([node for node in _QUOTE.among(page.nodes) if node.is_block], leaves)
    stamps = [stamp for stamp in stamps if stamp.leaf not in quoted]
    heads = {stamp.leaf for stamp in stamps if stamp.is_of_posting}
    if len(heads) < 2 - (not is_thread):
        names = [name for leaf in leaves if leaf.size < 60 for name in names_in(page, leaf.index, leaf.index + 1)]
        heads |= {name.leaf for name in names if name.score >= SURE}
    if not heads:
        return Discussion()
    furniture = left_out | {stamp.leaf for stamp in stamps}
    repeats = Counter([leaf.text for leaf in leaves if leaf.index not in quoted])
    writing = [0.0] * len(page.leaves)
    for leaf in leaves:
        if repeats[leaf.text] > 2 and leaf.index not in quoted:
            furniture.add(leaf.index)
        if leaf.index not in furniture:
            writing[leaf.index] = weights[leaf.index] * (leaf.size - 0.9 * leaf.link_size)
    bodies, habit = find_bodies(page, Tally(writing, heads, furniture), habits)
    if not bodies:
        return Discussion()
    frames = _frames(page, bodies, sorted(heads), range(leaves[0].index, leaves[-1].index + 1))
    return _read(page, frames, stamps, left_out, habit, is_thread)


def _leaves_in(nodes: list[Node], leaves: list[Leaf]) -> set[int]:
    """A node that holds half of the leaves is a wrapper, whatever its class says."""
    parts = outermost([node for node in nodes if 2 * (node.end_leaf - node.first_leaf) < max(len(leaves), 20)])
    return {leaf for node in parts for leaf in range(node.first_leaf, node.end_leaf)}


@dataclass(frozen=True, slots=True)
class _Frame:
    """A body, the largest element round it that holds no other, and the leaves that belong to it."""

    body: Node
    box: Node
    stretch: range


def _frames(page: Page, bodies: list[Node], heads: list[int], area: range) -> list[_Frame]:
    boxes = [_box(page, bodies, at, heads) for at in range(len(bodies))]
    frames: list[_Frame] = []
    for at, (body, box) in enumerate(zip(bodies, boxes, strict=True)):
        earliest = max(frames[-1].stretch.stop if frames else area.start, body.first_leaf - _HEAD)
        latest = min(boxes[at + 1].first_leaf if at + 1 < len(boxes) else area.stop, body.end_leaf + _FOOT)
        start, stop = max(box.first_leaf, earliest), max(min(box.end_leaf, latest), body.end_leaf)
        # In a flat table, the head is a row of its own.
        if not _between(heads, start, stop) and (before := _between(heads, earliest, start)):
            start = max(largest_without(page, page.leaves[before[-1]].node, body).first_leaf, earliest, before[-1] - 8)
        frames.append(_Frame(body, box, range(start, stop)))
    return frames


def _box(page: Page, bodies: list[Node], at: int, heads: list[int]) -> Node:
    body = bodies[at]
    if at:
        return largest_without(page, body, bodies[at - 1])
    widest = largest_without(page, body, bodies[1]) if len(bodies) > 1 else page.nodes[0]
    if len(bodies) > 1 and widest.name == largest_without(page, bodies[1], body).name:
        return widest
    # A first or only post ends where it has a head and a name.
    for node in lineage(page, body, body.depth - widest.depth):
        start, stop = max(node.first_leaf, body.first_leaf - _HEAD), min(node.end_leaf, body.end_leaf + _FOOT)
        if _between(heads, start, stop):
            names = names_in(page, start, body.first_leaf) + names_in(page, body.end_leaf, stop)
            if any(name.score >= SURE for name in names):
                return node
    return widest


def _between(leaves: list[int], start: int, stop: int) -> list[int]:
    return leaves[bisect_left(leaves, start) : bisect_left(leaves, stop)]


def _read(
    page: Page, frames: list[_Frame], stamps: list[Stamp], left_out: set[int], habit: str, is_thread: bool
) -> Discussion:
    stamp_of = {stamp.leaf: stamp for stamp in stamps}
    times = [_time(frame, stamp_of) for frame in frames]
    authors = choose_authors([_names(page, frame, time, stamp_of) for frame, time in zip(frames, times, strict=True)])
    found = Discussion(habit=habit)
    for frame, time, author in zip(frames, times, authors, strict=True):
        inside = range(frame.body.first_leaf, frame.body.end_leaf)
        head = {time and time.leaf, author and author.leaf}
        leaves = [page.leaves[leaf] for leaf in inside if leaf not in left_out and leaf not in head]
        if not leaves or not (time or author):
            continue
        text = _text(page, leaves)
        found.posts.append(
            Post(author=author and author.text, published=time and time.day, text=text, anchor=_anchor(page, frame))
        )
        found.stretches.append(frame.stretch)
        beside = [leaf for leaf in frame.stretch if leaf not in inside or leaf in left_out or leaf in head]
        found.times += [leaf for leaf in beside if leaf in stamp_of and (stamp_of[leaf].ages or stamp_of[leaf] is time)]
        found.is_provisional |= bool(time and time.ages)
    return found


def _time(frame: _Frame, stamp_of: dict[int, Stamp]) -> Stamp | None:
    body = frame.body

    def rank(stamp: Stamp) -> tuple[bool, bool, bool, bool, int]:
        is_inside = body.first_leaf <= stamp.leaf < body.end_leaf
        is_before = stamp.leaf < body.first_leaf
        return (
            not is_inside,
            stamp.day is not None,
            stamp.is_exact or stamp.ages,
            is_before,
            -abs(stamp.leaf - body.first_leaf),
        )

    own = [stamp_of[leaf] for leaf in frame.stretch if leaf in stamp_of and stamp_of[leaf].is_of_posting]
    return max(own, key=rank, default=None)


def _names(page: Page, frame: _Frame, time: Stamp | None, stamp_of: dict[int, Stamp]) -> list[Name]:
    body = frame.body
    before, after = (
        names_in(page, frame.stretch.start, body.first_leaf),
        names_in(page, body.end_leaf, frame.stretch.stop),
    )
    # Those who liked a post are named under it.
    names = before + [name._replace(score=name.score - 1.5) for name in after]
    if time and body.first_leaf <= time.leaf < body.end_leaf and not before:
        names += names_in(page, body.first_leaf, min(body.first_leaf + 3, body.end_leaf))
    return [name for name in names if name.leaf not in stamp_of or not _is_time(name.text)]


def _is_time(text: str) -> bool:
    return has_digit(text) and (" " in text or ":" in text or not any(map(str.isalpha, text)))


def _text(page: Page, leaves: list[Leaf]) -> str:
    return "".join([_BREAKS[min(leaf.gap, Gap.PARAGRAPH)] + leaf.text for leaf in leaves]).strip()


_DIGITS = re.compile(r"\d+")


def _anchor(page: Page, frame: _Frame) -> str | None:
    """The id in a post that its own permalink leads to, or else its first id with a number."""
    box, body = frame.box, frame.body
    first = (
        min(box.index, page.leaves[frame.stretch.start].node.index)
        if frame.stretch.start < box.first_leaf
        else box.index
    )
    last = page.pieces[page.leaves[frame.stretch.stop - 1].end_piece - 1].nodes_before
    # Some software puts an empty <a> before the post.
    if first and page.nodes[first - 1].tag == "a" and not page.nodes[first - 1].size:
        first -= 1
    nodes = page.nodes[max(first, body.index - 400) : body.index + 1] + page.nodes[body.end : last]
    ids = [name for node in nodes if (name := node.get("id") or (node.tag == "a" and node.get("name")))]
    targets = {node.get("href").partition("#")[2] for node in nodes if node.tag == "a"}
    numbered = [name for name in ids if has_digit(name)]
    round_body = [node.get("id") for node in reversed(lineage(page, body, body.depth - box.depth))]
    chosen = (
        [name for name in numbered if name in targets] or [name for name in round_body if has_digit(name)] or numbered
    )
    return tidy(chosen[0]) if chosen else None
