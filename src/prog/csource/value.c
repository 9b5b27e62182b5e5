/* Numbers and results in a reproducer's C. */
#include "prog/csource/writer.h"

#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/encode/render.h"

#define LARGEST_DECIMAL 4096

void source_append_number(GString *out, const struct type *type, uint64_t value)
{
	bool counts = type->kind == TYPE_LEN || type->kind == TYPE_PROC;
	bool small =
		value <= LARGEST_DECIMAL && type->kind != TYPE_FLAGS && type->kind != TYPE_CONST;

	if ((int64_t)value < 0 && (int64_t)value >= -LARGEST_DECIMAL)
		g_string_append_printf(out, "%" PRId64, (int64_t)value);
	else if (value < 10 || small || (counts && value <= UINT32_MAX))
		g_string_append_printf(out, "%" PRIu64, value);
	else
		g_string_append_printf(out, "%#" PRIx64, value);
}

static uint64_t fallback_of(const struct writer *writer, const struct place *place)
{
	return place->in_memory ? render_value(place->arg, writer->worker)
				: render_register(place->arg, writer->worker);
}

void source_append_use(const struct writer *writer, const struct place *place, GString *out)
{
	const struct arg *arg = place->arg;
	const struct variable *variable = &writer->variables[arg->uses];

	if (variable->flagged)
		g_string_append_printf(out, "r%u_made ? ", variable->number);
	g_string_append_printf(out, "%sr%u", arg->divisor ? "(unsigned long)" : "",
			       variable->number);
	if (arg->divisor)
		g_string_append_printf(out, " / %u", arg->divisor);
	if (arg->addend)
		g_string_append_printf(out, " + %u", arg->addend);
	if (variable->flagged) {
		g_string_append(out, " : ");
		source_append_number(out, arg->type, fallback_of(writer, place));
	}
}

static bool note_use(const struct place *place, void *data)
{
	struct writer *writer = data;
	const struct arg *arg = place->arg;
	struct variable *variable = &writer->variables[arg->uses];

	if (!arg->uses || (place->in_memory && arg->dir == DIR_OUT))
		return true;

	uint64_t fallback = fallback_of(writer, place);
	variable->flagged |=
		arg->divisor || arg->addend || (variable->read && variable->fallback != fallback);
	variable->fallback = fallback;
	variable->read = true;
	return true;
}

static void declare(GString *out, const struct variable *variable, const struct resource *resource)
{
	g_string_append_printf(out, "\tlong r%u = ", variable->number);
	if (variable->flagged)
		g_string_append_printf(out, "0, r%u_made = 0", variable->number);
	else
		source_append_number(out, &(struct type){ .kind = TYPE_INT }, variable->fallback);
	g_string_append_c(out, ';');
	source_append_note(out, resource ? resource->name : NULL);
	g_string_append_c(out, '\n');
}

void source_declare_results(struct writer *writer, const struct prog *prog)
{
	g_autofree struct result *results = results_list(prog);
	unsigned next_named = 0, next_unnamed = 0;

	writer->variables = g_new0(struct variable, prog->id_limit);
	walk_prog(prog, note_use, writer);
	for (size_t id = 1; id < prog->id_limit; id++)
		next_unnamed += results[id].users != 0;
	for (size_t id = 1; id < prog->id_limit; id++) {
		struct variable *variable = &writer->variables[id];
		const struct resource *resource = results[id].resource;

		if (!result_needs_slot(&results[id]))
			continue;
		variable->number = results[id].users ? next_named++ : next_unnamed++;
		if (resource && resource->cleanup)
			variable->read = variable->flagged = true;
		if (variable->read)
			declare(writer->out, variable, resource);
	}
}
