"""Trials of a campaign that runs long, grows large, is killed, or shares a folder with many."""
import json
import os
import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Iterator

from fuzzing import PINNED, Run, fuzz
from rows import ROOT, TRAPLINE, Row, at_least, output, stock_kernel, under

SOAK_SECONDS = 3600
KILLS = 100
LARGE = (10_000, 100_000)


def soak() -> Iterator[Row]:
    """A finding here is either a false one or a kernel's bug: its folder is kept, to look into."""
    folder = ROOT / "build" / f"soak-{int(time.time())}"
    run = fuzz(stock_kernel(), SOAK_SECONDS, prefix=PINNED, kept_in=folder)

    rates, memory, descriptors = [], [], []
    for quarter in range(4):
        start, end = quarter * SOAK_SECONDS / 4, (quarter + 1) * SOAK_SECONDS / 4
        samples = [sample for sample in run.samples if start <= sample.seconds <= end]
        rates.append(run.rate_between(start, end))
        memory.append(statistics.median(sample.mb for sample in samples))
        descriptors.append(statistics.median(sample.descriptors for sample in samples))
    for what, values in (("programs a second", rates), ("host memory, MB", memory),
                         ("descriptors", descriptors)):
        yield Row(f"{what}, by quarter", ", ".join(f"{value:,.0f}" for value in values))
    minutes = [run.rate_between(start, start + 60) for start in range(0, SOAK_SECONDS, 60)]
    yield Row("programs a second, by minute", " ".join(f"{rate:.0f}" for rate in minutes))
    yield at_least("the slowest minute over the median",
                   [min(minutes) / statistics.median(minutes)], 0.5, ".2f")
    yield at_least("rate, last quarter over second", [rates[3] / rates[1]], 0.9, ".2f")
    yield under("memory, last quarter over third", [memory[3] / memory[2]], 1.1, ".2f")
    yield under("descriptors, last quarter over second", [descriptors[3] / descriptors[1]], 1.1,
                ".2f")
    yield under("time lost to restarts, %",
                [100 * run.result["restart_seconds"] / SOAK_SECONDS], 5, ".1f")
    yield Row("programs; blocks; restarts", "; ".join(
        f"{run.result[key]:,}" for key in ("programs", "blocks", "guest_restarts")))
    report = json.loads(output([TRAPLINE, "report", str(folder), "--format", "json"]))
    for crash in report["crashes"]:
        yield Row(crash["title"], f"{crash['count']}: {crash['dir']}")


def committed(folder: str) -> int:
    """Its programs and blocks, or -1 if it does not open."""
    done = subprocess.run([TRAPLINE, "report", folder, "--format", "json"], capture_output=True)
    state = json.loads(done.stdout or '{"corpus": -1, "blocks": 0}')
    return int(state["corpus"] + state["blocks"])


def guests_of(pid: int) -> list[int]:
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children")
            for child in task.read_text().split()]


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill_twice(folder: str, rng: random.Random) -> tuple[int, bool, bool]:
    """How many kills there were, whether anything was lost, and whether a guest was left."""
    with subprocess.Popen([TRAPLINE, "fuzz", stock_kernel(), "-w", folder, "--no-repro"],
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(rng.uniform(0, 6))
        victims = guests_of(process.pid)[:1]
        for pid in victims:
            os.kill(pid, signal.SIGKILL)
        time.sleep(rng.uniform(0, 3))
        before, guests = committed(folder), guests_of(process.pid)
        kills = len(victims) + (process.poll() is None)
        process.kill()
    time.sleep(0.3)
    return kills, committed(folder) < max(before, 0), any(map(is_running, guests))


def kills() -> Iterator[Row]:
    def series(seed: int) -> list[tuple[int, bool, bool]]:
        rng, results = random.Random(seed), list[tuple[int, bool, bool]]()
        fuzz(stock_kernel(), 10, "-w", f"killed-{seed}")
        while sum(result[0] for result in results) < KILLS / 2:
            results.append(kill_twice(f"killed-{seed}", rng))
        return results

    with ThreadPoolExecutor() as pool:
        count, lost, left = map(sum, zip(*sum(pool.map(series, (1, 2)), [])))
    yield at_least("kills, of QEMU or trapline", [count], KILLS)
    yield under("campaigns that lost anything, or did not open", [lost], 1)
    yield under("guests left", [left], 1)


def resume_with(count: int) -> Run:
    """Generated programs, which are longer than those of a corpus, pass for measured ones."""
    folder = shutil.copytree("small", f"large-{count}")
    texts = output([TRAPLINE, "fuzz", "--dry-run", "-s", "1", "-N", str(10 * count + 1)])
    programs = dict.fromkeys(text.partition("\n")[2] for text in texts.split("# program")[1:])
    with closing(sqlite3.connect(f"{folder}/campaign.db")) as database, database:
        database.executemany("INSERT OR IGNORE INTO programs VALUES (?, 1, 1)",
                             [(text,) for text in programs][:count])
        database.execute("INSERT OR IGNORE INTO costs SELECT rowid, 1 FROM programs")
    run = fuzz(stock_kernel(), 120, "-w", folder, "-N", "10000")
    assert run.result["corpus"] >= count
    return run


def large() -> Iterator[Row]:
    fuzz(stock_kernel(), 10, "-w", "small")
    runs = [resume_with(count) for count in (0, *LARGE)]
    times = [run.result["seconds_to_first_program"] for run in runs]
    memory = [run.peak_mb for run in runs]
    yield Row(f"seconds to fuzz again, with 0 more and {LARGE}",
              ", ".join(f"{t:.1f}" for t in times))
    yield Row("host memory, MB", ", ".join(f"{mb:.0f}" for mb in memory))
    yield under("seconds with the most", times[-1:], 15, ".1f")
    yield under("time, ten times the programs", [times[2] / times[1]], 10, ".1f")
    yield under("memory, ten times the programs", [memory[2] / memory[1]], 10, ".1f")


def nodes() -> Iterator[Row]:
    def round_ms(old: int, new: int) -> float:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            return float(output(["./nodes", folder, str(old), str(new)]))

    young, aged, idle = round_ms(2, 5), round_ms(200, 5), round_ms(200, 0)
    yield Row("a node's round, ms: 400 old programs and 1,000 new", f"{young:.1f}")
    yield Row("40,000 old and 1,000 new", f"{aged:.1f}")
    yield Row("40,000 old and none new", f"{idle:.1f}")
    yield under("a hundred times the old ones", [aged / young], 2, ".2f")
