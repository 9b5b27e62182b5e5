/* The frame of a reproducer: its head comment, its workers and main(). */
#include "arch/arch.h"
#include "prog/csource/writer.h"

#include "prog/core/arg.h"
#include "prog/csource/needs.h"

#include <string.h>

#define LONGEST_COMMENT_LINE 400
#define MOST_OTHER_ALLOCATIONS 100
#define LEAST_PATIENCE_MS 1 /* the C polls for a blocked call */

/* A step, and how its worker runs it. */
struct plan {
	const struct step *step;
	char name[32]; /* of its function */
	unsigned leaves;
	bool followed; /* by a step, a round or a wait, which must not find what it left */
	bool in_child;
};

/* In this order, each if the script has the snippet. */
static const struct preparation {
	enum snippet snippet;
	const char *function;
} preparations[] = {
	{ SNIPPET_FOLDER, "enter_folder" },  { SNIPPET_SILENCE, "silence" },
	{ SNIPPET_LIMITS, "set_limits" },    { SNIPPET_SIGNALS, "survive_signals" },
	{ SNIPPET_GUARD, "survive_faults" },
};

static void write_comment_lines(GString *out, const char *indent, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);

	for (char **line = lines; *line && (**line || line[1]); line++) {
		bool cut = strlen(*line) > LONGEST_COMMENT_LINE;

		if (cut)
			(*line)[LONGEST_COMMENT_LINE] = '\0';
		g_string_append_printf(out, " *%s", **line ? indent : "");
		source_append_comment(out, *line);
		g_string_append(out, cut ? "...\n" : "\n");
	}
}

static void write_head(const struct writer *writer, const struct script *script, GString *out)
{
	const struct source_spec *spec = writer->spec;
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_append(out, "/*\n * ");
	source_append_comment(out, spec->title);
	g_string_append_printf(out, "\n *\n * Found by trapline on %s Linux", arch_info.name);
	if (spec->kernel) {
		g_string_append_c(out, ' ');
		source_append_comment(out, spec->kernel);
	}
	g_string_append(out, ".\n");
	if (spec->needs)
		write_comment_lines(out, " ", spec->needs);
	if (spec->remarks && *spec->remarks) {
		g_string_append(out, " *\n");
		write_comment_lines(out, " ", spec->remarks);
	}
	g_string_append_printf(out,
			       " *\n * Build: cc -Wall -Werror -static%s -o repro repro.c\n"
			       " * Run it as root, and only in a virtual machine that you can "
			       "throw away.\n",
			       writer->snippets.used[SNIPPET_THREADS] ? " -pthread" : "");
	if (writer->snippets.used[SNIPPET_VERDICT])
		g_string_append(out, " * If the bug is there, it says so and exits with 1.\n");
	g_string_append(out, " *\n");
	script_print(script, text);
	write_comment_lines(out, "   ", text->str);
	g_string_append(out, " */\n");
}

static struct plan plan_step(struct writer *writer, const struct script *script, size_t index)
{
	const struct step *step = script_step(script, index);
	struct plan plan = { .step = step,
			     .name = "program",
			     .leaves = source_note_needs(step->prog, &writer->snippets),
			     .followed = script->timing.repeat_ms || script->timing.wait_ms };

	if (script->steps->len > 1)
		g_snprintf(plan.name, sizeof(plan.name), "program_%zu", index + 1);
	for (size_t i = index + 1; i < script->steps->len && !plan.followed; i++)
		plan.followed = script_step(script, i)->worker == step->worker;
	/* What it did to its process may also hinder the clean-up, or be fatal. */
	plan.in_child = plan.leaves & WIRE_LEAVES_PROCESS &&
			(plan.followed || plan.leaves != WIRE_LEAVES_PROCESS);
	return plan;
}

static void write_helper_call(struct writer *writer, const char *indent, enum snippet snippet,
			      const char *function)
{
	writer_use(writer, snippet);
	g_string_append_printf(writer->out, "%s%s();\n", indent, function);
}

static void write_closing(struct writer *writer, const char *indent)
{
	if (writer->snippets.used[SNIPPET_TAP])
		write_helper_call(writer, indent, SNIPPET_TAP, "tap_close_others");
	else
		write_helper_call(writer, indent, SNIPPET_DESCRIPTORS, "close_descriptors");
}

/* In the program's own process, which holds the list of what is to be done. */
static void write_pseudo_end(struct writer *writer)
{
	g_string_append_c(writer->out, '\n');
	write_closing(writer, "\t");
	source_write_timeout(writer, WIRE_MAX_TIMEOUT_MS, true);
	g_string_append(writer->out, "\tpseudo_end();\n");
	source_write_timeout(writer, WIRE_MAX_TIMEOUT_MS, false);
}

static void write_program(struct writer *writer, const struct plan *plan)
{
	g_string_append_printf(writer->out, "\nstatic void %s(void)\n{\n", plan->name);
	if (plan->leaves & WIRE_LEAVES_NETWORK)
		g_string_append(writer->out, "\tif (isolate_network())\n\t\treturn;\n");
	if (plan->leaves & WIRE_LEAVES_MOUNTS)
		g_string_append(writer->out, "\tif (isolate_mounts())\n\t\treturn;\n");
	if (plan->leaves & WIRE_LEAVES_RADIOS) {
		snippets_use_pseudo_call(&writer->snippets, "standard_radios");
		g_string_append(writer->out, "\twifi_make_standard_radios();\n");
	}
	writer->worker = plan->step->worker;
	source_write_calls(writer, plan->step->prog);
	if (snippets_has_file(&writer->snippets, "at_end.c"))
		write_pseudo_end(writer);
	g_string_append(writer->out, "}\n");
	if (plan->in_child && writer->spec->blocks)
		g_string_append_printf(
			writer->out,
			"\nstatic void interruptible_%s(void)\n{\n\tstart_waker();\n\t%s();\n}\n",
			plan->name, plan->name);
}

static void write_mapping(GString *out, const char *indent, unsigned offset, const char *placement)
{
	g_string_append_printf(out,
			       "mmap((void *)%#llx, %#x, PROT_READ | PROT_WRITE,\n"
			       "%s\tMAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | %s, -1, 0)",
			       WIRE_DATA_ADDRESS + offset, WIRE_DATA_SIZE - offset, indent,
			       placement);
}

static void write_sleep(struct writer *writer, const char *indent, unsigned ms)
{
	if (!ms)
		return;
	writer_use(writer, SNIPPET_SLEEP);
	g_string_append_printf(writer->out, "%ssleep_ms(%u);\n", indent, ms);
}

/* Queues can be listed only where their file system is mounted, so these go by name. */
static void write_queue_removals(GString *out, const char *indent, const struct prog *prog)
{
	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		if (!(call->syscall->leaves & WIRE_LEAVES_QUEUES))
			continue;
		for (size_t j = 0; j < call->syscall->arg_count; j++) {
			const struct arg *name =
				call->args[j].count ? call->args[j].children : NULL;

			if (!name || name->type->kind != TYPE_BUFFER || !name->data)
				continue;
			g_string_append_printf(out, "%ssyscall(SYS_mq_unlink, ", indent);
			source_append_literal(out, name->data,
					      strnlen((char *)name->data, name->size));
			g_string_append(out, ");\n");
			break;
		}
	}
}

/* It cleans up in the order of the guest's cleanup_run(). */
static void write_step(struct writer *writer, const char *indent, const struct plan *plan)
{
	bool keeps_process = !plan->in_child && plan->followed;

	if (plan->in_child) {
		g_string_append_printf(writer->out, "%sin_child(%s%s);\n", indent,
				       writer->spec->blocks ? "interruptible_" : "", plan->name);
		write_helper_call(writer, indent, SNIPPET_SPAWN, "wait_for_children");
	} else {
		g_string_append_printf(writer->out, "%s%s();\n", indent, plan->name);
	}
	if (keeps_process && plan->leaves & WIRE_LEAVES_SIGNALS)
		write_helper_call(writer, indent, SNIPPET_RESET_SIGNALS, "reset_signals");
	if (writer->snippets.used[SNIPPET_TAP] || keeps_process ||
	    (!plan->in_child && plan->leaves & WIRE_LEAVES_FILES))
		write_closing(writer, indent);
	if (plan->leaves & WIRE_LEAVES_TAP)
		g_string_append_printf(writer->out, "%stap_reset(%u);\n", indent,
				       plan->step->worker);
	write_queue_removals(writer->out, indent, plan->step->prog);
	if (keeps_process && plan->leaves & WIRE_LEAVES_MAPPINGS) {
		g_string_append(writer->out, indent);
		write_mapping(writer->out, indent, WIRE_MAPPING_OFFSET, "MAP_FIXED");
		g_string_append(writer->out, ";\n");
	}
	if (plan->leaves & WIRE_LEAVES_FILES)
		write_helper_call(writer, indent, SNIPPET_FOLDER, "empty_folder");
}

static void write_worker(struct writer *writer, const struct script *script,
			 const struct plan *plans, unsigned worker)
{
	const struct timing *timing = &script->timing;
	const char *indent = timing->repeat_ms ? "\t\t" : "\t";
	bool first = true;

	for (size_t i = 0; i < G_N_ELEMENTS(preparations); i++) {
		if (writer->snippets.used[preparations[i].snippet])
			g_string_append_printf(writer->out, "\t%s();\n", preparations[i].function);
	}
	if (writer->spec->sandbox != WIRE_SANDBOX_ROOT)
		g_string_append_printf(writer->out, "\tif (sandbox_%s())\n\t\t_exit(2);\n",
				       writer->spec->sandbox == WIRE_SANDBOX_USERNS ? "userns"
										    : "nobody");
	if (writer->snippets.used[SNIPPET_WAKER])
		g_string_append(writer->out, "\tstart_waker();\n");
	if (timing->repeat_ms) {
		writer_use(writer, SNIPPET_CLOCK);
		g_string_append_printf(writer->out, "\n\tlong end = now_ms() + %u;\n\tdo {\n",
				       timing->repeat_ms);
	}
	for (const struct plan *plan = plans; plan < plans + script->steps->len; plan++) {
		if (plan->step->worker != worker)
			continue;
		write_sleep(writer, indent, first ? 0 : timing->pause_ms);
		write_step(writer, indent, plan);
		first = false;
	}
	if (timing->repeat_ms) {
		write_sleep(writer, indent, timing->pause_ms);
		g_string_append_printf(
			writer->out, "\t} while (now_ms() < end%s);\n",
			writer->snippets.used[SNIPPET_VERDICT] ? " && !verdict->found" : "");
	}
}

/* Returns the statements that start them. */
static char *write_workers(struct writer *writer, const struct script *script,
			   const struct plan *plans)
{
	GString *starts = g_string_new(NULL);

	for (unsigned worker = 0; worker < script_worker_count(script); worker++) {
		size_t step = 0;

		while (step < script->steps->len && plans[step].step->worker != worker)
			step++;
		if (step == script->steps->len)
			continue;
		g_string_append_printf(writer->out, "\nstatic void worker_%u(void)\n{\n",
				       worker + 1);
		write_worker(writer, script, plans, worker);
		g_string_append(writer->out, "}\n");
		g_string_append_printf(starts, "\tin_child(worker_%u);\n", worker + 1);
	}
	return g_string_free(starts, false);
}

static void write_verdict(struct writer *writer)
{
	g_autofree char *line = g_strconcat(SOURCE_FOUND_PREFIX, writer->spec->title, NULL);

	g_string_append(writer->out, "\tif (verdict->found) {\n\t\tputs(");
	source_append_literal(writer->out, (const uint8_t *)line, strlen(line));
	g_string_append(writer->out, ");\n\t\treturn 1;\n\t}\n");
}

static void write_sweep(struct writer *writer, const char *starts)
{
	g_auto(GStrv) lines = g_strsplit(starts, "\n", 0);

	g_string_append(writer->defines, "static unsigned others; /* allocations that come before "
					 "the one that is to fail */\n");
	g_string_append_printf(writer->out, "\tfor (others = 0; others < %d; others++) {\n",
			       MOST_OTHER_ALLOCATIONS);
	for (char **line = lines; *line && **line; line++)
		g_string_append_printf(writer->out, "\t%s\n", *line);
	write_helper_call(writer, "\t\t", SNIPPET_SPAWN, "wait_for_children");
	g_string_append(writer->out, "\t}\n");
}

static void write_main(struct writer *writer, const struct script *script, const struct plan *plans)
{
	const bool *used = writer->snippets.used;
	GString *out = writer->out;

	/* The top process must be able to give a verdict, and the calls must not give one. */
	if (used[SNIPPET_VERDICT])
		writer_use(writer, SNIPPET_SILENCE);

	bool forks = script_worker_count(script) > 1 || used[SNIPPET_VERDICT] ||
		     writer->spec->sweeps_faults;
	g_autofree char *starts = forks ? write_workers(writer, script, plans) : NULL;

	g_string_append(
		out,
		"\nint main(void)\n{\n"
		"\t/* The heap starts at a random address. If it is in the way, start again. */\n"
		"\tif (");
	write_mapping(out, "\t", 0, "MAP_FIXED_NOREPLACE");
	g_string_append(
		out,
		" == MAP_FAILED)\n"
		"\t\treturn errno == EEXIST ? execl(\"/proc/self/exe\", \"repro\", NULL) : 2;\n");
	if (used[SNIPPET_VERDICT])
		g_string_append(out,
				"\tverdict = mmap(NULL, sizeof(*verdict), PROT_READ | PROT_WRITE,\n"
				"\t\t       MAP_SHARED | MAP_ANONYMOUS, -1, 0);\n");
	if (used[SNIPPET_NETWORK])
		g_string_append(out, "\tset_up_network();\n");
	if (used[SNIPPET_INJECT])
		g_string_append(out, "\tinject_prepare();\n");
	if (used[SNIPPET_LOCKERS])
		g_string_append(out, "\tlockers_create();\n");
	for (unsigned i = 0; used[SNIPPET_TAP] && i < script_worker_count(script); i++)
		g_string_append_printf(out, "\ttap_create(%u);\n", i);
	if (writer->spec->sweeps_faults) {
		write_sweep(writer, starts);
	} else if (forks) {
		g_string_append(out, starts);
		write_helper_call(writer, "\t", SNIPPET_SPAWN, "wait_for_children");
	} else {
		write_worker(writer, script, plans, 0);
	}
	write_sleep(writer, "\t", script->timing.wait_ms);
	if (used[SNIPPET_VERDICT])
		write_verdict(writer);
	g_string_append(out, "\treturn 0;\n}\n");
}

void source_write(const struct script *script, const struct source_spec *spec, GString *out)
{
	g_autoptr(GString) defines = g_string_new(NULL), code = g_string_new(NULL);
	g_autoptr(GString) images = g_string_new(NULL);
	g_autofree struct plan *plans = g_new(struct plan, script->steps->len);
	struct writer writer = { .spec = spec, .defines = defines, .out = code, .images = images };

	writer_use(&writer, SNIPPET_BASE);
	/* A sandbox takes its folder over, so that must not be the user's. */
	if (spec->sandbox != WIRE_SANDBOX_ROOT) {
		writer_use(&writer, SNIPPET_ISOLATE);
		writer_use(&writer, SNIPPET_FOLDER);
	}
	if (spec->blocks) {
		writer_use(&writer, SNIPPET_THREADS);
		writer_use(&writer, SNIPPET_RESTART);
		writer_use(&writer, SNIPPET_WAKER);
		g_string_append_printf(defines,
				       "#define PATIENCE_US %u /* with a blocked call */\n",
				       MAX(script->timing.patience_ms, LEAST_PATIENCE_MS) * 1000);
	}
	for (size_t i = 0; i < script->steps->len; i++)
		plans[i] = plan_step(&writer, script, i);
	for (size_t i = 0; i < script->steps->len; i++)
		write_program(&writer, &plans[i]);
	write_main(&writer, script, plans);

	write_head(&writer, script, out);
	snippets_write(&writer.snippets, defines->str, out);
	g_string_append(out, code->str);
	g_string_append(out, images->str);
}
