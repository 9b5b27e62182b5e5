"""From a crash to its reproducer, with the faults of examples/practice."""
import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import (PRACTICE, ROOT, background, default_kernel, faulty, fuzz, main, practice,
                     refused, release, report, rows, trapline, wait_for_campaign, write)

OPEN = "r0 = openat$practice(AUTO, &AUTO='/dev/practice\\x00', AUTO)\n"
FORMAT_1 = next((ROOT / "tests/samples/campaign-1/crashes").iterdir())
FORMAT_2 = ROOT / "tests/samples/crash-2"
FORMAT_3 = ROOT / "tests/samples/crash-3"


def calls_of(folder):
    lines = (folder / "repro.prog").read_text().splitlines()
    return [line.split("(")[0].split()[-1] for line in lines if line and line[0] != "#"]


def mended_module():
    shutil.copytree(PRACTICE, "mended")
    subprocess.run(["patch", "-s", "mended/practice.c", PRACTICE / "fixes.patch"], check=True)
    subprocess.run([ROOT / "tools/build-module", release(), "mended", "mended"], check=True,
                   stdout=subprocess.DEVNULL)
    return shutil.copy("mended/practice.ko", "under another name.ko")


def test_find_reproduce_move_and_mend():
    result = fuzz(default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_FIND,getpid",
                  "--stop-on-crash", "-t", 200, status=1)
    [crash] = result["crashes"]
    assert crash["title"] == "NULL pointer dereference in practice_find" and crash["reproduced"]

    # Nothing but the folder is left.
    folder = Path(shutil.move(crash["dir"], "by mail"))
    shutil.rmtree("driver")
    shutil.rmtree("trapline.out")
    assert calls_of(folder) == ["openat$practice", "ioctl$PRACTICE_FIND"]
    assert (folder / "repro.log").read_text().startswith(
        "repro.prog crashed 3 of 3 times\nrepro.c crashed 3 of 3 times\n")
    assert "practice.c:" in (folder / "report").read_text()
    done = trapline("repro", folder, default_kernel(), "--bisect", status=1)
    assert done.stdout.startswith(f"crash: {crash['title']}\n")
    done = trapline("repro", folder, default_kernel(), "--c", "--module", mended_module())
    assert done.stdout.startswith("no crash in 3 runs")


def test_kill_during_reproduction_of_a_fault_of_several_programs():
    ask = OPEN + "ioctl$PRACTICE_VERSION(r0, AUTO)\n"
    spoil = OPEN + "getppid()\nioctl$PRACTICE_FILL_PEN(r0, AUTO, &AUTO={72, 7})\n"
    seeds = write("seeds.prog", f"{ask}# program\n{spoil}# program\ngetuid()\n# program\n{ask}")
    options = [default_kernel(), *practice(), "-c", "getpid"]
    with background("fuzz", *options, "--seeds", seeds):
        seen = wait_for_campaign(lambda state: state["crashes"])
        # It fuzzes on meanwhile.
        wait_for_campaign(lambda state: state["programs"] > seen["programs"] + 100)
    [crash] = report()["crashes"]
    assert crash["title"] == "changed answer in ioctl$PRACTICE_VERSION" and not crash["reproduced"]

    # Triage may have run the seeds again, and met the fault again; reproducing adds no sighting.
    sightings = crash["count"]
    [crash] = fuzz(*options, "-N", 10)["crashes"]
    assert crash["reproduced"] and crash["count"] == sightings
    assert [call for call in calls_of(Path(crash["dir"])) if call != "openat$practice"] == [
        f"ioctl$PRACTICE_{name}" for name in ("VERSION", "FILL_PEN", "VERSION")]
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()


def test_known_crash_does_not_eat_the_run():
    # Left alone, this fault strikes in the first hundred programs of every guest.
    result = fuzz(default_kernel(), *practice(), "-c", "openat$practice,ioctl$PRACTICE_FIND,getpid",
                  "--no-repro", "-N", 40000, status=1)
    assert 1 <= result["crashes"][0]["count"] <= 6 and result["calls"] >= 40000


def test_released_folders_still_crash():
    module = faulty()[:2]
    for folder in (FORMAT_1, FORMAT_2, FORMAT_3):
        done = trapline("repro", folder, default_kernel(), *module, status=1)
        assert done.stdout.startswith("crash: WARNING in faulty_warn\n")


@rows({
    "newer": ({"version": 99}, "newer trapline"),
    "no list": ({"modules": "a.ko"}, '"modules" must be a list'),
    "no processor": ({"cpus": 0}, "cpus: "),
    "unknown checks": ({"checks": "defaults"}, '"default"'),
    "outside": ({"catalog": ["../../secret.txt"]}, "outside the folder"),
    "missing module": ({"modules": ["modules/gone.ko"]}, "gone.ko"),
    "plugin": ({"qemu_args": ["-plugin", "x.so"]}, '"-plugin x.so" could reach'),
    "parent": ({"catalog": [".."]}, "outside the folder"),
    "disk": ({"qemu_args": ["-device", "edu,id=a", "-usb", "disk.img"]}, '"disk.img" could reach'),
    "file": ({"qemu_args": ["-device", "usb-kbd,pcap=.config"]}, "could reach"),
})
def test_bad_folder(changes, message):
    folder = Path(shutil.copytree(FORMAT_2, "crash"))
    setup = json.loads((folder / "guest.json").read_text())
    write(folder / "guest.json", json.dumps({**setup, **changes}))
    refused("repro", folder, default_kernel(), saying=[message])
    refused("repro", folder, default_kernel(), "--bisect", status=125, saying=[message])


def test_bisect_skips_what_it_cannot_test():
    # The sample has no module, so its device is missing.
    refused("repro", FORMAT_2, default_kernel(), "--bisect", status=125,
            saying=["openat$faulty gave ENOENT"])
    refused("repro", ".", saying=["guest.json"])
    refused("repro", "--no-such-option", "--bisect", FORMAT_2, status=125, saying=["unknown"])
    no_qemu = {**os.environ, "PATH": os.getcwd()}
    refused("repro", FORMAT_2, default_kernel(), status=3, saying=["QEMU"], env=no_qemu)
    refused("repro", FORMAT_2, default_kernel(), "--bisect", status=125, saying=["QEMU"],
            env=no_qemu)


main(globals())
