#include "vm/boot_checks.h"

#include "base/failure.h"
#include "vm/checks/findings.h"
#include "vm/transport/symbols.h"

#include <string.h>

static struct check_means means_of(const struct machine *machine)
{
	return (struct check_means){ machine->spec.options, machine->spec.kernel,
				     machine->facts.symbols, machine->facts.features,
				     machine->instance_spec.checks_plugin };
}

static bool excuse(struct machine *machine, unsigned number, const char *why, GError **err)
{
	if (machine->spec.chosen->needed >> number & 1)
		return fail(err, FAILURE_CANNOT_RUN, "the %s check cannot run: %s",
			    check_names[number], why);
	if (!machine->own_modules)
		g_async_queue_push(machine->notes, g_strdup_printf("the %s check is off: %s",
								   check_names[number], why));
	return true;
}

bool boot_checks_plan(struct machine *machine, struct instance *instance, GError **err)
{
	const struct machine_spec *spec = &machine->spec;
	struct machine_facts *facts = &machine->facts;
	g_autoptr(GError) cause = NULL;

	if (!machine_wants_checks(machine))
		return true;
	if (!facts->symbols)
		facts->symbols = symbols_read(instance, spec->kernel, spec->modules, &cause);
	if (cause && cause->code == FAILURE_CANCELLED) {
		g_propagate_error(err, g_steal_pointer(&cause));
		return false;
	}
	chosen_code_copy(&facts->chosen, spec->chosen);

	const struct check_means means = means_of(machine);
	if (!cause)
		machine->check_plan = check_plan_make(spec->chosen->checks, &means);
	for (unsigned i = 0; i < CHECK_COUNT; i++) {
		const char *why = cause ? cause->message : machine->check_plan.why_not[i];

		if (why && spec->chosen->checks >> i & 1 && !excuse(machine, i, why, err))
			return false;
	}
	facts->emulated_checks = machine->check_plan.by_emulator;
	facts->chosen.checks = machine->check_plan.by_kernel | facts->emulated_checks;
	facts->chosen.needed &= facts->chosen.checks;
	return true;
}

void boot_checks_describe(const struct machine *machine, GString *out)
{
	const struct chosen_code *chosen = machine->spec.chosen;
	const struct region *plugin = machine->instance_spec.checks_plugin;
	g_autoptr(GMappedFile) file =
		plugin ? g_mapped_file_new_from_fd(plugin->fd, false, NULL) : NULL;

	if (!file)
		return;

	g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
	g_string_append_printf(out, " checks %u %s", chosen->checks, digest);
	for (char **module = chosen->modules; module && *module; module++)
		g_string_append_printf(out, " %s", *module);
}

bool boot_checks_resolve_focus(struct machine *machine, GError **err)
{
	const struct machine_spec *spec = &machine->spec;

	return !machine->facts.chosen.checks || !spec->chosen->focus ||
	       chosen_code_add_focus(&machine->facts.chosen, spec->chosen->focus, spec->kernel,
				     spec->modules, machine->facts.symbols, err);
}

/* It then translates all code again. */
static bool restart_plugin(struct instance *instance, GError **err)
{
	uint32_t *state = &instance->checks->state;

	if (!findings_can_be_made(instance, err))
		return false;
	wire_store(state, WIRE_PLUGIN_WANTED);
	return instance_await(instance, state, WIRE_PLUGIN_ON, "before the checks came on", err);
}

bool boot_checks_start(const struct machine *machine, struct instance *instance, GError **err)
{
	const struct check_means means = means_of(machine);

	if (!machine->facts.emulated_checks)
		return true;
	check_plan_configure(&machine->check_plan, &means, instance->checks);
	return restart_plugin(instance, err);
}

void boot_checks_expect(const struct machine *machine, struct instance *instance,
			const struct module *module)
{
	if (machine->facts.emulated_checks)
		wire_store(&instance->checks->loads_module,
			   module && chosen_code_has_module(&machine->facts.chosen, module->name));
}

bool boot_checks_locate(const struct machine *machine, struct instance *instance,
			const GArray *zones, GError **err)
{
	const struct machine_facts *facts = &machine->facts;
	struct wire_checks *checks = instance->checks;

	if (!facts->emulated_checks)
		return true;

	g_autoptr(GArray) chosen = chosen_code_locate(&facts->chosen, facts->symbols, zones);
	if (chosen->len > WIRE_MAX_ZONES)
		return fail(
			err, FAILURE_INPUT,
			"the focus is in over %d pieces, which is too many to check; narrow it, "
			"or give --checks none",
			WIRE_MAX_ZONES);
	if (!chosen->len && facts->chosen.needed)
		return fail(err, FAILURE_CANNOT_RUN,
			    "this build has none of the code that the checks are for");
	if (chosen->len)
		memcpy(checks->chosen, chosen->data, chosen->len * sizeof(*checks->chosen));
	wire_store(&checks->chosen_count, chosen->len);

	g_autofree char *found = findings_describe(instance, facts->symbols);
	if (found)
		g_string_append_printf(qemu_output(instance->qemu), "\ntrapline: %s\n", found);
	wire_store(&checks->finding.kind, WIRE_FOUND_NOTHING);
	return restart_plugin(instance, err);
}
