"""A question with no answer neither removes a device nor makes one up."""

from support.product import pick
from support.tree import drm, link, nvidia_uuid


def test_each_nvml_call_is_not_supported_in_turn(accelctl, nvml):
    """The tree is empty, so the kernel cannot stand in."""
    nvml.set(count=2)
    words = ["sample", "--fields", "all", "--interval", 0]
    accelctl.run(*words)
    functions = {name for _, gpu, name in nvml.calls() if gpu == 0}
    assert "nvmlDeviceGetMinorNumber" in functions
    for function in sorted(functions - {"nvmlDeviceGetHandleByIndex_v2"}):
        nvml.set(0, **{function: 3})
        sample = accelctl.json(*words)
        assert [pick(device, "state", "health") for device in sample["devices"]] == [
            ("ok", "ok")] * 2, function
        assert sample["problems"] == [], function
        nvml.set(0, **{function: None})


def test_an_unknown_minor_is_not_replaced_by_the_index(accelctl, nvml):
    nvml.set(count=2)
    nvml.set(0, minor=-1)
    done = accelctl.run("export", "docker")
    assert [word for word in done.stdout.split() if word.startswith("--device")] == [
        "--device=/dev/nvidia3", "--device=/dev/nvidiactl"]
    assert "left out: device 0" in done.stderr
    assert nvidia_uuid(0) in accelctl.run("export", "env").stdout


def test_wsls_platform_drm_device_is_not_a_second_gpu(tree, accelctl, make_fake):
    vgem = tree.platform("vgem", None, drm(0, 128))
    for name in "card0", "renderD128":
        link(tree.root / "sys/class/drm" / name, vgem / "drm" / name)
        link(vgem / "drm" / name / "device", vgem)
    tree.write({"dev/dxg": "", "dev/dri/card0": "", "dev/dri/renderD128": ""})
    make_fake("nvml").set(count=1, minor=-1)
    accelctl.go_live()
    assert [device["id"] for device in accelctl.devices()] == [nvidia_uuid(0)]
