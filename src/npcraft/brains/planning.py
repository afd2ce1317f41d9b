"""A* over sets of true and false atoms, for planning brains and for PDDL.

A problem is a block of numbers, which `docs/export.md` describes. A state is a few words of bits.
The estimate sums, over the goal's unmet atoms, the least share of an action's cost that buys each.

`export` copies this file into the Python runtime.
"""

import math

from npcraft.jit import Array, inlined, kernel, stack_array

# The head of a problem. The start's words, the actions, the goals and the plan's steps follow.
ACTION_COUNT, WORD_COUNT, GOAL_COUNT, BUDGET, PLAN_ROOM = 0, 1, 2, 3, 4
CHOSEN_GOAL, PLAN_LENGTH, PLAN_COST, PROBLEM_HEAD = 5, 6, 7, 8
NO_GOAL, NO_PLAN, OVER_BUDGET, UNFINISHED = -1, -2, -3, -4
MOST_ACTIONS, MOST_WORDS, MOST_BUDGET = 500, 4, 5_000  # in a brain, whose search fits on the stack

# The head of the working memory: counts, and where its parts begin.
_NODES, _WAITING, _USABLE, _WANTED, _BUCKET_COUNT = 0, 1, 2, 3, 4
_USABLE_AT, _WANTED_AT, _BUCKETS_AT, _HEAP_AT, _NODES_AT, _STATE = 5, 6, 7, 8, 9, 10
# A node. Its state's words follow.
_SPENT, _PARENT, _ACTION, _NEXT, _WORDS = 0, 1, 2, 3, 4


def work_size(actions: int, words: int, budget: int) -> int:
    return _STATE + 259 * words + actions + budget * (words + 7) + 1


@inlined
def action_row(problem: Array, at: int, action: int) -> int:
    """Its cost, or -1; then for each word the bits needed, their values, those kept, those set."""
    words = int(problem[at + WORD_COUNT])
    return at + PROBLEM_HEAD + words + action * (1 + 4 * words)


@inlined
def goal_row(problem: Array, at: int, goal: int) -> int:
    """Its priority, or -1; for each word the bits wanted and their values; a flag an action."""
    actions, words = int(problem[at + ACTION_COUNT]), int(problem[at + WORD_COUNT])
    return action_row(problem, at, actions) + goal * (1 + 2 * words + actions)


@kernel
def plan(problem: Array, at: int, size: int) -> None:
    """Plan for the goal with the highest priority that is unmet and has a plan."""
    if size < PROBLEM_HEAD or not _fits(problem, at, size):
        return
    work, outcome, above, last = stack_array(), NO_GOAL, math.inf, -1
    problem[at + PLAN_LENGTH] = 0.0
    while True:
        goal, highest = -1, -1.0
        for each in range(int(problem[at + GOAL_COUNT])):
            priority = problem[goal_row(problem, at, each)]
            if priority > highest and (priority < above or (priority == above and each > last)):
                goal, highest = each, priority
        if goal < 0:
            break
        above, last = highest, goal
        found = begin_search(problem, at, goal, work)
        if found == UNFINISHED:
            found = search(problem, at, work, 1 << 30)
        if found > 0:
            outcome = goal
            break
        if found < 0:
            outcome = min(outcome, found)
    problem[at + CHOSEN_GOAL] = outcome


@inlined
def _fits(problem: Array, at: int, size: int) -> bool:
    """Its head is in registers, so the verifier cannot vouch that it stays in bounds."""
    for place, most in enumerate((MOST_ACTIONS, MOST_WORDS, size, MOST_BUDGET, size)):
        if not 1.0 <= problem[at + place] <= most:
            return False
    end = goal_row(problem, at, int(problem[at + GOAL_COUNT])) + problem[at + PLAN_ROOM]
    return bool(end == at + size)


@kernel
def begin_search(problem: Array, at: int, goal: int, work: Array) -> int:
    """UNFINISHED; or NO_PLAN, if there would be none even if no action undid anything."""
    actions, words = int(problem[at + ACTION_COUNT]), int(problem[at + WORD_COUNT])
    budget, row = int(problem[at + BUDGET]), goal_row(problem, at, goal)
    work[_NODES] = work[_WAITING] = work[_USABLE] = work[_WANTED] = 0.0
    work[_BUCKET_COUNT] = budget // 2 | 1
    work[_USABLE_AT] = _STATE + 3 * words
    work[_WANTED_AT] = work[_USABLE_AT] + actions
    work[_BUCKETS_AT] = work[_WANTED_AT] + 256 * words
    work[_HEAP_AT] = work[_BUCKETS_AT] + work[_BUCKET_COUNT]
    work[_NODES_AT] = work[_HEAP_AT] + 2 * budget
    if not _list_usable(problem, at, row, work):
        return NO_PLAN
    _list_wanted(problem, row, words, work)
    for bucket in range(int(work[_BUCKETS_AT]), int(work[_HEAP_AT])):
        work[bucket] = 0.0
    for word in range(words):
        work[_STATE + word] = problem[at + PROBLEM_HEAD + word]
    _reach(work, words, budget, 0, 0, 0.0)
    return UNFINISHED


@kernel
def _list_usable(problem: Array, at: int, goal: int, work: Array) -> bool:
    """List the actions that could ever apply, in order. Returns whether the goal could be met."""
    actions, words = int(problem[at + ACTION_COUNT]), int(problem[at + WORD_COUNT])
    true, false, growing = _STATE + words, _STATE + 2 * words, True
    for word in range(words):
        work[true + word] = problem[at + PROBLEM_HEAD + word]
        work[false + word] = ~int(work[true + word])
    while growing:
        growing, work[_USABLE] = False, 0.0
        for action in range(actions):
            row = action_row(problem, at, action)
            helps = problem[goal + 1 + 2 * words + action] != 0.0 and problem[row] >= 0.0
            if helps and _could_hold(problem, row + 1, 4, words, work):
                work[int(work[_USABLE_AT] + work[_USABLE])] = row
                work[_USABLE] += 1.0
                for word in range(words):
                    made = int(problem[row + 4 + 4 * word])
                    undone = ~int(problem[row + 3 + 4 * word]) & ~made
                    ones, zeros = int(work[true + word]), int(work[false + word])
                    growing |= (made & ~ones) | (undone & ~zeros) != 0
                    work[true + word], work[false + word] = ones | made, zeros | undone
    return _could_hold(problem, goal + 1, 2, words, work)


@inlined
def _could_hold(problem: Array, first: int, stride: int, words: int, work: Array) -> bool:
    for word in range(words):
        bits, values = int(problem[first + stride * word]), int(problem[first + stride * word + 1])
        true, false = int(work[_STATE + words + word]), int(work[_STATE + 2 * words + word])
        if values & ~true or bits & ~values & ~false:
            return False
    return True


@kernel
def _list_wanted(problem: Array, goal: int, words: int, work: Array) -> None:
    """For each atom of the goal: its word, its bit, its value, and the least that it costs."""
    for word in range(words):
        bits = int(problem[goal + 1 + 2 * word])
        while bits:
            bit, least = bits & -bits, math.inf
            for usable in range(int(work[_USABLE_AT]), int(work[_USABLE_AT] + work[_USABLE])):
                row = int(work[usable])
                if _bought(problem, row, goal, word) & bit:
                    count = 0
                    for other in range(words):
                        bought = _bought(problem, row, goal, other)
                        while bought:
                            count, bought = count + 1, bought & (bought - 1)
                    least = min(least, problem[row] / count)
            place = int(work[_WANTED_AT] + 4 * work[_WANTED])
            work[place], work[place + 1] = word, bit
            work[place + 2], work[place + 3] = int(problem[goal + 2 + 2 * word]) & bit, least
            work[_WANTED], bits = work[_WANTED] + 1.0, bits - bit


@inlined
def _bought(problem: Array, row: int, goal: int, word: int) -> int:
    """The bits that an action sets as a goal wants them."""
    changed, made = ~int(problem[row + 3 + 4 * word]), int(problem[row + 4 + 4 * word])
    return changed & int(problem[goal + 1 + 2 * word]) & ~(made ^ int(problem[goal + 2 + 2 * word]))


@kernel
def search(problem: Array, at: int, work: Array, most: int) -> int:
    """Expand up to `most` states. Returns the length of the plan, or why there is none."""
    words, budget = int(problem[at + WORD_COUNT]), int(problem[at + BUDGET])
    first, end = int(work[_USABLE_AT]), int(work[_USABLE_AT] + work[_USABLE])
    for _ in range(most):
        if work[_WAITING] == 0.0:
            return NO_PLAN
        node = _take(work)
        if work[node + _SPENT] < 0.0:  # a cheaper way to its state was found since
            continue
        if _estimate(work, node + _WORDS) < 0.0:
            return _write_plan(problem, at, work, node)
        for usable in range(first, end):
            row, word = int(work[usable]), 0
            while word < words:
                state, place = int(work[node + _WORDS + word]), row + 1 + 4 * word
                if state & int(problem[place]) != int(problem[place + 1]):
                    break
                work[_STATE + word] = state & int(problem[place + 2]) | int(problem[place + 3])
                word += 1
            if word == words:
                spent = work[node + _SPENT] + problem[row]
                if not _reach(work, words, budget, node, row, spent):
                    return OVER_BUDGET
    return UNFINISHED


@inlined
def _estimate(work: Array, state: int) -> float:
    """No more than the cost that remains, or -1 if the goal is met."""
    total, met = 0.0, True
    for place in range(int(work[_WANTED_AT]), int(work[_WANTED_AT] + 4 * work[_WANTED]), 4):
        if int(work[state + int(work[place])]) & int(work[place + 1]) != work[place + 2]:
            total, met = total + work[place + 3], False
    return -1.0 if met else total


@inlined
def _reach(work: Array, words: int, budget: int, parent: int, row: int, spent: float) -> bool:
    """Note a way to the state at `_STATE`, unless one as cheap is known. False without room."""
    bucket = 0
    for word in range(words):
        bucket = (bucket * 8191 + int(work[_STATE + word])) % int(work[_BUCKET_COUNT])
    bucket += int(work[_BUCKETS_AT])
    known = int(work[bucket])
    while known:
        word = 0
        while word < words and work[known + _WORDS + word] == work[_STATE + word]:
            word += 1
        if word == words:
            if work[known + _SPENT] <= spent:
                return True
            work[known + _SPENT] = -1.0
            break
        known = int(work[known + _NEXT])
    left = max(_estimate(work, _STATE), 0.0)
    if left == math.inf:
        return True
    if work[_NODES] >= budget:
        return False
    node = int(work[_NODES_AT] + work[_NODES] * (_WORDS + words))
    work[node + _SPENT], work[node + _PARENT], work[node + _ACTION] = spent, parent, row
    work[node + _NEXT], work[bucket], work[_NODES] = work[bucket], node, work[_NODES] + 1.0
    for word in range(words):
        work[node + _WORDS + word] = work[_STATE + word]
    heap, slot = int(work[_HEAP_AT]), int(work[_WAITING])
    while slot and work[heap + 2 * ((slot - 1) // 2)] >= spent + left:
        above = heap + 2 * ((slot - 1) // 2)
        work[heap + 2 * slot], work[heap + 2 * slot + 1] = work[above], work[above + 1]
        slot = (slot - 1) // 2
    work[heap + 2 * slot], work[heap + 2 * slot + 1] = spent + left, node
    work[_WAITING] += 1.0
    return True


@inlined
def _take(work: Array) -> int:
    """The waiting node with the lowest total; of equals, the newest."""
    heap, size = int(work[_HEAP_AT]), int(work[_WAITING]) - 1
    best, place, last = int(work[heap + 1]), heap, heap + 2 * size
    work[_WAITING] = size
    while 2 * place - heap + 2 < last:
        child = 2 * place - heap + 2
        if child + 2 < last and _sooner(work, child + 2, child):
            child += 2
        if _sooner(work, last, child):
            break
        work[place], work[place + 1], place = work[child], work[child + 1], child
    work[place], work[place + 1] = work[last], work[last + 1]
    return best


@inlined
def _sooner(work: Array, one: int, other: int) -> bool:
    tied = work[one] == work[other]
    return bool(work[one + 1] > work[other + 1] if tied else work[one] < work[other])


@kernel
def _write_plan(problem: Array, at: int, work: Array, end: int) -> int:
    """As many of the first steps as there is room for."""
    length, node, steps = 0, end, goal_row(problem, at, int(problem[at + GOAL_COUNT]))
    while work[node + _PARENT]:
        length, node = length + 1, int(work[node + _PARENT])
    first, stride, node = action_row(problem, at, 0), 1 + 4 * problem[at + WORD_COUNT], end
    for step in range(length - 1, -1, -1):
        if step < problem[at + PLAN_ROOM]:
            problem[steps + step] = (work[node + _ACTION] - first) / stride
        node = int(work[node + _PARENT])
    problem[at + PLAN_LENGTH], problem[at + PLAN_COST] = length, work[end + _SPENT]
    return length
