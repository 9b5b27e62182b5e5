/* actor ACT [ARGUMENT...]: does one thing that a shell cannot, for the gate to watch. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/io_uring.h>
#include <linux/netlink.h>
#include <linux/openat2.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define X32_BIT 0x40000000

static long call_i386(long number, long first, long second, long third)
{
	long result;

	__asm__ volatile("int $0x80"
			 : "=a"(result)
			 : "a"(number), "b"(first), "c"(second), "d"(third)
			 : "memory", "r8", "r9", "r10", "r11");
	return (int)result;
}

/* An i386 call takes only addresses below 4 GiB. */
static long low_copy(const void *bytes, size_t size)
{
	void *low = mmap(NULL, size, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);

	return (long)memcpy(low, bytes, size);
}

static long low_text(const char *text)
{
	return low_copy(text, strlen(text) + 1);
}

static void *loop(void *count)
{
	for (long left = strtol(count, NULL, 10); left; left--)
		syscall(SYS_getppid);
	return NULL;
}

/* In each of two threads, and in a child that is left behind. */
static int act_spread(char **arguments)
{
	pthread_t thread;

	if (!fork()) {
		setsid();
		usleep(200000);
		return loop(arguments[0]) != NULL;
	}
	pthread_create(&thread, NULL, loop, arguments[0]);
	loop(arguments[0]);
	return pthread_join(thread, NULL);
}

static int act_some_fail(char **arguments)
{
	for (int i = 0; i < 200; i++)
		syscall(SYS_getpgid, i < 7 ? -1 : 0);
	return arguments[0] != NULL;
}

static int act_other_entries(char **arguments)
{
	call_i386(5, low_text("/dev/null"), O_RDONLY, 0); /* open; fstat on x86-64 */
	call_i386(102, 1, low_copy((uint32_t[]){ AF_UNIX, SOCK_STREAM, 0 }, 12), 0); /* socket */
	syscall(X32_BIT | 518, -1, 0, 0, 0, 0, 0); /* recvfrom is 517, and this sendmsg */
	syscall(1000);
	syscall(100000);
	return arguments[0] != NULL;
}

static int act_i386_unlink(char **arguments)
{
	return call_i386(10, low_text(arguments[0]), 0, 0) < 0;
}

static int act_i386_exec(char **arguments)
{
	uint32_t words[16] = { 0 };

	for (int i = 0; i < 15 && arguments[i]; i++)
		words[i] = low_text(arguments[i]);
	return call_i386(11, words[0], low_copy(words, sizeof(words)), 0) < 0;
}

static int act_io_uring(char **arguments)
{
	int ring = syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){ 0 });

	if (arguments[0]) {
		puts("ready");
		fflush(stdout);
		pause();
	}
	return ring < 0 || syscall(SYS_io_uring_enter, ring, 0, 0, 0, NULL, 0);
}

/* Submits each opcode, as a request that fails harmlessly. */
static int act_submit(char **arguments)
{
	struct io_uring_params layout = { 0 };
	int ring = syscall(SYS_io_uring_setup, 8, &layout);
	char *queue =
		mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, ring, IORING_OFF_SQ_RING);
	struct io_uring_sqe *entries =
		mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, ring, IORING_OFF_SQES);

	for (unsigned i = 0; ring >= 0 && *arguments; arguments++) {
		entries[i] =
			(struct io_uring_sqe){ .opcode = strtol(*arguments, NULL, 10), .fd = -1 };
		if (entries[i].opcode == IORING_OP_EPOLL_CTL)
			entries[i].len = EPOLL_CTL_DEL;
		((unsigned *)(queue + layout.sq_off.array))[i] = i;
		*(unsigned *)(queue + layout.sq_off.tail) = ++i;
		if (syscall(SYS_io_uring_enter, ring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0) != 1)
			return 1;
	}
	return ring < 0;
}

static int act_execveat(char **arguments)
{
	int program = open(arguments[0], O_RDONLY);

	arguments[0] = "innocent";
	return syscall(SYS_execveat, program, "", arguments, environ, AT_EMPTY_PATH) < 0;
}

static int act_search(char **arguments)
{
	return execvp(arguments[0], arguments) == 0;
}

static void *exec(void *arguments)
{
	execv(*(char **)arguments, arguments);
	abort();
}

static int act_exec_in_thread(char **arguments)
{
	pthread_t thread;

	pthread_create(&thread, NULL, exec, arguments);
	return pthread_join(thread, NULL);
}

static int act_openat2(char **arguments)
{
	struct open_how how = { .flags = O_WRONLY };

	return syscall(SYS_openat2, AT_FDCWD, arguments[0], &how, sizeof(how)) < 0;
}

static int act_fchmod(char **arguments)
{
	return fchmod(open(arguments[0], O_RDONLY), 0600) < 0;
}

/* As libc does for lchmod(). */
static int act_chmod_via_proc(char **arguments)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", open(arguments[0], O_PATH));
	return chmod(path, 0600) < 0;
}

static int act_chattr(char **arguments)
{
	ioctl(open(arguments[0], O_RDONLY), FS_IOC_SETFLAGS, &(long){ FS_NODUMP_FL });
	return 0;
}

static int act_bind(char **arguments)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", arguments[0]);
	if (*arguments[0] == '@')
		*address.sun_path = '\0';
	return bind(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof(address)) <
	       0;
}

/* More events than the ring holds, once a line comes. */
static int act_flood(char **arguments)
{
	static char name[4000];

	memset(name, '/', sizeof(name) - 1);
	puts("ready");
	fflush(stdout);
	getchar();
	for (int i = 0; i < 10000; i++)
		mkdir(name, 0);
	puts("done");
	return arguments[0] != NULL;
}

static int act_i386_carried(char **arguments)
{
	const struct nlmsghdr nothing = { sizeof(nothing), .nlmsg_type = NLMSG_NOOP };
	const struct sockaddr_nl kernel = { .nl_family = AF_NETLINK };
	uint32_t vector[] = { low_copy(&nothing, sizeof(nothing)), sizeof(nothing) };
	uint32_t message[7] = { low_copy(&kernel, sizeof(kernel)), sizeof(kernel),
				low_copy(vector, sizeof(vector)), 1 };
	long fd = call_i386(102, 1, low_copy((uint32_t[]){ AF_NETLINK, SOCK_RAW, 0 }, 12), 0);

	call_i386(102, 16, low_copy((uint32_t[]){ fd, low_copy(message, sizeof(message)), 0 }, 12),
		  0);
	call_i386(117, 24, INT32_MAX, 2); /* shmctl(IPC_STAT) of no segment */
	return arguments[0] != NULL;
}

static int answer_with(uint32_t number, uint32_t verdict)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, verdict),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC,
		       &(struct sock_fprog){ sizeof(code) / sizeof(*code), code });
}

/* NUMBER COMMAND...: as a container would run it. */
static int act_refusing(char **arguments)
{
	return answer_with(strtol(arguments[0], NULL, 10), SECCOMP_RET_ERRNO | EPERM) ||
	       execvp(arguments[1], arguments + 1);
}

static void handle(int number)
{
	(void)number;
}

static void *call_when_told(void *told)
{
	while (!__atomic_load_n((int *)told, __ATOMIC_ACQUIRE))
		continue;
	return syscall(SYS_getpgid, 0) == getpgrp() ? told : NULL;
}

/* VERDICT: a thread that was running before the filter came calls getpgid, which gets that. */
static int act_own_filter(char **arguments)
{
	pthread_t thread;
	void *result = NULL;
	int told = 0;

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	signal(SIGSYS, handle);
	pthread_create(&thread, NULL, call_when_told, &told);
	if (answer_with(SYS_getpgid, strtoul(arguments[0], NULL, 16)))
		return 2;
	__atomic_store_n(&told, 1, __ATOMIC_RELEASE);
	pthread_join(thread, &result);
	return result != NULL;
}

static int act_signals(char **arguments)
{
	signal(SIGUSR1, handle);
	for (int i = 0; i < 5; i++)
		raise(SIGUSR1);
	syscall(-1);
	return arguments[0] != NULL;
}

static int act_naps(char **arguments)
{
	for (long left = strtol(arguments[0], NULL, 10); left; left--)
		syscall(SYS_nanosleep, &(struct timespec){ .tv_nsec = 1 }, NULL);
	return 0;
}

static pthread_barrier_t start;

static void *loop_later(void *count)
{
	pthread_barrier_wait(&start);
	return loop(count);
}

/* In each of two threads, once a byte comes. */
static int act_when_told(char **arguments)
{
	pthread_t thread;
	char byte;

	pthread_barrier_init(&start, NULL, 2);
	pthread_create(&thread, NULL, loop_later, arguments[0]);
	puts("ready");
	fflush(stdout);
	if (read(STDIN_FILENO, &byte, 1) != 1)
		return 1;
	loop_later(arguments[0]);
	return pthread_join(thread, NULL);
}

/* PID */
static int act_seize(char **arguments)
{
	return ptrace(PTRACE_SEIZE, strtol(arguments[0], NULL, 10), 0, 0) < 0;
}

static const struct act {
	const char *name;
	int (*run)(char **arguments);
} acts[] = {
	{ "spread", act_spread },
	{ "some-fail", act_some_fail },
	{ "other-entries", act_other_entries },
	{ "i386-unlink", act_i386_unlink },
	{ "i386-exec", act_i386_exec },
	{ "io_uring", act_io_uring },
	{ "submit", act_submit },
	{ "execveat", act_execveat },
	{ "search", act_search },
	{ "exec-in-thread", act_exec_in_thread },
	{ "openat2", act_openat2 },
	{ "fchmod", act_fchmod },
	{ "chmod-via-proc", act_chmod_via_proc },
	{ "chattr", act_chattr },
	{ "bind", act_bind },
	{ "flood", act_flood },
	{ "i386-carried", act_i386_carried },
	{ "refusing", act_refusing },
	{ "own-filter", act_own_filter },
	{ "signals", act_signals },
	{ "when-told", act_when_told },
	{ "naps", act_naps },
	{ "seize", act_seize },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < sizeof(acts) / sizeof(*acts); i++)
		if (!strcmp(acts[i].name, argv[1]))
			return acts[i].run(argv + 2);
	return 2;
}
