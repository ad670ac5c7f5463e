"""What the HTML pages share: escaping, a policy under which nothing loads or runs, and the look of numbers."""

import base64
import hashlib
from datetime import datetime
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from denoise.report.terminal import printable


def render_page(template: str, **values: object) -> str:
    """One self-contained page, from a template that extends base.html."""
    environment = Environment(
        loader=PackageLoader("denoise.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": percent, "duration": duration, "moment": moment}
    style = files("denoise.report").joinpath("templates/style.css").read_text(encoding="utf-8")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return printable(environment.get_template(template).render(values, style=Markup(style), style_hash=style_hash))


def percent(part: float, whole: float = 1) -> str:
    """A share that reads 0% only for none and 100% only for all."""
    if not whole:
        return "–"
    share = part / whole
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def moment(time: datetime | str) -> str:
    return (datetime.fromisoformat(time) if isinstance(time, str) else time).strftime("%Y-%m-%d %H:%M %Z").strip()
