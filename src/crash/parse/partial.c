#include "crash/parse/partial.h"

#include "base/text/printable.h"
#include "crash/parse/frames.h"
#include "crash/parse/stack.h"

#include <string.h>

#define LONGEST_REPORT (256 << 10)
#define LONGEST_TITLE 160

/* How many unfamiliar lines in a row show that a report has stopped without its last line. */
#define MOST_STRAYS_IN_STACK 20
#define MOST_STRAYS 100
#define MOST_STRAYS_IN_DOUBT 10

static struct pattern stack_end = PATTERN("\\s*</TASK>");
static struct pattern last_line = PATTERN("---\\[ end (?:trace|Kernel panic)|Kernel Offset: ");

/* Registers, the borders of stacks, and dumps of memory. */
static struct pattern familiar =
	PATTERN("\\s*(?:(?:[A-Z][A-Z0-9]{1,2}|Code|GPR\\d\\d|[0-9a-f]{4,16}): |</?[#A-Z]+>|"
		"[a-z]\\d\\d? ?: |-+ interrupt: |Exception stack|"
		"(?:Object|Redzone|Padding|Bytes b4) +(?:0x)?[0-9a-f(])|"
		" +[0-9a-f]{1,3}:\\*?\t");

/* What may follow the end of the stack, and is still worth reading. */
static struct pattern trailer = PATTERN("Modules linked in:|CR2: |irq event stamp: |"
					"(?:hard|soft)irqs last |\\s*#\\d+: |---\\[ end trace");

struct partial_report {
	struct kind *kind;
	char *name;
	GPtrArray *lines;
	size_t size;
	int stage;       /* the latest that has been announced, or -1 */
	unsigned strays; /* unfamiliar lines at the end */
	bool has_detail, has_stack, has_last_line, complete, closed, is_doubted;
};

struct partial_report *partial_new(struct kind *kind, char *name)
{
	struct partial_report *partial = g_new0(struct partial_report, 1);

	partial->kind = kind;
	partial->name = name;
	partial->lines = g_ptr_array_new_null_terminated(16, g_free, true);
	partial->stage = -1;
	return partial;
}

void partial_free(struct partial_report *partial)
{
	g_free(partial->name);
	g_ptr_array_unref(partial->lines);
	g_free(partial);
}

static void append(struct partial_report *partial, const char *line)
{
	char *shown = g_strchomp(printable_new(line, strlen(line)));

	g_ptr_array_add(partial->lines, shown);
	partial->size += strlen(shown) + 1;
}

void partial_add_preface(struct partial_report *partial, const char *line)
{
	append(partial, line);
}

void partial_doubt(struct partial_report *partial)
{
	partial->is_doubted = true;
}

bool partial_is_doubted(const struct partial_report *partial)
{
	return partial->is_doubted;
}

static bool is_of_kernel(const char *line, const struct kind *starts)
{
	static struct pattern state = PATTERN("CPU: \\d+ |Modules linked in:");

	return starts || frames_is_frame(line) || frames_is_rip(line) ||
	       frames_is_heading(line, "") || pattern_matches(&state, line);
}

static bool ends_with_stack(const struct partial_report *partial)
{
	return !partial->kind->end.source && !partial->kind->body.source;
}

/* Whatever came after the last line of a stack was not the report's. */
static void drop_strays(struct partial_report *partial)
{
	if (partial->has_stack && ends_with_stack(partial) && !partial->complete)
		g_ptr_array_remove_range(partial->lines, partial->lines->len - partial->strays,
					 partial->strays);
	partial->strays = 0;
}

static bool leads_to(const struct partial_report *partial, const char *line,
		     const struct kind *next)
{
	const char *last = partial->lines->pdata[partial->lines->len - 1];

	/* A decoder repeats the heading for each function that was inlined. */
	if (strstr(last, " [inline]") && !strncmp(last, line, strcspn(line, " ")))
		return true;
	/* Some architectures print the message of a WARN() after its heading. */
	if (g_str_has_prefix(last, "WARNING: ") && g_ascii_islower(*line) &&
	    partial->stage == STAGE_ASSERTION && next->stage == STAGE_CAUSE)
		return true;
	if (partial->kind->blame == BLAME_INTERRUPTED)
		return next->stage == STAGE_PANIC && partial->stage != STAGE_PANIC;
	return (int)next->stage > partial->stage ||
	       (next->may_repeat && partial->kind->may_repeat && partial->stage == STAGE_CAUSE);
}

/* Whether @line, which is not the first, can still belong to the report. */
static bool continues(struct partial_report *partial, const char *line, const struct kind *starts)
{
	unsigned most_strays =
		partial->has_stack && ends_with_stack(partial) ? MOST_STRAYS_IN_STACK : MOST_STRAYS;

	if (partial->complete)
		return pattern_matches(&trailer, line);
	if (partial->size > LONGEST_REPORT || kind_is_new_boot(line))
		return false;
	if (partial->is_doubted && (!*line || partial->strays >= MOST_STRAYS_IN_DOUBT))
		return false;
	if (partial->kind->body.source)
		return pattern_matches(&partial->kind->body, line) ||
		       (partial->lines->len > 1 && frames_is_frame(line));
	if (partial->kind->blame == BLAME_TITLE)
		return !*line || g_ascii_isspace(*line);
	if (starts && !pattern_matches(&last_line, line))
		return !partial->has_stack && leads_to(partial, line, starts);
	/* The host ends a stack from /proc with a blank line. */
	if (partial->kind->is_from_host && partial->has_stack && !*line)
		return false;
	return partial->strays < most_strays;
}

static void read_detail(struct partial_report *partial, const char *line)
{
	if (!partial->kind->detail.source || partial->has_detail)
		return;
	g_autofree char *detail = pattern_group(&partial->kind->detail, line);

	if (detail) {
		g_autofree char *plain = partial->name;

		partial->name = g_strconcat(plain, " ", detail, NULL);
		partial->has_detail = true;
	}
}

bool partial_add(struct partial_report *partial, const char *line, const struct kind *starts)
{
	if (partial->closed)
		return false;
	if (partial->stage >= 0 && !continues(partial, line, starts)) {
		drop_strays(partial);
		partial->complete |= partial->has_stack;
		partial->closed = true;
		return false;
	}
	const char *last =
		partial->lines->len ? partial->lines->pdata[partial->lines->len - 1] : "";

	if (partial->is_doubted && partial->stage >= 0)
		partial->is_doubted = !is_of_kernel(line, starts);
	append(partial, line);
	read_detail(partial, line);
	if (starts)
		partial->stage = MAX(partial->stage, (int)starts->stage);

	bool opens_stack = frames_is_heading(line, last);
	bool is_last = ends_with_stack(partial) && pattern_matches(&last_line, line);

	partial->has_stack |= opens_stack;
	if (starts || opens_stack || frames_is_frame(line) || pattern_matches(&familiar, line))
		partial->strays = 0;
	else
		partial->strays++;
	partial->closed = is_last || partial->kind->is_one_line;
	partial->has_last_line = is_last;
	partial->complete |=
		partial->closed ||
		pattern_matches(partial->kind->end.source ? &partial->kind->end : &stack_end, line);
	return true;
}

static char *shortened(const char *text)
{
	g_autofree char *start = g_strndup(text, LONGEST_TITLE);

	return printable_line(start);
}

/* A panic that has no stack is known only by its message, up to what may differ next time. */
static char *panic_message(const struct partial_report *partial)
{
	static struct pattern message = PATTERN(".*not syncing: ((?:[A-Za-z_:' -]*[A-Za-z])\\b)");

	for (size_t i = 0; !strcmp(partial->name, "panic") && i < partial->lines->len; i++) {
		char *words = pattern_group(&message, partial->lines->pdata[i]);

		if (words)
			return words;
	}
	return NULL;
}

static void set_title(struct report *report, const struct partial_report *partial,
		      const char *culprit)
{
	g_autofree char *message = culprit ? NULL : panic_message(partial);
	g_autofree char *kind = g_strconcat(partial->name, message ? ": " : NULL, message, NULL);
	g_autofree char *title = g_strconcat(kind, culprit ? " in " : NULL, culprit, NULL);
	char *in = partial->kind->blame == BLAME_TITLE ? g_strrstr(kind, " in ") : NULL;

	if (in)
		*in = '\0';
	report->title = shortened(title);
	report->kind = shortened(kind);
}

struct report *partial_finish(struct partial_report *partial)
{
	struct culprit culprit = { 0 };

	drop_strays(partial);
	while (partial->lines->len > 1 && !*(char *)partial->lines->pdata[partial->lines->len - 1])
		g_ptr_array_remove_index(partial->lines, partial->lines->len - 1);
	char **lines = (char **)partial->lines->pdata;

	if (partial->is_doubted || (partial->kind->needs_end && !partial->has_last_line))
		return NULL;
	if (partial->kind->blame != BLAME_TITLE)
		culprit = stack_blame(lines, partial->kind->blame);
	if (!culprit.name && partial->kind->needs_function)
		return NULL;
	struct report *report = g_new0(struct report, 1);
	g_autofree char *text = g_strjoinv("\n", lines);

	set_title(report, partial, culprit.name);
	g_free(culprit.name);
	report->text = g_strconcat(text, "\n", NULL);
	report->in_call = culprit.in_call;
	report->complete = partial->complete;
	report->is_out_of_memory = partial->kind->is_out_of_memory;
	report->killed_init = partial->kind->killed_init;
	report->lacks_owner = culprit.lacks_owner;
	return report;
}
