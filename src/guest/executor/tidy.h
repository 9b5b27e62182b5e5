/* Undoes what a program left behind, far more cheaply than a new process would. */
#pragma once

struct tidy {
	unsigned lane;
	char folder[32];
	unsigned locker_life; /* programs until the lockers are emptied; 0 if they are */
};

/* Maps the data area, for workers to inherit. Returns 0 or -errno. */
int tidy_map_data(void);

/* Makes this thread's network the one to come back to. It must come before the limits. */
void tidy_keep_network(void);

/* Gives a new worker its lane's folder, empty, and no inherited files or blocked signals. */
void tidy_start(struct tidy *tidy, unsigned lane);

/* Takes enum wire_leaves. Returns 0, or -errno if the worker must be replaced. */
int tidy_up(struct tidy *tidy, unsigned leaves);
