"""Time whole processes, and print Markdown tables."""

import subprocess
import time

from tests.support import ENVIRONMENT

# Benchmarks use every core, and may download models.
SHELL_ENVIRONMENT = {
    key: value
    for key, value in ENVIRONMENT.items()
    if key not in ("OMP_NUM_THREADS", "HF_HUB_OFFLINE")
}


def output(command, cwd=None):
    """Run a shell command. Status 1, a failed gate, is a result like any other."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=SHELL_ENVIRONMENT,
    )
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise SystemExit(f"{command}\n{done.stderr}")
    return done.stdout


def seconds(command, repeats=1, cwd=None):
    """Return the median wall time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        output(command, cwd)
        times.append(time.perf_counter() - began)
    return sorted(times)[repeats // 2]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))
