"""`export`: each format under the real thing that takes it."""
import json
import os
import re
import subprocess
from pathlib import Path

from calling import BY_ARGUMENT, CALLER, NEWUSER, THREAD, caller, clone3
from gating import PORT, URL, answers, listening, main, need_root, running
from harness import DEADLINE, refused, rows, trapline, wait_until, write

PYTHON = os.path.realpath("/usr/bin/python3")
THREADS = "import threading; t = threading.Thread(target=print, args=['hi']); t.start(); t.join()"
RUNTIMES = {"crun": "--cgroup-manager=disabled", "runc": "--rootless=true"}
SERVER = f"""
import os, socket
listener = socket.create_server(("127.0.0.1", {PORT}))
while True:
    with listener.accept()[0] as client:
        if b"quit" in client.recv(4096):
            os._exit(7)
        client.sendall(b"HTTP/1.1 200 OK\\r\\nContent-Length: 0\\r\\n\\r\\n")
"""


def export(form, policy=None):
    """Returns what it said."""
    if policy:
        write("p.yaml", policy)
    return trapline("export", form, "p.yaml", "-o", "exported").stderr


def record(*arguments):
    trapline("record", "-o", "p.yaml", *arguments)
    return Path("p.yaml").read_text()


def sandboxed(command):
    return ["sh", "-c", 'exec bwrap --dev-bind / / --die-with-parent --seccomp 3 "$@" 3<exported',
            "sh", *command]


def contained(command, runtime="crun", no_new_privileges=True, user=0):
    need_root(runtime)
    os.chmod(".", 0o755)
    Path("root").mkdir(exist_ok=True)
    write("config.json", json.dumps({
        "ociVersion": "1.0.0", "root": {"path": "root"},
        "process": {"args": ["/caller" if each == CALLER else each for each in command], "cwd": "/",
                    "noNewPrivileges": no_new_privileges, "user": {"uid": user, "gid": user},
                    "env": ["PATH=/usr/bin"], "capabilities": {}},
        "mounts": [{"destination": "/proc", "type": "proc", "source": "proc"},
                   {"destination": "/dev", "type": "tmpfs", "source": "tmpfs"},
                   *({"destination": to, "source": str(path), "options": ["rbind", "ro"]}
                     for to, path in [("/caller", CALLER),
                                      *((each, each) for each in ("/usr", "/lib", "/lib64"))])],
        "linux": {"namespaces": [{"type": "mount"}, {"type": "pid"}],
                  "seccomp": json.loads(Path("exported").read_text())}}))
    # crun refuses a machine with cgroups of both versions, so it is shown only the second. They are
    # read-only, so that runc makes none.
    return ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c",
            "mount -t cgroup2 x /sys/fs/cgroup; mount -o remount,bind,ro /sys/fs/cgroup; "
            f'{runtime} --root "$PWD/state" {RUNTIMES[runtime]} run test']


ENFORCERS = {"bpf": ("bpf", sandboxed), "oci": ("oci", contained)}


def output(command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          timeout=DEADLINE)
    assert done.returncode == 0, done
    return done.stdout.split()


@rows(ENFORCERS)
def test_errors_under_an_allowlist(form, under):
    policy = record("--", *caller("getuid", "pipe 32:0"))
    export(form, policy.replace('"@pipe"', "pipe"))
    assert output(under(caller("getuid", "mkdir absent/d", "pipe2 32:0", "fchmodat2 -1", "999",
                               "5000", "i386 mkdir absent/d"))) == [
        "ok", "EPERM", "ENOSYS", "ENOSYS", "ENOSYS", "ENOSYS", "EPERM"]


@rows(ENFORCERS)
def test_errors_under_denials(form, under):
    said = export(form, "deny: [chmod, setxattr, shmget, exit_group]")
    assert "io_uring gets ENOSYS" in said and "added exit_group" in said
    assert output(under(caller(
        "mkdir absent/d", "fchmodat -100 absent", "i386 chmod absent", "i386 ipc 23",
        "fchmodat2 -1", "setxattrat -1", "io_uring_setup"))) == [
            "ENOENT", *["EPERM"] * 3, *["ENOSYS"] * 3]
    export(form, "deny: [chmod, mkdir]\ndeny_except: [fchmodat, '@io_uring']")
    assert output(under(caller("fchmodat -100 absent", "io_uring_enter -1"))) == ["ENOENT", "EBADF"]


@rows({f"{name}, {form}": (*enforcer, edit) for form, enforcer in ENFORCERS.items()
       for name, edit in {
           "no clone3": lambda policy: policy.replace('"@clone"', "clone"),
           "clone3 denied": lambda _: "deny: clone3",
           "fork denied": lambda _: "deny: fork",
           "flags": lambda policy: policy.replace('"@clone"', "clone3")
           + "clone_flags: {deny: 'CLONE_NEW*'}"}.items()})
def test_threads_start(form, under, edit):
    export(form, edit(record("--", PYTHON, "-ISc", THREADS)))
    assert output(under([PYTHON, "-ISc", THREADS])) == ["hi"]
    export(form, "deny: clone")
    assert b"can't start" in subprocess.run(under([PYTHON, "-ISc", THREADS]),
                                            capture_output=True).stderr


@rows({f"{name}, {form}": (*enforcer, *row) for name, row in BY_ARGUMENT.items()
       for form, enforcer in ENFORCERS.items()})
def test_arguments(form, under, policy, allowed, forbidden):
    export(form, policy)
    refusal = "EAFNOSUPPORT" if "socket" in policy else "EPERM"
    assert output(under(caller(*allowed, *forbidden))) == [
        *output(caller(*allowed)), *[refusal] * len(forbidden)]


@rows(ENFORCERS)
def test_arguments_that_no_filter_can_read(form, under):
    assert "clone3 gets ENOSYS" in export(form, "clone_flags: {deny: [NEWUSER, VFORK]}")
    assert output(under(caller(clone3(NEWUSER | THREAD), "vfork"))) == ["ENOSYS", "EPERM"]
    assert "32-bit" in export(form, "socket_families: {allow: unix}")
    done = subprocess.run(under(caller("socket 1 1", "i386 socketcall 1 32:2,1,0")),
                          capture_output=True, text=True)
    assert done.stdout.split() == (["ok", "ENOSYS"] if form == "bpf" else ["ok"]), done


@rows(ENFORCERS)
def test_many_ioctls(form, under):
    commands = [0x8900 + 3 * each for each in range(80)]
    probes = [f"ioctl -1 {each}" for each in range(0x88ff, 0x8a01)]
    export(form, f"ioctls: {{deny: {commands}}}")
    assert [each != "EBADF" for each in output(under(caller(*probes)))] == [
        each in commands for each in range(0x88ff, 0x8a01)]
    refused("export", form, write("p.yaml", f"ioctls: {{deny: {list(range(1, 90000, 99))}}}"),
            saying=["fewer ioctls"])


def serves_and_exits(command):
    with running(*command, stdin=subprocess.DEVNULL) as process:
        wait_until(lambda: process.poll() is not None or answers())
        assert answers()
        subprocess.run(["curl", "-s", "--noproxy", "*", URL + "?quit"], timeout=DEADLINE)
        assert process.wait(DEADLINE) == 7
    wait_until(lambda: not listening())


def test_server_that_was_ended_by_a_signal():
    command = [PYTHON, "-ISc", SERVER]
    policy = record("--requests", 2, "--settle", 0.1, "--watch", 0.1, "--load", URL, "--", *command)
    assert "added exit" in export("bpf", re.sub('.*- "@exit".*', "", policy))
    serves_and_exits(sandboxed(command))
    need_root("a container")
    assert re.search("added .*setresuid.* which crun and runc call", export("oci"))
    for runtime in RUNTIMES:
        for no_new_privileges in (True, False):
            for user in (0, 1000):
                serves_and_exits(contained(command, runtime, no_new_privileges, user))


@rows({runtime: (runtime,) for runtime in RUNTIMES})
def test_runtime_needs_no_more_than_was_added(runtime):
    """ldconfig is static, so the policy helps the runtime as little as one can."""
    command = ["/usr/sbin/ldconfig", "--version"]
    record("--", *command)
    export("oci")
    assert "ldconfig" in output(contained(command, runtime, no_new_privileges=False, user=1000))


def test_denial_of_what_the_runtime_calls():
    said = export("oci", "deny: setuid")
    assert "crun needs setresuid, which the policy denies, unless the container has noNew" in said
    assert output(contained(caller("setresuid 0 0 0"))) == ["EPERM"]
    assert b"setresuid" in subprocess.run(contained(caller("getuid"), no_new_privileges=False),
                                          capture_output=True).stderr


def settings_of(policy):
    """The words of each setting, once systemd has found no fault with them."""
    def verify():
        return subprocess.run(["systemd-analyze", "verify", "./x.service"], capture_output=True,
                              text=True)
    write("x.service", "[Service]\nExecStart=/bin/true\nSystemCallFilter=@mount\n"
          "RestrictAddressFamilies=AF_PACKET\n")
    said = export("systemd", policy)
    drop_in = Path("exported").read_text()
    write("x.service.d/calls.conf", drop_in + "SystemCallFilter=no_such_call\n")
    faults = verify().stderr.splitlines()
    assert len(faults) == 1 and "no_such_call" in faults[0], faults
    settings = {}
    for name, inverted, words in re.findall(r"^(\w+)=(~?)(.*)", drop_in, re.M):
        settings.setdefault(name, []).extend([inverted + each for each in words.split()] or [""])
    return settings, said


def test_systemd_allowlist():
    settings, said = settings_of("allow: [clone, close]\ndeny: getrandom")
    assert settings == {"SystemCallErrorNumber": ["ENOSYS"], "SystemCallFilter": [
        "", "clone", "close", "execve", "exit", "exit_group", "restart_syscall", "rt_sigreturn",
        "sigreturn", "write", "~getrandom"]}
    assert "added execve and write" in said


def test_systemd_replaces_the_units_filter():
    settings_of("allow: [close]")
    write("x.service.d/calls.conf", Path("exported").read_text())
    report = subprocess.run(["systemd-analyze", "security", "--offline=true", "./x.service"],
                            capture_output=True, text=True).stdout
    assert re.search(r"SystemCallFilter=~@mount .* @mount is not included", report), report


def test_systemd_denials():
    settings, said = settings_of("extends: dry-run\ndeny: [mount, clone3, prctl, fork]")
    calls = set(settings["SystemCallFilter"])
    assert {"clone", "~mount:EPERM", "~fsopen", "~clone3", "~prctl", "~reboot:EPERM"} <= calls
    assert not {"mount", "fsopen", "open_tree_attr", "clone3", "socketcall"} & calls
    assert "left out clone of a process" in said and "commands, writes, changes" in said


def test_systemd_arguments():
    settings, said = settings_of(
        "socket_families: {allow: [inet, inet6], deny: inet6}\nioctls: {deny: TIOCSTI}\n"
        "clone_flags: {deny: [NEWUSER, NEWNS, PTRACE]}\npaths: {deny: /etc}")
    assert not {"clone3", "socketpair", "io_uring_setup"} & set(settings.pop("SystemCallFilter"))
    assert settings == {
        "SystemCallErrorNumber": ["ENOSYS"], "RestrictAddressFamilies": ["", "AF_INET"],
        "SystemCallArchitectures": ["", "native"], "RestrictNamespaces": ["", "~mnt", "~user"]}
    assert all(f"left out the {each}" in said
               for each in ("rule on ioctls", "clone flags", "rules on paths"))
    assert "AF_INET6" in settings_of("socket_families: {deny: inet}")[0]["RestrictAddressFamilies"]


@rows({"no rule": ("oci", "block: yes", "nothing to export"),
       "everything allowed": ("bpf", "allow: '@all'", "nothing to export"),
       "only paths": ("bpf", "paths: {deny: /etc}", "nothing to export"),
       "number": ("oci", "allow: [syscall_999]", "syscall_0x3e7"),
       "far number": ("bpf", "allow: [syscall_5000]", "limit"),
       "execve": ("systemd", "deny: '@exec'", "deny_except: [execve]"),
       "format": ("ocl", "deny: mount", 'did you mean "oci"')})
def test_refusals(form, policy, words):
    refused("export", form, write("p.yaml", policy), saying=[words])


def test_spares_its_input():
    refused("export", "bpf", write("p.yaml", "deny: mount"), "-o", "p.yaml",
            saying=["would be lost"])


main(globals())
