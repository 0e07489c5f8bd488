"""A driver that is slow to open each GPU: eight beside one."""

from pathlib import Path

from inputs import FAKE_NVML, Command, trees, with_live_sysfs
from timing import accelctl, compare, report

OPEN_MS = 1500


def sample_of(count: int, scratch: Path) -> Command:
    tree = trees.Tree(scratch / f"machine-{count}")
    for index in range(count):
        trees.add_nvidia(tree, index)
    scripts = scratch / f"scripts-{count}"
    trees.write(scripts, {"nvml": f"*.count={count}\n*.lock=none\n"
                                  f"*.delay_nvmlDeviceGetHandleByIndex_v2={OPEN_MS}"})
    return Command(accelctl("sample", "--strict"), {**FAKE_NVML, "FAKE_SCRIPTS": str(scripts)},
                   with_live_sysfs(Path(tree)))


def bench_slow_driver(scratch: Path) -> list[bool]:
    eight, one = compare(sample_of(8, scratch), sample_of(1, scratch), rounds=3)
    return [report("sample, 8 GPUs slow to open: times one GPU",
                   f"{eight.wall_ms:.0f} ms, one {one.wall_ms:.0f}", eight.wall_ms / one.wall_ms,
                   "<= 1.5")]
