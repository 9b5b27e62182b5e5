"""The rule on the load: what is sent, and whether the server worked and took part."""
import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

from gating import (PORT, SAMPLES, SERVER, TRACERS, URL, by, gate, listening, main,
                    on_tracers_in_turn, running, says, server, server_command)
from harness import background, refused, rows, wait_until, write

QUICK = ["--settle", 0.1]
LOAD = [*QUICK, "--load", URL]
CURL = ["curl", "-sf", "-o", "/dev/null", URL + "?[1-20]"]
PYTHON = [sys.executable, "-S", "-c"]


def fixes(rule):
    return [finding["fix"] for finding in rule["findings"]]


def test_every_request_must_be_served():
    with server("one 500") as pid:
        rule = says(gate(*LOAD, "--attach", pid, expect="fail"), "load", "fail", "19 of 20", "500")
    assert fixes(rule) == ["load: {min_served: 95%}"]
    launched = [*LOAD, "--", *server_command("one 500")]
    gate("-p", write("p.yaml", fixes(rule)[0]), *launched, expect="pass")
    gate("-p", "p.yaml", "--min-served", "95.01%", *launched, expect="fail")


@rows(on_tracers_in_turn({
    "after its last response": ("ends by SIGSEGV", "killed by SIGSEGV"),
    "a worker, which is replaced": ("worker ends by 1", "exited with 1"),
}) | {
    "quietly": ("auto", "ends by 0", "did not outlast"),
    "a worker is killed": ("auto", "worker ends by SIGKILL", "killed by SIGKILL"),
    "a helper": ("auto", "helper aborts", "killed by SIGABRT"),
})
def test_server_dies(tracer, behaviour, words):
    result = gate(*by(tracer), *LOAD, "--", *server_command(behaviour), expect="fail")
    rule = says(result, "load", "fail", words)
    assert result["served"] == 20
    with running(*server_command(behaviour)) as process:
        process.stdout.readline()
        says(gate(*by(tracer), *QUICK, "--attach", process.pid, "--", *CURL, expect="fail"), "load",
             "fail", words)
    wait_until(lambda: not listening())
    if "SEGV" not in behaviour:
        gate(*by(tracer), "-p", write("p.yaml", fixes(rule)[0]), *LOAD, "--",
             *server_command(behaviour), expect="pass")


def test_server_ends_within_its_wrapper():
    says(gate(*LOAD, "--", "sh", "-c", '"$@"; exec sleep 99', "sh", *server_command("ends by 0"),
              expect="fail"), "load", "fail", "stopped listening")


@rows({name: (name,) for name in ("replace worker", "worker ends by SIGTERM", "daemon",
                                  "helper fails")})
def test_server_lives_on(behaviour):
    assert gate(*LOAD, "--", *server_command(behaviour), expect="pass")["served"] == 20


def test_an_end_that_the_policy_states():
    gate(*LOAD, "--expect-exit", 3, "--", *server_command("ends by 3"), expect="pass")


def test_attached_worker_is_replaced():
    with server("replace worker") as pid:
        result = gate(*LOAD, "--attach", pid, expect="inconclusive")
    assert fixes(says(result, "load", "inconclusive", "5 of 20", "not traced")) == [
        "load: {min_served: 25%}"]


# It reads files, and is the client of another server.
BYSTANDER = """
import socket, sys, time
client = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
print(flush=True)
while not time.sleep(0.05):
    client.recv(1), open("/proc/self/stat").read()
"""


@contextlib.contextmanager
def bystander():
    with socket.create_server(("127.0.0.1", 0)) as listener, running(
            *PYTHON, BYSTANDER, listener.getsockname()[1]) as process, listener.accept()[0] as peer:
        peer.send(bytes(9999))
        process.stdout.readline()
        yield process.pid


@rows(TRACERS)
def test_wrong_process(tracer):
    with server("good"), bystander() as other:
        attach = [*by(tracer), *QUICK, "--attach", other, "--deny", "reboot"]
        counted = [*attach, "--served", 20, "--budget", "@open<=99"]
        for options in ([*counted, "--", *CURL], [*counted, "--timeout", 0.5],
                        [*attach, "--", *CURL]):
            rule = says(gate(*options, expect="inconclusive"), "load", "inconclusive", "no part")
        gate("-p", write("p.yaml", fixes(rule)[0]), *counted, "--", *CURL, expect="pass")
        gate(*attach, "--", "sh", "-c", "sleep 0.1", expect="pass")


# Its own client calls it twice a second, as a health check would.
CHECKED = """
import socket, time
listener = socket.create_server(("127.0.0.1", 0))
print(flush=True)
while True:
    with socket.create_connection(listener.getsockname()) as client, listener.accept()[0] as peer:
        client.send(b"ping"), peer.recv(9), open("/dev/null").close(), time.sleep(0.5)
"""


@rows(TRACERS)
def test_wrong_server_with_clients_of_its_own(tracer):
    with server("good"), running(*PYTHON, CHECKED) as other:
        other.stdout.readline()
        says(gate(*by(tracer), *QUICK, "--attach", other.pid, "--served", 200, "--budget",
                  "@open<=1", "--", "sh", "-c", 'sleep 0.6; exec curl -sfo /dev/null "$0"',
                  URL + "?[1-200]", expect="inconclusive"), "load", "inconclusive", "no part")


FRONT = f"""
import socket, urllib.request
listener = socket.create_server(("127.0.0.1", {PORT + 1}))
print(flush=True)
while True:
    with listener.accept()[0] as peer:
        peer.recv(999), urllib.request.urlopen("{URL}"), peer.send(b"HTTP/1.0 200 OK\\r\\n\\r\\n")
"""


def test_many_requests_in_one_read():
    """The server calls another for them."""
    with server("good"), running(*PYTHON, FRONT, env={}) as front:
        front.stdout.readline()
        gate(*QUICK, "--attach", front.pid, "--served", 999, "--budget", "@send<=1", "--", "curl",
             "-sf", f"http://127.0.0.1:{PORT + 1}/", expect="pass")


def test_wrong_process_and_a_unix_socket():
    with running(sys.executable, SERVER, "sock", "good") as right, \
            bystander() as other:
        load = ["--deny", "reboot", "--", *CURL, "--unix-socket", "sock"]
        gate(*QUICK, "--attach", right.stdout.readline().strip(), *load, expect="pass")
        gate(*QUICK, "--attach", other, *load, expect="inconclusive")


# Each waits for work, and opens a file for it.
WORKERS = {
    "a FIFO": ("""os.mkfifo("jobs"); jobs = os.open("jobs", os.O_RDWR); print(flush=True)
while os.read(jobs, 9): work()""", "echo >jobs"),
    "a signal": ("""signal.signal(signal.SIGUSR1, work); print(flush=True)
while True: signal.pause()""", 'kill -USR1 "$0"'),
    "a queue that it is the client of": (f"""jobs = socket.create_connection(("127.0.0.1", {PORT}))
print(flush=True)
while jobs.recv(9): work()""", "touch go"),
}
QUEUE = f"""
import os, socket, time
listener = socket.create_server(("127.0.0.1", {PORT}))
print(flush=True)
worker = listener.accept()[0]
while not os.path.exists("go"): time.sleep(0.01)
worker.send(b"job"), os.remove("go"), time.sleep(99)
"""


@rows(on_tracers_in_turn(WORKERS))
def test_work_that_comes_by_no_listener(tracer, program, load):
    start = "import os, signal, socket\ndef work(*_): open('/dev/null').close()\n"
    with running(*PYTHON, QUEUE) as queue:
        queue.stdout.readline()
        with running(*PYTHON, start + program) as worker:
            worker.stdout.readline()
            options = [*by(tracer), "--attach", worker.pid, "--served", 1, "--budget", "@open<=1"]
            gate(*options, "--", "sh", "-c", load, worker.pid, expect="pass")
            gate(*options, *QUICK, "--", "true", expect="inconclusive")


KEEPER = """
import itertools, socket, ssl, sys, time
name, how = sys.argv[1:3]
listener = (socket.create_server(("127.0.0.1", int(name))) if name.isdigit()
            else socket.create_server(name, family=socket.AF_UNIX))
if sys.argv[3:]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*sys.argv[3:])
    listener = context.wrap_socket(listener, server_side=True)
print(flush=True)
while True:
    with listener.accept()[0] as peer:
        for number in itertools.takewhile(lambda _: peer.recv(999), range(3)):
            last = b"Connection: close\\r\\n" * (how == "says so" and number == 2)
            peer.send(b"HTTP/1.1 200 OK\\r\\n" + last + b"Content-Length: 0\\r\\n\\r\\n")
        if how == "drops":
            peer.recv(999)
        if how == "late":
            time.sleep(0.02)
"""


def make_certificate():
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key", "-out", "ca"],
                   check=True, capture_output=True)


@rows({"TCP": ([PORT], [], LOAD), "UNIX": (["sock"], [], [*LOAD, "--unix-socket", "sock"]),
       "TLS": ([PORT], ["ca", "key"],
               [*QUICK, "--load", URL.replace("http", "https"), "--ca-file", "ca"])})
def test_connection_ends_early(name, keys, options):
    make_certificate()
    for how in ("says so", "at once", "late", "drops"):
        Path("sock").unlink(missing_ok=True)
        with running(*PYTHON, KEEPER, *name, how, *keys) as process:
            process.stdout.readline()
            result = gate(*options, "--connections", 1, "--attach", process.pid,
                          expect="fail" if how == "drops" else "pass")
    says(result, "load", "fail", "14 of 20", "read it, and closed")


@contextlib.contextmanager
def straced(pid, *options):
    with running("strace", "-fo", "log", *options, "-p", pid, stderr=subprocess.PIPE) as tracer:
        tracer.stderr.readline()
        yield
        # strace marks the end of its log only if it leaves during a call.
        wait_until(lambda: "State:\tS" in Path(f"/proc/{pid}/status").read_text())
        tracer.terminate()
        tracer.wait()


READER = """
import os, time
print(flush=True)
while not os.path.exists("stop"): open("/proc/self/stat").read(), time.sleep(0.02)
os.remove("stop"), time.sleep(99)
"""


@rows({"plain": ("-s9",), "with paths": ("-y",), "a table": ("-c",)})
def test_log_of_the_wrong_process(option):
    counted = ["--served", 20, "--budget", "@open<=999", "--from", "log"]
    with server("good") as pid, running(*PYTHON, READER) as other:
        other.stdout.readline()
        with straced(other.pid, option):
            subprocess.run(CURL, check=True, stdout=subprocess.DEVNULL)
            subprocess.run(["sh", "-c", "sleep 0.2; touch stop"])
            wait_until(lambda: not Path("stop").exists())
        says(gate(*counted, expect="inconclusive"), "load", "inconclusive", "no part")
        with straced(pid, option):
            subprocess.run(CURL, check=True, stdout=subprocess.DEVNULL)
        gate(*counted, expect="pass")


def test_launched_server_that_nobody_calls():
    says(gate("--served", 20, "--budget", "@open<=99", "--", *PYTHON,
              f"import socket; socket.create_server(('127.0.0.1', {PORT}))", expect="inconclusive"),
         "load", "inconclusive", "no part")


# The client holds its end, and sends once the file "go" is there.
ECHO = """
import os, socket, sys, time
family, kind = (getattr(socket, name) for name in sys.argv[1:])
served, client = socket.socket(family, kind), socket.socket(family, kind)
served.bind("socket" if family == socket.AF_UNIX else ("127.0.0.1", 0))
if kind == socket.SOCK_STREAM: served.listen()
client.connect(served.getsockname())
connection = served.accept()[0] if kind == socket.SOCK_STREAM else served
if not os.fork():
    print(os.getpid(), flush=True)
    while os.read(connection.fileno(), 9): open("/dev/null").close()
while not os.path.exists("go"): time.sleep(0.02)
client.send(b"request"), time.sleep(99)
"""


@rows(on_tracers_in_turn({"TCP that was open before": ("AF_INET", "SOCK_STREAM"),
                          "UNIX that was open before": ("AF_UNIX", "SOCK_STREAM"),
                          "UDP": ("AF_INET", "SOCK_DGRAM")}))
def test_takes_part_without_an_accept(tracer, family, kind):
    with running(*PYTHON, ECHO, family, kind) as process:
        attach = [*by(tracer), "--attach", process.stdout.readline().strip()]
        gate(*attach, "--served", 1, "--budget", "@open<=1", "--", "touch", "go", expect="pass")


def test_load_from_outside():
    with server("good") as pid, background(
            "gate", "--format", "json", "--attach", pid, "--served", 20, "--budget", "@open<=4",
            stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        subprocess.run(CURL, check=True, stdout=subprocess.DEVNULL)
        process.terminate()
        assert json.load(process.stdout)["verdict"] == "pass"


@rows(TRACERS)
def test_load_command_beside_a_launched_server(tracer):
    write("p.yaml", json.dumps({"load": {"command": shlex.join(CURL)}, "served": 20,
                                "budgets": "@open<=4"}))
    options = [*by(tracer), *QUICK, "-p", "p.yaml"]
    says(gate(*options, "--", *server_command("slow start"), expect="pass"),
         "budget @open<=4", "pass", "80 calls")
    says(gate(*options, "--load-command", "exit 7", "--", *server_command("good"),
              expect="inconclusive"), "load", "inconclusive", "exited with 7")
    says(gate(*options, "--load-command", "touch ran", "--", "true", expect="inconclusive"), "load",
         "inconclusive", "never listened")
    assert not Path("ran").exists() and not listening()


@rows(on_tracers_in_turn({"a path": ("server.sock",), "an abstract name": ("@trapline",)}))
def test_unix_socket(tracer, name):
    command = [sys.executable, SERVER, name, "good"]
    options = [*by(tracer), *LOAD, "--unix-socket", name]
    assert gate(*options, "--", *command, expect="pass")["connections"] == 20
    Path(name).unlink(missing_ok=True)
    with running(*command) as stranger, running("sleep", 99) as other:
        stranger.stdout.readline()
        says(gate(*options, "--attach", other.pid, expect="inconclusive"), "load", "inconclusive",
             "not traced")


MIRROR = f"""
import http.server, json, ssl, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode("latin-1")
        with open("seen", "w") as seen:
            json.dump([self.command, body, self.headers.get_all("A"), self.headers["B"]], seen)
        self.send_response(200)
        self.send_header("Content-Length", 9 if self.command == "HEAD" else 0)
        self.end_headers()
    def log_message(*_): pass
    do_GET = do_HEAD = do_POST = do_PUT = answer
server = http.server.HTTPServer(("127.0.0.1", {PORT}), Handler)
if sys.argv[1:]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*sys.argv[1:])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(flush=True)
server.serve_forever()
"""


def test_what_is_sent():
    write("ci/body", b"\0\xff\r\n")
    write("ci/p.yaml", 'load: {method: put, body_file: body, headers: ["A: 1", "B: 2"]}')
    with running(*PYTHON, MIRROR) as process:
        process.stdout.readline()
        for options, seen in (
                (["--body", "a,b"], ["POST", "a,b", None, None]),
                (["--method", "HEAD"], ["HEAD", "", None, None]),
                (["-p", "ci/p.yaml"], ["PUT", "\0\xff\r\n", ["1"], "2"]),
                (["-p", "ci/p.yaml", "--header", "a: x, y", "--header", "A: z", "--method", "POST",
                  "--body-file", write("empty", "")], ["POST", "", ["x, y", "z"], "2"])):
            gate(*LOAD, "--requests", 1, "--attach", process.pid, *options, expect="pass")
            assert json.loads(Path("seen").read_text()) == seen


def test_ca_file():
    make_certificate()
    with running(*PYTHON, MIRROR, "ca", "key") as process:
        process.stdout.readline()
        options = [*QUICK, "--load", URL.replace("http", "https"), "--requests", 2, "--attach",
                   process.pid]
        gate(*options, "--ca-file", "ca", expect="pass")
        says(gate(*options, expect="fail"), "load", "fail", "--ca-file")


@rows({
    "share without a sign": ([*LOAD, "--min-served", "0.9"], "", "such as 95%"),
    "nothing need be served": ([*LOAD, "--min-served", "0%"], "", "from 0.01%"),
    "header of two lines": ([*LOAD, "--header", "A: b\r\nC: d"], "", "one line"),
    "method": ([*LOAD, "--method", "GET /"], "", "not a method"),
    "two bodies": ([*LOAD, "--body", "a", "--body-file", "b"], "", "not both"),
    "absent body": ([*LOAD, "--body-file", "absent"], "", "absent"),
    "absent CA file": ([*LOAD, "--ca-file", "absent"], "", "absent"),
    "long socket": ([*LOAD, "--unix-socket", "s" * 108], "", "at most 107"),
    "no URL": (["--unix-socket", "s"], "", "needs --load"),
    "two loads": ([*LOAD, "--load-command", "true"], "", "leave out"),
    "no count": (["--load-command", "true", "--budget", "@open<=1"], "", "--served"),
    "two loads in a policy": ([], f'load: {{url: "{URL}", command: x}}', "p.yaml:1: give url or"),
    "header in a policy": ([], "load:\n  headers:\n  - Accept text/html", "p.yaml:3"),
})
def test_refused(options, policy, words):
    refused("gate", *options, *(["-p", write("p.yaml", policy).name] if policy else []), "--",
            "touch", "ran", saying=[words])
    assert not Path("ran").exists()


def test_attached_job_may_end():
    os.mkfifo("go")
    with running("sh", "-c", "echo; read line <go") as job:
        job.stdout.readline()
        gate("--deny", "reboot", "--attach", job.pid, "--", "sh", "-c", "echo >go", expect="pass")


def test_table_of_a_command_that_does_its_own_work():
    gate("--from", SAMPLES / "c-i386.txt", "--served", 1, "--budget", "@open<=6", expect="pass")


main(globals())
