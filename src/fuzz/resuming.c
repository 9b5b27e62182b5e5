#include "fuzz/resuming.h"

#include <inttypes.h>

/* Of all that decides what a location means, or what a program reaches. */
static char *measure_digest(const struct campaign *campaign)
{
	const struct machine_spec *spec = machine_spec(campaign->spec.machine);
	const char *digest = machine_facts(campaign->spec.machine)->digest;
	const char *stamp = campaign->spec.search.spares->stamp;

	if (!*stamp && !spec->options->sandbox && !spec->options->arch && spec->modules->len < 2)
		return g_strdup(digest);

	g_autofree char *all = g_strdup_printf("%s %d %d %s", digest, spec->options->sandbox,
					       spec->options->arch, stamp);
	return g_compute_checksum_for_string(G_CHECKSUM_SHA1, all, -1);
}

static void clear_condition(void *data)
{
	const struct store_condition *condition = data;

	g_free((char *)condition->name);
	g_free((char *)condition->digest);
}

/* Borrows @value. */
static void add(GArray *conditions, const char *name, const char *value, const char *digest)
{
	struct store_condition condition = { g_strdup(name), value, g_strdup(digest) };

	g_array_append_val(conditions, condition);
}

/* The kernel's own may be hundreds, so they are one condition. Their order moves locations too. */
static void add_modules(GArray *conditions, const GPtrArray *modules, const char *later)
{
	g_autoptr(GString) own = g_string_new(later);

	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		g_autofree char *digest =
			g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, module->bytes);
		g_autofree char *name = g_strconcat("module ", module->name, NULL);

		if (module->is_spare)
			g_string_append(own, digest);
		else
			add(conditions, name, NULL, digest);
	}

	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, own->str, -1);
	add(conditions, "the set of the kernel's modules that the calls need", NULL, digest);
}

static GArray *list_conditions(const struct campaign *campaign)
{
	const struct machine_spec *spec = machine_spec(campaign->spec.machine);
	GArray *conditions = g_array_new(false, false, sizeof(struct store_condition));
	g_autofree char *focus = steering_focus_text(campaign->steering);
	g_autofree char *watches = steering_watches_text(campaign->steering);
	g_autofree char *focus_digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, focus, -1);

	g_array_set_clear_func(conditions, clear_condition);
	add(conditions, "the kernel", spec->kernel->release, spec->kernel->digest);
	add_modules(conditions, spec->modules, campaign->spec.search.spares->stamp);
	add(conditions, "--sandbox", sandbox_names[spec->options->sandbox], NULL);
	add(conditions, "--arch", spec->options->arch ? "32" : "64", NULL);
	if (*focus)
		add(conditions, "--focus", NULL, focus_digest);
	if (*watches) {
		g_autofree char *digest =
			g_compute_checksum_for_string(G_CHECKSUM_SHA1, watches, -1);

		add(conditions, "--watch", NULL, digest);
	}
	return conditions;
}

void resuming_begin_run(struct campaign *campaign)
{
	const struct machine_facts *facts = machine_facts(campaign->spec.machine);
	struct store *store = campaign->spec.search.store;
	g_autofree char *digest = measure_digest(campaign);
	g_autoptr(GArray) conditions = list_conditions(campaign);
	struct store_run run = {
		.kernel = machine_spec(campaign->spec.machine)->kernel->release,
		.kernel_digest = digest,
		.accel = accel_names[facts->accel],
		.coverage = coverage_names[facts->coverage],
		.measures = facts->coverage != COVERAGE_NONE,
		.aim = steering_digest(campaign->steering),
		.conditions = (struct store_condition *)conditions->data,
		.condition_count = conditions->len,
	};
	g_autofree char *changes = store_changes(store, &run);
	uint64_t dropped = store_begin_run(store, &run);

	if (dropped)
		run_say(campaign,
			"dropping the stored coverage of %" PRIu64
			" blocks: %s. The programs stay, and are measured again",
			dropped, changes);
}
