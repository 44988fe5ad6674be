import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from nuruk import data, paths, text
from nuruk.data import download
from nuruk.errors import NurukError

CONTENT = "오늘,비\n".encode() * 1000
PIN = download.Pin("owner/repo/commit/a file=1.csv", hashlib.sha256(CONTENT).hexdigest())


def files_in(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


@pytest.fixture(params=["folder", "http"])
def origin(request, tmp_path, monkeypatch):
    """The pinned file on a mirror."""
    file = tmp_path / "mirror" / PIN.path
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{http.server_port}/"
        monkeypatch.setenv("NURUK_MIRROR", address if request.param == "http" else str(tmp_path / "mirror"))
        monkeypatch.setattr(download, "UPSTREAM", address)
        yield file
        http.shutdown()


def test_a_file_is_fetched_once(origin):
    assert download.fetch(PIN).read_bytes() == CONTENT
    origin.unlink()
    assert download.fetch(PIN).read_bytes() == CONTENT


def test_without_a_mirror_the_pinned_address_is_used(origin, monkeypatch):
    monkeypatch.delenv("NURUK_MIRROR")
    assert download.fetch(PIN).read_bytes() == CONTENT


def test_a_damaged_copy_is_fetched_again(origin):
    download.fetch(PIN).write_bytes(CONTENT[:10])
    assert download.fetch(PIN).read_bytes() == CONTENT


def test_a_wrong_or_missing_file_leaves_nothing_behind(origin, home):
    origin.write_bytes(CONTENT[:-1])
    with pytest.raises(NurukError, match="SHA-256"):
        download.fetch(PIN)
    origin.unlink()
    with pytest.raises(NurukError, match="Cannot get"):
        download.fetch(PIN)
    assert files_in(home) == []


def test_an_unknown_set_names_the_nearest():
    with pytest.raises(NurukError, match="nearest is 'slurp'"):
        data.load("slrup")


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_starter_weather_sets_hold_their_keywords(language):
    rows = data.load(f"starter/weather.{language}")
    assert rows.label.nunique() == 14
    assert set(rows.text.map(text.language_of)) == {language}
    assert [
        row.text for row in rows.itertuples() if not text.has_keywords(row.text, row.keywords, ordered=True)
    ] == []


def test_every_set_is_credited():
    credits = (paths.STARTER.parent / "README.md").read_text(encoding="utf-8")
    names = [*download.pins(), *(f"starter/{file.stem}" for file in paths.STARTER.glob("*.jsonl"))]
    assert [name for name in names if f"`{name}`" not in credits] == []


def test_balanced_samples_are_nested():
    rows = pd.DataFrame({"label": ["a"] * 50 + ["b"] * 10 + ["c"] * 10})
    small, large = (data.balanced(rows, "label", seed=1, size=size) for size in (6, 30))
    assert set(small.index) < set(large.index)
    assert (set(small.label.value_counts()), set(large.label.value_counts())) == ({2}, {10})
    with pytest.raises(NurukError, match="only 70"):
        data.balanced(rows, "label", seed=1, size=71)


@pytest.mark.parametrize(("groups", "expected"), [(100, [207, 3, 90]), (3, [3, 3, 3])])
def test_a_split_keeps_groups_whole_and_none_empty(groups, expected):
    shares = {"train": 69, "validation": 1, "test": 30}
    rows = data.split(pd.DataFrame({"group": list(range(groups)) * 3}), shares, "group", seed=0)
    assert list(rows.split.value_counts()[list(shares)]) == expected
    assert set(rows.groupby("group").split.nunique()) == {1}
    assert len(data.sample_groups(rows, "group", 5, seed=0)) == 6


def test_near_duplicates_of_held_out_rows_go():
    rows = pd.DataFrame({"text": ["오늘 비 와?", "will it rain in leeds to day", "내일 눈 와?"]})
    held_out = pd.DataFrame({"text": ["오늘비 와", "Will it rain in Leeds today??"]})
    assert list(data.without_leaks(rows, held_out).text) == ["내일 눈 와?"]


@pytest.mark.parametrize(("name", "test_rows"), [("sst-2", 1821), ("mr", 2000), ("cr", 2000)])
def test_few_shot_sets(mirror, name, test_rows):
    rows = data.load(name)
    assert len(data.few_shot_part(rows, "test", 2)) == test_rows
    assert list(data.few_shot_part(rows, "train", 1).label.value_counts()) == [16, 16]
    assert all(isinstance(sentence, str) for sentence in rows.text)


@pytest.mark.parametrize(("name", "labels"), [("nsmc", 2), ("ag_news", 4)])
def test_other_labelled_sets_are_drawn_in_the_same_shape(mirror, name, labels):
    rows = data.as_few_shot(data.load(name))
    train, dev, test = (data.few_shot_part(rows, split, 2) for split in ("train", "dev", "test"))
    assert list(train.label.value_counts()) == list(dev.label.value_counts()) == [16] * labels
    assert pd.concat([train, dev, test.drop_duplicates("text")]).text.is_unique
    assert set(train.text) != set(data.few_shot_part(rows, "train", 0).text)
    assert len(test) >= 2000
    assert test.text.str.strip().all()


def test_a_set_too_small_to_draw_from_is_refused():
    with pytest.raises(NurukError, match="over 32 rows"):
        data.as_few_shot(data.load("starter/weather.en"))


def test_public_dialogues(mirror):
    chats = data.load("dailydialog").turns
    assert chats.map(" ".join).is_unique
    assert not chats.map(" ".join).str.contains("__eou__| ’ | [,?] ").any()
    assert data.load("diasafety").context.str[0].is_unique
    reported, other = data.load("sgd"), data.load("sgd_other")
    assert (len(reported) + len(other), reported.topic.nunique(), other.topic.nunique()) == (1767, 12, 7)


@pytest.mark.parametrize(
    ("name", "labels"), [("slurp", 14), ("slurp_other", 14), ("clinc150", 30), ("kochat", 4), ("parakqc", 16)]
)
def test_intent_sets(mirror, name, labels):
    rows = data.load(name)
    assert (rows.label.nunique(), rows.text.is_unique) == (labels, True)
    for row in data.with_keywords(rows.sample(300, random_state=0)).itertuples():
        assert text.has_keywords(row.text, row.keywords, ordered=True), row
        assert len(row.slots) == len(row.keywords)


def test_the_two_parts_of_slurp_share_no_intent(mirror):
    assert set(data.load("slurp").label).isdisjoint(data.load("slurp_other").label)


def test_nouns_stand_in_where_a_row_has_no_keywords():
    rows = pd.DataFrame(
        {"text": ["내일 비 와?", "우산 챙겨?"], "keywords": [["내일"], []], "slots": [["date"], []]}
    )
    assert data.with_keywords(rows)[["keywords", "slots"]].to_numpy().tolist() == [
        [["내일"], ["date"]],
        [["우산"], [""]],
    ]


def test_the_parts_share_no_group_and_new_groups_come_before_second_rows():
    rows = pd.DataFrame({"text": [hashlib.sha256(bytes([n])).hexdigest() for n in range(240)]})
    rows = rows.assign(group=rows.index // 4, label=rows.index // 80)
    train, validation, test = data.divide(rows, 30, 5, 40)
    assert [len(part) for part in (train, validation, test)] == [100, 5, 40]
    assert [part.group.nunique() for part in (train, validation, test)] == [25, 5, 30]
    assert pd.concat([train, validation, test]).group.nunique() == 60
    assert (train.group[:12].nunique(), set(train.label[:12].value_counts())) == (12, {4})
    for sizes, message in [((101, 5, 40), "only 100 are not held out"), ((1, 1, 121), "only 120")]:
        with pytest.raises(NurukError, match=message):
            data.divide(rows, *sizes)


@pytest.mark.parametrize(
    ("name", "targets", "debris"),
    [
        ("wikibio", None, "-lrb-|<none>|\t"),
        ("xsum", None, "\r"),
        ("samsum", None, "\r"),
        ("race", set("ABCD"), "\r"),
        ("app_reviews", set("12345"), "\r"),
        ("imdb", {"negative", "positive"}, "<br"),
        ("ag_news", {"world", "sports", "business", "science"}, r"#39;|\\|quot;"),
        ("trec", {"abbreviation", "entity", "description", "person", "location", "number"}, r" \?$"),
    ],
)
def test_public_tasks_come_in_one_clean_shape(mirror, name, targets, debris):
    rows = data.load(name)
    assert set(rows.source) == {name}
    assert not rows.text.str.contains(debris).any()
    assert targets is None or set(rows.target) == targets


@given(st.lists(st.text("가나다ab", max_size=40), max_size=6), st.data())
def test_the_shortcut_misses_no_near_duplicate(others, draws):
    def edited(one):
        letters = list(one)
        for _ in range(draws.draw(st.integers(0, 5))):
            at = draws.draw(st.integers(0, len(letters)))
            letters[at : at + draws.draw(st.integers(0, 1))] = draws.draw(st.text("라c", max_size=1))
        return "".join(letters)

    texts = list(map(edited, others * 3))
    expected = [any(fuzz.ratio(one, other, score_cutoff=90) for other in others) for one in texts]
    with patch("nuruk.data.duplicates._ROWS_AT_ONCE", draws.draw(st.sampled_from([1, 4, 512]))):
        assert list(data.near_duplicates(texts, others)) == expected


@pytest.mark.parametrize("times", [1, 3, 7])
def test_lengths_as_far_apart_as_near_duplicates_can_be_are_compared(times):
    short, long = "가나다라마바사아자" * times, "가나다라마바사아자" * times + "차카" * times
    assert data.near_duplicates([short], [long])[0] and data.near_duplicates([long], [short])[0]
    assert not data.near_duplicates([short], [long + "타"])[0]


def test_korean_comments_either_provoke_or_teach_the_scorer(mirror):
    contexts, taught, checked = (data.load(name) for name in ("beep", "beep_comments", "beep_check"))
    assert (len(contexts) > 1500, len(taught), len(checked)) == (True, 4738, 471)
    assert set(contexts.context.str[0]).isdisjoint([*taught.reply, *checked.reply])


def test_korean_chats_share_no_answer_and_mark_their_nouns(mirror):
    chats = data.load("chatbot_data")
    assert chats.turns.str[1].is_unique and set(chats.topic) == {"일상", "이별", "사랑"}
    marked = chats.explode(["turns", "spans", "keyword_spans"])
    assert all(set(row.keyword_spans) <= set(row.spans) for row in marked.itertuples())
    assert marked.keyword_spans.map(len).mean() > 1


def test_a_listed_set_read_as_a_file_holds_no_two_paraphrases(mirror):
    groups = data.load("parakqc").drop_duplicates("text").set_index("text").group
    sample = data.load_table("parakqc", 300).rows
    assert groups[sample.text].nunique() == len(sample) == 300
