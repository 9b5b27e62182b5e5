"""A campaign that did not test what the user brought is inconclusive, and says why."""
import json
from pathlib import Path

from harness import (FIRE, OPEN_FAULTY, default_kernel, faulty, fuzz, long, main, refused, rows,
                     trapline, write)

OPEN = ('resource fd_pen[fd]\nioctl$PEN(fd fd_pen, c const[1])\n'
        'openat$pen(d const[AT_FDCWD], p ptr[in, string["%s"]], f const[2]) fd_pen\n')
PSEUDO = "syz_pen(n intptr)\n"
MADE_BY_PSEUDO = "resource fd_pen[fd]\nsyz_pen(n intptr) fd_pen\nioctl$PEN(fd fd_pen, c const[1])\n"
MODULE_CALLS = ["-c", "openat$faulty,ioctl$FAULTY_ARM"]


def inconclusive(*options, saying):
    done = trapline("fuzz", default_kernel(), "--json", "--no-workloads", "-N", 300, *options,
                    status=3)
    for words in saying:
        assert words in done.stderr.splitlines()[-1], done.stderr
    return json.loads(done.stdout)


@rows({
    "alone": (OPEN % "/dev/pen0", ["-g", "pen"], ["openat$pen", "/dev/pen0", "ENOENT"]),
    "beside built-in calls": long((OPEN % "/dev/pen0", ["-c", "getpid,ioctl$PEN"],
                                   ["openat$pen", "/dev/pen0", "ENOENT"])),
    "not allowed": long((OPEN % "/proc/sys/kernel/hostname", ["-g", "pen", "--sandbox", "nobody"],
                         ["openat$pen", "/proc/sys/kernel/hostname", "EACCES"])),
    "set aside": long((PSEUDO, ["-c", "getpid"], ["syz_pen", "set aside"])),
    "its maker is set aside": long((MADE_BY_PSEUDO, ["-c", "getpid,ioctl$PEN"], ["syz_pen"])),
    "its maker is excluded": long((OPEN % "/dev/null", ["-g", "pen", "-x", "openat"],
                                   ["ioctl$PEN needs fd_pen"])),
})
def test_descriptions(text, options, words):
    result = inconclusive("--catalog", write("pen.txt", text), *options, saying=words)
    assert result["crashes"] == []


@rows({"by group": (["-g", "pen"],), "alone": (["--no-builtin-catalog"],)})
def test_only_calls_that_are_set_aside(options):
    refused("fuzz", default_kernel(), "--catalog", write("pen.txt", PSEUDO), *options, status=3,
            saying=["every call of your descriptions", "syz_pen"])


@long
def test_file_with_the_name_of_a_built_in_one():
    inconclusive("--catalog", write("pipes.txt", OPEN % "/dev/pen0"), "-c", "pipe2,ioctl$PEN",
                 saying=["/dev/pen0"])


@long
def test_one_call_that_works_is_enough():
    catalog = write("pen.txt", OPEN % "/dev/pen0" + PSEUDO + "getpgid$pen(pid const[-7])\n")
    assert fuzz(default_kernel(), "--catalog", catalog, "-g", "pen", "-N", 100)["calls"] >= 100


def test_module():
    inconclusive(*faulty(), "-c", "getpid", saying=["no program reached", "faulty"])


@long
def test_module_in_a_resumed_campaign():
    test_module()
    fuzz(default_kernel(), *faulty(), *MODULE_CALLS, "-c", "getpid", "-N", 5000)
    # A resume goes on from that, however short; but not one that leaves those calls out.
    fuzz(default_kernel(), *faulty(), *MODULE_CALLS, "-c", "getpid", "-N", 1)
    inconclusive(*faulty(), "-c", "getpid", saying=["no program reached"])
    # This one sets programs aside, and reaches only what is known.
    fuzz(default_kernel(), *faulty(), *MODULE_CALLS, "-N", 1000)


@long
def test_without_coverage_only_the_device_tells():
    fuzz(default_kernel(), *faulty(), "--coverage", "none", *MODULE_CALLS, "-N", 1000)
    inconclusive("--catalog", Path("driver/faulty.txt"), "--coverage", "none", "-c", "getpid",
                 *MODULE_CALLS, saying=["/dev/faulty", "ENOENT"])


def test_focus():
    result = inconclusive("-c", "getpid", "--focus", "do_pipe2", saying=["reached the focus"])
    assert result["focus"]["unreached"] == ["do_pipe2"]


@long
def test_an_ignored_crash_has_reached_its_code():
    seed = write("seed", OPEN_FAULTY + "ioctl$FAULTY_WARN(r0)\n")
    result = fuzz(default_kernel(), *faulty(), "--seeds", seed, "-c", "getpid", "--focus",
                  "faulty_warn", "--ignore", "WARNING", "-N", 300)
    assert result["focus"]["unreached"] == ["faulty_warn"] and result["guest_restarts"] == 1


@long
def test_a_crash_outranks_it():
    [crash] = fuzz(default_kernel(), *faulty(), "--seeds", write("seed", FIRE), "-c", "getpid",
                   "--focus", "tcp_send_rcvq", "--no-repro", "--stop-on-crash", status=1)["crashes"]
    assert crash["count"] == 1


main(globals())
