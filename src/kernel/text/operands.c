#include "kernel/text/operands.h"

#include "arch/arch.h"
#include "base/order.h"

#include <stdlib.h>

#define MOST_STEPS 256 /* instructions; enough for a switch of many cases */

struct stretch {
	uint32_t location, size;
	const uint8_t *code;
};

struct operands {
	GArray *stretches; /* by location */
	bool by_points;
};

static void add_section(GArray *stretches, const struct object *object, const char *name,
			uint32_t location)
{
	struct object_section section;

	if (object && object_find_section(object, name, &section))
		g_array_append_vals(
			stretches,
			&(struct stretch){ location, section.size, (const void *)section.data }, 1);
}

struct operands *operands_new(const struct object *elf, const GPtrArray *modules,
			      const struct textmap *map, bool by_points)
{
	struct operands *operands = g_new(struct operands, 1);
	const GArray *sections = textmap_sections(map);

	operands->by_points = by_points;
	operands->stretches = g_array_new(false, false, sizeof(struct stretch));
	add_section(operands->stretches, elf, ".text", 0);
	for (size_t i = 0; i < sections->len; i++) {
		const struct textmap_section *its =
			&g_array_index(sections, struct textmap_section, i);
		const struct module *module = module_find(modules, its->module);

		if (module)
			add_section(operands->stretches, module->object, its->name, its->location);
	}
	return operands;
}

void operands_free(struct operands *operands)
{
	if (!operands)
		return;
	g_array_unref(operands->stretches);
	g_free(operands);
}

static int compare_location(const void *key, const void *item)
{
	const struct stretch *stretch = item;

	return order_span(*(const uint32_t *)key, stretch->location, stretch->size);
}

static const struct stretch *stretch_at(const struct operands *operands, uint32_t location)
{
	const GArray *all = operands->stretches;

	return all->len ? bsearch(&location, all->data, all->len, sizeof(struct stretch),
				  compare_location)
			: NULL;
}

/* Its size is 0 if there is none. One that is too wide for a compare was @loaded before it. */
static struct operand compared_by(const struct arch_instruction *step, struct operand *loaded)
{
	struct operand operand = { step->value, step->value_size };

	if (step->role == CONSTANT_LOADED)
		*loaded = operand;
	if (step->role != CONSTANT_COMPARED)
		return (struct operand){ 0 };
	return operand.size ? operand : *loaded;
}

void operands_of_code(const struct operands *operands, uint32_t location, uint32_t size,
		      GArray *found)
{
	const struct stretch *stretch = stretch_at(operands, location);
	struct arch_instruction step;
	struct operand loaded = { 0 };

	if (!stretch)
		return;
	for (uint32_t at = location - stretch->location, end = MIN(at + size, stretch->size);
	     at < end && arch_decode(stretch->code + at, end - at, &step); at += step.size) {
		struct operand operand = compared_by(&step, &loaded);

		if (operand.size)
			g_array_append_val(found, operand);
	}
}

struct reader {
	const struct stretch *stretch;
	bool by_points;
	struct operand *found;
	size_t count, most;
	unsigned steps;
};

/*
 * The emulator's block ends at the first branch. KCOV's may start with a call to the hook for
 * comparisons, and holds all the branches of a switch, each of which leads to a call at a point.
 */
static void read_from(struct reader *reader, uint32_t at, bool may_call)
{
	const struct stretch *stretch = reader->stretch;
	struct arch_instruction step;
	struct operand loaded = { 0 };

	while (reader->count < reader->most && reader->steps++ < MOST_STEPS && at < stretch->size &&
	       arch_decode(stretch->code + at, stretch->size - at, &step)) {
		struct operand operand = compared_by(&step, &loaded);

		at += step.size;
		if (operand.size)
			reader->found[reader->count++] = operand;
		if (step.flow <= FLOW_PATCHABLE)
			continue;
		if (!reader->by_points ||
		    (step.flow == FLOW_CALL ? !may_call : step.flow != FLOW_BRANCH))
			return;
		may_call = false;
		if (step.flow == FLOW_BRANCH && !step.is_unrelocated)
			read_from(reader, at + step.distance, false);
	}
}

size_t operands_of_block(const struct operands *operands, uint32_t location, struct operand *found,
			 size_t most)
{
	const struct stretch *stretch = stretch_at(operands, location);
	struct reader reader = { stretch, operands->by_points, found, .most = most };

	if (stretch)
		read_from(&reader, location - stretch->location, true);
	return reader.count;
}
