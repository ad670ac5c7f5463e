"""The settings with the files that they name, so that an executor needs no file of the driver's."""

from dataclasses import dataclass
from pathlib import Path

import xxhash
from w3lib.encoding import html_to_unicode

from denoise.config import Config
from denoise.errors import UsageError
from denoise.model.trees import Model, read_model, shipped_model
from denoise.site.keywords import Segmenter

_SEPARATORS = str.maketrans(',;，"', "    ")


@dataclass(frozen=True)
class Toolkit:
    config: Config
    segmenter: Segmenter
    # None stands for the model in the package, which every executor has.
    model_file: bytes | None

    @classmethod
    def load(cls, config: Config) -> "Toolkit":
        dictionary, model = config.keywords.dictionary, config.model.path
        words = _dictionary_words(_read(dictionary, "keywords.dictionary")) if dictionary else ()
        model_file = _read(model, "model.path") if model else None
        if model_file is not None:
            read_model(model_file)
        return cls(config, Segmenter(config.keywords.segmenter, words), model_file)

    @property
    def model(self) -> Model:
        return read_model(self.model_file or shipped_model())

    @property
    def profile_settings(self) -> dict[str, str]:
        """What keywords depend on. Profiles that differ in these cannot be compared."""
        words = self.segmenter.words
        digest = xxhash.xxh3_64_hexdigest(repr(words).encode()) if words else "none"
        return {"keywords.segmenter": self.segmenter.name, "keywords.dictionary": digest}

    @property
    def fingerprint(self) -> str:
        """Changes with the contents of the model or the dictionary."""
        return xxhash.xxh3_128_hexdigest(repr(self.segmenter).encode() + (self.model_file or shipped_model()))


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
