#include "fuzz/learn/model/description.h"

#include <fcntl.h>

static void read_word(struct model *model, struct word *word, const struct type *type);

static bool is_device(const struct model *model, const struct resource *resource)
{
	return g_str_has_prefix(resource->name, "fd_") &&
	       g_str_has_prefix(resource->name + strlen("fd_"), model->name) &&
	       g_str_has_suffix(resource->name, "_dev");
}

static struct device *device_of(struct model *model, const struct resource *resource)
{
	struct device *device = model_device(model, resource->name + strlen("fd_"));

	device->fd.parent = g_string_chunk_insert(model->strings, resource->parent->name);
	return device;
}

static const struct handle *handle_of(struct model *model, const struct type *type)
{
	if (is_device(model, type->resource))
		return &device_of(model, type->resource)->fd;
	if (!resource_is_descriptor(type->resource))
		return model_handle(model, type->resource->name, type->unit_size);
	model->takes_any_fd = true;
	return &model->any_fd;
}

static void read_struct(struct model *model, struct pointee *pointee, const struct type *type)
{
	size_t offset = 0;

	for (size_t i = 0; i < type->record.count; offset += type->record.fields[i++].type->size) {
		const struct field *field = &type->record.fields[i];

		if (offset % MODEL_WORD || field->type->kind > TYPE_PTR ||
		    offset + field->type->size > (size_t)MODEL_MAX_WORDS * MODEL_WORD)
			continue;

		struct word *word = &pointee->words[offset / MODEL_WORD];
		word_widen(word, field->type->size);
		read_word(model, word, field->type);
		word->is_result =
			word->kind == WORD_HANDLE && pointee->is_written && field->dir != DIR_IN;
	}
}

static void read_pointer(struct model *model, struct word *word, const struct type *type)
{
	const struct type *to = type->ptr.to;
	const struct type *record = to->kind == TYPE_ARRAY ? to->element : to;
	struct pointee *pointee = model_make_pointer(model, word, MAX(record->size, 1));

	pointee->is_written = type->ptr.dir != DIR_IN;
	pointee->is_bounded = type->ptr.dir == DIR_OUT;
	if (to->kind == TYPE_ARRAY)
		pointee->kind = POINTEE_ARRAY;
	else if (to->kind == TYPE_BUFFER)
		pointee->kind = to->buffer.kind == BUFFER_BLOB ? POINTEE_BYTES : POINTEE_STRING;
	if (record->kind == TYPE_STRUCT)
		read_struct(model, pointee, record);
}

static void read_word(struct model *model, struct word *word, const struct type *type)
{
	if (type->kind == TYPE_PTR) {
		read_pointer(model, word, type);
	} else if (type->kind == TYPE_LEN) {
		const char *pointer = type->len.path[0], *offset = strchr(pointer, '\0');

		while (offset > pointer && g_ascii_isdigit(offset[-1]))
			offset--;
		word->kind = WORD_LENGTH;
		word->pointer = g_ascii_strtoull(offset, NULL, 10) / MODEL_WORD % MODEL_MAX_WORDS;
	} else if (type->kind == TYPE_RESOURCE) {
		word->kind = WORD_HANDLE;
		word->handle = handle_of(model, type);
	}
	for (size_t i = 0; type->kind == TYPE_FLAGS && i < type->flags.count; i++)
		word_add_value(word, type->flags.values[i]);
}

static void read_operation(struct model *model, const struct syscall *syscall)
{
	const enum operation_kind kind =
		g_str_equal(syscall->call_name, "ioctl") ? OPERATION_IOCTL : OPERATION_WRITE;
	const struct type *number = syscall->args[kind == OPERATION_IOCTL ? 1 : 2].type;

	if (number->kind != TYPE_CONST)
		return;

	struct operation *operation =
		model_operation(model, device_of(model, syscall->args->type->resource), kind,
				number->constant.value);
	operation->name = model_identifier(model, "%s", strchr(syscall->name, '$') + 1);
	operation->is_named = true;
	read_word(model, &operation->argument,
		  syscall->args[operation_argument_index(operation)].type);
	if (syscall->ret)
		operation->result = handle_of(model, syscall->ret);
}

static void read_open(struct model *model, const struct syscall *syscall)
{
	struct device *device = device_of(model, syscall->ret->resource);
	const struct type *paths = type_unwrap(syscall->args[0].type), *id = syscall->args[1].type;
	const struct type *flags = syscall->args[2].type;

	if (id->kind == TYPE_RESOURCE)
		device->after =
			is_device(model, id->resource) ? handle_of(model, id) : &model->any_fd;
	for (size_t i = 0; paths->kind == TYPE_BUFFER && i < paths->buffer.count; i++)
		model_add_string(model, device->paths, paths->buffer.values[i].data);
	for (size_t i = 0; flags->kind == TYPE_FLAGS && i < flags->flags.count; i++)
		device->takes_direct_io |= (flags->flags.values[i] & O_DIRECT) != 0;
	if (flags->kind == TYPE_FLAGS)
		device->access = flags->flags.values[0] & O_ACCMODE;
}

void description_read(struct model *model, const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);
		const char *call = syscall->call_name;

		if (catalog_find(model->base, syscall->name) || !strchr(syscall->name, '$'))
			continue;
		if (g_str_equal(call, "syz_open_dev") && syscall->arg_count == 3 && syscall->ret &&
		    is_device(model, syscall->ret->resource))
			read_open(model, syscall);
		else if ((g_str_equal(call, "ioctl") || g_str_equal(call, "write")) &&
			 syscall->arg_count == 3 && syscall->args->type->kind == TYPE_RESOURCE &&
			 is_device(model, syscall->args->type->resource))
			read_operation(model, syscall);
	}
}
