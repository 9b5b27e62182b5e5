"""A kernel's second use restores its guest from the cache."""
from pathlib import Path

from harness import OPEN_FAULTY, default_kernel, faulty, fuzz, long, main, trapline, write
from stand_ins import counting_guests, guests_started

READ_ARGUMENTS = ("r0 = open(&AUTO='/proc/cmdline', 0, 0)\n"
                  'read(r0, &AUTO=""/4000, AUTO)\n')


def own_cache():
    return {**counting_guests(), "XDG_CACHE_HOME": str(Path("cache").resolve())}


def run(text, *options, status=0):
    return trapline("run", write("test.prog", text), default_kernel(), *options, env=own_cache(),
                    status=status).stdout


def test_second_use():
    first = run(READ_ARGUMENTS)
    assert guests_started() == ["boot"]
    assert run(READ_ARGUMENTS) == first and guests_started() == ["restore"]
    result = fuzz(default_kernel(), "-c", "pipe2", "-N", 500, env=own_cache())
    assert result["blocks"] > 100 and guests_started() == ["restore"]

    [snapshot] = Path("cache/trapline/snapshots").iterdir()
    snapshot.write_bytes(snapshot.read_bytes()[:1 << 20])
    assert run(READ_ARGUMENTS) == first and guests_started() == ["restore", "boot"]
    assert run(READ_ARGUMENTS) == first and guests_started() == ["restore"]


@long
def test_other_options_get_another_guest():
    first = run(READ_ARGUMENTS)
    assert run(READ_ARGUMENTS, "--append", "longer") != first
    for options in ["--memory", "512M"], ["--cpus", 2], ["--qemu-args", "-name one"]:
        run(READ_ARGUMENTS, *options)
    run(READ_ARGUMENTS, "--qemu-args", "-name one")
    assert guests_started() == ["boot"] * 6


@long
def test_users_module_is_loaded_anew():
    warn = OPEN_FAULTY + "ioctl$FAULTY_WARN(r0)\n"
    for start in "boot", "restore":
        assert "crash: WARNING in faulty_warn" in run(warn, *faulty(), status=1)
        assert guests_started() == [start]
    assert "ENOENT" in run(OPEN_FAULTY, *faulty()[2:]) and guests_started() == ["restore"]


main(globals())
