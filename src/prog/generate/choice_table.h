/* What generation asks of the choice_table. Each pick is weighted, and NULL if no call suits. */
#pragma once
#include "prog/mutate/mutate.h"

enum call_topic {
	TOPIC_ANY,
	TOPIC_FILES,    /* takes a file name */
	TOPIC_CREATION, /* see syscall_creates_file() */
	TOPIC_PAGES,    /* takes a vma */
	TOPIC_COUNT,
};

enum call_use chooser_use(const struct choice_table *choice_table, const struct syscall *syscall);

/* Whether a chosen call can hold a proc[], such as a port, or a file name. */
bool chooser_takes_address(const struct choice_table *choice_table, const struct syscall *syscall);

/* These pick only chosen calls. */
const struct syscall *chooser_pick(const struct choice_table *choice_table, struct rng *rng,
				   enum call_topic topic);
const struct syscall *chooser_pick_user(const struct choice_table *choice_table, struct rng *rng,
					const struct resource *kind);
const struct syscall *chooser_pick_in_group(const struct choice_table *choice_table,
					    struct rng *rng, const struct syscall *member);

/* This also picks the calls that support them. */
const struct syscall *chooser_pick_maker(const struct choice_table *choice_table, struct rng *rng,
					 const struct resource *wanted);

/* How much there is to do with a @kind, from 0 if no chosen call takes one. */
unsigned chooser_interest(const struct choice_table *choice_table, const struct resource *kind);

/* One of the guest's paths, or NULL if none matches. */
const char *chooser_pick_path(const struct choice_table *choice_table, struct rng *rng,
			      const char *glob);
