#include "focus/patch.h"

#include "base/failure.h"
#include "base/text/printable.h"
#include "base/textfile.h"

#include <string.h>

#define LAST_LINE 100000000
#define NO_FILE "/dev/null"
#define MAKE_IT_AGAIN "make it again with `git diff` or `diff -u`"

struct reader {
	struct patch *patch;
	size_t at; /* the index of the next line */
};

/* Lines that show a form which is not read. */
static const struct refusal {
	const char *prefix, *message;
} refusals[] = {
	{ "\033[", "the patch has colour codes; make it again with --no-color" },
	{ "Content-Transfer-Encoding: quoted-printable",
	  "the mail is encoded; apply it with `git am`, and use `git format-patch`" },
	{ "Content-Transfer-Encoding: base64",
	  "the mail is encoded; apply it with `git am`, and use `git format-patch`" },
};

/* An empty string past the end. */
static char *peek(const struct reader *reader, size_t ahead)
{
	const GPtrArray *lines = reader->patch->lines;

	return reader->at + ahead < lines->len ? lines->pdata[reader->at + ahead] : "";
}

static bool fail_here(const struct reader *reader, const char *message, GError **err)
{
	return fail(err, FAILURE_INPUT, "%s: line %zu: %s", reader->patch->name,
		    MIN(reader->at + 1, reader->patch->lines->len), message);
}

static bool read_number(const char **text, unsigned *number)
{
	if (!g_ascii_isdigit(**text))
		return false;
	guint64 value = g_ascii_strtoull(*text, (char **)text, 10);

	*number = value;
	return value <= LAST_LINE;
}

/* " -12,3" or " +12" */
static bool read_range(const char **text, const char *lead, unsigned *start, unsigned *count)
{
	*count = 1;
	if (!g_str_has_prefix(*text, lead))
		return false;
	*text += strlen(lead);
	if (!read_number(text, start))
		return false;
	if (**text == ',') {
		++*text;
		if (!read_number(text, count))
			return false;
	}
	*start += !*count;
	return *start;
}

static bool read_hunk(struct reader *reader, struct patch_hunk *hunk, GError **err)
{
	char **lines = (char **)reader->patch->lines->pdata;
	const char *header = peek(reader, 0);
	unsigned old_left, new_left;

	if (g_str_has_prefix(header, "@@@ "))
		return fail_here(
			reader,
			"this is the combined diff of a merge; use `git diff` against one parent",
			err);
	if (!read_range(&header, "@@ -", &hunk->old_start, &old_left) ||
	    !read_range(&header, " +", &hunk->new_start, &new_left) ||
	    !g_str_has_prefix(header, " @@") || !(old_left + new_left))
		return fail_here(reader, "this @@ line is damaged; " MAKE_IT_AGAIN, err);
	hunk->header_line = ++reader->at;
	hunk->lines = &lines[reader->at];
	for (; old_left || new_left || *peek(reader, 0) == '\\'; reader->at++) {
		if (reader->at == reader->patch->lines->len)
			return fail_here(reader, "the patch ends inside a hunk; " MAKE_IT_AGAIN,
					 err);
		char *line = lines[reader->at];

		if (*line == '\\') /* "\ No newline at end of file" */
			continue;
		/* Editors and mailers drop the space that marks a line of context. */
		if (!*line || *line == '\t') {
			lines[reader->at] = g_strconcat(" ", line, NULL);
			g_free(line);
			line = lines[reader->at];
		}
		if (!strchr(" -+", *line) || (*line != '+' && !old_left--) ||
		    (*line != '-' && !new_left--))
			return fail_here(reader,
					 "this line does not belong in its hunk; the patch was "
					 "edited or its lines were wrapped, so " MAKE_IT_AGAIN,
					 err);
		lines[reader->at] = hunk->lines[hunk->line_count];
		hunk->lines[hunk->line_count++] = line;
	}
	/* "--" starts the next file, or a mail's signature. */
	const char *next = peek(reader, 0);
	return (*next != '+' && (*next != '-' || next[1] == '-')) ||
	       fail_here(reader, "the hunk is longer than its @@ line says; " MAKE_IT_AGAIN, err);
}

/* What follows "--- " or "+++ ": a path, which git may quote, and perhaps a time. */
static char *read_path(const char *text)
{
	g_autofree char *path = g_strchomp(g_strndup(text, strcspn(text, "\t")));
	size_t length = strlen(path);

	if (length < 3 || *path != '"' || path[length - 1] != '"' || path[length - 2] == '\\')
		return printable_line(path);
	path[length - 1] = '\0';
	g_autofree char *plain = g_strcompress(path + 1);
	return printable_line(plain);
}

/* Drops a first folder that only tells the sides apart: b/, or linux/ beside linux.orig/. */
static char *choose_path(const char *old, const char *new)
{
	const char *old_rest = strchr(old, '/'), *new_rest = strchr(new, '/');

	if (g_str_has_prefix(new, old) && new[strlen(old)] == '.') /* x.c beside x.c.new */
		return g_strdup(old);
	if (new_rest && new_rest != new &&
	    ((new_rest == new + 1 && *new != *old) ||
	     (old_rest && !g_str_equal(old, new) && g_str_equal(old_rest, new_rest))))
		return g_strdup(new_rest + 1);
	return g_strdup(new);
}

static void free_file(void *data)
{
	struct patch_file *file = data;

	g_free(file->path);
	g_array_unref(file->hunks);
	g_free(file);
}

static bool read_file(struct reader *reader, GError **err)
{
	g_autofree char *old = read_path(peek(reader, 0) + strlen("--- "));
	g_autofree char *new = read_path(peek(reader, 1) + strlen("+++ "));
	struct patch_file *file = g_new(struct patch_file, 1);
	GPtrArray *files = reader->patch->files;

	*file = (struct patch_file){ choose_path(old, new),
				     g_array_new(false, false, sizeof(struct patch_hunk)) };
	g_ptr_array_add(files, file);
	reader->at += 2;
	do {
		struct patch_hunk hunk = { 0 };

		if (!read_hunk(reader, &hunk, err))
			return false;
		g_array_append_val(file->hunks, hunk);
		while (reader->at < reader->patch->lines->len && !*peek(reader, 0))
			reader->at++;
	} while (g_str_has_prefix(peek(reader, 0), "@@"));
	if (g_str_equal(new, NO_FILE))
		g_ptr_array_set_size(files, (int)files->len - 1);
	return true;
}

static GPtrArray *split_lines(const char *text)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	while (*text) {
		size_t length = strcspn(text, "\n"), kept = length;

		while (kept && text[kept - 1] == '\r')
			kept--;
		g_ptr_array_add(lines, g_strndup(text, kept));
		text += length + (text[length] == '\n');
	}
	return lines;
}

struct patch *patch_parse(const char *name, const char *text, GError **err)
{
	g_autoptr(Patch) patch = g_new(struct patch, 1);
	struct reader reader = { patch, 0 };
	bool is_diff = false, in_message = true;

	*patch = (struct patch){ printable_line(name), g_ptr_array_new_with_free_func(free_file),
				 split_lines(text) };
	while (reader.at < patch->lines->len) {
		const char *line = peek(&reader, 0);

		if (g_str_has_prefix(line, "--- ") && g_str_has_prefix(peek(&reader, 1), "+++ ")) {
			if (!read_file(&reader, err))
				return NULL;
			is_diff = true;
			in_message = false;
			continue;
		}
		/* A commit's message may quote a hunk. */
		in_message |= g_str_has_prefix(line, "From ") || g_str_has_prefix(line, "commit ");
		if (!in_message && g_str_has_prefix(line, "@@ -")) {
			fail_here(&reader, "this hunk is cut off from its file; " MAKE_IT_AGAIN,
				  err);
			return NULL;
		}
		for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
			if (g_str_has_prefix(line, refusals[i].prefix)) {
				fail_here(&reader, refusals[i].message, err);
				return NULL;
			}
		is_diff |= g_str_has_prefix(line, "diff --git ");
		reader.at++;
	}
	if (!is_diff)
		return fail_null(err, FAILURE_INPUT, "%s: holds no unified diff; " MAKE_IT_AGAIN,
				 patch->name);
	return g_steal_pointer(&patch);
}

struct patch *patch_load(const char *path, GError **err)
{
	g_autofree char *text = textfile_read(path, PATCH_LARGEST, err);

	return text ? patch_parse(path, text, err) : NULL;
}

void patch_free(struct patch *patch)
{
	if (!patch)
		return;
	g_free(patch->name);
	g_ptr_array_unref(patch->files);
	g_ptr_array_unref(patch->lines);
	g_free(patch);
}
