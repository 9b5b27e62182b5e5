"""Campaigns that a watch steers."""
import json
import re
import shlex
from pathlib import Path

from harness import (default_kernel, fuzz, long, main, practice, programs, refused, report, rows,
                     sample_campaign, sql, trapline, write)

DIAL = "-copenat$practice,ioctl$PRACTICE_DIAL"
PROGRESS = "practice_dial:book->progress"
OPENED = ["NULL pointer dereference in practice_unlock"]
# Over ten times what a search with a watch usually needs.
LOCK_CALLS = 1_500_000


def pick_lock(*options):
    done = trapline("fuzz", default_kernel(), *practice(), DIAL, "--json", "-N", LOCK_CALLS,
                    "--stop-on-crash", "--no-repro", *options, status=1)
    result = json.loads(done.stdout)
    assert [crash["title"] for crash in result["crashes"]] == OPENED
    return result, done.stderr


@long
def test_watch_opens_the_lock():
    result, _ = pick_lock("--watch", PROGRESS)
    [watch] = result["watches"]
    assert watch["watch"] == PROGRESS and 8 <= watch["states"] <= 10 and not watch["capped"]

    # The program of a state reaches it.
    [(program,)] = sql("SELECT programs.text FROM states JOIN programs ON programs.rowid = "
                       "states.program WHERE states.text = 'book->progress = 7'")
    shown = trapline("run", write("seven.prog", program), default_kernel(), *practice(),
                     "--watch", PROGRESS).stdout
    assert "book->progress = 7" in shown
    assert 'class="node' in trapline("report", "--format", "html").stdout


def test_auto_opens_the_lock_and_keeps_its_choice():
    result, said = pick_lock("--watch", "auto")
    flags = [shlex.split(line)[1] for line in re.findall(r"--watch '.*'", said)]
    assert flags == [watch["watch"] for watch in result["watches"]]
    assert any(re.match("practice_dial:.*book->progress", flag) for flag in flags)
    assert result["guest_restarts"] == 0

    again = [default_kernel(), *practice(), "-c", "openat$practice", "-N", 10, "--no-repro"]
    assert "keeps this campaign's choice" in trapline("fuzz", *again, "--watch", "auto").stderr
    assert report()["watches"] == result["watches"]
    reused = fuzz(*again, "-w", "reused", *(f"--watch={flag}" for flag in flags))
    assert [watch["watch"] for watch in reused["watches"]] == flags


@long
def test_lock_stays_shut_without_a_watch():
    result = fuzz(default_kernel(), *practice(), DIAL, "-N", 100_000, "--watch", "tcp,none")
    assert result["watches"] == [] and result["crashes"] == []
    dialled = ["".join(re.findall(r"DIAL\(r\d+, \w+, 0x(\w)\)", text)) for text in programs()]
    assert any(dialled) and not any("38160" in digits for digits in dialled)


@long
def test_pointer_cannot_flood_the_corpus():
    said = trapline("fuzz", default_kernel(), "-c", "lseek,memfd_create", "-N", 20000,
                    "--watch", "ksys_lseek:offset,whence & 3").stderr
    assert said.count("hit its cap of 64 values of offset") == 1
    assert report()["watches"][0]["capped"] and report()["corpus"] < 300
    assert "cap" in trapline("report").stdout


@long
def test_another_target_keeps_the_programs():
    options = [default_kernel(), "-g", "tcp", "--no-workloads", "-N"]
    first = fuzz(*options, 8000, "--watch", "tcp")
    before = programs()
    assert len(first["watches"]) >= 7 and first["states"] > 10 and first["focus"] is None

    def resume(*target):
        result = fuzz(*options, 12 * len(before), *target)
        assert before <= programs() and result["corpus"] >= len(before)
        return result

    assert resume("--watch", "tcp")["states"] >= first["states"]
    other = resume("--focus", "tcp_*sockopt", "--watch", "tcp_setsockopt:level")
    assert [watch["watch"] for watch in other["watches"]] == ["tcp_setsockopt:level"]
    assert other["focus"]["functions_reached"] == 2 and other["states"]


@long
def test_campaign_of_format_3():
    sample_campaign(3)
    before = programs()
    assert report()["states"] == 2 and report()["focus"]["unreached"] == ["pipe_read"]
    assert report()["watches"] == [
        {"watch": "do_pipe2:flags", "states": 2, "steps": 1, "capped": False},
        {"watch": "faulty_ioctl:argument", "states": 0, "steps": 0, "capped": True}]
    result = fuzz(default_kernel(), "-c", "pipe2", "-N", 5000)
    assert before <= programs() and result["watches"] == [] and result["focus"] is None


@rows({
    "syntax": (["--watch", "tcp_ioctl:sk->"], ["tcp_ioctl:sk->"]),
    "set": (["--watch", "tpc"], ['"tpc"', "tcp"]),
    "no coverage": long((["--watch", "tcp", "--coverage", "none"], ["--coverage none"])),
    "field": long((["--watch", "tcp_ioctl:sk->sk_shutdwn"], ["sk_shutdwn", "sk_shutdown"])),
})
def test_refused_before_fuzzing(options, words):
    refused("fuzz", default_kernel(), "-N", 10, *options, saying=words)
    assert not Path("trapline.out").exists() or not sql("SELECT * FROM runs")


main(globals())
