/* Files the crash of each guest that ends, or else keeps its console. Call these unlocked. */
#pragma once
#include "fuzz/crashes/guest_end.h"
#include "fuzz/crashes/known_crashes.h"
#include "fuzz/run.h"

struct crashes;

/* All of it is borrowed. */
struct crashes_spec {
	struct run *run;
	struct machine *machine; /* that of every guest is this one, or extends it */
	struct known_crashes *known;
	struct avoided_calls *avoided;
	GHashTable *attachments; /* for crash folders, as in struct crash_files */
	unsigned guests;
	bool stops_fuzzing; /* at the first crash */
};

struct crashes *crashes_new(const struct crashes_spec *spec);
void crashes_free(struct crashes *crashes); /* accepts NULL */

bool crashes_record(struct crashes *crashes, const struct guest_end *end, GError **err);

/* Files, once in a run, what the user's modules made the kernel report as they loaded. */
bool crashes_record_load(struct crashes *crashes, GError **err);

/* Those of this run that were not ignored. Call it once the guests have ended. */
uint64_t crashes_count(const struct crashes *crashes);
