"""The best assignment of rows to columns over the live cells, by shortest augmenting paths."""

from typing import NamedTuple

from amrtool.metrics.kernel.memory import Ints, fill, filled, take
from amrtool.metrics.kernel.table import WORK, Table, revalue

_FAR = 1 << 60


class Assignment(NamedTuple):
    """A cell's row price plus its column price is never below its value, and equals it where the
    cell is chosen. The excess is the least that choosing the cell would cost."""

    column_of: Ints
    row_of: Ints
    row_price: Ints
    column_price: Ints
    distance: Ints
    came_from: Ints
    reached: Ints


def assignment_for(table: Table, memory: Ints) -> Assignment:
    rows, columns = table.rows, table.columns
    return Assignment(
        take(memory, rows),
        take(memory, columns),
        take(memory, rows),
        take(memory, columns),
        filled(memory, columns, _FAR),
        take(memory, columns),
        take(memory, columns),
    )


def assign(table: Table, chosen: Assignment) -> int:
    """Fill `chosen`, and return its total value. A row may stay without a column."""
    fill(chosen.row_of, table.columns, -1)
    fill(chosen.column_price, table.columns, 0)
    total = 0
    for row in range(table.rows):
        start = row * table.columns
        for index in range(start, start + table.live_count[row]):
            if table.value[start + table.live[index]] < 0:
                revalue(table, start + table.live[index])
        chosen.column_of[row], chosen.row_price[row] = -1, 0
        total += add_row(table, chosen, row)
    return total


def add_row(table: Table, chosen: Assignment, new_row: int) -> int:
    """Make room for one more row at the least cost, and return the gain."""
    distance, reached = chosen.distance, chosen.reached
    row, cost, settled, count = new_row, 0, 0, 0
    giving_up, quitter = 0, new_row  # the cheapest way to end with some row left out
    column = -1
    while row >= 0:
        cost += chosen.row_price[row]
        if cost < giving_up:
            giving_up, quitter = cost, row
        start = row * table.columns
        for index in range(start, start + table.live_count[row]):
            column = table.live[index]
            through = cost + chosen.column_price[column] - table.value[start + column]
            if through < giving_up and through < distance[column]:
                if distance[column] == _FAR:
                    reached[count] = column
                    count += 1
                distance[column], chosen.came_from[column] = through, row
        table.counters[WORK] += table.live_count[row] + count - settled + 4
        nearest, least = -1, 2 * giving_up
        for index in range(settled, count):
            rank = 2 * distance[reached[index]] + (chosen.row_of[reached[index]] >= 0)
            if rank < least:
                nearest, least = index, rank
        if nearest < 0:
            cost, column = giving_up, chosen.column_of[quitter]
            chosen.column_of[quitter] = -1
            break
        column = reached[nearest]
        reached[nearest], reached[settled] = reached[settled], column
        settled += 1
        row, cost = chosen.row_of[column], distance[column]

    for index in range(count):
        passed = reached[index]
        if index < settled and chosen.row_of[passed] >= 0:
            chosen.column_price[passed] += cost - distance[passed]
            chosen.row_price[chosen.row_of[passed]] -= cost - distance[passed]
        distance[passed] = _FAR
    chosen.row_price[new_row] = -cost
    while column >= 0:
        row = chosen.came_from[column]
        chosen.row_of[column] = row
        chosen.column_of[row], column = column, chosen.column_of[row]
    return -cost
