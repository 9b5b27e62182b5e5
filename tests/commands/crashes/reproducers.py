"""From a crash to its reproducer, with the faults of examples/practice."""
import hashlib
import json
import os
import re
import shutil
import signal
from pathlib import Path

from harness import (FIRE, OPEN_FAULTY, ROOT, background, calls_of, default_kernel, faulty, fuzz,
                     long, main, mended_practice, practice, refused, report, rows, sql, trapline,
                     wait_for_campaign, wait_until, write)
from stand_ins import counting_guests, guests_started

OPEN = "r0 = openat$practice(AUTO, &AUTO='/dev/practice\\x00', AUTO)\n"
FORMAT_1 = next((ROOT / "tests/samples/campaign-1/crashes").iterdir())
FORMAT_2 = ROOT / "tests/samples/crash-2"
FORMAT_3 = ROOT / "tests/samples/crash-3"


def test_find_reproduce_move_and_mend():
    result = fuzz(default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_FIND,getpid",
                  "--stop-on-crash", "-t", 200, status=1)
    [crash] = result["crashes"]
    assert crash["title"] == "NULL pointer dereference in practice_find" and crash["reproduced"]

    # Nothing but the folder is left.
    folder = Path(shutil.move(crash["dir"], "by mail"))
    shutil.rmtree("driver")
    shutil.rmtree("trapline.out")
    assert calls_of(folder) == ["openat$practice", "ioctl$PRACTICE_FIND"]
    assert (folder / "repro.log").read_text().startswith(
        "repro.prog crashed 3 of 3 times\nrepro.c crashed 3 of 3 times\n")
    assert "practice.c:" in (folder / "report").read_text()
    done = trapline("repro", folder, default_kernel(), "--bisect", status=1)
    assert done.stdout.startswith(f"crash: {crash['title']}\n")
    done = trapline("repro", folder, default_kernel(), "--c", "--module", mended_practice())
    assert done.stdout.startswith("no crash in 3 runs")


def seeds_that_change_an_answer():
    ask = OPEN + "ioctl$PRACTICE_VERSION(r0, AUTO)\n"
    spoil = OPEN + "getppid()\nioctl$PRACTICE_FILL_PEN(r0, AUTO, &AUTO={72, 7})\n"
    return write("seeds.prog", f"{ask}# program\n{spoil}# program\ngetuid()\n# program\n{ask}")


def test_changed_answer_is_a_finding():
    [crash] = fuzz(default_kernel(), *practice(), "-c", "getpid", "--seeds",
                   seeds_that_change_an_answer(), "--stop-on-crash", "--no-repro",
                   status=1)["crashes"]
    assert crash["title"] == "changed answer in ioctl$PRACTICE_VERSION"


@long
def test_kill_during_reproduction_of_a_fault_of_several_programs():
    options = [default_kernel(), *practice(), "-c", "getpid"]
    with background("fuzz", *options, "--seeds", seeds_that_change_an_answer()):
        seen = wait_for_campaign(lambda state: state["crashes"])
        # It fuzzes on meanwhile.
        wait_for_campaign(lambda state: state["programs"] > seen["programs"] + 100)
    [crash] = report()["crashes"]
    assert crash["title"] == "changed answer in ioctl$PRACTICE_VERSION" and not crash["reproduced"]

    # Triage may have run the seeds again, and met the fault again; reproducing adds no sighting.
    sightings = crash["count"]
    [crash] = fuzz(*options, "-N", 10, status=3)["crashes"]
    assert crash["reproduced"] and crash["count"] == sightings
    assert [call for call in calls_of(Path(crash["dir"])) if call != "openat$practice"] == [
        f"ioctl$PRACTICE_{name}" for name in ("VERSION", "FILL_PEN", "VERSION")]
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


def test_interrupted_reproducer_repeats_no_trial():
    def trials():
        return sum(path.read_text().count("\n") for path in Path().glob("trapline.out/trials/*"))

    options = [default_kernel(), *faulty(), "-c", "getpid"]
    seed = write("seed.prog", OPEN_FAULTY + "getuid()\nioctl$FAULTY_WARN(r0)\n")
    with background("fuzz", *options, "--seeds", seed) as process:
        wait_until(lambda: trials() >= 4)
        process.send_signal(signal.SIGINT)
        process.wait()
    earlier = trials()
    [crash] = fuzz(*options, "-N", 10, status=3, env=counting_guests())["crashes"]
    log = Path(crash["dir"], "repro.log").read_text()
    assert log.startswith("repro.prog crashed 3 of 3 times\nrepro.c crashed 3 of 3 times\n"), log
    # One more guest has fuzzed.
    assert len(guests_started()) == int(re.search(r"in (\d+) clean", log)[1]) - earlier + 1
    assert calls_of(Path(crash["dir"])) == ["openat$faulty", "ioctl$FAULTY_WARN"] and not trials()


@long
def test_crashes_are_reproduced_side_by_side():
    seeds = write("seeds.prog", f"{FIRE}# program\n{OPEN_FAULTY}ioctl$FAULTY_WARN(r0)\n")
    said = trapline("fuzz", default_kernel(), *faulty(), "--seeds", seeds, "-c", "getpid", "-N", 50,
                    status=1).stderr
    assert re.findall(r"reproduc(ing|ed)", said) == ["ing", "ing", "ed", "ed"], said


def test_known_crash_does_not_eat_the_run():
    # Left alone, this fault strikes in the first hundred programs of every guest.
    result = fuzz(default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_FIND,getpid",
                  "--no-repro", "-N", 40000, status=1)
    assert 1 <= result["crashes"][0]["count"] <= 6 and result["calls"] >= 40000


@rows({"format 1": (FORMAT_1,), "format 2": long((FORMAT_2,)), "format 3": long((FORMAT_3,))})
def test_released_folder_still_crashes(folder):
    done = trapline("repro", folder, default_kernel(), *faulty()[:2], status=1)
    assert done.stdout.startswith("crash: WARNING in faulty_warn\n")


def crash_to_reproduce(*options, seed=OPEN_FAULTY + "ioctl$FAULTY_WARN(r0)\n",
                       kernel=default_kernel):
    [crash] = fuzz(kernel(), *faulty(), "--seeds", write("seed.prog", seed), "-c", "getpid", "-N",
                   10, *options, status=1)["crashes"]
    return Path(crash["dir"])


def test_race_that_c_loses_gets_repeats():
    folder = crash_to_reproduce(seed=OPEN_FAULTY + "ioctl$FAULTY_RACE(r0)\n")
    log = (folder / "repro.log").read_text()
    assert log.startswith("repro.prog crashed 5 of 5 times\nrepro.c crashed 5 of 5 times\n"), log
    assert "in C it crashed 0 of 3 times" in log
    assert "# repeat:" in (folder / "repro.prog").read_text()


def harmless(folder):
    write(folder / "repro.prog", OPEN_FAULTY)
    write(folder / "repro.log", "repro.prog crashed 3 of 3 times\n")
    return folder


@rows({
    "KASAN": long(("KASAN: slab-out-of-bounds Read in f", "", "lacks CONFIG_KASAN,")),
    "lockdep": ("WARNING: possible recursive locking detected in f", "", "CONFIG_PROVE_LOCKING"),
    "by its report": long(("WARNING in f",
                           "WARNING: CPU: 0 PID: 1 at kernel/locking/lockdep.c:5 f\n",
                           "CONFIG_LOCKDEP")),
    "built in, but off": long(("KFENCE: use-after-free read in f", "", "is off in this guest")),
    "built in": long(("list corruption in f", "list_del corruption, a->next is NULL\n", None)),
    "only decoded by KASAN": long(("general protection fault in f",
                                   "KASAN: null-ptr-deref in range [0x8-0xf]\n", None)),
})
def test_kernel_must_have_the_check(title, text, complaint):
    """The bare image has no config beside it."""
    folder = harmless(Path(shutil.copytree(FORMAT_3, "crash")))
    write(folder / "title", title)
    write(folder / "report", text)
    bare = shutil.copy(default_kernel(), "bzImage")
    for kernel in (default_kernel(), bare) if "KASAN" in title or not complaint else (bare,):
        done = trapline("repro", folder, kernel, *faulty()[:2], "--runs", 1,
                        status=3 if complaint else 0)
        assert (complaint or "booting Linux") in done.stderr


@long
@rows({
    "a flaky one gets more runs": ("repro.prog crashed 3 of 5 times\n", "", 0, "in 6 runs"),
    "fault injection": ("", "getpid() (fail_nth: 1)\n", 3, "CONFIG_FAULT_INJECTION"),
    "a plain open finds no file": (
        "", "r0 = openat(-100, &AUTO='/sys/none\\x00', 1, 0)\nfsync(r0)\n", 3, "gave ENOENT"),
    "its last call has no device": ("", "openat$absent()\n", 3, "gave ENOENT"),
})
def test_crash_could_have_shown(log, program, status, saying):
    folder = harmless(Path(shutil.copytree(FORMAT_3, "crash")))
    write(folder / "repro.log", log)
    write(folder / "repro.prog", program or "getpid()\n")
    done = trapline("repro", folder, default_kernel(), *faulty(), status=status)
    assert saying in done.stdout + done.stderr


@long
def test_own_kernel_and_a_folder_that_was_never_reproduced():
    own = Path(shutil.copy(default_kernel(), "own kernel")).resolve()
    folder = crash_to_reproduce("--no-repro", kernel=lambda: own)
    assert f"from {own}\n" in trapline("repro", folder, status=1).stderr

    own.unlink()
    write(folder / "recent.prog", "getpid()\n")
    said = trapline("repro", folder, "--runs", 1, status=3).stderr
    assert "own kernel is gone" in said and f"from {default_kernel()}\n" in said
    assert "never reproduced" in said


@long
def test_stored_title_in_older_words():
    seed = OPEN_FAULTY + "ioctl$FAULTY_PEEK(r0, AUTO, &AUTO=7)\n"
    folder, older = crash_to_reproduce("--no-repro", seed=seed), "bad page fault in faulty_peek"
    name = "crashes/bad-page-fault-in-faulty_peek-" + hashlib.sha1(older.encode()).hexdigest()[:6]
    write(folder / "title", older + "\n")
    folder.rename(f"trapline.out/{name}")
    sql("UPDATE crashes SET title = ?, folder = ?", older, name)
    assert (crash_to_reproduce(seed=seed) / "repro.prog").exists()
    assert [(crash["title"], crash["count"]) for crash in report()["crashes"]] == [(older, 2)]


@long
@rows({"named by a call": (" (modules[loop])",), "found by halves": ("",)})
def test_crash_keeps_the_modules_of_all_its_programs(attribute):
    """The folder has optional modules that the run's own guests lack."""
    write("late.txt", "resource fd_late[fd]\n"
          'open$late(path ptr[in, string["/dev/loop-control"]], flags const[2]) fd_late'
          f"{attribute}\nioctl$late(fd fd_late, cmd const[0x4c80], number const[77])\n"
          "getuid$late() (modules[dummy])\n")
    folder = crash_to_reproduce("--no-repro", "--catalog", "late.txt")
    setup = json.loads((folder / "guest.json").read_text())
    own = setup["modules"]
    write(folder / "guest.json", json.dumps({**setup, "modules": [*own, "loop", "dummy"]}))
    write(folder / "recent.prog", "# program\n".join([
        "r0 = open$late()\nioctl$late(r0)\n", "getuid$late()\n",
        OPEN_FAULTY + "ioctl$FAULTY_NEED(r0, AUTO, &AUTO='/dev/loop77\\x00')\n"]))
    fuzz(default_kernel(), *faulty(), "--catalog", "late.txt", "-c", "ioctl$FAULTY_ARM", "-N", 200)
    assert json.loads((folder / "guest.json").read_text())["modules"] == [*own, "loop"]
    assert "module loop" in (folder / "repro.c").read_text()
    trapline("repro", folder, status=1)


@rows({
    "newer": ({"version": 99}, "newer trapline"),
    "no list": ({"modules": "a.ko"}, '"modules" must be a list'),
    "no processor": ({"cpus": 0}, "cpus: "),
    "unknown checks": ({"checks": "defaults"}, '"default"'),
    "outside": ({"catalog": ["../../secret.txt"]}, "outside the folder"),
    "missing module": ({"modules": ["modules/gone.ko"]}, "gone.ko"),
    "plugin": ({"qemu_args": ["-plugin", "x.so"]}, '"-plugin x.so" could reach'),
    "parent": ({"catalog": [".."]}, "outside the folder"),
    "disk": ({"qemu_args": ["-device", "edu,id=a", "-usb", "disk.img"]}, '"disk.img" could reach'),
    "nested": ({"qemu_args": ["-cpu", "host,+vmx"]}, "could reach"),
    "file": ({"qemu_args": ["-device", "usb-kbd,pcap=.config"]}, "could reach"),
})
def test_bad_folder(changes, message):
    folder = Path(shutil.copytree(FORMAT_2, "crash"))
    setup = json.loads((folder / "guest.json").read_text())
    write(folder / "guest.json", json.dumps({**setup, **changes}))
    refused("repro", folder, default_kernel(), saying=[message])
    refused("repro", folder, default_kernel(), "--bisect", status=125, saying=[message])


def test_bisect_skips_what_it_cannot_test():
    # The sample has no module, so its device is missing.
    refused("repro", FORMAT_2, default_kernel(), "--bisect", status=125,
            saying=["openat$faulty gave ENOENT"])
    refused("repro", ".", saying=["guest.json"])
    refused("repro", "--no-such-option", "--bisect", FORMAT_2, status=125, saying=["unknown"])
    no_qemu = {**os.environ, "PATH": os.getcwd()}
    refused("repro", FORMAT_2, default_kernel(), status=3, saying=["QEMU"], env=no_qemu)
    refused("repro", FORMAT_2, default_kernel(), "--bisect", status=125, saying=["QEMU"],
            env=no_qemu)


main(globals())
