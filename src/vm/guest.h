/* A guest whose workers are running. It belongs to the thread that started it. */
#pragma once
#include "vm/lanes.h"
#include "vm/machine.h"

struct guest;
typedef struct guest Guest;

enum guest_state {
	GUEST_RUNNING,
	GUEST_REPORTED, /* the console shows a kernel report */
	GUEST_ENDED,
	GUEST_DAMAGED, /* it wrote rubbish in the rings */
	GUEST_HUNG,
};

struct guest *guest_start(struct machine *machine, GError **err);
void guest_free(struct guest *guest); /* accepts NULL */

struct lanes *guest_lanes(const struct guest *guest);

/*
 * Sleeps for about @us, and then appends finished jobs to @finished. With any state but
 * GUEST_RUNNING the guest is of no more use, and its console is complete.
 */
enum guest_state guest_poll(struct guest *guest, unsigned us, GQueue *finished);

/* What happened, to follow "the guest ". */
const char *guest_state_text(enum guest_state state);

/* The console as printable text, cut to a limit; and the part of that since the boot. */
const char *guest_console(const struct guest *guest);
const char *guest_console_since_boot(const struct guest *guest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guest, guest_free)
