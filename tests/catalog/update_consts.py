#!/usr/bin/env python3
"""tools/update-consts, as the author of a driver would use it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = Path(__file__).resolve().parents[2] / "tools" / "update-consts"
HEADER = """\
#define KNOB_SET _IOW('k', 1, int)
struct knob { char __user *name; };
#define KNOB_GET _IOR('k', 2, struct knob)
#define KNOB_NEGATIVE -2
enum { KNOB_OFF, KNOB_ON, knob_limit };
"""

# A description, and the constants that it must yield.
FOUND: dict[str, tuple[str, dict[str, int]]] = {
    "call": ("ioctl$set(fd fd, cmd const[KNOB_SET])", {"KNOB_SET": 0x40046B01, "__NR_ioctl": 16}),
    "pseudo-call": ("syz_knob(a int32[KNOB_OFF:KNOB_ON])", {"KNOB_OFF": 0, "KNOB_ON": 1}),
    "negative": ("resource knob[int32]: KNOB_NEGATIVE", {"KNOB_NEGATIVE": 2**64 - 2}),
    "define": ("define TWICE knob_limit * 2 # a comment", {"TWICE": 4}),
    "nested flags": ('a = KNOB_ON, b\nb = 4\nc = "KNOB_OFF"', {"KNOB_ON": 1}),
    "struct": ("s {\n\tN len[M, int8]\n\tM array[int8, KNOB_ON]\n} [size[knob_limit]]",
               {"KNOB_ON": 1, "knob_limit": 2}),
    "template": ("type t[V, T] array[T, V]\ntype u t[knob_limit, fd]", {"knob_limit": 2}),
    "built-in template": ("type u result_of_size[knob_limit]", {"knob_limit": 2}),
    "built-in constant": ("a = AT_FDCWD, KNOB_ON", {"KNOB_ON": 1}),
    "user pointer": ("a = KNOB_GET", {"KNOB_GET": 0x80086B02}),
    "uapi prefix": ("include <uapi/linux/fcntl.h>\na = O_RDWR", {"O_RDWR": 2}),
}

# A description, and what the error must say.
REFUSED = {
    "unknown constant": ("\na = KNOB_OF", "knob.txt:3: no included header defines KNOB_OF"),
    "unknown call": ("opne()", "knob.txt:2: no included header defines __NR_opne"),
    "missing header": ("include <absent.h>", "absent.h"),
    "unclosed call": ("read(fd fd", "knob.txt:2: the line ends too soon"),
}


class UpdateConsts(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.description = Path(folder.name, "knob.txt")
        self.constants = Path(folder.name, "knob.txt.const")
        Path(folder.name, "knob.h").write_text(HEADER)

    def run_tool(self, text: str, *options: str) -> "subprocess.CompletedProcess[str]":
        self.description.write_text(f"include <knob.h>\n{text}\n")
        return subprocess.run([sys.executable, str(TOOL), *options, str(self.description)],
                              capture_output=True, text=True)

    def test_found(self) -> None:
        for name, (text, values) in FOUND.items():
            with self.subTest(name):
                self.assertEqual(self.run_tool(text).stderr, "")
                self.assertEqual(self.constants.read_text().splitlines()[1:],
                                 ["arches = amd64", *(f"{k} = {v}" for k, v in values.items())])

    def test_refused(self) -> None:
        for name, (text, message) in REFUSED.items():
            with self.subTest(name):
                result = self.run_tool(text)
                self.assertEqual(result.returncode, 2)
                self.assertIn(message, result.stderr)
                self.assertFalse(self.constants.exists())

    def test_folder_with_a_file_from_windows(self) -> None:
        self.description.write_bytes(b"\xef\xbb\xbfinclude <knob.h>\r\na = KNOB_ON\r\n")
        subprocess.run([sys.executable, str(TOOL), str(self.description.parent)], check=True)
        self.assertIn("KNOB_ON = 1", self.constants.read_text())

    def test_check(self) -> None:
        self.run_tool("a = KNOB_ON")
        self.assertEqual(self.run_tool("a = KNOB_ON", "--check").returncode, 0)
        self.assertEqual(self.run_tool("a = KNOB_OFF", "--check").returncode, 1)
        self.assertNotIn("KNOB_OFF", self.constants.read_text())


if __name__ == "__main__":
    unittest.main()
