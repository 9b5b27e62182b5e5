/* The header of a bzImage is in Documentation/arch/x86/boot.rst, in the kernel's source. */
#include "arch/arch.h"

#include <asm/bootparam.h>
#include <cpuid.h>
#include <string.h>

#define GZIP_MAGIC "\x1f\x8b"
#define SECTOR 512
#define LONGEST_VERSION 256
#define CPUID_VMX (1 << 5)
#define CPUID_SVM (1 << 2)

#define OTHER(name) "a kernel for " name ", and trapline runs only x86-64 kernels"
#define ADVICE "; give an x86-64 bzImage or vmlinuz, a kernel build folder or a kernel package"

static const struct other_format {
	size_t offset;
	const char *magic, *message;
} other_formats[] = {
	{ 0x38, "ARM\x64", OTHER("arm64") ADVICE },
	{ 0x38, "RSC\x05", OTHER("RISC-V") ADVICE },
	{ 0x24, "\x18\x28\x6f\x01", OTHER("32-bit Arm") ADVICE },
	{ 0x04, "zimg", OTHER("another architecture (an EFI zboot image)") ADVICE },
	{ 0, GZIP_MAGIC,
	  "gzip data, such as an initrd or a kernel for another architecture" ADVICE },
	{ 0, ELFMAG, "an ELF file, and no boot image (a vmlinux goes after --vmlinux)" ADVICE },
};

static const char *what_it_is(const char *data, size_t size)
{
	for (size_t i = 0; i < sizeof(other_formats) / sizeof(*other_formats); i++) {
		const struct other_format *row = &other_formats[i];
		size_t length = strlen(row->magic);

		if (row->offset + length <= size && !memcmp(data + row->offset, row->magic, length))
			return row->message;
	}
	return "not a Linux kernel" ADVICE;
}

const char *arch_read_image(const void *data, size_t size, struct arch_image *image)
{
	const char *bytes = data;
	struct setup_header header = { 0 };

	if (size >= sizeof(struct boot_params))
		memcpy(&header, bytes + offsetof(struct boot_params, hdr), sizeof(header));
	if (memcmp(&header.header, "HdrS", 4) != 0)
		return what_it_is(bytes, size);
	if (header.version < 0x020c || !(header.xloadflags & XLF_KERNEL_64))
		return OTHER("32-bit x86") "; build it with CONFIG_64BIT=y";
	*image = (struct arch_image){
		.version_offset = SECTOR + header.kernel_version,
		.version_room = LONGEST_VERSION,
		.kernel_offset = (header.setup_sects + 1ull) * SECTOR + header.payload_offset,
		.kernel_size = header.payload_length,
		.least_memory = header.pref_address + header.init_size,
	};
	if (image->kernel_offset + image->kernel_size > size ||
	    image->version_offset + image->version_room > size)
		return "the kernel image is cut short; copy or build it again";

	/* The build appends the unpacked size, except to gzip, which ends in it anyway. */
	if (image->kernel_size <= sizeof(uint32_t))
		image->kernel_size = 0;
	else if (memcmp(bytes + image->kernel_offset, GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0)
		image->kernel_size -= sizeof(uint32_t);
	return NULL;
}

bool arch_has_direct_entry(const void *notes, size_t size)
{
	/* The end of a PVH note's header: the type XEN_ELFNOTE_PHYS32_ENTRY, and then its owner. */
	static const char entry_note[] = "\x12\0\0\0Xen";

	return memmem(notes, size, entry_note, sizeof(entry_note));
}

static bool cpuid_has(unsigned leaf, unsigned ecx_bit)
{
	unsigned eax, ebx, ecx, edx;

	return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) && ecx & ecx_bit;
}

bool arch_has_virtualisation(void)
{
	return cpuid_has(1, CPUID_VMX) || cpuid_has(0x80000001, CPUID_SVM);
}
