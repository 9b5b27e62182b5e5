#include "plugin/checks/memory.h"

#define LARGEST_IMAGE (512u << 20)

static void *physical(uint8_t *ram, uint64_t address)
{
	const uint64_t size = checker.host->ram_size, low = arch_low_ram(size);

	if (address < low)
		return ram + address;
	return address - ARCH_HIGH_RAM < size - low ? ram + low + (address - ARCH_HIGH_RAM) : NULL;
}

uint64_t memory_address_of(uint64_t offset)
{
	const uint64_t low = arch_low_ram(checker.host->ram_size);

	return ARCH_DIRECT_MAP + (offset < low ? offset : offset - low + ARCH_HIGH_RAM);
}

static void *walk(uint8_t *ram, const uint64_t *table, uint64_t address)
{
	for (int level = ARCH_TABLE_LEVELS; table && level--;) {
		const uint64_t span = (uint64_t)WIRE_PAGE_SIZE << 9 * level;
		const uint64_t entry = table[address / span % ARCH_TABLE_ENTRIES];

		if (!(entry & ARCH_ENTRY_PRESENT))
			break;
		if (!level || entry & ARCH_ENTRY_HUGE)
			return physical(ram, (entry & ARCH_ENTRY_ADDRESS & -span) + address % span);
		table = physical(ram, entry & ARCH_ENTRY_ADDRESS);
	}
	return NULL;
}

static bool is_top_table(uint8_t *ram, const uint64_t *table, uint64_t text)
{
	const uint64_t offset = text - ARCH_IMAGE_MAP;

	return walk(ram, table, text) == ram + offset &&
	       walk(ram, table, ARCH_DIRECT_MAP + offset) == ram + offset &&
	       walk(ram, table, ARCH_VMEMMAP) &&
	       table[ARCH_VMALLOC / WIRE_PAGE_SIZE >> 9 * (ARCH_TABLE_LEVELS - 1) &
		     (ARCH_TABLE_ENTRIES - 1)];
}

/* The kernel's half is the same in every process, and is settled once it has booted. */
bool memory_find(const struct qemu_insn *insn)
{
	const uint64_t text = qemu_plugin_insn_vaddr(insn), offset = text - ARCH_IMAGE_MAP;
	uint8_t *host = qemu_plugin_insn_haddr(insn), *ram = host ? host - offset : NULL;
	uint64_t *top = checker.heap->top_table;

	if (!ram || (uintptr_t)ram % WIRE_PAGE_SIZE)
		return false;
	for (uint64_t at = offset & -(uint64_t)WIRE_PAGE_SIZE; !is_top_table(ram, top, text);
	     at += WIRE_PAGE_SIZE) {
		if (at >= LARGEST_IMAGE || !physical(ram, at))
			return false;
		if (is_top_table(ram, physical(ram, at), text))
			memcpy(top, physical(ram, at), WIRE_PAGE_SIZE);
	}
	wire_store(&checker.ram, ram);
	return true;
}

void *memory_at(uint64_t address)
{
	if (memory_is_direct(address))
		return physical(checker.ram, address - ARCH_DIRECT_MAP);
	if (address - checker.host->text.address < checker.host->text.size)
		return physical(checker.ram, address - ARCH_IMAGE_MAP);
	return address >= ARCH_DIRECT_MAP ? walk(checker.ram, checker.heap->top_table, address)
					  : NULL;
}

uint64_t memory_word(uint64_t address)
{
	const uint64_t *word = address % sizeof(*word) ? NULL : memory_at(address);

	return word ? *word : 0;
}

bool memory_read(uint64_t address, void *to, size_t size)
{
	for (size_t done = 0, piece; done < size; done += piece) {
		const void *from = memory_at(address + done);

		piece = WIRE_PAGE_SIZE - (address + done) % WIRE_PAGE_SIZE;
		piece = piece < size - done ? piece : size - done;
		if (!from)
			return false;
		memcpy((uint8_t *)to + done, from, piece);
	}
	return true;
}
