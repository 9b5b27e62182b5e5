#include "trace/ptrace/stops.h"

#include "arch/arch.h"
#include "trace/filter.h"
#include "trace/process/proc.h"
#include "trace/ptrace/interference.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define STOP (SECCOMP_RET_TRACE | STOPS_MARK)
#define ANY (-1)
#define COPIES (ALTERS_STREAMS | ALTERS_BY_COPY)

static const struct alteration {
	const char *call;
	unsigned alters;
	int first;         /* with this first argument, or ANY */
	bool by_duplicate; /* only with F_DUPFD; the call is too common to stop at each time */
} alterations[] = {
	{ "dup", COPIES, ANY, false },
	{ "dup2", COPIES, ANY, false },
	{ "dup3", COPIES, ANY, false },
	{ "fcntl", COPIES, ANY, true },
	{ "fcntl64", COPIES, ANY, true },
	{ "pidfd_getfd", ALTERS_STREAMS, ANY, false },
	{ "prctl", ALTERS_CALLER, PR_SET_NAME, false },
	{ "prctl", ALTERS_FILTERS, PR_SET_SECCOMP, false },
	{ "seccomp", ALTERS_FILTERS, SECCOMP_SET_MODE_FILTER, false },
	{ "setns", ALTERS_CALLER, ANY, false },
	{ "socket", ALTERS_STREAMS, ANY, false },
	{ "unshare", ALTERS_CALLER, ANY, false },
};

static bool is_for(const struct alteration *alteration, unsigned slot)
{
	return !g_strcmp0(alteration->call, abi_name(slot));
}

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define JUMP(test, value, if_so, if_not) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not)

static void stop_at_low_duplicates(GArray *filter, unsigned slot)
{
	uint32_t entry = arch_info.abis[slot / ABI_NUMBERS].audit_arch;
	const struct sock_filter code[] = {
		LOAD(arch),
		JUMP(BPF_JEQ, entry, 0, 8),
		LOAD(nr),
		JUMP(BPF_JEQ, abi_number(slot), 0, 6),
		LOAD(args[1]),
		JUMP(BPF_JEQ, F_DUPFD, 1, 0),
		JUMP(BPF_JEQ, F_DUPFD_CLOEXEC, 0, 3),
		LOAD(args[2]),
		JUMP(BPF_JGT, STDERR_FILENO, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, STOP),
	};

	g_array_prepend_vals(filter, code, G_N_ELEMENTS(code));
}

static bool is_counted(const struct sink *sink, unsigned slot)
{
	return sink->wants[slot] & WANT_COUNT || interference_concerns(abi_name(slot)) ||
	       shape_find(abi_name(slot))->action == ACTION_EXEC;
}

static struct filter_rule rule_for_events(const struct sink *sink, unsigned slot)
{
	const struct shape *shape = shape_find(abi_name(slot));
	bool any_followed = sink->followed && g_hash_table_size(sink->followed);

	if (is_counted(sink, slot) || sink->wants[slot] & (WANT_EVERY | WANT_SAMPLE))
		return (struct filter_rule){ .verdict = STOP };
	if (!(sink->wants[slot] & WANT_EVENT))
		return (struct filter_rule){ .verdict = SECCOMP_RET_ALLOW };
	if (slot >= SLOT_CARRIED ||
	    (shape->action == ACTION_WRITE && (any_followed || shape_has_address(shape))))
		return (struct filter_rule){ .verdict = STOP };
	return (struct filter_rule){ .verdict = STOP, .only_as = shape };
}

static GArray *compile(struct stops *stops, const struct sink *sink)
{
	struct filter_rule rules[SLOT_COUNT];
	bool by_duplicate[SLOT_COUNT] = { 0 };

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		rules[slot] = rule_for_events(sink, slot);
		stops->passes_streams |=
			rules[slot].only_as && rules[slot].only_as->action == ACTION_WRITE;
	}
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		if (!stops->passes_streams)
			stops->alters[slot] &= ~COPIES;
		for (size_t i = 0; stops->alters[slot] && i < G_N_ELEMENTS(alterations); i++)
			by_duplicate[slot] |=
				alterations[i].by_duplicate && is_for(&alterations[i], slot);
		if (stops->alters[slot] && !by_duplicate[slot])
			rules[slot] = (struct filter_rule){ .verdict = STOP };
	}

	GArray *filter = filter_compile(rules);
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (by_duplicate[slot])
			stop_at_low_duplicates(filter, slot);
	return filter;
}

GArray *stops_plan(struct stops *stops, const struct sink *sink, bool launched)
{
	/* A filter that we are under ourselves, as in a container, would hide what it refuses. */
	bool can_filter = launched && prctl(PR_GET_SECCOMP) == SECCOMP_MODE_DISABLED;
	bool counts_all = true;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		stops->counted[slot] = !can_filter || is_counted(sink, slot);
		counts_all &= stops->counted[slot];
		for (size_t i = 0; i < G_N_ELEMENTS(alterations); i++)
			if (is_for(&alterations[i], slot))
				stops->alters[slot] |= alterations[i].alters;
	}
	return counts_all ? NULL : compile(stops, sink);
}

bool stops_need_result(const struct stops *stops, struct reader *reader,
		       const struct held_call *call)
{
	if (stops->alters[call->slot] & ALTERS_BY_COPY)
		return reader_follows(reader, call->caller, call->arguments[0]);
	return stops->alters[call->slot];
}

/* A refusal by another filter outranks our filter's stop, but comes after ptrace's own. */
bool stops_need_all(const struct stops *stops, struct reader *reader, struct caller *caller)
{
	for (int fd = STDIN_FILENO; stops->passes_streams && fd <= STDERR_FILENO; fd++)
		if (reader_follows(reader, caller, fd))
			return true;
	return stops->any_other_filter && proc_number(caller->tid, "Seccomp_filters", 10) != 1;
}

unsigned stops_note_result(struct stops *stops, const struct held_call *call, int64_t result)
{
	unsigned altered = 0;

	for (size_t i = 0; stops->alters[call->slot] && i < G_N_ELEMENTS(alterations); i++) {
		const struct alteration *row = &alterations[i];
		int command = call->arguments[1];

		if (result >= 0 && is_for(row, call->slot) &&
		    (row->first == ANY || row->first == (int)call->arguments[0]) &&
		    (!row->by_duplicate || command == F_DUPFD || command == F_DUPFD_CLOEXEC))
			altered |= row->alters & stops->alters[call->slot];
	}
	stops->any_other_filter |= (altered & ALTERS_FILTERS) != 0;
	return result > STDERR_FILENO ? altered & ~ALTERS_STREAMS : altered;
}
