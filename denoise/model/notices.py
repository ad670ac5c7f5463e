"""Recognises what a site says in place of a page, such as "Page not found", by the phrases of notices.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import groupby
from operator import itemgetter

_TITLE_PARTS = re.compile(r"\s[-–—:·•»/]+\s|[|｜_:：!！(（]|(?<=[^\x00-\u2fff])-|-(?=[^\x00-\u2fff])")
# Words that a notice's name may have round it.
_PADDING = re.compile(r"\W+|\b(?:w?h?o+p+s|sorry|error|http|please|uh.oh)\b|错误|抱歉")
# Text that opens a quotation speaks about a notice, and is none.
_NOT_AFTER = "a-z\"“„«‘'「`"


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
    kinds = tomllib.loads(resources.files(__package__).joinpath("notices.toml").read_text("utf-8"))
    return {kind: Notice(_any_of(lists["names"]), _any_of(lists["sentences"])) for kind, lists in kinds.items()}


def _any_of(listed: str) -> re.Pattern[str]:
    """`re` tries alternatives one by one, so those with the same first character share a branch."""
    phrases = sorted((phrase.lstrip() for phrase in listed.split(";")[:-1]), reverse=True)
    branches = (
        f"{first}(?:{'|'.join(phrase[1:] for phrase in alike)})" for first, alike in groupby(phrases, itemgetter(0))
    )
    return re.compile(f"(?<![{_NOT_AFTER}])(?:{'|'.join(branches)})")
