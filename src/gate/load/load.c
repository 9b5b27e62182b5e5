#include "gate/load/load.h"

#include <curl/curl.h>
#include <string.h>

#define REQUEST_TIMEOUT_S 10L

struct load {
	const struct load_plan *plan;
	CURL *curl;
	struct curl_slist *headers;
	bool (*must_stop)(void *data);
	void *data;
	GRegex *success;

	char status[64]; /* the start of the latest status line */
	bool in_head;
	int port;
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

static int check_progress(void *data, G_GNUC_UNUSED curl_off_t a, G_GNUC_UNUSED curl_off_t b,
			  G_GNUC_UNUSED curl_off_t c, G_GNUC_UNUSED curl_off_t d)
{
	struct load *load = data;

	return load->must_stop(load->data);
}

static int note_port(void *data, G_GNUC_UNUSED char *their_address, G_GNUC_UNUSED char *our_address,
		     G_GNUC_UNUSED int their_port, int our_port)
{
	((struct load *)data)->port = our_port;
	return CURL_PREREQFUNC_OK;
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
	if (!plan->connections)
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
	curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, note_port);
	curl_easy_setopt(curl, CURLOPT_PREREQDATA, load);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, load);
	if (plan->ca_file)
		curl_easy_setopt(curl, CURLOPT_CAINFO, plan->ca_file);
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

struct reply load_request(struct load *load, int64_t index)
{
	long connects = 0;

	*load->status = '\0';
	load->in_head = false;
	load->port = 0;
	curl_easy_setopt(load->curl, CURLOPT_FORBID_REUSE,
			 (long)is_last_on_connection(load->plan, index));

	CURLcode code = curl_easy_perform(load->curl);
	curl_easy_getinfo(load->curl, CURLINFO_NUM_CONNECTS, &connects);

	struct reply reply = { .connected = code != CURLE_COULDNT_CONNECT,
			       .timed_out = code == CURLE_OPERATION_TIMEDOUT,
			       .new_connection = connects,
			       .port = load->port };
	if (code)
		g_strlcpy(reply.fault, curl_easy_strerror(code), sizeof(reply.fault));
	else if (load->in_head)
		g_strlcpy(reply.fault, "the response broke off in its head", sizeof(reply.fault));
	else if (!g_regex_match(load->success, load->status, 0, NULL))
		g_snprintf(reply.fault, sizeof(reply.fault), "the status was \"%s\"", load->status);
	reply.served = !*reply.fault;
	return reply;
}
