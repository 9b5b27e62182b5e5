"""tools/check-includes, on small made-up trees."""
import subprocess
import sys

from harness import ROOT, main, rows, write

# Each file, and what it includes.
CLEAN = {
    "cli/main.c": ['"fuzz/corpus/corpus.h"', '"base/text.h"', "<stdio.h>"],
    "fuzz/corpus/corpus.h": ['"fuzz/schedule/queue.h"', '"arch/arch.h"'],
    "fuzz/corpus/signal.h": [],
    "fuzz/schedule/queue.h": ['"base/text.h"'],
    "fuzz/schedule/queue.c": ['"queue.h"'],
    "watch/watch.h": [],
    "focus/focus.h": [],
    "guest/agent.c": ['"wire/shared.h"', '"arch/arch.h"', '"base/autoclose.h"'],
    "arch/arch.h": [],
    "arch/x86/calls.c": ['"arch/arch.h"', '"arch/x86/calls.h"'],
    "arch/x86/calls.h": [],
    "wire/shared.h": [],
    "base/autoclose.h": [],
    "base/text.h": [],
}


def check(files):
    for name, includes in files.items():
        write(f"src/{name}", "/* A file. */\n" + "".join(f"#include {each}\n" for each in includes))
    return subprocess.run([sys.executable, ROOT / "tools/check-includes"], capture_output=True,
                          text=True)


def test_clean_tree_passes():
    done = check(CLEAN)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", ""), done


UP = "src/base/text.h:2: base may not include watch/watch.h"


@rows({
    "points up": ({"base/text.h": ['"watch/watch.h"']}, UP),
    "points up, in angle brackets": ({"base/text.h": ["<watch/watch.h>"]}, UP),
    "points up, by a relative path": ({"base/text.h": ['"../watch/watch.h"']}, UP),
    "within one layer": ({"watch/watch.h": ['"focus/focus.h"']},
                         "watch may not include focus/focus.h"),
    "a circle of headers": ({"base/a.h": ['"base/b.h"'], "base/b.h": ['"base/a.h"']},
                            "a circle", "base/a.h includes base/b.h", "base/b.h includes base/a.h"),
    "a circle of sub-folders": ({"fuzz/schedule/queue.c": ['"fuzz/corpus/signal.h"']}, "a circle",
                                "src/fuzz/schedule/queue.c:2: fuzz/schedule includes fuzz/corpus",
                                "fuzz/corpus includes fuzz/schedule"),
    "a host header in the guest": ({"guest/agent.c": ['"base/text.h"']},
                                   "src/guest/agent.c:2: guest may include only"),
    "x86 from outside": ({"cli/main.c": ['"arch/x86/calls.h"']},
                         "src/cli/main.c:2: only src/arch may include arch/x86/calls.h"),
    "a folder with no layer": ({"new/new.c": ['"base/text.h"']}, "new has no row in LAYERS"),
})
def test_fails(changes, *words):
    done = check(CLEAN | changes)
    assert done.returncode == 1 and all(each in done.stderr for each in words), done


def test_empty_tree_fails():
    done = check({})
    assert done.returncode == 1 and "no includes to check" in done.stderr, done


main(globals())
