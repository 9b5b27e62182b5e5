#include "guest/pseudo/pseudo.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/swap.h>

#define SWAP_PAGE 4096L
#define SWAP_MOST_PAGES 1024
#define SWAP_PAGE_OUT 21 /* MADV_PAGEOUT */

/* Sends pages out to the swap area, and reads half of them back. */
static void swap_use(size_t pages)
{
	volatile char *memory = mmap(NULL, pages * SWAP_PAGE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return;
	for (size_t i = 0; i < pages; i++)
		memory[i * SWAP_PAGE] = 1;
	madvise((void *)memory, pages * SWAP_PAGE, SWAP_PAGE_OUT);
	for (size_t i = 0; i < pages; i += 2)
		memory[i * SWAP_PAGE]++;
	munmap((void *)memory, pages * SWAP_PAGE);
}

/*
 * Takes (file, pages, flags, used). Makes a swap area of the file's first pages, and swaps to it.
 * An area keeps its file system mounted, so the call turns it off and wipes its header again.
 */
long swap_to_file(const long *args)
{
	static _Alignas(SWAP_PAGE) struct {
		char boot[1024];
		uint32_t version, last_page;
		char rest[SWAP_PAGE - 1042], magic[10];
	} header;
	const int fd = args[0];
	char path[32];

	header.version = 1;
	header.last_page = (unsigned long)args[1] % SWAP_MOST_PAGES;
	memcpy(header.magic, "SWAPSPACE2", sizeof(header.magic));
	if (syscall(SYS_fallocate, (long)fd, 0L, 0L, (header.last_page + 1) * SWAP_PAGE) &&
	    errno != EOPNOTSUPP)
		return -1;
	if (pwrite(fd, &header, sizeof(header), 0) < 0 || fsync(fd))
		return -1;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	int result = swapon(path, args[2]), error = errno;
	if (!result) {
		swap_use((unsigned long)args[3] % SWAP_MOST_PAGES);
		while (swapoff(path) && errno == EINTR)
			;
	}
	memset(&header, 0, sizeof(header));
	if (pwrite(fd, &header, sizeof(header), 0) >= 0)
		errno = error;
	return result;
}
