"""Scratch memory, handed out from one block that the caller provides."""

from typing import TypeAlias

Ints: TypeAlias = "memoryview[int]"


def window(memory: Ints, start: int, size: int) -> Ints:
    """Return part of a run. Compiled, this is pointer arithmetic."""
    return memory[start : start + size]


def take(memory: Ints, size: int) -> Ints:
    """Return `size` unset integers. `memory[0]` counts those in use."""
    start = memory[0]
    memory[0] = start + size
    return window(memory, start, size)


def filled(memory: Ints, size: int, value: int) -> Ints:
    run = take(memory, size)
    fill(run, size, value)
    return run


def fill(run: Ints, size: int, value: int) -> None:
    for index in range(size):
        run[index] = value


def copy(source: Ints, target: Ints, size: int) -> None:
    for index in range(size):
        target[index] = source[index]
