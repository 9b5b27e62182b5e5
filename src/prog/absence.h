/* Tells from a call's error that the kernel lacks its device or its kind of socket. */
#pragma once
#include "catalog/catalog.h"

/* An error shows that only if no other arguments could have avoided it. */
bool call_is_absent(const struct syscall *syscall, int error);

/* Whether some error would. */
bool call_may_be_absent(const struct syscall *syscall);
