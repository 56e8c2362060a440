import pytest

from amrtool.metrics.native import compiled_solve


@pytest.fixture(scope="session", autouse=True)
def solver():
    """Compile first, so that no command under test announces it."""
    compiled_solve()
