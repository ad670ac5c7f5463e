"""Build a Config from a TOML file and KEY=VALUE settings, and report all their mistakes together."""

import difflib
import json
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from denoise.config import Config, Site
from denoise.errors import UsageError

# Settings are gathered flat, under their dotted names, so that a later one replaces an earlier one.
Settings = dict[str, Any]

_FILES = ("model.path", "keywords.dictionary", "feed.takedowns")


def load_config(file: str | Path | None = None, settings: Sequence[str] = ()) -> Config:
    """The defaults, overridden by a TOML file and then by settings such as "profiles.sample_pages=64"."""
    mistakes: list[str] = []
    given = _read_file(Path(file), mistakes) if file else {}
    given |= _read_settings(settings, mistakes)
    nested: dict[str, Any] = {}
    for key, value in given.items():
        faults = list(_faults(key, value))
        mistakes += [f"{key}: {fault}" for fault in faults]
        if not faults:
            *sections, name = _steps(key)
            section = nested
            for step in sections:
                section = section.setdefault(step, {})
            section[name] = value
    try:
        config = Config.model_validate(nested)
    except ValidationError as error:
        mistakes += map(_in_words, error.errors())
    if len(mistakes) > 1:
        raise UsageError("\n  ".join([f"{len(mistakes)} mistakes in the settings:", *mistakes]))
    if mistakes:
        raise UsageError(mistakes[0])
    return config


def other_settings(config: Config, file: str | None, settings: Sequence[str]) -> Config:
    """Settings to try on a finished run: a file replaces the run's `config`, and single ones change it."""
    if file or not settings:
        return load_config(file, settings) if file else config
    own = flatten(config.model_dump(mode="json", exclude_defaults=True, exclude={"feed"}))
    return load_config(None, [*(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in own), *settings])


def _in_words(error: ErrorDetails) -> str:
    key = ".".join(step for step in error["loc"] if isinstance(step, str) and step != "[key]")
    if error["type"] == "value_error":
        return f"{key}: {error['ctx']['error']}"
    return f"{key}: {error['msg']}, not {error['input']!r}"


def _read_file(file: Path, mistakes: list[str]) -> Settings:
    try:
        content = file.expanduser().read_bytes()
        tables = tomllib.loads(content.decode(json.detect_encoding(content)))
    except OSError as error:
        mistakes.append(f"{file}: {error.strerror}")
    except UnicodeDecodeError:
        mistakes.append(f"{file}: this is not UTF-8 text; save it as UTF-8")
    except tomllib.TOMLDecodeError as error:
        mistakes.append(f"{file}: this is not TOML: {error}")
    else:
        return _with_absolute_files(dict(flatten(tables)), file.expanduser().parent)
    return {}


def _read_settings(settings: Sequence[str], mistakes: list[str]) -> Settings:
    given: Settings = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if equals:
            given[key.strip().replace('"', "")] = _value_of(text.strip())
        else:
            mistakes.append(f"--set {setting}: write KEY=VALUE, such as profiles.sample_pages=64")
    return _with_absolute_files(given, Path.cwd())


def _value_of(text: str) -> object:
    """Lists and quoted strings are TOML. Other text is converted later, to the type of its setting."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
    return value if isinstance(value, list | str) else text


def flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting under its dotted name."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _with_absolute_files(given: Settings, folder: Path) -> Settings:
    """`denoise explain` reads these files again later, from any working directory."""
    files = {key: given[key] for key in _FILES if isinstance(given.get(key), str)}
    return given | {key: str((folder / Path(name).expanduser()).resolve()) for key, name in files.items()}


def _steps(key: str) -> list[str]:
    """Split a dotted name, leaving the dots of a site's name alone."""
    steps = key.split(".")
    if steps[0] != "sites" or len(steps) < 3:
        return steps
    return ["sites", ".".join(steps[1:-1]), steps[-1]]


def _faults(key: str, value: object) -> Iterator[str]:
    """What is wrong with one setting, apart from its type and range."""
    steps = _steps(key)
    site = key.partition(".")[2].rpartition(".")[0] if key.startswith("sites.") else ""
    known = _known_keys(site or "HOST")
    if key not in known:
        same_name = [name for name in known if name.endswith(f".{steps[-1].lower()}")]
        nearest = difflib.get_close_matches(key.lower(), same_name or known, n=1, cutoff=0 if same_name else 0.5)
        yield "no such setting" + (f"; did you mean {nearest[0]}?" if nearest else "")
    elif key in _FILES and isinstance(value, str) and not Path(value).is_file():
        yield f"there is no file {value}"


def _known_keys(site: str) -> list[str]:
    return [*dict(flatten(Config().model_dump())), *(f"sites.{site}.{name}" for name in Site.model_fields)]
