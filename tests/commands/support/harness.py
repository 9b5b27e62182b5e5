"""Runs trapline as a user would. Each test gets a folder whose name has spaces and a comma."""
import contextlib
import fcntl
import functools
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

TRAPLINE = os.environ["TRAPLINE"]
ROOT = Path(__file__).resolve().parents[3]
BUILT = ROOT / "build/modules"  # for the tests of every build
FAULTY_TXT = ROOT / "tests/modules/faulty.txt"
PRACTICE = ROOT / "examples/practice"
OPEN_FAULTY = "r0 = openat$faulty(AUTO, &AUTO='/dev/faulty\\x00', AUTO)\n"
FIRE = OPEN_FAULTY + "ioctl$FAULTY_ARM(r0, AUTO, 3)\nioctl$FAULTY_FIRE(r0)\n"
DEADLINE = 240
# These have true findings on the stock kernel; see docs/kernels.md.
SOUND_CALLS = "-x*recvmmsg,splice,ioctl$ethtool"


class Skip(Exception):
    """The test cannot run here, for the reason given."""


def trapline(*arguments, status=0, timeout=DEADLINE, **options):
    done = subprocess.run([TRAPLINE, *map(str, arguments)], stdin=subprocess.DEVNULL, text=True,
                          errors="surrogateescape", capture_output=True, timeout=timeout,
                          **options)
    assert status in (None, done.returncode), (arguments, done.returncode, done.stdout, done.stderr)
    # A sanitizer exits with 1, which a test may expect.
    assert not re.search("ERROR: .*Sanitizer|runtime error: ", done.stderr), done.stderr
    return done


def refused(*arguments, status=2, saying, **options):
    done = trapline(*arguments, status=status, **options)
    for words in saying:
        assert words in done.stderr, (words, done.stderr)
    assert done.stdout == ""


def fuzz(*arguments, **options):
    return json.loads(trapline("fuzz", "--json", *arguments, **options).stdout)


def report(folder="trapline.out"):
    return json.loads(trapline("report", folder, "--format", "json").stdout)


def without_live_keys(result):
    return {key: result[key] for key in result.keys() - {"strategies", "restart_seconds"}}


def functions(folder="trapline.out"):
    lines = trapline("report", folder, "--format", "functions").stdout.splitlines()
    return {name: int(blocks) for name, blocks in (line.split("\t") for line in lines)}


def sql(statement, *values, folder="trapline.out"):
    with contextlib.closing(sqlite3.connect(Path(folder, "campaign.db"))) as database, database:
        return database.execute(statement, values).fetchall()


def programs(folder="trapline.out"):
    return {text for text, in sql("SELECT text FROM programs", folder=folder)}


def sample_campaign(version, folder="trapline.out"):
    shutil.copytree(ROOT / f"tests/samples/campaign-{version}", folder)
    with contextlib.closing(sqlite3.connect(Path(folder, "campaign.db"))) as database:
        database.executescript(Path(folder, "campaign.sql").read_text())
    return folder


@contextlib.contextmanager
def background(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options}
    with subprocess.Popen([TRAPLINE, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return value


def wait_for_campaign(condition, folder="trapline.out"):
    def look():
        done = subprocess.run([TRAPLINE, "report", folder, "--format", "json"], capture_output=True)
        state = json.loads(done.stdout) if done.returncode == 0 else None
        return state if state and condition(state) else None
    return wait_until(look)


def children(parent):
    return [int(pid) for task in Path(f"/proc/{parent}/task").iterdir()
            for pid in (task / "children").read_text().split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path.resolve()


@contextlib.contextmanager
def one_at_a_time():
    """Test programs run side by side, and share what they fetch and build."""
    BUILT.mkdir(parents=True, exist_ok=True)
    with open(BUILT / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def default_kernel():
    with one_at_a_time():
        return Path(trapline("kernel", "fetch").stdout.strip())


@functools.cache
def generic_kernel():
    with one_at_a_time():
        return Path(trapline("kernel", "fetch", "--generic").stdout.strip())


def release(kernel=None):
    return (kernel or default_kernel()).name.removeprefix("vmlinuz-")


@functools.cache
def built_modules(sources, name, kernel=None):
    """@kernel is one of Debian's images, or a build folder."""
    folder = BUILT / f"{name}-{release(kernel)}"
    target = kernel if kernel and kernel.is_dir() else release(kernel)
    newest = max(path.stat().st_mtime for path in sources.iterdir())
    with one_at_a_time():
        if min((path.stat().st_mtime for path in folder.glob("*.ko")), default=0) < newest:
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([ROOT / "tools/build-module", target, sources, folder],
                           check=True, stdout=sys.stderr)
    return folder


def modules():
    return built_modules(ROOT / "tests/modules", "test-modules")


def faulty():
    """Options for the module with planted faults, from copies in the test's own folder."""
    shutil.copytree(modules(), "driver", dirs_exist_ok=True)
    return ["--module", Path("driver/faulty.ko").resolve(),
            "--catalog", Path(shutil.copy(FAULTY_TXT, "driver")).resolve()]


def practice(kernel=None):
    """The same for the practice module."""
    shutil.copytree(built_modules(PRACTICE, "practice", kernel), "driver", dirs_exist_ok=True)
    return ["--module", Path("driver/practice.ko").resolve(),
            "--catalog", Path(shutil.copy(PRACTICE / "practice.txt", "driver")).resolve()]


def mended_practice(kernel=None):
    """The twin of the practice module, which has no fault."""
    folder = Path("twin").resolve()
    folder.mkdir()
    for name in "Kbuild", "practice.h", "practice.c":
        shutil.copy2(PRACTICE / name, folder)
    subprocess.run(["patch", "-s", folder / "practice.c", PRACTICE / "fixes.patch"], check=True)
    # So that it is built again only when one of its sources has changed.
    newest = max(path.stat().st_mtime for path in PRACTICE.iterdir())
    for path in folder.iterdir():
        os.utime(path, (newest, newest))
    twin = built_modules(folder, "twin", kernel) / "practice.ko"
    return shutil.copy(twin, "under another name.ko")


def calls_of(folder):
    lines = (folder / "repro.prog").read_text().splitlines()
    return [line.split("(")[0].split()[-1] for line in lines if line and line[0] != "#"]


def planted(function):
    """The generic kernel, and the options that plant a fault in one of its functions."""
    folder = built_modules(ROOT / "tests/modules/planted", "planted", generic_kernel())
    return [generic_kernel(), "--module", folder / "planted.ko",
            "--append", f"planted.function={function}"]


def run_programs(texts, *options):
    """For each program, the first word of each call's result: a number, or an error's name."""
    text = "".join(f"# program\n{program}" for program in texts)
    done = trapline("run", write("test.prog", text), *options)
    return [re.findall(r"  # (?:= )?(?:-1 )?(\w+)", part) for part in done.stdout.split("\n\n")]


def check_workloads(kernel, *patterns):
    """Each call of these files of workloads/ must succeed, unless its line says `# may fail`."""
    paths = sorted(path for pattern in patterns for path in ROOT.glob(f"workloads/{pattern}.prog"))
    results = run_programs([path.read_text() for path in paths], kernel)
    failures = [(path.stem, call[:40], result)
                for path, outcomes in zip(paths, results, strict=True)
                for call, result in zip(path.read_text().splitlines()[1:], outcomes, strict=True)
                if not result[0].isdigit() and not call.endswith("# may fail")]
    assert paths and not failures, failures


def main(namespace):
    """Runs every test_ function, once for each of its rows if it has any, and prints TAP.

    Words on the command line choose cases by name. QUICK_TESTS=1 leaves out the long ones.
    """
    cases = [(f"{name}{' ' + row if row else ''}", test, arguments)
             for name, test in namespace.items() if name.startswith("test_")
             for row, arguments in getattr(test, "rows", {"": ()}).items()]
    cases = [case for case in cases if all(word in case[0] for word in sys.argv[1:])]
    if os.environ.get("QUICK_TESTS"):
        cases = [case for case in cases if not any(hasattr(part, "is_long") for part in case)]
    print(f"1..{len(cases)}")
    for number, (name, test, arguments) in enumerate(cases, 1):
        with tempfile.TemporaryDirectory(prefix="trapline, a test ") as folder:
            os.chdir(folder)
            start = time.monotonic()
            try:
                test(*arguments)
                print(f"ok {number} {name}", flush=True)
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}", flush=True)
            except Exception:
                print(f"not ok {number} {name}", flush=True)
                traceback.print_exc()
            print(f"# {time.monotonic() - start:.1f} s for {name}", flush=True)
            os.chdir("/")


def rows(table):
    def attach(test):
        test.rows = table
        return test
    return attach


class LongRow(tuple):
    is_long = True


def long(case):
    """Leaves a test function, or one row of its table, to `make test-long`.

    It is for a slow case that repeats the kind of thing that a case in `make test` shows.
    """
    if isinstance(case, tuple):
        return LongRow(case)
    case.is_long = True
    return case
