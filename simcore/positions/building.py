"""From a sketch to a position that the engine can play on. What the rules do not allow is refused here."""

from lfsim.simcore.engine import actions, circle, drawing, forest, scoring, upkeep
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import listed
from lfsim.simcore.positions.builder import PositionBuilder
from lfsim.simcore.positions.card_layout import lay_out_cards, lay_out_market
from lfsim.simcore.positions.describing import bonuses_in_reach
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import DRAWING_PHASE, PASS, PositionSpec
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTION_NAMES,
    BETWEEN_ACTIONS,
    CELL_NAMES,
    DRAWING,
    FIRE,
    LONELINESS,
    LOWEST_FIRE,
    ROUND_OVER,
    ROUTE_NAMES,
    STEALING,
    TREES,
)


def _seat_named(builder: PositionBuilder, key: str, number: int) -> int:
    if number > builder.game.players:
        raise InputError(f"`{key}` names seat {number}, but only {builder.game.players} play.")
    return number - 1


def _set_round(builder: PositionBuilder) -> None:
    game, spec = builder.game, builder.spec
    game.round = spec.round or min(1 + max(len(seat.forest or ()) for seat in spec.seats), game.rules.round_cap)
    if game.round > game.rules.round_cap:
        raise InputError(f"`round` is {game.round}, but the game ends with round {game.rules.round_cap}.")
    if spec.round is None:
        builder.assume(f"It is round {game.round}")
    if spec.sacred_tree is None:
        game.sacred_tree = (max(game.sacred_tree, 0) + game.round - 1) % game.players
        builder.assume(f"Seat {game.sacred_tree + 1} holds the Sacred Tree, and acts first")
    else:
        game.sacred_tree = _seat_named(builder, "sacred_tree", spec.sacred_tree)


def _set_turn(builder: PositionBuilder) -> None:
    game, spec = builder.game, builder.spec
    with_line = [who for who, seat in enumerate(spec.seats) if seat.line]
    is_mid_turn = bool(spec.taken or spec.jumped or spec.bonus)
    builder.is_drawing = spec.phase == DRAWING_PHASE if spec.phase else len(with_line) < 2 and not is_mid_turn
    if spec.turn is None:
        game.seat = with_line[0] if len(with_line) == 1 else game.sacred_tree
        builder.assume(f"It is seat {game.seat + 1}'s turn")
    else:
        game.seat = _seat_named(builder, "turn", spec.turn)
    if spec.phase is None and builder.is_drawing and with_line:
        builder.assume(f'Seat {game.seat + 1} is still drawing. If all have stopped, write phase = "actions"')
    if builder.is_drawing and is_mid_turn:
        raise InputError('Nobody acts while drawing. Write phase = "actions", or leave out the actions.')
    if builder.is_drawing and (rivals := [who + 1 for who in with_line if who != game.seat]):
        raise InputError(
            f"While seat {game.seat + 1} draws, it cannot see the line of seat {rivals[0]}. "
            'Leave that line out, or write phase = "actions" and give every line.'
        )
    if not builder.is_drawing and game.seat not in with_line:
        raise InputError(f"Seat {game.seat + 1} is to act, with what its line yields. Give its `line`.")


def _plant_forest(builder: PositionBuilder, who: int) -> None:
    game, seat, shown = builder.game, builder.game.seats[who], builder.position.forests[who]
    planted = dict(builder.spec.seats[who].forest or ())
    if builder.spec.seats[who].forest is None:
        builder.assume("no tree planted", who)
    for cell in planted.keys() & shown.keys():
        if planted.pop(cell) != shown[cell]:
            raise InputError(f"Seat {who + 1}: on {cell} stands the tree that it started with. Choose another cell.")
    while planted:
        beside = [cell for cell in planted if forest.open_cells(seat.cells) >> CELL_NAMES.index(cell) & 1]
        if not beside:
            raise InputError(
                f"Seat {who + 1}: no row of trees joins {listed(planted)} to the starting tree on c2. Check the cells."
            )
        try:
            tree = builder.rules.number_of("trees", planted.pop(beside[0]))
        except InputError as error:
            raise InputError(f"Seat {who + 1}: {error}") from None
        kind = builder.rules.trees[tree]
        if not game.tree_stock[tree]:
            stock = kind.stock(game.players)
            raise InputError(f"The forests hold more {kind.name} trees than the {stock} that {game.players} play with.")
        game.tree_stock[tree] -= 1
        game.tree_price[tree] = kind.cost if game.tree_stock[tree] else UNAVAILABLE
        forest.grow(game, seat, tree, CELL_NAMES.index(beside[0]))
        shown[beside[0]] = kind.name


def _place_spirits(builder: PositionBuilder) -> None:
    game, specs = builder.game, builder.spec.seats
    game.spirit_on[:] = [NOBODY] * len(game.spirit_on)
    for who in sorted(range(game.players), key=lambda who: specs[who].rock is None):
        seat, rock = game.seats[who], specs[who].rock
        if rock is None:
            rock = seat.rock
            while game.spirit_on[rock] != NOBODY:
                rock = circle.next_rock(game, rock)
            builder.assume("on its starting rock" if rock == seat.rock else f"on rock {rock}", who)
        elif rock >= game.rules.rocks:
            raise InputError(f"Seat {who + 1}: there is no rock {rock}. They count from 0 to {game.rules.rocks - 1}.")
        elif game.spirit_on[rock] != NOBODY:
            raise InputError(f"Seats {game.spirit_on[rock] + 1} and {who + 1} cannot both stand on rock {rock}.")
        seat.rock, game.spirit_on[rock] = rock, who


def _share_victory_tiles(builder: PositionBuilder) -> None:
    """Tiles only change hands, so the last seat's follow from the others'."""
    seats, given = builder.game.seats[: builder.game.players], [dict(seat.tiles or ()) for seat in builder.spec.seats]
    for route, name in enumerate(ROUTE_NAMES):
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
            builder.assume(f"victory tiles {'/'.join(map(str, seat.tiles))}", who)


def _hand_out_fragments(builder: PositionBuilder) -> None:
    game = builder.game
    for who, spec in enumerate(builder.spec.seats):
        seat = game.seats[who]
        held = seat.fragments * (game.round == 1) if spec.fragments is None else spec.fragments
        game.fragment_stock -= held - seat.fragments
        seat.fragments = held
        if spec.fragments is None:
            builder.assume("its starting fragments" if held else "no fragments", who)
    if game.fragment_stock < 0:
        raise InputError(f"The seats hold more than the game's {builder.rules.fragment_stock} fragments. Count again.")


def _collect_fire(builder: PositionBuilder) -> int:
    for who, spec in enumerate(builder.spec.seats):
        seat, scores = builder.game.seats[who], dict(spec.scores or ())
        seat.fire = max(scores.get("fire", 0) - seat.tiles[FIRE], 0) if spec.fire is None else spec.fire
        if spec.fire is None and "fire" not in scores:
            builder.assume("no fire tile collected", who)
    return sum(seat.fire for seat in builder.game.seats)


def _lay_out_fire(builder: PositionBuilder) -> None:
    game, spec, collected = builder.game, builder.spec, _collect_fire(builder)
    if spec.circle is None:
        builder.assume(f"One fire tile of value {LOWEST_FIRE} is on the circle")
    elif len(spec.circle) > game.rules.circle_capacity:
        raise InputError(f"The circle holds {game.rules.circle_capacity} fire tiles at most, not {len(spec.circle)}.")
    for level in range(3):
        lit = game.circle[level] if spec.circle is None else spec.circle.count(LOWEST_FIRE + level)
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
        _guess_fire_stock(builder, collected)


def _guess_fire_stock(builder: PositionBuilder, collected: int) -> None:
    """Fires of the higher values come from cards of their level; all the others are of the lowest that is left."""
    game = builder.game
    owned = [card for who in range(game.players) for card in builder.position.cards_of(who)]
    bought = [sum(game.rules.card_level[card] == level + 1 for card in owned) for level in range(3)]
    started = [max(bought[level] - game.circle[level] - game.attracted[level], 0) for level in range(3)]
    for level, most in (*enumerate(started), *enumerate([collected] * 3)):
        taken = min(most, collected, game.fire_stock[level])
        game.fire_stock[level] -= taken
        collected -= taken
    builder.assume(f"The fire stock holds {'/'.join(map(str, game.fire_stock))} tiles of value 2/3/4")


def _offer_drawing(builder: PositionBuilder) -> None:
    game, seat = builder.game, builder.game.seats[builder.game.seat]
    for who in range(game.players):
        for route in (TREES, FIRE):
            if game.round > 1 and (score := scoring.score(game.seats[who], route)) >= game.rules.goal[route]:
                raise InputError(f"Seat {who + 1} has {score} for {ROUTE_NAMES[route]}: the game ended last round.")
    game.decision = DRAWING
    drawing.offer_drawing(game, seat, seat.line_size > 0 and builder.spec.just_drawn is not False)


def _count_actions(builder: PositionBuilder) -> None:
    game, taken = builder.game, builder.spec.taken or ()
    place_of = lambda who: (who - game.sacred_tree) % game.players  # noqa: E731
    for who, seat in enumerate(game.seats[: game.players]):
        has_bust = seat.total[LONELINESS] >= game.rules.bust_limit
        seat.actions = (2 - has_bust) * (place_of(who) >= place_of(game.seat))
    seat, kinds = game.seats[game.seat], [ACTION_NAMES.index(name) for name in taken if name != PASS]
    if PASS in taken and not game.rules.actions_optional:
        raise InputError("`taken`: a player must act while it can. Passing needs the rule actions=optional.")
    if len(taken) > seat.actions:
        raise InputError(f"`taken` lists {len(taken)} actions, but seat {game.seat + 1} has only {seat.actions}.")
    if len(set(kinds)) < len(kinds) and not actions.can_repeat(game, seat):
        raise InputError(f"Seat {game.seat + 1} cannot take one action twice: it has no tree that allows it.")
    seat.actions -= len(taken)
    game.used = sum(1 << kind for kind in set(kinds))


def _offer_steals(builder: PositionBuilder, jumped: tuple[int, ...]) -> None:
    game = builder.game
    rivals = [_seat_named(builder, "jumped", number) for number in jumped]
    is_too_often = len(rivals) > len(game.jumped) if builder.rules.laps else len(set(rivals)) < len(rivals)
    if game.seat in rivals or is_too_often:
        raise InputError(f"`jumped`: no move of seat {game.seat + 1} jumps those seats.")
    game.jumped[: len(rivals)], game.jumps = rivals, len(rivals)
    actions.steal_or_land(game)
    if game.decision != STEALING:
        raise InputError("`jumped`: those seats hold no victory tile to steal. Leave it out.")


def _offer_action(builder: PositionBuilder) -> None:
    game, spec, mover = builder.game, builder.spec, builder.game.seat
    _count_actions(builder)
    game.decision = BETWEEN_ACTIONS
    if (spec.jumped or spec.bonus) and not game.used:
        raise InputError("A steal or a bonus follows an action. Name that action in `taken`.")
    if spec.jumped and spec.bonus:
        raise InputError("The rock's bonus follows the steals by itself. Give `jumped` without `bonus`.")
    if spec.jumped:
        _offer_steals(builder, spec.jumped)
    elif spec.bonus:
        if spec.bonus not in (bonuses := bonuses_in_reach(game)):
            known = f"only {listed(bonuses)}" if bonuses else "none"
            raise InputError(f"`bonus`: seat {mover + 1}'s rock and trees give {known}, not '{spec.bonus[:40]}'.")
        actions.offer_bonus(game, *bonuses[spec.bonus])
    if game.decision == BETWEEN_ACTIONS:
        actions.offer_action(game)
    if game.seat != mover or game.decision == ROUND_OVER:
        raise InputError(f"Seat {mover + 1} has no action left that it can take. Describe the next seat's turn.")


def _check_what_follows(builder: PositionBuilder, who: int) -> None:
    spec, found = builder.spec.seats[who], builder.position.seat(who)
    stated = [(key, name, count) for key in ("scores", "totals") for name, count in getattr(spec, key) or ()]
    stated += [("loneliness", "loneliness", spec.loneliness)] * (spec.loneliness is not None)
    for key, name, count in stated:
        if (actual := found[key] if key == name else found[key][name]) != count:
            raise InputError(
                f"Seat {who + 1}: `{key}` gives {count} for {name}, but its cards, trees and tiles make {actual}. "
                f"Mend them, or leave `{key}` out."
            )


def build(spec: PositionSpec, rules: Rules, handicap: Handicap | None = None) -> Position:
    """Raises InputError for a position that breaks the rules, or needs more pieces than the game has.

    It is played on from its `opening`, or stepped once it is `dealt`.
    """
    builder = PositionBuilder(spec, rules, handicap)
    game = builder.game
    _set_round(builder)
    _set_turn(builder)
    for who in range(game.players):
        _plant_forest(builder, who)
        lay_out_cards(builder, who)
    lay_out_market(builder, not builder.is_drawing and (game.seat != game.sacred_tree or bool(spec.taken)))
    _place_spirits(builder)
    _share_victory_tiles(builder)
    _hand_out_fragments(builder)
    _lay_out_fire(builder)
    for who in range(game.players):
        _check_what_follows(builder, who)
    upkeep.note_barred_slots(game)
    _offer_drawing(builder) if builder.is_drawing else _offer_action(builder)
    builder.position.assumed = builder.assumptions()
    return builder.position
