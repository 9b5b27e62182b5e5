"""Guests that end with no report, run out of memory or lose their processor; and slab owners."""
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import (OPEN_FAULTY, SOUND_CALLS, Skip, background, children, default_kernel, faulty,
                     fuzz, long, main, rows, trapline, wait_for_campaign, wait_until, write)
from monitor import MONITOR, monitor

HANG = OPEN_FAULTY + "ioctl$FAULTY_HANG(r0)\n"
QUICK_DETECTORS = ["--append", "watchdog_thresh=2 rcupdate.rcu_cpu_stall_timeout=30"]


def script(*programs):
    return write("seeds.prog", "".join(f"# program\n{program}" for program in programs))


def seeded(seeds, *options, status):
    return fuzz(default_kernel(), *faulty(), "--seeds", seeds, "-c", "getpid", "-N", 300, *options,
                status=status)


def call(name, argument=0):
    return f"{OPEN_FAULTY}ioctl$FAULTY_{name}(r0, AUTO, {argument})\n"


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def assert_reproduced(crash):
    assert Path(crash["dir"], "repro.log").read_text().startswith(
        "repro.prog crashed 3 of 3 times\nrepro.c crashed 3 of 3 times\n")
    again = trapline("repro", crash["dir"], status=1)
    assert again.stdout.startswith(f"crash: {crash['title']}\n")


def test_reset_is_reproduced():
    [crash] = seeded(script(f"{OPEN_FAULTY}getppid()\nioctl$FAULTY_RESET(r0)\n"),
                     status=1)["crashes"]
    assert crash["title"] == "unexpected reboot in ioctl$FAULTY_RESET"
    assert "getppid" not in Path(crash["dir"], "repro.prog").read_text()
    assert_reproduced(crash)
    saved = trapline("triage", Path(crash["dir"], "console.log"), status=1)
    assert saved.stdout.startswith(crash["title"])


@long
def test_power_off():
    seed = f"{OPEN_FAULTY}ioctl$FAULTY_POWER_OFF(r0)\n"
    [crash] = seeded(script(seed, seed), "--no-repro", status=1)["crashes"]
    assert (crash["title"], crash["count"]) == ("unexpected power-off in ioctl$FAULTY_POWER_OFF", 2)


@long
def test_hang_that_gives_no_stack():
    seed = f"{OPEN_FAULTY}ioctl$FAULTY_FREEZE(r0)\n"
    [crash] = seeded(script(seed), "--no-repro", status=1)["crashes"]
    assert crash["title"] == "hung kernel in ioctl$FAULTY_FREEZE"


@long
def test_report_while_the_module_loads():
    result = seeded(script("getpid()\n"), "--append", "faulty.warns=1", status=1)
    [crash] = result["crashes"]
    assert (crash["title"], crash["count"]) == ("WARNING in faulty_start", 1)
    assert result["calls"] >= 300
    assert crash["title"] in trapline("repro", crash["dir"], status=1).stdout
    assert trapline("repro", crash["dir"], "--append", "faulty.warns=0").stdout.startswith("no ")


@long
def test_oops_while_the_module_loads():
    title, fatal = "NULL pointer dereference in faulty_oops", ["--append", "faulty.oopses=1"]
    [crash] = seeded(script("getpid()\n"), *fatal, status=1)["crashes"]
    assert crash["title"] == title and title in trapline("repro", crash["dir"], status=1).stdout
    assert title in trapline("run", "seeds.prog", default_kernel(), *faulty(), *fatal,
                             status=1).stdout


@long
def test_hang_is_judged_after_the_time_is_up():
    """The watchdog takes longer than is left."""
    done = trapline("fuzz", default_kernel(), *faulty(), "--json", "-c", "getpid", "-t", 15,
                    "--seeds", script(call("ARM"), HANG), status=None)
    if "before the first program" in done.stderr:
        raise Skip("this machine took all of the time to boot")
    result = json.loads(done.stdout)
    assert [crash["title"] for crash in result["crashes"]] == ["hung kernel in faulty_hang"]


@long
def test_stop_while_a_guest_is_hung_is_inconclusive():
    with background("fuzz", default_kernel(), *faulty(), "--seeds",
                    script(call("ARM"), HANG), "-c", "getpid") as process:
        wait_for_campaign(lambda state: state["programs"])
        [qemu] = children(process.pid)
        hung_at = processor_seconds(qemu)
        wait_until(lambda: processor_seconds(qemu) > hung_at + 6)
        process.terminate()
        assert process.wait() == 3


@long
def test_qemu_that_is_told_to_end_is_no_finding():
    """It then exits with 0, just as after a reset."""
    with background("fuzz", default_kernel(), "--json", "-c", "getpid") as process:
        seen = {"programs": 0}
        for restarts in (1, 2, 3):
            wait_for_campaign(lambda state: state["programs"] > seen["programs"] + 1000)
            os.kill(children(process.pid)[0], signal.SIGTERM)
            seen = wait_for_campaign(lambda state: state["guest_restarts"] == restarts)
        process.terminate()
        assert json.loads(process.communicate()[0])["crashes"] == [] and process.returncode == 0


@long
def test_leak_of_all_pages_is_reproduced():
    [crash] = seeded(script(call("LEAK")), "--memory", "256M", status=1)["crashes"]
    assert crash["title"] == "panic: System is deadlocked on memory"
    assert "no process, file, tmpfs" in Path(crash["dir"], "report").read_text()
    assert_reproduced(crash)


def test_leak_of_slab_objects_beside_ram_disks():
    done = trapline("run", script(call("LEAK", 1)), default_kernel(), *faulty(), "--memory", "512M",
                    "--module", "brd", "--append", "brd.rd_nr=2", status=1)
    assert "crash: panic: System is deadlocked on memory" in done.stdout


def fill_shared_memory(number):
    """The catalog's own shmget is undone after each program."""
    write("kept.txt", "resource kept[int32]\nshmget$kept(key intptr, size intptr, f intptr) kept\n"
                      "shmat$kept(id kept, addr vma, f intptr)\n")
    return (f"r0 = shmget$kept({number + 1}, 0x800000, 0x380)\n"
            "shmat$kept(r0, &(0x7f0000800000/0x800000)=nil, 0x4000)\n"
            "mlock(&(0x7f0000800000/0x800000)=nil, 0x800000)\n")


def fill_tmpfs(number):
    """Each of the two takes half of the memory."""
    return (f"r0 = openat(-100, &AUTO='{'/dev' * (number % 2)}/{number}\\x00', 0x42, 0)\n"
            "fallocate(r0, 0, 0, 0x400000)\n")


def fill_ram_disk(number):
    return ("r0 = openat(-100, &AUTO='/dev/ram0\\x00', 0x1002, 0)\n"
            f"pwrite64(r0, &(0x7f0000000000)=\"\"/1, 0x400000, {number << 22})\n")


@rows({"shared memory": long((fill_shared_memory, ["--catalog", "kept.txt"])),
       "tmpfs": (fill_tmpfs, []),
       "a RAM disk": long((fill_ram_disk, ["--module", "brd", "--append", "brd.rd_size=1000000"]))})
def test_memory_that_programs_filled_is_no_finding(fill, options):
    done = trapline("run", script(*map(fill, range(80))), default_kernel(), "--memory", "256M",
                    *options, status=3)
    assert "since programs filled it" in done.stderr


def hold_by_signal(process):
    [qemu] = children(process.pid)
    os.kill(qemu, signal.SIGSTOP)
    time.sleep(17)  # over the watchdog's patience
    os.kill(qemu, signal.SIGCONT)


def hold_by_monitor(_):
    with monitor() as order:
        order("stop")
        time.sleep(17)
        order("cont")


@rows({"by a signal": (hold_by_signal,), "by its monitor": long((hold_by_monitor,))})
def test_paused_qemu_gives_no_finding(hold):
    """The guest is nearly always spinning, so its own detector mostly sees the pause too."""
    with background("run", script(*[call("SPIN", 1)] * 5), default_kernel(), *faulty(),
                    *QUICK_DETECTORS, *MONITOR, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.5)  # into the next program
        hold(process)
        said, console = process.communicate()
    # Whether such a stall was a true one is not known.
    assert process.returncode == (3 if "soft lockup" in console else 0), (said, console)
    assert "# program 5" in said


@long
def test_true_lockup_is_a_finding():
    """On a busy machine the kernel's own report is passed over, and the watchdog's counts."""
    done = trapline("run", script(call("SPIN", 3600)), default_kernel(), *faulty(),
                    *QUICK_DETECTORS, status=1)
    assert " in faulty_spin\n" in done.stdout


DANGLE_BOTH = call("DANGLE", 0), call("DANGLE", 1)
SLAB_TITLES = [f"slab corruption: Poison overwritten in faulty_dangle_{name}"
               for name in ("one", "other")]


def test_slab_report_is_titled_by_the_owner():
    crashes = seeded(script(*DANGLE_BOTH), "--no-repro", status=1)["crashes"]
    assert sorted(crash["title"] for crash in crashes) == SLAB_TITLES


@long
def test_slab_report_is_ignored_by_its_owner_or_reproduced():
    [crash] = seeded(script(*DANGLE_BOTH), "--ignore", "dangle_one", "--stop-on-crash",
                     status=1)["crashes"]
    assert crash["title"] == SLAB_TITLES[1]
    assert_reproduced(crash)
    assert "is off in this guest" in trapline("repro", crash["dir"], "--checks", "none",
                                              "--runs", 1, status=3).stderr


@long
def test_slab_report_that_was_filed_without_its_owner():
    """A kernel that does not track them gives the folder that a replay which failed would."""
    untracked = ["--append", "slub_debug=FZP,kmalloc-*"]
    [crash] = seeded(script(call("DANGLE")), "--no-repro", *untracked, status=1)["crashes"]
    assert crash["title"] == "slab corruption: Poison overwritten in kmalloc-4k"
    setup = Path(crash["dir"], "guest.json")
    write(setup, json.dumps({**json.loads(setup.read_text()), "append": []}))
    [crash] = seeded(script(call("ARM")), status=0)["crashes"]
    assert crash["title"].endswith(" in faulty_dangle_one") and crash["reproduced"]
    assert os.listdir("trapline.out/crashes") == [Path(crash["dir"]).name]


@long
def test_deleted_crash_folder_comes_back():
    with background("fuzz", default_kernel(), *faulty(), "-g", "faulty", SOUND_CALLS, "--no-repro"):
        [crash] = wait_for_campaign(lambda state: state["crashes"])["crashes"]
        os.rename(crash["dir"], "taken away")
        wait_for_campaign(lambda state: Path(crash["dir"], "recent.prog").exists())


main(globals())
