"""ps among 2,000 real processes that hold 100,000 descriptors, 100 of them on a GPU."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from inputs import BUILD, Command, trees, with_live_sysfs
from timing import accelctl, compare, report

NODE = "/dev/dri/renderD129"
PROCESSES, DESCRIPTORS, HOLDERS = 2000, 50, 100
REPEATS = 8
PS = accelctl("ps", "--json")


def start(stdin_pipe: int, descriptors: list[int]) -> int:
    """It ends when this process does."""
    return subprocess.Popen(["cat"], stdin=stdin_pipe, stdout=subprocess.DEVNULL,
                            pass_fds=descriptors).pid


def start_holder(stdin_pipe: int, descriptors: list[int]) -> int:
    with open(NODE) as node:
        return start(stdin_pipe, [*descriptors[1:], node.fileno()])


def pids_in(line: bytes) -> set[int]:
    return {process["pid"] for process in json.loads(line)["processes"]}


def time_discoveries(stdin_pipe: int) -> Iterator[float]:
    """How many readings a new process takes to show, and how many seconds an old one's client."""
    with subprocess.Popen([*PS, "--count", "forever", "--interval", "1"],
                          stdout=subprocess.PIPE) as watch:
        assert watch.stdout
        readings = map(pids_in, watch.stdout)
        next(readings)
        new_holder = start_holder(stdin_pipe, [])
        yield next(count for count, pids in enumerate(readings, 1) if new_holder in pids)
        with open(NODE):
            opened = time.monotonic()
            next(pids for pids in readings if os.getpid() in pids)
            yield time.monotonic() - opened
        watch.kill()


def measure() -> dict[str, float]:
    stdin_pipe, _ = os.pipe()
    files = [os.open(__file__, os.O_RDONLY) for _ in range(DESCRIPTORS - 3)]
    holders = {start_holder(stdin_pipe, files) for _ in range(HOLDERS)}
    for _ in range(PROCESSES - HOLDERS):
        start(stdin_pipe, files)
    once, baseline = compare(Command(PS), Command([BUILD / "bench/baseline_fdinfo"]), rounds=9)
    (watch,) = compare(Command([*PS, "--count", str(1 + REPEATS), "--interval", "1"]), rounds=3)
    missed = len(holders ^ pids_in(subprocess.check_output(PS)))
    readings, seconds = time_discoveries(stdin_pipe)
    return {"wall": once.wall_ms, "cpu": once.cpu_ms, "baseline_wall": baseline.wall_ms,
            "baseline_cpu": baseline.cpu_ms, "repeated": (watch.cpu_ms - once.cpu_ms) / REPEATS,
            "missed": missed, "readings": readings, "seconds": seconds}


def bench_ps(scratch: Path) -> list[bool]:
    tree = trees.Tree(scratch / "many-processes")
    trees.add_radeon(tree)
    tree.node(NODE)
    got = json.loads(subprocess.check_output([*with_live_sysfs(Path(tree)), sys.executable,
                                              __file__]))
    return [
        report("ps: share of every fdinfo's CPU", f"{got['cpu']:.0f} ms, all fdinfo "
               f"{got['baseline_cpu']:.0f}", got["cpu"] / got["baseline_cpu"], "<= 1"),
        report("ps: share of every fdinfo's time", f"{got['wall']:.0f} ms, all fdinfo "
               f"{got['baseline_wall']:.0f}", got["wall"] / got["baseline_wall"], "<= 1"),
        report("ps: holders missed or made up", f"of {HOLDERS}", got["missed"], "<= 0"),
        report("ps each second: share of one-shot CPU", f"{got['repeated']:.0f} ms",
               got["repeated"] / got["cpu"], "<= 0.333"),
        report("ps each second: readings to see a new process", "", got["readings"], "<= 1"),
        report("ps each second: seconds to see a new client", "", got["seconds"], "<= 5")]


if __name__ == "__main__":
    print(json.dumps(measure()))
