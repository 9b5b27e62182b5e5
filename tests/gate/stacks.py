"""A failure says what the extra calls were on, and where in the program they were made."""
import json
import os
import random
import re
import select
import socket
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from gating import (ACTOR, TRACERS, URL, as_nobody, by, gate, main, nginx, nginx_command,
                    on_each_tracer, on_tracers_in_turn, says, script)
from harness import Skip, rows, trapline, write

# Each function does something after its call, so that none is left by a jump.
PROGRAM = r"""#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noinline))
volatile int done;
static inline __attribute__((always_inline)) void inlined(const char *path) {
    done += chmod(path, 0600); }
APART void inner(const char *path) { inlined(path); done++; }
APART void roomy(const char *path) { volatile char room[40000]; *room = 0; inner(path); done++; }
APART void outer(const char *path) { inner(path); done++; }
APART void *worker(void *path) { outer(path); done++; return 0; }
APART void handler(int signal) { outer("file"); done += signal; }
APART void deep(int left) { if (left) deep(left - 1); else inner("file"); done++; }
int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    pthread_t thread;
    if (!strcmp(how, "thread")) pthread_create(&thread, 0, worker, "file"), pthread_join(thread, 0);
    else if (!strcmp(how, "signal")) signal(SIGUSR1, handler), raise(SIGUSR1);
    else if (!strcmp(how, "roomy")) roomy("file");
    else if (!strcmp(how, "deep")) deep(10000);
    else if (!strcmp(how, "two")) outer("file"), outer("missing"), roomy("file"), outer("file");
    else if (!strcmp(how, "child") && fork()) wait(0);
    else outer("file");
    return 0;
}
"""
NAMES = {"inlined", "inner", "roomy", "outer", "worker", "handler", "deep", "main"}
PLAIN = ["inner", "outer", "main"]
# Without gcc's own 32-bit files, which are a package apart.
I386 = ["-m32", "-nostdlib", "-L/usr/lib32",
        *[f"/usr/lib32/{name}.o" for name in ("Scrt1", "crti", "crtn")]]


def build(*flags, compiler="cc", name="program"):
    write("program.c", PROGRAM)
    write("file", "")
    subprocess.run([compiler, "-O2", "-fomit-frame-pointer", *flags, "-o", name, "program.c",
                    "-lc"], check=True)
    return Path(name).resolve()


def sites(tracer, *command, call="chmod", **options):
    result = gate(*by(tracer), "--deny", call, "--", *command, expect="fail", **options)
    return [site for finding in result["rules"]["deny"]["findings"] for site in finding["sites"]]


def functions(site):
    return [frame["function"] for frame in site["stack"] if frame.get("function") in NAMES]


def line_of(words):
    return next(number for number, line in enumerate(PROGRAM.splitlines(), 1) if words in line)


@rows(on_tracers_in_turn({
    "symbol table": ([], "", PLAIN),
    "dynamic symbols": (["-s", "-rdynamic"], "", PLAIN),
    "fixed address": (["-no-pie"], "", PLAIN),
    "static": (["-static"], "", PLAIN),
    "32-bit": (I386, "", PLAIN),
    "only frame pointers": (["-fno-omit-frame-pointer", "-fno-asynchronous-unwind-tables"], "",
                            PLAIN),
    "thread": ([], "thread", ["inner", "outer", "worker"]),
    "child": ([], "child", PLAIN),
    "signal handler": ([], "signal", ["inner", "outer", "handler", "main"]),
    "large frame": ([], "roomy", ["inner", "roomy", "main"]),
    "deep recursion": ([], "deep", ["inner", *["deep"] * 62]),
}))
def test_functions(tracer, flags, how, expected):
    site, = sites(tracer, build(*flags), how)
    assert functions(site) == expected, site
    assert site["on"] == [{"text": str(Path("file").resolve()), "samples": 1}]


@rows({"gcc": ("ptrace", "gcc", False), "clang": ("ebpf", "clang", False),
       "kept apart": ("ptrace", "gcc", True)})
def test_lines(tracer, compiler, apart):
    program = build("-g", "-Wl,--build-id", compiler=compiler)
    if apart:
        subprocess.run(["objcopy", "--only-keep-debug", program, "program.debug"], check=True)
        subprocess.run(["objcopy", "-S", "--add-gnu-debuglink=program.debug", program], check=True)
    site, = sites(tracer, program, "thread")
    assert [(frame["function"], frame["file"], frame["line"]) for frame in site["stack"]
            if frame.get("function") in NAMES] == [
        ("inlined", "program.c", line_of("chmod(")), ("inner", "program.c", line_of("void inner")),
        ("outer", "program.c", line_of("void outer")),
        ("worker", "program.c", line_of("void *worker"))], site
    if apart:
        build("-g", "-O0", "-Wl,--build-id", name="program.debug")
        assert functions(sites(tracer, program)[0]) == []


@rows(TRACERS)
def test_stripped_offsets_suit_addr2line(tracer):
    program = build("-Wl,--build-id")
    subprocess.run(["objcopy", "-S", program, "stripped"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as debuginfod:
        site, = sites(tracer, "./stripped", env={
            **os.environ, "DEBUGINFOD_URLS": f"http://127.0.0.1:{debuginfod.getsockname()[1]}"})
        assert select.select([debuginfod], [], [], 0)[0] == []
    ours = [frame for frame in site["stack"] if frame["module"].endswith("/stripped")]
    assert not any("function" in frame for frame in ours), ours
    named = subprocess.check_output(["addr2line", "-fe", program,
                                     *[frame["offset"] for frame in ours]], text=True)
    assert named.splitlines()[::2] == [*PLAIN, "_start"]


def test_cxx_names():
    write("program.cc", "#include <sys/stat.h>\nnamespace store { struct File { int lock(int); };\n"
          'int File::lock(int mode) { return chmod("none", mode); } }\n'
          "int main() { store::File().lock(0); }\n")
    subprocess.run(["clang++", "-o", "program", "program.cc"], check=True)
    rule = says(gate("--deny", "chmod", "--", "./program", expect="fail"), "deny", "fail",
                " store::File::lock (program+0x")
    assert rule["findings"][0]["sites"][0]["stack"][1]["function"] == "store::File::lock(int)"


@rows({**on_each_tracer({"clone": ("thread", "clone3,clone", "main"),
                         "fork": ("child", "clone", "main")}),
       "exit": ("ptrace", "", "exit_group", "exit")})
def test_calls_that_do_not_return_once(tracer, how, call, caller):
    site, = sites(tracer, build(), how, call=call)
    assert any(frame.get("function", "").endswith(caller) for frame in site["stack"][1:]), site


def test_exec_has_the_stack_of_its_caller():
    ours, its = sites("ptrace", ACTOR, "search", "/bin/true", call="execve")
    assert not ours["stack"] and "act_search" in [frame.get("function") for frame in its["stack"]]


@rows(TRACERS)
def test_i386_call_of_a_64_bit_program(tracer):
    site, = sites(tracer, ACTOR, "i386-unlink", write("file", ""), call="unlink")
    assert "act_i386_unlink" in [frame.get("function") for frame in site["stack"]], site


UNTIL_OPENED = "until ls -l /proc/$PPID/fd | grep -q there/program; do sleep 0.05; done"


@rows(on_tracers_in_turn({
    "moved by a bind mount": ("mount --bind here there && exec there/program",),
    "on a tmpfs of its own": ("mount -t tmpfs none there && cp here/program there && "
                              f"there/program && {UNTIL_OPENED}",),
    "deleted afterwards": (f"cp here/program there && there/program && {UNTIL_OPENED} && "
                           "rm there/*",),
}))
def test_program_that_is_elsewhere(tracer, commands):
    os.mkdir("here")
    build(name="here/program")
    write("there/program", Path("/bin/true").read_bytes()).chmod(0o755)
    site, = sites(tracer, "unshare", "--mount", "sh", "-c", commands)
    assert functions(site) == PLAIN, site


def test_overwritten_program_gives_no_wrong_names():
    build("-O0", name="other")
    site, = sites("ptrace", "sh", "-c", '"$0"; cat other >"$0"', build())
    assert functions(site) == [] and site["stack"][1]["module"].endswith("/program"), site


def test_without_privilege():
    program = build()
    assert functions(sites("auto", program, **as_nobody())[0]) == PLAIN


@rows(TRACERS)
def test_grouped_by_place_and_path(tracer):
    found = sites(tracer, build(), "two")
    here = Path.cwd()
    assert sorted((functions(site)[1], on["text"], on.get("error", "")) for site in found
                  for on in site["on"]) == [
        *[("outer", f"{here}/file", "")] * 2,
        ("outer", f"{here}/missing", "No such file or directory"), ("roomy", f"{here}/file", "")]


SOCKETS = ("from socket import *; s = create_server(('127.0.0.1', 99)); "
           "c = create_connection(('127.0.0.1', 99)); ")


@rows(on_tracers_in_turn({
    "two paths": ("rename", "os.rename('file', './other')", "on HERE/file and HERE/other"),
    "from a folder": ("mkdirat", "os.mkdir('x', dir_fd=os.open('.', 0))", "on HERE/x"),
    "descriptor": ("fsync", "os.fsync(os.open('file', 0))", "on HERE/file"),
    "pipe": ("fsync", "os.fsync(os.pipe()[0])", "on a pipe (Invalid argument)"),
    "IPv4": ("connect", "socket.create_connection(('127.0.0.1', 9))",
             "on 127.0.0.1:9 (Connection refused)"),
    "IPv6": ("connect", "socket.socket(socket.AF_INET6).connect(('::1', 9))", "on [::1]:9"),
    "abstract": ("connect", "socket.socket(socket.AF_UNIX).connect('\\0bus')", "on @bus"),
    "client": ("shutdown", SOCKETS + "c.shutdown(1)", "on a socket connected to 127.0.0.1:99\n"),
    "server": ("shutdown", SOCKETS + "s.accept()[0].shutdown(1)",
               "on a socket at 127.0.0.1:99 connected to 127.0.0.1\n"),
    "many": ("rmdir", "[libc.rmdir(b'%d' % n) for n in range(100)]",
             "on HERE/2 (No such file or directory): 1 of the first 64\n  and on 61 others\n"),
}))
def test_what_it_was_on(tracer, call, code, words):
    write("file", "")
    result = gate(*by(tracer), "--deny", call, "--", sys.executable, "-Sc",
                  f"import ctypes, os, socket; libc = ctypes.CDLL(None); {code}", expect="fail")
    says(result, "deny", "fail", f"{call} " + words.replace("HERE", os.getcwd()))


def test_forbidden_write_has_its_stack():
    rule = says(gate("--tracer", "ptrace", "--preset", "dry-run", "--", build(), expect="fail"),
                "writes", "fail", " outer (program+0x")
    assert functions(rule["findings"][0]["sites"][0]) == PLAIN


@rows(TRACERS)
def test_sample_of_a_harmless_call_is_no_change(tracer):
    result = gate(*by(tracer), "--preset", "dry-run", "--allow", "getpid", "--", "sh", "-c",
                  "cat /etc/passwd | sort >/dev/null; ls -l /", expect="fail")
    assert [name for name, rule in result["rules"].items()
            if rule["verdict"] not in ("pass", "skip")] == ["allow"], result["rules"]


def check_gzip_static(result):
    finding, = says(result, "budget @open<=1", "fail", "openat 20")["findings"]
    html = Path("html").resolve()
    assert [site["on"] for site in finding["sites"]] == [
        [{"text": f"{html}/index.html.gz", "error": "No such file or directory", "samples": 10}],
        [{"text": f"{html}/index.html", "samples": 10}]], finding
    for site in finding["sites"]:
        assert "ngx_open_cached_file" in [frame.get("function") for frame in site["stack"]], site


@rows(TRACERS)
def test_budget_goes_by_its_round(tracer):
    options = [*by(tracer), "--budget", "@open<=1", "--load", URL, "--requests", 10]
    check_gzip_static(gate(*options, "--", *nginx_command("gzip_static always;"), expect="fail"))
    with nginx("gzip_static always;") as pid:
        check_gzip_static(gate(*options, "--attach", pid, expect="fail"))


def test_log_with_frames():
    if subprocess.run(["strace", "-k", "true"], capture_output=True).returncode:
        raise Skip("this strace has no -k")
    subprocess.run(["strace", "-fky", "-o", "log", build(name="a (new) program")], check=True)
    result = gate("--deny", "chmod", "--from", "log", expect="fail")
    site, = result["rules"]["deny"]["findings"][0]["sites"]
    assert functions(site) == PLAIN and site["stack"][1]["module"].endswith("/a (new) program")


def frames_of_log(lines):
    write("log", b'1 execve("/x", ["x"], 0x1 /* 0 vars */) = 0\n1 chmod("/f", 0600) = 0\n'
          + b"".join(b" > " + line + b"\n" for line in lines)
          + b"1 exit_group(0) = ?\n1 +++ exited with 0 +++\n")
    result = gate("--deny", "chmod", "--from", "log", expect="fail")
    return result["rules"]["deny"]["findings"][0]["sites"][0]["stack"]


FRAMES = {
    b"/lib/libc.so.6(chmod+0x7) [0xf7477]": {
        "function": "chmod", "module": "/lib/libc.so.6", "offset": "0xf7477"},
    b"/bin/x() [0x11]\r": {"module": "/bin/x", "offset": "0x11"},
    b"/bin/x(+0x0) [0x11]": {"module": "/bin/x", "offset": "0x11"},
    b"/a (b)/x(f::operator()(int (*)(char)) const+0x1f) [0x2]": {
        "function": "f::operator()(int (*)(char)) const", "module": "/a (b)/x", "offset": "0x2"},
    b"/x(f+0x1) [0x2] at /src/x.c:12": {
        "function": "f", "module": "/x", "offset": "0x2", "file": "/src/x.c", "line": 12},
    b"unexpected_backtracing_error [0x7f00]": None,
    b"too many stack frames": None,
}


def test_frames_as_strace_spells_them():
    assert frames_of_log(FRAMES) == [frame for frame in FRAMES.values() if frame]


def test_damaged_frames():
    chance = random.Random(1)

    def damage(line):
        cut = sorted(chance.choices(range(len(line)), k=2))
        return line[:cut[0]] + bytes(chance.choices(b"()[]+:0x \xff\x1b", k=2)) + line[cut[1]:]

    frames = frames_of_log([damage(line) for line in list(FRAMES) * 100])
    assert len(frames) == 64 and "\\u001b" not in json.dumps(frames)


def test_damaged_debug_information():
    whole = build("-g").read_bytes()
    # What follows the last segment is not needed to run it.
    start = whole.index(b"GCC: (") if b"GCC: (" in whole else len(whole) * 3 // 4
    for seed in range(20):
        chance, damaged = random.Random(seed), bytearray(whole)
        for at in chance.choices(range(start, len(whole)), k=30):
            damaged[at] = chance.randrange(256)
        write(f"damaged/{seed}", bytes(damaged)).chmod(0o755)
    found = sites("ptrace", "sh", "-c", "for each in damaged/*; do $each; done")
    assert len({site["stack"][1]["module"] for site in found}) == 20


def test_long_report_stays_short():
    text = trapline("gate", "--allow", "read", "--", sys.executable, "-c", "", status=1).stdout
    findings = text.split("\n      - ")[1:]
    assert len(findings) > 15 and 0 < text.count("  #0 ") <= 5, text
    assert len(text.splitlines()) < 7 * len(findings), text


def test_every_format_has_them_as_text():
    name = os.fsdecode(b"\n::error::<a&b>\x1b\xff")
    build()
    subprocess.run(["objcopy", "--redefine-sym", f"outer={name}", "program", name], check=True)
    command = script("run", 'chmod 600 "$1" 2>&-; chmod 700 "$1"; exec "./$1"')

    def verdict(form):
        return trapline("gate", "--format", form, "--deny", "chmod,fchmodat", "--", command, name,
                        status=1).stdout

    for form in "text", "tap", "github":
        text = verdict(form)
        assert re.search(r"fchmodat on .*/\?::error::<a&b>\?", text), text
        assert re.search(r"#\d+ +\?::error::<a&b>\?\S* \(\?::error::", text), text
        assert not re.search("^::error::|\x1b|\udcff", text, re.M), text
    assert " inner (?::error::<a&b>" in ElementTree.fromstring(verdict("junit")).findtext(
        ".//failure")
    assert " inner (?::error::<a&b>" in json.dumps(json.loads(verdict("json")))


main(globals())
