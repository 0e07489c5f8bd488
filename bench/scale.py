"""The main commands on 8, 80 and 256 devices, with 4,096 CPUs and under limits."""

import time
from pathlib import Path

from inputs import Command, exporters, fakes, machines, trees, with_live_sysfs
from serve import SERVE, pss_mib
from timing import Cost, accelctl, compare, cpu_ms, report

SIZES = (8, 80, 256)
LIMITS = ["prlimit", "--nofile=1024", f"--data={256 * 2**20}"]


def large_machine(place: Path, count: int) -> Command:
    """The caller adds the arguments."""
    tree = trees.Tree(place / "machine")
    env = fakes.fake_environment(place / "libraries")
    machines.add_large_machine(tree, fakes.Fake("nvml", place / "libraries"), count)
    return Command([], env, [*with_live_sysfs(Path(tree)), *LIMITS])


def serving_cost(place: Command) -> Cost:
    """Of one sample and its page, with the workers."""
    with exporters.start([*place.prefix, *SERVE, "--sources", "kernel,nvml", "--interval", "0.25"],
                         place.env) as ours:
        marks = []
        for pause in (1, 5):
            time.sleep(pause)
            marks.append((ours.sampled().value("accel_samples_total"), cpu_ms(ours.process.pid)))
        return Cost(0, (marks[1][1] - marks[0][1]) / (marks[1][0] - marks[0][0]),
                    1024 * sum(map(pss_mib, ours.family())))


def judge(name: str, costs: list[Cost], power: int) -> bool:
    growth = costs[2].cpu_ms / costs[1].cpu_ms / (SIZES[2] / SIZES[1])**power
    return report(f"{name}: CPU a {'pair' if power == 2 else 'device'}, 256 over 80",
                  ", ".join(f"{cost.cpu_ms:.1f}" for cost in costs) +
                  f" ms; {costs[2].peak_kib / 1024:.0f} MiB", growth, "<= 1.5")


def bench_scale(scratch: Path) -> list[bool]:
    by_size = [large_machine(scratch / f"large_machine-{count}", count) for count in SIZES]
    results = []
    for words, power in ((["list"], 1), (["sample"], 1), (["topo"], 2),
                         (["capture", "--count", "1", "--output", str(scratch / "capture")], 2)):
        costs = compare(*(Command(accelctl(*words, "--strict", "--sources", "kernel,nvml"),
                                  each.env, each.prefix) for each in by_size), rounds=9)
        results.append(judge(words[0], costs, power))
    return [*results, judge("serve", list(map(serving_cost, by_size)), 1)]
