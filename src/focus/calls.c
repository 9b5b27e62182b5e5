#include "focus/calls.h"

#include "arch/arch.h"

#include <string.h>

#define RELOCATIONS ".rela"

/* Where a relocation leads, if not to a location. */
#define TO_NOWHERE G_MAXUINT32
#define TO_KCOV_HOOK (G_MAXUINT32 - 1)

struct graph {
	struct code *code;
	GArray *calls;
	uint32_t kcov_hook;    /* the location of the function that KCOV's points call */
	uint32_t origin;       /* the low half of the address of location 0 */
	GHashTable *by_name;   /* for modules: a function's name to its location */
	GHashTable *relocated; /* the location of an instruction's end to that of its target */
};

static void read_function(struct graph *graph, struct code_function *function, const uint8_t *bytes)
{
	struct arch_instruction step;

	for (uint32_t at = 0; arch_decode(bytes + at, function->size - at, &step);) {
		at += step.size;
		bool goes = step.flow == FLOW_CALL || step.flow == FLOW_JUMP ||
			    step.flow == FLOW_BRANCH;
		uint32_t end = function->location + at;
		uint32_t target = goes               ? end + step.distance
				  : function->module ? TO_NOWHERE
						     : step.low_address - graph->origin;
		void *value;

		if (function->module &&
		    g_hash_table_lookup_extended(graph->relocated, GUINT_TO_POINTER(end), NULL,
						 &value))
			target = GPOINTER_TO_UINT(value);
		if (target == TO_KCOV_HOOK || target == graph->kcov_hook) {
			function->points += step.flow == FLOW_CALL;
		} else if (target - function->location >= function->size) {
			struct code_call call = { function, code_at(graph->code, target) };

			if (call.callee && (goes || call.callee->location == target))
				g_array_append_val(graph->calls, call);
		}
	}
}

/* @size bytes, which are at @location. */
static void read_text(struct graph *graph, uint32_t location, const char *bytes, uint64_t size)
{
	for (size_t i = 0; bytes && i < graph->code->function_count; i++) {
		struct code_function *function = &graph->code->functions[i];
		uint64_t offset = (uint64_t)function->location - location;

		if (offset < size && function->size <= size - offset)
			read_function(graph, function, (const uint8_t *)bytes + offset);
	}
}

static void read_kernel(struct graph *graph)
{
	g_autoptr(GError) err = NULL;
	g_autoptr(Object) elf = kernel_elf(graph->code->kernel, &err);
	struct object_section text;

	if (!elf || !object_find_section(elf, ".text", &text)) {
		code_note(graph->code, "the search cannot favour the callers of the focus: %s",
			  err ? err->message : "the kernel has no .text");
		return;
	}
	/* A kernel that has moved itself no longer has the addresses of its file. */
	uint64_t skipped = graph->code->kernel->vmlinux
				   ? MIN(textmap_start(graph->code->map) - text.address, text.size)
				   : 0;
	graph->origin = text.address + skipped;
	read_text(graph, 0, text.data + skipped, text.size - skipped);
}

static uint32_t target_of(const struct graph *graph, const struct code_binary *binary,
			  const Elf64_Rela *entry)
{
	struct object_section home;
	struct object_symbol symbol;
	void *location;

	if (!object_symbol(binary->object, ELF64_R_SYM(entry->r_info), &symbol))
		return TO_NOWHERE;
	if (g_str_equal(symbol.name, OBJECT_KCOV_HOOK))
		return TO_KCOV_HOOK;
	if (symbol.section == SHN_UNDEF)
		return g_hash_table_lookup_extended(graph->by_name, symbol.name, NULL, &location)
			       ? GPOINTER_TO_UINT(location)
			       : TO_NOWHERE;
	if (!object_section(binary->object, symbol.section, &home))
		return TO_NOWHERE;
	for (size_t i = 0; i < binary->sections->len; i++) {
		const struct code_section *section =
			&g_array_index(binary->sections, struct code_section, i);

		if (g_str_equal(section->name, home.name))
			return section->location + symbol.value +
			       arch_read_relocation(entry).addend;
	}
	return TO_NOWHERE;
}

static void read_module_section(struct graph *graph, const struct code_binary *binary,
				const struct code_section *section)
{
	g_autofree char *name = g_strconcat(RELOCATIONS, section->name, NULL);
	struct object_section relocations, text;
	bool is_relocated = object_find_section(binary->object, name, &relocations);
	Elf64_Rela entry;

	g_hash_table_remove_all(graph->relocated);
	for (size_t at = 0; is_relocated && at + sizeof(entry) <= relocations.size;
	     at += sizeof(entry)) {
		memcpy(&entry, relocations.data + at, sizeof(entry));
		g_hash_table_insert(
			graph->relocated,
			GUINT_TO_POINTER(section->location + arch_read_relocation(&entry).end),
			GUINT_TO_POINTER(target_of(graph, binary, &entry)));
	}
	if (object_find_section(binary->object, section->name, &text))
		read_text(graph, section->location, text.data, MIN(text.size, section->size));
}

/* A jump between the parts of one function is no call. */
static void spread(const GArray *calls)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < calls->len; i++) {
			const struct code_call *call = &g_array_index(calls, struct code_call, i);
			unsigned distance = MAX(1, call->callee->distance + (call->callee->name !=
									     call->caller->name));

			if (distance < call->caller->distance) {
				call->caller->distance = distance;
				changed = true;
			}
		}
	}
}

/* KCOV_INSTRUMENT := n and noinstr leave code without points. */
static void check_points(struct code *code)
{
	for (size_t i = 0; i < code->function_count; i++)
		if (code->functions[i].weight && code->functions[i].points)
			return;
	code_note(code,
		  "the focus was built without KCOV's probes, so only --coverage emulator can "
		  "see it");
}

/* It also counts the points of each function that it reads. */
static GArray *find_calls(struct code *code, bool with_kernel, bool *has_kcov)
{
	GArray *calls = g_array_new(false, false, sizeof(struct code_call));
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) relocated = g_hash_table_new(NULL, NULL);
	struct graph graph = { code, calls, TO_KCOV_HOOK, 0, by_name, relocated };

	/* Backwards, so that of two functions with one name the kernel's is found. */
	for (size_t i = textmap_function_count(code->map); i--;) {
		struct textmap_function function = textmap_function_by_index(code->map, i);

		if (g_str_equal(function.name, OBJECT_KCOV_HOOK))
			graph.kcov_hook = function.location;
		if (code->binary_count > 1)
			g_hash_table_insert(by_name, (char *)function.name,
					    GUINT_TO_POINTER(function.location));
	}
	if (with_kernel)
		read_kernel(&graph);
	for (size_t i = 1; i < code->binary_count; i++)
		for (size_t j = 0; j < code->binaries[i].sections->len; j++)
			read_module_section(
				&graph, &code->binaries[i],
				&g_array_index(code->binaries[i].sections, struct code_section, j));
	*has_kcov = graph.kcov_hook != TO_KCOV_HOOK;
	return calls;
}

GArray *calls_of_modules(struct code *code)
{
	return find_calls(code, false, &(bool){ 0 });
}

void calls_measure(struct code *code, unsigned farthest)
{
	bool is_in_kernel = false, has_kcov;

	for (size_t i = 0; i < code->function_count; i++) {
		struct code_function *function = &code->functions[i];

		function->distance = function->weight ? 0 : farthest + 1;
		is_in_kernel |= function->weight && !function->module;
	}
	/* The kernel calls a module only through pointers. */
	g_autoptr(GArray) calls = find_calls(code, is_in_kernel, &has_kcov);

	spread(calls);
	if (has_kcov)
		check_points(code);
}
