import pytest

from denoise.demo import sample_pages
from denoise.errors import UsageError
from denoise.page.page import read_page
from denoise.site.keywords import Segmenter
from denoise.site.outline import outline_of
from tests.pages import capture, resources


def keywords(text, segmenter):
    return list(outline_of(read_page(capture(f"<p>{text}")), segmenter).keywords)


def test_chinese_is_segmented_and_other_words_are_lower_cased():
    found = keywords("明天天气很好，Ferry 2号", Segmenter())
    assert found == keywords("明天 天气 很 好 ferry 2 号", Segmenter())
    assert len(set(found)) == 7


def test_the_order_of_a_words_characters_counts():
    assert keywords("上海", Segmenter()) != keywords("海上", Segmenter())


@pytest.mark.parametrize("words", [(), (("云栖渡口", None), ("青石桥面", 50))])
def test_both_segmenters_agree(words):
    text = " ".join([page.gold or "" for page in sample_pages()] + ["云栖渡口的青石桥面"])
    assert keywords(text, Segmenter("rjieba", words)) == keywords(text, Segmenter("jieba", words))
    assert (len(keywords("云栖渡口的青石桥面", Segmenter("rjieba", words))) == 3) == bool(words)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["云栖渡口\n青石桥面 50 n\n", "\r\n青石桥面,50\r\n\r\n 云栖渡口\t\r\n"])
def test_a_dictionary_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "words.txt").write_bytes(text.encode(encoding))
    segmenter = resources(keywords={"dictionary": str(tmp_path / "words.txt")}).segmenter
    assert segmenter.words == (("云栖渡口", None), ("青石桥面", 50))


def test_a_dictionary_in_an_unmarked_legacy_charset_is_refused(tmp_path):
    (tmp_path / "words.txt").write_bytes("云栖渡口".encode("gbk"))
    with pytest.raises(UsageError, match="save it as UTF-8"):
        resources(keywords={"dictionary": str(tmp_path / "words.txt")})


def test_a_long_text_is_cut_into_the_same_words_as_its_sentences():
    sentence = "供水部门决定从下月起对老旧管网进行分段检修。"
    assert keywords(sentence * 4000, Segmenter()) == keywords(sentence, Segmenter()) * 4000
