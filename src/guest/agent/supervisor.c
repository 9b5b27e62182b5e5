#include "guest/agent/supervisor.h"

#include "guest/agent/setup.h"
#include "guest/executor/worker.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define STUCK_AFTER_MS 2000

struct post {
	struct wire_lane_ends ends;
	pid_t worker; /* 0 while there is none */
	bool killed;
	uint32_t progress;
	int64_t progress_at;
};

static void reap(struct post *posts, unsigned count)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | __WALL)) > 0;) {
		if (WIFSTOPPED(status)) {
			kill(pid, SIGKILL);
			continue;
		}
		for (struct post *post = posts; post < posts + count; post++) {
			if (post->worker != pid)
				continue;
			post->worker = 0;
			post->killed = false;
			kill(-pid, SIGKILL); /* whatever it forked */
			worker_report_death(&post->ends);
		}
	}
}

/* No signal ends a write to a frozen file system. A child does this, since it may hang too. */
static void thaw_folder(pid_t worker)
{
	char path[32];

	if (fork())
		return;
	snprintf(path, sizeof(path), "/proc/%d/cwd", worker);
	_exit(ioctl(open(path, O_RDONLY | O_DIRECTORY), FITHAW, 0) != 0);
}

/* Returns whether the worker is stuck, and so was killed. */
static bool check_progress(struct post *post, int64_t now)
{
	uint32_t progress = wire_load(&post->ends.lane->progress);
	uint32_t timeout_ms = MIN(wire_load(&post->ends.lane->timeout_ms), WIRE_MAX_TIMEOUT_MS);

	if (progress != post->progress) {
		post->progress = progress;
		post->progress_at = now;
	} else if (now - post->progress_at > STUCK_AFTER_MS + timeout_ms) {
		if (!post->killed)
			thaw_folder(post->worker);
		kill(post->worker, SIGKILL);
		return true;
	}
	return false;
}

void supervisor_run(struct health *health, const struct wire_start *start, struct wire_board *board)
{
	const struct timespec interval = { 0, start->look_ms * 1000000L };
	struct wire_shared *shared = health->shared;
	struct post posts[WIRE_MAX_LANES] = { 0 };
	struct worker_plan plan = { .shared = shared, .board = board, .start = *start };
	int64_t looked_at = 0;
	sigset_t child_ended;

	const char *failure = worker_prepare(&plan);
	if (failure)
		setup_give_up(failure);
	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ended, NULL);
	for (unsigned lane = 0; lane < start->lane_count; lane++)
		posts[lane].ends = wire_lane_ends(shared, start, lane);

	for (;;) {
		int64_t now = health_now_ms();
		pid_t lingering = 0;

		for (unsigned lane = 0; lane < start->lane_count; lane++) {
			struct post *post = &posts[lane];

			if (post->worker) {
				/* Killed at an earlier look, it has had its chance to go. */
				if (post->killed)
					lingering = post->worker;
				post->killed = check_progress(post, now);
				continue;
			}
			/* If the last one died for want of memory, that may yet come free. */
			memory_look(&health->memory);
			pid_t pid = fork();
			if (pid == 0)
				worker_run(&plan, lane);
			post->worker = pid > 0 ? pid : 0;
			post->progress_at = health_now_ms();
		}
		/* Workers end often, and a look at the kernel each time would add up. */
		if (now - looked_at >= start->look_ms / 2) {
			health_look(health, lingering);
			looked_at = now;
		}
		sigtimedwait(&child_ended, NULL, &interval);
		reap(posts, start->lane_count);
	}
}
