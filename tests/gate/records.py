"""What `record` makes of servers and dry runs, and how it differs from a stored policy."""
import os
import shutil
import socket
import sys
from pathlib import Path

from gating import (TRACERS, URL, by, gate, main, nginx_command, running, says, script, server,
                    server_command)
from harness import long, refused, rows, trapline, write

LOAD = ["--settle", 0.1, "--load", URL]
BRIEFLY = ["--watch", 0.1]


def active_lines(path="p.yaml"):
    lines = (line.split("#")[0].strip() for line in Path(path).read_text().splitlines())
    return [line for line in lines if line]


def lines_from(key, path="p.yaml"):
    return active_lines(path)[active_lines(path).index(key):]


@rows(TRACERS)
def test_record_then_gate_then_merge(tracer):
    source = [*by(tracer), *LOAD, "--"]
    trapline("record", "-o", "p.yaml", *BRIEFLY, *source, *nginx_command())
    assert lines_from("budgets:") == ["budgets:", '- calls: "@open"', "per_request: 1",
                                      '- calls: "@accept"', "per_connection: 1"]
    assert '#  - "writev<=1"' in Path("p.yaml").read_text()
    gate("-p", "p.yaml", *source, *nginx_command(), expect="pass")

    changed = nginx_command("gzip_static always; sendfile on;")
    result = gate("-p", "p.yaml", *source, *changed, expect="fail")
    says(result, "allow", "fail", "sendfile")
    says(result, "budget @open<=1", "fail", "20 over")
    said = trapline("record", "--merge", "-o", "p.yaml", *BRIEFLY, *source, *changed).stderr
    assert '+ allow: "@sendfile"' in said and '"@open<=1" -> "@open<=2"' in said
    assert "per_request: 2" in active_lines()
    gate("-p", "p.yaml", *source, *changed, expect="pass")


@rows({"the first request opens more": ("lazy", 0.1, 5), "a timer opens too": ("ticking", 1, 3),
       "some open more": long(("varying", 0.1, 3)),
       "it settles slowly": long(("compiling", 0.1, 10))})
def test_budget_holds(behaviour, watch, requests):
    with server(behaviour) as pid:
        trapline("record", "-o", "p.yaml", "--watch", watch, *LOAD, "--attach", pid)
    assert ("per_second" in Path("p.yaml").read_text()) == (behaviour == "ticking")
    for twice, verdict in (({}, "pass"), ({"TWICE": ""}, "fail")):
        with running(*server_command(behaviour), env=os.environ | twice) as fresh:
            source = ["-p", "p.yaml", *LOAD, "--attach", fresh.stdout.readline().strip()]
            gate(*source, expect=verdict)
            gate(*source, "--requests", requests, expect=verdict)


def test_a_sleeping_thread_is_waited_for():
    """Its timer is longer than a launched server is watched for otherwise."""
    assert "- times\n" in trapline("record", *LOAD, "--", *server_command("timer")).stdout
    with server("timer") as pid:
        done = trapline("record", *LOAD, *BRIEFLY, "--attach", pid)
    assert "add --watch 1m" in done.stdout and "add --watch 1m" in done.stderr


@rows({"syncs as it starts": ("syncs once", False, False),
       "syncs each request": ("stores", True, False),
       "works in the background too": ("stores and ticks", True, True)})
def test_calls_that_were_not_seen(behaviour, truncates, renames):
    policy = trapline("record", *LOAD, "--watch", 0.5, "--", *server_command(behaviour)).stdout
    assert ("truncate" in policy, '"@rename"' in policy) == (truncates, renames)
    assert '"@futex"' in policy


@rows({"it was even from the start": ("good", "fail"), "it had to warm up": ("lazy", "pass")})
def test_a_slow_start_is_excused_only_if_it_was_recorded(behaviour, verdict):
    trapline("record", "-o", "p.yaml", *LOAD, *BRIEFLY, "--", *server_command(behaviour))
    gate("-p", "p.yaml", *LOAD, "--", *server_command(behaviour), env=os.environ | {"COLD": ""},
         expect=verdict)


def test_accepts_that_are_shared_get_no_budget():
    policy = trapline("record", *LOAD, *BRIEFLY, "--", *server_command("replace worker")).stdout
    assert "# @accept has no budget" in policy and 'calls: "@open"' in policy


def test_a_bad_load_is_not_recorded():
    source = [*LOAD, *BRIEFLY, "--", *server_command("one 500")]
    done = trapline("record", "-o", "p.yaml", *source, status=1)
    assert "19 of 20" in done.stderr and not Path("p.yaml").exists()
    trapline("record", "-o", "p.yaml", "--min-served", "90%", *source)
    assert "min_served: 90%" in active_lines()


ALL = "allow: '@all'\n"
NEW = '"@open<=4"', '"@accept<=1/connection"'


def test_merge_adds_budgets():
    layouts = {
        f"{ALL}load: {{requests: 5}} # a\n...\n":
        f"{ALL}load: {{requests: 5, retries: 4}} # a\nbudgets:\n  - {NEW[0]}\n  - {NEW[1]}\n...\n",
        f"load:\n    requests: 5\n\n# b\nbudgets: close<=9\n{ALL}":
        "load:\n    requests: 5\n    retries: 4\n\n# b\n"
        f'budgets: ["close<=9", {NEW[0]}, {NEW[1]}]\n{ALL}',
        f"budgets:\n  calls: openat # c\n  per_request: 1\n{ALL}":
        f"budgets:\n  - calls: openat # c\n    per_request: 4\n  - {NEW[1]}\n{ALL}"
        "load:\n  retries: 4\n",
        "{allow: '@all', budgets: {calls: openat, per_request: 4}, load: {retries: 1}}":
        f"{{allow: '@all', budgets: [{NEW[1]}, {{calls: openat, per_request: 4}}], "
        "load: {retries: 1}}",
    }
    with server("good") as pid:
        for before, after in layouts.items():
            trapline("record", "--merge", "-o", write("p.yaml", before), "--settle", 0.05, "--load",
                     URL, *BRIEFLY, "--attach", pid)
            assert Path("p.yaml").read_text() == after


def test_diff():
    stored = 'allow: ["@accept", "@recv", "@send", close, getsockname, "@mkdir", sync]\n'
    source = [*LOAD, *BRIEFLY, "--attach"]
    with server("good") as pid:
        write("p.yaml", stored + 'budgets: ["@open<=3", close<=9]')
        assert trapline("record", "--diff", "p.yaml", *source, pid, status=1).stdout == (
            '+ allow: "@open"  # openat\n~ budgets: "@open<=3" -> "@open<=4"\n'
            '+ budgets: "@accept<=1/connection"\n+ load: {retries: 4}\n'
            '- allow: "@mkdir"\n- allow: sync\n~ budgets: "close<=9" -> "close<=5"  # would do\n')
        assert Path("p.yaml").read_text().startswith(stored)
        trapline("record", "--merge", "-o", "p.yaml", *source, pid)
        assert "+" not in trapline("record", "--diff", "p.yaml", *source, pid).stdout
    refused("record", "--diff", "absent", "--", "true", saying=["absent"])
    refused("record", "--diff", "p.yaml", "--merge", "--", "true", saying=["leave out"])


def in_checkout(name):
    """Options to run there, as a user with a home and a TMPDIR of their own."""
    for folder in ("checkout/ci", "checkout/logs", "home/.cache", "tmp"):
        Path(name, folder).mkdir(parents=True)
    shutil.copy("install", f"{name}/checkout")
    return {"cwd": f"{name}/checkout", "env": os.environ | {
        "HOME": os.path.abspath(f"{name}/home"), "TMPDIR": os.path.abspath(f"{name}/tmp")}}


@rows({
    "in the checkout": ("echo >>logs/install.log", "../logs/install.log"),
    "a folder that it makes": ("mkdir -p ~/.cache/app/a; echo >~/.cache/app/a/b", "~/.cache/app"),
    "mktemp": ("mktemp", '"$TMPDIR/tmp.*"'),
    "mkstemp": long(("mktemp logs/stateXXXXXX", '"../logs/state*"')),
    "Python's tempfile": (f"{sys.executable} -S -c 'import tempfile; tempfile.mkdtemp(\".d\")'",
                          '"$TMPDIR/tmp*.d"'),
    "a process id": ("echo >logs/run_$$.pid", '"../logs/run_*.pid"'),
    "a date": long(("echo >logs/$(date +%F)-x86_64.log", '"../logs/*-x86_64.log"')),
    "nothing but chance": long(("mktemp logs/XXXXXX", '"../logs/??????"')),
    "only the second run removes": ("test ! -e logs/a || mv logs/a logs/b; echo >logs/a",
                                    "../logs/a", "../logs/b"),
    "more than are listed": ("cd logs; seq -f 'f%g' 150 | xargs touch", "../logs"),
    "signs": long((r"echo >'logs/{a,b} [1]: $x\'", '"../logs/?a,b? ?1?: ?x?"')),
})
def test_dry_run(line, *entries):
    script("install", f'exec >/dev/null; ({line})\ntest -z "$1" || echo >"$1"\n')
    trapline("record", "--preset", "dry-run", "-o", "ci/p.yaml", "--", "./install",
             **in_checkout("one"))
    assert active_lines("one/checkout/ci/p.yaml") == [
        "extends: dry-run", "allow_writes:", *(f"- {entry}" for entry in entries)]
    elsewhere = in_checkout("two")
    shutil.copy("one/checkout/ci/p.yaml", "two/checkout/ci")
    gate("-p", "ci/p.yaml", "--", "./install", expect="pass", **elsewhere)
    gate("-p", "ci/p.yaml", "--", "./install", "other", expect="fail", **elsewhere)


def test_dry_run_merge_and_diff():
    stored = "# why\nextends: dry-run\nallow_writes:\n- old # since\n- kept\n\ntimeout: 5m\n"
    talk = "import socket; socket.socket(socket.AF_UNIX).connect('daemon')"
    command = ["--", "sh", "-c", 'echo >kept; echo >new; "$0" -S -c "$1"', sys.executable, talk]
    write("p.yaml", stored)
    with socket.create_server("daemon", family=socket.AF_UNIX):
        assert trapline("record", "--diff", "p.yaml", *command, status=1).stdout == (
            "+ allow_writes: new\n+ allow_sockets: daemon\n- allow_writes: old\n")
        trapline("record", "--merge", "-o", "p.yaml", *command)
        assert Path("p.yaml").read_text() == (stored.replace("kept\n", "kept\n- new\n")
                                              + "allow_sockets:\n  - daemon\n")
        gate("-p", "p.yaml", *command, expect="pass")


def test_dry_run_that_changes_more_than_files():
    with running("sleep", 99) as other:
        command = ["--", "sh", "-c", f"echo >>count; kill -CONT {other.pid}"]
        trapline("record", "--preset", "dry-run", "-o", "p.yaml", *command)
        assert Path("count").read_text() == "\n" and "allow_changes:" in active_lines()
        gate("-p", "p.yaml", *command, expect="pass")
    stand_in = script("ufw", ":")
    refused("record", "--preset", "dry-run", "--", stand_in, "enable", status=1,
            saying=["allow_exec", "not a good run"])


main(globals())
