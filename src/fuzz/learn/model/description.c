#include "fuzz/learn/model/description.h"

#include "arch/names.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/ioctl.h>

#define SHORTEST_RUN 4 /* of plain numbers, that is written as an array */

struct printer {
	const struct model *model;
	bool for_trials;
	GString *calls, *types;
};

/* In each text, @ stands for the model's name. */
static const struct file_call {
	enum file_calls flag;
	const char *text;
} file_calls[] = {
	{ FILE_READ, "read$@_file(fd fd, data buffer[out], size len[data]) (returns[size])\n" },
	{ FILE_WRITE, "write$@_file(fd fd, data buffer[in], size len[data])\n"
		      "write$@_text(fd fd, text ptr[in, @_text], size bytesize[text])\n" },
	{ FILE_MMAP,
	  "mmap$@_file(addr vma[1:16], size len[addr], prot likely[@_protections], "
	  "flags flags[@_map_flags], fd fd, offset intptr[0:0x100000, 0x1000])\n"
	  "madvise$@_file(addr vma[1:16], size len[addr], advice flags[@_advice])\n"
	  "munmap$@_file(addr vma[1:16], size len[addr])\n"
	  "@_protections = 3, 1\n"
	  "# MAP_FIXED, with MAP_SHARED, with that and MAP_POPULATE, or with MAP_PRIVATE.\n"
	  "@_map_flags = 0x11, 0x8011, 0x12\n"
	  "# MADV_DONTNEED, MADV_POPULATE_READ and MADV_POPULATE_WRITE.\n"
	  "@_advice = 4, 22, 23\n" },
	{ FILE_POLL,
	  "poll$@_file(fds ptr[in, array[@_pollfd, 1:2]], count len[fds], "
	  "timeout const[0])\n"
	  "@_pollfd {\n\tfd\tfd\n\tevents\tint16[0:7]\n\trevents\tconst[0, int16]\n}\n" },
	{ FILE_SEEK, "lseek$@_file(fd fd, offset intptr, whence int32[0:4]) (ignore_return)\n" },
	{ FILE_SYNC, "fsync$@_file(fd fd)\n" },
	{ FILE_ASYNC, "ioctl$@_async_file(fd fd, cmd const[0x5452], on ptr[in, bool32])\n" },
};

static const char text_types[] =
	"@_text [\n\tnumber\tstringnoz[@_numbers]\n\tword\tstringnoz[@_words]\n"
	"\tline\tarray[@_token, 2:6]\n] [varlen]\n\n"
	"@_token [\n\tnumber\tstringnoz[@_numbers]\n\tword\tstringnoz[@_words]\n"
	"\tseparator\tstringnoz[@_separators]\n\tany\tfmt[hex, int32]\n] [varlen]\n\n"
	"@_numbers = \"0\", \"1\", \"2\", \"3\", \"8\", \"30\", \"64\", \"512\", \"4096\", "
	"\"65536\", \"-1\", \"2147483647\", \"4294967295\"\n"
	"@_separators = \" \", \",\", \":\", \"=\", \"/\", \"-\", `40`, `0a`\n";

static const char other_descriptors[] =
	"# Descriptors of other kinds, for the calls that take one.\n"
	"memfd_create$@_file(name ptr[in, string[\"@\"]], flags int32[0:3]) fd\n"
	"ftruncate$@_file(fd fd, size intptr[0:0x400000, 0x10000])\n"
	"eventfd2$@_file(count int32[0:3], flags const[0]) fd\n"
	"socket$@_file(domain int32[1:2], type int32[1:2], protocol const[0]) fd\n"
	"socketpair$@_file(domain const[1], type const[1], protocol const[0], "
	"fds ptr[out, array[fd, 2]])\n\n";

static const char probes[] =
	"openat$probe(dir const[0], path ptr[in, string], flags intptr, mode const[0]) fd "
	"(no_generate)\n"
	"mkdirat$probe(dir const[0], path ptr[in, string], mode const[0]) (no_generate)\n"
	"socket$probe(domain intptr, type intptr, protocol intptr) fd (no_generate)\n"
	"read$probe(fd fd, data buffer[out], size len[data]) (no_generate, ignore_return)\n"
	"write$probe(fd fd, data buffer[in], size len[data]) (no_generate, ignore_return)\n"
	"ioctl$probe(fd fd, cmd intptr, arg intptr) (no_generate, ignore_return)\n"
	"fcntl$probe(fd fd, cmd intptr) (no_generate)\n";

static void add_template(const struct printer *printer, GString *out, const char *text)
{
	g_autoptr(GString) filled = g_string_new(text);

	g_string_replace(filled, "@", printer->model->name, 0);
	g_string_append(out, filled->str);
}

static void add_strings(GString *out, const char *name, const char *suffix, const GPtrArray *list)
{
	g_string_append_printf(out, "%s_%s =", name, suffix);
	for (size_t i = 0; i < list->len; i++)
		g_string_append_printf(out, "%s \"%s\"", i ? "," : "",
				       (const char *)list->pdata[i]);
	g_string_append_c(out, '\n');
}

static void add_number(GString *out, const char *before, uint64_t value)
{
	g_string_append_printf(out, value <= 4096 ? "%s%" PRIu64 : "%s%#" PRIx64, before, value);
}

/* The member of its twin that starts at a word; or NULL. */
static const char *member_at(const struct pointee *pointee, unsigned index)
{
	return pointee->twin ? pointee->twin->members[(size_t)index * MODEL_WORD] : NULL;
}

/* A field is named after its twin or else its kind, and after its offset. */
static void add_field_name(GString *out, const struct pointee *pointee, unsigned index)
{
	static const char *const kinds[] = { "field", "pointer", "length", "handle" };
	const char *member = member_at(pointee, index);

	g_string_append_printf(out, member ? "%s_%u" : "%s%u",
			       member ?: kinds[pointee->words[index].kind], index * MODEL_WORD);
}

static void add_pointer(struct printer *printer, GString *out, const char *name,
			const struct pointee *pointee);

/* @name is for the types that it needs. It is a word of @in, or with NULL in a register. */
static void add_type(struct printer *printer, GString *out, const char *name,
		     const struct word *word, const struct pointee *in)
{
	g_autofree char *integer =
		in ? g_strdup_printf("int%u", 8 * word->size) : g_strdup("intptr");

	if (word->kind == WORD_POINTER) {
		add_pointer(printer, out, name, word->pointee);
	} else if (word->kind == WORD_LENGTH && in) {
		add_field_name(g_string_append(out, "len["), in, word->pointer);
		g_string_append_printf(out, ", %s]", integer);
	} else if (word->kind == WORD_HANDLE) {
		g_string_append(out, word->handle->name);
	} else if (word->value_count) {
		g_string_append_printf(out, "likely[%s_values, %s]", name, integer);
		g_string_append_printf(printer->types, "%s_values =", name);
		for (unsigned i = 0; i < word->value_count; i++)
			add_number(printer->types, i ? ", " : " ", word->values[i]);
		g_string_append(printer->types, "\n");
	} else {
		g_string_append(out, integer);
	}
}

static unsigned count_plain(const struct pointee *pointee, unsigned first)
{
	unsigned end = first;

	while (end < pointee_word_count(pointee) && pointee->words[end].kind == WORD_NUMBER &&
	       pointee->words[end].size == MODEL_WORD && !pointee->words[end].value_count &&
	       (end == first || !member_at(pointee, end)))
		end++;
	return end - first;
}

/* Returns how many bytes it takes. */
static unsigned add_field(struct printer *printer, GString *out, const char *record,
			  const struct pointee *pointee, unsigned index)
{
	const struct word *word = &pointee->words[index];
	const unsigned offset = index * MODEL_WORD, plain = count_plain(pointee, index);
	g_autofree char *name = g_strdup_printf("%s_%u", record, offset);

	add_field_name(g_string_append_c(out, '\t'), pointee, index);
	g_string_append_c(out, '\t');
	if (plain >= SHORTEST_RUN) {
		g_string_append_printf(out, "array[int32, %u]\n", plain);
		return plain * MODEL_WORD;
	}
	add_type(printer, out, name, word, pointee);
	if (pointee->is_written && word->kind != WORD_NUMBER && !word->is_result)
		g_string_append(out, "\t(in)");
	g_string_append_c(out, '\n');
	return word->size;
}

static void add_struct(struct printer *printer, const char *name, const struct pointee *pointee)
{
	g_autoptr(GString) text = g_string_new(NULL);
	unsigned offset = 0;

	while (offset % MODEL_WORD == 0 && offset / MODEL_WORD < pointee_word_count(pointee))
		offset += add_field(printer, text, name, pointee, offset / MODEL_WORD);
	if (offset < pointee->size)
		g_string_append_printf(text, "\trest\tarray[int8, %u]\n", pointee->size - offset);
	if (pointee->twin)
		g_string_append_printf(printer->types, "# struct %s\n", pointee->twin->name);
	g_string_append_printf(printer->types, "%s {\n%s} [packed]\n\n", name, text->str);
}

static void add_pointer(struct printer *printer, GString *out, const char *name,
			const struct pointee *pointee)
{
	static const char *const types[] = {
		[POINTEE_STRUCT] = "%s",
		[POINTEE_ARRAY] = "array[%s, 1:8]",
		[POINTEE_BYTES] = "array[int8, 1:256]",
		[POINTEE_STRING] = "string",
	};
	g_autoptr(GString) type = g_string_new(types[pointee->kind]);

	g_string_replace(type, "%s", name, 1);
	g_string_append_printf(out, "ptr[%s, %s]",
			       pointee->is_bounded   ? "out"
			       : pointee->is_written ? "inout"
						     : "in",
			       type->str);
	if (pointee_word_count(pointee))
		add_struct(printer, name, pointee);
}

/* Counts the buffers under @word that the kernel writes to, as bounded or as guessed. */
static void count_outputs(const struct word *word, unsigned *bounded, unsigned *guessed)
{
	if (word->kind != WORD_POINTER)
		return;
	*bounded += word->pointee->is_bounded;
	*guessed += word->pointee->is_written && !word->pointee->is_bounded;
	for (unsigned i = 0; i < pointee_word_count(word->pointee); i++)
		count_outputs(&word->pointee->words[i], bounded, guessed);
}

/* Canaries are of use only beside a bounded buffer, and are right only if no size is a guess. */
static bool is_judged(const struct operation *operation)
{
	const struct pointee *top = operation->argument.pointee;
	unsigned bounded = 0, guessed = 0;

	count_outputs(&operation->argument, &bounded, &guessed);
	if (top && top->is_written && operation->kind == OPERATION_IOCTL &&
	    top->size == _IOC_SIZE(operation->number))
		guessed--;
	return bounded && !guessed;
}

static void add_command_comment(GString *out, uint32_t command)
{
	static const char *const macros[] = { "_IO", "_IOW", "_IOR", "_IOWR" };
	const int type = _IOC_TYPE(command);

	if (!type || !_IOC_DIR(command) != !_IOC_SIZE(command))
		return;
	g_string_append_printf(out, g_ascii_isalnum(type) ? "\t# %s('%c', %u" : "\t# %s(%#x, %u",
			       macros[_IOC_DIR(command)], type, _IOC_NR(command));
	if (_IOC_SIZE(command))
		g_string_append_printf(out, ", %u", _IOC_SIZE(command));
	g_string_append_c(out, ')');
}

static void add_operation(struct printer *printer, const struct operation *operation)
{
	GString *out = printer->calls;
	g_autofree char *name = g_strconcat(operation->name, "_arg", NULL);

	g_string_append_printf(out, "%s$%s(fd %s, ", operation_call_name(operation),
			       operation->name, operation->device->fd.name);
	if (operation->kind == OPERATION_IOCTL)
		g_string_append_printf(out, "cmd const[%#x], ", operation->number);
	g_string_append(out, "arg ");
	add_type(printer, out, name, &operation->argument, NULL);
	if (operation->kind == OPERATION_WRITE)
		g_string_append_printf(out, ", size const[%u]", operation->number);
	g_string_append_printf(out, ")%s%s", operation->result ? " " : "",
			       operation->result ? operation->result->name : "");
	if (printer->for_trials || !is_judged(operation))
		g_string_append(out, " (ignore_return)");
	if (operation->kind == OPERATION_IOCTL)
		add_command_comment(out, operation->number);
	g_string_append_c(out, '\n');
}

/* It never makes a file in the place of a node. Its id is unused, so can say what comes first. */
static void add_open(const struct printer *printer, const struct device *device)
{
	const char *name = device->name;

	g_string_append_printf(printer->calls,
			       "syz_open_dev$%s(path ptr[in, string[%s_paths]], id %s, "
			       "flags flags[%s_flags]) %s\n",
			       name, name, device->after ? device->after->name : "const[0]", name,
			       device->fd.name);
	add_strings(printer->types, name, "paths", device->paths);
	g_string_append_printf(printer->types, "%s_flags = %#x, %#x, %#x%s\n\n", name,
			       device->access, device->access | O_NONBLOCK,
			       device->access | (device->takes_direct_io ? O_DIRECT : O_EXCL),
			       device->access == O_RDWR ? ", 0, 1" : "");
}

/* Through this the search comes upon commands that only some state lets the driver look at. */
static void add_any_command(const struct printer *printer, const struct device *device)
{
	g_autoptr(GString) commands = g_string_new(NULL);

	for (size_t i = 0; i < device->operations->len; i++) {
		const struct operation *operation = device->operations->pdata[i];

		if (operation->kind == OPERATION_IOCTL)
			add_number(commands, commands->len ? ", " : "", operation->number);
	}
	if (!commands->len)
		return;
	g_string_append_printf(printer->calls,
			       "ioctl$%s(fd %s, cmd likely[%s_commands, int32], arg intptr) "
			       "(ignore_return)\n",
			       device->name, device->fd.name, device->name);
	g_string_append_printf(printer->types, "%s_commands = %s\n\n", device->name, commands->str);
}

static void add_device(struct printer *printer, const struct device *device)
{
	g_string_append_printf(printer->calls, "resource %s[%s]\n", device->fd.name,
			       device->fd.parent);
	if (device->paths->len)
		add_open(printer, device);
	for (size_t i = 0; i < device->operations->len; i++)
		add_operation(printer, device->operations->pdata[i]);
	add_any_command(printer, device);
	g_string_append_c(printer->calls, '\n');
}

static void add_paths(const struct printer *printer, const char *suffix, const GPtrArray *paths,
		      const char *calls)
{
	if (!paths->len)
		return;
	add_template(printer, printer->calls, calls);
	add_strings(printer->types, printer->model->name, suffix, paths);
}

static void add_files(const struct printer *printer)
{
	const struct model *model = printer->model;
	unsigned flags = printer->for_trials ? ~0u : model->file_calls;

	add_paths(printer, "readable", model->readable,
		  "openat$@_readable(dir const[0], path ptr[in, string[@_readable]], "
		  "flags const[0x800], mode const[0]) fd\n");
	add_paths(printer, "writable", model->writable,
		  "openat$@_writable(dir const[0], path ptr[in, string[@_writable]], "
		  "flags const[0x801], mode const[0]) fd\n");
	add_paths(printer, "folders", model->folders,
		  "mkdirat$@_folder(dir const[0], path ptr[in, string[@_folders]], mode const[0])\n"
		  "unlinkat$@_folder(dir const[0], path ptr[in, string[@_folders]], "
		  "flags const[0x200])\n");
	add_paths(printer, "modules", model->modules,
		  "reload_module$@(name ptr[in, string[@_modules]]) "
		  "(no_generate, leaves[modules], timeout[5000])\n");
	add_template(printer, printer->calls, "close$@_file(fd fd) (releases[fd])\n");
	for (size_t i = 0; i < G_N_ELEMENTS(file_calls); i++)
		if (flags & file_calls[i].flag)
			add_template(printer, printer->calls, file_calls[i].text);
	g_string_append_c(printer->calls, '\n');
	if (flags & FILE_WRITE) {
		add_template(printer, printer->types, text_types);
		add_strings(printer->types, model->name, "words", model->keywords);
	}
}

static bool has_resource(const struct catalog *catalog, const char *name)
{
	for (size_t i = 0; i < catalog_resource_count(catalog); i++)
		if (g_str_equal(catalog_resource(catalog, i)->name, name))
			return true;
	return false;
}

/* What the built-in catalog would supply. */
static void add_basics(const struct model *model, const char *calls, GString *out)
{
	g_autoptr(GRegex) call = g_regex_new("^\\w+(?=\\$)", G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	const bool is_32 = model->arch == ARCH_32;

	if (!has_resource(model->base, model->any_fd.name))
		g_string_append(out, "resource fd[int32]: -1\n");
	for (g_regex_match(call, calls, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 0);
		g_autofree char *constant = g_strconcat("__NR_", name, NULL);
		int number = abi_find(is_32 ? ABI_COMPAT : ABI_NATIVE,
				      is_32 && g_str_equal(name, "mmap") ? "mmap2" : name);

		if (number >= 0 && !catalog_constant(model->base, constant, &(uint64_t){ 0 }) &&
		    g_hash_table_add(seen, g_strdup(name)))
			g_string_append_printf(out, "define %s %d\n", constant, number);
	}
}

char *description_print(const struct model *model, bool for_trials)
{
	g_autoptr(GString) calls = g_string_new(NULL), types = g_string_new(NULL);
	struct printer printer = { model, for_trials, calls, types };
	GString *out = g_string_new(NULL);

	for (size_t i = 0; i < model->handles->len; i++) {
		const struct handle *handle = model->handles->pdata[i];

		g_string_append_printf(calls, "resource %s[%s]: 0, 1, -1\n", handle->name,
				       handle->parent);
	}
	g_string_append_c(calls, '\n');
	for (size_t i = 0; i < model->devices->len; i++)
		add_device(&printer, model->devices->pdata[i]);
	add_files(&printer);
	if (model->takes_any_fd || for_trials)
		add_template(&printer, calls, other_descriptors);
	g_string_append_printf(calls, "%s%s", model->netlink->str, for_trials ? probes : "");

	g_string_append_printf(
		out,
		"# The interface of %s, as trapline learned it by running the driver.\n"
		"# A field's name ends with its offset. No oracle judges a call that has\n"
		"# ignore_return, so take that away once you have checked the call's sizes.\n\n",
		model->name);
	add_basics(model, calls->str, out);
	g_string_append_printf(out, "%s%s", calls->str, types->str);
	return g_string_free(out, false);
}
