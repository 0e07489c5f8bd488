"""The health of Intel's GPUs, as Level Zero reports it."""

import json

import pytest

from support.product import pick
from support.tree import add_arc_cards, write

FAULTS = {"wedged": ({"reset": 1}, "wedged"), "replace": ({"memory_health": "014"}, "replace")}


@pytest.fixture
def cards(tree):
    cards = add_arc_cards(tree, 2)
    for card in cards:
        write(card, {"power/runtime_status": "active"})
    return cards


@pytest.fixture
def sysman(cards, accelctl, make_fake):
    accelctl.flags += ["--sources", "kernel,level-zero", "--timeout", "30"]
    fake = make_fake("level-zero")
    fake.set(count=2)
    return fake


def healths(document):
    return [device["health"] for device in document["devices"]]


@pytest.mark.parametrize("script, health, reason", [
    ({"memory_health": "011"}, "ok", None),
    ({"state_flags": 0}, "ok", None),
    ({"reset": 2, "repair": 2}, "ok", None),
    ({"memory_health": "411"}, "ok", None),  # the host's memory
    ({"reset": 3, "repair": 2}, "failed", "wedged"),
    ({"state_flags": 0x2}, "failed", "wedged"),
    ({"state_flags": 0xe}, "failed", "survivability"),
    ({"zesDeviceGetState": 0x78000020}, "failed", "survivability"),
    ({"zesDeviceGetState": 0x70000001}, "failed", "left the bus"),
    ({"reset": 2, "repair": 1}, "degraded", "repair"),
    ({"reset": 8}, "degraded", "reason 0x8"),
    ({"memory_health": "021"}, "degraded", "too many corrected errors"),
    ({"memory_health": "013"}, "degraded", "disabled"),
    ({"memory_health": "019"}, None, "unknown memory health 9"),
    ({"state_flags": 0x100}, None, "unknown state 0x100"),
    ({"zesDeviceGetState": 0x78000003}, None, "state (unsupported)"),
    ({"zesDeviceGetState": 0x70010000}, None, "state (denied)"),
    ({"zesDeviceGetState": 0x70010001}, None, "state (unavailable)"),
    ({"zesDeviceGetState": "garbage"}, None, "state (unavailable)"),
    ({"zesMemoryGetState": 0x7ffffffe}, None, "memory's health"),
    ({"zesDeviceEnumMemoryModules": 0x70010000}, None, "memory's health"),
])
def test_what_each_answer_means(accelctl, sysman, script, health, reason):
    sysman.set(0, **script)
    listing = accelctl.json("list")
    assert healths(listing) == [health, "ok"]
    assert [reason in given for given in listing["devices"][0]["health_reasons"]] == (
        [True] if reason else [])


def test_doctor_says_that_it_cannot_tell(accelctl, sysman):
    sysman.remove_symbols("zesDeviceGetState")
    assert [pick(finding, "device", "severity") for finding in accelctl.json("doctor")["findings"]
            if finding["check"] == "health_unknown"] == [(0, "note"), (1, "note")]


def test_what_is_unknown_hides_no_fault(accelctl, sysman):
    sysman.set(0, zesDeviceGetState=0x70010000, memory_health="014")
    assert healths(accelctl.json("list")) == ["failed", "ok"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_shows_in_every_command(accelctl, sysman, fault):
    script, word = FAULTS[fault]
    assert accelctl.run("pick").stdout.split() == ["0"]
    sysman.set(0, **script)
    assert "failed" in accelctl.run("list").stdout
    assert healths(accelctl.json("sample", "--interval", 0)) == ["failed", "ok"]
    assert accelctl.run("pick").stdout.split() == ["1"]
    findings = json.loads(accelctl.run("doctor", "--json", status=1).stdout)["findings"]
    (finding,) = (finding for finding in findings if finding["severity"] == "fault")
    assert pick(finding, "check", "device") == ("health", 0) and word in finding["cause"]


def test_faults_that_begin_and_end_while_sampling(accelctl, sysman):
    with accelctl.watch("--fields", "temperature_celsius") as watch:
        assert healths(watch.next()) == ["ok", "ok"]
        sysman.set(0, reset=1)
        sysman.set(1, memory_health="014")
        watch.until(lambda sample: healths(sample) == ["failed", "failed"])
        sysman.set(0, reset=0)
        watch.until(lambda sample: healths(sample) == ["ok", "failed"])


def test_a_card_that_falls_asleep_is_not_asked(cards, accelctl, sysman):
    def asked(card):
        return [call[1:] for call in sysman.calls()].count((card, "zesDeviceGetState"))

    with accelctl.watch("--fields", "temperature_celsius") as watch:
        watch.next()
        write(cards[1], {"power/runtime_status": "suspended"})
        watch.until(lambda sample: healths(sample) == ["ok", None])
        before = asked(0), asked(1)
        watch.until(lambda _: asked(0) > before[0])
        watch.next()
        assert asked(1) == before[1]
