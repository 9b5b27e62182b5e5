#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#define BTF_FUNCTION_KIND 12

struct btf_file_head {
	uint32_t magic, size, types_at, types_size, names_at, names_size;
};

/* The kernel's description of its own types. It has megabytes, so it is read once and kept. */
static const struct btf_file_head *btf_file_load(void)
{
	static const struct btf_file_head *kept;
	struct stat status;
	ssize_t size = 0, got = 1;

	if (kept)
		return kept;

	int fd = open("/sys/kernel/btf/vmlinux", O_RDONLY);
	if (fd < 0) {
		errno = errno == ENOENT ? ENOSYS : errno;
		return NULL;
	}

	char *bytes = fstat(fd, &status) ? NULL : malloc(status.st_size);
	while (bytes && got > 0 && size < status.st_size)
		size += got = read(fd, bytes + size, status.st_size - size);
	close(fd);
	if (bytes && size == status.st_size)
		return kept = (const struct btf_file_head *)bytes;
	free(bytes);
	errno = ENOMEM;
	return NULL;
}

/* Takes the name of a kernel function, and returns its id, by which BPF attaches to it. */
long syz_btf_id_by_name(const long *args)
{
	/* By kind: the words that follow a type's three, once and for each of its members. */
	static const uint8_t once[32] = { [1] = 1, [3] = 3, [14] = 1, [17] = 1 };
	static const uint8_t each[32] = { [4] = 3, [5] = 3, [6] = 2, [13] = 2, [15] = 3, [19] = 3 };
	const struct btf_file_head *head = btf_file_load();
	char name[256];

	if (!head || pseudo_read_string(name, sizeof(name), args[0]))
		return -1;

	const char *start = (const char *)head + head->size, *names = start + head->names_at;
	const uint32_t *type = (const uint32_t *)(start + head->types_at);
	const uint32_t *end = type + head->types_size / sizeof(*type);

	for (long id = 1; type < end; id++) {
		const unsigned kind = type[1] >> 24 & 31, members = type[1] & 0xffff;

		if (kind == BTF_FUNCTION_KIND && !strcmp(names + type[0], name))
			return id;
		type += 3 + once[kind] + each[kind] * members;
	}
	errno = ENOENT;
	return -1;
}
