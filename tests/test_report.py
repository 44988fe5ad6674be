import io
import warnings

import pandas as pd

from nuruk import progress, report


def test_hangul_and_dollar_signs_are_drawn_as_text():
    rows = pd.DataFrame(
        [{"dataset": "날씨", "metric": "정확도", "arm": r"$\비$", "value": -1, "low": -2, "high": 0}]
    )
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # a missing glyph is only a warning
        report.plot_arms(rows, "한글 제목").savefig(picture, format="png")
    assert picture.getvalue().startswith(b"\x89PNG")


def test_a_table_of_examples_escapes_its_texts():
    page = report.in_full(
        pd.DataFrame({"text": ["<script>x</script>", None], "keywords": [["<b>"], []]})
    ).data
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page


def test_only_the_outermost_progress_bar_shows():
    with progress.bar("outer", 1) as outer, progress.bar("inner", 1) as inner:
        assert (outer.disable, inner.disable) == (False, True)
    with progress.bar("next", 1) as following:
        assert not following.disable


def test_a_mean_has_a_standard_error_only_with_several_seeds():
    results = pd.DataFrame({"arm": ["a", "a", "b"], "dataset": "d", "value": [0.8, 0.9, 0.5]})
    assert list(report.mean_and_error(results, "arm", "dataset").d) == ["85.0 ± 5.0", "50.0"]
