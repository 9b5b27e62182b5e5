/* Turns the calls of a real program into seed programs, with its descriptors threaded through. */
#pragma once
#include "base/seen.h"
#include "catalog/catalog.h"

struct transcript;
typedef struct transcript Transcript;

struct transcript *transcript_new(const struct catalog *catalog); /* which it borrows */
void transcript_free(struct transcript *transcript);              /* accepts NULL */

/* Calls that failed, that no variant fits, or that only repeat others are left out. */
void transcript_add(void *transcript, const struct seen_call *call);

struct transcript_tally {
	size_t seen, kept, programs;
};

/* Each program starts with the calls that made and set up what it uses. */
struct transcript_tally transcript_print(const struct transcript *transcript, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)
