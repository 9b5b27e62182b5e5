/* The two oracles on sound disks: what was written reads back, and fsck finds no fault. */
#pragma once
#include "vm/health/oracle.h"

/* The finding of call @index, which is judged and checks a disk of that @type; or NULL. */
struct finding *disk_oracle_judge(const struct job *job, size_t index, const char *type);

/* What fsck finds on @disk, or NULL. Its call is 0. */
struct finding *disk_oracle_fsck(const struct sent_disk *disk);
