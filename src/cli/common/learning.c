#include "cli/common/learning.h"

#include "focus/files.h"
#include "kernel/modules/built_in.h"

#define LOOK_EVERY_NS 50000000L

struct task {
	struct learner *learner;
	const GPtrArray *programs;
	int64_t deadline;
	GError *error;
	int is_over;
};

/* A module's file may have any name. */
static char *name_of(const char *driver, GError **err)
{
	if (files_is_source(driver)) {
		g_autofree char *file = g_path_get_basename(driver);

		return g_strdelimit(g_strndup(file, strcspn(file, ".")), "-", '_');
	}
	if (!strchr(driver, '/') && !module_is_file_name(driver))
		return module_name_of_file(driver);

	g_autoptr(GPtrArray) files = module_read_files((const char *[]){ driver, NULL }, err);
	return files ? g_strdup(((const struct module *)files->pdata[0])->name) : NULL;
}

bool learning_find_code(struct learning *learning, struct target *target, GError **err)
{
	g_autoptr(GStrvBuilder) loaded = g_strv_builder_new(), modules = g_strv_builder_new();
	g_autoptr(GStrvBuilder) built_in = g_strv_builder_new();

	if (!target_open_kernel(target, err))
		return false;
	if (target->module_names)
		g_strv_builder_addv(loaded, (const char **)target->module_names);
	for (char **driver = learning->drivers; *driver; driver++) {
		g_autofree char *name = name_of(*driver, err);
		const bool is_name = name && !strchr(*driver, '/') && !module_is_file_name(*driver);
		g_auto(GStrv) code = NULL;

		if (!name)
			return false;
		if (files_is_source(*driver)) {
			g_strv_builder_add(built_in, *driver);
		} else if (!is_name || g_strcmp0(module_look_up(target->kernel, name), "")) {
			g_strv_builder_add(loaded, *driver);
			g_strv_builder_add(modules, name);
		} else if ((code = built_in_find_code(target->kernel, name, err))) {
			g_strv_builder_addv(built_in, (const char **)code);
		} else {
			return false;
		}
		learning->name = learning->name ?: g_steal_pointer(&name);
	}
	g_strfreev(target->module_names);
	target->module_names = g_strv_builder_end(loaded);
	learning->modules = g_strv_builder_end(modules);
	learning->built_in = g_strv_builder_end(built_in);
	return (learning->code = learning_focus(learning, NULL, err));
}

/* With weights, since the code that checks a driver's arguments is often not its own. */
struct focus *learning_focus(const struct learning *learning, char *const *options, GError **err)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(1, g_free, true);
	struct focus *focus = NULL;

	for (char *const *option = options; option && *option; option++)
		g_ptr_array_add(all, g_strdup(*option));

	/* What the user singles out in a driver counts for more than the rest of it. */
	const unsigned weight = all->len ? FOCUS_USUAL_WEIGHT / 3 : FOCUS_USUAL_WEIGHT;
	for (char **code = learning->built_in; *code; code++)
		g_ptr_array_add(all, g_strdup_printf("%s:%u", *code, weight));
	if (all->len && !(focus = focus_parse((const char *const *)all->pdata, err)))
		return NULL;
	for (char **module = learning->modules; *module; module++)
		focus_add_module(&focus, *module, weight);
	return focus;
}

static void say(const char *message, void *data G_GNUC_UNUSED)
{
	command_say("%s", message);
}

void learning_begin(struct learning *learning, struct target *target, const struct calls *calls,
		    struct learner_spec spec, const struct catalog *earlier)
{
	spec.name = learning->name;
	spec.machine = target->machine;
	spec.code = learning->code;
	spec.modules = (const char *const *)learning->modules;
	spec.base = calls->catalog;
	spec.has_builtin = !calls->no_builtin;
	spec.paths = (const char *const *)calls->paths;
	spec.say = say;
	learning->learner = learner_new(&spec, earlier);
}

static void *learn(void *data)
{
	struct task *task = data;

	learner_learn(task->learner, task->programs, task->deadline, &task->error);
	g_atomic_int_set(&task->is_over, 1);
	return NULL;
}

bool learning_run(struct learning *learning, struct target *target, const sigset_t *signals,
		  const GPtrArray *programs, int64_t deadline, GError **err)
{
	struct task task = { learning->learner, programs, deadline, NULL, 0 };
	GThread *thread = g_thread_new("learn", learn, &task);

	while (!g_atomic_int_get(&task.is_over)) {
		if (sigtimedwait(signals, NULL, &(struct timespec){ 0, LOOK_EVERY_NS }) >= 0)
			g_atomic_int_set(&target->stop, 1);
		target_say_notes(target);
	}
	g_thread_join(thread);
	if (!task.error)
		return true;
	g_propagate_error(err, task.error);
	return false;
}

void learning_clear(struct learning *learning)
{
	learner_free(learning->learner);
	focus_free(learning->code);
	g_strfreev(learning->built_in);
	g_strfreev(learning->modules);
	g_free(learning->name);
	g_strfreev(learning->drivers);
}
