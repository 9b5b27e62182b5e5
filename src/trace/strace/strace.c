#include "trace/strace/strace.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "trace/strace/calls.h"
#include "trace/strace/clues.h"
#include "trace/strace/lines.h"
#include "trace/strace/table.h"

#include <string.h>

/* A title or a program's output may come first, but an endless stream of it is no log. */
#define MOST_FOREIGN_BYTES (16 << 20)

/* strace -ff names its files NAME.PID. */
static int pid_in_name(const char *path)
{
	const char *dot = strrchr(path, '.');
	guint64 pid = 0;

	if (dot)
		g_ascii_string_to_unsigned(dot + 1, 10, 1, G_MAXINT, &pid, NULL);
	return pid;
}

static bool read_lines(struct lines *lines, struct strace_calls *calls, struct strace_table *table,
		       GError **err)
{
	size_t foreign = 0;
	bool any = false;

	for (char *line; foreign < MOST_FOREIGN_BYTES && (line = lines_next(lines, err));) {
		enum table_line kind = *line ? strace_table_offer(table, line, err) : TABLE_OTHER;
		size_t length = any ? 0 : strlen(line);

		if (kind == TABLE_TAKEN || (kind == TABLE_OTHER && *line &&
					    strace_calls_offer(calls, line, lines_number(lines))))
			any = true;
		foreign += length;
		if (kind == TABLE_BAD || !strace_calls_check_limits(calls, err)) {
			g_prefix_error(err, "line %zu: ", lines_number(lines));
			return false;
		}
		if (counts_size(table->counts) > SLOT_COUNT)
			return fail(err, FAILURE_INPUT, "more than the limit of %d rows",
				    SLOT_COUNT);
	}
	return !*err &&
	       (any || !foreign ||
		fail(err, FAILURE_INPUT,
		     "not strace's output: no line is a call or a table's heading. If it is "
		     "compressed or UTF-16, make it plain UTF-8"));
}

/* With -C, the table tells of the same calls as the lines. */
static void compare_table(const char *path, const struct counts *table, const struct counts *before,
			  struct trace *trace)
{
	g_autoptr(GPtrArray) rows = counts_sorted(table);

	for (unsigned i = 0; i < rows->len; i++) {
		const struct count *row = rows->pdata[i];
		const struct count *now = counts_find(trace->counts, row->call);
		const struct count *then = counts_find(before, row->call);

		if (row->made > (now ? now->made : 0) - (then ? then->made : 0)) {
			trace_add_gap(
				trace, SIGHT_EVENTS,
				"%s has a table with more calls of %s than its lines have, so a "
				"program's output is among them; record with strace -o FILE",
				path, row->call);
			return;
		}
	}
}

/* The counts of a file that has only tables go to @tables. */
static bool read_file(const char *path, struct strace_calls *calls, struct counts *tables,
		      struct trace *trace, GError **err)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Lines) lines = lines_open(path, &cause);
	g_autoptr(Counts) tabled = counts_new(), before = counts_since(trace->counts, NULL);
	struct strace_table table = { .counts = tabled };

	strace_calls_begin_file(calls, path, pid_in_name(path));
	if (!lines || !read_lines(lines, calls, &table, &cause))
		return fail(err, FAILURE_INPUT, "%s: %s", path, cause->message);
	strace_calls_end_file(calls, table.finished);
	if (table.open)
		trace_add_gap(trace, SIGHT_EVENTS, "%s is cut short: its table has no total", path);
	if (!lines_number(lines))
		trace_add_gap(trace, SIGHT_EVENTS, "%s is empty", path);
	if (strace_calls_any(calls)) {
		compare_table(path, tabled, before, trace);
	} else if (counts_size(tabled)) {
		counts_add(tables, tabled);
		trace_add_gap(
			trace, SIGHT_EXECS | SIGHT_CHANGES | SIGHT_ARGUMENTS,
			"%s is a table, which has no arguments; record with strace -f -y -s 4096",
			path);
		strace_clues_judge_table(tabled, strace_calls_lone_attach(calls), trace);
		strace_table_mark_left_out(&table, trace);
	}
	return true;
}

static int compare_pids(const void *a, const void *b)
{
	return pid_in_name(*(char *const *)a) - pid_in_name(*(char *const *)b);
}

bool strace_read(char *const *paths, const struct sink *sink, struct trace *trace, GError **err)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(StraceCalls) calls = strace_calls_new(sink, trace);
	g_autoptr(Counts) tables = counts_new();

	trace->source = "strace";
	for (; *paths; paths++) {
		GPtrArray *listed = textfile_list(*paths, "", err);

		if (!listed)
			return false;
		g_ptr_array_extend_and_steal(files, listed);
	}
	/* Parents first, as far as ids tell. */
	g_ptr_array_sort(files, compare_pids);
	for (unsigned i = 0; i < files->len; i++)
		if (!read_file(files->pdata[i], calls, tables, trace, err))
			return false;
	strace_calls_finish(calls);
	counts_add(trace->counts, tables);
	return true;
}
