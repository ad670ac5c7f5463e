"""The reference pages keep up with the code."""

import re
from pathlib import Path

import pytest

import denoise
from denoise.cli import main
from denoise.config import Config, Site
from denoise.store.schemas import (
    CHANGES,
    DOCUMENTS,
    GONE,
    INDEX,
    LEAVES,
    PROFILES,
    READINGS,
    REJECTS,
    SAMPLES,
    SECTIONS,
    SITES,
    TABLES,
)
from tests.spark.crawls import report

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
MANUAL = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page: Path) -> None:
    prose = re.sub(r"(`+).+?\1", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_every_command_and_python_name_is_documented(capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit):
        main(["--help"])
    commands = re.findall(r"^ {4}(\w+)", capsys.readouterr().out, re.MULTILINE)
    manual, python = "".join(page.read_text("utf-8") for page in MANUAL), (DOCS / "python.md").read_text("utf-8")
    assert "run" in commands
    assert [name for name in commands if f"denoise {name}" not in manual] == []
    assert [name for name in denoise.__all__ if not re.search(rf"\b{name}\b", python)] == []


def test_every_setting_is_documented_with_its_default() -> None:
    page = (DOCS / "configuration.md").read_text("utf-8")
    for section, settings in Config().model_dump(exclude={"method"}).items():
        for name, default in settings.items():
            [stated] = re.findall(rf"^\| `{section}\.{name}` \| `?(.*?)`? \|", page, re.MULTILINE)
            assert default is None or stated == str(default).lower()
    assert all(f"| `{name}` |" in page for name in Site.model_fields)


@pytest.mark.spark
def test_every_column_and_every_key_of_the_report_is_documented(sample_run: Path) -> None:
    sections = dict(part.split("\n", 1) for part in (DOCS / "output.md").read_text("utf-8").split("\n## "))
    expected = {
        "documents": DOCUMENTS.names,
        "tables": TABLES.names,
        "readings": READINGS.names,
        "sections": SECTIONS.names,
        "leaves": LEAVES.names,
        "rejects": REJECTS.names,
        "profiles": SAMPLES.names + PROFILES.names,
        "changes": CHANGES.names,
        "sites": SITES.names,
        "gone": set(GONE.names) - set(INDEX.names),
        "index": INDEX.names,
        "report.json": list(report(sample_run)),
    }
    assert [name for section, names in expected.items() for name in names if f"`{name}`" not in sections[section]] == []
