"""Numbers in a saved file that a spreadsheet has reformatted."""

import pytest

from support.saved import MIB


def table(separator, column, cell):
    return f'index{separator}{column}\n0{separator}"{cell}"\n'


@pytest.mark.parametrize("separator, column, cell, fix", [
    (";", "memory.total [MiB]", "81.559", "81559"), (";", "memory.total", "81.559 MiB", "81559"),
    (";", "memory.used [MiB]", "1,024", "1024"), ("\t", "memory.used", "1.024", "1024"),
    (",", "memory.used [MiB]", "1.024", "1024"), (",", "memory.total", "81,559", "81559"),
    (",", "clocks.gr [MHz]", "1.980", "1980"), (";", "power.limit [W]", "1.200", "1200"),
    (";", "ecc.errors.corrected.volatile.total", "2.500", "2500")])
def test_an_ambiguous_number_is_refused(saved, separator, column, cell, fix):
    assert f"line 2: '{cell}' in {column.split()[0]} is ambiguous; write {fix} if" in saved.refusal(
        table(separator, column, cell))


@pytest.mark.parametrize("separator, column, cell, value", [
    (";", "memory.total [MiB]", "81.559,00", 81559 * MIB),
    (",", "memory.total [MiB]", "81,559.0 MiB", 81559 * MIB),
    (";", "memory.total [MiB]", "81 559", 81559 * MIB),
    (";", "memory.total [MiB]", "81\u202f559", 81559 * MIB),
    (";", "memory.total [MiB]", "81'559", 81559 * MIB),
    (",", "memory.total [MiB]", "81559.000", 81559 * MIB),
    (",", "memory.total [GiB]", "79.625", 79.625 * 1024 * MIB),
    (";", "ecc.errors.corrected.volatile.total", "1.234.567", 1234567),
    (";", "power.limit [W]", "1.200,50 W", 1200.5), (";", "power.draw [W]", "61.25", 61.25),
    (";", "power.draw [W]", "0.125", 0.125), (",", "power.draw [W]", "61.250", 61.25)])
def test_a_clear_number_is_read(saved, separator, column, cell, value):
    assert list(saved.readings(table(separator, column, cell))[0].values()) == [value]


@pytest.mark.parametrize("cell", ["1.234.56", "1.234,567.8", "12 34"])
def test_a_malformed_number_is_refused(saved, cell):
    assert "line 2: " in saved.refusal(table(";", "memory.used", cell))


def test_a_total_that_lost_its_last_zero_is_refused(saved):
    assert "line 2: '40.96' in memory.total is too small" in saved.refusal(
        table(";", "memory.total [MiB]", "40.96"))


def test_an_edited_report_is_checked_too(saved):
    assert "line 3: '81.559 MiB' in FB Memory Usage/Total is ambiguous" in saved.refusal(
        "GPU 0000:01:00.0\n    FB Memory Usage\n        Total : 81.559 MiB\n")


@pytest.mark.parametrize("cell", ["1,65292E+12", "1 652 923 012 345", "1652923012345.0"])
def test_a_rewritten_serial_number_is_unknown(saved, cell):
    listing = saved.listing(table(";", "serial", cell))
    assert listing["devices"][0]["board_id"] is None
    assert "line 2: a spreadsheet has changed" in listing["problems"][0]["message"]


def test_a_compute_capability(saved):
    for cell, architecture in ("8,6", "sm_86"), ("9", "sm_90"), ("12.10", "sm_121"):
        assert saved.devices(table(";", "compute_cap", cell))[0]["architecture"] == architecture
    (warning,) = saved.warnings(table(";", "compute_cap", "#VALUE!"))
    assert "line 2: '#VALUE!' is not a valid value of compute_cap" in warning


@pytest.mark.parametrize("row", ["Total,,8", ",,8", "Average,,4"])
def test_a_row_of_sums_is_not_a_device(saved, row):
    listing = saved.listing(f"name,index,memory.used\nT4,0,3\nT4,1,5\n{row}\n")
    assert len(listing["devices"]) == 2
    assert "line 4: this row names no device" in listing["problems"][0]["message"]


def test_a_header_in_capitals(saved):
    assert saved.readings("INDEX,CLOCKS_EVENT_REASONS.SW_POWER_CAP\n0,Active\n") == [
        {"throttle_reasons": 1}]


def test_an_unknown_unit_is_named(saved):
    assert "'pages' in the header is not a unit of memory.used" in saved.refusal(
        table(",", "memory.used [pages]", "5"))
