#include "vm/health/oracle.h"

#include "prog/check/expect.h"
#include "prog/disks/disk_calls.h"
#include "prog/minimise/dependencies.h"
#include "vm/health/disk_oracle.h"

#include <inttypes.h>

#define FIRST_RESTART_CODE 512 /* ERESTARTSYS */
#define LAST_RESTART_CODE 516  /* ERESTART_RESTARTBLOCK */

/* A judged call that has returned. */
struct outcome {
	const struct syscall *syscall;
	const struct expectation *expected;
	const struct call_result *result;
	GHashTable *first_answers; /* struct syscall -> int64_t */
};

GHashTable *oracle_first_answers_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void finding_free(struct finding *finding)
{
	if (!finding)
		return;
	g_free(finding->title);
	g_free(finding->detail);
	g_free(finding);
}

static void append_bytes(GString *out, uint64_t bytes)
{
	for (unsigned i = 0; i < WIRE_CANARY_SIZE; i++, bytes >>= 8)
		g_string_append_printf(out, " %02x", (uint8_t)bytes);
}

static char *judge_canaries(const struct outcome *outcome)
{
	const struct call_result *result = outcome->result;

	/* The number comes from the guest, and so may be wrong. */
	if (!result->broken_canary || result->broken_canary > outcome->expected->canary_count)
		return NULL;

	GString *out = g_string_new(NULL);
	g_string_printf(out, "Expected: the bytes at %#llx, beside an output buffer, stay",
			TEXT_DATA_ADDRESS + outcome->expected->canaries[result->broken_canary - 1]);
	append_bytes(out, WIRE_CANARY);
	g_string_append_printf(out, ".\nSeen: the call returned %" PRId64 ", and they are",
			       result->value);
	append_bytes(out, result->canary_seen);
	g_string_append(out, ".\n");
	return g_string_free(out, false);
}

static char *judge_refusal(const struct outcome *outcome)
{
	if (!outcome->expected->refused || call_result_error(outcome->result))
		return NULL;
	return g_strdup_printf("Expected: an error, since the caller is user %d and has no "
			       "capability.\nSeen: it succeeded, and returned %" PRId64 ".\n",
			       WIRE_NOBODY, outcome->result->value);
}

static char *judge_return(const struct outcome *outcome)
{
	const struct expectation *expected = outcome->expected;
	int64_t value = outcome->result->value;
	int error = call_result_error(outcome->result);

	if (error > EXPECT_LAST_ERRNO && error != EXPECT_TOLERATED_ERRNO)
		return g_strdup_printf("Expected: success, or an error from 1 to %d.\n"
				       "Seen: error %d, which user space does not know.\n",
				       EXPECT_LAST_ERRNO, error);
	if (error || !expected->bounded || (value >= expected->least && value <= expected->most))
		return NULL;
	if (expected->least == expected->most)
		return g_strdup_printf("Expected: an error, or %" PRId64 ".\nSeen: %" PRId64 ".\n",
				       expected->most, value);
	return g_strdup_printf("Expected: an error, or a value from %" PRId64 " to %" PRId64
			       ".\nSeen: %" PRId64 ".\n",
			       expected->least, expected->most, value);
}

static char *judge_sentinel(const struct outcome *outcome)
{
	int64_t value = outcome->result->value;

	if (!outcome->expected->sentinel || call_result_error(outcome->result))
		return NULL;

	const int64_t *first = g_hash_table_lookup(outcome->first_answers, outcome->syscall);
	if (!first)
		g_hash_table_insert(outcome->first_answers, (void *)outcome->syscall,
				    g_memdup2(&value, sizeof(value)));
	if (!first || *first == value)
		return NULL;
	return g_strdup_printf("Expected: %" PRId64 ", its first answer in this guest.\n"
			       "Seen: %" PRId64 ".\n",
			       *first, value);
}

/* The gravest first, since a call gets one title. */
static const struct check {
	const char *kind;
	char *(*judge)(const struct outcome *outcome); /* a detail or NULL */
} checks[] = {
	{ EXPECT_CANARY, judge_canaries },
	{ EXPECT_REFUSAL, judge_refusal },
	{ EXPECT_RETURN, judge_return },
	{ EXPECT_SENTINEL, judge_sentinel },
};

/* Most jobs are plainly sound, so their expectations need not be worked out again. */
static bool needs_judging(const struct job *job)
{
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		struct expectation answer = prog_expect_answer(job->prog, i);
		struct outcome outcome = { prog_syscall(job->prog, i), &answer, &job->results[i],
					   NULL };
		g_autofree char *detail = judge_return(&outcome);

		if (detail || outcome.result->broken_canary || outcome.syscall->sentinel ||
		    outcome.syscall->privileged ||
		    syscall_disk_check(outcome.syscall) != DISK_CHECK_NONE)
			return true;
	}
	return false;
}

/*
 * Only a signal makes a restart code. In a call that got none, it was left behind by one on the
 * same resource that did. Any call may be the next, so the title names the one that left it.
 */
static char *title_for(const struct job *job, size_t index, const char *kind)
{
	int error = call_result_error(&job->results[index]);
	struct dependencies dependencies;

	dependencies_find(&dependencies, job->prog);
	for (size_t i = index; i-- && error >= FIRST_RESTART_CODE && error <= LAST_RESTART_CODE &&
			       !job->results[index].interrupted;)
		if (job->results[i].interrupted && !call_result_error(&job->results[i]) &&
		    dependencies.makers[i] & dependencies.makers[index])
			return g_strconcat(EXPECT_RETURN_AFTER,
					   prog_syscall(job->prog, i)->call_name, NULL);
	return g_strconcat(kind, " in ", prog_syscall(job->prog, index)->name, NULL);
}

struct finding *oracle_judge(GHashTable *first_answers, const struct job *job)
{
	struct expectation expectations[WIRE_MAX_CALLS];

	if (!needs_judging(job))
		return NULL;
	prog_expect(job->prog, expectations);
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		struct outcome outcome = { prog_syscall(job->prog, i), &expectations[i],
					   &job->results[i], first_answers };

		if (!outcome.result->returned || !outcome.expected->judged)
			continue;
		for (size_t j = 0; j < G_N_ELEMENTS(checks); j++) {
			struct finding finding = { .detail = checks[j].judge(&outcome), .call = i };

			if (!finding.detail)
				continue;
			finding.title = title_for(job, i, checks[j].kind);
			return g_memdup2(&finding, sizeof(finding));
		}

		struct finding *on_disk =
			outcome.expected->disk ? disk_oracle_judge(job, i, outcome.expected->disk)
					       : NULL;
		if (on_disk)
			return on_disk;
	}
	return NULL;
}
