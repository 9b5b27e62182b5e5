"""The test module that uses memory in every way, sound and faulty."""
import re

from harness import ROOT, built_modules, default_kernel

HOARD = ROOT / "tests/modules/hoard"
USES = re.findall(r"hoard_(\w+),", (HOARD / "hoard.c").read_text().split("uses[]")[1].split(";")[0])


def hoard(kernel=None):
    return [kernel or default_kernel(), "--module",
            built_modules(HOARD, "hoard", kernel) / "hoard.ko"]


def using(*commands):
    return "r0 = openat(-100, &AUTO='/dev/hoard\\x00', 2, 0)\n" + "".join(
        f"ioctl(r0, {0x4800 + USES.index(command)}, 0)\n" for command in commands)
