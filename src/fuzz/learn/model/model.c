#include "fuzz/learn/model/model.h"

#include <fcntl.h>
#include <linux/ioctl.h>

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define LONGEST_NAME 64

static void *allocate(struct model *model, size_t size)
{
	void *memory = g_malloc0(size);

	g_ptr_array_add(model->memory, memory);
	return memory;
}

static const char *keep_identifier(struct model *model, const char *text)
{
	return g_strcanon(g_string_chunk_insert_len(model->strings, text,
						    MIN(strlen(text), 2 * LONGEST_NAME)),
			  IDENTIFIER_CHARACTERS, '_');
}

static void clear_device(void *data)
{
	struct device *device = data;

	g_ptr_array_unref(device->paths);
	g_ptr_array_unref(device->operations);
}

struct model *model_new(const char *name, const struct catalog *base, enum arch arch)
{
	struct model *model = g_new(struct model, 1);
	g_autofree char *lettered =
		g_strdup_printf("%s%.*s", g_ascii_isalpha(*name) ? "" : "d", LONGEST_NAME, name);

	*model = (struct model){ .base = base,
				 .arch = arch,
				 .devices = g_ptr_array_new_with_free_func(clear_device),
				 .operations = g_ptr_array_new(),
				 .handles = g_ptr_array_new(),
				 .any_fd = { .name = "fd" },
				 .readable = g_ptr_array_new(),
				 .writable = g_ptr_array_new(),
				 .folders = g_ptr_array_new(),
				 .keywords = g_ptr_array_new(),
				 .modules = g_ptr_array_new(),
				 .netlink = g_string_new(NULL),
				 .strings = g_string_chunk_new(4096),
				 .memory = g_ptr_array_new_with_free_func(g_free) };
	model->name = keep_identifier(model, lettered);
	model_add_string(model, model->keywords, "y");
	model_add_string(model, model->keywords, "n");
	return model;
}

void model_free(struct model *model)
{
	if (!model)
		return;
	g_ptr_array_unref(model->devices);
	g_ptr_array_unref(model->operations);
	g_ptr_array_unref(model->handles);
	g_ptr_array_unref(model->readable);
	g_ptr_array_unref(model->writable);
	g_ptr_array_unref(model->folders);
	g_ptr_array_unref(model->keywords);
	g_ptr_array_unref(model->modules);
	g_string_free(model->netlink, true);
	g_string_chunk_free(model->strings);
	g_ptr_array_unref(model->memory);
	g_free(model);
}

bool model_has_entry_point(const struct model *model)
{
	return model->devices->len || model->readable->len || model->writable->len ||
	       model->folders->len || model->netlink->len;
}

const char *model_identifier(struct model *model, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *prefixed =
		g_strconcat(model->name, "_", g_strcanon(text, IDENTIFIER_CHARACTERS, '_'), NULL);
	return keep_identifier(model, g_str_has_prefix(text, model->name) ? text : prefixed);
}

bool model_add_string(struct model *model, GPtrArray *list, const char *text)
{
	for (const char *at = text; *at; at++)
		if (!g_ascii_isprint(*at) || *at == '"')
			return false;
	if (g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
		return false;
	g_ptr_array_add(list, g_string_chunk_insert(model->strings, text));
	return true;
}

struct device *model_device(struct model *model, const char *name)
{
	for (size_t i = 0; i < model->devices->len; i++)
		if (g_str_equal(((struct device *)model->devices->pdata[i])->name, name))
			return model->devices->pdata[i];

	struct device *device = allocate(model, sizeof(*device));
	g_autofree char *resource = g_strconcat("fd_", name, NULL);

	*device = (struct device){ .name = keep_identifier(model, name),
				   .fd = { keep_identifier(model, resource), model->any_fd.name },
				   .paths = g_ptr_array_new(),
				   .access = O_RDWR,
				   .operations = g_ptr_array_new() };
	g_ptr_array_add(model->devices, device);
	model->changes++;
	return device;
}

struct operation *device_find_operation(const struct device *device, enum operation_kind kind,
					uint32_t number)
{
	for (size_t i = 0; i < device->operations->len; i++) {
		struct operation *operation = device->operations->pdata[i];

		if (operation->kind == kind && operation->number == number)
			return operation;
	}
	return NULL;
}

struct operation *model_operation(struct model *model, struct device *device,
				  enum operation_kind kind, uint32_t number)
{
	struct operation *operation = device_find_operation(device, kind, number);

	if (operation)
		return operation;
	operation = allocate(model, sizeof(*operation));
	*operation = (struct operation){
		kind, number, device,
		model_identifier(model, kind == OPERATION_IOCTL ? "%s_%x" : "%s_%u_bytes",
				 device->name, number),
		.argument = { .size = model_pointer_size(model) }
	};
	/* A command that names the size of a number often takes the number itself. */
	if (kind == OPERATION_WRITE)
		model_make_pointer(model, &operation->argument, number);
	else if (_IOC_DIR(number) && _IOC_SIZE(number) > sizeof(uint64_t))
		model_make_pointer(model, &operation->argument, _IOC_SIZE(number));
	g_ptr_array_add(device->operations, operation);
	g_ptr_array_add(model->operations, operation);
	model_note_change(model, operation);
	return operation;
}

const struct handle *model_handle(struct model *model, const char *name, unsigned size)
{
	for (size_t i = 0; i < model->handles->len; i++)
		if (g_str_equal(((struct handle *)model->handles->pdata[i])->name, name))
			return model->handles->pdata[i];

	struct handle *handle = allocate(model, sizeof(*handle));

	*handle = (struct handle){ keep_identifier(model, name),
				   size > MODEL_WORD ? "int64" : "int32" };
	g_ptr_array_add(model->handles, handle);
	return handle;
}

void model_name_operation(struct model *model, struct operation *operation, const char *function,
			  const struct catalog *catalog)
{
	function += strspn(function, "_");

	const char *name = model_identifier(model, "%.*s", (int)strcspn(function, "."), function);
	g_autofree char *whole = g_strconcat(operation_call_name(operation), "$", name, NULL);
	bool is_taken = catalog_find(catalog, whole) || g_str_has_suffix(name, "_dev");

	for (size_t i = 0; i < model->operations->len; i++)
		is_taken |=
			g_str_equal(((struct operation *)model->operations->pdata[i])->name, name);
	if (!is_taken)
		operation->name = name;
}

static void copy_pointees(struct model *model, struct word *word)
{
	word->is_result = false;
	if (!word->pointee)
		return;
	word->pointee = memcpy(allocate(model, sizeof(*word->pointee)), word->pointee,
			       sizeof(*word->pointee));
	word->pointee->is_bounded = false;
	for (unsigned i = 0; i < pointee_word_count(word->pointee); i++)
		copy_pointees(model, &word->pointee->words[i]);
}

static void name_fields(struct pointee *pointee, const char *const *functions,
			struct c_structs *structs)
{
	g_autoptr(GArray) pointers = g_array_new(false, false, sizeof(unsigned));

	for (unsigned i = 0; i < pointee_word_count(pointee); i++) {
		if (pointee->words[i].kind != WORD_POINTER)
			continue;
		g_array_append_vals(pointers, &(unsigned){ i * MODEL_WORD }, 1);
		name_fields(pointee->words[i].pointee, functions, structs);
	}
	pointee->twin = NULL;
	for (; *functions && pointee_word_count(pointee) && !pointee->twin; functions++)
		pointee->twin = c_structs_find(
			structs, &(struct c_struct_query){ pointee->size, *functions, pointers });
}

void model_name_fields(struct model *model, struct c_structs *structs)
{
	for (size_t i = 0; i < model->operations->len; i++) {
		const struct operation *operation = model->operations->pdata[i];
		/* Its name may be a function's, or that behind the model's name. */
		const char *rest = operation->name + strlen(model->name);
		const char *const functions[] = { operation->name, rest + (*rest == '_'), NULL };

		if (operation->argument.kind == WORD_POINTER)
			name_fields(operation->argument.pointee, functions, structs);
	}
}

void model_copy_argument(struct model *model, struct operation *operation,
			 const struct operation *other)
{
	operation->argument = other->argument;
	copy_pointees(model, &operation->argument);
}

void model_note_change(struct model *model, struct operation *operation)
{
	operation->id = ++model->changes;
	operation->has_changed = true;
}

struct pointee *model_make_pointer(struct model *model, struct word *word, unsigned size)
{
	word_widen(word, model_pointer_size(model));
	*word = (struct word){ WORD_POINTER, word->size,
			       .pointee = allocate(model, sizeof(struct pointee)) };
	pointee_resize(word->pointee, size);
	return word->pointee;
}

void pointee_resize(struct pointee *pointee, unsigned size)
{
	const unsigned whole_words = MIN(pointee->size, size) / MODEL_WORD;

	pointee->size = size;
	for (unsigned i = whole_words; i < MODEL_MAX_WORDS; i++) {
		const unsigned room = size > i * MODEL_WORD ? size - i * MODEL_WORD : 0;

		pointee->words[i] = (struct word){ .size = room == 3 ? 2 : MIN(room, MODEL_WORD) };
	}
}

void word_widen(struct word *word, unsigned size)
{
	if (word->size >= size)
		return;
	word->size = size;
	word[1] = (struct word){ 0 };
}

void word_add_value(struct word *word, uint64_t value)
{
	for (unsigned i = 0; i < word->value_count; i++)
		if (word->values[i] == value)
			return;
	word->is_free |= word->value_count == MODEL_MAX_VALUES;
	if (word->is_free)
		word->value_count = 0;
	else
		word->values[word->value_count++] = value;
}
