"""In a table, no part of a device's state hides another."""

import pytest

from support.terminal import FAST
from support.tree import add_radeon

LINK_ERRORS = {"aer_dev_fatal": "TOTAL_ERR_FATAL 1", "aer_dev_nonfatal": "TOTAL_ERR_NONFATAL 0"}
ASLEEP = {"power/runtime_status": "suspended"}


@pytest.mark.parametrize("words", ["list", "sample", "sample --fields index,state"])
@pytest.mark.parametrize("files, has_node, state", [
    ({}, True, "ok"), ({}, False, "no access"), (LINK_ERRORS, True, "degraded"),
    (LINK_ERRORS, False, "degraded, no access"), (ASLEEP, False, "asleep, no access"),
    ({**ASLEEP, **LINK_ERRORS}, True, "asleep, degraded")])
def test_a_table(tree, accelctl, words, files, has_node, state):
    add_radeon(tree, files=files)
    if has_node:
        tree.node("/dev/dri/renderD129")
    accelctl.go_live()
    assert accelctl.run(*words.split()).stdout.endswith(f"  {state}\n")


def test_top(tree, accelctl, terminal):
    add_radeon(tree, files=LINK_ERRORS)
    accelctl.go_live()
    terminal.start(*FAST)
    terminal.until("degraded")
    terminal.press("Enter")
    terminal.until("degraded, no access")
