/* Disk images, as arrays at the end of the file, where they are in no reader's way. */
#include "prog/csource/writer.h"

#include "prog/disks/disk_calls.h"

#include <string.h>

#define LINE_COLUMNS 94
#define NAME_DIGITS 8

static void write_words(GString *out, const char *name, const GByteArray *pack)
{
	g_string_append_printf(out, "\nconst unsigned short %s[] = {", name);
	for (size_t at = 0, line = 0; at < pack->len; at += 2) {
		if (!at || out->len - line > LINE_COLUMNS)
			line = g_string_append_c(out, '\n')->len;
		g_string_append_printf(out, "%u,", pack->data[at] | pack->data[at + 1] << 8);
	}
	g_string_append(out, "\n};\n");
}

void source_append_image(struct writer *writer, const struct call *call, GString *out)
{
	g_autoptr(GByteArray) pack = call_pack_image(call, &writer->image_room);

	if (!pack) {
		g_string_append(out, "0L");
		return;
	}
	/* Calls that take the same image share it. */
	g_autofree char *digest =
		g_compute_checksum_for_data(G_CHECKSUM_SHA256, pack->data, pack->len);
	g_autofree char *name = g_strdup_printf("image_%.*s", NAME_DIGITS, digest);
	if (!strstr(writer->defines->str, name)) {
		g_string_append_printf(writer->defines, "extern const unsigned short %s[];\n",
				       name);
		write_words(writer->images, name, pack);
	}
	g_string_append_printf(out, "(long)%s", name);
}
