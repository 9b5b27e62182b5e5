/* A program's calls, as C. It follows encode.c and the guest's executor. */
#include "prog/csource/writer.h"

#include "arch/arch.h"
#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/disks/disk_calls.h"
#include "prog/encode/encode.h"
#include "prog/encode/render.h"
#include "wire/shared.h"

#include <string.h>

#define ASYNC_THREADS (WIRE_LANE_THREADS - 1)
#define LINE_COLUMNS 84 /* after the indent of a line that goes on */

struct progress {
	unsigned async_count;
	bool unprivileged;
	bool has_result; /* the variable of that name */
};

/* A description may give a name any number, so only a name that the ABI agrees with is used. */
static void append_call_number(struct writer *writer, const struct syscall *syscall, GString *out)
{
	const char *name = syscall->arch == ARCH_64 && syscall->number < ABI_NUMBERS
				   ? abi_name(syscall->number)
				   : NULL;

	if (g_strcmp0(name, syscall->call_name) != 0) {
		g_string_append_printf(out, "%u", syscall->number);
		source_append_note(out, syscall->call_name);
		return;
	}

	g_autofree char *define = g_strdup_printf("#ifndef SYS_%s\n#define SYS_%s %u\n#endif\n",
						  name, name, syscall->number);
	if (syscall->number >= arch_info.first_recent_call && !strstr(writer->defines->str, define))
		g_string_append(writer->defines, define);
	g_string_append_printf(out, "SYS_%s", name);
}

static void append_argument(GString *out, const char *name, const char *value)
{
	const char *line = strrchr(out->str, '\n');
	size_t used = line ? strlen(line) : out->len;
	bool fits = used + strlen(name) + strlen(value) + strlen(", /*  */ ") <= LINE_COLUMNS;

	g_string_append(out, fits ? ", /* " : ",\n\t\t/* ");
	source_append_comment(out, name);
	g_string_append_printf(out, " */ %s", value);
}

/* With a suffix, since syscall() reads longs. */
static void append_constant(const struct writer *writer, const struct arg *arg, GString *out)
{
	source_append_number(out, arg->type, render_register(arg, writer->worker));
	g_string_append_c(out, 'L');
}

/* Up to the call's number. */
static GString *invocation_start(struct writer *writer, const struct syscall *syscall, bool async)
{
	static const char define[] = "#define ASYNC_ENTRY syscall32\n";
	bool is_32 = syscall->arch == ARCH_32;
	GString *out = g_string_new(async ? "async_syscall(" : is_32 ? "syscall32(" : "syscall(");

	if (syscall->pseudo && !writer->withholds) {
		snippets_use_pseudo_call(&writer->snippets, syscall->pseudo_name);
		g_string_printf(out, "%spseudo_call(%s", async ? "async_" : "",
				syscall->pseudo_name);
		return out;
	}
	if (is_32 || syscall->forks)
		writer_use(writer, SNIPPET_ENTRY);
	if (is_32 && async && !strstr(writer->defines->str, define))
		g_string_append(writer->defines, define);
	if (syscall->forks)
		g_string_printf(out, "forking%d(/* the child's ms */ %u, ", is_32 ? 32 : 64,
				syscall->child_ms);
	if (writer->withholds)
		g_string_append_printf(out, "%#x /* none: this is another network */",
				       WIRE_NO_SUCH_CALL);
	else
		append_call_number(writer, syscall, out);
	return out;
}

static char *invocation_new(struct writer *writer, const struct call *call, bool async)
{
	GString *out = invocation_start(writer, call->syscall, async);
	bool is_macro = async || call->syscall->arch == ARCH_32 || call->syscall->forks ||
			call->syscall->pseudo;

	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		struct place place = { .arg = (struct arg *)arg_in_register(call, i) };
		g_autoptr(GString) value = g_string_new(NULL);

		if ((int)i == syscall_image_argument(call->syscall))
			source_append_image(writer, call, value);
		else if (place.arg->uses)
			source_append_use(writer, &place, value);
		else
			append_constant(writer, place.arg, value);
		append_argument(out, call->syscall->args[i].name, value->str);
	}
	g_string_append(out, is_macro && !call->syscall->arg_count ? ", 0L)" : ")");
	return g_string_free(out, false);
}

static void write_waited_call(struct writer *writer, const struct call *call,
			      const struct expectation *expected, struct progress *progress)
{
	const struct variable *returned = &writer->variables[call->defines];
	g_autofree char *invocation = invocation_new(writer, call, false);
	g_autoptr(GString) check = g_string_new(NULL), made = g_string_new(NULL);
	bool checks_result = source_write_check(writer, call, expected, writer->out, check);
	GString *out = writer->out;

	source_write_fetches(writer, call, made);
	bool plain = !checks_result && !made->len;
	if (plain && !returned->read) {
		g_string_append_printf(out, "\t%s;\n%s", invocation, check->str);
		return;
	}
	/* A call that fails gives just what the variable falls back to. */
	if (plain && !returned->flagged && returned->fallback == UINT64_MAX) {
		g_string_append_printf(out, "\tr%u = %s;\n%s", returned->number, invocation,
				       check->str);
		return;
	}
	if (returned->read)
		g_string_append_printf(made, "\t\tr%u = result;\n", returned->number);
	if (returned->flagged)
		g_string_append_printf(made, "\t\tr%u_made = 1;\n", returned->number);
	g_string_append_printf(out, "\t%sresult = %s;\n%s", progress->has_result ? "" : "long ",
			       invocation, check->str);
	progress->has_result = true;
	if (made->len)
		g_string_append_printf(out, "\tif (result != -1) {\n%s\t}\n", made->str);
}

void source_write_timeout(struct writer *writer, unsigned ms, bool begins)
{
	if (ms && writer->spec->blocks)
		g_string_append_printf(writer->out, "\ttimeout_ms = %u;\n", begins ? ms : 0);
}

static void write_call(struct writer *writer, const struct prog *prog, size_t index,
		       const struct expectation *expected, struct progress *progress)
{
	const struct call *call = prog->calls[index];
	GString *out = writer->out;

	g_string_append(out, g_str_has_suffix(out->str, "{\n") ? "\t/* " : "\n\t/* ");
	source_append_comment(out, call->syscall->name);
	g_string_append(out, " */\n");
	source_write_inputs(writer, call);
	if (call->unprivileged && !progress->unprivileged) {
		writer_use(writer, SNIPPET_ISOLATE);
		g_string_append(out, "\tif (drop_privileges())\n\t\t_exit(2);\n");
		progress->unprivileged = true;
	}
	writer->withholds = encode_withholds(prog, index);
	/* The executor has only so many threads, and makes further async calls itself. */
	if (!encode_is_async(prog, index) || progress->async_count == ASYNC_THREADS) {
		if (call->fail_nth) {
			writer_use(writer, SNIPPET_INJECT);
			g_string_append_printf(out, "\tinject_begin(%u%s);\n", call->fail_nth,
					       writer->spec->sweeps_faults ? " + others" : "");
		}
		source_write_timeout(writer, call->syscall->timeout_ms, true);
		write_waited_call(writer, call, expected, progress);
		source_write_timeout(writer, call->syscall->timeout_ms, false);
		g_string_append(out, call->fail_nth ? "\tinject_end();\n" : "");
		return;
	}

	g_autofree char *invocation = invocation_new(writer, call, true);
	writer_use(writer, SNIPPET_THREADS);
	writer_use(writer, SNIPPET_ASYNC);
	g_string_append_printf(out, "\t%s;\n", invocation);
	progress->async_count++;
}

static void write_cleanup(struct writer *writer, const struct syscall *syscall, unsigned number)
{
	g_autoptr(GString) code = invocation_start(writer, syscall, false);

	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		g_autoptr(GString) value = g_string_new(NULL);

		if (type->kind == TYPE_RESOURCE)
			g_string_printf(value, "r%u", number);
		else
			append_constant(writer,
					&(struct arg){ .type = type, .value = type_default(type) },
					value);
		append_argument(code, syscall->args[i].name, value->str);
	}
	g_string_append_printf(writer->out, "\n\tif (r%u_made)\n\t\t%s);\n", number, code->str);
}

static bool note_mapping(const struct place *place, void *data)
{
	const struct arg *arg = place->arg;
	uint64_t *unsafe_from = data;

	if (place->call->syscall->leaves & WIRE_LEAVES_MAPPINGS)
		*unsafe_from = MIN(*unsafe_from, WIRE_MAPPING_OFFSET);
	if (arg->type->kind == TYPE_VMA && arg->value < WIRE_MAPPING_OFFSET)
		*unsafe_from = 0;
	return true;
}

void source_write_calls(struct writer *writer, const struct prog *prog)
{
	g_autofree struct result *results = results_list(prog);
	struct expectation expectations[WIRE_MAX_CALLS];
	struct progress progress = { 0 };

	writer->unsafe_from = UINT64_MAX;
	writer->image_room = WIRE_MAX_IMAGES_SIZE;
	walk_prog(prog, note_mapping, &writer->unsafe_from);
	prog_expect(prog, expectations);
	source_declare_results(writer, prog);
	for (size_t i = 0; i < prog->length; i++)
		write_call(writer, prog, i, &expectations[i], &progress);
	writer->withholds = false;

	if (progress.async_count && writer->spec->blocks)
		writer_use(writer, SNIPPET_STOP_ASYNC);
	if (progress.async_count)
		g_string_append_printf(writer->out, "\n\t%s_async();\n",
				       writer->spec->blocks ? "stop" : "join");
	for (size_t id = prog->id_limit; --id;) {
		if (results[id].resource && results[id].resource->cleanup)
			write_cleanup(writer, results[id].resource->cleanup,
				      writer->variables[id].number);
	}
	g_clear_pointer(&writer->variables, g_free);
}
