"""What trapline asks of QEMU and of the compiler, and machines where they are not as usual."""
import re
import shutil
import subprocess
from pathlib import Path

from harness import (OPEN_FAULTY, TRAPLINE, background, default_kernel, faulty, fuzz, long, main,
                     refused, rows, trapline, wait_for_campaign, write)
from monitor import MONITOR, monitor
from stand_ins import with_program

WARN = OPEN_FAULTY + "ioctl$FAULTY_WARN(r0)\n"


@long
def test_bare_use_of_a_user_pointer_faults():
    program = write("peek.prog", OPEN_FAULTY + "ioctl$FAULTY_PEEK(r0, AUTO, &AUTO=7)\n")
    done = trapline("run", program, default_kernel(), *faulty(), status=1)
    assert "crash: unable to handle page fault in faulty_peek" in done.stdout
    older = trapline("run", program, default_kernel(), *faulty(), "--accel", "tcg",
                     "--qemu-args", "-cpu qemu64")
    assert "# = 7" in older.stdout


@long
def test_processor_and_fallback():
    seed = write("warn.prog", WARN)
    done = trapline("fuzz", default_kernel(), *faulty(), "--seeds", seed, "-c", "getpid", "-N", 10,
                    "--no-repro", status=1)
    [folder] = Path("trapline.out/crashes").iterdir()
    cr4 = int(re.search(r"CR4: (\w+)", (folder / "report").read_text())[1], 16)
    osxsave, smep, smap = (cr4 >> bit & 1 for bit in (18, 20, 21))
    assert osxsave and smep and smap
    # This kernel has no KCOV, so there is a reason on any machine.
    assert re.search(r"using QEMU's emulator, and not KVM: \w", done.stderr)
    assert "KVM" not in trapline("run", seed, default_kernel(), *faulty(), "--accel", "tcg",
                                 status=1).stderr


@long
@rows({"with nopat, as under KVM": ("nopat", False), "without": ("", True)})
def test_rings_are_cached(argument, uncached):
    with background("fuzz", default_kernel(), "-c", "getpid", "--append", argument, *MONITOR):
        wait_for_campaign(lambda state: state["programs"])
        with monitor() as order:
            start, end = re.search(r"BAR2: 64 bit prefetchable memory at (\w+) \[(\w+)\]",
                                   order("info pci")).groups()
            flags = []
            while not flags:  # until a process is running
                flags = [flags for page, flags in re.findall(r": (\w+) (\S+U\S)", order("info tlb"))
                         if int(start, 16) <= int(page, 16) <= int(end, 16)]
    assert {"C" in each for each in flags} == {uncached}


@rows({"drive": ("-drive file=disk.img,format=raw,if=virtio",), "bare": long(("-hda disk.img",))})
def test_disk_image_is_never_written(arguments):
    disk = write("disk.img", bytes(1 << 20))
    device, modules = ("vda", "virtio_pci,virtio_blk") if "virtio" in arguments else (
        "sda", "ata_piix,sd_mod")
    program = ("# pause: 1500 ms\ngetpid()\n# program\n"
               f"r0 = openat(-100, &AUTO='/dev/{device}\\x00', 0x1002, 0)\n"
               "write(r0, &AUTO='spoilt', AUTO)\nfsync(r0)\n")
    done = trapline("run", write("disk.prog", program), default_kernel(), "--module", modules,
                    "--qemu-args", arguments)
    assert "# = 6" in done.stdout and disk.read_bytes() == bytes(1 << 20), done.stdout


@long
def test_guests_share_a_disk_image():
    write("disk.img", bytes(1 << 20))
    done = trapline("doctor", default_kernel(), "--qemu-args",
                    "-drive file=disk.img,format=raw,if=virtio")
    assert re.search("snapshot +ok", done.stdout), done.stdout


@rows({"no snapshot": ("-drive file=a.img,snapshot=off", "snapshot setting"),
       "set later": ("-set drive.a.snapshot=no", "snapshot setting"),
       "blockdev": ("-blockdev driver=file,node-name=a,filename=a.img", "read-only=on"),
       "only if need be": ("-blockdev file,node-name=a,filename=a.img,auto-read-only=on", "-drive"),
       "JSON": ("""-blockdev '{"driver": "file", "filename": "a.img"}'""", "read-only=on"),
       "memory": ("-object memory-backend-file,id=a,mem-path=a.img,share=on", "share=off")})
def test_writable_image_is_refused(arguments, advice):
    refused("fuzz", default_kernel(), "--qemu-args", arguments, saying=["to write to", advice])


@long
def test_read_only_blockdev_is_taken():
    write("a.img", bytes(4096))
    trapline("run", write("p", "getpid()\n"), default_kernel(), "--qemu-args",
             "-blockdev driver=file,node-name=a,filename=a.img,read-only=on")


@long
def test_failed_snapshot_is_said():
    done = trapline("fuzz", default_kernel(), "-c", "getpid", "-N", 10, "--qemu-args",
                    "-object memory-backend-ram,id=a,size=1M "
                    "-device ivshmem-plain,memdev=a,master=off")
    assert re.search("cannot save a guest.*ivshmem", done.stderr), done.stderr


@long
def test_failed_restore_is_said():
    real = shutil.which("qemu-system-x86_64")
    broken = with_program("qemu-system-x86_64", f"""
        case "$*" in *-incoming*) echo "no restores here" >&2; exit 1; esac; exec {real} "$@" """)
    seed = write("warn.prog", WARN)
    done = trapline("fuzz", default_kernel(), *faulty(), "--seeds", seed, "-c", "getpid", "-N", 300,
                    "--no-repro", status=1, env=broken)
    assert done.stderr.count("no restores here") == 1, done.stderr


@long
def test_red_hats_qemu():
    """It is not on PATH, and may lack the device."""
    real = shutil.which("qemu-system-x86_64")
    with_program("qemu-kvm", f'exec {real} "$@"')
    command = [shutil.which("bwrap"), "--dev-bind", "/", "/", "--bind", "bin", "/usr/libexec",
               "--setenv", "PATH", "/none", TRAPLINE, "doctor", default_kernel()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "boots under" in done.stdout, done

    with_program("qemu-kvm", f"""
        case "$*" in *ivshmem*) exec {real} -device ivshmem-none; esac; exec {real} "$@" """)
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3 and "built with ivshmem" in done.stdout, done


@long
def test_no_static_libc():
    real = shutil.which("cc")
    shared_only = with_program("cc", f"""
        case "$*" in *-static*) echo "cannot find -lc" >&2; exit 1; esac; exec {real} "$@" """)
    [crash] = fuzz(default_kernel(), *faulty(), "--seeds", write("warn.prog", WARN), "-c", "getpid",
                   "-N", 10, status=1, env=shared_only)["crashes"]
    assert "repro.c crashed 3 of 3" in Path(crash["dir"], "repro.log").read_text()
    said = trapline("doctor", default_kernel(), env=with_program("cc", "exit 1")).stdout
    assert re.search("cc +no", said) and "Install a C compiler" in said


main(globals())
