#include "prog/encode/render.h"

#include "prog/core/arg.h"
#include "prog/core/target.h"

#include <inttypes.h>
#include <string.h>

struct image {
	uint8_t *bytes;
	uint64_t start, size; /* in the data area */
	unsigned worker;
	bool has_checksum;
};

uint64_t render_value(const struct arg *arg, unsigned worker)
{
	const struct type *type = arg->type;
	uint64_t value = arg->uses ? type_default(type) : arg->value;

	switch (type->kind) {
	case TYPE_PTR:
	case TYPE_VMA:
		return arg->special ? value : WIRE_DATA_ADDRESS + value;
	case TYPE_PROC:
		return value == PROC_NONE
			       ? 0
			       : type->proc.start + type->proc.per_worker * worker + value;
	case TYPE_CSUM:
		return 0;
	default:
		return value;
	}
}

static uint64_t in_byte_order(const struct type *type, uint64_t value)
{
	if (!type_is_number(type) || type->format != FORMAT_BIG_ENDIAN)
		return value;
	return GUINT64_SWAP_LE_BE(value) >> (64 - 8 * type->unit_size);
}

uint64_t render_register(const struct arg *arg, unsigned worker)
{
	return in_byte_order(arg->type, render_value(arg, worker));
}

static void render_text(const struct type *type, uint64_t value, uint8_t *at)
{
	char text[32] = "";

	if (type->format == FORMAT_DECIMAL)
		g_snprintf(text, sizeof(text), "%020" PRIu64, value);
	else if (type->format == FORMAT_HEX)
		g_snprintf(text, sizeof(text), "0x%016" PRIx64, value);
	else
		g_snprintf(text, sizeof(text), "%023" PRIo64, value);
	memcpy(at, text, MIN(type->size, sizeof(text)));
}

static void render_number(const struct type *type, uint64_t value, uint8_t *at, size_t room)
{
	unsigned __int128 bits = value;
	size_t size = MIN(type->size, sizeof(value));

	if (type->bit_length) {
		bits = (bits & (UINT64_MAX >> (64 - type->bit_length))) << type->bit_offset;
		size = sizeof(bits);
	}
	if (type->format == FORMAT_BIG_ENDIAN)
		bits = in_byte_order(type, bits);
	/* Bitfields share their bytes. */
	for (size_t i = 0; bits && i < MIN(size, room); i++, bits >>= 8)
		at[i] |= (uint8_t)bits;
}

static bool render_arg(const struct place *place, void *data)
{
	struct image *image = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;
	uint64_t offset = place->offset - image->start;

	if (type->kind >= TYPE_ARRAY)
		return true;
	if (arg->dir == DIR_OUT || offset >= image->size)
		return false;

	uint8_t *at = image->bytes + offset;
	if (type->kind == TYPE_BUFFER)
		memcpy(at, arg->data, MIN(arg->size, image->size - offset));
	else if (type_is_number(type) && type->format >= FORMAT_DECIMAL)
		render_text(type, render_value(arg, image->worker), at);
	else
		render_number(type, render_value(arg, image->worker), at, image->size - offset);
	image->has_checksum |= type->kind == TYPE_CSUM;
	return false;
}

/* The sum of a target's big-endian 16-bit words. Only what is in the image counts. */
static uint64_t sum_words(const struct image *image, struct target target)
{
	uint64_t offset = target.offset - image->start, sum = 0;
	uint64_t size = target.arg ? arg_size(target.arg) : 0;

	if (offset > image->size || size > image->size - offset)
		return 0;
	for (size_t i = 0; i < size; i++)
		sum += image->bytes[offset + i] << (i % 2 ? 0 : 8);
	return sum;
}

static bool sum_addresses(const struct image *image, struct target header, uint64_t *sum)
{
	struct target source = target_member(header, "src_ip");

	if (source.arg)
		*sum = sum_words(image, source) + sum_words(image, target_member(header, "dst_ip"));
	return source.arg;
}

/* The IP header is a struct around the checksum, or a field of one. */
static uint64_t sum_enclosing_addresses(const struct image *image, const struct place *place)
{
	uint64_t sum = 0;

	for (place = place->up; place->arg->type->kind != TYPE_PTR; place = place->up) {
		const struct arg *arg = place->arg;

		if (sum_addresses(image, (struct target){ .arg = arg, .offset = place->offset },
				  &sum))
			return sum;
		for (size_t i = 0; arg->type->kind == TYPE_STRUCT && i < arg->count; i++) {
			struct target field = { .arg = &arg->children[i],
						.offset =
							place->offset + arg_field_offset(arg, i) };

			if (sum_addresses(image, field, &sum))
				return sum;
		}
	}
	return 0;
}

static void render_checksum(const struct image *image, const struct place *place)
{
	const struct type *type = place->arg->type;
	struct target target = target_find(place, &type->csum.target, 1);
	uint64_t sum = sum_words(image, target);
	uint8_t *at = image->bytes + (place->offset - image->start);

	/* The pseudo-headers of IPv4 and IPv6 differ in layout, but not in their sum. */
	if (type->csum.pseudo && target.arg)
		sum += sum_enclosing_addresses(image, place) + type->csum.protocol +
		       arg_size(target.arg);
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	at[0] = ~sum >> 8;
	at[1] = ~sum;
}

/* A header's checksum may cover those of its payload, so the last one is computed first. */
static void render_checksums(const struct image *image, const struct place *place)
{
	const struct arg *arg = place->arg;
	uint64_t end = place->offset + arg_size(arg);

	if (arg->type->kind == TYPE_CSUM && arg->dir != DIR_OUT && arg->type->size >= 2)
		render_checksum(image, place);
	for (size_t i = arg->count; arg->type->kind >= TYPE_ARRAY && i--;) {
		struct place child = { .arg = &arg->children[i],
				       .call = place->call,
				       .up = place,
				       .offset = place->offset };

		if (arg->type->kind == TYPE_ARRAY)
			child.offset = end -= arg_size(child.arg);
		else
			child.offset += arg_field_offset(arg, i);
		render_checksums(image, &child);
	}
}

void render_pointee(const struct place *pointer, unsigned worker, uint8_t *bytes)
{
	struct arg *pointee = pointer->arg->children;
	struct image image = { bytes, pointer->arg->value, arg_size(pointee), worker, false };

	memset(bytes, 0, image.size);
	walk_children(pointer, render_arg, &image);
	if (image.has_checksum)
		render_checksums(&image, &(struct place){ .arg = pointee,
							  .call = pointer->call,
							  .up = pointer,
							  .offset = image.start });
}
