/* A watch: values to read through the arguments of one kernel function, as it starts and ends. */
#pragma once
#include "wire/watch.h"

#include <glib.h>
#include <stdbool.h>

#define WATCH_MAX_HOPS 8

/*
 * One expression. Start with the argument; each hop adds its offset and loads from there: a
 * pointer, but @size bytes at the last hop. With no hop, the raw value is the argument itself.
 */
struct watch_field {
	char *text; /* as it would be typed */
	unsigned argument, hop_count;
	uint32_t offsets[WATCH_MAX_HOPS];
	unsigned size;

	/* From the raw value to the value. Only the host applies these, in this order. */
	unsigned shift, bits; /* from 1 to 64 bits are kept */
	bool is_signed;
	uint64_t mask;     /* UINT64_MAX for none */
	GHashTable *names; /* of values, by a pointer to a uint64_t; or NULL */
};

struct watch {
	char *function;
	char *module;   /* NULL in the kernel itself */
	GArray *fields; /* of struct watch_field; from 1 to WIRE_MAX_FIELDS */
};
typedef struct watch Watch;

struct watch *watch_new(const char *function, const char *module); /* with no field yet */
void watch_free(struct watch *watch);                              /* accepts NULL */

void watch_add(struct watch *watch, const struct watch_field *field); /* adds a copy */
void watch_field_clear(struct watch_field *field);

static inline uint64_t watch_low_bits(unsigned count)
{
	return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline const struct watch_field *watch_field(const struct watch *watch, size_t index)
{
	return &g_array_index(watch->fields, struct watch_field, index);
}

/* A new watch with the fields whose bits are set in @fields, which is not 0. */
struct watch *watch_narrow(const struct watch *watch, uint64_t fields);

/* As --watch takes it. The caller frees it. */
char *watch_text(const struct watch *watch);

uint64_t watch_value(const struct watch_field *field, uint64_t raw);
void watch_print_value(const struct watch_field *field, uint64_t value, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)
