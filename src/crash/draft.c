#include "crash/draft.h"

#include "base/printable.h"
#include "crash/stack.h"

#include <string.h>

#define LONGEST_REPORT (256 << 10)
#define LONGEST_TITLE 160

/* How many unfamiliar lines in a row show that a report has stopped without its last line. */
#define MOST_STRAYS_IN_STACK 20
#define MOST_STRAYS 100

static struct pattern stack_start = PATTERN("\\s*(?:Call Trace:|\\[<0>\\])");
static struct pattern stack_end = PATTERN("\\s*</TASK>");
static struct pattern last_line = PATTERN("---\\[ end (?:trace|Kernel panic)|Kernel Offset: ");
static struct pattern new_boot = PATTERN("Linux version \\d");

/* Registers, the borders of stacks, and dumps of memory. */
static struct pattern familiar =
	PATTERN("\\s*(?:(?:[A-Z][A-Z0-9]{1,2}|Code): |</?[#A-Z]+>|inlined into |"
		"(?:Object|Redzone|Padding) +(?:0x)?[0-9a-f(])");

/* What may follow the end of the stack, and is still worth reading. */
static struct pattern trailer = PATTERN("Modules linked in:|CR2: |irq event stamp: |"
					"(?:hard|soft)irqs last |\\s*#\\d+: |---\\[ end trace");

struct draft {
	struct kind *kind;
	char *name;
	GPtrArray *lines;
	size_t size;
	int stage;       /* the latest that has been announced, or -1 */
	unsigned strays; /* unfamiliar lines at the end */
	bool has_detail, has_stack, complete, closed;
};

struct draft *draft_new(struct kind *kind, char *name)
{
	struct draft *draft = g_new0(struct draft, 1);

	draft->kind = kind;
	draft->name = name;
	draft->lines = g_ptr_array_new_null_terminated(16, g_free, true);
	draft->stage = -1;
	return draft;
}

void draft_free(struct draft *draft)
{
	g_free(draft->name);
	g_ptr_array_unref(draft->lines);
	g_free(draft);
}

static void append(struct draft *draft, const char *line)
{
	char *shown = g_strchomp(printable_new(line, strlen(line)));

	g_ptr_array_add(draft->lines, shown);
	draft->size += strlen(shown) + 1;
}

void draft_add_preface(struct draft *draft, const char *line)
{
	append(draft, line);
}

static bool ends_with_stack(const struct draft *draft)
{
	return !draft->kind->end.source;
}

/* Whatever came after the last line of a stack was not the report's. */
static void drop_strays(struct draft *draft)
{
	if (draft->has_stack && ends_with_stack(draft) && !draft->complete)
		g_ptr_array_remove_range(draft->lines, draft->lines->len - draft->strays,
					 draft->strays);
	draft->strays = 0;
}

static bool leads_to(const struct draft *draft, const struct kind *next)
{
	if (draft->kind->blame == BLAME_INTERRUPTED)
		return next->stage == STAGE_PANIC && draft->stage != STAGE_PANIC;
	return (int)next->stage > draft->stage ||
	       (next->may_repeat && draft->kind->may_repeat && draft->stage == STAGE_CAUSE);
}

/* Whether @line, which is not the first, can still belong to the report. */
static bool continues(struct draft *draft, const char *line, const struct kind *starts)
{
	unsigned most_strays =
		draft->has_stack && ends_with_stack(draft) ? MOST_STRAYS_IN_STACK : MOST_STRAYS;

	if (draft->complete)
		return pattern_matches(&trailer, line);
	if (draft->size > LONGEST_REPORT || pattern_matches(&new_boot, line))
		return false;
	if (draft->kind->blame == BLAME_TITLE)
		return !*line || g_ascii_isspace(*line);
	if (starts)
		return !draft->has_stack && leads_to(draft, starts);
	/* The host ends a stack from /proc with a blank line. */
	if (draft->kind->is_from_host && draft->has_stack && !*line)
		return false;
	return draft->strays < most_strays;
}

static void read_detail(struct draft *draft, const char *line)
{
	if (!draft->kind->detail.source || draft->has_detail)
		return;
	g_autofree char *detail = pattern_group(&draft->kind->detail, line);

	if (detail) {
		g_autofree char *plain = draft->name;

		draft->name = g_strconcat(plain, " ", detail, NULL);
		draft->has_detail = true;
	}
}

bool draft_add(struct draft *draft, const char *line, const struct kind *starts)
{
	if (draft->closed)
		return false;
	if (draft->stage >= 0 && !continues(draft, line, starts)) {
		drop_strays(draft);
		draft->complete |= draft->has_stack;
		draft->closed = true;
		return false;
	}
	append(draft, line);
	read_detail(draft, line);
	if (starts)
		draft->stage = starts->stage;

	bool opens_stack = pattern_matches(&stack_start, line);
	bool is_last = ends_with_stack(draft) && pattern_matches(&last_line, line);

	draft->has_stack |= opens_stack;
	if (starts || opens_stack || stack_is_frame(line) || pattern_matches(&familiar, line))
		draft->strays = 0;
	else
		draft->strays++;
	draft->closed = is_last || draft->kind->is_one_line;
	draft->complete |=
		draft->closed ||
		pattern_matches(ends_with_stack(draft) ? &stack_end : &draft->kind->end, line);
	return true;
}

static char *shortened(const char *text)
{
	g_autofree char *start = g_strndup(text, LONGEST_TITLE);

	return printable_line(start);
}

struct report *draft_report(struct draft *draft)
{
	g_autoptr(Report) report = g_new0(struct report, 1);
	g_autofree char *function = NULL;

	drop_strays(draft);
	while (draft->lines->len > 1 && !*(char *)draft->lines->pdata[draft->lines->len - 1])
		g_ptr_array_remove_index(draft->lines, draft->lines->len - 1);
	char **lines = (char **)draft->lines->pdata;

	if (draft->kind->blame != BLAME_TITLE)
		function = stack_blame(lines, draft->kind->blame, &report->in_call);
	if (!function && draft->kind->needs_function)
		return NULL;
	g_autofree char *title = g_strconcat(draft->name, function ? " in " : NULL, function, NULL);
	g_autofree char *text = g_strjoinv("\n", lines);

	report->title = shortened(title);
	const char *in = g_strrstr(report->title, " in ");
	report->kind = in ? g_strndup(report->title, in - report->title) : g_strdup(report->title);
	report->text = g_strconcat(text, "\n", NULL);
	report->complete = draft->complete;
	report->is_out_of_memory = draft->kind->is_out_of_memory;
	report->killed_init = draft->kind->killed_init;
	report->lacks_owner =
		(draft->kind->blame == BLAME_FREER || draft->kind->blame == BLAME_OWNER) &&
		!strstr(text, "Allocated in ");
	return g_steal_pointer(&report);
}
