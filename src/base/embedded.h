/* Files built into the program by tools/embed, so that it runs from anywhere. */
#pragma once

/* A table of these ends with a NULL name. A NUL byte follows the data, at @end. */
struct embedded_file {
	const char *name;
	const char *start, *end;
};
