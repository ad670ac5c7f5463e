from datetime import UTC, datetime

import pytest

from denoise.crawl.robots import ALWAYS, barred_from
from denoise.demo.warc import response_record
from tests.crawl.files import read_all, saved


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("NoIndex, follow", ALWAYS),
        ("none", ALWAYS),
        ("robots: noindex", ALWAYS),
        ("max-image-preview: none", None),
        ("otherbot: nofollow, noindex", None),
        ("otherbot: unavailable_after: 2020-01-01", None),
        ("nofollow\notherbot: noindex", None),
        ("unavailable_after: 25 Jun 2030 15:00:00 PST", datetime(2030, 6, 25, 23, tzinfo=UTC)),
        ("unavailable_after: Tuesday, 25-Jun-30 15:00:00 GMT, nofollow", datetime(2030, 6, 25, 15, tzinfo=UTC)),
        ("unavailable_after: Tue, 25 Jun 2030 15:00:00 GMT, noindex", ALWAYS),
        ("unavailable_after:2030-06-25T15:00:00Z", datetime(2030, 6, 25, 15, tzinfo=UTC)),
        ("unavailable_after: 2030-06-25t15:00:00+02:00", datetime(2030, 6, 25, 13, tzinfo=UTC)),
        ("unavailable_after: 25 Jun 2030", datetime(2030, 6, 25, tzinfo=UTC)),
        ("unavailable_after: soon", None),
    ],
)
def test_rules_for_all_robots_say_when_a_page_leaves_the_results(rules, expected):
    assert barred_from(rules) == expected


def test_a_crawlers_name_in_one_header_does_not_reach_into_the_next(tmp_path):
    headers = {"X-Robots-Tag": "otherbot: nofollow", "x-robots-tag": "noindex"}
    (capture,) = read_all(saved(tmp_path, response_record("https://a.example/", b"<p>", headers=headers)))
    assert barred_from(capture.robots) == ALWAYS
