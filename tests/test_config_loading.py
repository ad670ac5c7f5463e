import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from denoise.config import Config, Site
from denoise.config_loading import load_config
from denoise.errors import UsageError

CONF = Path(__file__).parents[1] / "conf"


def mistake(file: Path | None = None, *settings: str) -> str:
    with pytest.raises(UsageError) as raised:
        load_config(file, settings)
    return str(raised.value)


def test_the_example_file_states_every_default() -> None:
    stated = tomllib.loads((CONF / "denoise.toml").read_text())
    assert stated == Config().model_dump(exclude_none=True, exclude={"sites"})
    assert load_config(CONF / "denoise.toml") == Config()


def test_the_site_example_loads() -> None:
    assert load_config(CONF / "sites.toml").sites["m.example.com"] == Site(same_as="example.com")


def test_settings_override_the_file_and_are_converted(tmp_path: Path) -> None:
    (tmp_path / "c.toml").write_text("[profiles]\nsample_pages = 5\nexpire_days = 7\n")
    settings = ["profiles.sample_pages = 8", "output.leaves=True", "input.url_column=2024", 'method="admj"']
    config = load_config(tmp_path / "c.toml", settings)
    assert (config.profiles.sample_pages, config.profiles.expire_days, config.output.leaves) == (8, 7, True)
    assert (config.input.url_column, config.method) == ("2024", "admj")


def test_all_mistakes_are_reported_together(tmp_path: Path) -> None:
    (tmp_path / "c.toml").write_text('sample_pages = 3\n[sites."a.com"]\ndrop = ["p >", ".ad"]\nkep = []\n')
    settings = ["profile.broadcast_mb=1", "limits.page_mb=nan", "method=best", "model.path=gone.txt", "leaves"]
    message = mistake(tmp_path / "c.toml", *settings)
    assert message.startswith("8 mistakes")
    for part in [
        "did you mean profiles.sample_pages?",
        "did you mean profiles.broadcast_mb?",
        "did you mean sites.a.com.keep?",
        "'p >' is not a CSS selector",
        "limits.page_mb: ",
        "'model' or 'admj', not 'best'",
        "gone.txt",
        "write KEY=VALUE",
    ]:
        assert part in message


@pytest.mark.parametrize("header", ['"example.com"', "example.com", '"https://WWW.Example.com/"'])
def test_a_site_may_be_named_as_people_type_it(tmp_path: Path, header: str) -> None:
    (tmp_path / "c.toml").write_text(f'[sites.{header}]\ndrop = ".ad"\n')
    config = load_config(tmp_path / "c.toml", ["sites.example.com.keep=[data-x=y]"])
    assert config.sites == {"example.com": Site(drop=(".ad",), keep=("[data-x=y]",))}


def test_www_and_the_bare_host_are_merged() -> None:
    config = load_config(None, ["sites.www.a.com.drop=.ad", "sites.a.com.drop=.nav", "sites.www.a.com.split_folders=1"])
    assert config.sites == {"a.com": Site(drop=(".ad", ".nav"), split_folders=1)}
    assert "named twice" in mistake(None, "sites.www.a.com.same_as=b.com", "sites.a.com.same_as=c.com")


@pytest.mark.parametrize("selector", ["o|p", "div > p[o|x]", "*|p", ":not(o|p)", "a::text", "", r"[a='\1 ']"])
def test_a_selector_that_cannot_run_is_refused(selector: str) -> None:
    assert mistake(None, f"sites.a.com.drop={selector}").startswith(f"sites.a.com.drop: {selector!r}")


@pytest.mark.parametrize("selector", [r"o\:p", "[lang|=en]", "[title='a|b']"])
def test_a_selector_that_only_looks_like_a_namespace_is_taken(selector: str) -> None:
    assert load_config(None, [f"sites.a.com.drop={selector}"]).sites["a.com"].drop == (selector,)


@pytest.mark.parametrize("name", ["news*.a.com", "a.*", "*a.com"])
def test_a_wildcard_that_would_match_nothing_is_refused(name: str) -> None:
    assert "wildcard" in mistake(None, f"sites.{name}.drop=.ad")


@pytest.mark.parametrize("name", [".a.com", "a..com", "a.com,b.com", "a.com b.com", "*..a.com"])
def test_a_pattern_that_no_host_can_match_is_refused(name: str) -> None:
    assert f"sites.{name}: " in mistake(None, f"sites.{name}.drop=.ad")


def test_a_site_with_a_path_is_not_widened_to_its_host() -> None:
    assert "host alone" in mistake(None, "sites.example.com/news.drop=.ad")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads(tmp_path: Path, encoding: str) -> None:
    (tmp_path / "c.toml").write_bytes('# 设置\r\nmethod = "admj"\r\n'.encode(encoding))
    assert load_config(tmp_path / "c.toml").method == "admj"


@pytest.mark.parametrize(
    ("content", "cause"), [("# 设置".encode("gbk"), "save it as UTF-8"), (b"\nmethod: admj", "line 2")]
)
def test_an_unreadable_file_names_the_cause(tmp_path: Path, content: bytes, cause: str) -> None:
    (tmp_path / "c.toml").write_bytes(content)
    assert cause in mistake(tmp_path / "c.toml")


def test_paths_in_a_file_start_at_its_folder(tmp_path: Path) -> None:
    (tmp_path / "words.txt").touch()
    (tmp_path / "c.toml").write_text('keywords.dictionary = "words.txt"')
    assert load_config(tmp_path / "c.toml").keywords.dictionary == str(tmp_path / "words.txt")


KEYS = ["method", "sites", "sites.a", "sites..drop", "sites.a.com.keep", "sites.a.same_as", "model.path", "profiles"]


@given(st.lists(st.tuples(st.sampled_from(KEYS) | st.text(), st.text() | st.sampled_from(["[1]", "[[]]", "{a=1}"]))))
def test_any_settings_load_or_are_explained(pairs: list[tuple[str, str]]) -> None:
    try:
        config = load_config(None, [f"{key}={value}" for key, value in pairs])
    except UsageError as error:
        assert str(error)
    else:
        assert Config.model_validate_json(config.model_dump_json()) == config
