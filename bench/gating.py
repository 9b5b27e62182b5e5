"""trapline gate, beside strace. eBPF needs root."""
import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path
from typing import Iterator, Sequence

from rows import ROOT, ROUNDS, TRAPLINE, Row, at_least, output, spread, under

MANY_CALLS = 20_000_000
STRACED_CALLS = 100_000
LOAD_ROUNDS = 21
LOAD_SECONDS = 2
# A core each, or the scheduler's choices would swamp what is measured.
CORES = [["taskset", "-c", str(pick(os.sched_getaffinity(0)))] for pick in (min, max)]
GATE = [TRAPLINE, "gate", "--format", "json"]
STRACE = ["strace", "-f", "-o", "/dev/null"]
# Each is call-heavy in its own way: one reads and writes, and the other opens and stats.
HEAVY_COMMANDS = {
    "dd": "dd if=/dev/zero of=/dev/null bs=1 count=100000 status=none".split(),
    "find": ["find", "/usr/include", "/usr/share/doc", "-size", "+1G"],
}


def timed_loop(prefix: Sequence[str], count: int) -> tuple[float, str]:
    done = subprocess.run([*prefix, "./call_loop", str(count)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return float(done.stderr.split()[0]), done.stdout


def counting() -> Iterator[Row]:
    ours, theirs, counted = [], [], []
    for _ in range(ROUNDS):
        bare = timed_loop([], MANY_CALLS)[0]
        gated, result = timed_loop([*GATE, "--tracer", "ebpf", "--"], MANY_CALLS)
        ours.append(gated - bare)
        theirs.append(timed_loop([*STRACE, "-c"], STRACED_CALLS)[0] - bare)
        counted.append(json.loads(result)["calls"]["getppid"]["count"])
    yield Row("strace -f -c adds to a call, ns", spread(theirs))
    yield Row("eBPF adds, ns", spread(ours))
    yield at_least("strace's over ours", [a / b for a, b in zip(theirs, ours)], 100)
    yield Row("calls counted in a tight loop", spread(counted), f"= {MANY_CALLS:,}",
              set(counted) == {MANY_CALLS})


def seconds_of(command: Sequence[str]) -> float:
    started = time.monotonic()
    output(command)
    return time.monotonic() - started


def dry_runs() -> Iterator[Row]:
    for name, command in HEAVY_COMMANDS.items():
        ours, theirs = [], []
        output(command)
        for _ in range(ROUNDS):
            bare = seconds_of(command)
            ours.append(seconds_of([*GATE, "--tracer", "ptrace", "--preset", "dry-run", "--",
                                    *command]) - bare)
            theirs.append(seconds_of([*STRACE, "-e", "trace=execve", *command]) - bare)
        yield Row(f"strace -f -e trace=execve adds to {name}, s", spread(theirs, ".2f"))
        yield Row("the dry-run preset under ptrace adds, s", spread(ours, ".3f"))
        yield under("ours over strace's", [a / b for a, b in zip(ours, theirs)], 0.2, ".3f")


@contextlib.contextmanager
def running(command: Sequence[str], stop: signal.Signals) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)


def start_command_of_nginx() -> tuple[list[str], str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    os.chmod(".", 0o755)
    Path("html").mkdir()
    Path("html/index.html").write_text("hello\n")
    Path("extra.conf").write_text("")
    conf = (ROOT / "examples/nginx/nginx.conf").read_text()
    Path("nginx.conf").write_text(conf.replace("PORT", str(port)))
    return (["/usr/sbin/nginx", "-p", os.getcwd(), "-c", "nginx.conf", "-e", "stderr"],
            f"http://127.0.0.1:{port}/index.html")


def requests_a_second(url: str) -> float:
    report = output([*CORES[0], "wrk", "-t1", "-c16", f"-d{LOAD_SECONDS}", url])
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])


def traced_rate(tracer: Sequence[str], url: str) -> float:
    with running(tracer, signal.SIGINT) as process:
        if not process.stderr or "attached" not in process.stderr.readline():
            raise SystemExit(f"{tracer[0]} did not attach")
        return requests_a_second(url)


def serving() -> Iterator[Row]:
    command, url = start_command_of_nginx()
    with running([*CORES[1], *command], signal.SIGTERM) as master:
        children = Path(f"/proc/{master.pid}/task/{master.pid}/children")
        while not (worker := children.read_text().strip()):
            time.sleep(0.1)
        gate = [*GATE, "--tracer", "ebpf", "-p", str(ROOT / "examples/nginx/policy.yaml"),
                "--served", "1", "--attach", worker]
        bare, ours = [requests_a_second(url)], []
        for _ in range(LOAD_ROUNDS):
            ours.append(traced_rate(gate, url))
            bare.append(requests_a_second(url))
        theirs = traced_rate([*STRACE, "-c", "-p", worker], url)
    yield Row("nginx, requests a second", spread(bare))
    yield Row("share kept under strace -f -c", f"{theirs / bare[-1]:.2f}")
    yield at_least("share kept under eBPF",
                   [2 * rate / (a + b) for rate, a, b in zip(ours, bare, bare[1:])], 0.9, ".2f")


def write_log(name: str, size: int) -> int:
    """Of real lines, in which each run has process ids of its own. Returns how many processes."""
    run = output(["strace", "-f", "-y", "-o", "/dev/stdout", "sh", "-c",
                  "find /usr/include/linux | sort >/dev/null"]) + "\n"
    pids = set(re.findall(r"^\d+", run, re.MULTILINE))
    parts = re.split(rf"\b({'|'.join(pids)})\b", run)
    runs = size // len(run) + 1
    with open(name, "w") as log:
        for number in range(runs):
            log.write("".join(str((int(part) + 7 * number) % 4_000_000 + 1) if i % 2 else part
                              for i, part in enumerate(parts)))
    return runs * len(pids)


def read_log(name: str, processes: int) -> tuple[float, float]:
    """Seconds and MB. By GNU time, since a child of Python's starts with Python's own peak."""
    done = subprocess.run(["time", "-f", "%e %M", *GATE, "-p", "log.yaml", "--from", name],
                          capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["calls"]["exit_group"]["count"] == processes
    seconds, peak_kb = done.stderr.split()
    return float(seconds), int(peak_kb) / 1024


def logs() -> Iterator[Row]:
    Path("log.yaml").write_text("extends: dry-run\nunchanged_nftables: false\n")
    small, large = write_log("small", 10**8), write_log("large", 10**9)
    before = sum(read_log("small", small)[0] for _ in range(5))
    seconds, peak_mb = read_log("large", large)
    ratio = seconds / (before + sum(read_log("small", small)[0] for _ in range(5)))
    yield Row("seconds for a log of 1 GB", f"{seconds:.1f}")
    yield Row("that over ten readings of 100 MB", f"{ratio:.2f}", "< 1.5", ratio < 1.5)
    yield Row("memory for it, MB", f"{peak_mb:.0f}", "< 50", peak_mb < 50)


def gate() -> Iterator[Row]:
    for part in (counting, serving, dry_runs, logs):
        yield from part()
