import gc

from hypothesis import given

from denoise.crawl.records import Capture
from denoise.page.hints import Hint
from denoise.page.nodes import Gap
from denoise.page.page import read_page
from denoise.page.tree import parse_tree
from tests.pages import capture, page_of, tag_soup


@given(tag_soup)
def test_nodes_describe_the_same_tree_as_lxml(html):
    nodes, elements = page_of(html).nodes, list(parse_tree(capture(html)).iter())
    index = {element: number for number, element in enumerate(elements)}
    for node, element in zip(nodes, elements, strict=True):
        assert (node.tag, node.parent) == (element.tag, index.get(element.getparent(), 0))
        assert (node.end - node.index, node.depth) == (len(list(element.iter())), len(list(element.iterancestors())))
        assert (node.has("href"), node.get("class")) == ("href" in element.attrib, element.get("class", ""))
        assert node.element.items() == element.items()


@given(tag_soup)
def test_a_node_has_the_pieces_and_the_leaves_that_are_in_it(html):
    page = page_of(html)
    for node in page.nodes:
        pieces = [piece for piece in page.pieces if node.holds(piece.node)]
        assert page.pieces[node.first_piece : node.end_piece] == pieces
        assert node.size == sum(len(piece.text.encode()) for piece in pieces)
        assert node.link_size == sum(piece.size for piece in pieces if piece.link)
        starting = [leaf for leaf in page.leaves if node.holds(page.pieces[leaf.first_piece].node)]
        assert page.leaves[node.first_leaf : node.end_leaf] == starting


@given(tag_soup)
def test_a_leaf_is_its_pieces(html):
    page = page_of(html)
    for leaf in page.leaves:
        first, *rest = pieces = page.pieces[leaf.first_piece : leaf.end_piece]
        assert leaf.text == first.text + "".join(" " * (piece.gap == Gap.SPACE) + piece.text for piece in rest)
        assert all(piece.leaf == leaf.index and leaf.text.startswith(piece.text, piece.start) for piece in pieces)


def test_a_node_can_be_read_after_its_page_is_gone():
    link = page_of("<p><a href=/ferry>Ferry</a>").nodes[-1]
    for _ in range(10):
        page_of("<p><a href=/other>Other</a>")
    assert (link.get("href"), link.start_tag()) == ("/ferry", '<a href="/ferry">')


def test_a_page_is_freed_without_the_garbage_collector():
    html = "<table><tr><td><a href=#n><sup>1</sup></a><pre>x</pre><div hidden class=tab-pane>y"
    page_of(html)
    gc.collect()
    gc.disable()
    try:
        page_of(html * 100)
        # lxml's parser leaves a few objects in a cycle.
        assert gc.collect() < 20
    finally:
        gc.enable()


def test_hints_come_from_tags_roles_and_parts_of_class_names():
    page = page_of('<body class=sidebar><aside></aside><p role=navigation></p><p class="x shareBar2">')
    assert [node.hints for node in page.nodes] == [0, 0, Hint.SIDEBAR, Hint.MENU, Hint.SHARING]


def test_paths_ignore_digits_later_classes_inline_tags_and_the_class_of_body():
    htmls = [
        '<body class="day"><div class="post-17 wide"><p>a</p></div>',
        '<body class="night"><div class="post-204"><font><p>b</p></font></div>',
        '<body><div class="comment-17"><p>c</p></div>',
        '<body><p><div class="post-17">d</div></p>',
    ]
    first, second, *others = (page_of(html).leaves[0].path for html in htmls)
    assert first == second
    assert len({first, *others}) == 3


def test_paths_keep_the_values_that_stored_profiles_have():
    leaves = page_of(
        '<div class="story-17 wide"><p>a</p></div><ul class="[&>li]:mt"><li id=internationalization>b'
    ).leaves
    assert [leaf.path for leaf in leaves] == [6397276591936410080, 13845466710488313917]


def test_a_path_for_people_is_one_line():
    page = page_of('<div class="\n\tpost-204\nwide"><font><p>b</p></font></div>')
    assert page.path_of(page.leaves[0].node) == "body > div.post- > p"


def test_a_page_can_be_cut_at_any_byte():
    html = b'<!DOCTYPE html><title>Tea</title><META name="a" content=b><p>Jasmine</p><!-- c --><meta charset="utf-8">'
    pages = [read_page(Capture("https://a.example/", html[:end])) for end in range(len(html))]
    for cut in (b"<!--", b" charset"):
        assert [leaf.text for leaf in pages[html.index(cut)].leaves] == ["Jasmine"]
