"""Small inputs whose right result is a shell test: each case's `run` must succeed beside its files."""

import tomllib

import pytest

from tests.support import CASES, shell, write

HELPERS = """
same() {  # the graphs on stdin are those of a file, one for one
    amrtool score --pair-by position --systems 1 --fail-under 100 --gold "$1"
}
refused() {  # a command gives status 2, and its message is left in `err`
    "$@" > /dev/null 2> err && return 1
    [ $? = 2 ] && ! grep -q Traceback err
}
right_or_refused() {
    refused amrtool score "$@" || amrtool score "$@" --format json | grep '"precision": 100'
}
"""
ALL = {
    f"{path.stem}-{case['name']}": case
    for path in sorted(CASES.glob("*.toml"))
    for case in tomllib.loads(path.read_text("utf-8"))["case"]
}


@pytest.mark.parametrize("name", ALL)
def test_case(name, tmp_path):
    for file, text in ALL[name]["files"].items():
        write(tmp_path / file, text)
    shell(HELPERS + ALL[name]["run"], cwd=tmp_path)
