"""A thread's posts, and the readers' comments under an article."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict

import cython

from denoise import views
from denoise.fields.authors import SURE, Name, choose_authors, names_beside_time, names_in
from denoise.fields.bodies import Tally, find_bodies
from denoise.fields.frames import Frame, anchor_of, between, frames_of
from denoise.fields.markup import Labels, hinted, largest_without, outermost
from denoise.fields.stamps import Stamp, marked_day, stamps_in
from denoise.fields.times import Calendar
from denoise.metadata.dates import Locale
from denoise.page.hints import Hint
from denoise.page.nodes import Leaf, Node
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
    r"|\baimg tip|\bjammer\b|expand link"
)
_QUOTE = Labels(r"quote(?<!to quote)(?! container)")
_BREAKS = ("", " ", "\n", "\n\n")
# In bytes. A post that is marked up unlike the others must say this much.
_SHORTEST_OTHER = 25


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
        return [(self.stretches[at].start, post["anchor"]) for at, post in enumerate(self.posts)]


def posts_of(page: Page, scores: views.Doubles, locale: Locale, habits: Mapping[str, float]) -> Discussion:
    """`scores` has the chance that each leaf is content."""
    reader: _Reader = _Reader(page, page.leaves, scores, locale)
    bodies, habit = find_bodies(page, reader.tally([0.1 + scores[at] for at in range(len(scores))]), habits)
    # The rows of a forum's index have names and times too, but beside a link.
    if not bodies or 3 * sum([node.link_size * 5 > node.size * 4 for node in bodies]) > 2 * len(bodies) + 1:
        return Discussion()
    bodies = sorted(bodies + reader.other_bodies(bodies, scores), key=lambda node: node.index)
    found = reader.read(bodies)
    found.habit = habit
    return found


def comments_of(page: Page, scores: views.Doubles, locale: Locale) -> Discussion:
    leaves = _leaves_of_comments(page, scores)
    if len(leaves) < 3:
        return Discussion()
    reader: _Reader = _Reader(page, leaves, scores, locale)
    inside = {leaf.index for leaf in leaves}
    outside = [leaf.node for leaf in page.leaves if leaf.index not in inside]
    bodies, _ = find_bodies(page, reader.tally([1.0] * len(page.leaves)), {}, outside)
    found = reader.read(bodies) if bodies else Discussion()
    if len(found.posts) != 1:
        return found
    # What stands alone may be the form for a first comment, the article's byline, or the article itself.
    before = set(range(found.stretches[0].start)) - inside
    follows_article = share_of_content(page, before, scores) > 0.5
    return found if found.posts[0]["author"] and found.times and follows_article else Discussion()


def share_of_content(page: Page, leaves: Iterable[int], scores: views.Doubles) -> float:
    """How much of what seems to be the page's content lies in these leaves."""
    content = {leaf.index: leaf.size for leaf in page.leaves if scores[leaf.index] >= 0.5}
    return sum([content.get(leaf, 0) for leaf in leaves]) / max(sum(content.values()), 1)


def _leaves_of_comments(page: Page, scores: views.Doubles) -> list[Leaf]:
    """They follow the headline and the first paragraph, so a wrapper with a class like `has-comments` is none."""
    marked = _COMMENTS.among(hinted(page, Hint.COMMENT))
    if not marked:
        return []
    opening: cython.int = 0
    leaf: Leaf
    for leaf in page.leaves:
        if scores[leaf.index] >= 0.5 and (leaf.block.tag == "h1" or leaf.size > 80):
            opening = leaf.index
            if leaf.block.tag != "h1":
                break
    leaves: list[Leaf] = []
    node: Node
    for node in outermost([node for node in marked if node.first_leaf > opening]):
        own: list[Leaf] = page.leaves[node.first_leaf : node.end_leaf]
        has_headline = True in [leaf.block.tag == "h1" and scores[leaf.index] >= 0.5 for leaf in own[:20]]
        if len(own) > 1 and not has_headline and not _OTHER_COMMENTS.around(page, node, 2):
            leaves += own
    return leaves


@cython.final
@cython.cclass
class _Reader:
    """Reads the posts in some of a page's leaves."""

    page: Page
    leaves: list[Leaf]
    calendar: Calendar
    stamps: dict[int, Stamp]
    # The leaves with a post's time or its author; those that are in no post's text; and those that are no writing.
    heads: list[int]
    left_out: set[int]
    furniture: set[int]

    def __init__(self, page: Page, leaves: list[Leaf], scores: views.Doubles, locale: Locale) -> None:
        self.page, self.leaves = page, leaves
        nodes: list[Node] = page.nodes[max(leaves[0].block.index - 8, 0) : leaves[-1].block.end]
        leaf: Leaf
        self.left_out = _leaves_in(_FURNITURE.among(nodes), len(leaves))
        quoted = _leaves_in([node for node in _QUOTE.among(nodes) if node.is_block], len(leaves))
        own: list[Leaf] = [leaf for leaf in leaves if leaf.index not in quoted]
        self.calendar = Calendar(locale, page.capture.fetched_at)
        self.stamps = stamps_in(page, own, scores, self.calendar)
        self.heads = [at for at, stamp in self.stamps.items() if stamp.is_of_posting]
        if len(self.heads) < 2:
            names = [name for leaf in own if leaf.size < 60 for name in names_in(page, leaf.index, leaf.index + 1)]
            self.heads = sorted({*self.heads, *[name.leaf for name in names if name.score >= SURE]})
        repeats: dict[str, int] = {}
        for leaf in own:
            repeats[leaf.text] = repeats.get(leaf.text, 0) + 1
        self.furniture = {*self.left_out, *self.stamps, *[leaf.index for leaf in own if repeats[leaf.text] > 2]}

    def tally(self, weights: list[float]) -> Tally:
        writing = [0.0] * len(self.page.leaves)
        leaf: Leaf
        for leaf in self.leaves if self.heads else []:
            if leaf.index not in self.furniture:
                writing[leaf.index] = weights[leaf.index] * (leaf.size - 0.9 * leaf.link_size)
        # A short line that is surely no content belongs to a member's card or to the buttons.
        beside = {leaf.index for leaf in self.leaves if leaf.size < 30 and 0 < weights[leaf.index] < 0.2}
        return Tally(writing, self.heads, self.furniture | beside)

    def other_bodies(self, bodies: list[Node], scores: views.Doubles) -> list[Node]:
        """An opening post often has markup of its own, and so have answers beside their comments."""
        weights = [1.0 if scores[at] >= 0.5 else 0.0 for at in range(len(scores))]
        leaf: Leaf
        for leaf in self.leaves:
            if leaf.block.tag == "h1" or leaf.link_size == leaf.size:
                weights[leaf.index] = 0.0
        taken: list[Node] = []
        frame: Frame
        for frame in self._frames(bodies):
            time = self._time(frame)
            taken.append(self._joining(frame.body, time.leaf) if time else frame.body)
        node: Node
        for node in outermost(sorted(taken, key=lambda each: each.index)):
            weights[node.first_leaf : node.end_leaf] = [0.0] * (node.end_leaf - node.first_leaf)
        tally: Tally = self.tally(weights)
        if tally.writing_in(self.page.nodes[0]) < _SHORTEST_OTHER:
            return []
        others, _ = find_bodies(self.page, tally, {}, bodies)
        others = [node for node in others if tally.writing_in(node) >= max(_SHORTEST_OTHER, node.size / 2)]
        if not others:
            return []
        frames = self._frames(sorted(bodies + others, key=lambda each: each.index))
        dated = {frame.body.index for frame in frames if self._time(frame)}
        return [node for node in others if node.index in dated]

    @cython.cfunc
    def _joining(self, body: Node, leaf: cython.int) -> Node:
        """The smallest element that holds both."""
        other: Node = self.page.leaves[leaf].node
        return body if body.holds(other) else self.page.nodes[largest_without(self.page, body, other).parent]

    @cython.cfunc
    def _frames(self, bodies: list[Node]) -> list[Frame]:
        return frames_of(self.page, bodies, self.heads, range(self.leaves[0].index, self.leaves[-1].index + 1))

    def read(self, bodies: list[Node]) -> Discussion:
        frames: list[Frame] = self._frames(bodies)
        times = [self._time(frame) for frame in frames]
        authors = choose_authors([self._names(frames[at], time) for at, time in enumerate(times)])
        found = Discussion()
        frame: Frame
        for frame, time, author in zip(frames, times, authors, strict=True):
            head = {time.leaf if time else -1, author.leaf if author else -1}
            text = self._text(frame, head)
            if not text or not (time or author):
                continue
            day = time.day if time else None
            if not day or (time and time.ages and not time.is_marked):
                day = marked_day(frame.nodes_round_body(self.page), self.calendar) or day
            anchor = anchor_of(self.page, frame)
            found.posts.append(Post(author=author.text if author else None, published=day, text=text, anchor=anchor))
            found.stretches.append(range(frame.start, frame.stop))
            found.is_provisional |= bool(time and time.ages and not time.is_marked)
            for leaf in range(frame.start, frame.stop):
                stamp = self.stamps.get(leaf)
                if stamp and (stamp is time or (stamp.ages and (leaf in self.left_out or not frame.is_in_body(leaf)))):
                    found.times.append(leaf)
        return found

    @cython.cfunc
    def _time(self, frame: Frame) -> Stamp | None:
        best, best_rank = None, None
        for leaf in between(self.heads, frame.start, frame.stop):
            if stamp := self.stamps.get(leaf):
                after_start = leaf - frame.body.first_leaf
                is_precise = stamp.is_marked or stamp.has_clock or stamp.ages
                rank = not frame.is_in_body(leaf), stamp.day is not None, is_precise, after_start < 0, -abs(after_start)
                if stamp.is_of_posting and (best_rank is None or rank > best_rank):
                    best, best_rank = stamp, rank
        return best

    @cython.cfunc
    def _names(self, frame: Frame, time: Stamp | None) -> list[Name]:
        page, body = self.page, frame.body
        names = names_in(page, frame.start, body.first_leaf)
        if time and frame.is_in_body(time.leaf) and not names:
            names = names_in(page, body.first_leaf, min(body.first_leaf + 3, body.end_leaf))
        name: Name
        if max([name.score for name in names], default=0) < SURE:
            # Those who liked a post are named under it.
            for name in names_in(page, body.end_leaf, frame.stop):
                name.score -= 1.5 + (0.02 * abs(name.leaf - time.leaf) if time else 0)
                names.append(name)
        names = [name for name in names if name.leaf not in self.stamps or not name.may_be_a_time()]
        return names + names_beside_time(page, page.leaves[time.leaf]) if time else names

    @cython.cfunc
    def _text(self, frame: Frame, head: set[int]) -> str:
        parts: list[str] = []
        leaf: Leaf
        for leaf in frame.leaves_of_text(self.page):
            if leaf.index not in self.left_out and leaf.index not in head:
                parts += _BREAKS[leaf.gap], leaf.text
        return "".join(parts[1:])


def _leaves_in(nodes: list[Node], leaves: int) -> set[int]:
    """A node that holds half of all the leaves is a wrapper, whatever its class says."""
    parts = outermost([node for node in nodes if 2 * (node.end_leaf - node.first_leaf) < max(leaves, 20)])
    return {leaf for node in parts for leaf in range(node.first_leaf, node.end_leaf)}
