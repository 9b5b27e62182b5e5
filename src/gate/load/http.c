#include "gate/load/http.h"

#include <curl/curl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/un.h>

#define REQUEST_TIMEOUT_S 10L
#define RESET_TIMEOUT_MS 200
#define AUTOBIND_DIGITS 5 /* in hex, after a NUL; see unix(7) */

struct http {
	const struct load_plan *plan;
	CURL *curl;
	struct curl_slist *headers;
	bool (*must_stop)(void *data);
	void *data;
	GRegex *success;

	char status[64]; /* the start of the latest status line */
	bool in_head;
	int socket;      /* the latest */
	uint32_t client; /* of that socket */

	/* libcurl sends a request again if a connection that it reuses ends with no response. */
	unsigned attempts;
	bool dropped; /* the server read the first, and hung up */
	char error[CURL_ERROR_SIZE];
};

static size_t drop_body(G_GNUC_UNUSED char *bytes, size_t size, size_t count,
			G_GNUC_UNUSED void *data)
{
	return size * count;
}

/* libcurl is content with a status of four digits, and with a head that breaks off. */
static size_t read_head(char *line, size_t size, size_t count, void *data)
{
	struct http *http = data;
	g_autofree char *text = g_strchomp(g_strndup(line, size * count));

	/* After a 1xx comes another head; after any other, only trailers. */
	if (!http->in_head &&
	    (!*http->status || g_str_has_prefix(strchrnul(http->status, ' '), " 1"))) {
		g_strlcpy(http->status, text, sizeof(http->status));
		http->in_head = true;
	} else if (!*text) {
		http->in_head = false;
	}
	return size * count;
}

static int count_attempt(void *data, G_GNUC_UNUSED char *their_host, G_GNUC_UNUSED char *our_host,
			 G_GNUC_UNUSED int their_port, G_GNUC_UNUSED int our_port)
{
	((struct http *)data)->attempts++;
	return CURL_PREREQFUNC_OK;
}

/*
 * A server may close a connection after any response, and the next request may be on its way by
 * then. The kernel answers a request that nobody read with a reset.
 */
static bool was_dropped(const struct http *http)
{
	struct pollfd end = { http->socket, POLLRDHUP, 0 };
	int waiting;

	if (poll(&end, 1, 0) < 1 || ioctl(end.fd, FIONREAD, &waiting) || waiting)
		return false;
	end.events = 0;
	poll(&end, 1, RESET_TIMEOUT_MS);
	/* A UNIX socket hangs up in either case, and libcurl may have taken its error. */
	return http->plan->unix_socket ? !(end.revents & POLLERR) && !*http->error : !end.revents;
}

/* It is the last that we hear before libcurl closes a connection. */
static int check_progress(void *data, G_GNUC_UNUSED curl_off_t a, G_GNUC_UNUSED curl_off_t b,
			  G_GNUC_UNUSED curl_off_t c, G_GNUC_UNUSED curl_off_t d)
{
	struct http *http = data;

	if (http->attempts == 1 && !*http->status && !http->dropped)
		http->dropped = was_dropped(http);
	return http->must_stop(http->data);
}

uint32_t http_client_id(const struct address *address)
{
	const char *name = ((const struct sockaddr_un *)&address->bytes)->sun_path;
	char digits[AUTOBIND_DIGITS + 1] = { 0 };

	if (address->bytes.ss_family != AF_UNIX)
		return address_port(address);
	if (address->size != offsetof(struct sockaddr_un, sun_path) + 1 + AUTOBIND_DIGITS || *name)
		return 0;
	memcpy(digits, name + 1, AUTOBIND_DIGITS);
	return UINT16_MAX + 1 + strtoul(digits, NULL, 16);
}

static int note_socket(void *data, curl_socket_t fd, G_GNUC_UNUSED curlsocktype purpose)
{
	struct http *http = data;
	struct address ours = { .bytes.ss_family = AF_UNIX, .size = sizeof(ours.bytes) };

	http->socket = fd;
	if (!http->plan->unix_socket)
		return CURL_SOCKOPT_OK;
	/* A UNIX socket has no name to know it by, unless it asks the kernel for one. */
	if (bind(fd, (struct sockaddr *)&ours.bytes, sizeof(sa_family_t)) ||
	    getsockname(fd, (struct sockaddr *)&ours.bytes, &ours.size))
		return CURL_SOCKOPT_ERROR;
	http->client = http_client_id(&ours);
	return CURL_SOCKOPT_OK;
}

static void set_route(struct http *http)
{
	const char *path = http->plan->unix_socket;

	if (path && *path == '@')
		curl_easy_setopt(http->curl, CURLOPT_ABSTRACT_UNIX_SOCKET, path + 1);
	else
		curl_easy_setopt(http->curl, CURLOPT_UNIX_SOCKET_PATH, path);
	curl_easy_setopt(http->curl, CURLOPT_SOCKOPTFUNCTION, note_socket);
	curl_easy_setopt(http->curl, CURLOPT_SOCKOPTDATA, http);
}

static void set_request(struct http *http)
{
	const struct load_plan *plan = http->plan;
	/* Servers refuse these without a length, so they have a body even if it is empty. */
	static const char *const carriers[] = { "POST", "PUT", "PATCH", NULL };

	if (plan->body || (plan->method && g_strv_contains(carriers, plan->method))) {
		size_t size = 0;
		const char *body = plan->body ? g_bytes_get_data(plan->body, &size) : NULL;

		curl_easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE, (long)size);
		curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, body ?: "");
	}
	if (!g_strcmp0(plan->method, "HEAD"))
		curl_easy_setopt(http->curl, CURLOPT_NOBODY, 1L);
	else if (plan->method)
		curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, plan->method);
}

struct http *http_new(const struct load_plan *plan, bool (*must_stop)(void *data), void *data)
{
	struct http *http = g_new0(struct http, 1);
	CURL *curl = http->curl = curl_easy_init();

	http->plan = plan;
	http->must_stop = must_stop;
	http->data = data;
	http->success = g_regex_new("^HTTP/[0-9.]+ 2[0-9][0-9]( |$)", G_REGEX_RAW, 0, NULL);
	for (char **header = plan->headers; header && *header; header++)
		http->headers = curl_slist_append(http->headers, *header);
	if (!plan->connections && !plan_has_header(plan, "Connection:"))
		http->headers = curl_slist_append(http->headers, "Connection: close");
	curl_easy_setopt(curl, CURLOPT_URL, plan->url);
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
	/* A proxy would make the connections, and the server's could not be told for ours. */
	curl_easy_setopt(curl, CURLOPT_PROXY, "");
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, http->headers);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "trapline");
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, REQUEST_TIMEOUT_S);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, drop_body);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, read_head);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, http);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, http);
	curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, count_attempt);
	curl_easy_setopt(curl, CURLOPT_PREREQDATA, http);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->error);
	if (plan->ca_file)
		curl_easy_setopt(curl, CURLOPT_CAINFO, plan->ca_file);
	set_route(http);
	set_request(http);
	return http;
}

void http_free(struct http *http)
{
	if (!http)
		return;
	curl_easy_cleanup(http->curl);
	curl_slist_free_all(http->headers);
	g_regex_unref(http->success);
	g_free(http);
}

static bool is_last_on_connection(const struct load_plan *plan, int64_t index)
{
	return !plan->connections || index * plan->connections / plan->requests !=
					     (index + 1) * plan->connections / plan->requests;
}

/* libcurl 7.88 counts the requests that it sends again over a handle's life, and fails each sixth.
 */
static CURLcode perform(struct http *http)
{
	CURLcode code = curl_easy_perform(http->curl);
	long connects = 0;

	curl_easy_getinfo(http->curl, CURLINFO_NUM_CONNECTS, &connects);
	if ((code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR) && !connects && !*http->status)
		return curl_easy_perform(http->curl);
	return code;
}

struct reply http_request(struct http *http, int64_t index)
{
	long connects = 0, port = 0;

	*http->status = '\0';
	http->in_head = http->dropped = false;
	http->attempts = 0;
	curl_easy_setopt(http->curl, CURLOPT_FORBID_REUSE,
			 (long)is_last_on_connection(http->plan, index));

	CURLcode code = perform(http);
	curl_easy_getinfo(http->curl, CURLINFO_NUM_CONNECTS, &connects);
	curl_easy_getinfo(http->curl, CURLINFO_LOCAL_PORT, &port);
	if (!http->plan->unix_socket)
		http->client = MAX(port, 0);

	bool connected = code != CURLE_COULDNT_CONNECT;
	struct reply reply = { .connected = connected,
			       .timed_out = code == CURLE_OPERATION_TIMEDOUT,
			       .new_connection = connects,
			       .client = connected ? http->client : 0 };
	if (code)
		g_snprintf(reply.fault, sizeof(reply.fault), "%s%s", curl_easy_strerror(code),
			   code == CURLE_PEER_FAILED_VERIFICATION
				   ? "; for a certificate of your own, give --ca-file"
				   : "");
	else if (http->dropped && http->attempts > 1)
		g_strlcpy(reply.fault, "the server read it, and closed the connection",
			  sizeof(reply.fault));
	else if (http->in_head)
		g_strlcpy(reply.fault, "the response broke off in its head", sizeof(reply.fault));
	else if (!g_regex_match(http->success, http->status, 0, NULL))
		g_snprintf(reply.fault, sizeof(reply.fault), "the status was \"%s\"", http->status);
	reply.served = !*reply.fault;
	return reply;
}
