"""The table of node pairs, and what each can earn.

A cell pairs a node of one graph (its row) with a node of the other (its column). Two edges with
one label match if the cell of their sources and the cell of their targets are both chosen. Their
credit is split in two halves, one for each cell. However it is split, the best assignment of rows
to columns is then an upper bound on the score.
"""

from typing import NamedTuple

from amrtool.metrics.kernel.ends import ALONE, KINDS, SOURCE, Ends, group_end
from amrtool.metrics.kernel.memory import Ints, filled, take

ONE = 1 << 12  # credit is counted in fractions of a point
FREE, FIXED, DEAD = 0, 1, 2
TRAIL, WORK = 0, 1  # the counters


class Table(NamedTuple):
    rows: int
    columns: int
    counters: Ints
    # By cell:
    base: Ints  # what the two nodes earn alone
    value: Ints  # with the most that their edges can add; -1 when out of date
    state: Ints
    block: Ints  # where its first block starts in `blocks`, or -1
    place: Ints  # its place in its row of `live`
    # By row: the columns of its cells that are not dead, and how many.
    live: Ints
    live_count: Ints
    trail: Ints  # the cells that were fixed or killed, in order
    # A block holds the halves of one cell for one label and direction: the start of the next
    # block, the two nodes' numbers of such edges, and that matrix of halves.
    blocks: Ints
    # By half; the two halves of a pair of edges are h and h ^ 1:
    cell: Ints
    share: Ints
    credit: Ints  # the share, corrected for dead and fixed cells


def table_of(a: Ends, b: Ends, keys: int, pairs: int, memory: Ints) -> Table:
    cells = a.nodes * b.nodes
    table = Table(
        a.nodes,
        b.nodes,
        filled(memory, 2, 0),
        filled(memory, cells, 0),
        filled(memory, cells, -1),
        filled(memory, cells, FREE),
        filled(memory, cells, -1),
        take(memory, cells),
        take(memory, cells),
        filled(memory, a.nodes, 0),
        take(memory, cells),
        take(memory, 8 * pairs),
        take(memory, 2 * pairs),
        take(memory, 2 * pairs),
        take(memory, 2 * pairs),
    )
    # A pair of edges is numbered `offset` of the one plus `rank` of the other.
    offset, rank = take(memory, a.size), take(memory, b.size)
    numbered = used = 0
    for key in range(keys):
        kind, a_start = key % KINDS, a.first[key]
        if kind == SOURCE:
            for end in range(a_start, a.first[key + 1]):
                offset[a.triple[end]] = numbered
                numbered += b.first[key + 1] - b.first[key]
            for end in range(b.first[key], b.first[key + 1]):
                rank[b.triple[end]] = end - b.first[key]
        while a_start < a.first[key + 1]:
            a_stop, b_start = group_end(a, a_start), b.first[key]
            while b_start < b.first[key + 1]:
                b_stop = group_end(b, b_start)
                cell = a.node[a_start] * b.nodes + b.node[b_start]
                if kind == ALONE:
                    table.base[cell] += a.weight[a_start] * ONE
                else:
                    table.blocks[used], table.block[cell] = table.block[cell], used
                    table.blocks[used + 1] = a_stop - a_start
                    table.blocks[used + 2] = b_stop - b_start
                    used += 3
                    for mine in range(a_start, a_stop):
                        for theirs in range(b_start, b_stop):
                            pair = offset[a.triple[mine]] + rank[b.triple[theirs]]
                            half = 2 * pair + kind - SOURCE
                            table.blocks[used], table.cell[half] = half, cell
                            table.share[half] = table.credit[half] = a.weight[mine] * ONE // 2
                            used += 1
                b_start = b_stop
            a_start = a_stop
    for row in range(a.nodes):
        for column in range(b.nodes):
            cell = row * b.nodes + column
            if table.base[cell] or table.block[cell] >= 0:
                table.place[cell] = table.live_count[row]
                table.live[row * b.nodes + table.live_count[row]] = column
                table.live_count[row] += 1
            else:
                table.state[cell] = DEAD
    return table


def best_in_line(table: Table, start: int, count: int, stride: int) -> int:
    best = 0
    for index in range(count):
        best = max(best, table.credit[table.blocks[start + index * stride]])
    return best


def block_bounds(table: Table, block: int) -> tuple[int, int]:
    """An edge matches at most one other, so either node's edges bound what a block earns."""
    height, width = table.blocks[block + 1], table.blocks[block + 2]
    by_rows = by_columns = 0
    for row in range(height):
        by_rows += best_in_line(table, block + 3 + row * width, width, 1)
    for column in range(width):
        by_columns += best_in_line(table, block + 3 + column, height, width)
    table.counters[WORK] += 2 * height * width
    return by_rows, by_columns


def revalue(table: Table, cell: int) -> None:
    total, block = table.base[cell], table.block[cell]
    while block >= 0:
        by_rows, by_columns = block_bounds(table, block)
        total += min(by_rows, by_columns)
        block = table.blocks[block]
    table.value[cell] = total


def recredit(table: Table, half: int) -> None:
    """A dead cell voids the pair. A fixed cell is sure, so the other cell decides it all."""
    near, far = table.cell[half], table.cell[half ^ 1]
    whole = table.share[half] + table.share[half ^ 1]
    if table.state[near] == DEAD or table.state[far] == DEAD:
        whole = mine = 0
    elif table.state[near] == table.state[far]:
        mine = table.share[half]
    else:
        mine = whole if table.state[far] == FIXED else 0
    if table.credit[half] != mine or table.credit[half ^ 1] != whole - mine:
        table.credit[half], table.credit[half ^ 1] = mine, whole - mine
        table.value[near] = table.value[far] = -1


def set_state(table: Table, cell: int, state: int) -> None:
    table.state[cell] = state
    block = table.block[cell]
    while block >= 0:
        size = table.blocks[block + 1] * table.blocks[block + 2]
        for index in range(block + 3, block + 3 + size):
            recredit(table, table.blocks[index])
        table.counters[WORK] += 2 * size
        block = table.blocks[block]


def decide(table: Table, cell: int, state: int) -> None:
    """Fix or kill a free cell, in a way that `undo` can take back."""
    table.trail[table.counters[TRAIL]] = cell
    table.counters[TRAIL] += 1
    set_state(table, cell, state)
    if state == DEAD:
        row = cell // table.columns
        start = row * table.columns
        table.live_count[row] -= 1
        last, place = table.live_count[row], table.place[cell]
        moved = table.live[start + last]
        table.live[start + place], table.place[start + moved] = moved, place
        table.live[start + last], table.place[cell] = cell - start, last


def fix(table: Table, row: int, column: int) -> None:
    """Pair two nodes for good, which rules out the rest of their row and column."""
    chosen = row * table.columns + column
    for index in range(table.rows + table.columns):
        in_row = index >= table.rows
        cell = chosen - column + index - table.rows if in_row else index * table.columns + column
        if table.state[cell] == FREE:
            decide(table, cell, FIXED if cell == chosen else DEAD)


def undo(table: Table, length: int) -> None:
    while table.counters[TRAIL] > length:
        table.counters[TRAIL] -= 1
        cell = table.trail[table.counters[TRAIL]]
        if table.state[cell] == DEAD:
            table.live_count[cell // table.columns] += 1
        set_state(table, cell, FREE)
