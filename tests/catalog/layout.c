/* Holds our layouts against those of the compiler that builds this test. */
#include "fixture.h"

#include <string.h>

#define PACKED __attribute__((packed))
#define ALIGNED(n) __attribute__((aligned(n)))
#define FIELDS 4

/* Where the C compiler put the fields a, b, c and d, in bits. */
struct shape {
	size_t size, align;
	size_t first_bit[FIELDS];
};

static size_t first_set_bit(const void *memory, size_t size)
{
	const uint8_t *bytes = memory;

	for (size_t bit = 0; bit < size * 8; bit++)
		if (bytes[bit / 8] >> bit % 8 & 1)
			return bit;
	g_assert_not_reached();
}

/* offsetof() refuses bitfields, so set each field and look for it. */
#define FIND(value, member)                                                                        \
	(memset(&value, 0, sizeof(value)), value.member = 1, first_set_bit(&value, sizeof(value)))

#define SHAPE(name, attributes, ...)                                                               \
	static struct shape name(void)                                                             \
	{                                                                                          \
		struct attributes {                                                                \
			__VA_ARGS__;                                                               \
		} v;                                                                               \
		struct shape shape = { .size = sizeof(v), .align = __alignof__(v) };               \
		shape.first_bit[0] = FIND(v, a);                                                   \
		shape.first_bit[1] = FIND(v, b);                                                   \
		shape.first_bit[2] = FIND(v, c);                                                   \
		shape.first_bit[3] = FIND(v, d);                                                   \
		return shape;                                                                      \
	}

/* clang-format off */
SHAPE(plain, , uint8_t a; uint32_t b; uint16_t c; uint64_t d)
SHAPE(tail, , uint64_t a; uint8_t b; uint16_t c; uint8_t d)
SHAPE(packed, PACKED, uint8_t a; uint32_t b; uint16_t c; uint64_t d)
SHAPE(aligned, ALIGNED(32), uint8_t a; uint32_t b; uint16_t c; uint8_t d)
SHAPE(packed_aligned, PACKED ALIGNED(4), uint8_t a; uint64_t b; uint8_t c; uint8_t d)
SHAPE(one_unit, , uint32_t a:1; uint32_t b:7; uint32_t c:20; uint32_t d:4)
SHAPE(next_unit, , uint16_t a:10; uint16_t b:10; uint16_t c:6; uint16_t d:1)
SHAPE(mixed_units, , uint8_t a:3; uint32_t b:20; uint8_t c:4; uint64_t d:40)
SHAPE(after_field, , uint8_t a; uint32_t b:12; uint8_t c; uint64_t d:33)
SHAPE(before_field, , uint64_t a:3; uint8_t b; uint32_t c:1; uint64_t d)
SHAPE(packed_bits, PACKED, uint16_t a:15; uint16_t b:15; uint32_t c:31; uint16_t d)
SHAPE(packed_long_run, PACKED, uint8_t a:3; uint64_t b:64; uint64_t c:62; uint8_t d:5)
SHAPE(nested, , uint8_t a; struct { uint32_t b; uint8_t x; }; uint8_t c; uint8_t d)
SHAPE(with_union, , uint8_t a; union { uint32_t b; uint8_t x[6]; }; uint8_t c; uint8_t d)
SHAPE(with_array, , uint8_t a; uint8_t b; uint32_t x[3]; uint8_t c; uint64_t d)
/* clang-format on */

static const struct c_case {
	const char *name;
	struct shape (*expected)(void);
	const char *fields, *attributes;
} c_cases[] = {
	{ "plain", plain, "a int8\nb int32\nc int16\nd int64", "" },
	{ "tail", tail, "a intptr\nb int8\nc int16\nd int8", "" },
	{ "packed", packed, "a int8\nb int32\nc int16\nd int64", "[packed]" },
	{ "aligned", aligned, "a int8\nb int32\nc int16\nd int8", "[align[32]]" },
	{ "packed-aligned", packed_aligned, "a int8\nb int64\nc int8\nd int8",
	  "[packed, align[4]]" },
	{ "one-unit", one_unit, "a int32:1\nb int32:7\nc const[0, int32:20]\nd int32:4", "" },
	{ "next-unit", next_unit, "a int16:10\nb int16:10\nc int16:6\nd int16:1", "" },
	{ "mixed-units", mixed_units, "a int8:3\nb int32:20\nc int8:4\nd int64:40", "" },
	{ "after-field", after_field, "a int8\nb int32:12\nc int8\nd int64:33", "" },
	{ "before-field", before_field, "a int64:3\nb int8\nc int32:1\nd int64", "" },
	{ "packed-bits", packed_bits, "a int16:15\nb int16:15\nc int32:31\nd int16", "[packed]" },
	{ "packed-long-run", packed_long_run, "a int8:3\nb int64:64\nc int64:62\nd int8:5",
	  "[packed]" },
	{ "nested", nested, "a int8\nb inner\nc int8\nd int8", "" },
	{ "union", with_union, "a int8\nb either\nc int8\nd int8", "" },
	{ "array", with_array, "a int8\nb int8\nx array[int32, 3]\nc int8\nd vma", "" },
};

static void test_against_c(const void *data)
{
	const struct c_case *c = data;
	g_autofree char *text = g_strdup_printf("s {\n%s\n} %s\n"
						"inner {\nb int32\nx int8\n}\n"
						"either [\nb int32\nx array[int8, 6]\n]\n",
						c->fields, c->attributes);
	g_autoptr(Catalog) catalog = fixture_compile(text);
	const struct type *type = catalog_find_type(catalog, "s");
	struct shape expected = c->expected();
	size_t offset = 0, found = 0;

	for (size_t i = 0; i < type->record.count; i++) {
		const struct field *field = &type->record.fields[i];

		if (field->name[0] >= 'a' && field->name[0] <= 'd')
			g_assert_cmpuint(offset * 8 + field->type->bit_offset, ==,
					 expected.first_bit[found++]);
		g_assert_cmpuint(field->type->bit_offset, <, 64);
		offset += field->type->size;
	}
	g_assert_cmpuint(found, ==, FIELDS);
	g_assert_cmpuint(offset, ==, expected.size);
	g_assert_cmpuint(type->size, ==, expected.size);
	g_assert_cmpuint(type->align, ==, expected.align);
}

/* What C cannot say. Expected: size/alignment, then each field's name, direction and size. */
static const struct listing_case {
	const char *name, *text, *expected;
} listing_cases[] = {
	{ "size", "s {\na int8\n} [size[10]]", "10/1 a=1 =9" },
	{ "union-size", "s [\na int8\nb int16\n] [size[7]]", "7/2 a=1 b=2" },
	{ "union-varlen", "s [\na int8\nb int32\n] [varlen]", "var/4 a=1 b=4" },
	{ "varlen-last", "s {\na int8\nb array[int32]\n}", "var/4 a=1 =3 b=0" },
	{ "varlen-packed", "s {\na string\nb int32\n} [packed, align[2]]", "var/2 a=0 b=4" },
	{ "big-endian-unit", "s {\na int16be:3\nb int16be:2\nc int32\n}", "8/4 a=0 b=2 =2 c=4" },
	{ "directions", "s {\na int8 (in)\nb int8 (out)\nc int8 (inout)\n}", "3/1 a<=1 b>=1 c*=1" },
	{ "overlay", "s {\na int8\nb int16\nc int64 (out_overlay)\n}",
	  "8/8 a<=1 =1 b<=2 =4 |c>=8" },
	{ "attribute-parameter", "type t[N] {\na int8\n} [align[N]]\ns {\nx t[4]\n}", "4/4 x=4" },
};

static void test_listing(const void *data)
{
	static const char *const dirs[] = { "<", ">", "*", "" };
	const struct listing_case *c = data;
	g_autoptr(Catalog) catalog = fixture_compile(c->text);
	const struct type *type = catalog_find_type(catalog, "s");
	g_autoptr(GString) found = g_string_new("var");

	if (!type->varlen)
		g_string_printf(found, "%zu", type->size);
	g_string_append_printf(found, "/%zu", type->align);
	for (size_t i = 0; i < type->record.count; i++) {
		const struct field *field = &type->record.fields[i];
		bool padding = field->type->kind == TYPE_CONST && field->type->constant.padding;

		g_assert_cmpint(padding, ==, !*field->name);
		g_string_append_printf(found, " %s%s%s=%zu", field->overlay ? "|" : "", field->name,
				       dirs[field->dir], field->type->size);
	}
	g_assert_cmpstr(found->str, ==, c->expected);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/layout/c/", c_cases, test_against_c);
	fixture_add_rows("/layout/listing/", listing_cases, test_listing);
	return g_test_run();
}
