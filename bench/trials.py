"""Campaigns as timed trials: each on a core of its own, polled for goals, and saved as it ends."""
import filecmp
import json
import os
import queue
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Optional, Sequence

from rows import TRAPLINE

POLL_SECONDS = 1
LONGEST_BOOT_SECONDS = 120


@dataclass
class Trial:
    arm: str
    seed: int
    options: list[str]
    limit: int  # seconds, from the command's start
    # By name, a query of campaign.db that gives a row once the goal is reached.
    goals: dict[str, str] = field(default_factory=dict)
    functions: list[str] = field(default_factory=list)  # whose blocks are counted
    ends_at_goals: bool = False
    boot_is_free: bool = False  # the limit runs from the first program instead


@dataclass
class Outcome:
    """Times are by the campaign's own clock, from the command's start."""
    trial: Trial
    seconds: float = 0
    first_program: float = 0
    programs: int = 0
    reached: dict[str, float] = field(default_factory=dict)
    blocks: dict[str, int] = field(default_factory=dict)
    crashes: list[str] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.programs / (self.seconds - self.first_program)

    def search_seconds(self, goal: str) -> Optional[float]:
        """From the first program to the goal; None for a miss."""
        return self.reached[goal] - self.first_program if goal in self.reached else None

    @property
    def is_complete(self) -> bool:
        trial = self.trial
        spent = self.seconds - (self.first_program if trial.boot_is_free else 0)
        won = trial.ends_at_goals and self.reached.keys() == trial.goals.keys()
        return self.programs > 0 and (won or spent >= trial.limit)


def poll(workdir: Path, outcome: Outcome, last: bool = False) -> None:
    """In one transaction, so that a goal gets the time of the commit that holds it."""
    with closing(sqlite3.connect(f"{(workdir / 'campaign.db').as_uri()}?mode=ro", uri=True)) as db:
        db.execute("BEGIN")
        run = db.execute("SELECT seconds, seconds_to_first_program, programs FROM runs"
                         " WHERE programs > 0").fetchone()
        if not run:
            return
        outcome.seconds, outcome.first_program, outcome.programs = run
        for goal, query in outcome.trial.goals.items():
            if goal not in outcome.reached and db.execute(query).fetchone():
                outcome.reached[goal] = outcome.seconds
        if last:
            counts = dict(db.execute("SELECT function, count(*) FROM blocks GROUP BY function"))
            outcome.blocks = {name: counts.get(name, 0) for name in outcome.trial.functions}
            outcome.crashes = [title for title, in db.execute("SELECT title FROM crashes")]


class Series:
    """A folder of trials: runs.jsonl, the binary that ran them, and their campaigns and logs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.journal = self.folder / "runs.jsonl"
        self.binary = self.folder / "trapline"
        self.stopping = threading.Event()

    def outcomes(self) -> list[Outcome]:
        lines = self.journal.read_text().splitlines() if self.journal.exists() else []
        return [Outcome(Trial(**saved.pop("trial")), **saved) for saved in map(json.loads, lines)]

    def run(self, trials: Sequence[Trial], at_once: Optional[int] = None) -> int:
        """Starts the unfinished ones in order, and returns how many of them failed."""
        finished = {(done.trial.arm, done.trial.seed): done.trial for done in self.outcomes()}
        if any(finished.get((trial.arm, trial.seed), trial) != trial for trial in trials):
            sys.exit(f"{self.journal} has runs with other settings: choose another --out")
        self.folder.mkdir(parents=True, exist_ok=True)
        if not finished:
            shutil.copy(TRAPLINE, self.binary)
        elif not filecmp.cmp(TRAPLINE, self.binary):
            print(f"going on with {self.binary}, which is not the latest build", file=sys.stderr)

        cores: queue.SimpleQueue[int] = queue.SimpleQueue()
        for core in sorted(os.sched_getaffinity(0))[:at_once]:
            cores.put(core)
        # This pins only the calling thread. Its trapline and QEMU inherit the core.
        with ThreadPoolExecutor(cores.qsize(),
                                initializer=lambda: os.sched_setaffinity(0, {cores.get()})) as pool:
            try:
                left = [trial for trial in trials if (trial.arm, trial.seed) not in finished]
                return sum(not saved for saved in pool.map(self.run_one, left))
            except BaseException:
                self.stopping.set()
                raise

    def run_one(self, trial: Trial) -> bool:
        if self.stopping.is_set():
            return False
        workdir = self.folder / f"{trial.arm}-{trial.seed}"
        log = Path(f"{workdir}.log")
        outcome = Outcome(trial)
        seconds = trial.limit + (LONGEST_BOOT_SECONDS if trial.boot_is_free else 0)
        command = [str(self.binary), "fuzz", *trial.options, "-w", str(workdir), "-t", str(seconds),
                   "-s", str(trial.seed), "--accel", "tcg", "--no-repro"]

        shutil.rmtree(workdir, ignore_errors=True)  # or trapline would resume a broken-off run
        with open(log, "w") as out, subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out,
                                                     stderr=out) as process:
            while process.poll() is None:
                with suppress(sqlite3.OperationalError):  # not made yet; the last poll is strict
                    poll(workdir, outcome)
                if outcome.is_complete or self.stopping.wait(POLL_SECONDS):
                    process.send_signal(signal.SIGINT)
                    break
        # That a focus was never reached is a result too.
        has_run = process.returncode in (0, 1) or "no program reached" in log.read_text()
        if has_run:
            poll(workdir, outcome, last=True)
        if not has_run or not outcome.is_complete:
            print(f"{workdir.name} did not finish, and is not counted: see {log}", file=sys.stderr)
            return False
        with open(self.journal, "a") as journal:
            journal.write(json.dumps(asdict(outcome)) + "\n")
        print(f"{workdir.name}: {len(outcome.reached)} of {len(trial.goals)} goals in "
              f"{outcome.seconds:.0f} s, {outcome.rate:,.0f} programs a second", file=sys.stderr)
        return True
