"""Branch and bound on a Lagrangian relaxation. Subgradient steps move credit between halves."""

from typing import NamedTuple

from amrtool.metrics.kernel.assignment import Assignment, assign, assignment_for
from amrtool.metrics.kernel.ends import KINDS, TARGET, ends_of
from amrtool.metrics.kernel.growth import grow
from amrtool.metrics.kernel.memory import Ints, copy, filled, take, window
from amrtool.metrics.kernel.table import (
    DEAD,
    FIXED,
    FREE,
    ONE,
    TRAIL,
    WORK,
    Table,
    block_bounds,
    decide,
    fix,
    recredit,
    table_of,
    undo,
)

# Past either size the table is not built, and the first alignment stands. It takes 8 integers of
# 8 bytes for a cell (a pair of nodes) and 16 for a pair of like edges, so at most 256 MB.
MAX_CELLS, MAX_PAIRS = 2_000_000, 1_000_000
SCORE, BOUND, MAPPING = 0, 1, 2  # the layout of the result; no alignment scores over BOUND
ROOT_STEPS, BRANCH_STEPS = 60, 12  # subgradient steps before each branching
PATIENCE = 4  # steps shrink after this many that do not lower the bound
FULL_PACE = 256


class Claims(NamedTuple):
    """The halves whose credit the chosen cells count."""

    halves: Ints
    claimed: Ints  # by half
    chosen: Ints  # by cell


def claim_line(table: Table, claims: Claims, start: int, count: int, stride: int) -> int:
    """Return the best half in a line of a block, preferring one that is a real match."""
    best, best_rank = -1, 0
    for index in range(count):
        half = table.blocks[start + index * stride]
        rank = 2 * table.credit[half] + claims.chosen[table.cell[half ^ 1]]
        if rank > best_rank:
            best, best_rank = half, rank
    return best


def audit(table: Table, chosen: Assignment, claims: Claims) -> tuple[int, int]:
    """Return the assignment's real score, and the number of halves that it claims in vain.

    Those halves, whose other half nobody claims, are left at the start of `claims.halves`.
    """
    for row in range(table.rows):
        start = row * table.columns
        if table.live_count[row] == 1 and table.state[start + table.live[start]] == FIXED:
            chosen.column_of[row] = table.live[start]  # even where it has given all credit away
        if chosen.column_of[row] >= 0:
            claims.chosen[start + chosen.column_of[row]] = 1
    score = count = 0
    for row in range(table.rows):
        if chosen.column_of[row] < 0:
            continue
        cell = row * table.columns + chosen.column_of[row]
        score += table.base[cell]
        block = table.block[cell]
        while block >= 0:
            height, width = table.blocks[block + 1], table.blocks[block + 2]
            for index in range(block + 3, block + 3 + height * width):
                half = table.blocks[index]
                score += table.share[half] * claims.chosen[table.cell[half ^ 1]]
            by_rows, by_columns = block_bounds(table, block)
            lines, length, step, stride = height, width, width, 1
            if by_columns < by_rows or (by_columns == by_rows and width < height):
                lines, length, step, stride = width, height, 1, width
            for line in range(lines):
                half = claim_line(table, claims, block + 3 + line * step, length, stride)
                if half >= 0:
                    claims.halves[count], claims.claimed[half] = half, 1
                    count += 1
            block = table.blocks[block]
    vain = 0
    for index in range(count):
        half = claims.halves[index]
        is_open = table.state[table.cell[half]] == table.state[table.cell[half ^ 1]] == FREE
        if is_open and table.credit[half] and not claims.claimed[half ^ 1]:
            claims.halves[index], claims.halves[vain] = claims.halves[vain], half
            vain += 1
    for index in range(count):
        claims.claimed[claims.halves[index]] = 0
    for row in range(table.rows):
        if chosen.column_of[row] >= 0:
            claims.chosen[row * table.columns + chosen.column_of[row]] = 0
    return score // ONE, vain


def prune(table: Table, chosen: Assignment, slack: int) -> None:
    """Kill the cells that would cost more than `slack`, and fix those that must be chosen."""
    for row in range(table.rows):
        start = row * table.columns
        for index in range(table.live_count[row] - 1, -1, -1):
            column = table.live[start + index]
            value = table.value[start + column]
            cost = chosen.row_price[row] + chosen.column_price[column] - value
            if value >= 0 and cost > slack and table.state[start + column] == FREE:
                decide(table, start + column, DEAD)
        table.counters[WORK] += table.live_count[row]
    for row in range(table.rows):
        if table.live_count[row] == 1 and chosen.row_price[row] > slack:
            column = table.live[row * table.columns]
            if table.state[row * table.columns + column] == FREE:
                fix(table, row, column)


def tighten(
    table: Table, chosen: Assignment, claims: Claims, result: Ints, steps: int, limit: int
) -> int:
    """Lower the bound by subgradient steps, keeping any better alignment met on the way.

    Returns a cell to branch on, or -1 if nothing here can beat the best alignment.
    """
    lowest, pace, stalled = 1 << 60, FULL_PACE, 0
    while True:
        bound = assign(table, chosen)
        if bound < (result[SCORE] + 1) * ONE:
            return -1
        score, vain = audit(table, chosen, claims)
        if score > result[SCORE]:
            result[SCORE] = score
            copy(chosen.column_of, window(result, MAPPING, table.rows), table.rows)
        slack = bound - (result[SCORE] + 1) * ONE
        if slack < 0:
            return -1
        stalled = 0 if bound < lowest else stalled + 1
        lowest = min(lowest, bound)
        if stalled == PATIENCE:
            pace, stalled = pace * 2 // 3, 0
        steps -= 1
        if steps <= 0 or table.counters[WORK] > limit:
            return most_vain(table, claims, vain)
        prune(table, chosen, slack)
        move = 1 + (slack + ONE) * pace // (FULL_PACE * vain)
        for index in range(vain):
            half = claims.halves[index]
            moved = min(move, table.share[half])
            table.share[half] -= moved
            table.share[half ^ 1] += moved
            recredit(table, half)


def most_vain(table: Table, claims: Claims, vain: int) -> int:
    """Return the cell that claims most credit in vain. A cell's claims lie together."""
    best, most, cell, total = -1, 0, -1, 0
    for index in range(vain):
        half = claims.halves[index]
        if table.cell[half] != cell:
            cell, total = table.cell[half], 0
        total += table.credit[half]
        if total > most:
            best, most = cell, total
    return best


def solve(a_graph: Ints, b_graph: Ints, labels: int, limit: int, result: Ints, memory: Ints) -> int:
    """Align two graphs within `limit` steps of work. Only the first graph's weights count.

    `memory[1]` is the size of `memory`. Returns 0, or a larger size if that is needed.
    """
    keys = labels * KINDS
    needed = 64 + 2 * keys + 32 * (a_graph[0] + a_graph[1] + b_graph[0] + b_graph[1])
    if needed > memory[1]:
        return needed
    memory[0] = 2
    a, b = ends_of(a_graph, keys, memory), ends_of(b_graph, keys, memory)
    ceiling = pairs = 0
    for key in range(keys):
        theirs, total, heaviest = b.first[key + 1] - b.first[key], 0, 0
        for end in range(a.first[key], a.first[key + 1]):
            total, heaviest = total + a.weight[end], max(heaviest, a.weight[end])
        if key % KINDS == TARGET:
            pairs += theirs * (a.first[key + 1] - a.first[key])
        else:
            ceiling += min(total, theirs * heaviest)
    result[SCORE] = grow(a, b, window(result, MAPPING, a.nodes), memory)
    result[BOUND] = ceiling
    cells = a.nodes * b.nodes
    if result[SCORE] == ceiling or cells > MAX_CELLS or pairs > MAX_PAIRS:
        return 0
    needed += 8 * cells + 16 * pairs
    if needed > memory[1]:
        return needed

    table = table_of(a, b, keys, pairs, memory)
    chosen = assignment_for(table, memory)
    claims = Claims(take(memory, a.size), filled(memory, 2 * pairs, 0), filled(memory, cells, 0))
    # For each choice made: the cell, and the trail's length before it.
    choices, lengths = take(memory, a.nodes), take(memory, a.nodes)
    depth, steps = 0, ROOT_STEPS
    while result[SCORE] < ceiling:
        cell = tighten(table, chosen, claims, result, steps, limit)
        steps = BRANCH_STEPS
        if cell < 0 and not depth:
            break
        if table.counters[WORK] > limit:
            if depth:
                undo(table, lengths[0])
            result[BOUND] = max(result[SCORE], min(ceiling, assign(table, chosen) // ONE))
            return 0
        if cell >= 0:
            choices[depth], lengths[depth] = cell, table.counters[TRAIL]
            depth += 1
            fix(table, cell // b.nodes, cell % b.nodes)
        else:
            depth -= 1
            undo(table, lengths[depth])
            decide(table, choices[depth], DEAD)
    result[BOUND] = result[SCORE]
    return 0
