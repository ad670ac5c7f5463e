import pytest

from denoise.page.tree import PageError
from tests.pages import leaves_of, page_of, whole

ROW = "<table><tr><th>Boat<th>Seats<tr><td>Gull<td>90<tr><td>Tern<td>{}<tr><td>Skua<td>40</table>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("1962<sup><a href=#n>1</a></sup> and 1963<sup>[note 2]</sup>", "1962[1] and 1963[note 2]"),
        (
            "2<sup>n</sup>, 2<sup>n-1</sup>, 101<sub>2</sub>, H<sub>2</sub>O, 5 km<sup>2</sup>",
            "2^n, 2^(n-1), 101_2, H2O, 5 km2",
        ),
        ("2<sup>1</sup>⁄<sub>4</sub> for $19<sup>99</sup>", "2 1⁄4 for $19.99"),
        ("<span class=num>1</span><span class=sr-only>/</span><span class=den>4</span>", "1/4"),
        ("1962<sup><a href=#a>1</a>,<a href=#b>2</a></sup> or 1980<a href=#fn5>5</a>", "1962[1,2] or 1980[5]"),
        ("10<span style='vertical-align:super'>6</span>, 3.<sup>2</sup>, N<sup>o</sup>", "10^6, 3.^2, No"),
        ("<sup>1</sup><sub>4</sub> of x<sup>2</sup><sub>i</sub>", "1/4 of x^2i"),
        ("<s>£14</s> <span class=old-price>£12</span> £9", "~~£14~~ ~~£12~~ £9"),
        ("由<b>阀</b>\n门“分”\n钟 <b>水</b>", "由阀门“分”钟 水"),
        ("$$<br>a = b<br>$$", "$$ a = b $$"),
        ("<span class=math><img src=/math/a.png alt='A right triangle'></span>shown", "shown"),
        ("a link<span class='x visually-hidden'> (opens a tab)</span>.", "a link."),
        ("<span class='hidden md:inline'>wide</span><span class=hidden>never</span>", "wide"),
        ("a<font class=jammer>x</font><i style='font-size:0px'>x</i><i style='left:-9999px'>x</i>b", "ab"),
        ("<span style='font-size:0'><b style='font-size:9px'>shown</b></span>", "shown"),
        ("Care<a href=#care>#</a> <a href=/tag>#boats</a>", "Care #boats"),
        ("阀\n  门，\n水 泵 and\n한\n글", "阀门，水 泵 and 한 글"),
        ("a<b>\u200b</b>b<b>\u200b c</b>", "ab c"),
    ],
)
def test_a_line_reads_as_it_is_shown(html, text):
    assert leaves_of(f"<p>{html}</p>") == [text]


@pytest.mark.parametrize(
    "formula",
    [
        "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
        "<span class=katex><span><math><mi>x</mi><annotation encoding=application/x-tex>TEX</annotation></math></span>"
        "<span class=katex-html>x21</span></span>",
        "<span class=MathJax_Preview>x</span><span class=MathJax>x21</span><script type=math/tex>TEX</script>",
        "<mjx-container><svg></svg>"
        "<mjx-assistive-mml><math alttext=TEX><mi>x</mi></math></mjx-assistive-mml></mjx-container>",
        "<span class=mwe-math-element><span style=display:none><math alttext='{\\displaystyle TEX}'><mi>x</mi></math>"
        "</span><img class=mwe-math-fallback-image-inline alt=TEX></span>",
        "<img src='//a.example/latex.php?latex=x' alt=TEX>",
        "<span class=math><img src=a.png alt=TEX></span>",
        "<span data-formula=TEX><svg></svg></span>",
    ],
)
def test_a_formula_reads_once_as_tex(formula):
    tex = r"\frac{1}{x^{2}}"
    assert leaves_of(f"<p>so {formula.replace('TEX', tex)}, then") == [f"so ${tex}$, then"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<span class=sortkey>000120</span>120", "120"),
        ("1.2·10<sup>2</sup>", "1.2·10^2"),
        ("<del>130</del> 120", "~~130~~ 120"),
        ("<img src=tick.png alt=Yes>", "Yes"),
        ("<svg aria-label='Not known'><path/></svg>", "Not known"),
        ("<i class='fa fa-check'></i>", "✓"),
        ("<i class='fa fa-check'></i><span class=sr-only>Yes</span>", "Yes"),
        ("<img src=a.jpg alt='A boat at the pier'>", ""),
    ],
)
def test_a_cell_reads_the_same_in_the_text_and_in_its_table(cell, text):
    document = whole(ROW.format(cell))
    assert document["tables"][0]["rows"][2] == ["Tern", text]
    assert document["text"].splitlines()[2] == f"Tern\t{text}".strip()


@pytest.mark.parametrize(
    "code",
    [
        "<code>if a:</code><code><br></code><code> b</code>",
        "<div>if a:<br></div><div><br></div><div><div> b</div></div>",
        "<span class=line>if a:</span><span class=line></span><span class=line> b</span>",
        "<span class=line>if a:</span>\n<span class=line></span>\n<span class=line> b</span>",
        "<i style=display:block>if a:</i><i style=display:block></i><i style=display:block> b</i>",
        "<button>Copy</button><i style='user-select:none'>1 </i>if a:\n<i class=lineno>2</i>\n<i class=ln>3</i> b",
    ],
)
def test_code_keeps_its_lines_and_loses_their_numbers(code):
    assert leaves_of(f"<pre>{code}</pre>") == ["if a:\n\n b"]


@pytest.mark.parametrize(
    "code",
    [
        "<code style='display:block;white-space:pre'>if a:\n  b</code>",
        "<table class=js-file-line-container>\n <tr><td></td> <td>if a:</td></tr>\n <tr><td></td><td>  b</td></table>",
        "<div class=syntaxhighlighter><div class=line><code>if</code> a:</div><div class=line>&nbsp; b</div></div>",
    ],
)
def test_code_without_a_pre_keeps_its_lines_too(code):
    assert leaves_of(code) == ["if a:\n  b"]


@pytest.mark.parametrize(
    "html",
    [
        "<template-page>shown</template-page>",
        "<p data-hidden=1 title=' hidden=' data-style='display:none'>shown",
        "<svg><title>x</title><path d=M0><p>shown</p>",
        "<select><option>x<p>shown</p>",
        "<embed hidden=true><p>shown</p>",
        "<template><div>x</template><p>shown</p>",
        "<section hidden><div>x</section><p>shown</p>",
        "<ul><li style='display:none'><div>x</li><li>shown</ul>",
        "<p><span hidden>x<p>shown",
        "<p hidden>x<section>shown</section>",
        "<table><tr><td><div hidden>x<td>shown</table>",
    ],
)
def test_hiding_ends_where_a_browser_ends_it(html):
    assert leaves_of(html) == ["shown"]


def test_attributes_are_matched_by_their_whole_names():
    page = '<td data-colspan=1 x-aria-controls=1 title="a colspan=" colspan=2 aria-controls=2>'
    cell = page_of(page).nodes[-1]
    assert [cell.get(name) for name in ("colspan", "aria-controls", "col")] == ["2", "2", ""]


def test_cdata_is_text_in_xhtml_only():
    page = "<p>a <![CDATA[<b & c]]></p>"
    assert (leaves_of(page, "application/xhtml+xml"), leaves_of(page)) == (["a <b & c"], ["a"])


def test_other_scripts_and_hidden_inputs_leave_no_trace():
    plain, busy = "<p>a</p><p>b</p>", "<p>a</p><script>go()</script><input type=HIDDEN value=1><!-- c --><p>b</p>"
    assert len({tuple((node.tag, node.close_tag) for node in page_of(page).nodes) for page in (plain, busy)}) == 1


@pytest.mark.parametrize("attribute", ["a{}", 'a{}=">"', "a{}='>'b"])
def test_a_tag_that_would_stall_the_parser_is_refused(attribute):
    with pytest.raises(PageError, match="attributes"):
        leaves_of(f"<p {' '.join(map(attribute.format, range(140_000)))}>a")


@pytest.mark.parametrize(
    ("html", "leaves"),
    [
        ("<p>a <img alt=👍🏽 src=a.png> from <img alt=Éva src=b.png>all<img alt=❤️ src=c.png>", ["a 👍🏽 from all❤️"]),
        ("<p>She said <q>it is <q>late</q></q>.", ["She said “it is ‘late’”."]),
        ("<p><q>«Oui»</q> or “<q>no</q>”", ["«Oui» or “no”"]),
        ("<p>The clock<span class=sidenote>A <i>gift</i>.</span> runs.", ["The clock (A gift.) runs."]),
        ("<p>The clock runs.<p class=sidenote>A gift.", ["The clock runs.", "A gift."]),
        ("<p>On a <span class=tooltip>plinth<span class=tooltiptext>A block</span></span>.", ["On a plinth."]),
        ("<p>On a <a>plinth<span class=glossary-tooltip>A square block</span></a>.", ["On a plinth."]),
        ("<p>It stands <b>on a <span class=tooltip title=Block>low plinth</span></b>.", ["It stands on a low plinth."]),
        ("<p>Tides<span class='col-2 a11y-hidden'> of today</span>", ["Tides"]),
        ("<p>Tides<img alt=©️ src=a.png>", ["Tides©️"]),
        ("<div class=u-text--pre-line>a\nb</div><div class=preserve-lines>c\nd</div>", ["a", "b", "c", "d"]),
        ("<p>On a plinth.</p><div class=ttc><div class=ttdoc>A block</div></div>", ["On a plinth."]),
        ("<p>Prix : <span class=ttc>12,50 €</span>", ["Prix : 12,50 €"]),
        ("<p>On a plinth<span role=tooltip>A block</span>.", ["On a plinth."]),
        (
            "<div class=whitespace-pre-wrap>Open\n<b>Monday</b>\n<i>to  Friday</i></div>",
            ["Open", "Monday", "to Friday"],
        ),
        ("<div style='white-space: pre-line'>a\nb <i style='white-space:normal'>c\nd</i></div>", ["a", "b c d"]),
    ],
)
def test_inline_elements_read_as_they_are_shown(html, leaves):
    assert leaves_of(html) == leaves


@pytest.mark.parametrize("name", ["cm-content", "syntaxhighlighter", "strike"])
def test_a_class_round_an_article_makes_it_neither_code_nor_struck(name):
    assert leaves_of(f"<div class={name}><h1>Ferries</h1><p>One</p></div>") == ["Ferries", "One"]


def test_cells_after_the_end_of_a_row_start_the_next():
    nodes = page_of("<table><tr><td>a<td>b</tr><td>c<td>d</tr>\n<td>e<td>f</tr></table>").nodes
    assert [node.size for node in nodes if node.tag == "tr"] == [2, 2, 2]


def test_more_lines_than_a_page_may_have_are_refused():
    with pytest.raises(PageError, match="pieces of text"):
        leaves_of("<p class=pre-line>" + "a\n" * 600_001)
