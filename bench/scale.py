"""The main commands on 8, 80 and 256 devices, with 4,096 CPUs and under limits."""

from pathlib import Path

from inputs import Command, fakes, machines, trees, with_live_sysfs
from timing import accelctl, compare, report

SIZES = (8, 80, 256)
LIMITS = ["prlimit", "--nofile=1024", f"--data={256 * 2**20}"]


def crowd(place: Path, count: int) -> Command:
    """It lacks only its words."""
    tree = trees.Tree(place / "machine")
    env = fakes.fake_environment(place / "libraries")
    machines.add_crowd(tree, fakes.Fake("nvml", place / "libraries"), count)
    return Command([], env, [*with_live_sysfs(Path(tree)), *LIMITS])


def bench_scale(scratch: Path) -> list[bool]:
    crowds = [crowd(scratch / f"crowd-{count}", count) for count in SIZES]
    results = []
    for words, power in ((["list"], 1), (["sample"], 1), (["topo"], 2),
                         (["capture", "--count", "1", "--output", str(scratch / "capture")], 2)):
        costs = compare(*(Command(accelctl(*words, "--strict", "--sources", "kernel,nvml"),
                                  each.env, each.prefix) for each in crowds), rounds=9)
        growth = costs[2].cpu_ms / costs[1].cpu_ms / (SIZES[2] / SIZES[1])**power
        results.append(report(
            f"{words[0]}: CPU a {'pair' if power == 2 else 'device'}, 256 over 80",
            ", ".join(f"{cost.cpu_ms:.0f}" for cost in costs) +
            f" ms; {costs[2].peak_kib / 1024:.0f} MiB", growth, "<= 1.5"))
    return results
