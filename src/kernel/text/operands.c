#include "kernel/text/operands.h"

#include "arch/arch.h"
#include "base/order.h"

#include <stdlib.h>

struct stretch {
	uint32_t location, size;
	const uint8_t *code;
};

struct operands {
	GArray *stretches; /* by location */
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
			      const struct textmap *map)
{
	struct operands *operands = g_new(struct operands, 1);
	const GArray *sections = textmap_sections(map);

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

size_t operands_of_block(const struct operands *operands, uint32_t location, struct operand *found,
			 size_t most)
{
	const GArray *all = operands->stretches;
	const struct stretch *stretch = all->len ? bsearch(&location, all->data, all->len,
							   sizeof(*stretch), compare_location)
						 : NULL;
	struct arch_instruction step = { .flow = FLOW_NEXT };
	struct operand loaded = { 0 };
	size_t count = 0;

	if (!stretch)
		return 0;
	for (uint32_t at = location - stretch->location;
	     step.flow <= FLOW_PATCHABLE && count < most &&
	     arch_decode(stretch->code + at, stretch->size - at, &step);
	     at += step.size) {
		struct operand operand = { step.value, step.value_size };

		/* A constant that is too wide for a compare goes through a register. */
		if (step.role == CONSTANT_LOADED)
			loaded = operand;
		else if (step.role == CONSTANT_COMPARED && (operand.size || loaded.size))
			found[count++] = operand.size ? operand : loaded;
	}
	return count;
}
