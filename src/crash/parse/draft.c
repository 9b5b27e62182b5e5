#include "crash/parse/draft.h"

#include "base/printable.h"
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

struct draft {
	struct kind *kind;
	char *name;
	GPtrArray *lines;
	size_t size;
	int stage;       /* the latest that has been announced, or -1 */
	unsigned strays; /* unfamiliar lines at the end */
	bool has_detail, has_stack, has_last_line, complete, closed, is_doubted;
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

void draft_doubt(struct draft *draft)
{
	draft->is_doubted = true;
}

bool draft_is_doubted(const struct draft *draft)
{
	return draft->is_doubted;
}

static bool is_of_kernel(const char *line, const struct kind *starts)
{
	static struct pattern state = PATTERN("CPU: \\d+ |Modules linked in:");

	return starts || frames_is_frame(line) || frames_is_rip(line) ||
	       frames_is_heading(line, "") || pattern_matches(&state, line);
}

static bool ends_with_stack(const struct draft *draft)
{
	return !draft->kind->end.source && !draft->kind->body.source;
}

/* Whatever came after the last line of a stack was not the report's. */
static void drop_strays(struct draft *draft)
{
	if (draft->has_stack && ends_with_stack(draft) && !draft->complete)
		g_ptr_array_remove_range(draft->lines, draft->lines->len - draft->strays,
					 draft->strays);
	draft->strays = 0;
}

static bool leads_to(const struct draft *draft, const char *line, const struct kind *next)
{
	const char *last = draft->lines->pdata[draft->lines->len - 1];

	/* A decoder repeats the heading for each function that was inlined. */
	if (strstr(last, " [inline]") && !strncmp(last, line, strcspn(line, " ")))
		return true;
	/* Some architectures print the message of a WARN() after its heading. */
	if (g_str_has_prefix(last, "WARNING: ") && g_ascii_islower(*line) &&
	    draft->stage == STAGE_ASSERTION && next->stage == STAGE_CAUSE)
		return true;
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
	if (draft->size > LONGEST_REPORT || kind_is_new_boot(line))
		return false;
	if (draft->is_doubted && (!*line || draft->strays >= MOST_STRAYS_IN_DOUBT))
		return false;
	if (draft->kind->body.source)
		return pattern_matches(&draft->kind->body, line) ||
		       (draft->lines->len > 1 && frames_is_frame(line));
	if (draft->kind->blame == BLAME_TITLE)
		return !*line || g_ascii_isspace(*line);
	if (starts && !pattern_matches(&last_line, line))
		return !draft->has_stack && leads_to(draft, line, starts);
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
	const char *last = draft->lines->len ? draft->lines->pdata[draft->lines->len - 1] : "";

	if (draft->is_doubted && draft->stage >= 0)
		draft->is_doubted = !is_of_kernel(line, starts);
	append(draft, line);
	read_detail(draft, line);
	if (starts)
		draft->stage = MAX(draft->stage, (int)starts->stage);

	bool opens_stack = frames_is_heading(line, last);
	bool is_last = ends_with_stack(draft) && pattern_matches(&last_line, line);

	draft->has_stack |= opens_stack;
	if (starts || opens_stack || frames_is_frame(line) || pattern_matches(&familiar, line))
		draft->strays = 0;
	else
		draft->strays++;
	draft->closed = is_last || draft->kind->is_one_line;
	draft->has_last_line = is_last;
	draft->complete |=
		draft->closed ||
		pattern_matches(draft->kind->end.source ? &draft->kind->end : &stack_end, line);
	return true;
}

static char *shortened(const char *text)
{
	g_autofree char *start = g_strndup(text, LONGEST_TITLE);

	return printable_line(start);
}

/* A panic that has no stack is known only by its message, up to what may differ next time. */
static char *panic_message(const struct draft *draft)
{
	static struct pattern message = PATTERN(".*not syncing: ((?:[A-Za-z_:' -]*[A-Za-z])\\b)");

	for (size_t i = 0; !strcmp(draft->name, "panic") && i < draft->lines->len; i++) {
		char *words = pattern_group(&message, draft->lines->pdata[i]);

		if (words)
			return words;
	}
	return NULL;
}

static void set_title(struct report *report, const struct draft *draft, const char *culprit)
{
	g_autofree char *message = culprit ? NULL : panic_message(draft);
	g_autofree char *kind = g_strconcat(draft->name, message ? ": " : NULL, message, NULL);
	g_autofree char *title = g_strconcat(kind, culprit ? " in " : NULL, culprit, NULL);
	char *in = draft->kind->blame == BLAME_TITLE ? g_strrstr(kind, " in ") : NULL;

	if (in)
		*in = '\0';
	report->title = shortened(title);
	report->kind = shortened(kind);
}

struct report *draft_report(struct draft *draft)
{
	struct culprit culprit = { 0 };

	drop_strays(draft);
	while (draft->lines->len > 1 && !*(char *)draft->lines->pdata[draft->lines->len - 1])
		g_ptr_array_remove_index(draft->lines, draft->lines->len - 1);
	char **lines = (char **)draft->lines->pdata;

	if (draft->is_doubted || (draft->kind->needs_end && !draft->has_last_line))
		return NULL;
	if (draft->kind->blame != BLAME_TITLE)
		culprit = stack_blame(lines, draft->kind->blame);
	if (!culprit.name && draft->kind->needs_function)
		return NULL;
	struct report *report = g_new0(struct report, 1);
	g_autofree char *text = g_strjoinv("\n", lines);

	set_title(report, draft, culprit.name);
	g_free(culprit.name);
	report->text = g_strconcat(text, "\n", NULL);
	report->in_call = culprit.in_call;
	report->complete = draft->complete;
	report->is_out_of_memory = draft->kind->is_out_of_memory;
	report->killed_init = draft->kind->killed_init;
	report->lacks_owner = culprit.lacks_owner;
	return report;
}
