from denoise.pipeline.study import study
from denoise.site.outline import Outlines
from tests.pages import capture, toolkit


def test_hashes_stay_as_stored_runs_have_them():
    """If this fails, tonight's pages no longer match last night's profiles: raise FORMAT, and migrate."""
    [page] = study([(capture('<body><div class="story-1"><p>Ferry 渡轮'), False)], None, toolkit())
    outlines = Outlines.from_bytes([page.row["outline"]])
    assert outlines.leaves[["path", "ending", "text", "size"]].tolist() == [(1489482026, 3083246528, 1480422974, 12)]
    assert outlines.keywords["key"].tolist() == [1019251836, 1568439415]
