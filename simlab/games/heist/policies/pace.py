"""How fast the IDPD comes down a single road, and so what each tile of road is worth to the team."""

from simlab.games.heist.idpd import breaks_barrier
from simlab.games.heist.settings import BarrierRule, Role
from simlab.games.heist.state import SEATS, Rules
from simlab.kit import inline

NO_BARRIER = 1000
"""As a gap: farther than the IDPD ever moves."""
_MOST_POOLS_A_TILE = 5


@inline
def tiles_gained(rules: Rules, bonus: int, die: int, gap: int) -> int:
    """The tiles that the IDPD gains on this roll, with `gap` steps to take before it stands at the barrier."""
    movement = max(0, die + bonus)
    if movement <= gap:
        return movement
    return gap + (movement - gap - rules.crossing + 1 if breaks_barrier(rules, die, movement - gap) else 0)


def bonus_with(rules: Rules, crystals: int) -> int:
    return int(rules.idpd_bonus + rules.crystal_bonus * crystals)


def stalling_pays(rules: Rules, crystals: int) -> bool:
    return bool(rules.tile_worth[crystals] > rules.run_worth[crystals])


def price_tiles(rules: Rules) -> None:
    """Fill `run_worth` and `tile_worth`. This runs in Python, once for each variant."""
    pool, sides, strength, crossing = rules.ap_pool, rules.die_sides, rules.barrier_strength, rules.crossing
    cost, most = rules.ability_cost[Role.SHIELD], _MOST_POOLS_A_TILE * pool
    lowest_die = strength if rules.barrier_rule == BarrierRule.NATURAL_ROLL else 1
    running, stalling = [], []
    for crystals in range(SEATS + 1):
        bonus = bonus_with(rules, crystals)
        movements = [max(0, die + bonus) for die in range(1, sides + 1)]
        gains = [movement - crossing + 1 for movement in movements[lowest_die - 1 :] if movement >= strength]
        running.append(_per_tile(pool * sides, sum(movements), most))
        stalling.append(_per_tile(pool * sides - cost * len(gains), sum(gains), most) if cost <= pool else 0)
    rules.run_worth, rules.tile_worth = running, list(map(max, running, stalling))


def _per_tile(ap: int, tiles: int, most: int) -> float:
    return min(ap / tiles, most) if tiles else most
