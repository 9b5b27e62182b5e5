#!/usr/bin/env python3
"""parts.py BUILD_FOLDER IDLE_LOG RUN_LOG [PATH...]: what a run under referee.c did not reach.

It prints the run's points in each part of the kernel. Then, of the code under each PATH such as
fs/btrfs/, it prints the files and the functions that have most points left.
"""
import bisect
import collections
import json
import struct
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

DISKS = ("ext4 jbd2 btrfs xfs f2fs fat exfat ntfs3 isofs udf squashfs erofs hfsplus jfs nilfs2 "
         "minix").split()
PARTS = {  # the first match counts
    "disk file systems": tuple(f"fs/{name}/" for name in DISKS),
    "other fs, block": ("fs/", "block/", "drivers/block/"),
    "USB, HID": ("drivers/usb/", "drivers/hid/", "drivers/net/usb/", "sound/usb/"),
    "Wi-Fi": ("net/wireless/", "net/mac80211/", "drivers/net/wireless/"),
    "Bluetooth": ("net/bluetooth/", "drivers/bluetooth/"),
    "netfilter, tc": ("net/netfilter/", "net/ipv4/netfilter/", "net/ipv6/netfilter/", "net/sched/"),
    "other net": ("net/", "drivers/net/"),
    "BPF, io_uring": ("kernel/bpf/", "io_uring/"),
    "mm": ("mm/",),
    "the rest": ("",),
}
MOST_FILES, MOST_FUNCTIONS = 30, 70


class Place(NamedTuple):
    file: str
    function: str


def kcov_points(vmlinux: Path) -> set[int]:
    """A point is the return address of a call to KCOV's hook, and so starts a translated block."""
    command = ["objdump", "-d", "--no-show-raw-insn", "-j", ".text", str(vmlinux)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as listing:
        return {int(line.split(":")[0], 16) + 5 for line in listing.stdout or ()
                if line.endswith("<__sanitizer_cov_trace_pc>\n") and "call" in line}


def referee_log(path: Path) -> dict[int, int]:
    """When each address was first reached."""
    data = path.read_bytes()
    records = list(struct.iter_unpack("QQ", data[:len(data) // 16 * 16]))
    return {address: when for address, when in reversed(records)}


def functions(*files: Path) -> list[tuple[str, int, str]]:
    """The file, address and name of each."""
    lines = subprocess.run(["nm", "-A", *files], capture_output=True, text=True).stdout.splitlines()
    return [(row[0], int(row[1], 16), row[3])
            for row in (line.replace(":", " ", 1).split() for line in lines)
            if len(row) == 4 and row[2] in "tT"]


def find_places(build: Path) -> dict[int, Place]:
    """A point's file is that of the nearest function before it whose name only one file defines."""
    owners = collections.defaultdict(list)
    objects = [path for path in build.glob("*/**/*.o") if "boot" not in path.parts]
    for file, _, name in functions(*objects):
        owners[name].append(str(Path(file).relative_to(build)))
    names = sorted((address, name) for _, address, name in functions(build / "vmlinux"))
    files = [(address, owners[name][0]) for address, name in names if len(owners[name]) == 1]
    return {point: Place(files[bisect.bisect(files, (point, "~")) - 1][1],
                         names[bisect.bisect(names, (point, "~")) - 1][1])
            for point in kcov_points(build / "vmlinux")}


def places(build: Path) -> dict[int, Place]:
    """Of every point. They take a minute to find, so the build folder keeps them."""
    cache = build / "places.json"
    if not cache.exists() or cache.stat().st_mtime < (build / "vmlinux").stat().st_mtime:
        draft = cache.with_suffix(".draft")
        draft.write_text(json.dumps(list(find_places(build).items())))
        draft.rename(cache)
    return {point: Place(*place) for point, place in json.loads(cache.read_text())}


def count_parts(reached: list[Place]) -> dict[str, int]:
    counts = dict.fromkeys(PARTS, 0)
    for file, count in collections.Counter(place.file for place in reached).items():
        counts[next(part for part, paths in PARTS.items() if file.startswith(paths))] += count
    return {**counts, "all": len(reached)}


def print_unreached(every: list[str], reached: list[str], most: int) -> None:
    total, done = collections.Counter(every), collections.Counter(reached)
    print(f"\n{'left':>6} {'of':>6}")
    for name, left in (total - done).most_common(most):
        print(f"{left:6} {total[name]:6}  {name}")


def main(build: Path, idle_log: Path, run_log: Path, paths: tuple[str, ...]) -> None:
    points = places(build)
    new = referee_log(run_log).keys() - referee_log(idle_log).keys()
    reached = [points[point] for point in new if point in points]
    for part, count in count_parts(reached).items():
        print(f"{count:7,}  {part}")
    if not paths:
        return
    every, reached = ([place for place in some if place.file.startswith(paths)]
                      for some in (list(points.values()), reached))
    print_unreached([place.file for place in every], [place.file for place in reached], MOST_FILES)
    print_unreached([" ".join(place) for place in every], [" ".join(place) for place in reached],
                    MOST_FUNCTIONS)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(sys.argv[3]), tuple(sys.argv[4:]))
