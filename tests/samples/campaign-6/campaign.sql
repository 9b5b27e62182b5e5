-- A campaign of format 6. It stands for what users have stored: never change it.
PRAGMA application_id = 1953653104;
PRAGMA user_version = 6;
CREATE TABLE programs (text TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL, found INTEGER NOT NULL);
INSERT INTO programs VALUES ('pipe2(&(0x7f0000000000), 0x0)
', 1, 2), ('pipe2(&(0x7f0000000000), 0x0)
pipe2(&(0x7f0000000000), 0x800)
', 1, 39);
CREATE TABLE measure (kernel_digest TEXT NOT NULL, coverage TEXT NOT NULL);
INSERT INTO measure VALUES ('0123456789012345678901234567890123456789', 'emulator');
CREATE TABLE edges (edge INTEGER PRIMARY KEY);
INSERT INTO edges VALUES (4096), (17592186048544), (268435456);
CREATE TABLE blocks (location INTEGER PRIMARY KEY, address INTEGER NOT NULL, function TEXT, module TEXT);
INSERT INTO blocks VALUES (4096, 0xffffffff81001000, 'do_pipe2', NULL),
  (4128, 0xffffffff81001020, 'do_pipe2', NULL),
  (268435456, 0xffffffffc0000000, 'pen_ioctl', 'pen');
CREATE TABLE crashes (title TEXT NOT NULL UNIQUE, folder TEXT NOT NULL, count INTEGER NOT NULL);
INSERT INTO crashes VALUES
  ('WARNING in pen_ioctl', 'crashes/warning-in-pen_ioctl-69dd90', 1),
  ('WARNING in do_pipe2', 'crashes/warning-in-do_pipe2-162d0b', 1),
  ('ioctl$PEN wrote outside its buffer', 'crashes/ioctl-pen-wrote-outside-its-buffer-8b649b', 1);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started_at INTEGER NOT NULL, kernel TEXT, accel TEXT,
  coverage TEXT, seconds REAL, seconds_to_first_program REAL, programs INTEGER, calls INTEGER,
  calls_succeeded INTEGER, syscalls_succeeded INTEGER, guest_restarts INTEGER, waiting REAL);
INSERT INTO runs VALUES (1, 1798265599, '6.12.0', 'tcg', 'emulator', 30, 5, 60, 300, 200, 2, 1, 0.04),
  (2, 1798275599, '6.12.0', 'tcg', 'emulator', 10, 5, 20, 120, 100, 2, 0, 0.04);
CREATE TABLE progress (run INTEGER NOT NULL REFERENCES runs, seconds REAL NOT NULL,
  programs INTEGER NOT NULL, blocks INTEGER NOT NULL);
INSERT INTO progress VALUES (1, 5, 0, 0), (1, 30, 60, 2), (2, 5, 0, 2);
CREATE TABLE outcomes (call TEXT NOT NULL, error INTEGER NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (call, error)) WITHOUT ROWID;
INSERT INTO outcomes VALUES ('pipe2', 0, 240), ('pipe2', 14, 20), ('pipe2', 22, 60),
  ('acct', 1, 3), ('write$new_dummy', 0, 9), ('write$new_vlan', 0, 46), ('write$netdev', 0, 1);
CREATE TABLE binaries (module TEXT, path TEXT NOT NULL, digest TEXT NOT NULL,
  built_at INTEGER NOT NULL, copy BLOB);
INSERT INTO binaries VALUES
  (NULL, '/nonexistent/bzImage', '1111111111111111111111111111111111111111', 1798260000, NULL),
  ('pen', '/nonexistent/pen.ko', '2222222222222222222222222222222222222222', 1798260000, NULL);
CREATE TABLE sections (location INTEGER PRIMARY KEY, size INTEGER NOT NULL, module TEXT NOT NULL,
  name TEXT NOT NULL);
INSERT INTO sections VALUES (268435456, 208, 'pen', '.text');
CREATE TABLE aim (text TEXT NOT NULL);
INSERT INTO aim VALUES ('3333333333333333333333333333333333333333');
CREATE TABLE focus (location INTEGER PRIMARY KEY, size INTEGER NOT NULL, function TEXT NOT NULL,
  module TEXT, weight INTEGER NOT NULL, points INTEGER NOT NULL);
INSERT INTO focus VALUES (268435488, 32, 'pen_fill', 'pen', 10, 0);
CREATE TABLE watches (number INTEGER PRIMARY KEY, text TEXT NOT NULL, caps TEXT);
CREATE TABLE states (id INTEGER PRIMARY KEY, signal INTEGER NOT NULL UNIQUE, watch INTEGER NOT NULL,
  field INTEGER NOT NULL, kind INTEGER NOT NULL, text TEXT, source INTEGER NOT NULL,
  target INTEGER NOT NULL, program INTEGER);
CREATE INDEX states_by_kind ON states (kind, watch);
CREATE TABLE costs (program INTEGER PRIMARY KEY, cost REAL NOT NULL);
INSERT INTO costs VALUES (1, 0.5), (2, 1.25);
CREATE TABLE conditions (name TEXT NOT NULL UNIQUE, value TEXT, digest TEXT);
INSERT INTO conditions VALUES ('the kernel', '6.12.0', '1111111111111111111111111111111111111111'),
  ('module pen', NULL, '2222222222222222222222222222222222222222'),
  ('the set of the kernel''s modules that the calls need', NULL,
   'da39a3ee5e6b4b0d3255bfef95601890afd80709'),
  ('--sandbox', 'nobody', NULL), ('--arch', '64', NULL);
CREATE TABLE pending (text TEXT NOT NULL UNIQUE);
INSERT INTO pending VALUES ('getppid()
');
CREATE TABLE acks (call TEXT NOT NULL, error INTEGER NOT NULL, reason TEXT NOT NULL,
  count INTEGER NOT NULL, PRIMARY KEY (call, error, reason)) WITHOUT ROWID;
INSERT INTO acks VALUES ('write$new_dummy', 0, '', 2), ('write$new_dummy', 17, '', 7),
  ('write$new_vlan', -1, '', 20), ('write$new_vlan', 19, '', 15),
  ('write$new_vlan', 22, 'link not specified', 10),
  ('write$new_vlan', 34, 'Attribute failed policy validation', 1), ('write$netdev', -1, '', 1);
CREATE TABLE modules (name TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL);
INSERT INTO modules VALUES ('pen', 1);
CREATE TABLE functions (location INTEGER PRIMARY KEY, size INTEGER NOT NULL, name TEXT NOT NULL,
  module TEXT NOT NULL);
INSERT INTO functions VALUES (268435456, 32, 'pen_ioctl', 'pen'), (268435488, 32, 'pen_fill', 'pen'),
  (268435520, 96, 'pen_empty', 'pen'), (268435616, 32, 'pen_probe', 'pen'),
  (268435648, 16, 'pen_empty', 'pen');
CREATE TABLE callers (caller INTEGER NOT NULL, callee INTEGER NOT NULL,
  PRIMARY KEY (caller, callee)) WITHOUT ROWID;
INSERT INTO callers VALUES (268435456, 268435488), (268435488, 268435520), (268435520, 268435648),
  (268435648, 268435520);
CREATE TABLE seen_blocks (location INTEGER PRIMARY KEY, address INTEGER NOT NULL, function TEXT,
  module TEXT, in_stack INTEGER NOT NULL);
INSERT INTO seen_blocks VALUES (268435461, 0xffffffffc0000005, 'pen_ioctl', 'pen', 1),
  (268435616, 0xffffffffc00000a0, 'pen_probe', 'pen', 0);
CREATE TABLE patch (file TEXT NOT NULL, line INTEGER NOT NULL, path TEXT, module TEXT,
  applied INTEGER NOT NULL, PRIMARY KEY (file, line)) WITHOUT ROWID;
INSERT INTO patch VALUES ('lid.c', 3, NULL, NULL, 1), ('pen.c', 7, '/nonexistent/pen.c', 'pen', 1);
CREATE TABLE learned (driver TEXT NOT NULL UNIQUE, description TEXT NOT NULL);
INSERT INTO learned VALUES ('pen', 'resource fd_pen_dev[fd]
');
CREATE TABLE last_crashes (title TEXT NOT NULL UNIQUE, was_hit INTEGER, on_base INTEGER,
  base_note TEXT);
INSERT INTO last_crashes VALUES ('WARNING in pen_ioctl', 1, 1, NULL),
  ('WARNING in do_pipe2', 1, NULL, 'it has no reproducer'),
  ('ioctl$PEN wrote outside its buffer', 0, 0, NULL);
