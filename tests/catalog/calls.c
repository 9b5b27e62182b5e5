/* What is known about a call, alone and on top of built-in descriptions. */
#include "fixture.h"

#include "wire/program.h"

#include <inttypes.h>

#define RESOURCES "resource fd[int32]: -1\nresource sock[fd]\nresource id[int32]\n"
#define ASIDE "set aside"

/* Expected: what describe() says about the call f$x. */
static const struct call_case {
	const char *name, *builtin, *text, *expected;
} cases[] = {
	{ "bare", "", "include <linux/fs.h>\nincdir <include>\nmeta noextract\nf$x()", "t" },
	{ "result", "", RESOURCES "f$x(a fd, b fd) sock",
	  "t needs:fd makes:sock returns:0:2147483647" },
	{ "opt", "", RESOURCES "f$x(a fd[opt], b ptr[inout, id, opt])", "t makes:id" },
	{ "inout", "", RESOURCES "f$x(a ptr[inout, array[id]])",
	  "t needs:id makes:id loose_sizes" },
	{ "field-directions", "", RESOURCES "f$x(a ptr[out, s])\ns {\na fd (in)\nb id\n}",
	  "t needs:fd makes:id" },
	{ "struct-both-ways", "", RESOURCES "f$x(a ptr[in, s], b ptr[out, s])\ns {\na id\n}",
	  "t needs:id makes:id" },
	{ "overlay", "", RESOURCES "f$x(a ptr[inout, s])\ns {\na fd\nb id (out_overlay)\n}",
	  "t needs:fd makes:id" },
	{ "union-argument", "", RESOURCES "f$x(a u)\nu [\na fd\nb int32\n]", "t needs:fd" },
	{ "groups", "", "f$x() (groups[c, a])\nmeta groups[a, b]", "t a b c" },
	{ "leaves", "", "f$x() (leaves[signals, process], leaves[queues])",
	  "t leaves:signals leaves:queues leaves:process" },
	{ "leaves-mounts", "", "f$x() (leaves[network, mounts, pins])",
	  "t leaves:process leaves:network leaves:mounts leaves:pins" },
	{ "leaves-inferred", "", "f$x(a vma, b ptr[in, s])\ns {\na ptr[in, filename, opt]\n}",
	  "t leaves:files leaves:mappings" },
	{ "disabled", "", "f$x() (disabled, no_minimize)", "t no_generate no_minimize" },
	{ "snapshot", "", "f$x() (snapshot)", "t no_generate" },
	{ "ignored-attributes", "", "f$x() (timeout[ONE], fsck[\"fsck -n\"], remote_cover)", "t" },
	{ "returns/value", "", "f$x() (returns[TWO])", "t returns:2:2" },
	{ "returns/range", "", "f$x() (returns[1:FOUR])", "t returns:1:4" },
	{ "returns/argument", "", "f$x(a buffer[out], ONE len[a]) (returns[ONE])",
	  "t returns:arg1" },
	{ "returns/other-resource", "", RESOURCES "f$x() id", "t makes:id" },
	{ "returns/narrowed", "", RESOURCES "f$x() fd (returns[3:9])", "t makes:fd returns:3:9" },
	{ "returns/ignored", "", RESOURCES "f$x() fd (ignore_return)",
	  "t makes:fd returns:opaque" },
	{ "sentinel", "", RESOURCES "f$x(a fd, b const[1]) (sentinel)", "t needs:fd sentinel" },
	{ "sizes/untold", "", "f$x(a buffer[out], size intptr)", "t loose_sizes" },
	{ "sizes/at-least", "", "f$x(a ptr[out, array[int8, 64:128]])", "t" },
	{ "sizes/automatic", "", "meta automatic\nf$x(a ptr[out, int8])", "t loose_sizes" },
	{ "sizes/syzkaller", "", "# Copyright syzkaller project authors\nf$x(a ptr[out, int8])",
	  "t loose_sizes" },
	{ "sizes/replaced-struct", "f$x(a ptr[out, s])\ns {\na int64\n}",
	  "meta automatic\ns {\na int8\n}", "b loose_sizes" },
	{ "privileged", "", "f$x() (privileged, writes_later)", "t privileged writes_later" },
	{ "releases/argument", "", "f$x(a int8, b int8) (releases[b])", "t releases:0x2" },
	{ "releases/any", "", "f$x() (releases)", "t releases:0x8000" },
	{ "cleanup", "", RESOURCES "f$x(a sock)\ng(a const[0], b fd) (cleanup)", "t needs:sock/g" },
	{ "cleanup-nearest", "", RESOURCES "f$x(a sock)\ng(a fd) (cleanup)\nh(a sock) (cleanup)",
	  "t needs:sock/h" },
	{ "path-to-call", "", "f$x(a ptr[in, s], b buffer[in])\ns {\na len[syscall:b, int8]\n}",
	  "t" },
	{ "path-up-twice", "",
	  "f$x(a ptr[in, s])\ns {\na ptr[in, r]\n}\nr {\nb len[parent:parent:a, int8]\n}", "t" },
	{ "path-from-union", "", "f$x(a ptr[in, s])\ns {\na int8\nb u\n}\nu [\nc len[a, int8]\n]",
	  "t" },
	{ "path-as-parameter", "", "type n[F] len[F, int8]\nf$x(a buffer[in], b n[a])", "t" },
	{ "conditional-is-no-need", "",
	  RESOURCES "f$x(a ptr[inout, s])\ns {\na int8\nb id (if[value[a]])\n}", "t makes:id" },
	{ "list-of-itself", "", RESOURCES "f$x(a ptr[in, s])\ns {\na id\nb array[s]\n}",
	  "t needs:id" },
	{ "pointer-to-list-of-itself", "", "f$x(a ptr[in, s])\ns {\na ptr[in, array[s]]\n}", "t" },

	{ "aside/constant", "", "f$x(a const[GONE])", ASIDE },
	{ "aside/define", "", "define X GONE + 1\nf$x(a const[X])", ASIDE },
	{ "aside/deep", "",
	  "f$x(a ptr[in, s])\ns {\na r\n}\nr {\nb ptr[in, q, opt]\n}\n"
	  "q {\nc int8\n} [size[GONE]]",
	  ASIDE },
	{ "aside/arches", "", "meta arches[\"arm64\"]\nf$x(a const[ONLY_ON_ARM])", ASIDE },
	{ "aside/our-arch", "", "meta arches[\"arm64\", \"amd64\"]\nf$x()", "t" },
	{ "aside/condition", "", "f$x(a ptr[in, s])\ns {\na int8\nb int8 (if[value[a] & GONE])\n}",
	  ASIDE },
	{ "aside/in-condition", "",
	  "f$x(a ptr[in, s])\ns {\na int8\nb ptr[in, r] (if[value[a]])\n}\nr {\nc int8[GONE]\n}",
	  ASIDE },
	{ "aside/around-itself", "",
	  "f$x(a ptr[in, r])\ns {\na array[r]\nb int8[GONE]\n} [packed]\nr {\na s\n}", ASIDE },

	{ "builtin/names", RESOURCES "define N 2", "f$x(a sock, b const[N])", "t needs:sock" },
	{ "builtin/call-replaced", "f$x() (disabled)", "f$x()", "t" },
	{ "builtin/resource-replaced", RESOURCES "f$x(a sock)\ng(a fd) (cleanup)",
	  "resource sock[int32]", "b needs:sock" },
	{ "builtin/type-replaced", "type t int8\nf$x(a t)", "type t vma", "b leaves:mappings" },
	{ "builtin/define-replaced", "f$x(a const[ONE])", "define ONE GONE", ASIDE },
	{ "builtin/broken-by-template", "type t[A] A\nf$x(a t[int8])", "type t[A, B] A", "b" },
	{ "builtin/broken-keeps-resources", RESOURCES "type t[A] A\nf$x(a t[id])",
	  "type t int8\nresource id[int8]\nh(a id) (cleanup)", "b needs:id/h" },
	{ "builtin/broken-by-flags", "s = 1\nf$x(a flags[s])", "s = \"a\"", "b" },
	{ "builtin/broken-by-path", "s {\na int8\n}\nf$x(a ptr[in, s], b len[a:a])",
	  "s {\nz int8\n}", "b" },
	{ "builtin/leaves-shared", "f$x() (leaves[signals, queues])\nf$y() (leaves[signals])",
	  "f$x()", "t leaves:signals" },
	{ "builtin/leaves-not-shared", "f$y() (leaves[signals])\nf$z()", "f$x()", "t" },
	{ "builtin/hazards-shared", "f(a int8) (releases[a], writes_later)", "f$x(b int8)",
	  "t writes_later releases:0x1" },
	{ "builtin/answers-not-shared", "f$x() (returns[0], sentinel, privileged)", "f$x()", "t" },
	{ "builtin/cleanup-outranked", RESOURCES "g(a id) (cleanup)",
	  "f$x(a id)\nh(a id) (cleanup)", "t needs:id/h" },
	{ "builtin/cleanup-inherited", RESOURCES "g(a id) (cleanup)", "f$x(a id)\ng(b id)",
	  "t needs:id/g" },
};

static void describe_for_oracles(GString *out, const struct syscall *call)
{
	const struct returns *returns = &call->returns;

	if (returns->kind == RETURNS_RANGE)
		g_string_append_printf(out, " returns:%" PRId64 ":%" PRId64, returns->least,
				       returns->most);
	if (returns->kind == RETURNS_ARGUMENT)
		g_string_append_printf(out, " returns:arg%zu", returns->arg);
	g_string_append(out, returns->kind == RETURNS_OPAQUE ? " returns:opaque" : "");
	g_string_append(out, call->sentinel ? " sentinel" : "");
	g_string_append(out, call->privileged ? " privileged" : "");
	g_string_append(out, call->writes_later ? " writes_later" : "");
	g_string_append(out, call->loose_sizes ? " loose_sizes" : "");
	if (call->releases)
		g_string_append_printf(out, " releases:%#x", call->releases);
}

static char *describe(const struct syscall *call)
{
	static const struct {
		enum wire_leaves bit;
		const char *name;
	} leaves[] = {
		{ WIRE_LEAVES_FILES, "files" },     { WIRE_LEAVES_MAPPINGS, "mappings" },
		{ WIRE_LEAVES_SIGNALS, "signals" }, { WIRE_LEAVES_QUEUES, "queues" },
		{ WIRE_LEAVES_PROCESS, "process" }, { WIRE_LEAVES_TAP, "tap" },
		{ WIRE_LEAVES_NETWORK, "network" }, { WIRE_LEAVES_MOUNTS, "mounts" },
		{ WIRE_LEAVES_PINS, "pins" },
	};
	g_autofree char *groups = g_strjoinv(" ", (char **)call->groups);
	GString *out = g_string_new(groups);

	for (size_t i = 0; i < call->need_count; i++) {
		g_string_append_printf(out, " needs:%s", call->needs[i]->name);
		if (call->needs[i]->cleanup)
			g_string_append_printf(out, "/%s", call->needs[i]->cleanup->name);
	}
	for (size_t i = 0; i < call->make_count; i++)
		g_string_append_printf(out, " makes:%s", call->makes[i]->name);
	for (size_t i = 0; i < G_N_ELEMENTS(leaves); i++)
		if (call->leaves & leaves[i].bit)
			g_string_append_printf(out, " leaves:%s", leaves[i].name);
	g_string_append_printf(out, "%s%s", call->no_generate ? " no_generate" : "",
			       call->no_minimize ? " no_minimize" : "");
	describe_for_oracles(out, call);
	return g_string_free(out, false);
}

static void test_call(const void *data)
{
	const struct call_case *c = data;
	const struct catalog_source sources[] = { { "b.txt", c->builtin },
						  fixture_constants,
						  { "some.dir/t.txt", c->text } };
	g_autoptr(GError) err = NULL;
	g_autoptr(Catalog) catalog = catalog_compile_over(sources, G_N_ELEMENTS(sources), 2, &err);

	g_assert_no_error(err);

	const struct syscall *call = catalog_find(catalog, "f$x");
	g_autofree char *found = call ? describe(call) : g_strdup(ASIDE);
	g_assert_cmpstr(found, ==, c->expected);
	g_assert_cmpuint(catalog_set_aside(catalog)->len, ==, !call);
}

#define OPEN_DEV                                                                                   \
	"syz_open_dev$a() (modules[base, a], leaves[tap, mounts], timeout[900], remote_cover)\n"   \
	"syz_open_dev$b() (modules[b, base], leaves[tap], timeout[300], remote_cover)\n"           \
	"f$a() (modules[a], leaves[tap], timeout[900])\nf$b() (modules[a])"

static const struct inherit_case {
	const char *name, *attributes, *modules;
	unsigned leaves, timeout_ms;
} inherit_cases[] = {
	{ "syz_open_dev$new", "", "base", WIRE_LEAVES_TAP, 300 },
	{ "syz_open_dev$own", "(modules[own], timeout[500])", "own", WIRE_LEAVES_TAP, 500 },
	{ "syz_open_dev$a", "(timeout[50])", "base a",
	  WIRE_LEAVES_TAP | WIRE_LEAVES_MOUNTS | WIRE_LEAVES_PROCESS, 900 },
	{ "f$new", "", "", 0, 0 },
	{ "f$a", "", "a", 0, 0 },
};

static void test_inherit(const void *data)
{
	const struct inherit_case *c = data;
	g_autofree char *text = g_strdup_printf("%s() %s", c->name, c->attributes);
	const struct catalog_source sources[] = { { "b.txt", OPEN_DEV },
						  fixture_constants,
						  { "t.txt", text } };
	g_autoptr(Catalog) catalog = catalog_compile_over(sources, G_N_ELEMENTS(sources), 2, NULL);
	const struct syscall *call = catalog_find(catalog, c->name);
	g_autofree char *modules = g_strjoinv(" ", (char **)call->modules);

	g_assert_cmpstr(modules, ==, c->modules);
	g_assert_cmphex(call->leaves, ==, c->leaves);
	g_assert_cmpuint(call->timeout_ms, ==, c->timeout_ms);
	g_assert_cmpint(call->remote_cover, ==, call->pseudo != 0);
}

static void test_listing(void)
{
	g_autoptr(Catalog) catalog =
		fixture_compile("h$b(a const[1])\nsyz_open()\nold()\ng()\nh$a()");
	const GPtrArray *aside = catalog_set_aside(catalog);
	const struct syscall *last = catalog_syscall(catalog, 2);

	g_assert_cmpuint(catalog_syscall_count(catalog), ==, 3);
	g_assert_cmpstr(catalog_syscall(catalog, 0)->name, ==, "g");
	g_assert_cmpstr(last->name, ==, "h$b");
	g_assert_cmpstr(last->call_name, ==, "h");
	g_assert_cmpuint(last->number, ==, 3);
	g_assert_cmpuint(last->index, ==, 2);
	g_assert_cmpuint(last->args[0].type->size, ==, 8);
	g_assert_cmpuint(aside->len, ==, 2);
	g_assert_cmpstr(aside->pdata[0], ==, "old");
	g_assert_cmpstr(aside->pdata[1], ==, "syz_open");
}

/* Only the built-in calls that a user's file breaks are forgiven, not the user's own. */
static void test_user_reaches_broken_builtin(void)
{
	const struct catalog_source sources[] = {
		{ "b.txt", "type t int8\ns {\na t\nb int8\n}" },
		fixture_constants,
		{ "t.txt", "type t string\nf(a ptr[in, s])" },
	};
	g_autoptr(GError) err = NULL;

	g_assert_null(catalog_compile_over(sources, G_N_ELEMENTS(sources), 2, &err));
	fixture_assert_error(err, "b.txt:3:1: ", "varies in size");
}

static void test_builtin_duplicate(void)
{
	const struct catalog_source sources[] = { { "a.txt", "x = 1" }, { "b.txt", "\nx = 2" } };
	g_autoptr(GError) err = NULL;

	g_assert_null(catalog_compile_over(sources, G_N_ELEMENTS(sources), 2, &err));
	fixture_assert_error(err, "b.txt:2:1: ", "already declared at a.txt:1:1");
}

static void test_short_ioctl(void)
{
	g_autoptr(Catalog) catalog =
		fixture_compile("define __NR_ioctl 16\n"
				"ioctl$short(a int32, b const[0x80086603], c ptr[out, int32])\n"
				"ioctl$whole(a int32, b const[0x80086603], c ptr[out, int64])");

	g_assert_true(catalog_find(catalog, "ioctl$short")->loose_sizes);
	g_assert_false(catalog_find(catalog, "ioctl$whole")->loose_sizes);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/calls/", cases, test_call);
	fixture_add_rows("/calls/inherit/", inherit_cases, test_inherit);
	g_test_add_func("/calls/listing", test_listing);
	g_test_add_func("/calls/user-reaches-broken-builtin", test_user_reaches_broken_builtin);
	g_test_add_func("/calls/builtin-duplicate", test_builtin_duplicate);
	g_test_add_func("/calls/sizes/short-ioctl", test_short_ioctl);
	return g_test_run();
}
