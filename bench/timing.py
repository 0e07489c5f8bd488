"""Measuring commands side by side, and comparing a result with its target."""

import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from inputs import BUILD, Command

ROUNDS = 200
EMPTY_PROGRAM_PERIOD = 0.2


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_kib: float


def measure_once(command: Command) -> Cost:
    done = subprocess.run([*command.prefix, BUILD / "bench/measure", *command.words],
                          env={"PATH": os.environ["PATH"], **command.env}, capture_output=True,
                          text=True)
    if done.returncode:
        raise RuntimeError(f"{shlex.join(map(str, command.words[:6]))} failed: {done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def median_of(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(cost[i] for cost in costs) for i in range(3)))


def compare(*commands: Command, rounds: int = ROUNDS) -> list[Cost]:
    """Median costs. The commands take turns, so that a busy moment hits them all."""
    runs = [[measure_once(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [median_of(costs) for costs in zip(*runs)]


def beside_empty_programs(work: Callable[[], float]) -> tuple[float, float]:
    """The work's result, and the median CPU time of empty programs that start meanwhile. To start
    one each second is the least that watching from a shell costs."""
    costs = []
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work)
        while not wait([future], timeout=EMPTY_PROGRAM_PERIOD).done:
            costs.append(measure_once(Command(["true"])))
    return future.result(), median_of(costs).cpu_ms


def family_of(pid: int) -> Iterator[int]:
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family_of(int(child))


def cpu_ms(pid: int) -> float:
    """By each process's own CPU clock, as clock_getcpuclockid() names it; /proc is too coarse."""
    return 1000 * sum(time.clock_gettime(~member << 3 | 2) for member in family_of(pid))


def report(work: str, figures: str, value: float, limit: str, may_miss: bool = False) -> bool:
    """A target may be missed only if docs/performance.md shows why, and another guards the work."""
    relation, bound = limit.split()
    met = value <= float(bound) if relation == "<=" else value >= float(bound)
    verdict = "ok" if met else "MISSED"
    if may_miss and not met:
        verdict += ", see docs/performance.md"
    print(f"{work:<47} {figures:<34} {value:>6.2f}  {limit:<9} {verdict}", flush=True)
    return met or may_miss


def accelctl(*words: str | Path) -> list[str | Path]:
    return [BUILD / "accelctl", *words]
