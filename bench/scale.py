"""The main commands on hundreds of devices, and a long capture, under limits."""

import time
from pathlib import Path

from inputs import Command, exporters, fakes, machines, trees, with_live_sysfs
from serve import SERVE, pss_mib
from timing import Cost, accelctl, compare, cpu_ms, measure_once, report

SIZES = (8, 80, 256)
LIMITS = ["prlimit", "--nofile=1024", f"--data={256 * 2**20}"]


def large_machine(place: Path, count: int,
                  vendors: tuple[str, ...] = ("nvidia", "amd")) -> Command:
    """The caller adds the arguments."""
    tree = trees.Tree(place / "machine")
    env = fakes.fake_environment(place / "libraries")
    machines.add_large_machine(tree, fakes.Fake("nvml", place / "libraries"), count, vendors)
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


def saved_matrix(place: Path, count: int) -> Command:
    """As `nvidia-smi topo -m` prints it. No two cells in a row are equal, which is the worst."""
    names = [f"GPU{index}" for index in range(count)]
    rows = [[name, *("X" if to == index else ("NV2", "SYS")[(to + index) % 2]
                     for to in range(count))] for index, name in enumerate(names)]
    place.write_text("".join("\t".join(row) + "\n" for row in [["", *names], *rows]))
    return Command([], {"ACCELCTL_MACHINE": str(place)})


def topo_on(machine: Command, *flags: str) -> Command:
    sources = ["--sources", "kernel,nvml"] if machine.prefix else []
    return Command(accelctl("topo", "--strict", *sources, *flags), machine.env, machine.prefix)


def bench_topology(scratch: Path) -> list[bool]:
    """The fake's time counts too, and it is asked about each pair of NVIDIA GPUs."""
    results = []
    for name, vendors in (("mixed", ("nvidia", "amd")), ("NVIDIA", ("nvidia",)), ("AMD", ("amd",)),
                          ("saved", ())):
        small, medium, large = (
            large_machine(scratch / f"{name}-{count}", count, vendors) if vendors
            else saved_matrix(scratch / f"{name}-{count}", count) for count in (128, 256, 384))
        few, many = compare(topo_on(small), topo_on(large), rounds=5)
        results.append(report(f"topo, {name}: CPU, 384 over 128",
                              f"{few.cpu_ms:.0f}, {many.cpu_ms:.0f} ms",
                              many.cpu_ms / few.cpu_ms, "<= 10"))
        if vendors:
            cost = measure_once(topo_on(medium, "--json"))
            results.append(report(f"topo --json, 256 {name}: peak MiB", f"{cost.cpu_ms:.0f} ms",
                                  cost.peak_kib / 1024, "<= 16"))
    return results


def bench_capture(scratch: Path) -> list[bool]:
    """The limits hold for each process, and the second also for the recording, a file in memory."""
    tree, file = trees.Tree(scratch / "machine"), scratch / "capture"
    env = fakes.fake_environment(scratch / "libraries")
    nvml = fakes.Fake("nvml", scratch / "libraries")
    machines.add_nvswitch_server(tree, nvml)
    nvml.set(log=0)
    limits = ["prlimit", f"--data={64 * 2**20}", f"--fsize={16 * 2**20}"]
    short, long = (measure_once(Command(
        accelctl("capture", "--strict", "--sources", "kernel,nvml", "--output", file, "--count",
                 str(count), "--interval", "0"), env, [*with_live_sysfs(Path(tree)), *limits]))
        for count in (300, 3000))
    replay = measure_once(Command(accelctl("sample", "--strict", "--machine", file, "--count",
                                           "3000", "--interval", "0"), prefix=limits))
    return [
        report("capture, 8 NVIDIA: peak, 3,000 over 300", f"{long.peak_kib / 1024:.1f} MiB; "
               f"{long.cpu_ms / 3000:.1f} ms a reading", long.peak_kib / short.peak_kib, "<= 1.2"),
        report("replay of 3,000 readings: peak MiB",
               f"the file has {file.stat().st_size / 2**20:.1f}", replay.peak_kib / 1024, "<= 64")]
