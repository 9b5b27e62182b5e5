#include "kernel/files/uki.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define HEADER_OFFSET_AT 0x3c

struct pe_header {
	char signature[4];
	uint16_t machine, section_count;
	uint32_t time, symbols, symbol_count;
	uint16_t optional_header_size, flags;
};

struct pe_section {
	char name[8];
	uint32_t size, address, padded_size, offset;
	char rest[16];
};

static bool read_at(GBytes *file, size_t offset, void *into, size_t size)
{
	const void *data = g_bytes_get_region(file, 1, offset, size);

	return data && memcpy(into, data, size);
}

GBytes *uki_image(GBytes *file)
{
	size_t file_size;
	const char *data = g_bytes_get_data(file, &file_size);
	struct pe_section section;
	struct pe_header header;
	uint32_t start;

	if (!read_at(file, HEADER_OFFSET_AT, &start, sizeof(start)) || memcmp(data, "MZ", 2) != 0 ||
	    !read_at(file, start, &header, sizeof(header)) ||
	    memcmp(header.signature, "PE\0\0", sizeof(header.signature)) != 0)
		return NULL;
	size_t at = start + sizeof(header) + header.optional_header_size;
	for (size_t i = 0; i < header.section_count; i++, at += sizeof(section)) {
		if (!read_at(file, at, &section, sizeof(section)))
			return NULL;
		if (!strncmp(section.name, ".linux", sizeof(section.name)) &&
		    section.offset < file_size)
			return g_bytes_new(data + section.offset,
					   MIN(MIN(section.size, section.padded_size),
					       file_size - section.offset));
	}
	return NULL;
}
