#!/usr/bin/env python3
"""
What --focus and --watch gain, each beside runs without. The runs of a round share a seed.
Run nothing else meanwhile. A command that was broken off goes on where it stopped.
"""
import argparse
import re
import signal
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

import crashing
from fuzzing import kcov_kernel
from places import PLACES, SOURCE, place_points
from rows import ROOT, Row, at_least, show, spread, stock_kernel
from trials import Outcome, Series, Trial

Arms = dict[str, list[Outcome]]
Flags = dict[str, list[str]]  # by arm

# On two cores they run in pairs, so the two whose rates matter most meet the same drift.
TCP_ARMS: Flags = {
    "plain": [], "auto": ["--focus", SOURCE, "--watch", "auto"],
    "focus": ["--focus", SOURCE], "watch": ["--focus", SOURCE, "--watch", "tcp"]}
TCP_FUNCTIONS = ["tcp_v6_connect", "tcp_sendmsg_locked", "tcp_recvmsg", "tcp_setsockopt",
                 "tcp_getsockopt", "inet_accept", "tcp_ioctl"]
# Four of those are now little more than wrappers of these.
TCP_BODIES = ["tcp_recvmsg_locked", "do_tcp_setsockopt", "do_tcp_getsockopt", "__inet_accept"]
LOCK_ARMS: Flags = {
    "watch": ["--watch", "practice_dial:book->progress"], "auto": ["--watch", "auto"], "plain": []}
RATE_ARMS: Flags = {"plain": [], "watch": ["--watch", "tcp"]}
# They need a connected socket that repairs its receive queue; a descriptor that was sent over a
# socket; and a pipe beside a socket with data. They were chosen before any was measured.
DEEP_FUNCTIONS = ["tcp_send_rcvq", "scm_detach_fds", "skb_splice_bits"]
KEPT_RATE = 0.85


def rate_ratio(arms: Arms, over: str, under: str, judged: bool = True) -> Iterator[Row]:
    """Only within a round, since the machine's speed drifts."""
    ratios = [one.rate / other.rate for one in arms.get(over, []) for other in arms.get(under, [])
              if one.trial.seed == other.trial.seed]
    what = f"programs a second, {over} over {under}"
    if ratios:
        yield (at_least(what, ratios, KEPT_RATE, ".2f") if judged
               else Row(what, spread(ratios, ".2f")))


def rate_rows(arms: Arms) -> Iterator[Row]:
    for arm, runs in arms.items():
        yield Row(f"{arm}: programs a second", spread([run.rate for run in runs]))


def hits(times: Sequence[float], runs: int) -> str:
    return f"{len(times)} of {runs}" + (f", {spread(times)} s" if times else "")


def search_times(runs: Sequence[Outcome], goal: str) -> list[float]:
    return [time for run in runs if (time := run.search_seconds(goal)) is not None]


def place_goals(build: str) -> dict[str, str]:
    """SQLite's numbers are signed, and it reads hexadecimal ones so."""
    return {name: f"SELECT 1 FROM blocks WHERE address IN ({', '.join(map(hex, points))})"
            for name, points in place_points(build).items()}


def tcp_trials(options: argparse.Namespace) -> list[Trial]:
    build = kcov_kernel()[0]
    goals = place_goals(build)
    return [Trial(arm, seed, [build, "--coverage", "kcov", "-g", "tcp", "--no-workloads", *flags],
                  options.seconds, goals, TCP_FUNCTIONS + TCP_BODIES)
            for seed in options.seeds for arm, flags in TCP_ARMS.items()]


def tcp_rows(arms: Arms) -> Iterator[Row]:
    for arm, runs in arms.items():
        for name in TCP_FUNCTIONS + TCP_BODIES:
            yield Row(f"{arm}: blocks in {name}", spread([run.blocks[name] for run in runs]))
        for place in PLACES:
            times = search_times(runs, place.name)
            yield Row(f"{arm}: {place.name}", hits(times, len(runs)))
        whole = sum(len(run.reached) == len(PLACES) for run in runs)
        judged = arm == "watch"
        yield Row(f"{arm}: runs that reach all six", f"{whole} of {len(runs)}",
                  ">= 5 of 6" if judged else "", not judged or 6 * whole >= 5 * len(runs))
        yield Row(f"{arm}: seconds to the first program",
                  spread([run.first_program for run in runs]))
        if titles := {title for run in runs for title in run.crashes}:
            yield Row(f"{arm}: crashes", "; ".join(sorted(titles)))
    yield from rate_rows(arms)
    yield from rate_ratio(arms, "watch", "focus")
    yield from rate_ratio(arms, "watch", "plain", judged=False)


def places_trials(options: argparse.Namespace) -> list[Trial]:
    """
    The seeds' calls are not enabled, so no mutant can stray from a near miss to a place. The near
    misses go first in both arms: triage may cut a program down to half of what it found.
    """
    build = kcov_kernel()[0]
    goals = place_goals(build)
    misses, places = (["--seeds", str(ROOT / "bench" / "seeds" / name)]
                      for name in ("near-misses.prog", "places.prog"))
    return [Trial(arm, 1, [build, "--coverage", "kcov", "-c", "getpid", *seeds], options.seconds,
                  goals, sorted({place.function for place in PLACES}), boot_is_free=True)
            for arm, seeds in (("near-misses", misses), ("places", misses + places))]


def places_rows(arms: Arms) -> Iterator[Row]:
    for arm, [run] in arms.items():
        wanted = len(PLACES) if arm == "places" else 0
        entered = sum(count > 0 for count in run.blocks.values())
        yield Row(f"{arm}: functions entered", f"{entered} of {len(run.blocks)}", "all",
                  entered == len(run.blocks))
        yield Row(f"{arm}: places seen", str(len(run.reached)), str(wanted),
                  len(run.reached) == wanted)


def lock_trials(options: argparse.Namespace) -> list[Trial]:
    module = options.folder / "practice.ko"
    [lock] = crashing.faults("stateful", folder=str(module.parent))
    calls = (["-g", "practice"] if options.whole
             else ["-c", ",".join(sorted(set(lock.calls.split())))])
    common = [stock_kernel(), "--module", str(module), "--catalog",
              str(crashing.PRACTICE / "practice.txt"), *calls]
    goals = {"lock": f"SELECT 1 FROM crashes WHERE title = '{lock.title}'"}
    return [Trial(arm, seed, common + flags, options.seconds, goals, ends_at_goals=True)
            for seed in options.seeds for arm, flags in LOCK_ARMS.items()]


def lock_rows(arms: Arms) -> Iterator[Row]:
    for arm, runs in arms.items():
        times = [run.reached["lock"] for run in runs if run.reached]
        wanted = 0 if arm == "plain" else len(runs)
        yield Row(f"{arm}: opened, boot included", hits(times, len(runs)),
                  "all" if wanted else "none", len(times) == wanted)
    yield from rate_rows(arms)


def deep_trials(options: argparse.Namespace) -> list[Trial]:
    """One plain run serves for every function, since it knows of none."""
    kernel = stock_kernel()
    goals = {name: f"SELECT 1 FROM blocks WHERE function = '{name}'" for name in options.functions}
    arms = [("plain", [], goals), *((name, ["--focus", name], {name: goals[name]})
                                    for name in goals)]
    return [Trial(arm, seed, [kernel, "--no-workloads", *flags], options.seconds, wanted,
                  ends_at_goals=True, boot_is_free=True)
            for seed in options.seeds for arm, flags, wanted in arms]


def deep_rows(arms: Arms) -> Iterator[Row]:
    for name in dict.fromkeys(goal for runs in arms.values() for goal in runs[0].trial.goals):
        medians = []
        for label, arm in (("plain", "plain"), ("focus", name)):
            if runs := arms.get(arm):
                limit = runs[0].trial.limit
                times = [time for time in search_times(runs, name) if time <= limit]
                counted = times + [limit] * (len(runs) - len(times))
                medians.append(statistics.median(counted))
                yield Row(f"{name}, {label}: seconds; reached",
                          f"{spread(counted)}; {len(times)} of {len(runs)}")
        if len(medians) == 2:
            ratio = medians[1] / medians[0]
            yield Row(f"{name}: focus over plain", f"{ratio:.2f}", "<= 0.5", ratio <= 0.5)


def rate_trials(options: argparse.Namespace) -> list[Trial]:
    kernel = stock_kernel()
    return [Trial(arm, seed, [kernel, "-g", "tcp", "--no-workloads", *flags], options.seconds,
                  boot_is_free=True)
            for seed in options.seeds for arm, flags in RATE_ARMS.items()]


def kept_rate_rows(arms: Arms) -> Iterator[Row]:
    yield from rate_rows(arms)
    yield from rate_ratio(arms, "watch", "plain")


@dataclass
class Part:
    help: str
    trials: Callable[[argparse.Namespace], list[Trial]]
    rows: Callable[[Arms], Iterator[Row]]
    runs: int
    seconds: int
    at_once: Optional[int] = None  # None for one on each core


PARTS = {
    "tcp": Part("six places in TCP, on the KCOV kernel", tcp_trials, tcp_rows, 6, 300),
    "places": Part("checks that tcp sees those places, and no near miss", places_trials,
                   places_rows, 1, 15),
    "lock": Part("the practice driver's combination lock", lock_trials, lock_rows, 3, 180),
    "deep": Part("time to a deep function, with a focus on it", deep_trials, deep_rows, 5, 120),
    "rate": Part("what the TCP watches cost", rate_trials, kept_rate_rows, 5, 20, at_once=1),
}


def names(text: str) -> list[str]:
    """They go into queries and folder names."""
    if not re.fullmatch(r"[\w.-]+(,[\w.-]+)*", text):
        raise ValueError(text)
    return text.split(",")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="part", required=True)
    for name, part in PARTS.items():
        add = commands.add_parser(name, help=part.help, description=part.help,
                                  formatter_class=argparse.ArgumentDefaultsHelpFormatter
                                  ).add_argument
        add("--runs", type=positive, default=part.runs, help="of each arm")
        add("--seconds", type=positive, default=part.seconds, help="the limit of a run")
        add("--arms", type=names, help="only these, with commas")
        add("--jobs", type=positive, default=part.at_once, help="runs at once, if not one a core")
        add("--out", type=Path, default=ROOT / "build" / "steering", help="keeps the runs")
        add("--report", action="store_true", help="run nothing, and print what is saved so far")
        if name == "lock":
            add("--whole", action="store_true", help="use every call of the driver")
        if name == "deep":
            add("--functions", type=names, default=DEEP_FUNCTIONS, help="each is an arm")
    options = parser.parse_args(arguments)
    options.seeds = range(1, options.runs + 1)
    whole = "-whole" if getattr(options, "whole", False) else ""
    options.folder = options.out.resolve() / (options.part + whole)
    return options


def measure(*arguments: str) -> Iterator[Row]:
    options = parse(arguments)
    part, series = PARTS[options.part], Series(options.folder)
    if not options.report:
        trials = part.trials(options)
        known = {trial.arm for trial in trials}
        chosen = set(options.arms or known)
        if not chosen <= known:
            sys.exit(f"--arms takes {', '.join(sorted(known))}")
        if failed := series.run([trial for trial in trials if trial.arm in chosen], options.jobs):
            yield Row("runs that did not finish", str(failed), "none", False)
    arms: Arms = {}
    for outcome in sorted(series.outcomes(), key=lambda outcome: outcome.trial.arm):
        if not options.arms or outcome.trial.arm in options.arms:
            arms.setdefault(outcome.trial.arm, []).append(outcome)
    if not arms:
        sys.exit(f"{series.journal} has no finished run")
    yield from part.rows(arms)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the runs are ended too
    try:
        sys.exit(int(show(measure(*sys.argv[1:])) > 0))
    except KeyboardInterrupt:
        sys.exit("stopped: the same command goes on from here")
