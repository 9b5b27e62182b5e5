/*
 * A log does not say which options strace had. This looks for signs that it left calls or children
 * out, and turns them into gaps in the trace.
 */
#pragma once
#include "trace/trace.h"

struct strace_clues {
	bool exit;         /* "+++ exited" */
	bool eldest_exit;  /* the last of those was of the lowest id, as when a command ends */
	bool let_go;       /* strace detached from a process that it had attached to */
	bool child_signal; /* SIGCHLD */
	bool child_lines;
	int64_t missing_children;
	bool strange_child; /* a SIGCHLD came from a process that has no lines */
	bool runtime_open;  /* of a path that no one would give to -P */
	bool loader;        /* glibc's asked for /etc/ld.so.preload */
	bool no_pids;       /* some log has none on its lines or in its name */
	bool lone_attach;   /* on stderr: "Process N attached" just once, and with no threads */
};

/* Adds a gap for each sign, once every log is read, and before any table is added to @trace. */
void strace_clues_judge_logs(const struct strace_clues *clues, struct trace *trace);

/* The same for the @rows of one file's tables. */
void strace_clues_judge_table(const struct counts *rows, bool lone_attach, struct trace *trace);
