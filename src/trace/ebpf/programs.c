#include "trace/ebpf/programs.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/embedded.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <sys/mman.h>

extern const struct embedded_file trace_programs[];

struct programs {
	struct bpf_object *object;
	GPtrArray *links;
	struct bpf_link *survey; /* among the links */
	struct control *control;
};

int programs_map(const struct programs *programs, const char *name)
{
	return bpf_object__find_map_fd_by_name(programs->object, name);
}

struct control *programs_control(const struct programs *programs)
{
	return programs->control;
}

static bool tell_wants(struct programs *programs, const struct sink *sink)
{
	GHashTableIter each;
	void *inode;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		programs->control->wants[slot] = sink->wants[slot] & ~WANT_COUNT;
		programs->control->shapes[slot] = *shape_find(abi_name(slot));
	}
	if (!sink->followed)
		return true;
	for (g_hash_table_iter_init(&each, sink->followed);
	     g_hash_table_iter_next(&each, &inode, NULL);)
		if (bpf_map_update_elem(programs_map(programs, "followed"),
					&(uint64_t){ GPOINTER_TO_SIZE(inode) }, "", BPF_ANY))
			return false;
	return true;
}

static struct bpf_program *program_named(const struct programs *programs, const char *name)
{
	return bpf_object__find_program_by_name(programs->object, name);
}

static struct bpf_map *map_named(const struct programs *programs, const char *name)
{
	return bpf_object__find_map_by_name(programs->object, name);
}

static bool load(struct programs *programs, const struct sink *sink)
{
	bool execs_have_stacks =
		(sink_wants(sink, "execve") | sink_wants(sink, "execveat")) & WANT_STACK;
	uint8_t any_want = 0;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		any_want |= sink->wants[slot] & ~WANT_COUNT;
	libbpf_set_print(NULL);
	programs->object = bpf_object__open_mem(trace_programs->start,
						trace_programs->end - trace_programs->start, NULL);
	return programs->object &&
	       !bpf_map__set_initial_value(map_named(programs, ".rodata.any_want"), &any_want,
					   sizeof(any_want)) &&
	       !bpf_map__set_max_entries(
		       map_named(programs, "followed"),
		       1 + (sink->followed ? g_hash_table_size(sink->followed) : 0)) &&
	       !bpf_program__set_autoload(program_named(programs, "before_exec"),
					  execs_have_stacks) &&
	       !bpf_object__load(programs->object);
}

static bool start(struct programs *programs, const struct sink *sink)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	struct bpf_program *meet = program_named(programs, "meet_gate"), *program;

	if (bpf_prog_test_run_opts(bpf_program__fd(meet), &run))
		return false;
	/* A kernel in lockdown may load the programs, and then let them read nothing. */
	if (!run.retval) {
		errno = EACCES;
		return false;
	}
	programs->control = mmap(NULL, sizeof(*programs->control), PROT_READ | PROT_WRITE,
				 MAP_SHARED, programs_map(programs, ".data.control"), 0);
	if (programs->control == MAP_FAILED || !tell_wants(programs, sink))
		return false;
	bpf_object__for_each_program(program, programs->object)
	{
		if (program == meet)
			continue;

		struct bpf_link *link = bpf_program__attach(program);
		/* These may be left out, or be newer than the kernel. */
		if (!link && (program == program_named(programs, "before_exec") ||
			      program == program_named(programs, "on_submit")))
			continue;
		if (!link)
			return false;
		g_ptr_array_add(programs->links, link);
		if (bpf_program__expected_attach_type(program) == BPF_TRACE_ITER)
			programs->survey = link;
	}
	return true;
}

static void destroy_link(void *link)
{
	bpf_link__destroy(link);
}

struct programs *programs_start(const struct sink *sink)
{
	struct programs *programs = g_new(struct programs, 1);

	*programs = (struct programs){ .links = g_ptr_array_new_with_free_func(destroy_link),
				       .control = MAP_FAILED };
	if (load(programs, sink) && start(programs, sink))
		return programs;

	int cause = errno;
	programs_stop(programs);
	errno = cause;
	return NULL;
}

void programs_stop(struct programs *programs)
{
	if (!programs)
		return;
	g_ptr_array_unref(programs->links);
	if (programs->control != MAP_FAILED)
		munmap(programs->control, sizeof(*programs->control));
	bpf_object__close(programs->object);
	g_free(programs);
}

bool programs_survey(struct programs *programs, enum survey purpose)
{
	autoclose int walk = bpf_iter_create(bpf_link__fd(programs->survey));
	ssize_t size;
	char nothing;

	programs->control->survey = purpose;
	if (walk < 0)
		return false;
	while ((size = read(walk, &nothing, 1)) < 0 && (errno == EAGAIN || errno == EINTR))
		continue;
	return !size;
}

/*
 * The kernel skips a program that is still running on the same processor, and counts that. A recent
 * one may preempt a tracepoint's program, which is then running until its thread's next turn.
 */
const char *programs_loss(const struct programs *programs)
{
	struct bpf_program *program;

	if (__atomic_load_n(&programs->control->lost, __ATOMIC_RELAXED))
		return "they came faster than the gate could take them";
	bpf_object__for_each_program(program, programs->object)
	{
		struct bpf_prog_info info = { 0 };
		uint32_t size = sizeof(info);

		if (!bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size) &&
		    info.recursion_misses)
			return "this kernel preempts eBPF programs on a busy processor, and skips "
			       "them meanwhile";
	}
	return NULL;
}
