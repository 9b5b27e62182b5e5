"""--from: strace's logs and tables, from the samples and from the strace that is installed."""
import json
import shlex
import subprocess
from pathlib import Path

from gating import ACTOR, SAMPLES, counts, gate, main, running, says
from harness import TRAPLINE, refused, rows, wait_until, write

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
    "", "-t", "-ttt -T", "-r", "-r -tt -i -n", "--timestamps=unix,s", "--relative-timestamps=s",
    "-y",
    "-yy -Y", "-xx -y", "-x -v -s 999", "-X raw -y", "-X verbose -y", "-qq", "-qqq -a 0", "-C",
    "-e write=all -e read=all", "-e signal=none", "--seccomp-bpf", "--pidns-translation", "-c",
    "-c -w -U errors,name,max-time,calls")})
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
    assert counts(gate("--from", "log", expect="pass"), "getpgid") == {"getpgid": (200, 7)}


@rows({
    "writes, %process": ("-f -e trace=%process", ["-p", "p.yaml"], "inconclusive"),
    "commands, openat": ("-f -e trace=openat", ["--deny-exec", "x"], "inconclusive"),
    "commands, failures": ("-f -Z", ["--deny-exec", "x"], "inconclusive"),
    "commands, no -f": ("-e trace=execve", ["--deny-exec", "x"], "inconclusive"),
    "commands, execve": ("-f -e trace=execve", ["--deny-exec", "x"], "pass"),
    "allowlist, execve": ("-f -e trace=execve", ["--allow", "execve"], "inconclusive"),
    "budget, openat": ("-f -e trace=openat", ["--budget", "openat<=99", "--served", 1], "pass"),
})
def test_filtered_log(options, rule, verdict):
    write("p.yaml", NO_STATE)
    subprocess.run(["strace", *options.split(), "-o", "log", "sh", "-c", "/bin/true; :"],
                   check=True)
    gate(*rule, "--from", "log", expect=verdict)
    refused("record", "--from", "log", status=3, saying=["no policy"])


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


def test_without_following_children():
    subprocess.run(["strace", "-o", "log", "sh", "-c", "/bin/true; /bin/true"], check=True)
    says(gate("--from", "log", expect="inconclusive"), "trace", "inconclusive", "strace -f")


@rows({"file": (["-o", "log"],), "stderr": ([],)})
def test_detached_from_a_server(where):
    with running("sh", "-c", "read -r _; exec /bin/sleep 100", stdin=subprocess.PIPE) as server:
        with open("errors" if where else "log", "w") as errors, running(
                "strace", "-f", *where, "-p", server.pid, stderr=errors) as strace:
            wait_until(lambda: Path("log").exists() and "read(" in Path("log").read_text())
            server.stdin.close()
            wait_until(lambda: "nanosleep(" in Path("log").read_text())
            strace.terminate()
            strace.wait()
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
