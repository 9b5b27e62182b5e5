/* The host's end of a guest's rings. It believes nothing that it reads there. */
#pragma once
#include "vm/transport/job.h"

struct lanes;
typedef struct lanes Lanes;

/* All of it is borrowed. */
struct lanes_memory {
	struct wire_shared *shared;
	struct wire_start start;
	struct wire_plugin *plugin; /* its zones also say which KCOV addresses count */
	const uint8_t *filter;
	uint8_t field_counts[WIRE_MAX_WATCHES]; /* 0 where no watch is attached */
};

struct lanes *lanes_new(const struct lanes_memory *memory);
void lanes_free(struct lanes *lanes); /* frees unfinished jobs; accepts NULL */

/* Whether @lane has fewer than @depth jobs, and room for any other. */
bool lanes_has_room(const struct lanes *lanes, unsigned lane, unsigned depth);

/* Takes @job. The lane must have room. */
void lanes_submit(struct lanes *lanes, unsigned lane, struct job *job);

/* Appends finished jobs to @finished. False if the guest has damaged the rings. */
bool lanes_collect(struct lanes *lanes, GQueue *finished);

/* For how long the slowest busy lane has been silent. */
int64_t lanes_silence_us(const struct lanes *lanes);

/* Once the guest is gone: takes the jobs of @lane, in order, until it returns NULL. */
struct job *lanes_take_unfinished(struct lanes *lanes, unsigned lane);

/* A whole disk that a file has left in place of a job, or NULL. The caller frees it. */
struct sent_disk *lanes_take_disk(struct lanes *lanes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lanes, lanes_free)
