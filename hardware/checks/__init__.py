"""The checks, in the order in which they run.

A check is a function of a Machine. It returns a line that says what it found, raises Failed or
NotRun, and may put figures for the report in machine.details. To add one, add a row.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from . import cost, energy, inventory, processes, verify, visible
from .machine import Machine


class Check(NamedTuple):
    run: Callable[[Machine], str]
    weight: int  # its share of the time limit


CHECKS = {
    "doctor": Check(inventory.check_doctor, 2),
    "verify_idle": Check(verify.check_idle, 4),
    "verify_load": Check(verify.check_under_load, 5),
    "capture": Check(inventory.check_capture, 4),
    "visible": Check(visible.check, 4),
    "ps": Check(processes.check, 2),
    "energy": Check(energy.check, 2),
    "calls": Check(cost.check_calls, 2),
    "timing": Check(cost.check_timing, 3),
}
