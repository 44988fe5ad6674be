import pandas as pd
import pytest

from mock_server import completion, prompt_of
from nuruk import llm
from nuruk.augment import dialogue, keyword_dialogue, revision


@pytest.fixture
def served(server):
    return llm.load("mock", base_url=server.url)


def test_a_dialogue_prompt_starts_and_ends_with_the_user():
    roles = [
        [turn["role"][0] for turn in p] for p in dialogue.prompts_for([["a"], ["a", "b"], list("abcdef")])
    ]
    assert ["".join(letters) for letters in roles] == ["su", "su", "suau"]
    assert dialogue.prompts_for([list("abcdef")])[0][-1]["content"] == "f"


def test_the_revision_follows_its_critique_and_a_missing_response_is_passed_over(server, served):
    def teacher(body):
        if "Critique request" in prompt_of(body):
            return completion(f"about {prompt_of(body).splitlines()[1]}")
        return completion(f"mended {body['messages'][-2]['content']}", "length")

    server.answer = teacher
    rows = pd.DataFrame({"context": [["hi {0}"], ["yo"]], "response": [None, "go away"]}, index=[7, 3])
    revised = revision.revise(served, rows, max_new_tokens=9)
    assert list(revised.revision.fillna("-")) == ["-", "mended about Bot: go away"]
    assert list(revised.cut_off) == [False, True]


def test_keywords_are_the_nouns_inside_tagged_spans():
    assert keyword_dialogue.nouns_within("내일 강남역에서 파마를 할 거야", [(3, 8), (13, 14)]) == ["강남역"]
    assert keyword_dialogue.nouns_within("A table in San Jose quickly", [(8, 27)]) == ["San Jose"]
