"""The paper's SMATCH avg selector on the smatch package: the peer of `amrtool select`."""

import sys
from itertools import combinations

import amr
import smatch


def graphs(path):
    with open(path, encoding="utf-8") as file:
        yield from iter(lambda: amr.AMR.get_amr_line(file), "")


if __name__ == "__main__":
    for candidates in zip(*map(graphs, sys.argv[1:]), strict=True):
        totals = [0.0] * len(candidates)
        for one, other in combinations(range(len(candidates)), 2):
            smatch.match_triple_dict.clear()
            f1 = smatch.compute_f(*smatch.get_amr_match(candidates[one], candidates[other]))[2]
            totals[one] += f1
            totals[other] += f1
        print(candidates[totals.index(max(totals))], end="\n\n")
