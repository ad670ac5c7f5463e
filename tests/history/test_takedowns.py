import pytest

from denoise.errors import UsageError
from denoise.history.takedowns import Takedowns

LINES = ["https://a.example/新闻/1", "b.example/private/*", "C.example", "*.d.example", "https://渡轮.example/"]
COVERED = [
    "http://www.a.example:8080/%E6%96%B0%E9%97%BB/1/#top",
    "https://b.example/private/",
    "https://b.example/private/a?b",
    "https://www.c.example",
    "https://c.example?page=2",
    "https://d.example/1",
    "https://deep.below.d.example/1",
    f"https://{'渡轮'.encode('idna').decode()}.example/",
]
SPARED = [
    "https://a.example/新闻/12",
    "https://a.example/新闻/1?page=2",
    "https://b.example/privateer",
    "https://blog.c.example/",
    "https://c.example.org/",
    "https://odd.example/",
    "https://渡轮.example/1",
    "https://other.example/?from=c.example",
]


def loaded(tmp_path, content):
    (tmp_path / "list.txt").write_bytes(content)
    return Takedowns.load(str(tmp_path / "list.txt"))


def test_urls_prefixes_and_hosts_cover_every_spelling_and_nothing_else():
    assert [url for url in COVERED + SPARED if Takedowns.of(LINES).cover(url)] == COVERED


def test_a_longer_prefix_does_not_hide_a_shorter_one():
    assert Takedowns.of(["a.example/a*", "a.example/ab*"]).cover("https://a.example/ac")


@pytest.mark.parametrize(
    "content",
    [
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode("utf-16"),
        "\n".join(["Takedowns for March", "", "URL", *(f' "{line}";' for line in reversed(LINES))]).encode(),
        "\n".join(["# From legal", *(f"{line}\t# a court order" for line in LINES)]).encode(),
        "\n".join(LINES).replace("https://a.example", "HTTPS://WWW.A.EXAMPLE").encode(),
    ],
)
def test_a_list_as_people_save_it_is_the_same_list(tmp_path, content):
    assert loaded(tmp_path, content) == Takedowns.of(LINES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a.example\nb.example c.example", "line 2"),
        (b"url,reason\nhttps://a.example/1,court", "line 1"),
        (b"a.example/*/draft", "only at the end"),
        (b"*", "line 1"),
        (b"a.example\n/news/1", "line 2"),
        (b"/news/1\na.example", "line 1"),
        (b"nothing of use", "line 1"),
        (b"a.example\n\0\0\0\0", "damaged"),
        ("https://a.example/新闻".encode("gbk"), "charset"),
    ],
)
def test_a_line_that_could_be_misread_is_refused(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        loaded(tmp_path, content)


def test_an_empty_list_covers_nothing(tmp_path):
    assert not loaded(tmp_path, b"\r\n").cover("https://a.example/")
