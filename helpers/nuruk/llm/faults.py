"""What a server's answer means for the row and for the run."""

import json
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from nuruk.llm.types import Reply

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (context|model) |too long|max_model_len|at least 1, got (0|-)",
    re.I,
)
_FLAGGED = re.compile(r"flagged|moderation|content[ _](filter|policy)", re.I)
_BAD_KEY = re.compile(r"api.key.{0,20}(not valid|invalid)|(invalid|incorrect).api.key", re.I)
# Some services word a passing rate limit like an empty account, but then they say when to retry.
_NO_CREDIT = re.compile(
    r"insufficient_quota|billing_hard_limit|credit balance|current quota(?!.*retry)", re.I | re.S
)
_NO_MODEL = re.compile(r"model_not_found|(unknown|invalid) model|model\b.{0,80}(not found|not exist)", re.I)
_OPTION = re.compile(r"\b(max_completion_tokens|max_tokens|temperature|top_p|seed|stop)\b")


@dataclass(frozen=True)
class Fault:
    """What to do about an answer that is no reply.

    retry: try the row again. pause: the same, after the whole run has waited. skip: fail the row for a fault
    of its own. fail: fail the row, and suspect the server. stop: end the run. rename: use the limit's
    other name.
    """

    remedy: Literal["retry", "pause", "skip", "fail", "stop", "rename"]
    cause: str
    wait: float | None = None
    status: int | None = None


def read_reply(body: bytes, *, may_be_blank: bool) -> Reply | Fault:
    """The reply in the body of a 200 response, which is not always there."""
    try:
        answer = json.loads(body)
        choice = answer["choices"][0]
        text, reason = choice["message"].get("content"), choice.get("finish_reason")
        usage = answer.get("usage") or {}
        tokens = [int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens")]
    except ValueError, LookupError, TypeError, AttributeError:
        return Fault("retry", "the server's answer held no choices")
    if reason == "content_filter" or choice["message"].get("refusal"):
        return Reply(None, "error", "the server withheld the reply (refusal or content filter)", *tokens)
    if reason == "length" and not text:
        return Reply(None, "error", "the limit was used up before any text; raise max_new_tokens", *tokens)
    if not isinstance(text, str) or not (text.strip() or may_be_blank) or reason in ("error", "abort"):
        return Fault("retry", "the server's reply had no content")
    return Reply(text, "length" if reason == "length" else "stop", None, *tokens)


def read_error(status: int, body: str, retry_after: str | None) -> Fault:
    cause = f"HTTP {status}: {_message(body)}"
    if status == 402 or (status < 500 and _NO_CREDIT.search(body)):
        return Fault("stop", f"the quota is exhausted ({cause})")
    if status in (400, 403) and _FLAGGED.search(body):
        return Fault("skip", f"the server's content filter refused the prompt ({cause})")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return Fault("stop", f"the key was refused; name its variable in api_key_env ({cause})")
    if status == 429:
        return Fault("pause", cause, _seconds(retry_after))
    if status == 413 or _TOO_LONG.search(body):
        return Fault("skip", f"the prompt is over the context length ({cause})")
    if status >= 500 or status in (408, 409):
        return Fault("retry", cause, _seconds(retry_after))
    if status in (404, 405) or status < 400 or _NO_MODEL.search(body):
        return Fault("stop", f"unknown model or wrong base_url ({cause})")
    if options := _OPTION.findall(body):
        remedy: Literal["rename", "stop"] = "rename" if "max_tokens" in options else "stop"
        return Fault(remedy, f"the server does not accept {options[0]} as given ({cause})")
    return Fault("fail", cause)


def _message(body: str) -> str:
    try:
        error = json.loads(body)
        error = error.get("error", error)
        body = str(error["message"] if isinstance(error, dict) else error)
    except ValueError, LookupError, AttributeError:
        pass
    return " ".join(body.split())[:300]


def _seconds(retry_after: str | None) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if retry_after and re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    except ValueError:
        return None
