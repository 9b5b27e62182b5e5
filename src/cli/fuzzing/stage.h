/* Runs a campaign, and shows it. A run has one such stage, unless it pauses to learn a driver. */
#pragma once
#include "cli/fuzzing/request.h"

/* Starts as all zeros. */
struct stage {
	GHashTable *attachments;
	struct campaign *campaign;
	struct status *status;   /* while that runs */
	struct summary *summary; /* the last that could be had, or NULL */
	bool has_paused;         /* and was not ended by anything else */
};
typedef struct stage Stage;

/* Opens the campaign's folder and what else all stages share, and holds the signals. */
bool stage_prepare(struct request *request, GError **err);

/* On GLib's monotonic clock, as is @pause_at below. */
int64_t stage_end_of_run(const struct request *request);

/* Returns once the campaign has stopped. It borrows @seeds, and the request's calls. */
bool stage_run(struct stage *stage, struct request *request, const GPtrArray *seeds,
	       int64_t pause_at, GError **err);

/* Prints the result of the run. */
enum exit_status stage_conclude(const struct stage *stage, struct request *request, GError **err);
void stage_print_summary(const struct request *request, const struct summary *summary);

void stage_clear(struct stage *stage);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stage, stage_clear)
