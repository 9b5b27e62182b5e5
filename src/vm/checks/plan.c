#include "vm/checks/plan.h"

#include "arch/checks.h"
#include "wire/hooks.h"

#define NEEDS_EMULATOR "it needs the emulator and its plugin; use --accel tcg"
#define PROFILING_SUFFIX "_noprof"

/* Linux 6.9 numbered the flags of slab caches anew. */
#define RED_ZONE_FLAG(is_new) ((is_new) ? 1u << 1 : 0x400)
#define TYPE_SAFE_FLAG(is_new) ((is_new) ? 1u << 9 : 0x80000)

static bool is_at_least(const struct kernel *kernel, unsigned major, unsigned minor)
{
	char *rest;
	const uint64_t first = g_ascii_strtoull(kernel->release, &rest, 10);

	return first > major ||
	       (first == major && *rest && g_ascii_strtoull(rest + 1, NULL, 10) >= minor);
}

static bool has_kasan(const struct textmap *map)
{
	return textmap_find(map, "kasan_report");
}

/* Or NULL, if it can. */
static const char *why_emulator_cannot(enum wire_check check, const struct check_means *means)
{
	if (!means->has_plugin)
		return check == WIRE_CHECK_HEAP          ? NEEDS_EMULATOR ", or a kernel with KASAN"
		       : check == WIRE_CHECK_ALLOCATIONS ? NEEDS_EMULATOR
			       ", or a kernel with fault injection"
		       : check == WIRE_CHECK_LEAKS ? NEEDS_EMULATOR
			       ", or a kernel in which kmemleak is on"
						   : NEEDS_EMULATOR;
	if (check == WIRE_CHECK_RACES)
		return means->options->cpus > 1 ? NULL : "it needs two processors; raise --cpus";
	if (!is_at_least(means->kernel, 5, 9) || !textmap_find(means->map, "fixup_red_left"))
		return "it needs Linux 5.9 or later, with CONFIG_SLUB=y";
	return NULL;
}

struct check_plan check_plan_make(unsigned wanted, const struct check_means *means)
{
	struct check_plan plan = {
		.by_kernel =
			wanted & ((has_kasan(means->map) ? WIRE_CHECK_HEAP : 0) |
				  (means->features & WIRE_HAS_FAULTS ? WIRE_CHECK_ALLOCATIONS : 0) |
				  (means->features & WIRE_HAS_KMEMLEAK ? WIRE_CHECK_LEAKS : 0))
	};

	for (unsigned i = 0; i < CHECK_COUNT; i++)
		if ((wanted & ~plan.by_kernel) >> i & 1 &&
		    !(plan.why_not[i] = why_emulator_cannot(1 << i, means)))
			plan.by_emulator |= 1 << i;
	return plan;
}

static void find_hooks(const struct textmap *map, struct wire_checks *out)
{
	g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (const struct wire_hook *row = wire_hooks; row < wire_hooks + G_N_ELEMENTS(wire_hooks);
	     row++) {
		g_hash_table_insert(rows, g_strdup(row->name), (void *)row);
		g_hash_table_insert(rows, g_strconcat(row->name, PROFILING_SUFFIX, NULL),
				    (void *)row);
	}
	out->hook_count = 0;
	for (size_t i = 0; i < textmap_function_count(map) && out->hook_count < WIRE_MAX_HOOKS;
	     i++) {
		const struct textmap_function function = textmap_function_by_index(map, i);
		const struct wire_hook *row = g_hash_table_lookup(rows, function.name);
		const uint64_t address = textmap_start(map) + function.location;

		if (row && !function.module &&
		    (!out->hook_count || out->hooks[out->hook_count - 1].address != address))
			out->hooks[out->hook_count++] =
				(struct wire_zone){ address, function.size, row - wire_hooks,
						    row->kind };
	}
}

void check_plan_configure(const struct check_plan *plan, const struct check_means *means,
			  struct wire_checks *out)
{
	const bool has_new_flags = is_at_least(means->kernel, 6, 9);

	out->enabled = plan->by_emulator;
	out->ram_size = (uint64_t)means->options->memory_mib << 20;
	out->stack_size = ARCH_STACK_SIZE << has_kasan(means->map);
	out->text =
		(struct wire_zone){ textmap_start(means->map), .size = textmap_size(means->map) };
	out->red_zone_flag =
		textmap_find(means->map, "validate_slab_cache") ? RED_ZONE_FLAG(has_new_flags) : 0;
	out->type_safe_flag = TYPE_SAFE_FLAG(has_new_flags);
	find_hooks(means->map, out);
}
