#include "crash/symbolise.h"

#include "crash/condense.h"
#include "crash/parse/pattern.h"
#include "kernel/elf/dwarf.h"

enum {
	LEAD = 1,
	FUNCTION,
	OFFSET,
	SIZE,
	MODULE
};

/* A place at the end of a line: a frame, or where a lock was taken or an access was made. */
static struct pattern place = PATTERN(
	"(RIP: 0010:|  Instruction: |\\s*(?:\\[<[0-9a-f]+>\\] )?|BUG: K\\w+: .* in |.*, at: )"
	"([A-Za-z_][\\w.$]*)\\+0x([0-9a-f]+)/0x([0-9a-f]+)(?: \\[([\\w-]+)(?: [0-9a-f]+)?\\])?$");

struct symboliser {
	const struct kernel *kernel;
	const GPtrArray *modules;
	GHashTable *opened; /* struct object to struct debuginfo, or to NULL if it has none */
};

struct symboliser *symboliser_new(const struct kernel *kernel, const GPtrArray *modules)
{
	struct symboliser *symboliser = g_new(struct symboliser, 1);

	symboliser->kernel = kernel;
	symboliser->modules = modules;
	symboliser->opened =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)debuginfo_free);
	return symboliser;
}

void symboliser_free(struct symboliser *symboliser)
{
	g_hash_table_unref(symboliser->opened);
	g_free(symboliser);
}

static const struct object *object_named(const struct symboliser *symboliser, const char *name)
{
	if (!name || !*name)
		return symboliser->kernel ? symboliser->kernel->vmlinux : NULL;

	const struct module *module = module_find(symboliser->modules, name);
	return module ? module->object : NULL;
}

static struct debuginfo *debuginfo_of(struct symboliser *symboliser, const char *module)
{
	const struct object *object = object_named(symboliser, module);

	if (!g_hash_table_contains(symboliser->opened, object))
		g_hash_table_insert(symboliser->opened, (void *)object, debuginfo_open(object));
	return g_hash_table_lookup(symboliser->opened, object);
}

static void append_lines(GString *out, struct symboliser *symboliser, const GMatchInfo *match,
			 bool is_exact)
{
	g_autofree char *function = g_match_info_fetch(match, FUNCTION);
	g_autofree char *module = g_match_info_fetch(match, MODULE);
	struct debuginfo *info = debuginfo_of(symboliser, module);
	uint64_t offset = g_ascii_strtoull(pattern_group_start(match, OFFSET), NULL, 16);
	uint64_t size = g_ascii_strtoull(pattern_group_start(match, SIZE), NULL, 16);
	uint64_t start = info && offset <= size ? debuginfo_function(info, function, size) : 0;

	if (!start)
		return;
	/* A return address is that of the instruction after the call. */
	g_autoptr(GArray) lines = debuginfo_lines(info, start + offset - (offset && !is_exact));

	for (size_t i = 0; i < lines->len; i++) {
		const struct source_line *line = &g_array_index(lines, struct source_line, i);

		if (i)
			g_string_append_printf(out, "\n    inlined into %s", line->function ?: "?");
		g_string_append_printf(out, " %s:%u", line->file, line->line);
		if (!i && lines->len > 1 && line->function)
			g_string_append_printf(out, " (%s)", line->function);
	}
}

char *symboliser_add_lines(struct symboliser *symboliser, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	GString *out = g_string_new(NULL);
	bool after_access = false;

	for (char **line = lines; *line; line++) {
		static struct pattern fenced_access = PATTERN("BUG: KFENCE: .* (?:read|write) in ");
		static struct pattern is_rip = PATTERN("RIP: |  Instruction: ");
		g_autoptr(GMatchInfo) match = pattern_match(&place, *line);
		bool is_access = pattern_matches(&fenced_access, *line);

		g_string_append(out, *line);
		/* KFENCE's heading and first frame are both the instruction that faulted. */
		if (match) {
			append_lines(out, symboliser, match,
				     is_access || after_access || pattern_matches(&is_rip, *line));
			after_access = is_access;
		}
		if (line[1])
			g_string_append_c(out, '\n');
	}
	return g_string_free(out, false);
}

char *symbolise_report(const char *text, const struct kernel *kernel, const GPtrArray *modules)
{
	g_autoptr(Symboliser) symboliser = symboliser_new(kernel, modules);
	g_autofree char *condensed = condense_report(text);

	return symboliser_add_lines(symboliser, condensed);
}
