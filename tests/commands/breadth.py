"""What widens the search: the other entry, sandboxes, pools, shared objects, modules and hints."""
import json
import re
import shutil
from pathlib import Path

from harness import (FIRE, ROOT, SOUND_CALLS, default_kernel, faulty, functions, fuzz, main,
                     modules, refused, rows, trapline, write)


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


@rows({"root": ("root", "0", "0", "3"), "userns": ("userns", "65534", "EPERM", "3"),
       "nobody": ("nobody", "65534", "EPERM", "EPERM")})
def test_sandbox(name, *results):
    catalog = write("node.txt", "mknodat$disk(dir const[AT_FDCWD], file ptr[in, string[\"disk\"]], "
                    "mode const[0x6180], device const[0x700])\n")
    assert run("getuid()\nmknodat$disk()\nsocket$packet()\n", "--catalog", catalog, "--sandbox",
               name) == list(results)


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


def test_victims_narrow_the_paths():
    fuzz(default_kernel(), "-V", "/proc/sysvipc", "-c", "open$victim,read$found", "-N", 5000)
    assert "sysvipc_proc_open" in functions() and "proc_sys_open" not in functions()
    refused("fuzz", default_kernel(), "-V", "/home/nobody", "-N", 1, "-w", "other",
            saying=["/home/nobody", "no such folder"])


def test_a_victim_may_be_one_device_or_file():
    fuzz(default_kernel(), "-V", "/dev/full,/proc/version", "-c", "open$victim,*$found", "-N", 5000)
    reached = functions().keys()
    assert {"write_full", "version_proc_show"} <= reached and "urandom_read_iter" not in reached
    refused("fuzz", default_kernel(), "-V", "/dev/mem", "-N", 1, "-w", "other",
            saying=["/dev/mem", "left out"])


def test_modules_load_for_the_calls_that_need_them():
    assert run("open$loop_control()\n") == ["3"]
    fuzz(default_kernel(), "-g", "sctp", "-N", 3000)
    assert any(name.startswith("sctp_") for name in functions())
    said = trapline("fuzz", default_kernel(), "-c", "getpid,open$binder", "-N", 50).stderr
    assert "left out 1 that this kernel lacks" in said, said


def test_resetting_a_busy_disk_is_no_finding():
    seed = ("d = open$scsi_disk(AUTO, 2)\ns = open$scsi()\n"
            + "fsync$disk(d) (async)\nioctl$SG_SCSI_RESET(s, AUTO, &AUTO=1)\n" * 6)
    result = fuzz(default_kernel(), "--seeds", write("seed", seed), "-N", 2000, "-c",
                  "open$scsi*,fsync$disk,pread64$sectors,ioctl$SG_SCSI_RESET")
    assert result["crashes"] == [] and result["guest_restarts"] == 0


def test_hints_open_two_constants():
    driver = shutil.copy(modules() / "vault.ko", ".")
    result = fuzz(default_kernel(), "--module", Path(driver).resolve(), "--catalog",
                  ROOT / "tests/modules/vault.txt", "-c", "ioctl$VAULT_OPEN", "--stop-on-crash",
                  "--no-repro", "-N", 50000, status=1)
    assert [crash["title"] for crash in result["crashes"]] == ["WARNING in vault_ioctl"]


def test_each_strategy_has_its_yield():
    strategies = fuzz(default_kernel(), "-g", "unix", SOUND_CALLS, "-N", 100_000)["strategies"]
    assert {entry["name"] for entry in strategies} == {
        "fresh", "mutation", "rare edges", "hints", "call pairs"}
    assert all(entry["edges"] for entry in strategies), strategies
    assert abs(sum(entry["time_share"] for entry in strategies) - 1) < 0.02


main(globals())
