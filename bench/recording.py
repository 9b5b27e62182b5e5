"""recording.py [--runs N] [--tracer NAME] [SERVER...]: do recorded policies hold? It needs root.

Each server is recorded once launched and once attached, in namespaces of its own.
"""
import argparse
import contextlib
import glob
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Sequence

from rows import ROOT, TRAPLINE, Row, output, show

RUNS = 20
DOUBLED_RUNS = 3
SIDE_BY_SIDE = 4
PORT = 8080
HTTP = ["--load", f"http://127.0.0.1:{PORT}/index.html"]
SOURCES = ROOT / "bench/servers"
NAMESPACES = ["unshare", "--net", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc"]


@dataclass
class Server:
    command: list[str]
    load: list[str]
    doubled: list[str] | None = None  # opens two files for each request
    is_ready: list[str] | None = None  # where listening is not enough


def own_load(command: str, served: int) -> list[str]:
    return ["--load-command", command, "--served", str(served)]


def nginx() -> Server:
    Path("html").mkdir()
    shutil.copy("index.html", "html")
    conf = (ROOT / "examples/nginx/nginx.conf").read_text().replace("PORT", str(PORT))
    for name, directive in (("once", ""), ("twice", "gzip_static always;")):
        Path(name).write_text(conf.replace("include extra.conf;", directive))
    command = ["/usr/sbin/nginx", "-p", os.getcwd(), "-e", "stderr", "-c"]
    return Server([*command, "once"], HTTP, [*command, "twice"])


def redis() -> Server:
    return Server(["redis-server", "--port", str(PORT), "--bind", "127.0.0.1", "--save", ""],
                  own_load(f"redis-benchmark -p {PORT} -n 200 -c 2 -t set --csv", 200))


def postgresql() -> Server:
    programs = max(glob.glob("/usr/lib/postgresql/*/bin"))
    as_owner = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]
    client = ["-h", "127.0.0.1", "-p", str(PORT), "-U", "postgres"]
    os.environ["PGDATABASE"] = "postgres"
    pgbench = [f"{programs}/pgbench", *client]
    Path("data").mkdir()
    shutil.chown("data", "postgres")
    output([*as_owner, f"{programs}/initdb", "--no-sync", "--auth=trust", "data"])
    server = Server([*as_owner, f"{programs}/postgres", "-D", "data", "-p", str(PORT), "-k", ""],
                    own_load(shlex.join([*pgbench, "-n", "-c", "2", "-t", "100"]), 200),
                    is_ready=[f"{programs}/pg_isready", "-q", *client])
    with started(server, server.command):
        output([*pgbench, "-i", "-q"])
    return server


def file_server(*command: str) -> Server:
    return Server(list(command), HTTP, ["env", "TWICE=1", *command])


def java() -> Server:
    output(["javac", "-d", ".", str(SOURCES / "Server.java")])
    return file_server("java", "Server")


# The slowest first.
SERVERS: dict[str, Callable[[], Server]] = {
    "PostgreSQL": postgresql, "Java": java, "redis": redis,
    "Node": lambda: file_server("node", str(SOURCES / "server.js")),
    "Python": lambda: file_server(sys.executable, str(SOURCES / "server.py")), "nginx": nginx}


def is_ready(server: Server) -> bool:
    with socket.socket() as client:
        if client.connect_ex(("127.0.0.1", PORT)):
            return False
    return not server.is_ready or not subprocess.run(server.is_ready).returncode


@contextlib.contextmanager
def started(server: Server, command: Sequence[str]) -> Iterator[list[str]]:
    """Yields the options that attach to it."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not is_ready(server):
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} did not start")
                time.sleep(0.1)
            yield ["--attach", str(process.pid)]
        finally:
            process.terminate()


def trial(name: str, attach: bool, runs: int, tracer: str) -> dict[str, object]:
    """Within the namespaces. An attached server is started afresh for a quarter of the runs."""
    output(["ip", "link", "set", "lo", "up"])
    Path("index.html").write_text("hello\n")
    server = SERVERS[name]()
    options = ["--tracer", tracer, *server.load]
    broken: list[dict[str, str]] = []

    def subject(command: list[str]) -> contextlib.AbstractContextManager[list[str]]:
        return started(server, command) if attach else contextlib.nullcontext(["--", *command])

    def gate(source: list[str]) -> list[dict[str, str]]:
        done = subprocess.run([TRAPLINE, "gate", "-p", "policy.yaml", "--format", "json", *options,
                               *source], stdout=subprocess.PIPE)
        return [rule for rule in json.loads(done.stdout)["rules"] if rule["verdict"] != "pass"]

    def passes(source: list[str]) -> bool:
        broken.extend(rules := gate(source))
        return not rules

    with subject(server.command) as source:
        start = time.monotonic()
        output([TRAPLINE, "record", "-o", "policy.yaml", *options, *source])
        seconds = time.monotonic() - start
        passed = sum(passes(source) for _ in range(runs - runs // 4))
    for _ in range(runs // 4):
        with subject(server.command) as source:
            passed += passes(source)
    caught = None
    if server.doubled:
        with subject(server.doubled) as source:
            caught = sum(any(rule["name"].startswith("budget @open") and rule["verdict"] == "fail"
                             for rule in gate(source)) for _ in range(DOUBLED_RUNS))
    return {"seconds": seconds, "passed": passed, "caught": caught,
            "broken": sorted({f"{rule['name']}: {rule['detail']}" for rule in broken})}


def measure(name: str, mode: str, runs: int, tracer: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        done = subprocess.run([*NAMESPACES, sys.executable, os.path.abspath(__file__), "--inside",
                               mode, "--runs", str(runs), "--tracer", tracer, name], cwd=folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
    what = f"{name}, {mode}:"
    if done.returncode:
        print(done.stderr[-2000:], file=sys.stderr)
        return [Row(f"{what} later runs that pass", "not recorded", f"= {runs}", False)]
    result = json.loads(done.stdout)
    for detail in result["broken"]:
        print(what, detail, file=sys.stderr)
    rows = [Row(f"{what} seconds to record", f"{result['seconds']:.0f}"),
            Row(f"{what} later runs that pass", f"{result['passed']} of {runs}", f"= {runs}",
                result["passed"] == runs)]
    if result["caught"] is not None:
        rows.append(Row(f"{what} two opens fail", f"{result['caught']} of {DOUBLED_RUNS}",
                        f"= {DOUBLED_RUNS}", result["caught"] == DOUBLED_RUNS))
    return rows


def recorded(names: Sequence[str] = tuple(SERVERS), runs: int = RUNS,
             tracer: str = "auto") -> Iterator[Row]:
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        for job in [pool.submit(measure, name, mode, runs, tracer) for name in names
                    for mode in ("attached", "launched")]:
            yield from job.result()


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--tracer", default="auto")
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", default=list(SERVERS))
    given = parser.parse_args()
    if not set(given.names) <= SERVERS.keys():
        parser.error(f"the servers are {', '.join(SERVERS)}")
    if given.inside:
        print(json.dumps(trial(given.names[0], given.inside == "attached", given.runs,
                               given.tracer)))
        return 0
    return int(show(recorded(given.names, given.runs, given.tracer)) > 0)


if __name__ == "__main__":
    sys.exit(main())
