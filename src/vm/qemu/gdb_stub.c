#include "vm/qemu/gdb_stub.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/hex.h"

#include <string.h>
#include <sys/socket.h>

#define LONGEST_WAIT_S 10

#define SERVER                                                                                     \
	"\"id\": \"debugger\", \"backend\": {\"type\": \"socket\", \"data\": {\"server\": true, "  \
	"\"wait\": false, \"addr\": {\"type\": \"fd\", \"data\": {\"str\": \"debugger\"}}}}"

static bool send_packet(int stub, const char *text)
{
	unsigned sum = 0;

	for (const char *at = text; *at; at++)
		sum += (uint8_t)*at;

	g_autofree char *packet = g_strdup_printf("$%s#%02x", text, sum % 256);
	return send(stub, packet, strlen(packet), MSG_NOSIGNAL) == (ssize_t)strlen(packet);
}

/* Each side acknowledges a packet with a plus. */
static char *receive_packet(int stub)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char byte = 0, sum[2];

	while (byte != '#') {
		if (recv(stub, &byte, 1, 0) != 1)
			return NULL;
		if (byte == '$')
			g_string_truncate(text, 0);
		else if (byte != '#')
			g_string_append_c(text, byte);
	}
	return recv(stub, sum, sizeof(sum), MSG_WAITALL) == sizeof(sum) &&
			       send(stub, "+", 1, MSG_NOSIGNAL) == 1
		       ? g_string_free(g_steal_pointer(&text), false)
		       : NULL;
}

char *gdb_stub_ask(int stub, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *text = g_strdup_vprintf(format, values);
	va_end(values);
	return send_packet(stub, text) ? receive_packet(stub) : NULL;
}

int gdb_stub_open(struct instance *instance, int listening, GError **err)
{
	const struct talk talk = { instance->monitor,
				   g_get_monotonic_time() + LONGEST_WAIT_S * G_TIME_SPAN_SECOND };
	json_auto_t *named = talk_call(&talk, "getfd", "\"fdname\": \"debugger\"", listening, err);
	struct sockaddr_storage address = { 0 };
	socklen_t size = sizeof(address);

	/* A guest that is stopped already sends nothing unasked. */
	if (!named || !talk_order(&talk, "stop", "", err) ||
	    !talk_order(&talk, "chardev-add", SERVER, err) ||
	    !talk_order(&talk, "human-monitor-command",
			"\"command-line\": \"gdbserver chardev:debugger\"", err))
		return -1;

	autoclose int stub = getsockname(listening, (struct sockaddr *)&address, &size)
				     ? -1
				     : socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (stub < 0 ||
	    setsockopt(stub, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ LONGEST_WAIT_S, 0 },
		       sizeof(struct timeval)) ||
	    connect(stub, (struct sockaddr *)&address, size)) {
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN, "cannot reach QEMU's gdb server: %s",
			    g_strerror(errno));
		return -1;
	}
	return g_steal_fd(&stub);
}

bool gdb_stub_continue(int stub)
{
	char plus;

	return send_packet(stub, "c") && recv(stub, &plus, 1, 0) == 1;
}

void gdb_stub_interrupt(int stub)
{
	send(stub, "\x03", 1, MSG_NOSIGNAL);
}

/* As in "T05thread:01;". Threads count from 1. */
int gdb_stub_await_stop(int stub)
{
	g_autofree char *reason = receive_packet(stub);
	const char *thread = reason ? strstr(reason, "thread:") : NULL;

	return thread ? (int)g_ascii_strtoull(thread + strlen("thread:"), NULL, 16) - 1 : -1;
}

bool gdb_stub_read(int stub, const char *request, void *to, size_t size)
{
	g_autofree char *hex = gdb_stub_ask(stub, "%s", request);

	if (!hex || strspn(hex, "0123456789abcdef") < 2 * size)
		return false;
	for (size_t i = 0; i < size; i++)
		((uint8_t *)to)[i] = g_ascii_xdigit_value(hex[2 * i]) << 4 |
				     g_ascii_xdigit_value(hex[2 * i + 1]);
	return true;
}

bool gdb_stub_write(int stub, const char *request, const void *from, size_t size)
{
	g_autoptr(GString) text = g_string_new(request);

	hex_append(text, from, size);

	g_autofree char *answer = gdb_stub_ask(stub, "%s", text->str);
	return !g_strcmp0(answer, "OK");
}
