#include "trace/stack/symbols.h"

#include "base/autoclose.h"
#include "base/text/hex.h"
#include "crash/parse/rustname.h"
#include "kernel/elf/dwarf.h"
#include "trace/stack/locate.h"
#include "trace/stack/snapshot.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* libstdc++'s, whose header is only for C++. */
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

struct symbols {
	const char *path;
	int fd;
	Elf *elf;
	GArray *segments; /* GElf_Phdr, of those that are loaded */

	/* These are read for the first frame that is described. */
	Dwfl *session;
	Dwfl_Module *table;
	int debug_fd;
	struct object *object;
	struct debuginfo *lines;
};

static const GElf_Phdr *segment_at(const struct symbols *symbols, unsigned index)
{
	return &g_array_index(symbols->segments, GElf_Phdr, index);
}

static Elf *read_elf(int fd, Elf *shared)
{
	elf_version(EV_CURRENT);
	return elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, shared);
}

struct symbols *symbols_open(int fd, const char *path)
{
	struct symbols *symbols = g_new(struct symbols, 1);
	GElf_Phdr segment;

	*symbols = (struct symbols){ path, fd, read_elf(fd, NULL),
				     g_array_new(false, false, sizeof(segment)), .debug_fd = -1 };
	for (int i = 0; gelf_getphdr(symbols->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			g_array_append_val(symbols->segments, segment);
	if (!symbols->segments->len)
		g_clear_pointer(&symbols, symbols_free);
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	if (!symbols)
		return;
	debuginfo_free(symbols->lines);
	object_free(symbols->object);
	dwfl_end(symbols->session);
	close_fd(&symbols->debug_fd);
	elf_end(symbols->elf);
	g_array_unref(symbols->segments);
	g_free(symbols);
}

uint64_t symbols_address(const struct symbols *symbols, uint64_t offset)
{
	for (unsigned i = 0; i < symbols->segments->len; i++) {
		const GElf_Phdr *segment = segment_at(symbols, i);

		/* A mapping starts at a page, which the segment before may share. */
		if (segment->p_flags & PF_X && offset < segment->p_offset + segment->p_filesz &&
		    offset + SNAPSHOT_PAGE > segment->p_offset)
			return offset - segment->p_offset + segment->p_vaddr;
	}
	return offset;
}

static int give_elf(G_GNUC_UNUSED Dwfl_Module *module, void **data, G_GNUC_UNUSED const char *name,
		    G_GNUC_UNUSED Dwarf_Addr base, G_GNUC_UNUSED char **path, Elf **elf)
{
	const struct symbols *symbols = *data;

	*elf = read_elf(symbols->fd, symbols->elf);
	return -1;
}

/* Unwinding needs none, and would decompress it again for each stack. */
static int give_debug_file(Dwfl_Module *module, void **data, G_GNUC_UNUSED const char *name,
			   G_GNUC_UNUSED Dwarf_Addr base, G_GNUC_UNUSED const char *file,
			   G_GNUC_UNUSED const char *link, G_GNUC_UNUSED GElf_Word crc,
			   G_GNUC_UNUSED char **found)
{
	const struct symbols *symbols = *data;

	return module == symbols->table ? fcntl(symbols->debug_fd, F_DUPFD_CLOEXEC, 0) : -1;
}

Dwfl *symbols_begin(void)
{
	static const Dwfl_Callbacks callbacks = { .find_elf = give_elf,
						  .find_debuginfo = give_debug_file };

	return dwfl_begin(&callbacks);
}

Dwfl_Module *symbols_report(struct symbols *symbols, Dwfl *session, uint64_t bias)
{
	const GElf_Phdr *first = segment_at(symbols, 0);
	const GElf_Phdr *last = segment_at(symbols, symbols->segments->len - 1);
	Dwfl_Module *module = dwfl_report_module(session, symbols->path,
						 bias + (first->p_vaddr & -first->p_align),
						 bias + last->p_vaddr + last->p_memsz);
	void **data;

	if (dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL))
		*data = symbols;
	return module;
}

/* In hex, and empty if it has none. */
static char *build_id(Elf *elf)
{
	const void *bytes;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	GString *text = g_string_new(NULL);

	if (size > 0)
		hex_append(text, bytes, size);
	return g_string_free(text, false);
}

/* Where gdb looks for it. One that another build left there is passed over. */
static int open_debug_file(const struct symbols *symbols)
{
	g_autofree char *id = build_id(symbols->elf), *folder = g_path_get_dirname(symbols->path);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	const char *link = dwelf_elf_gnu_debuglink(symbols->elf, &(GElf_Word){ 0 });

	if (!*id)
		return -1;
	g_ptr_array_add(paths,
			g_strdup_printf(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2));
	if (link) {
		g_ptr_array_add(paths, g_build_filename(folder, link, NULL));
		g_ptr_array_add(paths, g_build_filename(folder, ".debug", link, NULL));
		g_ptr_array_add(paths, g_build_filename(DEBUG_FOLDER, folder, link, NULL));
	}
	for (unsigned i = 0; i < paths->len; i++) {
		int fd = locate_regular_file(paths->pdata[i]);
		Elf *elf = read_elf(fd, NULL);
		g_autofree char *its_id = build_id(elf);

		elf_end(elf);
		if (g_str_equal(id, its_id))
			return fd;
		close_fd(&fd);
	}
	return -1;
}

static void read_tables(struct symbols *symbols)
{
	symbols->debug_fd = open_debug_file(symbols);
	symbols->session = symbols_begin();
	symbols->table = symbols_report(symbols, symbols->session, 0);
	dwfl_report_end(symbols->session, NULL, NULL);
	symbols->object = object_map(symbols->debug_fd < 0 ? symbols->fd : symbols->debug_fd);
	symbols->lines = debuginfo_open(symbols->object);
}

/* Without its version, as in "open@@GLIBC_2.2.5". */
static char *demangle(const char *symbol)
{
	g_autofree char *name = g_strndup(symbol, strcspn(symbol, "@"));
	/* Rust's older mangling is that of C++, with a hash as the last name. */
	bool is_rust = g_regex_match_simple("^_R|^_ZN.*17h[0-9a-f]{16}E", name, 0, 0);
	char *plain = is_rust                        ? rust_function_name(name)
		      : g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL)
						     : NULL;

	return plain ?: g_steal_pointer(&name);
}

static char *function_at(const struct symbols *symbols, uint64_t address)
{
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name =
		dwfl_module_addrinfo(symbols->table, address, &offset, &symbol, NULL, NULL, NULL);

	/* In a stripped file, the nearest symbol before an address is seldom its function's. */
	return name && offset < symbol.st_size ? demangle(name) : NULL;
}

void symbols_describe(struct symbols *symbols, const struct frame *place, GArray *frames)
{
	if (!symbols->session)
		read_tables(symbols);

	g_autofree char *function = function_at(symbols, place->offset - 1);
	g_autoptr(GArray) lines =
		symbols->lines ? debuginfo_lines(symbols->lines, place->offset - 1) : NULL;
	struct frame frame = *place;

	frame.function = function;
	if (!lines || !lines->len)
		frames_add(frames, &frame);
	for (unsigned i = 0; lines && i < lines->len; i++) {
		const struct source_line *line = &g_array_index(lines, struct source_line, i);

		/* A symbol has the namespace too, but in C may be any of several aliases. */
		bool by_symbol = i + 1 == lines->len && function &&
				 (!line->function || strstr(function, "::"));

		frame.function = by_symbol ? function : (char *)line->function;
		frame.file = (char *)line->file;
		frame.line = line->line;
		frames_add(frames, &frame);
	}
}
