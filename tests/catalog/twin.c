#include "twin.h"

#include <glib/gstdio.h>

static void assert_equal(GString *source, const char *expression, size_t value, const char *name)
{
	g_string_append_printf(source, "_Static_assert(%s == %zu, \"%s: the catalog has %zu\");\n",
			       expression, value, name, value);
}

static bool is_padding(const struct field *field)
{
	return (field->type->kind == TYPE_CONST && field->type->constant.padding) ||
	       g_regex_match_simple("^pad[0-9]*$", field->name, 0, 0);
}

static void assert_field(GString *source, const struct type *type, const struct field *field,
			 size_t offset, const char *c_type)
{
	g_autofree char *offset_name = g_strdup_printf("offset of %s.%s", type->name, field->name);
	g_autofree char *size_name = g_strdup_printf("size of %s.%s", type->name, field->name);
	g_autofree char *c_offset = g_strdup_printf("offsetof(%s, %s)", c_type, field->name);
	g_autofree char *c_size = g_strdup_printf("sizeof(((%s *)0)->%s)", c_type, field->name);

	assert_equal(source, c_offset, offset, offset_name);
	if (!field->type->varlen)
		assert_equal(source, c_size, field->type->size, size_name);
}

void twin_assert(GString *source, const struct type *type, const char *c_type, bool is_start)
{
	g_autofree char *c_size = g_strdup_printf("sizeof(%s)", c_type);
	g_autofree char *size_name = g_strdup_printf("size of %s", type->name);
	size_t offset = 0;

	for (size_t i = 0; i < type->record.count; i++) {
		const struct field *field = &type->record.fields[i];

		if (!g_strcmp0(field->name, "payload")) {
			assert_equal(source, c_size, offset, size_name);
			return;
		}
		/* C gives neither the offset nor the size of a bitfield. */
		if (!is_padding(field) && !field->type->bit_length)
			assert_field(source, type, field, offset, c_type);
		if (field->type->varlen)
			return;
		offset += field->type->size;
	}
	if (!is_start)
		assert_equal(source, c_size, type->size, size_name);
}

char *twin_compile(const char *source, enum arch arch)
{
	g_autoptr(GError) err = NULL;
	g_autofree char *complaints = NULL;
	g_autofree char *whole = g_strconcat("#include <stddef.h>\n", source, NULL);
	g_autofree char *path = NULL;
	/* The shell splits a compiler such as "ccache cc". */
	static char script[] = "${CC:-cc} -D_GNU_SOURCE -w -fsyntax-only $1 -x c \"$0\"";
	static char for_32[] = "-m32 -idirafter /usr/include/x86_64-linux-gnu";
	int status = 0;

	g_close(g_file_open_tmp("twin-XXXXXX", &path, NULL), NULL);
	g_assert_true(g_file_set_contents(path, whole, -1, NULL));

	char *argv[] = { "/bin/sh", "-c", script, path, arch == ARCH_32 ? for_32 : NULL, NULL };
	g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, &complaints, &status,
		     &err);
	g_unlink(path);
	g_assert_no_error(err);
	return status ? g_steal_pointer(&complaints) : NULL;
}
