/* The summary tables of strace -c, with any columns in any order. */
#pragma once
#include "trace/trace.h"

struct strace_table {
	struct counts *counts; /* of all tables so far; the user makes and frees it */
	unsigned finished;
	bool open; /* its total has not come yet */
	unsigned columns;
	int name_at, calls_at, errors_at; /* -1 if there is no such column */
	uint64_t sum, errors;
	int last_known; /* the highest number of a call that its form shows its strace to know */
};

enum table_line {
	TABLE_OTHER,
	TABLE_TAKEN,
	TABLE_BAD
};

/* Offers the next line that is not blank. TABLE_BAD comes with a FAILURE_INPUT. */
enum table_line strace_table_offer(struct strace_table *table, const char *line, GError **err);

/* Says in @trace which calls these tables may have left out. */
void strace_table_mark_left_out(const struct strace_table *table, struct trace *trace);
