"""Many short jobs that wait for eight GPUs, on a driver whose calls take turns."""

import math
import os
import subprocess
import time
from pathlib import Path

from inputs import fakes, nvidia_server, with_live_sysfs
from timing import accelctl, report

JOBS = 30
GPUS = 8

# Starts its arguments so many times at once, and fails if any of them does.
AT_ONCE = """
count=$1; shift
for _ in $(seq "$count"); do "$@" & jobs="$jobs $!"; done
for job in $jobs; do wait "$job" || exit 1; done"""


def bench_waiting(scratch: Path) -> list[bool]:
    live = with_live_sysfs(nvidia_server(scratch))
    env = {"PATH": os.environ["PATH"], "ACCELCTL_STATE_DIR": str(scratch / "state"),
           **fakes.fake_environment(scratch / "libraries")}
    nvml = fakes.Fake("nvml", scratch / "libraries")
    nvml.set(delay=1, lock="machine")

    def seconds_for(count: int, *words: str | Path) -> float:
        began = time.monotonic()
        subprocess.run([*live, "sh", "-c", AT_ONCE, "sh", str(count), *words], env=env, check=True)
        return time.monotonic() - began

    ideal = math.ceil(JOBS / GPUS) * seconds_for(GPUS, "sleep", "1")
    ours = seconds_for(JOBS, *accelctl("run", "--wait", "--quiet", "--", "sleep", "1"))
    return [report(f"run --wait, {JOBS} jobs: times the ideal",
                   f"{ours:.1f} s, {len(nvml.calls()) / JOBS:.0f} NVML calls a job", ours / ideal,
                   "<= 2.5")]
