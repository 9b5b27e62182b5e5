"""The checks on the chosen code: heap, allocations, leaks and races."""
import csv
import json
import re
import shutil
from pathlib import Path

from harness import (PRACTICE, ROOT, calls_of, default_kernel, fuzz, long, main, mended_practice,
                     practice, refused, rows, run_programs, trapline, write)
from hoarding import USES, hoard, using

FAULTS = {row["name"]: row for row in csv.DictReader(
    (PRACTICE / "faults.tsv").read_text().splitlines(), delimiter="\t")}


def run(text, *options, status):
    return trapline("run", write("test.prog", text), *options, status=status).stdout


@rows({
    "past an object of a cache": ("past_cache", "out-of-bounds Read in", "0 bytes past the end"),
    "freed to a cache": long(("freed_in_cache", "use-after-free Write in", "Freed by")),
    "freed and reused": ("freed_and_reused", "use-after-free Read in", "32 bytes from the start"),
    "before the start": long(("before_start", "out-of-bounds Read in", "4 bytes before the start")),
    "past whole pages": long(("past_pages", "out-of-bounds Write in", "object of 20481 bytes")),
    "past vmalloc": long(("past_vmalloc", "out-of-bounds Read in", "object of 100 bytes")),
    "memcpy": ("long_memcpy", "out-of-bounds Write in", "Write of size 21"),
    "strlen": long(("no_terminator", "out-of-bounds Read in", "Instruction: strlen")),
    "sprintf": long(("long_sprintf", "out-of-bounds Write in", "Instruction: vsnprintf")),
    "strscpy": long(("long_strscpy", "out-of-bounds Write in", "strscpy+")),
    "free of the middle": ("free_middle", "invalid-free in", "8 bytes from the start"),
    "free of a variable": long(("free_static", "invalid-free in", "No allocator")),
    "double free": long(("free_twice", "double-free in", "Freed by")),
    "write by other code": long(("lend_freed", "write to memory that was freed in", "Other code")),
})
def test_heap_fault(use, kind, detail):
    shown = run(using(use), *hoard(), status=1)
    assert f"crash: heap: {kind} hoard_{use}\n" in shown and detail in shown, shown
    assert use == "free_static" or re.search(r"Allocated by:\n(.*\n){0,9}.* hoard\.c:\d", shown)


def test_sound_uses_are_no_finding_and_none_turns_the_checks_off():
    sound = using(*USES[USES.index("type_safe"):])
    run(f"# program\n{sound}" * 40, *hoard(), "--checks", "leaks", status=0)
    run(using("freed_and_reused"), *hoard(), "--checks", "none", status=0)


@rows({"an object that points to itself": ("lose_ring",), "a page": ("lose_page",),
       "a parent, and not of its child": ("lose_parent",),
       "a compound page": long(("lose_folio",))})
def test_leak_of(use):
    shown = run(f"# program\n{using(use)}" * 40, *hoard(), "--checks", "leaks", status=1)
    assert f"crash: memory leak in hoard_{use}\n" in shown, shown


@long
def test_known_leak_does_not_eat_the_run():
    result = fuzz(default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_BLOT",
                  "--checks", "leaks", "--no-repro", "-N", 20000, status=1)
    assert [(crash["title"], crash["count"]) for crash in result["crashes"]] == [
        ("memory leak in practice_blot", 1)]


@long
@rows({"leak": ("overwritten",), "heap": ("stale-read",)})
def test_another_finding_does_not_keep_a_crash_from_its_reproducer(other):
    options = [default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_SHARPEN",
               "--checks", "leaks", "--stop-on-crash"]
    fault, noise = ((PRACTICE / f"answers/{name}.prog").read_text().replace("# repeat", "#")
                    for name in ("early-return", other))
    crash = Path(fuzz(*options, "--no-repro", status=1)["crashes"][0]["dir"])
    write(crash / "recent.prog", "# program\n" + noise + fault.replace("r0", "r1"))
    fuzz(*options, "-N", 1, status=None)
    assert calls_of(crash) == FAULTS["early-return"]["calls"].split()


def test_each_kind_of_allocation_fails_in_turn():
    program = using() + "".join(f"ioctl(r0, 0x47ff, 0) (fail_nth: {n})\n" for n in range(1, 9))
    [results] = run_programs([program], *hoard(), "--checks", "allocations")
    assert results[1:] == ["1", "2", "4", "8", "16", "32", "64", "0"], results


@long
def test_fault_as_the_module_loads():
    shown = run("getpid()\n", *hoard(), "--append", "hoard.overruns_at_load=1", status=1)
    assert "crash: heap: out-of-bounds Read in hoard_before_start\n" in shown, shown
    assert re.search(r" hoard_init\+\S+ \[hoard\] hoard\.c:\d", shown), shown


@long
def test_allocation_fails_as_the_module_loads():
    """No description has the reload, and another module has its turn first."""
    [crash] = fuzz(*practice(), *hoard(), "--append", "hoard.is_careless_at_load=1", "-c",
                   "getpid", "--checks", "allocations", "--stop-on-crash", "-t", 120,
                   status=1)["crashes"]
    assert crash["title"] == "NULL pointer dereference in hoard_be_careless" and crash["reproduced"]
    cause = Path(crash["dir"], "report").read_text().partition("made this allocation fail")[2]
    assert re.search(r" hoard_init\+\S+ \[hoard\] hoard\.c:\d", cause), cause


def find(name, *options):
    fault = FAULTS[name]
    calls = ",".join(set(fault["calls"].split()))
    [crash] = fuzz(default_kernel(), *practice(), "-c", calls, "--checks", fault["kind"],
                   "--stop-on-crash", "-t", 200, *options, status=1)["crashes"]
    # Either of two calls may make the second free of the clip.
    title = crash["title"].replace("free in practice_clip", "free in practice_unclip")
    assert title == fault["title"] and crash["reproduced"], crash
    return Path(crash["dir"])


@rows({"stale-read": ("stale-read", "CONFIG_KASAN"), "unchecked": ("unchecked", "failslab"),
       "early-return": long(("early-return", "kmemleak")),
       "read-twice": long(("read-twice", "This is a race")),
       **{name: long((name, "")) for name in ("one-past", "long-copy", "error-path", "overwritten",
                                              "free-twice")}})
def test_found_reproduced_and_mended(name, hint):
    folder = find(name)
    assert len(calls_of(folder)) <= len(FAULTS[name]["calls"].split()) + 1
    assert hint in (folder / "repro.c").read_text().partition("*/")[0]
    setup = json.loads((folder / "guest.json").read_text())
    assert FAULTS[name]["kind"] in setup["chosen"]["checks"]
    assert trapline("repro", folder, "--runs", 1, status=1).stdout.startswith(
        f"crash: {(folder / 'title').read_text()}")
    if FAULTS[name]["kind"] in ("heap", "allocations"):  # the others may crash even so
        refused("repro", folder, "--checks", "none", "--runs", 1, status=3, saying=["is off"])
    trapline("repro", folder, "--module", mended_practice(), "--runs", 1)


@long
@rows({"with the next call": (0, 1, 2, 3), "with a later call": (0, 2, 1, 3)})
def test_race_that_was_won_by_chance_gets_a_hold(*order):
    held = (PRACTICE / "answers/read-twice.prog").read_text()
    options = [default_kernel(), *practice(), "-c", "getpid", "--checks", "races", "-N", 50]
    result = fuzz(*options, "--seeds", write("seed.prog", held), "--no-repro", status=1)
    crash = Path(result["crashes"][0]["dir"])
    calls = re.sub(r", hold: \d+", "", held).splitlines(keepends=True)
    write(crash / "recent.prog", "".join(calls[index] for index in order))
    fuzz(*options, status=None)
    assert "hold: " in (crash / "repro.prog").read_text()


def folder_with(name, program):
    """One of format 4, as a campaign would have left it."""
    folder = Path(shutil.copytree(ROOT / "tests/samples/crash-4", "crash"))
    write("crash/title", FAULTS[name]["title"] + "\n")
    write("crash/repro.prog", program)
    return [folder, default_kernel(), *practice(), "--runs", 1]


@rows({"allocation": ("unchecked", "fail_nth: 1", "fail_nth: 3", "made this allocation fail"),
       "hold": ("read-twice", r"hold: \d+", "hold: 40", "held one processor")})
def test_number_from_another_build_still_crashes(name, number, other, cause):
    program = re.sub(number, other, (PRACTICE / f"answers/{name}.prog").read_text())
    shown = trapline("repro", *folder_with(name, program), status=1).stdout
    assert shown.startswith(f"crash: {FAULTS[name]['title']}\n") and cause in shown, shown


@long
@rows({"allocation": ("(fail_nth: 1)", "makes none"), "hold": ("(hold: 1)", "runs none")})
def test_cause_that_is_gone_is_inconclusive(mark, words):
    refused("repro", *folder_with("unchecked", f"getpid() {mark}\ngetuid()\n"), status=3,
            saying=[words])


@long
@rows({"chosen": ("hoard:hoard_before_start", 1), "another": ("hoard:hoard_keep", 0),
       "gone": ("hoard:hoard_gone", 3)})
def test_only_the_functions_of_a_focus_are_checked(function, status):
    folder = folder_with("one-past", using("before_start"))[0]
    setup = json.loads((folder / "guest.json").read_text())
    chosen = {"checks": ["heap"], "modules": [], "functions": [function]}
    write(folder / "guest.json", json.dumps({**setup, "modules": [], "chosen": chosen}))
    trapline("repro", folder, *hoard(), "--runs", 1, status=status)


def test_check_that_cannot_apply():
    refused("fuzz", default_kernel(), "--checks", "leaks", saying=["--checks leaks", "--driver"])
    refused("fuzz", default_kernel(), "--checks", "none,heap", saying=["none turns off"])
    refused("fuzz", default_kernel(), "--checks", "leeks", saying=["leaks"])
    refused("run", write("test.prog", "getpid()\n"), *hoard(), "--checks", "races", "--cpus", 1,
            status=3, saying=["races check cannot run", "--cpus"])


main(globals())
