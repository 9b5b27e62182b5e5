/* The guests that a crash is tried in: a campaign's own, with what the crash's folder adds. */
#pragma once
#include "prog/text/script.h"
#include "vm/machine.h"

struct repro_guests;
typedef struct repro_guests ReproGuests;

/*
 * Has the folder's modules that @report and @script point to or, with no @script, all of them. It
 * tracks the owners of slab objects if @report needs that. It borrows @base, @folder and
 * @report.
 */
struct repro_guests *repro_guests_new(struct machine *base, const char *folder, const char *report,
				      const struct script *script, GError **err);
void repro_guests_free(struct repro_guests *guests); /* accepts NULL */

/* Which to keep of the modules that neither the report nor a script points to. */
enum modules_kept {
	KEEP_NONE,
	KEEP_FIRST_HALF,
	KEEP_SECOND_HALF,
};

/* Guests with only a @share of those. NULL, with no error, if that would be no fewer. */
struct repro_guests *repro_guests_narrow(const struct repro_guests *from,
					 const struct script *script, enum modules_kept share,
					 GError **err);

struct machine *repro_guests_machine(const struct repro_guests *guests);

/* Makes the folder's guest.json name just the modules of these guests. */
bool repro_guests_record(const struct repro_guests *guests, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReproGuests, repro_guests_free)
