"""The ways in which people save a kernel's log and pass it on. Each undoes to the same lines."""
import base64
import gzip
import json
import quopri
import struct
import textwrap
import zlib


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def prefixed(prefix, between=None):
    """In @prefix, {i} counts the lines and {t} is the kernel's time. @between is a service's."""
    def save(lines):
        return text((prefix + "{line}" + (f"\n{between}" if between and i % 3 == 0 else "")).format(
            i=i, t=f"{9 + i / 997:12.6f}", s=f"{i % 60:02}", line=line,
            level=("warn", "err", "alert")[i % 3]) for i, line in enumerate(lines))
    return save


def escaped(line):
    return line.replace("\\", "\\x5c").replace("\t", "\\x09")


def kmsg(lines):
    return text(f"4,{i},{i * 9},-,caller=T7;{escaped(line)}" + "\n SUBSYSTEM=pci" * (i % 5 == 0)
                for i, line in enumerate(lines))


def fragments(separator):
    return lambda lines: text(separator.join(
        f"{'6.12.0,' * (not at)}4,{i},9,-,ncfrag={at}/{len(line)};{line[at:at + 25]}"
        for at in range(0, len(line) or 1, 25)) for i, line in enumerate(map(escaped, lines)))


def entries(lines):
    for i, line in enumerate(lines):
        yield {"__CURSOR": f"s=1;i={i}", "MESSAGE": line, "_TRANSPORT": "kernel"}
        if i % 3 == 0:
            yield {"MESSAGE": "BUG: an app's {\nown}", "_TRANSPORT": "stdout"}


def journal_json(before="", as_bytes=False, **style):
    return lambda lines: text(before + json.dumps(
        {**entry, "MESSAGE": list(entry["MESSAGE"].encode())} if as_bytes else entry, **style)
        for entry in entries(lines))


def journal_export(lines):
    def field(name, value):
        if value.isprintable() and len(value) != 10:
            return f"{name}={value}\n".encode()
        return f"{name}\n".encode() + struct.pack("<Q", len(value)) + f"{value}\n".encode()
    return b"".join(b"".join(field(*each) for each in entry.items() if each[0] != "__CURSOR")
                    + b"\n" for entry in entries(lines))


def journal_verbose(lines):
    return "".join("Sat 2026-12-05 10:00:00.000001 UTC [s=1;i=2]\n" + text(
        f"    {name}={value}".replace("\n", "\n" + " " * 12) for name, value in entry.items())
        for entry in entries(lines))


def pstore(order):
    def save(lines):
        parts = [lines[max(0, end - 17):end] for end in range(len(lines), 0, -17)]
        return "".join(f"Panic#1 Part{number}\n" + FORMS["dmesg -r"](part)
                       for number, part in order(list(enumerate(parts, 1))))
    return save


def deflated(lines):
    stream = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return stream.compress(text(lines).encode()) + stream.flush()


def attached(data):
    return ("Content-Type: application/octet-stream\nContent-Transfer-Encoding:base64\n\n"
            + base64.encodebytes(data).decode())


SYSLOG = "Dec  5 10:00:{s} box "
FORMS = {
    "bare": text,
    "dmesg": prefixed("[{t}] "),
    "dmesg -r": prefixed("<4>[{t}] "),
    "dmesg -x -T": prefixed("kern  :{level:6}: [Sat Dec  5 10:00:{s} 2026] "),
    "caller ids": prefixed("[{t}][    T7] "),
    "syslog": prefixed(SYSLOG + "kernel: [{t}] ", SYSLOG + "app[7]: BUG: its own"),
    "busybox": prefixed(SYSLOG + "kern.{level} kernel: "),
    "RFC 3164": prefixed("<4>" + SYSLOG + "kernel: ", "<30>" + SYSLOG + "cron: hello"),
    "RFC 5424": prefixed("<4>1 2026-12-05T10:00:{s}.1+01:00 box kernel - - - "),
    "netconsole by syslog": prefixed("2026-12-05T10:00:{s}Z 10.0.0.2 "),
    "console of a service": prefixed(SYSLOG + "qemu[7]: ", SYSLOG + "app[8]: BUG: its own"),
    "short-full": prefixed("Sat 2026-12-05 10:00:{s} UTC box kernel: "),
    "short-unix": prefixed("17965000{s}.000001 box kernel: ", "17965000{s}.000002 box a[1]: b"),
    "short-monotonic": prefixed("[{t}] box kernel: ", "[{t}] box systemd[1]: Started a."),
    "short-delta": prefixed("[{t} <    0.000012 >] box kernel: "),
    "no host name": prefixed("Dec 05 10:00:{s} kernel: "),
    "tag alone": prefixed("kernel: "),
    "logcat": prefixed("12-05 10:00:{s}.001     0     0 W         : "),
    "kmsg": kmsg,
}

WHOLE_FILES = {
    "fragments": fragments(""),
    "fragments in lines": fragments("\n"),
    "json": journal_json(),
    "json-pretty": journal_json(indent="\t", separators=(",", " : ")),
    "json-seq": journal_json("\x1e"),
    "json-sse": journal_json("data: "),
    "json of bytes": journal_json(as_bytes=True),
    "dmesg --json, cut short": lambda lines: json.dumps(
        {"dmesg": [{"pri": 4, "time": 1.5, "msg": line} for line in [*lines, "cut"]]},
        indent=3).partition('cut"')[0],
    "docker": lambda lines: text(json.dumps({"log": f"[ 1.000000] {line}\r\n"}) for line in lines),
    "json of any key": lambda lines: text(json.dumps({"at": "noon", "text": f"[ 1.000000] {line}"})
                                          for line in lines),
    "json of one string": lambda lines: json.dumps({"message": "failed", "console": text(lines)}),
    "json of a list": lambda lines: json.dumps({"rows": lines}, indent=1),
    "newest first": lambda lines: FORMS["short-full"](lines[::-1]),
    "pstore compressed": lambda lines: deflated(lines[:99]) + deflated(lines[99:]),
    "pstore with zlib's header": lambda lines: zlib.compress(text(lines).encode()),
    "attached with gzip": lambda lines: attached(gzip.compress(text(lines).encode())),
    "export": journal_export,
    "verbose": journal_verbose,
    "pstore": pstore(list),
    "pstore in order": pstore(reversed),
    "pstore by name": pstore(lambda parts: sorted(parts, key=lambda part: str(part[0]))),
}


def each_line(prefix):
    return lambda log: prefixed(prefix)(log.splitlines())


PREFIXES = {
    "quoted": each_line("> > "),
    "indented": each_line("    "),
    "tab": each_line("\t"),
    "patch": each_line("+ * "),
    "grep -n": each_line("logs/vm.txt-{i}-"),
    "cat -n": each_line("{i:6}\t"),
    "CI": each_line("2026-12-05T10:00:{s}.1234567Z "),
    "minicom": each_line("[2026-12-05 10:00:{s}] "),
    "compose": each_line("vm-1  | "),
}


def mail(headers, encode):
    return lambda log: (f"Subject: WARNING: CPU: 0 PID: 1\nContent-Type: text/plain{headers}\n\n"
                        + encode(log))


def flowed(space):
    def encode(log):
        return text(f"{space}\n> ".join(textwrap.wrap(
            "> " + line.rstrip(), 60, expand_tabs=False, replace_whitespace=False,
            drop_whitespace=False, break_on_hyphens=False, break_long_words=False))
            for line in log.splitlines())
    return encode


def wrapped(quote):
    return lambda log: text(quote + piece for line in log.splitlines() for piece in textwrap.wrap(
        line, 72, break_long_words=False, break_on_hyphens=False))


ENCODINGS = {
    "CRLF": lambda log: log.replace("\n", "\r\n"),
    "colours": lambda log: "\033]0;a title\a" + log.replace("\n", "\033(B\033[m\r\r\n\033[1;31m"),
    "quoted-printable": mail("\nContent-Transfer-Encoding: quoted-printable",
                             lambda log: quopri.encodestring(log.encode()).decode()),
    "base64": mail("\nContent-Transfer-Encoding: base64",
                   lambda log: base64.encodebytes(log.encode()).decode() + "--part--\n"),
}

LAYERS = {
    **PREFIXES,
    **ENCODINGS,
    "cat -v": lambda log: log.replace("\n", "^[[0m^M\n"),
    "redrawn": lambda log: log.replace("\n", "\033[K\033[24;1H"),
    "progress": lambda log: log.replace("\n", "\nx\b\r"),
    "flowed": mail("; format=flowed; delsp=yes", flowed(" ")),
    "wrapped": wrapped(""),
    "wrapped and quoted": wrapped("> "),
    "80 columns": lambda log: text(line[at:at + 80].rstrip() for line in log.splitlines()
                                   for at in range(0, len(line), 80)),
}
