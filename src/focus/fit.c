#include "focus/fit.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FUZZ 2
#define NOT_FOUND G_MAXINT

/* FNV-1a. Mailers and `git apply --whitespace=fix` both change white space. */
static uint64_t digest_line(const char *line)
{
	uint64_t digest = 0xcbf29ce484222325;

	for (; *line && *line != '\n'; line++)
		if (!g_ascii_isspace(*line))
			digest = (digest ^ (uint8_t)*line) * 0x100000001b3;
	return digest;
}

GArray *fit_digest(const char *text)
{
	GArray *digests = g_array_new(false, false, sizeof(uint64_t));

	while (*text) {
		uint64_t digest = digest_line(text);

		g_array_append_val(digests, digest);
		text = strchrnul(text, '\n');
		text += *text == '\n';
	}
	return digests;
}

struct side {
	int offset;        /* from where the hunk says that it is, or NOT_FOUND */
	int first, length; /* in the source */
};

/* How many lines of context to ignore, of the @count from @line on; one is always kept. */
static size_t fuzz_of(char *const *line, ptrdiff_t step, size_t count, size_t fuzz)
{
	size_t context = 0;

	for (; context < count && context <= fuzz && *line[step * (ptrdiff_t)context] == ' ';)
		context++;
	return context ? context - 1 : 0;
}

/* The place nearest to @expected that has the lines of @hunk, but for those marked @other. */
static struct side find_side(const GArray *source, const struct patch_hunk *hunk, char other,
			     size_t fuzz, int expected)
{
	g_autoptr(GArray) text = g_array_new(false, false, sizeof(uint64_t));
	size_t count = hunk->line_count, head = fuzz_of(hunk->lines, 1, count, fuzz);
	size_t tail = fuzz_of(hunk->lines + count - 1, -1, count, fuzz);
	int stated = (int)((other == '-' ? hunk->new_start : hunk->old_start) - 1 + head);

	for (size_t i = head; i + tail < count; i++) {
		uint64_t digest = digest_line(hunk->lines[i] + 1);

		if (*hunk->lines[i] != other)
			g_array_append_val(text, digest);
	}
	struct side side = { text->len ? NOT_FOUND : expected, -1, text->len };
	for (int at = 0; text->len && at + text->len <= source->len; at++)
		if (g_array_index(source, uint64_t, at) == g_array_index(text, uint64_t, 0) &&
		    (side.offset == NOT_FOUND ||
		     abs(at - stated - expected) < abs(side.offset - expected)) &&
		    !memcmp(&g_array_index(source, uint64_t, at), text->data,
			    text->len * sizeof(uint64_t)))
			side = (struct side){ at - stated, at, text->len };
	return side;
}

/* Code repeats itself, and one side may be a part of the other. */
static bool is_better(struct side side, struct side than, int expected)
{
	if (side.offset == NOT_FOUND || than.offset == NOT_FOUND)
		return side.offset != NOT_FOUND;
	int farther = abs(side.offset - expected) - abs(than.offset - expected);
	bool overlap =
		side.first < than.first + than.length && than.first < side.first + side.length;

	return farther && !overlap ? farther < 0 : side.length > than.length;
}

bool fit_hunk(const GArray *source, const struct patch_hunk *hunk, struct fit *fit)
{
	for (size_t fuzz = 0; fuzz <= MOST_FUZZ; fuzz++) {
		struct side new = find_side(source, hunk, '-', fuzz, fit->offset);
		struct side old = find_side(source, hunk, '+', fuzz, fit->offset);
		/* An empty side is found anywhere, so it cannot show that the file is the old one.
		 */
		bool is_old = old.length && is_better(old, new, fit->offset);

		if (is_old || new.offset != NOT_FOUND) {
			*fit = (struct fit){ !is_old, is_old ? old.offset : new.offset };
			return true;
		}
	}
	return false;
}

/* In the kernel's style, only labels and directives start at the margin inside a function. */
static bool is_at_margin(const char *text)
{
	return *text && !g_ascii_isspace(*text) && *text != '#' && !g_str_has_suffix(text, ":");
}

/*
 * How many lines before the change at @index are in the same function. A removal has no line of
 * its own, and the end of a function's last statement may have no code.
 */
static int lines_leading_to(const struct patch_hunk *hunk, size_t index, char absent)
{
	int count = 0;

	if (is_at_margin(hunk->lines[index] + 1))
		return 0;
	if (!index)
		return *hunk->lines[0] == absent;
	while (index--) {
		const char *line = hunk->lines[index];

		if (*line == absent)
			continue;
		if (is_at_margin(line + 1))
			return count + (line[1] != '}');
		count++;
	}
	return count;
}

static int first_line(const struct patch_hunk *hunk, struct fit fit)
{
	return (int)(fit.is_applied ? hunk->new_start : hunk->old_start) + fit.offset;
}

/* The mark of the hunk's lines that the file does not have. */
static char absent_mark(struct fit fit)
{
	return fit.is_applied ? '-' : '+';
}

GArray *fit_changed_lines(const struct patch_hunk *hunk, struct fit fit)
{
	GArray *numbers = g_array_new(false, false, sizeof(int));
	int line = first_line(hunk, fit);

	for (size_t i = 0; i < hunk->line_count; i++) {
		if (*hunk->lines[i] == absent_mark(fit))
			continue;
		if (*hunk->lines[i] != ' ' && line > 0)
			g_array_append_val(numbers, line);
		line++;
	}
	return numbers;
}

void fit_add_spans(const struct patch_hunk *hunk, struct fit fit, GArray *spans)
{
	int line = first_line(hunk, fit);
	char absent = absent_mark(fit);

	for (size_t i = 0; i < hunk->line_count; line++, i++) {
		if (*hunk->lines[i] == ' ')
			continue;
		struct fit_span span = { .first = line - lines_leading_to(hunk, i, absent) };

		for (; i < hunk->line_count && *hunk->lines[i] != ' '; i++)
			line += *hunk->lines[i] != absent;
		span.last = line - 1;
		if (span.first <= span.last)
			g_array_append_val(spans, span);
	}
}
