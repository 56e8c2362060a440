"""Sum sentences' scores into each system's results."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from amrtool.metrics.counts import Counts
from amrtool.metrics.mistakes import Mistakes
from amrtool.metrics.scoring import SMATCH, GraphScore, Scorer, SentenceScore

# Scores are also kept by the gold graph's size, in bands that end at these numbers of nodes.
SIZE = "size"
SIZE_BANDS = (5, 10, 15, 20, 30, 45)
SIZE_NAMES = [f"{low + 1} to {high}" for low, high in pairwise((0, *SIZE_BANDS))]
SIZE_NAMES.append(f"{SIZE_BANDS[-1] + 1} or more")


class Interval(NamedTuple):
    """A 95% interval for a score, and a paired test against the baseline."""

    low: float
    high: float
    difference: float
    p_value: float


class SystemScore:
    """One system's totals. `invalid` includes the unreadable graphs, as `check` does."""

    def __init__(self, name: str, metrics: Sequence[str], resampled: Sequence[str]) -> None:
        self.name = name
        self.graphs = self.invalid = self.unreadable = self.missing = self.slack = 0
        self.counts = dict.fromkeys(metrics, Counts())
        self.unproven: Counter[str] = Counter()
        self.tallies: dict[str, dict[str, Counts]] = {}  # by a key, then by its value
        self.groups: dict[str, Counts] = {}  # the tally of the key to group by
        self.mistakes: Mistakes | None = None
        self.has_wiki = self.is_oracle = False
        self.intervals: dict[str, Interval] = {}
        self.per_graph = {m: array("d") for m in resampled}  # matched, then predicted plus gold
        self._f1_sums = dict.fromkeys(metrics, 0.0)
        self._f1_counts: Counter[str] = Counter()

    @property
    def smatch(self) -> Counts:
        return self.counts[SMATCH]

    @property
    def interval(self) -> Interval | None:
        return self.intervals.get(SMATCH)

    @property
    def upper_bound(self) -> float:
        """A Smatch that no alignment passes. Where all are proven, it is the score."""
        return self.smatch.plus(Counts(self.slack)).f1

    def __repr__(self) -> str:
        return (
            f"<{self.name}: Smatch {self.smatch.f1:.2f}, {self.invalid} of {self.graphs} invalid>"
        )

    def macro(self, metric: str = SMATCH) -> float | None:
        """Return the mean F1 of the sentences to which a metric applies."""
        return self._f1_sums[metric] / count if (count := self._f1_counts[metric]) else None

    def add(self, score: GraphScore, sentence: SentenceScore, groups: Mapping[str, str]) -> None:
        for key, value in groups.items():
            tally = self.tallies.setdefault(key, {})
            tally[value] = tally.get(value, Counts()).plus(score.smatch)
        if score.mistakes:
            self.mistakes = self.mistakes or Mistakes()
            self.mistakes.update(score.mistakes, sentence.name)
        self.graphs += 1
        self.invalid += score.status in ("invalid", "unreadable")
        self.unreadable += score.status == "unreadable"
        self.missing += score.status == "missing"
        self.slack += score.slack
        self.has_wiki |= score.has_wiki
        self.is_oracle |= score.ensembler == "oracle"
        for metric in score.unproven:
            self.unproven[metric] += 1
        for metric, counts in score.counts.items():
            self.counts[metric] = self.counts[metric].plus(counts)
            self._f1_sums[metric] += counts.f1
            self._f1_counts[metric] += counts.applies
        for metric, kept in self.per_graph.items():
            matched, predicted, gold = score.counts[metric]
            kept.extend((matched, predicted + gold))


class Report:
    """With `oracle`, a last system takes each sentence's best graph that is no ensembler's."""

    def __init__(
        self,
        names: Sequence[str],
        labels: Sequence[str],
        baseline: int,
        scorer: Scorer,
        oracle: bool = False,
        bootstrap: int = 0,
        common: bool = False,
        vectors: str | None = None,
    ) -> None:
        self.scorer, self.oracle, self.bootstrap = scorer, oracle, bootstrap
        self.names, self.common, self.left_out = names, common, 0
        added = ["oracle of all" if "oracle" in labels else "oracle"] if oracle else []
        rows, self.labels, self.baseline = [*names, *added], [*labels, *added], baseline
        self.resampled, self.vectors = [SMATCH, *scorer.soft] if bootstrap else [], vectors
        self.systems = [SystemScore(name, scorer.metrics, self.resampled) for name in rows]
        self.gold_has_wiki = False
        self.group_sizes = defaultdict[str, Counter[str]](Counter)
        self.group_sizes[SIZE].update(dict.fromkeys(SIZE_NAMES, 0))  # which fixes their order

    def __repr__(self) -> str:
        return f"<Report {self.systems}>"

    @property
    def inputs(self) -> list[SystemScore]:
        return self.systems[:-1] if self.oracle else self.systems

    def add(self, sentence: SentenceScore) -> None:
        band = sum(sentence.gold_nodes > limit for limit in SIZE_BANDS)
        groups = {self.scorer.group_by or SIZE: sentence.group or "(none)", SIZE: SIZE_NAMES[band]}
        for key, value in groups.items():
            self.group_sizes[key][value] += 1
        self.gold_has_wiki |= sentence.gold_has_wiki
        for system, score in zip(self.systems, sentence.systems, strict=False):
            system.add(score, sentence, groups)
        if self.oracle:
            parsed = [score for score in sentence.systems if not score.ensembler]
            best = max(parsed or sentence.systems, key=lambda score: score.smatch.f1)
            self.systems[-1].add(best._replace(ensembler="oracle"), sentence, groups)

    def finish(self) -> None:
        for system in self.systems:
            system.groups = system.tallies.get(self.scorer.group_by or "", {})
        for metric in self.resampled if self.systems[0].graphs else ():
            from amrtool.metrics.bootstrap import intervals

            counts = [system.per_graph[metric] for system in self.systems]
            found = intervals(counts, self.bootstrap, self.scorer.seed, self.baseline)
            for system, interval in zip(self.systems, found, strict=True):
                system.intervals[metric] = Interval(*interval)

    @property
    def signature(self) -> str:
        checker, extra = self.scorer.checker, dict[str, object]()
        extra["unproven"] = sum(system.unproven.total() for system in self.inputs)
        extra["rules"] = ",no-".join([checker.profile, *checker.ignored_errors()])
        if checker.dialect:
            extra["dialect"] = "declared"
        if self.common:
            extra["sentences"] = f"common,{self.left_out}-left-out"
        if self.scorer.soft:
            extra |= {name: measure.settings for name, measure in self.scorer.soft.items()}
            extra["vectors"] = self.vectors
        if self.bootstrap:
            extra |= {"bootstrap": self.bootstrap}
        if self.bootstrap or self.scorer.settings.solver == "official" or "wwlk" in extra:
            extra |= {"seed": self.scorer.seed}
        return self.scorer.settings.signature(**extra)
