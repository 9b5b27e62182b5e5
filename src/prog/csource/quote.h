/* Puts untrusted bytes into C, so that they stay text. */
#pragma once
#include <glib.h>
#include <stdint.h>

/* For the inside of one line of a comment. What could end or bend it is written as \xNN. */
void source_append_comment(GString *out, const char *text);

/* A space and a whole comment, unless @text is NULL. */
void source_append_note(GString *out, const char *text);

/* A string literal, in several lines if it is long. */
void source_append_literal(GString *out, const uint8_t *bytes, size_t size);
