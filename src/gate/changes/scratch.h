/* What the run has made under $TMPDIR, where it may do as it likes. */
#pragma once
#include "trace/event.h"

struct scratch;

/* With @live, it notes what is there now: eBPF cannot see whether a rename replaces a file. */
struct scratch *scratch_new(bool live);
void scratch_free(struct scratch *scratch);

bool scratch_contains(const struct scratch *scratch, const char *path);

/* Whether the run made @path, or a folder above it. */
bool scratch_owns(const struct scratch *scratch, const char *path);

/* Whether @path was there when the run began. */
enum novelty scratch_novelty(const struct scratch *scratch, const char *path);

void scratch_add(struct scratch *scratch, const char *path);
void scratch_remove(struct scratch *scratch, const char *path);
