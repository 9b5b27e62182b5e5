#include "report/dashboard/dashboard.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "report/dashboard/endpoint.h"
#include "report/formats/formats.h"
#include "report/html/page.h"

#include <microhttpd.h>
#include <sys/resource.h>

#define MOST_CONNECTIONS 64
#define IDLE_TIMEOUT_S 30
#define NICENESS 5
#define REST_PER_WORK 20

static const struct route {
	const char *path, *type;
	report_writer *write;
} routes[] = {
	{ "/", "text/html; charset=utf-8", page_write_live },
	{ "/update.json", "application/json", page_write_update },
	{ "/coverage.json", "application/json", page_write_coverage },
	{ "/states.json", "application/json", page_write_states },
	{ "/summary.json", "application/json", report_write_json },
};

static const char *const headers[][2] = {
	{ "Allow", "GET, HEAD" },
	{ "Cache-Control", "no-store" },
	{ "Content-Security-Policy", "frame-ancestors 'none'" }, /* the page holds the rest */
	{ "Cross-Origin-Resource-Policy", "same-origin" },
	{ "X-Content-Type-Options", "nosniff" },
};

/* A route's last answer. */
struct kept {
	GMutex lock;
	GBytes *body; /* or NULL */
	int64_t stale_at;
};

struct dashboard {
	struct endpoint endpoint;
	char *folder;
	struct MHD_Daemon *daemon;
	int stop;
	struct kept kept[G_N_ELEMENTS(routes)];
};

struct dashboard *dashboard_new(const char *address, GError **err)
{
	g_autofree struct dashboard *dashboard = g_new0(struct dashboard, 1);

	for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
		g_mutex_init(&dashboard->kept[i].lock);
	if (endpoint_open(&dashboard->endpoint, address, err))
		return g_steal_pointer(&dashboard);
	g_prefix_error(err, "--http: ");
	return NULL;
}

/* In microseconds. */
static int64_t thread_time(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * G_TIME_SPAN_SECOND + time.tv_nsec / 1000;
}

static GBytes *build(struct dashboard *dashboard, const struct route *route, GError **err)
{
	g_autoptr(Store) store = store_open_to_read(dashboard->folder, err);
	g_autoptr(Summary) summary = store ? store_summary(store, err) : NULL;
	g_autoptr(GString) body = g_string_new(NULL);
	struct report_job job = { store, summary, .stop = &dashboard->stop };

	if (summary)
		store_summarise_calls(store, summary);
	if (!summary || !route->write(&job, body, err) || !store_check(store, err))
		return NULL;
	return g_string_free_to_bytes(g_steal_pointer(&body));
}

/* However many ask, and however often, a route takes a small share of one core. */
static GBytes *body_for(struct dashboard *dashboard, const struct route *route, GError **err)
{
	struct kept *kept = &dashboard->kept[route - routes];
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&kept->lock);
	int64_t cpu_before = thread_time();

	if (!kept->body || g_get_monotonic_time() >= kept->stale_at) {
		g_clear_pointer(&kept->body, g_bytes_unref);
		kept->body = build(dashboard, route, err);
		kept->stale_at =
			g_get_monotonic_time() + (thread_time() - cpu_before) * REST_PER_WORK;
	}
	return kept->body ? g_bytes_ref(kept->body) : NULL;
}

/* Takes @body. libmicrohttpd leaves it out for HEAD. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
			       GBytes *body)
{
	struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
		g_bytes_get_size(body), (void *)g_bytes_get_data(body, NULL),
		(GDestroyNotify)g_bytes_unref, body);

	if (!response) {
		g_bytes_unref(body);
		return MHD_NO;
	}
	MHD_add_response_header(response, "Content-Type", type);
	for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
		MHD_add_response_header(response, headers[i][0], headers[i][1]);
	enum MHD_Result result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
	return respond(connection, status, "text/plain; charset=utf-8",
		       g_bytes_new_take(g_strconcat(why, "\n", NULL), strlen(why) + 1));
}

static enum MHD_Result answer(void *data, struct MHD_Connection *connection, const char *url,
			      const char *method, G_GNUC_UNUSED const char *version,
			      G_GNUC_UNUSED const char *upload, G_GNUC_UNUSED size_t *upload_size,
			      G_GNUC_UNUSED void **state)
{
	struct dashboard *dashboard = data;
	const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
	g_autoptr(GError) error = NULL;

	/* Else a web site could point its own name at this machine, and read the crashes. */
	if (dashboard->endpoint.loopback && !endpoint_host_is_local(host))
		return refuse(connection, MHD_HTTP_FORBIDDEN,
			      "ask for this page as localhost, or by a loopback address");
	if (!g_str_equal(method, "GET") && !g_str_equal(method, "HEAD"))
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD");
	/* On Linux this is for one thread, and each connection has its own. */
	setpriority(PRIO_PROCESS, gettid(), MAX(NICENESS, getpriority(PRIO_PROCESS, gettid())));
	for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
		if (!g_str_equal(url, routes[i].path))
			continue;
		GBytes *body = body_for(dashboard, &routes[i], &error);

		return !error ? respond(connection, MHD_HTTP_OK, routes[i].type, body)
			      : refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE, error->message);
	}
	return refuse(connection, MHD_HTTP_NOT_FOUND, "no such page; try / or /summary.json");
}

bool dashboard_serve(struct dashboard *dashboard, const char *folder, GError **err)
{
	dashboard->folder = g_strdup(folder);
	dashboard->daemon = MHD_start_daemon(
		MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL,
		NULL, answer, dashboard, MHD_OPTION_LISTEN_SOCKET,
		g_steal_fd(&dashboard->endpoint.socket), MHD_OPTION_CONNECTION_LIMIT,
		MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, MHD_OPTION_END);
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
	g_atomic_int_set(&dashboard->stop, 1);
	g_clear_pointer(&dashboard->daemon, MHD_stop_daemon);
	for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
		g_bytes_unref(dashboard->kept[i].body);
		g_mutex_clear(&dashboard->kept[i].lock);
	}
	close_fd(&dashboard->endpoint.socket);
	g_free(dashboard->folder);
	g_free(dashboard);
}
