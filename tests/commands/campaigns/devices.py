"""The files and devices that a campaign opens, and the modules that it loads for them."""
import re

from harness import default_kernel, functions, fuzz, main, refused, trapline, write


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
    done = trapline("run", write("test.prog", "open$loop_control()\n"), default_kernel())
    assert re.findall(r"  # (.*)", done.stdout) == ["= 3"]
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


main(globals())
