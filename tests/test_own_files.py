"""Labelled files as people save them."""

import json
import unicodedata
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from nuruk import data
from nuruk.cli import app
from nuruk.data import duplicates, grids
from nuruk.errors import NurukError

ROWS = [
    ("내일 비 와?", "날씨"),
    ("우산, 챙겨야 해?", "날씨"),
    ('"봄날" 틀어 줘', "음악"),
    ("똠얌꿍 맛집 찾아 줘", "검색"),
    ("다음 곡;\n부탁해", "음악"),
    ("가까운 약국 어디야", "검색"),
]
CLEAN = pd.DataFrame(ROWS, columns=["text", "label"])


def saved(folder, content, name="own.csv", encoding="utf-8"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return folder / name


def workbook(folder, **sheets):
    with xlsxwriter.Workbook(folder / "own.xlsx", {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return folder / "own.xlsx"


def pairs(file, **options):
    return list(data.read_table(file, **options).itertuples(index=False, name=None))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize(("separator", "ending"), [(",", "\n"), (";", "\r\n"), ("\t", "\r\n"), (",", "\r")])
def test_encodings_separators_and_line_ends_give_the_same_table(tmp_path, encoding, separator, ending):
    content = CLEAN.to_csv(index=False, sep=separator, lineterminator="\n").replace("\n", ending)
    pd.testing.assert_frame_equal(data.read_table(saved(tmp_path, content, encoding=encoding)), CLEAN)


@pytest.mark.parametrize(
    "header",
    [
        "문의 모음, 3월\n\n,\n Text ,LABEL",
        "sep=,\n문장,라벨",
        "작성자,지원팀\n\nutterance,intent",
        unicodedata.normalize("NFD", "문장,라벨"),
        "고객이 한 말,갈래",
        "작성자,지원팀\n문장,갈래",
        "문장\n문장,라벨",
    ],
)
def test_titles_and_other_headers_give_the_same_table(tmp_path, header):
    assert pairs(saved(tmp_path, f"{header}\n{CLEAN.to_csv(index=False, header=False)}")) == ROWS


def test_a_file_without_a_header_keeps_its_first_row(tmp_path):
    assert pairs(saved(tmp_path, CLEAN[["label", "text"]].to_csv(index=False, header=False))) == ROWS


def test_a_row_that_reads_like_a_header_drops_no_row_above_it(tmp_path):
    rows = [*ROWS, ("Review", "topic"), ("오늘 더워?", "날씨")]
    assert pairs(saved(tmp_path, pd.DataFrame(rows).to_csv(index=False, header=False))) == rows
    assert pairs(saved(tmp_path, "text,label\nsame,a\nsame,b\n")) == [("same", "a"), ("same", "b")]


def test_columns_are_found_among_ids_and_dates(tmp_path):
    rows = CLEAN.set_axis(["말", "갈래"], axis=1).assign(when=[f"2026-03-0{n + 1}" for n in range(6)])
    assert pairs(saved(tmp_path, rows.to_csv())) == ROWS


def test_columns_are_found_in_a_long_file_that_is_sorted_by_label(tmp_path):
    content = "said,kind\n" + "".join(f"sentence number {n},{n // 2500}\n" for n in range(5000))
    assert data.inspect_table(saved(tmp_path, content)).summary()["labels"] == {"0": 2500, "1": 2500}


def test_a_few_korean_words_in_cp949_and_western_accents_are_read_rightly(tmp_path):
    english = data.load("starter/weather.en")[["text", "label"]].set_axis(["문장", "라벨"], axis=1)
    table = data.inspect_table(saved(tmp_path, english.to_csv(index=False), encoding="cp949"))
    assert (table.text_column, table.language) == ("문장", "en")
    western = saved(tmp_path, "text,label\ncafé prices,a\nit’s £5,b\n", encoding="cp1252")
    assert pairs(western) == [("café prices", "a"), ("it’s £5", "b")]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("own.jsonl", lambda file: CLEAN.to_json(file, orient="records", lines=True)),
        ("own.json", lambda file: CLEAN.to_json(file, orient="records", lines=True)),
        ("own.json", lambda file: CLEAN.to_json(file, orient="records", indent=2)),
        ("own.json", CLEAN.to_json),
        ("own.json", lambda file: file.write_text(json.dumps({"v": 1, "data": CLEAN.to_dict("records")}))),
        ("own.parquet", CLEAN.to_parquet),
        (
            "OWN.XLSX",
            lambda file: workbook(file.parent, a=[["제목"], [], ["문장", "라벨"], *ROWS]).rename(file),
        ),
    ],
)
def test_every_format_gives_the_same_table(tmp_path, name, write):
    write(tmp_path / name)
    assert pairs(tmp_path / name) == ROWS


def test_what_looks_like_something_else_stays_as_typed(tmp_path):
    typed = [(word, word) for word in ("NA", "null", "007", "1.10", "1.1", "=1+1", "{0}")] + [("None", "nan")]
    assert pairs(saved(tmp_path, "text,label\n" + "".join(f"{a},{b}\n" for a, b in typed))) == typed
    assert pairs(workbook(tmp_path, a=[["text", "label"], *typed])) == typed
    numbers = saved(tmp_path, '{"text": "a", "label": 1.10}\n{"text": 7, "label": 2}', "own.jsonl")
    assert pairs(numbers) == [("a", "1.10"), ("7", "2")]
    assert pairs(workbook(tmp_path, a=[["text", "label"], ["a", 1], ["b", 2.5]])) == [
        ("a", "1"),
        ("b", "2.5"),
    ]


@pytest.mark.parametrize("second", ['"Yes" she said', 'it is 5"'])
def test_a_quote_in_an_unquoted_tab_separated_file_belongs_to_the_text(tmp_path, second):
    file = saved(tmp_path, f'text\tlabel\n"Hello\ta\n{second}\tb\n', "own.tsv")
    assert pairs(file) == [('"Hello', "a"), (second, "b")]


def test_a_label_merged_down_beside_its_texts_holds_for_all(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "own.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("C2", ["문장", "비 와?", "눈 와?", "노래 틀어"])
        sheet.write_column("B2", ["의도", "", "", "음악"])
        sheet.merge_range("B3:B4", "날씨")
    assert pairs(tmp_path / "own.xlsx") == [("비 와?", "날씨"), ("눈 와?", "날씨"), ("노래 틀어", "음악")]


def test_a_sheet_of_notes_is_passed_over_and_two_tables_need_a_choice(tmp_path):
    table = [["text", "label"], *ROWS]
    assert pairs(workbook(tmp_path, notes=[["Read me"]], rows=table, empty=[])) == ROWS
    file = workbook(tmp_path, march=table[:4], april=table)
    with pytest.raises(NurukError, match="'march', 'april' with --sheet"):
        data.read_table(file)
    assert pairs(file, sheet="april") == ROWS


def test_unclear_columns_are_listed_and_can_be_named(tmp_path):
    file = saved(tmp_path, CLEAN.rename(columns={"label": "intent"}).assign(category=list("aabbcc")).to_csv())
    with pytest.raises(NurukError, match="'intent', 'category' with --label-column"):
        data.read_table(file)
    assert pairs(file, label_column="Intent") == ROWS
    with pytest.raises(NurukError, match="no column 'topic'"):
        data.read_table(file, label_column="topic")


def test_check_reports_all_that_it_skipped_merged_or_doubts(tmp_path):
    lines = ['"Rain\ntoday?",Weather', "Snow?,weather ", "Any wind?,weather", "", "Play it,", ",music"]
    lines += ["Stop, please,music", "text,label", "Snow?,WEATHER", "Snow?,music"]
    file = saved(tmp_path, "\n".join(["text,label", *lines]))
    found = json.loads(CliRunner().invoke(app, ["check", str(file), "--json"]).stdout)
    warnings = found.pop("warnings")
    labels = {"weather": 4, "music": 1}
    assert found == {
        "rows": 5,
        "text_column": "text",
        "label_column": "label",
        "labels": labels,
        "language": "en",
    }
    facts = ["line 7: no label", "line 8: no text", "line 9: more cells", "line 10: the header again"]
    facts += ["'weather', 'Weather', 'WEATHER'", "kept: line 11", "lines 4/12", "not tested: 'music'"]
    assert [fact in warning for fact, warning in zip(facts, warnings, strict=True)] == [True] * 8


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("own.csv", "", "empty"),
        ("own.csv", "\n\n", "no rows"),
        ("own.csv", "text,label\n", "no rows"),
        ("own.csv", "text\nhello\nbye\n", "only one column"),
        ("own.csv", "text,label\na,x\nb,X\n", "every row has the label 'x'"),
        ("own.csv", 'text,label\na,x\n"b,y\nc,z\n', "quotes in line 3"),
        ("own.csv", bytes(range(256)), "not text"),
        ("own.csv", "text,label\ndon’t,a\nwon’t,b\n".encode("cp1252"), "save it as UTF-8"),
        ("own.csv", f"text,label\n{'a' * 20_001},x\nb,y\n", "line 2 is over the limit"),
        ("own.csv", "text,label\n" + "".join(f"a,{n}\n" for n in range(1001)), "limit is 1,000"),
        ("own.xlsx", "text,label\na,x\n", "workbook is damaged"),
        ("own.parquet", "text,label\na,x\n", "not a Parquet file"),
        ("own.jsonl", '{"text": "a", "label": "x"}\n{"text": "b"', "JSON at line 2"),
        ("own.jsonl", '{"text": "a", "label": ["x"]}\n{"text": "b", "label": "y"}', "line 1 holds a list"),
        ("own.jsonl", '{"text": "a", "label": "x"}\n{"text": "\\ud83d", "label": "y"}', "line 2 holds half"),
        ("own.json", "[1, 2]", "record 1 is not an object"),
        ("own.json", "[" * 100_000, "nested too deeply"),
        ("own.hwp", "x", "only files that end in"),
    ],
    ids=lambda value: repr(value)[:20],
)
@pytest.mark.parametrize("command", ["check", "augment"])
def test_a_bad_file_gets_one_line_that_names_the_cause(tmp_path, command, name, content, cause):
    out = ["--out", str(tmp_path / "out")] if command == "augment" else []
    done = CliRunner().invoke(app, [command, str(saved(tmp_path, content, name)), *out])
    assert (done.exit_code, done.stderr.count("\n"), (tmp_path / "out").exists()) == (2, 1, False)
    assert done.stderr.startswith(name)
    assert cause in done.stderr


def test_a_missing_file_and_a_zip_that_is_no_workbook_are_named(tmp_path):
    with pytest.raises(NurukError, match="No such file"):
        data.read_table(tmp_path / "absent.csv")
    with zipfile.ZipFile(tmp_path / "own.xlsx", "w") as archive:
        archive.writestr("notes.txt", "hello")
    with pytest.raises(NurukError, match="workbook is damaged"):
        data.read_table(tmp_path / "own.xlsx")


def test_files_past_the_limits_are_refused(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(NurukError, match="XFD1048576"):
        data.read_table(tmp_path / "far.xlsx")
    CLEAN.to_parquet(tmp_path / "own.parquet")
    files = [saved(tmp_path, CLEAN.to_csv()), saved(tmp_path, CLEAN.to_json(), "own.json")]
    monkeypatch.setattr(grids, "MAX_ROWS", 5)
    for file in [*files, tmp_path / "own.parquet", workbook(tmp_path, a=[["text", "label"], *ROWS])]:
        with pytest.raises(NurukError, match="more than 5 rows"):
            data.read_table(file)
    monkeypatch.setattr(grids, "MAX_BYTES", 10)
    with pytest.raises(NurukError, match="MB, which is the limit"):
        data.read_table(files[0])


@given(st.lists(st.text('ab,;"\n 가|', min_size=1).map(lambda middle: f"x{middle}y"), min_size=2, max_size=8))
def test_any_text_survives_a_csv_file(tmp_path_factory, texts):
    rows = pd.DataFrame({"text": texts, "label": [f"l{n % 2}" for n in range(len(texts))]})
    file = saved(tmp_path_factory.mktemp("own"), rows.to_csv(index=False))
    assert list(data.read_table(file).text) == texts


def test_near_duplicates_share_a_group_whichever_end_differs():
    texts = ["will it rain in Leeds today", "Will it rain in leeds today??", "so will it rain in leeds today"]
    texts += ["will it rain in leeds todays", "play some jazz", "ㅋㅋ", "!!", "??"]
    others = list(data.load("starter/weather.en").text)
    groups = duplicates.similar_groups(texts + others)[: len(texts)]
    assert list(pd.factorize(groups)[0]) == [0, 0, 0, 0, 1, 2, 3, 4]


def test_exported_texts_come_back_whole_from_both_files(tmp_path):
    texts = ["=1+1", "<r><t>a</t></r>", "http://example.org", "007", "a\x0bb", "_x0041_", "줄\n바꿈"]
    rows = pd.DataFrame({"text": texts, "label": list("+-+-+-+"), "line": range(7)})
    grown = rows[:1].assign(method="swap", model="", label_chance=0.5, novelty=0.1)
    data.export_augmented(rows[1:], grown, tmp_path, "en", {})
    for name in ("augmented.xlsx", "augmented.jsonl"):
        assert pairs(tmp_path / name) == list(zip(rows.text, rows.label, strict=True))


def test_any_notebook_takes_a_file_for_a_labelled_set(tmp_path):
    file = str(saved(tmp_path, CLEAN.to_csv()))
    assert list(data.load(file)) == ["text", "label", "group"]
    assert len(data.check(file)["own.csv"]) == 64
