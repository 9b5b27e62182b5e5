#include "fuzz/campaign/sync.h"

#include "crash/folder/folder.h"
#include "store/sync/merging.h"

/* Our own crashes wait for their reproducer, or every node would set about making it. */
static bool send(const struct sync *sync, bool is_last, GError **err)
{
	struct exchange *exchange = sync->exchange;
	struct store *store = sync->run->store;
	int64_t last_row = exchange_last_row(exchange);
	g_autoptr(GPtrArray) programs = NULL;
	g_autoptr(GArray) crashes = NULL;
	{
		RUN_LOCKED(sync->run);
		if (!store_commit(store, err))
			return false;
		programs = store_programs_after(store, &last_row);
		crashes = store_crashes(store);
		for (size_t i = crashes->len; !is_last && i--;) {
			const char *title = g_array_index(crashes, struct crash_count, i).title;

			if (sync->reproduces &&
			    known_crash_is_unfinished(known_crashes_find(sync->known, title)))
				g_array_remove_index_fast(crashes, i);
		}
	}
	if (!exchange_send(exchange, programs, last_row, err))
		return false;
	for (size_t i = 0; i < crashes->len; i++)
		if (!exchange_send_crash(exchange, &g_array_index(crashes, struct crash_count, i),
					 err))
			return false;
	return true;
}

static void adopt_crash(const struct sync *sync, const char *folder)
{
	g_autofree char *title = crash_folder_read_title(folder, NULL);
	g_autoptr(GError) cause = NULL;
	RUN_LOCKED(sync->run);
	const struct known_crash *crash =
		title && *title ? known_crashes_find(sync->known, title) : NULL;

	if (!crash || crash->state == KNOWN_IGNORED)
		return;
	/* A guest is at work in our own folder of that crash. */
	if (crash->state == KNOWN_FILING || crash->state == KNOWN_REPRODUCING) {
		exchange_put_off_crash(sync->exchange, folder);
		return;
	}

	bool is_new = !crash_folder_has(crash->folder, CRASH_FILE_TITLE);
	if (!store_adopt_crash(sync->run->store, folder, title, 1, &cause)) {
		run_say(sync->run, "passed over a crash in the sync folder: %s", cause->message);
		return;
	}
	if (is_new)
		run_say(sync->run, "from the sync folder: %s", title);
	if (is_new || crash_folder_has(folder, CRASH_FILE_REPRO_PROG))
		known_crashes_load(sync->known, crash->folder);
}

static size_t room_for_programs(const struct sync *sync)
{
	RUN_LOCKED(sync->run);

	return SYNC_MAX_PENDING - MIN(imports_count(sync->imports), SYNC_MAX_PENDING);
}

static void receive(const struct sync *sync)
{
	struct exchange *exchange = sync->exchange;
	g_autoptr(GPtrArray) folders = exchange_receive_crashes(exchange);
	g_autoptr(GPtrArray) programs = exchange_receive(exchange, room_for_programs(sync));

	for (size_t i = 0; i < folders->len; i++)
		adopt_crash(sync, folders->pdata[i]);

	RUN_LOCKED(sync->run);
	for (size_t i = 0; i < programs->len; i++)
		imports_add(sync->imports, programs->pdata[i]);
}

/* A shared folder may be away for a while, and that is no reason to stop fuzzing. */
static bool send_or_say(const struct sync *sync, bool is_last, bool was_working)
{
	g_autoptr(GError) cause = NULL;

	if (send(sync, is_last, &cause) && exchange_remember(sync->exchange, &cause))
		return true;

	RUN_LOCKED(sync->run);
	if (was_working)
		run_say(sync->run, "%s; %s", cause->message,
			is_last ? "the next run sends what is left" : "going on, and trying again");
	return false;
}

void sync_begin(const struct sync *sync)
{
	RUN_LOCKED(sync->run);
	g_autoptr(GPtrArray) pending = store_pending(sync->run->store);

	exchange_note_received(sync->exchange, pending);
}

void sync_run(const struct sync *sync)
{
	bool works = true;

	for (double due = 0; !run_is_stopping(sync->run); g_usleep(RUN_IDLE_US)) {
		if (run_seconds(sync->run) < due)
			continue;
		/* This commits what the last round received, and only then remembers it as read. */
		works = send_or_say(sync, false, works);
		receive(sync);
		due = run_seconds(sync->run) + SYNC_EVERY_S;
	}
}

void sync_finish(const struct sync *sync)
{
	send_or_say(sync, true, true);
}
