import pytest

import amrtool
from amrtool.checks.checker import Checker
from amrtool.checks.frames import read_frames
from amrtool.checks.rules import RULES
from amrtool.corpus.files import read, read_string
from tests.support import CASES, data, write


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """The two formats, which together know the frames that the cases use."""
    folder = tmp_path_factory.mktemp("frames")
    roles = '<roles><role n="0"/><role n="1"/><role n="m"/></roles>'
    rolesets = f'<roleset id="swim.01">{roles}</roleset><roleset id="go_on.15">{roles}</roleset>'
    write(folder / "swim.xml", f"<frameset><predicate>{rolesets}</predicate></frameset>")
    return [
        folder,
        write(folder / "list.txt", "\ufeffdive-01  ARG0: diver, see ARG3  ARG2: goal\r\n"),
    ]


def test_both_frame_formats_are_read(frames):
    inventory = read_frames(frames)
    assert inventory["dive-01"] == {":ARG0", ":ARG2"}
    assert inventory["go-on-15"] >= {":ARG0", ":ARG1"}


@pytest.mark.parametrize("case", list(read(CASES / "check.amr")), ids=lambda case: case.id)
def test_cases(case, frames):
    findings = list(amrtool.check([case], frames=frames if "needs" in case.metadata else ()))
    worst = min((finding.severity for finding in findings), default="valid")
    rules = {finding.rule for finding in findings if finding.severity == worst}
    assert " ".join([worst, *rules]) == case.metadata["expect"]
    assert any(amrtool.check([case], profile="paper")) == (case.metadata["paper"] == "corrupt")


@pytest.mark.parametrize(
    "rule", [r for r in RULES.values() if r.name != "limit"], ids=lambda r: r.name
)
def test_each_explanation_has_a_bad_and_a_good_example(rule, frames):
    def broken(text):
        inventory = frames if "frame" in rule.name else ()
        return {
            f.rule for f in amrtool.check(read_string(text), profile=rule.profile, frames=inventory)
        }

    assert len(rule.explanation) > 20
    assert rule.name in broken(rule.bad)
    assert not broken(rule.good)


@pytest.mark.parametrize(
    ("graph", "token"),
    [
        ("(c / cat\n\t:mod (b / big) :ARG0~e.1 (d / dog))", ":ARG0"),
        ("(g / go-02 :ARG0 (c / cat) # note\n :ARG0-of w9~e.2)", "w9"),
        ("(g / go-02 :mode urgent)", "urgent"),
        ("(g / go-02 :ARG0 (a / and))", "and"),
        ("(g / go-02 :ARG1 (c / cat) :ARG1 (d / dog :ARG0-of g))", ":ARG1"),
    ],
)
def test_findings_point_at_the_offending_token(graph, token):
    text = f"(o / ok)\n\n# ::id x\n{graph}"
    finding = Checker().check(read_string(text)[1])[0]
    rest = text.split("\n", finding.line - 1)[-1][finding.column - 1 :]
    assert rest == text[text.rindex(token) :]
    assert finding.length == len(token)


def test_repeated_ids_are_quiet_in_candidate_streams():
    corpus = "".join(f"# ::id s{n}\n# ::snt text {n}\n(c / cat)\n" for n in range(3000))
    assert not any(amrtool.check(read_string(corpus * 2)))
    (finding,) = amrtool.check(read_string(corpus + "# ::id s7\n# ::snt other\n(d / dog)"))
    assert (finding.rule, finding.line, finding.record) == ("repeated-id", 9001, 3001)


@pytest.mark.parametrize(
    ("name", "ours", "papers"),
    [("little-prince", 1, 56), ("bio-dev", 5, 470), ("qald9", 3, 361), ("grapes", 50, 151)],
)
def test_gold_corpora(name, ours, papers):
    (path,) = data(f"gold/{name}.*")
    for profile, count in (("default", ours), ("paper", papers)):
        assert (
            len({f.record for f in amrtool.check(path, profile=profile, ignore=["warnings"])})
            == count
        )


def test_a_malformed_frame_file_gives_what_it_names(tmp_path, caplog):
    roleset = '<roleset id="have_degree.91"><roles><role descr="a" n="1"></roles></roleset>'
    assert read_frames([write(tmp_path / "a.xml", roleset)]) == {"have-degree-91": {":ARG1"}}
    assert "a.xml:1:" in caplog.text
