/* A log does not say what strace was told to leave out. These are the signs of it. */
#pragma once
#include "trace/trace.h"

struct strace_clues {
	bool exit;         /* "+++ exited" */
	bool let_go;       /* strace detached from a process that it had attached to */
	bool child_signal; /* SIGCHLD */
	bool child_lines;
	int64_t missing_children;
};

/* Adds a gap for each sign, once every file is read. */
void strace_clues_judge(const struct strace_clues *clues, struct trace *trace);
