#include "vm/checks/findings.h"

#include "arch/abi.h"
#include "base/failure.h"
#include "base/text/plural.h"
#include "crash/parse/functions.h"

#include <inttypes.h>
#include <string.h>

#define FAILED "Just before, trapline made this allocation fail"
#define FAILED_OUTSIDE_CALL FAILED ", outside the calling task"

struct symbols {
	const struct instance *instance;
	const struct textmap *map;
};

/* The init code of several modules may have had the same address, and then gets no name. */
static struct textmap_function find_init_function(const struct symbols *symbols, uint64_t address,
						  uint32_t *offset)
{
	const struct wire_checks *checks = symbols->instance->checks;
	struct textmap_function found = { 0 };

	for (uint32_t i = 0; i < MIN(wire_load(&checks->load_count), WIRE_MAX_LOADS); i++) {
		const struct wire_load *load = &checks->loads[i];
		const struct textmap_function function = textmap_init_function(
			symbols->map, load->module, address - load->init_function, offset);

		if (function.name && found.name && function.name != found.name)
			return (struct textmap_function){ 0 };
		if (function.name)
			found = function;
	}
	return found;
}

/* Its name is NULL in code that is not known. Init code has location 0. */
static struct textmap_function find_function(const struct symbols *symbols, uint32_t frame,
					     uint32_t *offset)
{
	const struct wire_plugin *plugin = symbols->instance->plugin;
	const uint64_t address = ARCH_TEXT_HIGH_HALF | frame;
	const struct wire_zone *text = &symbols->instance->checks->text;
	const struct wire_zone *zone =
		wire_zone_find(text, 1, address)
			?: wire_zone_find(plugin->zones, plugin->zone_count, address);

	if (!zone)
		return find_init_function(symbols, address, offset);

	const uint32_t location = address - zone->address + zone->location;
	const size_t count = textmap_count_up_to(symbols->map, location);
	const struct textmap_function function =
		count ? textmap_function_by_index(symbols->map, count - 1)
		      : (struct textmap_function){ 0 };

	*offset = location - function.location;
	return function;
}

static void add_frame(const struct symbols *symbols, uint32_t frame, const char *lead, GString *out)
{
	uint32_t offset;
	const struct textmap_function function = find_function(symbols, frame, &offset);

	if (!function.name) {
		g_string_append_printf(out, "%s%#" PRIx64 "\n", lead, ARCH_TEXT_HIGH_HALF | frame);
		return;
	}
	g_string_append_printf(out, "%s%s+%#x/%#x", lead, function.name, offset, function.size);
	g_string_append_printf(out, function.module ? " [%s]\n" : "\n", function.module);
}

static void add_stack(const struct symbols *symbols, const char *heading,
		      const struct wire_stack *stack, size_t first, GString *out)
{
	if (stack->frames[first])
		g_string_append_printf(out, "  %s:\n", heading);
	for (size_t i = first; i < WIRE_MAX_FRAMES && stack->frames[i]; i++)
		add_frame(symbols, stack->frames[i], "   ", out);
}

static char *name_without_suffix(const char *function)
{
	return g_strndup(function, strcspn(function, "."));
}

/* A module may have its own copy of a helper, such as a kzalloc() that was not inlined. */
static char *blame(const struct symbols *symbols, const struct wire_stack *stack)
{
	const struct wire_checks *checks = symbols->instance->checks;
	uint32_t offset;

	for (size_t i = 0; i < WIRE_MAX_FRAMES && stack->frames[i]; i++) {
		const struct textmap_function function =
			find_function(symbols, stack->frames[i], &offset);
		g_autofree char *name = name_without_suffix(function.name ?: "init_module");
		const bool is_chosen = (function.module && !function.location) ||
				       wire_zone_find(checks->chosen, checks->chosen_count,
						      ARCH_TEXT_HIGH_HALF | stack->frames[i]);

		if (!function.name || (is_chosen && !function_is(ROLE_HELPER, name)))
			return g_steal_pointer(&name);
	}
	return name_without_suffix(find_function(symbols, stack->frames[0], &offset).name
					   ?: "unknown code");
}

static void add_place(const struct wire_finding *finding, GString *out)
{
	const int64_t offset = finding->address - finding->object, size = finding->object_size;

	if (!finding->object) {
		g_string_append(out, "  No allocator gave out that address.\n");
		return;
	}
	g_string_append_printf(out,
			       "  That is %" PRId64 " bytes %s of an object of %" PRId64
			       " bytes at %" PRIx64 ".\n",
			       offset < 0       ? -offset
			       : offset >= size ? offset - size
						: offset,
			       offset < 0       ? "before the start"
			       : offset >= size ? "past the end"
						: "from the start",
			       size, finding->object);
}

void findings_add_leak(const char *function, unsigned count, uint64_t size, GString *out)
{
	g_string_append_printf(out,
			       FINDING_OF_LEAK
			       " in %s\n  Nothing points to %u object%s from here, of %" PRIu64
			       " byte%s in all.\n",
			       function, count, plural(count), size, plural(size));
}

static void add_heading(const struct symbols *symbols, const struct wire_finding *finding,
			GString *out)
{
	static const char *const kinds[] = {
		[WIRE_FOUND_USE_AFTER_FREE] = "use-after-free",
		[WIRE_FOUND_OUT_OF_BOUNDS] = "out-of-bounds",
		[WIRE_FOUND_DOUBLE_FREE] = "double-free",
		[WIRE_FOUND_INVALID_FREE] = "invalid-free",
	};
	const char *access = finding->is_write ? "Write" : "Read";
	g_autofree char *function =
		blame(symbols, finding->kind == WIRE_FOUND_LEAK         ? &finding->allocated
			       : finding->kind == WIRE_FOUND_LATE_WRITE ? &finding->freed
									: &finding->stack);

	if (finding->kind == WIRE_FOUND_LEAK)
		findings_add_leak(function, finding->count, finding->size, out);
	else if (finding->kind == WIRE_FOUND_LATE_WRITE)
		g_string_append_printf(out,
				       FINDING_OF_HEAP
				       "write to memory that was freed in %s\n"
				       "  Other code has changed the byte at %" PRIx64 ".\n",
				       function, finding->address);
	else if (!finding->size)
		g_string_append_printf(out, FINDING_OF_HEAP "%s in %s\n  Free of %" PRIx64 ".\n",
				       kinds[finding->kind], function, finding->address);
	else
		g_string_append_printf(out,
				       FINDING_OF_HEAP "%s %s in %s\n  %s of size %" PRIu64
						       " at %" PRIx64 ".\n",
				       kinds[finding->kind], access, function, access,
				       finding->size, finding->address);
}

bool findings_can_be_made(const struct instance *instance, GError **err)
{
	return !instance->checks || wire_load(&instance->checks->state) != WIRE_PLUGIN_FAILED ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "the checks cannot see the guest's registers or memory with this QEMU and "
		    "these --qemu-args; give --checks none");
}

char *findings_describe(const struct instance *instance, const struct textmap *map)
{
	const struct wire_finding *finding = instance->checks ? &instance->checks->finding : NULL;
	const struct symbols symbols = { instance, map };

	if (!finding || !wire_load(&finding->kind))
		return NULL;

	GString *out = g_string_new("found: ");
	add_heading(&symbols, finding, out);
	if (finding->kind == WIRE_FOUND_LEAK)
		g_string_append(out, "  Each repeat of the program loses more.\n");
	else
		add_place(finding, out);
	if (finding->is_exact)
		add_frame(&symbols, finding->stack.frames[0], "  Instruction: ", out);
	add_stack(&symbols, "Called by", &finding->stack, finding->is_exact, out);
	add_stack(&symbols, "Allocated by", &finding->allocated, 0, out);
	add_stack(&symbols, "Freed by", &finding->freed, 0, out);
	return g_string_free(out, false);
}

void findings_add_causes(const struct instance *instance, const struct textmap *map,
			 GString *report)
{
	const struct symbols symbols = { instance, map };

	if (!instance->checks)
		return;
	add_stack(&symbols, instance->checks->failed_outside_call ? FAILED_OUTSIDE_CALL : FAILED,
		  &instance->checks->failed, 0, report);
	add_stack(&symbols, "Just before, trapline held one processor here while the other ran",
		  &instance->checks->held, 0, report);
}

bool findings_failed_outside_call(const char *report)
{
	return report && strstr(report, FAILED_OUTSIDE_CALL);
}

enum wire_check findings_check_of(const char *title)
{
	if (g_str_has_prefix(title, FINDING_OF_HEAP))
		return WIRE_CHECK_HEAP;
	return g_str_has_prefix(title, FINDING_OF_LEAK) ? WIRE_CHECK_LEAKS : 0;
}
