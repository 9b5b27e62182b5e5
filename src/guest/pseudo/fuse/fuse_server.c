#include "guest/pseudo/fuse/fuse_server.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/pseudo.h"

#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* It ends by itself if its worker was killed, and something still holds the mount. */
#define FUSE_SERVER_IDLE_MS 20000
#define FUSE_SERVER_RULES_SIZE (FUSE_SERVER_OPCODES * sizeof(struct fuse_server_damage))

static pid_t fuse_server_pid;
static struct fuse_server_damage *fuse_server_rules; /* shared with the server */

static struct {
	struct fuse_in_header header;
	char body[SERVED_MOST_DATA + 4096];
} fuse_server_request;

static struct {
	struct fuse_out_header header;
	uint32_t body[SERVED_MOST_DATA / 4];
} fuse_server_reply;

/* Returns the size of the answer's body, or -1. */
static long fuse_server_work(const struct served_settings *settings)
{
	const uint32_t opcode = fuse_server_request.header.opcode;
	struct fuse_server_damage *rule = &fuse_server_rules[opcode % FUSE_SERVER_OPCODES];
	bool spoils = !rule->spared && rule->spoiled;

	rule->spared -= rule->spared > 0;
	rule->spoiled -= spoils;
	if (spoils && rule->error) {
		errno = rule->error;
		return -1;
	}
	long size = served_answer(settings, &fuse_server_request.header, fuse_server_reply.body);
	if (!spoils || size < 0)
		return size;
	/* An ioctl returns the first word as it is, and an oracle would blame the kernel. */
	if (rule->word < size / 4 && (rule->word || opcode != FUSE_IOCTL))
		fuse_server_reply.body[rule->word] = rule->value;
	size += rule->growth;
	return size < 0 ? 0 : size > SERVED_MOST_DATA ? SERVED_MOST_DATA : size;
}

static long fuse_server_send(long size)
{
	fuse_server_reply.header = (struct fuse_out_header){
		.len = sizeof(struct fuse_out_header) + (size < 0 ? 0 : size),
		.error = size < 0 ? -errno : 0,
		.unique = fuse_server_request.header.unique,
	};
	return write(0, &fuse_server_reply, fuse_server_reply.header.len);
}

static void fuse_server_run(const struct served_settings *settings)
{
	while (poll(&(struct pollfd){ 0, POLLIN, 0 }, 1, FUSE_SERVER_IDLE_MS) > 0) {
		if (read(0, &fuse_server_request, sizeof(fuse_server_request)) < 0) {
			if (errno != EAGAIN && errno != ENOENT)
				return;
			continue;
		}
		switch (fuse_server_request.header.opcode) {
		case FUSE_FORGET:
		case FUSE_BATCH_FORGET:
		case FUSE_INTERRUPT:
		case FUSE_NOTIFY_REPLY:
			break;
		default:
			/* A request whose answer was refused may still wait for one. */
			if (fuse_server_send(fuse_server_work(settings)) < 0)
				fuse_server_send(-1);
		}
	}
}

static void fuse_server_stop(void)
{
	pid_t pid = __atomic_exchange_n(&fuse_server_pid, 0, __ATOMIC_SEQ_CST);

	if (pid <= 0)
		return;
	kill(pid, SIGKILL);
	while (waitpid(pid, NULL, __WALL) < 0 && errno == EINTR)
		;
}

int fuse_server_start(int device, int folder, const struct served_settings *settings)
{
	fuse_server_stop();
	if (!fuse_server_rules) {
		void *rules = mmap(NULL, FUSE_SERVER_RULES_SIZE, PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);

		if (rules == MAP_FAILED)
			return -1;
		fuse_server_rules = rules;
	}
	memset(fuse_server_rules, 0, FUSE_SERVER_RULES_SIZE);

	/* With no signal at its end, the program's own waits do not see it. */
	pid_t pid = syscall(SYS_clone, 0L, NULL, NULL, NULL, 0L);
	if (pid) {
		fuse_server_pid = pid;
		pseudo_at_end(fuse_server_stop);
		return pid < 0 ? -1 : 0;
	}
	syscall(SYS_rt_sigprocmask, (long)SIG_SETMASK, &(uint64_t){ -1 }, NULL, 8L);
	dup2(device, 0);
	dup2(folder, 1);
	for (int fd = 2; fd < 256; fd++)
		close(fd);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ SERVED_MOST_NODES, SERVED_MOST_NODES });
	umask(0);
	if (!chdir("/"))
		fuse_server_run(settings);
	_exit(0);
}

struct fuse_server_damage *fuse_server_damage_of(unsigned long opcode)
{
	errno = ENOTCONN;
	return fuse_server_pid > 0 ? &fuse_server_rules[opcode % FUSE_SERVER_OPCODES] : NULL;
}

int fuse_server_device(void)
{
	int server = syscall(SYS_pidfd_open, (long)fuse_server_pid, 0L);

	if (server < 0)
		return -1;
	int device = syscall(SYS_pidfd_getfd, (long)server, 0L, 0L);
	close(server);
	return device;
}
