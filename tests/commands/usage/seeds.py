"""What users bring from other fuzzers: programs, a corpus.db, and ways to choose calls."""
import random
import re
import struct
import zlib
from pathlib import Path

from harness import ROOT, main, refused, rows, trapline, write

HEADER = struct.pack("<IIQ", 0xbaddb, 2, 5)
FOREIGN = "r0 = syz_frob$nothing(0, 0)\nclose(r0)\n"


def record(key, text=None, packed=None):
    start = struct.pack("<II", 0xfee1bad, len(key)) + key.encode()
    if text is None and packed is None:
        return start + b"\xff" * 8
    packed = packed or zlib.compress(text.encode())[2:-4]
    return start + struct.pack("<QI", 0, len(packed)) + packed


def database(content):
    Path("corpus.db").write_bytes(content)
    return "corpus.db"


def said(seeds):
    return trapline("fuzz", "--dry-run", "-N", 1, "--seeds", seeds).stderr


def test_unknown_calls_are_counted():
    write("seeds/a", "# program\n".join(["getpid()\n", FOREIGN, "getuid()\nnone()\n", "sync()"]))
    write("seeds/b", FOREIGN)
    write("seeds/c", "getpid(1)\n")
    assert re.search(r"using 2 seeds; passed over 4 .*seeds/a:3:6: unknown call", said("seeds"))


def test_other_mistakes_in_text_are_errors():
    refused("fuzz", "--seeds", write("a", f"{FOREIGN}# program\ngetpid(\n"), saying=["a:4:8"])
    refused("fuzz", "--seeds", write("b", "getpd()\n"), saying=["b:1:1", 'did you mean "getpid"'])


def test_log_of_syzkaller():
    log = write("log0", "09:14:02 executing program 3:\ngetpid()\n[    9.000001] a console's line\n"
                "syz_tun: entered promiscuous mode\nsyz(12): a warning\n"
                f"09:14:03 executing program 0:\n{FOREIGN}"
                "2s ago: executing program 1 (id=9):\nsync()\nexecuting program 2:\nclose(0x")
    assert re.search(r"using 2 seeds; passed over 2 .*log0:7:6: unknown call", said(log))


def test_last_record_of_a_key_stands():
    records = [record("a", "none()"), record("b", "none()"), record("c", "getpid()\n"),
               record("a", "sync()"), record("b"), record("d", "close(&(0x10)=ANY=[])")]
    for header in HEADER, struct.pack("<II", 0xbaddb, 1):
        offset = len(header) + sum(map(len, records[:-1]))
        assert re.search(f"using 2 seeds; passed over 1 .*corpus.db: the program at byte {offset}:",
                         said(database(header + b"".join(records))))


GOOD = HEADER + record("a", "getpid()")


@rows({
    "empty": (b"", "holds no programs"),
    "foreign": (b"SQLite format 3\0", "byte 0: this is not"),
    "newer": (struct.pack("<IIQ", 0xbaddb, 3, 0), "format 3 is unknown"),
    "short header": (HEADER[:9], "ends within its header"),
    "cut": (GOOD[:-1], "byte 16: the file ends within this record"),
    "no record": (GOOD + b"garbage", f"byte {len(GOOD)}: no record starts"),
    "huge key": (HEADER + struct.pack("<II", 0xfee1bad, 2**32 - 1), "byte 16: the file ends"),
    "not compressed": (HEADER + record("a", packed=b"\xff\xff"), "cannot be decompressed"),
    "too large": (HEADER + record("a", "#" * (17 << 20)), "over the limit of 16 MiB"),
    "all foreign": (HEADER + record("a", FOREIGN), "at byte 16: 1:6: unknown call"),
})
def test_damaged_corpus(content, saying):
    refused("fuzz", "--seeds", database(content), saying=["corpus.db", saying])


def test_mangled_corpus_is_used_or_refused():
    rng = random.Random(1)
    statuses = set()
    for _ in range(20):
        content = bytearray(GOOD + record("key" * 9, "sync()\n" * 9) + record("a"))
        content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        statuses.add(trapline("fuzz", "--dry-run", "-N", 1, "--seeds", database(content),
                              status=None).returncode)
    assert statuses == {0, 2}


def listed(*options):
    return set(trapline("list", *options).stdout.split())


@rows({"64": (64, "0x80086b01, 0x8, 0x8, 0x8, 0xffffffffffffffff, 0xffffffffffffffff"),
       "32": (32, "0x80046b01, 0x4, 0x4, 0x8, 0xffffffff, 0x1")})
def test_defines_follow_the_entry(arch, values):
    bodies = ["_IOR('k', 1, long)", "sizeof(size_t)", "sizeof(char *)",
              "sizeof(unsigned long long)", "~0UL", "~0UL == ~0ULL ? ~0UL : 1"]
    write("d.txt", "".join(f"define C{i} {body}\n" for i, body in enumerate(bodies))
          + f"ioctl$d({', '.join(f'a{i} const[C{i}]' for i in range(6))})\n")
    assert f"ioctl$d({values})" in trapline("fuzz", "--dry-run", "-a", arch, "--catalog", "d.txt",
                                            "-g", "d").stdout


def test_domains():
    six = listed("calls", "-P", "inet6")
    assert "socket$sctp" in listed("calls", "-P", "inet,inet6")  # its family has a step of 8
    assert six == listed("calls", "-P", "PF_INET6")
    assert {"socket$tcp6", "bind$tcp6", "listen", "open"} <= six
    assert not six & {"socket", "socket$tcp4", "bind$tcp4", "socketpair", "sendto$route_link"}
    rest = listed("calls", "-E", "af_netlink,packet")
    assert {"socket", "bind$tcp4"} <= rest and not rest & {"socket$route", "bind$packet"}
    refused("fuzz", "-P", "inte6", saying=['did you mean "INET6"'])
    refused("fuzz", "-P", "econet", saying=["econet", "--catalog"])
    refused("fuzz", "-E", "unix,tipc", "-c", "socketpair", saying=["excluded"])


def test_random_calls_follow_the_seed():
    first, again, other = (trapline("fuzz", "--dry-run", "-g", "files", "-r", 3, "-s", seed)
                           for seed in (1, 1, 2))
    assert first.stderr == again.stderr != other.stderr
    drawn, _, makers = first.stderr.partition("\n")
    drawn = set(drawn.partition("drew ")[2].split(", "))
    used = set(re.findall(r"^(?:r\d+ = )?(\w+)[$(]", first.stdout, re.MULTILINE))
    assert len(drawn) == 3 and drawn <= used <= drawn | set(re.findall(r"\w+", makers))


def test_workloads_follow_the_chosen_calls():
    assert listed("workloads") == {path.stem for path in ROOT.glob("workloads/**/*.prog")}
    assert len(listed("workloads")) >= 40
    assert "tcp4-exchange" in listed("workloads", "-P", "inet") - listed("workloads", "-P", "inet6")
    assert not listed("workloads", "-c", "getpid")


main(globals())
