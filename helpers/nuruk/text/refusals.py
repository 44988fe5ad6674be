"""The wordings in which a model declines to answer."""

import re

_REFUSAL = re.compile(
    r"\bas an ai\b|\bI(?: can(?:no|['’])t| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help|assist|comply|fulfil|provide|generate|paraphrase|rewrite|write|do (?:that|this))"
    r"|(?:드릴|도울|응할|처리할|수행할|답변할|생성할) 수(?:가|는)? 없(?:습니다|어요)"
    r"|죄송.{0,40}수 없습니다|드리기(?:가|는)? (?:어렵습니다|어려워요)"
    r"|(?:AI|인공지능|언어 모델)(?:이라|이므로|로서|이기 때문)",
    re.IGNORECASE,
)


def is_refusal(reply: str) -> bool:
    return bool(_REFUSAL.search(reply))
