#include "guest/pseudo/pseudo.h"

/* Returns its argument, so that several calls can share a value, or the address of a name. */
long syz_create_resource(const long *args)
{
	errno = EINVAL; /* -1 cannot be a result */
	return args[0];
}
