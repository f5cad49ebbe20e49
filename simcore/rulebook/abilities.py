"""The language of abilities and tags: its words, and reading it. `engine/abilities.py` carries it out.

    ability = clause; clause; ...
    clause  = EFFECT [per COUNT] [if COUNT >= N | if COUNT <= N]

Rules hold an ability as text in its one spelling. What reads it here raises ValueError with advice.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from lfsim.simcore import limits
from lfsim.simcore.files import fold_name, whole_number
from lfsim.simcore.messages import listed, suggestion
from lfsim.simcore.terms import ACTION_NAMES, ELEMENT_NAMES

# The engine knows an effect or a count by its place in these lists.
LASTING_EFFECTS = (*ELEMENT_NAMES, *(f"repeat {action}" for action in (*ACTION_NAMES, "any")), "fireproof")
TURN_START_EFFECTS = ("fragment", "action", *(f"bonus {action}" for action in ACTION_NAMES))
EFFECTS = (*LASTING_EFFECTS, *TURN_START_EFFECTS)
COUNTS = ("cards", "solitary", "gregarious", "trees", "fire", "fragments", "varans", "round", "behind")

REPEAT_ANY = "repeat any"
_NOTHING = "none"
# The effects that are written after a number, as in `+1 fragment`. The others begin with a word.
_AFTER_A_NUMBER = (*ELEMENT_NAMES, "fragment", "action")
_FIRST_WORDS = tuple(dict.fromkeys(effect.split()[0] for effect in EFFECTS if effect not in _AFTER_A_NUMBER))
_MAX_TAG_LENGTH = 30
_WORD = r"""[^\W\d_][^\s,;+<>=.:!?/|&()"、。]*"""
_TOKEN = re.compile(rf"[<>]=?|[+-]?\d+(?:[.,]\d+)*|{_WORD}|\S")
_COMPARISONS = {"≥": ">=", "⩾": ">=", "=>": ">=", "≤": "<=", "⩽": "<=", "=<": "<="}


@dataclass(frozen=True)
class Clause:
    effect: str
    amount: int = 1  # for a bonus action, what is added to its total
    per: str = ""
    count: str = ""  # the condition's, if there is one
    comparison: str = ""
    threshold: int = 0

    @property
    def is_fixed(self) -> bool:
        return not (self.per or self.count)

    @property
    def tags(self) -> list[str]:
        """Those that it counts."""
        return [count for count in (self.per, self.count) if count and count not in COUNTS]

    def __str__(self) -> str:
        text = self.effect
        if self.effect in _AFTER_A_NUMBER:
            text = f"{self.amount:+} {text}"
        elif self.effect.startswith("bonus") and (self.amount or self.per):
            text += f"{self.amount:+}"
        if self.per:
            text += f" per {self.per}"
        return f"{text} if {self.count} {self.comparison} {self.threshold}" if self.count else text


def _among(word: str, known: tuple[str, ...]) -> str | None:
    """The known word, whether it was typed in the singular or the plural."""
    return next((form for form in (word, f"{word}s", word.removesuffix("s")) if form in known), None)


def _is_number(word: str) -> bool:
    return word.lstrip("+-")[:1].isdigit()


class _ClauseReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = _TOKEN.findall(re.sub(r"([+-]) (?=\d)|([<>]) (?==)", r"\1\2", text))

    def _next(self) -> str:
        return self.words.pop(0) if self.words else ""

    def _refuse(self, word: str, allowed: str, known: tuple[str, ...] = ()) -> ValueError:
        fault = f"'{word[:40]}' cannot stand there" if word else "a word is missing at the end"
        nearest = suggestion(word, known).nearest
        hint = f". Did you mean '{nearest}'?" if nearest else ""
        return ValueError(f"in '{self.text[:80]}', {fault}. {allowed}{hint}")

    def _one_of(self, known: tuple[str, ...], after: str) -> str:
        word = self._next()
        if found := _among(word, known):
            return found
        raise self._refuse(word, f"After {after} comes {listed(known, 'or')}", known)

    def _number(self, word: str, low: int, high: int) -> int:
        if not _is_number(word):
            raise self._refuse(word, f"Give a number from {low} to {high}")
        try:
            return whole_number(word, low, high)
        except ValueError as error:
            raise ValueError(f"in '{self.text[:80]}', {error}") from None

    def _count(self, after: str) -> str:
        word = self._next()
        if not re.fullmatch(_WORD, word) or word in ("per", "if"):
            raise self._refuse(word, f"After '{after}' comes a tag, or {listed(COUNTS, 'or')}")
        return _among(word, COUNTS) or word

    def _effect(self) -> tuple[Clause, bool]:
        """The effect, and whether it has a number."""
        word = self._next()
        if _is_number(word):
            effect = self._one_of(_AFTER_A_NUMBER, "a number")
            least = -limits.MAX_YIELD if effect in ELEMENT_NAMES else 0
            return Clause(effect, self._number(word, least, limits.MAX_YIELD)), True
        if word not in _FIRST_WORDS:
            allowed = f"A clause begins with a number, as in '+1 water', or with {listed(_FIRST_WORDS, 'or')}"
            raise self._refuse(word, allowed, _FIRST_WORDS)
        if word in EFFECTS:
            return Clause(word), False
        seconds = tuple(effect.split()[1] for effect in EFFECTS if effect.startswith(f"{word} "))
        effect = f"{word} {self._one_of(seconds, repr(word))}"
        if word != "bonus":
            return Clause(effect), False
        if self.words and _is_number(self.words[0]):
            return Clause(effect, self._number(self._next(), 0, limits.MAX_YIELD)), True
        return Clause(effect, 0), False

    def clause(self) -> Clause:
        clause, has_number = self._effect()
        word = self._next()
        if word == "per" and has_number:
            clause = replace(clause, per=self._count(word))
            word = self._next()
        elif word == "per":
            raise self._refuse(word, "It comes only after a number, as in '+1 water per bird'")
        if word == "if":
            count = self._count(word)
            # No spelling is suggested: > 2 is not >= 2.
            if (comparison := self._next()) not in (">=", "<="):
                raise self._refuse(comparison, f"After 'if {count[:40]}' comes >= or <=, for at least or at most")
            threshold = self._number(self._next(), 0, limits.MAX_ROUNDS)
            clause = replace(clause, count=count, comparison=comparison, threshold=threshold)
            word = self._next()
        if word:
            raise self._refuse(word, "A clause is EFFECT, perhaps 'per COUNT', perhaps one 'if'. Put ; between clauses")
        return clause


def _typed(value: object, separator: str) -> str:
    """Text as it was typed, in lower case and with single spaces. A rules file may give a list."""
    text = separator.join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if len(text) > limits.MAX_ABILITY_LENGTH:
        raise ValueError(f"it is longer than {limits.MAX_ABILITY_LENGTH:,} characters, the limit")
    for typed, meant in _COMPARISONS.items():
        text = text.replace(typed, meant)
    # A new line or a full stop ends a clause or a tag.
    words = map(fold_name, re.sub(r"\n|\.(?!\S)", separator, text).split())
    # A spreadsheet puts ' before text that looks like a formula, and = before what it took for one.
    text = " ".join(words).lstrip("'‘’= ")
    return "" if text.rstrip(separator) in (_NOTHING, "-", "n/a") else text


@lru_cache(maxsize=1024)
def clauses_of(ability: str) -> tuple[Clause, ...]:
    clauses = tuple(_ClauseReader(text.strip()).clause() for text in ability.split(";") if text.strip())
    if len(clauses) > limits.MAX_CLAUSES:
        raise ValueError(f"it has {len(clauses)} clauses. An ability has at most {limits.MAX_CLAUSES}")
    return clauses


def parse_ability(value: object) -> str:
    return "; ".join(map(str, clauses_of(_typed(value, ";"))))


def with_repeat_any(ability: str, repeats: bool) -> str:
    """What the column `repeat_action` of older sheets makes of an ability."""
    clauses = [str(clause) for clause in clauses_of(ability)]
    if not repeats:
        return parse_ability([clause for clause in clauses if clause != REPEAT_ANY])
    return ability if REPEAT_ANY in clauses else parse_ability([REPEAT_ANY, *clauses])


def tags_of(text: str) -> list[str]:
    return [tag.strip() for tag in re.split("[,;/|&、]", text) if tag.strip()]


def parse_tags(value: object) -> str:
    tags = tags_of(_typed(value, ","))
    for tag in tags:
        if not re.fullmatch(_WORD, tag) or len(tag) > _MAX_TAG_LENGTH or not tag.isprintable():
            raise ValueError(
                f"'{tag[:40]}' cannot be a tag. A tag is one word of up to {_MAX_TAG_LENGTH} characters that begins "
                "with a letter. Put commas between tags, or a hyphen within one"
            )
        if _among(tag, COUNTS) or tag in ("per", "if", _NOTHING):
            raise ValueError(f"'{tag}' already has a meaning in abilities. Choose another word for the tag")
    return ", ".join(dict.fromkeys(tags))
