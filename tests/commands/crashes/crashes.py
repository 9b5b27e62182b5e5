"""Crashes, from the faults planted in tests/modules/faulty.c."""
import json
from pathlib import Path

from harness import (OPEN_FAULTY, default_kernel, faulty, fuzz, long, main, modules, report,
                     trapline, write)


def test_each_kind_makes_a_folder():
    titles = {"WARN": "WARNING in faulty_warn", "PANIC": "panic in faulty_panic",
              "OOPS": "NULL pointer dereference in faulty_oops"}
    for name in (*titles, "WARN2"):
        write(f"seeds/{name}", OPEN_FAULTY + f"ioctl$FAULTY_{name.rstrip('2')}(r0)\ngetpid()\n")
    result = fuzz(default_kernel(), *faulty(), "--seeds", "seeds", "-c", "getppid", "-N", 500,
                  "--append", "a=b", "--no-repro", status=1)
    crashes = {crash["title"]: crash for crash in result["crashes"]}
    assert crashes.keys() == set(titles.values()) and result["guest_restarts"] == 4
    assert crashes[titles["WARN"]]["count"] == 2 and result["calls"] >= 500

    for name, title in titles.items():
        folder = Path(crashes[title]["dir"])
        assert folder.is_absolute() and (folder / "title").read_text() == title + "\n"
        assert "__x64_sys_ioctl" in (folder / "report").read_text()
        assert "Linux version" in (console := (folder / "console.log").read_text())
        assert "Call Trace" in console
        assert f"call 2, ioctl$FAULTY_{name}, did not" in (folder / "recent.prog").read_text()

    guest = json.loads((folder / "guest.json").read_text())
    assert guest["modules"] == ["modules/faulty_base.ko", "modules/faulty.ko"]
    assert guest["append"] == ["a=b"] and guest["catalog"] == ["catalog/faulty.txt"]
    assert (folder / "modules/faulty.ko").read_bytes() == (modules() / "faulty.ko").read_bytes()

    # The folder alone is enough to crash again.
    again = trapline("run", folder / "recent.prog", default_kernel(), "--catalog",
                     folder / "catalog", "--module", folder / "modules/faulty.ko", status=1)
    assert f"crash: {title}" in again.stdout

    # A later run that finds nothing is clean, and the campaign keeps its crashes.
    fuzz(default_kernel(), "-c", "getppid", "-N", 10)
    assert report()["crashes"] == result["crashes"]


@long
def test_search_finds_a_fault_that_needs_two_calls():
    result = fuzz(default_kernel(), *faulty(), "-g", "faulty", "--stop-on-crash", "-t", 200,
                  "--no-repro", status=1)
    assert [crash["title"] for crash in result["crashes"]] == ["WARNING in faulty_fire"]


main(globals())
