#include "trace/reader/peek.h"

#include <string.h>
#include <sys/uio.h>
#include <sys/user.h>

bool peek_bytes(int tid, uint64_t address, void *buffer, size_t size)
{
	struct iovec ours = { buffer, size }, theirs = { (void *)address, size };

	return process_vm_readv(tid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

/* A page at a time, since the next one may not be mapped. */
char *peek_text(int tid, uint64_t address, size_t limit)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char page[PAGE_SIZE];

	while (text->len < limit) {
		size_t size = PAGE_SIZE - (address + text->len) % PAGE_SIZE;

		if (!peek_bytes(tid, address + text->len, page, size))
			return NULL;
		g_string_append_len(text, page, strnlen(page, size));
		if (memchr(page, '\0', size))
			return g_string_free(g_steal_pointer(&text), false);
	}
	return NULL;
}
