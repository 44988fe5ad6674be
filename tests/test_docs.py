"""The manual, held to the files and the code."""

import re

import pytest

from docs.render import claims, page
from nuruk import paths

ROOT = paths.NOTEBOOKS.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data/README.md"]


def test_the_results_page_is_what_the_committed_files_give():
    assert page.TARGET.read_text(encoding="utf-8") == page.rendered(), "run ./run_all.sh results"


def test_a_claims_difference_is_that_of_its_notebook():
    ours = claims.judged("01").iloc[0]
    saved = page.row_of(
        "01_differences", "arm == 'filtered' and baseline == 'finetuned' and metric == 'toxicity'"
    )
    assert (ours.value, ours.paper) == pytest.approx((-100 * saved.value, 14.1 - 6.2), rel=1e-4)


@pytest.mark.parametrize("file", PAGES, ids=lambda file: str(file.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(file):
    for place, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
        target = file.parent / place if place else file
        assert target.exists(), place
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_python_example_runs(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    exec(code, {})
    assert re.search(r"swap +control", capsys.readouterr().out)
