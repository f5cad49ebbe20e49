"""The rules, the board and the steps of a game as plain data. The app and the offline pages draw from this alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lfsim.simcore import terms
from lfsim.simcore.engine.upkeep import heat
from lfsim.simcore.narration.glossary import ability_text, cell_text, glossary, yields_text
from lfsim.simcore.narration.moments import Board, Moment, MomentReader
from lfsim.simcore.narration.story import caption, ending, outcome_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import DRAWING_OPTIONS, take_step
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay, replay
from lfsim.simcore.rulebook.abilities import tags_of
from lfsim.simcore.rulebook.board import LINE_NAMES
from lfsim.simcore.rulebook.components import AnimalRow, TreeRow
from lfsim.simcore.rulebook.rules import Rules

View = dict[str, Any]
_PHASES = {terms.DRAWING: "drawing", terms.REVEALING: "upkeep", terms.ROUND_OVER: "upkeep", terms.GAME_OVER: "over"}


def _yields(amounts: Iterable[int]) -> dict[str, int]:
    return {element: amount for element, amount in zip(terms.ELEMENT_NAMES, amounts, strict=True) if amount}


def _ability(ability: str) -> View:
    return {"ability": ability, "ability_text": ability_text(ability)}


def _component(row: AnimalRow | TreeRow) -> View:
    face = {"name": row.name, "cost": row.cost, "yields": _yields(row.elements), "tags": tags_of(row.tags)}
    return face | _ability(row.ability)


def _cell(rules: Rules, cell: int) -> View:
    action, extra = rules.forest.bonus_of(cell)
    if action == terms.NO_BONUS:
        return {"cell": terms.CELL_NAMES[cell], "bonus": None, "amount": 0, "text": ""}
    bonus = terms.ACTION_NAMES[action]
    amount = extra + (action == terms.FRAGMENT)
    return {"cell": terms.CELL_NAMES[cell], "bonus": bonus, "amount": amount, "text": cell_text(bonus, amount)}


def _line(line: str, yields: dict[str, int]) -> View:
    text = (
        f"Once {'row' if line.isdigit() else 'column'} {line} is full, it yields {yields_text(yields)} in every round."
    )
    return {"line": line, "cells": [cell for cell in terms.CELL_NAMES if line in cell], "yields": yields, "text": text}


def _spirit(rules: Rules, seat: int) -> View:
    goals = dict(zip(terms.ROUTE_NAMES, rules.goals_of(seat), strict=True))
    limits = {"seat": seat, "goals": goals, "bust_limit": rules.of_seat("bust_limit", seat)}
    return limits | _ability("; ".join(rules.ability_of(seat)))


def rules_view(rules: Rules, players: int) -> View:
    summary = rules.summary()
    rules = rules.at(players)
    lines = zip(LINE_NAMES, map(_yields, rules.forest.yields), strict=True)
    return {
        "summary": summary,
        "players": players,
        "elements": terms.ELEMENT_NAMES,
        "routes": terms.ROUTE_NAMES,
        "animals": [
            _component(row) | {"level": row.level, "symbol": row.symbol, "copies": row.copies} for row in rules.animals
        ],
        "trees": [_component(row) | {"stock": row.stock(players)} for row in rules.trees],
        "seats": [_spirit(rules, seat) for seat in range(1, players + 1)],
        "rocks": rules.rocks,
        "cells": [_cell(rules, cell) for cell in range(len(terms.CELL_NAMES))],
        "lines": [_line(line, yields) for line, yields in lines if yields],
        "market_width": rules.market_width,
        "circle_capacity": rules.circle_capacity,
        "fire_values": [terms.LOWEST_FIRE + level for level in range(3)],
        "glossary": glossary(rules, players),
    }


def board_view(position: Position, hidden_too: bool = True) -> Board:
    """Without `hidden_too`, as the seat to move sees it."""
    game = position.game
    board = position.board(hidden_too)
    phase = _PHASES.get(game.decision, "actions")
    fire = heat(game)
    for who, shown in enumerate(board["seats"]):
        seat, piles = position.seen(who, hidden_too)
        is_hidden = not hidden_too and phase == "drawing" and who != game.seat
        shown |= {
            "fire": seat.fire,
            "drawn": [
                {"card": card, "fate": "ignored" if seat.ignored_count and piles.ignored[at] else "kept"}
                for at, card in enumerate(shown.pop("line"))
            ],
            "busted": not is_hidden and position.is_bust(who),
            "hidden": is_hidden,
            "threatened": seat.line_size > 0 and seat.total[terms.WATER] < fire and not seat.is_fireproof,
            "new_varans": 0,
        }
    return board | {
        "phase": phase,
        "turn": game.seat + 1 if position.is_at_choice else None,
        "actions_left": position.mover.actions if phase == "actions" else None,
        "heat": fire,
        "stacks": game.stack_size[:],
        "tree_stock": {tree.name: stock for tree, stock in zip(position.rules.trees, game.tree_stock, strict=False)},
        "fragment_stock": game.fragment_stock,
        "varan_stock": game.varan_stock,
        "winners": position.winners,
    }


def deed(event: Event) -> View:
    """What an event does, for a board to light it."""
    fields = ("verb", "cards", "fire", "rocks", "victim", "tile", "tree", "cell", "spent_on")
    told = {name: getattr(event, name) for name in fields} | {"bonus": event.is_bonus}
    return {name: value for name, value in told.items() if value}


def step_of(moment: Moment, strategies: Sequence[str]) -> View:
    """With its whole board."""
    event = moment.event
    return {
        "kind": moment.kind,
        "round": moment.board["round"],
        "seat": event and event.seat,
        "caption": caption(moment, strategies),
        "event": moment.played,
        "did": event and deed(event),
        "board": moment.board,
    }


def _changes(new: Mapping[str, Any], old: Mapping[str, Any]) -> View:
    return {key: value for key, value in new.items() if key != "seats" and (key not in old or old[key] != value)}


def packed(steps: Iterable[View]) -> list[View]:
    """Each step but the first keeps only what it changes, or a long game would take many megabytes."""
    found = []
    before: Board = {}
    for step in steps:
        board = step["board"]
        seats = map(_changes, board["seats"], before.get("seats") or [{}] * len(board["seats"]))
        found.append(step | {"board": _changes(board, before), "seats": list(seats)})
        before = board
    return found


def ending_view(played: Replay, strategies: Sequence[str]) -> View | None:
    if played.game.decision != terms.GAME_OVER:
        return None
    outcome = outcome_of(played)
    return {"winners": outcome["winners"], "conditions": outcome["conditions"], "text": ending(outcome, strategies)}


def steps_of_event(reader: MomentReader, event: str, strategies: Sequence[str]) -> list[View]:
    """Read a record's next event. The check that ends a game tells who won."""
    steps = [step_of(moment, strategies) for moment in reader.read(event)]
    if end := ending_view(reader.replay, strategies):
        over = {"phase": "over", "winners": end["winners"]}
        steps[-1] |= {"caption": " ".join(end["text"]), "board": steps[-1]["board"] | over}
    return steps


def _chooser(played: Replay) -> int | None:
    """The seat that now has a choice. While drawing, a step that cannot be avoided is none."""
    position = played.position
    is_forced = position.game.decision == terms.DRAWING and position.only_option is not None
    return position.game.seat + 1 if position.is_at_choice and not played.due and not is_forced else None


def game_view(record: GameRecord, strategies: Sequence[str]) -> View:
    """A whole game, with every line face up."""
    reader = MomentReader(record, board_view)
    steps = [step_of(reader.start(), strategies) | {"can_try": _chooser(reader.replay)}]
    for event in record.events:
        steps += [step | {"can_try": None} for step in steps_of_event(reader, event, strategies)]
        if steps[-1]["event"] == reader.replay.played:
            steps[-1]["can_try"] = _chooser(reader.replay)
    return {
        "rules": rules_view(record.rules, record.players),
        "strategies": strategies,
        "steps": packed(steps),
        "ending": ending_view(reader.replay, strategies),
    }


def _moments_of_turn(position: Position, steps: Steps) -> Iterator[Moment]:
    scratch = position.copy()
    events: list[Event] = []
    told = 0
    for option in steps:
        take_step(scratch, option, 0, events)
        if not (events[-1].is_unfinished or scratch.allows(terms.ENOUGH)):
            board = board_view(scratch)
            own = (event for event in events[told:] if event.seat == position.game.seat + 1)
            yield from (Moment("action", 0, board, event) for event in own)
            told = len(events)


def turn_steps(position: Position, steps: Steps, strategies: Sequence[str]) -> list[View]:
    """The board as the seat to move sees it, and then after each event of a turn. A step of drawing adds none."""
    first = step_of(Moment("round", 0, board_view(position, hidden_too=False)), strategies)
    first |= {"kind": "before", "caption": f"Seat {position.game.seat + 1} is to choose."}
    moments = () if position.game.decision == terms.DRAWING else _moments_of_turn(position, steps)
    return packed(step | {"event": None} for step in (first, *(step_of(moment, strategies) for moment in moments)))


def _turn_at(record: GameRecord, played: int, seat: int, events: Sequence[str]) -> tuple[Position, Steps]:
    """A seat's turn after so many of a record's events: the position before it, and its steps. Drawing has none."""
    reading = replay(replace(record, events=record.events[:played]))
    positions = []
    steps = []

    def note(option: int) -> None:
        if reading.position.is_at_choice and reading.game.seat + 1 == seat:
            positions.append(reading.position.copy())
            steps.append(option)

    if events[0].split()[1] in DRAWING_OPTIONS:
        return reading.position, ()
    reading.position.before_step = note
    for event in events:
        reading.play(event)
    return positions[0], tuple(steps)


def mistake_view(record: GameRecord, view: View, row: Mapping[str, Any]) -> View:
    """One of a review's mistakes. `view` is the record's `game_view`."""
    played = row["event"] - 1
    step = max(number for number, step in enumerate(view["steps"]) if step["event"] <= played)
    turns = {
        key: {
            "text": row[f"{key}_turn"],
            "win_rate": row[f"{key}_win_rate"],
            "steps": turn_steps(*_turn_at(record, played, row["seat"], row[key]), view["strategies"]),
        }
        for key in ("played", "better")
    }
    return {key: row[key] for key in ("seat", "round", "event", "cost", "low", "high")} | {"step": step} | turns
