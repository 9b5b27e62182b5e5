/* What all parts of the learner share. */
#pragma once
#include "base/rng.h"
#include "fuzz/crashes/history.h"
#include "fuzz/learn/model/model.h"
#include "fuzz/learn/trials/driver_code.h"
#include "fuzz/learn/trials/spec.h"
#include "vm/guest.h"

/* A short program whose last call did something new. */
struct example {
	struct prog *prog;
	int error;       /* of that call */
	unsigned blocks; /* that it ran near the driver */
	bool is_examined;
};

/* How far the learning of one operation has come. */
struct progress {
	const struct syscall *syscall; /* in the session's catalog; NULL until that has it */
	struct example *best;          /* or NULL */
	unsigned examinations;
	uint32_t met_producers; /* a bit for each that @best has been tried with */
};

struct call_cost {
	uint64_t runs, ticks;
	unsigned crashes; /* of a guest or a worker */
};

struct session {
	struct learner_spec spec;
	struct driver_code *code;
	struct model *model;
	struct rng rng;
	int64_t deadline; /* after it nothing new is begun, */
	int64_t cutoff;   /* and after this no trial is run */
	GError *failure;

	/* The model's description for trials, as it was last compiled. */
	char *text;
	unsigned compiled_changes;
	struct catalog *catalog;
	struct operation **operations; /* by a call's index; NULL for most */
	GHashTable *progress;          /* by operation */

	GPtrArray *examples;
	GPtrArray *waiting; /* programs to try once the description is compiled again */
	GHashTable *signal;
	void (*on_fault)(struct session *session, const struct example *example); /* of a new one */
	GHashTable *owners; /* by a function's name: the one operation that has entered it */

	GHashTable *openings; /* by device: a program after which it can be opened, or is open */
	GHashTable *nodes;    /* the paths in /dev that have been seen */
	const char *unusable_node; /* one that the driver made and programs may not open; or NULL */
	GHashTable *swept;         /* the devices whose commands have been sought */
	GHashTable *any_file_commands; /* see discover/commands.h */
	GHashTable *read_functions;    /* for the commands of a device */
	GArray *producers;             /* see infer/results.h */

	struct guest *guest; /* or NULL */
	int64_t guest_started_at;
	struct history history;
	GPtrArray *old_catalogs; /* that the history borrows from */
	GHashTable *costs;       /* by the name of a call: its struct call_cost */
	struct call_cost all_costs;
	uint64_t crashes;
};

/* Whether no trial is run any more, so that one shows nothing; and whether to begin no more. */
static inline bool session_is_cut_off(const struct session *session)
{
	return session->failure || g_atomic_int_get(machine_spec(session->spec.machine)->stop) ||
	       g_get_monotonic_time() >= session->cutoff;
}

static inline bool session_is_over(const struct session *session)
{
	return session_is_cut_off(session) || g_get_monotonic_time() >= session->deadline;
}

static inline struct progress *session_progress(const struct session *session,
						const struct operation *operation)
{
	struct progress *progress = g_hash_table_lookup(session->progress, operation);

	if (!progress)
		g_hash_table_insert(session->progress, (void *)operation,
				    progress = g_new0(struct progress, 1));
	return progress;
}

/* That of the last call of @prog, or NULL. */
static inline struct operation *session_operation(const struct session *session,
						  const struct prog *prog)
{
	return session->operations[prog_syscall(prog, prog_length(prog) - 1)->index];
}
