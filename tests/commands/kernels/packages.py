"""Kernels as distributions ship them, their modules and debug information, and the cache."""
import functools
import os
import re
import shutil
import signal
import subprocess
import tarfile
import tempfile
import urllib.request
from pathlib import Path

from harness import (background, default_kernel, fuzz, long, main, refused, release, rows, sql,
                     trapline, wait_for_campaign, wait_until, write)
from packing import GETPID, debug_information, pack, squeezed, tar, tree, tunable, unified

R = release()
MODULES = f"lib/modules/{R}"
IMAGE = default_kernel().read_bytes()
CONFIG = default_kernel().with_name(f"config-{R}").read_bytes()
LISTS = {"modules.builtin": b"kernel/fs/ext4/ext4.ko\n",
         "modules.order": b"kernel/tunable.ko\nkernel/tunable_after.ko\n"}
CACHE = Path("cache/trapline")


def own_cache():
    return {"env": {**os.environ, "XDG_CACHE_HOME": str(CACHE.parent.resolve())}}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def ko(name, program=None):
    data = tunable(name).read_bytes()
    suffix = {None: "", "xz": ".xz", "zstd": ".zst", "gzip": ".gz"}[program]
    return {f"kernel/{name}.ko{suffix}": squeezed(program, data) if program else data}


def opened(kernel, *options, **more):
    """Opens the kernel and its modules, and boots nothing."""
    return trapline("triage", write("log", "nothing\n"), kernel, *options, **own_cache(), **more)


def not_opened(kernel, *options, saying):
    refused("triage", write("log", "nothing\n"), kernel, *options, saying=saying, **own_cache())


def ubuntu():
    return {
        f"linux-image-{R}_1.1+1_amd64.deb": {f"boot/vmlinuz-{R}": IMAGE},
        f"linux-modules-{R}_1.1_amd64.deb": {f"boot/config-{R}": CONFIG,
                                             **under(MODULES, LISTS | ko("tunable", "zstd"))},
        f"linux-modules-extra-{R}_1.1_amd64.deb": under(MODULES, ko("tunable_after", "zstd")),
        f"linux-headers-{R}_1.1_amd64.deb": {f"usr/src/linux-headers-{R}/Makefile": b"all:\n"},
    }


def debian():
    return {
        f"linux-image-{R}_7.2-1_amd64.deb": {"usr/share/doc/linux-image/copyright": b"GPL\n"},
        f"linux-binary-{R}_7.2-1_amd64.deb": {f"usr/{MODULES}/vmlinuz": IMAGE},
        f"linux-base-{R}_7.2-1_amd64.deb": under(f"usr/{MODULES}", {"config": CONFIG, **LISTS}),
        f"linux-modules-{R}_7.2-1_amd64.deb":
            under(f"usr/{MODULES}", ko("tunable", "xz") | ko("tunable_after", "xz")),
    }


def fedora():
    return {
        "kernel-core-6.12-1.fc41.x86_64.rpm": under(MODULES, {"vmlinuz": IMAGE, **LISTS}),
        "kernel-modules-core-6.12-1.fc41.x86_64.rpm": under(MODULES, ko("tunable", "xz")),
        "kernel-modules-extra-6.12-1.fc41.x86_64.rpm": under(MODULES, ko("tunable_after", "xz")),
    }


def arch():
    modules = ko("tunable", "zstd") | ko("tunable_after", "gzip")
    return {
        "linux-6.12.arch1-1-x86_64.pkg.tar.zst":
            under(f"usr/{MODULES}", {"vmlinuz": IMAGE, **LISTS, **modules}),
        "linux-headers-6.12.arch1-1-x86_64.pkg.tar.zst":
            {f"usr/{MODULES}/build/.config": CONFIG},
    }


def renamed():
    return dict(zip(("a.deb", "b.deb", "c.deb"), ubuntu().values()))


def pack_all(packages):
    return [pack(f"in/{name}", files) for name, files in packages.items()]


@rows({make.__name__: (make,) for make in (ubuntu, debian, fedora, arch, renamed)})
def test_any_package_finds_the_others(make):
    paths = pack_all(make())
    pack("in/hello_2_amd64.deb", {"usr/bin/hello": b"hello"})
    for path in *paths, "in":
        assert "without" not in opened(path, "--module", "tunable,tunable-after,ext4").stderr
    not_opened("in/hello_2_amd64.deb", saying=["no package there holds the vmlinuz"])


@rows({"top folder": ("kernel", {f"boot/vmlinuz-{R}": IMAGE}),
       "hard link": (".", {"boot/vmlinuz": IMAGE,
                           f"boot/vmlinuz-{R}": (tarfile.LNKTYPE, "./boot/vmlinuz")})})
def test_tar_file(folder, files):
    opened(write("k.tar", tar(under(folder, files | under(MODULES, ko("tunable"))))),
           "--module", "tunable")


def test_what_is_missing_is_named():
    image, modules, extra, _ = map(Path, pack_all(ubuntu()))
    write("nothing.prog", "getpid()\n")
    no_qemu = {"env": {**own_cache()["env"], "PATH": "/none"}, "status": 3}
    extra.write_bytes(extra.read_bytes()[:-400])
    not_opened(image, saying=[extra.name, "cut short"])
    extra.unlink()
    refused("run", "nothing.prog", image, **no_qemu,
            saying=["without 1 of its modules, such as tunable_after", "linux-modules-extra"])
    not_opened(image, "--module", "tunable_after", saying=["is part of this kernel"])
    alone = modules.rename(modules.name)
    refused("run", "nothing.prog", image, **no_qemu, saying=["without its modules"])
    not_opened(alone, saying=[f"vmlinuz of Linux {R}", "linux-binary"])


def test_builds_of_one_release_are_not_mixed():
    image = pack("in/linux-image-6.12_6.12-2_amd64.deb", {f"boot/vmlinuz-{R}": IMAGE})
    older = pack("in/linux-image-6.12_6.12-1_amd64.deb",
                 {f"boot/vmlinuz-{R}": IMAGE, **under(MODULES, ko("tunable"))})
    opened(older, "--module", "tunable")
    not_opened(image, "--module", "tunable", saying=["without modules"])
    not_opened("in", saying=["more than one kernel", "6.12-1", "6.12-2"])


def test_flavours_are_not_mixed():
    paths = pack_all(debian())
    pack("in/linux-binary-7.2-rt_7.2-1_amd64.deb", {"usr/lib/modules/7.2-rt/vmlinuz": b"other"})
    for path in paths:
        opened(path, "--module", "tunable")
    not_opened("in", saying=["more than one kernel"])


def test_package_writes_nothing_outside():
    write("k.tar", tar({f"{MODULES}/../../../../../../escaped.ko": b"x", "boot/vmlinuz-1": IMAGE}))
    opened("k.tar")
    assert not list(Path().rglob("escaped.ko"))


@rows({
    "Debian": (f"boot/vmlinuz-{R}", MODULES, ["", "boot"]),
    "Fedora": (f"usr/{MODULES}/vmlinuz", f"usr/{MODULES}", ["", f"usr/{MODULES}"]),
    "no usr": (f"{MODULES}/vmlinuz", MODULES, [""]),
    "modules alone": (f"{R}/vmlinuz", R, [R]),
    "Arch": ("boot/vmlinuz-linux", f"usr/{MODULES}", [""]),
    "unified": ("boot/efi/EFI/Linux/linux.efi", f"usr/{MODULES}", []),
})
def test_installed(image, modules, folders):
    root = tree("root", {image: unified(IMAGE) if image.endswith(".efi") else IMAGE,
                         **under(modules, ko("tunable", "xz"))})
    for path in image, *folders:
        opened(root / path, "--module", "tunable")
    write(root / modules / "config", CONFIG.replace(b"CONFIG_PCI=y", b""))
    not_opened(root / image, saying=["lacks CONFIG_PCI=y"])


def test_unified_image_boots():
    whole = unified(IMAGE)
    assert f"{R} boots under" in trapline("doctor", write("linux.efi", whole)).stdout
    not_opened(write("short.efi", whole[:1 << 20]), saying=["cut short"])


def read_lengths(*paths):
    """A program, and each read in it returns the length of one of these files of /sys/module."""
    return write("reads.prog", "".join(
        f"r{i} = openat(-100, &AUTO='/sys/module/{path}\\x00', 0, 0)\n"
        f'read(r{i}, &AUTO=""/64, 64)\n' for i, path in enumerate(paths)))


def lengths(said):
    return [int(length) - 1 for length in re.findall(r"^read\(.*# = (-?\d+)", said, re.MULTILINE)]


def with_tunables(more=()):
    names = ("tunable", "tunable_before", "tunable_picky", "tunable_after")
    files = {name: data for each in names for name, data in ko(each).items()}
    return tree("root", under(MODULES, {"vmlinuz": IMAGE, **files, **dict(more)}))


def test_parameters():
    program = read_lengths("tunable/parameters/top_level", "tunable/parameters/label",
                           "loop/parameters/max_part")
    done = trapline("run", program, default_kernel(), "--module", f"{tunable()},loop", "--append",
                    "tunable.top-level=12345 tunable.label='two words' loop.max_part=15 "
                    "tunable.lable=1")
    assert lengths(done.stdout) == [5, 9, 2], done.stdout
    assert 'no parameter "lable", and will ignore it; did you mean "label"' in done.stderr


@long
@rows({
    "the user's": ("tunable.top_level=high", ["tunable.ko will not load", "in --append"]),
    "loaded late": ("loop.max_part=many", ["loop.ko", "in --append"]),
})
def test_rejected_value(argument, saying):
    refused("fuzz", default_kernel(), "--module", tunable(), "--append", argument, "-N", 10,
            saying=saying)


@rows({
    "by reading the modules": ({}, "tunable"),
    "by modules.alias": long(({"modules.alias": b"alias tunable-helper-* tunable_before\n"},
                              "tunable")),
    "as a crash folder names them":
        long(({}, "tunable_before,tunable_picky,tunable,tunable_after")),
})
def test_soft_dependencies(more, names):
    done = trapline("run", read_lengths("tunable_after/initstate"), with_tunables(more),
                    "--module", names, "--append", "tunable.picky")
    assert lengths(done.stdout) == [len("live")]


@long
def test_soft_dependency_that_is_absent():
    (with_tunables() / MODULES / "kernel/tunable_before.ko").unlink()
    refused("run", read_lengths("tunable/initstate"), "root", "--module", "tunable", "--append",
            "tunable.picky", saying=["will not load with picky", "No such device or address"])


@long
def test_modversions():
    program, module = read_lengths("tunable/initstate"), tunable().read_bytes()
    other = module.replace(b"vermagic=6", b"vermagic=5")
    done = trapline("run", program, default_kernel(), "--module", write("a/tunable.ko", other))
    assert lengths(done.stdout) == [len("live")]
    for changed, saying in (
        (re.sub(b"(?s).{8}(?=module_layout\0)", bytes(8), other), "by its modversions"),
        (other.replace(b"__versions", b"__vanished"), "and this is"),
        (other.replace(b" SMP ", b" PMS "), "options that this one does not share"),
    ):
        refused("run", program, default_kernel(), "--module", write("a/tunable.ko", changed),
                saying=["was built for kernel 5", saying, "rebuild"])


@functools.cache
def kallsyms():
    with tempfile.TemporaryDirectory() as cache:
        trapline("doctor", default_kernel(), env={**os.environ, "XDG_CACHE_HOME": cache})
        return next(Path(cache).glob("trapline/symbols/*")).read_text()


def lcov(*options):
    return trapline("report", "--format", "lcov", *options, **own_cache()).stdout


@long
def test_vmlinux_that_is_kept_apart():
    vmlinux = debug_information("debug/vmlinux", kallsyms())
    result = fuzz(default_kernel(), "--vmlinux", vmlinux, "--focus", "pid.c", "-c", "getpid",
                  "-N", 5000, **own_cache())
    assert result["blocks"] > 0
    assert "DA:2,1" in lcov()
    shutil.rmtree(CACHE)
    assert "DA:2,1" in lcov()
    assert "A stand-in" in trapline("report", "--format", "html", **own_cache()).stdout

    shutil.rmtree(CACHE)
    packed = write("vmlinux.xz", squeezed("xz", vmlinux.read_bytes()))
    package = pack("dbg.deb", {f"usr/lib/debug/boot/vmlinux-{R}": vmlinux.read_bytes()})
    vmlinux.unlink()
    refused("report", "--format", "lcov", saying=["--vmlinux"], **own_cache())
    for path in packed, package:
        assert "DA:2,1" in lcov("--vmlinux", path)
        shutil.rmtree(CACHE)


def test_vmlinux_that_is_wrong():
    other = debug_information("other", build_id="ab" * 20)
    subprocess.run(["strip", "-o", "stripped", debug_information("right")], check=True)
    for path, saying in ((other, "build ids differ"), ("stripped", "no symbols"),
                         ("pid.c", "not a whole ELF"), ("none", "No such file"),
                         (pack("k.deb", {f"boot/vmlinuz-{R}": IMAGE}), "holds no vmlinux")):
        refused("fuzz", default_kernel(), "--vmlinux", path, saying=[saying], **own_cache())
    assert not list(CACHE.glob("vmlinux/*")) and not Path("trapline.out").exists()


def test_debug_package_beside_the_image():
    vmlinux = debug_information("vmlinux", kallsyms()).read_bytes()
    image = pack("in/kernel-core-1-1.x86_64.rpm", {f"{MODULES}/vmlinuz": IMAGE})
    debug = pack("in/kernel-debuginfo-1-1.x86_64.rpm",
                 {f"usr/lib/debug/{MODULES}/vmlinux": vmlinux})
    log = write("oops", "BUG: kernel NULL pointer dereference, address: 0000000000000000\n"
                        f"RIP: 0010:{GETPID}+0x0/0x20\n")
    for path in image, debug:
        assert "pid.c:2" in trapline("triage", log, path, status=1, **own_cache()).stdout


def test_debug_package_of_the_kernels_own_make():
    files = {"usr/src/debug/linux-upstream/vmlinux":
             debug_information("vmlinux", f"ffffffff81000100 T {GETPID}").read_bytes(),
             f"usr/{MODULES}/build/vmlinux": (tarfile.SYMTYPE, "../../../../src/debug")}
    image = pack("in/linux-upstream-1-1-x86_64.pkg.tar.zst", {f"usr/{MODULES}/vmlinuz": IMAGE})
    debug = pack("in/linux-upstream-debug-1-1-x86_64.pkg.tar.zst", files)
    log = write("oops", f"BUG: a\nRIP: 0010:{GETPID}+0x0/0x20\n")
    for kernel in [image], [default_kernel(), "--vmlinux", debug]:
        assert "pid.c:2" in trapline("triage", log, *kernel, status=1, **own_cache()).stdout


def test_triage_takes_a_vmlinux():
    vmlinux = debug_information("vmlinux", kallsyms())
    log = write("oops", "BUG: kernel NULL pointer dereference, address: 0000000000000000\n"
                        f"RIP: 0010:{GETPID}+0x0/0x20\n")
    assert "pid.c:2" in trapline("triage", log, default_kernel(), "--vmlinux", vmlinux, status=1,
                                 **own_cache()).stdout
    refused("triage", log, "--vmlinux", vmlinux, saying=["give that as KERNEL"])
    banner = write("banner", f"Linux version {R} (me) #1")
    subprocess.run(["objcopy", f"--add-section=.rodata={banner}", vmlinux], check=True)
    assert "pid.c:2" in trapline("triage", log, "--vmlinux", vmlinux, status=1).stdout


@long
def test_rebuild_during_a_run():
    files = {"arch/x86/boot/bzImage": IMAGE,
             "vmlinux": debug_information("whole", kallsyms()).read_bytes()}
    with open("said", "w") as said, background("fuzz", tree("build", files), "-c", "getpid",
                                               "--http", 0, stderr=said, **own_cache()) as process:
        wait_for_campaign(lambda state: state["corpus"])
        for name in files:
            write(f"build/{name}", b"")
        address = re.search(r"http://[\d.:]+", Path("said").read_text())[0]
        with urllib.request.urlopen(f"{address}/coverage.json") as page:
            assert b"pid.c" in page.read()
        process.terminate()
        assert process.wait() == 0
    assert f"FN:2,{GETPID}" in lcov()


@long
def test_cleaned_cache_keeps_the_campaign():
    loop = next(default_kernel().parents[1].rglob("loop.ko*"))
    package = pack("k.tar.zst", under(MODULES, {"vmlinuz": IMAGE, loop.name: loop.read_bytes()}))
    measures = []
    for _ in range(2):
        fuzz(package, "-c", "getpid", "-N", 10, **own_cache())
        measures.append(sql("SELECT * FROM measure"))
        shutil.rmtree(CACHE)
    assert measures[0] and measures[0] == measures[1]
    refused("report", "--format", "lcov", saying=["no vmlinux with DWARF"], **own_cache())


def drafts():
    return list(CACHE.rglob(".draft-*"))


def with_programs(**scripts):
    for name, script in scripts.items():
        write(f"bin/{name.replace('_', '-')}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    return {**own_cache()["env"], "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def test_fetch_of_a_split_kernel():
    """Like the real one, this apt-get removes every file that it finds among its lists."""
    pack_all(debian())
    depends = "".join(f"  Depends: linux-{part}-{R}\n"
                      for part in ("image", "base", "binary", "modules"))
    env = with_programs(apt_cache=f"echo '{depends}'", apt_get=(
        f'[ "$3" = update ] && exec find . -type f -delete\ncp "{Path.cwd()}/in/$4"_* .'))
    opened(trapline("kernel", "fetch", env=env).stdout.strip(), "--module", "tunable,ext4")
    assert not drafts()


@rows({name: (signal.Signals[name],) for name in ("SIGINT", "SIGKILL")})
def test_interrupted_fetch(number):
    stalling = with_programs(apt_get="touch part; while kill -0 $PPID; do sleep 0.1; done")
    with background("kernel", "fetch", env=stalling) as process:
        part = wait_until(lambda: next(CACHE.glob(".draft-*/**/part"), None))
        opened(pack("k.deb", {f"boot/vmlinuz-{R}": IMAGE}))
        assert part.exists(), "a live process has lost its draft"
        process.send_signal(number)
        process.wait()
    write(CACHE / "packages/.draft-before/boot/vmlinuz", "half")
    opened("k.deb")
    assert not drafts()


def test_cache_that_was_cleaned_of_files_only():
    opened(package := pack("k.deb", {f"boot/vmlinuz-{R}": IMAGE}))
    next(CACHE.rglob("vmlinuz-*")).unlink()
    opened(package)
    assert not drafts()


main(globals())
