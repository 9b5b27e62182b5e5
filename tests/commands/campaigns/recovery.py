"""A campaign outlives the loss of its folder, and a guest that cannot start."""
import contextlib
import json
import os
import shutil
import signal
from pathlib import Path

from harness import (FIRE, background, children, default_kernel, faulty, long, main, programs,
                     refused, report, wait_for_campaign, wait_until, write)

QEMU = "qemu-system-x86_64"


@contextlib.contextmanager
def campaign(*options):
    """One whose QEMU refuses to start while there is a file called broken."""
    write(f"bin/{QEMU}", '#!/bin/sh\n[ -e "$BROKEN" ] && echo "out of memory" >&2 && exit 1\n'
          f'exec {shutil.which(QEMU)} "$@"\n').chmod(0o755)
    environment = {**os.environ, "BROKEN": str(Path("broken").resolve()),
                   "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    with open("log", "w") as log, background("fuzz", default_kernel(), "--json", "--no-repro", "-c",
                                             "pipe2", *options, stderr=log,
                                             env=environment) as process:
        yield process


def wait_for_words(words):
    wait_until(lambda: words in Path("log").read_text())


def crashing():
    return [*faulty(), "--seeds", write("seed", FIRE)]


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_deleted_folder_is_made_again():
    with campaign(*crashing()) as process:
        wait_for_campaign(lambda state: state["corpus"] and state["crashes"] and state["seconds"])
        seconds = report()["seconds"]
        wait_for_campaign(lambda state: state["seconds"] > seconds)
        corpus, crashes = programs(), files_in("trapline.out/crashes")
        Path("trapline.out").rename("moved")
        shutil.rmtree("moved")
        wait_for_words("made again")
        refused("fuzz", default_kernel(), status=3, saying=["in use by another trapline"])
        process.terminate()
        assert process.wait() == 1
    assert corpus <= programs() and files_in("trapline.out/crashes") == crashes


@long
def test_folder_that_cannot_be_made_again():
    with campaign("-w", "above/out") as process:
        wait_for_campaign(lambda state: state["corpus"], "above/out")
        process.send_signal(signal.SIGSTOP)
        shutil.rmtree("above")
        write("above", "a file")
        process.send_signal(signal.SIGCONT)
        assert json.loads(process.communicate()[0])["corpus"] and process.returncode == 3
    assert "cannot be made again: Not a directory" in Path("log").read_text()


@long
def test_one_guest_that_cannot_start():
    with campaign("-j2", "--memory", "256M") as process:
        wait_for_campaign(lambda state: state["programs"] > 100)
        wait_until(lambda: len(children(process.pid)) == 2)
        write("broken", "")
        os.kill(children(process.pid)[0], signal.SIGKILL)
        wait_for_words("a guest cannot start")
        before = report()["programs"]
        wait_for_campaign(lambda state: state["programs"] > before + 100)
        Path("broken").unlink()
        wait_for_words("that guest has started now")
        process.terminate()
        assert process.wait() == 0


def test_no_guest_can_start():
    with campaign() as process:
        wait_for_campaign(lambda state: state["programs"])
        write("broken", "")
        os.kill(children(process.pid)[0], signal.SIGKILL)
        wait_for_words("a guest cannot start")
        process.terminate()
        assert json.loads(process.communicate()[0])["programs"] and process.returncode == 3
    assert "no guest can start" in Path("log").read_text()


@long
def test_a_later_failure_hides_no_crash():
    with campaign(*crashing()) as process:
        wait_for_campaign(lambda state: state["crashes"] and state["programs"] > 1000)
        write("broken", "")
        os.kill(children(process.pid)[0], signal.SIGKILL)
        assert json.loads(process.communicate()[0])["crashes"] and process.returncode == 1
    assert "no guest can start" in Path("log").read_text()


main(globals())
