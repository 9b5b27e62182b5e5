"""A second monitor on trapline's QEMU, for tests that look into a guest or hold it."""
import contextlib
import json
import socket
from pathlib import Path

from harness import wait_until

MONITOR = ["--qemu-args", "-qmp unix:monitor,server=on,wait=off"]


@contextlib.contextmanager
def monitor():
    """Gives a function that runs one of QEMU's human commands, and returns what it printed."""
    wait_until(Path("monitor").exists)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect("monitor")
        stream = connection.makefile("rw")

        def execute(command, **arguments):
            print(json.dumps({"execute": command, "arguments": arguments}), file=stream, flush=True)
            replies = map(json.loads, stream)
            return next((reply["return"] for reply in replies if "return" in reply), None)

        execute("qmp_capabilities")
        yield lambda line: execute("human-monitor-command", **{"command-line": line})
