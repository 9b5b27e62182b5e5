#include "guest/runtime/loopback.h"
#include "guest/runtime/setting.h"

#include <errno.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Namespaces and users for programs to run in. The agent and repro.c both hold this text. Each
 * function that can fail returns 0 or -1.
 */
#define ISOLATE_NOBODY 65534L

/* These take a program's changes away with it. Who may not make a namespace can change none. */
__attribute__((unused)) static int isolate_network(void)
{
	if (unshare(CLONE_NEWNET))
		return errno == EPERM ? 0 : -1;
	raise_loopback();
	return 0;
}

__attribute__((unused)) static int isolate_mounts(void)
{
	if (unshare(CLONE_NEWNS))
		return errno == EPERM ? 0 : -1;
	return mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
}

/* For this thread alone: the C library's wrappers would signal every other to do the same. */
__attribute__((unused)) static int drop_privileges(void)
{
	unsigned header[2] = { 0x20080522 /* version 3 */ }, no_capabilities[6] = { 0 };
	const long id = ISOLATE_NOBODY;

	if (geteuid() != id &&
	    (syscall(SYS_setgroups, 0L, NULL) || syscall(SYS_setresgid, id, id, id) ||
	     syscall(SYS_setresuid, id, id, id)))
		return -1;
	return syscall(SYS_capset, header, no_capabilities);
}

/* The process keeps its folder, and its own files in /proc. */
__attribute__((unused)) static int sandbox_nobody(void)
{
	if (chown(".", ISOLATE_NOBODY, ISOLATE_NOBODY) || drop_privileges())
		return -1;
	return prctl(PR_SET_DUMPABLE, 1L, 0L, 0L, 0L);
}

/* The same user, with every capability in namespaces of its own. It must have no threads yet. */
__attribute__((unused)) static int sandbox_userns(void)
{
	static const char *const settings[][2] = { { "/proc/self/setgroups", "deny" },
						   { "/proc/self/uid_map", "65534 65534 1" },
						   { "/proc/self/gid_map", "65534 65534 1" } };

	if (sandbox_nobody() || unshare(CLONE_NEWUSER))
		return -1;
	for (int i = 0; i < 3; i++)
		if (write_setting(settings[i][0], settings[i][1]))
			return -1;
	/* A kernel may lack any of these. */
	unshare(CLONE_NEWIPC);
	unshare(CLONE_NEWUTS);
	isolate_network();
	return 0;
}
