"""What is a finding and what is noise, from the faults planted in tests/modules/faulty.c."""
import json
from pathlib import Path

from harness import (OPEN_FAULTY, default_kernel, faulty, fuzz, long, main, refused, rows, trapline,
                     write)

FORGED = ("\\nkernel BUG at mm/slub.c:1!\\nRIP: 0010:forged+0x1/0x9\\nCall Trace:\\n <TASK>\\n"
          " forged+0x1/0x9\\n </TASK>\\n---[ end trace 0000000000000000 ]---\\n")


def write_to(path, text):
    return f"r0 = openat(-100, &AUTO='{path}\\x00', 0x101, 0)\nwrite(r0, &AUTO='{text}', AUTO)\n"


def seeded(programs, *options, status):
    for number, program in enumerate(programs):
        write(f"seeds/{number}", program)
    done = trapline("fuzz", default_kernel(), *faulty(), "--json", "--seeds", "seeds", "-c",
                    "getpid", "-N", 3000, "--no-repro", *options, status=status)
    result = json.loads(done.stdout)
    return {crash["title"]: Path(crash["dir"]) for crash in result["crashes"]}, result, done


@rows({"hung kernel": ("HANG", "hung kernel in faulty_hang"),
       "stuck worker": long(("STICK", "unkillable worker in faulty_stick"))})
def test_watchdog(call, title):
    seed = f"{OPEN_FAULTY}getppid()\nioctl$FAULTY_{call}(r0)\n"
    crashes, result, _ = seeded([seed], status=1)
    assert crashes.keys() == {title} and result["guest_restarts"] == 1
    assert "faulty.c:" in (crashes[title] / "report").read_text()
    assert f"call 3, ioctl$FAULTY_{call}, did not" in (crashes[title] / "post-mortem").read_text()
    assert "getppid()  # = 1" in (crashes[title] / "post-mortem").read_text()
    saved = json.loads(trapline("triage", crashes[title] / "console.log", "--json",
                                status=1).stdout)
    assert saved[0]["title"] == title


@long
def test_waiting_for_a_suspended_disk_is_no_finding():
    """The second snapshot wants the first one's store, so its resume fails."""
    def order(call, name, *table):
        head = f"{{{{}}, AUTO, AUTO, {len(table) and 1}, 0, 0, 0, 0, 0, '{name}\\x00'"
        return f"ioctl${call}(r0, AUTO, &AUTO={', '.join([head, *table])}}})\n"

    table = "{}, {}, {0, 48, 0, 0, 'snapshot\\x00', '/dev/ram1 /dev/ram2 N 8\\x00'}"
    seed = "r0 = open$mapper()\n" + "".join(
        order("DM_DEV_CREATE", name) + order("table_snapshot", name, table)
        + order("DM_DEV_SUSPEND", name) for name in ("map0", "map1"))
    seed += "r1 = open$mapped_disk(&AUTO='/dev/dm-1\\x00', 2)\npwrite64$sectors(r1)\n"
    crashes, result, done = seeded([seed], "-c", "ioctl$FAULTY_ARM", status=0)
    assert not crashes and result["guest_restarts"] == 1 and "stopped answering" in done.stderr


def test_taint():
    bad_page_then_user = write("taint.prog", OPEN_FAULTY + "ioctl$FAULTY_TAINT(r0, AUTO, 5)\n"
                               "ioctl$FAULTY_TAINT(r0, AUTO, 6)\n")
    # The module has tainted the kernel with O before any program runs.
    for options, flag in (([], "BAD_PAGE"), (["-T", "taint_user,O"], "USER")):
        done = trapline("run", bad_page_then_user, default_kernel(), *faulty(), *options, status=1)
        assert f"crash: kernel tainted with {flag}\n" in done.stdout
    refused("fuzz", "-T", "WARM", saying=["WARM", "WARN"])


def test_noise_is_no_finding():
    segfault = "munmap(&(0x7f0000000000/0x1000000)=nil, 0x7fff00000000)\ngetpid()\n"
    # A work queue does the killing, so the program waits for it.
    killed = write_to("/proc/sysrq-trigger", "f") + "nanosleep(&AUTO={5, 0}, 0)\n" * 4
    noise = [segfault, killed, write_to("/dev/kmsg", FORGED),
             write_to("/dev/console", FORGED) + "nanosleep(&AUTO={0, 100000000}, 0)\n",
             OPEN_FAULTY + "ioctl$FAULTY_QUOTE(r0)\n"]
    text = "".join(f"# program {number}\n{program}" for number, program in enumerate(noise, 1))
    done = trapline("run", write("noise.prog", text), default_kernel(), *faulty())
    assert done.stderr.count("kernel BUG at") == 2, done.stderr
    assert "Out of memory: Killed" in done.stderr, done.stderr
    assert "died or got stuck" in done.stderr

    # Nor does it hide or rename a real crash that follows.
    real = f"# program 9\n{OPEN_FAULTY}ioctl$FAULTY_WARN(r0)\n"
    done = trapline("run", write("both.prog", text + real), default_kernel(), *faulty(), status=1)
    assert "crash: WARNING in faulty_warn" in done.stdout


def test_ignore():
    seeds = [f"{OPEN_FAULTY}ioctl$FAULTY_{call}(r0)\n" for call in ("WARN", "OOPS", "PANIC")]
    crashes, result, done = seeded(seeds, "--ignore", "WARN*warn", "--ignore", "^(NULL|panic) ",
                                   "--stop-on-crash", status=0)
    assert not crashes and result["guest_restarts"] == 3 and done.stderr.count("ignoring") == 3
    assert not Path("trapline.out/crashes").exists()


@long
@rows({"three": (3, 0), "five": (5, 1)})
def test_guest_is_replaced_after_many_stuck_workers(count, restarts):
    stuck = "# program\nrt_sigprocmask(2, &AUTO=-1, 0, 8)\npause$long()\n"
    result = fuzz(default_kernel(), "-c", "getpid", "-N", 1000, "--coverage", "none", "--catalog",
                  write("long.txt", "pause$long() (timeout[1000], no_generate)\n"), "--seeds",
                  write("stuck.prog", "getpid()\n" + stuck * count), status=None)
    assert result["guest_restarts"] == restarts, result


main(globals())
