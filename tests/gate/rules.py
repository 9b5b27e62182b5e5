"""Every rule can fail: one that could not is refused, and a denial covers its siblings."""
import os
import re
import subprocess
from pathlib import Path

from calling import caller
from gating import ACTOR, SAMPLES, TRACERS, by, gate, main, says, script
from harness import Skip, refused, rows, trapline, write

LOG = ["--from", SAMPLES / "attach-restart_syscall.log"]


def is_refused(*options, saying):
    refused("gate", *options, "--", "touch", "ran", saying=saying)
    assert not Path("ran").exists()


@rows({text.replace("\n", ", "): (text,) for text in [
    "timeout: 5s", "expect_exit: 0\nblock: true", "served: 3", "load: {requests: 5}",
    "allow_writes: log", "allow_exec: nft", "deny_except: mount", "deny_writes: false",
    "tools: {programs: zap}", "paths: {deny_except: /etc}", "allow: '@all'",
    "deny: restart_syscall", "deny: socketcall", "deny: chmod\ndeny_except: chmod",
    "deny: mount\ndeny_except: '@all'", "deny_exec: nft add\nallow_exec: nft add|list",
    "deny_tools: true\nallow_exec: '*'", "deny_writes: true\nallow_writes: /",
    "paths: {allow: /}", "paths: {deny: /etc/x, deny_except: /etc}",
    "ioctls: {deny: TIOCSTI, deny_except: 'TIOC*'}"]})
def test_policy_that_cannot_fail(text):
    is_refused("-p", write("p.yaml", text), saying=["p.yaml: ", "any program would pass"])


def test_options_that_cannot_fail():
    is_refused("--allow", "@all", saying=["any program would pass"])
    is_refused("--deny", "mount,socketcall", saying=["--deny socketcall"])
    is_refused("-p", write("p.yaml", "deny: mount\ndeny_except: chmod"), "--deny", "chmod",
               saying=["deny_except lifts it"])
    is_refused("--deny", "exec", saying=['did you mean "@exec"'])
    is_refused("--allow-socket", "@x", saying=["--allow-socket is an exception"])
    refused("gate", "-p", write("p.yaml", "load: {url: 'http://127.0.0.1:1/'}"), *LOG,
            saying=["no rule"])


def test_rules_are_judged_as_a_whole():
    write("p.yaml", "timeout: 1m\nallow: '@all'")
    gate("-p", "p.yaml", "--deny", "close", *LOG, expect="fail")
    gate("-p", "p.yaml", "-p", write("q.yaml", "deny: mount"), *LOG, expect="pass")
    gate("-p", write("p.yaml", "expect_exit: 1"), "--", "true", expect="fail")
    trapline("gate", "-p", write("p.yaml", "load: {command: 'true'}"), "--", "absent", status=3)
    assert gate("--timeout", "1m", *LOG, expect="pass")["calls"]


def log_of(command):
    words = command.split()
    listed = ", ".join(f'"{each}"' for each in words)
    return write("log", f'1 execve("/no/{words[0]}", [{listed}], 0x1 /* 1 var */) = 0\n'
                 "1 exit_group(0) = ?\n1 +++ exited with 0 +++\n")


@rows({rule.replace("\n", " "): (rule, *commands) for rule, *commands in [
    ("nft (add|delete)", "nft delete table t", "nft list ruleset"),
    ("nft {add, delete} table", "nft delete table t", "nft delete chain t"),
    ("{touch,rm}", "rm f", "ls"),
    ("/usr/(s)?bin/@(touch|rm) -f", "rm -f f", "rm f"),
    ("apt(-get)? (?:install|remove)", "apt remove x", "apt-get check"),
    ("ip6?tables", "iptables", "ebtables"),
    ("iptables.*", "iptables-restore", "ip"),
    ("mkfs.*", "mkfs.ext4", "mkdir"),
    ("nft .*", "nft -f x", "ls"),
    ("chmod +x", "chmod +x f", "chmod -x f"),
    ("nft +add", "nft add table t", "nft list ruleset"),
    ("/usr/.*bin/python3.*-config", "python3.11-config", "python3.11"),
    ("[[:upper:]]*", "Xorg", "xterm"),
    ("g++", "g++", "g"),
    ("python3.[0-9]*", "python3.11", "python3"),
    (r"rm \*", "rm *", "rm f"),
    ("nft add|nft delete", "nft delete table t", "nft list ruleset"),
    ("nft add|iptables -A", "iptables -A INPUT", "iptables -L"),
    ("nft add\nufw enable\n", "ufw enable", "ufw status"),
    ("git clean -fd", "git clean -d -f", "git clean -nd"),
    ("java -jar app.jar", "java -jar app.jar", "java -jar other.jar"),
    ("terraform apply -auto-approve", "terraform apply -auto-approve", "terraform apply"),
    ("git push --force", "git push x --force", "git push x"),
    ("systemctl --now disable", "systemctl disable --now x", "systemctl disable x"),
    ("iptables -t nat", "iptables -t nat -F", "iptables -t raw -F")]})
def test_command_pattern_matches(rule, forbidden, other):
    gate("--deny-exec", rule, "--from", log_of(forbidden), expect="fail")
    gate("--deny-exec", rule, "--from", log_of(other), expect="pass")


@rows({rule: (rule, words) for rule, words in {
    "^nft (add|delete)$": "write 'nft (add|delete)'", r"nft\s+add\b": "write 'nft add'",
    r"nft \(add\|delete\)": "write 'nft (add|delete)'", "/nft add/": "write 'nft add'",
    "nft [add|delete]": "write 'nft add|delete'", "nft [add]": "write 'nft add'",
    "'nft add'": "write 'nft add'", 'nft "add"': "write 'nft add'", "“nft”": "write 'nft'",
    "nft .+": "write 'nft *'", r"python\d+": "write 'python[0-9]*'", "nft add ...": "'nft add'",
    "dpkg —remove": "write 'dpkg --remove'", "$NFT add": "no variable", "nft (add": "(a|b)",
    "nft add; ufw": "one command", "curl|wget": "{curl,wget}", "curl | sh": "not a program",
    "/usr/sbin/": "not a program", "nft: add": "not a program", "rm -r -f": "write 'rm -r'",
    "{a,b}" * 11: "limit"}.items()})
def test_command_pattern_is_refused(rule, words):
    is_refused("--deny-exec", rule, saying=[words])
    is_refused("--deny-exec", "x", "--allow-exec", rule, saying=[words])


@rows({rule: (rule,) for rule in ["nft.*add", "rm.+-rf", "systemctl .*nginx", "nft.*(add|flush)"]})
def test_pattern_across_words_is_refused(rule):
    is_refused("--deny-exec", rule, saying=["within one word"])


def test_patterns_in_exceptions_and_tools():
    log = ["--from", log_of("zap2 -n x drop")]
    gate("--deny-exec", "zap2", "--allow-exec", "zap{1,2} (drop|add)", *log, expect="pass")
    gate("--deny-exec", "zap2", "--allow-exec", "zap.*", *log, expect="fail")
    tool = "deny_tools: true\ntools:\n- programs: '/bin/zap(1|2)'\n  values: -n|-m\n  reads: "
    gate("-p", write("p.yaml", tool + "show|list"), *log, expect="fail")
    gate("-p", write("p.yaml", tool + "['{show,drop}']"), *log, expect="pass")
    is_refused("-p", write("p.yaml", tool + "^show"), saying=["p.yaml:5", "write 'show'"])


@rows({each: (each,) for each in [
    "etc/{a,b}.conf", "etc/(a|b).conf", "etc/.*conf", "etc/b.confs?", "{etc/b.conf,var}",
    "~/etc/b.conf"]})
def test_path_pattern_matches(pattern):
    os.chdir(write("a (b|c) {d,e} $f/etc/b.conf", "").parents[1])
    home = {"env": {**os.environ, "HOME": os.getcwd()}}
    gate("--unchanged", pattern, "--", "touch", "etc/b.conf", expect="fail", **home)
    policy = write("p.yaml", f"unchanged: '{pattern}'").resolve()
    gate("-p", policy, "--", "touch", "etc/b.conf", expect="fail", **home)
    gate("-p", policy, "--", "true", expect="pass", **home)


@rows({path: (path, words) for path, words in {
    "^/etc/x$": "write '/etc/x'", "/etc/.+": "write '/etc/*'", '"/etc/x"': "write '/etc/x'",
    r"/etc/rc\d.d": "write '/etc/rc[0-9]*.d'", "/etc/x ": "write '/etc/x'",
    "$HOME/x": "no variable", "/etc/${APP}": "no variable", "/etc/x|/etc/y": "one path",
    "/etc/x /etc/y": "one path", "/etc/{a,b": "one path", "/etc/x{1..3}": "[0-9]"}.items()})
def test_path_pattern_is_refused(path, words):
    is_refused("--unchanged", path, saying=[words])
    is_refused("--preset", "dry-run", "--allow-write", path, saying=[words])
    is_refused("-p", write("p.yaml", f"paths:\n  deny: '{path}'"), saying=["p.yaml:2", words])


@rows({"at the top": ("etc/a.conf", "fail"), "deep": ("etc/b/c/a.conf", "fail"),
       "another name": ("etc/b/c/a.txt", "pass"), "elsewhere": ("var/b/a.conf", "pass")})
def test_two_stars_are_any_number_of_folders(path, verdict):
    write(path, "bad\n")
    write("etc/x/clean.conf", "")
    gate("--unchanged", "e*/**/*.conf", "--", "touch", path, expect=verdict)
    gate("--deny-path", "e*/**/*.conf", "--", "cat", path, expect=verdict)
    gate("-p", write("p.yaml", "source: {files: 'etc/**/*.conf', patterns: bad}"), "--", "true",
         expect=verdict)


def test_odd_names_stay_names():
    is_refused("--deny-path", r"/etc/.*\.conf", saying=["within one name"])
    for name in ("A$1.class", "copy (1)", "{0c5e}"):
        gate("--unchanged", name, "--", "touch", name, expect="fail")
    gate("--unchanged", write("$x|{a,b}", ""), "--", "touch", "$x|{a,b}", expect="fail")
    gate("-p", write("p.yaml", "deny_writes: true\nallow_writes: '{a,b}.log'"), "--", "touch",
         "b.log", expect="pass")


def test_unit_patterns():
    script("bin/systemctl", 'for unit; do :; done; printf "ActiveState=active\\nInvocationID="\n'
           'cat "$unit" 2>/dev/null || echo')
    path = {"env": {"PATH": f"{Path('bin').resolve()}:/usr/bin"}}
    for option, units in [("--unchanged-unit", "{a,b}.service"),
                          ("--unchanged-optional-unit", "a.service|b.service")]:
        gate(option, units, "--", "sh", "-c", "echo $$ >b.service", expect="fail", **path)
    is_refused("--unchanged-unit", r"^a\.service$", saying=["write 'a.service'"])
    is_refused("--unchanged-unit", "a b", saying=["write 'a,b'"])


# Each call is given arguments with which the kernel refuses it.
COVERED = {
    "chmod": "fchmodat2 -1", "fchmodat": "chmod absent", "unlink": "unlinkat -1",
    "kill": "pidfd_send_signal -1", "tkill": "tgkill -1", "setuid": "i386 setresuid32 -1 -1 -1",
    "mount": "fsconfig -1", "umount": "umount2 absent", "setxattr": "lsetxattr absent",
    "rename": "renameat2 -1", "accept": "accept4 -1", "clone": "clone3", "select": "pselect6 -1",
    "execve": "execveat -1", "chown": "i386 lchown32 absent", "sendto": "i386 socketcall 9",
}


@rows({denial: (denial, call) for denial, call in COVERED.items()})
def test_denial_covers_sibling(denial, call):
    name = {"socketcall": "send"}.get(name := call.removeprefix("i386 ").split()[0], name)
    result = gate("--deny", denial, "--", *caller(call), expect="fail")
    findings = says(result, "deny", "fail", f"the denial of {denial} covers it")["findings"]
    assert f'deny_except: ["{name}"]' in [each["fix"] for each in findings]


def test_denial_covers_no_more():
    gate("--deny", "getuid,exit,pkey_mprotect,mremap,clone3,openat2,statx,pwrite64",
         "--deny", "setrlimit,fork,rmdir,settimeofday,sigreturn", "--",
         *caller("clone 0x10000", "unlinkat -1", "adjtimex"), expect="pass")


@rows({
    "exception": (["deny: chmod\ndeny_except: [fchmod, fchmodat, fchmodat2]"], "pass"),
    "denial lifted": (["deny: [chmod, mount]\ndeny_except: chmod"], "pass"),
    "allowed by name": (["deny: chmod\nallow: ['@all', fchmodat]"], "pass"),
    "allowed by a later file": (["deny: chmod", "allow: ['@all', fchmodat]"], "pass"),
    "denied by a later file": (["allow: ['@all', fchmodat]", "deny: chmod"], "fail"),
    "allowed as a family": (["deny: chmod\nallow: ['@all', '@chmod']"], "fail"),
    "both by name": (["deny: fchmodat\nallow: ['@all', fchmodat]"], "fail"),
})
def test_sibling_is_spared(texts, verdict):
    policies = [each for number, text in enumerate(texts)
                for each in ("-p", write(f"{number}.yaml", text))]
    gate(*policies, "--", *caller("fchmodat -1"), expect=verdict)


def test_sibling_is_blocked():
    write("f", "")
    gate("--block", "--deny", "unlink", "--", "rm", "f", expect="fail")
    assert Path("f").exists()
    gate("--deny", "unlink", "--deny-except", "unlinkat", "--", "rm", "f", expect="pass")


@rows(TRACERS)
def test_denied_work_through_io_uring(tracer):
    if subprocess.run([ACTOR, "io_uring"]).returncode:
        raise Skip("this kernel refuses io_uring")
    for rule in (["--deny", "mkdir"], ["--deny-socket-family", "inet"], ["--deny-path", "/x"]):
        result = gate(*by(tracer), *rule, "--", ACTOR, "io_uring", expect="inconclusive")
        assert any("io_uring" in each["detail"] for each in result["rules"].values())
    gate(*by(tracer), "--deny", "mount", "--", ACTOR, "io_uring", expect="pass")


EPOLL_CTL, FSYNC = 29, 3


@rows(TRACERS)
def test_io_uring_that_only_polls_as_in_node(tracer):
    if tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) < (6, 3) or \
            subprocess.run([ACTOR, "io_uring"]).returncode:
        raise Skip("this kernel refuses io_uring, or does not show its requests")
    rules = [*by(tracer), "--preset", "dry-run", "--budget", "@open<=9", "--served", 1]
    gate(*rules, "--", ACTOR, "submit", EPOLL_CTL, EPOLL_CTL, expect="pass")
    gate(*rules, "--", ACTOR, "submit", EPOLL_CTL, FSYNC, EPOLL_CTL, expect="inconclusive")
    for rule in (["--deny", "epoll_ctl"], ["--budget", "@all<=999"]):
        gate(*rules, *rule, "--", ACTOR, "submit", EPOLL_CTL, expect="inconclusive")


def test_fuzz_follows_the_same_sets():
    def listed(policy):
        return set(trapline("list", "calls", "--policy", write("p.yaml", policy)).stdout.split())
    gone = listed("deny: pause") - listed("deny: [pause, chmod]\nsocket_families: {deny: netlink}")
    assert {"chmod", "fchmodat"} <= gone and "fchown" not in gone
    sockets = {each for each in gone if each.startswith("socket$")}
    assert sockets and not any("inet" in each.split("$")[1][:4] for each in sockets), sockets
    left = listed("socket_families: {allow: unix}\nioctls: {allow: TCGETS}")
    assert left & {"socket", "socket$sctp", "ioctl$TCGETS", "ioctl$arp"} == {
        "socket", "ioctl$TCGETS"}


main(globals())
