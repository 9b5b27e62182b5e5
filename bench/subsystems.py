"""Disk file systems, USB, Wi-Fi, Bluetooth and netlink: how far in trapline gets, and finds."""
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator, Sequence

from fuzzing import fuzz, referee
from parts import count_parts, places
from rows import ROOT, TRAPLINE, Row, at_least, output, under

PART_SECONDS, ALL_SECONDS, GENERIC_SECONDS, PLANTED_SECONDS = 720, 1200, 3600, 600
ALL_TARGET = 160000
# What commit bccae01 reached in ALL_SECONDS, and the time that this may take.
EARLIER_POINTS, EARLY_SECONDS = 235346, 420

# Each part's groups, the most points that syzkaller of January 2025 reached there, and our target.
TARGETS = {
    "disk file systems": ("disks", 16369, 33000),
    "USB, HID": ("usb", 2720, 5500),
    "Wi-Fi": ("wifi", 6879, 13800),
    "Bluetooth": ("bluetooth", 2612, 5300),
    "netfilter, tc": ("netfilter,tc", 2059, 7500),
}

# What trapline reached in the other parts when it had none of those. It may lose a tenth of that.
WITHOUT_THEM = {"other fs, block": 15570, "other net": 37107, "BPF, io_uring": 10311, "mm": 7547,
                "the rest": 22810}

# A function that only a program which got far into each group can reach.
DEEP_FUNCTIONS = {
    "btrfs": "btrfs_recover_log_trees",
    "ext4": "jbd2_journal_test_revoke",
    "fuse": "fuse_create_open",
    "usb_serial": "usb_serial_generic_read_bulk_callback",
    "bluetooth": "smp_distribute_keys",
    "wifi": "ieee80211_process_addba_request",
    "netfilter": "nf_nat_icmp_reply_translation",
    "tc": "tcf_pedit_act",
}


def wide_kernel() -> str:
    Path("wide.config").write_text("".join((ROOT / "bench" / name).read_text()
                                           for name in ("kcov.config", "wide.config")))
    return output([str(ROOT / "tools" / "build-kcov-kernel"), "wide.config"])


def generic_kernel() -> str:
    return output([TRAPLINE, "kernel", "fetch", "--generic"])


def points_by_part(limits: Sequence[int], *arms: list[str]) -> list[list[dict[str, int]]]:
    """For each arm, at each time."""
    folder = wide_kernel()
    points = places(Path(folder))
    return [[count_parts([points[point] for point in points.keys() & reached.keys()
                          if reached[point] <= limit]) for limit in limits]
            for _, reached in referee(folder, limits[-1], arms)]


def each_part() -> Iterator[Row]:
    counts = points_by_part([PART_SECONDS], *(["-g", groups] for groups, *_ in TARGETS.values()))
    for (part, (groups, _, target)), [count] in zip(TARGETS.items(), counts):
        yield at_least(f"{part}: points with -g {groups}", [count[part]], target)


def all_parts() -> Iterator[Row]:
    (early, guided), (_, blind) = points_by_part([EARLY_SECONDS, ALL_SECONDS], [],
                                                 ["--coverage", "none"])
    floors = {**{part: best for part, (_, best, _) in TARGETS.items()},
              **{part: round(0.9 * points) for part, points in WITHOUT_THEM.items()},
              "all": ALL_TARGET}
    for part, points in guided.items():
        yield at_least(f"{part}: points", [points], floors[part])
        yield Row("  with --coverage none", f"{blind[part]:,}")
    yield at_least("guided over blind", [guided["all"] / blind["all"]], 1.25, ".2f")
    yield at_least(f"points after {EARLY_SECONDS} s", [early["all"]], EARLIER_POINTS)


def planted() -> Iterator[Row]:
    """The kernel's own bugs are ignored, or they would end the run."""
    image = generic_kernel()
    output([str(ROOT / "tools" / "build-module"), image.rpartition("vmlinuz-")[2],
            str(ROOT / "tests" / "modules" / "planted"), "."])
    for group, function in DEEP_FUNCTIONS.items():
        with tempfile.TemporaryDirectory(dir=".") as folder:
            done = subprocess.run(
                [TRAPLINE, "fuzz", image, "-w", folder, "-t", str(PLANTED_SECONDS), "-g", group,
                 "--module", "planted.ko", "--append", f"planted.function={function}",
                 "--ignore", "^(?!.*planted)", "--stop-on-crash", "--json"],
                capture_output=True, text=True)
            result: dict[str, Any] = json.loads(done.stdout or "{}")
            logs = [log.read_text() for log in Path(folder).glob("crashes/*planted*/repro.log")]
        crashes_alone = any(re.search(r"^repro.c crashed [1-9]", log, re.M) for log in logs)
        yield Row(f"{function}: its repro.c crashes after, s",
                  f"{result['seconds']:.0f}" if crashes_alone else "never",
                  f"< {PLANTED_SECONDS}", crashes_alone)


def generic() -> Iterator[Row]:
    """Whether a finding is false takes a reader, so this lists them."""
    result: dict[str, Any] = fuzz(generic_kernel(), GENERIC_SECONDS).result
    yield under("time lost to restarts, %", [100 * result["restart_seconds"] / result["seconds"]],
                5, ".1f")
    for crash in result["crashes"]:
        yield Row(crash["title"], f"{crash['count']}, {'' if crash['reproduced'] else 'not '}"
                  "reproduced")
