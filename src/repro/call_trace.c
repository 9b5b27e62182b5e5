#include "repro/call_trace.h"

#define DEEPEST_INDENT 30

/* What follows is the kernel's report, and not the way to the fault. */
static const char *const reporters[] = {
	"page_fault_oops", "do_error_trap", "exc_general_protection", "exc_invalid_op",
	"panic",           "kasan_report",  "dump_stack_lvl",         NULL
};

/* The insides of these would bury the rest. */
static const char *const leaves[] = { "_printk", "printk", "_dev_printk", "schedule", NULL };

/* Each edge is there once, so a call from one place to one function shows only the first time. */
static void print_tree(const uint64_t *edges, size_t count, const struct textmap *map, GString *out)
{
	g_autoptr(GPtrArray) stack = g_ptr_array_new();
	unsigned leaf_depth = G_MAXUINT;

	for (size_t i = 0; i < count; i++) {
		const char *module, *caller = textmap_function(map, edges[i] >> 32, &module);
		const char *name = textmap_function(map, wire_edge_to(edges[i]), &module);
		const size_t index = textmap_count_up_to(map, wire_edge_to(edges[i]));
		unsigned depth;

		if (wire_edge_is_remote(edges[i]) || !name ||
		    textmap_function_by_index(map, index - 1).location != wire_edge_to(edges[i]))
			continue;
		if (g_ptr_array_find(stack, caller, &depth))
			g_ptr_array_set_size(stack, depth + 1);
		depth = stack->len;
		g_ptr_array_add(stack, (char *)name);
		if (depth > leaf_depth)
			continue;
		leaf_depth = g_strv_contains(leaves, name) ? depth : G_MAXUINT;
		g_string_append_printf(out, "%*s%s", 2 + 2 * (int)MIN(depth, DEEPEST_INDENT), "",
				       name);
		g_string_append_printf(out, module ? " [%s]\n" : "\n", module);
		if (g_strv_contains(reporters, name))
			return;
	}
}

void call_trace_print(const struct job *job, const struct textmap *map, GString *out)
{
	const int running = job_running_call(job);
	const size_t call = running < 0 ? prog_length(job->prog) - 1 : (size_t)running;

	g_string_append_printf(out, "%s went through:\n", prog_syscall(job->prog, call)->name);
	print_tree(job_edges(job, call), job->results[call].edge_count, map, out);
}
