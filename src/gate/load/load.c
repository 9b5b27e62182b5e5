#include "gate/load/load.h"

#include <curl/curl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/un.h>

#define REQUEST_TIMEOUT_S 10L
#define RESET_PATIENCE_MS 200
#define AUTOBIND_DIGITS 5 /* in hex, after a NUL; see unix(7) */

struct load {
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
	struct load *load = data;
	g_autofree char *text = g_strchomp(g_strndup(line, size * count));

	/* After a 1xx comes another head; after any other, only trailers. */
	if (!load->in_head &&
	    (!*load->status || g_str_has_prefix(strchrnul(load->status, ' '), " 1"))) {
		g_strlcpy(load->status, text, sizeof(load->status));
		load->in_head = true;
	} else if (!*text) {
		load->in_head = false;
	}
	return size * count;
}

static int count_attempt(void *data, G_GNUC_UNUSED char *their_host, G_GNUC_UNUSED char *our_host,
			 G_GNUC_UNUSED int their_port, G_GNUC_UNUSED int our_port)
{
	((struct load *)data)->attempts++;
	return CURL_PREREQFUNC_OK;
}

/*
 * A server may close a connection after any response, and the next request may be on its way by
 * then. The kernel answers a request that nobody read with a reset.
 */
static bool was_dropped(const struct load *load)
{
	struct pollfd end = { load->socket, POLLRDHUP, 0 };
	int waiting;

	if (poll(&end, 1, 0) < 1 || ioctl(end.fd, FIONREAD, &waiting) || waiting)
		return false;
	end.events = 0;
	poll(&end, 1, RESET_PATIENCE_MS);
	/* A UNIX socket hangs up in either case, and libcurl may have taken its error. */
	return load->plan->unix_socket ? !(end.revents & POLLERR) && !*load->error : !end.revents;
}

/* It is the last that we hear before libcurl closes a connection. */
static int check_progress(void *data, G_GNUC_UNUSED curl_off_t a, G_GNUC_UNUSED curl_off_t b,
			  G_GNUC_UNUSED curl_off_t c, G_GNUC_UNUSED curl_off_t d)
{
	struct load *load = data;

	if (load->attempts == 1 && !*load->status && !load->dropped)
		load->dropped = was_dropped(load);
	return load->must_stop(load->data);
}

uint32_t load_client(const struct address *address)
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
	struct load *load = data;
	struct address ours = { .bytes.ss_family = AF_UNIX, .size = sizeof(ours.bytes) };

	load->socket = fd;
	if (!load->plan->unix_socket)
		return CURL_SOCKOPT_OK;
	/* A UNIX socket has no name to know it by, unless it asks the kernel for one. */
	if (bind(fd, (struct sockaddr *)&ours.bytes, sizeof(sa_family_t)) ||
	    getsockname(fd, (struct sockaddr *)&ours.bytes, &ours.size))
		return CURL_SOCKOPT_ERROR;
	load->client = load_client(&ours);
	return CURL_SOCKOPT_OK;
}

static void set_route(struct load *load)
{
	const char *path = load->plan->unix_socket;

	if (path && *path == '@')
		curl_easy_setopt(load->curl, CURLOPT_ABSTRACT_UNIX_SOCKET, path + 1);
	else
		curl_easy_setopt(load->curl, CURLOPT_UNIX_SOCKET_PATH, path);
	curl_easy_setopt(load->curl, CURLOPT_SOCKOPTFUNCTION, note_socket);
	curl_easy_setopt(load->curl, CURLOPT_SOCKOPTDATA, load);
}

static void set_request(struct load *load)
{
	const struct load_plan *plan = load->plan;
	/* Servers refuse these without a length, so they have a body even if it is empty. */
	static const char *const carriers[] = { "POST", "PUT", "PATCH", NULL };

	if (plan->body || (plan->method && g_strv_contains(carriers, plan->method))) {
		size_t size = 0;
		const char *body = plan->body ? g_bytes_get_data(plan->body, &size) : NULL;

		curl_easy_setopt(load->curl, CURLOPT_POSTFIELDSIZE, (long)size);
		curl_easy_setopt(load->curl, CURLOPT_POSTFIELDS, body ?: "");
	}
	if (!g_strcmp0(plan->method, "HEAD"))
		curl_easy_setopt(load->curl, CURLOPT_NOBODY, 1L);
	else if (plan->method)
		curl_easy_setopt(load->curl, CURLOPT_CUSTOMREQUEST, plan->method);
}

struct load *load_new(const struct load_plan *plan, bool (*must_stop)(void *data), void *data)
{
	struct load *load = g_new0(struct load, 1);
	CURL *curl = load->curl = curl_easy_init();

	load->plan = plan;
	load->must_stop = must_stop;
	load->data = data;
	load->success = g_regex_new("^HTTP/[0-9.]+ 2[0-9][0-9]( |$)", G_REGEX_RAW, 0, NULL);
	for (char **header = plan->headers; header && *header; header++)
		load->headers = curl_slist_append(load->headers, *header);
	if (!plan->connections && !plan_has_header(plan, "Connection:"))
		load->headers = curl_slist_append(load->headers, "Connection: close");
	curl_easy_setopt(curl, CURLOPT_URL, plan->url);
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
	/* A proxy would make the connections, and the server's could not be told for ours. */
	curl_easy_setopt(curl, CURLOPT_PROXY, "");
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, load->headers);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "trapline");
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, REQUEST_TIMEOUT_S);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, drop_body);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, read_head);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, load);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, load);
	curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, count_attempt);
	curl_easy_setopt(curl, CURLOPT_PREREQDATA, load);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, load->error);
	if (plan->ca_file)
		curl_easy_setopt(curl, CURLOPT_CAINFO, plan->ca_file);
	set_route(load);
	set_request(load);
	return load;
}

void load_free(struct load *load)
{
	if (!load)
		return;
	curl_easy_cleanup(load->curl);
	curl_slist_free_all(load->headers);
	g_regex_unref(load->success);
	g_free(load);
}

static bool is_last_on_connection(const struct load_plan *plan, int64_t index)
{
	return !plan->connections || index * plan->connections / plan->requests !=
					     (index + 1) * plan->connections / plan->requests;
}

/* libcurl 7.88 counts the requests that it sends again over a handle's life, and fails each sixth.
 */
static CURLcode perform(struct load *load)
{
	CURLcode code = curl_easy_perform(load->curl);
	long connects = 0;

	curl_easy_getinfo(load->curl, CURLINFO_NUM_CONNECTS, &connects);
	if ((code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR) && !connects && !*load->status)
		return curl_easy_perform(load->curl);
	return code;
}

struct reply load_request(struct load *load, int64_t index)
{
	long connects = 0, port = 0;

	*load->status = '\0';
	load->in_head = load->dropped = false;
	load->attempts = 0;
	curl_easy_setopt(load->curl, CURLOPT_FORBID_REUSE,
			 (long)is_last_on_connection(load->plan, index));

	CURLcode code = perform(load);
	curl_easy_getinfo(load->curl, CURLINFO_NUM_CONNECTS, &connects);
	curl_easy_getinfo(load->curl, CURLINFO_LOCAL_PORT, &port);
	if (!load->plan->unix_socket)
		load->client = MAX(port, 0);

	bool connected = code != CURLE_COULDNT_CONNECT;
	struct reply reply = { .connected = connected,
			       .timed_out = code == CURLE_OPERATION_TIMEDOUT,
			       .new_connection = connects,
			       .client = connected ? load->client : 0 };
	if (code)
		g_snprintf(reply.fault, sizeof(reply.fault), "%s%s", curl_easy_strerror(code),
			   code == CURLE_PEER_FAILED_VERIFICATION
				   ? "; for a certificate of your own, give --ca-file"
				   : "");
	else if (load->dropped && load->attempts > 1)
		g_strlcpy(reply.fault, "the server read it, and closed the connection",
			  sizeof(reply.fault));
	else if (load->in_head)
		g_strlcpy(reply.fault, "the response broke off in its head", sizeof(reply.fault));
	else if (!g_regex_match(load->success, load->status, 0, NULL))
		g_snprintf(reply.fault, sizeof(reply.fault), "the status was \"%s\"", load->status);
	reply.served = !*reply.fault;
	return reply;
}
