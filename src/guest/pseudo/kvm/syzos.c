#include "guest/pseudo/kvm/syzos.h"

#include "guest/pseudo/at_end.h"

#include <errno.h>
#include <stddef.h>

#define SYZOS_ROOM 8

static struct syzos_machine syzos_machines[SYZOS_ROOM];
static unsigned syzos_count;

static void syzos_forget_all(void)
{
	syzos_count = 0;
}

long syzos_add(int fd, char *memory)
{
	const unsigned index = __atomic_fetch_add(&syzos_count, 1, __ATOMIC_RELAXED);

	pseudo_at_end(syzos_forget_all);
	if (index >= SYZOS_ROOM) {
		errno = ENOMEM;
		return -1;
	}
	syzos_machines[index] = (struct syzos_machine){ .fd = fd, .memory = memory };
	return index + 1;
}

struct syzos_machine *syzos_find(long handle)
{
	if (handle > 0 && handle <= syzos_count && handle <= SYZOS_ROOM)
		return &syzos_machines[handle - 1];
	errno = EINVAL;
	return NULL;
}
