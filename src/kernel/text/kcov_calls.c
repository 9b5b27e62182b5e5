#include "kernel/text/kcov_calls.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "kernel/files/image.h"

#include <string.h>
#include <sys/mman.h>

#define FOLDER "without-kcov"
#define MOST_CACHED 4
#define HOOK_PREFIX "__sanitizer_cov_trace_"

/* By a hook's address, what replaces a call to it. */
static GHashTable *find_hooks(const struct object *vmlinux)
{
	GHashTable *hooks = g_hash_table_new(NULL, NULL);
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(vmlinux, i, &symbol); i++)
		if (g_str_has_prefix(symbol.name, HOOK_PREFIX))
			g_hash_table_insert(hooks, GSIZE_TO_POINTER(symbol.value),
					    (void *)(g_str_equal(symbol.name, OBJECT_KCOV_HOOK)
							     ? arch_info.call.jump_to_next
							     : arch_info.call.no_op));
	return hooks;
}

/* It is decoded from its start, since a search for bytes could match inside an instruction. */
static size_t remove_from_function(GHashTable *hooks, const struct object_symbol *function,
				   uint8_t *code)
{
	struct arch_instruction step;
	size_t count = 0;

	for (size_t at = 0; arch_decode(code + at, function->size - at, &step); at += step.size) {
		if (step.flow != FLOW_CALL || step.size != arch_info.call.size)
			continue;

		uint64_t target = function->value + at + step.size + step.distance;
		const char *replacement = g_hash_table_lookup(hooks, GSIZE_TO_POINTER(target));

		if (replacement) {
			memcpy(code + at, replacement, step.size);
			count++;
		}
	}
	return count;
}

size_t kcov_calls_remove(const struct object *vmlinux, const struct object *elf, uint8_t *file)
{
	g_autoptr(GHashTable) hooks = find_hooks(vmlinux);
	const char *start = g_bytes_get_data(object_bytes(elf), NULL);
	struct object_section text;
	struct object_symbol symbol;
	size_t count = 0;

	if (!object_find_section(elf, ".text", &text))
		return 0;
	for (size_t i = 0; object_symbol(vmlinux, i, &symbol); i++) {
		uint64_t offset = symbol.value - text.address;

		if (offset < text.size && symbol.size <= text.size - offset)
			count += remove_from_function(hooks, &symbol,
						      file + (text.data - start) + offset);
	}
	return count;
}

static bool has_hooks(const struct object *vmlinux)
{
	g_autoptr(GHashTable) hooks = find_hooks(vmlinux);

	return g_hash_table_size(hooks);
}

int kcov_calls_open_without(const struct kernel *kernel)
{
	int fd = kernel->vmlinux ? cache_open(FOLDER, kernel->digest) : -1;

	if (fd >= 0 || !kernel->vmlinux || !has_hooks(kernel->vmlinux))
		return fd;

	g_autoptr(Object) elf = image_elf(kernel->image, kernel->digest);
	if (!elf)
		return -1;

	size_t size;
	const void *bytes = g_bytes_get_data(object_bytes(elf), &size);
	g_autofree uint8_t *file = g_memdup2(bytes, size);

	kcov_calls_remove(kernel->vmlinux, elf, file);
	fd = memfd_create("vmlinux", MFD_CLOEXEC);
	if (fd >= 0 && write(fd, file, size) == (ssize_t)size)
		cache_store(FOLDER, kernel->digest, fd, MOST_CACHED);
	else
		close_fd(&fd);
	return fd;
}
