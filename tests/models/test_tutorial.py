"""The tutorial on parsing, with a tiny parser in the hub's cache under AMRBART's names."""

import re
import shutil

from tests.support import EXAMPLES, ROOT, shell, write


def test_the_tutorial_on_parsing(parsers, tmp_path):
    page = (ROOT / "docs/tutorials/parse-text.md").read_text("utf-8")
    for name in set(re.findall(r"xfbai/\S+", page)):
        cached, commit = tmp_path / "hub" / f"models--{name.replace('/', '--')}", "0" * 40
        shutil.copytree(parsers("bart"), cached / "snapshots" / commit)
        (cached / "refs").mkdir()
        write(cached / "refs" / "main", commit)
    shutil.copy(EXAMPLES / "story.txt", tmp_path)
    commands = "".join(re.findall(r"(?s)```sh\n(.*?)```", page))
    done = shell(f"export HF_HUB_CACHE={tmp_path}/hub\n{commands}", tmp_path)
    assert "4 graphs, 0 invalid" in done.stderr
    assert "2 systems of 4 sentences" in done.stderr
    assert "# ::id 2.2\n# ::agreement" in done.stdout
    assert (tmp_path / "sentence.svg").exists()
