#include "trace/ebpf/assembly.h"

#include "abi/calls.h"

#include <string.h>

struct assembly {
	GHashTable *drafts; /* by thread */
};

struct draft {
	GString *fields[FIELD_COUNT];
};

static void free_draft(void *data)
{
	struct draft *draft = data;

	for (int i = 0; i < FIELD_COUNT; i++)
		if (draft->fields[i])
			g_string_free(draft->fields[i], true);
	g_free(draft);
}

struct assembly *assembly_new(void)
{
	struct assembly *assembly = g_new(struct assembly, 1);

	assembly->drafts = g_hash_table_new_full(NULL, NULL, NULL, free_draft);
	return assembly;
}

void assembly_free(struct assembly *assembly)
{
	g_hash_table_unref(assembly->drafts);
	g_free(assembly);
}

struct process assembly_process(const struct notice *notice)
{
	struct process process = { .pid = notice->pid };

	memcpy(process.name, notice->name, sizeof(process.name) - 1);
	return process;
}

static char *path_of(const GString *field)
{
	return field ? g_strndup(field->str, field->len - (field->len > 1)) : NULL;
}

static void add_words(struct event *event, const struct draft *draft, bool script)
{
	const GString *words = draft->fields[FIELD_WORDS], *name = draft->fields[FIELD_NAME];

	if (script && words && name)
		event_set_shebang(event, words->str, words->len, name->str);

	unsigned skip = event->shebang ? g_strv_length(event->shebang) : 0;
	for (size_t at = 0, i = 0; words && at < words->len; at += strlen(words->str + at) + 1, i++)
		if (i >= skip)
			event_add_word(event, g_strdup(words->str + at),
				       at + strlen(words->str + at) == words->len);
}

static struct event *finish(const struct draft *draft, const struct notice *notice)
{
	const char *call = abi_name(notice->slot);
	struct event *event = event_new(call, shape_find(call));

	event->process = assembly_process(notice);
	event->error = notice->error;
	event->flags = notice->flags;
	event->peer_port = notice->peer_port;
	event->more_words = notice->more_words;
	event->reached = path_of(draft->fields[FIELD_REACHED]);
	event->cwd = path_of(draft->fields[FIELD_CWD]);
	for (int i = 0; i < 2; i++) {
		const GString *name = draft->fields[FIELD_NAME + i];
		bool is_text = i && event->shape->action == ACTION_SYMLINK;

		event_set_place(event, i, path_of(draft->fields[FIELD_BASE + i]),
				name ? name->str : NULL, is_text ? 0 : notice->skip[i]);
	}
	if (event->shape->action == ACTION_OPEN && event->reached)
		event->novelty = notice->created ? NOVELTY_NEW : NOVELTY_OLD;
	if (event->shape->action == ACTION_EXEC)
		add_words(event, draft, notice->script);
	return event;
}

struct event *assembly_add(struct assembly *assembly, const struct piece_head *head, size_t size)
{
	void *thread = GUINT_TO_POINTER(head->thread);
	struct draft *draft = g_hash_table_lookup(assembly->drafts, thread);
	const void *body = head + 1;

	if (head->kind == PIECE_BEGIN)
		g_hash_table_insert(assembly->drafts, thread, g_new0(struct draft, 1));
	if (head->kind == PIECE_BEGIN || !draft)
		return NULL;
	if (head->kind == PIECE_END) {
		struct event *event = finish(draft, body);

		g_hash_table_remove(assembly->drafts, thread);
		return event;
	}

	GString **field = &draft->fields[head->field];
	if (!*field)
		*field = g_string_new(NULL);
	g_string_insert_len(*field, head->kind == PIECE_TEXT ? -1 : 0, body, size - sizeof(*head));
	if (head->kind == PIECE_PARENT)
		g_string_prepend_c(*field, '/');
	return NULL;
}
