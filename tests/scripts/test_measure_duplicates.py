import re

import pytest

from denoise.config import Config
from scripts.measure_duplicates import EDITS, measure


@pytest.mark.spark
@pytest.mark.usefixtures("spark")
def test_edited_copies_are_found_and_decoys_are_not(capsys):
    texts = {f"text{text}": " ".join(f"t{text}w{word}" for word in range(500)) for text in range(10 * len(EDITS))}
    measure(texts, Config())
    recall, precision = re.search(r"all .* recall (\S+)\n.* precision (\S+)", capsys.readouterr().out).groups()
    assert float(recall) >= 0.95
    assert float(precision) >= 0.99
