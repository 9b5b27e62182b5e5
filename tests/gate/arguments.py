"""The rules on arguments: a socket's family, an ioctl's command, clone's flags and paths."""
import os
import pwd
import subprocess
from pathlib import Path

from calling import BY_ARGUMENT, INTO_CGROUP, NEWUSER, THREAD, caller, clone3
from gating import SAMPLES, TRACERS, by, gate, main, on_tracers_in_turn, says, script
from harness import ROOT, refused, rows, trapline, write

SOURCES = ["ebpf", "ptrace", "block", "log"]
LIBRARIES = "/usr,/lib,/lib64,/etc/ld.so.*,/etc/locale.alias"


def on_each_source(table):
    return {f"{name}, {source}": (source, *row) for name, row in table.items()
            for source in SOURCES}


def watching(source, command, strace="-y"):
    if source == "log":
        subprocess.run(["strace", "-f", strace, "-s", "4096", "-o", "log", *command],
                       capture_output=True, stdin=subprocess.DEVNULL)
        return ["--from", "log"]
    return [*(["--block"] if source == "block" else by(source)), "--", *command]


def fixes_of(result):
    return [finding["fix"] for rule in result["rules"].values() for finding in rule["findings"]
            if "fix" in finding]


def with_fixes(result):
    return [each for number, fix in enumerate(fixes_of(result))
            for each in ("-p", write(f"fix{number}.yaml", fix))]


@rows(on_tracers_in_turn(BY_ARGUMENT, [*TRACERS, "log"]))
def test_value(source, policy, allowed, forbidden):
    write("p.yaml", policy)
    gate("-p", "p.yaml", *watching(source, caller(*allowed)), expect="pass")
    for call in forbidden:
        gate("-p", "p.yaml", *watching(source, caller(call)), expect="fail")


@rows({name: row[::2] for name, row in BY_ARGUMENT.items()})
def test_block_and_fix(policy, forbidden):
    command = ["--", *caller(*forbidden)]
    write("p.yaml", policy)
    done = trapline("gate", "-p", "p.yaml", "--block", "-o", "out", *command, status=1)
    assert done.stdout.split() == ["EPERM"] * len(forbidden)
    gate("-p", "p.yaml", *with_fixes(gate("-p", "p.yaml", *command, expect="fail")), "--deny",
         "mount", *command, expect="pass")


@rows(on_each_source({
    "socketpair": ("--deny-socket-family=unix", "socketpair 1 1 0 32:0", "AF_UNIX"),
    "socketcall": ("--allow-socket-family=unix", "i386 socketcall 1 32:2,1,0", "AF_INET"),
    "clone3": ("--deny-clone-flag=NEWUSER", clone3(NEWUSER | THREAD), "CLONE_NEWUSER"),
    "upper flag": ("--allow-clone-flag=THREAD", clone3(INTO_CGROUP | THREAD), "CLONE_INTO_CGROUP"),
    "number": ("--deny-ioctl=0xabcd", "ioctl -1 0xabcd", "0xabcd"),
    "name": ("--allow-ioctl=TCGETS,FIONREAD", "ioctl -1 0x5413", "TIOCGWINSZ"),
}))
def test_option(source, option, call, name):
    assert name in fixes_of(gate(option, *watching(source, caller(call)), expect="fail"))[0]


def test_vfork_has_flags_too():
    says(gate("--deny-clone-flag", "VM", "--", "dash", "-c", "/bin/true; :", expect="fail"),
         "clone flags", "fail", "CLONE_VM")


@rows({
    "family": ("--deny-socket-family", "AF_INTE6", 'did you mean "AF_INET6"'),
    "ioctl": ("--deny-ioctl", "tiocssti", 'did you mean "TIOCSTI"'),
    "flag": ("--deny-clone-flag", "NEWUSR", 'did you mean "CLONE_NEWUSER"'),
    "other kind": ("--deny-socket-family", "SOCK_RAW", "unknown socket family"),
    "glob": ("--deny-ioctl", "ZZZ*", "give its number"),
    "too large": ("--deny-ioctl", "0x100000000", "no ioctl can be"),
    "no flag": ("--deny-clone-flag", "0", "no clone flag can be"),
    "signal": ("--deny-clone-flag", "17", "no clone flag can be"),
    "empty choice": ("--allow-ioctl", "TCGETS,,", "unknown ioctl"),
})
def test_bad_value(option, value, words):
    refused("gate", option, value, "--", "true", saying=[words])


@rows({"list": ("ioctls: [TCGETS]", "such as `allow:`"), "empty": ("paths: {}", "paths is empty"),
       "key": ("clone_flags: {denny: VM}", 'did you mean "deny"')})
def test_bad_rule(text, words):
    refused("gate", "-p", write("p.yaml", text), "--", "true", saying=["p.yaml:1", words])


def lay_out():
    write("top/secret/key", "")
    write("top/secrets", "")
    os.symlink("top/secret", "folder")
    os.symlink("top/secret/key", "link")
    os.symlink("../secrets", "top/secret/out")


@rows(on_tracers_in_turn({
    "open": ("openat -100 top/secret/key 0", "fail"),
    "through a link": ("open link 0", "fail"),
    "through a folder's link": ("i386 open folder/../secret/./key 0", "fail"),
    "openat2": ("openat2 -100 link 64:0,0,0 24", "fail"),
    "relative": ("chdir top + stat secret/key 64:0", "fail"),
    "absent": ("access top/secret/none", "fail"),
    "a link that leads out": ("open top/secret/out 0", "fail"),
    "second path": ("link top/secrets folder/new", "fail"),
    "its folder moves": ("rename top absent/top", "fail"),
    "socket": ("socket 1 1 + connect 3 32:0x6f660001,0x7265646c,0x732f 12", "fail"),
    "longer name": ("open top/secrets 0 + fstat 3 64:0", "pass"),
    "the link itself": ("lstat link 64:0 + readlink link 64:0 99", "pass"),
    "no path": ("socket 2 2 + connect 3 32:0x9000002,0x100007f 16 + sendto 3 x 1", "pass"),
}, SOURCES))
def test_denied_path(source, calls, verdict):
    lay_out()
    gate("--deny-path", "top/secret", *watching(source, caller(calls)), expect=verdict)


@rows(on_each_source({"allowlist": ()}))
def test_allowed_paths(source):
    lay_out()
    rule = ["--allow-path", f"{LIBRARIES},top/secret,/proc/self"]
    environment = ["/usr/bin/env", "-i"]
    gate(*rule, *watching(source, [*environment, "/bin/cat", "link", "/proc/self/stat"]),
         expect="pass")
    gate(*rule, *watching(source, [*environment, "/bin/realpath", "-e", "top/secret/key"]),
         expect="pass")
    command = [*environment, "/bin/cat", "top/secret/out"]
    result = gate(*rule, *watching(source, command), expect="fail")
    assert fixes_of(result)[-1] == f'paths: {{allow: ["{Path.cwd()}/top/secrets"]}}'
    gate(*rule, "-p", write("fix.yaml", fixes_of(result)[-1]), *watching(source, command),
         expect="pass")


@rows({"a glob that matches a link": ("fol*r/key", "open folder/key 0"),
       "an absent file beyond it": ("fol*r/new", "access top/secret/new"),
       "not the folder above": (".?*", "access .hidden"),
       "a glob in a folder with brackets": ("top/*/key", "open top/secret/key 0"),
       "that folder moves": ("top/*/key", "rename top absent/top"),
       "a user's home": ("~daemon/absent", f"access {pwd.getpwnam('daemon').pw_dir}/absent")})
def test_denied_pattern(pattern, call):
    os.chdir(write("job[1]/other", "").parent)
    lay_out()
    gate("--deny-path", pattern, "--", *caller(call), expect="fail")
    gate("--deny-path", pattern, "--", *caller("open other 0 + rename other new"), expect="pass")


def test_denied_path_is_blocked_and_excepted():
    lay_out()
    write("ci/p.yaml", "paths: {deny: '../fol*r/../top/x', deny_except: ../top/secrets}")
    command = ["--", *caller("unlink top/secret/key")]
    result = gate("-p", "ci/p.yaml", "--deny-path", "folder", "--block", *command, expect="fail")
    assert Path("top/secret/key").exists()
    gate(*with_fixes(result), "--deny-path", "folder", *command, expect="pass")


@rows(TRACERS)
def test_denied_path_under_another_mount(tracer):
    lay_out()
    os.mkdir("view")
    command = ["--", "unshare", "--mount", "sh", "-c", "mount --bind top view && cat view/$0"]
    gate(*by(tracer), "--deny-path", "top/secret", *command, "secret/key", expect="fail")
    gate(*by(tracer), "--deny-path", "top/secret", *command, "secrets", expect="pass")


@rows(TRACERS)
def test_denied_interpreter(tracer):
    gate(*by(tracer), "--deny-path", "/bin/sh", "--", script("s", ":").resolve(), expect="fail")


def test_paths_beside_the_preset():
    gate("--preset", "dry-run", "--deny-path", "/no", "--deny-ioctl", "TIOCSTI", "--deny", "fork",
         "--", "cat", "/etc/passwd", expect="pass")


def test_what_cannot_be_read():
    table = ["--from", SAMPLES / "c.txt"]
    says(gate("--deny-path", "/x", *table, expect="inconclusive"), "paths", "inconclusive")
    for rule in (["--deny-ioctl", "TIOCSTI"], ["--deny", "rmdir"]):
        gate(*rule, *watching("log", caller("ioctl -1", "unlinkat -1"), "-c"),
             expect="inconclusive")
    says(gate("--deny-path", "/x", *watching("log", caller("getpid"), "-q"), expect="inconclusive"),
         "paths", "inconclusive", "strace -y")
    says(gate("--deny-path", "/x", *watching("log", caller("mkdir d")), expect="inconclusive"),
         "paths", "inconclusive", "links")
    watching("log", caller("ioctl 0 0x5413"))
    write("log", Path("log").read_text().replace("TIOCGWINSZ", "NEWER_IOCTL"))
    says(gate("--deny-ioctl", "TIOCSTI", "--from", "log", expect="inconclusive"), "ioctls",
         "inconclusive", "-X raw")


def test_policy_with_every_new_key():
    """It has what the second format added, and must be read by every later release."""
    result = gate("-p", ROOT / "tests/samples/policy-2/policy.yaml", *watching("log", caller(
        "socket 16 3", "ioctl -1 0x5412", "unshare 0x20000", "stat /etc/shadow")), expect="fail")
    assert [name for name, rule in result["rules"].items() if rule["verdict"] == "fail"] == [
        "socket families", "ioctls", "paths"]


main(globals())
