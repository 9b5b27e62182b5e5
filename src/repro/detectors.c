#include "repro/detectors.h"

#include "base/failure.h"
#include "vm/transport/agent.h"
#include "vm/transport/symbols.h"

#define LOCKDEP_IS_ON                                                                              \
	.path = "/proc/lockdep_stats", "debug_locks: +1", "a report during the boot turns it off"
#define WARNS_IN(file) "^(WARNING:|kernel BUG) .*\\b" file ":"

struct detector {
	const char *report; /* matches a line of the title or of the report */
	const char *option;
	const char *symbols; /* matches the name of a function that comes with it */
	bool is_part;        /* of a larger option, which is all that @symbols shows */

	/* For one that can be built in and yet be off: a file of the guest, and what it then holds.
	 */
	const char *path, *when_on, *advice;
	bool needs_owners;
};

/* The first row that matches decides. */
static const struct detector detectors[] = {
	{ "\\AKASAN: (stack|alloca)-out", "CONFIG_KASAN_STACK", "kasan_report", .is_part = true },
	{ "\\AKASAN: ", "CONFIG_KASAN", .symbols = "kasan_report" },
	{ "^(BUG: )?KMSAN: ", "CONFIG_KMSAN", .symbols = "kmsan_report" },
	{ "^(BUG: )?KCSAN: ", "CONFIG_KCSAN", .symbols = "__tsan_read4" },
	{ "^(BUG: )?KFENCE: ", "CONFIG_KFENCE", "kfence_handle_page_fault",
	  .path = "/sys/module/kfence/parameters/sample_interval", "^-?[1-9]", "use --checks all" },
	{ "^UBSAN: array-index-out", "CONFIG_UBSAN_BOUNDS", "__ubsan_handle_out_of_bounds",
	  .is_part = true },
	{ "^UBSAN: shift-out", "CONFIG_UBSAN_SHIFT", "__ubsan_handle_shift_out_of_bounds",
	  .is_part = true },
	{ "^UBSAN: ", "CONFIG_UBSAN", .symbols = "__ubsan_handle_out_of_bounds" },
	{ "^slab( corruption)?\\b", "CONFIG_SLUB_DEBUG", "print_tracking|validate_slab_cache",
	  .path = "/sys/kernel/slab/kmalloc-64/red_zone", "^1", "use --checks default", true },
	{ "^unreferenced object|^kmemleak: ", "CONFIG_DEBUG_KMEMLEAK",
	  .symbols = "kmemleak_alloc" },

	{ "^WARNING: suspicious RCU", "CONFIG_PROVE_RCU", "lockdep_rcu_suspicious", LOCKDEP_IS_ON },
	{ "^WARNING: (possible .* detected|inconsistent lock state|\\S+-safe )|Invalid wait "
	  "context",
	  "CONFIG_PROVE_LOCKING", "lockdep_count_forward_deps", LOCKDEP_IS_ON },
	{ "^WARNING: (bad (unlock|contention)|held lock freed|Nested lock|lock held when|"
	  ".*locks (still )?held)|register non-static key|^BUG: (MAX_LOCK|key )|" WARNS_IN(
		  "kernel/locking/lockdep.c"),
	  "CONFIG_LOCKDEP", "lock_acquire", LOCKDEP_IS_ON },
	{ "^BUG: sleeping function called|^do not call blocking ops", "CONFIG_DEBUG_ATOMIC_SLEEP",
	  .symbols = "__might_sleep" },
	{ "^BUG: (using \\w+\\(\\) in|per-CPU access while) preemptible", "CONFIG_DEBUG_PREEMPT",
	  .symbols = "debug_smp_processor_id" },
	{ "^BUG: (spinlock|rwlock) ", "CONFIG_DEBUG_SPINLOCK", .symbols = "do_raw_spin_lock" },
	{ WARNS_IN("kernel/locking/mutex(-debug)?.c"), "CONFIG_DEBUG_MUTEXES",
	  .symbols = "debug_mutex_init" },

	{ "^list(_add|_del)? (corruption|double add)", "CONFIG_DEBUG_LIST",
	  .symbols = "__list_add_valid(_or_report)?" },
	{ "^ODEBUG: ", "CONFIG_DEBUG_OBJECTS", .symbols = "debug_object_init" },
	{ "^(\\w+: )?detected (buffer overflow|field-spanning write)|^fortify: ",
	  "CONFIG_FORTIFY_SOURCE", .symbols = "(__)?fortify_panic" },
	{ "^usercopy\\b", "CONFIG_HARDENED_USERCOPY", .symbols = "usercopy_abort" },
	{ "stack-protector: ", "CONFIG_STACKPROTECTOR", .symbols = "__stack_chk_fail" },
	{ "^CFI failure", "CONFIG_CFI_CLANG", .symbols = "report_cfi_failure" },
	{ "^page dumped because: VM_", "CONFIG_DEBUG_VM", .symbols = "dump_mm" },
	{ WARNS_IN("mm/page_table_check.c"), "CONFIG_PAGE_TABLE_CHECK",
	  .symbols = "__page_table_check_zero" },
	{ "^DMA-API: ", "CONFIG_DMA_API_DEBUG", .symbols = "debug_dma_map_sg" },
	{ "^INFO: task .* blocked |^hung task\\b", "CONFIG_DETECT_HUNG_TASK",
	  .symbols = "reset_hung_task_detector" },
	{ "^(WARNING|BUG) in ", "CONFIG_BUG", .symbols = "__warn" },
};

const struct detector *detector_of_report(const char *title, const char *report)
{
	g_autofree char *text = g_strconcat(title, "\n", report, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(detectors); i++)
		if (g_regex_match_simple(detectors[i].report, text, G_REGEX_MULTILINE | G_REGEX_RAW,
					 0))
			return &detectors[i];
	return NULL;
}

bool detector_needs_owners(const struct detector *detector)
{
	return detector && detector->needs_owners;
}

static bool has_function(const struct textmap *map, const char *pattern)
{
	g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
	g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);

	for (size_t i = 0; i < textmap_function_count(map); i++)
		if (g_regex_match(regex, textmap_function_by_index(map, i).name, 0, NULL))
			return true;
	return false;
}

/* A config may not be at hand, and options change their names, so the symbols have their say. */
static bool check_built_in(const struct detector *detector, const struct kernel *kernel,
			   struct instance *instance, GError **err)
{
	enum kernel_option option = kernel_config_option(kernel, detector->option);
	g_autoptr(GPtrArray) no_modules = g_ptr_array_new();

	if (option == KERNEL_OPTION_ON)
		return true;
	if (option == KERNEL_OPTION_UNKNOWN || !detector->is_part) {
		g_autoptr(Textmap) map = symbols_read(instance, kernel, no_modules, NULL);

		if (map && has_function(map, detector->symbols))
			return true;
	}
	return fail(err, FAILURE_CANNOT_RUN, "this kernel lacks %s, which made the report",
		    detector->option);
}

bool detector_check(const struct detector *detector, struct machine *machine, GError **err)
{
	g_autoptr(Instance) instance = machine_boot(machine, err);

	if (!instance || !check_built_in(detector, machine_spec(machine)->kernel, instance, err))
		return false;
	if (!detector->path)
		return true;
	g_autofree char *text = agent_read_file(instance, detector->path, NULL, err);
	return text &&
	       (g_regex_match_simple(detector->when_on, text, G_REGEX_RAW, 0) ||
		fail(err, FAILURE_CANNOT_RUN, "%s, which made the report, is off in this guest; %s",
		     detector->option, detector->advice));
}
