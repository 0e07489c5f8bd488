"""How many calls the links of eight GPUs take. Each may wait for the driver's lock."""

import collections

import pytest

from support.tree import add_nvidia_server

TYPE, ADDRESS = "nvmlDeviceGetNvLinkRemoteDeviceType", "nvmlDeviceGetNvLinkRemotePciInfo_v2"
PEER = "nvmlDeviceGetP2PStatus"


@pytest.fixture
def server(tree, accelctl, nvml):
    add_nvidia_server(tree)
    nvml.set(links=",".join("s" * 18))
    return accelctl


def counts(nvml, *functions):
    counted = collections.Counter(nvml.functions())
    return [counted[function] for function in functions]


def labels(accelctl):
    return [each["label"] for each in accelctl.json("topo")["links"][0]]


def test_one_link_to_a_switch_tells_of_all(server, nvml):
    assert labels(server) == ["X"] + ["NV18"] * 7
    assert counts(nvml, TYPE, ADDRESS, PEER) == [8, 0, 56]


def test_a_direct_link_takes_one_call(server, nvml):
    for gpu in range(8):
        nvml.set(gpu, links=",".join(str(gpu ^ bit) for bit in (1, 1, 2, 2, 3, 4)))
    assert labels(server) == ["X", "NV2", "NV2", "NV1", "NV1", "SYS", "SYS", "SYS"]
    assert counts(nvml, TYPE, ADDRESS) == [8, 48]


def test_links_to_the_host_among_direct_ones(server, nvml):
    nvml.set(links="-")
    nvml.set(0, links="1,h,h,1,-,2,h")
    assert labels(server)[:4] == ["X", "NV2", "NV1", "NODE"]


@pytest.mark.parametrize("words", [["run", "--count", 2, "--", "true"], ["export", "gres"]])
def test_what_shows_no_peer_access_does_not_ask_for_it(server, nvml, words):
    server.run(*words)
    assert counts(nvml, TYPE, PEER) == [8, 0]


def test_a_job_still_tells_bridged_pairs_from_a_fabric(server, nvml):
    for gpu in range(8):
        nvml.set(gpu, links="u,u,u,u", no_nvlink_to=0xff & ~(1 << (gpu ^ 2)))
    done = server.run("run", "--count", 2, "--", "printenv", "CUDA_VISIBLE_DEVICES")
    uuids = [device["uuid"] for device in server.devices()]
    assert done.stdout == f"{uuids[0]},{uuids[2]}\n"
