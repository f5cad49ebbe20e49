"""The conversation of `lfsim play`: tell what happened, ask for a move, and let nothing that is typed end the game."""

from itertools import pairwise
from typing import Any

from lfsim.analysis.coaching.advice_text import hint_parts
from lfsim.analysis.coaching.advise import hint
from lfsim.analysis.coaching.play import LiveGame
from lfsim.scripts.printing import say, say_parts, say_wrapped
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.board_words import Rows, board_rows, card_text, deck_rows, move_rows, prompt_of
from lfsim.simcore.narration.moments import Board, moments_of
from lfsim.simcore.narration.story import caption, ending, outcome_of
from lfsim.simcore.narration.typed_moves import moves_in, names_in, verb_of
from lfsim.simcore.terms import DRAWING

_COMMANDS = ("hint", "help", "?", "board", "deck", "card", "undo", "quit", "exit")
HELP = """\
Drawing   draw, stop, safe (draw for as long as no card can bust you),
          discard (spend a fragment on your last card)
Actions   attract CARD [CARD...], extinguish VALUE [VALUE...], plant TREE CELL,
          move ROCKS, fragment; steal TILE after a jump
A turn    move 2 (steal fire), then fragment; or any hint as it is printed
Any time  hint, board, deck, card NAME, undo, help, quit
The first letters of a word are enough: d, s, a hed, p 3-s b2."""


class Dialogue:
    def __init__(self, game: LiveGame) -> None:
        self.game = game
        self._tell_from_round_start()

    def _tell_from_round_start(self) -> None:
        """For a game that goes on from a file, or from an undo."""
        moments = moments_of(self.game.record)[0]
        self._told = max(at for at, moment in enumerate(moments) if moment.kind == "round")
        # The last rounds in which the lines, and the board before the person's actions, have been shown.
        self._lines_shown = 0
        self._board_shown = 0

    def _say_rows(self, rows: Rows) -> None:
        for label, text in rows:
            if label:
                say_wrapped(text, label)
            else:
                say(text, bold=text.startswith(f"Seat {self.game.seat} "))

    def _say_board(self, in_full: bool) -> None:
        self._say_rows(board_rows(self.game.position, self.game.strategies, in_full))

    def _say_lines(self, board: Board) -> None:
        if self._lines_shown < board["round"]:
            self._lines_shown = board["round"]
            say()
            for seat, name in zip(board["seats"], self.game.strategies, strict=True):
                bust = " That is a bust: one action." if seat["busted"] else ""
                say_wrapped(f"{', '.join(seat['line']) or 'nothing'}.{bust}", f"Seat {seat['seat']} ({name}) drew ")

    def _narrate(self) -> None:
        position = self.game.position
        moments = moments_of(self.game.record)[0]
        for before, moment in list(pairwise([moments[0], *moments]))[self._told :]:
            if before.kind == "drawing" and moment.kind != "drawing":
                self._say_lines(before.board)
            if moment.kind == "round":
                say(f"\nRound {moment.board['round']}. Seat {moment.board['sacred_tree']} acts first.", bold=True)
                if moment.board["round"] == position.game.round and position.game.decision == DRAWING:
                    self._say_board(in_full=False)
            elif moment.kind == "drawing" and (event := moment.event):
                if event.seat == self.game.seat and event.verb != "stop":
                    card = position.animal(event.spent_on or event.cards[0])
                    say(f"You {event.verb} {card_text(card, is_priced=False)}.")
            elif not (moment is moments[-1] and position.winners):
                say_wrapped(caption(moment, self.game.strategies))
        self._told = len(moments)
        if position.game.decision != DRAWING and moments[-1].kind == "drawing":
            self._say_lines(moments[-1].board)

    def _prompt(self) -> str:
        position = self.game.position
        if position.game.decision != DRAWING and self._board_shown < position.game.round:
            self._board_shown = position.game.round
            say()
            self._say_board(in_full=False)
            say("You may:")
        self._say_rows(move_rows(position))
        return f"{prompt_of(position)} > "

    def _answer(self, command: str, details: list[str]) -> None:
        position = self.game.position
        if command == "hint":
            say_parts(hint_parts(hint(position)))
        elif command == "board":
            self._say_board(in_full=True)
        elif command == "deck":
            self._say_rows(deck_rows(position))
        elif command == "card" and details:
            known: dict[str, Any] = {animal.name: animal for animal in position.rules.animals}
            known |= {tree.name: tree for tree in position.rules.trees}
            say_wrapped(", ".join(card_text(known[name]) for name in names_in(details, list(known))))
        else:
            say(HELP)

    def _take_move(self) -> bool:
        """Ask until a move is made or taken back. False if the person leaves."""
        prompt = self._prompt()
        while True:
            try:
                if not (line := input(prompt)).strip():
                    continue
                moves = moves_in(line, self.game.position.rules)
                verb, details = verb_of(moves[0], self.game.position.game, _COMMANDS)
                if verb in ("quit", "exit"):
                    return False
                if verb == "undo":
                    self.game.undo()
                    say("Your last move is taken back. The cards to come are the same.")
                    self._tell_from_round_start()
                    return True
                if verb not in _COMMANDS:
                    self.game.move(moves)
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
