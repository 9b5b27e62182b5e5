/* Folders that appear whole or not at all, so that a kill never leaves half of one. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* A hidden folder that is removed at the end of its scope, unless it was published. */
typedef char FolderDraft;

#define FOLDER_DRAFT_PREFIX ".draft-"

/* Makes @parent too, if need be. Every failure here is a FAILURE_CANNOT_RUN. */
FolderDraft *folder_draft_new(const char *parent, GError **err);
void folder_draft_free(FolderDraft *draft);

/* Renames it to @path. If another process got there first, theirs stays, and that is success. */
bool folder_draft_publish(const FolderDraft *draft, const char *path, GError **err);

/* Removes as much of @path as it can. Links are not followed. */
void folder_remove(const char *path);

/* Writes a whole file in @folder, or none. @name may hold further folders, which are made. */
bool folder_write(const char *folder, const char *name, const void *data, size_t size,
		  GError **err);

/* Makes @to, whole or not at all, of the plain files under @from. Links are not followed. */
bool folder_copy(const char *from, const char *to, GError **err);

bool folder_has(const char *folder, const char *name);

/* A pattern for glob() that matches only @folder; the caller frees it. */
char *folder_as_glob(const char *folder);

/* $XDG_CACHE_HOME/trapline/@name; the caller frees it. */
char *folder_in_cache(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderDraft, folder_draft_free)
