#include "vm/qemu/qemu.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/printable.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define OUTPUT_LIMIT (1 << 20)
#define KVM_GAVE_UP "KVM internal error" /* QEMU then pauses the guest for good */

enum stream {
	OUTPUT,
	COMPLAINTS,
	STREAM_COUNT,
};

struct qemu {
	GPtrArray *argv;
	GArray *passed;
	GPid pid; /* 0 unless it is there to be waited for */
	int status;
	int pipes[STREAM_COUNT];
	GString *texts[STREAM_COUNT];
};

/* The second and third are Red Hat's names for it. */
static char *find_program(void)
{
	return g_find_program_in_path(arch_info.qemu.program)
		       ?: g_find_program_in_path("qemu-kvm")
		       ?: g_find_program_in_path("/usr/libexec/qemu-kvm")
		       ?: g_strdup(arch_info.qemu.program);
}

struct qemu *qemu_new(void)
{
	struct qemu *qemu = g_new0(struct qemu, 1);

	qemu->argv = g_ptr_array_new_null_terminated(0, g_free, true);
	qemu->passed = g_array_new(false, false, sizeof(int));
	qemu->status = -1;
	for (int i = 0; i < STREAM_COUNT; i++) {
		qemu->pipes[i] = -1;
		qemu->texts[i] = g_string_new(NULL);
	}
	g_ptr_array_add(qemu->argv, find_program());
	qemu_add(qemu, "-nodefaults", NULL);
	qemu_add(qemu, "-no-user-config", NULL);
	qemu_add(qemu, "-no-reboot", NULL);
	qemu_add(qemu, "-nic", "none");
	qemu_add(qemu, "-display", "none");
	return qemu;
}

static void reap(struct qemu *qemu)
{
	int status = 0;

	if (qemu->pid && TEMP_FAILURE_RETRY(waitpid(qemu->pid, &status, 0)) > 0 &&
	    WIFEXITED(status))
		qemu->status = WEXITSTATUS(status);
	qemu->pid = 0;
}

void qemu_kill(const struct qemu *qemu)
{
	if (qemu->pid)
		kill(qemu->pid, SIGKILL);
}

void qemu_free(struct qemu *qemu)
{
	if (!qemu)
		return;
	qemu_kill(qemu);
	reap(qemu);
	for (int i = 0; i < STREAM_COUNT; i++) {
		close_fd(&qemu->pipes[i]);
		g_string_free(qemu->texts[i], true);
	}
	g_ptr_array_unref(qemu->argv);
	g_array_unref(qemu->passed);
	g_free(qemu);
}

void qemu_add(struct qemu *qemu, const char *option, const char *format, ...)
{
	va_list values;

	g_ptr_array_add(qemu->argv, g_strdup(option));
	if (!format)
		return;
	va_start(values, format);
	g_ptr_array_add(qemu->argv, g_strdup_vprintf(format, values));
	va_end(values);
}

int qemu_pass(struct qemu *qemu, int fd)
{
	g_array_append_val(qemu->passed, fd);
	return fd;
}

static void before_exec(void *parent)
{
	sigset_t none;

	/* Ctrl-C is for us: a guest that ended by itself would look like a crash. */
	setpgid(0, 0);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != GPOINTER_TO_INT(parent))
		_exit(1);
}

bool qemu_start(struct qemu *qemu, GError **err)
{
	const int *passed = (const int *)qemu->passed->data;
	g_autoptr(GError) cause = NULL;

	if (g_spawn_async_with_pipes_and_fds(
		    NULL, (const char *const *)qemu->argv->pdata, NULL,
		    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, before_exec,
		    GINT_TO_POINTER(getpid()), -1, -1, -1, passed, passed, qemu->passed->len,
		    &qemu->pid, NULL, &qemu->pipes[OUTPUT], &qemu->pipes[COMPLAINTS], &cause))
		return true;
	qemu->pid = 0;
	if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
		return fail(err, FAILURE_CANNOT_RUN,
			    "%s is not on PATH; install QEMU (on Debian: apt install %s)",
			    arch_info.qemu.program, arch_info.qemu.debian_package);
	return fail(err, FAILURE_CANNOT_RUN, "%s", cause->message);
}

GPid qemu_pid(const struct qemu *qemu)
{
	return qemu->pid;
}

static void take(struct qemu *qemu, enum stream stream)
{
	GString *text = qemu->texts[stream];
	char chunk[65536];
	ssize_t got = TEMP_FAILURE_RETRY(read(qemu->pipes[stream], chunk, sizeof(chunk)));

	if (got <= 0) {
		close_fd(&qemu->pipes[stream]);
		return;
	}
	if (text->len > OUTPUT_LIMIT)
		g_string_erase(text, 0, OUTPUT_LIMIT / 2);
	g_string_append_len(text, chunk, got);
}

bool qemu_poll(struct qemu *qemu, unsigned us)
{
	struct pollfd ready[STREAM_COUNT] = {
		{ .fd = qemu->pipes[OUTPUT], .events = POLLIN },
		{ .fd = qemu->pipes[COMPLAINTS], .events = POLLIN },
	};

	if (qemu->pipes[OUTPUT] < 0 && qemu->pipes[COMPLAINTS] < 0) {
		reap(qemu);
		return false;
	}
	ppoll(ready, STREAM_COUNT, &(struct timespec){ us / 1000000, us % 1000000 * 1000L }, NULL);
	for (int i = 0; i < STREAM_COUNT; i++)
		if (ready[i].revents)
			take(qemu, i);
	return !strstr(qemu->texts[COMPLAINTS]->str, KVM_GAVE_UP);
}

int qemu_exit_status(const struct qemu *qemu)
{
	return qemu->status;
}

char *qemu_complaint(const struct qemu *qemu)
{
	g_auto(GStrv) lines = g_strsplit(qemu->texts[COMPLAINTS]->str, "\n", -1);

	for (char **line = lines; *line; line++)
		if (**line && !strstr(*line, "warning:"))
			return printable_new(*line, strlen(*line));
	return NULL;
}

GString *qemu_output(struct qemu *qemu)
{
	return qemu->texts[OUTPUT];
}
