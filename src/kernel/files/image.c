#include "kernel/files/image.h"

#include "base/failure.h"
#include "base/printable.h"
#include "kernel/files/unpack.h"

#include <asm/bootparam.h>
#include <stdint.h>
#include <string.h>

#define GZIP_MAGIC "\x1f\x8b"
#define SECTOR 512
#define LONGEST_VERSION 256
#define OTHER_ARCHITECTURE(name) "a kernel for " name ", and trapline runs only x86-64 kernels"

static const struct lookalike {
	size_t offset;
	const char *magic, *what;
} lookalikes[] = {
	{ 0x38, "ARM\x64", OTHER_ARCHITECTURE("arm64") },
	{ 0x38, "RSC\x05", OTHER_ARCHITECTURE("RISC-V") },
	{ 0x24, "\x18\x28\x6f\x01", OTHER_ARCHITECTURE("32-bit Arm") },
	{ 0x04, "zimg", OTHER_ARCHITECTURE("another architecture (an EFI zboot image)") },
	{ 0x00, "\x1f\x8b", "gzip data, such as an initrd or a kernel for another architecture" },
	{ 0x00, "\177ELF", "an ELF file, and no boot image (a vmlinux goes after --vmlinux)" },
};

static const char *what_it_is(const char *data, size_t size)
{
	for (size_t i = 0; i < G_N_ELEMENTS(lookalikes); i++) {
		const struct lookalike *row = &lookalikes[i];
		size_t length = strlen(row->magic);

		if (row->offset + length <= size && !memcmp(data + row->offset, row->magic, length))
			return row->what;
	}
	return "not a Linux kernel";
}

static size_t payload_start(const struct setup_header *header)
{
	return (header->setup_sects + 1ull) * SECTOR + header->payload_offset;
}

static GBytes *payload_of(GBytes *image)
{
	const struct boot_params *start = g_bytes_get_data(image, NULL);

	return g_bytes_new_from_bytes(image, payload_start(&start->hdr), start->hdr.payload_length);
}

char *image_version(GBytes *image, GError **err)
{
	size_t size;
	const char *data = g_bytes_get_data(image, &size);
	struct setup_header header = { 0 };

	if (size >= sizeof(struct boot_params))
		memcpy(&header, data + offsetof(struct boot_params, hdr), sizeof(header));
	if (memcmp(&header.header, "HdrS", 4) != 0)
		return fail_null(
			err, FAILURE_INPUT,
			"%s; give an x86-64 bzImage or vmlinuz, a kernel build folder or a "
			"kernel package",
			what_it_is(data, size));
	if (header.version < 0x020c || !(header.xloadflags & XLF_KERNEL_64))
		return fail_null(err, FAILURE_INPUT, "%s; build it with CONFIG_64BIT=y",
				 OTHER_ARCHITECTURE("32-bit x86"));

	size_t version_at = SECTOR + header.kernel_version;
	size_t payload_end = payload_start(&header) + header.payload_length;
	if (payload_end > size || version_at + LONGEST_VERSION > size)
		return fail_null(err, FAILURE_INPUT,
				 "the kernel image is cut short; copy or build it again");
	return printable_new(data + version_at, strnlen(data + version_at, LONGEST_VERSION));
}

bool image_unpack(GBytes *image, int fd)
{
	g_autoptr(GBytes) payload = payload_of(image);
	size_t size;
	const char *data = g_bytes_get_data(payload, &size);

	if (size <= sizeof(uint32_t))
		return false;

	/* The build appends the unpacked size, except to gzip, which ends in it anyway. */
	bool gzip = !memcmp(data, GZIP_MAGIC, strlen(GZIP_MAGIC));
	g_autoptr(GBytes) packed =
		g_bytes_new_from_bytes(payload, 0, size - (gzip ? 0 : sizeof(uint32_t)));
	return unpack_into(packed, fd);
}

uint64_t image_least_mib(GBytes *image)
{
	const struct setup_header *header =
		&((const struct boot_params *)g_bytes_get_data(image, NULL))->hdr;

	return (header->pref_address + header->init_size + (1 << 20) - 1) >> 20;
}
