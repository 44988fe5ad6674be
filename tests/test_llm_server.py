"""Talking to a server, with faults from the mock."""

import asyncio
import json
import random
import socket
import time
from collections import Counter
from email.utils import formatdate

import pandas as pd
import pytest
from aiohttp import web

from mock_server import MockServer, completion, echo, error, prompt_of
from nuruk import llm
from nuruk.augment import keyword_dialogue
from nuruk.errors import NurukError
from nuruk.llm import faults

KEY = "sk-test-0123456789abcdef"
PROMPTS = [f"prompt {number}" for number in range(20)]


def connect(server, **options):
    return llm.load("mock", base_url=server.url, **options)


def texts(replies):
    return [reply.text for reply in replies]


def first_time(fault):
    """Answer each prompt with `fault` once, and properly after that."""
    seen = Counter()

    def answer(body):
        seen[prompt_of(body)] += 1
        return fault() if seen[prompt_of(body)] == 1 else echo(body)

    return answer


def test_replies_keep_the_order_of_the_prompts(server):
    async def later_ones_first(body):
        await asyncio.sleep(0.2 - int(prompt_of(body).split()[1]) / 100)
        return echo(body)

    server.answer = later_ones_first
    assert texts(connect(server).generate(PROMPTS)) == PROMPTS


def test_a_repeated_prompt_gets_separate_samples_that_are_reused(server):
    server.answer = lambda body: completion(str(body["seed"]))
    five = texts(connect(server).generate(["same"] * 5, temperature=1))
    assert len(set(five)) == 5
    assert texts(connect(server).generate(["same"] * 5, temperature=1)) == five
    assert len(server.bodies) == 5
    assert texts(connect(server).generate(["same"] * 7, temperature=1))[:5] == five
    assert len(server.bodies) == 7
    assert not any("n" in body for body in server.bodies)


def test_a_repeated_greedy_prompt_is_asked_once(server):
    assert texts(connect(server).generate(["same"] * 3, temperature=0)) == ["same"] * 3
    assert len(server.bodies) == 1


@pytest.mark.parametrize("change", [{"seed": 1}, {"temperature": 0.2}, {"top_p": 0.5}, {"stop": "\n"}])
def test_a_changed_option_is_sent_and_never_answered_from_the_store(server, change):
    connect(server).generate(["a"])
    connect(server).generate(["a"], **change)
    ((name, _),) = change.items()
    assert server.bodies[1][name] != server.bodies[0].get(name)


def counting(body):
    wanted, limit = int(prompt_of(body)), body.get("max_tokens") or body["max_completion_tokens"]
    return completion("x" * min(wanted, limit), "length" if wanted > limit else "stop", min(wanted, limit))


def test_only_cut_off_replies_are_repeated_under_a_higher_limit(server):
    server.answer = counting
    model = connect(server)
    assert [r.finish_reason for r in model.generate(["3", "12"], max_new_tokens=8)] == ["stop", "length"]
    assert texts(model.generate(["3", "12"], max_new_tokens=16)) == ["x" * 3, "x" * 12]
    assert [prompt_of(body) for body in server.bodies[2:]] == ["12"]
    assert texts(model.generate(["3", "12"], max_new_tokens=8)) == ["x" * 3, "x" * 8]
    assert len(server.bodies) == 3
    assert texts(model.generate(["3", "12"], max_new_tokens=2)) == ["xx", "xx"]


HOLLOW = {
    "null content": lambda: completion(None),
    "blank content": lambda: completion(" "),
    "no choices": lambda: web.json_response({"choices": []}),
    "an error object": lambda: web.json_response({"error": {"message": "upstream"}}),
    "html": lambda: web.Response(text="<html>Sign in</html>", content_type="text/html"),
    "broken json": lambda: web.Response(text='{"choices": [', content_type="application/json"),
    "500": lambda: error(500),
    "dropped connection": lambda: None,
}


@pytest.mark.parametrize("fault", HOLLOW.values(), ids=HOLLOW)
def test_a_passing_fault_is_retried(server, fault):
    server.answer = first_time(fault)
    assert texts(connect(server).generate(PROMPTS)) == PROMPTS


@pytest.mark.parametrize("fault", HOLLOW.values(), ids=HOLLOW)
def test_a_lasting_fault_fails_its_row_and_is_tried_again_next_run(server, fault):
    server.answer = lambda body: fault() if prompt_of(body) == "bad" else echo(body)
    good, bad = connect(server, attempts=3).generate(["good", "bad"])
    assert (good.text, bad.text, bad.finish_reason, len(server.bodies)) == ("good", None, "error", 4)
    assert bad.error
    server.answer = echo
    assert texts(connect(server).generate(["good", "bad"])) == ["good", "bad"]
    assert len(server.bodies) == 5


def test_a_429_pauses_the_whole_run_for_as_long_as_told(server):
    async def answer(body):
        if len(server.bodies) == 4:
            return error(429, Retry_After="1")
        await asyncio.sleep(0.3)
        return echo(body)

    server.answer = answer
    assert texts(connect(server, concurrency=4).generate(PROMPTS[:8])) == PROMPTS[:8]
    assert server.times[4] - server.times[3] >= 1


def test_retry_after_may_be_a_date_or_nonsense():
    assert faults.read_error(429, "", formatdate(time.time() + 60, usegmt=True)).wait == pytest.approx(
        60, abs=5
    )
    assert faults.read_error(429, "", "soon").wait is None


def test_a_stall_holds_up_no_other_row_and_is_retried(server):
    async def answer(body):
        if len(server.bodies) == 1:
            await asyncio.sleep(60)
        return echo(body)

    server.answer = answer
    assert texts(connect(server, concurrency=2, timeout=2).generate(PROMPTS)) == PROMPTS
    asked = [prompt_of(body) for body in server.bodies]
    assert (sorted(asked[:-1]), asked[-1]) == (sorted(PROMPTS), asked[0])


def test_no_more_requests_are_in_flight_than_asked(server):
    flying = Counter()

    async def answer(body):
        flying["now"] += 1
        flying["most"] = max(flying["most"], flying["now"])
        await asyncio.sleep(0.1)
        flying["now"] -= 1
        return echo(body)

    server.answer = answer
    connect(server, concurrency=5).generate(PROMPTS)
    assert flying["most"] == 5


def test_every_row_survives_a_mix_of_faults(server):
    chance = random.Random(0)
    kinds = [lambda: error(429, Retry_After="0.02"), HOLLOW["500"], HOLLOW["null content"], None]

    def answer(body):
        (fault,) = chance.choices(kinds, [10, 3, 1, 86])
        return fault() if fault else echo(body)

    server.answer = answer
    prompts = [str(number) for number in range(500)]
    assert texts(connect(server, concurrency=64).generate(prompts)) == prompts


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (lambda: error(401, "Incorrect API key"), "key was refused"),
        (lambda: error(400, "API key not valid."), "key was refused"),
        (lambda: error(404, "The model `mock` does not exist", "model_not_found"), "unknown model"),
        (lambda: error(400, "model 'mock' not found"), "unknown model"),
        (lambda: error(429, "Check your plan", "insufficient_quota"), "quota"),
        (lambda: error(429, Retry_After="86400"), "wait of 1440 minutes"),
        (lambda: error(400, "Unsupported value: 'temperature' does not support 0.7"), "accept temperature"),
        (lambda: error(307, Location="/elsewhere"), "wrong base_url"),
    ],
)
def test_a_fault_that_no_retry_mends_stops_the_run_at_once(server, response, cause):
    server.answer = lambda body: response()
    with pytest.raises(NurukError, match=cause):
        connect(server, concurrency=4).generate(PROMPTS)
    assert len(server.bodies) <= 4


def test_nothing_listening_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        model = llm.load("mock", base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with pytest.raises(NurukError, match="is it listening"):
            model.generate(PROMPTS)


def test_a_server_that_dies_stops_the_run_and_keeps_what_was_done(server):
    server.answer = lambda body: echo(body) if len(server.bodies) <= 10 else error(503)
    prompts = [str(number) for number in range(1000)]
    with pytest.raises(NurukError, match="rows in a row failed"):
        connect(server, attempts=2).generate(prompts)
    server.answer = echo
    model = connect(server)
    model.generate(prompts[:100])
    assert model.last_counts["reused"] == 10


@pytest.mark.parametrize(
    ("status", "message", "cause"),
    [
        (
            400,
            "'max_tokens' is too large. This model's maximum context length is 8 tokens.",
            "context length",
        ),
        (400, "max_tokens must be at least 1, got -52.", "context length"),
        (403, "Your input was flagged.", "content filter"),
    ],
)
def test_a_prompt_that_the_server_will_not_take_fails_alone(server, status, message, cause):
    server.answer = lambda body: error(status, message) if prompt_of(body) == "bad" else echo(body)
    *bad, good = connect(server).generate(["bad"] * 100 + ["good"])
    assert (set(texts(bad)), good.text, len(server.bodies)) == ({None}, "good", 101)
    assert cause in bad[0].error


def test_an_unknown_refusal_of_every_row_stops_the_run(server):
    server.answer = lambda body: error(400, "no")
    with pytest.raises(NurukError, match="rows in a row failed"):
        connect(server).generate(["a"] * 1000)
    assert len(server.bodies) < 100


def test_a_stop_keeps_the_replies_that_were_on_their_way(server):
    async def answer(body):
        await asyncio.sleep(0.3 if prompt_of(body) == PROMPTS[0] else 0.6)
        return error(402) if prompt_of(body) == PROMPTS[0] else echo(body)

    server.answer, model = answer, connect(server, concurrency=8)
    with pytest.raises(NurukError, match="quota"):
        model.generate(PROMPTS)
    assert (model.last_counts["done"], len(server.bodies)) == (7, 8)


def test_other_weights_behind_llama_cpp_are_not_answered_from_the_store(server):
    for file in ["a.gguf", "b.gguf", "a.gguf"]:
        server.models, server.answer = (
            [{"id": file, "owned_by": "llamacpp"}],
            lambda body, file=file: completion(file),
        )
        assert texts(connect(server).generate(["a"])) == [file]
    assert len(server.bodies) == 2


def test_a_rerun_needs_no_server():
    with MockServer() as server:
        connect(server).generate(["a"])
    assert texts(connect(server).generate(["a"])) == ["a"]


def test_options_beside_a_mapping_count(server):
    model = llm.load({"model": "mock", "base_url": server.url}, token_budget=1)
    assert "budget" in model.generate(["a"])[0].error


def test_the_limit_holds_where_max_tokens_is_rejected(server):
    refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server.answer = lambda body: error(400, refusal) if "max_tokens" in body else counting(body)
    assert texts(connect(server).generate(["9"] * 3, max_new_tokens=4)) == ["xxxx"] * 3


@pytest.mark.parametrize("honoured", ["max_tokens", "max_completion_tokens"])
def test_the_limit_holds_where_the_other_name_is_ignored(server, honoured):
    server.answer = lambda body: counting(
        {"messages": body["messages"], "max_tokens": body.get(honoured, 99)}
    )
    assert texts(connect(server).generate(["9"] * 3, max_new_tokens=4)) == ["xxxx"] * 3


def test_a_server_that_ignores_every_limit_is_an_error(server):
    server.answer = lambda body: completion("x" * 50, tokens=50)
    with pytest.raises(NurukError, match="max_new_tokens cannot hold"):
        connect(server).generate(["a"], max_new_tokens=4)


@pytest.mark.parametrize("raw", ["<think>hm\nso</think>\n\nanswer", "hm</think>answer", "answer"])
def test_reasoning_is_removed(server, raw):
    assert texts(connect(server).generate([raw])) == ["answer"]


@pytest.mark.parametrize("content", ["<think>still going", None, ""])
def test_reasoning_without_an_answer_is_a_failure_that_is_paid_for_once(server, content):
    server.answer = lambda body: completion(content, "length", tokens=7)
    model = connect(server)
    (reply,) = model.generate(["a"])
    assert (reply.text, len(server.bodies), model.last_counts["completion_tokens"]) == (None, 1, 7)
    assert "max_new_tokens" in reply.error


@pytest.mark.parametrize("option", ["top_k", "no_repeat_ngram_size"])
def test_an_option_that_a_server_cannot_honour_is_named(server, option):
    with pytest.raises(NurukError, match=option):
        connect(server).generate(["a"], **{option: 2})
    assert not server.bodies


@pytest.mark.parametrize("prompts", ["one string", [None], [[]], [[{"role": "robot", "content": "x"}]]])
def test_bad_prompts_are_refused_before_anything_is_sent(server, prompts):
    with pytest.raises(NurukError, match=r"[Pp]rompt"):
        connect(server).generate(prompts)
    assert not server.bodies


def test_korean_keywords_reach_the_prompt_as_hangul(server):
    rows = pd.DataFrame({"label": ["날씨"], "keywords": [["오늘", "{0}"]]})
    keyword_dialogue.generate(connect(server), rows, "ko")
    assert '"날씨"를 주제로, ["오늘", "{0}"]' in prompt_of(server.bodies[0])


def test_requests_a_minute_are_spaced(server):
    started = time.monotonic()
    connect(server, requests_per_minute=600).generate(PROMPTS[:6])
    assert server.times[-1] - started >= 0.5


def test_the_token_budget_stops_cleanly_and_the_next_run_goes_on(server):
    server.answer = lambda body: completion("x", tokens=20)
    model = connect(server, token_budget=300)
    replies = model.generate(PROMPTS, max_new_tokens=20)
    done = sum(reply.text is not None for reply in replies)
    assert 200 <= 25 * done == 25 * len(server.bodies) <= 300
    assert {reply.error for reply in replies} == {None, "the token budget of 300 is spent"}
    assert model.generate(["another call"], max_new_tokens=20)[0].text is None
    assert None not in texts(connect(server).generate(PROMPTS, max_new_tokens=20))
    assert len(server.bodies) == len(PROMPTS)


def test_the_closing_count(server, capsys):
    server.answer = lambda body: error(400, "no") if prompt_of(body) == "bad" else echo(body)
    connect(server).generate(["a"])
    connect(server).generate(["a", "b", "c", "bad"])
    assert "mock: 2 done, 1 reused, 1 failed; 10 tokens in, 2 out" in "".join(capsys.readouterr())


def test_many_failed_rows_stop_a_notebook_and_a_few_do_not():
    good, bad = llm.Reply("x", "stop"), llm.Reply(None, "error", "HTTP 500")
    assert llm.texts_of([good] * 39 + [bad])[-2:] == ["x", None]
    with pytest.raises(NurukError, match=r"4 of 40 rows .* HTTP 500"):
        llm.texts_of([good] * 36 + [bad] * 4)


def test_it_works_inside_a_running_event_loop(server):
    async def cell():
        return connect(server).generate(["a"])

    assert texts(asyncio.run(cell())) == ["a"]


def test_nothing_meant_for_openai_goes_to_another_server(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nauthorization: Bearer {KEY}")
    assert texts(connect(server).generate(["a"])) == ["a"]
    assert KEY not in json.dumps(server.headers)


def test_only_openai_itself_is_given_its_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    addresses = ["https://api.openai.com/v1", "http://api.openai.com/v1", "https://api.openai.com.invalid/v1"]
    assert [llm.load("m", base_url=address).backend.key() for address in addresses] == [KEY, None, None]


def test_a_named_key_is_sent_and_shows_nowhere_else(server, monkeypatch, home, capsys):
    monkeypatch.setenv("MY_KEY", KEY)
    model = connect(server, api_key_env="MY_KEY")
    server.answer = lambda body: completion(f"you sent {KEY}")
    replies = model.generate(["a"])
    server.answer = lambda body: error(401, f"Incorrect key {KEY}")
    with pytest.raises(NurukError) as stopped:
        model.generate(["b"])
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file()).decode(errors="ignore")
    assert KEY not in f"{model!r} {replies} {stopped.getrepr(chain=True)} {capsys.readouterr()} {stored}"


@pytest.mark.parametrize(
    "options",
    [{"api_key": KEY}, {"api_key_env": KEY}, {"base_url": f"http://me:{KEY}@127.0.0.1/v1"}],
    ids=["as an option", "in place of its variable", "in the address"],
)
def test_a_key_given_outright_is_refused_and_not_quoted(options):
    with pytest.raises(NurukError) as refused:
        llm.load({"model": "mock", "base_url": "http://127.0.0.1/v1", **options})
    assert KEY not in str(refused.value)


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    with MockServer() as proxy:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert texts(connect(server).generate(["a"])) == ["a"]
    assert (len(server.bodies), proxy.bodies) == (1, [])


def test_the_check_finds_an_unknown_model_without_generating(server):
    assert connect(server).backend.check() == {"mock": server.url}
    with pytest.raises(NurukError, match="the server has mock"):
        llm.load("mokc", base_url=server.url).backend.check()
    assert not server.bodies
