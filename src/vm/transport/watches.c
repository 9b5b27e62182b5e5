#include "vm/transport/watches.h"

#include "base/failure.h"
#include "vm/transport/agent.h"
#include "watch/emit.h"

#define ANY 0
#define REBUILD "; build it with the options of `trapline kernel config`"
#define ELSEWHERE "; watch a function that calls it, or one that it calls"

/* The first row that matches decides. */
static const struct obstacle {
	enum wire_probe_step step;
	int error;
	const char *advice;
} obstacles[] = {
	{ WIRE_PROBE_FIND, ANY,
	  "the kernel lacks CONFIG_KPROBE_EVENTS or CONFIG_PERF_EVENTS" REBUILD },
	{ WIRE_PROBE_MAP, ENOSYS, "the kernel lacks CONFIG_BPF_SYSCALL" REBUILD },
	{ WIRE_PROBE_MAP, EINVAL, "the kernel cannot share an eBPF map; use Linux 5.5 or later" },
	{ WIRE_PROBE_MAP, ANY, "the guest has no room for the log; use fewer --children" },
	{ WIRE_PROBE_LOAD, EINVAL, "the kernel lacks CONFIG_BPF_EVENTS" REBUILD },
	{ WIRE_PROBE_LOAD, ANY, "the kernel refuses the eBPF program; try fewer fields" },
	{ WIRE_PROBE_PLACE, ENOENT,
	  "the running kernel has no such symbol, as with one that is inlined or only for the "
	  "boot" ELSEWHERE },
	{ WIRE_PROBE_PLACE, EADDRNOTAVAIL, "several functions have that name" ELSEWHERE },
	{ WIRE_PROBE_PLACE, ANY,
	  "the kernel allows no probe there, as in code that is notrace, noinstr, only for the "
	  "boot or on the kprobe blacklist" ELSEWHERE },
	{ WIRE_PROBE_ATTACH, ENOENT, "the kernel lacks CONFIG_BPF_EVENTS" REBUILD },
};

static bool explain(uint32_t step, int error, GError **err)
{
	for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
		if (obstacles[i].step == step &&
		    (obstacles[i].error == ANY || obstacles[i].error == error))
			return fail(err, FAILURE_INPUT, "%s", obstacles[i].advice);
	return fail(err, FAILURE_INPUT, "the kernel refuses the probe: %s" ELSEWHERE,
		    g_strerror(error));
}

bool watch_attach(struct instance *instance, const struct watch *watch, unsigned index,
		  unsigned lane_count, GError **err)
{
	g_autoptr(GBytes) probe = emit_probe(watch, index, lane_count * WIRE_LANE_THREADS, err);
	uint32_t step;
	int error;

	if (probe && agent_attach(instance, probe, &step, &error, err) &&
	    (!error || explain(step, error, err)))
		return true;
	g_prefix_error(err, "cannot watch %s: ", watch->function);
	return false;
}
