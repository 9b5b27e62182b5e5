"""A kernel that makes checks itself, with fault injection and kmemleak."""
import functools
import subprocess
from pathlib import Path

from harness import (PRACTICE, ROOT, SOUND_CALLS, calls_of, default_kernel, fuzz, main,
                     mended_practice, practice, refused, trapline, write)
from hoarding import hoard, using


@functools.cache
def kernel():
    return Path(subprocess.check_output(
        [ROOT / "tools/build-kcov-kernel", ROOT / "tests/samples/faults.config"],
        text=True).strip())


def find(where, modules, command, check):
    [crash] = fuzz(where, *modules, "-c", f"openat$practice,ioctl$PRACTICE_{command}", "--checks",
                   check, "--stop-on-crash", "-t", 600, status=1, timeout=660)["crashes"]
    assert crash["reproduced"], crash
    return crash["title"], Path(crash["dir"])


def test_fault_injection():
    program = write("pipes.prog", "pipe2() (fail_nth: 1)\npipe2()\n")
    failed, spared = trapline("run", program, kernel()).stdout.splitlines()
    assert "# = -1 E" in failed and spared.endswith("# = 0"), (failed, spared)
    strategies = fuzz(kernel(), "-g", "pipes,files", SOUND_CALLS, "-N", 40000)["strategies"]
    assert any(entry["name"] == "faults" and entry["edges"] for entry in strategies), strategies


def test_allocation_that_the_emulator_failed_is_found_again_by_failslab():
    title, folder = find(default_kernel(), practice(), "CLIP", "allocations")
    assert "inject_begin(1 + others)" in (folder / "repro.c").read_text()
    program = folder / "repro.prog"
    write(program, program.read_text().replace("fail_nth: 1", "fail_nth: 7"))
    shown = trapline("repro", folder, kernel(), *practice(kernel()), "--runs", 1, status=1).stdout
    assert shown.startswith(f"crash: {title}\n"), shown


def test_allocation_of_another_task_is_beyond_failslab():
    seed = write("seed.prog", using("delegate").rstrip() + " (fail_nth: 1)\n")
    [crash] = fuzz(*hoard(), "-c", "getpid", "--seeds", seed, "--checks", "allocations",
                   "--stop-on-crash", "-t", 120, status=1)["crashes"]
    assert crash["title"] == "NULL pointer dereference in hoard_be_careless" and crash["reproduced"]
    assert "fail-nth misses it" in Path(crash["dir"], "repro.c").read_text().partition("*/")[0]
    refused("repro", crash["dir"], *hoard(kernel()), "--runs", 1, status=3,
            saying=["outside the calling task"])


def test_kmemleak_finds_a_leak():
    title, folder = find(kernel(), practice(kernel()), "BLOT", "leaks")
    assert title == "memory leak in practice_blot" and len(calls_of(folder)) == 3
    assert "kmemleak found that" in (folder / "report").read_text()
    assert "repro.c crashed 3 of 3" in (folder / "repro.log").read_text()
    trapline("repro", folder, "--runs", 1, status=1)
    trapline("repro", folder, "--module", mended_practice(kernel()), "--runs", 1)


def test_short_run_ends_with_a_scan():
    [crash] = fuzz(kernel(), *practice(kernel()), "-c", "getpid", "--checks", "leaks", "-N", 20,
                   "--seeds", PRACTICE / "answers/early-return.prog", "--no-repro",
                   status=1)["crashes"]
    assert crash["title"] == "memory leak in practice_sharpen"


def test_what_the_heap_check_keeps_from_reuse_is_no_leak():
    fuzz(kernel(), "--module", mended_practice(kernel()), "--catalog", PRACTICE / "practice.txt",
         "-g", "practice", "--checks", "leaks", "-t", 20)


def test_emulator_stands_in_if_kmemleak_is_off():
    program = (PRACTICE / "answers/early-return.prog").read_text().replace("# repeat", "#")
    shown = trapline("run", write("leak.prog", f"# program\n{program}" * 20), kernel(),
                     *practice(kernel()), "--checks", "leaks", "--append", "kmemleak=off",
                     status=1).stdout
    assert "Each repeat of the program loses more" in shown, shown


main(globals())
