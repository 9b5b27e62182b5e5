#include "guest/agent/standalone.h"

#include "base/autoclose.h"
#include "guest/agent/requests.h"
#include "guest/agent/setup.h"
#include "guest/cleanup/cleanup.h"
#include "guest/executor/disk_sender.h"
#include "guest/pseudo/disks/disk_submit.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_FILE "/output"

static pid_t spawn(int output)
{
	pid_t pid = fork();

	if (pid)
		return pid;
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	dup2(null, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	setpgid(0, 0);
	if (!chdir(CLEANUP_WORK_FOLDER))
		execl(REQUESTS_SCRATCH_FILE, "repro", NULL);
	_exit(WIRE_FILE_NOT_RUN);
}

static void send_saved_disk(struct wire_shared *shared, const struct wire_start *start)
{
	struct wire_lane_ends ends = wire_lane_ends(shared, start, 0);
	glob_t saved;

	if (glob(DISK_SAVED_PREFIX "*", 0, NULL, &saved))
		return;
	autoclose int file = open(saved.gl_pathv[0], O_RDONLY | O_CLOEXEC);
	disk_sender_start(&ends.results);
	disk_submit(file, saved.gl_pathv[0] + strlen(DISK_SAVED_PREFIX));
	disk_sender_start(NULL);
	globfree(&saved);
}

void standalone_run(struct health *health, const struct wire_start *start)
{
	struct wire_file_end *end = &health->shared->file_end;
	int output = open(OUTPUT_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	int64_t kill_at = health_now_ms() + start->file_ms;
	pid_t child = spawn(output);
	bool killed = false;

	if (child < 0)
		setup_give_up("cannot start the reproducer");
	for (;; usleep(start->look_ms * 1000)) {
		bool reaped = false;
		int status;

		for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
			if (pid == child)
				end->status = status;
			reaped |= pid == child;
		}
		if (!killed && (reaped || health_now_ms() > kill_at)) {
			kill(-child, SIGKILL);
			killed = true;
		}
		bool lingers = killed && !kill(-child, 0);
		if (killed && !lingers && !end->ended &&
		    pread(output, end->output, sizeof(end->output), 0) >= 0) {
			send_saved_disk(health->shared, start);
			wire_store(&end->ended, 1);
		}
		health_look(health, lingers ? child : 0);
	}
}
