"""What the gate's tests share. Each test program runs in a network namespace of its own."""
import contextlib
import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import harness
from harness import ROOT, TRAPLINE, Skip, long, write

ACTOR = os.environ["ACTOR"]
SAMPLES = ROOT / "tests/samples/strace"
SERVER = ROOT / "tests/gate/support/server.py"
STATUS = {"pass": 0, "fail": 1, "inconclusive": 3}
TRACERS = {"ebpf": ("ebpf",), "ptrace": ("ptrace",)}
PORT = 8080
URL = f"http://127.0.0.1:{PORT}/index.html"
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


def main(namespace):
    if "REAL_UID" not in os.environ:
        os.environ["REAL_UID"] = str(os.getuid())
        os.environ["PATH"] += ":/usr/sbin:/sbin"
        os.execvp("unshare", ["unshare", "--net", *(["--map-root-user"] if os.getuid() else []),
                              sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    harness.main(namespace)


def need_root(why):
    if os.environ["REAL_UID"] != "0":
        raise Skip(f"{why} needs root")


def by(tracer):
    if tracer == "ebpf":
        need_root("eBPF")
    return ["--tracer", tracer]


def on_each_tracer(table):
    return {f"{name}, {tracer}": (tracer, *row) for name, row in table.items()
            for tracer in TRACERS}


def on_tracers_in_turn(table, sources=TRACERS):
    """As on_each_tracer(), but `make test` runs each row after the first under one tracer only."""
    cases = {}
    for number, (name, row) in enumerate(table.items()):
        for source in sources:
            is_quick = number == 0 or source == list(TRACERS)[number % len(TRACERS)]
            case = (source, *row)
            cases[f"{name}, {source}".lstrip(", ")] = case if is_quick else long(case)
    return cases


def gate(*arguments, expect, **options):
    """The JSON result, with its rules by name."""
    done = harness.trapline("gate", "--format", "json", *arguments, status=None, **options)
    assert done.stdout, (arguments, done.stderr)
    result = json.loads(done.stdout)
    assert (result["verdict"], done.returncode) == (expect, STATUS[expect]), (
        [rule["detail"] for rule in result["rules"]], arguments, done.stderr)
    result["rules"] = {rule["name"]: rule for rule in result["rules"]}
    return result


def says(result, name, verdict, *words):
    rule = result["rules"][name]
    assert rule["verdict"] == verdict, result["rules"]
    for each in words:
        assert each in rule["detail"], (each, rule["detail"])
    return rule


def counts(result, *calls):
    return {call: (result["calls"][call]["count"], result["calls"][call]["errors"])
            for call in calls if call in result["calls"]}


def script(name, text):
    path = write(name, text if text.startswith("#!") else "#!/bin/sh\n" + text)
    path.chmod(0o755)
    return path


def as_nobody():
    """Options to run a copy of trapline that nobody can reach."""
    need_root("becoming another user")
    os.chmod(".", 0o777)
    return {"executable": Path(shutil.copy(TRAPLINE, ".")).resolve(), **NOBODY}


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True,
                          start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def server_command(behaviour):
    return [sys.executable, SERVER, PORT, behaviour]


@contextlib.contextmanager
def server(behaviour):
    """Yields the id of the process that serves."""
    with running(*server_command(behaviour)) as process:
        yield int(process.stdout.readline())
    harness.wait_until(lambda: not listening())


def listening():
    return f":{PORT:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()


def nginx_command(directive=""):
    os.chmod(".", 0o755)
    write("html/index.html", "hello\n")
    write("extra.conf", directive)
    conf = (ROOT / "examples/nginx/nginx.conf").read_text().replace("PORT", str(PORT))
    # In a user namespace there is no other user for the workers to become.
    write("nginx.conf", conf + ("" if os.environ["REAL_UID"] == "0" else "master_process off;\n"
                                "user root root;\n"))
    return ["nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]


@contextlib.contextmanager
def nginx(directive=""):
    with running(*nginx_command(directive)) as process:
        harness.wait_until(answers)
        yield process.pid
    harness.wait_until(lambda: not listening())


def answers():
    with contextlib.suppress(OSError):
        connection = http.client.HTTPConnection("127.0.0.1", PORT, timeout=harness.DEADLINE)
        with contextlib.closing(connection):
            connection.request("GET", "/index.html")
            return connection.getresponse().status == 200
