#include "gate/output/sites.h"

#include "base/order.h"

#include <inttypes.h>
#include <string.h>

#define MOST_CALLS_SHOWN 8
#define MOST_TARGETS_SHOWN 3
#define MOST_FRAMES_SHOWN 12

/* The samples of a site that were on one thing, and ended alike. */
struct target {
	const struct sample *sample;
	unsigned count;
};

struct site {
	const struct sampled *of;
	const GArray *frames; /* or NULL */
	GArray *targets;
	unsigned count;
};

static const struct site *site_at(const GArray *sites, unsigned index)
{
	return &g_array_index(sites, struct site, index);
}

static const struct target *target_at(const struct site *site, unsigned index)
{
	return &g_array_index(site->targets, struct target, index);
}

static unsigned depth_of(const GArray *frames)
{
	return frames ? frames->len : 0;
}

static const struct frame *frame_at(const GArray *frames, unsigned index)
{
	return &g_array_index(frames, struct frame, index);
}

/* Code in no file is a JIT compiler's, which moves it from time to time. */
static bool same_frame(const struct frame *a, const struct frame *b)
{
	return !g_strcmp0(a->module, b->module) && (!a->module || a->offset == b->offset);
}

/* How many of their innermost frames are alike. */
static unsigned shared_top(const GArray *a, const GArray *b)
{
	unsigned shared = 0;

	while (shared < MIN(depth_of(a), depth_of(b)) &&
	       same_frame(frame_at(a, shared), frame_at(b, shared)))
		shared++;
	return shared;
}

/* Stacks that differ only below what is shown would look like one site told twice. */
static struct site *find_site(GArray *sites, const struct sampled *of, const GArray *frames,
			      unsigned depth)
{
	for (unsigned i = 0; i < sites->len; i++) {
		struct site *site = &g_array_index(sites, struct site, i);
		unsigned deeper = MAX(depth_of(frames), depth_of(site->frames));

		if (site->of == of && shared_top(frames, site->frames) >= MIN(deeper, depth))
			return site;
	}

	struct site site = { of, frames, g_array_new(false, false, sizeof(struct target)), 0 };
	g_array_append_val(sites, site);
	return &g_array_index(sites, struct site, sites->len - 1);
}

static void add_samples(struct site *site, const struct sample *sample, unsigned count)
{
	site->count += count;
	for (unsigned i = 0; i < site->targets->len; i++) {
		struct target *target = &g_array_index(site->targets, struct target, i);

		if (!g_strcmp0(target->sample->on, sample->on) &&
		    target->sample->error == sample->error) {
			target->count += count;
			return;
		}
	}
	g_array_append_vals(site->targets, &(struct target){ sample, count }, 1);
}

/* How many calls it made, if the rest were as the samples. */
static double estimate(const struct site *site)
{
	return (double)site->of->made * site->count / site->of->samples->len;
}

static int compare_sites(const void *a, const void *b)
{
	return ORDER(estimate(b), estimate(a));
}

static int compare_targets(const void *a, const void *b)
{
	return ORDER(((const struct target *)b)->count, ((const struct target *)a)->count);
}

static void clear_site(void *site)
{
	g_array_unref(((struct site *)site)->targets);
}

static GArray *sites_new(void)
{
	GArray *sites = g_array_new(false, false, sizeof(struct site));

	g_array_set_clear_func(sites, clear_site);
	return sites;
}

/* The commonest come first, and else the earliest. */
static GArray *sorted(GArray *sites)
{
	g_array_sort(sites, compare_sites);
	for (unsigned i = 0; i < sites->len; i++)
		g_array_sort(site_at(sites, i)->targets, compare_targets);
	return sites;
}

/* By their innermost @depth frames. */
static GArray *group(const struct finding *finding, unsigned depth)
{
	GArray *sites = sites_new();

	for (unsigned n = 0; n < finding->sampled->len; n++) {
		const struct sampled *of = &g_array_index(finding->sampled, struct sampled, n);

		for (unsigned i = 0; i < of->samples->len; i++) {
			const struct sample *sample = of->samples->pdata[i];
			const GArray *frames =
				depth && sample->stack ? stack_frames(sample->stack) : NULL;

			add_samples(find_site(sites, of, frames, depth), sample, 1);
		}
	}
	return sorted(sites);
}

/* Those of @sites from @first on, as one for each call and with no stacks. */
static GArray *merge_from(const GArray *sites, unsigned first)
{
	GArray *merged = sites_new();

	for (unsigned n = first; n < sites->len; n++) {
		const struct site *site = site_at(sites, n);

		for (unsigned i = 0; i < site->targets->len; i++)
			add_samples(find_site(merged, site->of, NULL, 0),
				    target_at(site, i)->sample, target_at(site, i)->count);
	}
	return sorted(merged);
}

/* The kernel's codes for a call that is to be made again have no text. */
static const char *error_text(int error)
{
	return !error ? NULL : strerrordesc_np(error) ?: "Interrupted";
}

static void append_target(const struct site *site, const struct target *target, GString *out)
{
	const struct sample *sample = target->sample;

	g_string_append(out, sample->call);
	if (sample->on)
		g_string_append_printf(out, " on %s", sample->on);
	if (sample->error)
		g_string_append_printf(out, " (%s)", error_text(sample->error));
	if (site->of->samples->len < site->of->made)
		g_string_append_printf(out, ": %u of the first %u", target->count,
				       site->of->samples->len);
	else if (site->of->made > 1)
		g_string_append_printf(out, ": " COUNTED("time"), PLURAL(target->count));
}

/* One more is told in full, as it takes the same line. */
static unsigned shown_of(unsigned count, unsigned most)
{
	return count > most + 1 ? most : count;
}

static void append_site(const struct site *site, const char *margin, GString *out)
{
	unsigned targets = shown_of(site->targets->len, MOST_TARGETS_SHOWN);
	unsigned frames = MIN(depth_of(site->frames), MOST_FRAMES_SHOWN);

	for (unsigned i = 0; i < targets; i++) {
		const struct sample *sample = target_at(site, i)->sample;

		if (sample->call && (sample->on || sample->error || frames)) {
			append_target(site, target_at(site, i), g_string_append(out, margin));
			g_string_append_c(out, '\n');
		}
	}
	if (targets < site->targets->len)
		g_string_append_printf(out, "%sand on %u others\n", margin,
				       site->targets->len - targets);
	for (unsigned i = 0; i < frames; i++) {
		g_autofree char *text = frame_text(frame_at(site->frames, i));

		g_string_append_printf(out, "%s  #%-2u %s\n", margin, i, text);
	}
}

void sites_append(const struct finding *finding, unsigned stacks, const char *margin, GString *out)
{
	g_autoptr(GArray) sites = group(finding, stacks ? MOST_FRAMES_SHOWN : 0);
	g_autoptr(GArray) rest = merge_from(sites, stacks);
	unsigned shown = shown_of(rest->len, MOST_CALLS_SHOWN);

	for (unsigned i = 0; i < MIN(sites->len, stacks); i++)
		append_site(site_at(sites, i), margin, out);
	for (unsigned i = 0; i < shown; i++)
		append_site(site_at(rest, i), margin, out);
	if (shown < rest->len)
		g_string_append_printf(out, "%sand %u other calls\n", margin, rest->len - shown);
}

static json_t *json_frame(const struct frame *frame)
{
	g_autofree char *offset = g_strdup_printf("0x%" PRIx64, frame->offset);

	return json_pack("{ss* ss* ss ss* so*}", "function", frame->function, "module",
			 frame->module, "offset", offset, "file", frame->file, "line",
			 frame->file ? json_integer(frame->line) : NULL);
}

static json_t *json_site(const struct site *site)
{
	const char *call = target_at(site, 0)->sample->call;
	json_t *on = json_array(), *stack = json_array();

	for (unsigned i = 0; call && i < site->targets->len; i++) {
		const struct target *target = target_at(site, i);

		json_array_append_new(on, json_pack("{ss* ss* si}", "text", target->sample->on,
						    "error", error_text(target->sample->error),
						    "samples", target->count));
	}
	for (unsigned i = 0; i < depth_of(site->frames); i++)
		json_array_append_new(stack, json_frame(frame_at(site->frames, i)));
	return json_pack("{ss* si so so}", "call", call, "samples", site->count, "on", on, "stack",
			 stack);
}

json_t *sites_json(const struct finding *finding)
{
	g_autoptr(GArray) sites = group(finding, G_MAXUINT);
	json_t *all = sites->len ? json_array() : NULL;

	for (unsigned i = 0; i < sites->len; i++)
		json_array_append_new(all, json_site(site_at(sites, i)));
	return all;
}
