#include "fuzz/learn/trials/driver_code.h"

#include "fuzz/tuning.h"

struct driver_code {
	const struct focus *own;
	const struct textmap *map;
	const GPtrArray *modules;
	const struct operands *operands;
	struct operands *own_operands; /* NULL if the machine has them */
};

struct driver_code *driver_code_new(const struct machine *machine, const struct focus *own)
{
	const struct machine_spec *spec = machine_spec(machine);
	const struct machine_facts *facts = machine_facts(machine);
	struct driver_code *code = g_new(struct driver_code, 1);

	*code = (struct driver_code){ own, facts->textmap, spec->modules, facts->operands, NULL };
	if (!code->operands)
		code->operands = code->own_operands =
			operands_new(spec->kernel->vmlinux, spec->modules, code->map, true);
	return code;
}

void driver_code_free(struct driver_code *code)
{
	if (!code)
		return;
	operands_free(code->own_operands);
	g_free(code);
}

const struct focus_part *driver_code_function(const struct driver_code *code, uint32_t location)
{
	return focus_part_at(code->own, location);
}

bool driver_code_is_near(const struct driver_code *code, uint32_t location)
{
	return location >= textmap_size(code->map) || focus_part_at(code->own, location);
}

bool driver_code_ran(const struct driver_code *code, const struct job *job, size_t index)
{
	for (size_t i = 0; i < job->results[index].edge_count; i++) {
		const uint64_t edge = job_edges(job, index)[i];

		if (!wire_edge_is_remote(edge) && focus_part_at(code->own, wire_edge_to(edge)))
			return true;
	}
	return false;
}

bool driver_code_ran_function(const struct driver_code *code, const struct job *job, size_t index,
			      const char *prefix)
{
	for (size_t i = 0; i < job->results[index].edge_count; i++) {
		const uint64_t edge = job_edges(job, index)[i];
		const char *name =
			textmap_function(code->map, wire_edge_to(edge), &(const char *){ 0 });

		if (!wire_edge_is_remote(edge) && name && g_str_has_prefix(name, prefix))
			return true;
	}
	return false;
}

struct textmap_function driver_code_function_near(const struct driver_code *code, uint32_t location)
{
	const size_t count =
		driver_code_is_near(code, location) ? textmap_count_up_to(code->map, location) : 0;

	return count ? textmap_function_by_index(code->map, count - 1)
		     : (struct textmap_function){ 0 };
}

void driver_code_constants(const struct driver_code *code, GArray *found)
{
	const GArray *parts = focus_parts(code->own);

	for (size_t i = 0; i < parts->len; i++) {
		const struct focus_part *part = &g_array_index(parts, struct focus_part, i);

		operands_of_code(code->operands, part->location, part->size, found);
	}
}

void driver_code_function_constants(const struct driver_code *code,
				    const struct textmap_function *function, GArray *found)
{
	operands_of_code(code->operands, function->location, function->size, found);
}

void driver_code_block_constants(const struct driver_code *code, uint32_t location, GArray *found)
{
	struct operand operands[HINTS_PER_BLOCK];

	g_array_append_vals(found, operands,
			    operands_of_block(code->operands, location, operands, HINTS_PER_BLOCK));
}

static bool is_own(const struct driver_code *code, const struct module *module)
{
	const GArray *parts = focus_parts(code->own);

	for (size_t i = 0; i < parts->len; i++)
		if (!g_strcmp0(g_array_index(parts, struct focus_part, i).module, module->name))
			return true;
	return false;
}

GArray *driver_code_data(const struct driver_code *code, bool only_own)
{
	GArray *sections = g_array_new(false, false, sizeof(struct object_section));
	struct object_section section;

	for (size_t i = 0; i < code->modules->len; i++) {
		const struct module *module = code->modules->pdata[i];

		if (only_own ? !is_own(code, module) : module->is_optional)
			continue;
		for (size_t j = 0; object_section(module->object, j, &section); j++)
			if (section.data && g_str_has_prefix(section.name, ".rodata"))
				g_array_append_val(sections, section);
	}
	return sections;
}
