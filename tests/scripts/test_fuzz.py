from scripts.fuzz import CHECKS, failures


def test_damaged_input_breaks_nothing_and_stays_within_the_caps() -> None:
    assert list(failures(list(CHECKS), range(40))) == []
