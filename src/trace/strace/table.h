/* The summary tables of strace -c, with any columns in any order. */
#pragma once
#include "trace/counts.h"

struct strace_table {
	struct counts *counts; /* of all tables so far; the user makes and frees it */
	unsigned finished;
	bool open; /* its total has not come yet */
	unsigned columns;
	int name_at, calls_at, errors_at; /* -1 if there is no such column */
	uint64_t sum;
};

enum table_line {
	TABLE_OTHER,
	TABLE_TAKEN,
	TABLE_BAD
};

/* Offers the next line that is not blank. TABLE_BAD comes with a FAILURE_INPUT. */
enum table_line strace_table_offer(struct strace_table *table, const char *line, GError **err);
