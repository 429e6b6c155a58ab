"""Cuts a text into phrases, and the words and marks that join them."""

import re
import unicodedata
from dataclasses import dataclass

DEEDS = {
    "gather": "gathers?(?: resources)?|gathering",
    "research": "research(?:es|ing)?",
    "rest": "rests?|resting",
    "cache": "caches?(?: resources)?|caching",
    "repair": "repair(?:s|ing)?(?: (?:the )?(?:time )?machine)?",
    "intervene": "intervenes?|intervening|interventions?",
    "protect": "protects?(?: time)?|protecting",
    "sacrifice": "(?:temporal )?sacrifices?|sacrificing",
    "travel": "(?:time )?travel(?:s|l?ing)?(?: through time)?",
    "exchange": "exchanges?(?: cards| resources)?|exchanging",
    "rotate": "rotates?(?: modes?)?|rotating",
    "tests": "(?:pass )?tests?",
    "history": "(?:experience )?history",
    "drift": "drifts?|drifting",
}
"""The ways to name each `Bar`, in its order."""
DEED = "(?:" + "|".join(DEEDS.values()) + ")"

_TIMING = (
    r"once (?:per|a|each) (?:round|turn|game)|as an? (?:free )?action"
    r"|at (?:the )?(?:start|beginning) of (?:each|every|the|a) round"
    rf"|(?:when|whenever|after|each time) (?:you|they) {DEED}"
)
_REWRITES = [
    (r"[\u2018\u2019`]", "'"),
    (r"\u2212|\u2013(?=\d)", "-"),
    (r"_|-(?!\d)|[\u2013\u2014!\"\u201c\u201d]", " "),
    (r"\n", ","),
    (r"\s+", " "),
    (r"\b(?:can't|can not|may not|must not)\b", "cannot"),
    (r"\b(?:aren't|isn't)\b", "is not"),
    (r"\b(?:don't|doesn't|does not)\b", "do not"),
    (r"\byou're\b", "you are"),
    (r"\bno one\b", "nobody"),
    (r"\b(?:one|1) other (?=player|character)", "another "),
    (r"\bone (?=player|character)", "any "),
    (r"&|\+(?!\d)", " and "),
    (r"\beither\b", ""),
    (r"\b(?:or else|(?<=[,.;] )else)\b", "otherwise"),
    (r"\b(?:chooses?|picks?)(?: one| 1)?(?: of)? ?:|\b(?:chooses?|picks?) one(?: of)?\b ?,?", " choose "),
    (r"\b((?:if|unless) [^,.;:]*):", r"\1,"),
    (r"^(discard this(?: card| resource)?) ?:", r"\1 to"),
    (r":", " "),
    (r"[\[]", "("),
    (r"[\]]", ")"),
    (r" +", " "),
]
_BARS_IN_A_ROW = rf"\b((?:cannot|nobody can) {DEED}(?:,? (?:n?or|and) {DEED}|, {DEED})+)(?= ?(?:[,.;)]|$))"
_JOINTS = re.compile(
    rf"""(?P<timing>\b(?:{_TIMING})\b)"""
    r"""|(?P<joint>[(),;]|\.(?!\d)|\b(?:and|then|if|unless|otherwise|choose)\b"""
    r"""|\bor\b(?! (?:more|less|fewer)\b)"""
    r"""|\bto\b(?! (?:the )?(?:time )?machine\b(?! (?:loses|gains|takes|moves))))"""
)


@dataclass(frozen=True)
class Token:
    kind: str
    """`phrase`, `timing`, or the joining word or mark itself."""
    words: str


def tokens_of(text: str) -> list[Token]:
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    # `cannot travel or repair` bars both, and is no choice.
    if "can" in text:
        text = re.sub(_BARS_IN_A_ROW, lambda match: re.sub(r",? (?:n?or|and) |, ", " nor ", match[0]), text)
    found, start = [], 0
    for match in _JOINTS.finditer(text):
        before = text[start : match.start()].strip()
        if match[0] == "to" and re.search(r"\bdeals? ", before):
            continue
        found += [Token("phrase", before)] if before else []
        found.append(Token("timing" if match["timing"] else match[0].replace(";", "."), match[0]))
        start = match.end()
    return found + ([Token("phrase", text[start:].strip())] if text[start:].strip() else [])
