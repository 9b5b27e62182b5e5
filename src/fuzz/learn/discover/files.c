#include "fuzz/learn/discover/files.h"

#include "prog/core/arg.h"
#include "prog/select/paths.h"
#include "vm/transport/agent.h"

#include <fcntl.h>

#define CONFIGFS "/sys/kernel/config/"
#define CONFIGFS_ITEM "item0"
#define CONFIGFS_DEPTH 3 /* of folders that are made in each other */
#define MAX_DEVICES 16
#define MAX_PATHS 3 /* of one device; state builds up only if calls meet on one node */
#define MAX_KEYWORDS 96
#define LONGEST_KEYWORD 24
#define KEYWORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-=+."
#define UNKNOWN_COMMAND 0xfefe

/* The calls of a path's trial. */
enum {
	CALL_OPEN_TO_READ,
	CALL_READ,
	CALL_IOCTL,
	CALL_OPEN_TO_WRITE,
	CALL_WRITE,
	CALL_OPEN_FOR_BOTH,
	CALL_OPEN_DIRECT,
};

static char *list_guest(struct machine *machine, GError **err)
{
	static const char *const folders[] = { "/dev", "/proc", "/sys" };
	g_autoptr(Instance) instance = machine_boot(machine, err);
	g_autoptr(GString) all = g_string_new(NULL);

	for (size_t i = 0; instance && i < G_N_ELEMENTS(folders); i++) {
		g_autofree char *listing = agent_list_folder(instance, folders[i], err);

		if (!listing)
			return NULL;
		g_string_append(all, listing);
	}
	return instance ? g_string_free(g_steal_pointer(&all), false) : NULL;
}

/* A guest like ours just before it loaded the driver. For one that is built in, nothing. */
static char *list_without_driver(const struct session *session, GError **err)
{
	struct machine_spec spec = *machine_spec(session->spec.machine);
	struct guest_options options = *spec.options;
	g_autoptr(GPtrArray) modules = g_ptr_array_new();

	while (modules->len < spec.modules->len &&
	       !g_strv_contains(session->spec.modules,
				((struct module *)spec.modules->pdata[modules->len])->name))
		g_ptr_array_add(modules, spec.modules->pdata[modules->len]);
	if (modules->len == spec.modules->len)
		return g_strdup("");
	options.accel = machine_facts(session->spec.machine)->accel;
	spec.options = &options;
	spec.modules = modules;
	spec.chosen = NULL;

	g_autoptr(Machine) machine = machine_new(&spec, err);
	return machine ? list_guest(machine, err) : NULL;
}

static bool is_node(const char *path)
{
	return g_str_has_prefix(path, "/dev/");
}

/* The text is none that a setting should take, so the driver is not changed. */
static struct job *new_trial(const struct session *session, const char *path,
			     const struct prog *before)
{
	struct prog *prog = before ? prog_clone(before) : prog_new();

	program_add_open(session, prog, path, O_RDONLY);
	program_add_probe(session, prog, "read", NULL, 256);
	arg_set_number(&program_add_probe(session, prog, "ioctl", NULL, 0)->args[1],
		       UNKNOWN_COMMAND);
	program_add_open(session, prog, path, O_WRONLY);
	/* Most files of the kernel's own are not the driver's, and some would act on any text. */
	program_add_probe(session, prog, "write", "?", *session->spec.modules && !is_node(path));
	if (is_node(path)) {
		program_add_open(session, prog, path, O_RDWR);
		program_add_open(session, prog, path, O_RDONLY | O_DIRECT);
	}
	return trial_new(prog);
}

/* A node that one process at a time may open is busy in its own trial. */
static bool has_opened(const struct job *job, size_t index)
{
	const int error = call_result_error(&job->results[index]);

	return job->results[index].returned && (!error || error == EBUSY);
}

/* "/dev/snd/pcmC0D1p" is "pcmCDp". */
static const char *device_name(struct model *model, const char *path)
{
	g_autoptr(GString) name = g_string_new(NULL);

	for (const char *at = strrchr(path, '/') + 1; *at; at++)
		if (!g_ascii_isdigit(*at) || g_ascii_islower(at[1]))
			g_string_append_c(name, *at);
	return model_identifier(model, "%s%sdev", name->str, name->len ? "_" : "");
}

/* @first is the index of the trial's first call. Returns NULL if there are too many. */
static struct device *add_node(struct session *session, const char *path, const struct job *job,
			       size_t first)
{
	struct model *model = session->model;
	struct device *device = model->devices->len < MAX_DEVICES
					? model_device(model, device_name(model, path))
					: NULL;

	if (!device || device->paths->len == MAX_PATHS ||
	    !model_add_string(model, device->paths, path))
		return device;
	model->changes++;
	if (device->paths->len > 1 || !is_node(path))
		return device;
	if (!has_opened(job, first + CALL_OPEN_FOR_BOTH))
		device->access = has_opened(job, first + CALL_OPEN_TO_READ) ? O_RDONLY : O_WRONLY;
	device->takes_direct_io = !call_result_error(&job->results[first + CALL_OPEN_DIRECT]);
	return device;
}

static bool ran_driver(const struct session *session, const struct job *job, size_t first,
		       size_t last)
{
	bool ran = false;

	for (size_t i = first; i <= last; i++)
		ran |= driver_code_ran(session->code, job, i);
	return ran;
}

static void judge_file(struct session *session, const char *path, const struct job *job,
		       bool is_parameter)
{
	struct model *model = session->model;
	const bool can_read = has_opened(job, CALL_OPEN_TO_READ);
	const bool reads = can_read && ran_driver(session, job, CALL_OPEN_TO_READ, CALL_READ);

	if (reads) {
		model_add_string(model, model->readable, path);
		model->file_calls |= FILE_READ;
	}
	if (has_opened(job, CALL_OPEN_TO_WRITE) &&
	    ((reads && call_result_error(&job->results[CALL_WRITE]) != EIO) || is_parameter ||
	     ran_driver(session, job, CALL_OPEN_TO_WRITE, CALL_WRITE))) {
		model_add_string(model, model->writable, path);
		model->file_calls |= FILE_WRITE;
	}
	if (can_read && ran_driver(session, job, CALL_IOCTL, CALL_IOCTL))
		add_node(session, path, job, 0);
}

static bool is_parameter(const struct session *session, const char *path)
{
	g_auto(GStrv) parts = g_strsplit(path, "/", 0);

	return g_pattern_match_simple("/sys/module/*/parameters/*", path) &&
	       (g_strv_contains(session->spec.modules, parts[3]) ||
		g_str_equal(parts[3], session->model->name));
}

/* @new is the set of those that came with the driver. */
static void try_paths(struct session *session, const GPtrArray *paths, GHashTable *new)
{
	g_autoptr(GPtrArray) jobs = trials_new();

	for (size_t i = 0; i < paths->len; i++)
		g_ptr_array_add(jobs, new_trial(session, paths->pdata[i], NULL));
	trials_run(session, jobs);
	for (size_t i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		const struct job *job = jobs->pdata[i];

		if (!is_node(path))
			judge_file(session, path, job, is_parameter(session, path));
		else if (ran_driver(session, job, CALL_OPEN_TO_READ, CALL_OPEN_FOR_BOTH) ||
			 (*session->spec.modules && g_hash_table_contains(new, path) &&
			  (has_opened(job, CALL_OPEN_TO_READ) ||
			   has_opened(job, CALL_OPEN_TO_WRITE))))
			add_node(session, path, job, 0);
	}
}

/* Makes an item in @folder of configfs, if that runs the driver, and then items in that. */
static void try_folder(struct session *session, const char *folder, unsigned depth)
{
	g_autofree char *item = g_strconcat(folder, CONFIGFS_ITEM, NULL);
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	struct prog *prog = prog_new();

	program_add_probe(session, prog, "mkdirat", item, strlen(item) + 1);
	g_autoptr(Job) job = trial_run(session, trial_new(prog));
	if (call_result_error(job->results) || !driver_code_ran(session->code, job, 0))
		return;
	model_add_string(session->model, session->model->folders, item);

	g_auto(GStrv) paths = trial_list(session, prog_clone(job->prog), item);
	for (char **path = paths; *path; path++) {
		if (!g_str_has_suffix(*path, "/"))
			g_ptr_array_add(files, *path);
		else if (depth < CONFIGFS_DEPTH)
			try_folder(session, *path, depth + 1);
	}
	try_paths(session, files, NULL);
}

static void add_keywords(struct session *session)
{
	struct model *model = session->model;
	g_autoptr(GArray) sections = driver_code_data(session->code, true);

	for (size_t i = 0; i < sections->len; i++) {
		const struct object_section *section =
			&g_array_index(sections, struct object_section, i);

		for (size_t at = 0, length; at < section->size; at += length + 1) {
			g_autofree char *text =
				g_strndup(section->data + at, section->size - at > LONGEST_KEYWORD
								      ? LONGEST_KEYWORD + 1
								      : section->size - at);

			length = strnlen(section->data + at, section->size - at);
			if (length > 1 && length <= LONGEST_KEYWORD &&
			    strspn(text, KEYWORD_CHARACTERS) == length &&
			    model->keywords->len < MAX_KEYWORDS && strstr(section->name, ".str"))
				model_add_string(model, model->keywords, text);
		}
	}
}

static int compare_paths(const void *left, const void *right)
{
	const char *a = *(char *const *)left, *b = *(char *const *)right;

	return (int)strlen(a) - (int)strlen(b) ?: strcmp(a, b);
}

/* All nodes, since a driver may serve one that was there before, and the other @new paths. */
static char *choose_paths(struct session *session, char **after, GHashTable *old, GHashTable *new)
{
	g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, NULL, true);

	for (char **path = after; *path; path++) {
		if (!g_hash_table_contains(old, *path))
			g_hash_table_add(new, *path);
		if (is_node(*path) && g_hash_table_contains(new, *path) && *session->spec.modules &&
		    !path_is_usable(*path))
			session->unusable_node =
				g_string_chunk_insert(session->model->strings, *path);
		if (is_node(*path))
			g_hash_table_add(session->nodes, g_strdup(*path));
		if (is_node(*path) || g_hash_table_contains(new, *path))
			g_ptr_array_add(chosen, *path);
	}
	g_ptr_array_sort(chosen, compare_paths);
	return g_strjoinv("\n", (char **)chosen->pdata);
}

void files_discover(struct session *session)
{
	g_autofree char *listing = list_guest(session->spec.machine, &session->failure);
	g_autofree char *earlier = listing ? list_without_driver(session, &session->failure) : NULL;

	if (!earlier)
		return;

	g_auto(GStrv) after = g_strsplit(listing, "\n", -1);
	g_auto(GStrv) before = g_strsplit(earlier, "\n", -1);
	g_autoptr(GHashTable) old = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) new = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **path = before; *path; path++)
		g_hash_table_add(old, *path);

	g_autofree char *chosen = choose_paths(session, after, old, new);
	g_autoptr(Paths) paths = paths_new(chosen, false);

	add_keywords(session);
	try_paths(session, paths_matching(paths, "/**"), new);
	for (char **path = after; *path; path++)
		if (g_str_has_prefix(*path, CONFIGFS) && g_str_has_suffix(*path, "/") &&
		    g_hash_table_contains(new, *path))
			try_folder(session, *path, 1);
}

static const struct handle *maker_of(const struct session *session, const struct prog *prog)
{
	const struct operation *operation = session_operation(session, prog);

	return operation ? &operation->device->fd : &session->model->any_fd;
}

void files_discover_after(struct session *session, const struct example *example)
{
	g_auto(GStrv) listed = trial_list(session, prog_clone(example->prog), "/dev");
	g_autoptr(GString) new = g_string_new(NULL);

	for (char **path = listed; *path; path++)
		if (g_hash_table_add(session->nodes, g_strdup(*path)))
			g_string_append_printf(new, "%s\n", *path);

	g_autoptr(Paths) paths = paths_new(new->str, false);
	const GPtrArray *nodes = paths_matching(paths, "/dev/**");
	for (size_t i = 0; i < nodes->len; i++) {
		const size_t first = prog_length(example->prog),
			     known = session->model->devices->len;
		g_autoptr(Job) job =
			trial_run(session, new_trial(session, nodes->pdata[i], example->prog));
		struct device *device = has_opened(job, first + CALL_OPEN_TO_READ) ||
							has_opened(job, first + CALL_OPEN_TO_WRITE)
						? add_node(session, nodes->pdata[i], job, first)
						: NULL;

		if (!device || session->model->devices->len == known)
			continue;
		device->after = maker_of(session, example->prog);
		g_hash_table_insert(session->openings, device, prog_clone(example->prog));
	}
}
