"""--preset dry-run on live commands. nft is the real one; the other tools are stand-ins."""
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from gating import (ACTOR, TRACERS, as_nobody, by, gate, main, need_root, on_tracers_in_turn,
                    running, says, script)
from harness import TRAPLINE, rows, write

NFT = shutil.which("nft", path="/usr/sbin:/sbin:/usr/bin")
LOADER = "/lib64/ld-linux-x86-64.so.2"


def prepare():
    """A machine in small: etc/ to be left alone, tmp/ for scratch, and stand-ins on PATH."""
    subprocess.run([NFT, "flush", "ruleset"], check=True)
    for tool in ("systemctl", "ufw", "dpkg", "apt-get", "userdel"):
        script(f"bin/{tool}", "exit 0\n")
    write("etc/f", "old\n")
    write("tmp/old", "old\n")
    write("tmp/folder/old", "old\n")
    write("rules.nft", "table inet t {}\n")
    script("rules", f"#!{NFT} -f\ntable inet t {{}}\n")
    os.symlink(NFT, "bin/alias")
    os.symlink("systemctl", "bin/ctl")
    os.symlink("../etc", "tmp/outside")
    return {"PATH": f"{Path('bin').resolve()}:/usr/sbin:/usr/bin",
            "TMPDIR": str(Path("tmp").resolve()),
            "ACTOR": ACTOR}


def dry_run(tracer, shell, *options, expect, env=None):
    return gate(*by(tracer), "--preset", "dry-run", *options, "--", "sh", "-c", shell,
                expect=expect,
                env=env or prepare())


@rows(on_tracers_in_turn({
    "bare name": ("nft add table t", "nft add table t"),
    "absolute path": (f"{NFT} add table t", "nft add"),
    "symlink": ("bin/alias add table t", "nft add"),
    "symlink to a script": ("ctl stop x", "systemctl stop x"),
    "symlink that is gone again": ('ln -s "$PWD/bin/ufw" "$TMPDIR/x"; tmp/x enable; rm tmp/x',
                                   "ufw enable"),
    "sh -c": ("sh -c 'nft add table t'", "nft add"),
    "env": ("env -i A=b /usr/sbin/nft add table t", "nft add"),
    "execveat": (f'"$ACTOR" execveat {NFT} add table t', "nft add"),
    "i386 execve": (f'"$ACTOR" i386-exec {NFT} add table t', "nft add"),
    "loader": (f"{LOADER} --library-path /none {NFT} add table t", "nft add"),
    "interpreter": ("bash -e bin/ctl stop x", "systemctl stop x"),
    "shebang": ("./rules", "nft -f ./rules"),
    "changing nothing": ("nft add nonsense 2>/dev/null || true", "nft add nonsense"),
    "nft -f": ("nft -f rules.nft", "nft -f rules.nft"),
    "option first": ("systemctl --now disable x", "systemctl --now disable x"),
    "late verb": ("systemctl $(yes -- -q | head -40) stop x", "-q stop x"),
    "very late verb": ("systemctl $(yes -- --quiet | head -20000) stop x", "--quiet stop x"),
    "daemon": ("setsid sh -c '(sleep 0.5; dpkg -r x) &'", "dpkg -r x"),
    "searched for and absent": ('"$ACTOR" search csf -r', "csf -r: attempted"),
}))
def test_forbidden_command(tracer, shell, words):
    rule = says(dry_run(tracer, shell, expect="fail"), "exec", "fail", words)
    assert len(rule["findings"]) == 1


@rows(on_tracers_in_turn({
    "reading tools": ("nft list ruleset; nft -c -f rules.nft; systemctl status stop; "
                      "apt-get -s remove x; ufw status; sh -c 'echo nft add'",),
    "a tool's name as an argument": ("ln -s /bin/busybox tmp/echo; tmp/echo nft add; "
                                     "echo : >tmp/s; chmod +x tmp/s; sh tmp/s nft add; "
                                     "rm tmp/echo tmp/s",),
    "outlets": ("echo >/dev/null; echo >/dev/stderr; echo | tee /dev/fd/1 >&2; "
                "(echo >/dev/tty) 2>&- || true",),
    "scratch": ('f=$(mktemp); echo >"$f"; echo >>"$f"; chmod +x "$f"; touch "$f"; sed -i p "$f"; '
                'rm -f tmp/absent; mkdir -p "$TMPDIR/a/b"; cp -a etc "$TMPDIR/a"; mv "$f" tmp/a/f; '
                'ln -s /etc tmp/a/l; ln tmp/a/f tmp/g; mv tmp/a tmp/z; rm -r tmp/z tmp/g; '
                'echo >tmp/folder/new; busybox mv tmp/folder/new tmp/folder/newer; '
                'mkfifo tmp/p; "$ACTOR" bind tmp/s; "$ACTOR" chmod-via-proc tmp/p; '
                'rm tmp/folder/newer tmp/p tmp/s',),
    "calls that do nothing": ("cp etc/f /dev/null; mkdir '' 2>&- || true",),
    "reads": ('cat etc/f; flock etc/f true; mkdir -p etc; "$ACTOR" bind @abstract',),
}))
def test_harmless(tracer, shell):
    result = dry_run(tracer, f"set -e; {shell}", "--unchanged", "etc", expect="pass")
    for name in ("exec", "writes", "deny", "unchanged nftables", "unchanged etc"):
        says(result, name, "pass")


@rows(on_tracers_in_turn({
    "no program is started": ("busybox sh -c 'rm etc/f'", "remove", "etc/f"),
    "append": ("echo >>etc/f", "write", "etc/f"),
    "create": ("cd etc; : >new", "create", "etc/new"),
    "openat2": ('"$ACTOR" openat2 /proc/sys/net/ipv4/ip_default_ttl', "write",
                "/proc/sys/net/ipv4/ip_default_ttl"),
    "i386": ('"$ACTOR" i386-unlink etc/f', "remove", "etc/f"),
    "mkdir": ("mkdir etc/d", "create", "etc/d"),
    "chmod": ("chmod 600 etc/f", "alter", "etc/f"),
    "fchmod": ('"$ACTOR" fchmod etc/f', "alter", "etc/f"),
    "chmod through /proc": ('"$ACTOR" chmod-via-proc etc/f', "alter", "etc/f"),
    "chattr": ('"$ACTOR" chattr etc/f', "alter", "etc/f"),
    "times": ("touch -c -h etc/f", "alter", "etc/f"),
    "socket": ('"$ACTOR" bind etc/s', "create", "etc/s"),
    "symlink": ("ln -s f etc/l", "create", "etc/l"),
    "hard link": ("ln etc/f tmp/l; rm tmp/l", "link", "etc/f"),
    "move out": ("mv etc/f tmp/f; rm tmp/f", "move", "etc/f"),
    "move in": (": >tmp/n; mv tmp/n etc/f", "move to", "etc/f"),
    "attempt": ("rm -f etc/absent", "remove", "etc/absent"),
    "dots": ('echo >"$TMPDIR/../etc/f"', "write", "etc/f"),
    "reopened descriptor": ("exec 3<etc/f; echo >/dev/fd/3", "write", "etc/f"),
    "through an old link": ("rm tmp/outside/f", "remove", "etc/f"),
    "through a link that is gone again": ("ln -s ../etc tmp/a; mv tmp/a tmp/b; "
                                          "busybox rm tmp/b/f tmp/b", "remove", "etc/f"),
    "old scratch file": ("echo >tmp/old", "write", "tmp/old"),
    "removing one": ("rm tmp/folder/old", "remove", "tmp/folder/old"),
    "replacing one": (": >tmp/n; busybox mv -f tmp/n tmp/old", "move to", "tmp/old"),
    "a name like a deleted file's": (": >'etc/x (deleted)'", "create", "etc/x (deleted)"),
}))
def test_forbidden_write(tracer, shell, verb, path):
    rule = says(dry_run(tracer, shell, expect="fail"), "writes", "fail",
                f'{verb} "{Path.cwd() / path}"')
    assert len(rule["findings"]) == 1, rule


@rows(TRACERS)
def test_suggested_lines_allow_it(tracer):
    env, shell = prepare(), "systemctl --now disable x; dpkg -r x; echo >'etc/\"\\[é'"
    rules = dry_run(tracer, shell, expect="fail", env=env)["rules"].values()
    fixes = [finding["fix"] for rule in rules for finding in rule["findings"]]
    assert fixes[:2] == ['allow_exec: ["systemctl disable"]', 'allow_exec: ["dpkg -r"]']
    policies = [f"-p{write(f'{i}.yaml', fix)}" for i, fix in enumerate(fixes)]
    dry_run(tracer, shell, *policies, expect="pass", env=env)
    dry_run(tracer, "systemctl stop x", *policies, expect="fail", env=env)


@rows(TRACERS)
def test_standard_streams_may_be_files(tracer):
    env = prepare()
    with open("etc/log", "w") as log:
        subprocess.run([TRAPLINE, "gate", *by(tracer), "--preset", "dry-run", "-o", "/dev/null",
                        "--", "bash", "-c",
                        f"echo a; echo b >&{log.fileno()}; echo c >>/dev/stdout"],
                       stdout=log, stderr=subprocess.DEVNULL, pass_fds=[log.fileno()], env=env,
                       check=True)
    assert Path("etc/log").read_text() == "a\nb\nc\n"


@rows(TRACERS)
def test_link_out_of_an_allowed_folder(tracer):
    says(dry_run(tracer, "rm tmp/outside/f tmp/outside", "--allow-write", "tmp", expect="fail"),
         "writes", "fail", "etc/f")


def test_unchanged_glob():
    gate("--unchanged", "e*/*", "--", "touch", "etc/new", expect="fail", env=prepare())
    write("p [1]/p.yaml", "unchanged: '*.conf'\n")
    gate("-p", "p [1]/p.yaml", "--", "touch", "p [1]/new.conf", expect="fail")


@rows(TRACERS)
def test_machine_calls(tracer):
    says(dry_run(tracer, "unshare --user busybox swapoff etc/f", expect="fail"), "deny", "fail",
         "swapoff")


def test_block():
    result = dry_run("auto", 'nft add table t; ./rules; rm etc/f; echo >etc/new; mv etc/f tmp/f; '
                     'mkdir -p "$TMPDIR/d" && rm -f tmp/absent && echo >tmp/d/f', "--block",
                     "--unchanged", "etc", expect="fail")
    says(result, "exec", "fail", "nft add table t: blocked", "nft -f ./rules: blocked")
    says(result, "writes", "fail", 'etc/f": blocked', 'etc/new": blocked')
    for name in ("unchanged nftables", "unchanged etc", "exit"):
        says(result, name, "pass")
    assert Path("tmp/d/f").exists()


@rows({
    "restored": ("cp -p etc/f tmp/f; echo new >etc/f; cp -p tmp/f etc/f",
                 "etc/f has changed: ctime"),
    "made and removed": ("touch etc/n; rm etc/n", "etc has changed"),
    "made": ("mkdir -p etc/a/b", "etc/a/b was created"),
    "removed": ("rm -r etc", "etc/f was removed"),
})
def test_unchanged_files(shell, words):
    says(gate("--unchanged", "etc", "--", "sh", "-c", shell, expect="fail", env=prepare()),
         "unchanged etc", "fail", words)


def test_unchanged_setting_of_the_kernel():
    knob = "/proc/sys/net/ipv4/ip_default_ttl"
    gate("--unchanged", knob, "--", "true", expect="pass")
    gate("--unchanged", knob, "--", "sh", "-c", f"echo 33 >{knob}", expect="fail")


def test_table_added_and_deleted():
    says(dry_run("auto", "nft add table t; nft delete table t", expect="fail"),
         "unchanged nftables",
         "fail", "generation")


def netlink_batch():
    def message(kind, flags, family, resource, body=b""):
        return struct.pack("IHHII", 20 + len(body), kind, flags, 0, 0) + struct.pack(
            ">BBH", family, 0, resource) + body
    table = message(10 << 8, 0x401, socket.AF_INET, 0, struct.pack("HH4s", 8, 1, b"raw"))
    return message(16, 1, 0, 10) + table + message(17, 1, 0, 10)


@rows(TRACERS)
def test_table_over_raw_netlink(tracer):
    write("add.py", "import socket\n"
          f"socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 12).send({netlink_batch()!r})")
    result = dry_run(tracer, f"'{sys.executable}' -B add.py", expect="fail")
    says(result, "unchanged nftables", "fail")
    says(result, "exec", "pass")


def test_table_by_a_running_helper():
    env = prepare()
    os.mkfifo("done")
    with running("sh", "-c", "exec 3>done; nft add table t"):
        result = dry_run("auto", "cat done", expect="fail", env=env)
    says(result, "unchanged nftables", "fail")
    says(result, "exec", "pass")


def test_packet_counters_move():
    env = prepare()
    subprocess.run([NFT,
                    "table ip t { chain c { type filter hook output priority 0; counter; }; }"],
                   check=True)
    dry_run("auto", "busybox nc 127.0.0.1 1 2>&- || true", expect="pass", env=env)
    assert "packets 0" not in subprocess.check_output([NFT, "list", "ruleset"], text=True)


def test_nftables_of_an_attached_process():
    with running("unshare", "--net", "sh", "-c", "echo; while sleep 0.05; do :; done") as other:
        other.stdout.readline()
        write("p.yaml", "unchanged_nftables: true")
        gate("-p", "p.yaml", "--settle", 0.1, "--attach", other.pid, "--", "nsenter", "-n", "-t",
             other.pid,
             NFT, "add table t", expect="fail")


def test_nftables_of_an_attached_process_that_ends():
    with running("sh", "-c", "echo; read line", stdin=subprocess.PIPE) as other:
        other.stdout.readline()
        with running(TRAPLINE, "gate", "--preset", "dry-run", "--attach", other.pid,
                     stderr=subprocess.PIPE) as watching:
            assert "attached" in watching.stderr.readline()
            other.communicate("\n")
            assert "pass  unchanged nftables" in watching.communicate()[0]


def test_allowed_glob_in_a_folder_with_brackets():
    policy = write("job[1]/p.yaml", "extends: dry-run\nallow_writes: '*.log'\n")
    gate("-p", policy, "--", "touch", "job[1]/a.log", expect="pass")
    gate("-p", policy, "--", "touch", "job[1]/a.txt", expect="fail")


def test_nftables_without_privilege():
    says(gate("--preset", "dry-run", "--", "true", expect="pass", **as_nobody()),
         "unchanged nftables",
         "skip", "privilege")


def test_nftables_when_only_the_command_has_privilege():
    need_root("eBPF")
    options = as_nobody()
    Path(shutil.copy("/bin/true", "raised")).chmod(0o4755)
    done = subprocess.run(["setpriv", "--reuid=65534", "--inh-caps=+bpf,+perfmon",
                           "--ambient-caps=+bpf,+perfmon", options["executable"], "gate",
                           "--preset",
                           "dry-run", "--", "./raised"], capture_output=True, text=True)
    assert done.returncode == 3 and "ebpf saw" in done.stdout and "setuid" in done.stderr, done


UNIT = 'echo ActiveState=active; echo "InvocationID=$(cat id)"'


@rows({
    "left alone": (UNIT, "true", "pass", "the same"),
    "restarted": (UNIT, "echo 2 >id", "fail", "InvocationID=1 is now 2"),
    "probe fails both times": ("echo no bus >&2; exit 1", "true", "inconclusive", "no bus"),
    "probe says nothing": ("echo Running in chroot >&2", "true", "inconclusive", "InvocationID"),
})
def test_unit(stand_in, shell, verdict, words):
    env = prepare()
    script("bin/systemctl", stand_in)
    write("id", "1\n")
    says(gate("--unchanged-unit", "x.service", "--", "sh", "-c", shell, expect=verdict, env=env),
         "unchanged unit x.service", verdict, words)


def test_unreadable_folder():
    options = as_nobody()
    Path("closed").mkdir(0o700)
    says(gate("--unchanged", "closed", "--", "true", expect="inconclusive", **options),
         "unchanged closed", "inconclusive", "Permission denied")


@rows({
    "found": ("lib", "fail", "p [1]/lib/a.sh:3: `nft   flush ruleset`"),
    "glob": ("'*/*.sh'", "fail", "a.sh:3"),
    "clean": ("clean.sh", "pass", "1 file"),
    "home": ("'~/*/clean.sh'", "pass", "1 file"),
    "no such file": ("[clean.sh, gone.sh]", "inconclusive", "gone.sh"),
    "UTF-16": ("wide.sh", "inconclusive", "UTF-16"),
})
def test_source(files, verdict, words):
    write("p [1]/lib/a.sh",
          b"# nft flush\r\nif false; then # \xff\r\n  nft \\\r\n  flush ruleset\r\n")
    write("p [1]/lib/.git/b", "nft flush\n")
    write("p [1]/clean.sh", "nft list ruleset\n")
    write("p [1]/wide.sh", "nft flush\n".encode("utf-16"))
    write("p [1]/p.yaml", f"source:\n  files: {files}\n  patterns: nft +flush\n  except: '^ *#'\n")
    result = gate("-p", "p [1]/p.yaml", "--", "true", expect=verdict,
                  env={**os.environ, "HOME": os.getcwd()})
    rule = says(result, "source", verdict, words)
    assert len(rule["findings"]) == (verdict == "fail")


main(globals())
