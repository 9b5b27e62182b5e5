"""How much of the kernel trapline reaches with its whole catalog."""
import time
from pathlib import Path
from typing import Iterator

from fuzzing import PINNED, Run, fuzz, kcov_kernel, loop, refereed
from rows import ROOT, ROUNDS, TRAPLINE, Row, at_least, output, stock_kernel, under

SECONDS = (60, 90, 120, 300, 600)
# syzkaller of January 2025 after 600 s, on a machine whose loop ran 92 times a second.
PEER_POINTS = 32543
VAULT_SECONDS = 180
# Commit bccae01 on Debian's kernel: its blocks after 600 s, and its rate in minutes 6 to 10.
EARLIER_BLOCKS, EARLIER_RATE = 337436, 213


def health_rows(run: Run) -> Iterator[Row]:
    result = run.result
    yield Row("programs a second, from the first", f"{run.fuzzing_rate:,.0f}")
    yield at_least("calls that succeed, %", [100 * result["calls_succeeded"] / result["calls"]], 50)
    yield under("time lost to restarts, %", [100 * result["restart_seconds"] / result["seconds"]],
                5, ".1f")


def reach() -> Iterator[Row]:
    yield Row("baseline loop, programs a second", f"{loop(kcov_kernel()[1], prefix=PINNED):,.0f}")
    arms = refereed(SECONDS, [], ["--no-workloads"])
    for name, (_, points) in zip(("with workloads", "without"), arms):
        yield Row(f"points {name}, at {SECONDS} s", ", ".join(map(str, points)))
        yield Row("gained after the first minute", f"{points[-1] - points[0]:,}")
    run, points = arms[0]
    yield at_least("points at 600 s", [points[-1]], round(1.5 * PEER_POINTS, -2))
    yield at_least("points at 90 s", [points[SECONDS.index(90)]], PEER_POINTS)
    yield from health_rows(run)


def load_seconds() -> float:
    started = time.monotonic()
    output([TRAPLINE, "list", "groups"])
    return time.monotonic() - started


def breadth() -> Iterator[Row]:
    yield under("the catalog loads in, s", [load_seconds() for _ in range(ROUNDS)], 0.3, ".2f")
    ceiling = loop(stock_kernel(), "-plugin", "./ceiling_plugin.so", prefix=PINNED)
    run = fuzz(stock_kernel(), SECONDS[-1], prefix=PINNED)
    yield at_least("system calls that succeed", [run.result["syscalls_succeeded"]], 300)
    yield at_least("blocks after 4 minutes", [run.blocks_after(240)], EARLIER_BLOCKS)
    yield Row("blocks at the end", f"{run.result['blocks']:,}")
    yield Row("programs a second in the first minute", f"{run.rate_between(0, 60):,.0f}")
    yield at_least("programs a second in minutes 6 to 10", [run.rate_between(300, 600)],
                   2 * EARLIER_RATE)
    yield Row("calls a second then", f"{run.rate_between(300, 600, 'calls'):,.0f}")
    yield Row("baseline loop, programs a second", f"{ceiling:,.0f}")
    yield at_least("ratio to the loop, over the whole run", [run.rate / ceiling], 0.5, ".2f")
    yield from health_rows(run)


def hints() -> Iterator[Row]:
    """Among all of the catalog's calls. A run that ends without the fault counts its whole time."""
    image, sources = stock_kernel(), ROOT / "tests" / "modules"
    output([str(ROOT / "tools" / "build-module"), Path(image).name.removeprefix("vmlinuz-"),
            str(sources), "modules"])
    runs = [fuzz(image, VAULT_SECONDS, "--module", "modules/vault.ko", "--catalog",
                 str(sources / "vault.txt"), "--stop-on-crash", "--no-repro", "--ignore",
                 "impossible return value") for _ in range(ROUNDS)]
    found = sum("vault_ioctl" in str(run.result["crashes"]) for run in runs)
    yield at_least("runs that find the fault behind two constants", [found], ROUNDS)
    yield under("after, s, boot included", [run.result["seconds"] for run in runs], VAULT_SECONDS)
