"""Call each public function with each of its arguments replaced by something odd.

It may answer, or refuse. It may not leave an array's bounds, exhaust memory, or be deaf to Ctrl-C.
"""

import faulthandler
import inspect
import itertools
import math
import random
import signal
import sys
import warnings
from pathlib import Path

import numpy as np
from numba.core import errors, event

import npcraft
from npcraft import arena, boards, motion, nav, rl, training

NAN, INF = math.nan, math.inf
ODD = [
    *(None, True, -1, 0, 0.5, 1e-300, 1e300, NAN, INF, 2**31, 2**63, 10**400, "", "x\0", b"x"),
    *([], [[]], {}, [None], [-1], [2**40], {"x": NAN}, {-1: -1}, object()),
    *((NAN, 0), (1e300, -INF), (-1, -1), (2**31, 2**31), (1e11, 1e-300), (1, 1, 1), ("a", "b")),
    *(np.zeros((0, 2)), np.ones((2, 2, 2)), np.full((3, 2), 1e300), np.full((3, 2), -5)),
    *(np.ones((5, 4), np.int8)[:, ::2], np.broadcast_to(np.float32(1), (3, 2))),
]
POINTS = [(0.5, 0.5), (1.5, 0.5), (3.5, 3.5)]
A, B, CELL, FAR = POINTS[0], POINTS[2], (0, 0), (3, 3)
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
BLOCK = [(2.2, 2.2), (2.8, 2.2), (2.8, 2.8)]


def grid():
    return nav.parse_map("....\n.#..\n....\n....")


def mesh():
    return nav.NavMesh.from_polygons([SQUARE])


def of(make, method):
    """A method of a new object each time."""

    def call(*arguments, **options):
        return getattr(make(), method)(*arguments, **options)

    call.__signature__ = inspect.signature(getattr(make(), method))
    call.__qualname__ = f"{type(make()).__name__}.{method}"
    return call


def then(function, use):
    """What it makes is put to use, which is when bad data would reach a kernel."""

    def call(*arguments, **options):
        return use(function(*arguments, **options))

    call.__signature__, call.__qualname__ = inspect.signature(function), function.__qualname__
    return call


def navigation():
    route, waypoints = grid().path(CELL, FAR), lambda: nav.Waypoints(POINTS, [(0, 1), (1, 2)])
    field = grid().flow_field([FAR])

    def blocked():
        (made := mesh()).add_obstacle(BLOCK)
        return made

    yield then(nav.Grid, lambda made: made.path(CELL, CELL)), np.ones((2, 2))
    yield nav.parse_map, ".."
    yield nav.load_map, "level.txt"
    for method in ("path", "can_see"):
        yield of(grid, method), CELL, FAR
    for method in ("paths", "lines_of_sight"):
        yield of(grid, method), [CELL] * 3, [FAR] * 3
        yield of(mesh, method), POINTS, POINTS
    yield of(grid, "cover"), CELL, FAR
    yield of(grid, "field_of_view"), CELL
    yield of(grid, "flow_field"), [FAR]
    yield of(grid, "set_cost"), [FAR], 2
    yield of(grid, "smooth"), route
    yield of(grid, "room_for"), 1
    yield (of(grid, "prepare"),)
    yield field.directions, POINTS
    yield field.path, CELL
    yield then(nav.NavMesh.from_grid, lambda made: made.path(A, B)), grid()
    yield then(nav.NavMesh.from_polygons, lambda made: made.path(A, B)), [SQUARE], [BLOCK]
    for method in ("path", "move", "raycast"):
        yield of(mesh, method), A, B
    for method in ("contains", "locate", "nearest"):
        yield of(mesh, method), POINTS
    yield of(mesh, "add_obstacle"), BLOCK
    yield of(blocked, "remove_obstacle"), mesh().add_obstacle(BLOCK)
    yield of(mesh, "smooth"), mesh().path(A, B)
    yield then(nav.Waypoints, lambda made: made.path(0, 1)), POINTS, [(0, 1)]
    yield nav.Waypoints.from_grid, grid()
    yield of(waypoints, "path"), 0, 2
    yield of(waypoints, "nearest"), A
    yield of(waypoints, "set_cost"), 0, 2
    yield npcraft.compare_paths, grid(), CELL, FAR


def moving():
    def watching():
        (eyes := motion.Perception(walls=grid())).update(POINTS, POINTS, dt=0.1)
        return eyes

    for function in (motion.seek, motion.flee, motion.arrive):
        yield function, POINTS, B, 1
    for function in (motion.pursue, motion.evade):
        yield function, POINTS, B, A, 1
    yield motion.limit, POINTS, 1
    yield motion.steer, POINTS, POINTS, 1, 0.1
    yield motion.separation, POINTS, 2, 1
    yield motion.neighbours, POINTS, 2
    yield motion.avoid, POINTS, POINTS, POINTS, {"radius": 0.4, "speed": 1, "dt": 0.1}
    yield then(motion.Walkers, lambda made: made.step(A, 0.1)), POINTS, {"walls": grid()}
    yield of(lambda: motion.Walkers(POINTS, walls=grid()), "step"), POINTS, 0.1
    yield of(lambda: motion.Walkers(POINTS), "step"), POINTS, 0.1
    yield then(motion.Wander, lambda made: made.step(1, 0.1)), 3
    yield of(lambda: motion.Wander(3), "step"), 1, 0.1
    yield then(motion.Follower, lambda made: made.step(A, 1, 0.1)), POINTS
    yield then(motion.Follower.many, lambda made: made.step(POINTS, 1, 0.1)), [POINTS] * 3
    yield of(lambda: motion.Follower(POINTS, walls=grid()), "step"), A, 1, 0.1
    yield of(lambda: motion.Follower(POINTS), "set_route"), POINTS
    yield (then(motion.Perception, lambda made: made.update(POINTS, POINTS, dt=0.1)),)
    yield of(watching, "update"), POINTS, POINTS, {"dt": 0.1}
    for method in ("sees", "last_seen", "forget"):
        yield (of(watching, method),)


def brains():
    brain = npcraft.Brain(Path("scout.yaml").read_text())
    facts, saved = {"x": 1}, brain.spawn(1).save()

    def crowd():
        return brain.spawn_crowd(3, 1)

    yield npcraft.Brain, brain.text
    yield npcraft.load_brain, "scout.yaml"
    yield then(brain.spawn, lambda made: made.decide(facts, 0.1)), 1
    yield then(brain.restore, lambda made: made.decide(facts, 0.1)), saved
    yield brain.with_vector, brain.vector
    yield brain.with_reaction_time, 1
    yield brain.spawn_crowd, 3
    yield of(brain.spawn, "decide"), facts, 0.1
    yield (lambda x: brain.spawn().decide({"x": x}, 0.1)), 1
    yield of(brain.spawn, "send"), "hit"
    yield of(brain.spawn, "switch_to"), brain
    yield (of(brain.spawn, "finish"),)
    yield of(crowd, "decide"), np.ones((3, 1)), 0.1
    yield of(crowd, "send"), "hit"
    yield of(crowd, "respawn"), 0
    yield of(crowd, "restore"), crowd().save()
    yield (of(crowd, "finish"),)
    yield npcraft.Difficulty, [brain, brain]
    shape = {"inputs": ["x"], "facts": ["x"], "choices": ["a", "b"]}
    yield npcraft.network_brain, [np.ones((1, 2))], [np.ones(2)], shape
    for method in (training.Cma, training.GeneticAlgorithm, training.EvolutionStrategy):
        yield then(method, lambda made: made.ask()), brain, {"seed": 1}
    yield npcraft.plan, "domain.pddl", "problem.pddl"
    yield npcraft.show, brain
    yield npcraft.check, "scout.yaml"


def battles():
    duel, kiter = npcraft.load_scenario("skirmish"), npcraft.load_brain("kiter")
    recruit, few = npcraft.load_brain("recruit"), {"scenario": duel, "seed": 1, "workers": 1}

    def battle():
        return npcraft.Battle(duel, kiter, kiter, seed=1)

    def obeyed(order):
        (fight := battle()).characters[0].controller = lambda _: order
        fight.step()

    def started(environment):
        environment.reset(seed=1)
        return environment

    yield then(npcraft.Battle, npcraft.Battle.step), duel, kiter, kiter
    yield npcraft.Scenario, duel.text
    yield then(arena.Move, obeyed), 1, 0, "ranged", 2
    yield then(arena.Do, obeyed), "kite"
    yield obeyed, "kite"
    yield of(battle, "switch"), 0, kiter
    yield of(battle, "score"), 0
    yield (of(lambda: battle().characters[0], "equip"),)
    yield npcraft.battle, kiter, kiter, few | {"battles": 2}
    yield npcraft.tournament, kiter, recruit, few | {"battles": 2}
    yield npcraft.record, kiter, "rows.parquet", few | {"battles": 1, "overwrite": True}
    yield npcraft.evolve, recruit, few | {"battles": 60, "test_battles": 2, "against": kiter}
    yield then(rl.ArenaVectorEnv, started), 2, duel, {"against": kiter}
    yield (
        of(lambda: started(rl.ArenaVectorEnv(3, duel, against=kiter)), "step"),
        np.ones((3, 2), int),
    )
    agents = rl.ArenaEnv(duel).possible_agents
    yield (lambda action: started(rl.ArenaEnv(duel)).step(dict.fromkeys(agents, action))), 0


def board_games():
    game = boards.load_game("tictactoe")
    table, network = boards.train(game, seed=1), boards.train(game, learner="tuples", games=0)
    for player in (table, network, boards.Mcts(game, 20), boards.Solver(game)):
        yield player.move, [4], {"seconds": 0}
    for player in (table, network):
        yield player.learn_from, [0, 3, 1, 4, 2]
    yield then(boards.Mcts, lambda made: made.move()), game, 20
    yield game.position().after, 0
    yield game.random_games, 2
    yield boards.check_game, game, {"games": 1}
    yield boards.match, table, table, 1, {"seconds": 0}
    yield boards.train, game, {"games": 1}
    yield boards.load_player, table.save("player.npz")


GROUPS = {each.__name__: each for each in (navigation, moving, brains, battles, board_games)}
# These would reach the network, or run a program.
LEFT_ALONE = {"scheduler", "play", "ship"}


class Impatience(event.Listener):
    """Presses Ctrl-C after a while, but not at the compiler."""

    compiling = 0

    def on_start(self, _):
        self.compiling += 1

    def on_end(self, _):
        self.compiling -= 1

    def ring(self, *_):
        if not self.compiling:
            signal.raise_signal(signal.SIGINT)


def fault_of(function, arguments, options):
    faulthandler.dump_traceback_later(90, exit=True)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
        try:
            function(*arguments, **options)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except (MemoryError, RecursionError, SystemError, errors.NumbaError) as error:
        return error
    except IndexError as error:
        return error if str(error) == "index is out of bounds" else None  # Numba's words
    except (Exception, KeyboardInterrupt):
        return None


def variations(function, arguments):
    options = {}
    if arguments and isinstance(arguments[-1], dict) and arguments[-1]:
        parameters = inspect.signature(function).parameters
        if arguments[-1].keys() <= parameters.keys():
            *arguments, options = arguments
    function(*arguments, **options)  # or every variation might be refused for another reason
    for place, odd in itertools.product(range(len(arguments)), ODD):
        yield place, odd, [*arguments[:place], odd, *arguments[place + 1 :]], options
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        is_named = each.kind is each.KEYWORD_ONLY or (
            each.kind is each.POSITIONAL_OR_KEYWORD and place >= len(arguments)
        )
        for odd in ODD if is_named and each.name not in LEFT_ALONE else ():
            yield each.name, odd, arguments, options | {each.name: odd}


def main(group, share=1):
    Path("level.txt").write_text("..")
    Path("scout.yaml").write_text(
        "facts: [x]\nbehaviours: [a, b]\nevents: [hit]\n"
        "states: {a: {on: {when: x > 0, to: {a: 1, b: 1}}}, b: {on: {event: hit, to: a}}}"
    )
    Path("domain.pddl").write_text("(define (domain d) (:predicates (a)) (:action go :effect (a)))")
    Path("problem.pddl").write_text("(define (problem p) (:domain d) (:init) (:goal (a)))")
    warnings.simplefilter("ignore")
    event.register("numba:compiler_lock", impatience := Impatience())
    signal.signal(signal.SIGALRM, impatience.ring)
    rng, tried, faults = random.Random(1), 0, 0
    for function, *sound in GROUPS[group]():
        for where, odd, arguments, options in variations(function, sound):
            if rng.random() >= float(share):
                continue
            call = f"{function.__qualname__}, {where} = {' '.join(repr(odd).split()):.60}"
            print(call, file=sys.stderr)
            tried += 1
            if fault := fault_of(function, arguments, options):
                faults += 1
                print(f"{call}: {fault!r:.100}")
    print(f"{tried} calls")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
