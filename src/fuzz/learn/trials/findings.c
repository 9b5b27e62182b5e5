#include "fuzz/learn/trials/findings.h"

#include "fuzz/crashes/crashes.h"
#include "repro/setup/attachments.h"

/* A campaign's parts are built anew for each crash, since the catalog changes between them. */
static bool record(struct session *session, const struct guest_end *end, GHashTable *attachments,
		   GError **err)
{
	const struct learner_spec *spec = &session->spec;
	struct run run = { session->catalog ?: spec->base,
			   *spec->store,
			   g_get_monotonic_time(),
			   &(int){ 0 },
			   spec->say,
			   .say_data = spec->say_data };
	struct avoided_calls *avoided = avoided_calls_new();
	struct known_crashes *known = known_crashes_new(&(struct known_crashes_spec){
		run.store, spec->machine, run.catalog, NULL, spec->ignored, spec->hits });
	struct crashes *crashes = crashes_new(&(struct crashes_spec){ .run = &run,
								      .machine = spec->machine,
								      .known = known,
								      .avoided = avoided,
								      .attachments = attachments,
								      .guests = 1 });

	g_mutex_init(&run.lock);
	bool recorded = end ? crashes_record(crashes, end, err) : crashes_record_load(crashes, err);
	session->crashes += crashes_count(crashes);
	crashes_free(crashes);
	known_crashes_save_hits(known);
	known_crashes_free(known);
	avoided_calls_free(avoided);
	g_mutex_clear(&run.lock);
	return recorded;
}

void findings_record(struct session *session, const struct guest_end *end)
{
	const struct learner_spec *spec = &session->spec;
	GError **err = session->failure ? NULL : &session->failure;
	g_autoptr(GHashTable) attachments =
		attachments_gather(spec->machine, spec->base, spec->has_builtin, err);
	g_autofree char *name = g_strconcat(session->model->name, ATTACHMENTS_LEARNED, NULL);

	if (!attachments || (!*spec->store && !(*spec->store = store_open(spec->workdir, err))))
		return;
	if (end)
		attachments_add_learned(attachments,
					&(struct catalog_source){ name, session->text });
	record(session, end, attachments, err);
	if (session->crashes && spec->stops_at_crash)
		session->deadline = 0;
}
