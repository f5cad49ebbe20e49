"""From a typed position to one that the engine can play on. What the rules do not allow is refused here.

It begins as a new game, and each piece is moved from its stock, so that nothing is made or lost.
"""

from lfsim.simcore import limits, terms
from lfsim.simcore.engine import abilities, actions, circle, drawing, forest, upkeep
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE, Game
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Value, counted, listed
from lfsim.simcore.positions.card_layout import lay_out_cards, lay_out_market, numbers_of
from lfsim.simcore.positions.describing import actions_granted, bonuses_in_reach
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import DRAWING_PHASE, PASS, PositionSpec, SeatSpec, bonus_of
from lfsim.simcore.rulebook.rules import Rules


def _seat_named(game: Game, key: str, number: int) -> int:
    if number > game.players:
        raise InputError(f"`{key}` names seat {number}, but only {game.players} play.")
    return number - 1


def _set_round(position: Position, spec: PositionSpec) -> None:
    game = position.game
    game.round = spec.round or min(1 + max(len(seat.forest or ()) for seat in spec.seats), game.rules.round_cap)
    if game.round > game.rules.round_cap:
        raise InputError(f"`round` is {game.round}, but the game ends with round {game.rules.round_cap}.")
    if spec.round is None:
        position.assume(f"It is round {game.round}")
    if spec.sacred_tree is None:
        game.sacred_tree = (max(game.sacred_tree, 0) + game.round - 1) % game.players
        position.assume(f"Seat {game.sacred_tree + 1} holds the Sacred Tree, and acts first")
    else:
        game.sacred_tree = _seat_named(game, "sacred_tree", spec.sacred_tree)


def _set_turn(position: Position, spec: PositionSpec) -> None:
    game = position.game
    with_line = [who for who, seat in enumerate(spec.seats) if seat.line]
    is_drawing = spec.phase == DRAWING_PHASE if spec.phase else len(with_line) < 2 and not spec.is_mid_turn
    game.decision = terms.DRAWING if is_drawing else terms.BETWEEN_ACTIONS
    if spec.turn is None:
        game.seat = with_line[0] if len(with_line) == 1 else game.sacred_tree
        position.assume(f"It is seat {game.seat + 1}'s turn")
    else:
        game.seat = _seat_named(game, "turn", spec.turn)
    if spec.phase is None and is_drawing and with_line:
        position.assume(f'Seat {game.seat + 1} is still drawing. If all have stopped, write phase = "actions"')
    if is_drawing and spec.is_mid_turn:
        raise InputError('Nobody acts while drawing. Write phase = "actions", or leave out the actions.')
    if is_drawing and (rivals := [who + 1 for who in with_line if who != game.seat]):
        raise InputError(
            f"While seat {game.seat + 1} draws, it cannot see the line of seat {rivals[0]}. "
            'Leave that line out, or write phase = "actions" and give every line.'
        )
    if not is_drawing and game.seat not in with_line:
        raise InputError(f"Seat {game.seat + 1} is to act, with what its line yields. Give its `line`.")


def _plant_forest(position: Position, typed: SeatSpec, who: int) -> None:
    game = position.game
    shown = position.forests[who]
    planted = dict(typed.forest or ())
    if typed.forest is None:
        position.assume("no tree planted", who)
    for cell in planted.keys() & shown.keys():
        if planted.pop(cell) != shown[cell]:
            raise InputError(f"Seat {who + 1}: on {cell} stands the tree that it started with. Choose another cell.")
    while planted:
        open_cells = forest.open_cells(game.seats[who].cells)
        if not (beside := [cell for cell in planted if open_cells >> terms.CELL_NAMES.index(cell) & 1]):
            raise InputError(
                f"Seat {who + 1}: no row of trees joins {listed(planted)} to the starting tree on c2. Check the cells."
            )
        (tree,) = numbers_of(position.rules, (planted.pop(beside[0]),), f"Seat {who + 1}", "trees")
        kind = position.rules.trees[tree]
        if not game.tree_stock[tree]:
            stock = kind.stock(game.players)
            raise InputError(f"The forests hold more {kind.name} trees than the {stock} that {game.players} play with.")
        game.tree_stock[tree] -= 1
        game.tree_price[tree] = kind.cost if game.tree_stock[tree] else UNAVAILABLE
        forest.grow(game, who, tree, terms.CELL_NAMES.index(beside[0]))
        shown[beside[0]] = kind.name


def _place_spirits(position: Position, spec: PositionSpec) -> None:
    game = position.game
    game.spirit_on[:] = [NOBODY] * len(game.spirit_on)
    for who in sorted(range(game.players), key=lambda who: spec.seats[who].rock is None):
        if (rock := spec.seats[who].rock) is None:
            rock = game.seats[who].rock
            while game.spirit_on[rock] != NOBODY:
                rock = circle.next_rock(game, rock)
            position.assume("on its starting rock" if rock == game.seats[who].rock else f"on rock {rock}", who)
        elif rock >= game.rules.rocks:
            raise InputError(f"Seat {who + 1}: there is no rock {rock}. They count from 0 to {game.rules.rocks - 1}.")
        elif game.spirit_on[rock] != NOBODY:
            raise InputError(f"Seats {game.spirit_on[rock] + 1} and {who + 1} cannot both stand on rock {rock}.")
        game.seats[who].rock, game.spirit_on[rock] = rock, who


def _share_victory_tiles(position: Position, spec: PositionSpec) -> None:
    """Tiles only change hands, so the last seat's follow from the others'."""
    seats = position.game.seats[: spec.players]
    given = [dict(typed.tiles or ()) for typed in spec.seats]
    for route, name in enumerate(terms.ROUTE_NAMES):
        in_game = sum(seat.tiles[route] for seat in seats)
        held = [tiles.get(name, seat.tiles[route]) for seat, tiles in zip(seats, given, strict=True)]
        open_seats = [who for who, tiles in enumerate(given) if name not in tiles]
        if (missing := in_game - sum(held)) and len(open_seats) == 1 and held[open_seats[0]] + missing >= 0:
            held[open_seats[0]] += missing
        elif missing:
            raise InputError(
                f"The seats hold {sum(held)} {name} victory tiles, but the game has {in_game}. "
                "Give the `tiles` of the seat that was robbed as well as the thief's."
            )
        for seat, count in zip(seats, held, strict=True):
            seat.tiles[route] = count
    for who, seat in enumerate(seats):
        if not given[who]:
            position.assume(f"victory tiles {'/'.join(map(str, seat.tiles))}", who)


def _hand_out_fragments(position: Position, spec: PositionSpec) -> None:
    game = position.game
    for who, typed in enumerate(spec.seats):
        seat = game.seats[who]
        if (held := typed.fragments) is None:
            held = seat.fragments if game.round == 1 else 0
            position.assume("its starting fragments" if held else "no fragments", who)
        game.fragment_stock -= held - seat.fragments
        seat.fragments = held
    if game.fragment_stock < 0:
        raise InputError(f"The seats hold more than the game's {position.rules.fragment_stock} fragments. Count again.")


def _collect_fire(position: Position, spec: PositionSpec) -> int:
    for who, typed in enumerate(spec.seats):
        seat = position.game.seats[who]
        scores = dict(typed.scores or ())
        seat.fire = max(scores.get("fire", 0) - seat.tiles[terms.FIRE], 0) if typed.fire is None else typed.fire
        if typed.fire is None and "fire" not in scores:
            position.assume("no fire tile collected", who)
    return sum(seat.fire for seat in position.game.seats)


def _lay_out_fire(position: Position, spec: PositionSpec) -> None:
    game = position.game
    collected = _collect_fire(position, spec)
    if spec.circle is None:
        position.assume(f"One fire tile of value {terms.LOWEST_FIRE} is on the circle")
    elif len(spec.circle) > game.rules.circle_capacity:
        raise InputError(f"The circle holds {game.rules.circle_capacity} fire tiles at most, not {len(spec.circle)}.")
    for level in range(3):
        lit = game.circle[level] if spec.circle is None else spec.circle.count(terms.LOWEST_FIRE + level)
        game.fire_stock[level] -= lit - game.circle[level]
        game.circle[level] = lit
    left = list(game.fire_stock)
    if min(left) < 0 or collected > sum(left):
        raise InputError("The circle and the seats hold more fire tiles than the game has. Count again.")
    if spec.fire_stock is not None:
        if sum(spec.fire_stock) + collected != sum(left) or any(map(int.__gt__, spec.fire_stock, left)):
            raise InputError(f"`fire_stock` must be what is left of {left} once {collected} tiles are collected.")
        game.fire_stock[:] = spec.fire_stock
    elif collected:
        _guess_fire_stock(position, collected)


def _guess_fire_stock(position: Position, collected: int) -> None:
    """Fires of the higher values come from cards of their level; all the others are of the lowest that is left."""
    game = position.game
    levels = [game.rules.card_level[card] for who in range(game.players) for card in position.cards_of(who)]
    started = [max(levels.count(level + 1) - game.circle[level] - game.attracted[level], 0) for level in range(3)]
    for level, most in (*enumerate(started), *enumerate([collected] * 3)):
        taken = min(most, collected, game.fire_stock[level])
        game.fire_stock[level] -= taken
        collected -= taken
    position.assume(f"The fire stock holds {'/'.join(map(str, game.fire_stock))} tiles of value 2/3/4")


def _apply_abilities(position: Position, spec: PositionSpec) -> None:
    game = position.game
    abilities.note_who_is_behind(game)
    for who, typed in enumerate(spec.seats):
        if typed.behind is not None:
            game.behind[who] = typed.behind
        elif position.counts_behind and game.decision != terms.DRAWING:
            position.assume(f"{game.behind[who]} behind as the round began, as it is now", who)
        abilities.recount(game, who)


def _offer_drawing(position: Position, spec: PositionSpec) -> None:
    for who in range(spec.players):
        for route in ("trees", "fire"):
            if position.game.round > 1 and (score := position.scores(who)[route]) >= position.goals(who)[route]:
                raise InputError(f"Seat {who + 1} has {score} for {route}: the game ended last round.")
    drawing.offer_drawing(position.game, position.mover, position.mover.line_size > 0 and spec.just_drawn is not False)


def _extra_actions(position: Position, spec: PositionSpec) -> int:
    """Those that abilities gave as the turn started; or, if the position says what is left, the most that they can."""
    if not (position.game.rules.starts_turns and spec.is_mid_turn):
        return 0
    if spec.actions_left is not None:
        return limits.MAX_EXTRA_ACTIONS
    scratch = position.copy()
    scratch.game.fragment_stock = 0  # the seat holds its fragments already
    abilities.start_turn(scratch.game)
    position.assume(f"Seat {position.game.seat + 1} began its turn with {counted(scratch.mover.actions, 'action')}")
    return scratch.mover.actions - position.mover.actions


def _count_actions(position: Position, spec: PositionSpec) -> None:
    game = position.game
    taken = spec.taken or ()
    order = position.turn_order()
    for who in order[order.index(game.seat) :]:
        game.seats[who].actions = actions_granted(position, who)
    kinds = [terms.ACTION_NAMES.index(name) for name in taken if name != PASS]
    if PASS in taken and not game.rules.actions_optional:
        raise InputError("`taken`: a player must act while it can. Passing needs the rule actions=optional.")
    granted = position.mover.actions + _extra_actions(position, spec)
    if (needed := len(taken) + (spec.actions_left or 0)) > granted:
        keys = "`taken` and `actions_left` make" if spec.actions_left else "`taken` lists"
        raise InputError(f"{keys} {needed} actions, but seat {game.seat + 1} has only {granted}.")
    # An ability may have allowed a repeat earlier in the turn, and allow none now.
    repeats_vary = any(clause.effect.startswith("repeat") and not clause.is_fixed for clause in position.clauses)
    if not repeats_vary and any(
        kinds.count(kind) > 1 and not actions.can_repeat(position.mover, kind) for kind in kinds
    ):
        raise InputError(
            f"Seat {game.seat + 1} cannot take one action twice: it has no tree or ability that allows it."
        )
    position.mover.actions = granted - len(taken) if spec.actions_left is None else spec.actions_left
    game.used = sum(1 << kind for kind in set(kinds))


def _abilities_give(position: Position, bonus: str) -> bool:
    return any(clause.effect == f"bonus {bonus.partition('+')[0]}" for clause in position.clauses)


def _set_bonuses_due(position: Position, spec: PositionSpec) -> None:
    game = position.game
    for at, bonus in enumerate(spec.bonuses_due or ()):
        if not _abilities_give(position, bonus):
            raise InputError(f"`bonuses_due`: no ability in these rules gives the bonus {bonus}. Take it out.")
        game.due.action[at], game.due.extra[at] = bonus_of(bonus)
        game.due.count += 1
    if game.rules.starts_turns and not spec.is_mid_turn:
        position.assume(f"Seat {game.seat + 1}'s turn starts now, so what its abilities then give has been added")
        position.fragments_typed = position.fragments()
        abilities.start_turn(game)
    elif game.rules.starts_turns and spec.bonuses_due is None:
        position.assume("No bonus action from an ability is still to come")


def _offer_steals(position: Position, jumped: tuple[int, ...]) -> None:
    game = position.game
    rivals = [_seat_named(game, "jumped", number) for number in jumped]
    is_too_often = len(rivals) > len(game.jumped) if position.rules.laps else len(set(rivals)) < len(rivals)
    if game.seat in rivals or is_too_often:
        raise InputError(f"`jumped`: no move of seat {game.seat + 1} jumps those seats.")
    game.jumped[: len(rivals)], game.jumps = rivals, len(rivals)
    actions.steal_or_land(game)
    if game.decision != terms.STEALING:
        raise InputError("`jumped`: those seats hold no victory tile to steal. Leave it out.")


def _offer_action(position: Position, spec: PositionSpec) -> None:
    game = position.game
    mover = game.seat
    _count_actions(position, spec)
    _set_bonuses_due(position, spec)
    if (spec.jumped or spec.bonus) and not game.used and not game.rules.starts_turns:
        raise InputError("A steal or a bonus follows an action. Name that action in `taken`.")
    if spec.jumped and spec.bonus:
        raise InputError("The rock's bonus follows the steals by itself. Give `jumped` without `bonus`.")
    if spec.jumped:
        _offer_steals(position, spec.jumped)
    elif spec.bonus:
        if spec.bonus not in (bonuses := bonuses_in_reach(position)) and not _abilities_give(position, spec.bonus):
            known = f"only {listed(bonuses)}" if bonuses else "none"
            raise InputError(f"`bonus`: seat {mover + 1}'s rock and trees give {known}, not ", Value(spec.bonus), ".")
        actions.offer_bonus(game, *bonus_of(spec.bonus))
    if game.decision == terms.BETWEEN_ACTIONS:
        actions.offer_action(game)
    if game.seat != mover or game.decision == terms.ROUND_OVER:
        raise InputError(f"Seat {mover + 1} has no action left that it can take. Describe the next seat's turn.")


def _check_what_follows(position: Position, typed: SeatSpec, who: int) -> None:
    found = position.seat(who)
    if typed.rock_bonus not in (None, position.rock_bonus(who)):
        raise InputError(
            f"Seat {who + 1}: `rock_bonus` is {typed.rock_bonus}, but rock {found['rock']} gives "
            f"{position.rock_bonus(who)}. Rocks count from 0. Mend `rock`, or leave `rock_bonus` out."
        )
    stated = [(key, name, count) for key in ("scores", "totals") for name, count in getattr(typed, key) or ()]
    for key, name, count in [*stated, ("loneliness", "loneliness", typed.loneliness)]:
        if count not in (None, actual := found[key] if key == name else found[key][name]):
            raise InputError(
                f"Seat {who + 1}: `{key}` gives {count} for {name}, but its cards, trees and tiles make {actual}. "
                f"Mend them, or leave `{key}` out."
            )


def build(spec: PositionSpec, rules: Rules, handicap: Handicap | None = None) -> Position:
    """Raises InputError for a position that breaks the rules, or needs more pieces than the game has.

    It is played on from its `start_state`, or stepped once it is `dealt`.
    """
    position = Position(rules, spec.players, handicap)
    _set_round(position, spec)
    _set_turn(position, spec)
    for who, typed in enumerate(spec.seats):
        _plant_forest(position, typed, who)
        lay_out_cards(position, spec, who)
    for lay_out in (lay_out_market, _place_spirits, _share_victory_tiles, _hand_out_fragments, _lay_out_fire):
        lay_out(position, spec)
    _apply_abilities(position, spec)
    for who, typed in enumerate(spec.seats):
        _check_what_follows(position, typed, who)
    upkeep.note_barred_slots(position.game)
    offer = _offer_drawing if position.game.decision == terms.DRAWING else _offer_action
    offer(position, spec)
    return position
