/* One run of a campaign: a thread for each guest, all feeding one search, and one that
 * reproduces their crashes. */
#pragma once
#include "fuzz/search.h"
#include "fuzz/steering.h"
#include "store/exchange.h"

struct campaign;
typedef struct campaign Campaign;

/* All of it is borrowed. */
struct campaign_spec {
	struct search_spec search; /* its voice is used by one thread at a time */
	struct steering_spec steering;
	struct machine *machine;
	struct exchange *exchange;  /* or NULL */
	const char *const *victims; /* paths of the guest, ending with NULL; or NULL */
	bool takes_paths,
		takes_paths_now; /* some call in use does; and is one that was asked for */
	unsigned guests;
	GHashTable *attachments;    /* for crash folders, as in struct evidence */
	int64_t started_at;         /* of the command, on GLib's monotonic clock */
	uint64_t max_calls;         /* 0: no limit */
	const char *const *ignored; /* as in struct casebook_spec */
	bool stop_on_crash, reproduces;
	int *stop; /* the machine's; set by the caller, or by us when the run is over */
};

struct campaign *campaign_start(const struct campaign_spec *spec);

/* Ends the fuzzing. False for as long as a guest that hung or died is still being judged. */
bool campaign_wind_down(struct campaign *campaign);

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

/* Once it is stopped: the crashes of this run, and those whose reproduction is left to the next. */
uint64_t campaign_crashes(const struct campaign *campaign);
unsigned campaign_unreproduced(const struct campaign *campaign);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Campaign, campaign_free)
