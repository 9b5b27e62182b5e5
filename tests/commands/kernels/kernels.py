"""The forms of KERNEL, modules, doctor, and kernels that cannot work."""
import os
import shutil
import subprocess
from pathlib import Path

from harness import (SOUND_CALLS, TRAPLINE, default_kernel, faulty, fuzz, long, main, modules,
                     refused, release, rows, trapline, write)


def config():
    return default_kernel().with_name(f"config-{release()}").read_text()


def build_folder(options):
    write(".config", options)
    write("arch/x86/boot/bzImage", default_kernel().read_bytes())


@long
def test_package():
    write(f"package/boot/vmlinuz-{release()}", default_kernel().read_bytes())
    write(f"package/lib/modules/{release()}/extra/faulty_base.ko",
          (modules() / "faulty_base.ko").read_bytes())
    write("package/DEBIAN/control", "Package: k\nVersion: 1\nArchitecture: all\n")
    subprocess.run(["dpkg-deb", "-z1", "-b", "package", "kernel.deb"], check=True,
                   capture_output=True)
    own_cache = {**os.environ, "XDG_CACHE_HOME": str(Path("cache").resolve())}
    result = fuzz("kernel.deb", "--module", "faulty-base", SOUND_CALLS, "-N", 2000, env=own_cache)
    assert result["kernel"] == release() and result["blocks"] > 0


def test_build_folder_that_we_are_in():
    build_folder(config())
    # A vmlinux that is not this image's must not be believed.
    shutil.copy(TRAPLINE, "vmlinux")
    assert f"{release()} boots under" in (said := trapline("doctor").stdout)
    assert "symbols: kallsyms" in said


def test_config_without_what_we_need():
    build_folder(config().replace("CONFIG_PCI=y", "# CONFIG_PCI is not set"))
    refused("fuzz", saying=["lacks CONFIG_PCI=y", "trapline kernel config"])


@rows({
    "no PCI": long((["--append", "pci=off"], 3, ["CONFIG_PCI"])),
    "no initramfs": long((["--append", "rdinit=/none"], 3, ["CONFIG_BLK_DEV_INITRD"])),
    "bad parameter": long((["--append", "printk.time=perhaps"], 3,
                           ["`perhaps' invalid", "--append"])),
    "no memory": (["--memory", "64M"], 3, ["MiB to start", "--memory"]),
    "no KCOV": (["--coverage", "kcov"], 2, ["no KCOV", "--coverage emulator"]),
    "QEMU's own complaint": (["--qemu-args", "-device nonsense"], 3, ["nonsense"]),
    "unknown module": (["--module", "tunn"], 2, ['did you mean "tun"']),
    "no time": (["-t", "0.2"], 3, ["before the first program"]),
})
def test_cannot_start(options, status, saying):
    refused("fuzz", default_kernel(), *options, status=status, saying=saying)


def test_missing_qemu():
    no_programs = {**os.environ, "PATH": "/none"}
    refused("fuzz", default_kernel(), status=3, saying=["qemu-system-x86"], env=no_programs)
    assert "FAILED" in trapline("doctor", status=3, env=no_programs).stdout
    assert os.listdir() == []


def test_modules_that_will_not_load():
    kernel = default_kernel()
    refused("fuzz", kernel, "--module", modules() / "unloadable.ko",
            saying=["will not load", "No such device", "no such hardware"])
    refused("fuzz", kernel, "--module", write("text.ko", "hello"), saying=["not an x86-64 kernel"])

    module = (modules() / "faulty.ko").read_bytes()
    refused("fuzz", kernel, "--module", write("alone/faulty.ko", module),
            saying=["depends on faulty_base"])
    other = write("other/faulty.ko", module.replace(b"vermagic=6", b"vermagic=5")
                  .replace(b"__versions", b"__vanished"))
    refused("fuzz", kernel, "--module", other, saying=["was built for kernel 5", "rebuild"])


@long
def test_modules_by_name_come_with_their_dependencies():
    program = write("p", "r0 = openat(-100, &AUTO='/sys/module/udp_tunnel/refcnt\\x00', 0, 0)\n")
    assert "ENOENT" in trapline("run", program, default_kernel()).stdout
    assert "# = 3" in trapline("run", program, default_kernel(), "--module", "vxlan,ext4").stdout


def test_calls_that_the_kernel_lacks_are_left_out():
    said = trapline("fuzz", default_kernel(), *faulty(), "-N", 500, "-c",
                    "*$absent,*$ABSENT,ioctl$FAULTY_ARM")
    assert "left out 2 that this kernel lacks (ioctl$ABSENT, openat$absent)" in said.stderr


main(globals())
