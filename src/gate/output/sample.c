#include "gate/output/sample.h"

#include "base/text/printable.h"

#include <netdb.h>
#include <string.h>
#include <sys/un.h>

#define FIRST_EPHEMERAL_PORT 32768

static bool is_ip(const struct address *address)
{
	return address->size && address_family_is_ip(address->bytes.ss_family);
}

static char *unix_text(const struct address *address)
{
	const char *path = ((const struct sockaddr_un *)&address->bytes)->sun_path;
	int length = address->size - offsetof(struct sockaddr_un, sun_path);

	return length > 0 && !*path ? g_strdup_printf("@%.*s", length - 1, path + 1)
				    : address_path(address);
}

/* NULL if it has no name. */
static char *address_text(const struct address *address, bool with_port)
{
	char host[NI_MAXHOST];

	if (address->size && address->bytes.ss_family == AF_UNIX)
		return unix_text(address);
	if (!is_ip(address) || getnameinfo((const struct sockaddr *)&address->bytes, address->size,
					   host, sizeof(host), NULL, 0, NI_NUMERICHOST))
		return NULL;
	if (!with_port)
		return g_strdup(host);
	return g_strdup_printf(strchr(host, ':') ? "[%s]:%u" : "%s:%u", host,
			       address_port(address));
}

/* The client's port is left out where it can be told, so that a load's connections are one. */
static char *socket_text(const struct descriptor *socket)
{
	unsigned ours = address_port(&socket->local), theirs = address_port(&socket->peer);
	bool serves = ours < FIRST_EPHEMERAL_PORT && theirs >= FIRST_EPHEMERAL_PORT;
	bool asks = theirs && theirs < FIRST_EPHEMERAL_PORT && ours >= FIRST_EPHEMERAL_PORT;
	bool unbound = is_ip(&socket->local) && !ours;
	g_autofree char *local = asks || unbound ? NULL : address_text(&socket->local, true);
	g_autofree char *peer = address_text(&socket->peer, !serves);

	return g_strconcat(socket->family == AF_NETLINK ? "a netlink socket" : "a socket",
			   local ? " at " : "", local ?: "", peer ? " connected to " : "",
			   peer ?: "", NULL);
}

static char *descriptor_text(const struct descriptor *descriptor)
{
	static const char *const kinds[DESCRIPTOR_OTHER + 1] = {
		[DESCRIPTOR_FILE] = "a file with no name",
		[DESCRIPTOR_PIPE] = "a pipe",
		[DESCRIPTOR_PROCESS] = "a pidfd",
	};

	if (descriptor->kind == DESCRIPTOR_SOCKET)
		return socket_text(descriptor);
	return g_strdup(kinds[descriptor->kind]);
}

/* Links are not followed: it is the name that the program's source will have. */
static char *place_text(const struct place *place)
{
	const char *name = place->name;

	if (!name)
		return NULL;
	while (g_str_has_prefix(name, "./") && name[2] != '/')
		name += 2;

	g_autofree char *path = g_build_filename(place->base ?: "", name, NULL);
	return *path ? g_steal_pointer(&path) : NULL;
}

static char *paths_text(const struct event *event)
{
	const struct place *other = &event->places[1];
	g_autofree char *first = place_text(&event->places[0]);
	/* A link's text and a mount's source need not be paths from here. */
	bool is_path = event->shape->action == ACTION_RENAME || event->shape->action == ACTION_LINK;
	g_autofree char *second = is_path ? place_text(other) : g_strdup(other->name);

	return first && second && *second ? g_strconcat(first, " and ", second, NULL)
					  : g_steal_pointer(&first);
}

static char *name_text(const struct event *event)
{
	size_t size = event->data ? g_bytes_get_size(event->data) : 0;

	return size && event->shape->layout == LAYOUT_TEXT ? event_text(event) : NULL;
}

struct sample *sample_new(const struct event *event)
{
	struct sample *sample = g_atomic_rc_box_new0(struct sample);
	g_autofree char *on = paths_text(event)                   ?:
			      address_text(&event->address, true) ?:
			      descriptor_text(&event->descriptor) ?:
								    name_text(event);

	sample->call = printable_line(event->call);
	sample->on = on ? printable_line(on) : NULL;
	sample->error = event->error;
	sample->stack = stack_ref(event->stack);
	return sample;
}

struct sample *sample_new_stack(const struct event *event)
{
	struct sample sample = { .stack = event_stack(event) };

	return sample.stack ? g_atomic_rc_box_dup(sizeof(sample), &sample) : NULL;
}

struct sample *sample_ref(struct sample *sample)
{
	return g_atomic_rc_box_acquire(sample);
}

static void clear_sample(void *data)
{
	struct sample *sample = data;

	g_free(sample->call);
	g_free(sample->on);
	stack_unref(sample->stack);
}

void sample_unref(struct sample *sample)
{
	if (sample)
		g_atomic_rc_box_release_full(sample, clear_sample);
}

GPtrArray *sample_array_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref);
}
