"""The driver of tests/modules/pump, as it is and as it was before its patch."""
import shutil
import subprocess

from harness import BUILT, ROOT, built_modules, default_kernel, one_at_a_time, write

SOURCES = ROOT / "tests/modules/pump"
PATCH = SOURCES / "change.patch"


def pump():
    """The kernel, and options that fuzz just that driver."""
    return [default_kernel(), "--module", built_modules(SOURCES, "pump") / "pump.ko",
            "--catalog", SOURCES / "pump.txt", "-g", "pump"]


def pump_before():
    """The module's file."""
    folder = BUILT / "pump-before-sources"
    text = subprocess.check_output(["patch", "-sR", "-o", "-", SOURCES / "pump.c", PATCH])
    with one_at_a_time():
        if not (folder / "pump.c").exists() or (folder / "pump.c").read_bytes() != text:
            write(folder / "pump.c", text)
            shutil.copy(SOURCES / "Kbuild", folder)
    return built_modules(folder, "pump-before") / "pump.ko"


def seeds(*commands):
    """Options for a seed that makes each of these ioctls."""
    for command in commands:
        write(f"seeds/{command}.prog", "r0 = openat$pump(AUTO, &AUTO='/dev/pump\\x00', AUTO)\n"
              f"ioctl$PUMP_{command}(r0, AUTO)\n")
    return ["--seeds", "seeds"]


def line_of(text):
    return (SOURCES / "pump.c").read_text().splitlines().index(text) + 1
