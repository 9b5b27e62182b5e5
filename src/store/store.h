/*
 * A campaign on disk: campaign.db, and a folder for each crash. Changes gather until
 * store_commit(), which also reports any failure since the last one. Not thread-safe.
 */
#pragma once
#include "focus/changed_line.h"
#include "store/run.h"
#include "store/summary.h"

#include <stdbool.h>

struct store;
typedef struct store Store;

/* Makes or resumes the campaign in @folder. Fails if another process has it open this way. */
struct store *store_open(const char *folder, GError **err);

/* Opens a campaign, which may be running, for the functions under "Reading". */
struct store *store_open_to_read(const char *folder, GError **err);
void store_free(struct store *store); /* accepts NULL */

/* The absolute path of @name in the campaign's folder; the caller frees it. */
char *store_path(const struct store *store, const char *name);

/*
 * It also makes again what was deleted or moved since the last one: the whole folder, the database
 * or crash folders. If it cannot, it fails, and the store can still be read.
 */
bool store_commit(struct store *store, GError **err);

/* The path of what was made again since the last call, or NULL. The caller frees it. */
char *store_take_restored(struct store *store);

/* How @run differs from those that measured the coverage, in words. The caller frees it. */
char *store_changes(struct store *store, const struct store_run *run);

/*
 * Coverage from another kernel or another source means nothing here, so it is dropped and the
 * programs are marked as not measured. The same happens when the focus or the watches change. The
 * stored focus, watches and states go with the coverage. A run that does not measure has no
 * steering, and keeps what was there. Returns how many blocks were dropped.
 */
uint64_t store_begin_run(struct store *store, const struct store_run *run);
void store_update_run(struct store *store, const struct run_stats *stats);

/* Adds a program that brought @found new edges, or marks it measured. False if it was known. */
bool store_add_program(struct store *store, const char *text, uint64_t found);
void store_add_edge(struct store *store, uint64_t edge);

/* Gives a program other words for the same calls, unless another program has those already. */
void store_replace_program(struct store *store, const char *old_text, const char *new_text);

/* The description that --driver has learned. The second gives NULL, or a copy to be freed. */
void store_set_learned(struct store *store, const char *driver, const char *description);
char *store_learned(struct store *store, const char *driver);

/* How many times the usual a stored program takes. Unlike a time, that holds on another host. */
void store_set_cost(struct store *store, const char *text, double cost);

/* The programs from a sync folder that are yet to run. The first is false if it was one already. */
bool store_add_pending(struct store *store, const char *text);
void store_remove_pending(struct store *store, const char *text);

struct store_block {
	uint32_t location;
	uint64_t address;
	const char *function, *module; /* either may be NULL */
	bool is_in_stack; /* of a seen block: it is only one instruction, from a crash's stack */
};
void store_add_block(struct store *store, const struct store_block *block);

/* A block that ran, though no program of the corpus may cover it. It is no part of the counts. */
void store_add_seen_block(struct store *store, const struct store_block *block);

/* A stretch of code, in a module that the user named. Those of one name are one function. */
struct store_function {
	const char *name, *module;
	uint32_t location, size;
};
void store_forget_modules(struct store *store);
void store_add_module(struct store *store, const char *name);
void store_add_function(struct store *store, const struct store_function *function);

/* Both are the locations of such stretches. */
void store_add_caller(struct store *store, uint32_t caller, uint32_t callee);

/* The kernel or a module that blocks were measured on. */
struct store_binary {
	const char *module; /* NULL for the kernel */
	const char *path;   /* absolute; of the kernel, its boot image */
	const char *digest; /* SHA-1, of a module once it is uncompressed */
	int64_t built_at;   /* the file's time, in seconds since the epoch */
	GBytes *copy;       /* or NULL */
};

/* Where a section of a module's code is among the locations. */
struct store_section {
	const char *module, *name;
	uint32_t location, size;
};

/* Each replaces the one with its module or location. */
void store_add_binary(struct store *store, const struct store_binary *binary);
void store_add_section(struct store *store, const struct store_section *section);

/* A stretch of the focus, as in focus/focus.h. */
struct store_focus {
	const char *function, *module;
	uint32_t location, size;
	unsigned weight, points;
};
void store_forget_focus(struct store *store); /* and the changed lines */
void store_add_focus(struct store *store, const struct store_focus *part);
void store_add_changed_line(struct store *store, const struct changed_line *line);

/* Adds a watch, or replaces the one with its number. */
struct store_watch {
	unsigned number;
	const char *text; /* as --watch takes it */
	const char *caps; /* a sentence on the caps that it has hit, or NULL */
};
void store_set_watch(struct store *store, const struct store_watch *watch);

/* Campaigns store these numbers. */
enum state_kind {
	STATE_VALUE, /* of one field */
	STATE_TUPLE, /* of all the watch's fields: a state, and a node of its graph */
	STATE_STEP,  /* from one state to the next: an arrow */
	STATE_TRAIL, /* two steps in a row */
	STATE_KIND_COUNT,
};

/* A piece of signal from a watch. A state's text is a line of "FIELD = VALUE" for each field. */
struct store_state {
	uint64_t signal;
	unsigned watch, field; /* @field is 0 but in a STATE_VALUE */
	enum state_kind kind;
	const char *text;    /* of a STATE_TUPLE; else NULL */
	uint64_t from, to;   /* of a STATE_STEP, the signals of its states; else 0 */
	const char *program; /* that reaches it, as it was given to store_add_program() */
};

/* Add its program first. A signal that is known is left as it is. */
void store_add_state(struct store *store, const struct store_state *state);

/* Adds @count to the times that @call ended with the errno @error, which is 0 for success. */
void store_count_outcome(struct store *store, const char *call, int error, uint64_t count);

/* The kernel skipped the message, or its answer could not be seen. */
#define STORE_NO_VERDICT (-1)

/* How often the netlink requests of a call ended in one way. */
struct store_ack {
	const char *call;
	int error;          /* an errno, 0 if the kernel accepted them, or STORE_NO_VERDICT */
	const char *reason; /* the kernel's own words, or "" */
	uint64_t count;
};
void store_count_ack(struct store *store, const struct store_ack *ack); /* adds to the count */

/* The absolute path that a crash's folder has; the caller frees it. */
char *store_crash_folder(const struct store *store, const char *title);

/* The first counts a crash. The second does so only if it was never counted. */
void store_count_crash(struct store *store, const char *title);
void store_keep_crash(struct store *store, const char *title);

/* Adds the count of @old_title to that of @new_title, and forgets it. The folder is not moved. */
void store_rename_crash(struct store *store, const char *old_title, const char *new_title);

/* As in struct crash_count. It holds until the next run begins. */
void store_set_on_base(struct store *store, const char *title, enum answer on_base,
		       const char *note);

/* Reading. What a visitor gets is borrowed. */

struct store_program {
	const char *text;
	bool measured;
	uint64_t found;
	double cost; /* 0 if not known */
};
void store_each_program(struct store *store, void (*visit)(const struct store_program *, void *),
			void *data);

/* The texts that were added after @last_row, which moves on to the last of them. It frees them. */
GPtrArray *store_programs_after(struct store *store, int64_t *last_row);
GPtrArray *store_pending(struct store *store); /* texts likewise, oldest first */
GArray *store_crashes(struct store *store);    /* as in struct summary */

void store_each_edge(struct store *store, void (*visit)(uint64_t, void *), void *data);

/* In the order of their addresses. */
void store_each_block(struct store *store, void (*visit)(const struct store_block *, void *),
		      void *data);

/* Those that the corpus does not cover. */
void store_each_seen_block(struct store *store, void (*visit)(const struct store_block *, void *),
			   void *data);

/* Whether the focus has a patch; its lines, by file and number; and the stretches of that focus. */
bool store_has_patch(struct store *store);
void store_each_changed_line(struct store *store,
			     void (*visit)(const struct changed_line *, void *), void *data);
void store_each_focus(struct store *store, void (*visit)(const struct store_focus *, void *),
		      void *data);

void store_each_binary(struct store *store, void (*visit)(const struct store_binary *, void *),
		       void *data);
void store_each_section(struct store *store, void (*visit)(const struct store_section *, void *),
			void *data);

/*
 * Watches come by number, and states in the order in which they were added. A state's program is
 * NULL if the campaign lacks it, and is not made printable.
 */
void store_each_watch(struct store *store, void (*visit)(const struct store_watch *, void *),
		      void *data);
void store_each_state(struct store *store, void (*visit)(const struct store_state *, void *),
		      void *data);

/* Whether the blocks are KCOV's return addresses, and not the emulator's first instructions. */
bool store_measured_by_kcov(struct store *store);

/* Over all runs. A netlink request has succeeded only if the kernel accepted it. */
struct store_call {
	const char *name;
	uint64_t ran, succeeded;
	int error;          /* of its most telling failure, as in struct store_ack */
	const char *reason; /* likewise */
	bool is_netlink;
};
void store_each_call(struct store *store, void (*visit)(const struct store_call *, void *),
		     void *data);

/* In order. The clock counts every run, and nothing between them. */
struct store_moment {
	int64_t run;
	double seconds;
	uint64_t blocks;
};
GArray *store_moments(struct store *store); /* the caller unrefs it */

/*
 * Up to @most bytes from the start of the file @name of @crash, or from its end, made printable;
 * the caller frees them. @size gets the size of the whole. NULL unless it is a plain file that is
 * in the campaign's folder, with no link on the way.
 */
char *store_crash_file(struct store *store, const struct crash_count *crash, const char *name,
		       size_t most, bool from_end, uint64_t *size);

/* Each fails if anything has failed so far. */
bool store_check(const struct store *store, GError **err);
struct summary *store_summary(struct store *store, GError **err);

/* Fills in @summary->calls, which takes too long to do each second. */
void store_summarise_calls(struct store *store, struct summary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
