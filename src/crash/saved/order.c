/* Logs whose lines are not in the order in which one kernel printed them. */
#include "crash/parse/frames.h"
#include "crash/parse/logline.h"
#include "crash/parse/pattern.h"
#include "crash/saved/steps.h"

#define TAG " kernel"

/* The lines of one machine. */
struct host {
	char *mark; /* its name and the tag */
	GString *lines;
};

static void host_free(void *data)
{
	struct host *host = data;

	g_free(host->mark);
	g_string_free(host->lines, true);
	g_free(host);
}

/* The mark of the machine whose kernel wrote @line, or NULL if it does not say. */
static char *mark_of(const char *line)
{
	static struct pattern name = PATTERN(
		".{0,250}?\\d\\d:\\d\\d:\\d\\d\\S* (?:[A-Z]{3,5} )?(?!kern\\.)([\\w.:-]+)(?<!:)"
		"(?: kern\\.\\w+)?" TAG "(?::| - )");
	g_autofree char *found = pattern_group(&name, line);

	return found ? g_strconcat(" ", found, TAG, NULL) : NULL;
}

void hosts_undo(GString *in, GString *out)
{
	g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(host_free);
	g_autoptr(GHashTable) by_mark = g_hash_table_new(g_str_hash, g_str_equal);
	struct host *host = NULL;
	char *at = in->str;

	for (const char *line; (line = line_take(&at));) {
		bool may_differ = strstr(line, TAG) && !(host && strstr(line, host->mark));
		g_autofree char *mark = may_differ ? mark_of(line) : NULL;

		if (mark && !(host = g_hash_table_lookup(by_mark, mark))) {
			host = g_new(struct host, 1);
			*host = (struct host){ g_steal_pointer(&mark), g_string_new(NULL) };
			g_hash_table_insert(by_mark, host->mark, host);
			g_ptr_array_add(hosts, host);
		}
		line_put(host && host != hosts->pdata[0] ? host->lines : out, line);
	}
	for (size_t i = 1; i < hosts->len; i++) {
		line_put(out, "-- Reboot --");
		g_string_append(out, ((struct host *)hosts->pdata[i])->lines->str);
	}
}

/* The start of the line that has the byte before @at. */
static const char *line_before(const char *log, const char *at)
{
	const char *newline = at > log ? memrchr(log, '\n', at - 1 - log) : NULL;

	return newline ? newline + 1 : log;
}

static bool is_in_stack(const char *at)
{
	static struct pattern border = PATTERN("\\s*<(?:TASK|IRQ|NMI)>");
	g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
	const char *text = line + logline_prefix(line).length;

	return frames_is_frame(text) || pattern_matches(&border, text);
}

/* A stack follows its heading. */
static bool is_reversed(const char *log)
{
	long votes = 0;

	for (const char *at = log; (at = strstr(at, "race:\n")); at = line_after(at)) {
		const char *line = line_before(log, at + 1);

		if (g_str_has_prefix(line + logline_prefix(line).length, "Call "))
			votes += is_in_stack(line_before(log, line)) - is_in_stack(line_after(at));
	}
	return votes > 0;
}

void reversal_undo(GString *in, GString *out)
{
	if (!is_reversed(in->str)) {
		log_pass_on(in, out);
		return;
	}
	for (const char *end = in->str + in->len, *line; end > in->str; end = line) {
		line = line_before(in->str, end);
		g_string_append_len(out, line, end - line);
	}
}
