/*
 * Some lines are in nearly every report, and in nothing else. Whatever precedes one of them is a
 * prefix, and the lines around it have prefixes of the same shape.
 */
#include "crash/parse/kinds.h"
#include "crash/parse/logline.h"
#include "crash/parse/pattern.h"
#include "crash/saved/steps.h"

#define LONGEST_PREFIX 250
#define BLANKS " \t"

static struct pattern report_landmark =
	SEARCH("(?m)(?<![A-Za-z'\"])(?:-{12}\\[ cut here \\]|Call [Tt]race: *$|RIP: 0010:|"
	       "CPU: \\d+ (?:UID: \\d+ )?PID: \\d+ Comm: |Modules linked in:|Hardware name: |"
	       "---\\[ end trace |unreferenced object (?:\\(percpu\\) )?0x)");

/* The same for the entries of the journal and of `dmesg --json`. */
static struct pattern entry_landmark = SEARCH("\\{(?=\".{0,4000}?MESSAGE\")|(?<=\\s)(?:\"MESSAGE\" "
					      "?:|\"pri\": )|    MESSAGE=|(?<=[>|] )MESSAGE=");

/* The prefix of a landmark. */
struct shape {
	const char *line; /* NULL if there is no such landmark */
	const char *start, *end;
	size_t gap;      /* the blanks after @end */
	bool words_vary; /* as months and levels do; numbers always may */
};

static struct shape shape_before(const char *log, const char *mark)
{
	size_t reach = MIN(mark - log, LONGEST_PREFIX);
	const char *newline = memrchr(mark - reach, '\n', reach);
	struct shape shape = { .line = newline ? newline + 1 : log, .end = mark };
	unsigned signs = 0;

	if (mark - shape.line > LONGEST_PREFIX)
		return (struct shape){ 0 };
	struct logline_prefix prefix = logline_prefix(shape.line);

	shape.start = MIN(shape.line + prefix.length, mark);
	for (; shape.end > shape.start && strchr(BLANKS, shape.end[-1]); shape.end--)
		shape.gap++;
	for (const char *at = shape.start; at < shape.end; at++)
		signs += g_ascii_ispunct(*at);
	/* Few signs may be prose, and only its name tells a service from the others. */
	shape.words_vary = signs > 1 && !prefix.is_of_program;
	return shape;
}

static struct shape next_shape(const char *log, GMatchInfo *match)
{
	struct shape shape = { 0 };

	for (; !shape.line && match && g_match_info_matches(match); g_match_info_next(match, NULL))
		shape = shape_before(log, pattern_group_start(match, 0));
	return shape;
}

/* The length of the word or number at @at. */
static size_t token_length(const char *at, bool *has_digit)
{
	size_t length = 0;

	for (*has_digit = false; g_ascii_isalnum(at[length]); length++)
		*has_digit |= g_ascii_isdigit(at[length]);
	return length;
}

/* Moves both past one token or sign, if they are alike. */
static bool skip_alike(const struct shape *shape, const char **model, const char **text)
{
	bool is_number, has_digit;
	size_t expected = token_length(*model, &is_number),
	       length = token_length(*text, &has_digit);
	bool is_alike;

	if (expected) {
		expected = MIN(expected, (size_t)(shape->end - *model));
		is_alike = length && (shape->words_vary || (is_number && has_digit) ||
				      (length == expected && !memcmp(*model, *text, length)));
	} else {
		expected = length = 1;
		/* grep puts a colon before a match, and a dash before its context. */
		is_alike = **model == **text ||
			   ((**model == ':' || **model == '-') && (**text == ':' || **text == '-'));
	}
	*model += expected;
	*text += is_alike ? length : 0;
	return is_alike;
}

/* The length of the prefix of that shape in @text, or 0. */
static size_t prefix_length(const struct shape *shape, const char *text)
{
	const char *at = text;

	if (!shape->line)
		return 0;
	for (const char *model = shape->start; model < shape->end;) {
		model += strspn(model, BLANKS);
		at += strspn(at, BLANKS);
		if (!skip_alike(shape, &model, &at))
			return 0;
	}
	size_t gap = shape->gap ? strspn(at, BLANKS) : 0;

	if (at == text && gap < shape->gap)
		return 0;
	return at - text + MIN(gap, shape->gap);
}

/*
 * A report of one line, or a line that was picked out of one, has no landmark. It counts behind
 * signs alone, behind something with a number in it, behind grep's name of a file, and behind a
 * prompt.
 */
static const char *lone_heading(const char *text)
{
	static struct pattern lead = PATTERN("(?!\\W*Subject:)(?:[^A-Za-z]*$|.*\\d|\\S+:$|"
					     ".*(?:[#$%>]|(?:login|[Pp]assword)[^:]*:) *$)");
	const char *heading = kind_find_heading(text);
	g_autofree char *before = heading ? g_strndup(text, heading - text) : NULL;

	return before && pattern_matches(&lead, before) ? heading : text;
}

static void undo_prefixes(struct pattern *landmark, const GString *in, GString *out)
{
	g_autoptr(GMatchInfo) match = pattern_match(landmark, in->str);
	struct shape last = { 0 }, next = next_shape(in->str, match);
	g_autoptr(GString) line = g_string_new(NULL);

	for (const char *at = in->str; *at; at = line_after(at)) {
		while (next.line && next.line <= at) {
			if (last.line != next.line)
				last = next;
			next = next_shape(in->str, match);
		}
		g_string_append_len(g_string_truncate(line, 0), at, strchrnul(at, '\n') - at);
		struct logline_prefix prefix = logline_prefix(line->str);
		const char *text = line->str + prefix.length;
		size_t length = prefix_length(&last, text);

		if (last.line != at)
			length = MAX(length, prefix_length(&next, text));
		if (length && kind_of_line(text, KINDS_OF_SAVED_LOG, NULL))
			length = 0;
		/* What has the shape of the kernel's lines is the kernel's, whoever logged it. */
		if (!length || !prefix.is_of_program)
			g_string_append_len(out, line->str, prefix.length);
		text += length;
		line_put(out, landmark == &report_landmark && (length || !prefix.length)
				      ? lone_heading(text)
				      : text);
	}
}

void prefix_undo_before_entries(GString *in, GString *out)
{
	if (strstr(in->str, "MESSAGE") || strstr(in->str, "\"pri\": "))
		undo_prefixes(&entry_landmark, in, out);
	else
		log_pass_on(in, out);
}

void prefix_undo_learned(GString *in, GString *out)
{
	undo_prefixes(&report_landmark, in, out);
}
