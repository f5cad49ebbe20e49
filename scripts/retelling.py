"""Games, positions and advice as text."""

from typing import Any

from lfsim.scripts.printing import say, say_table, say_wrapped

_FATES = {"kept": "", "discarded": " (removed by a fragment)", "ignored": " (symbol ignored)"}
_MOST_OPTIONS = 12


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _fire(board: dict[str, Any]) -> str:
    return " ".join(map(str, board["circle"])) or "none"


def outcome(game: dict[str, Any]) -> str:
    scores = "; ".join(f"seat {seat} has {_counts(one)}" for seat, one in enumerate(game["scores"], start=1))
    winners = " and ".join(f"seat {seat}" for seat in game["winners"])
    return f"{f'won by {winners}' if winners else 'not finished'} in round {game['rounds']}: {scores}."


def say_story(title: str, story: dict[str, Any]) -> None:
    from lfsim.simcore.records.story import ending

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
        say(f"  Fire left on the circle: {_fire(board)}")
    say()
    for sentence in ending(story, story["strategies"]):
        say_wrapped(sentence)


def _say_position(board: dict[str, Any]) -> None:
    say(f"Round {board['round']}. Seat {board['sacred_tree']} acts first. Fire on the circle: {_fire(board)}.")
    say_wrapped(", ".join(board["market"]), "Market: ")
    for seat in board["seats"]:
        say(f"Seat {seat['seat']}: {_counts(seat['scores'])}")
        say_wrapped(", ".join(seat["line"]) or "not seen yet", "  line   ")
        held = {key: seat[key] for key in ("loneliness", "fragments", "rock", "deck", "discard", "varans")}
        say_wrapped(_counts(seat["totals"] | held), "  has    ")
        say_wrapped(_counts(seat["tiles"]), "  tiles  ")
        say_wrapped(", ".join(f"{cell} {tree}" for cell, tree in seat["forest"].items()), "  forest ")


def say_advice(advice: dict[str, Any]) -> None:
    from lfsim.analysis.reports.phrases import percent
    from lfsim.analysis.stats.estimate import Estimate

    _say_position(advice["position"])
    if "bust_chance" in advice:
        say(f"\nThe chance that one more card busts is exactly {advice['bust_chance']:.1%}.")
    options = advice["options"]
    best_of_kind = {one["option"].split()[0]: one for one in reversed(options)}.values()
    shown = [one for at, one in enumerate(options) if at < _MOST_OPTIONS or one in best_of_kind]
    rows = [[one["option"], f"{one['games']:,}", percent(Estimate.of(one, "win_rate"))] for one in shown]
    say_table(f"Seat {advice['seat']} is to choose", ["option", "games", "chance of winning (95% interval)"], rows)
    if len(shown) < len(options):
        say(f"  ... and {len(options) - len(shown)} worse options, which --json lists")
    doubt = "" if advice["is_clear"] else " The best is not clearly ahead; more --games may tell."
    say(f"\nThe adaptive strategy plays on in every seat, with seed {advice['seed']}.{doubt}")
