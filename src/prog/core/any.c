#include "prog/core/any.h"

static const uint64_t special_values[] = { UINT64_MAX, 0 };

const struct resource any_resource = { .name = "ANYRES",
				       .values = special_values,
				       .value_count = G_N_ELEMENTS(special_values) };

#define RESULT(bytes, how, unit)                                                                   \
	&(const struct type)                                                                       \
	{                                                                                          \
		.kind = TYPE_RESOURCE, .name = "ANYRES", .size = bytes, .align = 1, .format = how, \
		.unit_size = unit, .resource = &any_resource                                       \
	}

static const struct type blob = {
	.kind = TYPE_BUFFER, .name = "array", .varlen = true, .align = 1
};

static const struct field options[] = {
	{ .name = "ANYBLOB", .type = &blob },
	{ .name = "ANYRES8", .type = RESULT(1, FORMAT_NATIVE, 1) },
	{ .name = "ANYRES16", .type = RESULT(2, FORMAT_NATIVE, 2) },
	{ .name = "ANYRES32", .type = RESULT(4, FORMAT_NATIVE, 4) },
	{ .name = "ANYRES64", .type = RESULT(8, FORMAT_NATIVE, 8) },
	{ .name = "ANYRESDEC", .type = RESULT(20, FORMAT_DECIMAL, 8) },
	{ .name = "ANYRESHEX", .type = RESULT(18, FORMAT_HEX, 8) },
	{ .name = "ANYRESOCT", .type = RESULT(23, FORMAT_OCTAL, 8) },
};

static const struct type piece = { .kind = TYPE_UNION,
				   .name = "ANY",
				   .varlen = true,
				   .align = 1,
				   .record = { .fields = options,
					       .count = G_N_ELEMENTS(options) } };

const struct type any_type = {
	.kind = TYPE_ARRAY, .name = "array", .varlen = true, .align = 1, .element = &piece
};
