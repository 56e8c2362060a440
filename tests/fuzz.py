"""Run a seeded property test for minutes in place of moments.

Usage: python -m tests.fuzz reader|repair|decoder SECONDS
"""

import random
import sys
import tempfile
import time
from functools import partial
from itertools import count

from tests.checks.test_repair import fuzz_repair
from tests.corpus.test_reader import fuzz_reader
from tests.models import toy
from tests.models.test_linearization import fuzz_decoder


def main(name, seconds):
    with tempfile.TemporaryDirectory() as folder:
        linearizers = [
            toy.untrained(toy.make_base(kind, f"{folder}/{kind}")).linearizer
            for kind in ("bart", "t5")
        ]
    targets = {"reader": [fuzz_reader], "repair": [fuzz_repair]}
    targets["decoder"] = [partial(fuzz_decoder, linearizer) for linearizer in linearizers]
    deadline, failures = time.monotonic() + float(seconds), 0
    for seed in count():
        try:
            targets[name][seed % len(targets[name])](random.Random(seed))
        except Exception as error:
            failures += 1
            print(f"seed {seed}: {error!r}", flush=True)
        if time.monotonic() > deadline or failures == 10:
            print(f"{seed + 1:,} cases, {failures} failed")
            return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
