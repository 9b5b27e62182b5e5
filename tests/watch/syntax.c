/* The syntax of --watch, which needs no kernel. */
#include "watch/syntax.h"

#include "base/failure.h"
#include "watch/request.h"

#include <string.h>

#define SEED 5
#define ROUNDS 5000

static const struct request_case {
	const char *name, *options[4];
	const char *wanted; /* a glob for the wishes and then "auto", or for "!" and the error */
} requests[] = {
	{ "nothing", { NULL }, "" },
	{ "one", { " f : a->b , c " }, "f(a->b;c)" },
	{ "two-functions", { "f:a,g:b,c" }, "f(a)g(b;c)" },
	{ "auto-after-function", { "f:a,auto" }, "f(a)auto" },
	{ "set-and-auto", { "udp,auto" }, "udp/udp_sendmsg(*)auto" },
	{ "set-and-function", { "unix,f:a" }, "unix/*)f(a)" },
	{ "none-clears", { "tcp,auto", "f:a", "none" }, "" },
	{ "after-none", { "tcp", "none,f:a" }, "f(a)" },
	{ "all-sets", { "tcp,udp,unix", "tcp" }, "tcp/*udp/*unix/unix_shutdown(*sk_shutdown)" },
	{ "unknown-set", { "tpc" }, "!no set*tcp, udp, unix; did you mean \"tcp\"?" },
	{ "mistyped-auto", { "atuo" }, "!*did you mean \"auto\"?" },
	{ "empty", { "" }, "!no set*" },
	{ "no-function", { ":a" }, "!*not the name of a function*" },
	{ "glob", { "tcp_*:a" }, "!*not the name of a function*" },
	{ "no-expression", { "f:" }, "!f:: expected a name or a number at the end" },
	{ "last-comma", { "f:a," }, "!*expected a name*" },
	{ "open", { "f:(a" }, "!*expected \")\" at the end" },
	{ "open-index", { "f:a[1" }, "!*expected \"]\"*" },
	{ "no-field", { "f:a->" }, "!*name of a field*" },
	{ "sum", { "f:a + 1" }, "!*at \"+ 1\"" },
	{ "huge-number", { "f:a & 0x10000000000000000" }, "!*at most 64 bits*" },
	{ "bad-number", { "f:a & 09" }, "!*at most 64 bits*" },
	{ "escape", { "f:a\033[2J" }, "!f:a?[2J: *at \"?[2J\"" },
};

static char *describe(const char *const *options)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(WatchRequest) request = watch_request_parse(options, &err);

	if (!request) {
		g_assert_error(err, FAILURE, FAILURE_INPUT);
		g_assert_null(strchr(err->message, '\033'));
		return g_strconcat("!", err->message, NULL);
	}
	GString *out = g_string_new(NULL);
	const GPtrArray *wishes = watch_request_wishes(request);
	for (size_t i = 0; i < wishes->len; i++) {
		const struct watch_wish *wish = wishes->pdata[i];

		g_string_append_printf(out, "%s%s%s", wish->set ? wish->set : "",
				       wish->set ? "/" : "", wish->function);
		for (size_t j = 0; j < wish->expressions->len; j++)
			g_string_append_printf(out, "%c%s", j ? ';' : '(',
					       (char *)wish->expressions->pdata[j]);
		g_string_append_c(out, ')');
	}
	g_string_append(out, watch_request_has_auto(request) ? "auto" : "");
	g_assert_cmpint(watch_request_is_empty(request), ==, !out->len);
	return g_string_free(out, false);
}

static void test_request(const void *data)
{
	const struct request_case *c = data;
	g_autofree char *got = describe(c->options);

	if (!g_pattern_match_simple(c->wanted, got))
		g_test_fail_printf("got %s", got);
}

/* The option is @start, @most times @piece with its number for a %d, and @end. */
static const struct limit_case {
	const char *name, *start, *piece, *end;
	int most;
} limits[] = {
	{ "fields", "f:a", ",a", "", 63 },
	{ "functions", "auto", ",f%d:a", "", 32 },
	{ "repeats", "auto", ",f:a", "", 256 },
	{ "length", "f:", "a", "", SYNTAX_MAX_LENGTH },
	{ "stars", "f:", "*", "a", SYNTAX_MAX_NESTING },
	{ "casts", "f:", "(u8)", "a", SYNTAX_MAX_NESTING },
};

static void test_limit(const void *data)
{
	const struct limit_case *c = data;

	for (int count = c->most; count <= c->most + 1; count++) {
		g_autoptr(GString) option = g_string_new(c->start);

		for (int i = 0; i < count; i++)
			g_string_append_printf(option, c->piece, i);
		g_string_append(option, c->end);
		g_autofree char *got = describe((const char *[]){ option->str, NULL });
		g_assert_cmpint(!!strstr(got, "the limit of"), ==, count > c->most);
	}
}

/* As C writes each kind, with L and R for the operands, and how tightly it binds. */
static const struct form {
	const char *pattern;
	int level, left_level, right_level;
} forms[] = {
	[SYNTAX_NAME] = { "x", 5, 0, 0 },     [SYNTAX_NUMBER] = { "0x11u", 5, 0, 0 },
	[SYNTAX_CAST] = { "(x)L", 3, 3, 0 },  [SYNTAX_DOT] = { "L. x", 4, 4, 0 },
	[SYNTAX_ARROW] = { "L->x", 4, 4, 0 }, [SYNTAX_INDEX] = { "L[R]", 4, 4, 0 },
	[SYNTAX_STAR] = { "*L", 3, 3, 0 },    [SYNTAX_NOT] = { "~ L", 3, 3, 0 },
	[SYNTAX_AND] = { "L&R", 1, 1, 2 },    [SYNTAX_OR] = { "L | R", 0, 0, 1 },
	[SYNTAX_LEFT] = { "L<<R", 2, 2, 3 },  [SYNTAX_RIGHT] = { "L >> R", 2, 2, 3 },
};

/* Writes a random tree as @text, with few parentheses, and its kinds in order as @shape. */
static void generate(GRand *random, int depth, int level, GString *text, GString *shape)
{
	int kind = g_rand_int_range(random, 0, depth ? G_N_ELEMENTS(forms) : SYNTAX_CAST);
	const struct form *form = &forms[kind];
	bool wrap = form->level < level || !g_rand_int_range(random, 0, 8);

	g_string_append_c(shape, 'a' + kind);
	g_string_append(text, wrap ? "(" : "");
	for (const char *at = form->pattern; *at; at++) {
		if (*at == 'L' || *at == 'R')
			generate(random, depth - 1,
				 *at == 'L' ? form->left_level : form->right_level, text, shape);
		else
			g_string_append_c(text, *at);
	}
	g_string_append(text, wrap ? ")" : "");
}

static void shape_of(const struct syntax *node, GString *shape)
{
	if (!node)
		return;
	g_string_append_c(shape, 'a' + node->kind);
	shape_of(node->left, shape);
	shape_of(node->right, shape);
}

static void test_random_trees(void)
{
	static const char damage[] = "()[]*&|<>-.~ 0x:,\xff";
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		g_autoptr(GString) wanted = g_string_new(NULL);
		g_autoptr(GString) got = g_string_new(NULL);
		g_autoptr(GError) err = NULL;

		generate(random, 5, 0, text, wanted);
		g_autoptr(Syntax) tree = syntax_parse(text->str, &err);
		g_assert_no_error(err);
		shape_of(tree, got);
		g_assert_cmpstr(got->str, ==, wanted->str);

		/* Damaged, it gives a request or an error. */
		text->str[g_rand_int_range(random, 0, text->len)] =
			damage[g_rand_int_range(random, 0, sizeof(damage))];
		g_free(describe((const char *[]){ g_string_prepend(text, "f:")->str, NULL }));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
		g_autofree char *name = g_strconcat("/request/", requests[i].name, NULL);

		g_test_add_data_func(name, &requests[i], test_request);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
		g_autofree char *name = g_strconcat("/limit/", limits[i].name, NULL);

		g_test_add_data_func(name, &limits[i], test_limit);
	}
	g_test_add_func("/syntax/random-trees", test_random_trees);
	return g_test_run();
}
