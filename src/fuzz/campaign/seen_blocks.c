#include "fuzz/campaign/seen_blocks.h"

#include "base/order.h"
#include "crash/parse/modules.h"
#include "fuzz/signal_set.h"
#include "fuzz/steer/states.h"

/* A flooded console may hold any number. */
#define MOST_FRAMES 256

struct seen_blocks {
	const struct textmap *map;
	GArray *sections;          /* the modules', of struct textmap_section */
	const struct focus *focus; /* NULL unless it has a patch */
	GHashTable *stored;        /* locations */
	struct block_namer namer;
	struct store *store;
};

static bool is_wanted(const struct seen_blocks *seen, uint32_t location)
{
	for (size_t i = 0; i < seen->sections->len; i++) {
		const struct textmap_section *section =
			&g_array_index(seen->sections, struct textmap_section, i);

		if (!order_span(location, section->location, section->size))
			return true;
	}
	return seen->focus && focus_part_at(seen->focus, location);
}

static bool wants_any(const struct seen_blocks *seen)
{
	return seen->sections->len || seen->focus;
}

static void store(const struct seen_blocks *seen, struct store_block block)
{
	seen->namer.name(&block, seen->namer.data);
	store_add_seen_block(seen->store, &block);
}

static void add_location(struct seen_blocks *seen, uint32_t location)
{
	if (is_wanted(seen, location) && g_hash_table_add(seen->stored, GUINT_TO_POINTER(location)))
		store(seen, (struct store_block){ .location = location });
}

struct seen_blocks *seen_blocks_new(const struct machine *machine, const GPtrArray *modules,
				    const struct focus *focus, struct block_namer namer,
				    struct store *store)
{
	const struct machine_facts *facts = machine_facts(machine);
	const GArray *sections = facts->textmap ? textmap_sections(facts->textmap) : NULL;
	struct seen_blocks *seen = g_new(struct seen_blocks, 1);
	size_t size = 0;
	const uint32_t *at_load =
		facts->load_blocks ? g_bytes_get_data(facts->load_blocks, &size) : NULL;

	*seen = (struct seen_blocks){ facts->textmap,
				      g_array_new(false, false, sizeof(struct textmap_section)),
				      focus && focus_changed_lines(focus)->len ? focus : NULL,
				      g_hash_table_new(NULL, NULL),
				      namer,
				      store };
	for (size_t i = 0; sections && i < sections->len; i++) {
		const struct textmap_section *section =
			&g_array_index(sections, struct textmap_section, i);

		if (module_find(modules, section->module))
			g_array_append_vals(seen->sections, section, 1);
	}
	for (size_t i = 0; at_load && i < size / sizeof(*at_load); i++)
		add_location(seen, at_load[i]);
	return seen;
}

void seen_blocks_free(struct seen_blocks *seen)
{
	if (!seen)
		return;
	g_array_unref(seen->sections);
	g_hash_table_unref(seen->stored);
	g_free(seen);
}

void seen_blocks_add(struct seen_blocks *seen, const struct job *job)
{
	for (size_t i = 0; wants_any(seen) && i < job->edges->len; i++) {
		uint64_t signal = signal_set_at(job->edges, i);

		if (!signal_is_state(signal))
			add_location(seen, wire_edge_to(signal));
	}
}

/* False unless just one function has the frame's name. */
static bool locate(const struct textmap *map, const struct stack_frame *frame, uint32_t *location)
{
	/* The call is before a return address. With no offset, it is only a pointer. */
	uint64_t offset = frame->offset - !frame->is_exact;
	unsigned found = 0;

	for (size_t i = 0; i < textmap_function_count(map); i++) {
		struct textmap_function function = textmap_function_by_index(map, i);

		if (g_strcmp0(function.module, frame->module) ||
		    !g_str_equal(function.name, frame->symbol) || offset >= function.size)
			continue;
		*location = function.location + offset;
		found++;
	}
	return found == 1;
}

void seen_blocks_add_stacks(struct seen_blocks *seen, const char *console)
{
	g_autoptr(GArray) frames = wants_any(seen) ? modules_frames(console) : NULL;

	for (size_t i = 0; frames && i < MIN(frames->len, MOST_FRAMES); i++) {
		const struct stack_frame *frame = &g_array_index(frames, struct stack_frame, i);
		uint32_t location;

		if ((frame->module || seen->focus) && locate(seen->map, frame, &location) &&
		    is_wanted(seen, location))
			store(seen,
			      (struct store_block){ .location = location, .is_in_stack = true });
	}
}
