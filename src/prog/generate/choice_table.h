/* The choice table: the weights by which the next call of a program is picked. */
#pragma once
#include "prog/select/aliases.h"
#include "prog/select/paths.h"
#include "prog/select/selection.h"

struct choice_table;
typedef struct choice_table ChoiceTable;

enum call_topic {
	TOPIC_ANY,
	TOPIC_SLOW,     /* the same calls, with weights for the start of a slow program */
	TOPIC_FILES,    /* takes a file name */
	TOPIC_CREATION, /* see syscall_creates_file() */
	TOPIC_PAGES,    /* takes a vma */
	TOPIC_MOUNTS,   /* mounts a disk */
	TOPIC_COUNT,
};

struct choice_table *choice_table_new(const struct catalog *catalog, const enum call_use *uses);

/* From now on, multiplies each call's weight by its entry in @factors, which is above 0. */
void choice_table_set_weights(struct choice_table *table, const double *factors);

/* After that, sets other factors for one topic alone. */
void choice_table_set_topic_weights(struct choice_table *table, enum call_topic topic,
				    const double *factors);

/* Borrows @paths, for glob[] arguments. Without them those are any string. */
void choice_table_set_paths(struct choice_table *table, struct paths *paths);

/* Borrows @aliases, for modalias[] arguments. Without them those are empty. */
void choice_table_set_aliases(struct choice_table *table, struct aliases *aliases);

void choice_table_free(struct choice_table *table); /* accepts NULL */

enum call_use choice_table_use(const struct choice_table *table, const struct syscall *syscall);

/* Whether a chosen call can hold a proc[], such as a port, or a file name. */
bool choice_table_takes_address(const struct choice_table *table, const struct syscall *syscall);

/* These pick only chosen calls. Each returns NULL if no call suits. */
const struct syscall *choice_table_pick(const struct choice_table *table, struct rng *rng,
					enum call_topic topic);
const struct syscall *choice_table_pick_user(const struct choice_table *table, struct rng *rng,
					     const struct resource *kind);
const struct syscall *choice_table_pick_in_group(const struct choice_table *table, struct rng *rng,
						 const struct syscall *member);
const struct syscall *choice_table_pick_member(const struct choice_table *table, struct rng *rng,
					       const char *group);

/* A mount of a disk whose file system's group has @member. */
const struct syscall *choice_table_pick_mount(const struct choice_table *table, struct rng *rng,
					      const struct syscall *member);

/* This also picks the calls that support them. */
const struct syscall *choice_table_pick_maker(const struct choice_table *table, struct rng *rng,
					      const struct resource *wanted);

/* Grows with the number of chosen calls that take a @kind; 0 if none does. */
unsigned choice_table_resource_weight(const struct choice_table *table,
				      const struct resource *kind);

/* One of the guest's paths, or NULL if none matches. */
const char *choice_table_pick_path(const struct choice_table *table, struct rng *rng,
				   const char *glob);

/* The ids of one of the guest's drivers, or NULL if none matches. */
const char *choice_table_pick_alias(const struct choice_table *table, struct rng *rng,
				    const char *pattern);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChoiceTable, choice_table_free)
