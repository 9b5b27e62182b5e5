#include "guest/pseudo/pseudo.h"
#include "guest/runtime/tap.h"

#include <sys/uio.h>

/* The device takes a frame in one piece, so fragments only tell where the frame ends. */
static size_t emit_fragmented_size(long address, size_t size)
{
	struct {
		uint32_t keeps_rest, count, sizes[4];
	} fragments;
	size_t sum = 0;

	if (!address || pseudo_read(&fragments, address, sizeof(fragments)) || fragments.keeps_rest)
		return size;
	for (unsigned i = 0; i < fragments.count && i < 4; i++)
		sum += fragments.sizes[i];
	return sum < size ? sum : size;
}

/* Takes (size, frame, fragments), and has the kernel receive the frame on the first tap device. */
long syz_emit_ethernet(const long *args)
{
	const size_t size = emit_fragmented_size(args[2], args[0]);
	const size_t head = size < ETH_ALEN ? size : ETH_ALEN;
	struct virtio_net_hdr plain = { 0 };
	char destination[sizeof(TAP_LINK_ADDRESS)] = "";

	if (pseudo_read(destination, args[1], head))
		return -1;
	/* This is the kernel's address in syzkaller's descriptions. */
	if (!memcmp(destination, "\xaa\xaa\xaa\xaa\xaa\xaa", ETH_ALEN))
		memcpy(destination, TAP_LINK_ADDRESS, sizeof(destination));

	const struct iovec parts[] = { { &plain, sizeof(plain) },
				       { destination, head },
				       { (void *)(args[1] + head), size - head } };
	ssize_t written = writev(TAP_DESCRIPTOR, parts, 3);

	if (written < 0 && errno == EBADF)
		errno = ENOSYS;
	return written < 0 ? -1 : (long)size;
}
