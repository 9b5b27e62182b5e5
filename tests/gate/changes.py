"""What else a dry run can change. Each run has namespaces and a session keyring of its own."""
import json
import shlex
import subprocess
import sys
from pathlib import Path

from gating import STATUS, by, gate, main, need_root, on_tracers_in_turn, running, says, script
from harness import DEADLINE, TRAPLINE, rows, write

SOURCES = ("ebpf", "ptrace", "strace")
PRELUDE = """\
import ctypes, fcntl, mmap, os, resource, signal, socket, struct, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
def netlink(protocol, kind, flags=1, body=b""):
    return socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, protocol), struct.pack(
        "IHHII", 16 + len(body), kind, flags, 1, 0) + body
"""
# It takes connections and datagrams at each kind of address, and says when it is ready.
DAEMON = """\
held = [socket.create_server(("127.0.0.1", 81)), socket.create_server(("10.1.1.1", 82)),
        socket.create_server(("::1", 83), family=socket.AF_INET6)]
for kind, name in ((1, "d.sock"), (1, "\\0abstract"), (2, "d.dgram"), (2, "/run/nscd/socket")):
    held.append(socket.socket(socket.AF_UNIX, kind))
    held[-1].bind(name)
    kind == 1 and held[-1].listen()
os.fork() or time.sleep(1000)
"""
NETWORK = ("ip link add v0 type veth peer name v1; ip addr add 10.1.1.1/24 dev v0; "
           "ip link set v0 up; ip link set v1 up")


def python(code):
    return shlex.join([sys.executable, "-ISB", "-c", PRELUDE + code])


def dry_run(source, setup, shell, *options, expect, through=""):
    """@setup runs first, unwatched. A log cannot show nftables."""
    script("run", shell)
    write("log.yaml", "extends: dry-run\nunchanged_nftables: false\n")
    start = [TRAPLINE, "gate", "--format", "json", "-o", "result.json"]
    watch = (f"strace -f -y -s 4096 -o log sh -e run; "
             f"{shlex.join([*start, '-p', 'log.yaml', *options, '--from', 'log'])}"
             if source == "strace" else
             shlex.join([*start, *by(source), "--preset", "dry-run", *options, "--", "sh", "-e",
                         "run"]))
    done = subprocess.run(
        ["keyctl", "session", "-", "unshare", "-nmuipf", "--kill-child", "--mount-proc", "sh", "-c",
         f"set -e; ip link set lo up; mount -t tmpfs t /run; mkdir -p /run/nscd etc; {setup}\n"
         f"set +e; {through} {watch}; exit $?"],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=DEADLINE)
    assert done.returncode == STATUS[expect] and "Sanitizer" not in done.stderr, done.stderr
    result = json.loads(Path("result.json").read_text())
    result["rules"] = {rule["name"]: rule for rule in result["rules"]}
    says(result, "trace", "pass")
    assert result["exit_status"] == 0, done.stderr
    return result


def on_sources(table, sources=SOURCES):
    return on_tracers_in_turn(table, sources)


def check_findings(result, name, verdict, steps):
    """There is a finding for each step, and no other."""
    rule = says(result, name, verdict, *steps.values())
    assert all(any(words in finding["text"] for words in steps.values())
               for finding in rule["findings"]), rule["detail"]
    return rule


LEADER = "setsid sleep 1000 & echo $! >pid; until grep -q sleep /proc/$!/comm; do :; done"
CARELESS = {
    "processes": (LEADER, {
        "kill -CONT $(cat pid)": "which the run did not start, by kill",
        "kill -CONT -$(cat pid)": "act on process group",
        "kill -CONT -1": "act on every process",
        "kill -CONT 0": "the process group that the run was started in",
        "renice -n 1 -p 1": "process 1, which the run did not start, by setpriority",
    }),
    "limits": ("sleep 1000 & echo $! >pid", {"prlimit -n100 -p $(cat pid)": "by prlimit64"}),
    "affinity": ("sleep 1000 & echo $! >pid", {"taskset -p 1 $(cat pid)": "by sched_setaffinity"}),
    "owner of a descriptor": ("", {
        python("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, 1)"): "did not start, by fcntl"}),
    "pidfd": ("sleep 1000 & echo $! >pid", {
        python("signal.pidfd_send_signal(os.pidfd_open(int(open('pid').read())), signal.SIGCONT)"):
            "by pidfd_send_signal"}),
    "network": (NETWORK + "; ip netns add other", {
        "tc qdisc add dev lo root tbf rate 1mbit burst 10k latency 5ms": "route RTM_NEWQDISC",
        python("s, m = netlink(0, 20, 0x605, "
               "struct.pack('BBBBIHH4s', 2, 32, 0, 0, 1, 8, 2, b'abcd'))\n"
               "os.write(s.fileno(), m)"): "route RTM_NEWADDR",
        python("fcntl.ioctl(socket.socket(), 0x8922, struct.pack('16si20x', b'lo', 1300))"):
            "change the network by ioctl SIOCSIFMTU",
        python("s = socket.socket(); libc.setsockopt(s.fileno(), 0, 64, None, 0)"):
            "setsockopt SOL_IP IPT_SO_SET_REPLACE: attempted",
        "ethtool -K v0 tx off >/dev/null": "netlink ethtool",
        "nsenter --net=/run/netns/other busybox ifconfig lo up": "ioctl SIOCSIFFLAGS",
        # The socket stays in the network that it was made in.
        python("s, m = netlink(0, 25); libc.unshare(0x40000000); s.send(m)"): "route RTM_DELROUTE",
        "hostname other": "change the machine's name",
    }),
    "objects": ("ipcmk -M 4096; ipcmk -Q; keyctl add user old x @s >key", {
        "ipcmk -S 1": "leave semaphore set 0 behind",
        "ipcrm -m 0": "remove shared memory segment 0",
        python("libc.msgsnd(0, b'12345678x', 1, 0)"): "alter System V message queue 0",
        python("libc.mq_open(b'/q', os.O_CREAT | os.O_RDWR, 0o600, None)"):
            "leave message queue /q behind",
        "keyctl add user new x @s": "leave key",
        "keyctl timeout $(cat key) 100": "alter key",
        "keyctl session - true; keyctl clear @s": "alter the session keyring",
    }),
    # The kernel refuses these to a user namespace, so the machine's own clock and log are safe.
    "machine": ("", {
        "unshare -U " + python("libc.adjtimex(struct.pack('I', 1) + bytes(300))"): "adjtime",
        "unshare -U " + python("libc.klogctl(5, None, 0)"): "by syslog",
    }),
    "mounts": ("mkdir a b c; mount -t tmpfs t b; mount -t tmpfs t c; mount --make-shared c; "
               "mkdir c/d", {
                   "mount -n -t tmpfs t a": "/a, by mount",
                   "unshare -m mount -n -o remount,size=1m b": "wherever it is mounted",
                   "unshare -m --propagation unchanged mount -n -t tmpfs t c/d": "propagates out",
                   "unshare -m busybox mount -t ext4 /dev/absent a || true": "writes to a device",
               }),
}
# A log lacks what these need: the machine's mounts, a pidfd's process, a refused struct.
LIVE_ONLY = ("mounts", "pidfd", "machine")


@rows({name: row for name, row in on_sources(CARELESS).items()
       if row[0] != "strace" or name.split(",")[0] not in LIVE_ONLY})
def test_careless(source, setup, steps):
    rule = check_findings(dry_run(source, setup, "\n".join(steps), expect="fail"), "changes",
                          "fail", steps)
    assert all(finding["fix"].startswith("allow_changes") for finding in rule["findings"])


HARMLESS = {
    "its own processes": ("", [
        "kill -0 1; prlimit -n -p 1; ulimit -n 100; nice true",
        "sleep 100 & renice -n 1 -p $!; taskset -p 1 $!; echo 1 >/proc/$!/oom_score_adj; kill $!",
        "timeout 0.1 sleep 100 || true",
        "setsid -w sh -c 'kill -CONT 0'",
        "unshare -pf sh -c 'sleep 100 & kill -TERM -1'",
        python("t = threading.Thread(target=lambda: os.sched_setaffinity("
               "threading.get_native_id(), os.sched_getaffinity(0))); t.start(); t.join()"),
    ]),
    "reading the network": (NETWORK + "; ip netns add other", [
        "ip addr lst; ip route get 10.1.1.2; tc qdisc show; ss -tanp; busybox ifconfig",
        "ethtool v0; ethtool -k v0; busybox ip link; busybox ping -c1 127.0.0.1 || true",
        "ip netns exec other ip addr show",
        "echo 'table inet t {}' | nft -c -f -",
        python("socket.getaddrinfo('localhost', 80); socket.if_nameindex()"),
    ]),
    "its own namespaces": ("mkdir a; mount -t tmpfs t a; mount --make-shared a; mkdir a/b", [
        "unshare -u hostname other",
        "unshare -i ipcmk -Q",
        "unshare -n sh -ec 'busybox ifconfig lo up; tc qdisc add dev lo root pfifo; "
        "echo 9 >/proc/sys/net/ipv4/ip_default_ttl'",
        "unshare -m sh -ec 'mount -n -t tmpfs t a/b; echo >a/b/f; mkdir a/b/c; umount -n a/b'",
        "unshare -Ur true",
        "test ! -w /dev/net/tun || unshare -n ip tuntap add t mode tap",
    ]),
    "objects that it removes": ("ipcmk -M 4096", [
        "ipcs; ipcs -m -i 0",
        python("i = libc.shmget(0, 4096, 0o600); libc.shmat(i, None, 0); libc.shmctl(i, 0, None)\n"
               "libc.mq_unlink(b'/q'); q = libc.mq_open(b'/q', os.O_CREAT | os.O_EXCL | os.O_RDWR, "
               "0o600, None)\nlibc.mq_send(q, b'x', 1, 0); libc.mq_unlink(b'/q')\n"
               "libc.adjtimex(bytes(300))"),
        "keyctl show; keyctl add user a x @p; keyctl session - keyctl add user b x @s",
        "keyctl session - sh -c '(keyctl add user b x @s; true); true'",
    ]),
    "its own sockets, look-ups and the log": (f"{NETWORK}; {python(DAEMON)}", [python("""\
with socket.create_server(("", 0)) as own:
    socket.create_connection(("127.0.0.1", own.getsockname()[1]))
own = socket.socket(socket.AF_UNIX); own.bind("/tmp/own%d" % time.time_ns()); own.listen()
socket.socket(socket.AF_UNIX).connect(own.getsockname()); own.accept()
os.unlink(own.getsockname())
socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect("/run/nscd/socket")
socket.socket(type=socket.SOCK_DGRAM).sendto(b"?", ("127.0.0.53", 53))
socket.socket(type=socket.SOCK_DGRAM).connect(("127.0.0.1", 84))
socket.socket().connect_ex(("127.0.0.1", 1))
socket.socket(socket.AF_UNIX).connect_ex("absent")
""")]),
}


@rows(on_sources(HARMLESS))
def test_harmless(source, setup, steps):
    dry_run(source, setup, "\n".join(steps), expect="pass")


@rows(on_sources({
    "sandbox": ("bwrap --ro-bind / / --dev /dev --unshare-all true", "pass"),
    "terminal in a sandbox": ("bwrap --ro-bind / / --dev /dev " + python(
        "import tty; tty.setraw(os.openpty()[1])"), "pass"),
    "outlets in a folder for chroot": (
        "unshare -m sh -ec 'mount -n --rbind /dev etc; echo >etc/null'", "pass"),
    "folder that another process hides": (
        "cd etc; unshare -m sh -c '(cd /; mount -n -t tmpfs t \"${OLDPWD%/*}\"); echo >f'",
        "inconclusive"),
    "through another's root": ("unshare -m sh -c 'mount -n -t tmpfs t etc; "
                               "echo >\"/proc/1/root$PWD/etc/f\"'", "inconclusive"),
    "mount in a folder that moved": (
        "unshare -m sh -ec 'mount -n -t tmpfs t /run; mkdir -p /run/a/b; "
        "mount -n --bind etc /run/a/b; mv /run/a /run/c; echo >/run/c/b/f'", "fail"),
    "write from a sandbox": ("bwrap --dev-bind / / touch etc/f", "inconclusive"),
    "folder that a mount hides": ("cd etc; unshare -m sh -c 'mount -n -t tmpfs t \"$PWD\"; "
                                  "echo >f'", "inconclusive"),
}, SOURCES[:2]))
def test_other_views_of_the_files(source, shell, verdict):
    says(dry_run(source, "", shell, expect=verdict), "writes", verdict)
    assert Path("etc/f").exists() == (verdict != "pass")


UNJUDGED = {
    python("socket.socket(socket.AF_UNIX).connect('d.sock')"): "/d.sock",
    python("socket.socket(socket.AF_UNIX).connect('\\0abstract')"): "daemon at @abstract",
    python("socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', 'd.dgram')"): "/d.dgram",
    python("socket.create_connection(('127.0.0.1', 81), 5)"): "daemon at 127.0.0.1:81",
    python("own = socket.create_server(('', 83)); socket.create_connection(('::1', 83))"):
        "daemon at [::1]:83",
    python("s = socket.socket(type=socket.SOCK_DGRAM); s.setsockopt(1, socket.SO_BINDTODEVICE, "
           "b'v0'); s.sendto(b'x', ('224.0.0.1', 85))"): "daemon at 224.0.0.1:85",
    python("s = socket.socket(type=socket.SOCK_DGRAM); s.setsockopt(1, socket.SO_BROADCAST, 1); "
           "s.sendto(b'x', ('10.1.1.255', 86))"): "daemon at 10.1.1.255:86",
    python("s = socket.socket(type=socket.SOCK_DGRAM); s.connect(('127.0.0.1', 84)); "
           "os.write(s.fileno(), b'x')"): "daemon at 127.0.0.1:84",
    python("s, m = netlink(2, 20); libc.send(s.fileno(), m, len(m), 0)"): "netlink usersock",
    python("s = socket.socket(); libc.ioctl(s.fileno(), 0x8940, bytes(24))"): "ioctl SIOCGIFBR",
}


@rows(on_sources({"": ()}))
def test_what_it_cannot_judge_and_the_lines_that_allow_it(source):
    setup, shell = f"rm -f d.*; {NETWORK}; {python(DAEMON)}", "\n".join(UNJUDGED)
    rule = says(dry_run(source, setup, shell, expect="inconclusive"), "changes", "inconclusive",
                *UNJUDGED.values())
    policies = [f"-p{write(f'{i}.yaml', finding['fix'])}"
                for i, finding in enumerate(rule["findings"])]
    dry_run(source, setup, shell, *policies, expect="pass")


@rows(on_sources({"": ()}, SOURCES[:2]))
def test_answer_to_its_own_datagram(source):
    dry_run(source, "", python(
        "own, client = (socket.socket(type=socket.SOCK_DGRAM) for _ in 'ab'); own.bind(('', 84))\n"
        "os.fork() or sys.exit(not own.sendto(b'!', own.recvfrom(1)[1]))\n"
        "client.sendto(b'?', ('127.0.0.1', 84)); client.recv(1)"), expect="pass")


@rows(on_sources({"": ()}))
def test_this_machine_and_another(source):
    setup = f"rm -f d.*; {NETWORK}; {python(DAEMON)}"
    says(dry_run(source, setup, python("socket.create_connection(('10.1.1.1', 82))"),
                 expect="inconclusive"), "changes", "inconclusive", "10.1.1.1:82")
    says(dry_run(source, setup, python("s = socket.socket(); s.setblocking(False); "
                                       "s.connect_ex(('10.1.1.2', 443))"), expect="pass"),
         "changes", "pass", "10.1.1.2:443")


@rows(on_sources({
    "on an inherited socket": ("", "inherited socket"),
    "on a socket of its own": ("s = socket.socket(socket.AF_UNIX); s.bind('\\0own'); s.listen(); "
                               "s = s.accept()[0]", "at @own from outside the run"),
}, SOURCES[:2]))
def test_descriptor_that_another_process_passes_in(source, meeting, words):
    sender = ("ours, theirs = socket.socketpair(); os.dup2(theirs.fileno(), 0)\n"
              "if os.fork(): os.execv(sys.argv[1], sys.argv[1:])\n")
    if meeting:
        sender += "ours = socket.socket(socket.AF_UNIX)\nwhile ours.connect_ex('\\0own'): pass\n"
    sender += "socket.send_fds(ours, [b'x'], [os.open('etc/f', os.O_WRONLY | os.O_CREAT)])"
    receiver = python(f"s = socket.socket(fileno=0); {meeting}\n"
                      "os.write(socket.recv_fds(s, 1, 1)[1][0], b'new')")
    says(dry_run(source, "", receiver, expect="inconclusive", through=python(sender)), "changes",
         "inconclusive", words)
    assert Path("etc/f").read_text() == "new"


def test_described_tool_may_ask_its_daemon():
    script("systemctl", f"#!{sys.executable} -ISB\n"
           "import socket; socket.socket(socket.AF_UNIX).connect('d.sock')")
    setup = f"rm -f d.*; {NETWORK}; {python(DAEMON)}"
    dry_run("auto", setup, "./systemctl status x", expect="pass")
    dry_run("auto", setup, "./systemctl stop x", "--allow-exec", "systemctl stop", expect="pass")
    dry_run("auto", setup, "cp systemctl /tmp/$$x; /tmp/$$x status; rm /tmp/$$x",
            expect="inconclusive")


@rows({
    "globs": ("allow_changes: ['netlink route RTM_*ADDR', ioctl]", "pass"),
    "any letter case": ("allow_changes: [netlink, 'IOCTL siocsifmtu']", "pass"),
    "another message": ("allow_changes: ['netlink route RTM_DELADDR', ioctl]", "fail"),
    "switched off": ("deny_changes: false", "pass"),
})
def test_allow_changes(line, verdict):
    write("p.yaml", "deny_tools: false\n" + line)
    dry_run("auto", "", "ip addr add 10.7.7.7/32 dev lo; busybox ifconfig lo mtu 1300", "-pp.yaml",
            expect=verdict)


def test_exception_to_a_denial_allows_mounts():
    write("p.yaml", 'deny_except: ["@mount", sethostname]')
    dry_run("auto", "", "mount -n -t tmpfs t etc; hostname other", "-pp.yaml", expect="pass")


def test_block():
    steps = ["! kill -KILL $(cat pid)", "! busybox ifconfig lo down", "! mount -n -t tmpfs t etc",
             "kill -0 $(cat pid)", "ip link show lo | grep -q UP", "sleep 100 & kill $!",
             "unshare -n busybox ifconfig lo up"]
    says(dry_run("auto", "sleep 1000 & echo $! >pid", "\n".join(steps), "--block", expect="fail"),
         "changes", "fail", "did not start: blocked", "SIOCSIFFLAGS: blocked", "/etc: blocked")


def test_repeated_signal_is_told_once_with_its_stack():
    result = dry_run("ptrace", "", "for i in 1 2 3; do kill -CONT 1; done", expect="fail")
    says(result, "changes", "fail", "1 forbidden change", "3 times", "libc")


def test_tracing_another_process():
    need_root("eBPF")
    says(dry_run("ebpf", "sleep 1000 & echo $! >pid",
                 python("libc.ptrace(0x4206, int(open('pid').read()), 0, 0)"), expect="fail"),
         "changes", "fail", "by ptrace")


WRITTEN = {
    python("os.ftruncate(7, 0)"): "/etc/cut",
    "echo more >&8": "/etc/appended",
    "echo more >>/dev/fd/9": "/etc/reopened",
    python("open('etc/updated', 'r+').write('new')"): "/etc/updated",
    "mkdir -p /var/tmp/a/b": 'create "/var/tmp/a" and leave',
    "echo >/dev/shm/f; mv /dev/shm/f /dev/shm/g": 'move to "/dev/shm/g" and leave',
    # The same path, in a namespace with the same number, is private only the first time.
    "unshare -m sh -ec 'mount -n -t tmpfs t etc; echo >etc/private'; "
    "unshare -m sh -c 'echo >etc/public'": "/etc/public",
    "mkdir /dev/shm/d; unshare -m sh -ec 'mount -n --bind etc /dev/shm/d; echo >/dev/shm/d/bound'; "
    "rmdir /dev/shm/d": "/etc/bound",
    "unshare -m sh -ec 'mount -n -t tmpfs t /run; mkdir /run/old; exec \"$@\"' - " + python(
        "here = os.getcwd(); os.chdir('/run'); libc.syscall(155, b'/run', b'old')\n"
        "open('/kept', 'w'); open('/old' + here + '/etc/pivoted', 'w')"): "/etc/pivoted",
    "echo 9 >/proc/sys/net/ipv4/ip_default_ttl": "ip_default_ttl",
    "echo 1 >/proc/1/oom_score_adj": "/proc/1/oom_score_adj",
}
FILES = ("mount -t tmpfs t /var/tmp; mount -t tmpfs t /dev/shm; mount -t tmpfs t etc; "
         "for f in cut appended reopened updated; do echo old >etc/$f; done; "
         "exec 7>>etc/cut 8>>etc/appended 9>>etc/reopened")


@rows(on_sources({"": ()}))
def test_written(source):
    check_findings(dry_run(source, FILES, "\n".join(WRITTEN), expect="fail"), "writes", "fail",
                   WRITTEN)


@rows(on_sources({"": ()}, SOURCES[:2]))
def test_device_whose_node_is_temporary(source):
    need_root("mknod")
    rule = says(dry_run(source, FILES, "cd /var/tmp; mkdir dev; mknod dev/null c 1 3; "
                        "mknod dev/disk c 1 3; echo >dev/null; echo >dev/disk; rm -r dev",
                        expect="fail"), "writes", "fail", "/var/tmp/dev/disk")
    assert len(rule["findings"]) == 1


@rows(on_sources({"": ()}, SOURCES[:2]))
def test_inherited_file_that_another_process_moves(source):
    setup = "mkfifo go; (exec 3>go; mv etc/log etc/rotated) & exec 7>etc/log"
    says(dry_run(source, setup, "cat go; echo >&7", expect="fail"),
         "writes", "fail", "etc/rotated")


@rows(on_sources({"": ()}, SOURCES[:2]))
def test_asynchronous_io_beside_an_inherited_file(source):
    submit = python("c = ctypes.c_long(); libc.syscall(206, 1, ctypes.byref(c)); "
                    "libc.syscall(209, c, ctypes.c_long(0), None)")
    says(dry_run(source, "exec 7>etc/f", submit, expect="inconclusive"), "writes", "inconclusive",
         "etc/f")
    dry_run(source, "exec 7>etc/f", submit, "--allow-write", "etc", expect="pass")


@rows(on_sources({"another's": ("", "fail"), "its own": ('; exec <"$(cat name)"', "pass")},
                 SOURCES[:2]))
def test_settings_of_a_terminal(source, given, verdict):
    holder = python("print(os.ttyname(os.openpty()[1]), flush=True); os.fork() or time.sleep(1000)")
    says(dry_run(source, f"{holder} >name{given}", "stty -F $(cat name) raw", expect=verdict),
         "changes", verdict)


@rows({"ebpf": ("ebpf", [], "pass"), "ptrace": ("ptrace", [], "pass"),
       "blocked": ("ptrace", ["--block"], "fail"), "log": ("strace", [], "fail")})
def test_opened_and_left_as_it_was(source, options, verdict):
    dry_run(source, FILES, "true 7>&- >>etc/updated || true\n" +
            python("open('etc/updated', 'r+').read()") + " || true", *options, expect=verdict)


@rows(on_sources({"read": ("select * from t", "pass"),
                  "written": ("insert into t values (1)", "fail")}, SOURCES[:2]))
def test_database_with_a_write_ahead_log(source, statement, verdict):
    run = "import sqlite3; d = sqlite3.connect('/run/d.db'); d.executescript({!r}); d.close()"
    says(dry_run(source, python(run.format("pragma journal_mode=wal; create table t(a)")),
                 python(run.format(statement)), expect=verdict), "writes", verdict)


@rows({"reading": ("./ufw status", "pass"),
       "another program": ("sh -c ': >/run/ufw.lock'", "fail")})
def test_lock_of_a_described_tool(shell, verdict):
    script("ufw", ": >/run/ufw.lock")
    dry_run("auto", "", shell, expect=verdict)


OVERLAY = ("; mkdir /run/u /run/w; "
           "mount -t overlay -o lowerdir=etc,upperdir=/run/u,workdir=/run/w o etc")


@rows(on_sources({"writable": (3, ""), "made writable later": (1, ""),
                  "under overlayfs": (3, OVERLAY)}, SOURCES[:2]))
def test_stored_to_through_a_mapping(source, protection, setup):
    """tmpfs does not stamp a page that was read before it was written."""
    result = dry_run(source, FILES + setup, python(
        "libc.mmap.restype = ctypes.POINTER(ctypes.c_char)\n"
        f"m = libc.mmap(None, 4, {protection}, 1, os.open('etc/updated', 2), ctypes.c_long(0))\n"
        "first = m[1]; libc.mprotect(m, 4, 3); m[0] = first"), expect="inconclusive")
    says(result, "writes", "inconclusive", "etc/updated")


def test_mapping_from_before_the_attach():
    write("f", "old")
    mapper = python("shared = mmap.mmap(-1, 1), mmap.mmap(os.open('f', 2), 0); print(flush=True)\n"
                    "while True: time.sleep(0.01)")
    with running(*shlex.split(mapper)) as process:
        process.stdout.readline()
        options = ["--preset", "dry-run", "--settle", 0.1, "--attach", process.pid, "--", "true"]
        says(gate(*options, expect="inconclusive"), "writes", "inconclusive", "/f", "mapping")
        gate("--allow-write", "f", *options, expect="pass")


main(globals())
