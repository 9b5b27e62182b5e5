/* Damaged descriptions give either an error with a position, or types that keep their promises. */
#include "fixture.h"

#include "base/failure.h"
#include "base/rng.h"

#include <string.h>

#define ROUNDS (g_test_slow() ? 200000 : 3000)
#define CHECKED_DEPTH 6

static const char sample[] =
	"include <linux/fs.h>\n"
	"meta groups[one, two]\n"
	"define SIZE (FOUR << 2) + sizeof(int)\n"
	"define COMMAND _IOWR('k', ONE, char[SIZE])\n"
	"resource fd[int32]: -1, GONE\n"
	"resource sock[fd]\n"
	"modes = ONE, TWO, more\n"
	"more = 0x10, 'a'\n"
	"names = \"ab\", `00ff`\n"
	"type small[B, N] B[0:N]\n"
	"type port proc[100, 4, int16be]\n"
	"type tag[K, T] {\n size len[parent, int16]\n kind const[K, int16]\n body T\n"
	"} [packed, align[4]]\n"
	"head {\n low int8:3\n high flags[modes, int32:20]\n port port\n"
	" sum csum[parent, inet, int16be]\n next ptr[in, head, opt]\n name string[names, 8]\n"
	" made sock (out_overlay)\n} [size[64]]\n"
	"choice [\n a tag[ONE, array[small[int16, SIZE], 1:3]]\n b optional[fmt[hex, fd]]\n"
	" c bytesize[message:head:name, int8]\n] [varlen]\n"
	"message {\n head head (in)\n at offsetof[list, int32]\n list array[choice]\n}\n"
	"maybe {\n a int8\n b int8 (if[value[a] & ONE == 1])\n}\n"
	"f$open(path ptr[in, filename], area vma[1:2]) sock (leaves[signals], timeout[5])\n"
	"g(fd sock, cmd const[COMMAND], arg ptr[inout, message], n len[arg:list])\n"
	"h(fd fd) (cleanup)\n";

static void check_type(const struct type *type, unsigned depth);

static void check_record(const struct type *type, unsigned depth)
{
	size_t end = 0;

	g_assert_cmpuint(type->record.count, >, 0);
	for (size_t i = 0; i < type->record.count; i++) {
		const struct field *field = &type->record.fields[i];

		if (field->overlay || type->kind == TYPE_UNION)
			end = 0;
		end += field->type->size;
		g_assert_true(type->varlen || (!field->type->varlen && end <= type->size));
		check_type(field->type, depth + 1);
	}
	g_assert_true(type->varlen || type->kind == TYPE_UNION || end == type->size);
}

static void check_type(const struct type *type, unsigned depth)
{
	g_assert_nonnull(type->name);
	g_assert_cmpuint(type->align, >, 0);
	g_assert_cmpuint(type->bit_offset, <, 64);
	g_assert_false(type->varlen && type->size);
	if (depth > CHECKED_DEPTH)
		return;
	if (type->kind == TYPE_FLAGS)
		g_assert_cmpuint(type->flags.count, >, 0);
	else if (type->kind == TYPE_PTR)
		check_type(type->ptr.to, depth + 1);
	else if (type->kind == TYPE_ARRAY)
		check_type(type->element, depth + 1);
	else if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION)
		check_record(type, depth);
}

static void check_catalog(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *call = catalog_syscall(catalog, i);

		g_assert_true(catalog_find(catalog, call->name) == call);
		for (size_t j = 0; j < call->arg_count; j++)
			check_type(call->args[j].type, 0);
	}
}

static void check_error(const GError *err)
{
	g_assert_error(err, FAILURE, FAILURE_INPUT);
	if (!g_regex_match_simple("^[a-z.]+:[1-9][0-9]*:[1-9][0-9]*: [ -~]+\\z", err->message, 0,
				  0))
		g_test_fail_printf("no position, or not printable: %s", err->message);
}

static void damage_byte(GString *text, struct rng *rng)
{
	text->str[rng_below(rng, text->len)] = 1 + rng_below(rng, 255);
}

static void cut_span(GString *text, struct rng *rng)
{
	size_t start = rng_below(rng, text->len), length = rng_below(rng, 30);

	g_string_erase(text, start, MIN(length, text->len - start));
}

/* Returns the length of a word of @text, and stores where it starts. */
static size_t pick_word(const char *text, struct rng *rng, size_t *start)
{
	size_t end = *start = rng_below(rng, strlen(text));

	while (*start && g_ascii_isalnum(text[*start - 1]))
		--*start;
	while (g_ascii_isalnum(text[end]))
		end++;
	return end - *start;
}

/* Most of these pass the parser, and so reach the later passes. */
static void swap_word(GString *text, struct rng *rng)
{
	size_t to, from;
	size_t old_length = pick_word(text->str, rng, &to), length = pick_word(sample, rng, &from);

	g_string_erase(text, to, old_length);
	g_string_insert_len(text, to, sample + from, length);
}

static const struct damage_case {
	const char *name;
	void (*damage)(GString *text, struct rng *rng);
	bool as_builtin; /* under a user's file, where errors set calls aside */
} cases[] = {
	{ "bytes", damage_byte, false },
	{ "cuts", cut_span, false },
	{ "words", swap_word, false },
	{ "words-in-builtin", swap_word, true },
};

static void test_damage(const void *data)
{
	const struct damage_case *c = data;
	struct rng rng = { c - cases };
	unsigned compiled = 0;

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GString) text = g_string_new(sample);
		g_autoptr(GError) err = NULL;

		do
			c->damage(text, &rng);
		while (rng_one_in(&rng, 3));

		const struct catalog_source sources[] = { fixture_constants,
							  { "t.txt", text->str },
							  { "empty.txt", "" } };
		g_autoptr(Catalog) catalog = catalog_compile_over(sources, G_N_ELEMENTS(sources),
								  c->as_builtin ? 2 : 1, &err);
		if (catalog)
			check_catalog(catalog);
		else
			check_error(err);
		compiled += catalog != NULL;
	}
	g_assert_cmpuint(compiled, >, 0);
	g_assert_cmpuint(compiled, <, ROUNDS);
}

static void test_sample(void)
{
	g_autoptr(Catalog) catalog = fixture_compile(sample);

	g_assert_cmpuint(catalog_syscall_count(catalog), ==, 3);
	check_catalog(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/properties/sample", test_sample);
	fixture_add_rows("/properties/", cases, test_damage);
	return g_test_run();
}
