#include "base/autoclose.h"
#include "base/failure.h"
#include "base/textfile.h"
#include "cli/common/target.h"
#include "crash/saved/saved.h"
#include "crash/symbolise.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_LOG (64 << 20)
#define MOST_REPORTS 1000
#define MOST_READ 100000 /* more than the largest log has room for, if they have stacks */

/* A rotated log would otherwise seem to hold no report. */
static const struct packer {
	const char *magic, *reader;
} packers[] = {
	{ "\x1f\x8b\x08", "zcat" },        { "\3757zXZ", "xzcat" },
	{ "\x28\xb5\x2f\xfd", "zstdcat" }, { "BZh", "bzcat" },
	{ "\x04\x22\x4d\x18", "lz4cat" },  { "PK\3\4", "unzip -p" },
	{ "\177ELF", "vmcore-dmesg" },     { "LPKSHHRH", "journalctl -k --file" },
};

static const char *name_of(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

static GString *read_log(const char *path, GError **err)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = name_of(path);
	autoclose int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	g_autoptr(GString) log = textfile_read_bytes(name, fd, LARGEST_LOG, err);

	if (!log)
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(packers); i++)
		if (g_str_has_prefix(log->str, packers[i].magic))
			return fail_null(err, FAILURE_INPUT,
					 "%s: not text; use `%s FILE | trapline triage -`", name,
					 packers[i].reader);
	return g_steal_pointer(&log);
}

/* Lines from another build would be wrong, and look right. */
static bool is_from(const struct report *report, const struct kernel *kernel)
{
	g_autofree char *release = g_strconcat(" ", kernel->release, " #", NULL);

	return strstr(report->text, release) || !strstr(report->text, " Comm: ");
}

static void add_lines(const GPtrArray *reports, const struct kernel *kernel,
		      const GPtrArray *modules)
{
	g_autoptr(Symboliser) symboliser = symboliser_new(kernel, modules);
	bool has_foreign = false;

	for (size_t i = 0; i < reports->len; i++) {
		struct report *report = reports->pdata[i];

		if (kernel && !is_from(report, kernel)) {
			has_foreign = true;
			continue;
		}
		g_autofree char *plain = report->text;

		report->text = symboliser_add_lines(symboliser, plain);
	}
	if (has_foreign)
		command_say("%s is Linux %s; reports from another kernel get no source lines",
			    kernel->path, kernel->release);
}

/* A flood of one report must not hide those that follow it. */
static void drop_repeats(GPtrArray *reports)
{
	g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
	unsigned kept = 0;

	for (size_t i = 0; i < reports->len && kept < MOST_REPORTS; i++) {
		struct report *report = reports->pdata[i];

		if (g_hash_table_contains(titles, report->title))
			continue;
		g_hash_table_add(titles, report->title);
		reports->pdata[i] = reports->pdata[kept];
		reports->pdata[kept++] = report;
	}
	command_say("the log holds more than %d reports; these are the first of %s", MOST_REPORTS,
		    kept < MOST_REPORTS ? "each title" : "as many titles");
	g_ptr_array_set_size(reports, kept);
}

static void print_text(const GPtrArray *reports)
{
	for (size_t i = 0; i < reports->len; i++) {
		const struct report *report = reports->pdata[i];

		printf("%s%s\n\n%s", i ? "\n" : "", report->title, report->text);
	}
	if (!reports->len)
		command_say("the log holds no report");
}

static void print_json(const GPtrArray *reports)
{
	json_auto_t *all = json_array();

	for (size_t i = 0; i < reports->len; i++) {
		const struct report *report = reports->pdata[i];

		json_array_append_new(all, json_pack("{ss ss ss}", "title", report->title, "kind",
						     report->kind, "report", report->text));
	}
	json_dumpf(all, stdout, JSON_INDENT(2));
	putchar('\n');
}

/* With no KERNEL and no --vmlinux, a NULL @kernel is no failure. */
static bool open_kernel(const char *path, const char *vmlinux, struct kernel **kernel, GError **err)
{
	if (path)
		return (*kernel = kernel_open_with(path, vmlinux, command_say, err));
	/* Titles need no kernel, so an unfinished build here is no reason to stop. */
	if (kernel_is_build_folder("."))
		*kernel = kernel_open_with(".", vmlinux, command_say, NULL);
	return *kernel || !vmlinux || (*kernel = kernel_open_vmlinux(vmlinux, err));
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(GStrv) module_names = NULL;
	const char *operands[2] = { NULL }, *vmlinux = NULL;
	bool json = false;
	const struct flag flags[] = {
		{ "module", 0, "FILE|NAME", "take source lines from it too; a NAME needs KERNEL",
		  flag_paths, .place = &module_names },
		TARGET_VMLINUX_FLAG(vmlinux),
		{ "json", 0, NULL, "print a list of title, kind and report", flag_switch,
		  .place = &json },
		{ 0 },
	};

	if (!flags_parse(command, flags, argc, argv, operands, 1, 2, err))
		return EXIT_CLEAN;
	g_autoptr(GString) log = read_log(operands[0], err);
	g_autoptr(Kernel) kernel = NULL;

	if (!log || !open_kernel(operands[1], vmlinux, &kernel, err))
		return EXIT_USAGE;
	const char *const *names = (const char *const *)module_names;
	g_autoptr(GPtrArray) modules = kernel && kernel->image ? module_resolve(kernel, names, err)
							       : module_read_files(names, err);
	if (!modules)
		return EXIT_USAGE;

	g_autoptr(GPtrArray) reports = report_find_all(log->str, log->len, MOST_READ);
	if (!reports->len && !saved_log_check(log, err)) {
		g_prefix_error(err, "%s: ", name_of(operands[0]));
		return EXIT_USAGE;
	}
	if (reports->len > MOST_REPORTS)
		drop_repeats(reports);
	add_lines(reports, kernel, modules);
	(json ? print_json : print_text)(reports);
	return reports->len ? EXIT_FOUND : EXIT_CLEAN;
}

const struct command command_triage = {
	"triage",
	"CONSOLE_LOG [KERNEL] [options]",
	"find and title the kernel's reports in a log of up to 64 MiB",
	"  trapline triage console.log\n"
	"  trapline triage console.log ~/linux --module driver.ko    add source lines\n"
	"  journalctl -k | trapline triage - --json\n",
	run,
};
