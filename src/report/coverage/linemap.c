#include "report/coverage/linemap.h"

#include "base/order.h"
#include "base/text/printable.h"
#include "report/coverage/binary.h"

#define MOST_NOTES 3

/* A binary that has DWARF. */
struct origin {
	struct binary *binary;
	const char *module, *path;
	int64_t built_at;
	bool is_whole;     /* the user's own module, of which uncovered files matter too */
	bool *is_wanted;   /* by unit */
	GArray *in_stacks; /* addresses of instructions that the stacks of crashes show */
};

struct block {
	const char *name, *module;
	const struct binary_function *function; /* or NULL */
};

struct mapper {
	struct linemap *map;
	const char *kernel;
	const int *stop;
	bool by_kcov, only_patch;
	GHashTable *patched_paths;
	GHashTable *patched, *focused; /* names of modules, with "" for the kernel */
	GPtrArray *origins;
	GArray *blocks;
	GHashTable *files; /* by path */

	/* Of the walk. */
	struct origin *origin;
	const char *last_path;
	struct linemap_file *last_file;
};

static bool is_stopped(const struct mapper *mapper)
{
	return mapper->stop && g_atomic_int_get(mapper->stop);
}

static const char *keep(struct mapper *mapper, const char *text)
{
	return text ? g_string_chunk_insert_const(mapper->map->strings, text) : NULL;
}

static void free_function(void *data)
{
	struct linemap_function *function = data;

	g_free(function->name);
	g_free(function);
}

static GTree *new_functions(void)
{
	return g_tree_new_full(order_keys, NULL, g_free, free_function);
}

static void count_function(GTree *functions, const struct linemap_function *added)
{
	char *key = g_strconcat(added->name, " ", added->module, NULL);
	struct linemap_function *function = g_tree_lookup(functions, key);

	if (function) {
		function->blocks += added->blocks;
		g_free(key);
		return;
	}
	function = g_memdup2(added, sizeof(*added));
	function->name = g_strdup(added->name);
	g_tree_insert(functions, key, function);
}

static void free_file(void *data)
{
	struct linemap_file *file = data;

	g_free(file->name);
	g_free(file->path);
	g_array_unref(file->lines);
	g_tree_unref(file->functions);
	g_free(file);
}

static void free_origin(void *data)
{
	struct origin *origin = data;

	binary_free(origin->binary);
	g_free(origin->is_wanted);
	g_array_unref(origin->in_stacks);
	g_free(origin);
}

static void open_origin(const struct store_binary *stored, void *data)
{
	struct mapper *mapper = data;
	g_autoptr(GError) error = NULL;

	if (is_stopped(mapper) ||
	    (mapper->only_patch && !g_hash_table_contains(mapper->focused, stored->module ?: "")))
		return;
	struct binary *binary = binary_open(stored, stored->module ? NULL : mapper->kernel,
					    mapper->by_kcov, &error);
	if (!binary) {
		GPtrArray *notes = mapper->map->notes;

		if (g_hash_table_contains(mapper->patched, stored->module ?: ""))
			mapper->map->patch_note = keep(mapper, error->message);
		/* A distribution strips its modules, and a campaign may have hundreds. */
		if (notes->len < MOST_NOTES)
			g_ptr_array_add(notes, g_strdup(error->message));
		else if (notes->len == MOST_NOTES)
			g_ptr_array_add(notes,
					g_strdup("further modules have no source lines either"));
		return;
	}
	struct origin origin = {
		binary,
		keep(mapper, stored->module),
		keep(mapper, binary_image(binary) ?: stored->path),
		stored->built_at,
		stored->copy && !mapper->only_patch,
		g_new0(bool, debuginfo_unit_count(binary_debuginfo(binary))),
		g_array_new(false, false, sizeof(uint64_t)),
	};
	g_ptr_array_add(mapper->origins, g_memdup2(&origin, sizeof(origin)));
}

static struct origin *origin_of(const struct mapper *mapper, const char *module)
{
	for (size_t i = 0; i < mapper->origins->len; i++)
		if (!g_strcmp0(((struct origin *)mapper->origins->pdata[i])->module, module))
			return mapper->origins->pdata[i];
	return NULL;
}

static void add_section(const struct store_section *section, void *mapper)
{
	struct origin *origin = origin_of(mapper, section->module);

	if (origin)
		binary_add_section(origin->binary, section);
}

static void note_changed_line(const struct changed_line *line, void *data)
{
	struct mapper *mapper = data;

	if (!line->path)
		return;
	g_hash_table_add(mapper->patched_paths, (char *)keep(mapper, line->path));
	g_hash_table_add(mapper->patched, (char *)keep(mapper, line->module ?: ""));
}

static void note_focus(const struct store_focus *part, void *data)
{
	struct mapper *mapper = data;

	g_hash_table_add(mapper->focused, (char *)keep(mapper, part->module ?: ""));
}

static void want_unit(struct origin *origin, uint64_t address)
{
	int unit = debuginfo_unit_at(binary_debuginfo(origin->binary), address);

	if (unit >= 0)
		origin->is_wanted[unit] = true;
}

/* The changed lines matter most where nothing ran. */
static void want_focus(const struct store_focus *part, void *mapper)
{
	struct origin *origin = origin_of(mapper, part->module);

	if (origin)
		want_unit(origin, binary_address(origin->binary, part->location));
}

static void add_block(const struct store_block *stored, void *data)
{
	struct mapper *mapper = data;
	struct origin *origin = origin_of(mapper, stored->module);
	struct block block = { keep(mapper, stored->function ?: "?"), keep(mapper, stored->module),
			       NULL };
	uint64_t address;

	if (origin &&
	    (block.function = binary_add_block(origin->binary, stored->location, &address)) &&
	    !mapper->only_patch)
		want_unit(origin, address);
	g_array_append_val(mapper->blocks, block);
}

static void add_seen_block(const struct store_block *stored, void *mapper)
{
	if (!stored->is_in_stack) {
		add_block(stored, mapper);
		return;
	}
	struct origin *origin = origin_of(mapper, stored->module);
	uint64_t address = origin ? binary_address(origin->binary, stored->location) : 0;
	struct binary_function *function =
		address ? binary_function_at(origin->binary, address) : NULL;

	if (!function)
		return;
	function->is_in_stack = true;
	g_array_append_val(origin->in_stacks, address);
	want_unit(origin, address);
}

static struct linemap_file *file_of(struct mapper *mapper, const struct source_line *line)
{
	if (line->path == mapper->last_path)
		return mapper->last_file;
	struct linemap_file *file = g_hash_table_lookup(mapper->files, line->path);
	if (!file) {
		file = g_new(struct linemap_file, 1);
		*file = (struct linemap_file){ .name = g_strdup(line->file),
					       .path = g_strdup(line->path),
					       .binary = mapper->origin->path,
					       .built_at = mapper->origin->built_at,
					       .lines = g_array_new(false, true, 1),
					       .functions = new_functions() };
		g_hash_table_insert(mapper->files, file->path, file);
	}
	/* A header that changed between two builds suits neither. */
	file->built_at = MIN(file->built_at, mapper->origin->built_at);
	mapper->last_path = line->path;
	return mapper->last_file = file;
}

/* Copies such as f.part.0 count as f. f.cold may begin in any file, so it is not listed. */
static void list_function(struct mapper *mapper, struct binary_function *function,
			  const struct source_line *line)
{
	g_autofree char *name = printable_line(function->name);
	struct linemap_file *file = file_of(mapper, line);

	name[strcspn(name, ".")] = '\0';
	function->is_listed = true;
	file->module = mapper->origin->module;
	count_function(file->functions,
		       &(struct linemap_function){ name, NULL, line->line,
						   function->blocks ? function->blocks->len
								    : function->is_in_stack });
}

static void add_row(uint64_t start, uint64_t end, const struct source_line *line, void *data)
{
	struct mapper *mapper = data;
	struct binary *binary = mapper->origin->binary;
	struct binary_function *function = binary_function_at(binary, start);
	enum reach reach = function ? binary_reach(binary, function, start) : REACH_UNMEASURED;

	if (reach == REACH_UNMEASURED || line->line > LINEMAP_LAST_LINE || !line->begins_statement)
		return;
	if (!function->is_listed && start == function->address && !strstr(function->name, ".cold"))
		list_function(mapper, function, line);
	/* A statement with no code of its own may lie before the label, or after it. */
	if (reach == REACH_JOINED)
		reach = start == end ? REACH_UNSURE : REACH_RAN;

	GArray *lines = file_of(mapper, line)->lines;
	if (lines->len <= line->line)
		g_array_set_size(lines, line->line + 1);
	uint8_t *known = &g_array_index(lines, uint8_t, line->line);
	*known = MAX(*known, reach);
}

/* The lines that led there are not known, and a line that has no mark stays so. */
static void mark_stack_place(struct mapper *mapper, struct debuginfo *info, uint64_t address)
{
	g_autoptr(GArray) lines = debuginfo_lines(info, address);

	for (size_t i = 0; i < lines->len; i++) {
		const struct source_line *line = &g_array_index(lines, struct source_line, i);
		struct linemap_file *file = g_hash_table_lookup(mapper->files, line->path);

		if (file && line->line < file->lines->len && file->lines->data[line->line])
			file->lines->data[line->line] = REACH_RAN;
	}
}

static void walk_origin(struct mapper *mapper, struct origin *origin)
{
	struct debuginfo *info = binary_debuginfo(origin->binary);

	mapper->origin = origin;
	for (int unit = 0; unit < debuginfo_unit_count(info) && !is_stopped(mapper); unit++)
		if (origin->is_whole || origin->is_wanted[unit])
			debuginfo_walk(info, unit, add_row, mapper);
	for (size_t i = 0; i < origin->in_stacks->len; i++)
		mark_stack_place(mapper, info, g_array_index(origin->in_stacks, uint64_t, i));
}

static int compare_files(const void *a, const void *b)
{
	const struct linemap_file *x = *(void *const *)a, *y = *(void *const *)b;

	return (!x->module - !y->module) ?: strcmp(x->name, y->name) ?: strcmp(x->path, y->path);
}

static bool has_blocks(const struct linemap_file *file)
{
	for (GTreeNode *node = g_tree_node_first(file->functions); node;
	     node = g_tree_node_next(node))
		if (((struct linemap_function *)g_tree_node_value(node))->blocks)
			return true;
	return false;
}

static void gather_files(struct mapper *mapper)
{
	GHashTableIter each;
	struct linemap_file *file;

	g_hash_table_iter_init(&each, mapper->files);
	while (g_hash_table_iter_next(&each, NULL, (void **)&file)) {
		for (size_t i = 0; i < file->lines->len; i++) {
			file->ran += file->lines->data[i] == REACH_RAN;
			file->missed += file->lines->data[i] == REACH_MISSED;
		}
		if (file->ran || has_blocks(file) ||
		    g_hash_table_contains(mapper->patched_paths, file->path) ||
		    (file->module && origin_of(mapper, file->module)->is_whole)) {
			g_hash_table_iter_steal(&each);
			g_ptr_array_add(mapper->map->files, file);
		}
	}
	g_ptr_array_sort(mapper->map->files, compare_files);
}

static struct linemap *build(struct store *store, const char *kernel, const int *stop,
			     bool only_patch)
{
	g_autoptr(GHashTable) patched_paths = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) patched = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) focused = g_hash_table_new(g_str_hash, g_str_equal);
	struct linemap *map = g_new(struct linemap, 1);
	g_autoptr(GPtrArray) origins = g_ptr_array_new_with_free_func(free_origin);
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
	g_autoptr(GHashTable) files =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
	struct mapper mapper = { .map = map,
				 .kernel = kernel,
				 .stop = stop,
				 .by_kcov = store_measured_by_kcov(store),
				 .only_patch = only_patch,
				 .patched_paths = patched_paths,
				 .patched = patched,
				 .focused = focused,
				 .origins = origins,
				 .blocks = blocks,
				 .files = files };

	*map = (struct linemap){ g_ptr_array_new_with_free_func(free_file), new_functions(),
				 g_ptr_array_new_with_free_func(g_free), NULL,
				 g_string_chunk_new(4096) };
	store_each_changed_line(store, note_changed_line, &mapper);
	if (only_patch)
		store_each_focus(store, note_focus, &mapper);
	store_each_binary(store, open_origin, &mapper);
	store_each_section(store, add_section, &mapper);
	if (store_has_patch(store))
		store_each_focus(store, want_focus, &mapper);
	store_each_block(store, add_block, &mapper);
	store_each_seen_block(store, add_seen_block, &mapper);
	if (!origins->len && !map->notes->len)
		g_ptr_array_add(
			map->notes,
			g_strdup(blocks->len ? "an older trapline made this campaign, and did not "
					       "note its kernel; for lines, resume it once"
					     : "the campaign has no coverage so far"));
	for (size_t i = 0; i < origins->len; i++)
		walk_origin(&mapper, origins->pdata[i]);
	gather_files(&mapper);
	for (size_t i = 0; i < blocks->len; i++) {
		const struct block *block = &g_array_index(blocks, struct block, i);

		if (!block->function || !block->function->is_listed)
			count_function(map->unplaced,
				       &(struct linemap_function){ (char *)block->name,
								   block->module, 0, 1 });
	}
	return map;
}

struct linemap *linemap_new(struct store *store, const char *kernel, const int *stop)
{
	return build(store, kernel, stop, false);
}

struct linemap *linemap_new_for_patch(struct store *store, const char *kernel, const int *stop)
{
	return build(store, kernel, stop, true);
}

void linemap_free(struct linemap *map)
{
	if (!map)
		return;
	g_ptr_array_unref(map->files);
	g_tree_unref(map->unplaced);
	g_ptr_array_unref(map->notes);
	g_string_chunk_free(map->strings);
	g_free(map);
}
