"""The conversation of `lfsim play`: tell what happened, ask for a move, and let nothing that is typed end the game."""

from collections.abc import Mapping
from typing import Any

from lfsim.analysis.coaching.advise import hint
from lfsim.analysis.coaching.play import LiveGame
from lfsim.analysis.reports.phrases import percent
from lfsim.analysis.stats.estimate import Estimate
from lfsim.scripts import board_text
from lfsim.scripts.printing import say, say_table, say_wrapped
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.moments import moments_of
from lfsim.simcore.narration.story import caption, ending, outcome_of
from lfsim.simcore.narration.typed_moves import names_in, words_of
from lfsim.simcore.terms import DRAWING

_COMMANDS = ("hint", "help", "?", "board", "deck", "card", "quit", "exit")
_MOST_HINTS = 5
HELP = """\
Drawing   draw, stop, safe (draw for as long as no card can bust you),
          discard (spend a fragment on your last card)
Actions   attract CARD [CARD...], extinguish VALUE [VALUE...], plant TREE CELL,
          move ROCKS, fragment; steal TILE after a jump
Any time  hint, board, deck, card NAME, help, quit
The first letters of a word are enough: d, s, a hed, p 3-s b2."""


class Dialogue:
    def __init__(self, game: LiveGame) -> None:
        self.game, self._turn = game, (0, False)
        # A game that goes on from a file is told from the start of its round.
        moments = moments_of(game.record)[0]
        self._told = max(at for at, moment in enumerate(moments) if moment["kind"] == "round")
        self._lines_shown = 0  # the last round whose lines have been told

    def _say_lines(self, board: Mapping[str, Any]) -> None:
        if self._lines_shown < board["round"]:
            self._lines_shown = board["round"]
            say()
            for seat, name in zip(board["seats"], self.game.strategies, strict=True):
                cards = ", ".join(seat["line"]) + ". That is a bust: one action" * seat["busted"]
                say_wrapped(f"{cards or 'nothing'}.", f"Seat {seat['seat']} ({name}) drew ")

    def _narrate(self) -> None:
        game, (moments, _) = self.game, moments_of(self.game.record)
        for before, moment in zip([None, *moments][self._told :], moments[self._told :], strict=False):
            if before and before["kind"] == "drawing" and moment["kind"] != "drawing":
                self._say_lines(before["board"])
            if moment["kind"] == "round":
                say(f"\nRound {moment['board']['round']}. Seat {moment['board']['sacred_tree']} acts first.", bold=True)
                if moment["board"]["round"] == game.position.game.round and game.position.game.decision == DRAWING:
                    board_text.say_board(game.position, game.strategies, in_full=False)
            elif moment["kind"] == "drawing":
                if moment["seat"] == game.seat and moment["told"] != "stop":
                    self._say_own_card(*moment["told"].split())
            elif not (moment is moments[-1] and game.position.winners):
                say_wrapped(caption(moment, game.strategies))
        self._told = len(moments)
        if game.position.game.decision != DRAWING and moments[-1]["kind"] == "drawing":
            self._say_lines(moments[-1]["board"])

    def _say_own_card(self, verb: str, name: str) -> None:
        rules = self.game.position.rules
        say(f"You {verb} {board_text.described(rules.animals[rules.number_of('animals', name)], is_priced=False)}.")

    def _prompt(self) -> str:
        position = self.game.position
        turn = (position.game.round, position.game.decision != DRAWING)
        if turn != self._turn and turn[1]:
            say()
            board_text.say_board(position, self.game.strategies, in_full=False)
            say("You may:")
        self._turn = turn
        return f"{board_text.say_moves(position)} > "

    def _say_hint(self) -> None:
        turns = hint(self.game.position)[:_MOST_HINTS]
        rows = [[one["turn"], percent(Estimate.of(one, "win_rate")), one["standing"]] for one in turns]
        say_table("The best turns, with bots playing on", ["turn", "chance of winning", ""], rows)

    def _answer(self, command: str, details: list[str]) -> None:
        position = self.game.position
        if command == "hint":
            self._say_hint()
        elif command == "board":
            board_text.say_board(position, self.game.strategies, in_full=True)
        elif command == "deck":
            board_text.say_deck(position)
        elif command == "card" and details:
            known: dict[str, Any] = {one.name: one for one in position.rules.animals}
            known |= {one.name: one for one in position.rules.trees}
            say_wrapped(", ".join(board_text.described(known[name]) for name in names_in(details, list(known))))
        else:
            say(HELP)

    def _take_move(self) -> bool:
        """Ask until a move is made. False if the person leaves."""
        prompt = self._prompt()
        while True:
            try:
                if not (line := input(prompt)).strip():
                    continue
                verb, details = words_of(line, self.game.position.game, _COMMANDS)
                if verb in ("quit", "exit"):
                    return False
                if verb not in _COMMANDS:
                    self.game.move(verb, details)
                    return True
                self._answer(verb, details)
            except InputError as error:
                say_wrapped(f"{error} Nothing was played; help lists the moves.")
            except EOFError:
                say()
                return False

    def hold(self) -> None:
        """Until the game is over or the person leaves."""
        self._narrate()
        while not self.game.is_over and self._take_move():
            self._narrate()
        if self.game.is_over:
            say()
            for sentence in ending(outcome_of(moments_of(self.game.record)[1]), self.game.strategies):
                say_wrapped(sentence)
