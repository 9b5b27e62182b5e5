"""--base: a crash that was there before the change does not fail the run."""
import json
import os
import subprocess

from harness import (ROOT, default_kernel, faulty, fuzz, generic_kernel, long, main, refused,
                     report, rows, trapline, write)
from pump import PATCH, pump, pump_before, seeds

OLD, NEW = "WARNING in pump_old_fault", "WARNING in pump_new_fault"


def verdicts(result):
    return {crash["title"]: crash["on_base"] for crash in result["crashes"]}


def test_old_and_new_crash_of_a_module():
    options = [*pump(), "--focus", PATCH, "--base", pump_before(), "--stop-on-crash"]
    done = trapline("fuzz", *options, *seeds("OLD_FAULT"), "-N", 3000)
    assert verdicts(report()) == {OLD: True} and report()["calls"] >= 3000, "it stopped early"
    assert OLD in done.stdout.partition("the base has too")[2]

    # Only the new crash can end this run.
    assert verdicts(fuzz(*options, *seeds("NEW_FAULT"), status=1)) == {OLD: True, NEW: False}
    first, second = trapline("report").stdout.split("the base has too")
    assert NEW in first and "not on the base" in first and OLD in second and OLD not in first

    # The module that has the patch is never part of the base, where it would excuse its own faults.
    options = [*pump(), *seeds(), "--focus", PATCH, "-N", 300, "--json"]
    for base, words in {default_kernel(): "so the base goes without it",
                        pump()[2]: "is the one that has the patch"}.items():
        done = trapline("fuzz", *options, "--base", base, status=1)
        assert verdicts(json.loads(done.stdout)) == {OLD: None, NEW: None} and words in done.stderr

    done = trapline("fuzz", *pump(), *seeds(), "-N", 300, "--base", default_kernel())
    assert verdicts(report()) == {OLD: True, NEW: True} and "will have every crash" in done.stderr
    assert verdicts(fuzz(*pump(), *seeds(), "-N", 300, status=1)) == {OLD: None, NEW: None}


def test_crash_with_no_reproducer_fails_the_run():
    result = fuzz(*pump(), *seeds("OLD_FAULT"), "--base", pump_before(), "--no-repro",
                  "--stop-on-crash", status=1)
    assert verdicts(result) == {OLD: None}


def test_crash_as_a_module_loads():
    options = [default_kernel(), *faulty(), "-c", "*faulty,*FAULTY_ARM", "-N", 300, "--append",
               "faulty.warns=1"]
    assert list(verdicts(fuzz(*options, "--base", "driver/faulty.ko")).values()) == [True]


@long
def test_base_that_cannot_load_the_module():
    done = trapline("fuzz", *pump(), *seeds("OLD_FAULT"), "--base", generic_kernel(), "-N", 300,
                    status=1)
    assert verdicts(report()) == {OLD: None} and "the base cannot be used" in done.stderr
    assert "no verdict from the base: " in done.stdout


@long
def test_ci_job_with_a_base():
    done = subprocess.run(
        [ROOT / "examples/ci/fuzz-patch", default_kernel(), PATCH, "kept", *pump()[1:],
         *seeds("OLD_FAULT"), "--base", pump_before(), "-N", "3000"], text=True,
        env={**os.environ, "GITHUB_ACTIONS": "true"}, stdout=subprocess.PIPE)
    assert done.returncode == 0 and f"\n::notice title=trapline%3A {OLD}::" in done.stdout
    assert "\n::warning file=pump.c," in done.stdout and "::error" not in done.stdout


@rows({
    "missing": (lambda: "nowhere", ["--base: ", "nowhere: No such file"]),
    "two kernels": (lambda: "a,b", ["only one kernel"]),
    "no module": (lambda: write("text.ko", "text"), ["text.ko", "kernel module"]),
    "another module": (lambda: faulty()[1], ["faulty", "does not load"]),
    "one module twice": (lambda: f"{pump_before()},{pump()[2]}", ["only one file", "pump"]),
})
def test_refused(base, words):
    refused("fuzz", *pump(), "--base", base(), "-N", 10, saying=words)
    assert not os.path.exists("trapline.out")


main(globals())
