import pytest

from support.product import pick, status, values
from support.tree import GIB, add_arc_cards, write

READINGS = {
    "utilization_percent": 35, "memory_used_bytes": GIB, "memory_total_bytes": 16 * GIB,
    "temperature_celsius": 64, "power_watts": 95, "energy_joules": 190, "clock_mhz": 2400,
    "memory_clock_mhz": 1093, "fan_rpm": 1500, "fan_percent": 45, "memory_temperature_celsius": 58,
    "throttle_reasons": 0, "render_percent": 10, "compute_percent": 35, "copy_percent": 70,
    "decoder_percent": 5, "encoder_percent": 6, "codec_percent": 60, "media_clock_mhz": 1500}

FAMILIES = {
    "zesEngineGetActivity": [name for name in READINGS if name.endswith("_percent")
                             and name != "fan_percent"],
    "zesPowerGetEnergyCounter": ["power_watts", "energy_joules"],
    "zesTemperatureGetState": ["temperature_celsius", "memory_temperature_celsius"],
    "zesMemoryGetState": ["memory_used_bytes", "memory_total_bytes"],
    "zesFrequencyGetState": ["clock_mhz", "memory_clock_mhz", "media_clock_mhz",
                             "throttle_reasons"],
    "zesFanGetState": ["fan_rpm", "fan_percent"]}


@pytest.fixture
def card(tree):
    return add_arc_cards(tree, 1)[0]


@pytest.fixture
def sysman(card, accelctl, make_fake):
    accelctl.use_sources("kernel,level-zero")
    accelctl.flags += ["--timeout", "30"]
    fake = make_fake("level-zero")
    fake.set(count=1)
    return fake


def test_readings_come_in_the_fixed_order(accelctl, sysman):
    assert list(accelctl.readings().items()) == list(READINGS.items())
    listing = accelctl.json("list")
    assert pick(listing["devices"][0], "name", "memory_total_bytes", "board_id") == (
        "Intel(R) Arc(TM) A770 Graphics", 16 * GIB, None)
    assert listing["diagnostics"] == [
        "level-zero: started by zesInit; 1 devices",
        "level-zero: 0000:1a:00.0: bound; 7 engines, 3 power domains"]


@pytest.mark.parametrize("loader", ["old", "new"])
def test_the_older_route(accelctl, sysman, loader):
    if loader == "old":
        sysman.remove_symbols("zesInit", "zesDriverGet", "zesDeviceGet")
    else:
        sysman.set(zesInit=0x78000001)
    assert accelctl.readings() == READINGS
    assert "zeInit with ZES_ENABLE_SYSMAN=1" in accelctl.json("list")["diagnostics"][0]

    # In the caller's process the variable is not ours to set.
    assert accelctl.json("list", "--isolation", "none")["problems"][0]["code"] == "no_driver"
    accelctl.env["ZES_ENABLE_SYSMAN"] = "1"
    assert accelctl.readings("--isolation", "none") == READINGS


@pytest.mark.parametrize("how", ["missing", 0x78000003, 0x70010000, 0x7ffffffe])
@pytest.mark.parametrize("function", FAMILIES)
def test_a_family_costs_only_its_own_fields(accelctl, sysman, function, how):
    if how == "missing":
        sysman.remove_symbols(function)
    else:
        sysman.set(**{function: how})
    sample = accelctl.json("sample", "--fields", ",".join(READINGS))
    (device,) = sample["devices"]
    assert READINGS.keys() - values(device).keys() == set(FAMILIES[function])
    assert status(device, FAMILIES[function][0]) == {
        0x70010000: "denied", 0x7ffffffe: "unavailable"}.get(how, "unsupported")
    assert {p["operation"] for p in sample["problems"]} == ({function} if how == 0x7ffffffe
                                                            else set())


@pytest.mark.parametrize("engines, expected", [
    ("5:50,4:20,8:90", 50), ("4:20,8:90", 20), ("0:99,8:30,14:45", 45), ("0:99,1:99", None)])
def test_utilisation(accelctl, sysman, engines, expected):
    sysman.set(engines=engines)
    assert accelctl.readings().get("utilization_percent") == expected


@pytest.mark.parametrize("script, expected", [
    ({"power": "5:300,2:80"}, 80), ({"power": "1:0,2:80,5:300"}, 80),
    ({"power": "0:20,0:110,0:60"}, 110), ({"power": "2:80,1:95,5:60", "no_extension": 1}, 95)])
def test_power_domains_are_never_summed(accelctl, sysman, script, expected):
    sysman.set(**script)
    assert accelctl.readings()["power_watts"] == expected


@pytest.mark.parametrize("domains, expected", [("101:140,2:300", 300), ("2:0,102:140", None)])
def test_a_tiles_power_is_not_the_cards(accelctl, sysman, domains, expected):
    sysman.set(power=domains)
    assert accelctl.readings().get("power_watts") == expected


def test_an_energy_counter_that_falls_gives_no_terawatts(accelctl, sysman):
    sysman.set(energy=22 * 10**12)
    with accelctl.watch() as watch:
        watch.next()
        sysman.set(energy=0)
        fallen = watch.until(lambda sample: values(sample["devices"][0])["energy_joules"] < 10**6)
        assert status(fallen["devices"][0], "power_watts") == "seeded"
        assert values(watch.next()["devices"][0])["power_watts"] == 95


def test_battlemages_energy_wraps_at_2_to_the_18_joules(accelctl, sysman):
    sysman.set(energy=(2**18 - 100) * 10**6, energy_wraps_at=2**18 * 10**6)
    assert pick(accelctl.readings(), "power_watts", "energy_joules") == (95, 2**18 + 90)


@pytest.mark.parametrize("bits, names", [
    ([0, 3], ["power", "thermal"]), ([8, 9], ["power", "thermal"]), ([6], ["other"]),
    ([7], ["other"]), ([10], [])])
def test_throttle_reasons_old_and_new(accelctl, sysman, bits, names):
    sysman.set(reasons=sum(1 << bit for bit in bits))
    assert accelctl.json("sample")["devices"][0]["metrics"]["throttle_reasons"]["names"] == names


def test_stand_ins_for_a_name_and_a_serial_number_are_not_shown(accelctl, sysman):
    sysman.set(name="Intel(R) Graphics [0x56a0]", serial=0)
    (kernels,) = accelctl.devices("--sources", "kernel")
    assert pick(accelctl.devices()[0], "name", "board_id") == (kernels["name"], None)


def test_the_hosts_memory_is_never_the_devices(accelctl, sysman):
    sysman.set(memory="0:65536", integrated=1)
    assert pick(accelctl.devices()[0], "integrated", "memory_total_bytes") == (True, None)
    assert "memory_total_bytes" not in accelctl.readings()


def test_unknown_is_not_minus_one(accelctl, sysman):
    sysman.set(clocks="0:-1", fans="0:-1", sensors="0:75")
    known = accelctl.readings()
    assert not known.keys() & {"clock_mhz", "fan_rpm"}
    assert pick(known, "fan_percent", "temperature_celsius") == (45, 75)


def test_any_negative_clock_is_unknown(accelctl, sysman):
    sysman.set(clocks="0:-2")
    sample = accelctl.json("sample")
    assert (status(sample["devices"][0], "clock_mhz"), sample["problems"]) == ("unavailable", [])


def test_sysman_outranks_sysfs_except_for_the_fan(card, accelctl, sysman):
    write(card, {"hwmon/hwmon1/temp1_input": 50000, "hwmon/hwmon1/fan1_input": 700})
    metrics = accelctl.json("sample")["devices"][0]["metrics"]
    assert pick(metrics["temperature_celsius"], "value", "source") == (64, "level-zero")
    assert pick(metrics["fan_rpm"], "value", "source") == (700, "kernel")


def test_a_throttle_reason_that_sysman_leaves_out(tree, accelctl, sysman):
    tree.pci("0000:2a:00.0", 0x8086, 0xe20b, driver="xe", files={
        f"tile0/gt0/freq0/throttle/{name}": 1 for name in ("status", "reason_prochot")})
    sysman.set(count=2)
    reasons = accelctl.json("sample")["devices"][1]["metrics"]["throttle_reasons"]
    assert reasons["value"] and reasons["source"] == "kernel"


def test_a_seeded_value_hides_no_good_one(tree, accelctl, sysman):
    tree.pci("0000:2a:00.0", 0x8086, 0x0bd5, 0x120000, "other",
             {"hwmon/hwmon1/power1_input": 10**8})
    sysman.set(count=2)
    assert accelctl.readings("--devices", "1", "--fields", "power_watts") == {"power_watts": 100}


def test_a_device_binds_once(accelctl, sysman):
    sysman.set(count=3, bus=0x1a)
    sysman.set(2, bus=0)
    listing = accelctl.json("list", "--isolation", "none", "--strict")
    assert len(listing["devices"]) == 1
    assert listing["diagnostics"][2:] == [
        "level-zero device 1: not bound: another handle has 0000:1a:00.0",
        "level-zero device 2: not bound: it gave no PCI address"]


def test_a_sleeping_card_beside_a_waking_one_is_not_read(tree, card, accelctl, sysman):
    tree.pci("0000:2a:00.0", 0x8086, 0x56a0, driver="xe",
             files={"power/runtime_status": "suspended"})
    sysman.set(count=2)
    accelctl.run("sample", "--strict")
    assert {name for _, device, name in sysman.calls() if device == 1} == {
        "zesDevicePciGetProperties"}


def test_most_machines_lack_it_and_that_is_no_problem(card, accelctl, make_fake):
    make_fake("level-zero").path.write_bytes(b"")
    accelctl.go_live()
    listing = accelctl.json("list", "--strict")
    assert "cannot load libze_loader.so.1" in listing["diagnostics"][0]
    (device,) = accelctl.json("sample")["devices"]
    assert (device["health"], status(device, "fan_rpm")) == ("ok", "unsupported")
    assert accelctl.json("list", "--sources", "level-zero")["problems"][0]["code"] == "no_library"
