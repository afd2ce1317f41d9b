"""A run's generations: played and stored, or told again from the store."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from npcraft.brains import Brain, Subject
from npcraft.brains.cast import brain_from_data
from npcraft.brains.games import Game
from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds
from npcraft.training.league import League
from npcraft.training.methods import METHODS
from npcraft.training.optimiser import Optimiser, numbered
from npcraft.training.rivals import Rivals
from npcraft.training.store import Generation, Run
from npcraft.training.time_keeper import TimeKeeper
from npcraft.training.trials import Trials, opponents_in


class Progress(NamedTuple):
    """What `on_progress` is told after each generation."""

    generation: int
    battles: int
    budget: int
    mean_score: float


def rivals_of(run: Run, game: Game, brain: Subject) -> Rivals:
    settings = run.settings
    opponents = tuple(brain_from_data(**opponent) for opponent in settings["against"])
    trials = Trials(game, brain, opponents, settings["seed"])
    return (League if settings["league"] else Rivals)(run, trials)


def search(
    run: Run, optimiser: Optimiser, rivals: Rivals, keeper: TimeKeeper, allowance: int
) -> Iterator[Progress]:
    """Stored generations are told again, which puts the optimiser exactly where it was."""
    stored, budget, spent, trained = len(run), run.settings["battles"], 0, 0
    for number in range(budget):
        vectors, numbers = optimiser.ask().vectors, optimiser.battle_numbers()
        spent += numbers.size + rivals.cost(number, trained)
        if number >= max(stored, 1) and spent > allowance:
            return
        rivals.prepare(number, trained)
        if number < stored:
            scores, results = _stored_outcomes(run, number, vectors)
        else:
            played = rivals.trials.numbered(vectors, Purpose.TRAINING, numbers)
            scores, results = (t.reshape(numbers.shape) for t in (played.scores, played.results))
            if keeper:
                run.set_note(f"margins {number}", keeper.margins(played).tolist())
        merits = rivals.merits(scores, results, numbers)
        if keeper:
            merits = keeper.merits(vectors, merits, np.array(run.note(f"margins {number}")))
        optimiser.tell(merits)
        if number >= stored:
            run.add(Generation(number, spent, vectors, scores, results, optimiser.finalists()[0]))
        trained += numbers.size
        yield Progress(number, spent, budget, float(scores.mean()))


def best_battle(run: Run, number: int) -> tuple[Brain, Brain, int]:
    """A generation's best candidate, and the opponent and the seed of its best battle.

    The run must be of one brain, with opponents.
    """
    wanted, settings = run.generation(number), run.settings
    rivals = rivals_of(run, cast(Game, None), run.original)  # what is stored needs no game
    trained, first = 0, 0
    for generation in map(run.generation, range(wanted.number + 1)):
        rivals.prepare(generation.number, trained)
        in_pairs = METHODS[settings["method"]].in_pairs
        numbers = first + numbered(*generation.scores.shape, in_pairs=in_pairs)
        trained, first = trained + numbers.size, int(numbers.max()) + 1
    candidate = int(wanted.scores.mean(axis=1).argmax())
    battle, trials = numbers[candidate, wanted.scores[candidate].argmax()], rivals.trials
    opponent = trials.opponents[opponents_in(battle, len(trials.opponents), trials.shares)]
    seed = battle_seeds(settings["seed"], Purpose.TRAINING, battle, 1)[0]
    return cast(Brain, run.brain(number, candidate)), opponent, int(seed)


def _stored_outcomes(run: Run, number: int, vectors: Array) -> tuple[Array, Array]:
    generation = run.generation(number)
    if generation.vectors.shape != vectors.shape or not np.allclose(generation.vectors, vectors):
        raise InputError(
            "this run was searched by another version of npcraft or NumPy and cannot go on; "
            "write its favourite out with 'npcraft extract', and evolve that",
            file=run.folder,
        )
    return generation.scores, generation.results
