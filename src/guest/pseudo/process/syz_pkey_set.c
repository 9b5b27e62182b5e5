#include "guest/pseudo/pseudo.h"

#include <sys/mman.h>

/* Takes (key, rights), and sets the thread's rights for that protection key. */
long syz_pkey_set(const long *args)
{
	const int key = args[0] & 15;

	/* All of the worker's own memory has key 0. */
	if (!key) {
		errno = EINVAL;
		return -1;
	}

	/* Only where the kernel has keys to give does the processor know the instruction. */
	int spare = pkey_alloc(0, 0);
	if (spare < 0) {
		errno = ENOSYS;
		return -1;
	}
	pkey_free(spare);
	return pkey_set(key, args[1] & (PKEY_DISABLE_ACCESS | PKEY_DISABLE_WRITE));
}
