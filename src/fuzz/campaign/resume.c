#include "fuzz/campaign/resume.h"

#include "vm/options/table.h"

#include <inttypes.h>

/* A digest of all that decides what a location means, or what a program reaches. */
static char *measure_digest(const struct machine *machine, const char *stamp)
{
	const struct machine_spec *spec = machine_spec(machine);
	const char *digest = machine_facts(machine)->digest;
	g_autoptr(GArray) settings = guest_options_coverage_settings(spec->options);
	g_autoptr(GString) all = g_string_new(digest);
	bool is_plain = !*stamp && spec->modules->len < 2;

	for (size_t i = 0; i < settings->len; i++) {
		unsigned number = g_array_index(settings, struct guest_setting, i).number;

		g_string_append_printf(all, " %u", number);
		is_plain &= !number;
	}
	g_string_append_printf(all, " %s", stamp);
	return is_plain ? g_strdup(digest)
			: g_compute_checksum_for_string(G_CHECKSUM_SHA1, all->str, -1);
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

static void add_digest_of(GArray *conditions, const char *name, const char *text)
{
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);

	add(conditions, name, NULL, digest);
}

/* Optional modules may number hundreds, so they are one condition. Their order matters too. */
static void add_modules(GArray *conditions, const GPtrArray *modules, const char *later)
{
	g_autoptr(GString) own = g_string_new(later);

	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		g_autofree char *digest =
			g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, module->bytes);
		g_autofree char *name = g_strconcat("module ", module->name, NULL);

		if (module->is_optional)
			g_string_append(own, digest);
		else
			add(conditions, name, NULL, digest);
	}
	add_digest_of(conditions, "the set of the kernel's modules that the calls need", own->str);
}

static GArray *list_conditions(const struct machine *machine, const char *stamp,
			       const struct steering *steering)
{
	const struct machine_spec *spec = machine_spec(machine);
	GArray *conditions = g_array_new(false, false, sizeof(struct store_condition));
	g_autoptr(GArray) settings = guest_options_coverage_settings(spec->options);
	g_autofree char *focus = steering_focus_text(steering);
	g_autofree char *watches = steering_watches_text(steering);

	g_array_set_clear_func(conditions, clear_condition);
	add(conditions, "the kernel", spec->kernel->release, spec->kernel->digest);
	add_modules(conditions, spec->modules, stamp);
	for (size_t i = 0; i < settings->len; i++) {
		const struct guest_setting *setting =
			&g_array_index(settings, struct guest_setting, i);

		add(conditions, setting->name, setting->value, NULL);
	}
	if (*focus)
		add_digest_of(conditions, "--focus", focus);
	if (*watches)
		add_digest_of(conditions, "--watch", watches);
	return conditions;
}

void resume_begin_run(struct run *run, const struct machine *machine, const char *stamp,
		      const struct steering *steering, bool continues)
{
	const struct machine_facts *facts = machine_facts(machine);
	g_autofree char *digest = measure_digest(machine, stamp);
	g_autoptr(GArray) conditions = list_conditions(machine, stamp, steering);
	struct store_run row = {
		.kernel = machine_spec(machine)->kernel->release,
		.kernel_digest = digest,
		.accel = accel_names[facts->accel],
		.coverage = coverage_names[facts->coverage],
		.measures = facts->coverage != COVERAGE_NONE,
		.continues = continues,
		.steering = steering_digest(steering),
		.conditions = (struct store_condition *)conditions->data,
		.condition_count = conditions->len,
	};
	g_autofree char *changes = store_changes(run->store, &row);
	uint64_t dropped = store_begin_run(run->store, &row);

	if (dropped)
		run_say(run,
			"dropping the stored coverage of %" PRIu64
			" blocks: %s. The programs stay, and are measured again",
			dropped, changes);
}
