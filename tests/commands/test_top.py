"""The live screen, in a tmux of each test's own."""

import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from support.fake_processes import add_process, add_users, nvidia_nodes, slurm_cgroup
from support.processes import is_running, read_or_empty, wait_for, workers_of
from support.product import BUILD, require
from support.tree import GIB, add_nvidia_server, add_radeon, drm, write

RENDER = "/dev/dri/renderD129"
VIEWS = {"1": "NAME", "2": "Utilization", "3": "Processes", "4": "From", "5": "Readings"}
FAST = ("--interval", "0.05")


class Terminal:
    """A shell that does not mend the terminal after a program, as bash and zsh would."""

    def __init__(self, accelctl, directory):
        self.accelctl, self.directory = accelctl, directory
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, "env", "PS1=ready>", "sh", "-i")
        self.until("ready>")
        self.modes_before = self.modes()

    def tmux(self, *words):
        # By a relative name, since a socket's path may be only 107 bytes long.
        return subprocess.check_output(
            ["tmux", "-S", "socket", "-f", os.devnull, *map(str, words)], cwd=self.directory,
            env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8",
                 "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}, encoding="utf-8")

    def start(self, *words, machine=None, under=(), redirect="", **env):
        product = self.accelctl.elsewhere(machine) if machine else self.accelctl
        env = {**product.env, "TERM": "screen-256color", "LC_ALL": "C.UTF-8", **env}
        command = ["env", "-i", *map("=".join, env.items()), *product.prefix, *under,
                   BUILD / "accelctl", "top", *product.flags, *words]
        write(self.directory, {"start": f"ulimit -c 0; echo $$ >pid; exec "
                                        f"{shlex.join(map(str, command))} {redirect}"})
        self.press("sh start", "Enter")

    def pid(self):
        return int((self.directory / "pid").read_text())

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def resize(self, columns, lines):
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def text(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def until(self, *patterns, without=None):
        seen = []

        def shows():
            seen[:] = [self.text("-J")]
            return (all(re.search(pattern, seen[0], re.M) for pattern in patterns) and
                    not (without and re.search(without, seen[0], re.M)))

        try:
            wait_for(shows)
        except AssertionError:
            pytest.fail(f"{patterns} never came, without {without}:\n{seen[0]}")
        return seen[0]

    def modes(self):
        *flags, name = self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} "
                                 "#{keypad_cursor_flag} #{pane_tty}").split()
        tty = os.open(name, os.O_RDONLY | os.O_NOCTTY)
        try:
            return flags, termios.tcgetattr(tty)
        finally:
            os.close(tty)

    def is_restored(self):
        return self.modes() == self.modes_before

    def status(self):
        """Of the program, once it has ended and left the terminal as it was."""
        wait_for(lambda: (self.directory / "pid").exists() and
                 read_or_empty(self.directory / "pid") and
                 not is_running(Path(f"/proc/{self.pid()}")))
        wait_for(self.is_restored)
        self.press("echo status=$?", "Enter")
        return int(re.search(r"status=(\d+)", self.until(r"status=\d+"))[1])

    def quit(self):
        self.press("q")
        assert self.status() == 0


@pytest.fixture
def terminal(accelctl, tmp_path):
    require(shutil.which("tmux") and (BUILD / "accelctl-top").exists(), "tmux and ncursesw")
    terminal = Terminal(accelctl, tmp_path)
    yield terminal
    terminal.tmux("kill-server")


@pytest.fixture
def busy_server(tree, nvml):
    add_nvidia_server(tree)
    add_users(tree, ada=1000, bob=1001)
    add_process(tree, 300, holds=nvidia_nodes(0), command=["python", "train.py"],
                cgroup=slurm_cgroup(77))
    add_process(tree, 100, "serve", nvidia_nodes(1), uid=1001)
    add_process(tree, 200, "render", nvidia_nodes(2))
    nvml.set(0, compute="300:2048:30")
    nvml.set(1, compute="100:4096:10")
    nvml.set(2, compute="200:-1:20")


def add_radeons(tree, count):
    return [add_radeon(tree, f"0000:{3 + index:02x}:00.0",
                       {**drm(index, 128 + index), "gpu_busy_percent": index})
            for index in range(count)]


def in_order(*pids):
    return r".*\n.*".join(rf" {pid}  " for pid in pids)


def test_a_device_has_bars_and_numbers_that_follow_it(tree, terminal):
    card = add_radeon(tree)
    terminal.start(*FAST)
    terminal.until(r"0 .* ■+▪?·+ +37% .* 1\.0G .* 36W +56°C +2100 +ok", "NOT LIVE",
                   r"p pause +\? help +q quit")
    write(card, {"gpu_busy_percent": 100, "mem_info_vram_used": 8 * GIB})
    terminal.until(r" ■+ 100% .* 8\.0G", "⣿")
    terminal.quit()


@pytest.mark.parametrize("demo", ["h100", "mi300x", "workstation", "sick"])
def test_every_view_of_a_demo_at_every_size(terminal, demo):
    terminal.start(*FAST, machine=f"demo:{demo}")
    terminal.until("SIMULATED")
    for size in ((41, 9), (120, 35), (20, 4), (250, 70), (80, 24)):
        terminal.resize(*size)
        for key, title in {**VIEWS, "?": "Marks"}.items():
            terminal.press(key, "End", "Home")
            if size[0] >= 80:
                terminal.until(rf"\A.{{{size[0] - 8}}}\d\d:\d\d:\d\d\n(.*\n)+?.*{title}",
                               rf"\A(.*\n){{{size[1] - 1}}}.*q quit")
        terminal.until("Too small" if size[0] < 40 else "q quit")
    terminal.quit()


def test_partitions_lie_beneath_their_device(tree, terminal, nvml):
    add_nvidia_server(tree)
    nvml.set(1, instances="3,1")
    terminal.start()
    terminal.until(r" 1 H100.*×2.*\n 1\.0 ├ 3g\.\d+gb.*\n 1\.1 └ 1g\.\d+gb.*\n +2 H100")


def test_partitions_fold_where_they_would_crowd_out_the_rest(tree, terminal, nvml):
    add_nvidia_server(tree)
    nvml.set(instances="1,1,1,1,1,1,1")
    terminal.start()
    terminal.until(r"0\.6 └", r" 7 H100.*×7", without=r"7\.0 ├")
    terminal.press("End")
    terminal.until(r"7\.6 └", without=r"0\.0 ├")


def test_72_devices_fit_the_smallest_screen(tree, terminal):
    add_radeons(tree, 72)
    terminal.start()
    terminal.until("72 devices", *(rf"[ ▸]{index} [■▪·]+ +{index}%" for index in range(72)))
    terminal.press("End")
    terminal.until(r"▸71 .* 71% .* 56°C")
    terminal.press("g")
    terminal.until(r"^ 70 .* 70% .*\n▸71 ", without=" 0% ")
    for key, wanted in (("2", r"page (\d+) of \1"), ("4", r"▸ 71 .* X")):
        terminal.press(key)
        terminal.until(wanted)
    terminal.quit()


@pytest.mark.parametrize("seed, machine", enumerate([None, "demo:sick", "demo:mi300x"]))
def test_any_keys_at_any_size(tree, terminal, seed, machine):
    add_radeons(tree, 72)
    terminal.start(*FAST, machine=machine)
    terminal.until("devices  util")
    choose = random.Random(seed)
    keys = [*"12345?/srkmgp+é", *"Up Down Left Right PPage NPage Home End Tab BSpace".split()]
    for _ in range(150):
        terminal.resize(choose.randint(30, 200), choose.randint(5, 60))
        terminal.press(*choose.choices(keys, k=4), "Enter", choose.choice("12345"))
    terminal.resize(80, 24)
    terminal.press("1")
    terminal.until(r"NAME +UTIL", r"\A(.*\n){23}.*q quit")
    terminal.quit()


def test_zero_unknown_asleep_and_lost_all_differ(tree, terminal):
    cards = add_radeons(tree, 5)
    write(cards[1], {"gpu_busy_percent": None})
    write(cards[2], {"gpu_busy_percent": "nonsense"})
    write(cards[3], {"power/runtime_status": "suspended"})
    terminal.start(*FAST, NO_COLOR="1")
    terminal.until("5 devices")
    tree.unplug(cards[4])
    terminal.until(r"^.0 .* ·+ +0% ", r"^.1 [^%]* -  ", r"^.2 [^%]* unknown  ",
                   r"^.3 .* asleep +asleep +asleep +z +z +asleep",
                   r"^.4 .* lost +lost +lost +x +x +lost", r"util 0% \(1/5\)", "1 unwell")


def test_a_capture_goes_stale_after_its_end(tree, accelctl, terminal, tmp_path):
    add_radeon(tree)
    accelctl.run("capture", "--output", tmp_path / "capture", "--count", 2)
    terminal.start(*FAST, machine=tmp_path / "capture")
    terminal.until("REPLAY", r"□·* \(37%\)", r"\(56°C\)", "×××")
    terminal.press("5")
    terminal.until(r"utilization_percent +37% +stale .* kernel")


def test_health_and_throttling_are_explained(terminal):
    terminal.start(*FAST, machine="demo:sick")
    terminal.until("↓thermal", "degraded", "! .*GPU is lost")
    terminal.press("Home", "Down", "Down", "Enter")
    terminal.until("because +a memory row awaits remapping")


def test_details_have_every_field_with_its_status_and_source(tree, accelctl, terminal, nvml):
    add_nvidia_server(tree)
    metrics = accelctl.json("sample", "--fields", "all")["devices"][1]["metrics"]
    assert {metric["status"] for metric in metrics.values()} >= {"fresh", "unsupported"}
    terminal.resize(130, 60)
    terminal.start()
    terminal.until("8 devices")
    terminal.press("Down", "Enter")
    terminal.until("pci +0000:2a:00.0", r"nvml +ok",
                   *(rf"^ {name} .* {metric['status']} +{metric['source'] or '-'}"
                     for name, metric in metrics.items()))


def test_topology(terminal):
    terminal.start("--devices", "1,5", machine="demo:h100")
    terminal.until("2 devices")
    terminal.press("4", "Down")
    terminal.until(r"1 H100.* X +NV18", r"5 H100.* NV18 +X", "From 5 .* NUMA 1",
                   "NV18 +to 1 device: nvlink, switched", "PIX +to RDMA mlx5_5")


def test_processes_sort_and_filter(terminal, busy_server):
    terminal.start(*FAST)
    terminal.until(r"0 +300 +ada +77 +30% +2\.0G +python train\.py", in_order(300, 100, 200))
    for keys, order in ((["3", "s"], (300, 200, 100)), (["s"], (100, 300, 200)),
                        (["r"], (300, 100, 200)), (["s"], (100, 200, 300))):
        terminal.press(*keys)
        terminal.until(in_order(*order))
    terminal.press("/", "BOq", "BSpace", "Enter")
    terminal.until("1 of 3 match 'BO'", " 100  bob", without=" 300  ")
    terminal.press("Escape")
    terminal.until(in_order(100, 200, 300))
    terminal.quit()


def test_the_cursor_stays_on_its_process(terminal, busy_server, nvml):
    terminal.start(*FAST)
    terminal.until("train.py")
    terminal.press("3", "s", "Down")
    terminal.until(in_order(300, 200, 100), "^▸ +2 +200")
    nvml.set(2, compute="200:-1:1")
    terminal.until(in_order(300, 100, 200), "^▸ +2 +200")


def test_only_the_chosen_devices_processes_are_listed(terminal, busy_server):
    terminal.start("--devices", 1)
    terminal.until(" 100  bob", without="train.py")


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_names_cannot_steer_the_terminal(tree, terminal, nvml, locale):
    add_nvidia_server(tree)
    add_process(tree, 300, "a\x1b[2Jb", nvidia_nodes(0),
                ["start\x1b]2;taken\x07\x9b2J\u202e\r\n%s%n漢字", "end"])
    nvml.set(0, compute="300:1")
    terminal.resize(100, 24)
    terminal.start(LC_ALL=locale)
    screen = terminal.until(r"300 .*start.*\]2;taken.*2J.*%s%n.* end", "8 devices")
    assert "\u202e" not in screen and ("漢字" in screen) == (locale != "C")
    assert "taken" not in terminal.tmux("display", "-p", "#{pane_title}")


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "vt100"}])
def test_without_colour_or_utf8(terminal, env):
    terminal.start(*FAST, machine="demo:sick", LC_ALL="C", **env)
    terminal.until(r"^>0 .* #+:?\.* +\d+%", r"\*thermal")
    for key, title in {**VIEWS, "?": "Marks"}.items():
        terminal.press(key)
        assert terminal.until(rf"\A.*\n(.*\n)+?.*{title}").isascii()
        assert not re.search(r"[\[;][34][0-8][;m]", terminal.text("-e"))
    terminal.quit()


def test_pause(tree, terminal):
    card = add_radeon(tree)
    terminal.start(*FAST)
    terminal.until("37%")
    terminal.press("p")
    terminal.until("PAUSED")
    write(card, {"gpu_busy_percent": 88})

    # The topology is read meanwhile, so the thread that reads has had its chance.
    terminal.press("4")
    terminal.until("From 0")
    terminal.press("1")
    terminal.until("37%", without="88%")
    terminal.press("p")
    terminal.until("88%", without="PAUSED")


@pytest.mark.parametrize("isolation", ["all", "none"])
def test_keys_answer_while_the_first_listing_hangs(tree, accelctl, terminal, nvml, isolation):
    add_nvidia_server(tree)
    nvml.set(nvmlInit_v2="hang")
    terminal.start("--timeout", 3600, "--isolation", isolation)
    wait_for(lambda: "nvmlInit_v2" in nvml.functions())
    terminal.until("Looking for devices", "no reading for")
    terminal.press(*"2345skrmg/", "Enter", "Down", "Enter", "?")
    terminal.until("Marks")
    terminal.quit()
    wait_for(lambda: not workers_of(accelctl))


def test_readings_turn_stale_while_a_driver_hangs(tree, terminal, nvml):
    add_nvidia_server(tree)
    terminal.start(*FAST, "--timeout", 3600)
    terminal.until(" 34°C")
    nvml.set(3, nvmlDeviceGetUtilizationRates="hang")
    terminal.until(r"\(34°C\)", "no reading for", without="accelctl:")
    terminal.press("Down")
    terminal.until("^▸1 ")
    nvml.set(3, nvmlDeviceGetUtilizationRates=None)
    terminal.until(" 34°C", without="no reading for")
    terminal.quit()


def test_a_device_that_misses_its_deadline(tree, terminal, nvml):
    add_nvidia_server(tree)
    nvml.set(3, nvmlDeviceGetUtilizationRates="hang")
    terminal.start(*FAST, "--timeout", 1, "--strict", "--verbose")
    terminal.until(r"^ 3 .* no answer .* unresponsive", r"^ 4 .* 34°C", without="accelctl:")
    terminal.press("q")
    assert terminal.status() == 1


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "ABRT", "SEGV", "USR1"])
def test_a_fatal_signal_restores_the_terminal(terminal, name):
    terminal.start(machine="demo:h100", ASAN_OPTIONS="handle_segv=0", TSAN_OPTIONS="handle_segv=0")
    terminal.until("SIMULATED")
    assert not terminal.is_restored()
    os.kill(terminal.pid(), signal.Signals[f"SIG{name}"])
    assert terminal.status() == 128 + signal.Signals[f"SIG{name}"]


def test_ctrl_z(terminal):
    terminal.start(machine="demo:h100")
    terminal.until("SIMULATED")
    for _ in range(2):
        terminal.press("C-z")
        wait_for(terminal.is_restored)
        terminal.until(r"Stopped.*\nready> *\n*\Z")
        terminal.resize(110, 30)
        terminal.press("fg", "Enter")
        terminal.until(r"\A accelctl top .*SIMULATED", r"\A(.*\n){29}.*q quit")
        terminal.press("?")
        terminal.until("Marks")
        terminal.press("?")
        terminal.until("NAME")
    terminal.quit()


def test_it_ends_with_its_terminal_even_if_hangups_are_ignored(terminal):
    terminal.start(machine="demo:h100", under=["sh", "-c", 'trap "" HUP; exec "$@"', "sh"])
    terminal.until("SIMULATED")
    terminal.tmux("new-window", "sh")
    terminal.tmux("kill-window", "-t", ":0")
    wait_for(lambda: not is_running(Path(f"/proc/{terminal.pid()}")))


def test_a_machine_on_standard_input(terminal, tmp_path):
    write(tmp_path, {"saved": "index, name, utilization.gpu [%]\n0, Tesla T4, 42 %"})
    terminal.start(machine="-", redirect="<saved")
    terminal.until("standard input", r"T4 .*42%")
    terminal.quit()


def test_no_devices(terminal):
    terminal.start()
    terminal.until("No GPUs or other accelerators")
    terminal.press(*"2345k", "Down", "Enter")
    terminal.quit()


@pytest.mark.parametrize("words, env, status, message", [
    (["--devices", 9], {}, 1, "accelctl: .*'9'"),
    (["--machine", "missing"], {}, 2, "accelctl: .*missing"),
    (["--json"], {}, 2, "has no --json"),
    (["--interval", 0], {}, 2, "at least 0.01"),
    ([], {"TERM": "dumb"}, 1, "cannot draw on a terminal of type 'dumb'"),
    ([], {"TERM": "nonesuch"}, 1, "cannot draw on a terminal of type 'nonesuch'")])
def test_a_refusal_stays_on_the_screen(tree, terminal, words, env, status, message):
    add_radeon(tree)
    terminal.start(*words, **env)
    assert terminal.status() == status
    terminal.until(message)


def test_without_a_terminal(accelctl):
    require((BUILD / "accelctl-top").exists(), "ncursesw")
    done = accelctl.run("top", status=1)
    assert "needs a terminal" in done.stderr and "accelctl sample" in done.stderr
    assert not done.stdout
    assert "Filter processes" in accelctl.run("top", "--help").stdout


# It starts a child that holds the node and notes its signals, and then becomes the command.
WITH_HOLDER = """
import os, signal, sys
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
if os.fork():
    os.execv(sys.argv[2], sys.argv[2:])
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGINT, signal.SIGUSR2})
os.open(sys.argv[1], os.O_PATH)
with open("holder", "w", buffering=1) as log:
    print(os.getpid(), file=log)
    while (number := signal.sigwait({signal.SIGTERM, signal.SIGINT, signal.SIGUSR2})) != 12:
        print(number.name, file=log)
"""


class Holder:
    def __init__(self, terminal):
        self.log = terminal.directory / "holder"
        wait_for(lambda: read_or_empty(self.log))
        self.pid = int(self.log.read_text())

    def signals(self):
        return self.log.read_text().split()[1:]

    def end(self):
        os.kill(self.pid, signal.SIGUSR2)
        wait_for(lambda: not Path(f"/proc/{self.pid}").exists())


def await_a_later_list(terminal, row):
    """A process is refused until a list has been read a clock tick after its start."""
    for _ in range(2):
        terminal.until(without=re.escape(terminal.until(row).splitlines()[0]))


@pytest.fixture
def holder(tree, accelctl, terminal):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    accelctl.use_sources("kernel")
    terminal.start(*FAST, under=[sys.executable, "-c", WITH_HOLDER, RENDER], LD_PRELOAD="")
    holder = Holder(terminal)
    terminal.until("1 device")
    terminal.press("/", str(holder.pid), "Enter")
    await_a_later_list(terminal, rf"^▸ +0 +{holder.pid} ")
    return holder


def test_a_signal_is_sent_only_when_confirmed(terminal, holder):
    for answer in ("n", "Enter", "Escape"):
        terminal.press("k")
        terminal.until(f"Send SIGTERM to {holder.pid} ")
        terminal.press(answer)
        terminal.until("No signal was sent: cancelled")
    terminal.press("k", "Right")
    terminal.until(f"Send SIGINT to {holder.pid} ")
    terminal.press("y")
    terminal.until(f"Sent SIGINT to {holder.pid}")
    wait_for(holder.signals)
    assert holder.signals() == ["SIGINT"]
    holder.end()
    terminal.quit()


def test_a_process_that_ends_before_the_confirmation(terminal, holder):
    terminal.press("k")
    terminal.until(f"Send SIGTERM to {holder.pid} ")
    holder.end()
    terminal.press("y")
    terminal.until("No signal was sent: it has ended")


def test_a_process_that_has_ended_since_the_pause(terminal, holder):
    terminal.press("p")
    terminal.until("PAUSED")
    holder.end()
    terminal.press("k")
    terminal.until("No signal was sent: it has ended")


# The first process of a PID namespace. Told to, it replaces a holder by another with the same PID.
REUSER = """
import os, subprocess, sys
def start():
    with open("/proc/sys/kernel/ns_last_pid", "w") as last:
        last.write("4999")
    with open(sys.argv[1]) as node:
        return subprocess.Popen(["sleep", "600"], stdin=node)
first = start()
top = subprocess.Popen(sys.argv[2:])
open("go").close()
first.kill()
first.wait()
second = start()
with open("reused", "w") as reused:
    print(first.pid, second.pid, file=reused)
sys.exit(top.wait() or second.poll() is not None)
"""


@pytest.mark.parametrize("before, after, refusal", [
    ("p", "k", "the process with that PID is newer than this list"), ("k", "y", "it has ended")])
def test_a_reused_pid_gets_no_signal(tree, accelctl, terminal, tmp_path, before, after, refusal):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    accelctl.use_sources("kernel")
    accelctl.prefix += ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
    trial = [*accelctl.prefix, "sh", "-c", "echo 4999 >/proc/sys/kernel/ns_last_pid"]
    require(subprocess.run(trial).returncode == 0, "PID namespaces")
    os.mkfifo(tmp_path / "go")
    terminal.start(*FAST, under=[sys.executable, "-c", REUSER, RENDER], LD_PRELOAD="")
    terminal.until("1 device")
    terminal.press("3")
    await_a_later_list(terminal, r"^▸ +0 +5000 .*sleep")
    terminal.press(before)
    terminal.until("PAUSED|Send SIGTERM to 5000 ")
    (tmp_path / "go").write_text("")
    wait_for(lambda: read_or_empty(tmp_path / "reused") == b"5000 5000\n")
    terminal.press(after)
    terminal.until(f"No signal was sent: {refusal}")
    terminal.quit()


def test_no_signal_goes_to_another_machines_pid(terminal, busy_server):
    terminal.start()
    terminal.until("train.py")
    terminal.press("3", "k")
    terminal.until("No signal was sent: these processes are not of this machine")
