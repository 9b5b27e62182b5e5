"""Crashes that take minutes to reproduce, or to give up on."""
from pathlib import Path

from harness import (OPEN_FAULTY, PRACTICE, default_kernel, faulty, fuzz, main, practice, rows,
                     trapline, write)


@rows({"race": ("race", "# repeat: "), "delayed": ("delayed", "# wait: ")})
def test_timing_is_found(name, setting):
    answer = (PRACTICE / f"answers/{name}.prog").read_text()
    seeds = write("seeds.prog", "# program\n".join([answer] * (200 if name == "race" else 1)))
    [crash] = fuzz(default_kernel(), *practice(), "--seeds", seeds, "-c", "getpid",
                   "--stop-on-crash", status=1, timeout=900)["crashes"]
    assert setting in Path(crash["dir"], "repro.prog").read_text()
    for form in ([], ["--c"]):
        assert crash["title"] in trapline("repro", crash["dir"], *form, status=1).stdout


def test_hang_is_reproduced():
    seed = write("hang.prog", OPEN_FAULTY + "getpid()\nioctl$FAULTY_STICK(r0)\n")
    [crash] = fuzz(default_kernel(), *faulty(), "--seeds", seed, "-c", "getpid", "--stop-on-crash",
                   status=1, timeout=900)["crashes"]
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


def test_crash_that_will_not_reproduce_is_kept():
    options = [default_kernel(), *faulty(), "-c", "getpid", "-N", 10]
    seed = write("warn.prog", OPEN_FAULTY + "ioctl$FAULTY_WARN(r0)\n")
    [crash] = fuzz(*options, "--seeds", seed, "--no-repro", status=1)["crashes"]
    write(Path(crash["dir"], "recent.prog"), "getpid()\n# program\ngetuid()\n")
    [crash] = fuzz(*options, status=3, timeout=900)["crashes"]
    assert crash["count"] == 1 and not crash["reproduced"]
    log = Path(crash["dir"], "repro.log").read_text()
    assert log.startswith("not reproduced") and "again and again for 30 s" in log
    assert "not reproduce" in trapline("repro", crash["dir"], "--runs", 1, status=3).stderr

    # A later strike brings new evidence.
    assert fuzz(*options, "--seeds", seed, status=1)["crashes"][0]["reproduced"]


main(globals())
