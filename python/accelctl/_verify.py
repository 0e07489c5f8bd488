# SPDX-License-Identifier: MIT
"""Our values compared with those of the vendors' own tools."""

from __future__ import annotations

import os
from dataclasses import dataclass

from ._abi import Side, Verdict
from ._config import Devices, Isolation, configured, device_list
from ._errors import Problem
from ._inventory import read_place
from ._library import Handle, each, lib, owned, read_problems, real


@dataclass(frozen=True)
class Comparison:
    """Of one key or field. The device is None if only the tool has it."""

    device: int | None
    field: str
    ours: str | float | None
    theirs: str | float | None
    tolerance: float
    partition: int | None
    device_id: str | None
    reason: str | None


@dataclass(frozen=True)
class Verification:
    """It is ok if something was compared, and nothing differs."""

    ok: bool
    compared: int
    differences: tuple[Comparison, ...]
    not_compared: tuple[Comparison, ...]
    agreements: tuple[Comparison, ...]
    problems: tuple[Problem, ...]
    simulated: bool


def _read_value(comparison: Handle, side: Side) -> str | float | None:
    text: str | None = lib.comparison_get_text(comparison, side)
    return real(lib.comparison_get_number(comparison, side)) if text is None else text


def _read_comparison(comparison: Handle) -> Comparison:
    device = lib.comparison_get_device(comparison)
    index, partition = read_place(device) if device else (None, None)
    return Comparison(
        device=index,
        field=lib.comparison_get_field(comparison),
        ours=_read_value(comparison, Side.OURS),
        theirs=_read_value(comparison, Side.THEIRS),
        tolerance=lib.comparison_get_tolerance(comparison),
        partition=partition,
        device_id=lib.device_get_id(device) if device else None,
        reason=lib.comparison_get_reason(comparison))


def _read_verification(verification: Handle) -> Verification:
    def having(verdict: Verdict) -> tuple[Comparison, ...]:
        return tuple(_read_comparison(comparison)
                     for comparison in each(lib.verification_get_comparison, verification)
                     if lib.comparison_get_verdict(comparison) == verdict)

    return Verification(
        ok=lib.verification_is_ok(verification),
        compared=lib.verification_get_compared(verification),
        differences=having(Verdict.DIFFERS),
        not_compared=having(Verdict.NOT_COMPARED),
        agreements=having(Verdict.AGREES),
        problems=read_problems(lib.verification_get_problem, verification),
        simulated=lib.inventory_is_simulated(lib.verification_get_inventory(verification)))


def verify(machine: str | os.PathLike[str] | None = None, *,
           against: str | os.PathLike[str] | None = None, devices: Devices | None = None,
           machine_format: str | None = None, columns: str | None = None,
           sources: str | None = None, timeout: float | None = None,
           isolation: Isolation = "libraries") -> Verification:
    """Compares our values with the vendors' tools, or with the saved output of one.

    The arguments are the command's flags. machine_format and columns describe that saved output.
    """
    listed = None if devices is None else device_list(devices)
    with configured(machine, sources=sources, timeout=timeout, isolation=isolation) as ours, \
            configured(against, machine_format=machine_format, columns=columns) as theirs:
        with owned(lib.verify(ours, None if against is None else theirs, listed),
                   lib.verification_free) as verification:
            return _read_verification(verification)
