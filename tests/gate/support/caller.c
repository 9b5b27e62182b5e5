/*
 * caller [i386] CALL [ARGUMENT...] [+ ...]: makes each call as it is given, and prints "ok" or the
 * name of its errno. An argument is a number, numbers in memory such as 32:1,2 or 64:1, or a text.
 */
#include "arch/arch.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static long read_argument(const char *text)
{
	if (!strchr(text, ':') && (isdigit((unsigned char)*text) || *text == '-'))
		return strtoul(text, NULL, 0);

	/* An i386 call takes only addresses below 4 GiB. */
	char *low = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	char *rest, *at = low;
	size_t size = strtoul(text, &rest, 10) / 8;

	if (!size)
		snprintf(low, 4096, "%s", text);
	for (; size && *rest; at += size)
		memcpy(at, &(unsigned long){ strtoul(rest + 1, &rest, 0) }, size);
	return (long)low;
}

static long make_call(bool i386, const char *name, const long *with)
{
	long result = isdigit((unsigned char)*name)
			      ? strtol(name, NULL, 0)
			      : abi_find(i386 ? ABI_COMPAT : ABI_NATIVE, name);

	if (!i386) {
		result = syscall(result, with[0], with[1], with[2], with[3], with[4], with[5]);
		return result < 0 ? -errno : result;
	}
	__asm__ volatile("int $0x80"
			 : "+a"(result)
			 : "b"(with[0]), "c"(with[1]), "d"(with[2]), "S"(with[3])
			 : "memory", "r8", "r9", "r10", "r11");
	return (int)result;
}

int main(int argc, char **argv)
{
	int self = getpid();

	for (argv++; *argv; argv += *argv != NULL) {
		bool i386 = !strcmp(*argv, "i386");
		const char *name = argv[i386];
		long with[6] = { 0 };

		argv += i386 + 1;
		for (int i = 0; *argv && strcmp(*argv, "+") != 0; i++)
			with[i % 6] = read_argument(*argv++);

		long result = make_call(i386, name, with);
		if (getpid() != self)
			_exit(0);
		dprintf(STDOUT_FILENO, "%s\n", result < 0 ? strerrorname_np(-result) : "ok");
	}
	return argc < 2;
}
