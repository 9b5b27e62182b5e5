#include "kernel/elf/object.h"

#include "arch/arch.h"

#include <string.h>

struct object {
	GBytes *bytes;
	Elf *elf;
	size_t section_names, symbol_names;
	Elf_Data *symbols;
};

struct object *object_new(GBytes *bytes)
{
	g_autoptr(Object) object = g_new0(struct object, 1);
	GElf_Ehdr file;
	GElf_Shdr header;

	elf_version(EV_CURRENT);
	object->bytes = g_bytes_ref(bytes);
	object->elf = elf_memory((char *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	if (!gelf_getehdr(object->elf, &file) || file.e_machine != arch_info.elf_machine ||
	    elf_getshdrstrndx(object->elf, &object->section_names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
			object->symbols = elf_getdata(section, NULL);
			object->symbol_names = header.sh_link;
		}
	}
	return g_steal_pointer(&object);
}

struct object *object_map(int fd)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, NULL);
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

	return bytes ? object_new(bytes) : NULL;
}

void object_free(struct object *object)
{
	if (!object)
		return;
	elf_end(object->elf);
	g_bytes_unref(object->bytes);
	g_free(object);
}

GBytes *object_bytes(const struct object *object)
{
	return object->bytes;
}

static const char *string_at(const struct object *object, size_t table, size_t offset)
{
	const char *string = elf_strptr(object->elf, table, offset);

	return string ? string : "";
}

bool object_section(const struct object *object, size_t index, struct object_section *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(object->elf, index), &header))
		return false;
	*section = (struct object_section){
		.name = string_at(object, object->section_names, header.sh_name),
		.address = header.sh_addr,
		.size = header.sh_size,
		.is_code = header.sh_flags & SHF_EXECINSTR,
		.is_compressed = header.sh_flags & SHF_COMPRESSED,
	};
	if (header.sh_type != SHT_NOBITS)
		section->data =
			g_bytes_get_region(object->bytes, 1, header.sh_offset, header.sh_size);
	return true;
}

bool object_find_section(const struct object *object, const char *name,
			 struct object_section *section)
{
	for (size_t i = 0; object_section(object, i, section); i++)
		if (section->data && !strcmp(section->name, name))
			return true;
	return false;
}

bool object_symbol(const struct object *object, size_t index, struct object_symbol *symbol)
{
	GElf_Sym raw;

	if (!gelf_getsym(object->symbols, index, &raw))
		return false;
	*symbol = (struct object_symbol){ string_at(object, object->symbol_names, raw.st_name),
					  raw.st_value, raw.st_size, raw.st_shndx };
	return true;
}
