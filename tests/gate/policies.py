"""Policy files, the formats of a verdict, and `record`."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from gating import ACTOR, PORT, SAMPLES, STATUS, TRACERS, by, gate, main, need_root, says
from harness import ROOT, TRAPLINE, refused, rows, trapline, write

LOG = ["--from", SAMPLES / "attach-restart_syscall.log"]


@rows({
    "unknown key": ("# x\nalow: [read]", "p.yaml:2", 'did you mean "allow"'),
    "key's letter case": ("Allow: [read]", "p.yaml:1", 'did you mean "allow"'),
    "inner key": ("budgets:\n- calls: open\n  per_requests: 1", "p.yaml:3", '"per_request"'),
    "key twice": ("allow: [read]\nallow: [write]", "p.yaml:2", "twice"),
    "unknown call": ("allow:\n- read\n- open_at", "p.yaml:3", '"open_at"', 'did you mean "openat"'),
    "pattern": ("allow: [open*]", "p.yaml:1", '"open*"'),
    "bad member": ("budgets: [openat+open!<=1]", "p.yaml:1", '"openat+open!"'),
    "unknown family": ('allow: ["@opne"]', "p.yaml:1", 'did you mean "@open"'),
    "family without quotes": ("allow:\n- @open", "p.yaml:2", "in quotes"),
    "empty allowlist": ("allow: []", "p.yaml:1", "allow is empty"),
    "no value": ("allow:\nblock: true", "p.yaml:1", "allow is empty"),
    "budget with no rate": ("budgets: [{calls: open}]", "p.yaml:1", "per_request"),
    "negative budget": ("budgets: [open<=-1]", "p.yaml:1", "not a budget"),
    "unknown preset": ("extends: dryrun", "p.yaml:1", 'did you mean "dry-run"'),
    "extends itself": ("extends: p.yaml", "extend itself"),
    "missing file": ("allow_file: gone.txt", "p.yaml:1", "gone.txt"),
    "not a switch": ("block: maybe", "p.yaml:1", "true or false"),
    "bad status": ("expect_exit: 256", "p.yaml:1", "0 to 255"),
    "bad pattern": ("source:\n  files: x\n  patterns: ['(']", "p.yaml:3"),
    "title": ("My policy\nallow: [read]", "p.yaml:2", "needs a #"),
    "fence": ("```yaml\nallow: read\n```", "p.yaml:1", "fence"),
    "tabs": ("allow:\n\t- read", "p.yaml:2", "tabs"),
    "a plain list": ("read\nwrite", "--allow-file"),
    "empty": ("# nothing\n", "empty"),
    "two documents": ("allow: [read]\n---\nallow: [write]", "second document"),
    "Latin-1": (b"allow: [read]\n# caf\xe9\n", "p.yaml:2", "UTF-8"),
    "too deep": ("allow: " + "[" * 100000, "limit"),
    "too large": ("#" * 2_000_000, "limit"),
})
def test_bad_policy(text, *words):
    write("p.yaml", text)
    refused("gate", "-p", "p.yaml", "--served", 1, "--", "touch", "ran", saying=words)
    assert not Path("ran").exists()


@rows({"empty": ("\n# none\n", "empty"), "typo": ("read\n\nopen_at\n", "calls:3"),
       "title": ("Allowed calls\nread\n", "calls:1")})
def test_bad_allowlist(text, words):
    refused("gate", "--allow-file", write("calls", text), *LOG, saying=[words])
    refused("gate", "--allow-file", "absent", *LOG, saying=["absent"])


@rows({"allowlist": ("--allow-file", "# title\nCLOSE # why\n@exit\n"),
       "policy": ("-p", "# title\nallow:\n  - CLOSE # why\n  - '@exit'\n")})
def test_as_an_editor_saves_it(option, text):
    saved = "\ufeff" + text.replace("\n", "  \r\n\r\n")
    assert (gate(option, write("a", text), *LOG, expect="pass")
            == gate(option, write("b", saved), *LOG, expect="pass"))
    gate(option, write("c", saved.replace("CLOSE", "read")), *LOG, expect="fail")


def test_extends_and_paths():
    write("ci/calls.txt", "close\n")
    write("ci/base.yaml", "allow_file: calls.txt\nexpect_exit: 9\n")
    write("ci/p.yaml", "allow: exit_group\nextends: [base.yaml]\nexpect_exit: 0\n")
    says(gate("-p", "ci/p.yaml", *LOG, expect="inconclusive"), "allow", "pass")
    gate("-p", write("q.yaml", "extends: ci/base.yaml\nallow: '@all'"), "--", "sh", "-c", "exit 9",
         expect="pass")


def test_released_policy():
    """It has every key of the first format, and must be read by every later release."""
    result = gate("-p", ROOT / "tests/samples/policy-1/policy.yaml", "--served", 4,
                  "--from", SAMPLES / "f.log", expect="fail")
    assert {name: rule["verdict"] for name, rule in result["rules"].items()} == {
        "trace": "pass", "exit": "pass", "allow": "fail", "deny": "pass", "budget @open<=2": "pass",
        "budget write<=1.5+1/connection": "inconclusive", "exec": "pass", "writes": "fail",
        "unchanged unit x.service": "inconclusive", "unchanged /etc/x": "inconclusive",
        "changes": "pass", "source": "pass"}


def test_every_key_and_family_is_documented():
    manual = (ROOT / "docs/trapline-policy.5.scd").read_text().replace("\\_", "_")
    sources = "".join(path.read_text() for path in (ROOT / "src/gate").rglob("*.c"))
    keys = re.findall(r'\{ "(\w+)", (?:key_|read_|\.read)', sources)
    families = re.findall(r"^  (\w+):", (ROOT / "policies/families.yaml").read_text(), re.M)
    assert len(keys) > 30 and len(families) > 30
    assert [key for key in keys if f"*{key}*" not in manual] == []
    assert [name for name in families if not re.search(f"@{name}\\b", manual)] == []


NASTY = b"\x1b[2J\n::error::x\r\nok 9 # TODO <a&b>]]> %0A \xff\xef\xbf\xbf\xe2\x80\xa8\"'\\\xc3\xa9"


@rows(TRACERS)
def test_formats_keep_text_as_text(tracer):
    name = os.fsdecode(NASTY)
    shutil.copy("/bin/true", os.fsdecode(b"\n# TODO\xff"))

    def verdict(form):
        done = trapline("gate", *by(tracer), "--format", form, "--preset", "dry-run", "--deny-exec",
                        "*TODO*", "--unchanged", name, "--", "sh", "-c", ': >"$0"; ./?#* "$0"',
                        name,
                        status=1, env={"PATH": "/usr/bin", "TMPDIR": "/none"})
        assert not re.search("[\0-\t\v-\x1f\u2028\uffff\udc80-\udcff]", done.stdout), done.stdout
        return done.stdout

    failed = [rule for rule in json.loads(verdict("json"))["rules"] if rule["verdict"] == "fail"]
    assert len(failed) == 3 and all("<a&b>]]> %0A" in rule["detail"] for rule in failed)
    assert all("é" in rule["detail"] for rule in failed)
    assert len(ElementTree.fromstring(verdict("junit")).findall(".//failure")) == 3
    assert not re.search("^(::|ok)", verdict("text"), re.M)
    assert [line[:14] for line in verdict("github").splitlines()] == [
        *["::error title="] * 3, "verdict: fail"]
    assert "%250A" in verdict("github")
    proved = subprocess.run(["prove", "--exec", "cat", write("t.tap", verdict("tap"))],
                            capture_output=True, text=True)
    assert "Failed 3/8 subtests" in proved.stdout and "Parse errors" not in proved.stdout, proved


@rows({"pass": ("pass", "true", None), "fail": ("fail", "false", "failure"),
       "inconclusive": ("inconclusive", "absent", "error")})
def test_only_a_pass_is_green(verdict, command, element):
    def run(form):
        done = trapline("gate", "--format", form, "-o", "out", "--", command,
                        status=STATUS[verdict])
        assert done.stdout == "" and done.stderr.endswith(f"verdict: {verdict}\n")
        return Path("out").read_text()
    run("tap")
    assert (subprocess.run(["prove", "-e", "cat", "out"], capture_output=True).returncode == 0) == (
        not element)
    tags = {each.tag for each in ElementTree.fromstring(run("junit")).iter()}
    assert tags & {"failure", "error"} == {element} - {None}
    assert ("::error " in run("github")) == bool(element)


def test_source_annotation():
    write("a,b.sh", "\nrm -rf /\n")
    write("p.yaml", "source: {files: '*.sh', patterns: rm}")
    assert trapline("gate", "--format", "github", "-p", "p.yaml", *LOG,
                    status=1).stdout.startswith("::error file=a%2Cb.sh,line=2,title=")


def test_output_that_cannot_be_written():
    refused("gate", "-o", "absent/out", "--", "touch", "ran", status=3, saying=["absent/out"])
    assert not Path("ran").exists()
    refused("gate", "-o", "/dev/full", "--", "true", status=3, saying=["No space"])


@rows(TRACERS)
def test_record(tracer):
    policy = trapline("record", *by(tracer), "--", ACTOR, "other-entries").stdout
    assert re.search(r'- "@open" +# open, openat\n', policy) and "- syscall_0x3e8\n" in policy
    gate("-p", write("p.yaml", policy), "--", ACTOR, "other-entries", expect="pass")
    gate("-p", "p.yaml", "--", ACTOR, "some-fail", expect="fail")


def test_record_needs_a_good_run():
    write("p.yaml", "allow: [read]\n")
    refused("record", "-o", "p.yaml", "--", "false", status=1, saying=["--expect-exit"])
    refused("record", "-o", "p.yaml", "--from", SAMPLES / "exec-tracer-killed.log", status=3,
            saying=["cut short"])
    assert Path("p.yaml").read_text() == "allow: [read]\n"
    trapline("record", "-o", "p.yaml", "--expect-exit", 1, "--", "sh", "-c", "\nexit 1")
    gate("-p", "p.yaml", "--", "sh", "-c", "exit 1", expect="pass")


@rows({
    "block": ("# é\nallow:\n    - read # why\n\nblock: no",
              '# é\nallow:\n    - read # why\n    - "@exit"           # exit_group\n    - close\n\n'
              "block: no"),
    "CRLF, no last newline": ("allow:\r\n- '@exit'", "allow:\r\n- '@exit'\r\n- close\r\n"),
    "brackets": ("{deny_exec: é, allow: [close, ]} # x\n",
                 '{deny_exec: é, allow: [close, "@exit", ]} # x\n'),
    "one name": ("allow: close\n", 'allow: ["close", "@exit"]\n'),
    "no list yet": ("allow_file: calls\n", "allow_file: calls\nallow:\n  - close\n"),
    "budgets": ("allow: '@all'\nbudgets:\n- close<=1 # a\n"
                "- {calls: close, per_request: 0.5}\n- open<=1",
                "allow: '@all'\nbudgets:\n- \"close<=2\" # a\n- {calls: close, per_request: 2}\n"
                "- open<=1"),
})
def test_merge(before, after):
    write("calls", "exit_group\n")
    write("p.yaml", before)
    for _ in range(2):
        trapline("record", "--merge", "-o", "p.yaml", "--served", 1, "--no-sockets", *LOG)
        assert Path("p.yaml").read_bytes().decode() == after


def test_merge_goes_by_the_policy():
    write("p.yaml", "allow: [read]\nexpect_exit: 1\n")
    trapline("record", "--merge", "-o", "p.yaml", "--", "false")
    gate("-p", "p.yaml", "--", "false", expect="pass")
    refused("record", "--merge", "-o", write("p.yaml", "deny: close"), *LOG,
            saying=["denies close"])
    refused("record", "-o", "absent/p.yaml", "--", "touch", "ran", status=3, saying=["absent"])
    assert not Path("ran").exists()


def test_merge_refuses_a_bad_policy():
    write("p.yaml", "alow: [read]")
    refused("record", "--merge", "-o", "p.yaml", "--", "touch", "ran", saying=["p.yaml:1"])
    assert Path("p.yaml").read_text() == "alow: [read]" and not Path("ran").exists()


@rows({
    "nginx": (["nginx/run"], 0, "50 calls for 50 served requests"),
    "nginx with one more open": (["nginx/run", "gzip_static always;"], 1, "50 over the ceiling"),
    "honest installer": (["installer/run", "honest"], 0, "pass  unchanged nftables"),
    "careless installer": (["installer/run", "careless"], 1, "FAIL  exec", "FAIL  changes",
                           "FAIL  unchanged nftables", "FAIL  unchanged /"),
    "installer that refuses": (["installer/run", "refusal"], 0, "exited with 1"),
})
def test_example(command, status, *words):
    if "nginx" in command[0]:
        need_root("nginx's workers in this test's namespace")
    done = subprocess.run([ROOT / "examples" / command[0], *command[1:]], capture_output=True,
                          text=True, env={**os.environ, "TRAPLINE": TRAPLINE, "PORT": str(PORT)})
    assert done.returncode == status and all(each in done.stdout for each in words), done


main(globals())
