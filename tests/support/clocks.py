"""Cards whose clocks can be set, and what they are set to."""

from pathlib import Path

from support.kills import preload
from support.tree import add_radeon, drm, under

MODE = "power_dpm_force_performance_level"


def act_as_drivers(accelctl):
    """Makes writes to the tree behave as the kernel's do; see tests/fakes/store.c."""
    accelctl.env["LD_PRELOAD"] = preload(accelctl, "store")


def radeon_files(files=()):
    return {MODE: "auto", "pp_dpm_sclk": "0: 500Mhz *\n1: 900Mhz \n2: 1400Mhz \n3: 2100Mhz ",
            "pp_dpm_sclk.allowed": "0 1 2 3",
            "pp_dpm_mclk": "0: 96Mhz \n1: 1000Mhz *", "pp_dpm_mclk.allowed": "0 1",
            **under("hwmon/hwmon3", {"power1_cap": 240000000, "power1_cap_min": 0,
                                     "power1_cap_max": 300000000,
                                     "power1_cap_default": 255000000}),
            **dict(files)}


def add_tunable_radeon(tree, address="0000:03:00.0", files=()):
    return add_radeon(tree, address, radeon_files(files))


def add_tunable_i915(tree, address="0000:04:00.0", files=()):
    return tree.pci(address, 0x8086, 0x56a5, driver="i915", files={
        **drm(2, 130), "hwmon/hwmon1/name": "i915", "hwmon/hwmon1/power1_max": 55000000,
        **{f"drm/card2/gt_{name}_freq_mhz": mhz for name, mhz in dict(
            RPn=300, RP0=2450, min=600, max=2000, boost=2450, act=600).items()},
        **dict(files)})


def add_tunable_xe(tree, address="0000:05:00.0", files=()):
    def gt(place, highest):
        return under(f"{place}/freq0", {"rpn_freq": 400, "rp0_freq": highest, "min_freq": 1200,
                                        "max_freq": highest, "act_freq": 0})

    return tree.pci(address, 0x8086, 0xe20b, driver="xe", files={
        **drm(3, 131), **gt("tile0/gt0", 2850), **gt("tile0/gt1", 1500), **gt("tile1/gt2", 2850),
        "hwmon/hwmon2/name": "xe", "hwmon/hwmon2/power2_max": 0, **dict(files)})


def files_of(*devices):
    """Everything that the devices' files hold, by name; of several, with the address first."""
    return {str(path.relative_to(device.parent if devices[1:] else device)):
            path.read_text("latin-1").strip()
            for device in devices for path in device.rglob("[!.]*") if path.is_file()}


def changes(before, device):
    return {name: text for name, text in files_of(device).items() if before.get(name) != text}


def nvml_settings(accelctl, usual_limit=700000):
    """Where the fake NVML differs from its start, such as {"0.graphics": "345 345"}."""
    found = {path.name[len("nvml."):]: path.read_text().strip()
             for kind in ("graphics", "memory", "limit")
             for path in accelctl.libraries.glob(f"nvml.*.{kind}")}
    return {name: text for name, text in found.items() if text != str(usual_limit)}


def journals(accelctl):
    return sorted(Path(accelctl.env["ACCELCTL_STATE_DIR"]).glob("journals*/[!.]*"))
