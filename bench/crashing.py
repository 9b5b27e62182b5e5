"""From crash to reproducer, on the stock kernel: the planted faults of examples/practice."""
import csv
import itertools
import json
import re
import signal
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from rows import ROOT, TRAPLINE, Row, output, spread, stock_kernel, under

PRACTICE = ROOT / "examples" / "practice"
OPTIONS = ["--module", "practice.ko", "--catalog", str(PRACTICE / "practice.txt"), "--accel", "tcg"]
WHOLE_CAMPAIGN_SECONDS = 1200
TIMING_CAMPAIGN_SECONDS = 400
TIMING_CAMPAIGNS = 5
RESTARTS = 10


@dataclass
class Fault:
    name: str
    kind: str
    title: str
    calls: str


def faults(*kinds: str, folder: str = ".") -> list[Fault]:
    """Builds the module too, into the folder."""
    release = stock_kernel().rpartition("vmlinuz-")[2]
    output([str(ROOT / "tools" / "build-module"), release, str(PRACTICE), folder])
    with open(PRACTICE / "faults.tsv") as table:
        return [Fault(**row) for row in csv.DictReader(table, delimiter="\t")
                if row["kind"] in kinds]


def trapline(*arguments: str) -> str:
    """Exit status 1 is a crash, and so no failure."""
    done = subprocess.run([TRAPLINE, *arguments], capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def reproduced(workdir: str) -> dict[str, Path]:
    """The folders whose two reproducers both crashed, by title."""
    return {(log.parent / "title").read_text().strip(): log.parent
            for log in Path(workdir).glob("crashes/*/repro.log")
            if re.match(r"repro.prog crashed [1-9].*\nrepro.c crashed [1-9]", log.read_text())}


def campaign(workdir: str, wanted: Sequence[Fault], seconds: int, *options: str) -> float:
    """Fuzzes until the wanted faults are reproduced, and returns how long that took."""
    started = time.monotonic()
    with subprocess.Popen([TRAPLINE, "fuzz", *OPTIONS, "-w", workdir, "-t", str(seconds), *options],
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if {fault.title for fault in wanted} <= reproduced(workdir).keys():
                process.send_signal(signal.SIGINT)
                break
            time.sleep(1)
    return time.monotonic() - started


def without_each_call(text: str) -> Iterator[str]:
    lines = text.splitlines()
    for index, line in enumerate(lines):
        if line and not line.startswith("#"):
            rest = lines[:index] + lines[index + 1:]
            result = re.match(r"(r\d+) = ", line)
            # Results are named anew in each program.
            end = next((i for i in range(index, len(rest)) if not rest[i]), len(rest))
            if result:
                rest[index:end] = [re.sub(rf"\b{result[1]}\b", "-1", it) for it in rest[index:end]]
            yield "\n".join(rest) + "\n"


def crashing(variants: Sequence[str]) -> int:
    """How many crash alone. A boot is dear, so they share one for as long as it lives."""
    Path("variants.prog").write_text("# program\n".join(variants))
    if "\ncrash: " not in trapline("run", "variants.prog", *OPTIONS):
        return 0
    half = len(variants) // 2
    return crashing(variants[:half]) + crashing(variants[half:]) if half else 1


def removable_calls(folders: Sequence[Path]) -> tuple[int, int]:
    """Variants of one reproducer may leave state for each other, so they go in different guests."""
    each = [list(without_each_call((folder / "repro.prog").read_text())) for folder in folders]
    groups = [[variant for variant in group if variant] for group in itertools.zip_longest(*each)]
    return sum(map(crashing, groups)), sum(map(len, groups))


def desk_calls() -> list[str]:
    """checking.py measures those."""
    desk = (PRACTICE / "practice.h").read_text().partition("/* The desk")[2]
    return [f"ioctl${name}" for name in re.findall(r"#define (\w+)", desk)]


def whole_campaign(planted: Sequence[Fault]) -> Iterator[Row]:
    steady = [fault for fault in planted if fault.kind == "deterministic"]
    seconds = campaign("whole", planted, WHOLE_CAMPAIGN_SECONDS, "-g", "practice", "-x",
                       ",".join(desk_calls()))
    done = reproduced("whole")
    folders = [done[fault.title] for fault in steady if fault.title in done]
    result = json.loads(trapline("report", "whole", "--format", "json"))
    strays = {crash["title"] for crash in result["crashes"]} - {fault.title for fault in planted}

    yield Row("one campaign on the whole driver, seconds", f"{seconds:,.0f}")
    yield Row("deterministic faults titled and reproduced", f"{len(folders)} of {len(steady)}",
              "all", len(folders) == len(steady))
    yield Row("the race and the delayed fault, likewise", f"{len(done) - len(folders)} of 2")
    yield Row("other titles", "; ".join(strays) or "none", "none", not strays)
    yield Row("guests restarted", str(result["guest_restarts"]))
    removable, calls = removable_calls(folders)
    yield Row("calls that can be removed", f"{removable} of {calls}", "none", not removable)

    # The title is written at the crash, and the log once both reproducers are verified.
    logs = [folder / "repro.log" for folder in done.values()]
    waits = [log.stat().st_mtime - log.with_name("title").stat().st_mtime for log in logs]
    works = [float(re.findall(r"guests and (\d+) s", log.read_text())[0]) for log in logs]
    yield Row("crash to verified reproducer, seconds", spread(waits), "median < 45",
              statistics.median(waits) < 45)
    yield Row("of that, not waiting for other crashes", spread(works))


def timing_campaigns(planted: Sequence[Fault]) -> Iterator[Row]:
    wanted = [fault for fault in planted if fault.kind != "deterministic"]
    calls = ",".join(call for fault in wanted for call in fault.calls.split())
    workdirs = [f"timing{number}" for number in range(TIMING_CAMPAIGNS)]
    times = [campaign(workdir, wanted, TIMING_CAMPAIGN_SECONDS, "-c", calls)
             for workdir in workdirs]
    for fault in wanted:
        count = sum(fault.title in reproduced(workdir) for workdir in workdirs)
        yield Row(f"campaigns that reproduce the fault \"{fault.name}\"",
                  f"{count} of {TIMING_CAMPAIGNS}", ">= 4", count >= 4)
    yield Row("seconds until both are", spread(times))


def restart_seconds() -> float:
    """Each seed crashes its guest at once, so a run is nothing but reports and restarts."""
    answer = (PRACTICE / "answers" / "null.prog").read_text()
    Path("seeds.prog").write_text("# program\n".join([answer] * RESTARTS))
    result = json.loads(trapline("fuzz", *OPTIONS, "-w", f"restarts{time.monotonic()}", "--seeds",
                                 "seeds.prog", "-c", "getpid", "-N", "100", "--no-repro", "--json"))
    return float(result["seconds"] - result["seconds_to_first_program"]) / (RESTARTS - 1)


def crashes() -> Iterator[Row]:
    planted = faults("deterministic", "race", "delayed")  # a stateful one needs a --watch
    yield under("seconds from a crash to fuzzing again", [restart_seconds() for _ in range(3)], 5,
                ".1f")
    yield from whole_campaign(planted)
    yield from timing_campaigns(planted)
