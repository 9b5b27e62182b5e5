#include "prog/generate/buffers.h"

#include "prog/core/arg.h"
#include "prog/generate/disks.h"
#include "prog/generate/numbers.h"
#include "prog/select/resources.h"

#include <limits.h>
#include <string.h>

static uint64_t pick_size(struct rng *rng, const struct arg *arg)
{
	static const uint16_t usual[] = { 1, 2, 4, 4, 8, 8, 8, 16, 16, 32, 48 };
	static const uint16_t large[] = {
		512, 512, 1024, 1500, 4095, 4096, 4096, 4097, 8192, 12288
	};
	static const uint16_t roomy[] = { 64, 128, 128, 256, 256, 512 };
	unsigned roll = rng_below(rng, 100);
	uint64_t size;

	/* Output is not copied in, and many calls refuse a buffer that is too small. */
	if (roll < 3)
		size = 0;
	else if (roll < (arg->dir == DIR_OUT ? 9 : 5))
		size = random_element(rng, large);
	else if (roll < (arg->dir == DIR_OUT ? 60 : 10))
		size = random_element(rng, roomy);
	else if (roll < 70)
		size = random_element(rng, usual);
	else
		size = rng_below(rng, 64);

	uint64_t fewest = type_fewest(arg->type), most = type_most(arg->type);
	return size >= fewest && size <= most ? size : fewest + size % MAX(most - fewest + 1, 1);
}

static void put_number(struct arg *arg, size_t offset, size_t width, uint64_t value)
{
	for (size_t i = offset; i < MIN(offset + width, arg->size); i++, value >>= 8)
		arg->data[i] = value;
}

static void fill_blob(struct builder *builder, struct arg *arg)
{
	struct rng *rng = builder->rng;

	arg_set_bytes(builder->prog, arg, NULL, 0, pick_size(rng, arg));
	if (!arg->data)
		return;

	size_t filled = MIN(arg->size, BLOB_FILLED_BYTES);
	unsigned style = rng_below(rng, 10);
	size_t width = style < 4 ? 4 : 8;

	/* What the kernel parses is mostly a struct of small numbers, which noise never is. */
	for (size_t i = 0; style && i < filled; i += width)
		put_number(arg, i, width, style < 6 ? number_interesting(rng) : rng_next(rng));
}

static void set_name(struct builder *builder, struct arg *arg, const char *name)
{
	arg_set_text(builder->prog, arg, name, strlen(name));
}

static void repeat_text(struct builder *builder, struct arg *arg, const struct arg *old)
{
	arg_set_text(builder->prog, arg, (const char *)old->data,
		     strnlen((const char *)old->data, old->size));
}

static void fill_filename(struct builder *builder, struct arg *arg)
{
	static const char *const usual[] = {
		"./file0", "./file0", "./file0", "./file1", "./file1", "./file0/file0", ".",
	};
	static const char *const odd[] = {
		"", "file0", "./file0/", "./file0/.", ".//file1", "./file2", "./file1/file0",
	};
	struct rng *rng = builder->rng;

	builder_provide_file(builder);

	const struct arg *old = value_pool_pick(&builder->pool, rng, POOL_FILES, NULL);
	const char *on_disk = disks_pick_name(builder);

	if (on_disk && (!old || random_percent(rng, DISK_NEW_NAME_PERCENT))) {
		set_name(builder, arg, on_disk);
	} else if (old && random_percent(rng, builder->current.names++ ? REUSE_SECOND_FILE_PERCENT
								       : REUSE_FILE_PERCENT)) {
		repeat_text(builder, arg, old);
	} else if (!old && random_percent(rng, syscall_creates_file(builder->current.syscall)
						       ? FIRST_NAME_CREATED_PERCENT
						       : FIRST_NAME_PERCENT)) {
		set_name(builder, arg, usual[0]);
	} else if (rng_one_in(rng, LONG_NAME_ONE_IN)) {
		char name[sizeof("./") + NAME_MAX + 1] = "./";

		memset(name + strlen(name), 'a', NAME_MAX + rng_below(rng, 2));
		set_name(builder, arg, name);
	} else {
		set_name(builder, arg,
			 rng_one_in(rng, ODD_NAME_ONE_IN) ? random_element(rng, odd)
							  : random_element(rng, usual));
	}
}

static void fill_string(struct builder *builder, struct arg *arg)
{
	static const char *const words[] = {
		"", "a", "name0", "name0", "name1", "0", "1", "-1", "4096", "1 1\n", "%s", "a=b,c",
	};
	const struct type *type = arg->type;
	struct rng *rng = builder->rng;
	const struct arg *old = value_pool_pick(&builder->pool, rng, POOL_STRINGS, type);

	if (old && !random_percent(rng, type->buffer.count ? REUSE_LISTED_STRING_PERCENT
							   : REUSE_STRING_PERCENT))
		old = NULL;
	if (type->buffer.count) {
		struct bytes value = type->buffer.values[rng_below(rng, type->buffer.count)];

		if (old)
			value = (struct bytes){ (const char *)old->data, old->size };
		arg_set_bytes(builder->prog, arg, value.data, value.size,
			      type->varlen ? value.size : type->size);
	} else if (old) {
		repeat_text(builder, arg, old);
	} else if (rng_one_in(rng, 5)) {
		char word[300];
		size_t length = random_low(rng, rng_one_in(rng, 8) ? sizeof(word) : 24);

		for (size_t i = 0; i < length; i++)
			word[i] = 'a' + rng_below(rng, 26);
		arg_set_text(builder->prog, arg, word, length);
	} else {
		set_name(builder, arg, random_element(rng, words));
	}
}

void buffer_fill(struct builder *builder, struct arg *arg)
{
	const char *glob = arg->type->buffer.glob, *path;

	if (arg->type->buffer.kind == BUFFER_BLOB || arg->dir == DIR_OUT)
		fill_blob(builder, arg);
	else if (glob && (path = choice_table_pick_path(builder->table, builder->rng, glob)))
		set_name(builder, arg, path);
	else if (arg->type->buffer.modalias)
		set_name(builder, arg,
			 choice_table_pick_alias(builder->table, builder->rng,
						 arg->type->buffer.modalias)
				 ?: "");
	else if (arg->type->buffer.kind == BUFFER_FILENAME)
		fill_filename(builder, arg);
	else
		fill_string(builder, arg);
}

static void resize_blob(struct builder *builder, struct arg *arg)
{
	struct rng *rng = builder->rng;
	uint64_t change = 1u << random_low(rng, 6), size = pick_size(rng, arg);

	if (rng_one_in(rng, 3) && arg->size + change <= MAX_BLOB_SIZE)
		size = arg->size + change;
	else if (rng_one_in(rng, 2) && change <= arg->size)
		size = arg->size - change;
	size = CLAMP(size, type_fewest(arg->type), type_most(arg->type));
	arg_set_bytes(builder->prog, arg, arg->data, arg->size, size);
}

static void edit_blob(struct rng *rng, struct arg *arg)
{
	size_t at = random_low(rng, arg->size), width = 1u << rng_below(rng, 4);

	switch (rng_below(rng, 5)) {
	case 0:
		arg->data[at] ^= 1u << rng_below(rng, 8);
		break;
	case 1:
		arg->data[at] += rng_one_in(rng, 2) ? width : -width;
		break;
	case 2:
		put_number(arg, at, width, rng_next(rng));
		break;
	default:
		put_number(arg, at - at % width, width, number_interesting(rng));
	}
}

void buffer_mutate(struct builder *builder, struct arg *arg)
{
	struct rng *rng = builder->rng;

	if (arg->type->buffer.kind != BUFFER_BLOB || !arg->data || !arg->size ||
	    rng_one_in(rng, 8)) {
		buffer_fill(builder, arg);
	} else if (arg->type->varlen && rng_one_in(rng, 3)) {
		resize_blob(builder, arg);
	} else {
		for (uint64_t edits = 1 + random_low(rng, 4); edits; edits--)
			edit_blob(rng, arg);
	}
}
