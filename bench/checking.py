"""The checks on the chosen code: what they find, what they wrongly find, and what they cost."""
import shutil
import subprocess
import time
from pathlib import Path
from typing import Iterator, Sequence

import fuzzing
from crashing import OPTIONS, PRACTICE, Fault, faults, trapline
from learning import DRIVERS, KERNELS_CHECKS, fuzz, generic_kernel
from rows import ROOT, ROUNDS, TRAPLINE, Row, at_least, output, spread, stock_kernel

CAMPAIGNS = 5
QUICK_SECONDS = 180
RACE_SECONDS = 300
RACE_RUNS = 10
COST_SECONDS = 30
HOUR = 3600
ALL_FOUR = ["--checks", "heap,allocations,leaks,races"]


def seconds_to_reproduce(workdir: str, wanted: Sequence[Fault]) -> dict[str, tuple[float, Path]]:
    """By title. One campaign has all of the faults, so each competes with the others."""
    calls = ",".join({call for fault in wanted for call in fault.calls.split()})
    found: dict[str, tuple[float, Path]] = {}
    started = time.monotonic()
    with subprocess.Popen([TRAPLINE, "fuzz", *OPTIONS, *ALL_FOUR, "-c", calls, "-w", workdir, "-t",
                           str(RACE_SECONDS)], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not {fault.title for fault in wanted} <= found.keys():
            for program in Path(workdir).glob("crashes/*/repro.prog"):
                found.setdefault(program.with_name("title").read_text().strip(),
                                 (time.monotonic() - started, program.parent))
            time.sleep(1)
        process.terminate()
    return found


def crashes_of(folder: Path, runs: int) -> int:
    return sum(trapline("repro", str(folder), "--runs", "1").startswith("crash: ")
               for _ in range(runs))


def planted() -> Iterator[Row]:
    wanted = faults("heap", "allocations", "leaks", "races")
    campaigns = [seconds_to_reproduce(f"desk{number}", wanted) for number in range(CAMPAIGNS)]
    for fault in wanted:
        limit, least = (RACE_SECONDS, 4) if fault.kind == "races" else (QUICK_SECONDS, CAMPAIGNS)
        finds = [found[fault.title] for found in campaigns if fault.title in found]
        count = sum(seconds <= limit for seconds, _ in finds)
        times = spread([seconds for seconds, _ in finds]) if finds else "never"
        yield Row(f"{fault.name}: reproduced in {limit} s; seconds",
                  f"{count} of {CAMPAIGNS}; {times}", f">= {least}", count >= least)
        if fault.kind == "races" and finds:
            yield at_least(f"{fault.name}: of {RACE_RUNS} runs of repro, those that crash",
                           [crashes_of(finds[0][1], RACE_RUNS)], RACE_RUNS)


def twin_options() -> list[str]:
    shutil.copytree(PRACTICE, "twin", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.out"))
    output(["patch", "-s", "twin/practice.c", "twin/fixes.patch"])
    output([str(ROOT / "tools" / "build-module"), stock_kernel().rpartition("vmlinuz-")[2], "twin",
            "twin"])
    return ["--module", "twin/practice.ko", "--catalog", str(PRACTICE / "practice.txt"), "-g",
            "practice"]


def cost_on(name: str, kernel: str, options: Sequence[str],
            others: dict[str, list[str]]) -> Iterator[Row]:
    arms = {"unchecked": KERNELS_CHECKS, "heap": ["--checks", "heap"], **others}
    rates = [{arm: fuzzing.fuzz(kernel, COST_SECONDS, *options, *more, "-s", str(seed)).fuzzing_rate
              for arm, more in arms.items()} for seed in range(1, 1 + ROUNDS)]

    def ratios(arm: str) -> list[float]:
        return [rate[arm] / rate["unchecked"] for rate in rates]

    yield Row(f"{name}: programs a second, unchecked",
              spread([rate["unchecked"] for rate in rates]))
    yield at_least(f"{name}: with heap, over that", ratios("heap"), 0.7, ".2f")
    for arm in others:
        yield Row(f"{name}: with {arm}, over that", spread(ratios(arm), ".2f"))


def cost() -> Iterator[Row]:
    """On drivers that do not crash, since a crash would cost more than any check."""
    yield from cost_on("the twin", stock_kernel(), twin_options(), {"all four": ALL_FOUR})
    for module in "tun", "uinput":
        yield from cost_on(module, generic_kernel(), ["--module", module, "-g", DRIVERS[module]],
                           {})


def titles_of(name: str, seconds: int, *options: str) -> list[str]:
    """The campaign is kept, so that each finding can be read against the source."""
    folder = ROOT / "build" / f"checked-{name}-{int(time.time())}"
    result = fuzz(str(folder), seconds, *options)
    return [f"{crash['title']} ({crash['dir']})" for crash in result["crashes"]]


def false_findings() -> Iterator[Row]:
    titles = titles_of("twin", HOUR, *twin_options(), *ALL_FOUR)
    yield Row("the twin: findings in an hour", "; ".join(titles) or "none", "none", not titles)
    for module, group in DRIVERS.items():
        titles = titles_of(module, HOUR // len(DRIVERS), generic_kernel(), "--module", module, "-g",
                           group, *ALL_FOUR)
        yield Row(f"{module}: findings", "; ".join(titles) or "none")
