/* A crash folder: all that someone needs to look into one bug, as plain files. */
#pragma once
#include "crash/folder/names.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct crash_files {
	const char *title, *report; /* NULL for a guest that was lost with no report */
	const char *console, *recent_programs, *post_mortem;
	GHashTable *attachments; /* GBytes by relative path */
};

/* Makes @folder, whole or not at all. One that exists is left as it is. */
bool crash_folder_write(const struct crash_files *files, const char *folder, GError **err);

/* Writes over the files of @folder, and removes repro.log so that it is reproduced again. */
bool crash_folder_rewrite(const struct crash_files *files, const char *folder, GError **err);

/* In bytes; -1 if there is no such file. */
int64_t crash_folder_file_size(const char *folder, const char *name);

static inline bool crash_folder_has(const char *folder, const char *name)
{
	return crash_folder_file_size(folder, name) >= 0;
}

/* Whether the crash came as a module loaded. No worker had started, so there is no post-mortem. */
static inline bool crash_folder_came_at_load(const char *folder)
{
	return !crash_folder_file_size(folder, CRASH_FILE_RECENT) &&
	       !crash_folder_has(folder, CRASH_FILE_POST_MORTEM);
}

/* The report, or an empty text if it cannot be read; the caller frees it. */
char *crash_folder_read_report(const char *folder);

/*
 * The title that the folder's report gets today, which an earlier release may have worded
 * otherwise; or NULL if the report does not settle that. The caller frees it.
 */
char *crash_folder_current_title(const char *folder);

/* As one printable line; the caller frees it. Fails with FAILURE_INPUT. */
char *crash_folder_read_title(const char *folder, GError **err);

/* In repro.log, this parts the verdict from how it was reached. */
#define CRASH_LOG_TRIALS "\nTried, in "

/* The share of runs in a line such as "repro.c crashed 2 of 3 times"; -1 if @log has none. */
double crash_folder_log_rate(const char *log, const char *name);
