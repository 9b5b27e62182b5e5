#include "repro/setup/guest_json.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "crash/folder/names.h"
#include "kernel/tree.h"
#include "vm/options/table.h"
#include "vm/options/words.h"

#include <string.h>

#define LARGEST_FILE (1 << 20)

static GBytes *print(const json_t *object)
{
	g_autofree char *json = json_dumps(object, JSON_INDENT(2));
	char *text = g_strconcat(json, "\n", NULL);

	return g_bytes_new_take(text, strlen(text));
}

static void set_tree(json_t *object, const struct kernel *kernel)
{
	g_autofree char *tree = tree_of_kernel(kernel);
	g_autofree char *commit = tree ? tree_describe_commit(tree) : NULL;

	if (tree) {
		tree_remember(tree);
		json_object_set_new(object, "tree", word_as_json(tree));
	}
	if (commit)
		json_object_set_new(object, "commit", json_string(commit));
}

static void set_chosen(json_t *object, const struct chosen_code *chosen)
{
	char *const none[] = { NULL };
	json_t *checks = chosen->checks ? json_array() : NULL;

	for (unsigned i = 0; i < CHECK_COUNT; i++)
		if (chosen->checks >> i & 1)
			json_array_append_new(checks, json_string(check_names[i]));
	if (checks)
		json_object_set_new(object, "chosen",
				    json_pack("{so so so}", "checks", checks, "modules",
					      words_as_json(chosen->modules ?: none), "functions",
					      words_as_json(chosen->functions ?: none)));
}

static bool read_chosen(const json_t *object, struct chosen_code *chosen, GError **err)
{
	g_auto(GStrv) checks = words_from_json(object, "checks", err);

	for (char **name = checks; name && *name; name++) {
		const int number = flags_choose(check_names, *name, err);

		if (number < 0)
			return false;
		chosen->checks |= 1 << number;
	}
	return checks && (chosen->modules = words_from_json(object, "modules", err)) &&
	       (chosen->functions = words_from_json(object, "functions", err));
}

GBytes *guest_json_print(const struct machine *machine, char *const *modules, char *const *catalog,
			 bool builtin_catalog)
{
	const struct kernel *kernel = machine_spec(machine)->kernel;
	json_auto_t *object = json_object();

	json_object_set_new(object, "version", json_integer(guest_options_format()));
	json_object_set_new(object, "kernel", word_as_json(kernel->path));
	json_object_set_new(object, "kernel_given", word_as_json(kernel->given));
	json_object_set_new(object, "release", word_as_json(kernel->release));
	json_object_set_new(object, "digest", json_string(machine_facts(machine)->digest));
	guest_options_to_json(machine_spec(machine)->options, object);
	json_object_set_new(object, "modules", words_as_json(modules));
	json_object_set_new(object, "catalog", words_as_json(catalog));
	json_object_set_new(object, "builtin_catalog", json_boolean(builtin_catalog));
	set_chosen(object, &machine_facts(machine)->chosen);
	set_tree(object, kernel);
	if (kernel->vmlinux_path)
		json_object_set_new(object, "vmlinux", word_as_json(kernel->vmlinux_path));
	return print(object);
}

GBytes *guest_json_print_with_modules(const struct guest_json *json, char *const *modules,
				      const struct chosen_code *chosen)
{
	json_auto_t *copy = json_deep_copy(json->object);

	set_chosen(copy, chosen);
	json_object_set_new(copy, "modules", words_as_json(modules));
	return print(copy);
}

GBytes *guest_json_print_with_description(const struct guest_json *json, const char *path)
{
	json_auto_t *copy = json_deep_copy(json->object);

	json_array_append_new(json_object_get(copy, "catalog"), word_as_json(path));
	return print(copy);
}

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

/* Takes @object. */
static struct guest_json *unpack(json_t *object, GError **err)
{
	g_autoptr(GuestJson) json = g_new(struct guest_json, 1);

	*json = (struct guest_json){
		.object = object,
		.version = json_integer_value(json_object_get(object, "version")),
		.release = text_of(object, "release"),
		.digest = text_of(object, "digest"),
		.kernel_given = text_of(object, "kernel_given"),
		.kernel = text_of(object, "kernel"),
		.vmlinux = text_of(object, "vmlinux"),
		.tree = text_of(object, "tree"),
		.commit = text_of(object, "commit"),
		.builtin_catalog = !json_is_false(json_object_get(object, "builtin_catalog")),
	};
	if (json->version > guest_options_format())
		return fail_null(err, FAILURE_INPUT, "it is from a newer trapline; upgrade");
	if (!json->release)
		return fail_null(err, FAILURE_INPUT, "\"release\" is missing");
	if (!(json->modules = words_from_json(object, "modules", err)) ||
	    !(json->catalog = words_from_json(object, "catalog", err)))
		return NULL;

	const json_t *chosen = json_object_get(object, "chosen");
	if (chosen && !read_chosen(chosen, &json->chosen, err)) {
		g_prefix_error(err, "chosen: ");
		return NULL;
	}
	return g_steal_pointer(&json);
}

struct guest_json *guest_json_read(const char *folder, GError **err)
{
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_GUEST_JSON, NULL);
	g_autofree char *text = textfile_read(path, LARGEST_FILE, err);
	json_error_t problem;

	if (!text)
		return NULL;
	json_t *object = json_loads(text, 0, &problem);
	if (!object)
		return fail_null(err, FAILURE_INPUT, "%s:%d: %s", path, problem.line, problem.text);
	struct guest_json *json = unpack(object, err);
	if (!json)
		g_prefix_error(err, "%s: ", path);
	return json;
}

struct guest_json *guest_json_parse(GBytes *file)
{
	return unpack(json_loadb(g_bytes_get_data(file, NULL), g_bytes_get_size(file), 0, NULL),
		      NULL);
}

void guest_json_free(struct guest_json *json)
{
	if (!json)
		return;
	json_decref(json->object);
	g_strfreev(json->modules);
	g_strfreev(json->catalog);
	chosen_code_clear(&json->chosen);
	g_free(json);
}

bool guest_json_matches(const char *folder, const struct machine *machine)
{
	const struct machine_spec *spec = machine_spec(machine);
	g_autoptr(GuestJson) json = guest_json_read(folder, NULL);
	g_autofree char *release = g_utf8_make_valid(spec->kernel->release, -1);

	/* Format 1 has no digest. */
	return json && g_str_equal(json->release, release) &&
	       (!json->digest || g_str_equal(json->digest, machine_facts(machine)->digest)) &&
	       guest_options_match(spec->options, json->object, json->version);
}
