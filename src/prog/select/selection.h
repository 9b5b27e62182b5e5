/* Which of the catalog's calls a campaign may generate. */
#pragma once
#include "base/rng.h"
#include "prog/core/prog.h"

enum call_use {
	CALL_UNUSED,
	CALL_SUPPORTS, /* not asked for, but makes a resource that no chosen call makes */
	CALL_CHOSEN,
};

/* Each list is NULL or ends with NULL. With no @calls and no @groups, every call is chosen. */
struct call_filter {
	const char *const *calls, *const *excluded, *const *groups;
	const char *const *domains, *const *excluded_domains; /* see domains.h */
	const bool *forbidden; /* by index, what a policy rules out; or NULL */
};

/*
 * The use of each call, by its index; the caller frees the array. A glob or group that matches
 * nothing, or a filter that leaves nothing, is a FAILURE_INPUT.
 *
 * @missing is NULL, or says by index which calls the kernel lacks. They are unused, and so are
 * calls that need a resource which only missing calls could have made.
 */
enum call_use *selection_make(const struct catalog *catalog, const struct call_filter *filter,
			      const bool *missing, GError **err);

/*
 * Adds to @available, by a resource's index, what the calls that are not @disabled can make from
 * it. Then disables the calls that need anything else.
 */
void selection_disable_unreachable(const struct catalog *catalog, bool *available, bool *disabled);

/* @described has the user's calls, by index. Fails if there is none, as all were set aside. */
bool selection_check_described(const struct catalog *catalog, const bool *described, GError **err);

/* Whether @filter excludes @syscall by its name, or its policy does. */
bool selection_excludes(const struct call_filter *filter, const struct syscall *syscall);

/* Whether @prog has no unused call, but for those that only a user's seed can have. */
bool selection_allows(const enum call_use *uses, const struct prog *prog);

/* Takes the calls that are @forbidden out of @prog. Returns how many, which may be all. */
size_t selection_remove_forbidden(const bool *forbidden, struct prog *prog);

/* The chosen variants of @count system calls that are drawn at random. The caller frees it. */
char **selection_draw(const struct catalog *catalog, const enum call_use *uses, size_t count,
		      struct rng *rng);
