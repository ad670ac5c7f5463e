"""A crawl whose titles, URLs, cells and template are attacks on a browser or a terminal."""

from html import escape
from pathlib import Path

from denoise.demo import sample_pages
from denoise.demo.warc import response_record

MARKUP = "</title></style><script>document.title='ran'</script><img src=x onerror=alert(1)>\"'{{7*7}} 你好"
# Rich's markup and emoji code, an 8-bit escape sequence, and a direction override.
TERMINAL = "[bold red]loud[/] :smile: \x9b2J\u202e"
REDESIGNED_SITE = "harbourledger.example"


def hostile_url(number: int) -> str:
    return f'https://hostile.example/{number}/"><script>alert(1)</script>[red]\x1b]0;{"x" * 300}'


def hostile_page(number: int) -> bytes:
    attack = escape(MARKUP)
    rows = "".join(
        f"<tr><td>{TERMINAL}{row}</td><td>{row * number}</td><td>{attack}{row}</td></tr>" for row in range(12)
    )
    story = "".join(
        f"<p>Story {number} has a part {part}, which is long enough to be kept. {TERMINAL}</p>" for part in "abc"
    )
    # Without words of their own, the pages would be copies of one article, and teach no template.
    story += f"<p>{' '.join(f'word{number}x{place}' for place in range(150))}.</p>"
    return (
        f'<meta charset="utf-8"><meta property="og:title" content="{attack}"><title>{attack}</title>'
        f'<article class="{attack}"><h1>{attack}</h1>{story}<table><caption>{attack}</caption>'
        f"<tr><th>Name</th><th>Count</th><th>Note</th></tr>{rows}</table></article>"
        f"<footer>All rights reserved. {attack}</footer>"
    ).encode()


def write_hostile_crawl(path: Path) -> None:
    records = [response_record(hostile_url(number), hostile_page(number)) for number in range(1, 6)]
    records.append(response_record(hostile_url(0), b"<div>" * 3000))
    for page in sample_pages():
        if page.site.endswith(REDESIGNED_SITE):
            records.append(response_record(page.url, f"<div class=new><p>{escape(page.gold)}</div>".encode()))
    path.write_bytes(b"".join(records))
