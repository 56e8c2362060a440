"""The manual's commands, links and signatures."""

import doctest
import inspect
import re
import shutil

import pytest

import amrtool
from amrtool.checks.dialect import STANDARD
from tests.support import EXAMPLES, ROOT, shell

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
GIT_USER = "export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=someone"


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def printed_by(command, folder):
    """A command's status must be 0 unless the page shows another. `head` closes its pipe."""
    failing = re.search(r"# status (\d)$", command)
    script = f"{GIT_USER}\n(\n{command}\n) 2>&1"
    if "| head" in command:
        script += " || [ $? = 141 ]"
    printed = shell(script, folder, int(failing[1]) if failing else 0).stdout
    return [line.rstrip() for line in printed.rstrip().splitlines()]


def signature(name):
    function = inspect.signature(getattr(amrtool, name))
    bare = [each.replace(annotation=each.empty) for each in function.parameters.values()]
    return name + str(inspect.Signature(bare)).replace(repr(STANDARD), "Dialect()")


@pages_with("```console")
def test_commands_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            assert printed_by(command, tmp_path) == shown.rstrip().splitlines()


@pages_with(">>> ")
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried > failed == 0


@pytest.mark.parametrize("name", sorted({*amrtool.__all__} - {"AmrToolError", "Record", "Smatch"}))
def test_the_api_page_has_each_signature(name):
    assert signature(name) in " ".join((ROOT / "docs/api.md").read_text("utf-8").split())


@pages_with("](")
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        text = (page.parent / path if path else page).read_text("utf-8")
        headings = (re.sub(r"[^\w -]", "", line) for line in re.findall(r"(?m)^#+ (.*)", text))
        assert anchor in ("", *(heading.lower().replace(" ", "-") for heading in headings)), path
