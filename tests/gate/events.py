"""The events of the live tracers, field by field."""
import json
import os
import subprocess
import sys
from pathlib import Path

from gating import ACTOR, by, main
from harness import ROOT, rows, write

DUMP = Path(ACTOR).with_name("dump-events")
WRITES = ["write", "writev", "sendto", "sendmsg", "sendmmsg"]
SOCKETS = ["bind", "connect", "accept4", *WRITES]
SCENES = {
    "tcp": SOCKETS, "local": SOCKETS, "netlink": SOCKETS, "streams": SOCKETS,
    "files": ["openat", "write", "fchdir", "@followed", "syscall_0x3e8"],
    "memory": ["memfd_create", "ioctl", "clone3"],
    "processes": ["clone", "unshare", "sendto"],
    "samples": ["getsid:sample", "openat:every"],
}
PIDFD_GETFD = 438
WAYS = {
    "ebpf": ("ebpf", []),
    "ptrace": ("ptrace", []),
    "ptrace with no capability": ("ptrace", ["setpriv", "--bounding-set=-all"]),
    "ptrace as in Docker": ("ptrace", [ACTOR, "refusing", PIDFD_GETFD]),
}


def dump(tracer, wants, *command, prefix=()):
    words = [*prefix, DUMP, by(tracer)[1], *wants, "--", *command]
    done = subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, capture_output=True,
                          text=True)
    assert not done.returncode, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def play(scene, tracer, *wants, prefix=()):
    """The events that it was, and those that it must be. A child's end may overtake its birth."""
    write("followed", "")
    events = dump(tracer, ["umask", *SCENES[scene], *wants], sys.executable, "-IS",
                  ROOT / "tests/gate/support/scenes.py", scene, prefix=prefix)
    first, last = (i for i, event in enumerate(events) if event["call"] == "umask")
    expected = json.loads(Path("expected.json").read_text())
    ends = [each for each in expected if not each["call"]]
    assert all(each in events for each in ends), (ends, events)
    return ([each for each in events[first + 1:last] if each["call"]],
            [each for each in expected if each["call"]])


def compare(events, expected):
    assert [each["call"] for each in events] == [each["call"] for each in expected], events
    for event, fields in zip(events, expected):
        assert {key: event[key] for key in fields} == fields, (event, fields)


@rows({f"{scene}, {way}": (scene, *WAYS[way]) for scene in SCENES for way in WAYS})
def test_fields(scene, tracer, prefix):
    compare(*play(scene, tracer, prefix=prefix))


@rows({way: WAYS[way] for way in WAYS if way != "ebpf"})
def test_fields_before_the_call(tracer, prefix):
    events, expected = play("netlink", tracer, "before", prefix=prefix)
    compare(events, [{**fields, "result": 0, "error": 0} for fields in expected])


@rows(WAYS)
def test_i386(tracer, prefix):
    events = dump(tracer, ["socket", "sendmsg", "shmctl"], ACTOR, "i386-carried", prefix=prefix)
    made, sent, asked = events[:3]
    assert made["arguments"][:3] == [16, 3, 0]
    assert (sent["inode"] > 0, sent["data"], sent["address"]) == (
        True, "10000000" "01000000" + "00" * 8, "1000" + "00" * 10)
    assert (asked["call"], asked["arguments"][:2]) == ("shmctl", [0x7fffffff, 2])


@rows(WAYS)
def test_group_in_a_pid_namespace(tracer, prefix):
    events = dump(tracer, ["kill"], "unshare", "--user", "--pid", "--fork", "sh", "-c",
                  'kill -0 1; setsid sh -c "kill -0 1"; :', prefix=prefix)
    first, second = (each for each in events if each["call"])
    assert (first["group"], second["group"]) == (0, 2)
    assert first["namespaces"][5] not in (0, os.stat("/proc/self/ns/pid").st_ino)


def test_counts_stay_exact_while_they_are_read():
    shell = '"$0" spread 200000 & exec "$0" naps 2000'
    counts = dump("ebpf", [], "sh", "-c", shell, ACTOR)[-1]["counts"]
    own = dump("ebpf", [], "sh", "-c", ":")[-1]["counts"].get("getppid", 0)
    assert (counts["getppid"] - own, counts["nanosleep"]) == (600000, 2000)


main(globals())
