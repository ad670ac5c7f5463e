"""The settings with the files that they name, so that an executor needs no file of the driver's."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import xxhash
from w3lib.encoding import html_to_unicode

from denoise import __version__
from denoise.config import Config
from denoise.errors import UsageError
from denoise.model.stored import Model, read_model, shipped_model
from denoise.site.keywords import Segmenter
from denoise.store.layout import segmentation_of

_SEPARATORS = str.maketrans(',;，"', "    ")

_WITHOUT_EFFECT_ON_A_DOCUMENT: dict[str, Any] = {
    **dict.fromkeys(("input", "limits", "profiles", "model", "keywords", "feed", "sites"), True),
    "duplicates": {"similarity", "expire_days"},
    "output": {"unchanged", "file_mb"},
}


@dataclass(frozen=True)
class Resources:
    config: Config
    segmenter: Segmenter
    # None stands for the model in the package, which every executor has.
    model_file: bytes | None

    @classmethod
    def load(cls, config: Config) -> "Resources":
        dictionary, model = config.keywords.dictionary, config.model.path
        words = _dictionary_words(_read(dictionary, "keywords.dictionary")) if dictionary else ()
        model_file = _read(model, "model.path") if model else None
        if model_file is not None:
            read_model(model_file)
        return cls(config, Segmenter(config.keywords.segmenter, words), model_file)

    @property
    def model(self) -> Model:
        return read_model(self.model_file or shipped_model())

    @cached_property
    def keyword_settings(self) -> dict[str, str]:
        words = _digest(self.segmenter.words) if self.segmenter.words else "none"
        return {"keywords.segmenter": self.segmenter.name, "keywords.dictionary": words}

    @cached_property
    def segmentation(self) -> str:
        """Outlines that differ in this have other keywords, and cannot be counted together."""
        return segmentation_of(self.keyword_settings)

    @cached_property
    def model_id(self) -> str:
        """Stands for all that a profile's votes depend on."""
        # A file of an earlier release only adds to the shipped model.
        model = xxhash.xxh3_64_hexdigest(shipped_model() + (self.model_file or b""))
        return _digest((model, self.segmentation, self.config.tables.enabled))

    @cached_property
    def extraction_id(self) -> str:
        """Stands for all that a document depends on, beside its page and its site's profile and settings."""
        settings = self.config.model_dump_json(exclude=_WITHOUT_EFFECT_ON_A_DOCUMENT)
        return _digest((__version__, self.model_id, settings))


def _digest(value: object) -> str:
    return xxhash.xxh3_64_hexdigest(repr(value).encode())


def _read(path: str, setting: str) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise UsageError(f"{setting}: cannot read {path}: {error.strerror}") from error


def _dictionary_words(data: bytes) -> tuple[tuple[str, int | None], ...]:
    """jieba's format: a word on each line, then perhaps a frequency and a part of speech."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    if "\ufffd" in text or "\0" in text:
        raise UsageError("keywords.dictionary: its charset is unclear; save it as UTF-8")
    lines = (line.translate(_SEPARATORS).split() for line in text.splitlines())
    return tuple(sorted({f[0]: int(f[1]) if f[1:] and f[1].isdecimal() else None for f in lines if f}.items()))
