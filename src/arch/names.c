#include "arch/names.h"

#include <ctype.h>
#include <linux/ipc.h>
#include <linux/net.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_PREFIX "syscall_"
#define LAST_ERRNO 255

static const struct call {
	const char *name;
	int numbers[ABI_COUNT];
} calls[] = {
#include "arch/x86/calls.inc"
};

/* What socketcall and ipc carry, where an ABI has them. */
static const char *const carried[2 * ABI_CARRIED] = {
	[SYS_SOCKET] = "socket",
	[SYS_BIND] = "bind",
	[SYS_CONNECT] = "connect",
	[SYS_LISTEN] = "listen",
	[SYS_ACCEPT] = "accept",
	[SYS_GETSOCKNAME] = "getsockname",
	[SYS_GETPEERNAME] = "getpeername",
	[SYS_SOCKETPAIR] = "socketpair",
	[SYS_SEND] = "send",
	[SYS_RECV] = "recv",
	[SYS_SENDTO] = "sendto",
	[SYS_RECVFROM] = "recvfrom",
	[SYS_SHUTDOWN] = "shutdown",
	[SYS_SETSOCKOPT] = "setsockopt",
	[SYS_GETSOCKOPT] = "getsockopt",
	[SYS_SENDMSG] = "sendmsg",
	[SYS_RECVMSG] = "recvmsg",
	[SYS_ACCEPT4] = "accept4",
	[SYS_RECVMMSG] = "recvmmsg",
	[SYS_SENDMMSG] = "sendmmsg",
	[ABI_CARRIED + SEMOP] = "semop",
	[ABI_CARRIED + SEMGET] = "semget",
	[ABI_CARRIED + SEMCTL] = "semctl",
	[ABI_CARRIED + SEMTIMEDOP] = "semtimedop",
	[ABI_CARRIED + MSGSND] = "msgsnd",
	[ABI_CARRIED + MSGRCV] = "msgrcv",
	[ABI_CARRIED + MSGGET] = "msgget",
	[ABI_CARRIED + MSGCTL] = "msgctl",
	[ABI_CARRIED + SHMAT] = "shmat",
	[ABI_CARRIED + SHMDT] = "shmdt",
	[ABI_CARRIED + SHMGET] = "shmget",
	[ABI_CARRIED + SHMCTL] = "shmctl",
};

/* An index into the tables above; constant once it is filled. */
static const char *names[SLOT_COUNT];

static void fill_names(void)
{
	for (size_t i = 0; i < sizeof(calls) / sizeof(*calls); i++)
		for (int abi = 0; abi < ABI_COUNT; abi++)
			if (calls[i].numbers[abi] >= 0)
				names[abi * ABI_NUMBERS + calls[i].numbers[abi]] = calls[i].name;
	for (int i = 0; i < 2 * ABI_CARRIED; i++)
		names[SLOT_CARRIED + i] = carried[i]        ? carried[i]
					  : i < ABI_CARRIED ? "socketcall"
							    : "ipc";
}

const char *abi_name(unsigned slot)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, fill_names);
	return slot < SLOT_COUNT ? names[slot] : NULL;
}

const char *abi_spell(unsigned slot, uint32_t number, char spare[ABI_NAME_SIZE])
{
	if (abi_name(slot))
		return abi_name(slot);
	snprintf(spare, ABI_NAME_SIZE, NUMBER_PREFIX "0x%x", number);
	return spare;
}

static int compare_call(const void *name, const void *call)
{
	return strcmp(name, ((const struct call *)call)->name);
}

static const struct call *find_call(const char *name)
{
	return bsearch(name, calls, sizeof(calls) / sizeof(*calls), sizeof(*calls), compare_call);
}

int abi_find(enum abi abi, const char *name)
{
	const struct call *call = find_call(name);

	return call ? call->numbers[abi] : -1;
}

bool abi_knows(const char *name)
{
	if (find_call(name))
		return true;
	for (int i = 0; i < 2 * ABI_CARRIED; i++)
		if (carried[i] && !strcmp(carried[i], name))
			return true;
	return false;
}

bool abi_read_number(const char *name, uint32_t *number)
{
	if (strncmp(name, NUMBER_PREFIX, strlen(NUMBER_PREFIX)) != 0)
		return false;

	const char *digits = name + strlen(NUMBER_PREFIX);
	char *end;
	unsigned long value = strtoul(digits, &end, strncmp(digits, "0x", 2) != 0 ? 10 : 16);

	/* strace widens a negative number to 64 bits. The kernel reads the lower half. */
	*number = value;
	return isdigit((unsigned char)*digits) && !*end &&
	       (value <= UINT32_MAX || value >> 32 == UINT32_MAX);
}

int abi_errno(const char *name)
{
	for (int error = 1; error <= LAST_ERRNO; error++)
		if (strerrorname_np(error) && !strcmp(strerrorname_np(error), name))
			return error;
	return 0;
}

const struct abi_constant abi_constants[] = {
#include "arch/x86/constants.inc"
};

const size_t abi_constant_count = sizeof(abi_constants) / sizeof(*abi_constants);

static int compare_constant(const void *name, const void *constant)
{
	return strcmp(name, ((const struct abi_constant *)constant)->name);
}

const struct abi_constant *abi_constant(const char *name)
{
	return bsearch(name, abi_constants, abi_constant_count, sizeof(*abi_constants),
		       compare_constant);
}

const char *abi_constant_name(const char *kind, uint64_t value)
{
	for (size_t i = 0; i < abi_constant_count; i++)
		if (abi_constants[i].value == value && !strcmp(abi_constants[i].kind, kind))
			return abi_constants[i].name;
	return NULL;
}
