"""accelctl visible, beside what CUDA's driver shows under the same variables."""

from __future__ import annotations

from typing import Any

from .machine import Failed, Machine, NotRun


def cases(gpus: list[Any]) -> list[tuple[str | None, str | None]]:
    """Values of CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER. Most say something with one GPU too."""
    count, uuid = len(gpus), gpus[-1]["uuid"]
    backwards = ",".join(map(str, reversed(range(count))))
    lists = [None, "", "0", "-1", str(count), f"0,{count}", f"{count},0", "0,0", "0gpu", uuid,
             uuid[:12], "GPU-00000000", f"{uuid},0", *([backwards] if count > 1 else []),
             *(each["uuid"] for each in gpus[-1]["partitions"][:2])]
    return [*((each, None) for each in lists), (None, "PCI_BUS_ID"), (backwards, "PCI_BUS_ID")]


def check(machine: Machine) -> str:
    results = machine.details["cases"] = []
    for devices, order in cases(machine.gpus()):
        variables: dict[str, Any] = {"CUDA_VISIBLE_DEVICES": devices, "CUDA_DEVICE_ORDER": order}
        theirs = machine.ask_driver("visible", **variables)
        if not results and not theirs["uuids"]:
            raise NotRun(f"CUDA shows no GPU at all; cuInit() returns {theirs['result']}")
        view = machine.json("visible", **variables)["runtimes"]["cuda"]
        ours = [each["id"].partition("-")[2] for each in view["visible"]]
        results.append({**variables, "ours": ours, "theirs": theirs["uuids"],
                        "cuInit": theirs["result"], "note": view["note"],
                        "agrees": view["order_known"] and ours == theirs["uuids"]})
    wrong = [each for each in results if not each["agrees"]]
    if wrong:
        raise Failed("CUDA shows other devices with " + "; ".join(
            "CUDA_VISIBLE_DEVICES={CUDA_VISIBLE_DEVICES!r}, CUDA_DEVICE_ORDER={CUDA_DEVICE_ORDER!r}"
            .format(**each) for each in wrong[:4]))
    return f"it agrees with CUDA in {len(results)} environments"
