#include "kernel/text/zones.h"

#define NOT_CODE (-1)

/* Code that is not simply counted. The first row that matches decides. */
static const struct special {
	const char *prefix;
	int kind;
} specials[] = {
	{ "asm_sysvec_", WIRE_ZONE_INTERRUPT },
	{ "asm_common_interrupt", WIRE_ZONE_INTERRUPT },
	{ "asm_spurious_interrupt", WIRE_ZONE_INTERRUPT },
	{ "asm_exc_nmi", WIRE_ZONE_INTERRUPT },
	{ "asm_exc_", WIRE_ZONE_EXCEPTION },
	/* These run before an interrupt's entry point does. */
	{ "irq_entries_start", NOT_CODE },
	{ "spurious_entries_start", NOT_CODE },
	/* Everything passes through these, so they would hide the edge from caller to callee. */
	{ "__x86_indirect_", NOT_CODE },
	{ "__x86_return_thunk", NOT_CODE },
	{ "__sanitizer_cov_", NOT_CODE },
	{ "__asan_", NOT_CODE },
	/* Leaves that run all the time and tell nothing. */
	{ "__rcu_read_", NOT_CODE },
	{ "_raw_spin_", NOT_CODE },
	{ "__cond_resched", NOT_CODE },
	{ "clear_page_", NOT_CODE },
	{ "memcpy_orig", NOT_CODE },
	{ "memset_orig", NOT_CODE },
	{ "rep_movs_alternative", NOT_CODE },
	/* What a probe runs when it is hit, so that a watch adds no coverage. */
	{ "optimized_callback", NOT_CODE },
	{ "opt_pre_handler", NOT_CODE },
	{ "aggr_pre_handler", NOT_CODE },
	{ "pre_handler_kretprobe", NOT_CODE },
	{ "get_kprobe", NOT_CODE },
	{ "kprobe_ftrace_handler", NOT_CODE },
	{ "kprobe_int3_handler", NOT_CODE },
	{ "kprobe_dispatcher", NOT_CODE },
	{ "kprobe_perf_func", NOT_CODE },
	{ "kretprobe_dispatcher", NOT_CODE },
	{ "kretprobe_perf_func", NOT_CODE },
	{ "kretprobe_rethook_handler", NOT_CODE },
	{ "rethook_", NOT_CODE },
	{ "__rethook_", NOT_CODE },
	{ "arch_rethook_", NOT_CODE },
	{ "objpool_push", NOT_CODE },
	{ "objpool_pop", NOT_CODE },
	{ "trace_call_bpf", NOT_CODE },
	{ "migrate_disable", NOT_CODE },
	{ "migrate_enable", NOT_CODE },
	{ "bpf_get_current_pid_tgid", NOT_CODE },
	{ "bpf_probe_read_kernel", NOT_CODE },
	{ "copy_from_kernel_nofault", NOT_CODE },
};

static int kind_of(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
		if (g_str_has_prefix(name, specials[i].prefix))
			return specials[i].kind;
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
