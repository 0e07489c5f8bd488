"""The simulated machines."""

import pytest

from support.captures import lines_of
from support.product import SOURCE, pick, values

DEMOS = sorted(path.stem for path in (SOURCE / "demos").glob("*.jsonl"))


def test_they_are_what_they_say(accelctl):
    h100, mi300x, workstation = (accelctl.elsewhere(f"demo:{name}")
                                 for name in ("h100", "mi300x", "workstation"))
    assert [device["partition_mode"] for device in h100.devices()] == [None] * 7 + ["MIG"]
    assert pick(h100.json("topo")["links"][0][4], "label", "switched") == ("NV18", True)
    assert [device["architecture"] for device in mi300x.devices()] == ["gfx942"] * 8
    assert {device["vendor"] for device in workstation.devices()} == {"amd", "intel", "nvidia"}


@pytest.mark.parametrize("name", DEMOS)
def test_readings_keep_moving_past_the_end(accelctl, name):
    samples = lines_of(accelctl.elsewhere(f"demo:{name}").run("sample", "--json", "--count", 70,
                                                              "--interval", 0))
    powers = {tuple(values(device).get("power_watts") for device in sample["devices"])
              for sample in samples[-20:]}
    assert len(powers) > 10
    assert [round(b["time"] - a["time"]) for a, b in zip(samples, samples[1:])] == [1] * 69


@pytest.mark.parametrize("words", [["list"], ["sample"], ["sample", "--csv"], ["topo"], ["doctor"],
                                   ["topo", "--dot"], ["pick"], ["topo", "--tree"]])
def test_they_are_labelled_wherever_they_show(accelctl, words):
    demo = accelctl.elsewhere("demo:h100")
    done = demo.run(*words)
    assert "Simulated machine" in done.stdout + done.stderr
    assert demo.json(words[0])["simulated"] is True


def test_an_empty_machine_and_a_wrong_name_point_to_them(accelctl):
    complaint = accelctl.elsewhere("demo:../demos/h100").run(status=2).stderr
    usage = accelctl.run("--help").stdout
    accelctl.go_live()
    pointer = accelctl.run().stdout
    for name in DEMOS:
        assert all(f"demo:{name}" in text for text in (complaint, usage, pointer))
