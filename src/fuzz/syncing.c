#include "fuzz/syncing.h"

#include "crash/folder/folder.h"
#include "store/merging.h"

#define ROUND_S 3
#define IDLE_US (50 * G_TIME_SPAN_MILLISECOND)

/* More wait in the folder until the guests have run these. */
#define MOST_WAITING 4096

/* Our own crashes wait for their reproducer, or every node would set about making it. */
static bool send(struct campaign *campaign, bool is_last, GError **err)
{
	struct exchange *exchange = campaign->spec.exchange;
	struct store *store = campaign->spec.search.store;
	int64_t last_row = exchange_last_row(exchange);
	g_autoptr(GPtrArray) programs = NULL;
	g_autoptr(GArray) crashes = NULL;
	{
		RUN_LOCKED(campaign);
		if (!store_commit(store, err))
			return false;
		programs = store_programs_after(store, &last_row);
		crashes = store_crashes(store);
		for (size_t i = crashes->len; !is_last && i--;) {
			const char *title = g_array_index(crashes, struct crash_count, i).title;

			if (campaign->spec.reproduces &&
			    crash_case_is_unfinished(casebook_find(campaign->casebook, title)))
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

static void adopt_crash(struct campaign *campaign, const char *folder)
{
	g_autofree char *title = crash_folder_read_title(folder, NULL);
	g_autoptr(GError) cause = NULL;
	RUN_LOCKED(campaign);
	const struct crash_case *crash =
		title && *title ? casebook_find(campaign->casebook, title) : NULL;

	if (!crash || crash->state == CASE_IGNORED)
		return;
	/* A guest is at work in our own folder of that crash. */
	if (crash->state == CASE_FILING || crash->state == CASE_REPRODUCING) {
		exchange_put_off_crash(campaign->spec.exchange, folder);
		return;
	}

	bool is_new = !crash_folder_has(crash->folder, CRASH_FILE_TITLE);
	if (!store_adopt_crash(campaign->spec.search.store, folder, title, 1, &cause)) {
		run_say(campaign, "passed over a crash in the sync folder: %s", cause->message);
		return;
	}
	if (is_new)
		run_say(campaign, "from the sync folder: %s", title);
	if (is_new || crash_folder_has(folder, CRASH_FILE_REPRO_PROG))
		casebook_take_up(campaign->casebook, crash->folder);
}

static size_t room_for_programs(struct campaign *campaign)
{
	RUN_LOCKED(campaign);

	return MOST_WAITING - MIN(search_foreign_count(campaign->search), MOST_WAITING);
}

static void receive(struct campaign *campaign)
{
	struct exchange *exchange = campaign->spec.exchange;
	g_autoptr(GPtrArray) folders = exchange_receive_crashes(exchange);
	g_autoptr(GPtrArray) programs = exchange_receive(exchange, room_for_programs(campaign));

	for (size_t i = 0; i < folders->len; i++)
		adopt_crash(campaign, folders->pdata[i]);

	RUN_LOCKED(campaign);
	for (size_t i = 0; i < programs->len; i++)
		search_add_foreign(campaign->search, programs->pdata[i]);
}

/* A shared folder may be away for a while, and that is no reason to stop fuzzing. */
static bool send_or_say(struct campaign *campaign, bool is_last, bool was_working)
{
	g_autoptr(GError) cause = NULL;

	if (send(campaign, is_last, &cause) && exchange_remember(campaign->spec.exchange, &cause))
		return true;

	RUN_LOCKED(campaign);
	if (was_working)
		run_say(campaign, "%s; %s", cause->message,
			is_last ? "the next run sends what is left" : "going on, and trying again");
	return false;
}

static bool has_begun(struct campaign *campaign)
{
	RUN_LOCKED(campaign);

	return campaign->search && search_has_begun(campaign->search);
}

static void recall_pending(struct campaign *campaign)
{
	RUN_LOCKED(campaign);
	g_autoptr(GPtrArray) pending = store_pending(campaign->spec.search.store);

	exchange_note_received(campaign->spec.exchange, pending);
}

void *syncing_run(void *data)
{
	struct campaign *campaign = data;
	bool works = true;

	recall_pending(campaign);
	for (double due = 0; !run_is_stopping(campaign); g_usleep(IDLE_US)) {
		if (run_seconds(campaign) < due || !has_begun(campaign))
			continue;
		/* This commits what the last round received, and only then remembers it as read. */
		works = send_or_say(campaign, false, works);
		receive(campaign);
		due = run_seconds(campaign) + ROUND_S;
	}
	return NULL;
}

void syncing_finish(struct campaign *campaign)
{
	send_or_say(campaign, true, true);
}
