import numpy as np
import pytest

from npcraft import Brain, InputError, load_brain
from npcraft.training import BayesianSearch, Cma, GeneticAlgorithm, RandomSearch

METHODS = [BayesianSearch, Cma, GeneticAlgorithm, RandomSearch]
BRAIN = Brain("""
facts: [x]
behaviours: [a, b, c]
params:
  p: {value: 0, range: [-10, 10]}
  aim: {value: 4, range: [0, 20], handicap: true}
  q: {value: 100, range: [100, 200]}
states: {a: {on: [{when: x, to: {a: 1, b: 0, c: 0}}]}, b: , c: }
""")
LIMITED = Brain(
    BRAIN.text.replace("[-10, 10]", "[-10, 10], whole: true").replace(
        "{a: 1, b: 0, c: 0}", "{a: 60%, b: 30%, c: {value: 10%, range: [5%, 20%]}}"
    )
)
IDEAL = np.array([3, 4, 170, 0.2, 0.3, 0.5])
SCALE = np.array([20, 1, 100, 1, 1, 1])


def error(vectors):
    return np.sum(((vectors - IDEAL) / SCALE) ** 2, axis=-1)


def train(optimiser, generations, noise=0.0):
    rng, asked = np.random.default_rng(0), []
    for _ in range(generations):
        asked.append(proposal := optimiser.ask())
        luck = rng.normal(0, noise, (len(proposal.vectors), proposal.battles))
        optimiser.tell(luck - error(proposal.vectors)[:, None])
    return asked


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_candidates_are_valid_and_leave_handicaps_alone(self, method):
        vectors = np.vstack([p.vectors for p in train(method(BRAIN, seed=1, from_random=True), 30)])
        assert np.all((vectors >= BRAIN.layout.low) & (vectors <= BRAIN.layout.high))
        assert np.allclose(vectors[:, 3:].sum(axis=1), 1)
        assert np.all(vectors[:, 1] == 4)

    def test_candidates_and_answers_keep_to_the_authors_limits(self, method):
        asked = train(optimiser := method(LIMITED, seed=1), 25)
        vectors = np.vstack([*(p.vectors for p in asked), optimiser.finalists()])
        assert np.array_equal(vectors[:, 0], vectors[:, 0].round())
        assert np.all(vectors[:, 3] >= 0.6 / 3 - 1e-9)
        assert np.all(vectors[:, 4] >= 0.3 / 3 - 1e-9)
        assert np.all((vectors[:, 5] >= 0.05 - 1e-9) & (vectors[:, 5] <= 0.2 + 1e-9))

    def test_no_seed_is_offered_in_two_generations(self, method):
        optimiser, seen = method(BRAIN, seed=1), set()
        for _ in range(5):
            seeds = optimiser.seeds()
            assert np.array_equal(seeds[0], seeds[1])
            assert not seen & set(seeds.flat)
            seen |= set(seeds.flat)
            train(optimiser, 1)

    def test_it_gets_near_a_known_best(self, method):
        train(optimiser := method(BRAIN, seed=1, variety=0), 60 if method.in_pairs else 100)
        assert error(optimiser.finalists()).min() < error(BRAIN.vector) / 20

    def test_its_course_follows_from_its_seed(self, method):
        last = [train(method(BRAIN, seed=seed), 5)[-1].vectors for seed in (1, 1, 2)]
        assert np.array_equal(last[0], last[1])
        assert not np.array_equal(last[0], last[2])

    def test_from_random_it_knows_nothing_of_the_written_numbers(self, method):
        other = BRAIN.with_vector([5, 4, 150, 0, 0, 1])
        a, b = (train(method(each, seed=1, from_random=True), 5)[-1] for each in (BRAIN, other))
        assert np.array_equal(a.vectors, b.vectors)

    def test_bad_scores_are_refused(self, method):
        optimiser = method(BRAIN, seed=1)
        with pytest.raises(InputError, match="ask"):
            optimiser.tell([[1]])
        vectors, battles = optimiser.ask()
        for scores in ([[1]], np.full((len(vectors), battles), np.nan)):
            with pytest.raises(InputError, match="finite"):
                optimiser.tell(scores)

    def test_a_brain_with_nothing_to_tune_is_refused(self, method):
        with pytest.raises(InputError, match="nothing to tune"):
            method(load_brain("kiter"), seed=1)


def test_cma_pins_down_mixed_odds_where_there_is_no_noise():
    train(optimiser := Cma(BRAIN, seed=1, variety=0), 400)
    assert error(optimiser.finalists()).min() < 1e-4


def test_cma_adds_battles_only_as_noise_demands():
    calm, noisy = (train(Cma(BRAIN, seed=1, variety=0), 200, noise)[-1].battles for noise in (0, 5))
    assert calm == 2 < noisy


def test_the_ga_copies_its_elite_and_cuts_only_between_groups():
    brain = load_brain("recruit")
    optimiser = GeneticAlgorithm(brain, seed=1, mutation=0, variety=0, first_draw="even")
    parents, battles = optimiser.ask()
    optimiser.tell(np.arange(40.0)[:, None])
    children = optimiser.ask().vectors
    assert (len(children), battles) == (40, 1)
    assert np.array_equal(children[:4], parents[:-5:-1])
    mixed = 0
    for child in children[4:]:
        donors = [
            np.flatnonzero(np.isclose(parents[:, g.genes], child[g.genes]).all(axis=1)).item()
            for g in brain.layout.groups
        ]
        assert np.count_nonzero(np.diff(donors)) <= 1
        mixed += len(set(donors)) == 2
    assert mixed > 20


@pytest.mark.parametrize(("selection", "expected"), [("tournament", 5 / 6), ("roulette", 2 / 3)])
def test_the_ga_selects_with_the_textbook_pressure(selection, expected):
    options = {"population": 4000, "elite": 0, "crossover": 0, "mutation": 0}
    optimiser = GeneticAlgorithm(BRAIN, seed=1, selection=selection, **options)
    optimiser.tell(optimiser.ask().vectors[:, :1])
    assert (optimiser.ask().vectors[:, 0].mean() + 10) / 20 == pytest.approx(expected, abs=0.02)


def test_the_ga_redraws_half_a_per_cent_of_genes():
    optimiser = GeneticAlgorithm(BRAIN, seed=1, population=10_000, elite=0)
    parents = optimiser.ask().vectors
    optimiser.tell(np.zeros((10_000, 1)))
    assert 30 < np.sum(~np.isin(optimiser.ask().vectors[:, 0], parents[:, 0])) < 75
