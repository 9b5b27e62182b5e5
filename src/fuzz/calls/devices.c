#include "fuzz/calls/devices.h"

#include "prog/select/resources.h"
#include "prog/select/selection.h"
#include "prog/select/unsupported.h"

#include <errno.h>
#include <string.h>

#define MAX_CAUSES 3

struct call_record {
	_Atomic bool succeeded;
	_Atomic int error; /* the last before it succeeded, or 0 */
};

struct devices {
	const struct catalog *catalog;
	struct call_record calls[]; /* by index */
};

struct devices *devices_new(const struct catalog *catalog)
{
	struct devices *devices = g_malloc0(sizeof(*devices) + catalog_syscall_count(catalog) *
								       sizeof(struct call_record));

	devices->catalog = catalog;
	return devices;
}

void devices_free(struct devices *devices)
{
	g_free(devices);
}

void devices_see(struct devices *devices, const struct job *job)
{
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		struct call_record *record = &devices->calls[prog_syscall(job->prog, i)->index];

		if (!job->results[i].returned || record->succeeded)
			continue;
		int error = call_result_error(&job->results[i]);

		if (!error)
			record->succeeded = true;
		/* Of several paths, the one that is there tells more. */
		if (error != ENOENT || !record->error)
			record->error = error;
	}
}

bool devices_has_seen(const struct devices *devices, size_t call)
{
	return devices->calls[call].succeeded || devices->calls[call].error;
}

/* The first absolute path that its description gives, or NULL. The caller frees it. */
static char *path_of(const struct syscall *syscall)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		const struct type *to = type->kind == TYPE_PTR ? type->ptr.to : NULL;
		const struct bytes *text = to && to->kind == TYPE_BUFFER && to->buffer.count
						   ? to->buffer.values
						   : NULL;

		if (text && text->size && text->data[0] == '/')
			return g_strndup((const char *)text->data, text->size);
	}
	return g_strdup(syscall->glob);
}

/* A call that only ever fails may still test the kernel well, unless its job is to open. */
static bool cannot_open(const struct devices *devices, const bool *lacking, size_t call)
{
	const struct syscall *syscall = catalog_syscall(devices->catalog, call);
	const struct call_record *record = &devices->calls[call];

	if (record->succeeded || lacking[call])
		return !record->succeeded;
	if (!record->error || !syscall->make_count)
		return false;

	g_autofree char *path = path_of(syscall);
	return path || call_is_unsupported(syscall, record->error) ||
	       (!syscall->need_count && record->error == EPERM);
}

/* A kind of descriptor, with no number of its own that could stand in for one. */
static bool is_device(const struct resource *resource)
{
	const struct resource *root = resource;

	while (root->parent)
		root = root->parent;
	return root != resource && g_str_equal(root->name, "fd") &&
	       resource->value_count == root->value_count;
}

static void mark_made(const struct syscall *syscall, bool *available)
{
	for (size_t i = 0; i < syscall->make_count; i++)
		for (const struct resource *kind = syscall->makes[i]; kind; kind = kind->parent)
			available[kind->index] = true;
}

static char *describe_failure(const struct devices *devices, const struct syscall *syscall)
{
	int error = devices->calls[syscall->index].error;
	g_autofree char *path = path_of(syscall);

	if (error)
		return g_strdup_printf(
			"%s fails%s%s with %s (%s)", syscall->name, path ? " on " : "", path ?: "",
			strerrorname_np(error) ?: "an unknown error", g_strerror(error));
	if (syscall->glob)
		return g_strdup_printf("%s finds no path that matches %s", syscall->name, path);
	return g_strdup_printf("%s needs the module %s, which the kernel lacks", syscall->name,
			       *syscall->modules ?: "?");
}

static void add_cause(GPtrArray *causes, char *cause)
{
	if (g_ptr_array_find_with_equal_func(causes, cause, g_str_equal, NULL))
		g_free(cause);
	else
		g_ptr_array_add(causes, cause);
}

struct inquiry {
	const struct devices *devices;
	const bool *failing, *available;
	bool *followed; /* by a resource's index */
	GPtrArray *causes;
};

/* Follows what @syscall lacks back to the calls that should have made it. */
static void find_causes(struct inquiry *inquiry, const struct syscall *syscall)
{
	const struct catalog *catalog = inquiry->devices->catalog;

	if (inquiry->failing[syscall->index]) {
		add_cause(inquiry->causes, describe_failure(inquiry->devices, syscall));
		return;
	}
	for (size_t i = 0; i < syscall->need_count; i++) {
		const struct resource *need = syscall->needs[i];
		size_t known = inquiry->causes->len;
		bool has_failing_maker = false;

		if (inquiry->available[need->index] || inquiry->followed[need->index])
			continue;
		inquiry->followed[need->index] = true;
		for (size_t j = 0; j < catalog_syscall_count(catalog); j++) {
			if (!syscall_constructs(catalog_syscall(catalog, j), need))
				continue;
			has_failing_maker |= inquiry->failing[j];
			find_causes(inquiry, catalog_syscall(catalog, j));
		}
		if (!has_failing_maker && inquiry->causes->len == known)
			add_cause(inquiry->causes,
				  g_strdup_printf("%s needs %s, which no call in use could make",
						  syscall->name, need->name));
	}
}

static char *list_causes(const struct devices *devices, const bool *asked, const bool *failing,
			 const bool *available)
{
	const struct catalog *catalog = devices->catalog;
	g_autoptr(GPtrArray) causes = g_ptr_array_new_null_terminated(1, g_free, true);
	g_autofree bool *followed = g_new0(bool, catalog_resource_count(catalog) + 1);
	struct inquiry inquiry = { devices, failing, available, followed, causes };

	for (size_t i = 0; i < catalog_syscall_count(catalog) && causes->len <= MAX_CAUSES; i++)
		if (asked[i])
			find_causes(&inquiry, catalog_syscall(catalog, i));
	if (causes->len > MAX_CAUSES) {
		g_ptr_array_set_size(causes, MAX_CAUSES);
		g_ptr_array_add(causes, g_strdup("and more"));
	}
	if (!causes->len)
		return g_strdup(DEVICES_UNKNOWN_CAUSE);
	return g_strjoinv("; ", (char **)causes->pdata);
}

char *devices_why_none(const struct devices *devices, const struct devices_question *question)
{
	const struct catalog *catalog = devices->catalog;
	size_t count = catalog_syscall_count(catalog);
	g_autofree bool *failing = g_new0(bool, count + 1), *barred = g_new0(bool, count + 1);
	g_autofree bool *available = g_new0(bool, catalog_resource_count(catalog) + 1);

	for (size_t i = 0; i < catalog_resource_count(catalog); i++)
		available[i] = !is_device(catalog_resource(catalog, i));
	for (size_t i = 0; i < count; i++) {
		failing[i] = cannot_open(devices, question->lacking, i);
		barred[i] = failing[i] || !(question->in_use[i] || devices_has_seen(devices, i));
		if (devices->calls[i].succeeded && catalog_syscall(catalog, i)->no_generate)
			mark_made(catalog_syscall(catalog, i), available);
	}
	selection_disable_unreachable(catalog, available, barred);
	for (size_t i = 0; i < count; i++)
		if (question->asked[i] && !barred[i])
			return NULL;
	return list_causes(devices, question->asked, failing, available);
}
