/*
 * The temporary files that the run makes in $TMPDIR, /tmp, /var/tmp and /dev/shm. It must remove
 * them again.
 */
#pragma once
#include "gate/output/offences.h"

struct scratch;

/* With @live, it notes what is there now: eBPF cannot see whether a rename replaces a file. */
struct scratch *scratch_new(bool live);
void scratch_free(struct scratch *scratch);

bool scratch_contains(const struct scratch *scratch, const char *path);

/*
 * Whether @path is surely meant as scratch: it lies in $TMPDIR, or straight in one of the others.
 * A folder further down may as well be a checkout.
 */
bool scratch_is_plain(const struct scratch *scratch, const char *path);

/* Whether the run made @path, or a folder above it. */
bool scratch_owns(const struct scratch *scratch, const char *path);

/* Whether @path was there when the run began. */
enum novelty scratch_novelty(const struct scratch *scratch, const char *path);

/* Takes @offence, to be told if @path is left behind. */
void scratch_add(struct scratch *scratch, const char *path, struct offence *offence);
void scratch_remove(struct scratch *scratch, const char *path);
bool scratch_was_removed(const struct scratch *scratch, const char *path);

/* Takes @offence, a call that found no @path, to be told unless the run goes on to make that. */
void scratch_add_attempt(struct scratch *scratch, const char *path, struct offence *offence);

void scratch_finish(struct scratch *scratch, struct offences *offences);
