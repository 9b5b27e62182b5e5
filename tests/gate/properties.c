/* Logs and policies, cut and mangled by a seeded generator. */
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/rng.h"
#include "gate/gate.h"
#include "gate/output/formats.h"
#include "gate/record/record.h"
#include "trace/strace/strace.h"

#include <string.h>
#include <sys/mman.h>

static const char *const logs[] = { "f.log",   "f-stderr.log", "f-y.log",         "f-xx.log",
				    "f-i.log", "C.log",        "exec-thread.log", "c.txt" };

/* `make test` has time for only a share of the rounds. */
static int thinning(void)
{
	return *(g_getenv("QUICK_TESTS") ?: "") ? 5 : 1;
}

static char *read_sample(const char *folder, const char *name)
{
	char *text = NULL;

	g_assert_true(g_file_get_contents(
		g_test_get_filename(G_TEST_DIST, "../samples", folder, name, NULL), &text, NULL,
		NULL));
	return text;
}

static int file_of(const char *text, size_t size)
{
	int fd = memfd_create("log", 0);

	g_assert_cmpint(write(fd, text, size), ==, size);
	return fd;
}

/* NULL if it is refused, as bad input and no worse. */
static struct verdict *judge_log(const struct policy *policy, const char *text, size_t size,
				 struct session **session)
{
	autoclose int fd = file_of(text, size);
	g_autofree char *path = g_strdup_printf("/dev/fd/%d", fd);
	g_autoptr(GError) err = NULL;

	struct verdict *verdict = gate_run(
		policy, &(struct subject){ .logs = (char *[]){ path, NULL } }, session, &err);
	g_assert_true(verdict || g_error_matches(err, FAILURE, FAILURE_INPUT));
	return verdict;
}

/* Only a cut that loses no call may pass. */
static void test_cut_log(const void *name)
{
	g_autofree char *text = read_sample("strace", name);
	g_autoptr(Policy) policy = policy_new();
	size_t step = 7 * (size_t)thinning();
	uint64_t whole = 0;

	for (size_t size = strlen(text) + 1; size--;) {
		g_autoptr(Session) session = NULL;
		g_autoptr(Verdict) verdict = size % step && text[size] && text[size - 1] != '\n'
						     ? NULL
						     : judge_log(policy, text, size, &session);

		if (!verdict || verdict_outcome(verdict) != OUTCOME_PASS)
			continue;
		whole = text[size] ? whole : counts_total(session->trace->counts);
		g_assert_cmpuint(counts_total(session->trace->counts), ==, whole);
	}
	g_assert_cmpuint(whole, >, 0);
}

static GString *mangle(struct rng *rng, const char *text)
{
	static const char marks[] = "\"\\<>()[]{},=.:-#@* \n0\xff";
	GString *mangled = g_string_new(text);

	for (int edits = 1 + rng_below(rng, 6); edits && mangled->len; edits--) {
		size_t at = rng_below(rng, mangled->len), from = rng_below(rng, strlen(text));
		size_t length = rng_below(rng, 60);

		if (rng_one_in(rng, 3))
			g_string_erase(mangled, at, MIN(length, mangled->len - at));
		else if (rng_one_in(rng, 2))
			g_string_insert_len(mangled, at, text + from,
					    MIN(length, strlen(text + from)));
		else
			mangled->str[at] = marks[rng_below(rng, sizeof(marks) - 1)];
	}
	return mangled;
}

static void test_mangled_log(const void *name)
{
	g_autofree char *text = read_sample("strace", name);
	g_autoptr(Policy) policy = policy_new();
	struct rng rng = { g_str_hash(name) };

	g_assert_true(policy_add_preset(policy, "dry-run", NULL));
	g_assert_true(policy_deny_exec(policy, "workload child", NULL));
	for (int i = 0; i < 300 / thinning(); i++) {
		g_autoptr(GString) log = mangle(&rng, text), out = g_string_new(NULL);
		g_autoptr(Session) session = NULL;
		g_autoptr(Verdict) verdict = judge_log(policy, log->str, log->len, &session);

		for (const struct verdict_format *each = verdict_formats; verdict && each->name;
		     each++)
			each->write(verdict, out);
		g_assert_true(g_utf8_validate(out->str, out->len, NULL));
	}
}

static void check_event(void *count, const struct event *event)
{
	g_assert_cmpuint(event->address.size, <=, sizeof(event->address.bytes));
	g_assert_cmpuint(event->data ? g_bytes_get_size(event->data) : 0, <=, EVENT_MOST_DATA);
	g_assert_cmpuint(strnlen(event->generic_family, sizeof(event->generic_family)), <,
			 sizeof(event->generic_family));
	++*(uint64_t *)count;
}

/* However a log is mangled, each call that is counted is an event, for a sink that wants them all.
 */
static void test_mangled_arguments(void)
{
	g_autofree char *text = read_sample("strace", "sockets.log");
	struct rng rng = { 2 };
	uint64_t events;
	struct sink sink = { .notice = check_event, .data = &events };

	memset(sink.wants, WANT_EVERY, sizeof(sink.wants));
	for (int i = 0; i < 1000 / thinning(); i++) {
		g_autoptr(GString) log = mangle(&rng, text);
		g_autoptr(Trace) trace = trace_new();
		g_autoptr(GError) err = NULL;
		autoclose int fd = file_of(log->str, log->len);
		g_autofree char *path = g_strdup_printf("/dev/fd/%d", fd);

		events = 0;
		g_assert_true(strace_read((char *[]){ path, NULL }, &sink, trace, &err));
		g_assert_cmpuint(events, >=, counts_total(trace->counts));
	}
}

/* It is refused with its file's name, or else --merge widens it or says why not. */
static void test_mangled_policy(void)
{
	g_autofree char *text = read_sample("policy-1", "policy.yaml");
	g_autofree char *log = read_sample("strace", "f.log");
	const char *path =
		g_test_get_filename(G_TEST_DIST, "../samples/policy-1/policy.yaml", NULL);
	g_autoptr(Policy) counting = policy_new();
	g_autoptr(Session) session = NULL;
	struct rng rng = { 1 };
	unsigned merged = 0;

	counting->served = 1;
	g_autoptr(Verdict) verdict = judge_log(counting, log, strlen(log), &session);
	g_assert_nonnull(verdict);

	g_autoptr(Needs) needs = needs_take(verdict);
	const struct recording recording = { session, needs, .path = path };
	for (int i = 0; i < 1000 / thinning(); i++) {
		g_autoptr(GString) mangled = mangle(&rng, text);
		g_autoptr(Policy) policy = policy_new();
		g_autoptr(GError) err = NULL;
		g_autoptr(Revision) revision = policy_add_text(policy, mangled->str, path, &err)
						       ? revision_new(policy, &recording)
						       : NULL;
		g_autofree char *wider =
			revision ? record_merge(mangled->str, policy, &recording, revision, &err)
				 : NULL;

		g_assert_true(wider ? !revision_lists_calls(policy) || strstr(wider, "\"@clone\"")
				    : strstr(err->message, path) != NULL);
		merged += wider != NULL;
	}
	g_assert_cmpuint(merged, >, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
		g_autofree char *cut = g_strconcat("/properties/cut/", logs[i], NULL);
		g_autofree char *mangled = g_strconcat("/properties/mangled/", logs[i], NULL);

		g_test_add_data_func(cut, logs[i], test_cut_log);
		g_test_add_data_func(mangled, logs[i], test_mangled_log);
	}
	g_test_add_func("/properties/mangled/arguments", test_mangled_arguments);
	g_test_add_func("/properties/mangled/policy", test_mangled_policy);
	return g_test_run();
}
