#include "watch/watch.h"

#include <inttypes.h>

#define LARGEST_DECIMAL 0xffff

void watch_field_clear(struct watch_field *field)
{
	g_clear_pointer(&field->text, g_free);
	g_clear_pointer(&field->names, g_hash_table_unref);
}

struct watch *watch_new(const char *function, const char *module)
{
	struct watch *watch = g_new(struct watch, 1);

	*watch = (struct watch){ g_strdup(function), g_strdup(module),
				 g_array_new(false, false, sizeof(struct watch_field)) };
	return watch;
}

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	for (size_t i = 0; i < watch->fields->len; i++)
		watch_field_clear(&g_array_index(watch->fields, struct watch_field, i));
	g_array_unref(watch->fields);
	g_free(watch->function);
	g_free(watch->module);
	g_free(watch);
}

void watch_add(struct watch *watch, const struct watch_field *field)
{
	struct watch_field copy = *field;

	copy.text = g_strdup(field->text);
	copy.names = field->names ? g_hash_table_ref(field->names) : NULL;
	g_array_append_val(watch->fields, copy);
}

struct watch *watch_narrow(const struct watch *watch, uint64_t fields)
{
	struct watch *narrow = watch_new(watch->function, watch->module);

	for (size_t i = 0; i < watch->fields->len; i++)
		if (fields >> i & 1)
			watch_add(narrow, watch_field(watch, i));
	return narrow;
}

char *watch_text(const struct watch *watch)
{
	GString *text = g_string_new(watch->function);

	for (size_t i = 0; i < watch->fields->len; i++)
		g_string_append_printf(text, "%c%s", i ? ',' : ':', watch_field(watch, i)->text);
	return g_string_free(text, false);
}

uint64_t watch_value(const struct watch_field *field, uint64_t raw)
{
	uint64_t kept = watch_low_bits(field->bits), value = raw >> field->shift & kept;

	if (field->is_signed && value > kept / 2)
		value |= ~kept;
	return value & field->mask;
}

void watch_print_value(const struct watch_field *field, uint64_t value, GString *out)
{
	const char *name = field->names ? g_hash_table_lookup(field->names, &value) : NULL;
	uint64_t kept = watch_low_bits(field->bits);
	bool is_masked = (field->mask & kept) != kept;

	if (name)
		g_string_append(out, name);
	else if (field->is_signed && !is_masked)
		g_string_append_printf(out, "%" PRId64, (int64_t)value);
	else if (is_masked || value > LARGEST_DECIMAL)
		g_string_append_printf(out, "%#" PRIx64, value);
	else
		g_string_append_printf(out, "%" PRIu64, value);
}
