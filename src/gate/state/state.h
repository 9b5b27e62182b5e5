/* Reads parts of the machine's state, which rules/unchanged.c compares across a run. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* A reader fails with this code if the command lacks the privilege to change the state too. */
#define STATE_UNPRIVILEGED 100
/* And this, if the machine has no such state, and the policy lets it do without. */
#define STATE_ABSENT 101

/* The process whose view counts: the gate, or the one that it attaches to. */
struct state_owner {
	int pid;
	int network; /* its namespace, held open since it may end first; or -errno */
};

/*
 * Fills @facts, which maps a name to a text and frees both. A text is "what=value" items, parted
 * by tabs.
 */
typedef bool state_reader(const char *subject, struct state_owner owner, GHashTable *facts,
			  GError **err);

state_reader state_read_files;    /* a file, a folder with all that is in it, or a glob */
state_reader state_read_nftables; /* has no subject */
state_reader state_read_unit;     /* of systemd */
state_reader state_read_optional_unit;
