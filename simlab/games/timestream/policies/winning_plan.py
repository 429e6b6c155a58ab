"""The cheapest way to win with the reds seen so far, by branch and bound: what to undo, to protect and to alter."""

from simlab import kit
from simlab.games.timestream.queries import has, on_tile, without_reds
from simlab.games.timestream.state import LAST_PLACE, PLACES, SYMBOLS, Bar, Rules, View
from simlab.kit import copy, int16, int64, popcount

_PROTECT, _INTERVENE, _SACRIFICE = 3, 2, 5
"""Costs. An intervention costs one more for each symbol that it needs."""
_COST_LIMIT = 20
_ALTERED, _PROTECTED, _UNDONE = 0, PLACES, 2 * PLACES
"""Where each set of tiles starts in `Plan.jobs`."""


class Plan(kit.Record):
    cost = int64()
    jobs = int64()
    supporters = int64(doc="The tiles that support an End while unaltered.")
    ahead = int16(PLACES + 1, doc="The seen reds of each place and of all later ones.")
    showing = int16(PLACES, doc="The reds that reach each place, on the line being tried.")
    threat = int16(PLACES, doc="The same, on the best line.")


def planned_interventions(plan: Plan) -> int:
    return (plan.jobs >> _ALTERED) & ((1 << PLACES) - 1)


def planned_protections(plan: Plan) -> int:
    return (plan.jobs >> _PROTECTED) & ((1 << PLACES) - 1)


def planned_sacrifices(plan: Plan) -> int:
    return plan.jobs >> _UNDONE


def _cost_to_keep(rules: Rules, view: View, tile: int, showing: int) -> tuple[int, int]:
    """The cost and the job of keeping a tile unaltered that would otherwise fall."""
    undo = _COST_LIMIT if has(rules.without, Bar.SACRIFICE) else _SACRIFICE
    if view.printed[tile] & ~showing:
        return undo, 1 << (_UNDONE + tile)
    if has(rules.without, Bar.PROTECT) or (rules.supplied & ~showing & ~view.intervention[tile]) == 0:
        return _COST_LIMIT, 0
    # An altered tile can't be protected until its cause is undone, and that has to be done again afterwards.
    return _PROTECT + (undo + _INTERVENE + 2) * has(view.altered, tile), 1 << (_PROTECTED + tile)


def _branch_and_bound(
    rules: Rules, view: View, plan: Plan, place: int, showing: int, missing: int, safe: int, cost: int, jobs: int
) -> int:
    """Walk down the stream doing nothing more, and branch wherever one more job could help."""
    while cost < plan.cost and (missing & SYMBOLS & ~plan.ahead[place]) == 0:
        if on_tile(place):
            plan.showing[place] = showing
            needs, reds, supporter = view.blacks[place] & ~showing, view.reds[place], (plan.supporters >> place) & 1
            after = without_reds(missing, reds)
            if needs:
                price = cost + _INTERVENE + popcount(needs)
                if (
                    price < plan.cost
                    and reds & (missing | ~(showing | rules.supplied))
                    and (needs & ~rules.supplied) == 0
                ):
                    _branch_and_bound(
                        rules,
                        view,
                        plan,
                        place + 1,
                        showing | reds,
                        after,
                        safe,
                        price,
                        jobs | (1 << (_ALTERED + place)),
                    )
                safe |= supporter
            else:
                price, job = _cost_to_keep(rules, view, place, showing)
                if cost + price < plan.cost and (supporter > safe or reds & ~showing):
                    _branch_and_bound(
                        rules, view, plan, place + 1, showing, missing, safe | supporter, cost + price, jobs | job
                    )
                showing, missing = showing | reds, after
        elif not safe:
            break
        elif place == LAST_PLACE:
            plan.cost, plan.jobs = cost, jobs
            copy(plan.threat, plan.showing)
            break
        else:
            safe, showing = 0, 0 if rules.cascade_in_era else showing
        place += 1
    return 0


def make_plan(rules: Rules, view: View, supporters: int, plan: Plan) -> None:
    """Fill a blank record. It has no jobs if there is no way. An unseen tile is taken to show nothing."""
    plan.cost, plan.supporters = _COST_LIMIT, supporters
    for place in range(LAST_PLACE, -1, -1):
        plan.ahead[place] = plan.ahead[place + 1] | view.reds[place]
    _branch_and_bound(rules, view, plan, 0, 0, view.demand, 0, 0, 0)
