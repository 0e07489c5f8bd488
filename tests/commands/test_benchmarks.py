"""The benchmarks' runner, with stand-ins for the benchmarks."""

import importlib
import subprocess
import sys

import pytest

from support.product import BUILD, SOURCE


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "bench")
    return importlib.import_module("run")


def test_a_failure_is_reported_and_the_others_still_run(bench, capsys):
    def crashes(_):
        bench.compare(bench.Command(["false"]))

    def meets(_):
        return [bench.report("the last one", "", 1, "<= 2")]

    assert bench.run_benchmarks({"first": crashes, "second": lambda _: [True, False],
                                 "third": meets}) == 1
    out, err = capsys.readouterr()
    assert "first: FAILED" in out and "the last one" in out and "false failed" in err
    assert out.endswith("Missed a target: second\nFailed: first\n")
    assert bench.run_benchmarks({"first": crashes}) == 1
    assert bench.run_benchmarks({"third": meets}) == 0


def test_what_sets_a_command_up_is_not_measured():
    """The shell that mounts a machine leaves its children's use to the program that it execs."""
    script = '"$1" -c "b\'x\' * 2**27"; exec "$2" true'
    figures = subprocess.check_output(["sh", "-c", script, "sh", sys.executable,
                                       BUILD / "bench/measure"])
    assert 0 < int(figures.split()[2]) < 2**16


def test_a_target_that_may_be_missed_still_shows_as_missed(bench, capsys):
    assert bench.report("out of reach", "", 3, "<= 2", may_miss=True)
    assert "MISSED" in capsys.readouterr().out
    assert not bench.report("within reach", "", 3, "<= 2")
