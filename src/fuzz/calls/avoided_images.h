/*
 * The part of avoided_calls.h for programs that mount a disk. One file system's crash in read() is
 * no reason to stop reading on all the others, so a call is avoided only on that image.
 */
#pragma once
#include "prog/core/prog.h"

struct avoided_images;

struct avoided_images *avoided_images_new(void);
void avoided_images_free(struct avoided_images *avoided); /* accepts NULL */

/* As avoided_calls_hit(). False, with nothing done, if @prog mounts no disk. */
bool avoided_images_hit(struct avoided_images *avoided, const char *title, const struct prog *prog,
			const struct syscall *suspect, double now);

void avoided_images_remove(const struct avoided_images *avoided, struct prog *prog, double now);
