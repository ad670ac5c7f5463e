import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from denoise.page.batch import PageBatch
from denoise.page.hints import Hint
from denoise.page.tags import CODES
from denoise.page.tree import parse_tree
from tests.pages import capture, tag_soup

XHTML = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">'


@given(st.lists(tag_soup, min_size=1, max_size=4), st.sampled_from(["", f"{XHTML}<head><title>t</title></head>"]))
def test_columns_describe_the_same_tree_as_lxml(pages, prologue):
    batch = PageBatch.of([capture(prologue + page) for page in pages])
    nodes = [node for each in batch.captures for node in parse_tree(each).iter()]
    index = {node: number for number, node in enumerate(nodes)}
    assert batch.elements.parent.tolist() == [index.get(node.getparent(), index[node]) for node in nodes]
    assert batch.elements.end.tolist() == [index[node] + len(list(node.iter())) for node in nodes]
    assert batch.elements.tag.tolist() == [CODES.get(node.tag, 0) for node in nodes]
    assert batch.hrefs.element.tolist() == [index[node] for node in nodes if "href" in node.attrib]


@given(tag_soup)
def test_inherited_sums_count_each_ancestor_once(page):
    elements = PageBatch.of([capture(page)]).elements
    assert elements.inherit((~elements.is_root).astype(int), np.add).tolist() == elements.depth.tolist()


@given(st.lists(tag_soup, min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_an_element_is_within_those_that_it_descends_from(pages, random):
    elements = PageBatch.of([capture(page) for page in pages]).elements
    chosen = np.array([random.random() < 0.2 for _ in range(len(elements))])
    assert elements.within(chosen).tolist() == elements.inherit(chosen, np.logical_or).tolist()


def test_text_that_looks_like_an_attribute_is_text():
    batch = PageBatch.of([capture('<p>write class="footer" here</p>')])
    assert not batch.elements.hints.any()


def test_hints_come_from_tags_roles_and_parts_of_class_names():
    batch = PageBatch.of([capture('<body class=sidebar><aside></aside><p role=navigation></p><p class="x shareBar2">')])
    assert batch.elements.hints.tolist() == [0, 0, Hint.SIDEBAR, Hint.MENU, Hint.SHARING]


def test_paths_ignore_digits_later_classes_inline_tags_and_the_class_of_body():
    pages = [
        '<body class="day"><div class="post-17 wide"><p>a</p></div>',
        '<body class="night"><div class="post-204"><font><p>b</p></font></div>',
        '<body><div class="comment-17"><p>c</p></div>',
        '<body><p><div class="post-17">d</div></p>',
    ]
    batch = PageBatch.of([capture(page) for page in pages])
    first, second, *others = batch.leaves.path.tolist()
    assert first == second
    assert len({first, *others}) == 3
    assert batch.path_of(batch.leaves.element[1]) == "body > div.post- > p"
