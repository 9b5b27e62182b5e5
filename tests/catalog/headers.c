/*
 * Every struct in catalog/ called NAME or NAME__VARIANT must lie in memory as `struct NAME` does
 * in the headers that its file includes, for each entry. One that is not meant to needs a row in
 * exceptions[], under either name or a glob.
 */
#include "fixture.h"
#include "twin.h"

#include <glob.h>
#include <linux/version.h>
#include <string.h>

#define BPF_PART(member) "__typeof__(((union bpf_attr *)0)->" #member ")"

static const struct exception {
	const char *name;
	const char *c_type; /* NULL if it has no twin */
	unsigned since;     /* the first kernel whose headers have the twin */
	bool is_start;      /* the kernel takes zeros for the rest of the twin */
	bool is_64_only;    /* it is not compared with -m32 */
} exceptions[] = {
	{ "cachestat_range", "struct cachestat_range", .since = KERNEL_VERSION(6, 5, 0) },
	{ "epoll_params", "struct epoll_params", .since = KERNEL_VERSION(6, 9, 0) },
	{ "futex_waitv", "struct futex_waitv", .since = KERNEL_VERSION(5, 16, 0) },
	{ "pm_scan_arg", "struct pm_scan_arg", .since = KERNEL_VERSION(6, 7, 0) },
	{ "landlock_net_port_attr", "struct landlock_net_port_attr",
	  .since = KERNEL_VERSION(6, 7, 0) },
	{ "mnt_id_req", "struct mnt_id_req", .since = KERNEL_VERSION(6, 8, 0), .is_start = true },
	{ "tcp_ao_add", "struct tcp_ao_add", .since = KERNEL_VERSION(6, 7, 0) },
	{ "tcp_ao_del", "struct tcp_ao_del", .since = KERNEL_VERSION(6, 7, 0) },
	{ "tcp_ao_getsockopt", "struct tcp_ao_getsockopt", .since = KERNEL_VERSION(6, 7, 0) },
	{ "tcp_ao_info_opt", "struct tcp_ao_info_opt", .since = KERNEL_VERSION(6, 7, 0) },
	{ "tcp_ao_repair", "struct tcp_ao_repair", .since = KERNEL_VERSION(6, 7, 0) },

	/* Under -a 32 these keep a padding that stored programs spell out, or have an older form.
	 */
	{ "ipc64_perm", "struct ipc64_perm", .is_64_only = true },
	{ "msqid64_ds", "struct msqid64_ds", .is_64_only = true },
	{ "siginfo", "struct siginfo", .is_64_only = true },
	{ "sigaction", "struct sigaction", .is_64_only = true },

	/* What each command of bpf() takes. */
	{ "bpf_attr", "union bpf_attr", .is_start = true },
	{ "bpf_batch", BPF_PART(batch), .is_start = true },
	{ "bpf_binding", BPF_PART(prog_bind_map), .is_start = true },
	{ "bpf_info", BPF_PART(info), .is_start = true },
	{ "bpf_link", BPF_PART(link_create), .is_start = true },
	{ "bpf_link_update", BPF_PART(link_update), .is_start = true },
	{ "bpf_test", BPF_PART(test), .is_start = true },
	{ "bpf_tracepoint", BPF_PART(raw_tracepoint), .is_start = true },
	{ "perf_event_attr", "struct perf_event_attr", .is_start = true },

	/* Messages, rules and packets of netfilter and traffic control. */
	{ .name = "conntrack_*" },
	{ .name = "ebtables_*" },
	{ .name = "flow_*" },
	{ .name = "helper_*" },
	{ .name = "ipset_*" },
	{ .name = "nfacct_*" },
	{ .name = "nflog_*" },
	{ .name = "nfqueue_*" },
	{ .name = "nft_*" },
	{ .name = "tca_*" },
	{ .name = "wifi_*" },
	{ .name = "xtables_*" },
	/* What a played USB device sends, and the tables of its pseudo-calls. */
	{ .name = "usbd_*" },

	/* Arrays and wrappers. */
	{ .name = "aio_context_slot" },
	{ .name = "attribute" },
	{ .name = "control_message" },
	{ .name = "*disk_image" },
	{ .name = "disk_change" },
	{ .name = "disk_option*" },
	{ .name = "disk_step" },
	{ .name = "ebpf" },
	{ .name = "filter_program" },
	{ .name = "link" },
	{ .name = "pipe_ends" },
	{ .name = "ring" },
	{ .name = "socket_pair" },
	{ .name = "stored_address" },
	{ .name = "type_blob" },
	{ .name = "ubi_rename" },
	{ .name = "wide_descriptor" },
	{ .name = "words" },
	{ .name = "zeros" },

	/* Formats that UAPI has no struct for. */
	{ .name = "abstract_name" },
	{ .name = "access_list" },
	{ .name = "address" },
	{ .name = "bt_*" },
	{ .name = "chunk" },
	{ .name = "datagram" },
	{ .name = "discovery" },
	{ .name = "escape" },
	{ .name = "ethtool_request" },
	{ .name = "extension" },
	{ .name = "family_answer" },
	{ .name = "frame" },
	{ .name = "icmp4" },
	{ .name = "icmp6" },
	{ .name = "icmp_error" },
	{ .name = "igmp_sources" },
	{ .name = "image" },
	{ .name = "ip4_alert_option" },
	{ .name = "ip4_packet" },
	{ .name = "ip4_route_option" },
	{ .name = "ip4_timestamp_option" },
	{ .name = "ip6_address" },
	{ .name = "ip6_option" },
	{ .name = "ip6_packet" },
	{ .name = "ip6_segments" },
	{ .name = "ipv4_header" },
	{ .name = "ipv4_packet" },
	{ .name = "ipv6_packet" },
	{ .name = "landlock_rights" },
	{ .name = "lone_segment" },
	{ .name = "lsm_context" },
	{ .name = "ping_request" },
	{ .name = "quoted_segment" },
	{ .name = "relay" },
	{ .name = "request" },
	{ .name = "sent_frame" },
	{ .name = "sized_option" },
	{ .name = "sized_signal_set" },
	{ .name = "tap_frame" },
	{ .name = "tap_ip4" },
	{ .name = "tap_ip6" },
	{ .name = "tcp_header" },
	{ .name = "tcp_other_option" },
	{ .name = "tcp_segment" },
	{ .name = "text_selection" },
	{ .name = "tmpfs_handle" },
	{ .name = "tmpfs_handle_request" },

	/* The header of XFS is not in UAPI, nor are those of VMCI. */
	{ .name = "vmci_*" },
	{ .name = "xfs_*" },
};

/* The length of NAME in NAME__VARIANT. */
static size_t stem_length(const char *name)
{
	const char *variant = strstr(name + 1, "__");

	return variant ? (size_t)(variant - name) : strlen(name);
}

static bool answers_to(const char *name, const char *row)
{
	return g_pattern_match_simple(row, name) ||
	       (strlen(row) == stem_length(name) && g_str_has_prefix(name, row));
}

static const struct exception *find_exception(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++)
		if (answers_to(name, exceptions[i].name))
			return &exceptions[i];
	return NULL;
}

static void collect(GHashTable *seen, const struct type *type)
{
	if (!g_hash_table_add(seen, (void *)type))
		return;
	if (type->kind == TYPE_PTR)
		collect(seen, type->ptr.to);
	if (type->kind == TYPE_ARRAY)
		collect(seen, type->element);
	if (type->kind == TYPE_STRUCT || type->kind == TYPE_UNION)
		for (size_t i = 0; i < type->record.count; i++)
			collect(seen, type->record.fields[i].type);
}

/* For each entry, the types that calls use: the only way to find the instances of a template. */
static struct view {
	enum arch arch;
	struct catalog *catalog;
	GHashTable *types;
} views[] = { { .arch = ARCH_64 }, { .arch = ARCH_32 } };

static void load_view(struct view *view)
{
	g_autoptr(GError) err = NULL;
	const struct catalog *catalog = view->catalog =
		catalog_load_for(view->arch, true, NULL, &err);

	g_assert_no_error(err);
	view->types = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *call = catalog_syscall(catalog, i);

		for (size_t arg = 0; arg < call->arg_count; arg++)
			collect(view->types, call->args[arg].type);
	}
}

/* What the first group of @pattern matches, on each line of @text. */
static GPtrArray *find_all(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);

	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		g_ptr_array_add(found, g_match_info_fetch(match, 1));
	return found;
}

/* The caller frees the result, which is NULL if there is nothing to compare with. */
static char *c_type_of(const char *name)
{
	const struct exception *exception = find_exception(name);

	if (!exception)
		return g_strdup_printf("struct %.*s", (int)stem_length(name), name);
	if (exception->since > LINUX_VERSION_CODE) {
		g_test_message("%s is not checked: this system's headers are too old", name);
		return NULL;
	}
	return g_strdup(exception->c_type);
}

/* Returns whether there are any. */
static bool assert_instances(GString *source, const struct view *view, const char *name)
{
	const struct exception *exception = find_exception(name);
	g_autofree char *c_type = c_type_of(name);
	GHashTableIter iter;
	void *key;
	bool used = false;

	for (g_hash_table_iter_init(&iter, view->types);
	     g_hash_table_iter_next(&iter, &key, NULL);) {
		const struct type *type = key;

		if (type->kind != TYPE_STRUCT || strcmp(type->name, name) != 0)
			continue;
		used = true;
		if (c_type && !(exception && exception->is_64_only && view->arch == ARCH_32))
			twin_assert(source, type, c_type, exception && exception->is_start);
	}
	return used;
}

static void compare(const struct view *view, const GPtrArray *headers, const GPtrArray *names,
		    GHashTable *used)
{
	g_autoptr(GString) source = g_string_new(NULL);

	for (size_t i = 0; i < headers->len; i++)
		g_string_append_printf(source, "#include %s\n", (char *)headers->pdata[i]);
	for (size_t i = 0; i < names->len; i++)
		if (assert_instances(source, view, names->pdata[i]))
			g_hash_table_add(used, names->pdata[i]);

	g_autofree char *complaints = twin_compile(source->str, view->arch);
	if (complaints) {
		g_printerr("%s%s", view->arch == ARCH_32 ? "With -m32:\n" : "", complaints);
		g_test_fail_printf(
			"a struct differs from its C twin, or needs a row in exceptions[]");
	}
}

static void test_file(const void *path)
{
	g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
	g_autofree char *text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	g_autoptr(GPtrArray) headers = find_all("^include (<.+>)", text);
	g_autoptr(GPtrArray) names = find_all("^(?:type )?([\\w$]+)[^#\\n]*\\{$", text);

	for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
		compare(&views[i], headers, names, used);
	for (size_t i = 0; i < names->len; i++)
		if (!g_hash_table_contains(used, names->pdata[i]))
			g_test_fail_printf("no call uses %s", (char *)names->pdata[i]);
}

static gboolean needs_exception(void *key, void *value G_GNUC_UNUSED, void *exception)
{
	const struct type *type = key;

	return type->kind == TYPE_STRUCT && type->name && find_exception(type->name) == exception;
}

static void test_exceptions_are_needed(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++)
		if (!g_hash_table_find(views[0].types, needs_exception, (void *)&exceptions[i]))
			g_test_fail_printf("no struct needs the row %s", exceptions[i].name);
}

/* These show that the comparison can fail. `struct pollfd` is an int and two shorts. */
static const struct mistake {
	const char *name, *fields;
	const char *complaint; /* NULL if it is right */
} mistakes[] = {
	{ "none", "fd int32\nevents int16\nrevents int16", NULL },
	{ "swapped", "fd int32\nrevents int16\nevents int16", "offset of pollfd.events" },
	{ "narrow", "fd int32\nevents int8\nrevents int16", "size of pollfd.events" },
	{ "long", "fd int32\nevents int16\nrevents int16\npad int32", "size of pollfd:" },
	{ "misnamed", "fd int32\nevents int16\nanswer int16", "answer" },
	{ "early-payload", "fd int32\npayload array[int8]", "size of pollfd:" },
};

static void test_mistake(const void *data)
{
	const struct mistake *mistake = data;
	g_autofree char *text =
		g_strdup_printf("poll(fds ptr[in, pollfd])\npollfd {\n%s\n}\n", mistake->fields);
	const struct catalog_source sources[] = {
		{ "poll.txt", text },
		{ "poll.txt.const", "arches = amd64\n__NR_poll = 7\n" },
	};
	g_autoptr(GError) err = NULL;
	g_autoptr(Catalog) catalog = catalog_compile(sources, G_N_ELEMENTS(sources), &err);
	g_autoptr(GString) source = g_string_new("#include <poll.h>\n");

	g_assert_no_error(err);
	twin_assert(source, catalog_find_type(catalog, "pollfd"), "struct pollfd", false);

	g_autofree char *complaints = twin_compile(source->str, ARCH_64);
	if (mistake->complaint)
		g_assert_true(complaints && strstr(complaints, mistake->complaint));
	else
		g_assert_cmpstr(complaints, ==, NULL);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	glob_t files;

	g_assert_cmpint(glob(CATALOG_FOLDER "/*/*.txt", 0, NULL, &files), ==, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
		load_view(&views[i]);
	for (char **path = files.gl_pathv; *path; path++) {
		g_autofree char *name = g_strconcat("/headers/file", strrchr(*path, '/'), NULL);

		g_test_add_data_func_full(name, g_strdup(*path), test_file, g_free);
	}
	globfree(&files);
	fixture_add_rows("/headers/mistake/", mistakes, test_mistake);
	g_test_add_func("/headers/exceptions-are-needed", test_exceptions_are_needed);
	return g_test_run();
}
