/*
 * A folder that many campaigns share, perhaps over NFS, so no file has two writers and nothing is
 * locked. Each campaign appends its programs to a journal of its own, one JSON string a line, and
 * remembers how far it has read the others. A crash folder is copied in whole, and never changed:
 * a better reproducer gets a folder beside it.
 */
#pragma once
#include "store/summary.h"

struct exchange;
typedef struct exchange Exchange;

/* Makes @shared if need be. Every failure here is a FAILURE_CANNOT_RUN. */
struct exchange *exchange_open(const char *shared, const char *campaign, GError **err);
void exchange_free(struct exchange *exchange); /* accepts NULL */

/* An earlier run took @programs from another campaign, so they are not to be sent. */
void exchange_note_received(struct exchange *exchange, const GPtrArray *programs);

/* The row of the last program that was sent. */
int64_t exchange_last_row(const struct exchange *exchange);

/* Sends those of @programs that did not come from another campaign. */
bool exchange_send(struct exchange *exchange, const GPtrArray *programs, int64_t last_row,
		   GError **err);
bool exchange_send_crash(struct exchange *exchange, const struct crash_count *crash, GError **err);

/* Up to @most texts that are new to this process, and are not to be trusted. It frees them. */
GPtrArray *exchange_receive(struct exchange *exchange, size_t most);

/* The paths of the crash folders that have appeared since the last call. It frees them. */
GPtrArray *exchange_receive_crashes(struct exchange *exchange);

/* Has the next call give @folder again. */
void exchange_put_off_crash(struct exchange *exchange, const char *folder);

/* Notes in the campaign's folder what was sent and received, for its next run, which will not
 * receive those programs again. Store them first. */
bool exchange_remember(struct exchange *exchange, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exchange, exchange_free)
