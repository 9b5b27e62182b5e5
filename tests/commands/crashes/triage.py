"""`trapline triage`. Titles themselves are tested in tests/crash/report.c."""
import bz2
import functools
import gzip
import json
import random
import re
import subprocess
import time
import zlib

import saved_logs
from harness import ROOT, TRAPLINE, long, main, refused, rows, trapline, write

SAMPLES = ROOT / "tests/samples/console"
WARNING = (SAMPLES / "warning.log").read_bytes()
TITLE = "WARNING in lkdtm_WARNING"

# Enough like a module to be read; nothing could load it.
DRIVER = r"""const char info[] __attribute__((section(".modinfo"))) = "name=driver\0vermagic=1";
void elsewhere(void);
static inline __attribute__((always_inline)) void inner(void)
{
    elsewhere();
}
__attribute__((section(".text.other"))) void outer(volatile int *flag)
{
    inner();
    *flag = 1;
}
void first(void) {}
"""


def triage(*arguments, status=1, **options):
    return json.loads(trapline("triage", "--json", *arguments, status=status, **options).stdout)


def test_text_and_json():
    log = write("two.log", WARNING + (SAMPLES / "refcount.log").read_bytes())
    first, second = triage(log)
    assert first.keys() == {"title", "kind", "report"} and first["title"] == TITLE
    assert (first["kind"], second["kind"]) == ("WARNING", "refcount_t: addition on 0")
    assert trapline("triage", log, status=1).stdout == "\n".join(
        f"{each['title']}\n\n{each['report']}" for each in (first, second))


def test_no_report():
    assert triage(SAMPLES / "clean-boot.log", status=0) == triage("-", status=0) == []
    assert trapline("triage", SAMPLES / "user-segfault.log").stdout == ""


def test_standard_input():
    done = subprocess.run([TRAPLINE, "triage", "-"], input=WARNING, capture_output=True)
    assert done.returncode == 1 and done.stdout.startswith(TITLE.encode())


@rows({"binary": (random.Random(1).randbytes(9999) + b"\n" + WARNING.replace(b"\n", b"\n\0"),),
       "cut off": (WARNING[:WARNING.index(b"RSP: 0018")],),
       "CR alone": (WARNING.replace(b"\r", b"").replace(b"\n", b"\r"),),
       "UTF-16": (WARNING.decode().encode("utf-16"),),
       "controls": (WARNING.replace(b"Comm: init", b"Comm: \033]0;x\a\x9b"),)})
def test_reads_what_it_can(content):
    said = trapline("triage", write("log", content), status=1).stdout
    assert said.startswith(TITLE + "\n") and said.replace("\n", "").isprintable()


@functools.cache
def console():
    """The lines of every sample, without their times, and the reports in them."""
    lines = [re.sub(r"^\[ *[\d.]+\](\[ *[CT]\d+\])? ?", "", line)
             for path in sorted(SAMPLES.glob("*.log")) if "trapline: " not in path.read_text()
             and path.stat().st_size < 20000
             for line in ["Linux version 6.12.0", *path.read_text().splitlines()]]
    reports = triage(write("plain", saved_logs.text(lines)))
    assert len(reports) > 40
    return lines, reports


def check_titles(log, reports):
    found = triage(write("saved", log))
    assert [each["title"] for each in found] == [each["title"] for each in reports]
    return found


def words(reports):
    """A mail that is wrapped at a run of spaces keeps a quotation mark there."""
    return [each["report"].replace("\n> ", " ").split() for each in reports]


@rows({name: (save,) for name, save in {**saved_logs.FORMS, **saved_logs.WHOLE_FILES}.items()})
def test_saved_form(save):
    lines, reports = console()
    assert words(check_titles(save(lines), reports)) == words(reports)


@rows({name: (change,) for name, change in saved_logs.LAYERS.items()})
def test_passed_on(change):
    lines, reports = console()
    assert words(check_titles(change(saved_logs.FORMS["dmesg"](lines)), reports)) == words(reports)


@long
def test_forms_within_forms():
    lines, reports = console()
    chance = random.Random(1)
    for _ in range(40):
        form, layer, mail = (chance.choice(sorted(table)) for table in
                             (saved_logs.FORMS, saved_logs.PREFIXES, saved_logs.ENCODINGS))
        print(f"# {form}; {layer}; {mail}")
        check_titles(saved_logs.ENCODINGS[mail](saved_logs.PREFIXES[layer](
            saved_logs.FORMS[form](lines))), reports)


@rows({f"{form}, {layer}": (form, layer) for form, layer in (
    ("json", "quoted"), ("json-pretty", "CI"), ("verbose", "quoted"), ("pstore", "grep -n"),
    ("dmesg --json, cut short", "patch"), ("kmsg", "wrapped"), ("syslog", "80 columns"),
    ("busybox", "wrapped and quoted"))})
def test_file_passed_on(form, layer):
    lines, reports = console()
    save = {**saved_logs.FORMS, **saved_logs.WHOLE_FILES}[form]
    check_titles(saved_logs.LAYERS[layer](save(lines)), reports)


@long
def test_any_prefix():
    lines, reports = console()
    chance = random.Random(2)
    fields = ["{0}", "[{0:5}]", "vm{0}", "box", "|", "({1})", "{0:x}0:", "<{1}>", "#", "\t", "a.b"]
    for _ in range(20):
        prefix = " ".join(chance.choices(fields, k=chance.randint(1, 5))) + " "
        print(f"# {prefix!r}")
        check_titles(saved_logs.text(prefix.format(7 * i, chance.choice(["ERROR", "info"])) + line
                                     for i, line in enumerate(lines)), reports)


@rows({options: options.split() for options in (
    "-T", "-x", "-t", "-x -t", "-r", "-H", "-e", "-d", "-d -t", "-T -d", "--time-format iso",
    "--time-format delta", "--color=always -x")})
def test_real_dmesg(*options):
    lines, reports = console()
    raw = write("raw", saved_logs.FORMS["dmesg -r"](lines))
    check_titles(subprocess.check_output(["dmesg", "-F", raw, *options]), reports)


def test_bad_files():
    refused("triage", "absent.log", saying=["absent.log", "No such file"])
    refused("triage", ".", saying=["Is a directory"])
    refused("triage", "/dev/zero", saying=["limit"])
    refused("triage", write("log.gz", gzip.compress(WARNING)), saying=["zcat"])
    refused("triage", write("log.bz2", bz2.compress(WARNING, 1)), saying=["bzcat"])
    refused("triage", TRAPLINE, saying=["vmcore-dmesg"])
    refused("triage", SAMPLES / "bug.log", "absent", saying=["absent"])
    refused("triage", SAMPLES / "bug.log", "--module", SAMPLES / "bug.log", saying=["module"])


@rows({"binary": (random.Random(1).randbytes(9999), "not text"),
       "zeros": (bytes(9999), "not text"),
       "cut short": (zlib.compress(WARNING)[:-99], "not text"),
       "too large": (zlib.compress(b"a" * (65 << 20), 1), "64 MiB"),
       "attachment": (saved_logs.attached(bz2.compress(WARNING)), "attachment")})
def test_what_cannot_be_read(content, cause):
    refused("triage", write("log", content), saying=["log: ", cause])


@rows({"UTF-16": ("all is well\n".encode("utf-16"),), "hole": (bytes(9999) + b"all is well\n",),
       "Latin-1": ("tout va très bien\n".encode("latin-1"),), "Greek": ("όλα καλά\n",),
       "compressed": (zlib.compress(b"all is well\n"),)})
def test_clean_text(content):
    assert triage(write("log", content), status=0) == []


@rows({"one line": (b"[ 1.0] ",), "frames": (b" f+0x1/0x2\n",), "colours": (b"\033[1;",),
       "headings": (b"WARNING: " + b"a " * 1000 + b"\n",), "reports": long((b"BUG: a\n",)),
       "objects": (b'{"a":\n',), "parts": (b"Oops#1 Part1\n",),
       "landmarks": (b"a Hardware name: ",), "names": (b" a::" * 500 + b"\n",),
       "headers": long((b"Content-Type: format=flowed\n\n--a\n",))})
def test_flood(piece):
    log = write("log", WARNING + b"BUG: a\nCall Trace:\n" + piece * ((1 << 19) // len(piece)))
    started = time.monotonic()
    reports = triage(log)
    assert time.monotonic() - started < 30
    assert reports[0]["title"] == TITLE and len(reports) <= 1000


@long
def test_flood_hides_nothing():
    log = write("log", WARNING * 1001 + (SAMPLES / "bug.log").read_bytes())
    assert [each["title"] for each in triage(log)] == [TITLE, "BUG in lkdtm_BUG"]


@rows({"gcc": ("gcc", "-gdwarf-4"), "clang": ("clang", "-gdwarf-5"),
       "compressed": ("gcc", "-g", "-gz")})
def test_source_lines(*compiler):
    build = [*compiler, "-O2", "-c", write("driver.c", DRIVER), "-o", "driver.ko"]
    subprocess.run(build, check=True)
    code = subprocess.check_output(["objdump", "-drt", "driver.ko"], text=True)
    size = int(re.search(r"(\w+) outer$", code, re.M)[1], 16)
    after_call = int(re.search(r"(\w+): R_X86_64_PLT32", code)[1], 16) + 4
    place = f"outer+{after_call:#x}/{size:#x} [driver]"
    untouched = (f" ? {place}\n outer+0x1/0x2 [driver]\n absent+0x1/0x9 [driver]\n"
                 f" outer+0x1/{size:#x} [other]\n outer+0x1/{size:#x}\n")
    log = write("log", f"BUG: a\nRIP: 0010:{place}\nCall Trace:\n {place}\n{untouched}")

    # One address is two lines: an exception's is exact, and a frame's is after its call.
    [found] = triage(log, "--module", "driver.ko")
    assert found["report"] == (f"BUG: a\nRIP: 0010:{place} driver.c:10\nCall Trace:\n"
                               f" {place} driver.c:5 (inner)\n"
                               f"    inlined into outer driver.c:9\n{untouched}"), found["report"]
    assert triage(write("again", found["report"]), "--module", "driver.ko") == [found]

    subprocess.run([*build, "-g0"], check=True)
    assert triage(log, "--module", "driver.ko")[0]["report"] == log.read_text()


def test_functions_of_one_name():
    for name, stores in (("short", 1), ("long", 4)):
        write(f"{name}.c", "__attribute__((used)) static void twin(volatile int *flag) { "
              + "*flag = 1;" * stores + " }\n")
    subprocess.run(["gcc", "-g", "-O2", "-r", "short.c", "long.c", write("driver.c", DRIVER),
                    "-o", "driver.ko"], check=True)
    # The kernel's sizes reach to the next symbol or, for the last one, to the end of the page.
    frames = {"twin+0x1/0x10": "short.c:1", "twin+0x1/0x20": "long.c:1",
              "first+0x1/0xfd0": "driver.c:12"}
    log = write("log", "BUG: a\n" + "".join(f" {frame} [driver]\n" for frame in frames))
    lines = triage(log, "--module", "driver.ko")[0]["report"].splitlines()[1:]
    assert [line.split()[-1] for line in lines] == list(frames.values()), lines


main(globals())
