/* What a filter is to do with each call, in whichever format it is written. */
#pragma once
#include "gate/policy/policy.h"

struct profile {
	const struct policy *policy;
	struct callset *added;    /* allowed, though the policy does not */
	struct callset *withheld; /* they get ENOSYS, though the policy allows them */
	GPtrArray *notes;
};
typedef struct profile Profile;

/* Under it a program can always end, and return from a signal handler. Borrows @policy. */
struct profile *profile_new(const struct policy *policy);
void profile_free(struct profile *profile);

/*
 * Allows those of @calls, which whatever starts the program makes under the filter, that the policy
 * only omits. It appends them to @added, and those that it denies to @denied, each once.
 */
void profile_add(struct profile *profile, const char *const *calls, GPtrArray *added,
		 GPtrArray *denied);

/* Whether @call is denied, other than by @all, which with its exceptions is an allowlist. */
bool profile_singles_out(const struct profile *profile, const char *call);

/* Fails with FAILURE_INPUT if the policy denies execve, or allows a call that has no name. */
bool profile_check_for_launcher(const struct profile *profile, GError **err);

/* The errno that @call fails with whatever its arguments, or 0. NULL is any unknown call. */
int profile_error(const struct profile *profile, const char *call);

/* What a call that is let through must meet, or NULL. Else it fails with @error. Caller frees. */
struct condition *profile_condition(const struct profile *profile, const char *call, int *error);

/* Every call that has a name, but socketcall and ipc, sorted. The caller unrefs the array. */
GPtrArray *profile_calls(void);

void profile_note(struct profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Notes nothing if there are no @names. */
void profile_note_list(struct profile *profile, const char *before, const GPtrArray *names,
		       const char *after);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
