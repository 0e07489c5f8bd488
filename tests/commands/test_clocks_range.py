"""amdgpu's pp_od_clk_voltage, and that restoring keeps what an administrator has set."""

import pytest

from support.amdgpu_range import RANGE, Card
from support.clocks import (MODE, act_as_drivers, add_tunable_i915, add_tunable_radeon, changes,
                            files_of, journals, nvml_settings)
from support.kills import kill_at_every_step
from support.product import pick
from support.tree import add_nvidia, write


def graphics_clock(accelctl):
    return accelctl.json("clocks")["devices"][0]["graphics_clock"]


def set_clock(accelctl, spec, *flags):
    """The clock that is reported."""
    return accelctl.json("clocks", "set", "--gpu-freq", spec, *flags)["changes"][-1]["value_mhz"]


def assert_returns(accelctl, card, before):
    accelctl.run("clocks", "restore")
    assert card.state() == before and not journals(accelctl)


@pytest.mark.parametrize("kind, spec, reported, clocks", [
    ("mi300", 1500, 1500, (1499, 1500)), ("mi300", 1410, 1410, (1409, 1410)),
    ("mi300", "low", 500, (500, 501)), ("mi300", 1, 500, (500, 501)),
    ("mi300", "medium", 1300, (1299, 1300)), ("mi300", "highm1", 2050, (2049, 2050)),
    ("mi300", 9000, 2100, (2099, 2100)), ("mi300-equal", 1500, 1500, (1500, 1500)),
    ("mi200", 1500, 1500, (1499, 1500)), ("apu", 1500, 1500, (1500, 1500)),
    ("radeon", 1500, 1500, (1500, 1500)), ("radeon", 2900, 2499, (2499, 2499))])
def test_the_clock_that_is_reported_is_set(accelctl, tree, kind, spec, reported, clocks):
    card = Card(accelctl, tree, kind)
    before = card.state()
    assert set_clock(accelctl, spec, "--dry-run") == reported and card.state() == before
    assert set_clock(accelctl, spec) == reported and card.clocks() == clocks
    assert_returns(accelctl, card, before)


@pytest.mark.parametrize("kind", ["mi200", "mi300", "radeon", "apu"])
def test_a_cap_is_never_exceeded_and_comes_back(accelctl, tree, kind):
    card = Card(accelctl, tree, kind)
    card.limit("manual", 900, 1600)
    card.cap_memory(1100)
    before = card.state()
    for spec, mhz in (1200, 1200), ("high", 1600), (1000, 1000), (1650, 1600):
        assert set_clock(accelctl, spec) == card.clocks()[1] == mhz
    assert_returns(accelctl, card, before)
    assert card.clocks() == (900, 1600)


def test_a_run_keeps_both_caps(accelctl, tree):
    card = Card(accelctl, tree, "mi300")
    card.limit("manual", 500, 1700)
    before = card.state()
    done = accelctl.run("run", "--gpu-freq", 1500, "--power-limit", 200, "--", "cat",
                        card.path / RANGE, card.path / "hwmon/hwmon3/power1_cap")
    assert "1: 1500Mhz" in done.stdout and "200000000" in done.stdout
    assert card.state() == before


def test_determinism_stays_on(accelctl, tree):
    card = Card(accelctl, tree, "mi300")
    card.limit("perf_determinism", 500, 1900)
    before = card.state()
    assert set_clock(accelctl, 1500) == card.clocks()[1] == 1500
    assert card.state()[MODE] == "perf_determinism"
    assert_returns(accelctl, card, before)
    assert card.clocks()[1] == 1900


@pytest.mark.parametrize("kind, mode, mhz", [
    ("radeon", "low", 1500), ("radeon", "high", 1500), ("mi200", "high", 1700),
    ("mi200", "low", 500)])
def test_a_mode_that_forces_a_level_gives_way_and_comes_back(accelctl, tree, kind, mode, mhz):
    card = Card(accelctl, tree, kind)
    card.administer(**{MODE: mode})
    before = card.state()
    if kind == "radeon":
        set_clock(accelctl, "memory=low")
    assert set_clock(accelctl, 1500) == mhz
    assert all(abs(end - mhz) <= 1 for end in card.clocks())
    assert_returns(accelctl, card, before)


def test_a_radeon_keeps_its_overclock_and_its_forced_level(accelctl, tree):
    card = Card(accelctl, tree, "radeon")
    card.limit("manual", 500, 2900)
    card.administer(pp_dpm_sclk=0)
    before = card.state()
    assert set_clock(accelctl, "high") == 2660
    assert "could not be restored" in accelctl.run("clocks", "set", "--gpu-freq", "memory=low",
                                                   status=1).stderr
    assert_returns(accelctl, card, before)


def test_a_change_does_not_narrow_what_may_be_set(accelctl, tree):
    Card(accelctl, tree, "mi300")
    supported = graphics_clock(accelctl)["supported_mhz"]
    assert supported == list(range(2100, 499, -50))
    set_clock(accelctl, 1500)
    assert graphics_clock(accelctl)["supported_mhz"] == supported


def test_nothing_stays_prepared_for_the_next_tool(accelctl, tree):
    card = Card(accelctl, tree, "mi300")
    set_clock(accelctl, 1500)
    accelctl.run("clocks", "restore")
    card.administer("s 1 1200", "c", **{MODE: "manual"})
    assert card.clocks() == (500, 1200)


@pytest.mark.parametrize("kind, fault, words", [
    ("mi300", "refuses", "cannot write 'c' to /sys/"),
    ("radeon", "refuses", "cannot write 'c' to /sys/"),
    ("mi300", "ignores", "reads back as 500-2100 MHz, not 1500-1500")])
def test_a_range_that_is_not_taken_is_an_error(accelctl, tree, kind, fault, words):
    card = Card(accelctl, tree, kind)
    write(card.path, {f"{RANGE}.{fault}": 1})
    before = card.state()
    assert words in accelctl.run("clocks", "set", "--gpu-freq", 1500, status=1).stderr
    assert card.state() == before and not journals(accelctl)


def test_a_cap_that_cannot_be_written_back_stays_in_the_journal(accelctl, tree):
    card = Card(accelctl, tree, "mi300")
    card.limit("manual", 500, 1700)
    before = card.state()
    set_clock(accelctl, 1500)
    write(card.path, {f"{RANGE}.refuses": 1})
    accelctl.run("clocks", "restore", status=1)
    write(card.path, {f"{RANGE}.refuses": None})
    assert_returns(accelctl, card, before)


@pytest.mark.slow_when_sanitized
@pytest.mark.parametrize("mode", ["manual", "perf_determinism"])
def test_a_cap_outlasts_a_kill_at_any_step(accelctl, tree, mode):
    card = Card(accelctl, tree, "mi300")
    card.limit(mode, 600, 1700)
    accelctl.flags += ["--isolation", "none"]
    before, highest = card.state(), set()
    for _ in kill_at_every_step(accelctl, "clocks", "set", "--gpu-freq", 1500):
        highest.add(card.clocks()[1])
        assert_returns(accelctl, card, before)
    for _ in kill_at_every_step(accelctl, "clocks", "restore"):
        highest.add(card.clocks()[1])
        assert_returns(accelctl, card, before)
        set_clock(accelctl, 1500)
    assert highest == {1500, 1700} and card.state() == before


def test_the_journal_holds_a_range_as_no_number_of_levels(accelctl, tree):
    """An earlier release takes 1 to 32 levels, and leaves any other entry in the journal."""
    Card(accelctl, tree, "mi300").limit("manual", 600, 1700)
    set_clock(accelctl, 1500)
    (journal,) = journals(accelctl)
    assert "graphics_clock 1500 standing 0 3 100 600 1700 600 1700\n" in journal.read_text()


@pytest.mark.parametrize("text, ends", [
    ("GFXCLK:\n0: 600Mhz \n1: 1234Mhz *\n2: 1700Mhz \nMCLK:\n0: 400Mhz \n1: 1600Mhz *",
     (500, 1700)),
    ("GFXCLK:\nS: 95Mhz *\n0: 500Mhz\n1: 1700Mhz\nMCLK:\n0: 900Mhz *", (500, 1700)),
    ("OD_SCLK\n0:       200Mhz\n1:      1600Mhz\nOD_RANGE\nSCLK:       200Mhz       1600Mhz",
     (200, 1600)),
    ("OD_SCLK:\n0: 800Mhz\n1: 1900Mhz\n\0\0\0OD_VDDC_CURVE:\n0: 800MHz 750mV\n\0\0OD_RANGE:\n"
     "SCLK:     800Mhz       2150Mhz\nVDDC_CURVE_SCLK[0]:     100Mhz       2150Mhz\n\0",
     (800, 1900))])
def test_each_spelling_of_a_range(accelctl, tree, text, ends):
    add_tunable_radeon(tree, files={RANGE: text})
    assert pick(graphics_clock(accelctl), "lowest_mhz", "highest_mhz") == ends
    assert set_clock(accelctl, 1001) == 1001
    accelctl.run("clocks", "restore")


@pytest.mark.parametrize("text", [
    None, "", "OD_SCLK_OFFSET:\n0Mhz\nOD_MCLK:\n0: 97Mhz\n1: 1259MHz",
    "OD_SCLK:\n0:        852Mhz        800mV\n1:        991Mhz        900mV",
    "OD_SCLK:\n0: 0Mhz\n1: 0Mhz", "OD_SCLK:\n0: 1000Mhz *",
    "OD_SCLK:\n0: 300Mhz\n1: 2000Mhz\nOD_RANGE:\nSCLK: 500Mhz 3000Mhz"])
def test_with_no_range_the_level_is_named(accelctl, tree, text):
    device = add_tunable_radeon(tree, files={RANGE: text})
    act_as_drivers(accelctl)
    before = files_of(device)
    for words in (("run", "--gpu-freq", 1500, "--", "true"),
                  ("clocks", "set", "--gpu-freq", 1500, "--dry-run"),
                  ("clocks", "set", "--gpu-freq", 1500)):
        assert "gets a graphics clock of 2100 MHz, not 1500 MHz" in accelctl.run(*words).stderr
    assert changes(before, device) == {MODE: "manual", "pp_dpm_sclk.allowed": "3"}
    assert accelctl.run("clocks", "set", "--gpu-freq", 1390).stderr == ""


@pytest.mark.parametrize("table, is_refused", [
    ("0: 500Mhz *\n1: 900Mhz \n2: 1400Mhz \n3: 2100Mhz ", True),
    ("0: 500Mhz \n1: 503Mhz *\n2: 2100Mhz ", True),
    ("0: 500Mhz \n1: 1234Mhz *\n2: 2100Mhz ", False)])
def test_levels_that_another_tool_may_have_limited(accelctl, tree, table, is_refused):
    device = add_tunable_radeon(tree, files={MODE: "manual", "pp_dpm_sclk": table,
                                             "pp_dpm_sclk.allowed": "0" if is_refused else "0 1 2"})
    act_as_drivers(accelctl)
    before = files_of(device)
    assert accelctl.json("clocks")["problems"] == []
    for flags, status in (["--dry-run"], 0), ([], int(is_refused)):
        done = accelctl.run("clocks", "set", "--gpu-freq", "high", *flags, status=status)
        assert ("set the performance level to auto" in done.stderr) == is_refused
    accelctl.run("clocks", "set", "--power-limit", 100)
    accelctl.run("clocks", "restore")
    assert files_of(device) == before


def test_a_capture_plans_by_its_range_or_else_by_levels(accelctl, tree, tmp_path):
    card = Card(accelctl, tree, "mi300")
    new, old = tmp_path / "new", tmp_path / "old"
    accelctl.run("capture", "--output", new)
    write(card.path, {RANGE: None})
    accelctl.run("capture", "--output", old)

    # An earlier release did not ask for the file.
    old.write_text("".join(line for line in old.read_text().splitlines(True) if RANGE not in line))
    assert set_clock(accelctl.elsewhere(new), 1500, "--dry-run") == 1500
    assert set_clock(accelctl.elsewhere(old), 1500, "--dry-run") == 2100
    assert accelctl.elsewhere(old).json("clocks")["problems"] == []


def test_a_plain_copy_that_has_lost_its_range_does_not_fall_back_to_levels(accelctl, tree):
    add_tunable_radeon(tree, files={RANGE: "OD_SCLK:\n0: 500Mhz\n1: 2100Mhz"})
    assert set_clock(accelctl, 1500) == 1500
    accelctl.run("clocks", "restore")
    done = accelctl.run("clocks", "set", "--gpu-freq", 1500, status=1)
    assert f"{RANGE} holds 'c'" in done.stderr


def test_intel_exceeds_a_cap_only_while_the_change_lasts(accelctl, tree):
    device = add_tunable_i915(tree, files={"drm/card2/gt_max_freq_mhz": 1000,
                                           "drm/card2/gt_boost_freq_mhz": 1000})
    act_as_drivers(accelctl)
    before = files_of(device)
    done = accelctl.run("run", "--gpu-freq", "high", "--power-limit", 70, "--", "cat",
                        device / "drm/card2/gt_max_freq_mhz")
    assert done.stdout == "2450\n" and files_of(device) == before


@pytest.mark.parametrize("flags, kept", [
    (("--power-limit", 600), {"0.graphics", "0.memory", "0.limit"}),
    (("--gpu-freq", "low"), {"0.memory", "0.limit"}),
    (("--gpu-freq", "memory=low"), {"0.graphics", "0.limit"})])
def test_nvml_unlocks_only_the_clock_that_it_locked(accelctl, tree, nvml, flags, kept):
    nvml.set(count=1)
    add_nvidia(tree, 0)
    earlier = {"0.graphics": "345 1200", "0.memory": "1593 1593", "0.limit": "500000"}
    write(accelctl.libraries, {f"nvml.{name}": text for name, text in earlier.items()})
    accelctl.run("run", *flags, "--", "true")
    assert nvml_settings(accelctl) == {name: earlier[name] for name in kept}
