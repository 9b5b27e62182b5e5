"""--focus on the stock kernel, which has only symbols, and on a module, which has DWARF too."""
from pathlib import Path

from harness import (PRACTICE, default_kernel, fuzz, long, main, practice, refused, report, rows,
                     write)

# These reach practice_save, and neither practice_undo nor a planted fault. Only code that has been
# through triage counts as reached, so the number of calls leaves room for that.
CALLS = ["-c", "openat$practice,ioctl$PRACTICE_ADD,ioctl$PRACTICE_SAVE", "-N", 20000]
PATCH = """\
--- a/practice.c
+++ b/practice.c
@@ -1,2 +1,3 @@
 \tnote->saved_size = note->size;
+\tnote->saved_used = note->used;
 \treturn 0;
@@ -11,2 +12,2 @@
-\tif (!note->saved)
+\tif (!note->saved_size)
 \t\treturn -ENODATA;
"""


def test_by_name_file_and_patch_in_one_campaign():
    options = [default_kernel(), *practice(), *CALLS]
    named = fuzz(*options, "--focus", "practice_sav?", "--focus", "tcp_send_rcvq")
    assert named["focus"] == report()["focus"] and named["focus"]["blocks"] > 0
    assert named["edges"] > named["blocks"]
    assert (named["focus"]["functions"], named["focus"]["unreached"]) == (2, ["tcp_send_rcvq"])

    filed = fuzz(*options, "--focus", f"{PRACTICE}/practice.c:5")
    unreached = filed["focus"]["unreached"]
    assert "practice_undo" in unreached and "practice_save" not in unreached
    assert filed["focus"]["functions"] > 20 and filed["corpus"] >= named["corpus"] > 0

    patched = fuzz(*options, "--focus", write("my change.patch", PATCH.replace("\n", "\r\n")))
    assert (patched["focus"]["functions"], patched["focus"]["unreached"]) == (2, ["practice_undo"])
    assert patched["corpus"] >= filed["corpus"]


@rows({
    "unknown function": long(("tcp_send_rcvg", ['did you mean "tcp_send_rcvq"?', "inlined"])),
    "no DWARF": long(("net/ipv4/tcp.c", ["need DWARF", "CONFIG_DEBUG_INFO_DWARF5=y"])),
    "misfit": long(("misfit.patch", ["misfit.patch: line 3: the patch does not fit", "rebase"])),
    "weight": ("tcp_*:0", ["from 1 to 1000"]),
})
def test_refused_before_fuzzing(focus, words):
    write("misfit.patch", PATCH.replace("note->", "other->"))
    refused("fuzz", default_kernel(), *practice(), *CALLS, "--focus", focus, saying=words)
    assert not Path("trapline.out/campaign.db").exists() or report()["programs"] == 0


main(globals())
