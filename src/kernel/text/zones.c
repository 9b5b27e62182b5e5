#include "kernel/text/zones.h"

#include "arch/arch.h"

#define NOT_CODE (-1)

/* Prefixes of the functions that are not counted, on any architecture. */
/* clang-format off */
static const char *const uncounted[] = {
	/* Everything passes through these, so they would hide the edge from caller to callee. */
	"__sanitizer_cov_", "__asan_",
	/* Leaves that run all the time and tell nothing. */
	"__rcu_read_", "_raw_spin_", "__cond_resched",
	/* What a kprobe runs when it is hit, so that a watch adds no coverage. */
	"opt_pre_handler", "aggr_pre_handler", "pre_handler_kretprobe", "get_kprobe",
	"kprobe_ftrace_handler", "kprobe_dispatcher", "kprobe_perf_func", "kretprobe_dispatcher",
	"kretprobe_perf_func", "kretprobe_rethook_handler", "rethook_", "__rethook_",
	"arch_rethook_", "objpool_push", "objpool_pop", "trace_call_bpf", "migrate_disable",
	"migrate_enable", "bpf_get_current_pid_tgid", "bpf_probe_read_kernel",
	"copy_from_kernel_nofault", NULL,
};
/* clang-format on */

static bool starts_with_any(const char *name, const char *const *prefixes)
{
	while (*prefixes && !g_str_has_prefix(name, *prefixes))
		prefixes++;
	return *prefixes;
}

static int kind_of(const char *name)
{
	if (starts_with_any(name, arch_info.symbols.interrupt_entries))
		return WIRE_ZONE_INTERRUPT;
	if (starts_with_any(name, arch_info.symbols.exception_entries))
		return WIRE_ZONE_EXCEPTION;
	if (starts_with_any(name, arch_info.symbols.uncounted) || starts_with_any(name, uncounted))
		return NOT_CODE;
	return WIRE_ZONE_COUNTED;
}

static void add_zone(GArray *zones, const struct textmap *map, uint32_t from, uint32_t to, int kind)
{
	struct wire_zone zone = { textmap_start(map) + from, to - from, from, kind };

	if (kind != NOT_CODE && to > from)
		g_array_append_val(zones, zone);
}

GArray *zones_of_kernel(const struct textmap *map)
{
	GArray *zones = g_array_new(false, false, sizeof(struct wire_zone));
	uint32_t from = 1; /* location 0 is the start of a call */
	int kind = WIRE_ZONE_COUNTED;

	for (size_t i = 0; i < textmap_function_count(map); i++) {
		struct textmap_function function = textmap_function_by_index(map, i);
		int next = kind_of(function.name);

		if (function.module || function.location < from ||
		    (next == WIRE_ZONE_COUNTED && (kind == next || function.location == from)))
			continue;
		add_zone(zones, map, from, function.location, kind);
		from = function.location;
		kind = next;
	}
	add_zone(zones, map, from, textmap_size(map), kind);
	return zones;
}
