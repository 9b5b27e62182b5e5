#include "trace/strace/table.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "trace/strace/parse/syntax.h"

#include <string.h>

#define LONGEST_ROW 256

/*
 * Before 7.1, strace dropped from a table each call whose number lies above the last that it knew.
 * A table gives no version, but each row is a number that it knew, and two changes of form date it.
 */
#define LAST_OF_5_6 438      /* which added -U, and the time per call in the total */
#define LAST_OF_7_1 G_MAXINT /* which added the wall- columns, and rows for calls with no name */
#define FIRST_SHARED 424     /* from here on, a call has one number on every entry */
#define FIRST_TIME64 403     /* of the 32-bit ABI's own, which came with the first of those */

static const char *const headings[] = { "time",       "seconds",  "usecs/call", "shortest",
					"longest",    "calls",    "errors",     "syscall",
					"wall-total", "wall-min", "wall-max",   "wall-avg",
					NULL };

/* "% time" is one heading. */
static GPtrArray *split_words(const char *line)
{
	GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

	for (size_t length; (length = strcspn(line += strspn(line, " \t%"), " \t")); line += length)
		g_ptr_array_add(words, g_ascii_strdown(line, length));
	return words;
}

static int find_word(GPtrArray *words, const char *word)
{
	unsigned at;

	return g_ptr_array_find_with_equal_func(words, word, g_str_equal, &at) ? (int)at : -1;
}

static enum table_line read_heading(struct strace_table *table, GPtrArray *words, GError **err)
{
	for (unsigned i = 0; i < words->len; i++)
		if (!g_strv_contains(headings, words->pdata[i]))
			return TABLE_OTHER;
	if (find_word(words, "syscall") < 0)
		return TABLE_OTHER;
	table->open = true;
	table->sum = table->errors = 0;
	for (unsigned i = 0; i < words->len; i++)
		if (g_str_has_prefix(words->pdata[i], "wall-"))
			table->last_known = LAST_OF_7_1;
	table->columns = words->len;
	table->name_at = find_word(words, "syscall");
	table->calls_at = find_word(words, "calls");
	table->errors_at = find_word(words, "errors");
	if (table->calls_at >= 0)
		return TABLE_TAKEN;
	g_set_error(err, FAILURE, FAILURE_INPUT,
		    "the table has no \"calls\" column; add it to strace's -U");
	return TABLE_BAD;
}

static bool read_cell(GPtrArray *words, int at, uint64_t *number)
{
	return at < 0 || g_ascii_string_to_unsigned(words->pdata[at], 10, 0, G_MAXINT64 / 65536,
						    number, NULL);
}

static enum table_line read_row(struct strace_table *table, GPtrArray *words, GError **err)
{
	char name[ABI_NAME_SIZE], spare[ABI_NAME_SIZE];
	uint64_t made = 0, failed = 0;
	bool full = words->len + (table->errors_at >= 0 && !table->errors) == table->columns;
	uint32_t number;

	/* A count of no errors is left blank, as the total's time per call was before 5.6. */
	if (words->len < table->columns && table->errors_at >= 0 &&
	    table->errors_at <= (int)words->len)
		g_ptr_array_insert(words, table->errors_at, g_strdup("0"));
	if (find_word(words, "total") >= 0) {
		g_autofree char *sum = g_strdup_printf("%" G_GUINT64_FORMAT, table->sum);

		table->open = false;
		table->finished++;
		if (full)
			table->last_known = MAX(table->last_known, LAST_OF_5_6);
		if (find_word(words, sum) >= 0)
			return TABLE_TAKEN;
		g_set_error(err, FAILURE, FAILURE_INPUT,
			    "the rows above add up to %s calls, so some are missing or changed",
			    sum);
		return TABLE_BAD;
	}
	/* What cannot be read is missed in the total. */
	if (words->len != table->columns || !read_cell(words, table->calls_at, &made) ||
	    !read_cell(words, table->errors_at, &failed) ||
	    !strace_read_name(words->pdata[table->name_at], "", name))
		return TABLE_TAKEN;

	struct count *count = counts_entry(table->counts, strace_settle_name(name, false, spare));
	count->made += made;
	count->failed += failed;
	table->sum += made;
	table->errors += failed;
	table->last_known = abi_read_number(name, &number)
				    ? LAST_OF_7_1
				    : MAX(table->last_known, abi_find(ABI_NATIVE, name));
	return TABLE_TAKEN;
}

enum table_line strace_table_offer(struct strace_table *table, const char *line, GError **err)
{
	if (g_str_has_prefix(line, "System call usage summary for"))
		return TABLE_TAKEN;
	if (strnlen(line, LONGEST_ROW) == LONGEST_ROW ||
	    (!table->open && (strchr(line, '(') || !strcasestr(line, "syscall"))))
		return TABLE_OTHER;

	g_autoptr(GPtrArray) words = split_words(line);
	return table->open ? read_row(table, words, err) : read_heading(table, words, err);
}

void strace_table_mark_left_out(const struct strace_table *table, struct trace *trace)
{
	int last[] = { [ABI_NATIVE] = table->last_known,
		       [ABI_COMPAT] = table->last_known < FIRST_SHARED ? FIRST_TIME64 - 1
								       : table->last_known };

	for (size_t abi = 0; abi < G_N_ELEMENTS(last); abi++) {
		for (int number = 0; number < ABI_NUMBERS; number++) {
			const char *name = abi_name(abi * ABI_NUMBERS + number);
			const char **cause = &trace->left_out[abi * ABI_NUMBERS + number];

			/* strace counts a call when it returns. */
			if (!g_strcmp0(name, "exit") || !g_strcmp0(name, "exit_group"))
				*cause = "a table has only calls that return; record a log, "
					 "without -c";
			else if (number > last[abi] && !*cause)
				*cause = "a table leaves out the calls that are newer than its "
					 "strace; record a "
					 "log, without -c, or use strace 7.1 or later with "
					 "-U name,calls,errors,wall-total";
		}
	}
}
