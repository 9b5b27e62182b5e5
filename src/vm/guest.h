/* A guest that runs programs, and the checks on its health. Its starting thread owns it. */
#pragma once
#include "crash/parse/report.h"
#include "vm/machine.h"
#include "vm/transport/lanes.h"

struct guest;
typedef struct guest Guest;

/* All zeros is a guest for fuzzing. */
struct guest_plan {
	bool replays;     /* it gives no coverage, and answers guest_settle() at once */
	bool traces;      /* it replays, but gives each edge of a call as it is reached, in order */
	bool impatient;   /* it is soon taken for hung: for trials of a known hang */
	bool is_debugged; /* it may stop amid a report, whose end is therefore not waited for */
	bool is_unchecked; /* the emulator makes no check, as on a machine without trapline */

	/*
	 * Of the crash that it is to show, or NULL. Any other leak is then passed over; and if it
	 * is impatient, any other finding of the heap check.
	 */
	const char *title;

	/* A static program that runs in place of workers, for at most @file_ms; or NULL. */
	GBytes *file;
	unsigned file_ms;

	/* Of struct watch, up to WIRE_MAX_WATCHES; or NULL. Read only during guest_start(). */
	const GPtrArray *watches;
	bool watches_are_optional; /* else one that the kernel refuses is a FAILURE_INPUT */
};

enum guest_state {
	GUEST_RUNNING,
	GUEST_REPORTED, /* see guest_take_report() */
	GUEST_ENDED,    /* QEMU did, and not at the guest's wish */
	GUEST_RESET,    /* for this and the next two, see guest_report_silent_death() */
	GUEST_POWERED_OFF,
	GUEST_FROZEN,     /* its kernel answers nothing, and an NMI gave no stack */
	GUEST_LOST_AGENT, /* which a program that is root has ways to kill */
	GUEST_FILLED,
	GUEST_STARVED,
	GUEST_DAMAGED, /* it wrote rubbish in the rings */
	GUEST_HUNG,    /* it gives no result, though its kernel answers */
	GUEST_MISLED,  /* the emulator ran code that the kernel had replaced */
	GUEST_LOST_KMEMLEAK,
};

struct guest *guest_start(struct machine *machine, const struct guest_plan *plan, GError **err);
void guest_free(struct guest *guest); /* accepts NULL */

struct instance *guest_instance(const struct guest *guest);
struct lanes *guest_lanes(const struct guest *guest);

/* These two need the plugin. After the first, it gives blocks in place of edges. */
void guest_count_blocks(struct guest *guest);

/* QEMU soon translates all code again, and the plugin then skips what the filter has as known. */
void guest_retranslate(struct guest *guest);

/*
 * Sleeps for about @us, and then appends finished jobs to @finished. With any state but
 * GUEST_RUNNING the guest is of no more use, and its console is complete.
 */
enum guest_state guest_poll(struct guest *guest, unsigned us, GQueue *finished);

/* For how long the guest has owed us a result, and could have given it. */
int64_t guest_overdue_us(struct guest *guest);

/*
 * For a guest whose work is done: makes sure that its kernel still answers, is not tainted, and has
 * reported no stall that was passed over.
 */
enum guest_state guest_settle(struct guest *guest);

/* Whether leaks show only through the next function, which then takes seconds. */
bool guest_uses_kmemleak(const struct guest *guest);

/* For a guest that is idle. It finds what has been lost since the last call. */
enum guest_state guest_find_leaks(struct guest *guest);

/* Whether the plan's file has ended. @status is then as from wait(). */
bool guest_file_ended(const struct guest *guest, int *status);

static inline bool guest_died_silently(enum guest_state state)
{
	return state == GUEST_RESET || state == GUEST_POWERED_OFF || state == GUEST_FROZEN;
}

/* Makes a report of it, for a guest that died silently. @call is the one to blame, or NULL. */
void guest_report_silent_death(struct guest *guest, enum guest_state state,
			       const struct syscall *call);

/* As instance_now(). */
int64_t guest_now(const struct guest *guest);

/* What the kernel, an oracle or the watchdog found, or NULL. The caller frees it. */
struct report *guest_take_report(struct guest *guest);

/* The job that an oracle faulted, among the last that guest_poll() gave, and its @call; or NULL. */
const struct job *guest_faulted_job(const struct guest *guest, size_t *call);

/* What happened, to follow "the guest ". */
const char *guest_state_text(enum guest_state state);

/* The console as printable text, cut to a limit; and the part of that since the boot. */
const char *guest_console(const struct guest *guest);
const char *guest_console_since_boot(const struct guest *guest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guest, guest_free)
