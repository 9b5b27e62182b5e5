/* The files of a campaign's folder. It may be a stranger's, so links in it are not followed. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#define STORE_DATABASE "campaign.db"
#define STORE_LOCK "lock"
#define STORE_SYNC_MEMORY "sync.json"
#define STORE_TRIALS "trials"

/* Makes @folder and its lock if need be. Returns the lock, or -1 with errno set. */
int lock_folder(const char *folder);

/* Opens the folder @crash in @campaign one step at a time, so that nothing leads outside; or -1. */
int open_crash(const char *campaign, const char *crash);

/* Both take an open @folder. The second reads as store_crash_file() does. */
bool has_plain_file(int folder, const char *name, struct stat *status);
char *read_plain_file(int folder, const char *name, size_t most, bool from_end, uint64_t *size);
