"""Real positions, spoiled at random. test_invariants.py runs this again with bounds checks on."""

from copy import deepcopy
from dataclasses import fields
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from lfsim.simcore.errors import InputError
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.spec import PositionSpec, SeatSpec, spec_from
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.records.writing import record_of
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES
from tests.playing import setup_of
from tests.positions import VARIANTS, built, decisions_of, game_of
from tests.simcore.test_invariants import check_conservation

CARDS = st.sampled_from([animal.name for animal in standard_rules().animals])
NUMBERS = st.one_of(
    st.integers(-1, 13), st.integers(0, 3), st.sampled_from([23, 31, 32, 127, 128, 256, 1000, 2**31, 2**64])
)
WORDS = st.sampled_from([*ACTION_NAMES, "pass", "drawing", "actions", "attract+3", "fragment+2", "move+2", "", "\0"])
FORESTS = st.dictionaries(st.sampled_from(CELL_NAMES), st.sampled_from([tree.name for tree in standard_rules().trees]))
ANYTHING = st.one_of(
    NUMBERS,
    WORDS,
    FORESTS,
    st.booleans(),
    st.floats(),
    *(st.lists(kind, max_size=4) for kind in (CARDS, NUMBERS, WORDS)),
    st.builds(lambda one, times: [one] * times, st.one_of(CARDS, NUMBERS), st.sampled_from([8, 60, 700])),
    st.just([[1]]),
)


@cache
def real_positions(variant, players):
    return [spec_of(position).to_json() for _, position in decisions_of(game_of(players, variant))]


def spoil(data, position):
    holder = data.draw(st.sampled_from([position, position, *position["seats"]]))
    keys = [one.name for one in fields(PositionSpec if holder is position else SeatSpec) if one.name != "seats"]
    key, how = data.draw(st.sampled_from(keys)), data.draw(st.sampled_from(["drop", "nudge", "nudge", "replace"]))
    value = holder.pop(key, None)
    if how == "nudge" and isinstance(value, int):
        holder[key] = value + data.draw(st.integers(-3, 3))
    elif how == "nudge" and isinstance(value, list) and value:
        shuffled = data.draw(st.permutations(value))
        holder[key] = shuffled[1:] if data.draw(st.booleans()) else [*shuffled, data.draw(st.one_of(CARDS, NUMBERS))]
    elif how != "drop":
        holder[key] = data.draw(ANYTHING)


def test_a_spoiled_position_is_refused_or_plays_out_legally():
    fates = []

    @settings(max_examples=400)
    @given(st.data(), st.integers(0, len(VARIANTS) - 1), st.integers(2, 4))
    def attempt(data, variant, players):
        positions = real_positions(variant, players)
        position = deepcopy(positions[data.draw(st.integers(0, 10**6)) % len(positions)])
        for _ in range(data.draw(st.integers(1, 4))):
            spoil(data, position)
        try:
            built(position, VARIANTS[variant])
        except InputError:
            return fates.append("refused")
        names = ["random", "adaptive", "random", "tree-rush"][:players]
        setup = setup_of(names, VARIANTS[variant], start=spec_from(position))
        setup.chunk(1, range(1, 6)).play()
        played, steps = (chunk := setup.chunk(1, range(1))).play_with_journal()
        record = record_of(setup.rules, players, None, steps, chunk.first_position())
        outcome = replay(record, check_conservation).outcome()
        assert outcome["winners"] == [who + 1 for who, won in enumerate(played.columns["won"][0]) if won]
        assert outcome["finished"] or outcome["rounds"] == setup.rules.round_cap
        return fates.append("played")

    attempt()
    assert min(fates.count("refused"), fates.count("played")) > 40
