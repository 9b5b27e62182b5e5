"""trapline fuzz under TCG, beside a guest that only loops."""
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from typing import Any, Callable, Iterator, NamedTuple, Sequence, TypeVar

from parts import kcov_points, referee_log
from rows import ROOT, ROUNDS, TRAPLINE, Row, at_least, output, spread, stock_kernel, under

STOCK_SECONDS = 40
KCOV_SECONDS = 90
PINNED = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
Result = TypeVar("Result")
QEMU = ("qemu-system-x86_64 -accel tcg -m 1024 -nodefaults -nic none -display none -no-reboot "
        "-serial stdio").split()
# Those of trapline's kernel arguments that make the loop faster.
LOOP_ARGUMENTS = ("console=ttyS0 quiet nokaslr mitigations=off rcupdate.rcu_expedited=1 "
                  "tsc=reliable panic=-1")


@dataclass
class Sample:
    seconds: float
    mb: float
    descriptors: int


class Progress(NamedTuple):
    seconds: float
    programs: int
    calls: int


@dataclass
class Run:
    result: dict[str, float]
    peak_mb: float
    samples: list[Sample]
    progress: list[Progress]
    blocks: list[tuple[float, int]]  # seconds, and the blocks by then

    def rate_between(self, start: float, end: float, of: str = "programs") -> float:
        first, *_, last = [row for row in self.progress if start <= row.seconds <= end]
        return float(getattr(last, of) - getattr(first, of)) / (last.seconds - first.seconds)

    def blocks_after(self, seconds: float) -> int:
        return max(blocks for when, blocks in self.blocks if when <= seconds)

    @property
    def rate(self) -> float:
        """Programs a second over the whole command, its boot included."""
        return self.result["programs"] / self.result["seconds"]

    @property
    def fuzzing_rate(self) -> float:
        fuzzing = self.result["seconds"] - self.result["seconds_to_first_program"]
        return self.result["programs"] / fuzzing


def query(workdir: Path, sql: str) -> list[Any]:
    uri = f"{(workdir / 'campaign.db').resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute(sql).fetchall()


def fuzz(kernel: str, seconds: int, *options: str, prefix: Sequence[str] = (),
         kept_in: Path | None = None) -> Run:
    """A new campaign, with an empty cache: symbols are read as on a first use."""
    with (tempfile.TemporaryDirectory(dir=".") as folder, tempfile.TemporaryFile("w+") as log,
          tempfile.TemporaryFile("w+") as result):  # which may be too long for a pipe
        workdir = kept_in or Path(folder)
        process = subprocess.Popen(
            [*prefix, TRAPLINE, "fuzz", kernel, "-w", str(workdir), "-t", str(seconds), "--accel",
             "tcg", "--json", *options],
            stdout=result, stderr=log,
            env={**os.environ, "XDG_CACHE_HOME": os.path.abspath(folder)})
        peak_kb, samples, started = 0, [], time.monotonic()
        progress: set[Progress] = set()
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+).*\nVmRSS:\s*(\d+)",
                              Path(f"/proc/{process.pid}/status").read_text())
            if found:
                peak_kb = int(found[1])
                samples.append(Sample(time.monotonic() - started, int(found[2]) / 1024,
                                      len(os.listdir(f"/proc/{process.pid}/fd"))))
            with suppress(sqlite3.OperationalError):  # not made yet
                progress.update(map(Progress._make, query(
                    workdir, "SELECT seconds, programs, calls FROM runs WHERE programs > 0")))
            time.sleep(0.25)
        if process.returncode not in (0, 1):
            log.seek(0)
            sys.exit(log.read())
        result.seek(0)
        return Run(json.load(result), peak_kb / 1024, samples, sorted(progress),
                   query(workdir, "SELECT seconds, blocks FROM progress"))


def loop(image: str, *options: str, prefix: Sequence[str] = ()) -> float:
    """Programs a second of a guest that does nothing but one 12-call connection."""
    console = output([*prefix, *QEMU, "-kernel", image, "-initrd", "loop.cpio",
                      "-append", LOOP_ARGUMENTS, *options])
    return float(re.findall(r"ceiling (\d+)", console)[0])


def boot_seconds(image: str) -> float:
    """Of plain QEMU, until the kernel finds that it has nothing to run."""
    started = time.monotonic()
    output([*QEMU, "-kernel", image, "-append", LOOP_ARGUMENTS])
    return time.monotonic() - started


def speed_rows(loops: Sequence[float], runs: Sequence[Run]) -> Iterator[Row]:
    yield Row("baseline loop, programs a second", spread(loops))
    yield Row("programs a second, boot included", spread([run.rate for run in runs]))
    yield Row("programs a second, from the first", spread([run.fuzzing_rate for run in runs]))
    yield at_least("ratio to the loop, boot included",
                   [run.rate / base for run, base in zip(runs, loops)], 0.5, ".2f")
    yield at_least("calls a program",
                   [run.result["calls"] / run.result["programs"] for run in runs], 6, ".1f")
    yield under("share of guest time spent waiting, %",
                [100 * run.result["waiting"] for run in runs], 20, ".1f")


def stock() -> Iterator[Row]:
    image = stock_kernel()
    boots, loops, pairs, ones, twos = [], [], [], [], []
    for _ in range(ROUNDS):
        boots.append(boot_seconds(image))
        before = loop(image, "-plugin", "./ceiling_plugin.so")
        ones.append(fuzz(image, STOCK_SECONDS))
        loops.append((before + loop(image, "-plugin", "./ceiling_plugin.so")) / 2)
        with ThreadPoolExecutor() as pool:
            pairs.append(sum(pool.map(loop, [image] * 2, ["-plugin"] * 2,
                                      ["./ceiling_plugin.so"] * 2)) / loops[-1])
        twos.append(fuzz(image, STOCK_SECONDS, "-j", "2"))
    yield Row("baseline boot of plain QEMU, seconds", spread(boots, ".1f"))
    yield under("seconds to the first program",
                [run.result["seconds_to_first_program"] for run in ones], 10, ".1f")
    yield from speed_rows(loops, ones)
    yield at_least("blocks", [run.result["blocks"] for run in ones], 15000)
    yield Row("baseline, two loops over one", spread(pairs, ".2f"))
    yield at_least("two guests over one",
                   [two.rate / one.rate for one, two in zip(ones, twos)], 1.8, ".2f")
    yield under("host memory with two guests, MB", [run.peak_mb for run in twos], 300)


def second_use() -> Iterator[Row]:
    """One more round comes first, and fills the cache."""
    Path("one.prog").write_text("getpid()\n")
    starts, runs = [], []
    for _ in range(1 + ROUNDS):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            result = output([TRAPLINE, "fuzz", stock_kernel(), "-w", folder, "-N", "100", "--json"])
        starts.append(json.loads(result)["seconds_to_first_program"])
        started = time.monotonic()
        output([TRAPLINE, "run", "one.prog", stock_kernel()])
        runs.append(time.monotonic() - started)
    yield under("seconds to the first program", starts[1:], 1.5, ".2f")
    yield Row("seconds for trapline run", spread(runs[1:], ".2f"))


def host() -> Iterator[Row]:
    """With simulated guests that answer at once."""
    def simulate(threads: int) -> list[float]:
        return [float(word) for word in output(["./simulated", str(threads), "5"]).split()]

    rounds = [(simulate(1), simulate(2)) for _ in range(ROUNDS)]
    yield under("microseconds for a program", [1e6 / one[0] for one, _ in rounds], 30)
    yield Row("calls a program", spread([one[1] for one, _ in rounds], ".1f"))
    yield at_least("two threads over one", [two[0] / one[0] for one, two in rounds], 1.9, ".2f")
    yield under("time that the lock is held, %", [100 * one[2] for one, _ in rounds], 2, ".2f")


def checks() -> Iterator[Row]:
    image = stock_kernel()
    runs = {name: fuzz(image, STOCK_SECONDS, "--checks", name)
            for name in ("none", "default", "all")}
    for name, run in runs.items():
        yield Row(f"--checks {name}: first program, s; rate over none's",
                  f"{run.result['seconds_to_first_program']:.1f}; "
                  f"{run.fuzzing_rate / runs['none'].fuzzing_rate:.2f}")


def kcov_kernel() -> tuple[str, str]:
    folder = output([str(ROOT / "tools" / "build-kcov-kernel")])
    return folder, f"{folder}/arch/x86/boot/bzImage"


def kcov() -> Iterator[Row]:
    folder, image = kcov_kernel()
    loops, runs = [], []
    for _ in range(ROUNDS):
        loops.append(loop(image, prefix=PINNED))
        runs.append(fuzz(folder, KCOV_SECONDS, "--coverage", "kcov", prefix=PINNED))
    yield from speed_rows(loops, runs)
    yield under("host memory, MB", [run.peak_mb for run in runs], 300)


def on_a_core_each(measure: Callable[[Sequence[str], Sequence[str]], Result],
                   arms: Sequence[Sequence[str]]) -> list[Result]:
    """Arms run at once, so drift is fair to all. Each gets the command that pins it."""
    cores: Queue[int] = Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def pinned(options: Sequence[str]) -> Result:
        core = cores.get()
        try:
            return measure(options, ["taskset", "-c", str(core)])
        finally:
            cores.put(core)

    with ThreadPoolExecutor(cores.qsize()) as pool:
        return list(pool.map(pinned, arms))


def referee(folder: str, seconds: int, arms: Sequence[Sequence[str]]
            ) -> list[tuple[Run, dict[int, int]]]:
    """For each arm, the second in which it reached each address that an idle boot does not."""
    Path("idle").unlink(missing_ok=True)
    output([*QEMU, "-kernel", f"{folder}/arch/x86/boot/bzImage",
            "-append", "console=ttyS0 nokaslr panic=-1", "-plugin", "./referee.so,out=idle"])
    idle = referee_log(Path("idle"))

    def reach(options: Sequence[str], prefix: Sequence[str]) -> tuple[Run, dict[int, int]]:
        with tempfile.NamedTemporaryFile(dir=".") as log:
            started = int(time.time())
            run = fuzz(folder, seconds, *options, "--qemu-args",
                       f"-plugin ./referee.so,out={Path(log.name).name}", prefix=prefix)
            return run, {address: when - started
                         for address, when in referee_log(Path(log.name)).items()
                         if address not in idle}

    return on_a_core_each(reach, arms)


def refereed(limits: Sequence[int], *arms: Sequence[str]) -> list[tuple[Run, list[int]]]:
    """Each arm's points on the KCOV kernel, at each time."""
    folder = kcov_kernel()[0]
    points = kcov_points(Path(folder, "vmlinux"))
    return [(run, [sum(reached[point] <= limit for point in points & reached.keys())
                   for limit in limits])
            for run, reached in referee(folder, limits[-1], arms)]
