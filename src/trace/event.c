#include "trace/event.h"

#include "arch/arch.h"
#include "trace/stack/stopped.h"

#include <fcntl.h>
#include <string.h>

static void clear_word(void *word)
{
	g_free(((struct word *)word)->text);
}

const char *event_call_name(unsigned slot, uint32_t number)
{
	char spare[ABI_NAME_SIZE];

	return abi_name(slot) ? abi_name(slot) : g_intern_string(abi_spell(slot, number, spare));
}

struct event *event_new(const char *call, const struct shape *shape)
{
	struct event *event = g_new0(struct event, 1);

	event->call = call;
	event->shape = shape;
	if (shape->action == ACTION_EXEC) {
		event->words = g_array_new(false, false, sizeof(struct word));
		g_array_set_clear_func(event->words, clear_word);
	}
	return event;
}

void event_free(struct event *event)
{
	if (!event)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(event->places); i++) {
		g_free(event->places[i].base);
		g_free(event->places[i].name);
	}
	g_bytes_unref(event->data);
	g_free(event->reached);
	g_free(event->cwd);
	g_strfreev(event->shebang);
	g_clear_pointer(&event->words, g_array_unref);
	stack_unref(event->stack);
	g_free(event);
}

void event_set_place(struct event *event, int which, char *base, const char *name, size_t skip)
{
	event->places[which] = (struct place){ base, name ? g_strdup(name + skip) : NULL };
}

void event_add_word(struct event *event, char *text, bool cut)
{
	g_array_append_vals(event->words, &(struct word){ text, cut }, 1);
}

void event_set_shebang(struct event *event, const char *words, size_t size, const char *script)
{
	g_autoptr(GStrvBuilder) before = g_strv_builder_new();

	for (size_t at = 0; at < size; at += strlen(words + at) + 1) {
		if (at && !strcmp(words + at, script)) {
			event->shebang = g_strv_builder_end(before);
			return;
		}
		g_strv_builder_add(before, words + at);
	}
}

char *event_text(const struct event *event)
{
	size_t size = 0;
	const char *text = event->data ? g_bytes_get_data(event->data, &size) : NULL;

	return g_strndup(text ?: "", size);
}

struct stack *event_stack(const struct event *event)
{
	if (!event->stack && event->stopped)
		return stack_of_stopped(event->stopped, event->modules);
	return stack_ref(event->stack);
}

bool event_follows_link(const struct event *event)
{
	switch (event->shape->follow) {
	case FOLLOW_UNLESS_FLAGGED:
		return !(event->flags & AT_SYMLINK_NOFOLLOW);
	case FOLLOW_IF_FLAGGED:
		return event->flags & AT_SYMLINK_FOLLOW;
	default:
		return event->shape->follow == FOLLOW_ALWAYS;
	}
}
