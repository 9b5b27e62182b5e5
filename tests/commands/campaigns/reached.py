"""How much of the user's modules and of a patch was reached, in each form of report."""
import os
import re
import subprocess
from pathlib import Path

from browser import browser
from harness import (ROOT, default_kernel, fuzz, long, main, programs, report, sample_campaign,
                     sql, trapline, wait_until, write)
from pump import PATCH, line_of, pump, seeds
from stand_ins import counting_guests, guests_started

HOSTILE = "<img src=x>%0A,a:b\n::error::\033[2J"


def open_page(**options):
    page = browser()
    html = trapline("report", "--format", "html", **options).stdout
    page.open(write("page.html", html).as_uri())
    return page


def annotations():
    return trapline("report", "--format", "github").stdout.splitlines()


def unreached(module):
    return {each["name"]: (each["caller"], each["distance"]) for each in module["unreached"]}


def test_functions_of_a_module():
    done = trapline("fuzz", *pump(), "-N", 40000)
    [module] = report()["modules"]
    # So its probe function, its release function and both of its work items count.
    assert unreached(module) == {
        "pump_flush": ("pump_ioctl", 2), "pump_drain": ("pump_ioctl", 1),
        "pump_old_fault": ("pump_ioctl", 1), "pump_new_fault": ("pump_ioctl", 1),
        "pump_shutdown": (None, None)}
    assert (module["name"], module["functions"], module["functions_reached"]) == ("pump", 11, 6)
    assert module["unreached"][0]["bytes"] > 1000 and report()["patch"] is None
    assert "module    pump: 6 of 11 functions reached\n" in done.stdout
    assert re.search(r"first:\n  pump_flush \(1,0\d\d bytes\): 2 calls below pump_ioctl\n",
                     done.stdout), done.stdout

    trapline("merge", "merged", "trapline.out")
    assert report("merged")["modules"] == [module]
    # What ran as it loaded does not show that a program has reached it.
    result = fuzz(*pump()[:3], "-c", "getpid", "-N", 100, "-w", "idle", status=3)
    assert result["modules"][0]["functions_reached"] == 1
    assert "pump_probe" not in unreached(result["modules"][0])


def test_module_of_the_kernel_from_a_cached_guest():
    def reached(folder):
        [module] = fuzz(default_kernel(), "--module", "dummy", "-c", "getpid", "-N", 10,
                        "-w", folder, env=cache)["modules"]
        assert module["name"] == "dummy" and "dummy_xmit" in unreached(module)
        return "dummy_setup" not in unreached(module)

    cache = {**counting_guests(), "XDG_CACHE_HOME": str(Path("cache").resolve())}
    assert reached("first") and guests_started() == ["boot"]
    assert reached("second") and guests_started() == ["restore"]
    [blocks] = Path("cache/trapline/load-blocks").iterdir()
    blocks.unlink()
    assert reached("third")


def test_crash_outside_the_module():
    result = fuzz(*pump(), *seeds("STRAY", "OLD_FAULT"), "--no-repro", "-N", 300, status=1)
    own, stray = sorted(result["crashes"], key=lambda crash: not crash["in_modules"])
    assert (own["title"], own["in_modules"]) == ("WARNING in pump_old_fault", True)
    assert (stray["in_modules"], stray["on_base"]) == (False, None)
    assert "pump_old_fault" not in unreached(result["modules"][0])
    first, second = trapline("report").stdout.split("none of your modules' code in their stacks")
    assert own["title"] in first and stray["title"] in second and stray["title"] not in first


def test_changed_lines():
    start, drain, fault, probe = (line_of(f"\t{text};") for text in (
        "level += 3", "level += 4", "WARN_ON(level)", "level += 7"))
    result = fuzz(*pump(), *seeds("NEW_FAULT"), "--focus", PATCH, "--no-repro", "-N", 2000,
                  status=1)
    assert result["patch"] == report()["patch"] == {
        "lines": 5, "lines_reached": 3, "applied": True, "error": None,
        "files": [{"name": "pump.c", "built": True, "reached": [start, fault, probe],
                   "unreached": [drain, drain + 1], "unsure": [],
                   "without_code": [line_of("/* The largest function. */")]}]}
    text = trapline("report").stdout
    assert "  pump_drain [pump]\n" in text and "probe [pump] (ran only outside the corpus)" in text
    assert "patch     3 of 5 changed lines with code ran\n" in text
    assert f"ran          {start}, {fault}, {probe}\n    not reached  {drain}-{drain + 1}\n" in text
    assert [line.rpartition("::")[0] for line in annotations()] == [
        "::notice title=trapline%3A patch", "::notice title=trapline%3A module",
        "::error title=trapline%3A WARNING in pump_new_fault",
        f"::warning file=pump.c,line={drain},endLine={drain + 1},title=trapline%3A not reached"]

    page = open_page()
    assert page.rows("patch-list")[:2] == [["pump.c", f"{drain}-{drain + 1}", "not reached"],
                                           ["pump.c", f"{start}", "ran"]]
    page.click("#patch-list a")
    assert wait_until(lambda: page.texts(".changed.missed")) == ["\tlevel += 4;", "\tlevel += 5;"]
    for mark, words in {"ran": "ran", "missed": "not reached"}.items():
        assert words in page.run(f"getComputedStyle(document.querySelector('.line.{mark}'),"
                                 "'::before').content")
    assert not page.complaints()

    # A later run that does not hit the crash is not failed by it.
    assert fuzz(*pump(), "--focus", "pump_start", "--no-repro", "-N", 500)["patch"] is None
    assert annotations()[-1].startswith("::warning title=trapline%3A WARNING in pump_new_fault")


def test_patch_to_a_kernel_file_in_which_nothing_ran():
    """A few functions stand in for the kernel, as the vmlinux that the cache keeps."""
    tree, cache = ROOT / "tests/samples/tree", {**os.environ, "XDG_CACHE_HOME": os.getcwd()}
    vmlinux = write(f"trapline/vmlinux/{'1' * 40}-0", "")
    source = write("idle.c", "volatile int n;\nvoid idle(void)\n{\n" + "n++;\n" * 60 + "}\n")
    subprocess.run(["gcc", "-g", "-O1", "-fno-pic", "-mcmodel=kernel", "-nostdlib", "-static",
                    f"-Wl,-e,_stext,-T,{tree}/vmlinux.lds", "-o", vmlinux, tree / "start.S",
                    source], check=True)
    sample_campaign(6)
    sql("UPDATE binaries SET built_at = 1e12")
    sql("UPDATE focus SET location = 16, module = NULL")
    sql("UPDATE patch SET file = 'idle.c', line = 30, path = ?, module = NULL WHERE path NOT NULL",
        str(source))
    assert "idle.c\n    not reached  30\n" in trapline("report", env=cache).stdout
    page = open_page(env=cache)
    page.click("#patch-list a")
    assert len(wait_until(lambda: page.texts(".line.missed"))) == 25
    assert page.run("document.querySelector('.line.changed').dataset.line") == "30"


def test_campaign_of_format_6():
    sample_campaign(6)
    result = report()
    [module] = result["modules"]
    assert module == {"name": "pen", "functions": 4, "functions_reached": 2, "unreached": [
        {"name": "pen_empty", "bytes": 112, "caller": "pen_ioctl", "distance": 2},
        {"name": "pen_fill", "bytes": 32, "caller": "pen_ioctl", "distance": 1}]}
    assert [(crash["on_base"], crash["in_modules"]) for crash in result["crashes"]] == [
        (True, True), (None, False), (False, None)]
    assert "module pen has changed or gone" in result["patch"]["error"]
    assert "cannot tell which changed lines ran" in trapline("report").stdout
    assert [line.split()[0] for line in annotations()] == [
        "::warning", "::notice", "::notice", "::error", "::warning", "::warning"]
    page = open_page()
    assert [(heading.split()[-1], title) for heading, title in
            zip(page.texts("#crashes h2"), page.texts(".crash b"), strict=True)] == [
        ("Crashes", "ioctl$PEN wrote outside its buffer"), ("stacks", "WARNING in do_pipe2"),
        ("run", "WARNING in pen_ioctl")]
    assert page.rows("modules")[0] == ["pen_empty", "112", "2 calls below pen_ioctl"]
    assert page.rows("patch-list") == [["lid.c", "", "not in this build"]]


@long
def test_campaign_of_format_6_resumes():
    sample_campaign(6)
    before = programs()
    result = fuzz(default_kernel(), "-c", "pipe2", "-N", 500)
    assert before <= programs() and result["modules"] == [] and result["patch"] is None
    assert [crash["on_base"] for crash in result["crashes"]] == [None] * 3


def test_hostile_text_stays_text():
    sample_campaign(6)
    for change in ("modules SET name = ?", "functions SET module = ?1, name = name || ?1",
                   "patch SET file = file || ?", "last_crashes SET base_note = ?",
                   "crashes SET title = ? WHERE rowid = 1"):
        sql(f"UPDATE {change}", HOSTILE)
    sql("INSERT INTO patch VALUES ('a.c', -1, 'a', NULL, 1), ('a.c', 1e18, 'a', NULL, 1)")
    lines = annotations()
    assert len(lines) == 6 and "\033" not in "".join(lines) + trapline("report").stdout
    assert lines[-1].startswith("::warning file=lid.c<img src=x>%250A%2Ca%3Ab?%3A%3Aerror%3A%3A?")
    page = open_page()
    for selector in "#modules h2", "#modules td", "#patch-list td", ".crash p":
        assert any("<img src=x>" in text for text in page.texts(selector)), selector
    assert not page.texts("img") and not page.complaints()


main(globals())
