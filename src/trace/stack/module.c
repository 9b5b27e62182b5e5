#include "trace/stack/module.h"

#include "base/autoclose.h"
#include "trace/stack/symbols.h"

#include <inttypes.h>
#include <sys/stat.h>

/* Well within the usual limit of 1,024 descriptors. */
#define MOST_OPEN 256

struct modules {
	GHashTable *by_file;
	unsigned open;
};

struct module {
	char *path;
	int fd;
	struct timespec modified;
	int seen_in; /* the process that its file was looked for through */

	bool read;
	struct symbols *symbols; /* NULL if the file cannot be read */
	GHashTable *frames;      /* by address */
};

static void clear_module(void *data)
{
	struct module *module = data;

	symbols_free(module->symbols);
	close_fd(&module->fd);
	g_hash_table_unref(module->frames);
	g_free(module->path);
}

struct module *module_ref(struct module *module)
{
	return module ? g_atomic_rc_box_acquire(module) : NULL;
}

void module_unref(struct module *module)
{
	if (module)
		g_atomic_rc_box_release_full(module, clear_module);
}

struct modules *modules_new(void)
{
	struct modules *modules = g_new0(struct modules, 1);

	modules->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)module_unref);
	return modules;
}

void modules_free(struct modules *modules)
{
	g_hash_table_unref(modules->by_file);
	g_free(modules);
}

static struct timespec modified(int fd)
{
	struct stat status = { 0 };

	fstat(fd, &status);
	return status.st_mtim;
}

/* As cp does, with the same inode. */
static bool was_overwritten(const struct module *module)
{
	struct timespec now = modified(module->fd);

	return now.tv_sec != module->modified.tv_sec || now.tv_nsec != module->modified.tv_nsec;
}

struct module *modules_find(struct modules *modules, const struct mapped_file *file)
{
	const char *path = file->path ?: "(deleted)";
	g_autofree char *key =
		g_strdup_printf("%jx %" PRIx64 " %s", (uintmax_t)file->device, file->inode, path);
	struct module *module = g_hash_table_lookup(modules->by_file, key);

	if (!module || was_overwritten(module)) {
		module = g_atomic_rc_box_new0(struct module);
		module->path = g_strdup(path);
		module->fd = -1;
		module->frames =
			g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
		g_hash_table_insert(modules->by_file, g_steal_pointer(&key), module);
	}
	if (module->fd < 0 && module->seen_in != file->pid && modules->open < MOST_OPEN) {
		module->fd = locate_mapped_file(file);
		module->modified = modified(module->fd);
		module->seen_in = file->pid;
		modules->open += module->fd >= 0;
	}
	return module;
}

static struct symbols *symbols_of(struct module *module)
{
	if (!module->read && module->fd >= 0 && !was_overwritten(module))
		module->symbols = symbols_open(module->fd, module->path);
	module->read = true;
	return module->symbols;
}

uint64_t module_address(struct module *module, uint64_t offset)
{
	return symbols_of(module) ? symbols_address(module->symbols, offset) : offset;
}

const GArray *module_frames(struct module *module, uint64_t after)
{
	GArray *frames = g_hash_table_lookup(module->frames, GSIZE_TO_POINTER(after));
	struct frame place = { .module = module->path, .offset = after };

	if (frames)
		return frames;
	frames = frames_new();
	if (symbols_of(module))
		symbols_describe(module->symbols, &place, frames);
	else
		frames_add(frames, &place);
	g_hash_table_insert(module->frames, GSIZE_TO_POINTER(after), frames);
	return frames;
}

bool module_report(struct module *module, struct Dwfl *session, uint64_t bias)
{
	return symbols_of(module) && symbols_report(module->symbols, session, bias);
}
