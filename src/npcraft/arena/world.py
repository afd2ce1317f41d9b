"""Everything that the battle kernel reads and writes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array
from npcraft.motion.bodies import BODY_FIELDS, Crowd
from npcraft.nav.frontier import Frontier
from npcraft.nav.terrain import Terrain

NOBODY = -1
ABSENT = -1
ORDER = -1
NO_MIND = -1  # the fighter takes its orders from outside
ROUTE_POINTS = 16  # a longer way is planned again when these run out
THREATS = 3  # cover hides a fighter from this many of its nearest enemies


class Attack(IntEnum):
    NONE = 0
    MELEE = 1
    RANGED = 2
    GRENADE = 3


class Event(IntEnum):
    DONE = 0
    SUCCEEDED = 1
    FAILED = 2
    HIT = 3
    IN_COVER = 4
    NO_COVER = 5
    HEAL_DONE = 6
    HEAL_INTERRUPTED = 7
    ALLY_SEEKS_COVER = 8
    ALLY_DIED = 9
    ENEMY_DIED = 10


def _record(**fields_by_type: str) -> list[tuple[str, str]]:
    return [(name, kind) for kind, names in fields_by_type.items() for name in names.split()]


def _packed(fields: list[tuple[str, str]]) -> np.dtype[np.void]:
    return np.dtype(fields, align=True)


# Distances are in cells and times in seconds.
FIGHTER = _packed(
    BODY_FIELDS
    + _record(
        # What others may read. It changes only when a step is settled.
        f8="health max_health tie_break",
        i4="team shown_behaviour armour damage_type hit_by",
    )
    + _record(
        # Its stats, from the scenario.
        f8="speed sight backing_pace cover_range heal_rate heal_delay heal_stun "
        "melee_damage melee_range melee_cooldown melee_accuracy "
        "ranged_damage ranged_range ranged_cooldown ranged_accuracy",
    )
    + _record(
        # What it knows and intends.
        f8="enemy_distance first_argument second_argument order_x order_y",
        i4="enemy mind behaviour order_attack order_target events",
        b1="sees_enemy restarted finished",
    )
    + _record(
        # What it is in the middle of.
        f8="ready_at stunned_until heal_from hit_at damage healing goal_x goal_y",
        i4="route_next route_length attack victim",
        b1="healing_now has_goal seeks_cover landed has_cone grenade_flying",
    )
    + _record(
        # What few battles use comes last, out of the processor's way.
        f8="view_radius view_cosine facing_x facing_y evading_pace wandering_pace home_x home_y "
        "grenade_count grenade_damage grenade_range grenade_blast grenade_fuse "
        "grenade_x grenade_y grenade_lands_at bare_speed",
        i8="weapon_choices armour_choices",
        i4="weapon patrol_first patrol_end patrol_next",
    )
)

TEAM = _packed(
    _record(
        f8="dealt taken full_health",
        i4="first end size alive seeking_cover deaths kills mind order",
    )
)
SPAWN = _packed(_record(i8="first end"))
STATUS = _packed(
    _record(
        f8="dt now widest",
        i8=(
            "step step_limit look_interval substeps alive "
            "teams_alive salt agent_steps grenades surveyed"
        ),
        b1="cancelled has_leaders",
    )
)


class Minds(NamedTuple):
    """The brains in a battle, linked to the arena. The first index of a table is the brain."""

    code: Array
    starts: Array  # of each brain's program in `code`
    templates: Array  # starting memories
    sizes: Array  # of those
    redrawn: Array  # registers whose odds are drawn for each battle
    redrawn_counts: Array
    senses: Array  # rows of (fact, register)
    sense_counts: Array
    hearing: Array  # the register of each Event; 0 for one that the brain does not know
    calls: Array  # the behaviour of each call, and the register of each argument or 0
    texts: Array  # each text of a brain as its place among an argument's choices
    rare_senses: Array  # rows of (register, zone); for the team's order, the zone is ORDER
    rare_counts: Array
    order_texts: Array  # each order as a brain numbers it
    members: Array  # the brain that a team's brain leads, or NO_MIND
    member_genes: Array  # rows of (its register, theirs), for numbers that are tuned together
    member_gene_counts: Array


class World(NamedTuple):
    # The state of one battle comes first, up to `crowd`. The rest can serve many in turn.
    status: Array
    fighters: Array  # team by team
    teams: Array
    memories: Array  # a row for each fighter, and then for each team
    dice: Array  # a random stream for each fighter, and a last one for placing them
    routes: Array
    crowd: Crowd
    terrain: Terrain
    frontier: Frontier
    minds: Minds
    spawns: Array  # runs of `spawn_cells`
    spawn_cells: Array
    taken: Array  # for each cell, whether a fighter has been placed in it
    threats: Array
    behaviour_steps: Array  # by team and behaviour
    areas: Array  # for each cell, a bit for each named zone that it is in
    presets: Array  # for each, the spawn of each fighter, or ABSENT
    weapons: Array
    armours: Array
    nearby: Array  # the latest survey
    patrols: Array  # the cells of all patrol routes
    step_address: int = 0  # of the compiled step, in this process
