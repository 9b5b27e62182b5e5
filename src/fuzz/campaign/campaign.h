/*
 * One run of a campaign. This module only builds the parts, connects them and runs their threads:
 * one for each guest, a pool for reproducers, and one each for the late set-up, the sync folder and
 * the base.
 */
#pragma once
#include "fuzz/calls/enabled_calls.h"
#include "fuzz/campaign/counters.h"
#include "fuzz/steer/steering.h"
#include "repro/base.h"
#include "store/sync/exchange.h"

struct campaign;
typedef struct campaign Campaign;

/* All of it is borrowed. */
struct campaign_spec {
	struct run run; /* the fields that come from the command */
	struct machine *machine;

	/* A run may pause to learn, and go on as another campaign. These two outlast that. */
	struct counters *counters;
	GHashTable *hits; /* as in struct known_crashes_spec */

	const char *const *module_names; /* those that the user gave, ending with NULL; or NULL */
	unsigned guests;
	uint64_t max_calls; /* 0: no limit */

	struct call_choice calls;
	bool takes_paths;           /* some call in use takes a path of the guest, */
	bool takes_paths_now;       /* and the user asked for that call */
	bool loads_drivers;         /* as in struct late_setup */
	const char *const *victims; /* paths of the guest, ending with NULL; or NULL */

	const GPtrArray *seeds; /* of struct prog */
	bool uses_workloads;
	uint64_t random_seed;
	struct steering_spec steering;
	struct exchange *exchange; /* or NULL */

	GHashTable *attachments;    /* for crash folders, as in struct crash_files */
	const char *const *ignored; /* as in struct known_crashes_spec */
	struct base *base;          /* or NULL */
	bool stop_on_crash, reproduces;
};

struct campaign *campaign_start(const struct campaign_spec *spec);

/*
 * Ends the fuzzing. False for as long as a guest that hung or died is still being examined, or a
 * crash of this run has yet to be tried on the base.
 */
bool campaign_wind_down(struct campaign *campaign);

/* Whether nothing has ended the fuzzing yet. */
bool campaign_is_fuzzing(const struct campaign *campaign);

/* Sets *stop, and waits for the guests to end. */
void campaign_stop(struct campaign *campaign);
void campaign_free(struct campaign *campaign); /* stops it first; accepts NULL */

/*
 * Commits to the store, and returns where the campaign stands, or NULL if the store cannot be read.
 * A failure stops the run. The summary's run is all zeros until this run has a guest.
 */
struct summary *campaign_save(struct campaign *campaign);

/*
 * Once it is stopped and saved. The second fails if the run did, or if it found no crash and did
 * not test what the user brought: their descriptions, their module files and the focus.
 */
bool campaign_has_begun(const struct campaign *campaign);
bool campaign_check(struct campaign *campaign, GError **err);

/*
 * Once it is stopped: the crashes of this run that are not on the base, and those whose
 * reproduction is left to the next.
 */
uint64_t campaign_crashes(const struct campaign *campaign);
unsigned campaign_unreproduced(const struct campaign *campaign);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Campaign, campaign_free)
