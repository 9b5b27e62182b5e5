/* What /proc tells of a process or thread. Whatever is returned is the caller's to free. */
#pragma once
#include "trace/process/namespace.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Unlike getpid(), this holds where /proc shows an outer pid namespace. */
#define PROC_SELF (-1)

/* Fails if /proc is missing, or shows another pid namespace than ours. */
bool proc_is_ours(GError **err);

/* A file of @pid or of PROC_SELF, such as "status"; NULL if it cannot be read. */
char *proc_text(int pid, const char *file);

/* What follows "@field:" at the start of a line; NULL if there is none, or @text is NULL. */
char *proc_field(const char *text, const char *field);

/* A field of its status file, such as "Tgid"; NULL if it is gone. */
char *proc_status(int pid, const char *field);

/* The same, as a number in @base; 0 if it is gone. */
uint64_t proc_number(int pid, const char *field, unsigned base);

bool proc_is_alive(int pid);

/* The ids that a folder such as /proc/1/task lists, as ints. */
GArray *proc_ids(const char *folder);

/*
 * @pid and its descendants, as ints, without our own process and its. An orphan is known by its
 * session or its process group, if one of them leads that.
 */
GArray *proc_family(int pid);

/*
 * The path behind a link such as "cwd" or "fd/3". It is empty for what has none, such as a pipe or
 * a deleted file, and NULL if the link cannot be read.
 */
char *proc_path(int pid, const char *link);

/* Such as /proc/1/fd/3. */
char *proc_descriptor_link(int pid, int fd);

/* The number of the namespace of @pid, or of PROC_SELF; 0 if that cannot be read. */
uint32_t proc_namespace(int pid, enum namespace_kind kind);

struct proc_mount {
	char *device; /* MAJOR:MINOR */
	char *root, *point;
	bool shared;
};

/* The mounts that @pid or PROC_SELF sees, as struct proc_mount; NULL if they cannot be read. */
GArray *proc_mounts(int pid);

/* Sets @polled if the kernel takes work from one of its rings with no call. */
bool proc_has_io_uring(int pid, bool *polled);

/* Whether running @program would raise our privileges: it is setuid, setgid or has capabilities. */
bool proc_program_is_privileged(const char *program);
