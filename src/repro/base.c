#include "repro/base.h"

#include "base/failure.h"
#include "crash/folder/folder.h"
#include "repro/guests.h"
#include "repro/recheck.h"
#include "repro/setup/attachments.h"
#include "repro/setup/modules.h"
#include "repro/trials.h"

#define add_note(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

struct base {
	const struct machine *tested;
	const struct kernel *kernel;
	struct kernel *own_kernel; /* NULL if it is the tested one */
	GPtrArray *files;          /* the modules that were given */

	GPtrArray *modules;
	struct guest_options options; /* its lists are those of the tested machine */
	struct machine *machine;
	GError *failure;
};
typedef struct base Base;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Base, base_free)

static bool check_files(const struct base *base, GError **err)
{
	for (size_t i = 0; i < base->files->len; i++) {
		const struct module *file = base->files->pdata[i];

		if (!module_find(machine_spec(base->tested)->modules, file->name))
			return fail(err, FAILURE_INPUT,
				    "%s is the module %s, which this run does not load; give the "
				    "changed build of it with --module",
				    file->path, file->name);
		if (module_find(base->files, file->name) != file)
			return fail(err, FAILURE_INPUT, "give only one file for the module %s",
				    file->name);
	}
	return true;
}

struct base *base_open(char *const *paths, const struct machine *tested, progress_printer *progress,
		       GError **err)
{
	g_autoptr(Base) base = g_new0(struct base, 1);
	g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, true);
	const char *kernel = NULL;

	for (; *paths; paths++) {
		if (module_is_file_name(*paths))
			g_ptr_array_add(files, *paths);
		else if (kernel)
			return fail_null(err, FAILURE_INPUT,
					 "give only one kernel, and not both %s and %s", kernel,
					 *paths);
		else
			kernel = *paths;
	}
	if (kernel && !(base->own_kernel = kernel_open_with(kernel, NULL, progress, err)))
		return NULL;
	base->tested = tested;
	base->kernel = base->own_kernel ?: machine_spec(tested)->kernel;
	base->files = module_read_files((const char *const *)files->pdata, err);
	return base->files && check_files(base, err) ? g_steal_pointer(&base) : NULL;
}

void base_free(struct base *base)
{
	if (!base)
		return;
	machine_free(base->machine);
	g_clear_pointer(&base->modules, g_ptr_array_unref);
	g_clear_pointer(&base->files, g_ptr_array_unref);
	kernel_free(base->own_kernel);
	g_clear_error(&base->failure);
	g_free(base);
}

/* @module is NULL for the kernel. */
static bool is_patched(const GArray *changes, const char *module)
{
	for (size_t i = 0; changes && i < changes->len; i++) {
		const struct changed_line *line = &g_array_index(changes, struct changed_line, i);

		if (line->path && line->is_applied && !g_strcmp0(line->module, module))
			return true;
	}
	return false;
}

/* The file or the name that the base loads in place of @module; or NULL. */
static const char *counterpart_of(const struct base *base, const struct module *module,
				  const GArray *changes, GPtrArray *notes)
{
	const struct module *file = module_find(base->files, module->name);

	if (file)
		return file->path;
	if (module_look_up(base->kernel, module->name))
		return module->name;
	if (!module->from_user)
		return NULL;
	if (is_patched(changes, module->name)) {
		add_note(notes,
			 "the patch changes %s, so the base goes without it, and its crashes fail "
			 "the run; give its build from before the patch with --base FILE.ko",
			 module->path);
		return NULL;
	}
	add_note(notes,
		 "the base loads the same %s; if you changed that module, give its earlier build "
		 "with --base FILE.ko",
		 module->path);
	return module->path;
}

static bool choose_modules(struct base *base, const GArray *changes, GPtrArray *notes, GError **err)
{
	const GPtrArray *tested = machine_spec(base->tested)->modules;
	g_autoptr(GPtrArray) needed = g_ptr_array_new_null_terminated(1, NULL, true);
	g_autoptr(GPtrArray) optional = g_ptr_array_new_null_terminated(1, NULL, true);

	for (size_t i = 0; i < tested->len; i++) {
		const struct module *module = tested->pdata[i];
		const char *wanted = counterpart_of(base, module, changes, notes);

		if (wanted)
			g_ptr_array_add(module->is_optional && wanted == module->name ? optional
										      : needed,
					(char *)wanted);
	}
	g_autoptr(GPtrArray) named =
		module_resolve(base->kernel, (const char *const *)needed->pdata, err);

	if (named)
		base->modules = module_add_optional(base->kernel, named,
						    (const char *const *)optional->pdata);
	return named;
}

/* It would excuse every crash that the patch brings. */
static bool check_unpatched(const struct base *base, const GArray *changes, GError **err)
{
	const struct machine_spec *tested = machine_spec(base->tested);

	if (is_patched(changes, NULL) && g_str_equal(base->kernel->digest, tested->kernel->digest))
		return fail(err, FAILURE_INPUT,
			    "its kernel is the one that has the patch; give a build from before "
			    "the patch with --base");
	for (size_t i = 0; i < base->modules->len; i++) {
		const struct module *module = base->modules->pdata[i];
		const struct module *changed = module_find(tested->modules, module->name);

		if (changed && is_patched(changes, module->name) &&
		    g_bytes_equal(module->bytes, changed->bytes))
			return fail(err, FAILURE_INPUT,
				    "its module %s is the one that has the patch; give a build "
				    "from before the patch with --base FILE.ko",
				    module->name);
	}
	return true;
}

static bool check_usable(const struct base *base, GError **err)
{
	if (base->failure)
		g_propagate_error(err, g_error_copy(base->failure));
	return !base->failure;
}

bool base_plan(struct base *base, const GArray *changes, GPtrArray *notes, GError **err)
{
	const struct machine_spec *tested = machine_spec(base->tested);

	base->options = *tested->options;
	base->options.coverage = COVERAGE_NONE;
	base->options.accel = machine_facts(base->tested)->accel;
	if (choose_modules(base, changes, notes, &base->failure) &&
	    check_unpatched(base, changes, &base->failure))
		base->machine =
			machine_new(&(struct machine_spec){ base->kernel, base->modules,
							    &base->options, tested->stop,
							    &machine_facts(base->tested)->chosen },
				    &base->failure);
	if (base->machine &&
	    g_str_equal(machine_facts(base->machine)->digest, machine_facts(base->tested)->digest))
		add_note(notes, "the base is the same kernel with the same modules, so it will "
				"have every crash");
	return check_usable(base, err);
}

bool base_boot(struct base *base, GError **err)
{
	if (base->machine && machine_settle(base->machine, &base->failure))
		machine_drop_first(base->machine);
	return check_usable(base, err);
}

static bool has_crash_at_load(const struct base *base, struct trials *trials)
{
	size_t index = 0;

	for (const struct report *report; (report = modules_load_report(base->machine, &index));)
		if (trials_judge(trials, &(struct outcome){ GUEST_REPORTED,
							    .report = (struct report *)report }))
			return true;
	return false;
}

static bool run_reproducer(const struct recheck *check, struct machine *machine,
			   struct trials *trials, bool *has_crash, GError **err)
{
	for (unsigned run = 0; run < recheck_runs(check) && !*has_crash; run++) {
		g_auto(Outcome) outcome = { 0 };

		if (!recheck_run(check, machine, NULL, &outcome, err))
			return false;
		*has_crash = trials_judge(trials, &outcome);
	}
	return true;
}

bool base_try(struct base *base, const struct catalog *catalog, const char *folder,
	      struct base_verdict *verdict, GError **err)
{
	g_autoptr(Catalog) own = attachments_load_learned(folder, base->options.arch);
	g_auto(Recheck) check = { 0 };
	g_autoptr(ReproGuests) guests = NULL;

	if (!check_usable(base, err) || !recheck_read(&check, folder, false, err))
		return false;
	g_autofree char *title_today = crash_folder_current_title(folder);
	g_auto(Trials) trials = { .title = check.title, .title_today = title_today };

	if (crash_folder_came_at_load(folder))
		verdict->has_crash = has_crash_at_load(base, &trials);
	else if (!check.reproduced)
		return fail(err, FAILURE_CANNOT_RUN, "it has no reproducer");
	else if (!recheck_read_script(&check, own ?: catalog, err) ||
		 !(guests = repro_guests_new(base->machine, folder, check.report, NULL, err)) ||
		 !run_reproducer(&check, repro_guests_machine(guests), &trials, &verdict->has_crash,
				 err))
		return false;
	if (verdict->has_crash)
		return true;
	verdict->other_title = trials.others ? g_strdup(trials.others->pdata[0]) : NULL;
	return verdict->other_title ||
	       recheck_could_show(&check, guests ? repro_guests_machine(guests) : base->machine,
				  err);
}
