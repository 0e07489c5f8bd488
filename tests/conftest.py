import os
import shutil
import signal

import pytest

from support.product import BUILD, Fake, Product, require
from support.references import SHARED, machine_names
from support.saved import Saved
from support.terminal import Terminal
from support.tree import Tree


def pytest_configure():
    """A shell's background job and nohup ignore these, and the product would inherit that."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """In CI any skip is a failure, also that of a test whose list of parameters is empty."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI may not skip: {report.longrepr}"


@pytest.fixture(autouse=True)
def never_hang():
    """So that a test that is stuck fails, and shows where."""
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("stuck for 15 minutes"))
    signal.alarm(15 * 60)
    yield
    signal.alarm(0)


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "machine")


@pytest.fixture
def accelctl(tree, tmp_path):
    return Product(tree, tmp_path)


@pytest.fixture
def saved(accelctl, tmp_path):
    return Saved(accelctl, tmp_path)


@pytest.fixture
def make_fake(accelctl):
    made = []

    def make(name):
        made.append(Fake(name, accelctl.libraries))
        return made[-1]

    yield make
    for fake in made:
        assert "MISUSE" not in fake.functions(), fake.functions()[-2:]


@pytest.fixture
def nvml(accelctl, make_fake):
    accelctl.use_sources("kernel,nvml")
    return make_fake("nvml")


@pytest.fixture
def name_databases():
    require(all(map(os.path.exists, ["/usr/share/misc/pci.ids", "/usr/share/libdrm/amdgpu.ids"])),
            "pci.ids and amdgpu.ids")


@pytest.fixture
def corpus():
    require(machine_names(), f"the corpus in {SHARED}")


@pytest.fixture
def terminal(accelctl, tmp_path):
    require(shutil.which("tmux") and (BUILD / "accelctl-top").exists(), "tmux and ncursesw")
    terminal = Terminal(accelctl, tmp_path)
    yield terminal
    terminal.tmux("kill-server")
