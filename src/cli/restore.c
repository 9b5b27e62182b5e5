/* The other way of cli/attachments.h: from a crash folder back to options. */
#include "base/failure.h"
#include "base/textfile.h"
#include "cli/attachments.h"
#include "crash/folder/folder.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_FILE (1 << 20)

/*
 * A folder may come by mail, and many of QEMU's options and properties read, write or run a file of
 * ours. So does a word that follows no option: it is a disk. VMX and SVM reach our own kernel.
 */
#define PROPERTY "(id|bus|addr|port|chassis|multifunction|usb|kernel-irqchip|intremap)=[\\w.-]+"
#define HARMLESS                                                                                   \
	"^(-usb|--?(device|cpu|machine|M) \\w[\\w.-]*(,((?!\\+(vmx|svm)\\b)[+-][\\w.-]+|" PROPERTY \
	"))*)\\z"

static bool is_strings(const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			return false;
	return json_is_array(list);
}

static char **words_of(const json_t *list)
{
	char **words = g_new0(char *, json_array_size(list) + 1);

	for (size_t i = 0; i < json_array_size(list); i++)
		words[i] = g_strdup(json_string_value(json_array_get(list, i)));
	return words;
}

static bool restore_qemu_args(const json_t *list, struct guest_options *options, GError **err)
{
	if (options->qemu_args)
		return true;
	options->qemu_args = words_of(list);
	for (char **word = options->qemu_args; *word; word++) {
		bool alone = g_str_equal(*word, "-usb") || !word[1];
		g_autofree char *option =
			alone ? g_strdup(*word) : g_strjoin(" ", *word, word[1], NULL);

		if (!g_regex_match_simple(HARMLESS, option, 0, 0))
			return fail(err, FAILURE_INPUT,
				    "QEMU's \"%s\" could reach this machine; if you trust the "
				    "folder, give its qemu_args with --qemu-args",
				    option);
		word += !alone;
	}
	return true;
}

/* A file that is missing is left to its reader, who can say more. */
static bool check_inside(const char *folder, const char *name, GError **err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *real = realpath(path, NULL), *top = realpath(folder, NULL);
	g_autofree char *prefix = g_strconcat(top, "/", NULL);

	return (!g_path_is_absolute(name) && !strstr(name, "../") &&
		(!real || g_str_has_prefix(real, prefix))) ||
	       fail(err, FAILURE_INPUT, "\"%s\" leads outside the folder", name);
}

/* A module goes by its own name, whatever its file is called. */
static char *name_of(const char *path)
{
	g_autoptr(GPtrArray) modules =
		strstr(path, ".ko") ? module_read_files((const char *[]){ path, NULL }, NULL)
				    : NULL;

	if (modules && modules->len)
		return g_strdup(((const struct module *)modules->pdata[0])->name);
	return module_name_of_file(path);
}

/* The index of the one in @given that has the name of @entry, or -1. */
static int find_override(const GPtrArray *given, const char *entry)
{
	g_autofree char *name = name_of(entry);

	for (size_t i = 0; i < given->len; i++) {
		g_autofree char *other = name_of(given->pdata[i]);

		if (g_str_equal(name, other))
			return i;
	}
	return -1;
}

/* The folder's files, each replaced by one of *@paths with its name, and then the rest of those. */
static bool restore_paths(const char *folder, const json_t *list, bool takes_names, char ***paths,
			  GError **err)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	for (char **path = *paths; path && *path; path++)
		g_ptr_array_add(given, *path);
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *entry = json_string_value(json_array_get(list, i));
		g_autofree char *path = g_build_filename(folder, entry, NULL);
		bool is_name = takes_names && !strpbrk(entry, "/.");

		if (!is_name && !check_inside(folder, entry, err))
			return false;
		int override = find_override(given, path);
		if (override >= 0)
			g_strv_builder_add(all, g_ptr_array_steal_index(given, override));
		else
			g_strv_builder_add(all, is_name ? entry : path);
	}
	for (size_t i = 0; i < given->len; i++)
		g_strv_builder_add(all, given->pdata[i]);
	g_strfreev(*paths);
	*paths = g_strv_builder_end(all);
	return true;
}

/* Through the option's own reader, and so within its limits. */
static bool restore_setting(const struct flag *flag, const json_t *value, GError **err)
{
	g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
						      : json_dumps(value, JSON_ENCODE_ANY);

	if (flag->read(flag, text ?: "", err))
		return true;
	g_prefix_error(err, "%s: ", flag->name);
	return false;
}

static bool restore_options(const json_t *setup, struct target *target, GError **err)
{
	static const char *const keys[][2] = {
		{ "cpus", "cpus" },     { "memory", "memory_mib" }, { "children", "children" },
		{ "checks", "checks" }, { "taint", "taint" },       { "sandbox", "sandbox" },
	};
	const struct flag flags[] = { TARGET_FLAGS(*target) };
	const struct guest_options *options = &target->options;
	const bool given[] = { options->cpus,       options->memory_mib,
			       options->workers,    options->checks != TARGET_NO_CHECKS,
			       target->taint_names, options->sandbox != TARGET_NO_SANDBOX };

	for (const struct flag *flag = flags; flag < flags + G_N_ELEMENTS(flags); flag++)
		for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
			if (!given[i] && g_str_equal(flag->name, keys[i][0]) &&
			    !restore_setting(flag, json_object_get(setup, keys[i][1]), err))
				return false;
	if (!options->append)
		target->options.append = words_of(json_object_get(setup, "append"));
	return restore_qemu_args(json_object_get(setup, "qemu_args"), &target->options, err);
}

static char *text_of(const json_t *setup, const char *key)
{
	return g_strdup(json_string_value(json_object_get(setup, key)));
}

void found_on_clear(struct found_on *found_on)
{
	g_free(found_on->release);
	g_free(found_on->vmlinux);
	for (size_t i = 0; i < G_N_ELEMENTS(found_on->paths); i++)
		g_free(found_on->paths[i]);
}

static bool restore(const char *folder, json_t *setup, struct target *target, struct calls *calls,
		    struct found_on *found_on, GError **err)
{
	static const char *const lists[] = { "append", "qemu_args", "modules", "catalog" };
	json_int_t version = json_integer_value(json_object_get(setup, "version"));

	if (version > ATTACHMENTS_VERSION)
		return fail(err, FAILURE_INPUT, "it is from a newer trapline; upgrade");
	*found_on =
		(struct found_on){ text_of(setup, "release"),
				   text_of(setup, "vmlinux"),
				   { text_of(setup, "kernel_given"), text_of(setup, "kernel") } };
	if (!found_on->release)
		return fail(err, FAILURE_INPUT, "\"release\" is missing");
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		if (!is_strings(json_object_get(setup, lists[i])))
			return fail(err, FAILURE_INPUT, "\"%s\" must be a list of strings",
				    lists[i]);
	/* Format 1 is from before both. */
	if (version == 1) {
		json_object_set_new(setup, "checks", json_string("none"));
		json_object_set_new(setup, "taint", json_string("none"));
	}
	if (version < 3)
		json_object_set_new(setup, "sandbox", json_string("root"));
	if (!g_strcmp0(json_string_value(json_object_get(setup, "arch")), calls_arches[ARCH_32]))
		calls->arch = ARCH_32;
	calls->no_builtin |= json_is_false(json_object_get(setup, "builtin_catalog"));
	return restore_options(setup, target, err) &&
	       restore_paths(folder, json_object_get(setup, "modules"), true, &target->module_names,
			     err) &&
	       restore_paths(folder, json_object_get(setup, "catalog"), false, &calls->paths, err);
}

bool attachments_restore(const char *folder, struct target *target, struct calls *calls,
			 struct found_on *found_on, GError **err)
{
	static const char *const files[] = { CRASH_FILE_GUEST_JSON, CRASH_FILE_TITLE,
					     CRASH_FILE_RECENT,     CRASH_FILE_REPRO_PROG,
					     CRASH_FILE_REPRO_C,    CRASH_FILE_REPORT,
					     CRASH_FILE_REPRO_LOG };
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_GUEST_JSON, NULL);
	json_error_t problem;

	if (!crash_folder_has(folder, CRASH_FILE_GUEST_JSON))
		return fail(err, FAILURE_INPUT,
			    "%s has no " CRASH_FILE_GUEST_JSON
			    "; give one folder of a campaign's crashes/",
			    folder);
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		if (!check_inside(folder, files[i], err))
			return false;
	g_autofree char *text = textfile_read(path, LARGEST_FILE, err);
	if (!text)
		return false;
	json_auto_t *setup = json_loads(text, 0, &problem);
	if (!setup)
		return fail(err, FAILURE_INPUT, "%s:%d: %s", path, problem.line, problem.text);
	if (restore(folder, setup, target, calls, found_on, err))
		return true;
	g_prefix_error(err, "%s: ", path);
	return false;
}
