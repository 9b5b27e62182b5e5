/* Descriptions that would exhaust the stack, the memory or the clock are refused. */
#include "fixture.h"

/* The text is @head, @count times @piece, and @tail. In a piece @ is its number, ^ the next. */
static const struct limit_case {
	const char *name, *head, *piece;
	unsigned count;
	const char *tail, *words; /* NULL words: it compiles */
} cases[] = {
	{ "file-size", "", "# a comment of 32 bytes, in all\n", 1 << 18, "\n", "8 MiB" },
	{ "name", "", "x", 256, " = 1", "255 bytes" },
	{ "brackets", "type t ", "array[", 100000, "", "128 levels" },
	{ "path", "type t len[a", ":a", 16, "]", "16 parts" },
	{ "parameters", "type t[", "A@, ", 32, "B] int8", "32 parameters" },
	{ "wide-type", "type t int8[1", ", 1", 5000, "]", "4096 words" },
	{ "condition", "s {\na int8 (if[", "(", 100000, "\n", "nested deeper" },
	{ "operands", "s {\na int8 (if[", "1 & ", 100000, "1])\n}", "at most 64 operands" },
	{ "define-brackets", "x = X\ndefine X ", "(", 100000, "", "128 levels" },
	{ "define-signs", "x = X\ndefine X ", "~", 100000, "1", "128 levels" },
	{ "define-choices", "x = X\ndefine X ", "1 ? 1 : ", 100000, "1", "128 levels" },
	{ "define-chain", "x = X0\n", "define X@ X^\n", 1000, "", "128 levels" },
	{ "define-doubling", "x = X0\n", "define X@ X^ + X^\n", 50, "define X50 1", NULL },
	{ "flag-chain", "", "x@ = x^\n", 1000, "x1000 = 1", "128 levels" },
	{ "flag-doubling", "", "x@ = x^, x^\n", 100, "x100 = 1", NULL },
	{ "resource-chain", "resource r0[int8]\n", "resource r^[r@]\n", 1000, "", "ancestors" },
	{ "struct-chain", "", "s@ {\na s^\n}\n", 1000, "s1000 {\na int8\n}", "128 levels" },
	{ "struct-chain-upwards", "s0 {\na int8\n}\n", "s^ {\na s@\n}\n", 1000, "", "128 levels" },
	{ "pointer-chain", "", "s@ {\na ptr[in, s^]\n}\n", 1000, "s1000 {\na int8\n}",
	  "128 levels" },
	{ "size-doubling", "", "s@ {\na s^\nb s^\n}\n", 70, "s70 {\na int8\n}", "16 MiB" },
	{ "pointer-doubling", "", "s@ {\na ptr[in, s^]\nb ptr[in, s^]\n}\n", 40, "s40 {\na int8\n}",
	  "fields and elements" },
	{ "array-size", "type t array[array[int64, 65536], 65536]", "", 0, "", "16 MiB" },
	{ "array-count", "type t array[void, -1]", "", 0, "", "16777216" },
	{ "string-size", "type t string[\"\", 0x10000000000]", "", 0, "", "16 MiB" },
	{ "string-padding", "type t string[x, 16777216]\nx = \"\"", ", \"@\"", 1000, "",
	  "256 MiB" },
	{ "alias-loop", "type a b\ntype b a", "", 0, "", "expands to itself" },
	{ "alias-loop-by-pointer", "type a ptr[in, a, opt]", "", 0, "", "expands to itself" },
	{ "template-growth", "type t[A] {\na t[array[A]]\n}\ntype u t[int8]", "", 0, "",
	  "128 levels" },
	{ "template-doubling", "type t[A] t[p[A, A]]\ntype u t[int8]", "", 0, "", "4096 words" },
	{ "template-branching",
	  "type t[A] {\na ptr[in, t[x[A]], opt]\nb ptr[in, t[y[A]], opt]\n}\ntype u t[int8]", "", 0,
	  "", "template that multiplies" },
	{ "many-calls", "type t[N] {\na const[N, int32]\nb len[parent, int8]\n}\n",
	  "f$v@(a ptr[in, t[@]], b len[a])\n", 10000, "", NULL },
};

static void test_limit(const void *data)
{
	const struct limit_case *c = data;
	g_autoptr(GString) text = g_string_new(c->head);
	g_autoptr(GError) err = NULL;

	for (unsigned i = 0; i < c->count; i++) {
		for (const char *at = c->piece; *at; at++) {
			if (*at == '@' || *at == '^')
				g_string_append_printf(text, "%u", i + (*at == '^'));
			else
				g_string_append_c(text, *at);
		}
	}
	g_string_append(text, c->tail);

	g_autoptr(Catalog) catalog = fixture_try(text->str, &err);
	if (c->words)
		fixture_assert_error(err, "t.txt:", c->words);
	else
		g_assert_no_error(err);
	g_assert_cmpint(!catalog, ==, !!c->words);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/limits/", cases, test_limit);
	return g_test_run();
}
