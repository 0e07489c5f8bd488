"""Which devices are listed, in what order, and as what."""

import pytest

from support.product import pick, states, status
from support.tree import GIB, add_radeon, drm, link, write


@pytest.mark.parametrize("vendor, product, pci_class", [
    (0x1a03, 0x2000, 0x030000),  # ASPEED
    (0x102b, 0x0532, 0x030000),  # Matrox
    (0x1af4, 0x1050, 0x030000),  # virtio
    (0x1414, 0x008e, 0x030200),  # Hyper-V
    (0x1d0f, 0x1111, 0x030000),  # EC2's console
    (0x1002, 0x515e, 0x030000),  # ES1000
    (0x10de, 0x22a3, 0x068000),  # NVSwitch
    (0x10de, 0x22ba, 0x040300),  # a GPU's audio
    (0x10de, 0x0aa3, 0x0b4000),  # an nForce co-processor
    (0x8086, 0x4940, 0x0b4000),  # QuickAssist
    (0x8086, 0x0b25, 0x088000),  # a DMA engine
    (0x1022, 0x15e4, 0x118000),  # a sensor hub
    (0x1d94, 0x1456, 0x108000),  # Hygon's crypto engine
    (0x1d94, 0x145a, 0x000000),  # a dummy function of Hygon's chipset
    (0x1ae0, 0x0042, 0x020000),  # Google's network card
])
def test_other_hardware_is_not_listed(tree, accelctl, vendor, product, pci_class):
    tree.pci("0000:01:00.0", vendor, product, pci_class)
    assert accelctl.devices() == []


def test_an_old_cards_second_head_is_not_a_device(tree, accelctl):
    tree.pci("0000:01:00.0", 0x1002, 0x5b60, driver="radeon")
    tree.pci("0000:01:00.1", 0x1002, 0x5b70, 0x038000)
    assert [device["pci"] for device in accelctl.devices()] == ["0000:01:00.0"]


def test_all_vendors_share_one_pci_order(tree, accelctl):
    tree.platform("17000000.gpu", "gk20a", {"of_node/compatible": b"nvidia,ga10b\0"})
    tree.pci("10001:80:05.0", 0x8086, 0x56a5, driver="i915")
    tree.pci("ffff:01:00.0", 0x1e52, 0x401e, 0x120000)
    tree.pci("0000:0a:00.0", 0xabcd, 0x0001, 0x120000)
    add_radeon(tree)
    assert [pick(device, "index", "vendor", "id", "kind") for device in accelctl.devices()] == [
        (0, "amd", "0000:03:00.0", "gpu"), (1, None, "0000:0a:00.0", "accelerator"),
        (2, "tenstorrent", "ffff:01:00.0", "accelerator"), (3, "intel", "10001:80:05.0", "gpu"),
        (4, "nvidia", "17000000.gpu", "gpu")]


def test_the_binding_outranks_sleep(tree, accelctl):
    asleep = {"power/runtime_status": "suspended"}
    for slot, driver in enumerate([None, "vfio-pci", "nvgrace_gpu_vfio_pci", "nouveau"]):
        tree.pci(f"0000:01:0{slot}.0", 0x10de, 0x2330, 0x030200, driver, asleep)
    expected = ["unbound", "passthrough", "passthrough", "asleep"]
    assert states(accelctl.json("list")) == states(accelctl.json("sample")) == expected


@pytest.mark.usefixtures("name_databases")
def test_names_are_readable_even_for_unknown_ids(tree, accelctl):
    tree.pci("0000:01:00.0", 0x10de, 0x1eb8, 0x030200)
    tree.pci("0000:02:00.0", 0x10de, 0xfffe)
    add_radeon(tree)
    add_radeon(tree, "0000:04:00.0", {"product_name": "Its Own Name"})
    assert [device["name"] for device in accelctl.devices()] == [
        "NVIDIA Tesla T4", "NVIDIA GPU 10de:fffe", "AMD Radeon RX 6900 XT", "Its Own Name"]


@pytest.mark.parametrize("files, expected", [
    ({"numa_node": 252}, (252, None)),
    ({"local_cpulist": "0-3,4-7"}, (None, "0-7")),
    ({"local_cpulist": "", "local_cpus": "1," + "00000000," * 127 + "00000001"}, (None, "0,4096")),
    ({"local_cpus": "00000000"}, (None, None)),
])
def test_node_and_cpus_are_not_inferred_from_each_other(tree, accelctl, files, expected):
    tree.pci("0000:01:00.0", 0x10de, 0x1eb8, files=files)
    assert pick(accelctl.devices()[0], "numa_node", "cpus") == expected


def test_the_iommu_group_is_told_whatever_the_driver(tree, accelctl):
    for slot, (driver, group) in enumerate([("vfio-pci", 0), (None, 117), ("nouveau", None)]):
        device = tree.pci(f"0000:01:0{slot}.0", 0x10de, 0x1eb8, driver=driver)
        if group is not None:
            link(device / "iommu_group", tree.root / f"sys/kernel/iommu_groups/{group}")
    assert [device["iommu_group"] for device in accelctl.devices()] == [0, 117, None]


def test_an_unknown_driver_gives_what_is_standard(tree, accelctl):
    tree.pci("0000:01:00.0", 0x17cb, 0xa100, 0x120000, "qaic",
             {"accel/accel4/dev": "261:4", "hwmon/hwmon0/temp1_input": 44000})
    assert pick(accelctl.devices()[0], "vendor", "nodes") == ("qualcomm", ["/dev/accel/accel4"])
    assert accelctl.readings() == {"temperature_celsius": 44}


def test_a_tpu_on_vfio_is_in_order(tree, accelctl):
    device = tree.pci("0000:00:05.0", 0x1ae0, 0x0063, 0xff0000, "vfio-pci")
    link(device / "iommu_group", tree.root / "sys/kernel/iommu_groups/12")
    tree.pci("0000:00:06.0", 0x1ae0, 0x0027, 0xff0000, "tpu",
             {"subsystem_device": "0x004f", "accel/accel2/dev": "120:2"})
    for function in (0, 1):
        tree.pci(f"0000:00:07.{function}", 0x1ae0, 0x0076, 0xff0000, "vfio-pci")
    devices = accelctl.devices()
    assert [pick(d, "name", "state", "nodes", "memory_total_bytes") for d in devices] == [
        ("Google TPU v5e", "ok", ["/dev/vfio/12"], 16 * GIB),
        ("Google TPU v3", "ok", ["/dev/accel2"], 32 * GIB),
        *[("Google TPU 7x", "ok", [], 96 * GIB)] * 2]


@pytest.mark.parametrize("vendor, product, pci_class, name, kind", [
    (0x1ae0, 0x0056, 0xff0000, "Google TPU v4 lite", "accelerator"),
    (0x1ae0, 0x006e, 0xff0000, "Google TPU v6e", "accelerator"),
    (0x1ae0, 0x0075, 0xff0000, "Google TPU 7x", "accelerator"),
    (0x8086, 0xfd3e, 0x120000, "Intel Wildcat Lake NPU", "npu"),
    (0x8086, 0xd71d, 0x120000, "Intel Nova Lake NPU", "npu")])
def test_ids_tell_what_has_no_driver(tree, accelctl, vendor, product, pci_class, name, kind):
    tree.pci("0000:00:05.0", vendor, product, pci_class)
    assert [pick(device, "name", "kind") for device in accelctl.devices()] == [(name, kind)]


@pytest.mark.parametrize("vendor, product, pci_class, expected", [
    (0x1d94, 0x6210, 0x0b4000, ("hygon", "accelerator")),
    (0x9999, 0x4083, 0x038000, ("metax", "gpu")),
    (0x1e3e, 0x0002, 0x120000, ("iluvatar", "accelerator")),
    (0x1e36, 0xc035, 0x120000, ("enflame", "accelerator")),
    (0x1eff, 0x1220, 0x120000, ("rebellions", "accelerator")),
    (0x1ed2, 0x0001, 0x120000, ("furiosa", "accelerator"))])
def test_other_vendors_are_listed_and_can_be_chosen(tree, accelctl, vendor, product, pci_class,
                                                    expected):
    add_radeon(tree)
    tree.pci("0000:37:00.0", vendor, product, pci_class, "theirs", drm(2, 130))
    assert pick(accelctl.devices()[1], "vendor", "kind") == expected
    assert accelctl.json("pick", "--vendor", expected[0])["indexes"] == [1]


@pytest.mark.parametrize("product, name, architecture", [
    (0x1011, "Intel Gaudi", "gaudi"), (0x1021, "Intel Gaudi 2", "gaudi2"),
    (0x1060, "Intel Gaudi 3", "gaudi3"), (0x1063, "Intel Gaudi 3", "gaudi3")])
def test_a_gaudi_is_known_without_its_driver(tree, accelctl, product, name, architecture):
    tree.pci("0000:19:00.0", 0x1da3, product, 0x120000)
    assert pick(accelctl.devices()[0], "name", "architecture") == (name, architecture)


def test_rockchips_npu_with_the_vendors_driver(tree, accelctl):
    tree.platform("fdab0000.npu", "RKNPU",
                  {"of_node/compatible": b"rockchip,rk3588-rknpu\0", **drm(1, 129)})
    tree.platform("fdab9000.iommu", "rk_iommu", {"of_node/compatible": b"rockchip,iommu-v2\0"})
    (npu,) = accelctl.devices()
    assert pick(npu, "vendor", "kind", "model") == ("rockchip", "npu", "RK3588 NPU")
    assert "/dev/dri/renderD129" in npu["nodes"]


def test_the_cores_of_rockchips_npu_are_one_device(tree, accelctl):
    for core in "bcd":
        tree.platform(f"fda{core}0000.npu", "rocket",
                      {"of_node/compatible": b"rockchip,rk3588-rknn-core\0"})
    listing = accelctl.json("list")
    assert [pick(d, "id", "kind") for d in listing["devices"]] == [("fdab0000.npu", "npu")]
    assert sum("another core of fdab0000.npu" in line for line in listing["diagnostics"]) == 2


@pytest.mark.parametrize("nonfatal, expected", [("TOTAL_ERR_NONFATAL 5", 7), ("", None)])
def test_pcie_errors_are_summed_whole_or_not_at_all(tree, accelctl, nonfatal, expected):
    add_radeon(tree, files={"aer_dev_fatal": "dev_fatal_errs_bit[31] 2\nTOTAL_ERR_FATAL 2",
                            "aer_dev_nonfatal": nonfatal})
    field = "pcie_uncorrected_errors"
    assert accelctl.readings("--fields", field).get(field) == expected


def test_access_is_unknown_on_another_machine(tree, accelctl):
    add_radeon(tree)
    tree.write({"dev/dri/renderD129": ""})
    assert accelctl.devices()[0]["accessible"] is None


def test_access_names_the_node_that_is_missing(tree, accelctl):
    for number in range(2):
        tree.pci(f"0000:0{number}:00.0", 0x1002, 0x740f, 0x038000, "amdgpu",
                 drm(number, 128 + number))
        tree.kfd_node(number, f"0000:0{number}:00.0")
    tree.write({"dev/dri/renderD128": ""})
    accelctl.go_live()

    def access():
        return [pick(device, "accessible", "blocked_node") for device in accelctl.devices()]

    assert access() == [(False, "/dev/kfd"), (False, "/dev/dri/renderD129")]
    assert "cannot open /dev/kfd" in accelctl.run().stderr
    tree.write({"dev/kfd": ""})
    assert access() == [(True, None), (False, "/dev/dri/renderD129")]


def test_a_watcher_sees_devices_sleep_vanish_and_appear(tree, accelctl):
    first = add_radeon(tree, "0000:05:00.0", {"unique_id": "00000000000000aa"})
    with accelctl.watch() as watch:
        assert states(watch.next()) == ["ok"]
        write(first, {"power/runtime_status": "suspended"})
        watch.until(lambda sample: states(sample) == ["asleep"])
        write(first, {"power/runtime_status": "active", "gpu_busy_percent": 99})
        watch.until(lambda s: s["devices"][0]["metrics"]["utilization_percent"]["value"] == 99)
        tree.unplug(first)
        lost = watch.until(lambda sample: states(sample) == ["lost"])
        assert status(lost["devices"][0], "power_watts") == "lost"
        assert [problem["code"] for problem in lost["problems"]] == ["lost"]
        add_radeon(tree, "0000:01:00.0")
        both = watch.until(lambda sample: states(sample) == ["ok", "lost"])
        assert both["devices"][1]["id"] == "GPU-00000000000000aa"
