/* Whether a program's disk is sound: the oracles need that, and a finding says it. */
#pragma once
#include "prog/core/prog.h"

/*
 * If call @index is an oracle on a disk, and nothing before it may rightly have damaged the disk or
 * lost its data, the file system's type, borrowed from @prog. Otherwise NULL. The call itself knows
 * of power cuts, shutdowns and errors.
 */
const char *soundness_checked_disk(const struct prog *prog, size_t index);

/* Whether @prog has changes to an image, or an image of its own. */
bool soundness_has_changed_image(const struct prog *prog);

/*
 * Whether fsck is installed, and passes the built-in images that @prog names, unchanged. One that
 * is too old for them, or cannot work here, calls everything damaged.
 */
bool soundness_trusts_fsck(const struct prog *prog, GError **err);

/* Appends a line for each image of @prog that @out does not yet have. It may run fsck. */
void soundness_describe(const struct prog *prog, GString *out);
