#include "trace/process/launch.h"

#include "base/autoclose.h"
#include "base/failure.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#define NOT_RUN 127

struct launch {
	int pid;
	int channel; /* carries the word to go on, and back a complaint */
	char *program;
};

struct complaint {
	int error;
	int about_filter;
};

/* Root needs no no_new_privs, and so its setuid programs go on working. */
static int install(const GArray *filter)
{
	struct sock_fprog program = { filter->len, (void *)filter->data };

	if (!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		return 0;
	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static G_NORETURN void become(const char *program, char *const *argv, const GArray *filter,
			      bool divert, int channel)
{
	struct complaint complaint = { 0 };
	sigset_t none;
	char word;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (divert)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(channel, &word, 1) != 1)
		_exit(NOT_RUN);
	complaint.about_filter = filter && install(filter);
	if (!complaint.about_filter)
		execv(program, argv);
	complaint.error = errno;
	send(channel, &complaint, sizeof(complaint), MSG_NOSIGNAL);
	_exit(NOT_RUN);
}

struct launch *launch_prepare(char *const *argv, const GArray *filter, bool divert, GError **err)
{
	g_autofree char *program =
		strchr(argv[0], '/') ? g_strdup(argv[0]) : g_find_program_in_path(argv[0]);
	int ends[2];

	if (!program)
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot run %s: it is not on PATH",
				 argv[0]);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot run %s: %s", argv[0],
				 g_strerror(errno));

	autoclose int theirs = ends[1];
	g_autoptr(Launch) launch = g_new(struct launch, 1);
	*launch = (struct launch){ fork(), ends[0], g_steal_pointer(&program) };
	if (!launch->pid) {
		close(launch->channel);
		become(launch->program, argv, filter, divert, theirs);
	}
	if (launch->pid < 0)
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot run %s: %s", argv[0],
				 g_strerror(errno));
	return g_steal_pointer(&launch);
}

int launch_pid(const struct launch *launch)
{
	return launch->pid;
}

bool launch_release(struct launch *launch, GError **err)
{
	struct complaint complaint;

	send(launch->channel, "", 1, MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(launch->channel, &complaint, sizeof(complaint))) <= 0)
		return true;
	return fail(err, FAILURE_CANNOT_RUN, "cannot %s %s: %s%s",
		    complaint.about_filter ? "put a seccomp filter on" : "run", launch->program,
		    g_strerror(complaint.error),
		    complaint.error == ENOEXEC ? "; a script needs a #! line" : "");
}

void launch_free(struct launch *launch)
{
	if (!launch)
		return;
	close(launch->channel);
	g_free(launch->program);
	g_free(launch);
}
