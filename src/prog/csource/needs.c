#include "prog/csource/needs.h"

#include "prog/core/arg.h"
#include "prog/core/walk.h"
#include "prog/encode/encode.h"
#include "prog/encode/render.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* They get SIGPIPE or SIGXFSZ, and meet the limit on a file's size. */
#define WRITERS "*write* send* *splice tee *truncate fallocate copy_file_range io_submit io_uring* "

static const struct need {
	enum snippet snippet;
	unsigned leaves;   /* any of these, */
	const char *calls; /* or a call that matches one of these globs */
} needs[] = {
	{ SNIPPET_SIGNALS, WIRE_LEAVES_SIGNALS,
	  WRITERS "fcntl* timer_create mq_notify prctl rt_sig*" },
	{ SNIPPET_LIMITS, WIRE_LEAVES_MAPPINGS | WIRE_LEAVES_TAP | WIRE_LEAVES_LOCKERS,
	  WRITERS "dup? fcntl *poll *rlimit* rt_*queueinfo bpf mlock* shmctl" },
	{ SNIPPET_FOLDER, WIRE_LEAVES_FILES, "" },
	{ SNIPPET_TAP, WIRE_LEAVES_TAP, "" },
	{ SNIPPET_LOCKERS, WIRE_LEAVES_LOCKERS, "" },
	{ SNIPPET_ISOLATE, WIRE_LEAVES_NETWORK | WIRE_LEAVES_MOUNTS, "" },
};

static bool matches_any(const char *globs, const char *name)
{
	g_auto(GStrv) list = g_strsplit(globs, " ", 0);

	for (char **glob = list; *glob; glob++) {
		if (g_pattern_match_simple(*glob, name))
			return true;
	}
	return false;
}

static bool opens_network(const struct call *call)
{
	return g_str_equal(call->syscall->call_name, "socket") && call->syscall->arg_count &&
	       render_register(arg_in_register(call, 0), 0) != AF_UNIX;
}

static bool is_descriptor(const struct type *type)
{
	return type->kind == TYPE_RESOURCE && resource_is_descriptor(type->resource);
}

static bool note_standard_descriptor(const struct place *place, void *data)
{
	const struct arg *arg = place->arg;
	struct snippets *snippets = data;

	if (is_descriptor(arg->type) && arg->dir != DIR_OUT &&
	    (arg->divisor || (uint32_t)render_value(arg, 0) <= STDERR_FILENO))
		snippets->used[SNIPPET_SILENCE] = true;
	return true;
}

/* Every variant of open() is said to leave files, even one that only opens a device. */
static bool uses_folder(const struct call *call)
{
	bool absolute = false;

	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		const struct arg *text = call->args[i].count ? call->args[i].children : NULL;

		if (!text || text->type->kind != TYPE_BUFFER || !text->data || !text->size)
			continue;
		absolute = text->type->buffer.kind == BUFFER_STRING && text->data[0] == '/';
		if (!absolute)
			break;
	}
	return call->syscall->leaves & WIRE_LEAVES_FILES && !absolute;
}

static unsigned leaves_of(const struct prog *prog)
{
	g_autoptr(GByteArray) wire = g_byte_array_new();
	struct wire_program header;

	prog_encode(prog, 0, wire);
	memcpy(&header, wire->data, sizeof(header));
	header.leaves &= ~WIRE_LEAVES_FILES;
	/* A new process undoes these in fewer lines than the executor's ways. */
	if (header.leaves & (WIRE_LEAVES_NETWORK | WIRE_LEAVES_PINS))
		header.leaves |= WIRE_LEAVES_PROCESS;
	for (size_t i = 0; i < prog->length; i++) {
		header.leaves |= prog->calls[i]->unprivileged ? WIRE_LEAVES_PROCESS : 0;
		header.leaves |= uses_folder(prog->calls[i]) ? WIRE_LEAVES_FILES : 0;
	}
	return header.leaves;
}

unsigned source_note_needs(const struct prog *prog, struct snippets *snippets)
{
	unsigned leaves = leaves_of(prog);

	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		for (const struct need *need = needs; need < needs + G_N_ELEMENTS(needs); need++)
			snippets->used[need->snippet] |=
				leaves & need->leaves ||
				matches_any(need->calls, call->syscall->call_name);
		snippets->used[SNIPPET_NETWORK] |= opens_network(call);
	}
	walk_prog(prog, note_standard_descriptor, snippets);
	return leaves;
}
