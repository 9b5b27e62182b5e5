"""Stand-ins for the programs that trapline starts."""
import os
import shutil
from pathlib import Path

from harness import write


def with_program(name, text):
    """An environment in which this script has the program's place."""
    write(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
    return {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def counting_guests():
    """An environment for guests_started()."""
    return with_program("qemu-system-x86_64", f"""
        case "$*" in *-incoming*) echo restore;; *-initrd*) echo boot; esac >>starts
        exec {shutil.which("qemu-system-x86_64")} "$@" """)


def guests_started():
    """Since the last call: "boot" or "restore" for each."""
    starts = Path("starts").read_text().split()
    Path("starts").unlink()
    return starts
