#include "fuzz/crashes/slab_owners.h"

struct slab_owners {
	struct guest_options options;
	GMutex lock;
	GHashTable *tracking; /* machines that track owners, by the machine that each copies */
};

struct slab_owners *slab_owners_new(const struct machine *base)
{
	struct slab_owners *owners = g_new0(struct slab_owners, 1);

	owners->options = *machine_spec(base)->options;
	owners->options.tracks_owners = true;
	owners->options.coverage = COVERAGE_NONE;
	g_mutex_init(&owners->lock);
	owners->tracking = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)machine_free);
	return owners;
}

void slab_owners_free(struct slab_owners *owners)
{
	if (!owners)
		return;
	g_hash_table_unref(owners->tracking);
	g_mutex_clear(&owners->lock);
	g_free(owners);
}

static struct machine *tracking_like(struct slab_owners *owners, struct machine *machine)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&owners->lock);

	if (!g_hash_table_contains(owners->tracking, machine))
		g_hash_table_insert(owners->tracking, machine,
				    machine_vary(machine, (const char *[]){ NULL },
						 &owners->options, NULL, NULL));
	return g_hash_table_lookup(owners->tracking, machine);
}

struct report *slab_owners_learn(struct slab_owners *owners, const struct guest_end *end,
				 const struct report *report)
{
	struct machine *machine = report->lacks_owner && owners->options.checks == CHECKS_DEFAULT
					  ? tracking_like(owners, end->machine)
					  : NULL;
	g_auto(Outcome) outcome = { 0 };

	return machine && history_replay(&end->history, machine, &outcome) && outcome.report &&
			       !outcome.report->lacks_owner &&
			       g_str_equal(outcome.report->kind, report->kind)
		       ? g_steal_pointer(&outcome.report)
		       : NULL;
}
