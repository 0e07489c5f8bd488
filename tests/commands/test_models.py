"""A product has one model, whichever source names it, and no other product has that model."""

import pytest

from support.product import pick
from support.tree import add_nvidia, nvidia_address

# Spellings of drivers, libraries, tools, pci.ids, amdgpu.ids and Slurm's types.
SPELLINGS = {
    "nvidia": {
        "T4": ["Tesla T4", "NVIDIA Tesla T4", "GRID T4-16Q", "tesla_t4"],
        "V100": ["Tesla V100-SXM2-16GB", "NVIDIA Tesla V100 PCIe 32GB", "GRID V100DX-32Q"],
        "V100S": ["Tesla V100S-PCIE-32GB"],
        "A10": ["NVIDIA A10", "NVIDIA A10-24Q"],
        "A10G": ["NVIDIA A10G", "NVIDIA A10G-4Q"],
        "A100": ["NVIDIA A100-SXM4-80GB", "GRID A100D-3-40C", "a100", "nvidia_a100_3g.20gb"],
        "H100": ["NVIDIA H100 80GB HBM3", "NVIDIA H100 NVL", "NVIDIA H100L 94GB",
                 "NVIDIA H100XM-1-10CME"],
        "H20": ["NVIDIA H20-3e"],
        "GH200": ["NVIDIA GH200 120GB / 480GB", "NVIDIA GH200 144G HBM3e"],
        "GB200": ["NVIDIA GB200", "NVIDIA HGX GB200"],
        "L40": ["NVIDIA L40"],
        "L40S": ["NVIDIA L40S", "NVIDIA L40S-48Q"],
        "P2000": ["Quadro P2000"],
        "RTX 6000": ["Quadro RTX 6000", "GRID RTX6000-24Q"],
        "RTX A6000": ["NVIDIA RTX A6000", "NVIDIA RTXA6000-48Q", "a6000"],
        "RTX 6000 Ada": ["NVIDIA RTX 6000 Ada Generation", "NVIDIA RTX6000-Ada-4Q"],
        "RTX PRO 6000": ["NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition",
                         "NVIDIA RTX Pro 6000 Blackwell DC-2-48Q"],
        "GTX 1080 Ti": ["GeForce GTX 1080 Ti", "1080ti", "gtx1080ti"],
        "RTX 2070": ["GeForce RTX 2070 with Max-Q Design", "NVIDIA GeForce RTX 2070 Rev. A"],
        "RTX 4070 Ti SUPER": ["NVIDIA GeForce RTX 4070 Ti SUPER"],
        "RTX 4090": ["NVIDIA GeForce RTX 4090", "rtx4090", "4090"],
        "RTX 4090 Laptop": ["NVIDIA GeForce RTX 4090 Laptop GPU",
                            "NVIDIA GeForce RTX 4090 Max-Q / Mobile"],
        "TITAN V": ["NVIDIA TITAN V"],
        "Orin": ["Orin (nvgpu)", "NVIDIA Jetson Orin GPU"],
        None: ["tesla", "Graphics Device", "NVIDIA GH100", "NVIDIA A2 / A16",
               "NVIDIA Quadro RTX 6000/8000", "NVIDIA GPU 10de:fffe", "-", "a" * 99, "a " * 40]},
    "amd": {
        "MI250": ["AMD Instinct MI250X / MI250", "AMD Instinct MI250"],
        "MI250X": ["AMD Instinct MI250X", "mi250x"],
        "MI300A": ["AMD Instinct MI300A"],
        "MI300X": ["AMD Instinct MI300X OAM", "AMD Instinct MI300X VF",
                   "Aqua Vanjaram [Instinct MI300X]"],
        "W7900": ["AMD Radeon PRO W7900", "AMD Radeon Pro W7900 Dual Slot"],
        "RX 7900 XT": ["Radeon RX 7900 XT"],
        "RX 7900 XTX": ["AMD Radeon RX 7900 XTX", "rx7900xtx"],
        "Radeon 780M": ["AMD Radeon 780M Graphics"],
        None: ["AMD Radeon Graphics", "AMD Phoenix1", "Navi 23 [Radeon RX 6600/6600 XT",
               "AMD Radeon HD 7800 Series"]},
    "intel": {
        "Gaudi": ["Intel Gaudi", "HL-205"],
        "Gaudi2": ["Intel Gaudi 2", "HL-225", "HL-225H", "gaudi2"],
        "Gaudi3": ["Intel Gaudi 3", "HL-325L", "HL-338"],
        "Max 1550": ["Intel(R) Data Center GPU Max 1550", "max1550"],
        "Arc A770": ["Intel(R) Arc(TM) A770 Graphics", "Intel Arc A770"],
        "Arc A770M": ["Intel(R) Arc(TM) A770M Graphics"],
        None: ["Intel(R) Arc(TM) Graphics", "Intel Arc Pro A40/A50"]},
}


@pytest.mark.parametrize("vendor", SPELLINGS)
def test_every_spelling_gives_the_model(accelctl, tmp_path, vendor):
    expected = {name: model for model, names in SPELLINGS[vendor].items() for name in names}
    path = tmp_path / "fake_gpus.conf"
    path.write_text("".join(
        f"{name}|8|0-7|(null)|/dev/gpu{index}|(null)|{vendor}_gpu_env\n"
        for index, name in enumerate(expected)))
    devices = accelctl.elsewhere(path).devices()
    assert dict(zip(expected, (device["model"] for device in devices))) == expected


@pytest.mark.parametrize("vendor, product, files, model", [
    (0x10de, 0x2901, {}, "B200"),
    (0x10de, 0x25b6, {"subsystem_device": "0x157e"}, "A2"),
    (0x10de, 0x25b6, {"subsystem_device": "0x14a9"}, "A16"),
    (0x10de, 0x25b6, {}, None),
    (0x10de, 0xfffe, {}, None),
    (0x1002, 0x74b5, {"revision": "0x00"}, "MI300X"),
    (0x1002, 0x75a3, {}, "MI355X"),
    (0x1022, 0x1502, {}, "XDNA NPU"),
    (0x1022, 0x17f0, {}, "XDNA2 NPU"),
    (0x8086, 0x56c2, {}, "Flex 170V"),
    (0x8086, 0x643e, {}, "Lunar Lake NPU"),
    (0x1da3, 0x1020, {}, "Gaudi2"),
    (0x1e52, 0x401e, {}, None),
    (0x1d0f, 0x7364, {}, "Trainium2"),
    (0x1ae0, 0x0063, {}, "TPU v5e"),
    (0x19e5, 0xd802, {}, "Ascend 910B"),
    (0x19e5, 0xfffe, {}, None),
    (0xabcd, 0x0001, {}, None)])
def test_ids_alone_give_the_model(tree, accelctl, vendor, product, files, model):
    tree.pci("0000:01:00.0", vendor, product, 0x120000, files=files)
    assert accelctl.devices()[0]["model"] == model


@pytest.mark.parametrize("files", [{}, {"product_name": "AMD Radeon Graphics"}])
def test_a_new_part_needs_no_id_file_for_its_name(tree, accelctl, files):
    tree.pci("0000:01:00.0", 0x1002, 0x74b5, 0x120000, "amdgpu", files)
    assert accelctl.devices()[0]["name"] == "AMD Instinct MI300X VF"


@pytest.mark.parametrize("card_type, board_type, model", [
    ("n300", "n300 L", "n300"), ("p150a", "p150a", "p150a"),
    ("galaxy-wormhole", "tt-galaxy-wh L", "Galaxy Wormhole")])
def test_tenstorrents_driver_and_tool_agree(tree, accelctl, tmp_path, card_type, board_type, model):
    tree.pci("0000:01:00.0", 0x1e52, 0x401e, 0x120000, "tenstorrent",
             {"tenstorrent/tenstorrent!0/tt_card_type": card_type})
    path = tmp_path / "snapshot.json"
    path.write_text('{"device_info": [{"board_info": {"board_type": "%s"}}]}' % board_type)
    assert accelctl.devices()[0]["model"] == accelctl.elsewhere(path).devices()[0]["model"] == model


def test_identical_cards_have_one_name(tree, accelctl):
    add_nvidia(tree, 0)
    tree.pci(nvidia_address(1), 0x10de, 0x2330, 0x030200, "vfio-pci")
    tree.pci(nvidia_address(2), 0x10de, 0x2335, 0x030200, "vfio-pci")
    assert [pick(device, "name", "model") for device in accelctl.devices()[:2]] == [
        ("NVIDIA H100 80GB HBM3", "H100")] * 2
    assert "H200" in accelctl.devices()[2]["name"]


def test_products_that_share_an_id_keep_their_own_names(tree, accelctl):
    for slot, (subsystem, name) in enumerate([(1, "AMD Radeon RX 1"), (1, None), (2, None)]):
        tree.pci(f"0000:0{slot}:00.0", 0x1002, 0xfffe, driver="amdgpu",
                 files={"subsystem_device": subsystem, "product_name": name})
    assert [device["name"] for device in accelctl.devices()] == [
        "AMD Radeon RX 1", "AMD Radeon RX 1", "AMD GPU 1002:fffe"]
