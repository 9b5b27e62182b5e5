"""The live tracers: what they count, whom they follow, and what they leave behind."""
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from gating import (ACTOR, NOBODY, TRACERS, URL, answers, as_nobody, by, counts, gate, main,
                    need_root, nginx, nginx_command, on_each_tracer, running, says, script)
from harness import (TRAPLINE, Skip, background, children, is_alive, refused, rows, trapline,
                     wait_until, write)


def own_calls(*command):
    return ",".join(gate("--", *command, expect="pass")["calls"])


@rows(TRACERS)
def test_counts_as_strace_does(tracer):
    command = [ACTOR, "some-fail"]
    subprocess.run(["strace", "-f", "-o", "log", *command], check=True)
    live = gate(*by(tracer), "--", *command, expect="pass")
    assert live["calls"] == gate("--from", "log", expect="pass")["calls"]
    assert counts(live, "getpgid") == {"getpgid": (200, 7)}
    assert (live["tracer"], live["exit_status"], live["calls_complete"]) == (tracer, 0, True)


@rows(TRACERS)
def test_follows_threads_and_daemons(tracer):
    result = gate(*by(tracer), "--", ACTOR, "spread", 5000, expect="pass")
    assert counts(result, "getppid") == {"getppid": (15000, 0)}


@rows(TRACERS)
def test_exec_by_a_thread(tracer):
    result = gate(*by(tracer), "--deny-exec", "true", "--", ACTOR, "exec-in-thread", "/bin/true",
                  expect="fail")
    assert counts(result, "execve") == {"execve": (2, 0)} and result["exit_status"] == 0


@rows(TRACERS)
def test_inside_a_pid_namespace(tracer):
    """The same small ids belong to other processes outside it."""
    shell = ('(read -r _ <fifo; exec "$1" spread 100) & '
             '"$0" gate --format json --deny getppid $2 $3 --attach $! -- sh -c "echo >fifo"')
    os.mkfifo("fifo")
    done = subprocess.run(["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", shell,
                           TRAPLINE,
                           ACTOR, *by(tracer)], stdout=subprocess.PIPE)
    result = json.loads(done.stdout)
    assert counts(result, "getppid") == {"getppid": (300, 0)}
    assert "first by process 2 (actor)" in done.stdout.decode()


@rows({**TRACERS, "ptrace with a filter": ("ptrace", "--allow", "read")})
def test_other_entries(tracer, *rule):
    result = gate(*by(tracer), *rule, "--", ACTOR, "other-entries",
                  expect="fail" if rule else "pass")
    assert counts(result, "open", "socket", "sendmsg", "syscall_0x3e8", "syscall_0x186a0") == {
        "open": (1, 0), "socket": (1, 0), "sendmsg": (1, 1), "syscall_0x3e8": (1, 1),
        "syscall_0x186a0": (1, 1)}


@rows(TRACERS)
def test_allowlist(tracer):
    allowed = own_calls(ACTOR, "some-fail")
    gate(*by(tracer), "--allow", allowed, "--allow", "mount", "--", ACTOR, "some-fail",
         expect="pass")
    fewer = allowed.replace("getpgid", "getsid").replace("openat", "open")
    result = gate(*by(tracer), "--allow", fewer, "--", ACTOR, "some-fail", expect="fail")
    rule = says(result, "allow", "fail", "getpgid: 200 calls, first by process", "(actor)",
                "its sibling open is listed")
    fixes = [finding["fix"] for finding in rule["findings"]]
    assert fixes == ['allow: ["getpgid"]', 'allow: ["@open"]']
    policies = [f"-p{write(f'{i}.yaml', fix)}" for i, fix in enumerate(fixes)]
    gate(*by(tracer), "--allow", fewer, *policies, "--", ACTOR, "some-fail", expect="pass")


@rows(TRACERS)
def test_numbers_with_no_name(tracer):
    allowed = own_calls(ACTOR, "other-entries").replace(",syscall_0x3e8", "")
    command = ["--", ACTOR, "other-entries"]
    says(gate(*by(tracer), "--allow", allowed, *command, expect="fail"), "allow", "fail",
         "syscall_0x3e8 (number 1000): 1 call")
    gate(*by(tracer), "--allow", allowed, "--allow", "syscall_1000", *command, expect="pass")


SECCOMP_VERDICTS = {"errno": ("50001", 0), "trap": ("30000", 0), "kill the thread": ("0", 0),
                    "kill the process": ("80000000", 159), "no tracer": ("7ff00000", 0),
                    "no listener": ("7fc00000", 0)}


@rows(on_each_tracer(SECCOMP_VERDICTS))
def test_call_that_its_own_filter_refuses(tracer, verdict, status):
    result = gate(*by(tracer), "--deny", "getpgid", "--expect-exit", status, "--", ACTOR,
                  "own-filter", verdict, expect="fail")
    assert counts(result, "getpgid") == {"getpgid": (1, verdict != "0")}
    assert result["exit_status"] == status


@rows(TRACERS)
def test_call_that_an_inherited_filter_refuses(tracer):
    """By a parent in the run, and by what runs the gate, as a container does."""
    refusing = [ACTOR, "refusing", "121"]
    rule = ["--format", "json", *by(tracer), "--deny", "getpgid", "--"]
    for command in ([TRAPLINE, "gate", *rule, *refusing, "sh", "-c", f"{ACTOR} some-fail; :"],
                    [*refusing, TRAPLINE, "gate", *rule, ACTOR, "some-fail"]):
        done = subprocess.run(command, stdout=subprocess.PIPE)
        assert counts(json.loads(done.stdout), "getpgid")["getpgid"][0] >= 200
        assert done.returncode == 1


@rows(TRACERS)
def test_calls_that_lose_their_number(tracer):
    result = gate(*by(tracer), "--", ACTOR, "execveat", ACTOR, "signals", expect="pass")
    assert counts(result, "execve", "execveat", "rt_sigreturn", "exit_group") == {
        "execve": (1, 0), "execveat": (1, 0), "rt_sigreturn": (5, 0), "exit_group": (1, 0)}
    assert [count for name, count in counts(result, *result["calls"]).items()
            if name.startswith("syscall_")] == [(1, 1)]


TWO_HANDLERS = """
#define CALL(n, ...) ({ long a[4] = { __VA_ARGS__ }, r; __asm__ volatile("int $0x80" : "=a"(r) \\
    : "a"(n), "b"(a[0]), "c"(a[1]), "d"(a[2]), "S"(a[3]) : "memory"); r; })
static void inner(void) {}
static void outer(void) { CALL(37, CALL(20), 12); CALL(37, CALL(20), 12); }
void _start(void)
{
    long plain[5] = { (long)outer }, with_info[5] = { (long)inner, 4 };
    CALL(174, 10, (long)plain, 0, 8);
    CALL(174, 12, (long)with_info, 0, 8);
    CALL(37, CALL(20), 10);
    CALL(1);
}
"""


@rows(TRACERS)
def test_returns_from_i386_handlers(tracer):
    subprocess.run(["gcc", "-m32", "-static", "-nostdlib", "-fno-pic", "-fno-stack-protector",
                    write("handlers.c", TWO_HANDLERS), "-o", "handlers"], check=True)
    result = gate(*by(tracer), "--", "./handlers", expect="pass")
    assert counts(result, "execve", "sigreturn", "rt_sigreturn", "exit") == {
        "execve": (1, 0), "sigreturn": (1, 0), "rt_sigreturn": (2, 0), "exit": (1, 0)}


@rows(TRACERS)
def test_stack_of_an_exec(tracer):
    options, types = by(tracer), Path("/sys/kernel/btf/vmlinux")
    if tracer == "ebpf" and b"sched_prepare_exec" not in types.read_bytes():
        raise Skip("this kernel is older than 6.10")
    report = trapline("gate", *options, "--deny", "execveat", "--", ACTOR, "execveat",
                      "/bin/true", status=1)
    assert "act_execveat" in report.stdout


def test_load_where_descriptors_cannot_be_copied():
    """Docker's default profile refuses pidfd_getfd."""
    done = subprocess.run([ACTOR, "refusing", "438", TRAPLINE, "gate", "--format", "json",
                           *by("ptrace"), "--load", URL, "--", *nginx_command()],
                          stdout=subprocess.PIPE)
    assert (done.returncode, json.loads(done.stdout)["served"]) == (0, 20), done.stdout


@rows(TRACERS)
def test_counts_forks_once(tracer):
    result = gate(*by(tracer), "--", ACTOR, "spread", 1, expect="pass")
    made = counts(result, "clone", "clone3").values()
    assert sum(count - errors for count, errors in made) == 2
    assert counts(result, "exit", "exit_group") == {"exit": (1, 0), "exit_group": (2, 0)}


def is_in_call(pid, number):
    return Path(f"/proc/{pid}/syscall").read_text().startswith(f"{number} ")


@rows(on_each_tracer({"still blocked": (False,), "killed": (True,)}))
def test_call_that_does_not_return(tracer, killed):
    """An open of a FIFO waits for the other end."""
    os.mkfifo("fifo")
    write("writes.yaml", "deny_writes: true\n")
    with running("sh", "-c", "read -r _; : >fifo", stdin=subprocess.PIPE) as shell:
        wait_until(lambda: is_in_call(shell.pid, 0))
        with background("gate", *by(tracer), "--format", "json", "-p", "writes.yaml", "--attach",
                        shell.pid, stderr=subprocess.PIPE) as process:
            assert "attached to" in process.stderr.readline()
            shell.stdin.close()
            wait_until(lambda: Path(f"/proc/{shell.pid}/wchan").read_text() in (
                "wait_for_partner", "fifo_open"))
            (shell.kill if killed else lambda: process.send_signal(signal.SIGINT))()
            report = process.stdout.read()
            assert process.wait() == 1 and "/fifo" in report, report
    assert json.loads(report)["calls"]["openat"]["count"] == 1
    assert "read" not in json.loads(report)["calls"]


@rows(TRACERS)
def test_attach_finds_threads_children_and_orphans(tracer):
    os.mkfifo("go")
    waiting = f"{ACTOR} when-told 7"
    with running("sh", "-c", f"exec 3<>go; ({waiting} <&3 &); {waiting} <&3 & wait") as shell, \
            running("sh", "-c", f"exec 3<>go; {waiting} <&3") as stranger:
        for each in (shell, shell, stranger):
            assert each.stdout.readline() == "ready\n"
        with background("gate", *by(tracer), "--format", "json", "--attach", shell.pid,
                        stderr=subprocess.PIPE) as process:
            assert "attached to" in process.stderr.readline()
            Path("go").write_text("xxx")
            assert counts(json.load(process.stdout), "getppid") == {"getppid": (28, 0)}


def test_use_of_ptrace_is_still_seen():
    with running("sleep", 100) as other:
        result = gate(*by("ptrace"), "--deny", "ptrace", "--", ACTOR, "seize", other.pid,
                      expect="fail")
    says(result, "trace", "inconclusive", "uses ptrace itself")


def test_filter_stops_only_where_needed():
    if "Seccomp:\t0" not in Path("/proc/self/status").read_text():
        raise Skip("under another filter, ptrace stops at every call")
    result = gate(*by("ptrace"), "--deny", "mount", "--", ACTOR, "some-fail", expect="pass")
    assert not result["calls_complete"] and "getpgid" not in result["calls"]


def test_block_a_call():
    result = gate("--block", "--deny", "@mkdir", "--pass-exit", "--", "mkdir", "made",
                  expect="fail")
    says(result, "deny", "fail", "mkdir: 1 call, blocked")
    assert result["tracer"] == "ptrace" and not Path("made").exists()


@rows(TRACERS)
def test_exit_statuses(tracer):
    def ending(how):
        return [*by(tracer), "--", "sh", "-c", how]
    says(gate(*ending("exit 7"), expect="fail"), "exit", "fail", "expect_exit: 7")
    says(gate(*ending("kill -SEGV $$"), expect="fail"), "exit", "fail", "139", "SIGSEGV")
    gate("--expect-exit", 7, *ending("exit 7"), expect="pass")
    gate("--expect-exit", 7, *ending("exit 0"), expect="fail")
    trapline("gate", "--pass-exit", *ending("exit 7"), status=7)
    trapline("gate", "--pass-exit", "--deny", "exit_group", *ending("exit 7"), status=1)


@rows(TRACERS)
def test_command_is_undisturbed(tracer):
    command = ["sh", "-c", 'grep "Sig[BI]" /proc/self/status; ls /proc/self/fd; '
               '(sleep 0.1; kill -CONT $$) & trap "echo got" USR1; kill -USR1 $$; wait']
    plain = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
    assert trapline("gate", *by(tracer), "--deny", "mount", "--", *command).stdout.startswith(plain)
    assert plain in trapline("gate", *by(tracer), "--format", "tap", "--", *command).stderr


@rows({"missing": ("./absent", "No such file"), "not on PATH": ("absent", "not on PATH"),
       "not a program": ("./text", "#!")})
def test_cannot_run_is_no_refusal(program, cause):
    write("text", "exit 1\n").chmod(0o755)
    for status in (1, 127):
        says(gate("--expect-exit", status, "--", program, expect="inconclusive"), "trace",
             "inconclusive", cause)


@rows(TRACERS)
def test_failed_attach_is_no_refusal(tracer):
    with subprocess.Popen(["true"]) as gone:
        pass
    result = gate(*by(tracer), "--attach", gone.pid, "--expect-exit", 1, "--", "sh", "-c",
                  "touch ran; exit 1", expect="inconclusive")
    says(result, "trace", "inconclusive", "no such process")
    assert not Path("ran").exists()


def test_tracing_refused():
    with running("sleep", 100) as other:
        says(gate("--attach", other.pid, "--timeout", 1, expect="inconclusive", **as_nobody()),
             "trace", "inconclusive", "Operation not permitted")
    says(gate("--tracer", "ebpf", "--", "true", expect="inconclusive", **as_nobody()), "trace",
         "inconclusive", "needs root")
    assert gate("--deny", "mount", "--", "true", expect="pass", **as_nobody())["tracer"] == "ptrace"


@rows(on_each_tracer({"sleep": (["sleep", 100], "nanosleep"), "read": (["cat"], "pipe_read")}))
def test_nothing_captured(tracer, command, asleep):
    """ptrace wakes a sleeper, which the kernel then sends back into its call."""
    with running(*command, stdin=subprocess.PIPE) as idle:
        wait_until(lambda: asleep in Path(f"/proc/{idle.pid}/wchan").read_text())
        says(gate(*by(tracer), "--allow", "read", "--attach", idle.pid, "--timeout", 0.3,
                  expect="inconclusive"), "allow", "inconclusive", "no call was captured")


def test_lost_events():
    with background("gate", *by("ebpf"), "--preset", "dry-run", "--", ACTOR, "flood",
                    stdin=subprocess.PIPE) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGSTOP)
        process.stdin.close()
        assert process.stdout.readline() == "done\n"
        process.send_signal(signal.SIGCONT)
        assert "lost events: they came faster" in process.stdout.read() and process.wait() == 3


@rows(TRACERS)
def test_timeout_ends_the_tree(tracer):
    result = gate(*by(tracer), "--timeout", 1, "--", "sh", "-c",
                  "setsid sleep 100 >/dev/null 2>&1 & echo $! >pid", expect="inconclusive")
    says(result, "trace", "inconclusive", "still running", "--timeout")
    assert not is_alive(int(Path("pid").read_text()))
    says(gate(*by(tracer), "--timeout", 0.3, "--expect-exit", 137, "--", "sleep", 100,
              expect="inconclusive"), "exit", "inconclusive", "timeout")


@rows(TRACERS)
def test_waits_for_no_stranger(tracer):
    """A shell that execs the gate leaves it children that are none of its business."""
    with running("sh", "-c", 'sleep 100 >/dev/null & echo $!; exec "$0" gate "$@" -- true',
                 TRAPLINE,
                 *by(tracer)) as shell:
        stranger = int(shell.stdout.readline())
        assert shell.wait() == 0 and is_alive(stranger)


@rows(TRACERS)
def test_launched_command_dies_with_the_gate(tracer):
    with background("gate", *by(tracer), "--deny", "mount", "--", "sh", "-c",
                    "echo $$; exec sleep 100") as process:
        command = int(process.stdout.readline())
    wait_until(lambda: not is_alive(command))


@rows({f"{tracer}, {how.name}": (tracer, how) for tracer in TRACERS
       for how in (signal.SIGKILL, signal.SIGINT)})
def test_attached_server_runs_on(tracer, how):
    with nginx() as master:
        family = [master, *children(master)]
        with background("gate", *by(tracer), "--attach", master, stderr=subprocess.PIPE) as process:
            assert "attached to" in process.stderr.readline()
            assert answers()
            process.send_signal(how)
            assert process.wait() == (0 if how == signal.SIGINT else -how)
        assert answers() and family == [master, *children(master)]
        for pid in family:
            status = Path(f"/proc/{pid}/status").read_text()
            assert "TracerPid:\t0" in status and "Seccomp:\t0" in status
        assert gate(*by(tracer), "--attach", master, "--load", URL, expect="pass")["served"] == 20


def test_asan_program():
    write("leak.c", "int main(void) { return 0; }\n")
    subprocess.run(["gcc", "-fsanitize=address", "leak.c", "-o", "checked"], check=True)
    rule = ["--deny", "mount", "--", "./checked"]
    says(gate(*by("ptrace"), *rule, expect="inconclusive"), "trace", "inconclusive", "ASan", "ebpf")
    gate(*by("ptrace"), *rule, expect="pass", env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    need_root("eBPF")
    assert gate(*rule, expect="pass")["tracer"] == "ebpf"


@rows({"readable": (0o4755,), "unreadable": (0o4711,)})
def test_setuid_program(mode):
    options = as_nobody()
    Path(shutil.copy("/bin/true", "raised")).chmod(mode)
    says(gate("--deny", "mount", "--", "./raised", expect="inconclusive", **options), "trace",
         "inconclusive", "setuid")
    assert subprocess.run(["./raised"], **NOBODY).returncode == 0


@rows({
    "nothing to watch": ([], "say what to watch"),
    "no --": (["true"], "put -- before"),
    "two sources": (["--from", "x", "--attach", 1], "--from"),
    "block and attach": (["--block", "--attach", 1], "--block needs a command"),
    "block and eBPF": (["--block", "--tracer", "ebpf", "--", "./marks"], "ptrace"),
    "budget with no count": (["--budget", "open<=1", "--", "./marks"], "--served"),
    "requests with no load": (["--requests", 5, "--", "./marks"], "--load"),
    "exception to no rule": (["--allow-write", "x", "--", "./marks"], "--preset"),
    "not HTTP": (["--load", "file:///etc/passwd", "--", "./marks"], "not a URL"),
    "two counts": (["--load", URL, "--served", 1, "--", "./marks"], "leave out --served"),
    "output over an input": (["--from", "marks", "-o", "./marks"], "would be lost"),
})
def test_wrong_usage(arguments, words):
    script("marks", "touch ran")
    refused("gate", *arguments, saying=[words])
    assert not Path("ran").exists() and Path("marks").stat().st_size


main(globals())
