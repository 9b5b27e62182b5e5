#include "prog/import/transcript.h"

#include "prog/import/match.h"
#include "prog/text/text.h"

#include <errno.h>
#include <string.h>

#define MOST_LINES 100000
#define MOST_ALIKE 2
#define SETUP_CALLS 4 /* the first on a descriptor, such as bind and listen, go where it goes */
#define PROGRAM_LENGTH 32

struct line {
	char *text;
	unsigned index;
	GPtrArray *makers, *setup; /* of other lines */
	bool is_wanted;            /* and not just there for others */
};

struct origin {
	struct handle handle;
	struct line *line;
};

struct transcript {
	const struct catalog *catalog;
	GHashTable *variants; /* arrays of them, by the call's name */
	GPtrArray *lines;
	GPtrArray *origins;  /* by id */
	GHashTable *handles; /* origins, by "task root value"; task 0 has the newest of any */
	GHashTable *alike;   /* how many lines there were, by their text without its results */
	GRegex *result;
	struct history history;
	int task;
	size_t seen;
};

static void line_free(void *data)
{
	struct line *line = data;

	g_free(line->text);
	g_ptr_array_unref(line->makers);
	g_ptr_array_unref(line->setup);
	g_free(line);
}

static char *handle_key(int task, const struct resource *kind, uint64_t value)
{
	return g_strdup_printf("%d %zu %u", task, resource_root(kind)->index, (uint32_t)value);
}

/* Threads and children have what they did not make themselves from whoever did. */
static const struct handle *find_handle(void *data, const struct resource *wanted, uint64_t value)
{
	const struct transcript *t = data;
	g_autofree char *own = handle_key(t->task, wanted, value);
	g_autofree char *any = handle_key(0, wanted, value);

	return g_hash_table_lookup(t->handles, own) ?: g_hash_table_lookup(t->handles, any);
}

struct transcript *transcript_new(const struct catalog *catalog)
{
	struct transcript *t = g_new(struct transcript, 1);

	*t = (struct transcript){
		.catalog = catalog,
		.variants = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						  (GDestroyNotify)g_ptr_array_unref),
		.lines = g_ptr_array_new_with_free_func(line_free),
		.origins = g_ptr_array_new_with_free_func(g_free),
		.handles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.alike = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.result = g_regex_new("\\b(r|file)[0-9]+|\"[0-9a-f]*\"", 0, 0, NULL),
		.history = { find_handle, t, g_ptr_array_new_with_free_func(g_free), 1 },
	};
	g_ptr_array_add(t->origins, NULL);
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *variant = catalog_syscall(catalog, i);

		if (variant->no_generate)
			continue;
		if (!g_hash_table_contains(t->variants, variant->call_name))
			g_hash_table_insert(t->variants, (char *)variant->call_name,
					    g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(t->variants, variant->call_name),
				(void *)variant);
	}
	return t;
}

void transcript_free(struct transcript *t)
{
	if (!t)
		return;
	g_hash_table_unref(t->variants);
	g_ptr_array_unref(t->lines);
	g_ptr_array_unref(t->origins);
	g_hash_table_unref(t->handles);
	g_hash_table_unref(t->alike);
	g_regex_unref(t->result);
	g_ptr_array_unref(t->history.files);
	g_free(t);
}

static struct line *add_line(struct transcript *t, const char *text)
{
	struct line *line = g_new(struct line, 1);

	*line = (struct line){ g_strdup(text), t->lines->len, g_ptr_array_new(), g_ptr_array_new(),
			       false };
	g_ptr_array_add(t->lines, line);
	return line;
}

static struct origin *add_origin(struct transcript *t, struct handle handle, struct line *line)
{
	struct origin *origin = g_memdup2(&(struct origin){ handle, line }, sizeof(*origin));

	g_ptr_array_add(t->origins, origin);
	t->history.next_id = t->origins->len;
	g_hash_table_insert(t->handles, handle_key(t->task, handle.kind, handle.value), origin);
	g_hash_table_insert(t->handles, handle_key(0, handle.kind, handle.value), origin);
	return origin;
}

/* For a descriptor that the program had before we looked. A socket or a file is the likeliest. */
static bool add_stand_in(struct transcript *t, const struct handle *wanted)
{
	static const char *const makers[][2] = {
		{ "open$create", "&AUTO='./file0', 0x42, 0600" },
		{ "socket$tcp4", "" },
		{ "epoll_create1", "" },
		{ "eventfd2", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
		const struct syscall *maker = catalog_find(t->catalog, makers[i][0]);
		g_autofree char *text = g_strdup_printf("r%u = %s(%s)\n", t->history.next_id,
							makers[i][0], makers[i][1]);

		if (maker && maker->ret && resource_is(maker->ret->resource, wanted->kind))
			return add_origin(t,
					  (struct handle){ maker->ret->resource, wanted->value,
							   t->history.next_id },
					  add_line(t, text));
	}
	return false;
}

static struct match *best_match(struct transcript *t, const struct seen_call *call)
{
	const GPtrArray *variants = g_hash_table_lookup(t->variants, call->name);
	struct match *best = NULL;

	for (size_t i = 0; variants && i < variants->len; i++) {
		struct match *next = match_new(t->catalog, variants->pdata[i], call, &t->history);
		bool is_better = next && (!best || next->score > best->score);

		match_free(is_better ? best : next);
		best = is_better ? next : best;
	}
	for (size_t i = 0; best && i < best->uses->len; i++) {
		struct handle use = g_array_index(best->uses, struct handle, i);

		if (use.id)
			continue;
		match_free(best);
		return add_stand_in(t, &use) ? best_match(t, call) : NULL;
	}
	return best;
}

static struct line *maker_of(const struct transcript *t, const struct match *match, size_t use)
{
	unsigned id = g_array_index(match->uses, struct handle, use).id;

	return ((struct origin *)t->origins->pdata[id])->line;
}

/* Of calls on no resource, the variant alone tells: the mutator soon finds their other values. */
static bool is_novel(struct transcript *t, const struct match *match)
{
	char *key = g_regex_replace_literal(t->result, match->text->str, -1, 0, "", 0, NULL);

	if (!match->uses->len)
		key[strcspn(key, "(")] = '\0';

	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(t->alike, key));

	g_hash_table_insert(t->alike, key, GSIZE_TO_POINTER(count + 1));
	return count < MOST_ALIKE;
}

void transcript_add(void *transcript, const struct seen_call *call)
{
	struct transcript *t = transcript;
	bool took_effect =
		call->result >= 0 || call->result == -EAGAIN || call->result == -EINPROGRESS;

	t->seen++;
	t->task = call->task;
	g_autoptr(Match) match =
		took_effect && t->lines->len < MOST_LINES ? best_match(t, call) : NULL;
	if (!match)
		return;

	struct line *subject = match->uses->len ? maker_of(t, match, 0) : NULL;
	bool sets_up = subject && subject->setup->len < SETUP_CALLS && !match->makes->len &&
		       !g_str_equal(call->name, "close");
	bool is_wanted = is_novel(t, match);
	if (!is_wanted && !sets_up && !match->makes->len)
		return;

	struct line *line = add_line(t, match->text->str);
	line->is_wanted = is_wanted;
	if (sets_up)
		g_ptr_array_add(subject->setup, line);
	for (size_t i = 0; i < match->uses->len; i++)
		g_ptr_array_add(line->makers, maker_of(t, match, i));
	for (size_t i = 0; i < match->makes->len; i++)
		add_origin(t, g_array_index(match->makes, struct handle, i), line);
}

static int by_index(const void *left, const void *right)
{
	return (int)((const struct line *)left)->index - (int)((const struct line *)right)->index;
}

/* Adds @line, and what it needs of the lines before @end. A chain past a program's size is cut. */
static void gather(GTree *chosen, struct line *line, unsigned end)
{
	if (g_tree_lookup(chosen, line) || g_tree_nnodes(chosen) > 2 * PROGRAM_LENGTH)
		return;
	g_tree_insert(chosen, line, line);
	for (size_t i = 0; i < line->makers->len; i++)
		gather(chosen, line->makers->pdata[i], end);
	for (size_t i = 0; i < line->setup->len; i++)
		if (((struct line *)line->setup->pdata[i])->index < end)
			gather(chosen, line->setup->pdata[i], end);
}

static void print_program(const struct transcript *t, GTree *chosen, struct transcript_tally *tally,
			  GString *out)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (GTreeNode *node = g_tree_node_first(chosen); node; node = g_tree_node_next(node))
		g_string_append(text, ((struct line *)g_tree_node_key(node))->text);
	g_tree_remove_all(chosen);

	g_autoptr(Prog) prog = prog_parse(t->catalog, text->str, NULL);
	if (!prog)
		return;
	tally->kept += prog_length(prog);
	g_string_append_printf(out, PROG_SEPARATOR " %zu\n", ++tally->programs);
	prog_print(prog, out);
	g_string_append_c(out, '\n');
}

struct transcript_tally transcript_print(const struct transcript *t, GString *out)
{
	struct transcript_tally tally = { .seen = t->seen };
	g_autoptr(GTree) chosen = g_tree_new(by_index);

	for (size_t i = 0; i < t->lines->len; i++) {
		struct line *line = t->lines->pdata[i];

		if (line->is_wanted)
			gather(chosen, line, line->index);
		if (g_tree_nnodes(chosen) >= PROGRAM_LENGTH || i + 1 == t->lines->len)
			print_program(t, chosen, &tally, out);
	}
	return tally;
}
