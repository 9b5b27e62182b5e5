"""Makes packages, unified images and debug information of the default kernel."""
import functools
import io
import os
import re
import struct
import subprocess
import tarfile
import tempfile
from pathlib import Path

from harness import ROOT, built_modules, default_kernel, write

GETPID = "__x64_sys_getpid"
SPEC = """Name: part
Version: 1
Release: 1
Summary: part
License: MIT
AutoReqProv: no
%define __os_install_post %nil
%define _build_id_links none
%define _binary_payload w1.zstdio
%description
%install
cp -a "$TREE/." %buildroot
%files
/*
"""


def run(*argv, **options):
    return subprocess.run(list(map(str, argv)), check=True, capture_output=True, **options).stdout


def squeezed(program, data):
    return run(program, "-1", "-c", input=data)


def tunable(name="tunable"):
    return built_modules(ROOT / "tests/modules/tunable", "tunable") / f"{name}.ko"


def tar(files):
    """A link's content is its type and its target."""
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (entry.type, entry.linkname), content = content, b""
            entry.size, entry.mtime = len(content), 1_000_000_000
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def tree(folder, files):
    for name, content in files.items():
        write(Path(folder, name), content)
    return Path(folder)


def deb(path, files, scratch):
    control = b"Package: part\nVersion: 1\nArchitecture: all\n"
    run("dpkg-deb", "-Zgzip", "-z1", "-b", tree(scratch, {**files, "DEBIAN/control": control}),
        path)


def rpm(path, files, scratch):
    spec = write(f"{scratch}/part.spec", SPEC)
    run("env", f"TREE={tree(f'{scratch}/tree', files)}", "rpmbuild", "-bb", "--define",
        f"_topdir {scratch}", spec)
    write(path, next(Path(scratch).glob("RPMS/*/*.rpm")).read_bytes())


def pack(path, files):
    """A package of the format that its name says."""
    write(path, b"")
    # rpmbuild cannot take a path with spaces.
    with tempfile.TemporaryDirectory() as scratch:
        if path.endswith("deb"):
            deb(path, files, scratch)
        elif path.endswith(".rpm"):
            rpm(path, files, scratch)
        else:
            write(path, squeezed("zstd", tar({".PKGINFO": b"pkgname = part\n", **files})))
    return path


def unified(image):
    """As systemd's stub has it, but for the stub's own code."""
    sections = {b".osrel": b"ID=test\n", b".cmdline": b"quiet", b".linux": image, b".initrd": b"0"}
    table, body = b"", b""
    for name, data in sections.items():
        padded = data + bytes(-len(data) % 512)
        table += struct.pack("<8s4I16x", name, len(data), len(body), len(padded), 1024 + len(body))
        body += padded
    head = b"MZ" + bytes(58) + struct.pack("<I4s2H12x2H240x", 64, b"PE", 0x8664, 4, 240, 0)
    return (head + table).ljust(1024, b"\0") + body


@functools.cache
def booted_elf():
    image = default_kernel().read_bytes()
    offset, size = struct.unpack_from("<II", image, 0x248)
    start = (image[0x1f1] + 1) * 512 + offset
    return run("zstd", "-d", input=image[start:start + size - 4])


def debug_information(path, kallsyms="", build_id=None):
    """What `objcopy --only-keep-debug` would leave of a vmlinux with these symbols.

    Its DWARF has one function, GETPID, which is on line 2 of pid.c.
    """
    facts = run("readelf", "-SWn", write("booted.elf", booted_elf())).decode(errors="replace")
    start, size = (int(number, 16) for number in
                   re.search(r" \.text +\w+ +(\w+) \w+ (\w+)", facts).groups())
    symbols = {name: int(address, 16) - start for address, name in
               re.findall(r"^(f\w+) [tTW] (?!__pfx|_[se]text)(\w+)$", kallsyms, re.MULTILINE)}
    lines = ['.file 1 "pid.c"', "_stext:"]
    for name, offset in sorted(symbols.items(), key=lambda symbol: symbol[1]):
        if offset >= size or name.endswith("sys_getpid") and name != GETPID:
            continue
        lines += [f".org {offset}", f"{name}:"]
        if name == GETPID:
            lines += [f".type {name}, @function", f".size {name}, 32", ".loc 1 2", "nop"]
    lines += [f".org {size}", "_etext:"]
    os.utime(write("pid.c", "/* A stand-in for the source. */\nlong getpid(void);\n"), (0, 0))
    run("as", "--gdwarf-5", "-o", "vmlinux.o", write("vmlinux.s", "\n".join(lines) + "\n"))
    build_id = build_id or re.search(r"Build ID: (\w+)", facts)[1]
    run("ld", f"-Ttext={start:#x}", f"--build-id=0x{build_id}", "-o", "vmlinux.all", "vmlinux.o")
    run("objcopy", "--only-keep-debug", "vmlinux.all", write(path, b""))
    return Path(path)
