import io
import threading

import pytest
from rich.console import Console

from denoise.report import progress
from denoise.report.progress import Progress, pace_of


def test_the_time_left_follows_from_the_share_done() -> None:
    assert pace_of(1200, 0.25, 2.0) == "1,200 pages, 600 pages/s, 0:00:06 left"


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_bar_and_a_log_gets_plain_lines(monkeypatch: pytest.MonkeyPatch, is_terminal: bool) -> None:
    monkeypatch.setattr(progress, "BAR_SECONDS", 0.01)
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    screen, asked = io.StringIO(), threading.Event()

    def gauge() -> tuple[int, float]:
        asked.set()
        return 50, 0.5

    console = Console(file=screen, force_terminal=is_terminal, width=120, _environ={"TERM": "xterm"})
    with Progress(console) as shown:
        shown.begin("parse")
        shown.follow(gauge)
        assert asked.wait(60)
    assert "pages/s, 0:00:0" in screen.getvalue()
    assert ("━" in screen.getvalue()) == ("\x1b" in screen.getvalue()) == is_terminal
