/* Puts together the unmounted disks that a guest sends for fsck. */
#pragma once
#include "wire/shared.h"

#include <glib.h>
#include <stdbool.h>

struct sent_disk {
	char type[16];
	int file; /* in memory */
	bool is_whole;
};
typedef struct sent_disk SentDisk;

/* Adds a piece to *@disk, which may be NULL, or starts another. False if the record is rubbish. */
bool sent_disk_take(struct sent_disk **disk, const struct wire_disk *record, size_t size);

void sent_disk_free(struct sent_disk *disk); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SentDisk, sent_disk_free)
