/*
 * Learns what a driver takes by running it in a guest of its own, and writes that as an ordinary
 * description. docs/learning.md has the method.
 */
#pragma once
#include "fuzz/learn/trials/spec.h"

struct learner;
typedef struct learner Learner;

/* @earlier is NULL, or a catalog with an earlier learner's description, which this one extends. */
struct learner *learner_new(const struct learner_spec *spec, const struct catalog *earlier);
void learner_free(struct learner *learner); /* accepts NULL */

/*
 * Learns until nothing more comes, or until @deadline on GLib's monotonic clock. The first time, it
 * finds the entry points however long that takes, and fails if there is none. @programs, which may
 * be NULL, are more to learn from. They may be of any earlier description.
 */
bool learner_learn(struct learner *learner, const GPtrArray *programs, int64_t deadline,
		   GError **err);

/* The caller frees these. The second is a sentence on what the first has. */
char *learner_description(const struct learner *learner);
char *learner_summary(const struct learner *learner);

/* Appends the programs that it learned from to @seeds, with the calls of @catalog. */
void learner_add_seeds(const struct learner *learner, const struct catalog *catalog,
		       GPtrArray *seeds);

/* How often its guests have crashed, but for titles that are ignored. */
uint64_t learner_crashes(const struct learner *learner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Learner, learner_free)
