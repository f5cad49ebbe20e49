"""The heuristic's parameters. They are in points: one is about one step on the player's own route."""

from lfsim.simcore.terms import READS_SEATS
from lfsim.strategies.base import Decider, Notes, Parameter, parameters_of
from lfsim.strategies.heuristic.notes import Almanac, LookupTables, Prices, Standing, TurnNotes

ANY_ROUTE = -1


class Parameters(Decider):
    """Defaults here are where tuning starts; those in force are in data/tuned.json."""

    _standing = Notes(Standing)
    _prices = Notes(Prices)
    _tables = Notes(LookupTables)
    _turn = Notes(TurnNotes)
    _almanac = Notes(Almanac)
    _reads = READS_SEATS
    _route = ANY_ROUTE

    risk = Parameter(0.85, 0.0, 1.0, "The highest chance of a bust it accepts with no fragment to undo it")
    greed = Parameter(0.75, 0.2, 2.5, "Weight on a safe card's gain, for the further draws it allows")
    flower_chase = Parameter(0.35, 0.0, 0.8, "Share of a win's worth that each missing flower leaves")
    spare_sun = Parameter(0.3, 0.0, 0.9, "While drawing, worth of each sun left after buying the best card")

    fragment = Parameter(1.2, 0.0, 3.0, "Worth of a fragment")
    fragment_for_varans = Parameter(1.5, 0.0, 4.0, "Extra worth of a fragment in a deck full of varans")
    hoard = Parameter(0.5, 0.0, 1.5, "How fast fragments lose worth as they pile up")
    spend = Parameter(0.25, 0.0, 1.5, "Share of its worth that spending a fragment is felt to cost")
    varan = Parameter(0.05, 0.0, 1.0, "Cost of taking a varan")

    sun = Parameter(0.7, 0.0, 2.5, "Worth of one more sun each round")
    water = Parameter(0.4, 0.0, 2.5, "Worth of one more water each round")
    plant = Parameter(2.2, 0.0, 5.0, "Worth of one more plant each round")
    wind = Parameter(2.2, 0.0, 5.0, "Worth of one more wind each round")
    flower = Parameter(0.5, 0.0, 1.5, "Worth of one more flower each round, whatever the route")
    sun_glut = Parameter(0.3, 0.0, 0.9, "How fast sun loses worth as the usual total grows")
    water_glut = Parameter(0.35, 0.0, 0.9, "The same for water")
    plant_glut = Parameter(0.1, 0.0, 0.5, "The same for plant")
    wind_glut = Parameter(0.05, 0.0, 0.6, "The same for wind")
    plant_for_trees = Parameter(2.6, 0.0, 6.0, "Extra worth of plant on the trees route")
    water_for_fire = Parameter(1.6, 0.0, 4.0, "Extra worth of water on the fire route")
    water_for_defence = Parameter(1.0, 0.0, 3.0, "Extra worth of water when a rival races for fire")
    sun_for_flowers = Parameter(0.4, 0.0, 2.0, "Extra worth of sun on the flowers route")
    solitary = Parameter(7.5, 0.0, 14.0, "Cost of a solitary symbol on a card")
    gregarious = Parameter(4.6, 0.0, 10.0, "Worth of a gregarious symbol on a card")
    company_for_flowers = Parameter(0.3, 0.0, 2.0, "Extra weight on both symbols on the flowers route")
    symbols_by_deck = Parameter(
        1.1, 0.0, 3.0, "Extra weight on both symbols for the share of a good deck they cost or add"
    )
    fresh_card = Parameter(0.15, 0.0, 0.8, "Worth of a card being on top for next round")
    patience = Parameter(10.0, 3.0, 16.0, "The most rounds ahead for which it builds")

    thrift = Parameter(0.25, 0.0, 0.7, "Points it charges for each sun, so as to afford more cards")
    feed_own = Parameter(1.0, -1.0, 4.0, "On the fire route, worth of the fire that a card will start")
    feed_rival = Parameter(1.2, 0.0, 4.0, "Cost of starting fire for a rival on the fire route")
    feed_first = Parameter(1.4, 0.0, 4.0, "Worth of starting fire when it acts early next round")
    feed_heat = Parameter(0.06, 0.0, 0.4, "Cost of each point of heat that a card will add")

    tree_point = Parameter(2.3, 0.2, 6.0, "Worth of a trees point on that route")
    fire_point = Parameter(1.8, 0.2, 5.0, "Worth of a fire point on that route")
    flower_point = Parameter(1.8, 0.2, 4.0, "Worth of a lasting flower on that route")
    flower_card = Parameter(0.9, 0.0, 2.5, "Worth of a flower on a card, against a lasting one")
    any_point = Parameter(0.5, 0.0, 1.6, "Worth of a point on any route")
    tile_early = Parameter(0.8, 0.0, 2.0, "Worth of a stolen tile early on, against a point that stays")
    tile_late = Parameter(1.3, 0.0, 4.0, "The same near the end of the game")
    dear_first = Parameter(0.25, 0.0, 0.7, "Liking for dear trees, which leaves cheap kinds for poor rounds")
    repeat_tree = Parameter(2.0, 0.0, 6.0, "Worth of being allowed the same action twice")
    forest_lines = Parameter(1.6, 0.0, 4.0, "Weight on progress toward a column's or row's bonus")
    corners = Parameter(1.4, -0.5, 4.0, "Worth of planting beside an empty corner")

    deny_fire = Parameter(0.5, 0.0, 2.0, "Worth of putting out a rival's fire, in shares of robbing it of a point")
    tree_pace = Parameter(1.0, 0.3, 2.2, "Trees points it expects a round, at a plant total of 6")
    fire_pace = Parameter(1.3, 0.4, 3.0, "Fire points it expects a round, at a water total of 5")
    flower_pace = Parameter(0.9, 0.3, 2.5, "Growth in flowers it expects a round, at a sun total of 7")
    commitment = Parameter(0.6, 0.0, 1.0, "How firmly it holds to its own, or its nearest, route")

    # From here on: reading the rivals and the finish. Only `adaptive` does; the named strategies switch it off.
    race = Parameter(0.3, -0.5, 1.0, "How much less it blocks when it leads, and more when it trails")
    shun_fire = Parameter(0.0, -1.0, 2.0, "How much further its fire goal seems when a rival heads there")
    shun_trees = Parameter(0.0, -1.0, 2.0, "The same for its trees goal")
    fire_supply = Parameter(0.2, -0.5, 1.5, "How much nearer its fire goal seems when rivals attract freely")
    starve = Parameter(1.2, 0.0, 4.0, "Cost of starting fire for a rival that heads for fire")
    scorch = Parameter(0.1, -0.5, 1.5, "Worth of starting fire beside a rival with little water")
    water_against_fire = Parameter(0.3, -0.5, 2.0, "Extra worth of water when a rival heads for fire")
    plant_against_trees = Parameter(0.5, -0.5, 2.0, "Extra worth of plant when a rival heads for trees")
    flower_against_flowers = Parameter(0.1, 0.0, 1.5, "Worth of taking a flower that a rival is after")
    wind_against_leader = Parameter(1.2, 0.0, 4.0, "Extra worth of wind as a rival nears any goal")
    block = Parameter(1.6, 0.0, 8.0, "Worth of taking a point from a rival one round from winning")
    dodge = Parameter(0.4, 0.0, 3.0, "Cost of standing where a rival's wind, now face up, can jump it")
    foil = Parameter(5.0, 0.0, 20.0, "Worth of taking the one point by which a rival would win this round")
    late_fire = Parameter(0.3, 0.0, 1.0, "While drawing, the share of the fire it expects to be gone if it acts last")
    finish = Parameter(3.0, 0.0, 12.0, "While drawing, worth of a line whose actions would reach a goal")
    near_finish = Parameter(0.6, 0.0, 1.0, "Share of that for ending one point short")
    past_finish = Parameter(0.7, 0.0, 2.0, "Extra share for a point to spare against steals")
    desperation = Parameter(0.5, 0.0, 3.0, "Extra weight on finishing as a rival nears any goal")


_DECLARED = list(parameters_of(Parameters))
READING = tuple(_DECLARED[_DECLARED.index("race") :])
