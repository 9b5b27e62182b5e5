"""Where a program runs: the 32-bit entry, the sandboxes, and what it shares with others."""
import json
import re
from pathlib import Path

from harness import (FIRE, SOUND_CALLS, default_kernel, faulty, functions, fuzz, long, main,
                     refused, rows, trapline, write)


def run(text, *options):
    done = trapline("run", write("test.prog", text), default_kernel(), *options)
    return re.findall(r"  # (?:= )?(?:-1 )?(\w+)", done.stdout)


def test_the_32_bit_entry():
    result = fuzz(default_kernel(), "-a", 32, "-c", "socketcall,ipc", SOUND_CALLS, "-N", 8000,
                  "-s", 1)
    assert result["calls_succeeded"] > result["calls"] / 4, result
    reached = " ".join(functions())
    assert "compat_sys_socketcall" in reached and "compat_ksys_ipc" in reached
    refused("fuzz", "--dry-run", "-c", "socketcall", saying=["socketcall"])


@rows({"root": long(("root", "0", "0", "3")), "userns": ("userns", "65534", "EPERM", "3"),
       "nobody": ("nobody", "65534", "EPERM", "EPERM")})
def test_sandbox(name, *results):
    catalog = write("node.txt", "mknodat$disk(dir const[AT_FDCWD], file ptr[in, string[\"disk\"]], "
                    "mode const[0x6180], device const[0x700])\n")
    assert run("getuid()\nmknodat$disk()\nsocket$packet()\n", "--catalog", catalog, "--sandbox",
               name) == list(results)


@long
def test_a_crash_keeps_its_entry_and_its_sandbox():
    # The fault needs 3, which it gets only from the user nobody.
    catalog = write("user.txt", "resource user[int32]: 0\ngetuid$user() user\n")
    seed = "u = getuid$user()\n" + FIRE.replace("AUTO, 3", "AUTO, u/21844")
    [crash] = fuzz(default_kernel(), *faulty(), "--catalog", catalog, "-a", 32, "--sandbox",
                   "nobody", "--seeds", write("seed", seed), "-c", "getpid", "--stop-on-crash",
                   "-N", 5000, status=1)["crashes"]
    folder = Path(crash["dir"])
    setup = json.loads((folder / "guest.json").read_text())
    assert (setup["arch"], setup["sandbox"]) == ("32", "nobody")
    assert "repro.c crashed 3 of 3" in (folder / "repro.log").read_text()
    trapline("repro", folder, status=1)


def test_a_descriptor_outlives_its_program_in_a_locker():
    leave = ("e = eventfd2(7, 0)\n"
             "sendmsg$leave_event(AUTO, &AUTO={0, 0, 0, 0, &AUTO={{AUTO, AUTO, AUTO, e}}, AUTO})\n")
    take = ("recvmsg$take_event(AUTO, &AUTO={0, 0, 0, 0, &AUTO={{0, AUTO, AUTO, <e=>-1}}, AUTO})\n"
            "read(e, &AUTO=\"\"/8, 8)\n")
    results = run("".join(f"# program\n{program}" for program in (take, leave, take)))
    assert results[0] == "EAGAIN" and results[-2:] == ["0", "8"], results


def test_a_child_makes_no_calls_of_the_program():
    child, waited, after = run("c = fork()\nwait4(c, nil, 0, nil)\ngetppid()\n")
    assert int(child) > 0 and waited in (child, "EINTR") and after.isdigit()


main(globals())
