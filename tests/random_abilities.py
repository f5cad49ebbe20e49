"""Random abilities for property tests, as settings that change the standard game."""

from hypothesis import strategies as st

from lfsim.simcore.rulebook.abilities import COUNTS
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTION_NAMES, ELEMENT_NAMES, ROUTE_NAMES

TAGS = ("bird", "night")
_STANDARD = standard_rules()
# The starters and the cheap trees are in every game, so they come up more often.
_CARDS = [f"animals.{row.name}" for row in _STANDARD.animals for _ in range(4 if row.level == "starter" else 1)]
_OWNERS = st.sampled_from([*_CARDS, "animals.fire-varan", *(f"trees.{row.name}" for row in _STANDARD.trees[:7] * 6)])
_COUNT = st.sampled_from([*COUNTS, *TAGS])
_AMOUNT = st.sampled_from([0, 1, 1, 1, 2, 3, 50])
_NUMBERED = (
    st.builds("{}{} {}".format, st.sampled_from("++-"), _AMOUNT, st.sampled_from(ELEMENT_NAMES))
    | st.builds("+{} {}".format, _AMOUNT, st.sampled_from(["fragment", "action"]))
    | st.builds("bonus {}+{}".format, st.sampled_from(ACTION_NAMES), _AMOUNT)
)
_PLAIN = st.sampled_from(
    ["fireproof", "repeat any", *(f"{word} {action}" for word in ("repeat", "bonus") for action in ACTION_NAMES)]
)
_EFFECT = _PLAIN | _NUMBERED | st.builds("{} per {}".format, _NUMBERED, _COUNT)
_CLAUSE = _EFFECT | st.builds(
    "{} if {} {} {}".format, _EFFECT, _COUNT, st.sampled_from([">=", "<="]), st.integers(0, 5)
)
ABILITY = st.lists(_CLAUSE, min_size=1, max_size=3).map("; ".join)


@st.composite
def ability_settings(draw):
    settings = {"animals.owl.tags": "bird, night", "animals.hummingbird.tags": "bird", "trees.3-sun.tags": "night"}
    for owner, ability in draw(st.dictionaries(_OWNERS, ABILITY, max_size=8)).items():
        settings[f"{owner}.ability"] = ability
    spirits = st.sampled_from(["ability", "ability.1", "ability.2", "ability.3", "ability.4"])
    goals = st.sampled_from([f"goal_{route}.{seat}" for route in ROUTE_NAMES for seat in (1, 2, 3)])
    return {
        **settings,
        **draw(st.dictionaries(spirits, ABILITY, min_size=1, max_size=3)),
        **draw(st.dictionaries(goals, st.integers(6, 30), max_size=2)),
        **draw(st.dictionaries(st.sampled_from(["bust_limit.1", "bust_limit.2"]), st.integers(1, 5))),
    }


# As much as abilities can give: every limit on a turn is reached.
UTMOST = {
    "ability": "+50 action; +50 fragment; repeat any; +50 sun per round; +50 water per cards; +50 plant; +50 wind",
    **{f"ability.{seat}": "; ".join(f"bonus {action}+50 per round" for action in ACTION_NAMES) for seat in (1, 2)},
    **{f"animals.{row.name}.ability": "bonus move+50; bonus plant; -50 flower per cards" for row in _STANDARD.animals},
    "laps": True,
}
