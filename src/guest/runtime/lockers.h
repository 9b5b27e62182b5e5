#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/*
 * What all workers share. A locker is a socket that sends to itself: a program puts a descriptor in
 * it, and a later one takes that out, or a copy. The agent and repro.c both hold this text, and
 * catalog/core/lockers.txt must agree with it. The numbers lie above what a program may open.
 */
#define LOCKER_DESCRIPTOR 192
#define LOCKER_COUNT 16
#define COMMON_PAGES_DESCRIPTOR 208
#define COMMON_PAGES_SIZE 0x10000

/* It must come before the limit on descriptors. */
static inline void lockers_create(void)
{
	int pages = syscall(SYS_memfd_create, "common", 0L);

	if (!ftruncate(pages, COMMON_PAGES_SIZE))
		dup2(pages, COMMON_PAGES_DESCRIPTOR);
	close(pages);
	for (int i = 0; i < LOCKER_COUNT; i++) {
		int sock = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
		struct sockaddr_un address = { .sun_family = AF_UNIX };
		struct sockaddr *name = (struct sockaddr *)&address;
		socklen_t size = sizeof(address);

		if (sock >= 0 && !bind(sock, name, sizeof(address.sun_family)) &&
		    !getsockname(sock, name, &size) && !connect(sock, name, size))
			dup2(sock, LOCKER_DESCRIPTOR + i);
		close(sock);
	}
}

__attribute__((unused)) static inline void lockers_empty(void)
{
	for (int i = 0; i < LOCKER_COUNT; i++)
		while (recv(LOCKER_DESCRIPTOR + i, NULL, 0, MSG_DONTWAIT) >= 0)
			continue;
}
