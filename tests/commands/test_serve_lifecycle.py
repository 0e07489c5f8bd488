"""How 'serve' starts and ends, and what it says while a driver hangs."""

import signal
import subprocess

import pytest

from support.exporter import LOOPBACK, Metrics, serve
from support.processes import wait_for, workers_of
from support.tree import add_nvidia, add_radeon, nvidia_uuid

READ = "nvmlDeviceGetUtilizationRates"
FREE_PORT = ("--listen", f"{LOOPBACK}:0")


@pytest.fixture
def gpus(tree, nvml):
    add_nvidia(tree, 0)
    add_nvidia(tree, 1)
    nvml.set(count=2)
    return nvml


def nvml_is(state):
    return lambda metrics: metrics.holding("state", "accel_source_state", source="nvml") == state


def test_the_port_opens_before_the_library_has_started(accelctl, gpus):
    gpus.set(nvmlInit_v2="hang")
    with serve(accelctl) as exporter:
        wait_for(lambda: "nvmlInit_v2" in gpus.functions())
        metrics = exporter.scrape()
        assert metrics.state == "starting" and not metrics.find("accel_devices")
        assert exporter.get("/healthz") == (503, "starting\n")
        gpus.set(nvmlInit_v2=None)
        assert len(exporter.sampled().find("accel_power_watts")) == 2
        assert exporter.get("/healthz") == (200, "ok\n")


def test_a_hung_device_shows_as_series_and_spares_the_others(accelctl, gpus):
    with serve(accelctl, "--timeout", 1) as exporter:
        exporter.sampled(nvml_is("ok"))
        gpus.set(1, **{READ: "hang"})
        hung = exporter.sampled(nvml_is("hung"))
        assert hung.holding("state", "accel_device_state", id=nvidia_uuid(1)) == "unresponsive"
        assert list(hung.by("id", "accel_utilization_ratio")) == [nvidia_uuid(0)]
        assert hung.value("accel_problems") >= 1 and READ in exporter.log()
        gpus.set(1, **{READ: None})
        exporter.sampled(lambda metrics: len(metrics.find("accel_utilization_ratio")) == 2)


def test_a_stuck_sampler_withdraws_its_readings(accelctl, gpus, tmp_path):
    file = tmp_path / "accel.prom"
    with serve(accelctl, "--isolation", "none", "--timeout", 0.1, "--dcgm-names", "--textfile",
               file) as exporter:
        exporter.sampled()
        gpus.set(0, **{READ: "hang"})
        wait_for(lambda: file.exists() and Metrics(file.read_text()).state == "stuck")
        for stuck in (exporter.scrape(), Metrics(file.read_text())):
            assert stuck.state == "stuck" and len(stuck.find("accel_device_info")) == 2
            assert not {"accel_power_watts", "accel_device_health", "accel_source_state",
                        "DCGM_FI_DEV_GPU_TEMP"} & stuck.types.keys()
        assert exporter.get("/healthz") == (503, "stuck\n")
        gpus.set(0, **{READ: None})
        assert exporter.sampled().find("accel_power_watts")


@pytest.mark.parametrize("isolation", ["all", "none"])
@pytest.mark.parametrize("function", ["nvmlInit_v2", READ])
def test_sigterm_ends_it_while_a_driver_hangs(accelctl, gpus, isolation, function):
    gpus.set(**{function: "hang"})
    with serve(accelctl, "--isolation", isolation, "--timeout", 3600):
        wait_for(lambda: function in gpus.functions())
    wait_for(lambda: not workers_of(accelctl))


def test_sighup_lets_go_of_the_drivers_until_sigusr1(accelctl, gpus):
    with serve(accelctl, "--release-for", 3600) as exporter:
        assert not exporter.sampled().find("accel_partition_info")
        assert workers_of(accelctl, "nvml")
        exporter.process.send_signal(signal.SIGHUP)
        released = exporter.until(lambda metrics: metrics.state == "released")
        wait_for(lambda: not workers_of(accelctl) and "for 3600 s" in exporter.log())
        assert not released.find("accel_power_watts") and exporter.get("/healthz")[0] == 200
        gpus.set(1, instances="3,1")
        exporter.process.send_signal(signal.SIGUSR1)
        assert len(exporter.sampled().find("accel_partition_info")) == 2
        exporter.process.send_signal(signal.SIGHUP)
        exporter.until(lambda metrics: metrics.state == "released")


def test_a_release_ends_by_itself_and_a_failure_after_it_passes(tree, accelctl, tmp_path):
    add_radeon(tree)
    with serve(accelctl, "--release-for", 0.1) as exporter:
        exporter.sampled()
        tree.root.rename(tmp_path / "away")
        exporter.process.send_signal(signal.SIGHUP)
        assert not exporter.until(lambda m: m.state == "failed").find("accel_power_watts")
        (tmp_path / "away").rename(tree.root)
        assert exporter.sampled().find("accel_power_watts")
        assert exporter.log().count("cannot describe the machine") == 1


def test_a_machine_on_standard_input_outlives_sighup(accelctl):
    with serve(accelctl.elsewhere("-"), stdin=subprocess.PIPE) as exporter:
        assert exporter.scrape().state == "starting"
        exporter.process.stdin.write(b"index, name, power.draw [W]\n0, NVIDIA T4, 31.5 W\n")
        exporter.process.stdin.close()
        exporter.sampled()
        exporter.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "has no driver to release" in exporter.log())
        assert exporter.sampled().value("accel_power_watts") == 31.5


def test_the_textfile_is_always_whole_and_ends_with_no_readings(tree, accelctl, tmp_path):
    add_radeon(tree)
    file = tmp_path / "collected/accel.prom"
    file.parent.mkdir()
    with serve(accelctl, "--textfile", file, "--interval", 0.01, listens=False) as exporter:
        def has_many_samples():
            metrics = Metrics(file.read_text())
            assert metrics.state != "sampling" or metrics.find("accel_usage_estimated")
            return metrics.value("accel_samples_total") > 30

        wait_for(file.exists)
        wait_for(has_many_samples)
        assert "serving" not in exporter.log()
    last = Metrics(file.read_text())
    assert last.state == "stopped" and not last.find("accel_power_watts")
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("words, status, message", [
    *((["--listen", text], 2, f"not '{text}'") for text in (
        "9400", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "::1:0", "[:0", "")),
    (["--interval", 0], 2, "at least 0.01"),
    (["--release-for", "soon"], 2, "--release-for takes seconds"),
    (["--client-timeout", 0], 2, "--client-timeout takes seconds"),
    (["--fields", "name"], 2, "only readings here, not 'name'"),
    (["--json"], 2, "has no --json"),
    (["--machine", "demo:none"], 2, "no such demo"),
    (["--devices", "7"], 1, "7"),
    (["--textfile", "/"], 1, "not a regular file"),
    (["--textfile", "/no/such/accel.prom"], 1, "No such file"),
])
def test_bad_usage(accelctl, words, status, message):
    done = accelctl.run("serve", *FREE_PORT, *words, status=status)
    assert message in done.stderr.splitlines()[-1]


def test_a_failed_selector_comes_with_the_problem_behind_it(accelctl, gpus):
    gpus.set(nvmlInit_v2=999)
    done = accelctl.run("serve", *FREE_PORT, "--devices", "nvml:0", status=1)
    _, cause, failure = done.stderr.splitlines()
    assert cause.startswith("accelctl: nvml: ") and "no device matches" in failure


def test_a_port_that_is_taken(accelctl):
    with serve(accelctl) as exporter:
        done = accelctl.run("serve", "--listen", f"localhost:{exporter.port}", status=1)
    assert "already in use" in done.stderr


def test_help(accelctl):
    assert "Default: 127.0.0.1:9400" in accelctl.run("serve", "--help").stdout
