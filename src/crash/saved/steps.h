/*
 * The steps that turn a saved log back into what the kernel's console showed. Each undoes one thing
 * that happens to logs: it appends to @out, and copies what it does not know. It may overwrite @in.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A record that pstore has left compressed, or an attachment in gzip's format. */
void deflate_undo(GString *in, GString *out);

/* The same, up to what @room allows, which it lessens. Returns whether all of it is text now. */
bool deflate_read(const GString *in, GString *out, size_t *room);
#define DEFLATE_ROOM (64 << 20)

/* The journal's export format has messages as counted bytes. They become text fields. */
void journal_undo_binary(GString *in, GString *out);

/* Colours, cursor movements and line ends. After this step, a log has no NUL and no CR. */
void terminal_undo(GString *in, GString *out);

/* Quoted-printable, base64 and format=flowed, in the parts of a mail whose headers name them. */
void mail_undo(GString *in, GString *out);

/* Whether mail_undo() makes text of every part. */
bool mail_is_text(GString *in);

/* Drops what precedes the lines of the next two formats, such as a mail's quotation marks. */
void prefix_undo_before_entries(GString *in, GString *out);

/* JSON, from journalctl, dmesg or a collector of logs. */
void json_undo(GString *in, GString *out);

/* The journal's export and verbose formats. */
void journal_undo_fields(GString *in, GString *out);

/* Joins the lines that a terminal or a mail program has wrapped. */
void wrap_undo(GString *in, GString *out);

/* The records of /dev/kmsg and of the extended netconsole. */
void kmsg_undo(GString *in, GString *out);

/* Puts the parts of each of pstore's dumps in the order in which they were printed. */
void pstore_undo(GString *in, GString *out);

/* Puts the lines of each machine together, in a syslog that several have written to. */
void hosts_undo(GString *in, GString *out);

/* Drops what comes before a mark that only the kernel's lines have, such as its time. */
void prefix_undo_marked(GString *in, GString *out);

/* Drops any other prefix, which it learns from the lines that every report has. */
void prefix_undo_learned(GString *in, GString *out);

/* A log that has its newest line first, as from `journalctl -r`. */
void reversal_undo(GString *in, GString *out);

/* The line at @at, whose newline becomes a NUL; or NULL at the end. Moves @at past it. */
static inline char *line_take(char **at)
{
	return *at && **at ? strsep(at, "\n") : NULL;
}

/* The start of the line after the one that @at is in, or the end of the text. */
static inline char *line_after(const char *at)
{
	char *end = strchrnul(at, '\n');

	return end + !!*end;
}

static inline void line_put(GString *out, const char *line)
{
	g_string_append_c(g_string_append(out, line), '\n');
}

/* Hands on the whole log, for a step that has nothing to do. */
static inline void log_pass_on(GString *in, GString *out)
{
	GString empty = *out;

	*out = *in;
	*in = empty;
}
