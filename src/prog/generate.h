/* Makes new programs, from nothing or from old ones. Only the seed decides the outcome. */
#pragma once
#include "base/rng.h"
#include "prog/prog.h"
#include "prog/selection.h"

/* Picks calls, favouring those that act on the resources which a program already has. */
struct chooser;
typedef struct chooser Chooser;

struct chooser *chooser_new(const struct catalog *catalog, const enum call_use *uses);
/* From now on, multiplies each call's chance by its entry in @favour, which is above 0. */
void chooser_favour(struct chooser *chooser, const double *favour);

void chooser_free(struct chooser *chooser); /* accepts NULL */

/* A program of about @length calls. */
struct prog *prog_generate(const struct chooser *chooser, struct rng *rng, size_t length);

/* @syscall, which is the last call, after only the calls that make what it needs. */
struct prog *prog_generate_call(const struct chooser *chooser, struct rng *rng,
				const struct syscall *syscall);

/*
 * A changed copy of @prog. A @prog shorter than @length grows to about that, with calls that
 * use its resources or are spliced from @donor, which may be NULL.
 */
struct prog *prog_mutate(const struct prog *prog, const struct prog *donor,
			 const struct chooser *chooser, struct rng *rng, size_t length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chooser, chooser_free)
