#include "prog/select/selection.h"
#include "base/failure.h"
#include "sample.h"

/* Lists are split at spaces. The outcome is a message, or the calls with "+" before supports. */
static const struct selection_case {
	const char *name, *calls, *groups, *excluded, *missing, *outcome;
} cases[] = {
	{ "one", "getpid", "", "", "", "getpid" },
	{ "glob", "s?n[a-c] *pid", "", "", "", "getpid sync" },
	{ "variants", "open", "", "", "", "open open$device open$null" },
	{ "one-variant", "open$null", "", "", "", "open$null" },
	{ "group", "", "net", "", "", "accept bind connect listen socket" },
	{ "calls-and-groups", "sync", "net", "*c*t*", "", "bind listen sync" },
	{ "excluded-wins", "open", "", "open$d*", "", "open open$null" },
	{ "everything", "", "", "ioctl [a-p]*", "",
	  "read socket sync timer_create timer_delete unlink write" },
	{ "support", "listen", "", "", "", "listen +socket" },
	{ "two-supports", "close", "", "", "", "close +open +pipe" },
	{ "specific-maker-serves", "close socket", "", "", "", "close socket" },
	{ "circular-maker", "accept", "", "", "", "accept +socket" },
	{ "makers-excluded", "listen", "", "socket", "", "listen" },
	{ "no-maker", "ioctl$token", "", "", "getpid", "ioctl$token" },
	{ "no-generate", "re*", "", "open* pipe socket ioctl", "", "read" },
	{ "missing", "getpid sync", "", "", "sync", "getpid" },
	{ "missing-maker", "getpid", "net", "", "socket", "getpid" },
	{ "other-maker", "close", "", "ioctl open$*", "open pipe", "close +socket" },
	{ "mistyped", "lisen", "", "", "",
	  "no call matches \"lisen\"; did you mean \"listen\"? (see `trapline list calls`)" },
	{ "whole-names", "lis", "", "", "", "no call matches \"lis\" (see `trapline list calls`)" },
	{ "letter-case", "", "", "SYNC", "",
	  "no call matches \"SYNC\"; did you mean \"sync\"? (see `trapline list calls`)" },
	{ "control-byte", "\033[2J", "", "", "",
	  "no call matches \"\\033[2J\" (see `trapline list calls`)" },
	{ "mistyped-group", "", "nett", "", "",
	  "no group matches \"nett\"; did you mean \"net\"? (see `trapline list groups`)" },
	{ "all-excluded", "sync", "", "*", "",
	  "no call is left to generate: every chosen call is excluded" },
	{ "all-seed-only", "reboot", "", "", "",
	  "no call is left to generate: the chosen calls run only in programs that are given as "
	  "seeds" },
	{ "all-missing", "bind", "", "", "socket",
	  "no call is left to generate: the kernel lacks the chosen calls, or the calls that they "
	  "depend on" },
};

static void test_selection(const void *data)
{
	const struct selection_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_auto(GStrv) calls = g_strsplit(c->calls, " ", 0);
	g_auto(GStrv) groups = g_strsplit(c->groups, " ", 0);
	g_auto(GStrv) excluded = g_strsplit(c->excluded, " ", 0);
	g_auto(GStrv) lacking = g_strsplit(c->missing, " ", 0);
	g_autofree bool *missing = g_new0(bool, catalog_syscall_count(catalog));
	struct call_filter filter = { .calls = (const char *const *)calls,
				      .groups = (const char *const *)groups,
				      .excluded = (const char *const *)excluded };
	g_autoptr(GString) outcome = g_string_new(NULL);
	g_autoptr(GError) err = NULL;

	for (char **name = lacking; *name; name++)
		missing[catalog_find(catalog, *name)->index] = true;

	g_autofree enum call_use *uses =
		selection_make(catalog, &filter, *lacking ? missing : NULL, &err);
	for (size_t i = 0; uses && i < catalog_syscall_count(catalog); i++) {
		if (uses[i] != CALL_UNUSED)
			g_string_append_printf(outcome, "%s%s%s", outcome->len ? " " : "",
					       uses[i] == CALL_SUPPORTS ? "+" : "",
					       catalog_syscall(catalog, i)->name);
	}
	if (!uses)
		g_assert_error(err, FAILURE, FAILURE_INPUT);
	g_assert_cmpstr(uses ? outcome->str : err->message, ==, c->outcome);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/selection", cases, test_selection);
	return g_test_run();
}
