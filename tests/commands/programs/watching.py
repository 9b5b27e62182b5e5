"""What watches read in a guest, seen through `trapline run --watch`."""
import re
import shutil
from pathlib import Path

from harness import ROOT, default_kernel, long, main, modules, refused, rows, trapline, write

OPEN = "r0 = openat$watched(AUTO, &AUTO='/dev/watched\\x00', AUTO)\n"
ENGINE = "((struct engine *)part)"


def watched():
    shutil.copytree(modules(), "driver", dirs_exist_ok=True)
    return ["--module", Path("driver/watched.ko").resolve(),
            "--catalog", ROOT / "tests/modules/watched.txt"]


def ask(command, *arguments):
    return f"ioctl$WATCHED_{command}({', '.join(['r0', 'AUTO', *map(str, arguments)])})\n"


def run(programs, watches, *options):
    """For each call of each program, what was read: "enter FUNCTION VALUE VALUE"."""
    text = "".join(f"# program {number}\n{program}" for number, program in enumerate(programs, 1))
    done = trapline("run", write("test.prog", text), default_kernel(), *options,
                    *(f"--watch={watch}" for watch in watches))
    seen = []
    for part in done.stdout.split("\n\n"):
        seen.append([])
        for line in part.splitlines():
            if found := re.match(r"#   (\w+ \w+): (.*)", line):
                seen[-1][-1].append(" ".join([found[1], *re.findall(r" = ([^,]+)", found[2])]))
            elif not line.startswith("#"):
                seen[-1].append([])
    return seen, done


def test_values():
    fields = ["amount", "part->offset", f"{ENGINE}->gear", f"{ENGINE}->idle", f"{ENGINE}->valve",
              f"{ENGINE}->trim", f"{ENGINE}->serial & 0xff00000000"]
    (turn, link, spill, descend, deep, repeat, apart), done = run(
        [OPEN + ask("TURN", 5),
         OPEN + "".join(ask("LINK", link) for link in (1, 2, 3, 0)),
         OPEN + ask("SPILL"),
         OPEN + ask("DESCEND", 2),
         OPEN + ask("DESCEND", 20),
         OPEN + ask("REPEAT", 100),
         OPEN + ask("DESCEND", 0).replace("\n", " (async)\n") + ask("SPILL")],
        ["watched_turn:" + ",".join(fields), "watched_link:part->next->offset,part->offset",
         "watched_spill:a,f,g,part->offset,part->next->next->offset", "watched_descend:depth"],
        *watched())

    assert turn == [[], ["enter watched_turn 5 -3 GEAR_PARKED 1 0 0 0x4400000000",
                         "leave watched_turn 5 -3 GEAR_HIGH 1 5 -5 0x4400000000"]]
    # NULL, a good pointer, a poisoned one and an unmapped one.
    assert link[1:] == [[f"enter watched_link {before} -3", f"leave watched_link {after} -3"]
                        for before, after in (("absent", 77), (77, "absent"), ("absent", "absent"),
                                              ("absent", "absent"))]
    spilled = [f"{end} watched_spill 1 6 7 77 absent" for end in ("enter", "leave")]
    assert spill[1] == spilled
    assert descend[1] == [*(f"enter watched_descend {depth}" for depth in (2, 1, 0)),
                          *(f"leave watched_descend {depth}" for depth in (0, 1, 2))]
    # Levels past the limit are not read, and the others keep their own arguments.
    assert deep[1] == [*(f"enter watched_descend {depth}" for depth in range(20, 12, -1)),
                       *(f"leave watched_descend {depth}" for depth in range(13, 21))]
    # A function in a loop leaves room for the others.
    names = [line.split()[1] for line in repeat[1]]
    assert names == ["watched_descend"] * 32 + ["watched_turn"] * 2
    assert apart[1:] == [["enter watched_descend 0", "leave watched_descend 0"], spilled]
    trapline("fuzz", "--dry-run", "--seeds", write("again.prog", done.stdout), *watched()[2:])


def test_tcp_set_outlasts_workers():
    repair = ("r0 = socket$tcp6(AUTO, AUTO, AUTO)\n"
              "setsockopt$TCP_REPAIR(r0, AUTO, AUTO, &AUTO=1, AUTO)\n"
              "setsockopt$TCP_REPAIR_QUEUE(r0, AUTO, AUTO, &AUTO=2, AUTO)\n")
    (first, _, again), _ = run([repair, "close_range(0, -1, 0)\numask(0x3f)\n", repair], ["tcp"])
    assert first == again == [
        [], ["enter tcp_setsockopt TCP_CLOSE 0 0 0 0", "leave tcp_setsockopt TCP_CLOSE 0 0 1 0"],
        ["enter tcp_setsockopt TCP_CLOSE 0 0 1 0", "leave tcp_setsockopt TCP_CLOSE 0 0 1 2"]]


@long
def test_probes_add_no_coverage():
    _, done = run([OPEN + (ask("SPILL") + ask("HIDE", 1)) * 9], ["watched_spill:g,part->offset"],
                  "--coverage", "emulator", *watched())
    probed, plain = (min(map(int, re.findall(rf"= {result}, (\d+) edges", done.stdout)))
                     for result in (105, 1))
    assert probed < plain + 10  # the probes' own code has over 100


@rows({
    "blacklisted": long(("watched_hide:secret", ["cannot watch watched_hide", "calls it"])),
    "auto": ("auto", ["trapline fuzz --watch auto"]),
})
def test_refused(watch, saying):
    refused("run", write("test.prog", OPEN), default_kernel(), "--watch", watch, *watched(),
            saying=saying)


main(globals())
