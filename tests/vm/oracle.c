/* Each oracle, shown results that a sound kernel gives and results that it must not. */
#include "vm/health/oracle.h"
#include "prog/text/text.h"

#include <errno.h>

#define READ "read(-1, \"\"/5)"
#define DROPPED "getuid() (unprivileged)\nsetuid$root()"
#define GAVE(number)                                                                               \
	{                                                                                          \
		.returned = true, .value = (number)                                                \
	}
#define BROKE(number, canary)                                                                      \
	{                                                                                          \
		.returned = true, .value = (number), .broken_canary = (canary),                    \
		.canary_seen = 0x4100                                                              \
	}

/* The finding is a glob for "CALL TITLE: DETAIL", or "" if there is none. */
static const struct oracle_case {
	const char *name, *text;
	struct call_result results[3];
	const char *finding;
} cases[] = {
	{ "/oracle/return/most", READ, { GAVE(5) }, "" },
	{ "/oracle/return/more",
	  READ,
	  { GAVE(6) },
	  "0 impossible return value in read: *from 0 to 5*Seen: 6.\n" },
	{ "/oracle/return/less", "getpid()", { GAVE(0) }, "0 impossible return value in getpid*" },
	{ "/oracle/return/not-zero", "fsync(-1)", { GAVE(1) }, "*an error, or 0.\nSeen: 1.\n" },
	{ "/oracle/return/below-errors", READ, { GAVE(-4096) }, "*Seen: -4096.\n" },
	{ "/oracle/return/unbounded", "getuid()", { GAVE(-4096) }, "" },
	{ "/oracle/return/last-error", READ, { GAVE(-EHWPOISON) }, "" },
	{ "/oracle/return/kernel-error", "getuid()", { GAVE(-512) }, "0 impossible*error 512*" },
	{ "/oracle/return/left-behind",
	  "r0 = socket$udp6()\nrecvmmsg(r0)\nread(r0)",
	  { GAVE(3), { .returned = true, .interrupted = true }, GAVE(-512) },
	  "2 impossible return value after recvmmsg: *" },
	{ "/oracle/return/left-elsewhere",
	  "r0 = socket$udp6()\nrecvmmsg(r0)\nread(-1)",
	  { GAVE(3), { .returned = true, .interrupted = true }, GAVE(-512) },
	  "2 impossible return value in read: *" },
	{ "/oracle/return/tolerated-error", READ, { GAVE(-524) }, "" },
	{ "/oracle/return/not-judged", "read(-1, \"\"/5, 9)", { GAVE(-512) }, "" },
	{ "/oracle/return/unfinished", "getpid()\ngetpid()", { GAVE(7) }, "" },

	{ "/oracle/canary/broken",
	  READ,
	  { BROKE(5, 2) },
	  "0 write outside the buffer in read: *0x7f000000000d*are 00 41 00 *" },
	{ "/oracle/canary/on-failure", READ, { BROKE(-EINVAL, 1) }, "0 write outside*" },
	{ "/oracle/canary/before-return", READ, { BROKE(6, 2) }, "0 write outside*" },
	{ "/oracle/canary/never-set", READ, { BROKE(5, 3) }, "" },

	{ "/oracle/sentinel/same", "getppid()\ngetppid()", { GAVE(1), GAVE(1) }, "" },
	{ "/oracle/sentinel/changed",
	  "getppid()\ngetppid()",
	  { GAVE(1), GAVE(2) },
	  "1 changed answer in getppid: Expected: 1*Seen: 2.\n" },
	{ "/oracle/sentinel/failures",
	  "getppid()\ngetppid()\ngetppid()",
	  { GAVE(-EINTR), GAVE(1), GAVE(-ENOMEM) },
	  "" },
	{ "/oracle/sentinel/each-its-own", "getppid()\nmembarrier()", { GAVE(1), GAVE(2) }, "" },

	{ "/oracle/refusal/refused", DROPPED, { GAVE(65534), GAVE(-EPERM) }, "" },
	{ "/oracle/refusal/allowed",
	  DROPPED,
	  { GAVE(65534), GAVE(0) },
	  "1 missing privilege check in setuid$root: *" },
	{ "/oracle/refusal/root", "setuid$root()", { GAVE(0) }, "" },
};

static char *judge(GHashTable *answers, const struct catalog *catalog, const char *text,
		   const struct call_result *results)
{
	g_autoptr(GError) err = NULL;
	struct prog *prog = prog_parse(catalog, text, &err);

	g_assert_no_error(err);

	g_autoptr(Job) job = job_new(prog, WIRE_TRACE_NONE);
	for (size_t i = 0; i < prog_length(prog); i++)
		job->results[i] = results[i];

	g_autoptr(Finding) finding = oracle_judge(answers, job);
	return finding ? g_strdup_printf("%zu %s: %s", finding->call, finding->title,
					 finding->detail)
		       : g_strdup("");
}

static void test_oracle(const void *data)
{
	const struct oracle_case *c = data;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(GHashTable) answers = oracle_first_answers_new();
	g_autofree char *finding = judge(answers, catalog, c->text, c->results);

	if (!g_pattern_match_simple(c->finding, finding))
		g_assert_cmpstr(finding, ==, c->finding);
}

static void test_memory(void)
{
	static const struct step {
		size_t guest;
		struct call_result results[1];
		bool found;
	} steps[] = {
		{ 0, { GAVE(1) }, false }, { 1, { GAVE(2) }, false }, { 0, { GAVE(2) }, true },
		{ 0, { GAVE(2) }, true },  { 0, { GAVE(1) }, false },
	};
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(GHashTable) first = oracle_first_answers_new();
	g_autoptr(GHashTable) second = oracle_first_answers_new();

	for (const struct step *step = steps; step < steps + G_N_ELEMENTS(steps); step++) {
		g_autofree char *finding =
			judge(step->guest ? second : first, catalog, "getppid()", step->results);

		g_assert_cmpint(*finding != '\0', ==, step->found);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_oracle);
	g_test_add_func("/oracle/sentinel/across-jobs", test_memory);
	return g_test_run();
}
