/* A set of calls, as users write it: names, numbers and families. */
#pragma once
#include "trace/counts.h"

struct callset;
typedef struct callset Callset;

struct callset *callset_new(void);
void callset_free(struct callset *set);

/*
 * Adds an entry such as "openat", "@open", "syscall_1000" or "openat+open", in any letter case.
 * Commas part names as '+' does. Fails with FAILURE_INPUT, naming the entry.
 */
bool callset_add(struct callset *set, const char *entry, GError **err);

/* Takes out one call that it has by name. */
void callset_remove(struct callset *set, const char *call);

/* @set may be NULL, which has none. @call is NULL for numbers that have no name in general. */
bool callset_has(const struct callset *set, const char *call);

/* Its names, sorted; the caller unrefs the array. */
GPtrArray *callset_names(const struct callset *set);

/* How many of its calls were made, and how many of those failed. */
struct count callset_sum(const struct callset *set, const struct counts *counts);

/* The same for a valid entry, such as "@read+@recv". */
struct count callset_sum_entry(const char *entry, const struct counts *counts);
uint64_t callset_successes(const char *entry, const struct counts *counts);

/* The family of calls that do the job of @call, without its '@'; or NULL. */
const char *callset_family_of(const char *call);

/* A call of @set that is in the family of @call, or NULL. */
const char *callset_sibling(const struct callset *set, const char *call);

/* Whether it is socketcall or ipc, which count as the calls that they carry. */
bool callset_is_carrier(const char *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Callset, callset_free)
