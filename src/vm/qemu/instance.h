/* One QEMU with the agent in it, from its start until the workers are asked for. */
#pragma once
#include "vm/options/options.h"
#include "vm/qemu/qemu.h"
#include "vm/qemu/region.h"
#include "vm/qemu/steal.h"
#include "wire/checks.h"

/* What the plugin of the checks knew when a guest was saved. Both are NULL if it was off. */
struct saved_checks {
	struct wire_checks *checks;
	struct region *heap;
};

static inline void saved_checks_clear(struct saved_checks *saved)
{
	g_clear_pointer(&saved->checks, g_free);
	g_clear_pointer(&saved->heap, region_free);
}

/* What all instances of a machine start from. All of it is borrowed. */
struct instance_spec {
	const struct guest_options *options;
	enum accel accel;         /* not ACCEL_AUTO */
	const char *qemu_version; /* as from detect_version() */
	const struct region *kernel, *initramfs, *filter;
	const struct region *plugin; /* or NULL */
	const int *stop;             /* any wait ends with FAILURE_CANCELLED once this is set */

	const struct region *checks_plugin; /* or NULL */
	struct saved_checks saved_checks;   /* for a restored guest */
};

struct instance {
	struct qemu *qemu;
	struct region *shared_region, *plugin_region;
	struct wire_shared *shared;
	struct wire_plugin *plugin;
	struct region *checks_region, *heap_region;
	struct wire_checks *checks; /* NULL without that plugin */
	struct monitor *monitor;
	struct steal *steal;
	const int *stop;
};
typedef struct instance Instance;

#define INSTANCE_KCOV_RING_SIZE (2u << 20)

/* A saved guest: QEMU's name for it, and the descriptor that the name stands for. */
struct incoming {
	const char *uri;
	int fd;
};

/* Starts QEMU: a boot or, with @incoming, a restore that stays paused. */
struct instance *instance_start(const struct instance_spec *spec, const struct incoming *incoming,
				GError **err);
void instance_free(struct instance *instance); /* accepts NULL */

/*
 * The clock for all that a guest owes us. It leaves out the time in which QEMU was kept from
 * running, and steps back a little when that is found.
 */
static inline int64_t instance_now(const struct instance *instance)
{
	int64_t stolen = steal_total_us(instance->steal);

	return g_get_monotonic_time() - stolen;
}

/*
 * Waits until *@word is @value. Fails if QEMU ends, or if the console stays silent for long; the
 * message then says that the guest did so @during something, and gives the likely cause.
 */
bool instance_await(struct instance *instance, const uint32_t *word, uint32_t value,
		    const char *during, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)
