#include "vm/transport/agent.h"

#include "base/failure.h"
#include "base/text/printable.h"
#include "kernel/modules/majors.h"
#include "kernel/modules/parameters.h"

#include <string.h>

#define LARGEST_FILE (64 << 20)
#define LAST_WORDS_US 20000
#define CONSULT_POLL_US 2000

static const struct refusal {
	int error;
	const char *advice;
} refusals[] = {
	{ ENOSYS, "the kernel needs CONFIG_MODULES=y" },
	{ ENOEXEC, "rebuild it against this kernel's headers" },
	{ EINVAL, "rebuild it against this kernel's headers, or check its init function" },
	{ ENOENT, "give the module that exports what it needs with --module too" },
	{ EKEYREJECTED, "sign it, or turn off CONFIG_MODULE_SIG_FORCE" },
	{ ENODEV, "it found no device; add an emulated one with --qemu-args" },
};

struct request {
	enum wire_request kind;
	const void *data;
	size_t length;
	const char *during;
};

/* Returns the number that the answer will have. */
static uint32_t post(struct wire_mailbox *mailbox, struct request request)
{
	uint32_t number = wire_load(&mailbox->answered) + 1;

	mailbox->request = request.kind;
	mailbox->length = request.length;
	if (request.length)
		memcpy(mailbox->data, request.data, request.length);
	wire_store(&mailbox->asked, number);
	return number;
}

static bool ask(struct instance *instance, struct request request, int64_t *answer, GError **err)
{
	struct wire_mailbox *mailbox = &instance->shared->mailbox;

	if (!instance_await(instance, &mailbox->answered, post(mailbox, request),
			    request.during ? request.during : "after its boot", err))
		return false;
	*answer = wire_load(&mailbox->answer);
	return true;
}

bool agent_features(struct instance *instance, unsigned *features, GError **err)
{
	int64_t answer;

	if (!ask(instance, (struct request){ .kind = WIRE_FEATURES }, &answer, err))
		return false;
	*features = MAX(answer, 0);
	return true;
}

static char *read_all(struct instance *instance, enum wire_request opening, const char *path,
		      const char *enough, GError **err)
{
	const struct wire_mailbox *mailbox = &instance->shared->mailbox;
	g_autoptr(GString) text = g_string_new(NULL);
	int64_t got;

	if (!ask(instance, (struct request){ opening, path, strlen(path) + 1, NULL }, &got, err))
		return NULL;
	while (got >= 0 && text->len < LARGEST_FILE && !(enough && strstr(text->str, enough))) {
		if (!ask(instance, (struct request){ .kind = WIRE_READ }, &got, err))
			return NULL;
		if (got <= 0 || got > WIRE_MAILBOX_SIZE)
			break;
		g_string_append_len(text, (const char *)mailbox->data, got);
	}
	return g_string_free(g_steal_pointer(&text), false);
}

char *agent_read_file(struct instance *instance, const char *path, const char *enough, GError **err)
{
	return read_all(instance, WIRE_OPEN, path, enough, err);
}

char *agent_list_folder(struct instance *instance, const char *folder, GError **err)
{
	return strlen(folder) < PATH_MAX ? read_all(instance, WIRE_LIST, folder, NULL, err)
					 : g_strdup("");
}

/* What the kernel said tells more than its errno, which is the same for many causes. */
static char *advice_for(const struct module *module, int error, const char *said)
{
	g_autofree char *release = module_release(module);

	if (strstr(said, " for parameter `"))
		return g_strdup("it rejects the value of a parameter; correct that in --append");
	if (strstr(said, "disagrees about version of symbol") || strstr(said, "no symbol version"))
		return g_strdup_printf(
			"it was built for kernel %s, and by its modversions, what it "
			"uses differs in this build; rebuild it against this "
			"kernel's headers",
			release);
	if (strstr(said, "version magic"))
		return g_strdup_printf(
			"it was built for kernel %s, with options that this one does "
			"not share; rebuild it against this kernel's headers",
			release);
	for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
		if (refusals[i].error == error)
			return g_strdup(refusals[i].advice);
	return g_strdup("check its init function");
}

static bool refused(struct instance *instance, const struct module *module, const char *parameters,
		    int error, size_t console_before, GError **err)
{
	const GString *output = qemu_output(instance->qemu);

	qemu_poll(instance->qemu, LAST_WORDS_US);
	size_t from = MIN(console_before, output->len);
	g_autofree char *said = printable_new(output->str + from, MIN(output->len - from, 2000));
	g_autofree char *advice = advice_for(module, error, said);
	/* An optional module may find no hardware, but its parameters must be right. */
	if (module->is_optional && error != EINVAL && !strstr(said, " for parameter `"))
		return true;
	return fail(err, FAILURE_INPUT, "%s will not load%s%s: %s; %s%s%s", module->path,
		    *parameters ? " with " : "", parameters, g_strerror(error), advice,
		    *said ? ". The kernel said:\n" : "", g_strchomp(said));
}

static bool send_bytes(struct instance *instance, GBytes *bytes, const char *during,
		       int64_t *answer, GError **err)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);

	if (!ask(instance, (struct request){ WIRE_CREATE, NULL, 0, during }, answer, err))
		return false;
	for (size_t at = 0; at < size && *answer >= 0; at += WIRE_MAILBOX_SIZE) {
		struct request write = { WIRE_WRITE, data + at, MIN(size - at, WIRE_MAILBOX_SIZE),
					 during };

		if (!ask(instance, write, answer, err))
			return false;
	}
	return true;
}

static bool keep_module(struct instance *instance, const char *name, const char *parameters,
			const char *during, GError **err)
{
	g_autoptr(GString) data = g_string_new(name);

	g_string_append(g_string_append_c(data, '\0'), parameters);
	return ask(instance,
		   (struct request){ WIRE_KEEP_MODULE, data->str,
				     MIN(data->len + 1, WIRE_MAILBOX_SIZE), during },
		   &(int64_t){ 0 }, err);
}

static bool load_module(struct instance *instance, const struct module *module, GError **err)
{
	g_autofree char *during = g_strdup_printf("while it loaded %s", module->path);
	g_autofree char *command_line = agent_read_file(instance, "/proc/cmdline", "\n", err);
	size_t console_before = qemu_output(instance->qemu)->len;
	int64_t answer;

	if (!command_line || !send_bytes(instance, module->bytes, during, &answer, err))
		return false;
	/* The kernel itself gives its arguments only to the modules that are built in. */
	g_autofree char *parameters = parameters_of(command_line, module->name);
	struct request load = { WIRE_LOAD_MODULE, parameters,
				MIN(strlen(parameters) + 1, WIRE_MAILBOX_SIZE), during };
	if (answer >= 0 && !module->is_optional &&
	    !keep_module(instance, module->name, parameters, during, err))
		return false;
	if (answer >= 0 && !ask(instance, load, &answer, err))
		return false;
	return answer >= 0 || (module->is_optional && !*parameters) ||
	       refused(instance, module, parameters, -MAX(answer, -4095), console_before, err);
}

bool agent_load_module(struct instance *instance, const struct module *module, GError **err)
{
	if (module->is_optional || !majors_need_nodes(module))
		return load_module(instance, module, err);

	g_autofree char *before = agent_read_file(instance, "/proc/devices", NULL, err);
	g_autofree char *after = before && load_module(instance, module, err)
					 ? agent_read_file(instance, "/proc/devices", NULL, err)
					 : NULL;
	if (!after)
		return false;

	g_autoptr(GArray) majors = majors_added(before, after);
	for (size_t i = 0; i < majors->len; i++) {
		const struct major *major = &g_array_index(majors, struct major, i);
		struct wire_node node = { .major = major->number };

		g_snprintf(node.path, sizeof(node.path), "/dev/%s", major->name);
		if (!ask(instance, (struct request){ WIRE_MAKE_NODE, &node, sizeof(node), NULL },
			 &(int64_t){ 0 }, err))
			return false;
	}
	return true;
}

bool agent_prepare(struct instance *instance, GError **err)
{
	int64_t answer;

	return ask(instance, (struct request){ .kind = WIRE_PREPARE }, &answer, err);
}

bool agent_send_file(struct instance *instance, GBytes *bytes, GError **err)
{
	int64_t answer;

	return send_bytes(instance, bytes, NULL, &answer, err) &&
	       (answer >= 0 || fail(err, FAILURE_CANNOT_RUN, "the guest cannot store a file: %s",
				    g_strerror(-MAX(answer, -4095))));
}

bool agent_attach(struct instance *instance, GBytes *probe, uint32_t *step, int *error,
		  GError **err)
{
	const struct wire_probe *theirs = (const void *)instance->shared->mailbox.data;
	struct request request = { WIRE_ATTACH, g_bytes_get_data(probe, NULL),
				   g_bytes_get_size(probe), "while it attached the probe" };
	int64_t answer;

	g_assert(request.length <= WIRE_MAILBOX_SIZE);
	if (!ask(instance, request, &answer, err))
		return false;
	*step = wire_load(&theirs->step);
	*error = -CLAMP(answer, -4095, 0);
	return true;
}

bool agent_start_workers(struct instance *instance, const struct wire_start *start, GError **err)
{
	post(&instance->shared->mailbox,
	     (struct request){ WIRE_START, start, sizeof(*start), NULL });
	return instance_await(instance, &instance->shared->agent_started, 1, "after its boot", err);
}

bool agent_consult(struct instance *instance, enum wire_request kind, int64_t us, char **text)
{
	struct wire_mailbox *mailbox = &instance->shared->mailbox;
	uint32_t number = post(mailbox, (struct request){ .kind = kind });
	int64_t deadline = instance_now(instance) + us;

	while (wire_load(&mailbox->answered) != number) {
		if (instance_now(instance) > deadline || g_atomic_int_get(instance->stop) ||
		    !qemu_poll(instance->qemu, 0))
			return false;
		g_usleep(CONSULT_POLL_US);
	}
	int64_t length = wire_load(&mailbox->answer);
	if (length >= 0 && length <= WIRE_MAILBOX_SIZE) {
		g_autofree char *copy = g_strndup((const char *)mailbox->data, length);

		*text = printable_new(copy, strlen(copy));
	}
	return true;
}
