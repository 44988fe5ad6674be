"""Against a real server: llama.cpp, with a small base model that writes Korean from examples."""

import pytest

import korean_model
from nuruk import llm, text
from nuruk.errors import NurukError

KEY = "local-test-key"
QUESTIONS = (
    "날씨를 묻는 질문\n1. 오늘 서울에 비 와?\n2. 내일 부산은 추워?\n3. 주말에 제주도 바람 많이 불어?\n4."
)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with korean_model.served(tmp_path_factory.mktemp("llama"), "-c", "1024", "--api-key", KEY) as url:
        yield url


@pytest.fixture
def model(address, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    return llm.load("gemma", base_url=address, api_key_env="LLAMA_KEY", concurrency=4)


def test_it_writes_separate_korean_samples_that_are_reused(model):
    assert list(model.backend.check()) == ["gemma"]
    replies = model.generate([QUESTIONS] * 5, max_new_tokens=24, temperature=1, stop="\n")
    assert len({reply.text for reply in replies}) >= 4
    assert sum(text.language_of(reply.text) == "ko" for reply in replies) >= 4
    assert not any("\n" in reply.text for reply in replies)
    assert model.generate([QUESTIONS] * 7, max_new_tokens=24, temperature=1, stop="\n")[:5] == replies
    assert (model.last_counts["done"], model.last_counts["reused"]) == (2, 5)


def test_the_limit_holds_and_the_cut_off_item_is_dropped(model):
    (reply,) = model.generate([QUESTIONS], max_new_tokens=30, temperature=0)
    assert (reply.finish_reason, reply.completion_tokens) == ("length", 30)
    assert llm.parse_list(reply) == llm.parse_list(reply.text)[: len(llm.parse_list(reply))] != []


def test_a_prompt_over_the_context_length_fails_alone(model):
    long, short = model.generate([QUESTIONS * 40, QUESTIONS], max_new_tokens=4)
    assert (long.text, short.error) == (None, None)
    assert "context length" in long.error


def test_a_missing_key_stops_the_run(address, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(NurukError, match="key was refused"):
        llm.load("gemma", base_url=address).generate([QUESTIONS] * 20)
