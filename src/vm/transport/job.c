#include "vm/transport/job.h"

#include "prog/core/tree.h"
#include "prog/text/text.h"
#include "vm/transport/ack.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

struct job *job_new(struct prog *prog, enum wire_trace trace)
{
	struct job *job = g_malloc0(sizeof(*job) + prog_length(prog) * sizeof(*job->results));

	job->prog = prog;
	job->trace = trace;
	job->traced_call = WIRE_EVERY_CALL;
	job->edges = g_array_new(false, false, sizeof(uint64_t));
	return job;
}

void job_free(struct job *job)
{
	if (!job)
		return;
	prog_free(job->prog);
	g_clear_pointer(&job->edges, g_array_unref);
	g_clear_pointer(&job->hits, g_array_unref);
	g_clear_pointer(&job->raw_values, g_array_unref);
	g_clear_pointer(&job->comparisons, g_array_unref);
	sent_disk_free(job->disk);
	if (job->observation)
		g_clear_pointer(&job->observation->bytes, g_byte_array_unref);
	g_free(job->observation);
	g_free(job);
}

void job_observe(struct job *job, uint32_t size, const char *folder)
{
	job->observation = g_new(struct observation, 1);
	*job->observation = (struct observation){ .size = size, .folder = folder };
}

struct job *job_copy(const struct job *job)
{
	struct job *copy =
		g_memdup2(job, sizeof(*job) + prog_length(job->prog) * sizeof(*job->results));

	copy->prog = prog_clone(job->prog);
	copy->trace = WIRE_TRACE_NONE;
	copy->edges = copy->hits = copy->raw_values = copy->comparisons = NULL;
	copy->disk = NULL;
	copy->observation = NULL;
	return copy;
}

int job_running_call(const struct job *job)
{
	int async = -1;

	for (size_t i = 0; i < job->prog->length; i++) {
		if (job->results[i].returned)
			continue;
		if (!job->prog->calls[i]->async)
			return i;
		async = i;
	}
	return async;
}

/* Without the remote coverage that it was credited with. A copy has no edges to tell by. */
static unsigned count_own_edges(const struct job *job, const struct call_result *result)
{
	unsigned count = result->edge_count;

	for (size_t i = 0; job->edges && i < result->edge_count; i++)
		count -= wire_edge_is_remote(
			g_array_index(job->edges, uint64_t, result->first_edge + i));
	return count;
}

static void print_result(const struct job *job, size_t index, GString *out)
{
	const struct call_result *result = &job->results[index];
	int error = call_result_error(result);

	if (!result->returned)
		g_string_append(out, "no result");
	else if (!error)
		g_string_append_printf(out,
				       result->value < 0 || result->value > G_MAXINT32 / 4
					       ? "= %#" PRIx64
					       : "= %" PRId64,
				       result->value);
	else if (strerrorname_np(error))
		g_string_append_printf(out, "= -1 %s (%s)", strerrorname_np(error),
				       result->interrupted && error == EINTR
					       ? "it blocked, and was cut short"
					       : g_strerror(error));
	else
		g_string_append_printf(out, "= -1 errno %d", error);
	if (result->has_ack) {
		g_autofree char *verdict = ack_describe(&result->ack);

		g_string_append_printf(out, ", netlink: %s", verdict);
	}
	if (job->trace != WIRE_TRACE_NONE && result->returned)
		g_string_append_printf(out, ", %u edges", count_own_edges(job, result));
}

static void print_hit(const struct job *job, const struct hit *hit, const struct watch *watch,
		      GString *out)
{
	const uint64_t *raw = job_raw_values(job, hit);

	g_string_append_printf(out, "#   %s %s", hit->at_return ? "leave" : "enter",
			       watch->function);
	for (size_t i = 0; i < watch->fields->len; i++) {
		const struct watch_field *field = watch_field(watch, i);

		g_string_append_printf(out, "%s %s = ", i ? "," : ":", field->text);
		if (hit->absent >> i & 1)
			g_string_append(out, "absent");
		else
			watch_print_value(field, watch_value(field, raw[i]), out);
	}
	g_string_append_c(out, '\n');
}

void job_print_watched(const struct job *job, const GPtrArray *watches, GString *out)
{
	g_autoptr(GString) text = g_string_new(NULL);
	size_t seen = 0, count = watches && job->hits ? job->hits->len : 0;

	prog_print(job->prog, text);
	g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		g_string_append_printf(out, "%s  # ", lines[i]);
		print_result(job, i, out);
		g_string_append_c(out, '\n');
		for (; seen < count; seen++) {
			const struct hit *hit = &g_array_index(job->hits, struct hit, seen);

			if (hit->call != i)
				break;
			print_hit(job, hit, watches->pdata[hit->watch], out);
		}
	}
}

void job_print(const struct job *job, GString *out)
{
	job_print_watched(job, NULL, out);
}
