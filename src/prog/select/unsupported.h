/* Tells from a call's error that the kernel lacks its device or its kind of socket. */
#pragma once
#include "prog/core/prog.h"

/*
 * True only if no other arguments could have avoided @error, apart from the id in the
 * name of a device.
 */
bool call_is_unsupported(const struct syscall *syscall, int error);

/* Whether it asks for the number of one family of generic netlink. It needs no socket for that. */
bool call_finds_generic_family(const struct syscall *syscall);

/* Whether there is any error for which that is true. */
bool call_may_be_unsupported(const struct syscall *syscall);

/*
 * Programs of this one call, in an array that frees them: one for each device that it can name. The
 * call is unsupported if that is true for each of them.
 */
GPtrArray *call_detection_progs(const struct syscall *syscall);
