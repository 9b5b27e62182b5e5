#include "vm/machine.h"

#include "base/failure.h"
#include "kernel/files/image.h"
#include "vm/boot.h"
#include "vm/qemu/detect.h"
#include "vm/qemu/payload.h"

#include <string.h>
#include <unistd.h>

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

static struct machine *assemble(const struct machine_spec *spec, const struct region *filter,
				GError **err)
{
	g_autoptr(Machine) machine = g_new0(struct machine, 1);
	GBytes *image = spec->kernel->image;

	g_mutex_init(&machine->first_boot);
	g_mutex_init(&machine->leaks_lock);
	machine->spec = *spec;
	machine->wanted_accel = spec->options->accel;
	machine->notes = g_async_queue_new_full(g_free);
	machine->facts.digest = digest_of(spec);
	if (!(machine->qemu_version = detect_version(err)) ||
	    !(machine->kernel = region_new_with(g_bytes_get_data(image, NULL),
						g_bytes_get_size(image), err)) ||
	    !(machine->initramfs = payload_initramfs(err)) ||
	    !(filter = filter ?: (machine->own_filter = region_new(WIRE_FILTER_SIZE, err))))
		return NULL;
	machine->instance_spec = (struct instance_spec){ .options = spec->options,
							 .qemu_version = machine->qemu_version,
							 .kernel = machine->kernel,
							 .initramfs = machine->initramfs,
							 .filter = filter,
							 .stop = spec->stop };
	return g_steal_pointer(&machine);
}

struct machine *machine_new(const struct machine_spec *spec, GError **err)
{
	uint64_t least = image_least_mib(spec->kernel->image);

	if (spec->options->memory_mib < least)
		return fail_null(err, FAILURE_CANNOT_RUN,
				 "this kernel takes %" G_GUINT64_FORMAT
				 " MiB to start; raise --memory",
				 least);
	return assemble(spec, NULL, err);
}

struct machine *machine_extend(const struct machine *base, const char *const *names, GError **err)
{
	struct machine *machine = machine_vary(base, names, base->spec.options, NULL, err);

	if (machine)
		machine->is_temporary = false;
	return machine;
}

struct machine *machine_vary(const struct machine *base, const char *const *names,
			     const struct guest_options *options, const struct chosen_code *chosen,
			     GError **err)
{
	struct machine_spec spec = base->spec;
	g_autoptr(GPtrArray) modules = module_add_optional(spec.kernel, spec.modules, names);

	spec.modules = modules;
	spec.options = options;
	spec.chosen = chosen ?: &base->facts.chosen;
	struct machine *machine = assemble(&spec, base->instance_spec.filter, err);
	if (!machine)
		return NULL;
	machine->own_modules = g_steal_pointer(&modules);
	machine->wanted_accel = base->facts.accel;
	machine->is_temporary = true;
	return machine;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	instance_free(machine->first);
	region_free(machine->kernel);
	region_free(machine->initramfs);
	region_free(machine->own_filter);
	operands_free(machine->facts.operands);
	object_free(machine->elf);
	region_free(machine->unpacked);
	region_free(machine->without_kcov);
	g_clear_pointer(&machine->own_modules, g_ptr_array_unref);
	region_free(machine->plugin);
	region_free(machine->snapshot);
	g_free(machine->qemu_version);
	textmap_free(machine->facts.symbols);
	chosen_code_clear(&machine->facts.chosen);
	region_free(machine->checks_plugin);
	saved_checks_clear(&machine->instance_spec.saved_checks);
	g_clear_pointer(&machine->facts.boot_reports, g_ptr_array_unref);
	g_bytes_unref(machine->facts.load_blocks);
	g_async_queue_unref(machine->notes);
	g_free(machine->why_no_snapshot);
	g_free(machine->loaded_modules);
	g_free(machine->facts.digest);
	g_clear_error(&machine->failure);
	g_clear_error(&machine->no_plugin);
	g_clear_pointer(&machine->zones, g_array_unref);
	g_free(machine->facts.boot_console);
	g_mutex_clear(&machine->first_boot);
	g_mutex_clear(&machine->leaks_lock);
	g_free(machine);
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

void machine_drop_first(struct machine *machine)
{
	g_mutex_lock(&machine->first_boot);
	g_clear_pointer(&machine->first, instance_free);
	g_mutex_unlock(&machine->first_boot);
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

char *machine_take_note(struct machine *machine)
{
	return g_async_queue_try_pop(machine->notes);
}

const char *machine_why_no_snapshot(struct machine *machine)
{
	return g_atomic_pointer_get(&machine->why_no_snapshot);
}

bool machine_has_loaded(const struct machine *machine, const char *module)
{
	g_autofree char *line = g_strdup_printf("\n%s ", module);

	return !machine->loaded_modules || strstr(machine->loaded_modules, line);
}

bool machine_add_leak(struct machine *machine, uint32_t site)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&machine->leaks_lock);
	const bool is_new = !wire_knows_site(&machine->known_leaks, site);

	if (is_new)
		wire_add_site(&machine->known_leaks, site);
	return is_new;
}

struct wire_known_sites machine_known_leaks(struct machine *machine)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&machine->leaks_lock);

	return machine->known_leaks;
}

uint8_t *machine_filter(const struct machine *machine)
{
	return machine->instance_spec.filter->memory;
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
