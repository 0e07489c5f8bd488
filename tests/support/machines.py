"""Whole machines of real shapes, for the tests, the benchmarks and the demos."""

import shutil

from support.tree import GIB, add_radeon, drm, nvidia_address, under, write


def span(first, count):
    return f"{first}-{first + count - 1}"


def add_cpus(tree, sockets, cores):
    """Two threads a core, numbered as Linux does: all first threads, then all second ones."""
    total = sockets * cores
    tree.write({"sys/devices/system/cpu/online": span(0, 2 * total)})
    for cpu in range(2 * total):
        core = cpu % total
        tree.write(under(f"sys/devices/system/cpu/cpu{cpu}/topology", {
            "physical_package_id": core // cores, "core_id": core % cores,
            "thread_siblings_list": f"{core},{core + total}",
            "core_cpus_list": f"{core},{core + total}",
            "package_cpus_list": socket_cpus(core // cores, sockets, cores),
            "core_siblings_list": socket_cpus(core // cores, sockets, cores)}))
    for socket in range(sockets):
        tree.write({f"sys/devices/system/node/node{socket}/cpulist":
                    socket_cpus(socket, sockets, cores)})


def socket_cpus(socket, sockets, cores):
    return f"{span(socket * cores, cores)},{span((sockets + socket) * cores, cores)}"


def behind_switch(index, port):
    """The bridges above a port of the switch that the GPU of this index shares with a NIC."""
    bus = int(nvidia_address(index)[5:7], 16)
    return [f"0000:{bus - 3:02x}:01.0", f"0000:{bus - 2:02x}:00.0",
            f"0000:{bus - 1:02x}:{port:02x}.0"]


def add_rail(tree, index):
    address = f"0000:{int(nvidia_address(index)[5:7], 16) + 1:02x}:00.0"
    tree.interface(f"ib{index}", address, behind_switch(index, 1), index // 4, f"mlx5_{index}")


def add_nvswitch_server(tree, nvml, count=8):
    add_cpus(tree, sockets=2, cores=24)
    nvml.set(count=count, links=",".join("s" * 18), fabric=3, cpus=0)
    for index in range(count):
        tree.pci(nvidia_address(index), 0x10de, 0x2330, 0x030200, "nvidia",
                 {"numa_node": index // 4, "local_cpulist": socket_cpus(index // 4, 2, 24)},
                 via=behind_switch(index, 0))
        add_rail(tree, index)


def add_mig_capabilities(tree, minor):
    names = [name for gi in range(15) for name in [
        f"gpu{minor}/gi{gi}/access", *(f"gpu{minor}/gi{gi}/ci{ci}/access" for ci in range(8))]]
    tree.write({"proc/driver/nvidia-caps/mig-minors": "\n".join(
        f"{name} {3 + 135 * minor + place}" for place, name in enumerate(names))})


def add_kfd_link(tree, node, number, kind="io_links", **properties):
    tree.write({f"sys/class/kfd/kfd/topology/nodes/{node}/{kind}/{number}/properties":
                "\n".join(f"{key} {value}" for key, value in {"flags": 1, **properties}.items())})


def add_mi300x_server(tree, divided=()):
    add_cpus(tree, sockets=2, cores=24)
    for socket in range(2):
        tree.write({f"sys/class/kfd/kfd/topology/nodes/{socket}/properties": "simd_count 0"})
    cards = []
    for index in range(8):
        address, parts = nvidia_address(index), 8 if index in divided else 1
        cards.append(tree.pci(address, 0x1002, 0x74a1, 0x120000, "amdgpu", {
            **drm(1 + 8 * index, 128 + 8 * index), "product_name": "AMD Instinct MI300X OAM",
            "numa_node": index // 4, "local_cpulist": socket_cpus(index // 4, 2, 24),
            "unique_id": f"{0x300c0de000000000 + (index << 16):x}",
            "current_compute_partition": "CPX" if parts > 1 else "SPX",
            "mem_info_vram_total": 192 * GIB, **under("hwmon/hwmon3", {
                "name": "amdgpu", "temp2_label": "junction", "power1_cap": 750000000,
                "freq2_input": 1300000000})}, via=behind_switch(index, 0)))
        add_rail(tree, index)
        for part in range(parts):
            tree.kfd_node(2 + 8 * index + part, f"{address[:-1]}{part}", 192 * GIB // parts,
                          gfx_target_version=90402, drm_render_minor=128 + 8 * index + part,
                          unique_id=0x300c0de000000000 + (index << 16) + part)
        add_kfd_link(tree, 2 + 8 * index, 8, type=2, node_to=index // 4)
        for other in set(range(8)) - {index}:
            add_kfd_link(tree, 2 + 8 * index, other, type=11, node_to=2 + 8 * other,
                         max_bandwidth=64000)
    return cards


def add_large_machine(tree, nvml, count, vendors=("nvidia", "amd")):
    """The vendors take turns. Each card has a PCI domain of its own, among 4,096 CPUs."""
    tree.write({"sys/devices/system/cpu/online": span(0, 4096)})
    nvml.set(count=count // len(vendors) * ("nvidia" in vendors), cpus=0, log=0)
    for index in range(count):
        address, socket = f"{index:04x}:01:00.0", index * 8 // count
        near = {"numa_node": socket, "local_cpulist": socket_cpus(socket, 8, 256)}
        via = [f"{index:04x}:00:01.0"]
        if vendors[index % len(vendors)] == "amd":
            card = add_radeon(tree, address, near, via)
            shutil.rmtree(card / "drm")
            write(card, drm(index, 128 + index))
        else:
            tree.pci(address, 0x10de, 0x2330, 0x030200, "nvidia", near, via)
            gpu = index // len(vendors)
            nvml.lines.update({f"{gpu}.pci": f"0000{address}", f"{gpu}.minor": gpu})
    nvml.set()
