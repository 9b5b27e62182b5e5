#include "base/text/hex.h"
#include "prog/core/any.h"
#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/text/text.h"

#include <inttypes.h>
#include <string.h>

/* A shorter run of zeros at the end of a buffer is written out. */
#define MIN_ZEROS_LEFT_OUT 8

struct printer {
	GString *out;
	const struct result *results;
	uint32_t *names; /* the N of rN, by id */
	uint32_t name_count;
};

static void print_arg(struct printer *printer, const struct arg *arg);

static bool has_used_result(const struct printer *printer, const struct arg *arg)
{
	for (size_t i = 0; i < arg->count; i++) {
		if (has_used_result(printer, &arg->children[i]))
			return true;
	}
	return printer->results[arg->defines].users;
}

static bool can_leave_out(const struct printer *printer, const struct arg *arg)
{
	return arg_is_blank(arg) && !has_used_result(printer, arg);
}

static uint32_t give_name(struct printer *printer, uint32_t id)
{
	return printer->names[id] = printer->name_count++;
}

static void print_number(struct printer *printer, const struct arg *arg)
{
	GString *out = printer->out;

	if (printer->results[arg->defines].users)
		g_string_append_printf(out, "<r%u=>", give_name(printer, arg->defines));
	if (!arg->uses) {
		g_string_append_printf(out, "0x%" PRIx64, arg->value);
		return;
	}
	g_string_append_printf(out, "r%u", printer->names[arg->uses]);
	if (arg->divisor)
		g_string_append_printf(out, "/0x%x", arg->divisor);
	if (arg->addend)
		g_string_append_printf(out, "+0x%x", arg->addend);
}

static void print_text(GString *out, const uint8_t *data, size_t size)
{
	g_string_append_c(out, '\'');
	for (size_t i = 0; i < size; i++) {
		if (data[i] == '\n') {
			g_string_append(out, "\\n");
		} else if (!g_ascii_isprint(data[i])) {
			g_string_append(out, "\\x");
			hex_append(out, &data[i], 1);
		} else {
			if (strchr("'\"\\", data[i]))
				g_string_append_c(out, '\\');
			g_string_append_c(out, data[i]);
		}
	}
	g_string_append_c(out, '\'');
}

static bool reads_as_text(const struct arg *arg, size_t size)
{
	size_t letters = 0;

	if (arg->type->buffer.kind != BUFFER_BLOB)
		return size;
	while (letters < size &&
	       (g_ascii_isprint(arg->data[letters]) || arg->data[letters] == '\n'))
		letters++;
	return letters > 2 && (letters == size || (letters == size - 1 && !arg->data[letters]));
}

static void print_buffer(GString *out, const struct arg *arg)
{
	bool size_is_implied = arg->data && !arg->type->varlen && arg->size == arg->type->size;
	size_t shown = arg->data ? arg->size : 0;

	if (arg->type->buffer.is_image && shown) {
		g_autofree char *text = g_base64_encode(arg->data, shown);

		g_string_append_printf(out, "\"$%s\"", text);
		return;
	}
	while (shown > 1 && !arg->data[shown - 1] && !arg->data[shown - 2])
		shown--;
	if (arg->data && !size_is_implied && arg->size - shown < MIN_ZEROS_LEFT_OUT)
		shown = arg->size;

	if (reads_as_text(arg, shown)) {
		print_text(out, arg->data, shown);
	} else {
		g_string_append_c(out, '"');
		hex_append(out, arg->data, shown);
		g_string_append_c(out, '"');
	}
	if (!size_is_implied && shown != arg->size)
		g_string_append_printf(out, "/%u", arg->size);
}

static void print_list(struct printer *printer, const struct arg *args, size_t count,
		       const char *brackets)
{
	const char *separator = "";

	g_string_append_c(printer->out, brackets[0]);
	for (size_t i = 0; i < count; i++) {
		if (type_is_padding(args[i].type))
			continue;
		g_string_append(printer->out, separator);
		print_arg(printer, &args[i]);
		separator = ", ";
	}
	g_string_append_c(printer->out, brackets[1]);
}

static void print_group(struct printer *printer, const struct arg *arg)
{
	bool is_struct = arg->type->kind == TYPE_STRUCT;
	size_t count = arg->count;

	if (is_struct || count == type_fewest(arg->type)) {
		while (count && can_leave_out(printer, &arg->children[count - 1]))
			count--;
	}
	print_list(printer, arg->children, count, is_struct ? "{}" : "[]");
}

static void print_only_child(struct printer *printer, const struct arg *arg)
{
	if (arg_is_any(arg->children))
		g_string_append(printer->out, "=ANY");
	else if (can_leave_out(printer, arg->children))
		return;
	g_string_append_c(printer->out, '=');
	print_arg(printer, arg->children);
}

static void print_arg(struct printer *printer, const struct arg *arg)
{
	const struct type *type = arg->type;
	GString *out = printer->out;

	if (type_is_number(type) || arg->special) {
		print_number(printer, arg);
	} else if (type->kind == TYPE_VMA) {
		g_string_append_printf(out, "&(0x%llx/0x%x)=nil", TEXT_DATA_ADDRESS + arg->value,
				       arg->size);
	} else if (type->kind == TYPE_PTR) {
		g_string_append_printf(out, "&(0x%llx)", TEXT_DATA_ADDRESS + arg->value);
		print_only_child(printer, arg);
	} else if (type->kind == TYPE_BUFFER) {
		print_buffer(out, arg);
	} else if (type->kind == TYPE_UNION) {
		g_string_append_printf(out, "@%s", type->record.fields[arg->value].name);
		print_only_child(printer, arg);
	} else {
		print_group(printer, arg);
	}
}

static void print_properties(GString *out, const struct call *call)
{
	size_t start = out->len;

	if (call->fail_nth)
		g_string_append_printf(out, ", fail_nth: %u", call->fail_nth);
	if (call->async)
		g_string_append(out, ", async");
	if (call->hold)
		g_string_append_printf(out, ", hold: %u", call->hold);
	if (call->rerun)
		g_string_append_printf(out, ", rerun: %u", call->rerun);
	if (call->unprivileged)
		g_string_append(out, ", unprivileged");
	if (out->len > start) {
		g_string_overwrite(out, start, " (");
		g_string_append_c(out, ')');
	}
}

void prog_print(const struct prog *prog, GString *out)
{
	g_autofree struct result *results = results_list(prog);
	g_autofree uint32_t *names = g_new0(uint32_t, prog->id_limit);
	struct printer printer = { .out = out, .results = results, .names = names };

	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		if (results[call->defines].users)
			g_string_append_printf(out, "r%u = ", give_name(&printer, call->defines));
		g_string_append(out, call->syscall->name);
		print_list(&printer, call->args, call->syscall->arg_count, "()");
		print_properties(out, call);
		g_string_append_c(out, '\n');
	}
}
