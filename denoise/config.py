"""Every setting, with its default. docs/configuration.md says what each one does."""

from itertools import pairwise
from typing import Annotated, Literal

from cssselect import SelectorError
from cssselect.parser import tokenize
from lxml.cssselect import CSSSelector
from lxml.etree import XPathError
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from denoise.hosts import fault_of_pattern, host_and_path

# More would carry a date past what the calendar holds.
_LONGEST_DAYS = 700_000


class SettingsGroup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Input(SettingsGroup):
    url_column: str = "url"
    html_column: str = "html"
    content_type_column: str = "content_type"
    time_column: str = "fetched_at"
    status_column: str = "status"
    location_column: str = "location"
    split_mb: float = Field(default=128, gt=0)


class Limits(SettingsGroup):
    page_mb: float = Field(default=32, gt=0, le=256)
    rejected_share: float = Field(default=0.05, ge=0, le=1)
    rejected_records: int = Field(default=100, ge=0)
    empty_share_rise: float = Field(default=0.2, ge=0, le=1)


class Segmentation(SettingsGroup):
    segmenter: Literal["rjieba", "jieba"] = "rjieba"
    dictionary: str | None = None


class Profiles(SettingsGroup):
    sample_pages: int = Field(default=12, ge=1, le=10_000)
    broadcast_mb: float = Field(default=256, ge=0)
    expire_days: int = Field(default=90, ge=1)


class Model(SettingsGroup):
    path: str | None = None


class Tables(SettingsGroup):
    enabled: bool = True
    row_weight: float = Field(default=0.8, ge=0)
    cell_weight: float = Field(default=0.2, ge=0)
    max_cells: int = Field(default=500_000, ge=1)


class Duplicates(SettingsGroup):
    similarity: float = Field(default=0.8, gt=0, le=1)
    min_words: int = Field(default=30, ge=1)
    expire_days: int = Field(default=365, ge=1, le=_LONGEST_DAYS)


class Feed(SettingsGroup):
    takedowns: str | None = None
    unavailable_days: int = Field(default=30, ge=1, le=_LONGEST_DAYS)
    keep_deleted_days: int = Field(default=30, ge=0, le=_LONGEST_DAYS)


class Output(SettingsGroup):
    keywords: bool = False
    leaves: bool = False
    readings: bool = False
    sections: bool = False
    section_chars: int = Field(default=2000, ge=1)
    unchanged: bool = True
    corpus: bool = True
    file_mb: float = Field(default=256, gt=0)


def _selector(text: str) -> str:
    try:
        CSSSelector(text, translator="html")
    except (SelectorError, XPathError, ValueError, RecursionError) as error:
        raise ValueError(f"{text!r} is not a CSS selector: {error}") from None
    # This compiles, and would fail only on the pages.
    if any(token.is_delim("|") and not following.is_delim("=") for token, following in pairwise(tokenize(text))):
        raise ValueError(f"{text!r} names a namespace, and HTML has none; select a tag such as <o:p> with o\\:p")
    return text


def _site_pattern(name: str) -> str:
    host, path = host_and_path(name)
    if not host or path.strip("/ "):
        raise ValueError("name the site by its host alone")
    if fault := fault_of_pattern(name if " " in name.strip(" /") else host):
        raise ValueError(fault)
    return name


Selectors = Annotated[
    tuple[Annotated[str, AfterValidator(_selector)], ...],
    BeforeValidator(lambda value: (value,) if isinstance(value, str) else value),
]


class Site(SettingsGroup):
    only: Selectors = ()
    keep: Selectors = ()
    drop: Selectors = ()
    same_as: Annotated[str, AfterValidator(lambda name: host_and_path(name)[0])] | None = None
    split_folders: int | None = Field(default=None, ge=0)

    @property
    def has_selectors(self) -> bool:
        return bool(self.only or self.keep or self.drop)

    def refined_by(self, other: "Site") -> "Site":
        """The selectors of both. Where the two disagree about a selector or a value, `other` decides."""
        decided = {selector for _, value in other if isinstance(value, tuple) for selector in value}
        update = {}
        for key, value in other:
            if isinstance(value, tuple):
                update[key] = (*(selector for selector in getattr(self, key) if selector not in decided), *value)
            elif value is not None:
                update[key] = value
        return self.model_copy(update=update)


class Config(SettingsGroup):
    method: Literal["model", "admj"] = "model"
    input: Input = Input()
    limits: Limits = Limits()
    keywords: Segmentation = Segmentation()
    profiles: Profiles = Profiles()
    model: Model = Model()
    tables: Tables = Tables()
    duplicates: Duplicates = Duplicates()
    feed: Feed = Feed()
    output: Output = Output()
    sites: dict[Annotated[str, AfterValidator(_site_pattern)], Site] = {}

    @field_validator("sites")
    @classmethod
    def _spellings_of_a_host_are_merged(cls, sites: dict[str, Site]) -> dict[str, Site]:
        merged: dict[str, Site] = {}
        for name, site in sites.items():
            host = host_and_path(name)[0]
            earlier = merged.get(host, site)
            for key, value in earlier:
                if not isinstance(value, tuple) and value is not None and getattr(site, key) not in (None, value):
                    raise ValueError(f"{host} is named twice, with different values of {key}")
            merged[host] = earlier.refined_by(site) if host in merged else site
        return merged
