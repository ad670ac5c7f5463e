from denoise.page.page import read_page
from denoise.site.keywords import Segmenter
from denoise.site.outline import outline_of
from tests.pages import capture


def outline(html, is_rough=False):
    return outline_of(read_page(capture(html)), Segmenter(), is_rough)


def test_hashes_stay_as_stored_runs_have_them():
    """If this fails, tonight's pages no longer match last night's profiles: raise FORMAT, and migrate."""
    found = outline('<body><div class="story-1"><p>Ferry 渡轮')
    assert [*found.paths, *found.endings, *found.texts, *found.sizes] == [1489482026, 3083246528, 1480422974, 12]
    assert sorted(found.keywords) == [1019251836, 1568439415]


def test_long_words_with_the_same_ends_are_different_keywords():
    found = outline("<p>перемещение<p>переселение")
    assert len(set(found.keywords)) == len(set(found.texts)) == 2
