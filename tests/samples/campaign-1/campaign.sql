-- A campaign of format 1. It stands for what users have stored: never change it.
PRAGMA application_id = 1953653104;
PRAGMA user_version = 1;
CREATE TABLE programs (text TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL, found INTEGER NOT NULL);
INSERT INTO programs VALUES ('pipe2(&(0x7f0000000000), 0x0)
', 1, 2), ('r0 = openat$faulty(0xffffffffffffff9c, &(0x7f0000000018)=''/dev/faulty\x00'', 0x2)
ioctl$FAULTY_ARM(r0, 0x4605, 0x3)
', 1, 1);
CREATE TABLE measure (kernel_digest TEXT NOT NULL, coverage TEXT NOT NULL);
INSERT INTO measure VALUES ('0123456789012345678901234567890123456789', 'emulator');
CREATE TABLE edges (edge INTEGER PRIMARY KEY);
INSERT INTO edges VALUES (4096), (17592186048544), (17729691779088);
CREATE TABLE blocks (location INTEGER PRIMARY KEY, address INTEGER NOT NULL, function TEXT, module TEXT);
INSERT INTO blocks VALUES (4096, 0xffffffff81001000, 'do_pipe2', NULL),
  (4128, 0xffffffff81001020, 'do_pipe2', NULL),
  (67108880, 0xffffffffc0000010, 'faulty_ioctl', 'faulty');
CREATE TABLE crashes (title TEXT NOT NULL UNIQUE, folder TEXT NOT NULL, count INTEGER NOT NULL);
INSERT INTO crashes VALUES ('WARNING in faulty_warn', 'crashes/warning-in-faulty_warn-2b7dca', 1);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started_at INTEGER NOT NULL, kernel TEXT, accel TEXT,
  coverage TEXT, seconds REAL, seconds_to_first_program REAL, programs INTEGER, calls INTEGER,
  calls_succeeded INTEGER, syscalls_succeeded INTEGER, guest_restarts INTEGER, waiting REAL);
INSERT INTO runs VALUES (1, 1798265599, '6.12.0', 'tcg', 'emulator', 5.7, 5.2, 69, 507, 496, 3, 1, 0.04);
CREATE TABLE progress (run INTEGER NOT NULL REFERENCES runs, seconds REAL NOT NULL,
  programs INTEGER NOT NULL, blocks INTEGER NOT NULL);
INSERT INTO progress VALUES (1, 5.2, 0, 0), (1, 5.7, 69, 3);
