"""Which models suit a user's table, and whether they are at hand."""

from dataclasses import dataclass

from nuruk import data, llm, models
from nuruk.errors import NurukError
from nuruk.text.characters import HANGUL

AUTOMATIC, NONE = "auto", "none"
_LANGUAGES = ("en", "ko")
_ENGLISH = "HuggingFaceTB/SmolLM2-360M-Instruct", "sentence-transformers/all-MiniLM-L6-v2"
_KOREAN = "Qwen/Qwen2.5-1.5B-Instruct", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_OTHER_WAYS = """Choose one of:
  --model NAME --base-url http://127.0.0.1:8080/v1   a model on an OpenAI-compatible server
  --model FOLDER                                     a model that you have downloaded
  --no-llm                                           only the methods that need no generator
In the notebook, these are values of own_llm: a mapping with model and base_url, a folder, or "none"."""


@dataclass(frozen=True)
class Choice:
    language: str
    generator: llm.LLM | None
    classifier: models.Model
    revisions: dict[str, str]


def choose(tables: list[data.Table], language: str, generator: llm.Spec, classifier: str) -> Choice:
    """Settle each that is "auto". One Korean text or label is enough to rule out the English-only models."""
    language = tables[0].language if language == AUTOMATIC else language
    if language not in _LANGUAGES:
        raise NurukError(
            f"The texts of {tables[0].name} seem to be in {language!r}, and only English and Korean can be "
            "grown. If they are in one of those, say --language en or --language ko."
        )
    korean = language == "ko" or any(HANGUL.search(" ".join([*t.rows.text, *t.rows.label])) for t in tables)
    usual_generator, usual_classifier = _KOREAN if korean else _ENGLISH
    loaded, revisions = None, {}
    if generator != NONE:
        try:
            loaded = llm.load(usual_generator if generator == AUTOMATIC else generator)
            revisions = loaded.backend.check()
        except NurukError as error:
            raise NurukError(f"The generator cannot be used. {error}\n{_OTHER_WAYS}") from None
    tuned = models.resolve(usual_classifier if classifier == AUTOMATIC else classifier)
    return Choice(language, loaded, tuned, revisions | {tuned.source: tuned.revision})
