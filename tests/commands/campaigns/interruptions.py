"""Signals, kills, and guests that misbehave."""
import json
import os
import signal
import time

from harness import (SOUND_CALLS, background, children, default_kernel, fuzz, is_alive, long, main,
                     report, rows, trapline, wait_for_campaign, wait_until, without_live_keys,
                     write)

RINGS = "/sys/bus/pci/devices/0000:00:02.0/resource2"


def test_ctrl_c_saves_the_campaign():
    # A terminal sends it to the whole group.
    with background("fuzz", default_kernel(), "--json", "-j2", SOUND_CALLS,
                    start_new_session=True) as process:
        seen = wait_for_campaign(lambda state: state["corpus"])
        guests = children(process.pid)
        sent = time.monotonic()
        os.killpg(process.pid, signal.SIGINT)
        result = json.loads(process.communicate()[0])
        assert time.monotonic() - sent < 2 and process.returncode == 0
    assert guests and not any(map(is_alive, guests))
    assert without_live_keys(result) == report() and result["corpus"] >= seen["corpus"]
    assert result["guest_restarts"] == 0


def test_kill_leaves_no_qemu_and_resumes():
    with background("fuzz", default_kernel(), SOUND_CALLS) as process:
        seen = wait_for_campaign(lambda state: state["corpus"])
        [guest] = children(process.pid)
    wait_until(lambda: not is_alive(guest))
    assert fuzz(default_kernel(), SOUND_CALLS, "-N", 10)["corpus"] >= seen["corpus"]


@long
def test_killed_guest_is_restarted():
    with background("fuzz", default_kernel(), SOUND_CALLS) as process:
        wait_for_campaign(lambda state: state["corpus"])
        os.kill(children(process.pid)[0], signal.SIGKILL)
        seen = wait_for_campaign(lambda state: state["guest_restarts"] == 1)
        later = wait_for_campaign(lambda state: state["blocks"] > seen["blocks"])
    assert later["crashes"] == []


# The offsets are those of wire/shared.h.
@rows({"everything": long((0, 0x130000)), "the ring's positions": (0x23000, 0x1000)})
def test_rubbish_in_the_rings(offset, size):
    area = f"&(0x7f0000800000/{size:#x})=nil, {size:#x}"
    seed = write("rubbish.prog", f"r0 = openat(-100, &AUTO='{RINGS}\\x00', 2, 0)\n"
                                 f"mmap({area}, 3, 0x11, r0, {offset:#x})\n"
                                 f"getrandom$pages({area}, 0)\n")
    done = trapline("fuzz", default_kernel(), "--json", "--seeds", seed, "-g", "pipes",
                    SOUND_CALLS, "-N", 3000)
    result = json.loads(done.stdout)
    assert "wrote rubbish" in done.stderr and result["guest_restarts"] >= 1
    assert result["calls"] >= 3000 and result["crashes"] == []
    pcs = [int(line, 16) for line in trapline("report", "--format", "pcs").stdout.split()]
    assert pcs and all(0xffffffff81000000 <= pc < 0xffffffff83000000 for pc in pcs)


main(globals())
