/* Where the value that the kernel compared with is tried. */
#include "prog/mutate/hints.h"

#include "sample.h"

#include <string.h>

static const char descriptions[] =
	"ioctl(fixed const[0x1111], few int32[0:9], request ptr[in, request])\n"
	"request {\n\tnarrow int16\n\tfirst int32\n\tsecond int32\n}\n";
static const char program[] = "ioctl(0x1111, 3, &AUTO={0x22, 0x33333, 0x44444})\n";

static const struct hint_case {
	const char *name;
	struct comparison comparison;
	const char *tried, *never;
} cases[] = {
	{ "where-it-was-seen",
	  { 0x6b1d93e7, 0x44444, 4, true },
	  "0x33333, 0x6b1d93e7}",
	  "0x6b1d93e7, 0x44444" },
	{ "anywhere-if-unseen",
	  { 0x6b1d93e7, 0, 4, false },
	  "{0x22, 0x6b1d93e7, 0x44444}",
	  "0x93e7," },
	{ "not-in-a-const", { 0x6b1d93e7, 0x1111, 4, true }, NULL, "ioctl(0x6b1d93e7" },
	{ "not-past-a-range", { 0x6b1d93e7, 3, 4, true }, NULL, "0x1111, 0x6b1d93e7" },
};

static void test_hint(const void *data)
{
	const struct hint_case *row = data;
	g_autoptr(Catalog) catalog = sample_compile(descriptions);
	g_autoptr(Prog) prog = sample_parse(catalog, program);
	g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(struct comparison));
	g_autoptr(GString) all = g_string_new(NULL);

	g_array_append_val(comparisons, row->comparison);
	g_autoptr(CallHints) hints = call_hints_new(prog, 0, comparisons);
	for (struct prog *next; hints && (next = call_hints_next(hints, 8)); prog_free(next)) {
		g_autofree char *text = sample_print(next);

		g_string_append(all, text);
	}
	g_test_message("%s", all->str);
	if (row->tried)
		g_assert_nonnull(strstr(all->str, row->tried));
	g_assert_null(strstr(all->str, row->never));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/hints", cases, test_hint);
	return g_test_run();
}
