"""A benchmark's figures, each beside its target."""
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence

ROOT = Path(__file__).resolve().parent.parent
TRAPLINE = str(ROOT / "build" / "trapline")
ROUNDS = 3


@dataclass
class Row:
    what: str
    figure: str
    target: str = ""
    met: bool = True


def output(command: Sequence[str]) -> str:
    return subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          text=True, errors="replace").stdout.strip()


def stock_kernel() -> str:
    return output([TRAPLINE, "kernel", "fetch"])


def show(rows: Iterable[Row]) -> int:
    """Returns how many targets were missed."""
    missed = 0
    for row in rows:
        verdict = "" if not row.target else "met" if row.met else "MISSED"
        print(f"  {row.what:50} {row.figure:29} {row.target:11} {verdict}".rstrip(), flush=True)
        missed += not row.met
    return missed


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    middle = statistics.median(values)
    return f"{middle:{form}} ({min(values):{form}} to {max(values):{form}})"


def at_least(what: str, values: Sequence[float], bound: float, form: str = ",.0f") -> Row:
    return Row(what, spread(values, form), f">= {bound:,g}", statistics.median(values) >= bound)


def under(what: str, values: Sequence[float], bound: float, form: str = ",.0f") -> Row:
    return Row(what, spread(values, form), f"< {bound:,g}", max(values) < bound)
