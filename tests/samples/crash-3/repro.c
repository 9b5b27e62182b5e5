/*
 * WARNING in faulty_warn
 *
 * Found by trapline on x86-64 Linux 6.12.122+deb12-cloud-amd64.
 * module faulty_base
 * module faulty
 * kernel arguments slub_debug=FZP,kmalloc-* preempt=full
 *
 * Build: cc -Wall -Werror -static -o repro repro.c
 * Run it as root, and only in a virtual machine that you can throw away.
 *
 *   r0 = openat$faulty(0xffffffffffffff9c, &(0x7f0000000000)='/dev/faulty\x00', 0x2)
 *   ioctl$FAULTY_WARN(r0, 0x4601)
 */
#define _GNU_SOURCE
#include <endian.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Arguments that are left out are zeros. */
#define syscall(...) syscall(__VA_ARGS__, 0L, 0L, 0L, 0L, 0L, 0L)

static void program(void)
{
	long r0 = -1; /* fd_faulty */

	/* openat$faulty */
	memcpy((void *)0x20000000, "/dev/faulty", 12); /* path */
	r0 = syscall(SYS_openat, /* dir */ -100L, /* path */ 0x20000000L, /* flags */ 2L);

	/* ioctl$FAULTY_WARN */
	syscall(SYS_ioctl, /* fd */ r0, /* cmd */ 0x4601L);
}

int main(void)
{
	/* The heap starts at a random address. If it is in the way, start again. */
	if (mmap((void *)0x20000000, 0x1000000, PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
		return errno == EEXIST ? execl("/proc/self/exe", "repro", NULL) : 2;
	program();
	return 0;
}
