"""The html and lcov reports, and the live dashboard."""
import hashlib
import http.client
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from browser import browser
from harness import (ROOT, TRAPLINE, background, default_kernel, faulty, main, refused, report,
                     rows, sample_campaign, sql, trapline, wait_until, write)

NOBODY = 65534
WARNING = Path("trapline.out/crashes/warning-in-faulty_warn-2b7dca")
HOSTILE = ("</script></pre></b><!--<script>document.title='owned'</script><img src=x>"
           "\"'&amp;{data}{script}%s")
SECRET = "a secret of the reader"

# The comments say whether the line runs, if the function is called with 1 and then 2.
BRANCHES = """\
extern volatile int sink;
int choose(int n)
{
    sink = n;       /* 1 */
    sink = n * 3;       /* 1 */
    if (n > 5) {        /* 1 */
        sink = 7;   /* 0 */
        return -22; /* 0 */
    }
    if (n == 2)     /* 1 */
        sink += 9;  /* 1 */
    if (sink == 99)     /* 1 */
        sink -= 4;  /* 0 */
    return sink;        /* 1 */
}
void unused(void)
{
    sink = 0;       /* 0 */
}
"""
PRINT_PROBES = """\
#include <stdio.h>
volatile int sink;
int choose(int);
void __sanitizer_cov_trace_pc(void)
{
    printf("%td\\n", (char *)__builtin_return_address(0) - (char *)choose);
}
int main(void) { choose(1); choose(2); return 0; }
"""


def sample(number=2):
    sample_campaign(number)
    sql("PRAGMA journal_mode = WAL")


def html(*arguments):
    return trapline("report", "--format", "html", *arguments).stdout


def open_page(*arguments):
    url = write("page.html", html(*arguments)).as_uri()
    page = browser()
    page.open(url)
    assert page.requests() == {url} and not page.complaints(), page.events
    return page


def lcov(name, *arguments):
    """The counts of a file's lines and functions."""
    done = trapline("report", "--format", "lcov", *arguments)
    [record] = [each for each in done.stdout.split("end_of_record") if f"/{name}\n" in each]
    lines = {int(line): int(hit) for line, hit in re.findall(r"^DA:(\d+),(\d+)", record, re.M)}
    return lines, {name: int(hit) for hit, name in re.findall(r"^FNDA:(\d+),(.*)", record, re.M)}


def sample_with_probes(name="branches.c"):
    """An ordinary function stands in for a module with KCOV. It makes no system call."""
    sample()
    write(name, BRANCHES)
    write("main.c", PRINT_PROBES)
    subprocess.run(["gcc", "-c", "-g", "-O2", "-fsanitize-coverage=trace-pc", name, "-o", "m.o"],
                   check=True)
    subprocess.run(["gcc", "main.c", "m.o", "-o", "probes"], check=True)
    code = Path("m.o").read_bytes()
    sql("UPDATE measure SET coverage = 'kcov'")
    sql("UPDATE binaries SET copy = ?, digest = ?, path = ?, built_at = ? WHERE module NOT NULL",
        code, hashlib.sha1(code).hexdigest(), str(Path("m.o").resolve()), int(time.time()) + 1)
    sql("DELETE FROM blocks WHERE module NOT NULL")
    for offset in set(map(int, subprocess.check_output("./probes").split())):
        sql("INSERT INTO blocks SELECT location + ?, 0, 'choose', module FROM sections", offset)


def test_page():
    sample()
    page = open_page()
    assert page.texts(".figure b") == ["2", "3", "1", "20", "120", "1,201"]
    assert page.texts(".crash > summary") == ["WARNING in faulty_warnreproduced1,200×",
                                              "kernel panic: plantedwould not reproduce1×"]
    assert (WARNING / "repro.prog").read_text() in page.texts("pre")
    assert page.texts(".chart .x")[-1] == "40s"
    assert page.run("document.querySelector('.resumes').getAttribute('d')").count("M") == 1
    assert page.rows("functions") == [["faulty_ioctlfaulty", "", "1"], ["do_pipe2", "", "2"]]
    assert "--kernel" in page.texts("#notes")[0]
    assert page.texts("nav [hidden]") == ["Patch", "Focus", "States"]

    page.click("#call-list th:nth-child(4) button")
    assert page.rows("call-list") == [["openat$faulty", "60", "60", "100%", "", ""],
                                      ["pipe2", "320", "240", "75%", "EINVAL", ""],
                                      ["ioctl$FAULTY_FIRE", "40", "0", "0%", "EAGAIN", ""]]
    page.type("#call-list input", "eagain")
    assert len(page.rows("call-list")) == 1

    page.run("document.body.append(Object.assign(document.createElement('script'),"
             "{text: 'window.ran = true'}))")
    assert not page.run("window.ran"), "the policy lets other scripts run"


def test_states_in_text_and_json():
    sample()
    assert [crash["reproduced"] for crash in report()["crashes"]] == [True, False]
    assert re.search("warn.*  reproduced.*panic.*  would not", trapline("report").stdout, re.S)
    for name in ("repro.prog", "repro.log"):
        (WARNING / name).unlink()
    assert report()["crashes"][0]["state"] == "not yet tried"


def test_calls_that_never_succeeded():
    sample_campaign(5)
    sql("UPDATE acks SET reason = ? WHERE error = 22", HOSTILE)
    page = open_page()
    page.type("#call-list input", "never vlan")
    wait_until(lambda: page.texts("#call-list td") == [
        "write$new_vlan", "46", "0", "0%", "EINVAL", HOSTILE])
    assert page.texts("#figure-netlink") == ["3"] and not page.texts("img")


def test_hostile_text_stays_text():
    sample_with_probes("<img src=y>.c")
    with open("<img src=y>.c", "a") as source:
        source.write(HOSTILE)
    for change in ("crashes SET title = ? WHERE rowid = 1", "runs SET kernel = ?",
                   "blocks SET function = ?1, module = ?1 WHERE module IS NULL",
                   "outcomes SET call = ? WHERE error = 11",
                   "binaries SET path = ? WHERE module IS NULL"):
        sql(f"UPDATE {change}", HOSTILE)
    sql("UPDATE runs SET seconds = 1e999, programs = -1")
    sql("UPDATE progress SET blocks = -1, seconds = -5")
    write(WARNING / "report", HOSTILE.encode() + b"\0\xff\033[2J")
    with open(WARNING / "console.log", "wb") as huge:
        huge.seek(1 << 33)
        huge.write(b"the end")

    page = open_page("--source", ".")
    page.click("#files a")
    wait_until(lambda: page.texts(".line"))
    for selector in ("h1", ".crash b", "pre", "#functions td", "#call-list td", "#notes", ".line"):
        assert any(HOSTILE in text for text in page.texts(selector)), selector
    assert page.texts("#files a") == ["<img src=y>.c"] and not page.texts("img")
    assert len(page.texts("script")) == 2 and not page.complaints()
    assert any(text.endswith("the end") for text in page.texts("pre"))
    assert Path("page.html").stat().st_size < 200_000 and "\033" not in html()


def sample_with_graph(states, steps):
    """One watch. State N, counted from 1, has the program pN, and the step from N to M has pN-M."""
    sample(3)
    for table in ("states", "watches"):
        sql(f"DELETE FROM {table}")
    sql("INSERT INTO watches VALUES (0, 'f:a', NULL)")
    pieces = [(f"p{number}", number, 1, text, 0, 0) for number, text in enumerate(states, 1)]
    pieces += [(f"p{a}-{b}", -1000 * a - b, 2, None, a, b) for a, b in steps]
    with closing(sqlite3.connect("trapline.out/campaign.db")) as database, database:
        for program, *piece in pieces:
            row = database.execute("INSERT INTO programs VALUES (?, 1, 1)", [program]).lastrowid
            database.execute("INSERT INTO states VALUES (NULL, ?, 0, 0, ?, ?, ?, ?, ?)",
                             [*piece, row])


def program_of(page, selector):
    page.run(f"document.querySelector({selector!r})"
             ".dispatchEvent(new MouseEvent('click', {bubbles: true}))")
    target = page.run(f"document.querySelector({selector!r}).getAttribute('href')")
    wait_until(lambda: page.run("location.hash") == target)
    [text] = page.run("[...document.querySelectorAll('.program')].filter(e => e.offsetHeight)"
                      ".map(e => e.querySelector('pre')?.textContent ?? e.textContent)")
    return text


def counting(count):
    return [f"a = {number}" for number in range(1, count + 1)]


def flags(*ones):
    return "\n".join(f"s->{name} = {int(name in ones)}" for name in "abcdef")


@rows({
    "layers": (counting(4), [(1, 3), (3, 2), (2, 4), (1, 2), (4, 1)],
               "start a=1 | 1 step a=3 a=2 | 2 steps a=4"),
    "other starts": (counting(6), [(3, 2), (4, 3), (5, 6), (6, 5)],
                     "start a=1 a=4 a=5 | 1 step a=3 a=6 | 2 steps a=2"),
    "no step": (counting(2), [], "start a=1 | no step a=2"),
    "lost end": (counting(1), [(1, 9)], "start first state | 1 step not recorded"),
    "only a step": ([], [(8, 9)], "start not recorded | 1 step not recorded"),
    "names": ([f"((struct t *)s)->u.x = {n}\n(s->y & (1 << A)) = {n}\ns->z = 7\nx = {n}"
               for n in (0, 1)], [(1, 2)], "start x#1=0 y=0 x#4=0 | 1 step x#1=1 y=1 x#4=1"),
    "many fields": ([flags(), flags("b"), flags(*"abcdef")], [(1, 2), (2, 3)],
                    "start first state | 1 step b=1 | 2 steps a=1 b=1 c=1 d=1 and 2 more"),
})
def test_graph(states, steps, picture):
    sample_with_graph(states, steps)
    page = open_page()
    texts = page.run("[...document.querySelectorAll('.graph text')].map(e => [e.textContent,"
                     "e.matches('.layer'), (e.closest('a')?.children[1] ?? e).getBBox().y])")
    words = [f"| {text}" if is_layer else text
             for text, is_layer, _ in sorted(texts, key=lambda text: text[2])]
    assert " ".join(words) == f"| {picture}"
    assert len(page.texts(".step")) == len(steps)
    for number, text in enumerate(states, 1):
        assert program_of(page, f".node[data-state='{number}']") == f"p{number}"
        assert page.texts(":target p") == [text]
    for a, b in steps:
        assert program_of(page, f".step[data-from='{a}'][data-to='{b}']") == f"p{a}-{b}"


def test_graph_at_its_caps():
    sample_with_graph([f"{text}\nb = 0" for text in counting(256)],
                      [(n // 2 if n > 1 else 256, n) for n in range(1, 257)] +
                      [(n, (n + 99) % 256 + 1) for n in range(101, 257)])
    page = open_page()
    boxes = page.run("[...document.querySelectorAll('.node rect')].map(e => e.getBBox())"
                     ".map(b => [b.x, b.y, b.x + b.width, b.y + b.height])")
    _, _, width, height = map(int, page.run(
        "document.querySelector('.graph').getAttribute('viewBox')").split())
    assert len(boxes) == 256 and page.texts(".values") == ["Always: b=0"]
    for index, (left, top, right, bottom) in enumerate(boxes):
        assert 0 < left < right < width and 0 < top < bottom < height
        assert all(right < b[0] or b[2] < left or bottom < b[1] or b[3] < top
                   for b in boxes[:index])


def test_hostile_focus_and_watches_stay_text():
    sample_with_graph([f"{HOSTILE} = {HOSTILE}\n{HOSTILE}2 = {n}{HOSTILE}\033" for n in (0, 1)],
                      [(1, 2), (2, 2)])
    sql("INSERT INTO watches VALUES (1, '', NULL)")
    sql("UPDATE watches SET text = ?1, caps = ?1", HOSTILE + "\033[2J")
    sql("UPDATE focus SET function = ?1, module = ?1, size = 0", HOSTILE + "\033[2J")
    sql("UPDATE programs SET text = ? WHERE text = 'p1'", HOSTILE + "\033[2J")
    sql("UPDATE states SET program = 999 WHERE signal = 2")
    sql("INSERT INTO states VALUES (NULL, 77, 0, 0, 99, 'x', 0, 0, 1), "
        "(NULL, 78, 1, 0, 1, NULL, 0, 0, 1)")
    page = open_page()
    for selector in (".watch b", ".watch code", ".caps", ".values", ".node title", ".step title",
                     "#focus-list td"):
        assert any(HOSTILE in text for text in page.texts(selector)), selector
    assert HOSTILE in program_of(page, ".node.first")
    assert "not here" in program_of(page, ".node[data-state='2']")
    assert len(page.texts("script")) == 2 and not page.texts("img") and not page.complaints()
    assert "\033" not in html() + trapline("report").stdout


def test_focus_table():
    sample(3)
    for table in ("focus", "blocks"):
        sql(f"DELETE FROM {table}")
    sql("INSERT INTO focus VALUES (0, 8, 'f', NULL, 10, 3), (8, 8, 'f', 'm', 5, 2),"
        "(16, 8, 'f', NULL, 10, 1)")
    sql("INSERT INTO blocks VALUES (7, 7, 'f', NULL), (16, 16, 'f.cold', NULL), (24, 24, 'g', '')")
    focus = {"functions": 2, "functions_reached": 1, "blocks": 2, "unreached": ["f"]}
    sql("UPDATE measure SET coverage = 'emulator'")
    assert report()["focus"] == {**focus, "points": None}
    assert open_page().rows("focus-list") == [["fm", "5", "0", "never reached"],
                                              ["f", "10", "2", "reached"]]
    sql("UPDATE measure SET coverage = 'kcov'")
    assert report()["focus"] == {**focus, "points": 6}
    assert open_page().rows("focus-list")[1] == ["f", "10", "2 of 4", "50%"]


def replace(path, make):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    make(path)


@rows({
    "dots": (lambda: sql("UPDATE crashes SET folder = 'crashes/../../private/inner'"),),
    "absolute": (lambda: sql("UPDATE crashes SET folder = ?", os.path.abspath("private/inner")),),
    "file link": (lambda: replace(WARNING / "report",
                                  lambda path: path.symlink_to("../../../private/inner/report")),),
    "folder link": (lambda: replace(WARNING, lambda path: path.symlink_to("../../private/inner")),),
    "parent link": (lambda: (sql("UPDATE crashes SET folder = 'crashes/inner'"),
                             replace(WARNING.parent, lambda path: path.symlink_to("../private"))),),
    "pipe": (lambda: replace(WARNING / "report", os.mkfifo),),
})
def test_nothing_is_read_from_outside(trick):
    sample()
    write("private/inner/report", SECRET)
    trick()
    assert SECRET not in html()


def test_database_of_tricks_is_refused():
    sample()
    sql("DROP TABLE edges")
    sql("CREATE VIEW edges AS SELECT 1 AS edge")
    refused("report", saying=["campaign.db"])
    replace(Path("trapline.out/campaign.db"), os.mkfifo)
    refused("report", saying=["special file"])


@rows({"writable": (0o777,), "read-only": (0o555,)})
def test_format_1_is_left_as_it_is(mode):
    def contents():
        return {path: path.read_bytes() for path in Path("trapline.out").rglob("*")
                if path.is_file()}
    sample(1)
    before = contents()
    os.chmod(".", 0o755)
    os.chmod("trapline.out/campaign.db", mode)
    os.chmod("trapline.out", mode)
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    options = {"executable": shutil.copy(TRAPLINE, Path.cwd()), **user}
    page = trapline("report", "--format", "html", **options).stdout
    assert "not yet tried" in page and "do_pipe2" in page
    refused("report", "--format", "lcov", saying=["resume it"], **options)
    assert contents() == before


def test_lines_under_kcov():
    sample_with_probes()
    lines, functions = lcov("branches.c")
    truth = {number: int(text[-4]) for number, text in enumerate(BRANCHES.splitlines(), 1)
             if text.endswith("*/")}
    assert {number: lines.get(number) for number in truth} == truth
    assert functions == {"choose": 1, "unused": 0}


def test_source_is_right_or_absent():
    sample_with_probes()
    assert "sink -= 4" in html()
    write("as built/branches.c", BRANCHES)
    os.utime(write("branches.c", "/* edited */\n" + BRANCHES), (0, time.time() + 60))
    assert "sink -= 4" not in html() and "sink -= 4" in html("--source", "as built")
    refused("report", "--format", "lcov", saying=["newer than the build", "--source"])
    refused("report", "--source", "nowhere", saying=["not a folder"])

    replace(Path("branches.c"), lambda path: path.symlink_to(write("key", f"{SECRET}\n" * 50)))
    sql("UPDATE binaries SET built_at = 1e12")
    assert SECRET not in html()
    assert "--no-source" in trapline("report", "--format", "lcov").stderr
    page = open_page()
    page.click("#files a")
    assert {"7", "13"} <= set(wait_until(lambda: page.texts(".chip.missed")))


def test_lcov_without_dwarf():
    sample()
    write("kept", "as it was")
    refused("report", "--format", "lcov", "-o", "kept", saying=["--kernel", "module faulty"])
    assert Path("kept").read_text() == "as it was"
    sql("UPDATE binaries SET digest = ? WHERE module IS NULL",
        hashlib.sha1(default_kernel().read_bytes()).hexdigest())
    refused("report", "--format", "lcov", "--kernel", default_kernel(),
            saying=["CONFIG_DEBUG_INFO"])


@rows({text: (text,) for text in ("http", "65536", ":80", "::1:80", "example.org:80", "-1", "")})
def test_bad_address(text):
    refused("fuzz", "no kernel", f"--http={text}", saying=["--http"])
    assert not Path("trapline.out").exists()


def test_busy_address():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused("fuzz", "no kernel", "--http", taken.getsockname()[1], saying=["already in use"])


def dashboard_of(process):
    return next(line.split()[-1] for line in process.stderr if "dashboard" in line)


def fetch(url, path, method="GET", **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_server_while_the_guest_boots():
    with background("fuzz", default_kernel(), "--http", 0, stderr=subprocess.PIPE) as process:
        url = dashboard_of(process)
        assert url.startswith("http://127.0.0.1:")
        assert json.loads(fetch(url, "/summary.json")[1])["programs"] == 0
        assert "No guest has started" in fetch(url, "/")[1]
        assert fetch(url, "/", "HEAD") == (200, "") and fetch(url, "/", "POST")[0] == 405
        for path in ("/campaign.db", "/../trapline.out/campaign.db", "/%2e%2e/lock", "/page.js"):
            assert fetch(url, path)[0] == 404
        for host, status in {"localhost:1": 200, "[::1]": 200, "evil.example": 403, "": 403,
                             "127.0.0.1.evil.example:80": 403, "localhost:x": 403}.items():
            assert fetch(url, "/coverage.json", Host=host)[0] == status, host

        with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as slow:
            slow.sendall(b"GET / HT")
            assert fetch(url, "/")[0] == 200
            process.send_signal(signal.SIGINT)
            process.wait(timeout=10)


def watch_live(page):
    """The reader's place must last while the figures change, and while a file appears."""
    page.click(".crash summary")
    page.click(".crash details summary")
    page.type("#functions input", "faulty_ioctl")
    page.run("scrollTo(0, 300)")
    where = "[scrollY, ...[...document.querySelectorAll('details')].slice(0, 3).map(e => e.open)]"
    assert page.run(where) == [300, True, False, True]
    write(WARNING / "post-mortem", HOSTILE)
    wait_until(lambda: HOSTILE in page.texts("pre") and page.texts("#figure-blocks") != ["3"])
    assert page.run(where) == [300, True, False, True]
    wait_until(lambda: "ioctl$FAULTY_ARM" in page.texts("#call-list td"))
    wait_until(lambda: "faulty.c" in page.texts("#functions td"))
    assert len(page.rows("functions")) == 1 and not page.complaints()


def test_live_dashboard_and_a_real_module():
    sample()
    page = browser()
    with background("fuzz", default_kernel(), *faulty(), "-c", "*faulty,*FAULTY_ARM", "--http", 0,
                    stderr=subprocess.PIPE) as process:
        url = dashboard_of(process)
        page.open(url)
        watch_live(page)
        assert all(request.startswith(url) for request in page.requests())
        wait_until(lambda: sql("SELECT 1 FROM blocks WHERE function = 'faulty_base_accepts'"))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert sql("SELECT count FROM outcomes WHERE call = 'pipe2' AND error = 14") == [(20,)]
    wait_until(lambda: page.texts("#pulse.lost"))

    # The lines outlast a rebuild of the module, and a move of the campaign.
    write("driver/faulty.ko", "rebuilt")
    os.rename("trapline.out", "moved")
    source = ["moved", "--source", ROOT / "tests/modules"]
    text = (ROOT / "tests/modules/faulty.c").read_text().splitlines()
    lines, functions = lcov("faulty.c", *source)
    hits = {text[number - 1].strip(): hit for number, hit in lines.items()}
    assert hits["file->f_pos = faulty_base_accepts(argument);"] == functions["faulty_ioctl"] == 1
    assert hits["return faulty_hang();"] == functions["faulty_hang"] == 0

    page = open_page(*source)
    page.type("#functions input", "faulty_ioctl")
    page.click("#functions a")
    assert "\tswitch (command) {" in wait_until(lambda: page.texts(".line.ran"))
    assert "\t\treturn faulty_hang();" in page.texts(".line.missed")

    trapline("report", "--format", "lcov", "-o", "lines.info", *source)
    done = subprocess.run(["genhtml", "-q", "-o", "site", "lines.info"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and list(Path("site").rglob("faulty.c.*"))


main(globals())
