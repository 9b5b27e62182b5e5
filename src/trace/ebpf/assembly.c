#include "trace/ebpf/assembly.h"

#include "arch/arch.h"
#include "trace/stack/sent.h"

#include <netinet/in.h>
#include <string.h>

struct assembly {
	GHashTable *drafts; /* by thread */
	struct modules *modules;
};

struct draft {
	GString *fields[FIELD_COUNT];
	struct stack *stack;
	bool is_ahead;
};

static void drop_field(struct draft *draft, enum field field)
{
	if (draft->fields[field])
		g_string_free(g_steal_pointer(&draft->fields[field]), true);
}

static void free_draft(void *data)
{
	struct draft *draft = data;

	for (int i = 0; i < FIELD_COUNT; i++)
		drop_field(draft, i);
	stack_unref(draft->stack);
	g_free(draft);
}

struct assembly *assembly_new(void)
{
	struct assembly *assembly = g_new(struct assembly, 1);

	assembly->drafts = g_hash_table_new_full(NULL, NULL, NULL, free_draft);
	assembly->modules = modules_new();
	return assembly;
}

void assembly_free(struct assembly *assembly)
{
	g_hash_table_unref(assembly->drafts);
	modules_free(assembly->modules);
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

static struct address address_in(const GString *field)
{
	return field ? address_of(field->str, field->len) : (struct address){ 0 };
}

static struct descriptor descriptor_of(const struct draft *draft,
				       const struct sent_descriptor *sent)
{
	struct descriptor descriptor = { .kind = sent->kind,
					 .inode = sent->inode,
					 .family = sent->family,
					 .type = sent->type,
					 .protocol = sent->protocol,
					 .network = sent->network,
					 .local = address_in(draft->fields[FIELD_LOCAL]),
					 .peer = address_in(draft->fields[FIELD_PEER]),
					 .pid = sent->pid };

	if (!address_family_is_ip(sent->family))
		return descriptor;
	descriptor.refused = sent->protocol == IPPROTO_TCP && sent->closed;
	descriptor.local = address_of_ip(sent->family, sent->local.host, sent->local.port);
	if (sent->peer.port)
		descriptor.peer = address_of_ip(sent->family, sent->peer.host, sent->peer.port);
	return descriptor;
}

static void add_places(struct event *event, const struct draft *draft,
		       const struct sent_event *sent)
{
	if (draft->fields[FIELD_ADDRESS] && !draft->fields[FIELD_NAME]) {
		event_set_place(event, 0, g_strdup(""), "", 0);
		return;
	}
	for (int i = 0; i < 2; i++) {
		const GString *name = draft->fields[FIELD_NAME + i];
		bool is_text = i && event->shape->action == ACTION_SYMLINK;

		event_set_place(event, i, is_text ? NULL : path_of(draft->fields[FIELD_BASE + i]),
				name ? name->str : NULL, is_text ? 0 : sent->skip[i]);
	}
}

static struct event *finish(struct draft *draft, const struct sent_event *sent)
{
	const struct notice *call = &sent->call;
	const GString *data = draft->fields[FIELD_DATA];
	struct event *event = event_new(event_call_name(call->slot, call->number),
					shape_find(abi_name(call->slot)));

	event->process = assembly_process(call);
	event->group = sent->group;
	memcpy(event->namespaces, sent->namespaces, sizeof(event->namespaces));
	event->error = shape_is_error(call->result) ? -call->result : 0;
	event->result = event->error ? 0 : call->result;
	event->sample = sent->sample;
	memcpy(event->arguments, call->arguments, sizeof(event->arguments));
	event->unread = sent->unread;
	event->flags = sent->flags;
	event->descriptor = descriptor_of(draft, &sent->descriptor);
	event->address = address_in(draft->fields[FIELD_ADDRESS]);
	event->data = data && !sent->data_unread ? g_bytes_new(data->str, data->len) : NULL;
	event->more_data = sent->more_data;
	event->more_words = sent->more_words;
	event->reached = path_of(draft->fields[FIELD_REACHED]);
	event->cwd = path_of(draft->fields[FIELD_CWD]);
	add_places(event, draft, sent);
	if (event->shape->action == ACTION_OPEN && event->reached)
		event->novelty = sent->created ? NOVELTY_NEW : NOVELTY_OLD;
	if (event->shape->action == ACTION_EXEC)
		add_words(event, draft, sent->script);
	if (draft->stack && draft->fields[FIELD_STACK])
		stack_set_sent_snapshot(draft->stack, draft->fields[FIELD_STACK]);
	event->stack = g_steal_pointer(&draft->stack);
	return event;
}

static void add_mapping(struct assembly *assembly, struct draft *draft,
			const struct mapping_notice *notice)
{
	g_autofree char *path = path_of(draft->fields[FIELD_MAPPED]);
	g_autofree char *inner_path = path_of(draft->fields[FIELD_MAPPED_INNER]);

	if (!draft->stack)
		draft->stack = stack_new();
	stack_add_sent_mapping(draft->stack, assembly->modules, notice, path, inner_path);
	drop_field(draft, FIELD_MAPPED);
	drop_field(draft, FIELD_MAPPED_INNER);
}

struct event *assembly_add(struct assembly *assembly, const struct piece_head *head, size_t size)
{
	void *thread = GUINT_TO_POINTER(head->thread);
	struct draft *draft = g_hash_table_lookup(assembly->drafts, thread);
	const void *body = head + 1;

	if (head->kind == PIECE_BEGIN && !(draft && draft->is_ahead)) {
		g_hash_table_insert(assembly->drafts, thread, g_new0(struct draft, 1));
		return NULL;
	}
	if (!draft)
		return NULL;
	draft->is_ahead = head->kind == PIECE_AHEAD;
	if (head->kind == PIECE_BEGIN || head->kind == PIECE_AHEAD)
		return NULL;
	if (head->kind == PIECE_END) {
		struct event *event = finish(draft, body);

		g_hash_table_remove(assembly->drafts, thread);
		return event;
	}
	if (head->kind == PIECE_MAPPING) {
		add_mapping(assembly, draft, body);
		return NULL;
	}

	GString **field = &draft->fields[head->field];
	if (!*field)
		*field = g_string_new(NULL);
	g_string_insert_len(*field, head->kind == PIECE_TEXT ? -1 : 0, body, size - sizeof(*head));
	if (head->kind == PIECE_PARENT)
		g_string_prepend_c(*field, '/');
	return NULL;
}
