/* What `trapline fuzz` was asked for, and the calls, seeds and machine that follow from it. */
#pragma once
#include "cli/common/drivers.h"
#include "cli/common/learning.h"
#include "fuzz/campaign/campaign.h"
#include "report/dashboard/dashboard.h"

#define MAX_GUESTS 256

struct request {
	int64_t started_at;
	const char *workdir, *http, *sync;
	struct dashboard *dashboard; /* or NULL */
	double seconds;
	unsigned guests; /* 0 for auto, until the guest options are known */
	unsigned drawn_calls;
	uint64_t seed, max_calls;
	char **seed_paths, **ignored, **focus_options, **watch_options, **victims;
	char **base_paths;
	struct base *base;   /* or NULL */
	struct focus *focus; /* or NULL */
	struct watch_request *watches;
	bool stop_on_crash, no_repro, no_workloads, dry_run, json;
	bool takes_paths, takes_paths_now; /* as in struct campaign_spec */
	bool *described;                   /* as in struct call_choice */
	struct optional_modules *modules;
	struct drivers drivers;
	struct calls calls;
	struct target target;
	struct learning learning;

	/* From stage_prepare() on. They outlast each campaign of the run. */
	struct store *store;
	struct exchange *exchange; /* or NULL */
	sigset_t signals;
	struct counters counters;
	GHashTable *hits;
};
typedef struct request Request;

void request_clear(struct request *request);

/* The use of each call of the request's catalog. The caller frees it. */
enum call_use *request_choose_calls(struct request *request, GError **err);
void request_say_supporters(const struct request *request, const enum call_use *uses);

GPtrArray *request_read_seeds(const struct request *request, GError **err);

/* With the modules that @uses and @seeds need. It may add to @seeds. */
bool request_open_target(struct request *request, const enum call_use *uses, GPtrArray *seeds,
			 GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)
