# SPDX-License-Identifier: MIT
"""One reading of each chosen field on each chosen device."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ._abi import FieldTier
from ._errors import Problem, invalid
from ._inventory import Event, Health, State, read_event
from ._library import Handle, each, encode, lib, read_problems, real

Status = Literal["fresh", "seeded", "stale", "unsupported", "unavailable", "denied", "asleep",
                 "timeout", "lost"]

FIELDS: tuple[str, ...] = tuple(each(lib.field_name))
DEFAULT_FIELDS = [field for field in range(len(FIELDS))
                  if lib.field_get_tier(field) != FieldTier.ON_REQUEST]

_STATUSES = tuple(each(lib.status_name))


@dataclass(frozen=True)
class Instance:
    """One part of a reading, such as an engine's."""

    label: str
    value: float | None
    status: Status
    age_seconds: float | None


@dataclass(frozen=True)
class Reading:
    """Only a fresh or a stale reading has a value, and only a stale one has an age."""

    value: float | None
    status: Status
    source: str | None
    age_seconds: float | None
    instances: tuple[Instance, ...] = ()


@dataclass(frozen=True)
class DeviceSample:
    """The readings of a device or partition, by names such as "power_watts"."""

    index: int
    id: str
    pci: str | None
    state: State
    health: Health | None
    health_reasons: tuple[str, ...]
    events: tuple[Event, ...]
    metrics: dict[str, Reading]
    partitions: tuple[DeviceSample, ...]


@dataclass(frozen=True)
class Sample:
    """A seeded reading is a rate that needs another sample, a little later."""

    time: float
    devices: tuple[DeviceSample, ...]
    has_seeded: bool
    problems: tuple[Problem, ...]
    simulated: bool


def throttle_reasons(value: float) -> tuple[str, ...]:
    """The names, such as "thermal", in a value of the field "throttle_reasons"."""
    names = itertools.takewhile(bool, (lib.throttle_name(1 << bit) for bit in range(31)))
    return tuple(name for bit, name in enumerate(names) if int(value) >> bit & 1)


def find_fields(names: str | Iterable[str]) -> list[int]:
    fields = []
    for name in names.split(",") if isinstance(names, str) else names:
        fields.append(lib.field_from_name(encode(name)))
        if fields[-1] < 0:
            raise invalid(f"there is no field {name!r}; see accelctl.FIELDS")
    if not fields:
        raise invalid("the list of fields is empty")
    return fields


def _age(reading: Handle, status: Status) -> float | None:
    return real(lib.reading_get_age(reading)) if status == "stale" else None


def _read_instance(part: Handle) -> Instance:
    status = _STATUSES[lib.reading_get_status(part)]
    return Instance(lib.reading_get_label(part), real(lib.reading_get_value(part)), status,
                    _age(part, status))


def _read_reading(sample: Handle, device: Handle, field: int) -> Reading:
    reading = lib.sample_get_reading(sample, device, field)
    status = _STATUSES[lib.reading_get_status(reading)]
    parts = each(lib.sample_get_indexed_reading, sample, device, field)
    return Reading(real(lib.reading_get_value(reading)), status, lib.reading_get_source(reading),
                   _age(reading, status), tuple(map(_read_instance, parts)))


def _read_device(sample: Handle, device: Handle, fields: Sequence[int]) -> DeviceSample:
    return DeviceSample(
        index=lib.device_get_index(device),
        id=lib.device_get_id(device),
        pci=lib.device_get_pci_address(device),
        state=lib.state_name(lib.sample_get_state(sample, device)),
        health=lib.health_name(lib.device_get_health(device)),
        health_reasons=tuple(each(lib.device_get_health_reason, device)),
        events=tuple(map(read_event, each(lib.device_get_event, device))),
        metrics={FIELDS[field]: _read_reading(sample, device, field) for field in fields},
        partitions=tuple(_read_device(sample, partition, fields)
                         for partition in each(lib.device_get_partition, device)))


def read_sample(sample: Handle, ids: Sequence[str] | None, fields: Sequence[int]) -> Sample:
    """The ids are those of the whole devices to read, in their order; None is all."""
    inventory = lib.sample_get_inventory(sample)
    devices = {lib.device_get_id(device): device
               for device in each(lib.inventory_get_device, inventory)}
    return Sample(
        time=lib.sample_get_time(sample),
        devices=tuple(_read_device(sample, devices[id], fields) for id in ids or devices),
        has_seeded=lib.sample_has_seeded(sample),
        problems=read_problems(lib.sample_get_problem, sample),
        simulated=lib.inventory_is_simulated(inventory))
