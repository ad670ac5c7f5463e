"""Every setting, with its default. docs/configuration.md says what each one does."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Input(Section):
    url_column: str = "url"
    html_column: str = "html"
    content_type_column: str = "content_type"
    time_column: str = "fetched_at"
    status_column: str = "status"
    location_column: str = "location"
    split_mb: float = Field(default=128, gt=0)


class Limits(Section):
    page_mb: float = Field(default=32, gt=0, le=256)
    rejected_share: float = Field(default=0.05, ge=0, le=1)
    rejected_records: int = Field(default=100, ge=0)
    empty_share_rise: float = Field(default=0.2, ge=0, le=1)


class Keywords(Section):
    segmenter: Literal["rjieba", "jieba"] = "rjieba"
    dictionary: str | None = None


class Profiles(Section):
    sample_pages: int = Field(default=32, ge=1, le=10_000)
    broadcast_mb: float = Field(default=256, ge=0)
    expire_days: int = Field(default=90, ge=1)


class Model(Section):
    path: str | None = None


class Tables(Section):
    enabled: bool = True
    row_weight: float = Field(default=0.8, ge=0)
    cell_weight: float = Field(default=0.2, ge=0)
    max_cells: int = Field(default=500_000, ge=1)


class Duplicates(Section):
    similarity: float = Field(default=0.8, gt=0, le=1)
    min_words: int = Field(default=30, ge=1)
    expire_days: int = Field(default=365, ge=1)


class Output(Section):
    keywords: bool = False
    leaves: bool = False
    file_mb: float = Field(default=256, gt=0)


class Site(Section):
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    same_as: str | None = None
    split_folders: int = Field(default=0, ge=0)

    @field_validator("keep", "drop", mode="before")
    @classmethod
    def _one_selector_is_a_list(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value


class Config(Section):
    method: Literal["model", "admj"] = "model"
    input: Input = Input()
    limits: Limits = Limits()
    keywords: Keywords = Keywords()
    profiles: Profiles = Profiles()
    model: Model = Model()
    tables: Tables = Tables()
    duplicates: Duplicates = Duplicates()
    output: Output = Output()
    sites: dict[str, Site] = {}
