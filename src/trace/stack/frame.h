/* A frame of a user stack. Its texts are printable lines, and NULL if they are not known. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct frame {
	char *module;    /* its path; NULL for code that is no file's */
	uint64_t offset; /* the return address: as the module was linked, or else in memory */
	char *function;
	char *file; /* of the source */
	unsigned line;
};

/* An empty array of struct frame, which owns their texts. */
GArray *frames_new(void);

/* Adds a copy of @frame, whose texts may be any bytes. */
void frames_add(GArray *frames, const struct frame *frame);

/* Adds the frame that @text spells as `strace -k` does, if it spells one. */
void frames_add_text(GArray *frames, const char *text);

/* "serve at server.c:12", "serve (server+0x11a9)" or "server+0x11a9". The caller frees it. */
char *frame_text(const struct frame *frame);
