#include "fuzz/learn/learner.h"

#include "base/failure.h"
#include "base/text/plural.h"
#include "fuzz/learn/discover/commands.h"
#include "fuzz/learn/discover/families.h"
#include "fuzz/learn/discover/files.h"
#include "fuzz/learn/discover/keywords.h"
#include "fuzz/learn/discover/transfers.h"
#include "fuzz/learn/infer/handles.h"
#include "fuzz/learn/infer/pointers.h"
#include "fuzz/learn/infer/results.h"
#include "fuzz/learn/infer/values.h"
#include "fuzz/learn/model/description.h"
#include "fuzz/learn/trials/examples.h"
#include "fuzz/learn/trials/findings.h"
#include "fuzz/signal_set.h"
#include "prog/import/convert.h"
#include "repro/setup/modules.h"

#define EXAMINE_US (2 * G_TIME_SPAN_SECOND)     /* in each round, */
#define SEARCH_US (G_TIME_SPAN_SECOND / 2)      /* and then this */
#define QUIET_ROUNDS 4                          /* in a row, after which nothing more is expected */
#define GUEST_LIFE_US (15 * G_TIME_SPAN_SECOND) /* what programs leave behind misleads trials */
#define PROGRAMS_AT_ONCE 32
#define GRACE_US (2 * G_TIME_SPAN_SECOND) /* past the deadline, to finish a trial */
#define MAX_SEARCHES 10 /* for values, in examples of one operation that are not its best */
#define MAX_CRASHES 4   /* of one operation, after which it gets no more trials */

struct learner {
	struct session session;
	struct c_structs *structs; /* read at first use */
	bool has_discovered;
};

static void seek_pointers(struct session *session, const struct example *example)
{
	pointers_infer(session, session_operation(session, example->prog), example);
}

struct learner *learner_new(const struct learner_spec *spec, const struct catalog *earlier)
{
	struct learner *learner = g_new0(struct learner, 1);

	learner->session = (struct session){
		.spec = *spec,
		.model = model_new(spec->name, spec->base,
				   machine_spec(spec->machine)->options->arch),
		.rng = { spec->random_seed },
		.progress = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.examples = g_ptr_array_new_with_free_func(example_free),
		.waiting = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free),
		.signal = g_hash_table_new(signal_hash, NULL),
		.on_fault = seek_pointers,
		.owners = g_hash_table_new(g_str_hash, g_str_equal),
		.openings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)prog_free),
		.nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.swept = g_hash_table_new(NULL, NULL),
		.any_file_commands = g_hash_table_new(NULL, NULL),
		.read_functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.producers = g_array_new(false, false, sizeof(struct producer)),
		.old_catalogs = g_ptr_array_new_with_free_func((GDestroyNotify)catalog_free),
		.costs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
	for (const char *const *name = spec->modules; *name; name++)
		model_add_string(learner->session.model, learner->session.model->modules, *name);
	if (earlier)
		description_read(learner->session.model, earlier);
	return learner;
}

void learner_free(struct learner *learner)
{
	if (!learner)
		return;

	struct session *session = &learner->session;
	trials_end_guest(session);
	g_ptr_array_unref(session->old_catalogs);
	g_hash_table_unref(session->costs);
	g_array_unref(session->producers);
	g_hash_table_unref(session->any_file_commands);
	g_hash_table_unref(session->read_functions);
	g_hash_table_unref(session->swept);
	g_hash_table_unref(session->nodes);
	g_hash_table_unref(session->openings);
	g_hash_table_unref(session->owners);
	g_hash_table_unref(session->signal);
	g_ptr_array_unref(session->waiting);
	g_ptr_array_unref(session->examples);
	g_hash_table_unref(session->progress);
	g_free(session->operations);
	catalog_free(session->catalog);
	g_free(session->text);
	g_clear_error(&session->failure);
	model_free(session->model);
	c_structs_free(learner->structs);
	driver_code_free(session->code);
	g_free(learner);
}

static void find_operations(struct session *session)
{
	g_free(session->operations);
	session->operations = g_new0(struct operation *, catalog_syscall_count(session->catalog));
	for (size_t i = 0; i < session->model->operations->len; i++) {
		struct operation *operation = session->model->operations->pdata[i];
		const struct syscall *syscall =
			program_syscall(session, operation_call_name(operation), operation->name);

		session->operations[syscall->index] = operation;
		session_progress(session, operation)->syscall = syscall;
	}
}

static void add_trial(const struct session *session, const struct prog *prog, GPtrArray *jobs)
{
	struct prog *converted = prog_convert(prog, session->catalog);

	if (converted)
		g_ptr_array_add(jobs, trial_new(converted));
}

static void convert_openings(struct session *session)
{
	GHashTableIter each;
	void *prog;

	for (g_hash_table_iter_init(&each, session->openings);
	     g_hash_table_iter_next(&each, NULL, &prog);)
		g_hash_table_iter_replace(&each, prog_convert(prog, session->catalog));
}

/* Compiles the description, and tries again each operation whose shape has changed. */
static bool compile(struct session *session)
{
	const struct learner_spec *spec = &session->spec;
	g_autofree char *text = description_print(session->model, true);
	g_autoptr(GPtrArray) jobs = trials_new();

	if (session_is_cut_off(session) || (session->model->changes == session->compiled_changes &&
					    !g_strcmp0(text, session->text)))
		return !session_is_cut_off(session);

	struct catalog *catalog = catalog_load_with(
		session->model->arch, spec->has_builtin, spec->paths,
		&(struct catalog_source){ "the learned description", text }, &session->failure);
	if (!catalog)
		return false;

	g_ptr_array_add(session->old_catalogs, session->catalog);
	g_free(session->text);
	session->text = g_steal_pointer(&text);
	session->catalog = catalog;
	session->compiled_changes = session->model->changes;
	find_operations(session);
	convert_openings(session);
	examples_convert(session, jobs);
	for (size_t i = 0; i < session->waiting->len && !session_is_over(session); i++)
		add_trial(session, session->waiting->pdata[i], jobs);
	g_ptr_array_set_size(session->waiting, 0);
	for (size_t i = 0; i < session->model->operations->len; i++) {
		struct operation *operation = session->model->operations->pdata[i];
		struct prog *prog = operation->has_changed && !session_is_over(session)
					    ? program_open_device(session, operation->device)
					    : NULL;

		operation->has_changed = false;
		if (!prog)
			continue;
		program_add(prog, session_progress(session, operation)->syscall);
		g_ptr_array_add(jobs, trial_new(prog));
	}
	examples_try(session, jobs);
	return true;
}

/* The first @count devices are in the session's catalog. One that does not open yet may later. */
static void sweep_devices(struct session *session, size_t count)
{
	for (size_t i = 0; i < count && !session_is_cut_off(session); i++) {
		struct device *device = session->model->devices->pdata[i];
		struct prog *prog = g_hash_table_contains(session->swept, device)
					    ? NULL
					    : program_open_device(session, device);
		g_autoptr(Job) job = prog ? trial_run(session, trial_new(prog)) : NULL;

		if (!job || !job->finished || trial_last_reply(session, job).error)
			continue;
		g_hash_table_add(session->swept, device);
		transfers_discover(session, device, job->prog);
		commands_discover(session, device, job->prog);
	}
}

static void examine(struct session *session, struct example *example)
{
	struct operation *operation = session_operation(session, example->prog);
	struct progress *progress = operation ? session_progress(session, operation) : NULL;

	if (operation &&
	    (operation->has_changed ||
	     (progress->examinations && trials_are_slowed_by(session, progress->syscall))))
		return;
	example->is_examined = true;
	if (operation && trials_count_crashes(session, progress->syscall) >= MAX_CRASHES)
		return;
	commands_discover_in(session, example);
	if (!example->error && (!operation || example == progress->best))
		files_discover_after(session, example);
	if (operation)
		pointers_infer(session, operation, example);
	if (operation && !operation->has_changed && !example->error)
		results_infer(session, operation, example);
	if (operation && !operation->has_changed)
		values_infer(session, operation, example);
	if (operation && !operation->has_changed && example == progress->best)
		commands_discover_beside(session, example);
	if (operation && !operation->has_changed &&
	    (progress->examinations++ < MAX_SEARCHES || example == progress->best))
		values_search(session, operation, example);
}

static bool is_best(const struct session *session, const struct example *example)
{
	const struct operation *operation = session_operation(session, example->prog);

	return operation && session_progress(session, operation)->best == example;
}

/* The best example of each operation goes first. Returns whether there was any of those. */
static bool examine_some(struct session *session)
{
	const int64_t end = g_get_monotonic_time() + EXAMINE_US;
	bool had_best = false;

	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < session->examples->len && !session_is_over(session) &&
				   g_get_monotonic_time() < end;
		     i++) {
			struct example *example = session->examples->pdata[i];

			if (example->is_examined || (!pass && !is_best(session, example)))
				continue;
			examine(session, example);
			had_best |= !pass && example->is_examined;
		}
	}
	return had_best;
}

/* Returns whether it found anything to go on with. */
static bool run_round(struct session *session)
{
	const unsigned changes = session->model->changes;

	if (g_get_monotonic_time() > session->guest_started_at + GUEST_LIFE_US)
		trials_end_guest(session);
	sweep_devices(session, session->model->devices->len);

	bool is_busy = handles_infer(session);
	is_busy |= examine_some(session);
	is_busy |= session->model->changes != changes;
	if (compile(session))
		examples_search(session, is_busy ? SEARCH_US / 2 : SEARCH_US);
	return is_busy;
}

static bool find_code(struct session *session)
{
	const struct machine_spec *machine = machine_spec(session->spec.machine);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	if (!machine_settle(session->spec.machine, &session->failure))
		return false;

	const struct machine_facts *facts = machine_facts(session->spec.machine);
	if (facts->coverage == COVERAGE_NONE)
		return fail(&session->failure, FAILURE_INPUT,
			    "--driver learns by coverage; leave out --coverage none");
	if (!focus_resolve(session->spec.code, machine->kernel, machine->modules, facts->textmap,
			   notes, &session->failure))
		return false;
	session->code = driver_code_new(session->spec.machine, session->spec.code);
	return true;
}

static void fail_without_entry_point(struct session *session)
{
	const char *name = session->model->name;

	if (session->unusable_node)
		g_set_error(&session->failure, FAILURE, FAILURE_CANNOT_RUN,
			    "%s made only %s. trapline does not open that by itself, since it can "
			    "stop the guest or forge a report. To fuzz it all the same, describe "
			    "it, and use --module and --catalog",
			    name, session->unusable_node);
	else
		g_set_error(&session->failure, FAILURE, FAILURE_CANNOT_RUN,
			    "%s made no device node, file or generic netlink family that runs its "
			    "code. If it binds to hardware, give the guest that with --qemu-args, "
			    "as in --qemu-args '-device NAME'. If it needs a parameter, give that "
			    "with --append %s.NAME=VALUE",
			    name, name);
}

static void discover(struct session *session)
{
	if (!find_code(session) || !compile(session))
		return;
	files_discover(session);
	families_discover(session);
	commands_discover_common(session);
	if (!model_has_entry_point(session->model) && !session_is_cut_off(session))
		fail_without_entry_point(session);
	if (compile(session))
		sweep_devices(session, session->model->devices->len);
	/* The commands that were tried may have made or destroyed devices. */
	trials_end_guest(session);
	compile(session);
}

/* The newest first, and for half of the time at most, so that some is left to examine them. */
static void try_programs(struct session *session, const GPtrArray *programs)
{
	const int64_t end = g_get_monotonic_time() / 2 + session->deadline / 2;

	for (size_t i = programs ? programs->len : 0;
	     i && g_get_monotonic_time() < end && !session_is_cut_off(session);) {
		g_autoptr(GPtrArray) jobs = trials_new();

		while (i && jobs->len < PROGRAMS_AT_ONCE)
			add_trial(session, programs->pdata[--i], jobs);
		examples_try(session, jobs);
	}
}

static void name_fields(struct learner *learner)
{
	const struct learner_spec *spec = &learner->session.spec;
	const struct machine_spec *machine = machine_spec(spec->machine);

	if (!learner->structs)
		learner->structs = c_structs_new(machine->kernel, machine->modules, spec->modules);
	model_name_fields(learner->session.model, learner->structs);
}

bool learner_learn(struct learner *learner, const GPtrArray *programs, int64_t deadline,
		   GError **err)
{
	struct session *session = &learner->session;

	session->deadline = deadline;
	session->cutoff = G_MAXINT64;
	if (!learner->has_discovered)
		discover(session);
	session->cutoff = MAX(deadline, g_get_monotonic_time()) + GRACE_US;
	if (!learner->has_discovered && (session->spec.is_alone || session->failure) &&
	    modules_load_report(session->spec.machine, &(size_t){ 0 }))
		findings_record(session, NULL);
	learner->has_discovered = true;
	try_programs(session, programs);
	for (unsigned quiet = 0; quiet < QUIET_ROUNDS && !session_is_over(session);)
		quiet = run_round(session) ? 0 : quiet + 1;
	session->deadline = 0;
	session->cutoff = g_get_monotonic_time() + GRACE_US;
	if (compile(session))
		examples_name_operations(session);
	name_fields(learner);
	session->cutoff = G_MAXINT64;
	compile(session);
	trials_settle(session);
	if (session->failure)
		g_propagate_error(err, g_error_copy(session->failure));
	return !session->failure;
}

char *learner_description(const struct learner *learner)
{
	return description_print(learner->session.model, false);
}

static void add_count(GString *text, unsigned count, const char *what)
{
	if (count)
		g_string_append_printf(text, "%s%u %s%s", text->len ? ", " : "", count, what,
				       plural(count));
}

char *learner_summary(const struct learner *learner)
{
	const struct model *model = learner->session.model;
	GString *text = g_string_new(NULL);

	add_count(text, model->devices->len, "device");
	add_count(text, model->operations->len, "command");
	add_count(text, model->handles->len, "handle");
	add_count(text, model->readable->len, "readable file");
	add_count(text, model->writable->len, "setting");
	add_count(text, model->folders->len, "configfs folder");
	if (model->netlink->len)
		g_string_append_printf(text, "%sgeneric netlink", text->len ? ", " : "");
	for (size_t i = 0; i < model->devices->len; i++) {
		const struct device *device = model->devices->pdata[i];

		if (!g_str_equal(device->fd.parent, model->any_fd.name))
			g_string_append_printf(text, "; %s takes the catalog's calls for %s",
					       device->paths->len ? (char *)device->paths->pdata[0]
								  : device->name,
					       device->fd.parent);
	}
	return g_string_free(text, false);
}

void learner_add_seeds(const struct learner *learner, const struct catalog *catalog,
		       GPtrArray *seeds)
{
	const GPtrArray *examples = learner->session.examples;

	for (size_t i = 0; i < examples->len; i++) {
		struct prog *prog =
			prog_convert(((struct example *)examples->pdata[i])->prog, catalog);

		if (prog)
			g_ptr_array_add(seeds, prog);
	}
	keywords_add_seeds(learner->session.model, catalog, seeds);
}

uint64_t learner_crashes(const struct learner *learner)
{
	return learner->session.crashes;
}
