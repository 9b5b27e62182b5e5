/* Undoes what a program left behind, far more cheaply than a new process would. */
#pragma once

/* The agent mounts these, and workers empty them. */
#define CLEANUP_WORK_FOLDER "/work"
#define CLEANUP_QUEUE_FOLDER "/queues"

struct cleanup {
	unsigned lane;
	char folder[32];
	unsigned locker_life; /* programs until the lockers are emptied; 0 if they are */
};

/* Maps the data area, for workers to inherit. Returns 0 or -errno. */
int cleanup_map_data(void);

/* Makes this thread's network the one to come back to. It must come before the limits. */
void cleanup_keep_network(void);

/* Gives a new worker its lane's folder, empty, and no inherited files or blocked signals. */
void cleanup_start(struct cleanup *cleanup, unsigned lane);

/* Both take enum wire_leaves. The second returns 0, or -errno if the worker must be replaced. */
void cleanup_close_descriptors(unsigned leaves);
int cleanup_run(struct cleanup *cleanup, unsigned leaves);
