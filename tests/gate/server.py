"""server.py PORT BEHAVIOUR: an HTTP server that opens files, and answers well or badly."""
import os
import socket
import sys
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
port, behaviour = int(sys.argv[1]), sys.argv[2]


def open_files(count):
    for _ in range(count):
        os.close(libc.syscall(SYS_OPEN, b"/dev/null", 0) if behaviour == "plain open"
                 else os.open("/dev/null", os.O_RDONLY))


def serve(listener, numbers):
    for number in numbers:
        connection, _ = listener.accept()
        connection.recv(4096)
        open_files({"late": 1, "varying": 1 + number // 20}.get(behaviour, 4))
        if behaviour != "drop a quarter" or number % 4:
            connection.sendall(REPLIES.get(behaviour, OK))
        connection.close()
        if behaviour == "late" and number == 19:
            time.sleep(0.1)
            open_files(1)


listener = socket.create_server(("127.0.0.1", port))
if behaviour == "replace worker":
    for requests in (5, 1000):
        if not (worker := os.fork()):
            print(os.getpid(), flush=True)
            serve(listener, range(requests))
            os._exit(0)
        os.waitpid(worker, 0)
else:
    print(os.getpid(), flush=True)
    serve(listener, range(10**6))
