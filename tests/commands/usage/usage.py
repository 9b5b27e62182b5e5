"""Everything that needs no guest: help, bad usage, bad files, lists and dry runs."""
import os
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

from harness import (FAULTY_TXT, ROOT, TRAPLINE, functions, main, refused, report, rows, trapline,
                     write)


def lines(*arguments):
    return trapline(*arguments).stdout.splitlines()


def dry_run_calls(*options):
    text = trapline("fuzz", "--dry-run", "-s", 1, *options).stdout
    return set(re.findall(r"^(?:r\d+ = )?([\w$]+)\(", text, re.MULTILINE))


@rows({
    "command": (["fuz"], ['did you mean "fuzz"']),
    "option": (["fuzz", "--covrage", "none"], ["did you mean --coverage"]),
    "abbreviation": (["fuzz", "--dry"], ["unknown option --dry"]),
    "letter": (["fuzz", "-Z"], ["unknown option -Z"]),
    "no value": (["fuzz", "-t"], ["-t needs a value"]),
    "unwanted value": (["fuzz", "--json=1"], ["takes no value"]),
    "duration": (["fuzz", "-t", "10x"], ["--time", "10m"]),
    "zero duration": (["fuzz", "-t", "0"], ["--time"]),
    "count": (["fuzz", "-j0"], ["--guests", "from 1"]),
    "negative seed": (["fuzz", "-s", "-1"], ["--seed"]),
    "size": (["fuzz", "--memory", "1M"], ["--memory", "64M"]),
    "choice": (["fuzz", "--accel", "kmv"], ['did you mean "kvm"']),
    "open quote": (["fuzz", "--append", "a 'b"], ["--append", "quote"]),
    "two kernels": (["fuzz", "a", "b"], ["one argument too many"]),
    "contradiction": (["fuzz", "--accel", "kvm", "--coverage", "emulator"], ["--accel tcg"]),
    "glob": (["fuzz", "-c", "opnat"], ["opnat", "openat"]),
    "glob in the wrong case": (["fuzz", "-c", "OPENAT"], ["openat"]),
    "excluding glob": (["fuzz", "-x", "nothing*"], ["nothing*"]),
    "group": (["fuzz", "-g", "pieps"], ['did you mean "pipes"']),
    "no catalog": (["list", "calls", "--no-builtin-catalog"], ["--catalog"]),
    "missing catalog": (["list", "calls", "--catalog", "none.txt"], ["none.txt"]),
    "missing seeds": (["fuzz", "--seeds", "none"], ["none: No such file"]),
    "network": (["fuzz", "--qemu-args", "-nic user"], ["a network"]),
    "host folder": (["fuzz", "--qemu-args", "--virtfs local,path=."], ["a host folder"]),
    "host device": (["fuzz", "--qemu-args", "-device vfio-pci"], ["a host device"]),
    "long command line": (["fuzz", "--append", "x" * 3000], ["2047"]),
    "no campaign": (["report", "nowhere"], ["no campaign in nowhere"]),
    "format": (["report", "--format", "jsno"], ['did you mean "json"']),
    "escape in a name": (["list", "\033[2J"], ['"?[2J"']),
})
def test_wrong_usage(arguments, saying):
    refused(*arguments, saying=saying)
    assert os.listdir() == []


def boot_header(flags):
    image = bytearray(8192)
    image[0x202:0x208] = b"HdrS\x0f\x02"
    image[0x236] = flags
    image[0x24c:0x250] = (1 << 20).to_bytes(4, "little")
    return bytes(image)


@rows({
    "empty": (b"", "not a Linux kernel"),
    "text": (b"hello\n" * 2000, "not a Linux kernel"),
    "arm64": (bytes(0x38) + b"ARM\x64" + bytes(8192), "arm64"),
    "32-bit": (boot_header(0), "CONFIG_64BIT"),
    "cut short": (boot_header(1), "cut short"),
    "ELF": (b"\x7fELF" + bytes(8192), "bzImage"),
    "broken package": (b"!<arch>\ndebian-binary   ", "damaged"),
})
def test_no_kernel(content, saying):
    refused("fuzz", write("image", content), saying=["image", saying])
    assert os.listdir() == ["image"]


def test_kernel_that_is_no_file():
    os.mkfifo("pipe")
    refused("fuzz", "pipe", saying=["not a regular file"])
    refused("fuzz", "missing", saying=["missing: No such file"])


def test_build_folder_without_an_image():
    write("arch/x86/Kconfig", "")
    refused("fuzz", saying=["make bzImage"])


def test_every_option_is_in_the_manual():
    manual = (ROOT / "docs/trapline.1.scd").read_text()
    commands = re.findall(r"^  (\w+) ", trapline("--help").stdout, re.MULTILINE)
    assert "fuzz" in commands
    for command in commands:
        options = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", trapline(command, "-h").stdout, re.M)
        assert options and not [option for option in options if f"*{option}*" not in manual]


def test_lists():
    calls = lines("list", "calls")
    assert len(calls) >= 400 and len({call.split("$")[0] for call in calls}) >= 150
    assert lines("list", "ioctls") == [call for call in calls if call.split("$")[0] == "ioctl"]
    assert {"tcp", "udp", "unix", "files", "pipes"} <= set(lines("list", "groups"))
    assert lines("list", "calls", "-c", "dup,dup?", "-x", "dup2") == ["dup", "dup$tap", "dup3"]


def test_catalog_adds_calls():
    folder = write("more/faulty.txt", FAULTY_TXT.read_text()).parent
    assert "ioctl$FAULTY_ARM" in lines("list", "ioctls", "--catalog", folder)
    assert "faulty" in lines("list", "groups", "--catalog", f"{folder}/faulty.txt,{folder}")
    write("bad.txt", "\nread$bad(fd fdd)\n")
    refused("list", "calls", "--catalog", "bad.txt", saying=["bad.txt:2:13:"])


@rows({
    "CR alone": (b"# A call.\rgetpid$x()\r", "CR alone"),
    "UTF-16": ("getpid$x()\n".encode("utf-16"), "save it as UTF-8"),
})
def test_text_that_would_be_misread(content, saying):
    refused("list", "calls", "--catalog", write("my.txt", content), saying=["my.txt", saying])


def test_dry_run_repeats_and_needs_no_qemu():
    first, again, other = (trapline("fuzz", "--dry-run", "-s", seed, env={"PATH": "/none"}).stdout
                           for seed in (7, 7, 8))
    assert first == again != other and first.count("# program") == 100
    assert os.listdir() == []
    trapline("fuzz", "--dry-run", "--seeds", write("all.prog", first))


def test_chosen_calls():
    assert dry_run_calls("-c", "pipe2,tee") == {"pipe2", "tee"}
    options = ["-g", "pipes", "-x", "tee"]
    makers = trapline("fuzz", "--dry-run", *options).stderr.partition("also using ")[2]
    used = dry_run_calls(*options)
    assert "splice" in used and "tee" not in used
    assert used <= {*lines("list", "calls", *options), *makers.strip().split(", ")}


def test_kernel_config():
    wanted = {"KCOV", "KASAN", "KPROBE_EVENTS", "BPF_EVENTS", "DEBUG_INFO_BTF", "PROVE_LOCKING",
              "DEBUG_ATOMIC_SLEEP", "DEBUG_LIST", "UBSAN_BOUNDS", "FAILSLAB", "DEVMEM"}
    assert {f"CONFIG_{name}=y" for name in wanted} <= set(lines("kernel", "config"))


def test_agent_refuses_to_run_here():
    agent = Path(TRAPLINE).parent / "src/guest/agent"
    done = subprocess.run([agent, "trapline-guest"], capture_output=True, text=True, timeout=10)
    assert done.returncode == 1 and "only as the init of a guest" in done.stderr


def stored_campaign():
    shutil.copytree(ROOT / "tests/samples/campaign-1", "trapline.out")
    with sqlite3.connect("trapline.out/campaign.db") as database:
        database.executescript(Path("trapline.out/campaign.sql").read_text())
    return database


def test_campaign_of_format_1_opens():
    stored_campaign().close()
    state = report()
    assert (state["corpus"], state["blocks"], state["coverage"]) == (2, 3, "emulator")
    assert (state["focus"], state["watches"], state["states"]) == (None, [], 0)
    [crash] = state["crashes"]
    assert Path(crash["dir"], "title").read_text() == crash["title"] + "\n"
    assert crash["title"] in trapline("report").stdout
    assert functions() == {"do_pipe2": 2, "faulty_ioctl": 1}
    trapline("report", "--format", "pcs", "-o", "pcs")
    assert Path("pcs").read_text().split()[-1] == "0xffffffffc0000010"


@rows({
    "newer": ("PRAGMA user_version = 99", "newer trapline"),
    "foreign": ("PRAGMA application_id = 1", "not a trapline campaign"),
})
def test_unknown_campaign_is_refused(change, saying):
    database = stored_campaign()
    database.execute(change)
    database.close()
    before = Path("trapline.out/campaign.db").read_bytes()
    refused("report", saying=[saying])
    assert Path("trapline.out/campaign.db").read_bytes() == before


main(globals())
