/* Plays a guest with a tiny kernel. It only fills in results: no call is ever made. */
#pragma once
#include "vm/transport/job.h"

/* Each call has an edge of its own. umask has one more if getgid came before it. */
#define FAKE_CALLS                                                                                 \
	"define __NR_getuid 1\ngetuid() (sentinel)\n"                                              \
	"define __NR_getgid 2\ngetgid()\n"                                                         \
	"define __NR_getpid 3\ngetpid()\n"                                                         \
	"define __NR_getppid 4\ngetppid()\n"                                                       \
	"define __NR_umask 5\numask(mask int32)\n"

struct fake_guest {
	const uint8_t *filter; /* as in wire/edges.h */
	const char *lacks;     /* a glob of the calls that give ENOSYS; or NULL */
	const char *is_slow;   /* a call whose first use in a program is very slow; or NULL */
	bool is_endless;       /* umask also has an edge for each value of its argument */
};

void fake_guest_run(const struct fake_guest *guest, struct job *job);
