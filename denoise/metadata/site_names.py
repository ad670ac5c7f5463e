"""The ways in which a site names itself, which are neither titles nor authors."""

import re
from dataclasses import dataclass
from functools import lru_cache

from denoise.page.declared import Declared, type_of
from denoise.page.urls import host_of

_NOT_LETTERS = re.compile(r"[\W_]+")


def letters(text: str) -> str:
    """A form for comparing texts whatever their case, spacing and punctuation."""
    return _NOT_LETTERS.sub("", text).lower()


@dataclass(frozen=True, slots=True)
class SiteNames:
    """Text without letters counts as a name."""

    names: set[str]

    @classmethod
    def of(cls, declared: Declared, url: str) -> "SiteNames":
        names = declared.values("og:site_name", "application-name", "sitename")
        names += [name for node in declared.nodes if type_of(node) == "WebSite" for name in declared.names(node)]
        labels = host_of(url).split(".")[-5:]
        names += ["".join(labels[i:]) for i in range(len(labels) - 1)]
        names += labels[-3:-1] if len(labels) > 2 and len(labels[-2]) <= 3 else labels[-2:-1]
        return cls({"", *map(name_key, names)})

    def __contains__(self, text: str) -> bool:
        return name_key(text) in self.names


@lru_cache(maxsize=1024)
def name_key(text: str) -> str:
    """The same for "The Müller Post" and the host "www.mueller-post"."""
    key = letters(text).removeprefix("the").removeprefix("www")
    return key if key.isascii() else key.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue").replace("ß", "ss")
