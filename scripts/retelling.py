"""Games as text."""

from typing import Any

from lfsim.scripts.printing import say, say_wrapped

_OPTIONS_EXPLAINED = 3
_FATES = {"kept": "", "discarded": " (removed by a fragment)", "ignored": " (symbol ignored)"}


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _fire(board: dict[str, Any]) -> str:
    return " ".join(map(str, board["circle"])) or "none"


def outcome(game: dict[str, Any]) -> str:
    scores = "; ".join(f"seat {seat} has {_counts(one)}" for seat, one in enumerate(game["scores"], start=1))
    winners = " and ".join(f"seat {seat}" for seat in game["winners"])
    return f"{f'won by {winners}' if winners else 'not finished'} in round {game['rounds']}: {scores}."


def _say_why(choice: dict[str, Any]) -> None:
    reason = f" ({choice['reason']})" * bool(choice["reason"])
    say_wrapped(f"{choice['decision']}: {choice['choice']}{reason}", "    why   ")
    for at, option in enumerate(choice["options"]):
        if at < _OPTIONS_EXPLAINED or option["option"] == choice["choice"]:
            terms = ", ".join(f"{name} {term:+.2f}" for name, term in option["terms"].items())
            say_wrapped(terms or "nothing", f"          {option['value']:7.2f}  {option['option']}: ")


def say_story(title: str, story: dict[str, Any]) -> None:
    from lfsim.simcore.narration.story import ending

    say(title)
    for board in story["story"]:
        say(f"\nRound {board['round']}")
        say(f"  Fire on the circle: {' '.join(map(str, board['circle_at_start'])) or 'none'}")
        say_wrapped(", ".join(board["market"]), "  Market: ")
        first = board["sacred_tree"] - 1
        for seat in board["seats"][first:] + board["seats"][:first]:
            say(f"  Seat {seat['seat']}, {story['strategies'][seat['seat'] - 1]}: {_counts(seat['scores'])}")
            cards = ", ".join(card["card"] + _FATES[card["fate"]] for card in seat["drawn"])
            say_wrapped(cards + "; busts" * seat["busted"], "    draws ")
            say_wrapped("; ".join(seat["actions"]) or "nothing", "    does  ")
            held = seat["totals"] | {"fragments": seat["fragments"], "rock": seat["rock"]}
            say_wrapped(
                _counts(held) + f"; takes varans: {seat['new_varans']}" * (seat["new_varans"] > 0), "    has   "
            )
            for choice in story.get("why", ()):
                if (choice["round"], choice["seat"]) == (board["round"], seat["seat"]):
                    _say_why(choice)
        say(f"  Fire left on the circle: {_fire(board)}")
    say()
    for sentence in ending(story, story["strategies"]):
        say_wrapped(sentence)
