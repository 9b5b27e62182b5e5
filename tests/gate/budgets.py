"""Budgets, the load that they are measured under, and what `record` makes of them."""
import sys
from pathlib import Path

from gating import (ACTOR, PORT, TRACERS, URL, by, gate, main, nginx, nginx_command, on_each_tracer,
                    running, says, server, server_command)
from harness import rows, trapline, write

OPENS = "openat+open"


def loaded(tracer, pid, *options):
    return [*by(tracer), "--attach", pid, "--load", URL, "--requests", 20, *options]


@rows(on_each_tracer({
    "within": ("good", 4, "pass", 20, "80 calls for 20 served requests"),
    "over": ("good", 3, "fail", 20, "20 over the ceiling of 60", f'budgets: ["{OPENS}<=4"]'),
    "only served requests count": ("drop a quarter", 5, "fail", 15, "ceiling of 75"),
    "moved to a sibling": ("plain open", 3, "fail", 20, "open 80"),
    "work after the last byte": ("late", 1, "fail", 20, "21 calls"),
    "103 then 200": ("103 then 200", 4, "pass", 20),
    "trailer": ("trailer", 4, "pass", 20),
    "replaced worker": ("replace worker", 4, "pass", 5, "20 calls for 5 served"),
}))
def test_budget(tracer, behaviour, limit, verdict, served, *words):
    with server(behaviour) as pid:
        result = gate(*loaded(tracer, pid, "--allow", "@all", "--budget", f"{OPENS}<={limit}"),
                      expect=verdict)
    says(result, f"budget {OPENS}<={limit}", verdict, *words)
    says(result, "allow", "pass")
    assert result["served"] == served


@rows({name: (name,) for name in ("103 alone", "500", "redirect", "2000", "status in body",
                                  "short body", "short head")})
def test_not_served(behaviour):
    with server(behaviour) as pid:
        result = gate(*loaded("auto", pid, "--budget", "@open<=100"), expect="inconclusive")
    says(result, "load", "inconclusive", "0 of 20")
    assert result["served"] == 0


@rows(TRACERS)
def test_served_by_a_stranger(tracer):
    with server("good"), running("sh", "-c", "while sleep 0.05; do :; done") as other:
        says(gate(*loaded(tracer, other.pid, "--settle", 0.1), expect="inconclusive"), "load",
             "inconclusive", "not traced")


def test_no_member_is_seen():
    with server("good") as pid:
        says(gate(*loaded("auto", pid, "--budget", "@stat<=9"), expect="inconclusive"),
             "budget @stat<=9", "inconclusive", "none of these calls")


def test_proxy_is_not_used():
    with server("good") as pid:
        assert gate(*loaded("auto", pid), expect="pass",
                    env={"http_proxy": "http://127.0.0.1:1"})["served"] == 20


@rows(TRACERS)
def test_nginx_per_request_and_per_connection(tracer):
    write("p.yaml", """budgets:
      - openat+open<=1
      - {calls: "@accept", per_connection: 1}
      - {calls: [close], per_request: 1, per_connection: 1}
    """)
    with nginx() as master:
        for connections, options in ((20, []), (4, ["--connections", 4])):
            result = gate(*loaded(tracer, master, "-p", "p.yaml", *options), expect="pass")
            assert (result["served"], result["connections"]) == (20, connections)
            says(result, "budget close<=1+1/connection", "pass", f"{20 + connections} calls")
        gate(*loaded(tracer, master, "--budget", "close<=1.2", "--connections", 4), expect="pass")
        gate(*loaded(tracer, master, "--budget", "close<=1.2"), expect="fail")


@rows(TRACERS)
def test_launched_server(tracer):
    """What it opens as it starts is no part of a budget."""
    result = gate(*by(tracer), "--load", URL, "--budget", "@open<=4", "--expect-exit", 0, "--",
                  *server_command("good"), expect="pass")
    says(result, "budget @open<=4", "pass", "80 calls")
    says(gate(*by(tracer), "--load", URL, "--", "true", expect="inconclusive"), "load",
         "inconclusive", "connect")


@rows(TRACERS)
def test_load_command(tracer):
    client = [sys.executable, "-c", f"""import socket
for _ in range(5):
    with socket.create_connection(("127.0.0.1", {PORT})) as s:
        s.send(b"GET"), print(s.recv(99))"""]
    with server("good") as pid:
        options = [*by(tracer), "--attach", pid, "--served", 5, "--budget"]
        result = gate(*options, "@open<=4,@accept<=1/connection", "--", *client, expect="pass")
        assert result["connections"] == 5
        gate(*options, "@open<=3", "--", *client, expect="fail")
        says(gate(*options, "@open<=4", "--", "sh", "-c", '"$@"; exit 1', "sh", *client,
                  expect="inconclusive"), "load", "inconclusive", "exited with 1")


@rows(TRACERS)
def test_io_uring(tracer):
    result = gate(*by(tracer), "--preset", "dry-run", "--budget", "@open<=9", "--served", 1, "--",
                  ACTOR, "io_uring", expect="inconclusive")
    says(result, "budget @open<=9", "inconclusive", "io_uring")
    says(result, "writes", "inconclusive", "io_uring")
    with running("sh", "-c", '"$0" io_uring wait & while sleep 0.05; do :; done', ACTOR) as holder:
        holder.stdout.readline()
        says(gate(*by(tracer), "--attach", holder.pid, "--timeout", 0.5, "--budget", "@open<=999",
                  "--served", 1, expect="inconclusive"), "budget @open<=999", "inconclusive",
             "io_uring")


def active_lines(path):
    return [line.split("#")[0].strip() for line in Path(path).read_text().splitlines()]


@rows(TRACERS)
def test_record_then_gate_then_merge(tracer):
    source = [*by(tracer), "--load", URL, "--"]
    trapline("record", "-o", "p.yaml", *source, *nginx_command())
    lines = [line for line in active_lines("p.yaml") if line]
    assert lines[lines.index("budgets:"):] == [
        "budgets:", '- calls: "@open"', "per_request: 1", '- calls: "@accept"', "per_connection: 1"]
    assert '#  - "writev<=1"' in Path("p.yaml").read_text()
    gate("-p", "p.yaml", *source, *nginx_command(), expect="pass")

    changed = nginx_command("gzip_static always; sendfile on;")
    result = gate("-p", "p.yaml", *source, *changed, expect="fail")
    says(result, "allow", "fail", "sendfile")
    says(result, "budget @open<=1", "fail", "20 over")
    trapline("record", "--merge", "-o", "p.yaml", *source, *changed)
    assert "per_request: 2" in active_lines("p.yaml")
    gate("-p", "p.yaml", *source, *changed, expect="pass")


def test_record_leaves_out_accepts_that_are_shared():
    policy = trapline("record", "--load", URL, "--", *server_command("replace worker")).stdout
    assert "# @accept has no budget" in policy and 'calls: "@open"' in policy


def test_record_leaves_out_what_varies():
    with server("varying") as pid:
        policy = trapline("record", "--attach", pid, "--load", URL).stdout
    assert "# @open has no budget: it varied" in policy and 'calls: "@open"' not in policy


main(globals())
