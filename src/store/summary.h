/* Where a campaign stands. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* One `trapline fuzz` command. */
struct run_stats {
	double seconds, seconds_to_first_program;
	uint64_t programs, calls, calls_succeeded, syscalls_succeeded, guest_restarts;
	double waiting; /* the share of guest time spent without work, or asleep in a call */
};

/* As the files in its folder tell. */
enum crash_state {
	CRASH_UNTRIED,
	CRASH_NOT_REPRODUCED, /* repro.log alone */
	CRASH_REPRODUCED,     /* repro.prog */
};

#define STORE_CRASHES "crashes" /* in the campaign's folder */

enum answer {
	ANSWER_UNKNOWN,
	ANSWER_NO,
	ANSWER_YES,
};

struct crash_count {
	char *title;
	char *dir; /* absolute */
	uint64_t count;
	enum crash_state state;
	bool is_of_last_run;     /* that run hit it */
	enum answer on_base;     /* whether it came on the last run's --base too */
	char *base_note;         /* why that is unknown, or what came instead; or NULL */
	enum answer in_modules;  /* whether its stacks pass through a module that the user named */
	const char *same_bug_as; /* the title of an earlier crash of the summary, or NULL */
};

/* A function of a module, with its f.cold and f.part.0. */
struct module_function {
	char *name;
	uint64_t size; /* in bytes */

	/* The reached function from which the fewest calls lead to this one, or NULL. */
	char *caller;
	unsigned distance; /* in calls */
};

/* A module that the user named. */
struct module_count {
	char *name;
	uint64_t functions, reached;
	GArray *unreached; /* of struct module_function, the largest first */
};

/* The parts of the focus that have one name and module. */
struct focus_function {
	const char *name, *module; /* @module is NULL in the kernel itself */
	unsigned weight;
	uint64_t blocks, points;
	bool was_seen; /* it ran, even if the corpus has none of its blocks */
};

struct focus_count {
	GArray *functions; /* of struct focus_function, by location; empty without a focus */
	GPtrArray *names;  /* holds their strings */
	uint64_t reached, blocks;
	bool has_points; /* only KCOV says how many blocks there are */
	uint64_t points;
};

struct watch_count {
	unsigned number;
	char *text, *caps; /* as in struct store_watch */
	uint64_t states, steps;
};

/* What one way of making programs has done in this run. */
struct strategy_count {
	const char *name;
	uint64_t found; /* new edges, as they were first seen */
	double time_share;
};

/* A call that has run, and has never succeeded. */
struct call_failure {
	char *name;
	uint64_t tries;
	int error; /* this and @reason are as in struct store_call */
	char *reason;
};

/* Of call variants, over all runs. */
struct call_counts {
	uint64_t tried, netlink_tried, netlink_accepted;
	GArray *failures; /* of struct call_failure, most tried first; NULL if none of this is set
			   */
};

struct summary {
	struct store *store; /* borrowed, for what takes too long to work out each second */
	char *kernel, *accel, *coverage; /* of the last run; empty if no guest ever started */
	struct run_stats run;            /* the last one, but with every run's restarts */
	uint64_t blocks, edges, states, corpus;
	GArray *crashes; /* of struct crash_count, oldest first */
	struct call_counts calls;
	struct focus_count focus;
	GArray *modules;        /* of struct module_count */
	GArray *watches;        /* of struct watch_count, by number */
	GArray *strategies;     /* of struct strategy_count; NULL but in the process that fuzzes */
	double restart_seconds; /* likewise */
};
typedef struct summary Summary;

void summary_free(struct summary *summary); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)
