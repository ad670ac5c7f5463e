"""Recognises what a site says in place of a page, such as "Page not found", by the phrases of notices.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import groupby
from operator import itemgetter
from typing import Any

_TITLE_PARTS = re.compile(
    r"\s[-–—:·•»/]+\s|[|｜_:：!！(（]|(?<=\b404)[.,…]+\s|(?<=[^\x00-\u2fff])-|-(?=[^\x00-\u2fff])"
)
# Words that a notice's name may have round it.
_PADDING = re.compile(r"\W+|\b(?:w?h?o+p+s|sorry|error|http|please|uh.oh)\b|错误|抱歉")
# Text that opens a quotation speaks about a notice, and is none.
_NOT_AFTER = "a-z\"“„«‘'「`"

_LONGEST_REMOVAL = 300
_SENTENCE_END = re.compile(r"[.!?] |[。！？]")
_FOR_A_WHILE = re.compile(r"temporar|in your (?:country|region|area)|暂时|暫時|所在的?(?:地区|国家)")
_CLAUSE = r"(?:^\W{{0,2}}(?<![\"“‘'])|[,.:;!–—-] (?:but )?|(?:sorry|afraid|like|seems|appears|note) (?:that |but )?)"
_SOUGHT = r"(?: (?:that )?you(?:.re|.ve)?(?: \w+){{1,5}}| at this \w+)"
_HAS_BEEN = r"(?:.s| (?:has|have|had|is|was|were|been|got|can|may|now|since|either|\w+ly))*"
_GONE = r" (?:\w+ or (?:has been |was )?)?(?:{deeds}|{fates})\b"
# News goes on with a time or a place: "The post was removed on Monday".
_AS_A_NOTICE_ENDS = (
    r"(?= ?(?:$|[.,:;!(\]–—-])| (?:by|because|due|for|at the|(?:up)?on request|following|in response|or|and)\b)"
)
_ENGLISH_REMOVALS = (
    _CLAUSE
    + r"(?:this (?:\w+ )?{things}"
    + _SOUGHT
    + "?|the {things}"
    + _SOUGHT
    + ")"
    + _HAS_BEEN
    + _GONE
    + r"(?! in v)",
    _CLAUSE + r"(?:the |that )?(?:requested |original )?{things}" + _HAS_BEEN + _GONE + _AS_A_NOTICE_ENDS,
    r"(?:we|author|owner|user|poster|publishers?|editors?|moderators?|admin\w*|seller|uploader|journal)"
    r"(?:.ve| \w+){{0,3}} (?:{deeds} this {things}|(?:taken|took) this {things} down)\b",
    r"^\W?{deeds}(?: {things})?(?:\W*$| (?:by|at the request|due to|for (?:legal|copyright))\b)",
)
_CHINESE_REMOVALS = (
    r"(?:^|[，,。：:！! ]|抱歉|对不起)(?:[该該此本这這][篇条條个個则]?|当前|[您你][^，。]{{1,8}}的)?{things}"
    r"(?:(?:因|由于|涉嫌|违反|经)[^。]{{0,30}}?|可能|目前|现)?[，,]?"
    r"(?:已[经經]?)?(?:[被由应][^，。]{{0,10}}?)?(?:{deeds}|{fates})(?=$|[\W或了啦并且])",
    r"(?:^|[，,。：:！! ])(?:作者|发布者|博主|楼主|用户|管理员|版主|我们|本[站网刊]|编辑部)(?:已[经經]?|决定)*"
    r"(?:{deeds}了?[该該此本][篇条]?{things}|[将把对][该該此本][篇条]?{things}(?:予以|进行|作)?{deeds})",
    r"^\W?已(?:[被由][^，。]{{0,10}})?(?:{deeds}|{fates})\W*$",
)


@dataclass(frozen=True)
class Notice:
    """The wording of one kind of notice. Its methods take text in lower case."""

    names: re.Pattern[str]
    sentences: re.Pattern[str]

    def is_named_by(self, heading: str) -> bool:
        """ "404 | Harbour Post" names a notice, and "How to design a 404 page" does not."""
        for part in _TITLE_PARTS.split(heading):
            rest, names = self.names.subn("", part)
            if names and not _PADDING.sub("", rest):
                return True
            said = self.sentences.search(part)
            if said and 3 * len(said[0]) > len(part):
                return True
        return False

    def phrases_in(self, text: str) -> int:
        return len({said[0] for said in self.sentences.finditer(text)})


@cache
def notices() -> dict[str, Notice]:
    """By page type."""
    kinds = {kind: _wording()[kind] for kind in ("blocked", "not_found", "redirect")}
    return {kind: Notice(_any_of(lists["names"]), _any_of(lists["sentences"])) for kind, lists in kinds.items()}


def tells_of_removal(line: str) -> bool:
    """Whether a line in lower case opens by saying that its own page was removed, and not just for a while."""
    said = _fate().search(line, 0, _LONGEST_REMOVAL) and _removal().search(line[:_LONGEST_REMOVAL])
    return bool(said and len(_SENTENCE_END.findall(line, 0, said.start() + 1)) <= 1 and not _FOR_A_WHILE.search(line))


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("notices.toml").read_text("utf-8"))


@cache
def _fate() -> re.Pattern[str]:
    """Every removal notice has one of these. They are found far faster than a whole notice."""
    listed = [lists[name] for lists in _wording()["removal"].values() for name in ("deeds", "fates")]
    return re.compile("|".join([" down", *_phrases("".join(listed))]))


@cache
def _removal() -> re.Pattern[str]:
    english, chinese = (
        {name: f"(?:{'|'.join(_phrases(listed))})" for name, listed in _wording()["removal"][language].items()}
        for language in ("en", "zh")
    )
    forms = [form.format(**english) for form in _ENGLISH_REMOVALS]
    return re.compile("|".join(forms + [form.format(**chinese) for form in _CHINESE_REMOVALS]))


def _phrases(listed: str) -> list[str]:
    return [phrase.lstrip() for phrase in listed.split(";")[:-1]]


def _any_of(listed: str) -> re.Pattern[str]:
    """`re` tries alternatives one by one, so those with the same first character share a branch."""
    phrases = sorted(_phrases(listed), reverse=True)
    branches = (
        f"{first}(?:{'|'.join(phrase[1:] for phrase in alike)})" for first, alike in groupby(phrases, itemgetter(0))
    )
    initials = "".join(sorted({phrase[0] for phrase in phrases}))
    return re.compile(f"(?<![{_NOT_AFTER}])(?=[{initials}])(?:{'|'.join(branches)})")
