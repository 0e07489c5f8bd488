"""AMD cards whose graphics clock has a range; see tests/fakes/store_amdgpu.c."""

import subprocess

from support.clocks import MODE, act_as_drivers, files_of, radeon_files
from support.tree import write

RANGE = "pp_od_clk_voltage"

# The PCI id and class, the clocks that the file accepts, the levels, and the range at the start.
KINDS = {
    "mi200": (0x740f, 0x038000, (500, 1700), (500, 1700), (500, 1700)),
    "mi300": (0x74a1, 0x120000, (500, 2100), (500, 2100), (500, 2100)),
    "mi300-equal": (0x74a1, 0x120000, (500, 2100), (500, 2100), (500, 2100)),
    "radeon": (0x73bf, 0x030000, (500, 3000), (500, 2660), (500, 2499)),
    "apu": (0x15bf, 0x030000, (800, 2700), (800, 2700), (800, 2700)),
}


class Card:
    def __init__(self, accelctl, tree, kind, address="0000:03:00.0"):
        product, pci_class, accepted, levels, start = KINDS[kind]
        prepared = (0, 0) if kind.startswith("mi") else start
        numbers = (*accepted, *levels, *start, *prepared, *levels, 0, 0)
        self.accelctl = accelctl
        self.path = tree.pci(address, 0x1002, product, pci_class, "amdgpu", radeon_files({
            "pp_dpm_sclk": "0: {}Mhz *\n1: {}Mhz".format(*levels),
            f"{RANGE}.state": " ".join(map(str, (kind, *numbers)))}))
        act_as_drivers(accelctl)
        self.administer(**{MODE: "auto"})

    def administer(self, *commands, **files):
        """Writes as an administrator does: the files, and then commands for the range."""
        for name, text in [*files.items(), *((RANGE, command) for command in commands)]:
            subprocess.run(["dd", f"of={self.path / name}", "conv=notrunc", "status=none"],
                           input=f"{text}\n", text=True, env=self.accelctl.env, check=True)

    def limit(self, mode, minimum, maximum):
        self.administer(f"s 0 {minimum}", f"s 1 {maximum}", "c", **{MODE: mode})

    def cap_memory(self, mhz):
        words = files_of(self.path)[f"{RANGE}.state"].split()
        write(self.path, {f"{RANGE}.state": " ".join([*words[:-1], str(mhz)])})
        self.administer(**{MODE: files_of(self.path)[MODE]})

    def _numbers(self):
        return [int(word) for word in files_of(self.path)[f"{RANGE}.state"].split()[1:]]

    def clocks(self):
        """The lowest and highest clock that the firmware would run at."""
        numbers = self._numbers()
        return max(numbers[4], numbers[8]), min(numbers[5], numbers[9], numbers[10] or 10**6)

    def state(self):
        """All that is in force, and so not what is only prepared."""
        numbers, files = self._numbers(), files_of(self.path)
        return {**files, f"{RANGE}.state": numbers[4:6] + numbers[8:]}
