#include "kernel/elf/id_tables.h"

#include <string.h>

#define LONGEST_NAME 48
#define HID_BUS_USB 3

/* Where a driver's name lies, in words from its pointer to its table. */
#define USB_DRIVER_NAME (-10) /* one word nearer before Linux 6.11 */
#define SERIAL_DRIVER_NAME 3
#define HID_DRIVER_NAME (-1)

struct usb_id {
	uint16_t match_flags, words[4]; /* the vendor, the product, and the range of releases */
	uint8_t bytes[7];               /* the classes, and the interface's number */
	uint8_t padding[7];
	uint64_t driver_info;
};

struct hid_id {
	uint16_t bus, group;
	uint32_t vendor, product, padding;
	uint64_t driver_data;
};

struct memory {
	struct object_section data, constants, code;
};

static bool contains(const struct object_section *section, uint64_t address, size_t size)
{
	return size <= section->size && address - section->address <= section->size - size;
}

static bool read_at(const struct memory *memory, uint64_t address, void *to, size_t size)
{
	const struct object_section *section =
		contains(&memory->data, address, size) ? &memory->data : &memory->constants;

	if (!contains(section, address, size))
		return false;
	memcpy(to, section->data + (address - section->address), size);
	return true;
}

static uint64_t word_at(const struct memory *memory, uint64_t address, int index)
{
	uint64_t word = 0;

	read_at(memory, address + index * sizeof(word), &word, sizeof(word));
	return word;
}

/* The word at @address, spelled as a module's name; or NULL. */
static char *name_at(const struct memory *memory, uint64_t address)
{
	char name[LONGEST_NAME];

	if (!read_at(memory, address, name, sizeof(name)) || !g_ascii_isalnum(*name) ||
	    !memchr(name, '\0', sizeof(name)))
		return NULL;
	for (const char *at = name; *at; at++)
		if (!g_ascii_isprint(*at))
			return NULL;
	return g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

static char *usb_driver_name(const struct memory *memory, uint64_t pointer)
{
	/* The probe function follows the name. */
	for (int index = USB_DRIVER_NAME; index <= USB_DRIVER_NAME + 1; index++)
		if (contains(&memory->code, word_at(memory, pointer, index + 1), 1) &&
		    contains(&memory->constants, word_at(memory, pointer, index), 1))
			return name_at(memory, word_at(memory, pointer, index));
	/* An empty list lies between a serial driver's table and its name. */
	if (word_at(memory, pointer, 1) || word_at(memory, pointer, 2))
		return NULL;
	return name_at(memory, word_at(memory, pointer, SERIAL_DRIVER_NAME));
}

static bool is_usb_id(const struct usb_id *id)
{
	static const uint8_t zeros[sizeof(id->padding)];

	return id->match_flags < 1 << 11 && !memcmp(id->padding, zeros, sizeof(zeros)) &&
	       ((id->match_flags & 1 && id->words[0]) ||
		(id->match_flags & 1 << 4 && id->bytes[0]) ||
		(id->match_flags & 1 << 7 && id->bytes[3]));
}

static char *usb_alias(const struct usb_id *id, const char *driver)
{
	static const char *const keys[] = { "v",  "p",  "d",   NULL, "dc", "dsc",
					    "dp", "ic", "isc", "ip", "in" };
	const size_t words = G_N_ELEMENTS(id->words);
	GString *alias = g_string_new("usb:");

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		if (keys[i] && id->match_flags & 1 << i)
			g_string_append_printf(alias, "%s%0*X", keys[i], i < words ? 4 : 2,
					       i < words ? id->words[i] : id->bytes[i - words]);
		else if (keys[i])
			g_string_append_printf(alias, "%s*", keys[i]);
	}
	g_string_append_printf(alias, " %s", driver);
	return g_string_free(alias, false);
}

static void read_usb_table(const struct memory *memory, uint64_t pointer, GPtrArray *aliases)
{
	g_autofree char *driver = NULL;
	struct usb_id id;

	for (uint64_t at = word_at(memory, pointer, 0);
	     read_at(memory, at, &id, sizeof(id)) && is_usb_id(&id); at += sizeof(id)) {
		if (!driver && !(driver = usb_driver_name(memory, pointer)))
			return;
		g_ptr_array_add(aliases, usb_alias(&id, driver));
	}
}

static void read_hid_table(const struct memory *memory, uint64_t pointer, GPtrArray *aliases)
{
	g_autofree char *driver = NULL;
	struct hid_id id;

	for (uint64_t at = word_at(memory, pointer, 0);
	     read_at(memory, at, &id, sizeof(id)) && id.bus && id.vendor && !id.padding;
	     at += sizeof(id)) {
		if (id.bus != HID_BUS_USB || id.vendor > UINT16_MAX || id.product > UINT16_MAX)
			continue;
		if (!driver &&
		    !(driver = name_at(memory, word_at(memory, pointer, HID_DRIVER_NAME))))
			return;
		g_ptr_array_add(aliases, g_strdup_printf("hid:b0003g*v%08Xp%08X hid_%s", id.vendor,
							 id.product, driver));
	}
}

void id_tables_read(const struct object *kernel, GPtrArray *aliases)
{
	struct memory memory;

	if (!object_find_section(kernel, ".data", &memory.data) ||
	    !object_find_section(kernel, ".rodata", &memory.constants) ||
	    !object_find_section(kernel, ".text", &memory.code))
		return;
	for (uint64_t at = 0; at < memory.data.size; at += sizeof(uint64_t)) {
		read_usb_table(&memory, memory.data.address + at, aliases);
		read_hid_table(&memory, memory.data.address + at, aliases);
	}
}
