"""A program plays the other end of a TCP connection, through the guest's tap device."""
import re
from pathlib import Path

from harness import OPEN_FAULTY, default_kernel, faulty, fuzz, long, main, trapline, write

SYN, ACK, SYN_ACK = 0x2, 0x10, 0x12


def host(version, number):
    return f"{{AUTO, 0, {number}}}" if version == 4 else f"{{AUTO, AUTO, 0, {number}}}"


def frame(version, fields, flags, data="@void"):
    ends = f"{host(version, 2)}, {host(version, 1)}"
    header = f"{{{'AUTO, ' * 9}{ends}}}" if version == 4 else "AUTO, " * 5 + ends
    segment = f"{{{{{fields}, AUTO, AUTO, {flags}, 4096}}, {data}}}"
    return f"&AUTO={{AUTO, AUTO, {{{header}, {segment}}}}}, AUTO"


def opening(version):
    return f"tap = dup$tap(0)\ns = socket$tcp{version}_nonblocking()\n"


def read(version):
    return f"read$tap{version}(tap, &AUTO={{AUTO, <own=>0, <peer=>0, <seq=>0, <ack=>0}}, AUTO)\n"


def reply(version, flags, data="@void"):
    answer = frame(version, "peer, own, ack, seq+1", flags, data)
    return f"write$tap{version}_reply(tap, {answer})\n"


def listen(version):
    return (f"{opening(version)}bind$tap{version}(s, &AUTO={{AUTO, 0, {address(version, 1)}}}, "
            "AUTO)\nlisten(s, 1)\n")


def address(version, number):
    return host(4, number) if version == 4 else f"0, {host(6, number)}"


def accept(version):
    return (f"{listen(version)}write$tap{version}_syn(tap, {frame(version, '1, 0, 7, 0', SYN)})\n"
            + read(version) + reply(version, ACK, "@val='hello'") + "c = accept(s, 0, 0)\n"
            "read(c, &AUTO=\"\"/9, 9)\n")


def connect(version):
    return (f"{opening(version)}connect$tap{version}(s, &AUTO={{AUTO, 0, {address(version, 2)}}}, "
            f"AUTO)\n{read(version)}{reply(version, SYN_ACK)}write(s, &AUTO='abc', 3)\n")


def test_handshakes_succeed_and_leave_nothing():
    # The peer never answers the FIN, and the program takes that out of the device itself.
    abandon = "close(c)\n" + "read(tap, &AUTO=\"\"/99, 99)\n" * 3
    programs = [(text, last) for version in (4, 6) for text, last in [
        (accept(version), "5"), (accept(version) + abandon, "EAGAIN"), (accept(version), "5"),
        (connect(version), "3"), (listen(version) + read(version), "EAGAIN")]]
    text = "".join(f"# program\n{program}" for program, _ in programs)
    done = trapline("run", write("tap.prog", text), default_kernel())
    results = [re.findall(r"  # (?:= )?(?:-1 )?(\w+)", part) for part in done.stdout.split("\n\n")]
    assert [result[-1] for result in results] == [last for _, last in programs], done.stdout
    assert all(result[2] in ("0", "EINPROGRESS") for result in results), done.stdout


@long
def test_reproducer_in_c_has_the_device():
    # The fault needs 3, which it gets only if accept() returns descriptor 5.
    seed = accept(6) + OPEN_FAULTY + "ioctl$FAULTY_ARM(r0, AUTO, c/5+2)\nioctl$FAULTY_FIRE(r0)\n"
    [crash] = fuzz(default_kernel(), *faulty(), "--seeds", write("seed", seed),
                   "-c", "getpid", "--stop-on-crash", "-N", 5000, status=1)["crashes"]
    assert "write$tap6_reply" in Path(crash["dir"], "repro.prog").read_text()
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


def test_the_driver_loads_by_itself():
    said = trapline("fuzz", default_kernel(), "-c", "*$tap*,getpid", "-N", 50).stderr
    assert "left out" not in said, said


main(globals())
