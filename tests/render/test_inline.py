import html
import re

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.pages import whole

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOST = "https://harbour.example"
TABLE = "<table><tr><th>Boat<th>Seats<tr><td>{}<td>120<tr><td>Gull<td>90</table>"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ("a <b>bold </b>and<em> slanted</em> un<i>believ</i>able", "a **bold** and *slanted* un*believ*able"),
        (
            "<b>one</b><b> two</b> <b><i>three</i></b><br><b>four<br>five</b>",
            "**one two** ***three***  \n**four**  \n**five**",
        ),
        ("<b>see <a href=/a>this</a> now</b>", f"**see [this]({HOST}/a) now**"),
        ("<b>注意：</b>请勿<b>“下水”</b>游泳", "**注意**：请勿“**下水**”游泳"),
        ("<h2>1. Fares</h2><p>-5 is #1<p>1. a", "## 1. Fares\n\n-5 is #1\n\n1\\. a"),
        ("10<sup><a href=/six>6</a></sup>", f"10[\\^6]({HOST}/six)"),
        ("<p>$$<br>x_1 * <span>y</span><br>$$", "$$x_1 * y$$"),
        ("<h2><b>Fares</b></h2><b><p>a wrapper</p></b>", "## Fares\n\na wrapper"),
        (
            "<p>was <del>£14 <b>each</b></del> <span style='text-decoration:line-through'>12</span> £9",
            "was ~~£14 each 12~~ £9",
        ),
        (
            "<p>run <code>a_*<b>b</b></code>, <kbd>`</kbd> or <a href=/a><code>c</code></a>",
            f"run `a_*b`, `` ` `` or [`c`]({HOST}/a)",
        ),
        (
            "see http://a.example/~x_/y_, or http://a.example/plain.",
            "see <http://a.example/~x_/y_>, or http://a.example/plain.",
        ),
        ("at www.a.example/~x", "at [www.a.example/\\~x](http://www.a.example/~x)"),
        (r"so \(a_{i}\) and $$\sum_i x$$ but $5 or *$6", r"so $a_{i}$ and $$\sum_i x$$ but $5 or \*$6"),
        (r"20$ for C:\Tides, or 55$ a year", r"20$ for C:\\Tides, or 55$ a year"),
        (r"$PATH has the folder \bin and $HOME", r"$PATH has the folder \\bin and $HOME"),
        (r"$HOME\bin and $PATH", r"$HOME\\bin and $PATH"),
        ("<div class=cm-content><div>a</div><div>b</div></div>", "a\n\nb"),
        ("<div class=cm-content><div class=cm-line>a</div><div class=cm-line>b</div></div>", "```\na\nb\n```"),
        ("<div class=strike><p>a<p>b</div>", "a\n\nb"),
        (r"2$\sigma$, $\text{as it is now} \pi$", r"2$\sigma$, $\text{as it is now} \pi$"),
        (
            "<b style='font-weight:normal'>a <i>b</i></b> <b>c <span style='font-weight:400'>d</span></b>",
            "a *b* **c** d",
        ),
        ("<a href='/a/\n\tb'>c</a>", f"[c]({HOST}/a/b)"),
        (r"$5, or $ \pi_{a} $", r"$5, or $\pi_{a}$"),
        (r"\begin{align}a &= \b\end{align}", r"$$\begin{align}a &= \b\end{align}$$"),
        ("<p>if <script type=math/tex>[a] < b*c</script>", "if $[a] < b*c$"),
        (r"$\a <img src=x> [b](c) `$".replace("<", "&lt;"), r"$\a < img src=x> [b] (c) ‘$"),
    ],
)
def test_inline_markdown(page, markdown):
    assert whole(page)["markdown"] == markdown


def test_a_bar_in_a_cells_code_does_not_end_the_cell():
    assert "| `a \\| b` | 120 |" in whole(TABLE.format("<code>a | b</code>"))["markdown"]


@pytest.mark.parametrize(
    ("opening", "language"),
    [
        ('<pre><code class="hljs language-c++">', "c++"),
        ('<pre data-lang="Go">', "go"),
        ('<div class="highlight-python notranslate"><div class=highlight><pre>', "python"),
        ('<pre class="brush: js; gutter: true">', "js"),
        ('<figure class="highlight cpp"><div><div><div><pre>', "cpp"),
        ('<div lang="en"><pre>', ""),
        ('<pre class="language-text">', ""),
        ('<pre class="language-a`b">', ""),
    ],
)
def test_a_fence_names_the_language_that_the_page_declares(opening, language):
    assert whole(f"{opening}x = 1")["markdown"] == f"```{language}\nx = 1\n```"


@pytest.mark.parametrize(
    "image",
    [
        "<img src=/a.jpg alt=Pier>",
        "<img src=/a.jpg alt=Pier><div class=share-bar><img src=/like.png></div>",
        "<img src='data:,' data-lazy-src=/a.jpg alt=Pier><noscript><img src=/a.jpg alt=Pier></noscript>",
        "<img src=/blank.gif><noscript><img src=/a.jpg alt=Pier></noscript>",
        "<img srcset='/w_1,h_2/small.jpg 300w, /a.jpg 900w' alt=Pier>",
        "<img src=/s.gif data-any-name=/a.jpg title=b.jpg alt=Pier>",
        "<picture><source srcset=/a.jpg><img alt=Pier></picture>",
        "<img src=/a.jpg alt=Pier><img src=/pixel.gif width=1><img src='javascript:go()'>",
    ],
)
def test_an_image_stands_in_its_place_once(image):
    document = whole(f"<p>before</p><figure>{image}</figure><ul><li>after</ul>")
    assert document["markdown"] == f"before\n\n![Pier]({HOST}/a.jpg)\n\n- after"
    assert document["images"] == [{"url": f"{HOST}/a.jpg", "alt": "Pier"}]
    assert document["text"] == "before\n\nafter"


def test_a_width_that_a_script_would_fill_in_is_given():
    assert whole("<p>a<img data-src='/a_{width}x.jpg'>")["images"][0]["url"] == f"{HOST}/a_800x.jpg"


def test_cells_without_a_row_are_parted_where_a_browser_parts_them():
    table = (
        "<table><th>Boat</th><th>Seats</th><tr><td>Tern<td>120</tr><td>Gull</td><td>90</td><tr><td>Skua<td>40</table>"
    )
    assert whole(table)["markdown"] == "| Boat | Seats |\n| --- | --- |\n| Tern | 120 |\n| Gull | 90 |\n| Skua | 40 |"


def test_an_image_in_a_sentence_or_a_cell_stays_there_and_an_icon_is_left_out():
    page = "<p>press <img src=/k.png alt='[k]'> now<img src=/i.png width=16></p>" + TABLE.format("Tern<img src=/t.png>")
    markdown = whole(page)["markdown"]
    assert markdown.startswith(f"press ![\\[k\\]]({HOST}/k.png) now\n\n")
    assert f"| Tern ![]({HOST}/t.png) | 120 |" in markdown


@pytest.mark.parametrize(
    "mark",
    [
        "<sup><a href=#n1>1</a></sup>",
        "<a href=#n1><sup>1</sup></a>",
        "<sup class=reference><a href=#n1><span>[</span>1<span>]</span></a></sup>",
        "<a class=footnote-anchor href=#n1>1</a>",
    ],
)
def test_a_footnote_is_tied_to_its_mark(mark):
    document = whole(f"<p>In 1962{mark}(or so).</p><ol><li id=n1><p>Or 1963. <a href=#r1>↩</a></p><p>Or never.</ol>")
    assert document["markdown"] == "In 1962[^1]\\(or so).\n\n[^1]: Or 1963.\n\n    Or never."
    assert document["text"].startswith("In 1962[1](or so).")


def test_a_mark_without_its_note_stays_text():
    assert whole("<p>In 1962<sup><a href=#gone>1</a></sup>.")["markdown"] == "In 1962\\[1\\]."


_INLINE = ["b", "i", "code", "a"]
_TEXT = "* ** _ ` `` # - 1. [ ] ( ) ]: ! <b> &amp; \\ | ~~ : $ a b 中 。 “ é"
_TOKENS = [
    *("<a href=/x>" if tag == "a" else f"<{tag}>" for tag in _INLINE),
    *(f"</{tag}>" for tag in _INLINE),
    *map(html.escape, _TEXT.split()),
    *(" ", " ", "<br>", "<img src=/i.png alt='*]'>"),
]


@settings(max_examples=150, derandomize=True)
@given(st.sampled_from(["<p>{}", "<h2>{}", "<ul><li>{}", TABLE]), st.lists(st.sampled_from(_TOKENS), max_size=12))
def test_styled_text_renders_back_to_itself_with_no_other_links(layout, tokens):
    document = whole(layout.format("".join(tokens)))
    tree = lxml.html.fragment_fromstring(PARSER.render(document["markdown"]), create_parent="div")
    assert re.sub(r"\s", "", tree.text_content()) == re.sub(r"\s", "", document["text"])
    assert [link.get("href") for link in tree.iter("a")] == [link["url"] for link in document["links"]]
    assert {image.get("src") for image in tree.iter("img")} <= {f"{HOST}/i.png"}
