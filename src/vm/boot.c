#include "vm/boot.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/printable.h"
#include "crash/saved/saved.h"
#include "kernel/files/image.h"
#include "kernel/text/kcov_calls.h"
#include "plugin/load_log.h"
#include "vm/boot_checks.h"
#include "vm/qemu/detect.h"
#include "vm/qemu/snapshot.h"
#include "vm/qemu/snapshot_cache.h"
#include "vm/transport/agent.h"
#include "vm/transport/symbols.h"

#include <string.h>

#define MOST_BOOT_REPORTS 8
#define LOAD_BLOCKS "load-blocks" /* a folder of the cache */
#define MOST_LOAD_BLOCK_FILES 64

#define note(machine, ...) g_async_queue_push((machine)->notes, g_strdup_printf(__VA_ARGS__))

static struct instance *boot(const struct machine *machine, GError **err)
{
	g_autoptr(Instance) instance = instance_start(&machine->instance_spec, NULL, err);

	if (!instance ||
	    !instance_await(instance, &instance->shared->agent_ready, 1, "during its boot", err))
		return NULL;
	return g_steal_pointer(&instance);
}

/* @log_starts is NULL, or gets the length that the plugin's log has before each module. */
static bool prepare(const struct machine *machine, struct instance *instance, uint32_t *log_starts,
		    GError **err)
{
	struct load_log *log = load_log_of(instance->plugin);

	if (!boot_checks_start(machine, instance, err))
		return false;
	if (log_starts) {
		wire_store(&log->state, WIRE_PLUGIN_WANTED);
		if (!instance_await(instance, &log->state, WIRE_PLUGIN_ON, "after its boot", err))
			return false;
	}
	for (size_t i = 0; i < machine->spec.modules->len; i++) {
		if (log_starts)
			log_starts[i] = wire_load(&log->count);
		boot_checks_expect(machine, instance, machine->spec.modules->pdata[i]);
		if (!agent_load_module(instance, machine->spec.modules->pdata[i], err))
			return false;
	}
	boot_checks_expect(machine, instance, NULL);
	return agent_prepare(instance, err);
}

static bool wants_load_blocks(const struct machine *machine)
{
	for (size_t i = 0; machine->plugin && i < machine->spec.modules->len; i++)
		if (!((const struct module *)machine->spec.modules->pdata[i])->is_optional)
			return !machine->own_modules;
	return false;
}

/* Before a module came, another one's init code may have run at its addresses. */
static bool is_in_loaded_module(const struct machine *machine, uint32_t location,
				const uint32_t *log_starts, uint32_t log_index)
{
	const GPtrArray *modules = machine->spec.modules;
	const char *name;
	unsigned index;

	textmap_function(machine->facts.textmap, location, &name);
	return name && g_ptr_array_find((GPtrArray *)modules, module_find(modules, name), &index) &&
	       log_starts[index] <= log_index;
}

static GBytes *take_load_blocks(const struct machine *machine, struct instance *instance,
				const uint32_t *log_starts)
{
	struct load_log *log = load_log_of(instance->plugin);
	GByteArray *blocks = g_byte_array_new();

	wire_store(&log->state, WIRE_PLUGIN_OFF);
	for (uint32_t i = 0; i < MIN(wire_load(&log->count), LOAD_LOG_ENTRIES); i++) {
		const struct load_log_entry *entry = &log->entries[i];
		const struct wire_zone *zone =
			wire_zone_find((const struct wire_zone *)machine->zones->data,
				       machine->zones->len, entry->start);

		if (!zone || (machine->kcov_hook && entry->callee != machine->kcov_hook))
			continue;
		uint32_t location = (machine->kcov_hook ? entry->end : entry->start) -
				    zone->address + zone->location;

		if (is_in_loaded_module(machine, location, log_starts, i))
			g_byte_array_append(blocks, (const uint8_t *)&location, sizeof(location));
	}
	return g_byte_array_free_to_bytes(blocks);
}

/* One saved guest serves each source of coverage, but their blocks differ. */
static char *name_load_blocks(const struct machine *machine, const char *key)
{
	return g_strconcat(key, "-", coverage_names[machine->spec.options->coverage], NULL);
}

static void cache_load_blocks(const struct machine *machine, const char *key)
{
	GBytes *blocks = machine->facts.load_blocks;
	g_autofree char *name = key && blocks ? name_load_blocks(machine, key) : NULL;
	g_autoptr(Region) file = name ? region_new_with(g_bytes_get_data(blocks, NULL),
							g_bytes_get_size(blocks), NULL)
				      : NULL;

	if (file)
		cache_store(LOAD_BLOCKS, name, file->fd, MOST_LOAD_BLOCK_FILES);
}

static GBytes *read_cached_load_blocks(const struct machine *machine, const char *key)
{
	g_autofree char *name = name_load_blocks(machine, key);
	g_autoptr(Region) file = region_of_file(cache_open(LOAD_BLOCKS, name));
	g_autoptr(GMappedFile) mapped =
		file ? g_mapped_file_new_from_fd(file->fd, false, NULL) : NULL;

	return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

static bool check_features(struct machine *machine, struct instance *instance, GError **err)
{
	const struct guest_options *options = machine->spec.options;
	unsigned *features = &machine->facts.features;

	if (!agent_features(instance, features, err))
		return false;
	if (options->arch == ARCH_32 && !(*features & WIRE_HAS_ENTRY_32))
		return fail(err, FAILURE_INPUT, "the kernel has no 32-bit entry; it needs %s",
			    arch_info.boot.compat_needs);
	if (options->sandbox == WIRE_SANDBOX_USERNS && !(*features & WIRE_HAS_USER_NAMESPACES))
		return fail(err, FAILURE_INPUT,
			    "--sandbox userns needs a kernel with CONFIG_USER_NS=y");
	return true;
}

static bool choose_coverage(struct machine *machine, GError **err)
{
	enum coverage coverage = machine->spec.options->coverage;
	bool has_kcov = machine->facts.features & WIRE_HAS_KCOV;

	if (coverage == COVERAGE_AUTO)
		coverage = has_kcov ? COVERAGE_KCOV : COVERAGE_EMULATOR;
	machine->facts.coverage = coverage;
	machine->facts.uses_plugin = machine->plugin;

	if (coverage == COVERAGE_KCOV && !has_kcov)
		return fail(err, FAILURE_INPUT,
			    "the kernel has no KCOV; use --coverage emulator, or build it with the "
			    "options of `trapline kernel config`");
	if (coverage == COVERAGE_EMULATOR && machine->instance_spec.accel == ACCEL_KVM)
		return fail(err, FAILURE_INPUT,
			    "this kernel has no KCOV, so only the emulator sees its coverage; for "
			    "KVM, use --coverage none or a kernel with KCOV");
	if (coverage == COVERAGE_EMULATOR && machine->no_plugin)
		return fail(err, FAILURE_CANNOT_RUN,
			    "%s; use a kernel with KCOV, or --coverage none",
			    machine->no_plugin->message);
	return true;
}

static const struct region *quickest_kernel(const struct machine *machine)
{
	if (!machine->elf || !image_has_direct_entry(machine->elf))
		return machine->kernel;
	return machine->without_kcov ?: machine->unpacked;
}

static GString *describe_kernel(const struct machine *machine, const char *digest)
{
	return g_string_append(g_string_new(digest), machine->without_kcov ? " without KCOV" : "");
}

/* Of a guest that has only booted. */
static char *key_when_booted(const struct machine *machine)
{
	g_autoptr(GString) contents = describe_kernel(machine, machine->spec.kernel->digest);

	return snapshot_cache_key(&machine->instance_spec, contents->str);
}

/* A user's module is loaded anew in each run, since it may fail there only now and then. */
static char *key_when_prepared(const struct machine *machine)
{
	g_autoptr(GString) contents = describe_kernel(machine, machine->facts.digest);

	boot_checks_describe(machine, contents);
	for (size_t i = 0; i < machine->spec.modules->len; i++) {
		const struct module *module = machine->spec.modules->pdata[i];

		if (module->from_user || machine->is_temporary)
			return NULL;
		g_string_append_printf(contents, " %d", module->is_optional);
	}
	return snapshot_cache_key(&machine->instance_spec, contents->str);
}

/* A report would otherwise be repeated by every later run, whether or not it comes again. */
static void cache(const struct machine *machine, const char *key, const struct region *snapshot,
		  struct instance *instance)
{
	const GString *output = qemu_output(instance->qemu);
	g_autofree char *console = printable_new(output->str, output->len);
	g_autoptr(GPtrArray) reports = report_find_all(output->str, output->len, 1);

	if (snapshot && !reports->len && machine->instance_spec.kernel == quickest_kernel(machine))
		snapshot_cache_store(&machine->instance_spec, key, snapshot, console);
}

/* If the direct entry fails, the image boots the usual way, and that result counts. */
static struct instance *boot_quickly(struct machine *machine, GError **err)
{
	struct instance *instance =
		machine->instance_spec.kernel != machine->kernel ? boot(machine, NULL) : NULL;

	if (instance)
		return instance;
	machine->instance_spec.kernel = machine->kernel;
	return boot(machine, err);
}

/* Such a guest will not load its modules again, so it is of no use without what ran then. */
static struct instance *restore_prepared(struct machine *machine)
{
	g_autofree char *key = key_when_prepared(machine);
	struct instance_spec *spec = &machine->instance_spec;
	g_autoptr(GBytes) blocks = NULL;

	if (key && wants_load_blocks(machine) && !(blocks = read_cached_load_blocks(machine, key)))
		return NULL;
	if (key && spec->checks_plugin && !snapshot_cache_read_checks(key, &spec->saved_checks))
		return NULL;
	struct instance *instance = snapshot_cache_restore(spec, key, &machine->snapshot);

	if (instance)
		machine->facts.load_blocks = g_steal_pointer(&blocks);
	else
		saved_checks_clear(&spec->saved_checks);
	return instance;
}

/* If the cache has the guest with its modules loaded, this sets the machine's snapshot too. */
static struct instance *restore_or_boot(struct machine *machine, GError **err)
{
	struct instance_spec *spec = &machine->instance_spec;

	spec->kernel = quickest_kernel(machine);

	struct instance *instance = restore_prepared(machine);
	g_autofree char *booted = instance ? NULL : key_when_booted(machine);

	if (instance || (instance = snapshot_cache_restore(spec, booted, NULL)))
		return instance;
	instance = boot_quickly(machine, err);
	/* The next use may well have other modules. */
	if (instance && booted && machine->spec.modules->len) {
		g_autoptr(Region) snapshot = snapshot_save(spec, instance, NULL);

		cache(machine, booted, snapshot, instance);
	}
	return instance;
}

static struct instance *boot_with(struct machine *machine, enum accel accel, GError **err)
{
	enum coverage wanted = machine->spec.options->coverage;

	machine->facts.accel = machine->instance_spec.accel = accel;
	if (accel == ACCEL_KVM && !detect_accel(accel, err)) {
		if (machine->wanted_accel == ACCEL_KVM)
			g_prefix_error(err, "KVM does not work here (use --accel tcg): ");
		return NULL;
	}
	/* It costs nothing until it is switched on. */
	if (accel == ACCEL_TCG && (wanted == COVERAGE_AUTO || wanted == COVERAGE_EMULATOR) &&
	    (machine->plugin = detect_plugin(PLUGIN_COVERAGE, &machine->no_plugin)))
		machine->instance_spec.plugin = machine->plugin;
	if (accel == ACCEL_TCG && machine_wants_checks(machine))
		machine->instance_spec.checks_plugin = machine->checks_plugin =
			detect_plugin(PLUGIN_CHECKS, NULL);
	if (machine->plugin || (accel == ACCEL_TCG && wanted == COVERAGE_NONE))
		machine->without_kcov =
			region_of_file(kcov_calls_open_without(machine->spec.kernel));

	g_autoptr(Instance) instance = restore_or_boot(machine, err);
	return instance && check_features(machine, instance, err) &&
			       choose_coverage(machine, err) &&
			       boot_checks_plan(machine, instance, err)
		       ? g_steal_pointer(&instance)
		       : NULL;
}

static struct instance *boot_best(struct machine *machine, GError **err)
{
	const struct guest_options *options = machine->spec.options;
	g_autoptr(GError) cause = NULL;

	if (machine->wanted_accel != ACCEL_AUTO)
		return boot_with(machine, machine->wanted_accel, err);
	if (options->coverage != COVERAGE_EMULATOR) {
		struct instance *instance = boot_with(machine, ACCEL_KVM, &cause);

		if (instance)
			return instance;
		note(machine, "using QEMU's emulator, and not KVM: %s", cause->message);
	}
	return boot_with(machine, ACCEL_TCG, err);
}

static GArray *find_zones(const struct machine *machine, struct instance *instance, GError **err)
{
	return machine->facts.symbols ? symbols_find_zones(instance, machine->facts.symbols,
							   machine->spec.modules, err)
				      : g_array_new(false, false, sizeof(struct wire_zone));
}

static struct instance *with_zones(const struct machine *machine, struct instance *instance,
				   const GArray *zones)
{
	instance->plugin->kcov_hook = machine->kcov_hook;
	if (zones->len)
		memcpy(instance->plugin->zones, zones->data, zones->len * sizeof(struct wire_zone));
	instance->plugin->zone_count = zones->len;
	return instance;
}

static uint64_t find_kcov_hook(const struct textmap *map)
{
	for (size_t i = 0; i < textmap_function_count(map); i++) {
		struct textmap_function function = textmap_function_by_index(map, i);

		if (g_str_equal(function.name, OBJECT_KCOV_HOOK))
			return textmap_start(map) + function.location;
	}
	return 0;
}

/* Only the first cause is kept, so that those who read it need no lock. */
static void note_no_snapshot(struct machine *machine, const char *what, const GError *cause)
{
	char *why = g_strdup_printf("QEMU %s: %s", what, cause->message);

	if (g_atomic_int_get(machine->spec.stop) ||
	    !g_atomic_pointer_compare_and_exchange(&machine->why_no_snapshot, NULL, why))
		g_free(why);
	else
		note(machine, "%s", why);
}

static void keep_console(struct machine *machine, struct instance *instance)
{
	const GString *console = qemu_output(instance->qemu);

	machine->facts.boot_console = printable_new(console->str, console->len);
	machine->facts.boot_reports =
		report_find_all(console->str, console->len, MOST_BOOT_REPORTS);
}

/* An extension repeats its base's boot, so it has nothing new to say of that. */
static void note_boot(struct machine *machine, const struct instance *instance)
{
	const GPtrArray *reports = machine->facts.boot_reports;

	if (machine->own_modules)
		return;
	for (size_t i = 0; i < reports->len; i++)
		note(machine, "the kernel reported this before the first program: %s",
		     ((const struct report *)reports->pdata[i])->title);
	if (machine->facts.accel == ACCEL_KVM && wire_load(&instance->shared->rings_are_uncached))
		note(machine, "this kernel lacks CONFIG_DEVMEM, so it maps its programs uncached, "
			      "which is slow on AMD; see `trapline kernel config`");
}

static void save(struct machine *machine, struct instance *instance)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *key = key_when_prepared(machine);

	cache_load_blocks(machine, key);
	if ((machine->snapshot = snapshot_save(&machine->instance_spec, instance, &cause)))
		cache(machine, key, machine->snapshot, instance);
	else
		note_no_snapshot(machine, "cannot save a guest, so each restart boots one", cause);
}

struct instance *boot_first(struct machine *machine, GError **err)
{
	const struct kernel *kernel = machine->spec.kernel;

	if ((machine->unpacked =
		     region_of_file(image_open_unpacked(kernel->image, kernel->digest))))
		machine->elf = object_map(machine->unpacked->fd);

	g_autoptr(Instance) instance = boot_best(machine, err);
	if (!instance)
		return NULL;
	g_autofree uint32_t *log_starts = !machine->snapshot && wants_load_blocks(machine)
						  ? g_new(uint32_t, machine->spec.modules->len)
						  : NULL;
	if (!machine->snapshot && !prepare(machine, instance, log_starts, err)) {
		keep_console(machine, instance);
		return NULL;
	}
	if ((machine->facts.coverage != COVERAGE_NONE || machine->spec.options->needs_symbols) &&
	    !(machine->facts.textmap = machine->facts.symbols =
		      machine->facts.symbols
			      ?: symbols_read(instance, kernel, machine->spec.modules, err)))
		return NULL;
	if (!(machine->zones = find_zones(machine, instance, err)))
		return NULL;
	if (machine->facts.uses_plugin && machine->facts.coverage == COVERAGE_KCOV)
		machine->kcov_hook = find_kcov_hook(machine->facts.textmap);
	if (machine->facts.uses_plugin)
		machine->facts.operands = operands_new(machine->elf, machine->spec.modules,
						       machine->facts.textmap, machine->kcov_hook);
	if (log_starts)
		machine->facts.load_blocks = take_load_blocks(machine, instance, log_starts);
	g_autofree char *loaded = agent_read_file(instance, "/proc/modules", NULL, err);
	if (!loaded || !boot_checks_resolve_focus(machine, err) ||
	    !boot_checks_locate(machine, with_zones(machine, instance, machine->zones),
				machine->zones, err))
		return NULL;
	machine->loaded_modules = g_strconcat("\n", loaded, NULL);

	if (!machine->snapshot)
		save(machine, instance);
	else if (machine->instance_spec.saved_checks.checks)
		*machine->instance_spec.saved_checks.checks =
			*instance->checks; /* with this run's focus */
	keep_console(machine, instance);
	note_boot(machine, instance);
	machine->settled = true;
	return g_steal_pointer(&instance);
}

struct instance *boot_again(struct machine *machine, GError **err)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Instance) instance =
		machine->snapshot ? snapshot_restore(&machine->instance_spec, machine->snapshot,
						     machine->facts.boot_console, &cause)
				  : NULL;

	if (instance)
		return with_zones(machine, g_steal_pointer(&instance), machine->zones);
	if (cause)
		note_no_snapshot(machine, "did not restore the saved guest, so a new one boots",
				 cause);
	if (!(instance = boot(machine, err)) || !prepare(machine, instance, NULL, err))
		return NULL;
	/* Another boot may put the modules elsewhere. */
	g_autoptr(GArray) zones = find_zones(machine, instance, err);
	return zones && boot_checks_locate(machine, with_zones(machine, instance, zones), zones,
					   err)
		       ? g_steal_pointer(&instance)
		       : NULL;
}
