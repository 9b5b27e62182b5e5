"""Budgets, and the requests that they go by."""
import sys

from gating import (ACTOR, PORT, TRACERS, URL, by, gate, main, nginx, on_tracers_in_turn, running,
                    says, server, server_command)
from harness import rows, trapline, write

OPENS = "openat+open"


def loaded(tracer, pid, *options):
    return [*by(tracer), "--attach", pid, "--load", URL, "--requests", 20, *options]


@rows(on_tracers_in_turn({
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
        result = gate(*loaded(tracer, pid, "--allow", "@all", "--budget", f"{OPENS}<={limit}",
                              "--min-served", "25%"), expect=verdict)
    says(result, f"budget {OPENS}<={limit}", verdict, *words)
    says(result, "allow", "pass")
    assert result["served"] == served


@rows({name: (name,) for name in ("103 alone", "500", "redirect", "2000", "status in body",
                                  "short body", "short head")})
def test_not_served(behaviour):
    with server(behaviour) as pid:
        result = gate(*loaded("auto", pid, "--budget", "@open<=100"), expect="fail")
    says(result, "load", "fail", "0 of 20")
    says(result, "budget @open<=100", "inconclusive")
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


@rows({"all three": ("1 + 2/connection + 3.5 / second", "1+2/connection+3.5/second"),
       "seconds alone": ("2/second", "0+2/second"),
       "no requests": ("1/connection+2/second", "1/connection+2/second")})
def test_terms(typed, read):
    assert f"budget @open<={read}" in trapline("gate", "--budget", f"@open<={typed}", "--served", 1,
                                               "--", "true", status=None).stdout


@rows({
    "the first round warms it up": ("lazy", "@open<=1", 1, "pass", "20 calls"),
    "not without a retry": ("lazy", "@open<=1", 0, "fail", "50 calls"),
    "every round is over": ("good", "@open<=3", 2, "fail", "80 calls"),
    "periodic opens": ("ticking", "@open<=1+30/second", 0, "pass", "for 20 served"),
    "periodic opens are no excuse": ("ticking", "@open<=1", 1, "fail", "for 20 served"),
})
def test_retries_and_seconds(behaviour, budget, retries, verdict, words):
    with server(behaviour) as pid:
        result = gate(*loaded("auto", pid, "--budget", budget, "--retries", retries, "--settle",
                              0.1), expect=verdict)
    says(result, f"budget {budget}", verdict, words)
    says(result, "load", "pass", f"{20 + 20 * retries} of")


main(globals())
