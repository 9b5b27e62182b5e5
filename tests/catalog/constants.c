/* .const files, and `define` lines held against the C compiler. */
#include "fixture.h"

#include <sys/ioctl.h>

#define ONE 1
#define TWO 2

/* The text is taken before the macros in it expand. */
#define AS_IN_C(name, expression)                                                                  \
	{                                                                                          \
		name, #expression, (uint64_t)(expression)                                          \
	}

static const struct define_case {
	const char *name, *body;
	uint64_t value;
} define_cases[] = {
	AS_IN_C("precedence", 1 + 2 * 3 - 8 / TWO % 3),
	AS_IN_C("left-to-right", 20 - 5 - 3),
	AS_IN_C("bits", (ONE << 4 | 0xf0 >> 6) ^ (7 & ~TWO)),
	AS_IN_C("octal", 0755),
	AS_IN_C("character", '#' + 1),
	AS_IN_C("negative", -7 / 2),
	AS_IN_C("signed-shift", -16 >> 2),
	AS_IN_C("unsigned-not", ~0U),
	AS_IN_C("unsigned-wrap", 0xffffffff + 2),
	AS_IN_C("long-decimal", 4294967295 + 2),
	AS_IN_C("long-shift", 1ULL << 63),
	AS_IN_C("cast", (unsigned char)-1 + (short)0x18000),
	AS_IN_C("comparison", (-1 < 0) + (ONE >= TWO) * 2 + (3 != 4) * 4 + (2 <= 2) * 8),
	AS_IN_C("logic", !TWO || (ONE && TWO == 2)),
	AS_IN_C("choice", ONE > TWO ? 5 : 6),
	AS_IN_C("sizeof", sizeof(unsigned long long) + sizeof(char[5]) + sizeof(void *)),
	AS_IN_C("io", _IO('k', ONE)),
	AS_IN_C("ior", _IOR('k', 2, int)),
	AS_IN_C("iow", _IOW(0xb7, 3, uint16_t)),
	AS_IN_C("iowr", _IOWR('k', 4, char[100])),
	{ "ioctl-with-number", "_IOR('k', 5, 24)", _IOR('k', 5, char[24]) },
	{ "kernel-type", "_IOW('k', 6, __u64)", _IOW('k', 6, uint64_t) },
	{ "other-define", "LATER * 2\ndefine LATER 21", 42 },
	{ "comment", "5 # five", 5 },
	{ "c-comment", "5 /* five */", 5 },
	{ "repeated", "5\ndefine X 5", 5 },
	{ "smallest-by-minus-one", "(-9223372036854775807 - 1) / -1", 1ULL << 63 },
};

static uint64_t first_argument(const struct catalog *catalog)
{
	return catalog_find(catalog, "f")->args[0].type->constant.value;
}

static void test_define(const void *data)
{
	const struct define_case *c = data;
	g_autofree char *text = g_strconcat("f(a const[X])\ndefine X ", c->body, NULL);
	g_autoptr(Catalog) catalog = fixture_compile(text);

	g_assert_cmphex(first_argument(catalog), ==, c->value);
}

#define ASIDE 0

static const struct file_case {
	const char *name, *text;
	uint64_t value;
	const char *place, *words; /* of the error, if there is one */
} file_cases[] = {
	{ "plain", "# note\nX = 5", .value = 5 },
	{ "other-arch", "X = 5, 386:arm:6", .value = 5 },
	{ "our-arch", "X = 5, 386:amd64:6, arm:???", .value = 6 },
	{ "our-arch-first", "X = amd64:6, 5", .value = 6 },
	{ "largest", "X = 18446744073709551615", .value = UINT64_MAX },
	{ "absent", "X = 5, amd64:???", .value = ASIDE },
	{ "absent-by-default", "X = ???, arm:5", .value = ASIDE },
	{ "unlisted", "X = 386:5", .value = ASIDE },
	{ "foreign-file", "arches = 386, arm\nX = 5", .value = ASIDE },
	{ "known-beats-absent", "X = 5\nONE = ???\nX = ???", .value = 5 },
	{ "own-value-beats-default", "X = 5\nX = 5, amd64:6\nX = 7", .value = 6 },
	{ "line-by-arch-beats-default", "X = 6\nX = 5, 386:6\nX = 6", .value = 5 },
	{ "conflict-by-arch", "X = amd64:5\nX = 5, amd64:6",
	  .place = "x.const:2:1: ", .words = "but 5 at x.const:1:1" },
	{ "conflict", "\nONE = 2", .place = "x.const:2:1: ", .words = "but 1 at t.txt.const:6:1" },
	{ "no-value", "X =", .place = "x.const:1:4: ", .words = "expected a number" },
	{ "no-sign", "X 5", .place = "x.const:1:3: ", .words = "expected \"=\"" },
	{ "huge-call-number", "X = 1\n__NR_big = 4294967296",
	  .place = "t.txt:3:1: ", .words = "32 bits" },
};

static void test_file(const void *data)
{
	const struct file_case *c = data;
	const struct catalog_source sources[] = {
		{ "t.txt", "define X sizeof(struct only_c_knows)\nf(a const[X])\nbig()\n"
			   "define __NR_big 9" },
		fixture_constants,
		{ "x.const", c->text },
	};
	g_autoptr(GError) err = NULL;
	g_autoptr(Catalog) catalog = catalog_compile(sources, G_N_ELEMENTS(sources), &err);

	if (c->place) {
		fixture_assert_error(err, c->place, c->words);
		return;
	}
	g_assert_no_error(err);
	if (c->value == ASIDE)
		g_assert_null(catalog_find(catalog, "f"));
	else
		g_assert_cmpuint(first_argument(catalog), ==, c->value);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/constants/define/", define_cases, test_define);
	fixture_add_rows("/constants/file/", file_cases, test_file);
	return g_test_run();
}
