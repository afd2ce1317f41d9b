"""The rules of the suite's own games. Each takes a brain's numbers and dice, and gives a score.

Two brains that play one seed start with the same dice. How much that helps differs by game, as
it does in users' games: some keep in step, and in others the least change alters every later roll.
"""

import math

import numpy as np
from numba import njit

from npcraft.jit import Array


@njit(cache=True)
def roll(dice: Array) -> float:
    """From 0 to 1, by SplitMix64."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (dice[0] ^ dice[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) / 2.0**53


@njit(cache=True)
def bell(dice: Array) -> float:
    """Nearly normal, with a spread of 1."""
    return 2 * (roll(dice) + roll(dice) + roll(dice) - 1.5)


@njit(cache=True)
def pick(odds: Array, dice: Array) -> int:
    left = roll(dice)
    for choice in range(len(odds) - 1):
        left -= odds[choice]
        if left < 0:
            return choice
    return len(odds) - 1


@njit(cache=True)
def scramble(numbers: Array, dice: Array) -> None:
    """As in a game with physics, where brains that differ at all soon share no luck."""
    for number in numbers:
        dice[0] = dice[0] * np.uint64(31) + np.uint64(abs(number) * 1e6)


@njit(cache=True)
def archer(numbers: Array, dice: Array) -> float:
    """Smooth params: how to lead, allow for wind and drop, and how long to draw."""
    lead, windage, drop, draw = numbers
    score = -1.5
    for _ in range(4):
        across = (lead - 1.3) * bell(dice) + (windage - 0.35) * 1.5 * bell(dice)
        upward = (drop - 6.5) * 0.3 * roll(dice)
        miss = (across + bell(dice) / (0.6 + 2 * draw)) ** 2 + (upward + 0.3 * bell(dice)) ** 2
        score += math.exp(-miss) - 0.08 * draw**2
    scramble(numbers, dice)
    return score + 0.4 * bell(dice)


@njit(cache=True)
def _hand(total: int, stand: float, dice: Array) -> int:
    while total < stand:
        total += min(10, 1 + int(13 * roll(dice)))
    return total


@njit(cache=True)
def cards(numbers: Array, dice: Array) -> float:
    """Stepped thresholds: the total to stand on, for five kinds of dealer's card."""
    score = 0.0
    for _ in range(5):
        shown = min(10, 1 + int(13 * roll(dice)))
        own = _hand(0, numbers[(shown - 1) // 2], dice)
        dealer = _hand(shown, 17, dice)
        score += -1 if own > 21 else 1 if dealer > 21 else np.sign(own - dealer)
    return score


_PAY = np.array([[1.0, 0.6, 0.1], [0.2, 0.9, 0.7], [0.5, 0.0, 1.0], [0.9, 0.3, 0.4]])


@njit(cache=True)
def mixups(numbers: Array, dice: Array) -> float:
    """Odds whose best is a mix: four events pay each answer differently, and punish a repeat."""
    score, last = -4.0, np.full(4, -1)
    for _ in range(20):
        event = int(4 * roll(dice))
        answer = pick(numbers[3 * event : 3 * event + 3], dice)
        score += _PAY[event, answer] - 0.8 * (answer == last[event])
        last[event] = answer
    return score + bell(dice)


_HITS = np.random.default_rng(1).uniform(0.2, 0.8, (7, 4))


@njit(cache=True)
def counters(numbers: Array, dice: Array) -> float:
    """Odds whose best is pure: each of seven moves has one best counter, and some are rare."""
    score = 0.0
    for _ in range(8):
        move = int(7 * roll(dice) ** 1.5)
        counter = pick(numbers[4 * move : 4 * move + 4], dice)
        dice[0] += np.uint64(counter)
        score += 1 if roll(dice) < _HITS[move, counter] else -1
    return score


_SWEET_SPOT = np.array([0.7, 0.25, 0.55, 0.85, 0.3, 0.45])
_SLACK = np.array([0.35, 0.5, 0.3, 0.7, 0.45, 0.9])


@njit(cache=True)
def _fitness(numbers: Array) -> float:
    off = 0.0
    for gene in range(6):
        off += ((numbers[gene] - _SWEET_SPOT[gene]) / _SLACK[gene]) ** 2
    return math.exp(-off)


@njit(cache=True)
def duel(numbers: Array, dice: Array) -> float:
    """Win or lose only, with no shared luck."""
    scramble(numbers, dice)
    return 1.0 if roll(dice) < 0.1 + 0.7 * _fitness(numbers) else -1.0


@njit(cache=True)
def master(numbers: Array, dice: Array) -> float:
    """A start that is already best: it wins 60%, and less further off."""
    return 1.0 if roll(dice) < 0.6 * _fitness(numbers) else -1.0


@njit(cache=True)
def prospector(numbers: Array, dice: Array) -> float:
    """Rare jackpots: digging deep and in the right place costs a little, and seldom pays a lot."""
    depth, place, care = numbers
    score = 1 - 2 * depth**2 - 3 * (care - 0.3) ** 2 + 0.5 * bell(dice)
    chance = 0.06 * depth * math.exp(-(((place - 0.7) / 0.35) ** 2))
    return score + 50 * (roll(dice) < chance)


@njit(cache=True)
def decoys(numbers: Array, dice: Array) -> float:
    """Many params that do nothing: three of 24 count."""
    skill = 0.8 - 4 * (numbers[3] - 0.8) ** 2 - 2 * abs(numbers[11] - 0.25) + 0.6 * numbers[17]
    luck = bell(dice)
    scramble(numbers[3:12:8], dice)
    return skill + luck + bell(dice)


@njit(cache=True)
def combo(numbers: Array, dice: Array) -> float:
    """Params that interact: a wind-up must fit the range, and a follow-up both."""
    reach, wind_up, follow_up, guard, retreat = numbers
    timing = (wind_up - 0.2 - 0.7 * reach) ** 2 + (follow_up - wind_up * reach - 0.1) ** 2
    balance = (guard + retreat - 1) ** 2
    scramble(numbers, dice)
    gain = (0.5 + reach) * math.exp(-8 * timing) - 2 * balance - (guard - reach) ** 2
    return gain - 0.5 + 0.5 * bell(dice)


_ARMY = np.random.default_rng(2)
_POSTS, _WORTH = _ARMY.uniform(0.1, 0.9, 30), _ARMY.lognormal(0, 0.8, 30)
_ORDERS = _ARMY.normal(0, 0.25, 18)


@njit(cache=True)
def army(numbers: Array, dice: Array) -> float:
    """48 numbers: 30 params of unequal worth, and six rules with odds."""
    score = 2.5
    for post in range(30):
        score -= _WORTH[post] * (numbers[post] - _POSTS[post]) ** 2
    for first in range(0, 18, 3):
        score += _ORDERS[first + pick(numbers[30 + first : 33 + first], dice)]
    scramble(numbers, dice)
    return score + 1.2 * bell(dice)


# The games from here on were not played until the search was settled.


@njit(cache=True)
def shop(numbers: Array, dice: Array) -> float:
    """Whole steps: when to restock each of three goods, and up to how many."""
    score = -40.0
    for good in range(3):
        stock = 0
        for _ in range(6):
            if stock < numbers[2 * good] and stock < int(numbers[2 * good + 1]):
                stock, score = int(numbers[2 * good + 1]), score - 4
            sold = min(stock, int((4 + 4 * good) * roll(dice)))
            stock -= sold
            score += 2 * sold - 0.3 * stock
    return score


_DAMAGE, _ACCURACY = np.array([1.0, 1.8, 3.2]), np.array([0.9, 0.65, 0.45])


@njit(cache=True)
def brawl(numbers: Array, dice: Array) -> float:
    """Win or lose, with params and odds: the player learns to block what is used most."""
    rest_below, rest_until, spacing = numbers[:3]
    own, player, stamina, resting, expected = 10.0, 10.0, 1.0, False, np.zeros(3)
    while own > 0 and player > 0:
        resting = stamina < (rest_until if resting else rest_below)
        if resting:
            stamina = min(1.0, stamina + 0.4)
        else:
            attack = pick(numbers[3:6] if player > 4 else numbers[6:9], dice)
            aim = _ACCURACY[attack] * (0.4 + 0.6 * stamina) * (1 - 0.6 * spacing**2)
            player -= _DAMAGE[attack] * (roll(dice) < aim * (1 - expected[attack]))
            expected *= 0.5
            expected[attack] += 0.45
            stamina = max(0.0, stamina - 0.1 * _DAMAGE[attack])
        own -= roll(dice) < (0.55 - 0.25 * spacing) * (0.6 if resting else 1.0)
    return 1.0 if own > 0 else -1.0


_GRIP = np.random.default_rng(3).uniform(0.35, 1.0, 40)


@njit(cache=True)
def racer(numbers: Array, dice: Array) -> float:
    """40 lopsided params: the speed for each corner saves a little, and a skid costs a lot."""
    score = 48.0
    for corner in range(40):
        skids = numbers[corner] > _GRIP[corner] + 0.12 * bell(dice)
        score -= 1 / (0.5 + numbers[corner]) + 1.2 * skids
    return score


@njit(cache=True)
def bluffer(numbers: Array, dice: Array) -> float:
    """Mixed odds that interact: the player calls a bet as often as it has been a bluff."""
    score, bets, bluffs = -2.0, 2.0, 0.6
    for _ in range(24):
        hand = int(3 * roll(dice))  # weak, fair or strong
        stake = pick(numbers[3 * hand : 3 * hand + 3], dice)
        wins = roll(dice) < 0.1 + 0.4 * hand
        called = roll(dice) < 2 * bluffs / bets - 0.15 * stake
        score += 1 if stake and not called else (1 + 1.5 * stake) * (1 if wins else -1)
        bets, bluffs = bets + (stake > 0), bluffs + (stake > 0 and hand == 0)
    return score


@njit(cache=True)
def tightrope(numbers: Array, dice: Array) -> float:
    """A start that is already best, at the edge of a drop."""
    chance = 0.7
    for number in numbers:
        chance -= 0.15 * (0.6 - number) if number <= 0.6 else min(0.2, 2 * (number - 0.6))
    scramble(numbers, dice)
    return 1.0 if roll(dice) < chance else -1.0
