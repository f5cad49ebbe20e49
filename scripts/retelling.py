"""Games as text."""

from typing import Any

from lfsim.scripts.printing import say, say_wrapped
from lfsim.simcore.messages import listed
from lfsim.simcore.narration.board_words import counts_text, fire_text, legend_rows
from lfsim.simcore.narration.story import ending
from lfsim.simcore.records.reading import full_stop
from lfsim.simcore.rulebook.rules import Rules

_OPTIONS_EXPLAINED = 3
_FATES = {"kept": "", "discarded": " (removed by a fragment)", "ignored": " (symbol ignored)"}


def outcome_text(game: dict[str, Any], events: list[str]) -> str:
    if "error" in game:
        reason = game["error"]
        return f"event {game['event']}, {events[game['event'] - 1][:80]!r}, is illegal: {reason}{full_stop(reason)}"
    scores = "; ".join(f"seat {seat} has {counts_text(held)}" for seat, held in enumerate(game["scores"], start=1))
    winners = listed(f"seat {seat}" for seat in game["winners"])
    return f"{f'won by {winners}' if winners else 'not finished'} in round {game['rounds']}: {scores}."


def _say_why(choice: dict[str, Any]) -> None:
    reason = f" ({choice['reason']})" if choice["reason"] else ""
    say_wrapped(f"{choice['decision']}: {choice['choice']}{reason}", "    why   ")
    for at, option in enumerate(choice["options"]):
        if at < _OPTIONS_EXPLAINED or option["option"] == choice["choice"]:
            terms = ", ".join(f"{name} {term:+.2f}" for name, term in option["terms"].items())
            say_wrapped(terms or "nothing", f"          {option['value']:7.2f}  {option['option']}: ")


def _say_seat(seat: dict[str, Any], strategy: str) -> None:
    say(f"  Seat {seat['seat']}, {strategy}: {counts_text(seat['scores'])}")
    cards = ", ".join(card["card"] + _FATES[card["fate"]] for card in seat["drawn"])
    say_wrapped(f"{cards}; busts" if seat["busted"] else cards, "    draws ")
    say_wrapped("; ".join(seat["actions"]) or "nothing", "    does  ")
    held = counts_text(seat["totals"] | {"fragments": seat["fragments"], "rock": seat["rock"]})
    if seat["new_varans"]:
        held += f"; takes varans: {seat['new_varans']}"
    say_wrapped(f"{held}; fireproof, so it takes no varans" if "fireproof" in seat else held, "    has   ")


def say_story(title: str, story: dict[str, Any], rules: Rules) -> None:
    say(title)
    for label, text in legend_rows(rules, len(story["strategies"])):
        say_wrapped(text, label)
    for board in story["story"]:
        say(f"\nRound {board['round']}")
        say(f"  Fire on the circle: {fire_text(board['circle_at_start'])}")
        say_wrapped(", ".join(board["market"]), "  Market: ")
        first = board["sacred_tree"] - 1
        for seat in board["seats"][first:] + board["seats"][:first]:
            _say_seat(seat, story["strategies"][seat["seat"] - 1])
            for choice in story.get("why", ()):
                if (choice["round"], choice["seat"]) == (board["round"], seat["seat"]):
                    _say_why(choice)
        say(f"  Fire left on the circle: {fire_text(board['circle'])}")
    say()
    for sentence in ending(story, story["strategies"]):
        say_wrapped(sentence)
