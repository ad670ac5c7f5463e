"""One more training page from a labelled article: the same with more noise, and perhaps with less template."""

import html
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from random import Random

from lxml import etree

from denoise.page.tree import Element

_NAMES = ("anna_k", "Tom", "reader42", "Li Wei", "Marta S.", "oldtimer", "J. Okafor", "Иван")
_USUAL_MARGIN = 4
_SHORTEST_PARAGRAPH = 80
_LONGEST_LOAN = 400


@dataclass(frozen=True)
class _Insertion:
    """A table of noise.toml."""

    where: list[str]
    classes: list[str]
    frames: list[str]
    lines: list[str]
    most_lines: int = 1
    repeats_one_line: bool = False
    is_content: bool = False


@dataclass(frozen=True)
class Story:
    """A labelled page's tree, which making a variant changes, with the block and the text of each leaf."""

    root: Element
    blocks: list[Element]
    texts: list[str]
    content: list[int]
    headline: int

    @property
    def paragraphs(self) -> list[int]:
        """The leaves of content that are a long paragraph by themselves."""
        alone = (leaf for leaf in self.content if self.blocks[leaf].tag == "p")
        return [leaf for leaf in alone if len(self.texts[leaf].encode()) >= _SHORTEST_PARAGRAPH]


def _cut_template(story: Story, random: Random) -> None:
    """Leave the content, a few leaves on either side, and their ancestors."""
    before, after = (int(random.expovariate(1 / _USUAL_MARGIN)) for _ in range(2))
    first, last = max(story.content[0] - before, 0), min(story.content[-1] + after, len(story.blocks) - 1)
    for leaf, preceding in ((first, True), (last, False)):
        for element in (story.blocks[leaf], *story.blocks[leaf].iterancestors()):
            for sibling in list(element.itersiblings(preceding=preceding)):
                if sibling.tag != "head" and not _holds(sibling, story.blocks[last if preceding else first]):
                    _remove(sibling)


def add_noise(story: Story, donors: Sequence[Story], random: Random) -> str:
    """First the article may lose its end, its template or its class names. Returns the new gold text."""
    paragraphs, gold = story.paragraphs, {leaf: story.texts[leaf] for leaf in story.content}
    if random.random() < 0.6:
        _cut_template(story, random)
    if random.random() < 0.5:
        paragraphs = paragraphs[: random.randint(1, 4)]
        for leaf in story.content:
            if leaf > paragraphs[-1] and not _holds(story.blocks[leaf], story.blocks[paragraphs[-1]]):
                _remove(story.blocks[leaf])
                del gold[leaf]
    if random.random() < 0.3:
        etree.strip_attributes(story.root, "class", "id")
    last = story.blocks[paragraphs[-1]]
    outwards = (element for element in last.iterancestors() if element.tag not in ("html", "body"))
    whole = next((element for element in outwards if _holds(element, story.blocks[story.headline])), last)
    if whole.tag == "div" and random.random() < 0.5:
        whole.tag = "article"
    donor = random.choice(donors)
    for insertion in random.sample(_insertions(), random.randint(1, 2)):
        leaf = random.choice(paragraphs[:-1] or paragraphs)
        elements = _written(insertion, donor, random)
        _insert(elements, random.choice(insertion.where), story.blocks[leaf], last, whole)
        if insertion.is_content:
            gold[leaf] += " " + " ".join(str(text) for element in elements for text in element.itertext())
    return "\n".join(gold.values())


@cache
def _insertions() -> list[_Insertion]:
    kinds = tomllib.loads(resources.files(__package__).joinpath("noise.toml").read_text("utf-8"))
    return [_Insertion(**kind) for kind in kinds.values()]


def _written(insertion: _Insertion, donor: Story, random: Random) -> list[Element]:
    count, name = random.randint(1, insertion.most_lines), random.choice(insertion.classes)
    if insertion.repeats_one_line or len(insertion.lines) < count:
        lines = [random.choice(insertion.lines)] * count
    else:
        lines = random.sample(insertion.lines, count)

    def filled(template: str, text: str = "", **more: str) -> str:
        fields = {"class": name, "name": random.choice(_NAMES), "title": donor.texts[donor.headline], "text": text}
        return template.format(**{key: html.escape(value[:_LONGEST_LOAN]) for key, value in fields.items()}, **more)

    body = "".join(filled(line, donor.texts[leaf]) for line, leaf in zip(lines, donor.paragraphs, strict=False))
    markup = filled(random.choice(insertion.frames), lines=body).replace(' class=""', "")
    return list(etree.fromstring(f"<body>{markup}", etree.HTMLParser())[0])


def _insert(elements: list[Element], where: str, paragraph: Element, last: Element, whole: Element) -> None:
    """`last` is the story's last paragraph, and `whole` joins it to the headline."""
    outermost = [last, *(element for element in last.iterancestors() if element.tag not in ("html", "body"))][-1]
    neighbours = {"between paragraphs": paragraph, "story end": last, "before story": whole, "after story": whole}
    anchor = (neighbours | {"page start": outermost, "page end": outermost})[where]
    if where in ("page start", "before story"):
        for element in elements:
            anchor.addprevious(element)
    else:
        for element in reversed(elements):
            anchor.addnext(element)


def _holds(outer: Element, inner: Element) -> bool:
    return outer is inner or any(ancestor is outer for ancestor in inner.iterancestors())


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
