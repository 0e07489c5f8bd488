"""Slurm's fake_gpus.conf."""

import pytest

from support.product import pick
from support.saved import seed


def test_every_field(saved):
    devices = saved.devices(seed("slurm/fields.conf"))
    assert [pick(device, "vendor", "name", "cpus", "uuid") for device in devices] == [
        ("nvidia", "a30", "0-3,8", None), ("nvidia", "a30", "4-7,12-15", "MIG-1234"),
        ("amd", "mi210", "0,2,4,6", None)]
    assert devices[1]["nodes"] == ["/dev/nvidia0", "/dev/nvidia-caps/nvidia-cap09",
                                   "/dev/nvidia-caps/nvidia-cap10"]
    assert [device["aliases"]["minor"] for device in devices] == [1, None, None]


def test_unset_fields_and_an_unknown_vendor(saved):
    listing = saved.listing("_|_|_|_|_|_|_\n(null)|4|(null)|(null)|/dev/dri/renderD128\n")
    assert [pick(device, "vendor", "name", "cpus", "uuid") for device in listing["devices"]] == [
        (None, "Unknown GPU", None, None)] * 2
    assert len({device["id"] for device in listing["devices"]}) == 2
    first, second = (problem["message"] for problem in listing["problems"])
    assert "line 1" in first and "line 2" in second and "vendor" in second


def test_a_long_line(saved):
    evens = ",".join(map(str, range(0, 4096, 2)))
    text = f"a|4096|{evens}|_|/dev/nvidia0\nb|4096|~{'5' * 1024}|_|/dev/nvidia1\n"
    assert [device["cpus"] for device in saved.devices(text)] == [evens] * 2


def test_the_keywords_of_slurms_own_tests(saved):
    text = "".join(f"a|128|~{word}|_|/dev/nvidia0\n" for word in ("one", "three", "half", "XX"))
    assert [device["cpus"] for device in saved.devices(text)] == ["0", "0-1", "8-15", "0-127"]


def test_lines_that_repeat_a_file_or_an_id_stay_apart(saved):
    devices = saved.listing("a|4|0|_|/dev/nvidia0|GPU-1\n" * 2)["devices"]
    assert len({device["id"] for device in devices}) == 2


@pytest.mark.parametrize("line, words", [
    ("a|4|0-1", "3 fields"),
    ("a|4|0|_|f|u|g|h", "8 fields"),
    ("a|four|0|_|f", "CPU count"),
    ("a|4|0-4|_|f", "exceed the CPU count of 4"),
    ("a|4|~10|_|f", "exceed the CPU count of 4"),
    ("a|4|3-1|_|f", "neither a list"),
    ("a|4|~zero|_|f", "neither a list"),
    ("a|4|0|-1,1024|f", "links"),
    ("a|4|0|-1,|f", "links"),
    ("a|4|0|_|/dev/nvidia[0-", "files"),
])
def test_a_bad_line_is_refused_wherever_it_is(saved, line, words):
    good = "a|4|0|_|/dev/nvidia0\n"
    for number, text in (1, f"{line}\n{good}"), (3, f"{good}# note\n{line}\n"):
        message = saved.refusal(text)
        assert f"line {number}: " in message and words in message


@pytest.mark.parametrize("end", ["GPU-0123abcd-45", "_|nvidia_gpu"])
def test_half_an_id_or_flag_at_the_end_is_truncation(saved, end):
    assert "line 1: the file is truncated" in saved.refusal(f"a|4|0|_|/dev/nvidia0|{end}")


def test_an_empty_field_warns_of_what_slurm_would_do(saved):
    (warning,) = saved.warnings("a|4||_|/dev/nvidia0\n")
    assert "shift" in warning
