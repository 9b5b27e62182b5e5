PRAGMA application_id = 1953653104;PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE aim (text TEXT NOT NULL);
CREATE TABLE binaries (module TEXT, path TEXT NOT NULL, digest TEXT NOT NULL,
  built_at INTEGER NOT NULL, copy BLOB);
INSERT INTO "binaries" VALUES(NULL,'/nonexistent/bzImage','1111111111111111111111111111111111111111',1798260000,NULL);
INSERT INTO "binaries" VALUES('faulty','/nonexistent/faulty.ko','2222222222222222222222222222222222222222',1798260000,NULL);
CREATE TABLE blocks (location INTEGER PRIMARY KEY, address INTEGER NOT NULL, function TEXT, module TEXT);
INSERT INTO "blocks" VALUES(4096,-2130702336,'do_pipe2',NULL);
INSERT INTO "blocks" VALUES(4128,-2130702304,'do_pipe2',NULL);
INSERT INTO "blocks" VALUES(268435472,-1073741808,'faulty_ioctl','faulty');
CREATE TABLE crashes (title TEXT NOT NULL UNIQUE, folder TEXT NOT NULL, count INTEGER NOT NULL);
INSERT INTO "crashes" VALUES('WARNING in faulty_warn','crashes/warning-in-faulty_warn-2b7dca',1200);
INSERT INTO "crashes" VALUES('kernel panic: planted','crashes/kernel-panic-planted-9d1f3e',1);
CREATE TABLE edges (edge INTEGER PRIMARY KEY);
INSERT INTO "edges" VALUES(4096);
INSERT INTO "edges" VALUES(17592186048544);
INSERT INTO "edges" VALUES(17729893105680);
CREATE TABLE focus (location INTEGER PRIMARY KEY, size INTEGER NOT NULL,  function TEXT NOT NULL, module TEXT, weight INTEGER NOT NULL,  points INTEGER NOT NULL);
INSERT INTO "focus" VALUES(4096,64,'do_pipe2',NULL,10,9);
INSERT INTO "focus" VALUES(9000,10,'tcp_thing_0',NULL,10,5);
INSERT INTO "focus" VALUES(9010,10,'tcp_thing_1',NULL,10,5);
INSERT INTO "focus" VALUES(9020,10,'tcp_thing_2',NULL,10,5);
INSERT INTO "focus" VALUES(9030,10,'tcp_thing_3',NULL,10,5);
INSERT INTO "focus" VALUES(268435472,9,'faulty_ioctl','faulty',50,3);
CREATE TABLE measure (kernel_digest TEXT NOT NULL, coverage TEXT NOT NULL);
INSERT INTO "measure" VALUES('0123456789012345678901234567890123456789','kcov');
CREATE TABLE outcomes (call TEXT NOT NULL, error INTEGER NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (call, error)) WITHOUT ROWID;
INSERT INTO "outcomes" VALUES('ioctl$FAULTY_FIRE',11,40);
INSERT INTO "outcomes" VALUES('openat$faulty',0,60);
INSERT INTO "outcomes" VALUES('pipe2',0,240);
INSERT INTO "outcomes" VALUES('pipe2',14,20);
INSERT INTO "outcomes" VALUES('pipe2',22,60);
CREATE TABLE programs (text TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL, found INTEGER NOT NULL);
INSERT INTO "programs" VALUES('pipe2(&(0x7f0000000000), 0x0)
',1,2);
CREATE TABLE progress (run INTEGER NOT NULL REFERENCES runs, seconds REAL NOT NULL,
  programs INTEGER NOT NULL, blocks INTEGER NOT NULL);
INSERT INTO "progress" VALUES(1,5.0,0,0);
INSERT INTO "progress" VALUES(1,30.0,60,2);
INSERT INTO "progress" VALUES(2,5.0,0,2);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started_at INTEGER NOT NULL, kernel TEXT, accel TEXT,
  coverage TEXT, seconds REAL, seconds_to_first_program REAL, programs INTEGER, calls INTEGER,
  calls_succeeded INTEGER, syscalls_succeeded INTEGER, guest_restarts INTEGER, waiting REAL);
INSERT INTO "runs" VALUES(1,1798265599,'6.12.0','tcg','emulator',30.0,5.0,60,300,200,2,1,0.04);
INSERT INTO "runs" VALUES(2,1798275599,'6.12.0','tcg','emulator',10.0,5.0,20,120,100,2,1200,0.04);
CREATE TABLE sections (location INTEGER PRIMARY KEY, size INTEGER NOT NULL, module TEXT NOT NULL,
  name TEXT NOT NULL);
INSERT INTO "sections" VALUES(268435456,400,'faulty','.text');
CREATE TABLE states (id INTEGER PRIMARY KEY, signal INTEGER NOT NULL UNIQUE,  watch INTEGER NOT NULL, field INTEGER NOT NULL, kind INTEGER NOT NULL, text TEXT,  source INTEGER NOT NULL, target INTEGER NOT NULL, program INTEGER);
INSERT INTO "states" VALUES(1,1,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(2,2,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(3,3,0,0,2,NULL,1,2,1);
INSERT INTO "states" VALUES(4,4,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(5,5,0,0,2,NULL,2,4,1);
INSERT INTO "states" VALUES(6,6,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(7,7,0,0,2,NULL,1,6,1);
INSERT INTO "states" VALUES(8,8,0,0,2,NULL,4,6,1);
INSERT INTO "states" VALUES(9,9,0,0,2,NULL,6,1,1);
INSERT INTO "states" VALUES(10,10,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(11,11,0,0,2,NULL,6,10,1);
INSERT INTO "states" VALUES(12,12,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(13,13,0,0,2,NULL,1,12,1);
INSERT INTO "states" VALUES(14,14,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 1',0,0,1);
INSERT INTO "states" VALUES(15,15,0,0,2,NULL,4,14,1);
INSERT INTO "states" VALUES(16,16,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(17,17,0,0,2,NULL,10,16,1);
INSERT INTO "states" VALUES(18,18,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 2
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(19,19,0,0,2,NULL,4,18,1);
INSERT INTO "states" VALUES(20,20,0,0,1,'(enum X)sk->sk_state = TCP_ESTABLISHED
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(21,21,0,0,2,NULL,16,20,1);
INSERT INTO "states" VALUES(22,22,0,0,1,'(enum X)sk->sk_state = TCP_ESTABLISHED
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(23,23,0,0,2,NULL,20,22,1);
INSERT INTO "states" VALUES(24,24,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(25,25,0,0,2,NULL,12,24,1);
INSERT INTO "states" VALUES(26,26,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 1',0,0,1);
INSERT INTO "states" VALUES(27,27,0,0,2,NULL,6,26,1);
INSERT INTO "states" VALUES(28,28,0,0,1,'(enum X)sk->sk_state = TCP_FIN_WAIT2
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(29,29,0,0,2,NULL,16,28,1);
INSERT INTO "states" VALUES(30,30,0,0,1,'(enum X)sk->sk_state = TCP_ESTABLISHED
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(31,31,0,0,2,NULL,12,30,1);
INSERT INTO "states" VALUES(32,32,0,0,2,NULL,16,4,1);
INSERT INTO "states" VALUES(33,33,0,0,2,NULL,28,22,1);
INSERT INTO "states" VALUES(34,34,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 1
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(35,35,0,0,2,NULL,1,34,1);
INSERT INTO "states" VALUES(36,36,0,0,1,'(enum X)sk->sk_state = TCP_LISTEN
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 2
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(37,37,0,0,2,NULL,18,36,1);
INSERT INTO "states" VALUES(38,38,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 0
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(39,39,0,0,2,NULL,24,38,1);
INSERT INTO "states" VALUES(40,40,0,0,1,'(enum X)sk->sk_state = TCP_ESTABLISHED
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 0
((struct tcp_sock *)sk)->repair_queue = 2',0,0,1);
INSERT INTO "states" VALUES(41,41,0,0,2,NULL,22,40,1);
INSERT INTO "states" VALUES(42,42,0,0,1,'(enum X)sk->sk_state = TCP_ESTABLISHED
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 2
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(43,43,0,0,2,NULL,18,42,1);
INSERT INTO "states" VALUES(44,44,0,0,1,'(enum X)sk->sk_state = TCP_CLOSE
sk->sk_flags & (1 << A | 1 << B) = 0
sk->sk_shutdown = 3
((struct tcp_sock *)sk)->repair = 1
((struct tcp_sock *)sk)->repair_queue = 0',0,0,1);
INSERT INTO "states" VALUES(45,45,0,0,2,NULL,12,44,1);
INSERT INTO "states" VALUES(46,46,0,0,2,NULL,44,12,1);
INSERT INTO "states" VALUES(47,47,0,0,2,NULL,1,999999,1);
INSERT INTO "states" VALUES(48,48,1,0,1,'l->progress = 0',0,0,1);
INSERT INTO "states" VALUES(49,49,1,0,1,'l->progress = 1',0,0,1);
INSERT INTO "states" VALUES(50,50,1,0,1,'l->progress = 2',0,0,1);
INSERT INTO "states" VALUES(51,51,1,0,1,'l->progress = 3',0,0,1);
INSERT INTO "states" VALUES(52,52,1,0,1,'l->progress = 4',0,0,1);
INSERT INTO "states" VALUES(53,53,1,0,1,'l->progress = 5',0,0,1);
INSERT INTO "states" VALUES(54,54,1,0,1,'l->progress = 6',0,0,1);
INSERT INTO "states" VALUES(55,55,1,0,1,'l->progress = 7',0,0,1);
INSERT INTO "states" VALUES(56,56,1,0,1,'l->progress = 8',0,0,1);
INSERT INTO "states" VALUES(57,57,1,0,1,'l->progress = 9',0,0,1);
INSERT INTO "states" VALUES(58,58,1,0,1,'l->progress = 10',0,0,1);
INSERT INTO "states" VALUES(59,59,1,0,2,NULL,48,49,1);
INSERT INTO "states" VALUES(60,60,1,0,2,NULL,49,48,1);
INSERT INTO "states" VALUES(61,61,1,0,2,NULL,49,50,1);
INSERT INTO "states" VALUES(62,62,1,0,2,NULL,50,48,1);
INSERT INTO "states" VALUES(63,63,1,0,2,NULL,50,51,1);
INSERT INTO "states" VALUES(64,64,1,0,2,NULL,51,48,1);
INSERT INTO "states" VALUES(65,65,1,0,2,NULL,51,52,1);
INSERT INTO "states" VALUES(66,66,1,0,2,NULL,52,48,1);
INSERT INTO "states" VALUES(67,67,1,0,2,NULL,52,53,1);
INSERT INTO "states" VALUES(68,68,1,0,2,NULL,53,48,1);
INSERT INTO "states" VALUES(69,69,1,0,2,NULL,53,54,1);
INSERT INTO "states" VALUES(70,70,1,0,2,NULL,54,48,1);
INSERT INTO "states" VALUES(71,71,1,0,2,NULL,54,55,1);
INSERT INTO "states" VALUES(72,72,1,0,2,NULL,55,48,1);
INSERT INTO "states" VALUES(73,73,1,0,2,NULL,55,56,1);
INSERT INTO "states" VALUES(74,74,1,0,2,NULL,56,48,1);
INSERT INTO "states" VALUES(75,75,1,0,2,NULL,56,57,1);
INSERT INTO "states" VALUES(76,76,1,0,2,NULL,57,48,1);
INSERT INTO "states" VALUES(77,77,1,0,2,NULL,57,58,1);
INSERT INTO "states" VALUES(78,78,1,0,2,NULL,58,48,1);
INSERT INTO "states" VALUES(79,79,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(80,80,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(81,81,2,0,2,NULL,79,80,1);
INSERT INTO "states" VALUES(82,82,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(83,83,2,0,2,NULL,79,82,1);
INSERT INTO "states" VALUES(84,84,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(85,85,2,0,2,NULL,82,84,1);
INSERT INTO "states" VALUES(86,86,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(87,87,2,0,2,NULL,80,86,1);
INSERT INTO "states" VALUES(88,88,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(89,89,2,0,2,NULL,84,88,1);
INSERT INTO "states" VALUES(90,90,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(91,91,2,0,2,NULL,84,90,1);
INSERT INTO "states" VALUES(92,92,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(93,93,2,0,2,NULL,86,92,1);
INSERT INTO "states" VALUES(94,94,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(95,95,2,0,2,NULL,90,94,1);
INSERT INTO "states" VALUES(96,96,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(97,97,2,0,2,NULL,94,96,1);
INSERT INTO "states" VALUES(98,98,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(99,99,2,0,2,NULL,82,98,1);
INSERT INTO "states" VALUES(100,100,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(101,101,2,0,2,NULL,84,100,1);
INSERT INTO "states" VALUES(102,102,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(103,103,2,0,2,NULL,88,102,1);
INSERT INTO "states" VALUES(104,104,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(105,105,2,0,2,NULL,96,104,1);
INSERT INTO "states" VALUES(106,106,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(107,107,2,0,2,NULL,82,106,1);
INSERT INTO "states" VALUES(108,108,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(109,109,2,0,2,NULL,102,108,1);
INSERT INTO "states" VALUES(110,110,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(111,111,2,0,2,NULL,98,110,1);
INSERT INTO "states" VALUES(112,112,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(113,113,2,0,2,NULL,92,112,1);
INSERT INTO "states" VALUES(114,114,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(115,115,2,0,2,NULL,94,114,1);
INSERT INTO "states" VALUES(116,116,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(117,117,2,0,2,NULL,114,116,1);
INSERT INTO "states" VALUES(118,118,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(119,119,2,0,2,NULL,92,118,1);
INSERT INTO "states" VALUES(120,120,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(121,121,2,0,2,NULL,84,120,1);
INSERT INTO "states" VALUES(122,122,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(123,123,2,0,2,NULL,112,122,1);
INSERT INTO "states" VALUES(124,124,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(125,125,2,0,2,NULL,94,124,1);
INSERT INTO "states" VALUES(126,126,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(127,127,2,0,2,NULL,79,126,1);
INSERT INTO "states" VALUES(128,128,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(129,129,2,0,2,NULL,124,128,1);
INSERT INTO "states" VALUES(130,130,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(131,131,2,0,2,NULL,106,130,1);
INSERT INTO "states" VALUES(132,132,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(133,133,2,0,2,NULL,102,132,1);
INSERT INTO "states" VALUES(134,134,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(135,135,2,0,2,NULL,98,134,1);
INSERT INTO "states" VALUES(136,136,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(137,137,2,0,2,NULL,128,136,1);
INSERT INTO "states" VALUES(138,138,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(139,139,2,0,2,NULL,132,138,1);
INSERT INTO "states" VALUES(140,140,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(141,141,2,0,2,NULL,120,140,1);
INSERT INTO "states" VALUES(142,142,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(143,143,2,0,2,NULL,124,142,1);
INSERT INTO "states" VALUES(144,144,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(145,145,2,0,2,NULL,120,144,1);
INSERT INTO "states" VALUES(146,146,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(147,147,2,0,2,NULL,100,146,1);
INSERT INTO "states" VALUES(148,148,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(149,149,2,0,2,NULL,116,148,1);
INSERT INTO "states" VALUES(150,150,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(151,151,2,0,2,NULL,90,150,1);
INSERT INTO "states" VALUES(152,152,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(153,153,2,0,2,NULL,80,152,1);
INSERT INTO "states" VALUES(154,154,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(155,155,2,0,2,NULL,86,154,1);
INSERT INTO "states" VALUES(156,156,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(157,157,2,0,2,NULL,142,156,1);
INSERT INTO "states" VALUES(158,158,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(159,159,2,0,2,NULL,146,158,1);
INSERT INTO "states" VALUES(160,160,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(161,161,2,0,2,NULL,104,160,1);
INSERT INTO "states" VALUES(162,162,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(163,163,2,0,2,NULL,134,162,1);
INSERT INTO "states" VALUES(164,164,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(165,165,2,0,2,NULL,110,164,1);
INSERT INTO "states" VALUES(166,166,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(167,167,2,0,2,NULL,160,166,1);
INSERT INTO "states" VALUES(168,168,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(169,169,2,0,2,NULL,80,168,1);
INSERT INTO "states" VALUES(170,170,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(171,171,2,0,2,NULL,110,170,1);
INSERT INTO "states" VALUES(172,172,2,0,2,NULL,156,128,1);
INSERT INTO "states" VALUES(173,173,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(174,174,2,0,2,NULL,140,173,1);
INSERT INTO "states" VALUES(175,175,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(176,176,2,0,2,NULL,144,175,1);
INSERT INTO "states" VALUES(177,177,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(178,178,2,0,2,NULL,168,177,1);
INSERT INTO "states" VALUES(179,179,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(180,180,2,0,2,NULL,148,179,1);
INSERT INTO "states" VALUES(181,181,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(182,182,2,0,2,NULL,175,181,1);
INSERT INTO "states" VALUES(183,183,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(184,184,2,0,2,NULL,124,183,1);
INSERT INTO "states" VALUES(185,185,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(186,186,2,0,2,NULL,177,185,1);
INSERT INTO "states" VALUES(187,187,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(188,188,2,0,2,NULL,116,187,1);
INSERT INTO "states" VALUES(189,189,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(190,190,2,0,2,NULL,187,189,1);
INSERT INTO "states" VALUES(191,191,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(192,192,2,0,2,NULL,173,191,1);
INSERT INTO "states" VALUES(193,193,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(194,194,2,0,2,NULL,100,193,1);
INSERT INTO "states" VALUES(195,195,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(196,196,2,0,2,NULL,132,195,1);
INSERT INTO "states" VALUES(197,197,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(198,198,2,0,2,NULL,170,197,1);
INSERT INTO "states" VALUES(199,199,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(200,200,2,0,2,NULL,164,199,1);
INSERT INTO "states" VALUES(201,201,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(202,202,2,0,2,NULL,158,201,1);
INSERT INTO "states" VALUES(203,203,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(204,204,2,0,2,NULL,142,203,1);
INSERT INTO "states" VALUES(205,205,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(206,206,2,0,2,NULL,170,205,1);
INSERT INTO "states" VALUES(207,207,2,0,2,NULL,100,90,1);
INSERT INTO "states" VALUES(208,208,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(209,209,2,0,2,NULL,102,208,1);
INSERT INTO "states" VALUES(210,210,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(211,211,2,0,2,NULL,110,210,1);
INSERT INTO "states" VALUES(212,212,2,0,2,NULL,132,108,1);
INSERT INTO "states" VALUES(213,213,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(214,214,2,0,2,NULL,183,213,1);
INSERT INTO "states" VALUES(215,215,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(216,216,2,0,2,NULL,79,215,1);
INSERT INTO "states" VALUES(217,217,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(218,218,2,0,2,NULL,84,217,1);
INSERT INTO "states" VALUES(219,219,2,0,2,NULL,122,112,1);
INSERT INTO "states" VALUES(220,220,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(221,221,2,0,2,NULL,128,220,1);
INSERT INTO "states" VALUES(222,222,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 1
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(223,223,2,0,2,NULL,142,222,1);
INSERT INTO "states" VALUES(224,224,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(225,225,2,0,2,NULL,120,224,1);
INSERT INTO "states" VALUES(226,226,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(227,227,2,0,2,NULL,130,226,1);
INSERT INTO "states" VALUES(228,228,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(229,229,2,0,2,NULL,80,228,1);
INSERT INTO "states" VALUES(230,230,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(231,231,2,0,2,NULL,112,230,1);
INSERT INTO "states" VALUES(232,232,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(233,233,2,0,2,NULL,173,232,1);
INSERT INTO "states" VALUES(234,234,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(235,235,2,0,2,NULL,189,234,1);
INSERT INTO "states" VALUES(236,236,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(237,237,2,0,2,NULL,168,236,1);
INSERT INTO "states" VALUES(238,238,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(239,239,2,0,2,NULL,79,238,1);
INSERT INTO "states" VALUES(240,240,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(241,241,2,0,2,NULL,193,240,1);
INSERT INTO "states" VALUES(242,242,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(243,243,2,0,2,NULL,220,242,1);
INSERT INTO "states" VALUES(244,244,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(245,245,2,0,2,NULL,175,244,1);
INSERT INTO "states" VALUES(246,246,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(247,247,2,0,2,NULL,244,246,1);
INSERT INTO "states" VALUES(248,248,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(249,249,2,0,2,NULL,210,248,1);
INSERT INTO "states" VALUES(250,250,2,0,2,NULL,234,189,1);
INSERT INTO "states" VALUES(251,251,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(252,252,2,0,2,NULL,156,251,1);
INSERT INTO "states" VALUES(253,253,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(254,254,2,0,2,NULL,193,253,1);
INSERT INTO "states" VALUES(255,255,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(256,256,2,0,2,NULL,215,255,1);
INSERT INTO "states" VALUES(257,257,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(258,258,2,0,2,NULL,215,257,1);
INSERT INTO "states" VALUES(259,259,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(260,260,2,0,2,NULL,230,259,1);
INSERT INTO "states" VALUES(261,261,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(262,262,2,0,2,NULL,140,261,1);
INSERT INTO "states" VALUES(263,263,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(264,264,2,0,2,NULL,183,263,1);
INSERT INTO "states" VALUES(265,265,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 1
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(266,266,2,0,2,NULL,116,265,1);
INSERT INTO "states" VALUES(267,267,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(268,268,2,0,2,NULL,236,267,1);
INSERT INTO "states" VALUES(269,269,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(270,270,2,0,2,NULL,144,269,1);
INSERT INTO "states" VALUES(271,271,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(272,272,2,0,2,NULL,257,271,1);
INSERT INTO "states" VALUES(273,273,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 1
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(274,274,2,0,2,NULL,116,273,1);
INSERT INTO "states" VALUES(275,275,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(276,276,2,0,2,NULL,203,275,1);
INSERT INTO "states" VALUES(277,277,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(278,278,2,0,2,NULL,210,277,1);
INSERT INTO "states" VALUES(279,279,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(280,280,2,0,2,NULL,232,279,1);
INSERT INTO "states" VALUES(281,281,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(282,282,2,0,2,NULL,168,281,1);
INSERT INTO "states" VALUES(283,283,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(284,284,2,0,2,NULL,208,283,1);
INSERT INTO "states" VALUES(285,285,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(286,286,2,0,2,NULL,259,285,1);
INSERT INTO "states" VALUES(287,287,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(288,288,2,0,2,NULL,244,287,1);
INSERT INTO "states" VALUES(289,289,2,0,2,NULL,215,79,1);
INSERT INTO "states" VALUES(290,290,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(291,291,2,0,2,NULL,251,290,1);
INSERT INTO "states" VALUES(292,292,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(293,293,2,0,2,NULL,210,292,1);
INSERT INTO "states" VALUES(294,294,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(295,295,2,0,2,NULL,90,294,1);
INSERT INTO "states" VALUES(296,296,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(297,297,2,0,2,NULL,292,296,1);
INSERT INTO "states" VALUES(298,298,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(299,299,2,0,2,NULL,168,298,1);
INSERT INTO "states" VALUES(300,300,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(301,301,2,0,2,NULL,136,300,1);
INSERT INTO "states" VALUES(302,302,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(303,303,2,0,2,NULL,181,302,1);
INSERT INTO "states" VALUES(304,304,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(305,305,2,0,2,NULL,285,304,1);
INSERT INTO "states" VALUES(306,306,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(307,307,2,0,2,NULL,162,306,1);
INSERT INTO "states" VALUES(308,308,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(309,309,2,0,2,NULL,144,308,1);
INSERT INTO "states" VALUES(310,310,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(311,311,2,0,2,NULL,302,310,1);
INSERT INTO "states" VALUES(312,312,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(313,313,2,0,2,NULL,283,312,1);
INSERT INTO "states" VALUES(314,314,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(315,315,2,0,2,NULL,96,314,1);
INSERT INTO "states" VALUES(316,316,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(317,317,2,0,2,NULL,120,316,1);
INSERT INTO "states" VALUES(318,318,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(319,319,2,0,2,NULL,236,318,1);
INSERT INTO "states" VALUES(320,320,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(321,321,2,0,2,NULL,281,320,1);
INSERT INTO "states" VALUES(322,322,2,0,2,NULL,106,86,1);
INSERT INTO "states" VALUES(323,323,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(324,324,2,0,2,NULL,320,323,1);
INSERT INTO "states" VALUES(325,325,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(326,326,2,0,2,NULL,88,325,1);
INSERT INTO "states" VALUES(327,327,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(328,328,2,0,2,NULL,82,327,1);
INSERT INTO "states" VALUES(329,329,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(330,330,2,0,2,NULL,86,329,1);
INSERT INTO "states" VALUES(331,331,2,0,2,NULL,215,327,1);
INSERT INTO "states" VALUES(332,332,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(333,333,2,0,2,NULL,191,332,1);
INSERT INTO "states" VALUES(334,334,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(335,335,2,0,2,NULL,102,334,1);
INSERT INTO "states" VALUES(336,336,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 1
a->b8->flag8 = 1
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(337,337,2,0,2,NULL,136,336,1);
INSERT INTO "states" VALUES(338,338,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(339,339,2,0,2,NULL,138,338,1);
INSERT INTO "states" VALUES(340,340,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(341,341,2,0,2,NULL,222,340,1);
INSERT INTO "states" VALUES(342,342,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(343,343,2,0,2,NULL,187,342,1);
INSERT INTO "states" VALUES(344,344,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(345,345,2,0,2,NULL,213,344,1);
INSERT INTO "states" VALUES(346,346,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(347,347,2,0,2,NULL,100,346,1);
INSERT INTO "states" VALUES(348,348,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(349,349,2,0,2,NULL,329,348,1);
INSERT INTO "states" VALUES(350,350,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(351,351,2,0,2,NULL,228,350,1);
INSERT INTO "states" VALUES(352,352,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(353,353,2,0,2,NULL,92,352,1);
INSERT INTO "states" VALUES(354,354,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 2
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(355,355,2,0,2,NULL,152,354,1);
INSERT INTO "states" VALUES(356,356,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(357,357,2,0,2,NULL,106,356,1);
INSERT INTO "states" VALUES(358,358,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(359,359,2,0,2,NULL,210,358,1);
INSERT INTO "states" VALUES(360,360,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(361,361,2,0,2,NULL,320,360,1);
INSERT INTO "states" VALUES(362,362,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(363,363,2,0,2,NULL,84,362,1);
INSERT INTO "states" VALUES(364,364,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(365,365,2,0,2,NULL,304,364,1);
INSERT INTO "states" VALUES(366,366,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(367,367,2,0,2,NULL,92,366,1);
INSERT INTO "states" VALUES(368,368,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(369,369,2,0,2,NULL,177,368,1);
INSERT INTO "states" VALUES(370,370,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(371,371,2,0,2,NULL,281,370,1);
INSERT INTO "states" VALUES(372,372,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(373,373,2,0,2,NULL,217,372,1);
INSERT INTO "states" VALUES(374,374,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 2
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(375,375,2,0,2,NULL,166,374,1);
INSERT INTO "states" VALUES(376,376,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(377,377,2,0,2,NULL,108,376,1);
INSERT INTO "states" VALUES(378,378,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(379,379,2,0,2,NULL,360,378,1);
INSERT INTO "states" VALUES(380,380,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(381,381,2,0,2,NULL,112,380,1);
INSERT INTO "states" VALUES(382,382,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(383,383,2,0,2,NULL,114,382,1);
INSERT INTO "states" VALUES(384,384,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(385,385,2,0,2,NULL,271,384,1);
INSERT INTO "states" VALUES(386,386,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(387,387,2,0,2,NULL,142,386,1);
INSERT INTO "states" VALUES(388,388,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(389,389,2,0,2,NULL,312,388,1);
INSERT INTO "states" VALUES(390,390,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(391,391,2,0,2,NULL,208,390,1);
INSERT INTO "states" VALUES(392,392,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(393,393,2,0,2,NULL,106,392,1);
INSERT INTO "states" VALUES(394,394,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(395,395,2,0,2,NULL,242,394,1);
INSERT INTO "states" VALUES(396,396,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(397,397,2,0,2,NULL,236,396,1);
INSERT INTO "states" VALUES(398,398,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(399,399,2,0,2,NULL,203,398,1);
INSERT INTO "states" VALUES(400,400,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(401,401,2,0,2,NULL,183,400,1);
INSERT INTO "states" VALUES(402,402,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(403,403,2,0,2,NULL,346,402,1);
INSERT INTO "states" VALUES(404,404,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(405,405,2,0,2,NULL,312,404,1);
INSERT INTO "states" VALUES(406,406,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(407,407,2,0,2,NULL,360,406,1);
INSERT INTO "states" VALUES(408,408,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 1
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(409,409,2,0,2,NULL,158,408,1);
INSERT INTO "states" VALUES(410,410,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(411,411,2,0,2,NULL,281,410,1);
INSERT INTO "states" VALUES(412,412,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(413,413,2,0,2,NULL,126,412,1);
INSERT INTO "states" VALUES(414,414,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(415,415,2,0,2,NULL,358,414,1);
INSERT INTO "states" VALUES(416,416,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(417,417,2,0,2,NULL,220,416,1);
INSERT INTO "states" VALUES(418,418,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(419,419,2,0,2,NULL,248,418,1);
INSERT INTO "states" VALUES(420,420,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(421,421,2,0,2,NULL,314,420,1);
INSERT INTO "states" VALUES(422,422,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(423,423,2,0,2,NULL,316,422,1);
INSERT INTO "states" VALUES(424,424,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 2
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(425,425,2,0,2,NULL,354,424,1);
INSERT INTO "states" VALUES(426,426,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(427,427,2,0,2,NULL,208,426,1);
INSERT INTO "states" VALUES(428,428,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(429,429,2,0,2,NULL,378,428,1);
INSERT INTO "states" VALUES(430,430,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(431,431,2,0,2,NULL,267,430,1);
INSERT INTO "states" VALUES(432,432,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(433,433,2,0,2,NULL,290,432,1);
INSERT INTO "states" VALUES(434,434,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(435,435,2,0,2,NULL,392,434,1);
INSERT INTO "states" VALUES(436,436,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(437,437,2,0,2,NULL,344,436,1);
INSERT INTO "states" VALUES(438,438,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(439,439,2,0,2,NULL,152,438,1);
INSERT INTO "states" VALUES(440,440,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(441,441,2,0,2,NULL,134,440,1);
INSERT INTO "states" VALUES(442,442,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 1
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(443,443,2,0,2,NULL,364,442,1);
INSERT INTO "states" VALUES(444,444,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(445,445,2,0,2,NULL,132,444,1);
INSERT INTO "states" VALUES(446,446,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(447,447,2,0,2,NULL,112,446,1);
INSERT INTO "states" VALUES(448,448,2,0,2,NULL,354,152,1);
INSERT INTO "states" VALUES(449,449,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(450,450,2,0,2,NULL,114,449,1);
INSERT INTO "states" VALUES(451,451,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(452,452,2,0,2,NULL,88,451,1);
INSERT INTO "states" VALUES(453,453,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(454,454,2,0,2,NULL,334,453,1);
INSERT INTO "states" VALUES(455,455,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(456,456,2,0,2,NULL,191,455,1);
INSERT INTO "states" VALUES(457,457,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(458,458,2,0,2,NULL,338,457,1);
INSERT INTO "states" VALUES(459,459,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 1
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(460,460,2,0,2,NULL,314,459,1);
INSERT INTO "states" VALUES(461,461,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(462,462,2,0,2,NULL,364,461,1);
INSERT INTO "states" VALUES(463,463,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(464,464,2,0,2,NULL,457,463,1);
INSERT INTO "states" VALUES(465,465,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(466,466,2,0,2,NULL,358,465,1);
INSERT INTO "states" VALUES(467,467,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(468,468,2,0,2,NULL,334,467,1);
INSERT INTO "states" VALUES(469,469,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(470,470,2,0,2,NULL,400,469,1);
INSERT INTO "states" VALUES(471,471,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 2
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(472,472,2,0,2,NULL,175,471,1);
INSERT INTO "states" VALUES(473,473,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(474,474,2,0,2,NULL,362,473,1);
INSERT INTO "states" VALUES(475,475,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(476,476,2,0,2,NULL,348,475,1);
INSERT INTO "states" VALUES(477,477,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(478,478,2,0,2,NULL,364,477,1);
INSERT INTO "states" VALUES(479,479,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 1
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(480,480,2,0,2,NULL,368,479,1);
INSERT INTO "states" VALUES(481,481,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(482,482,2,0,2,NULL,294,481,1);
INSERT INTO "states" VALUES(483,483,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 2
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(484,484,2,0,2,NULL,292,483,1);
INSERT INTO "states" VALUES(485,485,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(486,486,2,0,2,NULL,382,485,1);
INSERT INTO "states" VALUES(487,487,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(488,488,2,0,2,NULL,236,487,1);
INSERT INTO "states" VALUES(489,489,2,0,2,NULL,310,302,1);
INSERT INTO "states" VALUES(490,490,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(491,491,2,0,2,NULL,366,490,1);
INSERT INTO "states" VALUES(492,492,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(493,493,2,0,2,NULL,410,492,1);
INSERT INTO "states" VALUES(494,494,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(495,495,2,0,2,NULL,463,494,1);
INSERT INTO "states" VALUES(496,496,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(497,497,2,0,2,NULL,96,496,1);
INSERT INTO "states" VALUES(498,498,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 2
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(499,499,2,0,2,NULL,287,498,1);
INSERT INTO "states" VALUES(500,500,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(501,501,2,0,2,NULL,279,500,1);
INSERT INTO "states" VALUES(502,502,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 2
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 1
a->b8->flag8 = 2
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(503,503,2,0,2,NULL,469,502,1);
INSERT INTO "states" VALUES(504,504,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(505,505,2,0,2,NULL,332,504,1);
INSERT INTO "states" VALUES(506,506,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(507,507,2,0,2,NULL,296,506,1);
INSERT INTO "states" VALUES(508,508,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 2
a->b7->flag7 = 2
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(509,509,2,0,2,NULL,166,508,1);
INSERT INTO "states" VALUES(510,510,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(511,511,2,0,2,NULL,228,510,1);
INSERT INTO "states" VALUES(512,512,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 1
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(513,513,2,0,2,NULL,438,512,1);
INSERT INTO "states" VALUES(514,514,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 1
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(515,515,2,0,2,NULL,453,514,1);
INSERT INTO "states" VALUES(516,516,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(517,517,2,0,2,NULL,110,516,1);
INSERT INTO "states" VALUES(518,518,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(519,519,2,0,2,NULL,154,518,1);
INSERT INTO "states" VALUES(520,520,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 2
a->b5->flag5 = 0
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(521,521,2,0,2,NULL,90,520,1);
INSERT INTO "states" VALUES(522,522,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 2
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(523,523,2,0,2,NULL,287,522,1);
INSERT INTO "states" VALUES(524,524,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(525,525,2,0,2,NULL,366,524,1);
INSERT INTO "states" VALUES(526,526,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 2
a->b2->flag2 = 0
a->b3->flag3 = 1
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 1
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 2
a->b11->flag2 = 1',0,0,1);
INSERT INTO "states" VALUES(527,527,2,0,2,NULL,514,526,1);
INSERT INTO "states" VALUES(528,528,2,0,2,NULL,138,187,1);
INSERT INTO "states" VALUES(529,529,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 1
a->b9->flag0 = 0
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(530,530,2,0,2,NULL,224,529,1);
INSERT INTO "states" VALUES(531,531,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 1
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(532,532,2,0,2,NULL,500,531,1);
INSERT INTO "states" VALUES(533,533,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 1
a->b3->flag3 = 2
a->b4->flag4 = 0
a->b5->flag5 = 0
a->b6->flag6 = 1
a->b7->flag7 = 2
a->b8->flag8 = 0
a->b9->flag0 = 2
a->b10->flag1 = 0
a->b11->flag2 = 0',0,0,1);
INSERT INTO "states" VALUES(534,534,2,0,2,NULL,490,533,1);
INSERT INTO "states" VALUES(535,535,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 1
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 0
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 0
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(536,536,2,0,2,NULL,414,535,1);
INSERT INTO "states" VALUES(537,537,2,0,1,'a->b0->flag0 = 1
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 0
a->b10->flag1 = 1
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(538,538,2,0,2,NULL,140,537,1);
INSERT INTO "states" VALUES(539,539,2,0,1,'a->b0->flag0 = 0
a->b1->flag1 = 0
a->b2->flag2 = 0
a->b3->flag3 = 0
a->b4->flag4 = 0
a->b5->flag5 = 1
a->b6->flag6 = 1
a->b7->flag7 = 0
a->b8->flag8 = 0
a->b9->flag0 = 1
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(540,540,2,0,2,NULL,232,539,1);
INSERT INTO "states" VALUES(541,541,2,0,1,'a->b0->flag0 = 2
a->b1->flag1 = 2
a->b2->flag2 = 2
a->b3->flag3 = 2
a->b4->flag4 = 2
a->b5->flag5 = 2
a->b6->flag6 = 2
a->b7->flag7 = 2
a->b8->flag8 = 2
a->b9->flag0 = 2
a->b10->flag1 = 2
a->b11->flag2 = 2',0,0,1);
INSERT INTO "states" VALUES(542,542,2,0,2,NULL,79,999999,1);
CREATE TABLE watches (number INTEGER PRIMARY KEY, text TEXT NOT NULL,  caps TEXT);
INSERT INTO "watches" VALUES(0,'tcp_setsockopt:(enum X)sk->sk_state,sk->sk_flags & (1 << A | 1 << B),sk->sk_shutdown,((struct tcp_sock *)sk)->repair,((struct tcp_sock *)sk)->repair_queue',NULL);
INSERT INTO "watches" VALUES(1,'lock:l->progress',NULL);
INSERT INTO "watches" VALUES(2,'many:a->b0->flag0,a->b1->flag1,a->b2->flag2,a->b3->flag3,a->b4->flag4,a->b5->flag5,a->b6->flag6,a->b7->flag7,a->b8->flag8,a->b9->flag0,a->b10->flag1,a->b11->flag2','It hit its cap of 256 states.');
INSERT INTO "watches" VALUES(3,'never:x',NULL);
CREATE INDEX states_by_kind ON states (kind, watch);
COMMIT;
