/*
 * The ids of the guest's drivers, for the arguments that are a modalias[]. Such an argument holds
 * an alias, a space and the driver's name, so a program says by itself which module it needs.
 */
#pragma once
#include "base/rng.h"
#include "prog/core/prog.h"

struct aliases;
typedef struct aliases Aliases;

/* @favoured are the names of the drivers that the user is after, and may be NULL. */
struct aliases *aliases_new(const char *const *favoured);
void aliases_free(struct aliases *aliases); /* accepts NULL */

/* Copies @lines, but for those of a driver that it already has. */
void aliases_add(struct aliases *aliases, const GPtrArray *lines);
bool aliases_has_favoured(const struct aliases *aliases);

/*
 * A line, or NULL if none matches. @pattern is a bus and then any globs for the driver's name, with
 * colons between. Each driver is as likely as another, however many ids it has.
 */
const char *aliases_pick(struct aliases *aliases, struct rng *rng, const char *pattern);

/* Adds programs of @syscall alone, with its defaults and some ids of each favoured driver. */
void aliases_add_seeds(struct aliases *aliases, const struct syscall *syscall, GPtrArray *progs);

/* Adds the names of the drivers that @prog names to a set that frees them. */
void aliases_add_drivers(const struct prog *prog, GHashTable *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aliases, aliases_free)
