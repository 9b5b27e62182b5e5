/* The names of error numbers. */
#pragma once
#include <stdio.h>
#include <string.h>

struct error_name {
	char text[24];
};

/* "EINVAL", or "errno 524" for one that has no name. */
static inline struct error_name error_name(int error)
{
	struct error_name name;

	if (strerrorname_np(error))
		snprintf(name.text, sizeof(name.text), "%s", strerrorname_np(error));
	else
		snprintf(name.text, sizeof(name.text), "errno %d", error);
	return name;
}
