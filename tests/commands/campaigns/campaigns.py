"""Whole campaigns on the default kernel."""
import json
import os
import pty
import re
import shutil
import signal
import statistics
from pathlib import Path

from harness import (SOUND_CALLS, TRAPLINE, Skip, background, default_kernel, faulty, functions,
                     fuzz, long, main, refused, release, report, rows, sample_campaign, sql,
                     trapline, wait_for_campaign, wait_until, without_live_keys, write)

NOBODY = 65534


def stored_programs():
    return dict(sql("SELECT text, measured FROM programs"))


def stored_outcomes():
    return sql("SELECT sum(count), sum(count * (error = 0)) FROM outcomes")[0]


def test_fuzz_report_and_resume():
    first = fuzz(default_kernel(), SOUND_CALLS, "-N", 20000)
    assert first["coverage"] == "emulator" and first["crashes"] == []
    assert first["edges"] == first["blocks"] > 5000 and first["corpus"] > 50
    assert 20000 <= first["calls"] < 20064 and first["calls"] > first["calls_succeeded"] > 5000
    assert first["syscalls_succeeded"] > 100 and first["guest_restarts"] == 0
    assert report() == without_live_keys(first)
    assert stored_outcomes() == (first["calls"], first["calls_succeeded"])

    pcs = [int(line, 16) for line in trapline("report", "--format", "pcs").stdout.split()]
    assert len(set(pcs)) == first["blocks"] == sum(functions().values())
    assert all(0xffffffff81000000 <= pc < 0xffffffff83000000 for pc in pcs)
    assert "do_sys_openat2" in functions()

    before = stored_programs()
    lengths = [text.count("\n") for text in before]
    assert statistics.median(lengths) < 0.6 * first["calls"] / first["programs"], "not minimised"
    costs = dict(sql("SELECT program, cost FROM costs"))
    assert len(costs) == len(before) and max(costs.values()) > 10 * min(costs.values()) > 0
    second = fuzz(default_kernel(), "-N", 100, "-c", "getpid")
    assert second["calls"] < 200 and second["blocks"] >= first["blocks"]
    assert stored_outcomes()[0] == first["calls"] + second["calls"]
    assert before.keys() <= stored_programs().keys()


@long
def test_loopback_receive_path_counts():
    fuzz(default_kernel(), "-c", "socket$udp4,sendto$udp4", "-N", 3000)
    assert "udp_rcv" in functions()


@long
def test_another_kernel_measures_again():
    options = ["-g", "pipes", SOUND_CALLS]
    with background("fuzz", default_kernel(), *options, *faulty(), "-c", "*FAULTY_ARM") as process:
        wait_for_campaign(lambda state: state["corpus"] > 20)
        wait_until(lambda: {"faulty_ioctl", "faulty_base_accepts"} <= functions().keys())
        process.terminate()
        assert process.wait() == 0
    first, before = report(), stored_programs()

    # Without the module and its description, its programs are set aside.
    said = trapline("fuzz", default_kernel(), *options, "-N", 3000 + 40 * len(before)).stderr
    after = stored_programs()
    assert f"coverage of {first['blocks']} blocks: module faulty" in said, said
    assert "module faulty is left out" in said
    assert "measuring the stored programs" in said and "set aside" in said
    assert all(after[text] == ("faulty" not in text.lower()) for text in before)
    assert "faulty_ioctl" not in functions() and report()["blocks"] > first["blocks"] / 2


def test_campaign_of_format_1_resumes():
    sample_campaign(1)
    before = stored_programs()
    result = fuzz(default_kernel(), *faulty(), "-c", "pipe2,*faulty,*FAULTY_ARM", "-N", 500)
    assert len(result["crashes"]) == 1 and all(stored_programs()[text] for text in before)
    assert sql("PRAGMA user_version") == [(6,)] and stored_outcomes()[0] == result["calls"]
    assert sql("SELECT programs FROM runs")[0] == (69,)
    assert sql("SELECT copy FROM binaries WHERE module = 'faulty'") == [
        (Path("driver/faulty.ko").read_bytes(),)]


@long
def test_campaign_of_format_4_resumes():
    sample_campaign(4)
    before = stored_programs()
    assert (report()["corpus"], report()["blocks"]) == (2, 2)
    said = trapline("fuzz", default_kernel(), "-c", "pipe2,getppid", "-N", 5000).stderr
    assert f"coverage of 2 blocks: the kernel was 6.12.0 and is {release()}; " in said, said
    assert "module faulty is left out" in said and "--sandbox was nobody and is root" in said
    assert all(stored_programs()[text] for text in before) and not sql("SELECT * FROM pending")


@long
def test_resume_says_what_drops_coverage():
    def resume(*options):
        said = trapline("fuzz", default_kernel(), "-c", "pipe2", "-N", 3000, *options).stderr
        return re.findall(r"dropping the stored coverage of \d+ blocks: (.*)\. The", said)

    assert resume() == []
    assert resume("--coverage", "none") == []
    assert resume("--focus", "do_pipe2", "--sandbox", "nobody") == [
        "--sandbox was root and is nobody; --focus is new"]


@long
def test_costs_that_an_older_format_lacks_are_measured():
    options = [default_kernel(), "-c", "pipe2", "-N", 3000]
    first = fuzz(*options)
    assert "measuring" not in trapline("fuzz", *options).stderr
    for table in ("costs", "conditions", "pending", "acks", "modules", "functions", "callers",
                  "seen_blocks", "patch", "last_crashes", "learned"):
        sql(f"DROP TABLE {table}")
    sql("PRAGMA user_version = 3")
    said = trapline("fuzz", *options).stderr
    assert "dropping" not in said and report()["blocks"] >= first["blocks"]
    assert sql("SELECT count(*) FROM costs") == [(report()["corpus"],)]


def test_many_guests_and_workers():
    done = trapline("fuzz", default_kernel(), "-j2", "-C3", "--cpus", 2, "--memory", "512M",
                    SOUND_CALLS, "-N", 10000, "--json")
    result = json.loads(done.stdout)
    assert result["blocks"] > 1000
    assert result["guest_restarts"] <= done.stderr.count("a race in the emulator"), done.stderr


def test_no_coverage():
    result = fuzz(default_kernel(), "--coverage", "none", SOUND_CALLS, "-N", 3000)
    assert result["programs"] > 100 and result["blocks"] == result["corpus"] == 0


def test_second_process_is_refused():
    with background("fuzz", default_kernel()):
        wait_for_campaign(lambda state: True)
        refused("fuzz", default_kernel(), status=3, saying=["in use by another trapline"])


def test_damaged_campaign_is_left_alone():
    path = write("trapline.out/campaign.db", "not a database, but someone's notes\n" * 100)
    before = path.read_bytes()
    refused("fuzz", default_kernel(), saying=["campaign.db", "not a database"])
    assert path.read_bytes() == before


def test_ordinary_user_with_only_the_program():
    program = shutil.copy(TRAPLINE, Path.cwd())
    shutil.copy(default_kernel(), "vmlinuz")
    os.chmod(".", 0o777)
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    result = fuzz("vmlinuz", "-w", "out, here", SOUND_CALLS, "-N", 2000, executable=program,
                  env={"PATH": "/usr/bin", "HOME": "/nonexistent"}, **user)
    assert result["blocks"] > 0 and Path("out, here/campaign.db").stat().st_uid != 0


@long
def test_status_screen_only_on_a_terminal():
    ours, theirs = pty.openpty()
    screen = bytearray()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
    with background("fuzz", default_kernel(), "-t", "10m", stderr=theirs,
                    env=environment) as process:
        wait_until(lambda: screen.extend(os.read(ours, 65536)) or screen.count(b" 0 |") > 1)
        process.send_signal(signal.SIGTERM)
        assert "\033" not in process.communicate()[0]
    for words in (b"a second", b" left", b"corpus", b"crashes", b"\033[J"):
        assert words in screen
    assert b"\033[1m" not in screen

    with open("log", "w") as log, background("fuzz", default_kernel(), stderr=log):
        wait_until(lambda: "a second" in Path("log").read_text())
    assert "\033" not in Path("log").read_text()


@rows({"one processor": (1, "1G", "1 guest, as many as the processors"),
       "two": long((2, "1G", "2 guests, as many as the processors")),
       "little memory": long((2, None, "1 guest, as many as the memory"))})
def test_guests_fill_the_machine(processors, memory, saying):
    allowed = sorted(os.sched_getaffinity(0))[:processors]
    if len(allowed) < processors:
        raise Skip("it needs two processors")
    available = re.search(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())
    said = trapline("fuzz", default_kernel(), "-j", "auto", "-c", "getpid", "-N", 10, "--memory",
                    memory or f"{int(available[1]) // 3072}M",
                    preexec_fn=lambda: os.sched_setaffinity(0, allowed)).stderr
    assert f"using {saying}" in said, said


main(globals())
