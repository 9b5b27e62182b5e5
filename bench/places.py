"""Six statements of net/ipv4/tcp.c that depend on a socket's state, and their KCOV points."""
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from rows import output

SOURCE = "net/ipv4/tcp.c"


@dataclass
class Place:
    name: str
    function: str
    # Text to find in the function, each on a later line than the last. The last is the statement.
    landmarks: Sequence[str]


PLACES = [
    Place("sendmsg calls tcp_send_rcvq", "tcp_sendmsg_locked", ["tcp_send_rcvq("]),
    # Not the later call, which follows a wait for memory.
    Place("sendmsg calls tcp_send_mss", "tcp_sendmsg_locked", ["restart:", "tcp_send_mss("]),
    Place("TCP_QUEUE_SEQ sets write_seq", "do_tcp_setsockopt",
          ["case TCP_QUEUE_SEQ:", "WRITE_ONCE(tp->write_seq,"]),
    Place("TCP_QUEUE_SEQ sets rcv_nxt", "do_tcp_setsockopt",
          ["case TCP_QUEUE_SEQ:", "WRITE_ONCE(tp->rcv_nxt,"]),
    Place("TCP_MAXSEG reads mss_clamp", "do_tcp_getsockopt",
          ["case TCP_MAXSEG:", "if (tp->repair)", "rx_opt.mss_clamp"]),
    Place("shutdown calls tcp_close_state", "tcp_shutdown", ["tcp_close_state("]),
]


def line_of(place: Place, source: str) -> int:
    body = re.search(rf"^\w[^\n;]*\b{place.function}\([^;{{]*\{{.*?^\}}", source, re.M | re.S)
    if not body:
        sys.exit(f"{SOURCE} does not define {place.function}")
    at = body.start()
    for landmark in place.landmarks:
        at = source.find(landmark, source.index("\n", at), body.end())
        if at < 0:
            sys.exit(f"{SOURCE}: {place.function} has no \"{landmark}\"")
    return source.count("\n", 0, at) + 1


def hook_calls(vmlinux: str, function: str) -> dict[int, int]:
    """From each call to KCOV's hook to its point, which is the address that it returns to."""
    listing = output(["objdump", "--no-show-raw-insn", f"--disassemble={function}", vmlinux])
    calls = re.findall(r"^(\w+):\s+call .*<__sanitizer_cov_trace_pc>\n(?=(\w+):)", listing, re.M)
    return {int(call, 16): int(point, 16) for call, point in calls}


def points_by_line(vmlinux: str, functions: set[str]) -> dict[int, list[int]]:
    """
    The compiler puts a hook at the head of each block, on the line of its first statement. A hook
    in inlined code counts for the line that called it, which is the last of addr2line's frames.
    """
    calls = {call: point for name in functions for call, point in hook_calls(vmlinux, name).items()}
    frames = output(["addr2line", "-a", "-i", "-e", vmlinux, *map(hex, calls)])
    points: dict[int, list[int]] = {}
    for record in re.split(r"\n(?=0x)", frames):
        address, *_, outermost = record.splitlines()
        if found := re.search(rf"{re.escape(SOURCE)}:(\d+)", outermost):
            points.setdefault(int(found[1]), []).append(calls[int(address, 16)])
    return points


def place_points(build: str) -> dict[str, list[int]]:
    """Any of a place's points shows that it ran. One without any is refused, not guessed at."""
    source = Path(build, "source", SOURCE).read_text()
    points = points_by_line(f"{build}/vmlinux", {place.function for place in PLACES})
    lines = {place.name: line_of(place, source) for place in PLACES}
    for name, line in lines.items():
        if line not in points:
            sys.exit(f"{SOURCE}:{line} ({name}) has no KCOV point of its own in this build")
    return {name: points[line] for name, line in lines.items()}
