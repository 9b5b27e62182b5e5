#include "trace/strace/table.h"

#include "abi/calls.h"
#include "base/failure.h"
#include "trace/strace/syntax.h"

#include <string.h>

#define LONGEST_ROW 256

static const char *const headings[] = { "time",  "seconds", "usecs/call", "shortest", "longest",
					"calls", "errors",  "syscall",    NULL };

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
	table->sum = 0;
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

	/* A count of no errors is left blank, as the total's time per call was in older versions.
	 */
	if (words->len < table->columns && table->errors_at >= 0 &&
	    table->errors_at <= (int)words->len)
		g_ptr_array_insert(words, table->errors_at, g_strdup("0"));
	if (find_word(words, "total") >= 0) {
		g_autofree char *sum = g_strdup_printf("%" G_GUINT64_FORMAT, table->sum);

		table->open = false;
		table->finished++;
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
	return TABLE_TAKEN;
}

enum table_line strace_table_offer(struct strace_table *table, const char *line, GError **err)
{
	if (g_str_has_prefix(line, "System call usage summary for"))
		return TABLE_TAKEN;
	if (strnlen(line, LONGEST_ROW) == LONGEST_ROW ||
	    (!table->open && !strcasestr(line, "syscall")))
		return TABLE_OTHER;

	g_autoptr(GPtrArray) words = split_words(line);
	return table->open ? read_row(table, words, err) : read_heading(table, words, err);
}
