/*
 * Work in progress in the cache. A draft is locked for as long as its process lives, so that any
 * later run can tell what a killed one left behind.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Tells the user that something slow begins, such as unpacking a debug package into the cache. */
typedef void progress_printer(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct cache_draft;
typedef struct cache_draft CacheDraft;

/* Fails with FAILURE_CANNOT_RUN. */
struct cache_draft *cache_draft_new(GError **err);
void cache_draft_free(struct cache_draft *draft); /* accepts NULL; removes what is still in it */

/* The path that @name has in the draft; the caller frees it. */
char *cache_draft_path(const struct cache_draft *draft, const char *name);

/* Moves the draft's @name to @path, as folder_draft_publish() does, and makes its parent. */
bool cache_draft_publish(const struct cache_draft *draft, const char *name, const char *path,
			 GError **err);

/* Removes the drafts of processes that are gone. */
void cache_sweep(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheDraft, cache_draft_free)
