"""Checking that abilities count only tags that some card or tree has."""

from collections.abc import Mapping, Sequence

from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_TAGS
from lfsim.simcore.messages import Value, listed, suggestion
from lfsim.simcore.rulebook.abilities import COUNTS, clauses_of


class UnknownTag(InputError):
    key = ""  # the ability's, unless it was read from a sheet


def check_tags(tags: Sequence[str], abilities: Mapping[str, str], origins: Mapping[str, str]) -> None:
    """`abilities` go by their keys. So do `origins`, the file and row of those that come from a sheet."""
    if len(tags) > MAX_TAGS:
        raise InputError(f"There are {len(tags)} different tags. A game has at most {MAX_TAGS}.")
    if twins := [tag for tag in tags if f"{tag}s" in tags]:
        raise InputError(f"The tags '{twins[0]}' and '{twins[0]}s' would be counted apart. Spell them one way.")
    for key, ability in abilities.items():
        for tag in (tag for clause in clauses_of(ability) for tag in clause.tags if tag not in tags):
            meant = suggestion(tag, (*tags, *COUNTS))
            error = UnknownTag(
                f"{origins[key]}, column 'ability'" if origins.get(key) else key,
                ": no card or tree has the tag ",
                Value(tag),
                f". An ability can count {listed(meant.choices, 'or')}. ",
                meant if meant.nearest else "Give some card that tag, or count something else.",
            )
            error.key = "" if origins.get(key) else key
            raise error
