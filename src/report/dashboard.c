#include "report/dashboard.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "report/endpoint.h"
#include "report/formats.h"

#include <microhttpd.h>

struct dashboard {
	struct endpoint endpoint;
	char *folder;
	struct MHD_Daemon *daemon;
};

struct dashboard *dashboard_new(const char *address, GError **err)
{
	g_autofree struct dashboard *dashboard = g_new0(struct dashboard, 1);

	if (endpoint_open(&dashboard->endpoint, address, err))
		return g_steal_pointer(&dashboard);
	g_prefix_error(err, "--http: ");
	return NULL;
}

static enum MHD_Result answer(void *data, struct MHD_Connection *connection,
			      G_GNUC_UNUSED const char *url, G_GNUC_UNUSED const char *method,
			      G_GNUC_UNUSED const char *version, G_GNUC_UNUSED const char *upload,
			      G_GNUC_UNUSED size_t *upload_size, G_GNUC_UNUSED void **state)
{
	struct dashboard *dashboard = data;
	const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");

	if (dashboard->endpoint.loopback && !endpoint_host_is_local(host))
		return MHD_NO;
	g_autoptr(Store) store = store_open_to_read(dashboard->folder, NULL);
	g_autoptr(Summary) summary = store ? store_summary(store, NULL) : NULL;
	g_autoptr(GString) body = g_string_new(NULL);
	if (!summary)
		return MHD_NO;
	report_json(summary, body);
	struct MHD_Response *response =
		MHD_create_response_from_buffer(body->len, body->str, MHD_RESPMEM_MUST_COPY);
	MHD_add_response_header(response, "Content-Type", "application/json");
	enum MHD_Result result = MHD_queue_response(connection, MHD_HTTP_OK, response);
	MHD_destroy_response(response);
	return result;
}

bool dashboard_serve(struct dashboard *dashboard, const char *folder, GError **err)
{
	dashboard->folder = g_strdup(folder);
	dashboard->daemon = MHD_start_daemon(
		MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer, dashboard,
		MHD_OPTION_LISTEN_SOCKET, g_steal_fd(&dashboard->endpoint.socket), MHD_OPTION_END);
	return dashboard->daemon ||
	       fail(err, FAILURE_CANNOT_RUN, "--http: cannot start the server's thread");
}

const char *dashboard_url(const struct dashboard *dashboard)
{
	return dashboard->endpoint.url;
}

void dashboard_free(struct dashboard *dashboard)
{
	if (!dashboard)
		return;
	g_clear_pointer(&dashboard->daemon, MHD_stop_daemon);
	close_fd(&dashboard->endpoint.socket);
	g_free(dashboard->folder);
	g_free(dashboard);
}
