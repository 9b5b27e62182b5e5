#include "guest/supervisor.h"

#include "guest/setup.h"
#include "guest/worker.h"

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Each look costs the emulator two address-space switches, so look seldom. */
#define LOOK_EVERY_MS 500
#define STUCK_AFTER_MS 2000

struct post {
	struct wire_lane_ends ends;
	pid_t worker; /* 0 while there is none */
	uint32_t progress;
	int64_t progress_at;
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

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
			kill(-pid, SIGKILL); /* whatever it forked */
			worker_report_death(&post->ends);
		}
	}
}

static void check_progress(struct post *post, int64_t now)
{
	uint32_t progress = wire_load(&post->ends.lane->progress);

	if (progress != post->progress) {
		post->progress = progress;
		post->progress_at = now;
	} else if (now - post->progress_at > STUCK_AFTER_MS) {
		kill(post->worker, SIGKILL);
	}
}

void supervisor_run(struct wire_shared *shared, const struct wire_start *start)
{
	const struct timespec interval = { 0, LOOK_EVERY_MS * 1000000L };
	struct post posts[WIRE_MAX_LANES] = { 0 };
	struct worker_plan plan = { .shared = shared, .start = *start };
	sigset_t child_ended;

	worker_prepare(&plan);
	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ended, NULL);
	for (unsigned lane = 0; lane < start->lane_count; lane++)
		posts[lane].ends = wire_lane_ends(shared, start, lane);

	for (;;) {
		int64_t now = now_ms();

		for (unsigned lane = 0; lane < start->lane_count; lane++) {
			struct post *post = &posts[lane];

			if (post->worker) {
				check_progress(post, now);
				continue;
			}
			pid_t pid = fork();
			if (pid == 0)
				worker_run(&plan, lane);
			post->worker = pid > 0 ? pid : 0;
			post->progress_at = now;
		}
		sigtimedwait(&child_ended, NULL, &interval);
		reap(posts, start->lane_count);
	}
}
