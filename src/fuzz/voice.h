/* The way to tell the user something, which only the command layer prints. */
#pragma once
#include <glib.h>

struct voice {
	void (*say)(const char *message, void *data);
	void *data;
};

void voice_say(struct voice voice, const char *format, ...) G_GNUC_PRINTF(2, 3);
