"""What a maintainer gets of a crash: the mail, the debugger, the trace, and one bug as one."""
import email
import email.policy
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import (PRACTICE, ROOT, background, default_kernel, fuzz, long, main, practice,
                     refused, release, report, rows, trapline, write)

MAINTAINER = """#!/usr/bin/perl
print((grep { $_ eq "--nol" } @ARGV) ? "keeper\\@example.org\\n" : "list\\@example.org\\n")
    if $ARGV[-1] eq "practice.c";
"""


def crash_of(*answers, kernel=None, options=()):
    seeds = write("seeds.prog", "# program\n".join(
        (PRACTICE / f"answers/{name}.prog").read_text() for name in answers))
    crashes = fuzz(kernel or default_kernel(), *practice(), "--seeds", seeds, "-c", "getpid", "-N",
                   100, *options, status=1)["crashes"]
    return Path(crashes[-1]["dir"])


def mail(folder, *options):
    done = trapline("report", folder, "--format", "mail", *options)
    return email.message_from_string(done.stdout, policy=email.policy.strict), done.stderr


def make_tree():
    for name, text in {"MAINTAINERS": "", "practice.c": "",
                       "scripts/get_maintainer.pl": MAINTAINER}.items():
        write(f"linux/{name}", text)
    image = write("linux/arch/x86/boot/bzImage", default_kernel().read_bytes())
    shutil.copy(default_kernel().with_name(f"config-{release()}"), "linux/.config")
    git = ["git", "-C", "linux", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Add a desk"], check=True)
    return image.parents[3]


def test_mail_names_a_file_that_it_cannot_read():
    folder = Path(shutil.copytree(ROOT / "tests/samples/crash-4", "crash"))
    write("crash/report", "BUG: one\rtwo\r")
    assert re.search("lacks a file: .*report: .* CR", mail(folder)[1])


def debugged(folder, *commands):
    with background("repro", folder, "--gdb", 0) as process:
        command = process.stdout.readline().split()
        orders = [word for command in (*commands, "kill") for word in ("-ex", command)]
        shown = subprocess.run([*command, "-batch", "-nx", *orders], capture_output=True, text=True)
        assert process.wait(60) == 1, shown
    return shown.stdout


def test_mail_trace_and_debugger():
    folder = crash_of("stale-read", kernel=make_tree())
    message, said = mail(folder)
    assert (message["To"], message["Cc"], said) == ("keeper@example.org", "list@example.org", "")
    assert message["Subject"] == "[BUG] heap: use-after-free Read in practice_glance"
    for words in (release(), '("Add a desk")', "Instruction: practice_glance",
                  "CONFIG_KASAN", "int main(void)", "\nCONFIG_SLUB=y\n", "repro.c crashed 0 of 3",
                  "practice_stick (include/linux/slab.h:"):
        assert words in message.get_payload(), words

    # A stranger's folder cannot have a script run, or add a header.
    shutil.copytree("linux", "theirs")
    setup = json.loads((folder / "guest.json").read_text())
    write(folder / "guest.json", json.dumps({**setup, "tree": os.path.abspath("theirs")}))
    title = (folder / "title").read_text()
    write(folder / "title", title + "Bcc: other@example.org\n")
    message, said = mail(folder)
    assert not message["To"] and not message["Bcc"] and "--source" in said
    write(folder / "title", title)
    assert mail(folder, "--source", "theirs")[0]["To"] == "keeper@example.org"
    refused("report", "trapline.out", "--format", "mail", saying=["one folder of a campaign's"])

    traced = trapline("repro", folder, "--trace", status=1).stdout
    assert traced.startswith("ioctl$PRACTICE_GLANCE went through:\n"), traced
    assert re.search(r"mutex_lock\n +practice_glance\S* \[practice\]\n\ncrash: ", traced), traced
    shown = debugged(folder, "info symbol $pc", "print desk->has_sticker", "print settings[72]")
    assert re.search(r"^practice_glance\S* \+ ", shown, re.M) and "= 66051" in shown, shown


@long
@rows({"oops": ("divide", "$pc", "practice_lines"), "warning": ("warning", "$pc", "practice_erase"),
       "copy": ("long-copy", "*(void **)$sp", "practice_first_tabs")})
def test_debugger_stops_at_the_fault(answer, place, function):
    shown = debugged(crash_of(answer), f"info symbol {place}")
    assert re.search(rf"^{function}\S* \+ \d+ in section .text", shown, re.M), shown


@long
def test_one_bug_under_two_titles():
    crash_of("overflow", "divide")
    crash_of("overflow", options=["--checks", "none", "--append", "slub_debug=FZPU"])
    assert {crash["title"]: crash["same_bug_as"] for crash in report()["crashes"]} == {
        "heap: out-of-bounds Write in practice_write": None,
        "divide error in practice_lines": None,
        "slab corruption: Redzone overwritten in practice_free_text":
            "heap: out-of-bounds Write in practice_write"}
    assert "  the same bug as: heap: out-of" in trapline("report").stdout
    assert "; the same bug as: heap: out-of" in trapline("report", "--format", "html").stdout
    text = next(Path("trapline.out/crashes").glob("slab-*/report")).read_text()
    assert text.count("\nObject   ") == 2 and "more rows of bytes" in text, text


main(globals())
