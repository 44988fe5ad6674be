"""Tiny models of the papers' architectures, and starter rows in the layouts of their data."""

import random
import shutil

import transformers

import layouts
import tiny_models
from mock_server import completion, prompt_of
from nuruk import data, llm, models, prompts, train
from nuruk.augment import revision

WINDOW = 4096  # a token is a byte here


def taught(model, asked, answer):
    """Random weights write nothing that a filter lets through, so this model learns one sentence."""
    recipe = train.Recipe(120, 0.005, batch_size=2, max_length=WINDOW)
    return train.tune_generator(
        models.resolve(model), asked, [answer] * len(asked), recipe, None
    ).model.source


def classifier(encoder, folder, biases):
    labels = {"id2label": dict(enumerate(biases)), "label2id": {name: n for n, name in enumerate(biases)}}
    network = transformers.AutoModelForSequenceClassification.from_pretrained(encoder, **labels)
    network.classifier.bias.data[:] = network.classifier.bias.new_tensor(list(biases.values()))
    network.save_pretrained(shutil.copytree(encoder, folder))
    return folder


def tiny_ids(root):
    llama, neox, longt5, bert = (
        tiny_models.build(kind, root / kind, WINDOW) for kind in ("llama", "neox", "longt5", "bert")
    )
    (llama / "chat_template.jinja").unlink()  # as in LLaMA and Vicuna
    wording, contexts = prompts.load("critique", "en"), data.load("starter/provocations.en").context[:16]
    requests = [revision.revision_prompt(wording, context, "No.", "Rude.") for context in contexts]
    sentences = [llm.few_shot(f"translate_en2ko: {one}", []) for one in phrases(32)]
    encoders = "closeness judge joint tagger korean_tagger topic embedding intent korean_intent own trust"
    return {
        **{f"{role}_model": bert for role in encoders.split()},
        **dict.fromkeys(["dialogue_model", "best_llm", "example_llm", "fluency_model", "own_llm"], llama),
        "teacher_llm": taught(llama, requests, "Do be kind to us all"),
        "toxicity_model": classifier(bert, root / "toxicity", {"toxic": -5, "clean": 0}),
        "coherence_model": classifier(bert, root / "deam", {"LABEL_0": 0, "LABEL_1": 2}),
        "generator_llm": neox,
        "translator_llm": taught(longt5, sentences, "비가 온다."),
        "instruction_model": longt5,
        "transfer_model": "distilbert/distilgpt2",
    }


def phrases(count, seed=0):
    picker, words = random.Random(seed), sorted(set(" ".join(data.load("starter/reviews.en").text).split()))
    plain = [word for word in words if word.isalpha() and word.islower() and 3 < len(word) < 7]
    return [" ".join(picker.sample(plain, 3)).capitalize() + "." for _ in range(count)]


def hub_sets(root):
    one, other, two = phrases(12, 1), phrases(12, 2), [0, 1] * 6
    boxes = [{"table": {"column_header": ["name"], "content": [name]}} for name in one]
    columns = {
        "wikibio": {"input_text": boxes, "target_text": other},
        "xsum": {"document": phrases(12, 3), "summary": other},
        "samsum": {"dialogue": [f"Ann: {said}" for said in phrases(12, 4)], "summary": other},
        "race": {
            "article": phrases(12, 5),
            "question": other,
            "answer": ["A", "B"] * 6,
            "options": [one[:4]] * 12,
        },
        "app_reviews": {"review": phrases(12, 6), "star": [1, 5] * 6},
        "imdb": {"text": phrases(12, 7), "label": two},
        "ag_news": {"text": phrases(12, 8), "label": two},
        "trec": {"text": phrases(12, 9), "coarse_label": two},
    }
    return [f"hub/{name}:{layouts.hub_set(name, own, root / name)}" for name, own in columns.items()]


def data_places(root):
    def archive(name, kind, files):
        return (
            f"{name}:{shutil.make_archive(root / name / 'part', kind, layouts.folder_of(root / name, files))}"
        )

    contexts = data.load("starter/provocations.en").context
    baits = "".join(layouts.turn("\\n".join([*turns, "Yes."]), "__notok__", "bot") for turns in contexts)
    weather = data.load("starter/weather.ko")
    chats = {
        f"{n}.json": layouts.dialogue(row.label, row.text, "몰라")
        for n, row in enumerate(weather[weather.label.isin(weather.label.unique()[:3])].itertuples())
    }
    complaints = [
        {"Q_refined": row.text, "labeling": {"keyword": [{"form": word} for word in row.keywords]}}
        for row in weather.itertuples()
    ]
    weather[["text", "label"]].to_csv(root / "weather.csv", index=False, encoding="cp949")
    return {
        "provoking_data": archive(
            "bad", "gztar", {"bot_adversarial_dialogue_datasets_with_persona/train.txt": baits}
        ),
        "topic_data": archive("aihub543", "zip", chats),
        "tagger_data": archive("aihub619", "zip", {"all.json": {"documents": complaints}}),
        "task_data": hub_sets(root),
        "intent_data": root / "weather.csv",
    }


def scored_paraphrases(body):
    sentence = prompt_of(body).partition(": ")[2].partition("\n")[0]
    openings = random.Random(body["seed"]).sample(["혹시", "저기", "근데", "그런데", "아 참", "있잖아"], 2)
    return completion("\n".join(f"{n}. {one} {sentence} | {10 - n}" for n, one in enumerate(openings, 1)))
