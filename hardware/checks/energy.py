"""A job's energy, beside NVML's counter read directly.

The job reads the counter as it starts and ends, and we read it before and after the job. A counter
only rises, so accelctl's figure must lie between the two differences.
"""

from __future__ import annotations

import json

from .machine import Failed, Machine, NotRun
from .workload import find_device

# The counter moves in steps, and two ways of asking for it may be a step apart.
STEP_SECONDS = 0.1


def check(machine: Machine) -> str:
    gpu = machine.ask_driver("identify")
    device = find_device(machine, gpu)
    report = machine.scratch / "job.json"
    seconds = 0.5 if machine.quick else min(8, machine.time_left() / 3)
    before = machine.ask_driver("energy", gpu["pci"])
    done = machine.accelctl("run", "--devices", device["id"], "--quiet", "--report", str(report),
                            "--", *machine.driver_command("work", str(seconds)), allow=(0, 1))
    outer = machine.ask_driver("energy", gpu["pci"]) - before
    if done.status:
        raise NotRun(f"the CUDA workload {done.failure_text()}")
    work, job = json.loads(done.output), json.loads(report.read_text())
    inner, ours = work["joules"], job["energy_joules"]
    machine.details.update(job=job, inner_joules=inner, outer_joules=outer)
    if work["uuid"] != gpu["uuid"]:
        raise Failed(f"the job was given {device['id']}, and ran on {work['uuid']}")
    if inner <= 0:
        raise NotRun("the energy counter did not move")
    slack = inner / seconds * STEP_SECONDS
    counter = f"the counter rose by {inner:.0f} J within the job and {outer:.0f} J around it"
    if ours is None or not inner - slack <= ours <= outer + slack:
        raise Failed(f"the report says {ours} J, and {counter}")
    if job["devices"][0]["energy_method"] != "counter":
        raise Failed("the GPU has an energy counter, and the report did not use it")
    return f"the report says {ours:.0f} J, and {counter}"
