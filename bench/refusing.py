"""Trials of bad input and a bad disk: each must get a clear stop, at once, and lose nothing."""
import os
import re
import resource
import shutil
import sqlite3
import struct
import subprocess
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Iterator

from fuzzing import fuzz
from rows import ROOT, TRAPLINE, Row, output, stock_kernel

SAMPLES = ROOT / "tests" / "samples"
MEMORY_CAP = 2 << 30
TIME_CAP = 10
PARSER_SECONDS = 60
DEEP = 100_000

# In a mount namespace, so that it needs no root. Each step leaves its status and its last words.
DISK = """
step() { name=$1; shift; "$0" "$@" >$name.out 2>$name.err; echo $? >$name.status; }
mkdir disk && mount -t tmpfs -o size=32m none disk || exit
step first fuzz "$1" -w disk/c -t 15 --no-repro
step before report disk/c --format pcs
head -c $(($(df -B1 --output=avail disk | tail -1) - 500000)) /dev/zero >disk/filler
step full fuzz "$1" -w disk/c -t 120 --no-repro
rm disk/filler
step after report disk/c --format pcs
mount -o remount,ro disk
step readonly fuzz "$1" -w disk/c -t 120
step last report disk/c --format pcs
"""


def disk() -> Iterator[Row]:
    output(["unshare", "--map-root-user", "--mount", "sh", "-c", DISK, TRAPLINE, stock_kernel()])
    before, after, last = (set(Path(f"{step}.out").read_text().split())
                           for step in ("before", "after", "last"))
    for step, words in (("full", "full|No space"), ("readonly", "Read-only")):
        said = Path(f"{step}.err").read_text().splitlines()[-1]
        yield Row(f"{step} disk", said, "exit 3",
                  Path(f"{step}.status").read_text() == "3\n" and bool(re.search(words, said)))
    yield Row("blocks before, after and at last", f"{len(before)}, {len(after)}, {len(last)}",
              "none lost", bool(before) and before <= after == last)


def capped(*arguments: str) -> tuple[bool, str]:
    """Whether it was refused as bad input; and how soon, with what words."""
    started = time.monotonic()
    done = subprocess.run(
        ["timeout", "-s", "KILL", str(TIME_CAP), TRAPLINE, *arguments], capture_output=True,
        text=True, errors="replace", stdin=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)))
    said = done.stderr.strip().rpartition("\n")[2].removeprefix("trapline: ")
    return done.returncode == 2, f"{time.monotonic() - started:.1f} s: {said[-110:]}"


def damage() -> Iterator[Row]:
    fuzz(stock_kernel(), 10, "-w", "whole")
    whole = Path("whole", "campaign.db").read_bytes()
    for name, content in {"cut short": whole[:len(whole) // 2], "not a database": b"text" * 999,
                          "a page of rubbish": whole[:4096] + b"\xa5" * 4096 + whole[8192:],
                          "another program's": b"", "newer": whole}.items():
        path = Path(name, "campaign.db")
        path.parent.mkdir()
        path.write_bytes(content)
        if name in ("another program's", "newer"):
            with closing(sqlite3.connect(path)) as database:
                database.executescript("CREATE TABLE notes (text); PRAGMA user_version = 99")
        before = path.read_bytes()
        tries = [capped("fuzz", stock_kernel(), "-w", name), capped("merge", "merged", name)]
        yield Row(name, tries[0][1], "untouched",
                  all(refused for refused, _ in tries) and path.read_bytes() == before)


def made(name: str, text: str | bytes, size: int = 0) -> str:
    """With @size, the text is followed by a hole."""
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    if size:
        os.truncate(name, size)
    return name


def database_of(text: bytes) -> bytes:
    packed = zlib.compress(text)[2:-4]
    return (struct.pack("<IIQII", 0xbaddb, 2, 0, 0xfee1bad, 1) + b"k"
            + struct.pack("<QI", 0, len(packed)) + packed)


def limits() -> Iterator[Row]:
    huge, dry = made("huge/guest.json", "{", 16 << 30), ["fuzz", "--dry-run"]
    os.link(huge, "huge.db")
    os.link(huge, "huge.patch")
    for what, arguments in {
        "a large description": [*dry, "--catalog", huge],
        "a deep description": [*dry, "--catalog", made("d.txt", "read(a " + "ptr[in, " * DEEP)],
        "a deep define": [*dry, "--catalog",
                          made("e.txt", "read(a const[A])\ndefine A " + "(" * DEEP)],
        "a large program": [*dry, "--seeds", huge],
        "a deep program": [*dry, "--seeds", made("p.prog", "writev(0, &AUTO=" + "[" * DEEP)],
        "a long program": [*dry, "--seeds", made("q.prog", "getpid()\n" * DEEP)],
        "a large corpus.db": [*dry, "--seeds", "huge.db"],
        "a corpus.db that swells": [*dry, "--seeds", made("c.db", database_of(b"#" * (1 << 28)))],
        "a deep watch": [*dry, "--watch", "f:" + "(" * DEEP],
        "a large patch": [*dry, "--focus", "huge.patch"],
        "a large kernel": ["fuzz", huge],
        "a large module": ["fuzz", stock_kernel(), "--module", huge],
        "a large guest.json": ["repro", "huge"],
        "a deep guest.json": ["repro", str(Path(made("deep/guest.json", "[" * DEEP)).parent)],
        "a large console log": ["triage", huge],
        "a long line of strace": ["gate", "--from", made("s.log", "1 read(" + "a" * (64 << 20))],
        "a large policy": ["gate", "-p", huge, "--", "true"],
        "a deep policy": ["gate", "-p", made("p.yaml", "allow: " + "[" * DEEP), "--", "true"],
        "a large allow file": ["gate", "--allow-file", huge, "--", "true"],
    }.items():
        refused, said = capped(*arguments)
        yield Row(what, said, "refused", refused)


def parsers() -> Iterator[Row]:
    """What libFuzzer finds is left in build/libfuzzer, as crash-* or the like."""
    build = ROOT / "build" / "libfuzzer"
    if not (build / "build.ninja").exists():
        output(["env", "CC=clang", "meson", "setup", str(build), str(ROOT), "-Db_lundef=false",
                "-Db_sanitize=address,undefined",
                "-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=all"])
    output(["ninja", "-C", str(build), "bench/parsers"])
    made("corpus-seeds/one", database_of(b"getpid()\n"))
    seeds: dict[str, list[Path]]
    seeds = {"descriptions": [*ROOT.glob("tests/modules/*.txt"), *ROOT.glob("catalog/*.txt")],
             "programs": [*ROOT.glob("workloads/*/*")], "strace": [*SAMPLES.glob("strace/*")],
             "console": [*SAMPLES.glob("console/*")], "corpus": [Path("corpus-seeds/one")],
             "watches": [Path(made("watch-seeds/one", "f:((struct a *)b->c)->d[1].e & 0x3,g"))],
             "ring": []}

    def attack(name: str) -> Row:
        os.mkdir(name)
        for path in filter(Path.is_file, seeds[name]):
            shutil.copy(path, name)
        done = subprocess.run(
            [build / "bench" / "parsers", name, f"-max_total_time={PARSER_SECONDS}", "-timeout=10",
             "-max_len=4096", f"-artifact_prefix={build}/{name}-"], capture_output=True, text=True,
            errors="replace", env={**os.environ, "PARSER": name, "G_SLICE": "always-malloc"})
        ends = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", done.stderr)
        figure = (f"{int(ends[0][0]):,} inputs, {ends[0][1]} edges" if ends
                  else "".join(re.findall("SUMMARY: .*", done.stderr)))
        return Row(name, figure, "no fault", not done.returncode)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        yield from pool.map(attack, seeds)
