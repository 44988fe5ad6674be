"""The command line."""

from typing import Annotated

import typer

from nuruk.errors import NurukError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback()
def main() -> None:
    """Five Korean papers on LLM data augmentation and prompt search, as notebooks."""


# Typer cannot declare a repeated option of two values, so -p is taken from the arguments.
@app.command(context_settings={"ignore_unknown_options": True})
def run(
    words: Annotated[list[str] | None, typer.Argument(metavar="[PROFILE] [NN...] [-p NAME VALUE]...")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and list the parameters; run nothing.")
    ] = False,
) -> None:
    """Run notebooks headless, into runs/PROFILE and figures/PROFILE.

    PROFILE is quick (the default), cpu or a YAML file. NN are notebook numbers; the default is all.
    -p sets a notebook parameter, and can be repeated.
    """
    from nuruk.runner import command

    try:
        succeeded = command.run(*_split_parameters(words or []), dry_run=dry_run)
    except NurukError as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None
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
