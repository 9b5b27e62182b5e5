"""One headless Chromium for a test program, driven over its own pipe, so with no driver."""
import atexit
import functools
import json
import os
import select
import shutil
import subprocess
import tempfile

from harness import DEADLINE, Skip, wait_until

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe", "--window-size=1280,600"]
COMPLAINTS = {"Log.entryAdded", "Runtime.exceptionThrown", "Page.javascriptDialogOpening"}


class Browser:
    def __init__(self, program):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # It reads descriptor 3, and writes 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, cwd="/")
        self.unread, self.events, self.session, self.last_id = b"", [], {}, 0
        atexit.register(self.close)
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", flatten=True, **target)
        for domain in ("Log", "Network", "Page", "Runtime"):
            self.ask(f"{domain}.enable")

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], DEADLINE)[0], "Chromium hangs"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def ask(self, method, **parameters):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            self.events.append(message)
        assert "result" in message, message
        return message["result"]

    def run(self, script):
        answer = self.ask("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def open(self, url):
        self.run("window.isOld = true")
        self.events.clear()
        self.ask("Page.navigate", url=url)
        wait_until(lambda: self.run("!window.isOld && document.readyState == 'complete'"))

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)")

    def rows(self, card):
        return self.run(f"[...document.querySelectorAll('#{card} tbody tr')]"
                        ".map(row => [...row.cells].map(cell => cell.textContent))")

    def click(self, selector):
        self.run(f"document.querySelector({selector!r}).click()")

    def type(self, selector, text):
        self.run(f"document.querySelector({selector!r}).select()")
        self.ask("Input.insertText", text=text)

    def requests(self):
        urls = {event["params"]["request"]["url"] for event in self.events
                if event.get("method") == "Network.requestWillBeSent"}
        return {url for url in urls if not url.startswith("data:")}

    def complaints(self):
        return [event for event in self.events if event.get("method") in COMPLAINTS]


@functools.cache
def browser():
    if not (program := shutil.which("chromium")):
        raise Skip("chromium is not installed")
    return Browser(program)
