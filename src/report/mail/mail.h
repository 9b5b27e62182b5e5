/* The draft of a bug report to the kernel's maintainers. Nothing here sends anything. */
#pragma once
#include "kernel/kernel.h"

/* All of it is borrowed. */
struct mail_job {
	const char *folder;          /* of the crash */
	const struct kernel *kernel; /* for source lines that the folder lacks; or NULL */
	const char *tree;            /* in place of the one that the folder names; or NULL */
	GPtrArray *warnings;         /* gets sentences for the user, which it frees */
};

/* Appends the message, with its headers. Fails with FAILURE_INPUT. */
bool mail_write(const struct mail_job *job, GString *out, GError **err);
