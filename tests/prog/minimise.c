#include "prog/minimise/minimise.h"
#include "sample.h"

/* A trial holds if its text matches the glob @needed. */
static const struct minimise_case {
	const char *name, *text;
	int keep;
	enum minimise_depth depth;
	const char *needed, *best;
	unsigned most_trials;
} cases[] = {
	{ "unconnected", "getpid()\nr0 = socket()\nsync()\nlisten(r0, 1)\nclose(r0)\ngetpid()", 3,
	  MINIMISE_CALLS, "*listen(r0*", "r0 = socket(0x2)\nlisten(r0, 0x1)\n", 1 },
	{ "already-small", "r0 = socket()\nlisten(r0, 1)", 1, MINIMISE_CALLS, "*",
	  "r0 = socket(0x2)\nlisten(r0, 0x1)\n", 0 },
	{ "hidden-state", "getpid()\nsync()\nclose(1)\nclose(2)", 2, MINIMISE_CALLS, "*sync*",
	  "sync(0x0)\nclose(0x1)\n", 4 },
	{ "later-call", "getpid()\nclose(1)\nsync()", 1, MINIMISE_CALLS, "*sync*",
	  "close(0x1)\nsync(0x0)\n", 3 },
	{ "shared-file", "open('./a/b', 1)\nunlink('./c')\nunlink('./a')", 2, MINIMISE_CALLS,
	  "open*", "open(*)\nunlink(*'./a\\x00')\n", 2 },
	{ "shared-pages",
	  "mmap(&(0x7f0000800000/0x2000))\nmunmap(&(0x7f0000805000/0x1000))\n"
	  "munmap(&(0x7f0000801000/0x1000))",
	  2, MINIMISE_CALLS, "mmap*", "mmap(*)\nmunmap(&(0x7f0000801000/0x1000)=nil, 0x1000)\n",
	  2 },
	{ "shared-port",
	  "r0 = socket()\nbind(r0, {2, 1})\nsync()\nr1 = socket()\nconnect(r1, {2, 1})", 4,
	  MINIMISE_CALLS, "*bind(r*", "r0 = socket(0x2)\nbind(*)\nr1 = socket(0x2)\nconnect(*)\n",
	  3 },
	{ "maker-goes-with-user",
	  "r0 = socket()\nbind(r0, {2, 1})\nr1 = socket()\nconnect(r1, {2, 1})", 3, MINIMISE_CALLS,
	  "*", "r0 = socket(0x2)\nconnect(*)\n", 1 },
	{ "none-kept", "getpid()\nsync()\nclose(1)", -1, MINIMISE_CALLS, "*sync*", "sync(0x0)\n",
	  3 },
	{ "never-empty", "getpid()\nsync()", -1, MINIMISE_CALLS, "*", "getpid()\n", 1 },
	{ "needless-maker", "r0 = socket()\nlisten(r0, 9) (async)", 1, MINIMISE_ARGUMENTS, "*",
	  "listen(0xffffffffffffffff, 0x0)\n", 3 },
	{ "needs-async", "getpid() (async, unprivileged)", 0, MINIMISE_ARGUMENTS, "*async*",
	  "getpid() (async)\n", 2 },
	{ "needs-unprivileged", "getpid() (async, unprivileged)", 0, MINIMISE_ARGUMENTS, "*unpriv*",
	  "getpid() (unprivileged)\n", 2 },
	{ "flags", "open('a', 0x243)", 0, MINIMISE_ARGUMENTS, "*, 0x2*?)*", "open(*, 0x200)\n", 6 },
	{ "blob", "write(1, 'abcdefghijklmnop')", 0, MINIMISE_ARGUMENTS, "*'abc*",
	  "write(0x1, *='abcd', 0x4)\n", 6 },
	{ "array", "ioctl$list([1, 2, 3, 9, 4, 5])", 0, MINIMISE_ARGUMENTS, "*0x9*",
	  "ioctl$list(*=[0x9], 0x1)\n", 10 },
	{ "pointer", "ioctl$chain({1, {2, {3}}})", 0, MINIMISE_ARGUMENTS, "*{0x2*",
	  "ioctl$chain(*={0x0, *={0x2}})\n", 4 },
	{ "option", "ioctl$choice(@large=5)", 0, MINIMISE_ARGUMENTS, "*",
	  "ioctl$choice(&(0x7f0000000000), 0x1)\n", 1 },
	{ "no-minimize", "sync(6)", 0, MINIMISE_ARGUMENTS, "*", "sync(0x6)\n", 0 },
};

static void assert_kept(const struct prog *prog, int keep, const struct syscall *kept)
{
	if (kept)
		g_assert_true(prog_syscall(prog, keep) == kept);
	else
		g_assert_cmpint(keep, ==, -1);
}

static void test_minimise(const void *data)
{
	const struct minimise_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);
	g_autoptr(Minimiser) minimiser = minimiser_new(prog, c->keep, c->depth);
	const struct syscall *kept = c->keep < 0 ? NULL : prog_syscall(prog, c->keep);
	unsigned trials = 0;
	int keep;

	for (const struct prog *trial; (trial = minimiser_trial(minimiser, &keep));) {
		g_autofree char *text = sample_print(trial);

		g_assert_true(minimiser_trial(minimiser, &keep) == trial);
		g_assert_cmpuint(++trials, <=, c->most_trials);
		assert_kept(trial, keep, kept);
		minimiser_tell(minimiser, g_pattern_match_simple(c->needed, text));
	}

	const struct prog *best = minimiser_best(minimiser, &keep);
	g_autofree char *text = sample_print(best);

	assert_kept(best, keep, kept);
	if (!g_pattern_match_simple(c->best, text))
		g_assert_cmpstr(text, ==, c->best);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/minimise", cases, test_minimise);
	return g_test_run();
}
