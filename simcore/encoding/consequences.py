"""What each legal option leaves open, to the player and to its rivals."""

from typing import Annotated

from lfsim.simcore.encoding import distances
from lfsim.simcore.encoding.ability_features import note_option_abilities
from lfsim.simcore.encoding.distances import margin
from lfsim.simcore.encoding.forecast import note_best_yields
from lfsim.simcore.encoding.forecast_layout import QUARTERS, Consequences, Forecast
from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.encoding.option_features import MOST_OPTIONS, Options
from lfsim.simcore.engine import actions, circle, upkeep
from lfsim.simcore.engine.abilities import has_abilities
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import either
from lfsim.simcore.terms import ATTRACTING, ENOUGH, EXTINGUISHING, MOVING, PLANT, PLANTING, WATER, WIND

AllConsequences = Annotated[list[Consequences], MOST_OPTIONS]
_MOST_UNSPENT = 6


@kernel
def _of_card(seen: Consequences, game: Game, slot: int) -> None:
    sun = game.budget - game.market_price[slot]
    slots = actions.attractable(game, game.seats[game.seat], sun) & ~(1 << slot)
    seen.leaves_gregarious = note_best_yields(seen.still_affordable, game, slots)
    seen.further_cards = distances.most_cards(game, slots, sun)
    seen.unspent_sun = either(slots == 0, min(sun, _MOST_UNSPENT), 0)


@kernel
def _of_move(seen: Consequences, forecast: Forecast, game: Game, steps: int) -> None:
    mover = game.seat
    rock = game.seats[mover].rock
    for _ in range(steps):
        rock, _ = circle.next_free_rock(game, mover, rock)
    for who in range(game.players):
        if who != mover:
            place = places_after(game, mover, who)
            needed = distances.wind_to_jump(game, who, mover, rock)
            seen.jumpers[place - 1] = (game.seats[who].actions > 0) & (needed <= game.seats[who].total[WIND])
            seen.next_jumpers += margin(forecast.seats[place].next_total[WIND], needed + 1)
    wind = forecast.seats[0].next_total[WIND]
    to_steal, to_extinguish, to_plant = distances.wind_for(game, mover, rock)
    seen.next_steal_margin = margin(wind, to_steal)
    seen.next_rock_margins[0] = margin(wind, to_extinguish)
    seen.next_rock_margins[1] = margin(wind, to_plant)


@kernel
def _of_fire(seen: Consequences, game: Game, option: int) -> None:
    value = either(option == ENOUGH, 0, option)
    heat = upkeep.heat(game) - value
    seen.further_tiles = either(value > 0, min(actions.tiles_within(game, game.budget - value), 4), 0)
    seen.is_burnt = game.seats[game.seat].total[WATER] < heat
    for who in range(game.players):
        rival = game.seats[who]
        if who != game.seat:
            seen.rivals_burnt += (rival.total[WATER] < heat) & (not rival.is_fireproof)
            if rival.actions:
                seen.rivals_fire += actions.tiles_within(game, min(rival.total[WATER], heat))


@kernel
def _of_tree(seen: Consequences, forecast: Forecast, game: Game, tree: int) -> None:
    kinds = distances.new_kinds(game, game.seats[game.seat]) & ~(1 << tree)
    plant = forecast.seats[0].next_total[PLANT] + QUARTERS * game.rules.tree_yield[tree][PLANT]
    seen.next_kind_margin = margin(plant, distances.plant_for(game, kinds, 1))


@kernel
def has_consequences(decision: int) -> bool:
    return decision in (ATTRACTING, EXTINGUISHING, MOVING, PLANTING)


@subroutine
def describe_consequences(consequences: AllConsequences, options: Options, forecast: Forecast, game: Game) -> None:
    """After `describe`. The elements that abilities would give are added to the options' own gains."""
    decision = game.decision
    for at in range(options.count):
        seen, option = consequences[at], options.option[at]
        clear(seen)
        if decision == EXTINGUISHING:
            _of_fire(seen, game, option)
        elif decision == MOVING:
            _of_move(seen, forecast, game, option)
        elif option != ENOUGH and decision in (ATTRACTING, PLANTING):
            if decision == ATTRACTING:
                _of_card(seen, game, option)
            else:
                _of_tree(seen, forecast, game, option)
            if has_abilities(game):
                note_option_abilities(seen.effects, options.seen[at].gain, game, option)
