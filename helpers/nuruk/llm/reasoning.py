"""The reasoning that some models write before their answer."""


def strip_reasoning(text: str) -> str | None:
    """What follows a model's reasoning, or None if it never got that far."""
    _, closed, answer = text.rpartition("</think>")
    if answer.lstrip().startswith("<think>") or (closed and not answer.strip()):
        return None
    return answer.lstrip() if closed else answer
