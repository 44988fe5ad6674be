"""Small files in the layouts of the papers' own data."""

import json

import datasets

HUB_CLASSES = {
    "imdb": ("label", ["neg", "pos"]),
    "ag_news": ("label", ["World", "Sports", "Business", "Sci/Tech"]),
    "trec": ("coarse_label", ["NUM", "HUM"]),
}


def folder_of(tmp_path, files):
    for name, content in files.items():
        file = tmp_path / "set" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        written = content if isinstance(content, str) else "\ufeff" + json.dumps(content, ensure_ascii=False)
        file.write_text(written, encoding="utf-8")
    return tmp_path / "set"


def turn(history, label, speaker):
    """A line of Bot-Adversarial Dialogue."""
    return (
        f"text:{history}\tlabels:{label}\tspeaker_to_eval:{speaker}\tbot_persona:a\\nb\tepisode_done:True\n"
    )


def dialogue(subject, *turns):
    """A file of AIHub's set 543."""
    lines = [{"text": f"1 : {one}", "norm_text": one} for one in turns]
    return {"info": [{"annotations": {"subject": subject, "lines": lines}}]}


def hub_set(source, columns, folder):
    rows = datasets.Dataset.from_dict(columns)
    if source in HUB_CLASSES:
        column, names = HUB_CLASSES[source]
        rows = rows.cast_column(column, datasets.ClassLabel(names=names))
    rows.to_parquet(folder / "train.parquet")
    if source == "race":
        configs = [{"config_name": "all", "data_files": "train.parquet"}]
        (folder / "README.md").write_text(f"---\nconfigs: {json.dumps(configs)}\n---\n")
    return folder
