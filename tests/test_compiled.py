import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import denoise
from denoise.compiled import why_slow

PACKAGE = Path(denoise.__file__).parent
# Prints the documents of the sample crawl, and of damaged copies of its pages.
CLEAN = """
import random, warnings
import denoise
from denoise.demo import sample_pages
from scripts.fuzz import damaged

chance = random.Random(1)
whole = [denoise.Page(page.url, page.html, page.content_type) for page in sample_pages()]
broken = [denoise.Page(f"{page.url}/x", damaged(page.html, chance), page.content_type) for page in whole]
warnings.simplefilter("ignore")
for document in denoise.clean_pages(whole) + denoise.clean_pages(broken):
    print(ascii(document))
"""

pytestmark = pytest.mark.skipif(why_slow() is not None, reason="denoise is not compiled")


def copy_of_package(folder, *left_out):
    shutil.copytree(PACKAGE, folder / "denoise", ignore=shutil.ignore_patterns("__pycache__", *left_out))
    shutil.copytree(Path(__file__).parent.parent / "scripts", folder / "scripts")
    return folder


def run_in(folder, program):
    return subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, text=True)


def test_documents_are_the_same_compiled_and_uncompiled(tmp_path):
    compiled = copy_of_package(tmp_path / "compiled")
    uncompiled = copy_of_package(tmp_path / "uncompiled", "*.so", "compiled.*.json")
    mode = "import denoise.page.walk as w, denoise.compiled as c; print(w.__file__[-3:], c.why_slow())"
    assert run_in(compiled, mode).stdout == ".so None\n"
    assert run_in(uncompiled, mode).stdout.startswith(".py denoise was installed without compiling")

    fast, slow = run_in(compiled, CLEAN), run_in(uncompiled, CLEAN)
    assert (fast.returncode, slow.returncode) == (0, 0), fast.stderr + slow.stderr
    assert len(fast.stdout.splitlines()) > 100
    assert fast.stdout.splitlines() == slow.stdout.splitlines()


def test_a_module_that_was_edited_after_compiling_does_not_run(tmp_path):
    with (copy_of_package(tmp_path) / "denoise/page/walk.py").open("a") as source:
        source.write("# An edit\n")
    assert "walk.py has changed since it was compiled" in run_in(tmp_path, "import denoise").stderr
