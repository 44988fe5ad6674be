"""The command line."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from nuruk.errors import NurukError
lazy from nuruk import cluster
lazy from nuruk.data.tables import inspect_table
lazy from nuruk.runner import augment as augment_command
lazy from nuruk.runner import command, copies, parameters

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, JSON, JSONL or Parquet.")]
TextColumn = Annotated[str, typer.Option(metavar="NAME", help="The column of texts, if it is not found.")]
LabelColumn = Annotated[str, typer.Option(metavar="NAME", help="The column of labels, if it is not found.")]
Sheet = Annotated[str, typer.Option(metavar="NAME", help="The sheet, if several hold a table.")]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except NurukError as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None


@app.callback()
def main() -> None:
    """Five Korean papers on LLM data augmentation and prompt search, as notebooks."""


# Typer cannot declare a repeated option of two values, so -p is taken from the arguments.
@app.command(context_settings={"ignore_unknown_options": True})
def run(
    words: Annotated[list[str] | None, typer.Argument(metavar="[PROFILE] [NN...] [-p NAME VALUE]...")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the models, data, GPU memory and parameters; run nothing.")
    ] = False,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers do the tunings of sweeps.")
    ] = "",
    notebooks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Run the notebooks in this folder; see `nuruk copy`.")
    ] = None,
) -> None:
    """Run notebooks headless, into runs/PROFILE and figures/PROFILE.

    PROFILE is quick (the default), cpu, korean, paper or a YAML file. NN are notebook numbers; the default is
    all. -p sets a notebook parameter, and can be repeated.
    """
    # The notebooks' kernels inherit these.
    if scheduler:
        os.environ[cluster.ADDRESS_VARIABLE] = scheduler
    if notebooks:
        os.environ[parameters.FOLDER_VARIABLE] = str(notebooks.absolute())
    with _plain_errors():
        succeeded = command.run(*_split_parameters(words or []), dry_run=dry_run)
    raise typer.Exit(0 if succeeded else 1)


def _split_parameters(words: list[str]) -> tuple[list[str], dict[str, str]]:
    plain, typed = [], {}
    while words:
        word, *words = words
        if word == "-p" and len(words) >= 2:
            name, typed[name], *words = words
        elif word.startswith("-"):
            raise NurukError(
                "-p takes a name and a value." if word == "-p" else f"There is no option {word}."
            )
        else:
            plain.append(word)
    return plain, typed


@app.command()
def copy(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("notebooks")) -> None:
    """Copy the notebooks and profiles into DIR, for editing. No file there is replaced."""
    with _plain_errors():
        copies.copy_notebooks(folder)
    typer.echo(f"Copied to {folder}. Open them with `jupyter lab`, or run them with `nuruk run --notebooks`.")


@app.command()
def check(
    file: File,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    text_column: TextColumn = "",
    label_column: LabelColumn = "",
    sheet: Sheet = "",
) -> None:
    """Show what is read from a labelled file. Loads no model."""
    with _plain_errors():
        found = inspect_table(file, text_column, label_column, sheet).summary()
    if as_json:
        typer.echo(json.dumps(found, ensure_ascii=False, indent=2))
        return
    typer.echo(
        f"{found['rows']:,} rows in {found['language']!r}: texts from {found['text_column']!r}, "
        f"and {len(found['labels']):,} labels from {found['label_column']!r}."
    )
    typer.echo(
        "\n".join([*(f"{n:>8,}  {label!r}" for label, n in found["labels"].items()), *found["warnings"]])
    )


@app.command()
def augment(
    file: File,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The output folder; NAME_augmented unless given.")
    ] = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Labelled rows to judge on.")] = None,
    rows: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Rows to generate; twice the file's unless given.")
    ] = None,
    balance: Annotated[bool, typer.Option("--balance", help="Give new rows to the rarest labels.")] = False,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="The generator: a hub id, a folder, or a server's model.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="U", help="An OpenAI-compatible server.")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable that holds its key.")
    ] = None,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Only methods that need no generator.")] = False,
    language: Annotated[str, typer.Option(metavar="en|ko", help="If it is not seen rightly.")] = "auto",
    text_column: TextColumn = "",
    label_column: LabelColumn = "",
    sheet: Sheet = "",
    test_sheet: Sheet = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show requests, tokens and sample prompts; spend nothing.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace earlier output.")] = False,
) -> None:
    """Grow a labelled file, and find out whether the new rows help a classifier."""
    options = {
        "own_language": language,
        "text_column": text_column,
        "label_column": label_column,
        "sheet": sheet,
        "test_sheet": test_sheet,
        "added_rows": rows or 0,
        "balance": balance,
        "dry_run": dry_run,
    }
    with _plain_errors():
        options["own_llm"] = augment_command.generator(model, base_url, api_key_env, no_llm)
        augment_command.augment(
            file, test, out or Path(f"{file.stem}_augmented"), options, overwrite=overwrite
        )
