#include "crash/parse/frames.h"

#include "crash/parse/functions.h"
#include "crash/parse/pattern.h"
#include "crash/parse/rustname.h"

#include <string.h>

#define HEX "[0-9a-f]+"
#define ADDRESS "(?:\\[<?" HEX ">?\\] +)"
#define SYMBOL "\\.?([A-Za-z_][\\w.$]*+|[<A-Za-z_][^+]{0,400}?::[^+]{1,400}?)"
#define OFFSET "\\+0x" HEX "/0x" HEX
/* decode_stacktrace.sh puts the source line in place of the offset. */
#define SOURCE " \\((?:[^\\s():]+:[\\d?]+|\\?\\?)(?:[^()]++|\\([^()]*\\)){0,40}\\)"
#define PLACE SYMBOL "(?:" OFFSET "|" SOURCE ")(?: \\[?([\\w-]+)(?:[] ]|$))?"
#define ARM_CALLEE "(?:" ADDRESS "?\\([^()]+\\)|[\\w.]+(?: \\[\\w+\\])?) from " ADDRESS "?\\(?"
#define LEAD "(?:kmemleak: )?\\s*(?:<\\w+> +)?"

static struct pattern place = PATTERN(PLACE);

/*
 * A frame that the unwinder is not sure of has a question mark, parentheses or a remark. One that
 * was inlined is only in a decoded report, which must get the same title as the plain one.
 */
static struct pattern sure_frame = PATTERN(
	LEAD "(?:" ARM_CALLEE "|" ADDRESS "{0,2})(?!.*(?:\\(unreliable\\)|\\[inline\\]))" PLACE);
static struct pattern any_frame = PATTERN(LEAD "(?:" ARM_CALLEE "|\\(?" ADDRESS "{0,2})(?:\\? )?"
					       "(?:" PLACE "|\\S.* \\[inline\\]|0x" HEX "$)|"
					       "\\s*(?:inlined into|\\(inlined by\\)) ");

/* clang-format off */
static struct pattern rip = PATTERN("(?:"
	"RIP: (?:0010|e030):" ADDRESS "*|EIP(?::| is at) "	/* x86 */
	"|pc : |PC is at "					/* arm64, arm */
	"|(?:epc +:| *ERA:) (?:" HEX " )?"			/* riscv, mips, loongarch */
	"|NIP " ADDRESS						/* powerpc */
	"|Krnl PSW ?: " HEX " " HEX " \\("			/* s390 */
	")(?!.*\\[inline\\])" PLACE);
/* clang-format on */

/* The caller of a function that has made no frame is only in this register. */
static struct pattern link_register =
	PATTERN("(?:lr : |LR is at |LR " ADDRESS "| *ra *: (?:" HEX " )?)(?!.*\\[inline\\])" PLACE);

/* Older kernels for arm print the frames with no heading. */
static struct pattern heading = PATTERN("\\s*(?:Call [Tt]race:|Backtrace:|\\[<0>\\])|"
					"\\[<" HEX ">\\] \\(| [\\w.]+ from [\\w.]+\\+0x");
static struct pattern stack_end = PATTERN("\\s*(?:</TASK>|---\\[ end |Allocated by |Freed by )");

bool frames_is_frame(const char *line)
{
	return pattern_matches(&any_frame, line);
}

bool frames_is_heading(const char *line, const char *neighbour)
{
	/* Older kernels for riscv print no heading. Alone, such a line says where a lock was taken.
	 */
	static struct pattern bare_frame = PATTERN("\\[<" HEX ">\\] \\w");

	return pattern_matches(&heading, line) ||
	       (pattern_matches(&bare_frame, line) && pattern_matches(&bare_frame, neighbour));
}

bool frames_is_rip(const char *line)
{
	return pattern_matches(&rip, line);
}

char *frames_plain_name(const char *symbol)
{
	char *name = rust_function_name(symbol);

	if (name)
		return name;
	name = g_strndup(symbol, strcspn(symbol, ".$"));
	if (g_str_has_suffix(name, "_noprof"))
		name[strlen(name) - strlen("_noprof")] = '\0';
	return name;
}

char *frames_function(const char *text)
{
	g_autofree char *symbol = pattern_group(&place, text);

	return symbol ? frames_plain_name(symbol) : NULL;
}

static void frame_clear(void *data)
{
	struct frame *frame = data;

	g_free(frame->function);
	g_free(frame->module);
}

static GArray *frames_new(void)
{
	GArray *frames = g_array_new(false, false, sizeof(struct frame));

	g_array_set_clear_func(frames, frame_clear);
	return frames;
}

static const char *last_function(const GArray *frames)
{
	return frames->len ? frame_at(frames, frames->len - 1)->function : "";
}

/* Returns whether @line had the frame. */
static bool add_frame(GArray *frames, struct pattern *pattern, const char *line)
{
	g_autoptr(GMatchInfo) match = pattern_match(pattern, line);

	if (!match)
		return false;
	g_autofree char *symbol = g_match_info_fetch(match, 1);
	struct frame frame = {
		.function = frames_plain_name(symbol),
		.module = pattern_group_start(match, 2) ? g_match_info_fetch(match, 2) : NULL,
		.is_rip =
			pattern == &rip || function_is(ROLE_INTERRUPT_ENTRY, last_function(frames)),
	};

	g_array_append_val(frames, frame);
	return true;
}

/*
 * A return probe puts its trampoline in place of a caller, and the kernel prints that as the very
 * end of the function before it. Only a call that never returns ends a function, and helpers
 * return, unless they are Rust's.
 */
static bool is_trampoline(const char *line, const GArray *frames)
{
	static struct pattern at_end = PATTERN(".*\\+(0x[0-9a-f]+)/\\1\\b");

	return pattern_matches(&at_end, line) && function_is(ROLE_HELPER, last_function(frames)) &&
	       !strstr(last_function(frames), "::");
}

GArray *frames_of_fault(char *const *lines)
{
	static struct pattern task = PATTERN("\\s*<TASK>");
	GArray *frames = frames_new();
	const char *first_rip = NULL;
	bool started = false;

	for (; *lines && !(started && pattern_matches(&stack_end, *lines)); lines++) {
		/* The registers are printed first, and again below the handler's own frames. */
		if (first_rip && !strcmp(first_rip, *lines))
			g_array_set_size(frames, 0);
		if (add_frame(frames, &rip, *lines)) {
			first_rip = first_rip ?: started ? NULL : *lines;
			continue;
		}
		started = started || frames_is_heading(*lines, lines[1] ?: "") ||
			  pattern_matches(&task, *lines);
		if (!add_frame(frames, &link_register, *lines) && started &&
		    !is_trampoline(*lines, frames))
			add_frame(frames, &sure_frame, *lines);
	}
	return frames;
}

GArray *frames_of_run(char *const *lines, const char *first)
{
	GArray *frames = frames_new();

	if (first)
		add_frame(frames, &place, first);
	for (; *lines && (!frames->len || frames_is_frame(*lines)); lines++)
		add_frame(frames, &sure_frame, *lines);
	return frames;
}
