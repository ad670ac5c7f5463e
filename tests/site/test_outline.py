from denoise.site.outline import Outlines
from denoise.store.layout import FORMAT
from tests.pages import capture, parsed


def test_hashes_stay_as_stored_runs_have_them():
    """If this fails, tonight's pages no longer match last night's profiles: raise FORMAT, and migrate."""
    outlines = Outlines.from_column(parsed([capture('<body><div class="story-1"><p>Ferry 渡轮')])["outline"])
    assert FORMAT == 1
    assert outlines.leaves[["path", "ending", "text", "size"]].tolist() == [(1489482026, 3083246528, 1480422974, 12)]
    assert outlines.keywords["key"].tolist() == [1019251836, 1568439415]
