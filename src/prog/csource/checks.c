/* The oracles of expect.h, as statements around a call in C. */
#include "prog/csource/writer.h"

#include "prog/disks/disk_calls.h"

struct checking {
	struct writer *writer;
	const struct expectation *expected;
	GString *before, *after;
};

/* A call has canaries only where no access can fault. */
static void check_canaries(const struct checking *checking)
{
	for (size_t i = 0; i < checking->expected->canary_count; i++) {
		unsigned long long address = WIRE_DATA_ADDRESS + checking->expected->canaries[i];

		g_string_append_printf(
			checking->before,
			"\t*(uint64_t *)%#llx = %#llx; /* beside an output buffer */\n", address,
			WIRE_CANARY);
		g_string_append_printf(checking->after,
				       "\tif (*(uint64_t *)%#llx != %#llx)\n"
				       "\t\tverdict->found = 1;\n",
				       address, WIRE_CANARY);
	}
}

static void check_sentinel(const struct checking *checking)
{
	if (!checking->expected->sentinel)
		return;
	writer_use(checking->writer, SNIPPET_CHECK_ANSWER);
	g_string_append(checking->after, "\tcheck_answer(result);\n");
}

static void check_refusal(const struct checking *checking)
{
	if (checking->expected->refused)
		g_string_append(checking->after, "\tif (result != -1) /* it must be refused */\n"
						 "\t\tverdict->found = 1;\n");
}

static void check_return(const struct checking *checking)
{
	const struct expectation *expected = checking->expected;

	writer_use(checking->writer, SNIPPET_CHECK_RETURN);
	g_string_append(checking->after, "\tcheck_return(result, ");
	if (expected->bounded && expected->least != INT64_MIN)
		g_string_append_printf(checking->after, "%" PRId64, expected->least);
	else
		g_string_append(checking->after, "INT64_MIN");
	if (expected->bounded)
		g_string_append_printf(checking->after, ", %" PRId64 ");\n", expected->most);
	else
		g_string_append(checking->after, ", INT64_MAX);\n");
}

static const struct check {
	const char *kind;
	void (*write)(const struct checking *checking);
	bool reads_result;
} checks[] = {
	{ EXPECT_CANARY, check_canaries, false },
	{ EXPECT_SENTINEL, check_sentinel, true },
	{ EXPECT_REFUSAL, check_refusal, true },
	{ EXPECT_RETURN, check_return, true },
};

static bool check_disk(struct writer *writer, const struct call *call, const char *type,
		       GString *after)
{
	const bool is_fsck = syscall_disk_check(call->syscall) == DISK_CHECK_FSCK;

	for (enum disk_reading reading = DISK_THROUGH_CACHE; reading < DISK_READINGS; reading++) {
		g_autofree char *title = g_strconcat(
			is_fsck ? EXPECT_FSCK : expect_wrong_data(reading), " in ", type, NULL);

		if (!g_str_equal(title, writer->spec->title))
			continue;
		if (is_fsck)
			g_string_append(
				after,
				"\tif (result > 0) /* without fsck, it only saves the image */\n");
		else
			g_string_append_printf(
				after, "\tif (result > 0 && result %% DISK_READINGS == %d)\n",
				reading);
		g_string_append(after, "\t\tverdict->found = 1;\n");
		writer_use(writer, SNIPPET_VERDICT);
		return true;
	}
	return false;
}

bool source_write_check(struct writer *writer, const struct call *call,
			const struct expectation *expected, GString *before, GString *after)
{
	if (expected->disk && check_disk(writer, call, expected->disk, after))
		return true;
	for (size_t i = 0; expected->judged && i < G_N_ELEMENTS(checks); i++) {
		g_autofree char *title =
			g_strconcat(checks[i].kind, " in ", call->syscall->name, NULL);
		size_t length = after->len;

		if (!g_str_equal(title, writer->spec->title) &&
		    !(checks[i].write == check_return &&
		      g_str_has_prefix(writer->spec->title, EXPECT_RETURN_AFTER)))
			continue;
		checks[i].write(&(struct checking){ writer, expected, before, after });
		if (after->len == length)
			return false;
		writer_use(writer, SNIPPET_VERDICT);
		return checks[i].reads_result;
	}
	return false;
}
