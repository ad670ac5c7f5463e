"""What holds for either kind of target. The tests of each kind inherit these, and give the fixture `target`."""

import random
import shutil
from pathlib import Path

import pytest

from scripts.made_up_runs import Entry, write_run
from tests.search.targets import call, exported
from tests.spark.crawls import rows, site, write_warc

FORMAT_1 = Path(__file__).parents[1] / "store/format-1"
FERRY = Entry("https://a.example/ferry", "The electric ferries began trials.\n\nA café opens aboard.", "Ferry news")
REPOST = FERRY._replace(url="https://b.example/ferry", duplicate_of=FERRY.url)
TEA = Entry("https://c.example/tea", "福州茉莉花茶的价格上涨。\n\n会上，海外客商订了ＡＢ１２型iPhone包装。", "新茶上市")
CITY = Entry("https://c.example/city", "上海的茶馆很多，花园也多。", "城市")
LOGIC = Entry(
    "https://d.example/logic", 'Write NOT or NEAR in an e-mail, with a title: "so".\x1b[2J', "Logic\n\x1b[31m"
)
PAGES = [FERRY, REPOST, TEA, CITY, LOGIC]


def random_night(chance, before, night):
    """Each text has a word that no other has."""
    entries = {entry.url: entry for entry in before}
    for url in (f"https://{number % 3}.example/{number}" for number in chance.sample(range(30), 14)):
        event, old = chance.choice(["text", "text", "text", "title", "price", "copy", "delete"]), entries.get(url)
        if event == "text" or old is None:
            parts = [f"night{night} w{chance.randrange(10**9)} 花茶" for _ in range(chance.randint(1, 4))]
            entries[url] = Entry(url, "\n\n".join(parts), "Title", night=night)
        elif event == "title":
            entries[url] = old._replace(title=f"Title {chance.random()}", night=night)
        elif event == "price":
            entries[url] = old._replace(price=chance.choice([None, f"{chance.randrange(100)}.90"]), night=night)
        elif event == "copy":
            entries[url] = old._replace(duplicate_of=chance.choice([None, FERRY.url, TEA.url]))
        else:
            del entries[url]
    return list(entries.values())


class Promises:
    def test_only_the_difference_is_sent(self, target, tmp_path):
        first = write_run(tmp_path / "1", PAGES)
        edited = TEA._replace(text="龙井", night=1)
        # CITY has only been stored again.
        later = [REPOST._replace(duplicate_of=None), edited, CITY._replace(night=1), LOGIC]
        second = write_run(tmp_path / "2", later, outdated=[FERRY, TEA, CITY])
        assert target.sync(first) == (5, 0, 0)
        assert target.sync(second, "--dry-run") == (1, 1, 1)
        assert target.documents() == exported(first)
        assert target.sync(second) == (1, 1, 1)
        assert target.documents() == exported(second)
        assert (target.found("ferry"), target.found("茉莉")) == ([REPOST.url], [])
        assert target.sync(second) == (0, 0, 0)

    def test_a_price_that_changes_alone_is_sent(self, target, tmp_path):
        for night, price in enumerate(["19.90", "24.50", None]):
            assert target.sync(write_run(tmp_path / str(night), [TEA._replace(price=price, night=night)])) == (1, 0, 0)
            assert target.documents()[0][-4:-1] == ((float(price), "EUR", "InStock") if price else (None,) * 3)

    def test_a_dry_run_makes_no_target(self, target, tmp_path):
        assert target.sync(write_run(tmp_path / "1", PAGES), "--dry-run") == (5, 0, 0)
        assert call("search", target.location, "ferry").code == 4
        assert [file.name for file in tmp_path.iterdir()] == ["1"]

    def test_a_query_is_words_in_either_language_and_never_syntax(self, target, tmp_path):
        target.sync(write_run(tmp_path / "1", PAGES))
        expected = {
            **dict.fromkeys(["ELECTRIC ferry", "trial cafe", "news", '"ferry', "ferry*", "-ferry", "^ferry"], (FERRY,)),
            **dict.fromkeys(
                ["花茶", "莉", "茉莉花茶价格", "福州，上涨", "ab12", "ＡＢ１２", "iphone包装", "新茶"], (TEA,)
            ),
            **dict.fromkeys(["NOT", "or NEAR(", "title:", "e-mail", "\x00write\udcff"], (LOGIC,)),
            **dict.fromkeys(["ferry OR tea", "ferr*", "title:ferry", "mail-e", "", '" *', "海上", "🙂"], ()),
            **dict.fromkeys(["ｆｅｒｒｙ　ＮＥＷＳ", "“ferry”", "ferry -electric", "(ferry) & cafe?"], (FERRY,)),
            **dict.fromkeys(["《茉莉花茶》", "AB１２型", "iPhone 包装！", "茶 ab12"], (TEA,)),
            "上海": (CITY,),
            "茶": (CITY, TEA),
        }
        found = {query: target.found(query) for query in expected}
        assert found == {query: [page.url for page in pages] for query, pages in expected.items()}
        assert call("search", target.location, "word " * 100).code == 2

    def test_hits_are_ranked_and_show_the_match_as_plain_text(self, target, tmp_path):
        long = Entry("https://a.example/long", "Padding goes here. " * 60_000, "Long")
        aside = Entry("https://a.example/aside", "Much else is said. " * 50 + "Then a ferry came. " + "More. " * 50)
        headed = Entry("https://a.example/headed", "A lone headline\n\n" + "Then more words " * 30)
        target.sync(write_run(tmp_path / "1", [aside, long, headed, *PAGES]))
        best, other = target.search("ferry")
        assert (best[:2], other[:2]) == ([FERRY.title, FERRY.url], ["(no title)", aside.url])
        assert "Then a ferry came." in other[2]
        assert len(other[2]) < 200
        assert target.search("ferry", "--limit=1") == [best]
        assert "福州茉莉花茶的价格上涨。" in target.search("花茶")[0][2]
        assert "\x1b" not in "".join(target.search("logic")[0])
        assert target.search("lone")[0][2].startswith("A lone headline Then more")
        assert target.found("padding") == [long.url]

    def test_sections_are_found_by_themselves_and_can_be_turned_on_and_off(self, target, tmp_path):
        run = write_run(tmp_path / "1", [FERRY, REPOST, TEA._replace(has_sections=False)])
        target.sync(run)
        assert target.sync(run, "--sections") == (3, 0, 0)
        assert target.sections() == exported(run, "sections")
        assert target.search("cafe") == [[FERRY.title, f"{FERRY.url}#p1", "A café opens aboard."]]
        assert len(target.search("news")) == 1
        assert (target.found("electric cafe"), target.found("花茶")) == ([], [TEA.url])
        target.sync(run)
        assert (target.sections(), target.found("electric cafe")) == ([], [FERRY.url])

    def test_a_text_that_the_run_lacks_is_counted_and_kept(self, target, tmp_path):
        target.sync(write_run(tmp_path / "1", [FERRY, REPOST]))
        lacking = [REPOST._replace(night=None, duplicate_of=None), TEA._replace(night=None)]
        outcome = call("sync", write_run(tmp_path / "2", lacking), target.location)
        assert "2 searchable URLs have no stored text" in outcome.out
        assert target.found("ferry") == [REPOST.url]

    def test_a_run_of_another_chain_is_refused_unless_told(self, target, tmp_path):
        ours, other = write_run(tmp_path / "1", PAGES), write_run(tmp_path / "2", [TEA], chain="other")
        target.sync(ours)
        for stranger in (other, FORMAT_1):
            outcome = call("sync", stranger, target.location)
            assert (outcome.code, "--switch-chain" in outcome.err) == (7, True)
        assert target.documents() == exported(ours)
        assert target.sync(other, "--switch-chain") == (0, 4, 0)
        assert call("sync", ours, target.location).code == 7

    def test_a_run_without_documents_empties_the_target(self, target, tmp_path):
        empty = write_run(tmp_path / "0", [])
        assert target.sync(empty) == (0, 0, 0)
        target.sync(write_run(tmp_path / "1", PAGES))
        assert target.sync(empty) == (0, 5, 0)
        assert target.documents() == target.found("ferry") == []

    @pytest.mark.parametrize("options", [[], ["--sections"]], ids=["documents", "sections"])
    def test_random_nights_rollbacks_and_kills_end_equal_to_the_export(self, target, tmp_path, options):
        chance = random.Random(len(options))
        # A night that follows a rollback has the number, and so the `stored`, of the one that it replaces.
        history, deaths = [], 0
        for step in range(12):
            if len(history) > 1 and chance.random() < 0.3:
                del history[chance.randrange(1, len(history)) :]
            if not history or chance.random() < 0.8:
                before = history[-1][1] if history else []
                entries = random_night(chance, before, len(history))
                current = {(entry.url, entry.night) for entry in entries}
                outdated = [entry for entry in before if (entry.url, entry.night) not in current]
                history.append((write_run(tmp_path / str(step), entries, outdated=outdated), entries))
            run, entries = history[-1]
            if step % 4 == 0:
                deaths += target.sync_and_die(chance, run, *options)
            elif step == 11 or chance.random() < 0.8:
                target.sync(run, *options)
                assert target.sections() == (exported(run, "sections") if options else [])
                assert options or target.documents() == exported(run)
                hits = [url.partition("#")[0] for url in target.found("花茶")]
                assert hits == sorted(entry.url for entry in entries if not entry.duplicate_of)
        assert deaths >= 2

    @pytest.mark.spark
    def test_real_runs_from_an_old_format_on_and_back_again(self, denoise, target, tmp_path):
        assert target.sync(FORMAT_1) == (10, 0, 0)
        assert target.documents() == exported(FORMAT_1)
        assert call("sync", FORMAT_1, target.location, "--sections").code == 2
        pages = [*site("old.example", 2, day=2, edition=1), *site("new.example", 3, day=2)]
        (tmp_path / "takedowns").write_text("pair.example\n")
        options = ["--previous", FORMAT_1, "--set", f"feed.takedowns={tmp_path / 'takedowns'}"]
        outcome = denoise("run", write_warc(tmp_path / "2.warc.gz", pages), "-o", tmp_path / "2", *options)
        assert outcome.code == 0, outcome.err
        assert denoise("export", tmp_path / "2", "-o", tmp_path / "all").code == 0
        assert target.sync(shutil.move(tmp_path / "2", tmp_path / "moved"))[1] == 2
        held = {document[0]: document[-1] for document in target.documents()}
        assert held == {row["url"]: row["markdown"] for row in rows(tmp_path / "all")}
        target.sync(FORMAT_1)
        assert target.documents() == exported(FORMAT_1)

    @pytest.mark.spark
    def test_the_sample_is_found_in_both_languages_and_a_repost_only_once(self, target, sample_run):
        target.sync(sample_run)
        assert target.documents() == exported(sample_run)
        assert sum("Electric ferry begins trials" in title for title, _, _ in target.search("electric ferry")) == 1
        assert target.search("茉莉花茶")[0][1].endswith("/item/1019")
        target.sync(sample_run, "--sections")
        assert target.sections() == exported(sample_run, "sections")
