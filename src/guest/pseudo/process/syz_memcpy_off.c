#include "guest/pseudo/pseudo.h"

/* Takes (to, offset, from, offset, size). It writes to memory whose address is a result. */
long syz_memcpy_off(const long *args)
{
	const long to = (unsigned long)args[0] + args[1], from = (unsigned long)args[2] + args[3];
	const size_t size = args[4];

	if (!pseudo_can_reach(from, size, false) || !pseudo_can_reach(to, size, true))
		return -1;
	if (size)
		memmove((void *)to, (const void *)from, size);
	return 0;
}
