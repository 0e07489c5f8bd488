"""Clocks and power limits, on files from other people's machines."""

import pytest

from support.clocks import add_tunable_radeon, changes, files_of
from support.product import pick
from support.references import SHARED, machine_names, unpack

pytestmark = pytest.mark.usefixtures("corpus")


def test_real_files_raise_no_problem(accelctl, tmp_path):
    for name in machine_names():
        accelctl.flags = ["--machine", unpack(name, tmp_path / name)]
        assert accelctl.json("clocks")["problems"] == [], name


@pytest.mark.parametrize("name, lowest, highest, watts", [
    ("amd-rx6900xt", 500, 2499, 289), ("amd-rx9070", 500, 2070, 200),
    ("amd-vega56", 852, 1590, 260), ("intel-a380-i915", 300, 2450, 55),
    ("intel-b580-xe", 400, 2850, 190)])
def test_real_cards_change_and_return(accelctl, tmp_path, name, lowest, highest, watts):
    accelctl.flags = ["--machine", unpack(name, tmp_path / name)]
    (card,) = accelctl.json("clocks")["devices"]
    assert pick(card["graphics_clock"], "lowest_mhz", "highest_mhz") == (lowest, highest)
    assert card["power_limit"]["current_watts"] == watts

    device = (tmp_path / name / "sys/bus/pci/devices" / card["pci"]).resolve()
    before = files_of(device)
    accelctl.run("clocks", "set", "--gpu-freq", "low", "--power-limit", 50)
    assert "50000000" in changes(before, device).values()
    accelctl.run("clocks", "restore")
    assert set(changes(before, device)) <= {"pp_dpm_sclk", "pp_od_clk_voltage"}


@pytest.mark.parametrize("name, mhz", [("amd-phoenix-apu", 1501), ("amd-strixpoint-apu", 1501),
                                       ("amd-rx6900xt", 1501), ("amd-rx9070", 2070),
                                       ("amd-vega56", 1538)])
def test_real_cards_take_a_range_or_a_level(accelctl, tmp_path, name, mhz):
    accelctl.flags = ["--machine", unpack(name, tmp_path / name)]
    (change,) = accelctl.json("clocks", "set", "--gpu-freq", 1501, "--dry-run")["changes"]
    assert change["value_mhz"] == mhz


@pytest.mark.parametrize("name, asked, mhz", [
    ("rx5700xt", 1501, 1501), ("rx5700xt", 1, 800), ("rx7900xtx", 1501, 1501),
    ("rx7900xtx", 5000, 2219), ("rx580", 1000, 1145), ("rx9070xt", 850, 888)])
def test_real_files_give_a_range_or_a_level(accelctl, tree, name, asked, mhz):
    add_tunable_radeon(tree, files={
        file: (SHARED / f"corpus/fragments/amdgpu-clocks/{name}.{file}").read_bytes()
        for file in ("pp_dpm_sclk", "pp_od_clk_voltage")})
    (change,) = accelctl.json("clocks", "set", "--gpu-freq", asked, "--dry-run")["changes"]
    assert change["value_mhz"] == mhz
