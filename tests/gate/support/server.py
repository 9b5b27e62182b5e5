"""server.py PORT BEHAVIOUR: an HTTP server that opens files, and answers well or badly.

PORT may be the name of a UNIX socket. With TWICE set, each request opens twice as many,
and with COLD, the first ten do.
"""
import os
import signal
import socket
import sys
import threading
import time
from ctypes import CDLL

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"
HINT = b"HTTP/1.1 103 Early Hints\r\n\r\n"
REPLIES = {
    "103 alone": HINT,
    "103 then 200": HINT + OK,
    "500": b"HTTP/1.1 500 Oops\r\nContent-Length: 0\r\n\r\n",
    "redirect": b"HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 0\r\n\r\n",
    "2000": b"HTTP/1.1 2000 OK\r\nContent-Length: 0\r\n\r\n",
    "status in body": b"HTTP/1.1 500 Oops\r\nContent-Length: %d\r\n\r\n%s" % (len(OK), OK),
    "short body": OK[:-1],
    "short head": b"HTTP/1.1 200 OK\r\n",
    "trailer": b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nA: b\r\n\r\n",
}
SYS_OPEN = 2
libc = CDLL(None)
port, behaviour = sys.argv[1:3]


def open_files(count):
    for _ in range(count):
        os.close(libc.syscall(SYS_OPEN, b"/dev/null", 0) if behaviour == "plain open"
                 else os.open("/dev/null", os.O_RDONLY))


def end(how):
    if how.startswith("SIG"):
        os.kill(os.getpid(), signal.Signals[how])
    os._exit(int(how))


def every(seconds, work):
    def loop():
        while not time.sleep(seconds):
            work()
    threading.Thread(target=loop, daemon=True).start()


def store():
    with open("data", "w") as data:
        os.fsync(data)


def answer(connection, number):
    connection.recv(4096)
    each = {"late": 1, "lazy": 1, "compiling": 1, "ticking": 1,
            "varying": 1 + number % 7 // 6}.get(behaviour, 4)
    twice = "TWICE" in os.environ or ("COLD" in os.environ and number < 10)
    open_files(2 * each if twice else each)
    if behaviour.startswith("stores"):
        store()
    if behaviour == "lazy" and not number:
        open_files(30)
    if behaviour == "compiling" and number < 100:
        open_files(number % 3 + (number % 7 == 0))
    if behaviour == "one 500" and number == 7:
        connection.sendall(REPLIES["500"])
    elif behaviour != "drop a quarter" or number % 4:
        connection.sendall(REPLIES.get(behaviour, OK))


def serve(listener, numbers):
    for number in numbers:
        with listener.accept()[0] as connection:
            answer(connection, number)
        if behaviour == "late" and number == 19:
            time.sleep(0.1)
            open_files(1)
        if behaviour == "helper aborts" and number == 3:
            os.waitpid(os.fork() or end("SIGABRT"), 0)
        if behaviour == "helper fails" and number == 3:
            os.waitpid(os.fork() or end("1"), 0)


if behaviour == "slow start":
    time.sleep(1)
listener = (socket.create_server(("127.0.0.1", int(port))) if port.isdigit()
            else socket.create_server(port.replace("@", "\0"), family=socket.AF_UNIX))
if behaviour == "daemon" and os.fork():
    os._exit(0)
if behaviour == "syncs once":
    store()
if behaviour in ("ticking", "stores and ticks"):
    every(0.05, lambda: open_files(1))
if behaviour == "timer":
    every(6, os.times)
if behaviour == "replace worker" or behaviour.startswith("worker ends by "):
    for requests in (5, 1000):
        if not (worker := os.fork()):
            print(os.getpid(), flush=True)
            serve(listener, range(requests))
            end(behaviour.split()[-1] if "by" in behaviour else "0")
        os.waitpid(worker, 0)
else:
    print(os.getpid(), flush=True)
    serve(listener, range(20 if behaviour.startswith("ends by ") else 10**6))
    end(behaviour.split()[-1])
