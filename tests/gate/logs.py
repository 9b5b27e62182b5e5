"""--from: strace's logs and tables, from the samples and from the strace that is installed."""
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from gating import ACTOR, SAMPLES, counts, gate, main, running, says, script
from harness import TRAPLINE, long, refused, rows, trapline, wait_until, write

WORKLOAD = {"openat": (8, 2), "execve": (3, 1), "write": (7, 1)}
WHOLE = ["f.log", "f-T.log", "f-i.log", "f-stderr.log", "f-tt.log", "f-xx.log", "f-y.log", "C.log",
         "c.txt", "c-stderr.txt", "c-de_DE.txt", "c-U-name-first.txt", "ff"]
NO_STATE = "extends: dry-run\nunchanged_nftables: false\n"


@rows({name: (name,) for name in WHOLE})
def test_sample(name):
    result = gate("--from", SAMPLES / name, expect="pass")
    assert counts(result, *WORKLOAD) == WORKLOAD and result["tracer"] == "strace"
    assert counts(result, "pause", "clone") == {"pause": (1, 1), "clone": (2, 0)}


@rows({name: (name,) for name in WHOLE[:-1]})
def test_sample_as_an_editor_saves_it(name):
    text = (SAMPLES / name).read_bytes().replace(b"\n", b" \r\n\r\n")
    write("saved", b"\xef\xbb\xbfRun 12 of the nightly job\r\n" + text.rstrip())
    assert counts(gate("--from", "saved", expect="pass"), *WORKLOAD) == WORKLOAD


def test_sample_in_colour():
    text = re.sub(r"\w+", "\033[1;33m\\g<0>\033[0m", (SAMPLES / "f-stderr.log").read_text())
    assert counts(gate("--from", write("log", text), expect="pass"), *WORKLOAD) == WORKLOAD


@rows({
    "c-i386.txt": ("c-i386.txt", {"open": (5, 0), "openat": (1, 0)}),
    "exec-thread.log": ("exec-thread.log", {"execve": (2, 0)}),
    "unknown.log": ("unknown.log", {"fchmodat2": (1, 0), "syscall_0x3e8": (1, 1)}),
})
def test_counts(name, expected):
    assert counts(gate("--from", SAMPLES / name, expect="pass"), *expected) == expected


def test_files_of_ff_in_any_order():
    files = sorted((SAMPLES / "ff").iterdir(), reverse=True)
    assert counts(gate("--from", *files, expect="pass"), *WORKLOAD) == WORKLOAD
    says(gate("--from", *files[1:], expect="inconclusive"), "trace", "inconclusive", "every file")


def test_restart_syscall():
    gate("--allow", "close,exit_group", "--from", SAMPLES / "attach-restart_syscall.log",
         expect="pass")


def test_rules_on_a_log():
    log = ["--from", SAMPLES / "f.log"]
    gate("--budget", "openat+open<=2", "--served", 4, *log, expect="pass")
    gate("--budget", "openat+open<=2", "--served", 3, *log, expect="fail")
    gate("--budget", "openat+open<=2", "--served", 0, *log, expect="inconclusive")
    says(gate("--deny", "pause", *log, expect="fail"), "deny", "fail", "process 19343")
    gate("--deny-exec", "ufw", *log, expect="pass")
    gate("--deny-exec", "workload child", *log, expect="fail")
    gate("--expect-exit", 1, *log, expect="fail")
    says(gate("--preset", "dry-run", *log, expect="fail"), "writes", "fail", "out >) = 1, x.txt")


@rows({"exec-trunc-argc.log": ("exec-trunc-argc.log", "cut short"),
       "exec-tracer-killed.log": ("exec-tracer-killed.log", "still run"),
       "a table": ("c.txt", "no arguments")})
def test_cannot_see_commands(name, words):
    says(gate("--preset", "dry-run", "--from", SAMPLES / name, expect="inconclusive"), "exec",
         "inconclusive", words)


@rows({
    "no calls column": ((SAMPLES / "c-U-no-calls.txt").read_bytes(), '"calls" column'),
    "prose": (b"Dear all,\nthe run (see above) = fine\n", "not strace's output"),
    "binary": (Path("/bin/true").read_bytes(), "not strace's output"),
    "UTF-16": ((SAMPLES / "f.log").read_text().encode("utf-16"), "UTF-16"),
    "CR alone": ((SAMPLES / "f.log").read_bytes().replace(b"\n", b"\r"), "CR alone"),
    "a row is gone": ((SAMPLES / "c.txt").read_bytes().replace(b"1           kill", b""), "add up"),
    "endless line": (b"1 write(1, \"" + b"x" * 5_000_000, "limit"),
})
def test_bad_file(content, words):
    write("log", content)
    refused("gate", "--allow", "read", "--from", "log", saying=["log: ", words])


def test_missing_empty_and_damaged():
    refused("gate", "--from", "absent", saying=["absent", "No such file"])
    says(gate("--from", write("empty", ""), expect="inconclusive"), "trace", "inconclusive",
         "empty")
    write("log", (SAMPLES / "f.log").read_text().replace("19341 pipe2(", "19341 ##pe2("))
    says(gate("--from", "log", expect="inconclusive"), "trace", "inconclusive", "log:15")


def test_stdin():
    with open(SAMPLES / "f.log") as log:
        result = subprocess.check_output([TRAPLINE, "gate", "--format=json", "--from", "-"],
                                         stdin=log)
    assert counts(json.loads(result), *WORKLOAD) == WORKLOAD


SHELL = ('cd "$1"; echo "noise(1" "[pid" >&2; printf part >&2; echo >"a >) = 1, \\"b"; '
         '"$0" some-fail; "$0" spread 20; "$0" exec-in-thread /bin/true; "$0" other-entries; '
         "chmod 600 old*; mkdir d e; mv a* d; rm -r d; userdel --help; sleep 0.3")


@rows({options or "plain": (options.split(),) for options in (
    "", "-r -tt -i -n", "-yy -Y", "-xx -y", "-X raw -y", "-C", "-c")
} | {options: long((options.split(),)) for options in (
    "-t", "-ttt -T", "-r", "--timestamps=unix,s", "--relative-timestamps=s", "-y", "-x -v -s 999",
    "-X verbose -y", "-qq", "-qqq -a 0", "-e write=all -e read=all", "-e signal=none",
    "--seccomp-bpf", "--pidns-translation", "-c -w -U errors,name,max-time,calls")})
def test_every_form(options):
    """Each is written to a file, to a file for each process, and to stderr among other output."""
    write('work/old >) = 1, "b', "")
    write("bin/userdel", "#!/bin/sh\n").chmod(0o755)
    env = {"PATH": f"{Path('bin').resolve()}:/usr/bin", "TMPDIR": "/none"}
    command = ["sh", "-c", SHELL, ACTOR, Path("work").resolve()]
    calls = ("getpgid", "getppid", "execve", "mkdir", "open", "syscall_0x3e8")
    expected = counts(gate("--", *command, expect="pass", env=env), *calls)
    tabled = "-c" in options
    for where in (["-o", "log"], ["-ff", "-o", "log/t"], []):
        if "-ff" in where and (tabled or "-C" in options):
            continue
        subprocess.run(["rm", "-rf", "log", "work/e"], check=True)
        if "-ff" in where:
            Path("log").mkdir()
        done = subprocess.run(["strace", "-f", *options, *where, *command], env=env, check=True,
                              stderr=subprocess.PIPE)
        if not where:
            write("log", done.stderr)
        got = counts(gate("--from", "log", expect="pass"), *calls)
        # A table leaves out the numbers that strace has no name for.
        assert got == expected or (tabled and got | {calls[-1]: (1, 1)} == expected), (where, got)
        if not tabled:
            says(gate("-p", write("p.yaml", NO_STATE), "--from", "log", expect="fail", env=env),
                 "writes", "fail", f'alter "{Path.cwd()}/work/old >) = 1, "b"',
                 f'create "{Path.cwd()}/work/e"')


def test_stack_traces():
    """Apart from the other forms, since strace -k gives up at an exec by a thread."""
    subprocess.run(["strace", "-k", "-o", "log", ACTOR, "some-fail"], check=True)
    says(gate("--deny", "getpgid", "--from", "log", expect="fail"), "deny", "fail", "libc.so")
    assert counts(gate("--from", "log", expect="pass"), "getpgid") == {"getpgid": (200, 7)}


def strace(options, *command, **more):
    subprocess.run(["strace", *shlex.split(options), "-o", "log", *command], check=True, **more)
    return ["--from", "log"]


def python(code):
    return [sys.executable, "-ISB", "-c", code]


OPENS = ["--budget", "openat<=99", "--served", 1]
ANY_OPENS = ["--budget", "@open<=99", "--served", 1]
NO_MKDIR = ["--deny", "mkdir"]


@rows({
    "writes, %process": ("-f -e trace=%process", ["-p", "p.yaml"], "only some calls"),
    "commands, openat": ("-f -e trace=openat", ["--deny-exec", "x"], "a filter hid it"),
    "commands, failures": ("-f -Z", ["--deny-exec", "x"], "without -Z"),
    "commands, successes": ("-f -z", ["--deny-exec", "x"], "without -z"),
    "commands, no -f": ("-e trace=execve", ["--deny-exec", "x"], "strace -f"),
    "commands, no -f and no signals": ("-e trace=execve -e signal=none", ["--deny-exec", "x"],
                                       "no process ids"),
    "commands, execve": ("-f -e trace=execve", ["--deny-exec", "x"], None),
    "allowlist, execve": ("-f -e trace=execve", ["--allow", "execve"], "only some calls"),
    "denial, two classes": ("-f -e trace=%process,%network", NO_MKDIR, "only some calls"),
    "denial, three classes": ("-f -e trace=%process,%file,%desc", NO_MKDIR, "only some calls"),
    "denial, all but one": ("-f -e trace=!openat", ["--deny", "openat"], "only some calls"),
    "denial, no failures": ("-f -e status=!failed", NO_MKDIR, "without -z"),
    "denial, seccomp": ("-f --seccomp-bpf -e trace=!%desc", NO_MKDIR, "only some calls"),
    "denial, table": ("-f -c -e trace=%file", NO_MKDIR, "only some calls"),
    "denial, table of all but one": ("-f -c -e trace=!close", NO_MKDIR, "only some calls"),
    "budget, openat": ("-f -e trace=openat", OPENS, None),
    "budget, table of openat": ("-f -c -e trace=openat", OPENS, None),
    "budget, family": ("-f -e trace=openat", ANY_OPENS, "open may have gone uncounted"),
    "budget, family in a table": ("-f -c -e trace=openat", ANY_OPENS, "open may have gone"),
    "budget, successes": ("-f -z", OPENS, "without -z"),
    "budget, failures": ("-f -Z", OPENS, "without -Z"),
    "budget, one path": ("-f -P /etc/passwd", OPENS, "without -P"),
    "budget, one path and call": ("-f -P /etc/passwd -e trace=openat", OPENS, "without -P"),
    "budget, table of one path": ("-f -c -P /etc/passwd", OPENS, "without -P"),
})
def test_filtered(options, rule, words):
    write("p.yaml", NO_STATE)
    log = strace(options, "sh", "-c", "true </etc/passwd; true <absent; /bin/true; :",
                 stderr=subprocess.DEVNULL)
    result = gate(*rule, *log, expect="inconclusive" if words else "pass")
    details = [rule["detail"] for rule in result["rules"].values()]
    assert not words or words in str(details), details
    refused("record", *log, status=3, saying=["no policy"])


def opens(path, *pids):
    return "".join(f'{pid} openat(AT_FDCWD, "{path}", O_RDONLY) = 3\n{pid} +++ exited with 0 +++\n'
                   for pid in pids)


@rows({
    "a server with a thread for each request": (opens("/srv/a", 8, 9, 10), "pass"),
    "a command in Go": (opens("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size", 8), "pass"),
    "a command whose start is hidden": (opens("/srv/a", 9, 10, 8), "inconclusive"),
})
def test_only_opens(text, verdict):
    gate(*OPENS, "--from", write("log", text), expect=verdict)


def table(*calls, total="100.00 0.1 1 {} total", columns="% time seconds usecs/call"):
    """Of a process that strace was attached to."""
    calls = ("poll", "close", "openat", *calls)
    return write("table", f"{columns} calls errors syscall\n" +
                 "".join(f"1.0 0.1 1 1 {call}\n" for call in calls) + total.format(len(calls)))


@rows({
    "a new call": (["--deny", "fchmodat2"], (), {}, "fchmodat2"),
    "its old sibling": (["--deny", "chmod"], (), {}, "fchmodat2"),
    "a number": (["--deny", "syscall_1000"], (), {}, "syscall_0x3e8"),
    "the end": (["--deny", "exit_group"], ("syscall_0x3e8",), {}, "calls that return"),
    "an old call": (NO_MKDIR, (), {}, None),
    "a newer row dates it": (["--deny", "chmod"], ("mseal",), {}, None),
    "an older row does not": (["--deny", "chmod"], ("futex_waitv",), {}, "fchmodat2"),
    "a row with no name dates it": (["--deny", "chmod"], ("syscall_0x3e8",), {}, None),
    "a column dates it": (["--deny", "chmod"], (), {"columns": "% time seconds wall-avg"}, None),
    "a total from before 5.6": (["--deny", "clone3"], (), {"total": "100.00 0.1 {} total"},
                                "clone3"),
    "a total from 5.6": (["--deny", "clone3"], (), {}, None),
    "an allowlist": (["--allow", "poll,close,openat"], (), {}, None),
})
def test_what_a_table_leaves_out(rule, calls, form, words):
    result = gate(*rule, "--from", table(*calls, **form),
                  expect="inconclusive" if words else "pass")
    assert not words or words in result["rules"]["deny"]["detail"], result


def test_budgets_on_a_table():
    log = ["--served", 1, "--from", SAMPLES / "c.txt"]
    gate("--budget", "@open<=8", *log, expect="pass")
    gate("--budget", "@all<=9", *log, expect="fail")
    says(gate("--budget", "@all<=99", *log, expect="inconclusive"), "budget @all<=99",
         "inconclusive", "exit may have gone uncounted")
    gate("--deny", "chmod", "--from", SAMPLES / "C.log", expect="pass")


def test_call_that_is_newer_than_strace():
    command = python("import ctypes; ctypes.CDLL(None).syscall(452, -1, None, 0, 0)")
    gate("--deny", "chmod", *strace("-f", *command), expect="fail")
    trapline("gate", "--deny", "chmod", *strace("-f -c", *command),
             status=1 if "fchmodat2" in Path("log").read_text() else 3)


THREAD = "import threading; t = threading.Thread(target=int); t.start(); t.join()"
PARENTS = {
    "vfork": ["sh", "-c", "/bin/true; :"],
    "fork, then exec": ["bash", "-c", "/bin/true; exec /bin/true"],
    "fork alone": ["env", "sh", "-c", "(:); :"],
    "vfork, behind a wrapper": ["env", "sh", "-c", "/bin/true; :"],
    "spawn": python("import os; os.waitpid(os.posix_spawn('/bin/true', ['true'], {}), 0)"),
    "thread": python(THREAD),
}


@rows({name: (command,) for name, command in PARENTS.items()})
def test_without_following_children(command):
    for form in ("", "-c"):
        says(gate(*strace(form, *command), expect="inconclusive"), "trace", "inconclusive",
             "strace -f")
        gate(*NO_MKDIR, *strace(f"-f {form}", *command), expect="pass")


def test_policy_from_a_table():
    trapline("record", "-o", "p.yaml", *strace("-f -c", ACTOR, "spread", "2"))
    gate("-p", "p.yaml", "--from", "log", expect="pass")
    assert '"@exit"' in Path("p.yaml").read_text()
    trapline("record", "-o", "p.yaml", *strace("-f -c", "/bin/true"))
    gate("-p", "p.yaml", "--", "/bin/true", expect="pass")


ROUNDS = """
import os, select, sys, threading
def serve():
    while select.select([0], [], [])[0] and os.read(0, 1):
        os.close(os.open("/etc/passwd", 0))
        os.close(os.open("/etc/group", 0))
        os.write(1, b".")
if sys.argv[1] == "child" and os.fork():
    os.wait()
    os.write(1, b"!")
    select.select([], [], [])
threading.Thread(target=serve).start() if sys.argv[1] == "thread" else serve()
"""


@rows({
    "whole": ("-f", "alone", None),
    "table": ("-f -c", "alone", None),
    "threads": ("-f", "thread", None),
    "threads, no -f": ("", "thread", "no process ids"),
    "a child from before": ("-f", "child", "attach to each"),
    "opens only": ("-f -e trace=openat", "alone", "-e trace"),
    "a table of opens": ("-f -c -e trace=%file", "alone", "only some calls"),
    "no closes": ("-f -e trace=!close", "alone", "-e trace"),
    "one path": ("-f -P /etc/passwd", "alone", "without -P"),
})
def test_attached(options, server, words):
    with running(*python(ROUNDS), server, stdin=subprocess.PIPE) as process:
        def request():
            print(end="x", file=process.stdin, flush=True)
            assert process.stdout.read(1) == "."
        request()
        with running("strace", *options.split(), "-o", "log", "-p", process.pid,
                     stderr=subprocess.PIPE) as tracer:
            assert "attached" in tracer.stderr.readline()
            for _ in range(3):
                request()
            process.stdin.close()
            if server == "child":
                assert process.stdout.read(1) == "!"
                tracer.terminate()
            tracer.wait()
    result = gate(*NO_MKDIR, "--from", "log", expect="inconclusive" if words else "pass")
    assert not words or words in str(result["rules"]), result


START = 'execve("/bin/x", ["x"], 0x1) = 0\nbrk(NULL) = 0x1\n'
TWO = (START + "set_tid_address(0x1) = 7\nfork() = 8\nstrace: Process 8 attached\n"
       '[pid     7] write(2, "?", 1 <unfinished ...>\n[pid     8] getpid() = 8\n{}\n'
       "[pid     8] exit_group(0) = ?\n[pid     8] +++ exited with 0 +++\n"
       "<... write resumed>) = 1\n")
MKDIR = '[pid     8] mkdir("/etc/x", 0777) = 0'


@rows({
    "a call's name": (START + 'write(2, "?", 1Made:\nmkdir(s): 3\n) = 1\n', "pass"),
    "a whole call": (START + 'write(2, "?", 1Did:\nmkdir("a") = 0\n) = 1\n', "inconclusive"),
    "a call, while another thread runs": (TWO.format('mkdir("a", 0777) = 0'), "pass"),
    "an end, while another thread runs": (TWO.format("+++ exited with 3 +++"), "pass"),
    "before a call: text": (TWO.format("Working..." + MKDIR), "fail"),
    "before a call: a bullet": (TWO.format(" * Starting" + MKDIR), "fail"),
    "before a call: a notice": (TWO.format("strace: not found" + MKDIR), "fail"),
    "before a call: a call": (TWO.format("open(" + MKDIR), "fail"),
    "before a call: a signal": (TWO.format("--- SIGNATURE" + MKDIR), "fail"),
    "before a call with no pid: a word": (START + 'donemkdir("a", 0777) = 0\n', "inconclusive"),
    "before a call with no pid: a bullet": (START + ' * mkdir("a", 0777) = 0\n', "inconclusive"),
    "a lost start": (TWO.format("[pid     8] <... mkdir resumed>) = 0"), "inconclusive"),
})
def test_output_on_stderr(text, verdict):
    gate(*NO_MKDIR, "--from", write("log", text + "exit_group(0) = ?\n"), expect=verdict)


def test_output_within_the_flags_of_an_open():
    log = TWO.format('[pid     8] openat(AT_FDCWD, "/etc/x", O_WRONLYdone) = 3')
    gate("-p", write("p.yaml", NO_STATE), "--from", write("log", log + "exit_group(0) = ?\n"),
         expect="fail")


def test_output_before_a_table():
    done = subprocess.run(["strace", "-f", "-c", "sh", "-c", "mkdir d; echo 'pause() = 0' >&2"],
                          stderr=subprocess.PIPE, check=True)
    says(gate(*NO_MKDIR, "--from", write("log", done.stderr), expect="inconclusive"), "trace",
         "inconclusive", "than its lines have")


@rows({"link": ("./harmless", "fail"), "script": ("./script", "fail"), "neither": ("true", "pass")})
def test_program_that_the_log_does_not_name(command, verdict):
    Path("harmless").symlink_to("/bin/echo")
    script("script", "#! /bin/echo  a b\n")
    gate("--deny-exec", "echo", *strace("-f", command, stdout=subprocess.DEVNULL), expect=verdict)


@rows({"link": ("out/link", "fail"), "file": ("out/file", "pass")})
def test_link_from_before_the_run(path, verdict):
    write("out/file", "")
    Path("out/link").symlink_to(write("kept", "").resolve())
    gate("-p", write("p.yaml", NO_STATE + "allow_writes: out"),
         *strace("-f -y", "chmod", "600", path), expect=verdict)


SOCKETS = """
import fcntl, os, signal, socket, struct
def attempt(call, *arguments):
    try:
        call(*arguments)
    except OSError:
        pass
route = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)
def message(kind):
    return struct.pack("IHHII", 32, kind, 1, 1, 0) + bytes(16)
route.send(message(18))
own = socket.create_server(("127.0.0.1", 81))
socket.create_connection(("127.0.0.1", 81))
socket.socket(socket.AF_INET6, socket.SOCK_DGRAM).sendto(b"?", ("::1", 53))
attempt(socket.create_connection, ("127.0.0.1", 1), 5)
attempt(fcntl.ioctl, own, 0x8913, struct.pack("16s24x", b"lo"))
if not (child := os.fork()):
    signal.pause()
signal.pidfd_send_signal(os.pidfd_open(child), signal.SIGRTMIN + 1)
os.wait()
"""
CARELESS = {
    "route.send(message(18) + message(25))": "RTM_DELROUTE, by sendto",
    "route.sendmsg([message(21)[:16], bytes(16)])": "RTM_DELADDR, by sendmsg",
    "os.write(os.dup(route.fileno()), message(29))": "RTM_DELNEIGH, by write",
    "attempt(fcntl.ioctl, own, 0x8922, struct.pack('16si20x', b'no', 1))": "SIOCSIFMTU",
    "socket.socket(socket.AF_INET6, socket.SOCK_DGRAM).sendto(b'?', ('::1', 84))": "[::1]:84",
    "socket.socket(type=socket.SOCK_DGRAM).sendmsg([b'?'], [], 0, ('127.0.0.1', 85))": "1:85",
    "s = socket.socket(); s.setblocking(False); s.connect_ex(('127.0.0.1', 86))": "1:86",
    "os.kill(0, signal.SIGCONT)": "the process group that the run was started in",
}


@rows({options or "plain": (options,) for options in (
    "", "-y", "-yy", "-xx -yy", "-X raw -y", "-X verbose -yy")})
def test_arguments_in_every_form(options):
    write("p.yaml", NO_STATE)
    gate("-p", "p.yaml", *strace(f"-f -s 4096 {options}", *python(SOCKETS)), expect="pass")
    log = strace(f"-f -s 4096 {options}", *python(SOCKETS + "\n".join(CARELESS)),
                 start_new_session=True)
    rule = says(gate("-p", "p.yaml", *log, expect="fail"), "changes", "fail", *CARELESS.values())
    assert len(rule["findings"]) == len(CARELESS), rule["detail"]


@rows({
    "the second of two names": ("NEW_IOCTL or SIOCSIFMTU", "fail"),
    "a macro": ("_IOC(_IOC_NONE, 0x89, 0x22, 0)", "fail"),
    "a comment": ("0x8922 /* TCGETS */", "fail"),
    "another name": ("TCGETS", "pass"),
    "a name that we lack": ("NEW_IOCTL", "inconclusive"),
})
def test_spellings_of_a_number(command, verdict):
    log = write("log", START + f"ioctl(0, {command}, 0x1) = 0\nexit_group(0) = ?\n")
    gate("-p", write("p.yaml", NO_STATE), "--from", log, expect=verdict)


@rows({
    "inherited": ("echo >&{fd}", "fail"),
    "a copy, in a child": ("exec 9>&{fd}; /bin/echo >&9", "fail"),
    "opened in its place": ("exec {fd}>/dev/null; echo >&{fd}", "pass"),
    "a copy of stdout": ("exec {fd}>&1; echo >&{fd}", "pass"),
    "stdout by its name": ("echo >/dev/stdout", "pass"),
})
def test_descriptor_from_before_the_run(shell, verdict):
    with open("kept", "w") as kept, open("out", "w") as out:
        log = strace("-f -y", "bash", "-c", shell.format(fd=kept.fileno()), stdout=out,
                     pass_fds=[kept.fileno()], env={"PATH": "/usr/bin", "SHELL": "sh"})
    gate("-p", write("p.yaml", NO_STATE), *log, expect=verdict)


def forks(first, second):
    """Two threads fork at once, and their children act before either call returns."""
    return write("log", f"""1 execve("/bin/x", ["x"], 0x1) = 0\n1 brk(NULL) = 0x1\n1 fork() = 2
2 unshare(CLONE_NEWUTS) = 0\n1 vfork( <unfinished ...>\n2 vfork( <unfinished ...>
3 getpid() = 3\n4 getpid() = 4\n{first}\n2 <... vfork resumed>) = 3\n1 <... vfork resumed>) = 4
{second}\n""" + "".join(f"{pid} exit_group(0) = ?\n" for pid in (4, 3, 2, 1)))


@rows({
    "in its own": ("", '3 sethostname("a", 1) = 0', "pass"),
    "in the machine's": ("", '4 sethostname("a", 1) = 0', "fail"),
    "before its parent is known": ('4 sethostname("a", 1) = 0', "", "fail"),
    "after it entered another": ("", '3 setns(5, CLONE_NEWUTS) = 0\n3 sethostname("a", 1) = 0',
                                 "fail"),
})
def test_whose_namespace(first, second, verdict):
    gate("-p", write("p.yaml", NO_STATE), "--from", forks(first, second), expect=verdict)


def test_path_under_another_root():
    log = forks("", '4 chroot("/srv") = 0\n4 mkdir("/made", 0777) = 0')
    says(gate("-p", write("p.yaml", NO_STATE + "allow_writes: /made"), "--from", log,
              expect="fail"), "writes", "fail", "/srv/made")


def test_log_that_lost_its_start():
    write("log", "".join((SAMPLES / "unknown.log").read_text().splitlines(True)[-2:]))
    says(gate("--deny-exec", "x", "--from", "log", expect="inconclusive"), "exec", "inconclusive",
         "start is missing")


@rows({"second command": ("nft list", "nft 'list tables; add table b'", "fail"),
       "and a read": ("nft add", "nft 'list tables; add table b'", "pass"),
       "second option": ("iptables -N", "iptables -N a -F", "fail")})
def test_allow_exec(rule, command, verdict):
    gate("-p", write("p.yaml", NO_STATE), "--allow-exec", rule, "--from", log_of(command),
         expect=verdict)


@rows({"file": (["-o", "log"],), "stderr": ([],)})
def test_detached_from_a_server(where):
    with running("sh", "-c", "read -r _; exec /bin/sleep 100", stdin=subprocess.PIPE) as server:
        with open("errors" if where else "log", "w") as errors, running(
                "strace", "-f", *where, "-p", server.pid, stderr=errors) as tracer:
            wait_until(lambda: Path("log").exists() and "read(" in Path("log").read_text())
            server.stdin.close()
            wait_until(lambda: "nanosleep(" in Path("log").read_text())
            tracer.terminate()
            tracer.wait()
    assert counts(gate("--from", "log", expect="pass"), "execve") == {"execve": (1, 0)}


@rows({"with -y": (["-y"], "pass"), "without": ([], "inconclusive")})
def test_scratch_files_in_a_log(options, verdict):
    Path("tmp").mkdir()
    env = {"PATH": "/usr/bin", "TMPDIR": str(Path("tmp").resolve())}
    subprocess.run(["strace", "-f", "-s99", *options, "-o", "log", "sh", "-c",
                    'd=$(mktemp -d); touch "$d/f"; echo >/dev/stderr; rm -r "$d"'], env=env,
                   check=True, stderr=subprocess.PIPE)
    gate("-p", write("p.yaml", NO_STATE), "--from", "log", expect=verdict, env=env)
    says(gate("--preset", "dry-run", "--from", "log", expect="inconclusive", env=env),
         "unchanged nftables", "inconclusive", "a log cannot show")


CHANGES = """
nft insert rule t c drop|nft -f x|nft -i|nft 'list ruleset; flush ruleset'|nft -j '{"nftables": []}'
nft -I list add table t|nft list ruleset ';' add table t|nft reset counters
nft add rule t c comment -c
systemctl start x|systemctl try-restart x|systemctl reload-or-restart x|systemctl mask x
systemctl daemon-reload|systemctl --dry-run stop x|systemctl -p status stop x|systemctl -- stop x
systemctl --prop status kill x|service x restart|ufw allow 22|ufw --force reset|ufw app update x
firewall-cmd --add-port=1/tcp|firewall-cmd --list-all --reload|iptables -A INPUT -j DROP
ip6tables -F|iptables -nLZ|iptables -L --zer|iptables -A c -m comment --comment -C|iptables-restore
ip6tables-restore x|xtables-nft-multi iptables -F|csf -r|csf -tf|apt-get install x|apt update
apt-get -s --no-simulate remove x|apt-get --simulate=no remove x|apt-get -o -s purge x|dpkg -r x
dpkg -i x.deb --dry-run|dpkg --configure -a|dnf -y remove x|dnf history undo 1|rpm -e x
rpm -ivh x.rpm
userdel x|groupdel x|usermod -L x|deluser x|shutdown -h now|ip link set lo down|ip -ba x
python3 -u /usr/sbin/ufw enable|perl /usr/sbin/csf -x|busybox reboot
"""
READS = """
nft list ruleset|nft -c -f x|nft -j -a list tables|nft 'list tables; list chains;'|nft --version
systemctl|systemctl status stop|systemctl -q is-active x|systemctl -t service list-units
systemctl show -p Id x|service x status|ufw status verbose|ufw --dry-run allow 22|ufw app list
firewall-cmd --zone=a --list-ports --permanent|iptables -t nat -nvL|iptables -C INPUT -j DROP
iptables-save|iptables-restore --test x|csf -l|apt-get -s remove x|apt-get -qqs install x
apt list --installed|dpkg -l x|dpkg --print-architecture|dpkg --dry-run -r x|dnf list installed
rpm -qi x|rpm -e --test x|userdel --help|ip -br addr|ip route get 127.0.0.1|passwd -S x
sh -c 'nft add' nft add|python3 -c pass ufw enable|echo nft add|busybox echo reboot|bash -n userdel
"""


def log_of(command, cut=""):
    words = shlex.split(command)
    argv = ", ".join(json.dumps(word) for word in words) + cut
    return write("log", f'1 execve("/bin/{words[0]}", [{argv}], 0x1) = 0\n1 brk(NULL) = 0x1\n'
                        "1 exit_group(0) = ?\n")


@long
@rows({"changes": (CHANGES, "fail"), "reads": (READS, "pass")})
def test_tools(commands, verdict):
    for command in commands.strip().replace("\n", "|").split("|"):
        try:
            gate("-p", write("p.yaml", NO_STATE), "--from", log_of(command), expect=verdict)
        except AssertionError as error:
            raise AssertionError(command) from error


@rows({
    "the verb may follow": ("systemctl -q", ", ...", "inconclusive"),
    "the verb is cut": ("systemctl st", "...", "inconclusive"),
    "only a name is cut": ("systemctl status a-long-na", "...", "pass"),
    "a second command may follow": ("nft 'list table inet a-long-na'", "...", "inconclusive"),
    "an option may follow": ("iptables -L", ", ...", "inconclusive"),
    "enough is seen": ("nft 'add table inet a-long-na'", "...", "fail"),
    "the script's name is cut": ("sh /a/long/pa", "...", "inconclusive"),
    "another program's": ("ls /a/long/pa", "..., ...", "pass"),
})
def test_cut_arguments(command, cut, verdict):
    gate("-p", write("p.yaml", NO_STATE), "--from", log_of(command, cut), expect=verdict)


@rows({
    "verb": ("git push|commit", "git commit -m x", "fail"),
    "after an option's value": ("git push", "git -C folder push", "fail"),
    "as an argument": ("git push", "git log push", "pass"),
    "a known tool's argument": ("systemctl stop", "systemctl -q status stop", "pass"),
    "option": ("dpkg -r|--remove", "dpkg --force-all -r x", "fail"),
    "cluster": ("rm -rf", "rm -f -r x", "fail"),
    "comma": ("systemctl stop,start", "systemctl start x", "fail"),
    "two words": ("git remote add", "git remote show add", "pass"),
    "program alone": ("/usr/bin/curl", "curl --version", "fail"),
    "longer name": ("nft", "nftx add", "pass"),
})
def test_deny_exec(rule, command, verdict):
    gate("--deny-exec", rule, "--from", log_of(command), expect=verdict)


def test_own_tool():
    write("p.yaml", "deny_tools: true\ntools: {programs: zap, values: -n, reads: show}")
    gate("-p", "p.yaml", "--from", log_of("zap -n 1 show"), expect="pass")
    gate("-p", "p.yaml", "--from", log_of("zap -n show all"), expect="fail")


main(globals())
