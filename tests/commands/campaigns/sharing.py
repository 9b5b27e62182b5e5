"""Campaigns that trade through --sync, and that merge joins."""
import json
import shutil
from pathlib import Path

from harness import (FIRE, SOUND_CALLS, background, default_kernel, faulty, functions, fuzz, long,
                     main, programs, refused, report, rows, sample_campaign, sql, trapline,
                     wait_until, write)


def test_sync_trades_programs_and_crashes():
    # Only a seed can make this call, so no search finds it.
    secret = write("secret.txt", "uname$secret(name ptr[out, array[int8, 390]]) (no_generate)\n")
    options = [default_kernel(), *faulty(), "--catalog", secret, "--sync", "a sync", "-c",
               "getpid,getppid,ioctl$FAULTY_ARM"]
    seeds = write("seeds", f"# program\nuname$secret()\n# program\n{FIRE}")
    [crash] = fuzz(*options, "-w", "first", "--seeds", seeds, "-N", 20000, status=1)["crashes"]
    write("a sync/journals-1/torn", '"getpid()\\n"\nrubbish\n"getpp')
    write("a sync/unreproduced/.draft-1/title", "half a folder\n")

    [copy] = fuzz(*options, "-w", "second", "-N", 40000)["crashes"]
    assert "__do_sys_newuname" in functions("second")
    assert (copy["title"], copy["reproduced"]) == (crash["title"], True)
    shutil.rmtree("first")
    trapline("repro", copy["dir"], status=1)
    journals = "".join(path.read_text() for path in Path("a sync/journals-1").iterdir())
    assert journals.count('"uname$secret') == 1, "what was received is not sent back"


@long
@rows({"stopped": (False,), "killed": (True,)})
def test_what_was_taken_and_not_run_is_run_next_time(is_killed):
    secret = write("secret.txt", "uname$secret(name ptr[out, array[int8, 390]]) (no_generate)\n")
    options = [default_kernel(), "--catalog", secret, "--sync", "sync", "--no-workloads"]
    texts = [*(f"getpgid({number})\n" for number in range(1000)), "getpgid(0)\nuname$secret()\n"]
    journal = write("sync/journals-1/other", "".join(json.dumps(text) + "\n" for text in texts))
    with background("fuzz", *options, "-c", "getpid") as process:
        memory = Path("trapline.out/sync.json")
        wait_until(lambda: memory.exists() and str(journal.stat().st_size) in memory.read_text())
        process.kill() if is_killed else process.terminate()
        process.wait()
    journal.unlink()
    fuzz(*options, "-c", "getpgid", "-N", 200)
    assert 800 < len(sql("SELECT * FROM pending")) < len(texts)
    fuzz(*options, "-c", "getpgid", "-N", 30000)
    assert "__do_sys_newuname" in functions() and not sql("SELECT * FROM pending")


@long
def test_evidence_that_waits_for_another_run_is_kept():
    options = [default_kernel(), *faulty(), "--seeds", write("seed", FIRE), "-c", "getpid", "-N",
               10, "--no-repro"]
    folder = Path(fuzz(*options, status=1)["crashes"][0]["dir"])
    first = (folder / "guest.json").read_text()
    fuzz(*options, "--append", "a=b", status=1)
    assert "a=b" in (folder / "guest.json").read_text()
    assert Path("trapline.out/replaced", folder.name, "guest.json").read_text() == first


@long
def test_a_crash_that_cannot_be_sent_holds_up_no_program():
    write("sync/reproduced", "")
    write("sync/unreproduced", "")
    done = trapline("fuzz", default_kernel(), *faulty(), "--seeds", write("seed", FIRE), "-g",
                    "pipes", SOUND_CALLS, "-N", 3000, "--no-repro", "--sync", "sync", status=1)
    assert "sync/unreproduced" in done.stderr
    assert "pipe" in "".join(path.read_text() for path in Path("sync/journals-1").iterdir())


def test_a_sync_folder_that_cannot_be_written():
    refused("fuzz", default_kernel(), "--sync", write("a file", ""), status=3,
            saying=["--sync", "a file"])


@long
def test_merge_joins_coverage():
    pipes, timers = (fuzz(default_kernel(), "-w", group, "-g", group, SOUND_CALLS, "-N", 3000)
                     for group in ("pipes", "timers"))
    trapline("merge", "all", "pipes", "timers")
    joined = report("all")
    assert programs("all") == programs("pipes") | programs("timers")
    assert functions("all").keys() == functions("pipes").keys() | functions("timers").keys()
    assert joined["blocks"] > max(pipes["blocks"], timers["blocks"])
    trapline("merge", "all", "all", "pipes", "timers")
    assert report("all") == joined
    resumed = fuzz(default_kernel(), "-w", "all", "-c", "getpid", "-N", 10)
    assert resumed["blocks"] >= joined["blocks"]


def test_merge_takes_released_campaigns():
    folders = [sample_campaign(version, f"format-{version}") for version in (1, 2, 3, 4)]
    before = [Path(folder, "campaign.db").read_bytes() for folder in folders]
    titles = {crash["title"] for folder in folders for crash in report(folder)["crashes"]}
    trapline("merge", "all", *folders)
    crashes = report("all")["crashes"]
    assert titles and {crash["title"] for crash in crashes} == titles
    assert before == [Path(folder, "campaign.db").read_bytes() for folder in folders]
    assert programs("all") == set().union(*map(programs, folders))
    for query in ("SELECT text, cost FROM programs JOIN costs ON program = programs.rowid",
                  "SELECT * FROM pending"):
        assert set(sql(query, folder="all")) == set(sql(query, folder="format-4")) != set()


def test_merge_prefers_a_reproducer_and_loses_nothing():
    [folder] = Path(sample_campaign(1, "without"), "crashes").iterdir()
    write(folder / "notes", "mine")
    link = Path(sample_campaign(2, "with"), "crashes", folder.name, "link")
    link.symlink_to(write("private", "text"))
    trapline("merge", "without", "with")
    assert report("without")["crashes"][0]["reproduced"] and not (folder / "link").exists()
    assert Path("without/replaced", folder.name, "notes").read_text() == "mine"


def test_damage_deep_in_a_campaign_is_refused():
    path = Path(sample_campaign(3, "damaged"), "campaign.db")
    whole = path.read_bytes()
    path.write_bytes(damaged := whole[:4096] + b"\xa5" * 4096 + whole[8192:])
    refused("merge", "damaged", sample_campaign(2, "good"), saying=["restore it from a copy"])
    assert path.read_bytes() == damaged


def test_merge_refuses_before_it_writes():
    good = sample_campaign(2, "good")
    write("foreign/campaign.db", "no database" * 100)
    refused("merge", "all", good, "missing", saying=["no campaign in missing"])
    refused("merge", "all", good, "foreign", saying=["foreign/campaign.db"])
    refused("merge", "all", saying=["missing"])
    assert not Path("all").exists()


main(globals())
