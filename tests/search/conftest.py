import pytest

pytest.register_assert_rewrite("tests.search.promises", "tests.search.targets")
