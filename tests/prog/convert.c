/* A program keeps what it meant when its description changes. */
#include "prog/import/convert.h"

#include "prog/generate/generate.h"
#include "sample.h"

#define OPEN "resource fd_x[int32]: -1\nopen$x() fd_x\n"
#define WITH(name, argument) OPEN "ioctl$" name "(fd fd_x, cmd const[7], arg " argument ")\n"
#define NUMBERS WITH("a", "ptr[in, s]") "s {\n\tall array[int32, 4]\n}\n"
#define CALL(argument) "r0 = open$x()\nioctl$a(r0, 7, " argument ")\n"

static const struct convert_case {
	const char *name, *before, *program, *after, *expected;
} cases[] = {
	{ "renamed", WITH("a", "intptr"), CALL("5"), WITH("b", "intptr"), "ioctl$b(r0, 0x7, 0x5)" },
	{ "given-its-own-variant", OPEN "ioctl$a(fd fd_x, cmd int32, arg intptr)\n", CALL("5"),
	  WITH("b", "intptr") "ioctl$a(fd fd_x, cmd int32, arg intptr)\n",
	  "ioctl$b(r0, 0x7, 0x5)" },
	{ "not-given-another's", OPEN "ioctl$a(fd fd_x, cmd int32, arg intptr)\n",
	  "r0 = open$x()\nioctl$a(r0, 8, 5)\n",
	  WITH("b", "intptr") "ioctl$a(fd fd_x, cmd int32, arg intptr)\n",
	  "ioctl$a(r0, 0x8, 0x5)" },
	{ "number-to-pointer", WITH("a", "intptr"), CALL("5"), WITH("a", "ptr[in, int32]"),
	  "ioctl$a(r0, 0x7, &(0x7f0000000000)" },
	{ "array-to-fields", NUMBERS, CALL("&AUTO={[1, 2, 3, 4]}"),
	  WITH("a", "ptr[in, s]") "s {\n\tfirst int32\n\tmore array[int32, 2]\n\tlast int32\n}\n",
	  "{0x1, [0x2, 0x3], 0x4}" },
	{ "pointer-and-length", NUMBERS, CALL("&AUTO={[9, 200, 3, 4]}"),
	  WITH("a", "ptr[in, s]") "s {\n\tfirst int32\n\tsize len[to, int32]\n"
				  "\tto ptr[in, array[int8, 2:9]]\n}\n",
	  "{0x9, 0x2, &(" },
	{ "grown", NUMBERS, CALL("&AUTO={[1, 2, 3, 4]}"),
	  WITH("a", "ptr[in, s]") "s {\n\tall array[int32, 4]\n\tmore const[6, int32]\n}\n",
	  "{[0x1, 0x2, 0x3, 0x4]" },
	{ "result-in-a-number", NUMBERS, CALL("&AUTO={[1, r0, 3, 4]}"),
	  WITH("a", "ptr[in, s]") "s {\n\tfirst int32\n\tother fd_x\n\trest int64\n}\n",
	  "{0x1, r0, 0x3}" },
	{ "on-any-descriptor",
	  "resource fd[int32]: -1\nresource fd_x[fd]\nopen$x() fd_x\nioctl$a(fd fd, cmd intptr, "
	  "arg intptr)\n",
	  CALL("5"), WITH("b", "intptr"), "ioctl$b(r0, 0x7, 0x5)" },
	{ "call-that-is-gone", WITH("a", "intptr"), CALL("5"), OPEN, "open$x()\n" },
};

static void test_convert(const void *data)
{
	const struct convert_case *row = data;
	g_autoptr(Catalog) before = sample_compile(row->before), after = sample_compile(row->after);
	g_autoptr(Prog) prog = sample_parse(before, row->program);
	g_autoptr(Prog) converted = prog_convert(prog, after);
	g_autofree char *text = sample_print(converted);

	g_test_message("%s", text);
	g_assert_nonnull(strstr(text, row->expected));
	sample_assert_round_trip(after, converted);
}

/* Or a stored corpus would change each time that one call's description does. */
static void test_unchanged(void)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autofree enum call_use *uses =
		selection_make(catalog, &(struct call_filter){ 0 }, NULL, NULL);
	g_autoptr(ChoiceTable) table = choice_table_new(catalog, uses);
	struct rng rng = { 1 };

	for (int i = 0; i < 2000; i++) {
		g_autoptr(Prog) prog = prog_generate(table, &rng, 10);
		g_autoptr(Prog) converted = prog_convert(prog, catalog);
		g_autofree char *text = sample_print(prog), *again = sample_print(converted);

		g_assert_cmpstr(again, ==, text);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/convert", cases, test_convert);
	g_test_add_func("/convert/unchanged", test_unchanged);
	return g_test_run();
}
