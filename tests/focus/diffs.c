/* Reading a patch, and finding its hunks in a source. */
#include "base/failure.h"
#include "focus/fit.h"

#include <string.h>

#define SEED 5
#define ROUNDS 5000

#define HEAD "--- a/x.c\n+++ b/x.c\n"
#define HUNK "@@ -4,2 +4,2 @@ int f(void)\n a\n-b\n+c\n"
#define READ "@4[ a|-b|+c]"

static const struct diff_case {
	const char *name, *text;
	const char *wanted; /* a glob for the files and their hunks, or for "!" and the error */
} cases[] = {
	{ "git", "diff --git a/x.c b/x.c\nindex 1..2 100644\n" HEAD HUNK, "x.c" READ },
	{ "mail",
	  "From 1 Mon\nSubject: [PATCH] x\n\n- why\n---\n x.c | 2 +-\n\n" HEAD HUNK "-- \n2.39\n",
	  "x.c" READ },
	{ "mail-quotes-hunk", "It undoes:\n@@ -1 +1 @@\n---\n" HEAD HUNK, "x.c" READ },
	{ "no-prefix", "--- net/x.c\n+++ net/x.c\n" HUNK, "net/x.c" READ },
	{ "two-trees", "--- old/net/x.c\t2026-01-01\n+++ new/net/x.c\t2026-01-02\n" HUNK,
	  "net/x.c" READ },
	{ "orig", "--- net/x.c.orig\n+++ net/x.c\n" HUNK, "net/x.c" READ },
	{ "new", "--- net/x.c\n+++ net/x.c.new\n" HUNK, "net/x.c" READ },
	{ "renamed", "--- a/x.c\n+++ b/y.c\n" HUNK, "y.c" READ },
	{ "quoted", "--- \"a/\\303\\251.c\"\n+++ \"b/\\303\\251.c\"\n" HUNK, "é.c" READ },
	{ "spaces", "--- a/x y.c\t\n+++ b/x y.c\t\n" HUNK, "x y.c" READ },
	{ "crlf", "--- a/x.c\r\n+++ b/x.c\r\n@@ -4,2 +4,2 @@\r\n a\r\n-b\r\n+c\r\n", "x.c" READ },
	{ "two-files", HEAD HUNK HUNK "--- a/y.h\n+++ b/y.h\n" HUNK, "x.c" READ READ "y.h" READ },
	{ "added", "--- /dev/null\n+++ b/x.c\n@@ -0,0 +1 @@\n+a\n", "x.c@1[+a]" },
	{ "deleted", "--- a/y.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n" HEAD HUNK, "x.c" READ },
	{ "binary", "diff --git a/p b/p\nBinary files a/p and b/p differ\n", "" },
	{ "no-last-newline", HEAD "@@ -1 +1 @@\n-a\n\\ No newline\n+b\n\\ No newline",
	  "x.c@1[-a|+b]" },
	{ "stripped-context", HEAD "@@ -1,2 +1,3 @@\n\n+a\n\tb\n", "x.c@1[ |+a| \tb]" },
	{ "lines-like-headers", HEAD "@@ -1 +1 @@\n--- a\n+++ b\n", "x.c@1[--- a|+++ b]" },
	{ "empty", "", "!p: holds no unified diff*git diff*" },
	{ "context-diff", "*** x.c\n--- x.c\n***************\n", "!*no unified diff*diff -u*" },
	{ "merge", HEAD "@@@ -1 -1 +1 @@@\n", "!p: line 3: *merge*" },
	{ "colour", "\033[1m--- a/x.c\033[m\n", "!*--no-color" },
	{ "encoded", "Content-Transfer-Encoding: base64\n\nLS0t\n", "!*git am*" },
	{ "no-header", HUNK, "!*no unified diff*" },
	{ "stray-hunk", HEAD HUNK " d\n" HUNK, "!p: line 8: this hunk is cut off*" },
	{ "cut-short", HEAD "@@ -1,2 +1,2 @@\n a\n", "!*ends inside a hunk*" },
	{ "wrapped", HEAD "@@ -1,2 +1,2 @@\n a\nb\n", "!p: line 5: *wrapped*" },
	{ "too-long", HEAD HUNK "+d\n", "!p: line 7: the hunk is longer*" },
	{ "empty-hunk", HEAD "@@ -1,0 +1,0 @@\n", "!p: line 3: this @@ line is damaged*" },
	{ "huge-number", HEAD "@@ -4294967297 +1 @@\n-a\n+b\n", "!*@@ line is damaged*" },
};

static char *describe(const char *text)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Patch) patch = patch_parse("p", text, &err);

	if (!patch) {
		g_assert_error(err, FAILURE, FAILURE_INPUT);
		return g_strconcat("!", err->message, NULL);
	}
	GString *out = g_string_new(NULL);
	for (size_t i = 0; i < patch->files->len; i++) {
		const struct patch_file *file = patch->files->pdata[i];

		g_string_append(out, file->path);
		for (size_t j = 0; j < file->hunks->len; j++) {
			const struct patch_hunk *hunk =
				&g_array_index(file->hunks, struct patch_hunk, j);

			g_string_append_printf(out, "@%u", hunk->new_start);
			for (size_t k = 0; k < hunk->line_count; k++)
				g_string_append_printf(out, "%c%s", k ? '|' : '[', hunk->lines[k]);
			g_string_append_c(out, ']');
		}
	}
	return g_string_free(out, false);
}

static void test_case(const void *data)
{
	const struct diff_case *c = data;
	g_autofree char *found = describe(c->text);

	if (!g_pattern_match_simple(c->wanted, found))
		g_test_fail_printf("wanted %s, and found %s", c->wanted, found);
}

static void test_limit(void)
{
	g_autoptr(GError) err = NULL;

	g_assert_null(patch_load("/dev/zero", &err));
	g_assert_cmpstr(err->message, ==, "/dev/zero: larger than the limit of 4096 KiB");
}

static void check_hunk(const struct patch_hunk *hunk, const GArray *source)
{
	g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct fit_span));
	struct fit fit = { .is_applied = true };

	g_assert_cmpuint(hunk->line_count, >, 0);
	for (size_t i = 0; i < hunk->line_count; i++)
		g_assert_true(*hunk->lines[i] && strchr(" -+", *hunk->lines[i]));
	if (fit_hunk(source, hunk, &fit))
		fit_add_spans(hunk, fit, spans);
	g_assert_cmpuint(spans->len, <=, hunk->line_count);
}

/* However a patch is damaged, it is read into whole hunks or refused in printable words. */
static void test_damage(void)
{
	static const char bytes[] = "\n\n\n\r\t -+@\\\",/019\033\xff";
	g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);
	g_autoptr(GArray) source = fit_digest("a\nc\n\nb\n");

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GString) text =
			g_string_new(cases[g_rand_int_range(rand, 0, G_N_ELEMENTS(cases))].text);
		g_autoptr(GError) err = NULL;

		for (int edits = g_rand_int_range(rand, 1, 4); edits--;) {
			int at = g_rand_int_range(rand, 0, text->len + 1);
			size_t erased = g_rand_int_range(rand, 0, 3);

			g_string_erase(text, at, MIN(erased, text->len - at));
			if (g_rand_boolean(rand))
				g_string_insert_c(text, at,
						  bytes[g_rand_int_range(rand, 0, strlen(bytes))]);
		}
		g_autoptr(Patch) patch = patch_parse("p", text->str, &err);
		g_assert_true(patch ? !err : g_str_is_ascii(err->message));
		for (size_t i = 0; patch && i < patch->files->len; i++) {
			const struct patch_file *file = patch->files->pdata[i];

			g_assert_true(g_utf8_validate(file->path, -1, NULL));
			g_assert_null(strpbrk(file->path, "\033\r\n"));
			for (size_t j = 0; j < file->hunks->len; j++)
				check_hunk(&g_array_index(file->hunks, struct patch_hunk, j),
					   source);
		}
	}
}

/* Appends @count lines that no other call gives to @hunk, and to the sides that @mark is on. */
static void add_lines(GString *hunk, char mark, int count, GString *const sides[2])
{
	while (count--) {
		size_t unique = hunk->len;

		g_string_append_printf(hunk, "%cline %zu\n", mark, unique);
		for (int is_new = 0; is_new < 2; is_new++)
			if (mark != "+-"[is_new])
				g_string_append_printf(sides[is_new], "line %zu\n", unique);
	}
}

/* Wherever a hunk has moved, it is found in the old file and in the new, with its changed lines. */
static void test_moves(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(SEED);

	for (int round = 0; round < ROUNDS; round++) {
		int stated = g_rand_int_range(rand, 1, 40), above = g_rand_int_range(rand, 0, 40);
		int context = g_rand_int_range(rand, 1, 4), removed = g_rand_int_range(rand, 0, 4);
		int changed[] = { removed, g_rand_int_range(rand, !removed, 4) };
		g_autofree char *blank = g_strnfill(above, '\n');
		g_autoptr(GString) old = g_string_new(blank), new = g_string_new(blank);
		g_autoptr(GString) text = g_string_new(HEAD);
		GString *const sides[] = { old, new };

		g_string_append_printf(text, "@@ -%d,%d +%d,%d @@\n", stated,
				       2 * context + changed[0], stated, 2 * context + changed[1]);
		add_lines(text, ' ', context, sides);
		add_lines(text, '-', changed[0], sides);
		add_lines(text, '+', changed[1], sides);
		add_lines(text, ' ', context, sides);
		g_autoptr(Patch) patch = patch_parse("p", text->str, NULL);
		const struct patch_file *file = patch->files->pdata[0];
		const struct patch_hunk *hunk = &g_array_index(file->hunks, struct patch_hunk, 0);

		for (int is_new = 0; is_new < 2; is_new++) {
			g_autoptr(GArray) source = fit_digest(sides[is_new]->str);
			g_autoptr(GArray) spans =
				g_array_new(false, false, sizeof(struct fit_span));
			struct fit_span wanted = { above + context + 1,
						   above + context + changed[is_new] };
			struct fit fit = { 0 };

			g_assert_true(fit_hunk(source, hunk, &fit));
			g_assert_cmpint(fit.is_applied, ==, is_new);
			fit_add_spans(hunk, fit, spans);
			g_assert_cmpmem(spans->data, spans->len * sizeof(wanted), &wanted,
					changed[is_new] ? sizeof(wanted) : 0);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/read/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/limit", test_limit);
	g_test_add_func("/property/damage", test_damage);
	g_test_add_func("/property/moves", test_moves);
	return g_test_run();
}
