#!/usr/bin/env python3
"""--driver and describe."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from harness import (PRACTICE, ROOT, background, built_modules, default_kernel, functions, fuzz,
                     long, main, modules, programs, refused, run_programs, sql, trapline,
                     wait_for_campaign, write)

PANTRY = ROOT / "tests/modules/pantry"


def pantry():
    return Path(shutil.copy(built_modules(PANTRY, "pantry") / "pantry.ko", "any name.ko")).resolve()


def until(condition, *arguments):
    """Fuzzes until the campaign meets the condition, and returns the exit status and the result."""
    with background("fuzz", "--json", *arguments) as process:
        wait_for_campaign(lambda state: process.poll() is not None or condition(state))
        process.terminate()
        return process.wait(), json.loads(process.stdout.read())


def test_every_kind_of_entry_point_and_argument():
    wanted = {f"reached_{name}" for name in
              re.findall(r"^REACHED\((\w+)\)", (PANTRY / "pantry.c").read_text(), re.M)}
    reloads = "SELECT count FROM outcomes WHERE call = 'reload_module$pantry' AND error = 0"
    status, result = until(lambda state: wanted <= functions().keys() and sql(reloads),
                           "--driver", pantry())
    assert len(wanted) == 14 and wanted <= functions().keys()
    assert status == 0 and not result["crashes"] and sql(reloads)

    learned = Path("trapline.out/pantry.learned.txt").read_text()
    # Its length may count words, so a canary would be a false finding.
    assert re.search(r"^ioctl\$pantry_read_label\(.*\(ignore_return\)", learned, re.M), learned
    # The module's BTF gives the names.
    assert re.search(r"\tcount_0\tlen\[jars_8, int32\]\n.*\n\tjars_8\tptr\[in, array\[",
                     learned), learned
    assert "# struct pantry_jar\n" in learned and "\tcolour_8\t" in learned

    # A resume that has no time to learn keeps all of it.
    stored = programs()
    done = trapline("fuzz", "--driver", pantry(), "-t", 20)
    assert "set aside" not in done.stderr and len(programs()) >= len(stored) * 0.9
    again = Path("trapline.out/pantry.learned.txt").read_text()
    calls = re.compile(r"^\w+\$\w+", re.M)
    assert set(calls.findall(learned)) <= set(calls.findall(again))


@long
def test_a_run_pauses_to_learn_and_counts_on():
    done = trapline("fuzz", "--json", "--driver", pantry(), "-t", 215, timeout=400)
    result = json.loads(done.stdout)
    assert done.stderr.count("pausing to learn") == 1 and "set aside" not in done.stderr
    counts = [count for count, in sql("SELECT programs FROM progress ORDER BY seconds")]
    assert counts == sorted(counts) and counts[-1] <= result["programs"]
    assert sql("SELECT count(*) FROM runs") == [(1,)]


def test_a_driver_that_is_built_in():
    """The build folder is a stand-in, whose one object has some of the driver's names."""
    write("arch/x86/boot/bzImage", default_kernel().read_bytes())
    write("modules.builtin", "kernel/drivers/char/entropy.ko\n")
    write("drivers/char/.random.o.cmd", "gcc -DKBUILD_MODNAME='\"entropy\"' -c random.c\n")
    source = "".join(f"void {name}(void) {{}}\n" for name in ("random_ioctl", "proc_do_uuid"))
    subprocess.run(["cc", "-c", "-o", "drivers/char/random.o", write("random.c", source)],
                   check=True)
    learned = trapline("describe", ".", "--driver", "entropy", "--no-builtin-catalog",
                       "-t", 1).stdout
    assert '"/dev/urandom"' in learned and "# _IOR('R', 0, 4)" in learned
    assert '"/proc/sys/kernel/random/uuid"' in learned and "/dev/null" not in learned


def practice_module():
    return Path(shutil.copy(built_modules(PRACTICE, "practice") / "practice.ko", ".")).resolve()


def test_a_crash_while_learning_is_reproduced():
    result = fuzz("--driver", practice_module(), "--stop-on-crash", status=1)
    planted = (PRACTICE / "faults.tsv").read_text().lower()
    assert result["crashes"] and result["modules"][0]["name"] == "practice"
    for crash in result["crashes"]:
        assert crash["title"].lower() in planted
    folder = next(crash["dir"] for crash in result["crashes"] if crash["reproduced"])
    assert "crash: " in trapline("repro", folder, status=1).stdout


def test_a_description_loads_and_the_catalog_is_used_where_it_fits():
    done = trapline("describe", "--driver", "tun", "-t", 1, "-o", "my.txt")
    assert "/dev/net/tun takes the catalog's calls for fd_tun" in done.stderr
    assert not Path("trapline.out").exists()
    assert "0x400454ca" not in Path("my.txt").read_text(), "the catalog has TUNSETIFF"

    alone = trapline("describe", "--driver", "tun", "-t", 1, "--no-builtin-catalog").stdout
    assert "# _IOW('T', 202, 4)" in alone and alone.count("\nioctl$") < 60
    programs = trapline("fuzz", "--dry-run", "--no-builtin-catalog", "--catalog",
                        write("alone.txt", alone)).stdout
    assert "0x400454ca" in programs


def test_drivers_that_cannot_be_learned():
    refused("fuzz", "--driver", modules() / "unloadable.ko",
            saying=["will not load", "--qemu-args"])
    refused("describe", "--driver", modules() / "faulty_base.ko", status=3,
            saying=["faulty_base made no device node", "--qemu-args", "--append faulty_base."])
    refused("describe", "--driver", "softdog", status=3, saying=["only /dev/watchdog", "--catalog"])
    refused("fuzz", "--driver", "tnu", saying=['no module "tnu"', "tun"])
    refused("fuzz", "--driver", "ext4", saying=["built into this kernel", "--vmlinux"])
    refused("fuzz", "--driver", "tun", "--dry-run", saying=["trapline describe"])
    refused("describe", saying=["--driver FILE|NAME"])
    refused("describe", "--driver", write("text.ko", "hello"), saying=["not an x86-64 kernel"])
    refused("describe", "--driver", pantry(), "-o", pantry(), saying=["any name.ko"])


def test_a_module_is_loaded_again():
    text = ("mkdir(&AUTO='/sys/kernel/config/pantry/crate\\x00', 0)\n"
            "reload_module(&AUTO='pantry\\x00')\n"
            "r0 = openat(-100, &AUTO='/dev/pantry\\x00', 2, 0)\n"
            "reload_module(&AUTO='pantry\\x00')\n"
            "reload_module(&AUTO='configs\\x00')\n")
    assert run_programs([text], "--module", pantry()) == [["0", "0", "3", "EAGAIN", "ENOENT"]]


main(globals())
