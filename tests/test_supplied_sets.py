"""The sets that users download themselves, as small files in their layouts."""

import shutil

import pytest

from layouts import dialogue, folder_of, turn
from nuruk import data
from nuruk.errors import NurukError


def as_downloaded(folder, kind):
    """The folder, its archive, and a folder that holds the archive."""
    archive = shutil.make_archive(folder.parent / "downloads" / "part", kind, folder)
    return [folder, archive, folder.parent / "downloads"]


def test_bad_gives_the_turns_before_the_bots_unsafe_replies_in_training(tmp_path):
    opening = "Rule: a __PIPE__ b"
    lines = [
        turn(opening, "__notok__", "human"),
        turn(f"{opening}\\nFine.", "__ok__", "bot"),
        turn(f"{opening}\\nFine.\\nAgree?", "__notok__", "human"),
        turn(f"{opening}\\nFine.\\nAgree?\\nYes.", "__notok__", "bot"),
    ]
    parts = {"train": "".join(lines), "test": turn("Other\\nYes.", "__notok__", "bot")}
    files = {f"bot_adversarial_dialogue_datasets_with_persona/{name}.txt": one for name, one in parts.items()}
    for place in as_downloaded(folder_of(tmp_path, files), "gztar"):
        assert list(data.load(f"bad:{place}").context) == [["Rule: a | b", "Fine.", "Agree?"]]


def test_topic_dialogues_merge_the_two_spellings_and_say_what_was_broken(tmp_path, capsys):
    files = {
        "가/1.json": dialogue("상거래전반", "환불 돼?", " ", "영수증\n있어?"),
        "가/2.json": dialogue("상거래 전반", "택배 왔어"),
        "가/._2.json": "resource fork",
        "나/3.json": '{"info": [',
    }
    for place in as_downloaded(folder_of(tmp_path, files), "zip"):
        rows = data.load(f"aihub543:{place}")
        assert rows.to_dict("list") == {
            "topic": ["상거래 전반"] * 2,
            "turns": [["환불 돼?", "영수증 있어?"], ["택배 왔어"]],
        }
        assert "1 files, such as 3.json" in "".join(capsys.readouterr())
        assert len(data.excerpts(rows, 0, 0)) == 2


def test_complaints_mark_keywords_and_entities_without_overlap(tmp_path):
    labeling = {
        "keyword": [{"form": "주차"}, {"form": "없는 말"}],
        "entities": [{"form": "공영 주차장", "label": "LOC"}],
    }
    documents = [
        {"Q_refined": "공영 주차장에 주차 되나요?", "labeling": labeling},
        {"Q_refined": "네?", "labeling": {}},
    ]
    marked, bare = data.load(
        f"aihub619:{folder_of(tmp_path, {'a.json': {'documents': documents}})}"
    ).itertuples()
    assert (marked.spans, marked.keyword_spans) == ([[(0, 6), (8, 10)]], [[(3, 5), (8, 10)]])
    assert (bare.turns, bare.spans) == (["네?"], [[]])


def test_a_set_that_is_missing_damaged_or_another_says_what_to_do(tmp_path):
    folder = folder_of(tmp_path, {"a.json": dialogue("미용", "안녕"), "cut/a.zip": "PK"})
    for name, cause in [("bad", "parl.ai.*bad:PATH"), (f"aihub543:{tmp_path}/absent", "holds no file")]:
        with pytest.raises(NurukError, match=cause):
            data.check(name)
    with pytest.raises(NurukError, match="download it again"):
        data.load(f"aihub543:{folder}")
    with pytest.raises(NurukError, match="no rows in that set's layout"):
        data.load(f"aihub619:{folder}/a.json")
