/*
 * Files in the cache, and work in progress there. A draft is locked for as long as its process
 * lives, so that any later run can tell what a killed one left behind.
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

/* The paths of the files in the cache's @folder, with the last used first. */
GPtrArray *cache_list(const char *folder);

/* Removes all of those but the first @most. */
void cache_trim(const char *folder, unsigned most);

/* Opens the file @name in that folder, and marks it as used. Returns -1 if it is not there. */
int cache_open(const char *folder, const char *name);

/* Copies all of @fd to such a file, and trims. A failure only makes a later start slower. */
void cache_store(const char *folder, const char *name, int fd, unsigned most);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheDraft, cache_draft_free)
