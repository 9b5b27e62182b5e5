"""Both ways to install the last commit, and then its use by an ordinary user with no checkout."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, SOUND_CALLS, Skip, default_kernel, main, rows, write


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def with_meson(root):
    run("meson", "setup", "build", "--prefix", "/usr", "-Dtests=false", cwd="clone")
    run("meson", "install", "-C", "clone/build", "--destdir", root)


def with_a_package(root):
    run("make", "-C", "clone", "deb")
    run("dpkg-deb", "-x", next(Path("clone/build/deb").glob("trapline_*.deb")), root)


def typed_into_zsh(line, **place):
    """The line once its last word is completed. Only a terminal gives zsh its completion."""
    script = """zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath+=(usr/share/zsh/*(/:a)); autoload compinit; compinit -uD'
        zpty -w shell "$1"$'\\t\\C-aprint -l \\C-e $((6*7))'
        zpty -r shell seen '*42*'; print -r -- $seen"""
    return run("zsh", "-fc", script, "zsh", line, timeout=60, **place).split()


@rows({"meson": (with_meson,), "deb": (with_a_package,)})
def test_install(install):
    with tempfile.TemporaryDirectory() as root:
        run("git", "clone", "-q", ROOT.as_uri(), "clone")
        install(root)
        shutil.rmtree("clone")
        os.chmod(root, 0o777)
        user = {"user": 65534, "group": 65534, "extra_groups": []} if not os.geteuid() else {}
        path = f"{root}/usr/bin:/usr/bin:/bin"
        place = {"cwd": root, "env": {"HOME": root, "PATH": path}, **user}
        kernel = shutil.copy(default_kernel(), root)

        assert run("trapline", "--version", **place).startswith("trapline 0.")
        assert "blocks" in run("trapline", "fuzz", kernel, SOUND_CALLS, "-N", "2000", **place)
        run("trapline", "gate", "--preset", "dry-run", "--deny", "mount", "--", "true", **place)
        assert len(list(Path(root).glob("usr/share/man/man?/trapline*"))) == 3
        write(f"{root}/knob.h",
              "struct knob { int a[3]; };\n#define KNOB _IOW('k', 1, struct knob)\n")
        write(f"{root}/knob.txt", "include <knob.h>\n"
              "ioctl$KNOB(fd const[AT_FDCWD], cmd const[KNOB])\n")
        run("trapline-update-consts", "knob.txt", **place)
        assert "0x400c6b01" in run("trapline", "fuzz", "--dry-run", "--catalog", "knob.txt",
                                   "-c", "ioctl$KNOB", **place)
        completions = run("bash", "-c", """. usr/share/bash-completion/completions/trapline
            COMP_WORDS=(trapline fuzz --sy) COMP_CWORD=2; _trapline trapline --sy fuzz
            echo ${COMPREPLY[*]}
            COMP_WORDS=(trapline list io); _trapline trapline io list; echo ${COMPREPLY[*]}""",
                          **place)
        assert completions.split() == ["--sync", "ioctls"]
        assert "--sync" in typed_into_zsh("trapline fuzz --sy", **place)


def test_build_with_no_static_libc():
    """For a later x86-64 too, as on RHEL."""
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        raise Skip("this processor is older than x86-64-v3")
    compiler = write("bin/cc", f"""#!/bin/sh
        case "$*" in *-static*) echo "cannot find -lc" >&2; exit 1; esac
        exec {shutil.which("cc")} "$@" """)
    compiler.chmod(0o755)
    shared_only = {**os.environ, "PATH": f"{compiler.parent}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as build:
        for command in (["meson", "setup", build, ROOT, "-Dtests=false",
                         "-Dc_args=-march=x86-64-v3"], ["ninja", "-C", build, "trapline"]):
            subprocess.run(command, env=shared_only, check=True, stdout=subprocess.DEVNULL)
        assert "libc.so" in subprocess.check_output(["ldd", f"{build}/src/guest/agent"], text=True)
        result = subprocess.check_output([f"{build}/trapline", "fuzz", default_kernel(), "--json",
                                          "-g", "pipes", SOUND_CALLS, "-N", "5000"])
    assert json.loads(result)["blocks"] > 1000


main(globals())
