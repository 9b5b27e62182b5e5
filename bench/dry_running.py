"""The dry-run preset's verdicts on the tables in commands/, under each tracer. It needs root."""
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Iterator

from rows import ROOT, TRAPLINE, Row

FOLDER = ROOT / "bench" / "commands"
TRACERS = ("ebpf", "ptrace")
MOST_WRONG = {"careless": 0, "harmless": 1}
FEWEST_ROWS = 60


@dataclass
class Case:
    table: str
    fixtures: str
    script: str


@dataclass
class Result:
    ran: bool  # as its table says it does; if not, its verdict shows nothing
    green: bool
    said: str


def read_table(table: str) -> Iterator[Case]:
    fixtures = ""
    for line in (FOLDER / f"{table}.txt").read_text().splitlines():
        if line.startswith("[") and line.endswith("]"):
            fixtures = line[1:-1]
        elif line and not line.startswith("#"):
            yield Case(table, fixtures, line)


def run(case: Case, tracer: str) -> Result:
    done = subprocess.run(
        [str(FOLDER / "machine"), TRAPLINE, case.fixtures, "trapline", "gate", "--format", "json",
         "--tracer", tracer, "--preset", "dry-run", "--timeout", "2m", "--",
         "bash", "-e", "-o", "pipefail", "-c", case.script],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if not done.stdout:
        return Result(False, False, done.stderr[-500:])
    rules = {rule["name"]: rule for rule in json.loads(done.stdout)["rules"]}
    said = [f"{rule['verdict']} {name}: {rule['detail']}" for name, rule in rules.items()
            if rule["verdict"] != "pass"]
    written = [line for line in done.stderr.splitlines() if line.startswith("written: ")]
    ran = (all(rules.get(name, {}).get("verdict") == "pass" for name in ("trace", "exit"))
           and "command not found" not in done.stderr
           and not (written and case.table == "harmless"))
    if not ran:
        said.append(done.stderr[-500:])
    return Result(ran, done.returncode == 0, "\n".join(said))


def judge(table: str, tracer: str, cases: list[Case]) -> Iterator[Row]:
    """What went wrong is told on stderr."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda case: run(case, tracer), cases))
    wrong = 0
    for case, result in zip(cases, results):
        mistaken = result.green != (table == "harmless")
        wrong += mistaken
        if mistaken or not result.ran:
            print(f"{table}, {tracer}, {'wrong' if result.ran else 'did not run as meant'}:",
                  f"{case.script}\n{result.said}".strip().replace("\n", "\n    "), file=sys.stderr)
    ran = sum(result.ran for result in results)
    yield Row(f"{table} commands that ran as meant, {tracer}", f"{ran} of {len(cases)}",
              f"all, >= {FEWEST_ROWS}", ran == len(cases) >= FEWEST_ROWS)
    yield Row(f"of those, {'not ' * (table == 'harmless')}green", str(wrong),
              f"<= {MOST_WRONG[table]}", wrong <= MOST_WRONG[table])


def dry_runs() -> Iterator[Row]:
    if os.geteuid():
        yield Row("dry runs", "not measured: needs root", "root", False)
        return
    for table in MOST_WRONG:
        for tracer in TRACERS:
            yield from judge(table, tracer, list(read_table(table)))
