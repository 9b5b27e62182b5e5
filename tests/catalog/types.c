/* What each way of writing a type compiles to. */
#include "fixture.h"

#include <inttypes.h>

static const char declarations[] = "resource fd[int32]: -1\n"
				   "resource port[int16be]\n"
				   "bits = ONE, TWO, GONE, ONE\n"
				   "more = bits, 3\n"
				   "none = GONE\n"
				   "words = \"a\", \"bc\"\n"
				   "more_words = words, `00ff`\n"
				   "type word int16\n"
				   "type upto[BASE, MAX] BASE[0:MAX]\n"
				   "type narrow[BASE, N] BASE:N\n"
				   "type list[T] ptr[in, array[T]]\n"
				   "type box[T] {\n item T\n}\n"
				   "pair {\n a int32\n b int8\n}\n";

/* The expected text is the size, or "var", then what describe() adds. */
static const struct type_case {
	const char *name, *written, *expected;
} cases[] = {
	{ "int", "int16", "2 int" },
	{ "intptr", "intptr", "8 int" },
	{ "big-endian", "int32be", "4 be int" },
	{ "range", "int32[1:FOUR]", "4 1..4 int" },
	{ "range-step", "int32[0:4096, 512]", "4 0..4096 int step 512" },
	{ "range-negative", "int8[-5:5]", "1 -5..5 int" },
	{ "range-to-all-ones", "int16[1:-1]", "2 1..65535 int" },
	{ "range-characters", "int8['a':'z']", "1 97..122 int" },
	{ "int-of-one-value", "int8[TWO]", "1 const 2" },
	{ "int-of-flags", "int8[bits]", "1 mask 1 2" },
	{ "bool", "bool16", "2 0..1 int" },
	{ "fileoff", "fileoff[int32]", "4 int" },
	{ "const", "const[0x2A, int16be]", "2 be const 42" },
	{ "const-negative", "const[-1, int32]", "4 const -1" },
	{ "const-comment-mark", "const['#', int8]", "1 const 35" },
	{ "const-leading-zero", "const[010, int8]", "1 const 10" },
	{ "const-pointer-size", "const[PTR_SIZE, word]", "2 const 8" },
	{ "flags-nested", "flags[more, int32]", "4 choice 1 2 3" },
	{ "flags-all-absent", "flags[none, int32]", "4 mask 0" },
	{ "len", "len[other, int32]", "4 len other" },
	{ "len-path", "len[other:b, int8]", "1 len other b" },
	{ "bytesize", "bytesize[parent, int8]", "1 size/8 parent" },
	{ "bytesize4", "bytesize4[s, int8]", "1 size/32 s" },
	{ "bitsize", "bitsize[other, int8]", "1 size/1 other" },
	{ "offsetof", "offsetof[s:other:a, int8]", "1 offset s other a" },
	{ "proc", "proc[20000, 4, int16be]", "2 be proc 20000 4" },
	{ "csum", "csum[parent, inet, int16be]", "2 be csum parent" },
	{ "csum-pseudo", "csum[s, pseudo, 6, int16be]", "2 be csum s pseudo 6" },
	{ "resource", "fd", "4 fd" },
	{ "resource-opt", "fd[opt]", "4 opt fd" },
	{ "resource-big-endian", "port", "2 be port" },
	{ "plus", "plus[port, 1:9]", "2 be 1..9 port" },
	{ "fmt-dec", "fmt[dec, fd]", "20 dec fd" },
	{ "fmt-hex", "fmt[hex, flags[bits]]", "18 hex mask 1 2" },
	{ "fmt-oct", "fmt[oct, int8[0:7]]", "23 oct 0..7 int" },
	{ "vma", "vma[opt]", "8 opt vma" },
	{ "vma-range", "vma64[2:4]", "8 2..4 vma" },
	{ "vma-range-with-dash", "vma[2-4]", "8 2..4 vma" },
	{ "ptr", "ptr[out, pair, opt]", "8 opt out -> 8 struct pair" },
	{ "buffer", "buffer[inout]", "8 inout -> var blob" },
	{ "bytes", "array[int8, 2:3]", "var 2..3 blob" },
	{ "bytes-fixed", "array[int8, FOUR]", "4 4..4 blob" },
	{ "array-of-ranged-bytes", "array[bool8]", "var array 1 0..1 int" },
	{ "array-fixed", "array[pair, 3]", "24 3..3 array 8 struct pair" },
	{ "array-of-varlen", "array[string, 2]", "var 2..2 array var string" },
	{ "string", "string[\"a#\"]", "3 3..3 string 612300" },
	{ "string-no-escapes", "stringnoz[\"\\n\"]", "2 2..2 stringnoz 5c6e" },
	{ "string-empty", "string[\"\"]", "1 1..1 string 00" },
	{ "string-padded", "string[words, 4]", "4 4..4 string 61000000 62630000" },
	{ "string-set", "stringnoz[more_words]", "var stringnoz 61 6263 00ff" },
	{ "filename", "filename", "var filename" },
	{ "filename-sized", "string[filename, 16]", "16 16..16 filename" },
	{ "glob", "glob[\"/sys/**/*\"]", "var string" },
	{ "text", "text[x86_64]", "var blob" },
	{ "image", "compressed_image", "var blob" },
	{ "void", "void", "0 0..0 blob" },
	{ "optional", "optional[fd]", "var union optional" },
	{ "template-base-and-bound", "upto[int16, FOUR]", "2 0..4 int" },
	{ "template-width", "narrow[int8, 3]", "1 :3 int" },
	{ "alias-width", "word:9", "2 :9 int" },
	{ "alias-opt", "list[word, opt]", "8 opt in -> var array 2 int" },
	{ "template-struct", "box[box[int64]]", "8 struct box" },
};

static void describe_buffer(GString *out, const struct type *type)
{
	static const char *const kinds[] = { " blob", " string", " filename" };

	g_string_append_printf(out, "%s%s", kinds[type->buffer.kind],
			       type->buffer.no_nul ? "noz" : "");
	for (size_t i = 0; i < type->buffer.count; i++) {
		g_string_append_c(out, ' ');
		for (size_t j = 0; j < type->buffer.values[i].size; j++)
			g_string_append_printf(out, "%02x",
					       (uint8_t)type->buffer.values[i].data[j]);
	}
}

static void describe_len(GString *out, const struct type *type)
{
	if (type->len.kind == LEN_SIZE)
		g_string_append_printf(out, " size/%u", type->len.unit_bits);
	else
		g_string_append(out, type->len.kind == LEN_OFFSET ? " offset" : " len");
	for (size_t i = 0; i < type->len.depth; i++)
		g_string_append_printf(out, " %s", type->len.path[i]);
}

static void describe_common(GString *out, const struct type *type)
{
	static const char *const formats[] = { "", " be", " dec", " hex", " oct" };

	if (type->varlen)
		g_string_append(out, "var");
	else
		g_string_append_printf(out, "%zu", type->size);
	g_string_append_printf(out, "%s%s", type->optional ? " opt" : "", formats[type->format]);
	if (type->bit_length)
		g_string_append_printf(out, " :%u", type->bit_length);
	if (type->ranged)
		g_string_append_printf(out, " %" PRId64 "..%" PRId64, type->min, type->max);
}

static void describe(GString *out, const struct type *type)
{
	static const char *const dirs[] = { "in", "out", "inout" };

	describe_common(out, type);
	switch (type->kind) {
	case TYPE_INT:
		g_string_append(out, " int");
		if (type->step != 1)
			g_string_append_printf(out, " step %" PRIu64, type->step);
		break;
	case TYPE_CONST:
		g_string_append_printf(out, " const %" PRId64, type->constant.value);
		break;
	case TYPE_FLAGS:
		g_string_append(out, type->flags.bitmask ? " mask" : " choice");
		for (size_t i = 0; i < type->flags.count; i++)
			g_string_append_printf(out, " %" PRIu64, type->flags.values[i]);
		break;
	case TYPE_LEN:
		describe_len(out, type);
		break;
	case TYPE_PROC:
		g_string_append_printf(out, " proc %" PRIu64 " %" PRIu64, type->proc.start,
				       type->proc.per_worker);
		break;
	case TYPE_CSUM:
		g_string_append_printf(out, " csum %s", type->csum.target);
		if (type->csum.pseudo)
			g_string_append_printf(out, " pseudo %" PRIu64, type->csum.protocol);
		break;
	case TYPE_RESOURCE:
		g_string_append_printf(out, " %s", type->resource->name);
		break;
	case TYPE_VMA:
		g_string_append(out, " vma");
		break;
	case TYPE_PTR:
		g_string_append_printf(out, " %s -> ", dirs[type->ptr.dir]);
		describe(out, type->ptr.to);
		break;
	case TYPE_BUFFER:
		describe_buffer(out, type);
		break;
	case TYPE_ARRAY:
		g_string_append(out, " array ");
		describe(out, type->element);
		break;
	case TYPE_STRUCT:
	case TYPE_UNION:
		g_string_append_printf(out, " %s %s", type->kind == TYPE_UNION ? "union" : "struct",
				       type->name);
		break;
	}
}

static void test_type(const void *data)
{
	const struct type_case *c = data;
	/* The use comes first, since order must not matter. */
	g_autofree char *text = g_strdup_printf("s {\n it %s\n other pair\n} [packed]\n%s",
						c->written, declarations);
	g_autoptr(Catalog) catalog = fixture_compile(text);
	g_autoptr(GString) found = g_string_new(NULL);

	describe(found, catalog_find_type(catalog, "s")->record.fields[0].type);
	g_assert_cmpstr(found->str, ==, c->expected);
}

static void test_instances_are_shared(void)
{
	g_autoptr(Catalog) catalog =
		fixture_compile("type box[T] {\n item T\n}\n"
				"f(a ptr[in, box[int8]], b ptr[in, box[int8]], "
				"c ptr[in, box[int16]])");
	const struct field *args = catalog_find(catalog, "f")->args;

	g_assert_true(args[0].type->ptr.to == args[1].type->ptr.to);
	g_assert_cmpuint(args[2].type->ptr.to->size, ==, 2);
	g_assert_null(catalog_find_type(catalog, "box"));
}

static void test_recursion(void)
{
	g_autoptr(Catalog) catalog =
		fixture_compile("node {\n next ptr[in, array[tree, 2], opt]\n}\n"
				"tree {\n root node\n tag int8\n}\n");
	const struct type *node = catalog_find_type(catalog, "node");
	const struct type *trees = node->record.fields[0].type->ptr.to;

	g_assert_cmpuint(trees->size, ==, 32);
	g_assert_true(trees->element->record.fields[0].type == node);
}

/* Whichever type the compiler meets first, the others get the alignment that it ends up with. */
static void test_list_of_itself(void)
{
	static const char *const parts[] = { "group {\n tag int8\n items array[item]\n}\n",
					     "item {\n tag int8\n body body\n}\n",
					     "body [\n group group\n wide int64\n] [varlen]\n" };

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_autofree char *text =
			g_strconcat(parts[i], parts[(i + 1) % 3], parts[(i + 2) % 3], NULL);
		g_autoptr(Catalog) catalog = fixture_compile(text);

		for (const char *const *name = (const char *[]){ "group", "item", NULL }; *name;
		     name++) {
			const struct type *type = catalog_find_type(catalog, *name);

			g_assert_true(type->varlen);
			g_assert_cmpuint(type->align, ==, 8);
			g_assert_cmpuint(type->record.fields[1].type->size, ==, 7); /* padding */
		}
	}
}

static void test_resource_values(void)
{
	g_autoptr(Catalog) catalog = fixture_compile("resource sock[fd]: GONE, TWO\n"
						     "resource fd[int32]: -1\n"
						     "resource id[int8]\n"
						     "resource key[id]: 7\n"
						     "f(a sock, b id, c key)");
	const struct field *args = catalog_find(catalog, "f")->args;
	const struct resource *sock = args[0].type->resource, *id = args[1].type->resource;
	const struct resource *key = args[2].type->resource;
	const uint64_t inherited[] = { -1, 2 }, zero = 0, seven = 7;

	g_assert_cmpstr(sock->parent->name, ==, "fd");
	g_assert_cmpmem(sock->values, sock->value_count * 8, inherited, sizeof(inherited));
	g_assert_cmpmem(id->values, id->value_count * 8, &zero, 8);
	g_assert_cmpmem(key->values, key->value_count * 8, &seven, 8);
	g_assert_cmpuint(catalog_resource_count(catalog), ==, 4);
	g_assert_true(catalog_resource(catalog, key->index) == key);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/types/", cases, test_type);
	g_test_add_func("/types/instances-are-shared", test_instances_are_shared);
	g_test_add_func("/types/recursion", test_recursion);
	g_test_add_func("/types/list-of-itself", test_list_of_itself);
	g_test_add_func("/types/resource-values", test_resource_values);
	return g_test_run();
}
