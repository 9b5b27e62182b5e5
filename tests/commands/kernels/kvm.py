"""KVM, on any machine: trapline and QEMU run inside an emulated AMD processor that has SVM."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from harness import PRACTICE, ROOT, TRAPLINE, built_modules, default_kernel, main, release, write

QEMU = shutil.which("qemu-system-x86_64")
TITLE = "WARNING in lkdtm_WARNING"
CRASH = ("getppid()\n"
         "r0 = openat(-100, &AUTO='/sys/kernel/debug/provoke-crash/DIRECT\\x00', 1, 0)\n"
         "write(r0, &AUTO='WARNING', 7)\n")
SHOW = ("r0 = openat(-100, &AUTO='/dev/console\\x00', 0x101, 0)\n"
        "r1 = openat(-100, &AUTO='/proc/cpuinfo\\x00', 0, 0)\nsendfile(r0, r1, 0, 0x1000)\n"
        "r2 = openat(-100, &AUTO='/proc/cmdline\\x00', 0, 0)\nsendfile(r0, r2, 0, 0x1000)\n"
        "nanosleep(&AUTO={1, 0}, 0)\n")
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin:/usr/bin HOME=/tmp
mkdir -p /proc /sys /dev /tmp
mount -t proc proc /proc; mount -t sysfs sysfs /sys; mount -t devtmpfs devtmpfs /dev
for module in /modules/*; do insmod "$module"; done
exec >/dev/ttyS1 2>&1
step() { echo "=== $1"; shift; { "$@"; echo "exit $?"; } 2>&1 | cat; }
show() { trapline run /show.prog /kcov --memory 512M "$@"; }
step fuzz trapline fuzz /kcov --memory 512M --seeds /crash.prog -g pipes -x splice -N 3000 -w /out
step report trapline report /out --format json
step log cat /out/crashes/*/repro.log /out/crashes/*/repro.prog
step repro trapline repro /out/crashes/*
check() { trapline run "/$1.prog" /faults --memory 256M --accel kvm --module /practice.ko \\
    --catalog /practice.txt --checks "$2"; }
step leaks check early-return leaks
step allocations check unchecked allocations
step races check unchecked races
step default show
step other show --qemu-args "-cpu max"
step asked show --qemu-args "-cpu host,+svm"
sleep 1; reboot -f
"""


def add(path, name=None):
    target = Path("root", (name or str(path)).lstrip("/"))
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(path, target)


def add_program(path, name=None):
    add(path, name)
    libraries = subprocess.run(["ldd", path], capture_output=True, text=True).stdout
    for library in re.findall(r"(/\S+) \(", libraries):
        add(library)


def build_initramfs():
    kcov = subprocess.check_output([ROOT / "tools/build-kcov-kernel"], text=True).strip()
    add(Path(kcov, "arch/x86/boot/bzImage"), "kcov")
    faults = Path(subprocess.check_output(
        [ROOT / "tools/build-kcov-kernel", ROOT / "tests/samples/faults.config"],
        text=True).strip())
    add(faults / "arch/x86/boot/bzImage", "faults")
    for path in (built_modules(PRACTICE, "practice", faults) / "practice.ko",
                 PRACTICE / "practice.txt", *PRACTICE.glob("answers/*.prog")):
        add(path, path.name)
    add_program(TRAPLINE, "bin/trapline")
    add_program(shutil.which("busybox"), "bin/busybox")
    add_program(QEMU, "usr/bin/qemu-system-x86_64")
    for folder in subprocess.check_output([QEMU, "-L", "help"], text=True).split():
        for firmware in Path(folder).glob("*.bin"):
            if firmware.exists():
                add(firmware)
    modules = next(default_kernel().parents[1].glob(f"**/modules/{release()}"))
    for number, name in enumerate(["irqbypass", "kvm", "ccp", "kvm-amd"]):
        for module in modules.glob(f"**/{name}.ko*"):
            write(f"root/modules/{number}", subprocess.check_output(["xzcat", "-f", module]))
    write("root/crash.prog", CRASH)
    write("root/show.prog", SHOW)
    write("root/init", INIT).chmod(0o755)
    subprocess.run("find . | cpio --quiet -o -H newc >../initramfs", shell=True, cwd="root",
                   check=True)


def test_campaign_through_to_a_reproducer():
    build_initramfs()
    subprocess.run([QEMU, "-accel", "tcg", "-cpu", "EPYC", "-m", "4G", "-nodefaults",
                    "-nic", "none", "-display", "none", "-no-reboot", "-kernel", default_kernel(),
                    "-initrd", "initramfs", "-append", "console=ttyS0 panic=-1 mitigations=off",
                    "-serial", "file:console", "-serial", "file:output"], check=True, timeout=2300)
    output = Path("output").read_text()
    steps = dict(re.findall(r"^=== (\w+)\n(.*?^exit \d+)", output, re.MULTILINE | re.DOTALL))
    assert "asked" in steps, (output, Path("console").read_text())

    result = json.loads(steps["report"].removesuffix("exit 0"))
    assert (result["accel"], result["coverage"]) == ("kvm", "kcov"), output
    assert result["calls"] >= 3000 and result["blocks"] > 1000, output
    assert [(each["title"], each["reproduced"]) for each in result["crashes"]] == [(TITLE, True)]
    assert "repro.prog crashed 3 of 3" in steps["log"] and "getppid" not in steps["log"], output
    assert f"crash: {TITLE}" in steps["repro"] and "not KVM" not in output, output
    # This kernel has no /dev/mem.
    assert "CONFIG_DEVMEM" in steps["fuzz"] and "cannot save" not in steps["fuzz"], output

    assert "crash: memory leak in practice_sharpen" in steps["leaks"], output
    assert "crash: NULL pointer dereference in practice_clip" in steps["allocations"], output
    assert "needs the emulator" in steps["races"] and steps["races"].endswith("exit 3"), output

    flags = {name: re.search(r"^flags\s*:(.*)", steps[name], re.MULTILINE)[1].split()
             for name in ("default", "other", "asked")}
    assert ["svm" in each for each in flags.values()] == [False, False, True], flags
    assert "smap" in flags["default"] and " nopat " in steps["default"]
    print(f"# {result['programs']} programs, {result['blocks']} blocks")


main(globals())
