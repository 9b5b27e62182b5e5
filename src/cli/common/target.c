#include "cli/common/target.h"

#include "base/failure.h"
#include "crash/symbolise.h"
#include "kernel/fetch.h"
#include "kernel/modules/parameters.h"

#include <stdio.h>

char *target_fetch_kernel(const struct fetch_flavour *flavour, bool again, GError **err)
{
	char *path = again ? NULL : fetch_cached(flavour);

	if (path)
		return path;
	command_say("fetching Debian's %s kernel (about %u MB) into the cache", flavour->name,
		    flavour->megabytes);
	return fetch_download(flavour, err);
}

static char *choose_kernel(const struct target *target, GError **err)
{
	if (target->kernel_path)
		return g_strdup(target->kernel_path);
	return kernel_is_build_folder(".") ? g_get_current_dir()
					   : target_fetch_kernel(&fetch_cloud, false, err);
}

bool target_open_kernel(struct target *target, GError **err)
{
	if (!guest_options_check(&target->options, err))
		return false;
	g_autofree char *path = choose_kernel(target, err);
	if (!path ||
	    !(target->kernel = kernel_open_with(path, target->vmlinux_path, command_say, err)))
		return false;
	g_autofree char *missing = kernel_missing_packages(target->kernel);
	if (missing)
		command_say("%s", missing);
	return true;
}

/* A module with parameters does not wait to be loaded late, so that a wrong value shows at once. */
static GPtrArray *add_optional_modules(const struct target *target, const GPtrArray *named,
				       const GArray *parameters)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);

	for (const char *const *name = target->optional_modules; name && *name; name++)
		g_ptr_array_add(names, (char *)*name);
	for (size_t i = 0; i < parameters->len; i++) {
		char *name = g_array_index(parameters, struct parameter, i).module;

		if (module_is_read(target->kernel, name))
			g_ptr_array_add(names, name);
	}
	return module_add_optional(target->kernel, named, (const char *const *)names->pdata);
}

static void say_unknown(const GArray *parameters, const GPtrArray *modules)
{
	for (size_t i = 0; i < parameters->len; i++) {
		const struct parameter *parameter = &g_array_index(parameters, struct parameter, i);
		const struct module *module = module_find(modules, parameter->module);
		g_autofree char *complaint = module ? parameter_check(parameter, module) : NULL;

		if (complaint)
			command_say("--append: %s", complaint);
	}
}

void target_add_names(GPtrArray *names, GHashTable *set)
{
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)g_strcmp0);

	for (const GList *name = sorted; name; name = name->next)
		g_ptr_array_add(names, name->data);
}

static char **name_modules(const struct target *target)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (char **typed = target->module_names; typed && *typed; typed++) {
		const struct module *module = module_find_typed(target->modules, *typed);

		if (module)
			g_strv_builder_add(names, module->name);
	}
	return g_strv_builder_end(names);
}

static unsigned checks_asked_for(const struct target *target)
{
	const struct guest_options *options = &target->options;

	if (options->checks == CHECKS_NONE)
		return 0;
	if (options->checks == CHECKS_ALL ||
	    (target->prefers_every_check && !guest_option_is_given(options, "checks")))
		return WIRE_EVERY_CHECK;
	return WIRE_CHECK_HEAP | options->named_checks;
}

static bool choose_checks(struct target *target, GError **err)
{
	struct guest_options *options = &target->options;
	struct chosen_code *chosen = &target->chosen;

	if (target->has_stored_choice && !guest_option_is_given(options, "checks"))
		return true;
	chosen->modules = chosen->modules ?: name_modules(target);

	const bool has_code =
		*chosen->modules || chosen->focus || (chosen->functions && *chosen->functions);
	if (!has_code && options->named_checks)
		return fail(err, FAILURE_INPUT,
			    "--checks %s needs code to check; choose that with --driver, --module "
			    "or --focus",
			    check_names[g_bit_nth_lsf(options->named_checks, -1)]);
	chosen->checks = has_code ? checks_asked_for(target) : 0;
	chosen->needed = (chosen->needed | options->named_checks) & chosen->checks;
	if (chosen->checks & WIRE_CHECK_RACES && !guest_option_is_given(options, "cpus"))
		options->cpus = MAX(options->cpus, 2);
	return true;
}

bool target_open(struct target *target, GError **err)
{
	if (!target->kernel && !target_open_kernel(target, err))
		return false;
	g_autoptr(GPtrArray) named =
		module_resolve(target->kernel, (const char *const *)target->module_names, err);
	if (!named)
		return false;
	g_autofree char *arguments = guest_options_chosen_arguments(&target->options);
	g_autoptr(GArray) parameters = parameters_parse(arguments);
	target->modules = add_optional_modules(target, named, parameters);
	say_unknown(parameters, target->modules);
	if (!choose_checks(target, err))
		return false;

	struct machine_spec spec = { target->kernel, target->modules, &target->options,
				     &target->stop, &target->chosen };
	target->machine = machine_new(&spec, err);
	return target->machine;
}

void target_say_notes(const struct target *target)
{
	for (char *note; (note = machine_take_note(target->machine)); g_free(note))
		command_say("%s", note);
}

bool target_settle(const struct target *target, GError **err)
{
	bool settled = machine_settle(target->machine, err);

	target_say_notes(target);
	return settled;
}

void target_print_report(const struct target *target, const struct report *report)
{
	g_autofree char *text = symbolise_report(report->text, target->kernel, target->modules);

	printf("crash: %s\n\n%s", report->title, text);
}

void target_clear(struct target *target)
{
	machine_free(target->machine);
	g_clear_pointer(&target->modules, g_ptr_array_unref);
	kernel_free(target->kernel);
	g_strfreev(target->module_names);
	chosen_code_clear(&target->chosen);
	guest_options_clear(&target->options);
}
