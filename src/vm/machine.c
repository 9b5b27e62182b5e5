#include "vm/machine.h"

#include "base/failure.h"
#include "vm/agent.h"
#include "vm/payload.h"
#include "vm/snapshot.h"
#include "vm/symbols.h"
#include "vm/trial.h"

#include <string.h>
#include <unistd.h>

struct machine {
	struct machine_spec spec;
	struct machine_facts facts;
	struct blueprint blueprint;
	struct region *kernel, *initramfs, *filter, *plugin;

	GMutex first_boot; /* guards the rest, of which only @first changes once @settled */
	struct instance *first;
	pid_t first_thread; /* started it */
	bool settled;
	GError *failure;
	GError *no_plugin;
	GArray *zones;
	struct region *snapshot;
	char *boot_console;
};

static char *digest_of(const struct machine_spec *spec)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);

	g_checksum_update(sum, (const guchar *)spec->kernel->digest, -1);
	for (size_t i = 0; i < spec->modules->len; i++) {
		GBytes *bytes = ((const struct module *)spec->modules->pdata[i])->bytes;

		g_checksum_update(sum, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	}
	return g_strdup(g_checksum_get_string(sum));
}

struct machine *machine_new(const struct machine_spec *spec, GError **err)
{
	g_autoptr(Machine) machine = g_new0(struct machine, 1);
	GBytes *image = spec->kernel->image;
	g_autofree char *version = trial_version(err);

	g_mutex_init(&machine->first_boot);
	machine->spec = *spec;
	machine->facts.digest = digest_of(spec);
	if (!version ||
	    !(machine->kernel = region_new_with(g_bytes_get_data(image, NULL),
						g_bytes_get_size(image), err)) ||
	    !(machine->initramfs = payload_initramfs(err)) ||
	    !(machine->plugin = payload_plugin(err)) ||
	    !(machine->filter = region_new(WIRE_FILTER_SIZE, err)))
		return NULL;
	machine->blueprint = (struct blueprint){ .options = spec->options,
						 .kernel = machine->kernel,
						 .initramfs = machine->initramfs,
						 .filter = machine->filter,
						 .stop = spec->stop };
	return g_steal_pointer(&machine);
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	instance_free(machine->first);
	region_free(machine->kernel);
	region_free(machine->initramfs);
	region_free(machine->filter);
	region_free(machine->plugin);
	region_free(machine->snapshot);
	textmap_free(machine->facts.textmap);
	g_free(machine->facts.why_not_kvm);
	g_free(machine->facts.digest);
	g_clear_error(&machine->failure);
	g_clear_error(&machine->no_plugin);
	g_clear_pointer(&machine->zones, g_array_unref);
	g_free(machine->boot_console);
	g_mutex_clear(&machine->first_boot);
	g_free(machine);
}

static struct instance *boot(const struct machine *machine, GError **err)
{
	g_autoptr(Instance) instance = instance_start(&machine->blueprint, NULL, err);

	if (!instance ||
	    !instance_await(instance, &instance->shared->agent_ready, 1, "during its boot", err))
		return NULL;
	return g_steal_pointer(&instance);
}

static bool furnish(const struct machine *machine, struct instance *instance, GError **err)
{
	for (size_t i = 0; i < machine->spec.modules->len; i++)
		if (!agent_load_module(instance, machine->spec.modules->pdata[i], err))
			return false;
	return agent_prepare(instance, err);
}

static bool settle_coverage(struct machine *machine, struct instance *instance, GError **err)
{
	enum coverage coverage = machine->spec.options->coverage;
	bool has_kcov;

	if (!agent_has_kcov(instance, &has_kcov, err))
		return false;
	if (coverage == COVERAGE_AUTO)
		coverage = has_kcov ? COVERAGE_KCOV : COVERAGE_EMULATOR;
	machine->facts.coverage = coverage;

	if (coverage == COVERAGE_KCOV && !has_kcov)
		return fail(err, FAILURE_INPUT,
			    "the kernel has no KCOV; use --coverage emulator, or build it with the "
			    "options of `trapline kernel config`");
	if (coverage == COVERAGE_EMULATOR && machine->blueprint.accel == ACCEL_KVM)
		return fail(err, FAILURE_INPUT,
			    "this kernel has no KCOV, so only the emulator sees its coverage; for "
			    "KVM, use --coverage none or a kernel with KCOV");
	if (coverage == COVERAGE_EMULATOR && machine->no_plugin)
		return fail(err, FAILURE_CANNOT_RUN,
			    "%s; use a kernel with KCOV, or --coverage none",
			    machine->no_plugin->message);
	return true;
}

static struct instance *boot_with(struct machine *machine, enum accel accel, GError **err)
{
	enum coverage wanted = machine->spec.options->coverage;

	machine->facts.accel = machine->blueprint.accel = accel;
	if (accel == ACCEL_KVM && !trial_accel(accel, err)) {
		g_prefix_error(err, "KVM does not work here (use --accel tcg): ");
		return NULL;
	}
	/* It costs nothing until it is switched on. */
	if (accel == ACCEL_TCG && (wanted == COVERAGE_AUTO || wanted == COVERAGE_EMULATOR) &&
	    trial_plugin(&machine->no_plugin))
		machine->blueprint.plugin = machine->plugin;

	g_autoptr(Instance) instance = boot(machine, err);
	return instance && settle_coverage(machine, instance, err) ? g_steal_pointer(&instance)
								   : NULL;
}

static struct instance *boot_best(struct machine *machine, GError **err)
{
	const struct guest_options *options = machine->spec.options;
	g_autoptr(GError) cause = NULL;

	if (options->accel != ACCEL_AUTO)
		return boot_with(machine, options->accel, err);
	if (options->coverage != COVERAGE_EMULATOR) {
		struct instance *instance = boot_with(machine, ACCEL_KVM, &cause);

		if (instance)
			return instance;
		if (cause->code == FAILURE_INPUT)
			machine->facts.why_not_kvm = g_strdup(cause->message);
	}
	return boot_with(machine, ACCEL_TCG, err);
}

static GArray *find_zones(const struct machine *machine, struct instance *instance, GError **err)
{
	return machine->facts.textmap ? symbols_find_zones(instance, machine->facts.textmap, err)
				      : g_array_new(false, false, sizeof(struct wire_zone));
}

static struct instance *with_zones(struct instance *instance, const GArray *zones)
{
	if (zones->len)
		memcpy(instance->plugin->zones, zones->data, zones->len * sizeof(struct wire_zone));
	instance->plugin->zone_count = zones->len;
	return instance;
}

static struct instance *boot_first(struct machine *machine, GError **err)
{
	g_autoptr(Instance) instance = boot_best(machine, err);

	if (!instance || !furnish(machine, instance, err))
		return NULL;
	if ((machine->facts.coverage != COVERAGE_NONE || machine->spec.options->needs_symbols) &&
	    !(machine->facts.textmap =
		      symbols_read(instance, machine->spec.kernel, machine->spec.modules, err)))
		return NULL;
	if (!(machine->zones = find_zones(machine, instance, err)))
		return NULL;
	machine->snapshot = snapshot_save(instance);
	machine->boot_console = g_strdup(qemu_output(instance->qemu)->str);
	machine->settled = true;
	return with_zones(g_steal_pointer(&instance), machine->zones);
}

static struct instance *boot_again(const struct machine *machine, GError **err)
{
	g_autoptr(Instance) instance =
		machine->snapshot ? snapshot_restore(&machine->blueprint, machine->snapshot) : NULL;

	if (instance) {
		g_string_prepend(qemu_output(instance->qemu), machine->boot_console);
		return with_zones(g_steal_pointer(&instance), machine->zones);
	}
	if (!(instance = boot(machine, err)) || !furnish(machine, instance, err))
		return NULL;
	/* Another boot may put the modules elsewhere. */
	g_autoptr(GArray) zones = find_zones(machine, instance, err);
	return zones ? with_zones(g_steal_pointer(&instance), zones) : NULL;
}

bool machine_settle(struct machine *machine, GError **err)
{
	g_mutex_lock(&machine->first_boot);
	if (!machine->settled && !machine->failure) {
		machine->first = boot_first(machine, &machine->failure);
		machine->first_thread = gettid();
	}
	g_mutex_unlock(&machine->first_boot);
	if (!machine->settled)
		g_propagate_error(err, g_error_copy(machine->failure));
	return machine->settled;
}

struct instance *machine_boot(struct machine *machine, GError **err)
{
	struct instance *first = NULL;

	if (!machine_settle(machine, err))
		return NULL;
	/* QEMU dies with the thread that started it, and only the main one outlives all others. */
	g_mutex_lock(&machine->first_boot);
	if (machine->first_thread == gettid() || machine->first_thread == getpid())
		first = g_steal_pointer(&machine->first);
	g_mutex_unlock(&machine->first_boot);
	return first ?: boot_again(machine, err);
}

const struct machine_spec *machine_spec(const struct machine *machine)
{
	return &machine->spec;
}

const struct machine_facts *machine_facts(const struct machine *machine)
{
	return &machine->facts;
}

uint8_t *machine_filter(const struct machine *machine)
{
	return machine->filter->memory;
}

uint64_t machine_address(const struct machine *machine, uint32_t location)
{
	for (size_t i = 0; i < machine->zones->len; i++) {
		const struct wire_zone *zone = &g_array_index(machine->zones, struct wire_zone, i);

		if (location - zone->location < zone->size)
			return zone->address + (location - zone->location);
	}
	return 0;
}
