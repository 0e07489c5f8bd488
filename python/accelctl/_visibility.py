# SPDX-License-Identifier: MIT
"""Which devices a process with some environment sees, and why not the others."""

from __future__ import annotations

from dataclasses import dataclass

from ._errors import Problem
from ._inventory import read_place
from ._library import Handle, each, encode, integer, lib, read_problems


@dataclass(frozen=True)
class Sighting:
    """How a runtime sees one device. The unit is Intel's tile or Neuron's core."""

    ordinal: int | None
    index: int
    partition: int | None
    unit: int | None
    id: str
    reason: str | None


@dataclass(frozen=True)
class RuntimeView:
    """The devices that one runtime shows, those that it hides, and those that are undecided."""

    variables: dict[str, str | None]
    visible: tuple[Sighting, ...]
    hidden: tuple[Sighting, ...]
    undecided: tuple[Sighting, ...]
    order_known: bool
    note: str | None


@dataclass(frozen=True)
class Visibility:
    """The runtimes go by names such as "cuda" and "hip"."""

    runtimes: dict[str, RuntimeView]
    problems: tuple[Problem, ...]
    simulated: bool


def _read_sighting(sighting: Handle) -> Sighting:
    device = lib.sighting_get_device(sighting)
    index, partition = read_place(device)
    return Sighting(
        ordinal=integer(lib.sighting_get_ordinal(sighting)),
        index=index,
        partition=partition,
        unit=integer(lib.sighting_get_unit(sighting)),
        id=lib.device_get_id(device),
        reason=lib.sighting_get_reason(sighting))


def _read_runtime(visibility: Handle, runtime: int) -> RuntimeView:
    visible, hidden, undecided = (
        tuple(map(_read_sighting, each(get, visibility, runtime))) for get in (
            lib.visibility_get_visible, lib.visibility_get_hidden, lib.visibility_get_undecided))
    return RuntimeView(
        variables={name: lib.visibility_get_value(visibility, encode(name))
                   for name in each(lib.runtime_get_variable, runtime)},
        visible=visible,
        hidden=hidden,
        undecided=undecided,
        order_known=lib.visibility_is_order_known(visibility, runtime),
        note=lib.visibility_get_note(visibility, runtime))


def read_visibility(visibility: Handle) -> Visibility:
    inventory = lib.visibility_get_inventory(visibility)
    return Visibility(
        runtimes={name: _read_runtime(visibility, runtime)
                  for runtime, name in enumerate(each(lib.runtime_name))},
        problems=read_problems(lib.inventory_get_problem, inventory),
        simulated=lib.inventory_is_simulated(inventory))
