#include "report/mail/mail.h"

#include "arch/arch.h"
#include "base/text/plural.h"
#include "base/text/printable.h"
#include "base/textfile.h"
#include "base/tool.h"
#include "crash/folder/folder.h"
#include "crash/symbolise.h"
#include "kernel/tree.h"
#include "report/mail/stack.h"
#include "repro/setup/attachments.h"
#include "vm/options/table.h"

#include <string.h>

#define LARGEST_FILE (16 << 20)
#define ADDRESS "^[\\w.+=%-]+@[\\w.-]+$"

#define warn(job, ...) g_ptr_array_add((job)->warnings, g_strdup_printf(__VA_ARGS__))

/* Or NULL. */
static char *read_file(const struct mail_job *job, const char *name)
{
	g_autofree char *path = g_build_filename(job->folder, name, NULL);
	g_autoptr(GError) cause = NULL;
	g_autofree char *text = textfile_read(path, LARGEST_FILE, &cause);

	if (cause && crash_folder_has(job->folder, name))
		warn(job, "the draft lacks a file: %s", cause->message);
	return text ? printable_new(text, strlen(text)) : NULL;
}

/* @roles are the script's options that leave out the other kind of recipient. */
static void add_recipients(const struct mail_job *job, const char *tree, const char *file,
			   const char *header, const char *const roles[2], GString *out)
{
	const char *const argv[] = { "perl",    "scripts/get_maintainer.pl",
				     "--nogit", "--nogit-fallback",
				     "--no-n",  "--no-rolestats",
				     roles[0],  roles[1],
				     "-f",      file,
				     NULL };
	g_autoptr(GError) cause = NULL;
	g_autofree char *found = tool_run(tree, argv, &cause);
	g_auto(GStrv) lines = g_strsplit(found ?: "", "\n", -1);
	const char *before = header;

	if (cause)
		warn(job, "get_maintainer.pl gave no answer: %s", cause->message);
	for (char **line = lines; *line; line++) {
		if (!g_regex_match_simple(ADDRESS, *line, G_REGEX_RAW, 0))
			continue;
		g_string_append_printf(out, "%s%s", before, *line);
		before = ",\n\t";
	}
	g_string_append(out, before == header ? "" : "\n");
}

static void write_recipients(const struct mail_job *job, const char *tree, const char *file,
			     GString *out)
{
	g_autofree char *path = tree && file ? g_build_filename(tree, file, NULL) : NULL;

	if (!tree) {
		warn(job, "the draft has no recipient; give the kernel's tree with --source");
	} else if (!file) {
		warn(job, "the draft has no recipient, since the stack has no source lines; give "
			  "the kernel's debug information with --kernel and --vmlinux");
	} else if (*file == '-' || strstr(file, "..") ||
		   !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
		warn(job, "the draft has no recipient, since %s is not in the kernel's tree", file);
	} else {
		add_recipients(job, tree, file, "To: ", (const char *[]){ "--nol", "--nor" }, out);
		add_recipients(job, tree, file, "Cc: ", (const char *[]){ "--nom", "--r" }, out);
	}
}

static void add_field(GString *out, const char *name, const char *value)
{
	g_autofree char *line = value && *value ? printable_line(value) : NULL;

	if (line)
		g_string_append_printf(out, "  %-11s %s\n", name, g_strchomp(line));
}

static void write_setup(const struct guest_json *setup, const struct guest_options *options,
			GString *out)
{
	g_autofree char *arguments = guest_options_chosen_arguments(options);
	g_autoptr(GString) modules = g_string_new(NULL);
	g_autofree char *machine =
		g_strdup_printf("%s under QEMU, %u processor%s, %u MiB", arch_info.name,
				options->cpus, plural(options->cpus), options->memory_mib);

	for (char **module = setup->modules; *module; module++) {
		g_autofree char *name = module_name_of_file(*module);

		g_string_append_printf(modules, "%s ", name);
	}
	g_string_append(out, "\nFuzzing with trapline found this bug.\n\n");
	add_field(out, "Kernel:", setup->release);
	add_field(out, "Commit:", setup->commit);
	add_field(out, "Machine:", machine);
	add_field(out, "Arguments:", arguments);
	add_field(out, "Modules:", modules->str);
}

static void add_section(GString *out, const char *heading, const char *text)
{
	if (text)
		g_string_append_printf(out, "\n%s\n\n%s%s", heading, text,
				       g_str_has_suffix(text, "\n") ? "" : "\n");
}

/* repro.log starts with how often each form crashed, and what else shows the bug. */
static void write_reproducer(const struct mail_job *job, GString *out)
{
	g_autofree char *source = read_file(job, CRASH_FILE_REPRO_C);
	g_autofree char *log = read_file(job, CRASH_FILE_REPRO_LOG);
	char *trials = log ? strstr(log, CRASH_LOG_TRIALS) : NULL;

	if (trials)
		*trials = '\0';
	if (crash_folder_came_at_load(job->folder)) {
		g_string_append(out, "\nIt happens as the module loads.\n");
	} else if (!source) {
		g_string_append(out, "\nThere is no reproducer.\n");
		warn(job, "the crash has no reproducer yet");
	} else {
		add_section(out,
			    "Runs in clean guests (repro.prog is the same calls, run by trapline):",
			    log);
		add_section(out, "The reproducer, repro.c:", source);
	}
}

static char *read_stack(const struct mail_job *job, char *const *module_paths)
{
	g_autofree char *report = read_file(job, CRASH_FILE_REPORT);
	g_autoptr(GPtrArray) modules =
		job->kernel ? module_resolve(job->kernel, (const char *const *)module_paths, NULL)
			    : NULL;
	g_autofree char *with_lines =
		modules ? symbolise_report(report ?: "", job->kernel, modules) : NULL;

	return mail_stack_rewrite(with_lines ?: report ?: "");
}

bool mail_write(const struct mail_job *job, GString *out, GError **err)
{
	struct guest_options options = guest_options_default();
	g_auto(GStrv) modules = NULL, catalog = NULL;
	g_autoptr(GuestJson) setup =
		attachments_restore(job->folder, &options, &modules, &catalog, err);
	g_autofree char *title = setup ? crash_folder_read_title(job->folder, err) : NULL;

	if (title) {
		g_autofree char *stack = read_stack(job, modules);
		g_autofree char *file = mail_stack_find_file(stack, title);
		g_autofree char *subject = g_str_to_ascii(title, "C");
		g_autofree char *config =
			read_file(job, CRASH_FILE_CONFIG)
				?: g_strdup(job->kernel ? job->kernel->config : NULL);
		const bool has_tree = setup->tree && tree_is_remembered(setup->tree);

		write_recipients(job, job->tree ?: has_tree ? setup->tree : NULL, file, out);
		g_string_append_printf(out,
				       "Subject: [BUG] %s\nMIME-Version: 1.0\n"
				       "Content-Type: text/plain; charset=UTF-8\n"
				       "Content-Transfer-Encoding: 8bit\n",
				       subject);
		write_setup(setup, &options, out);
		add_section(out, "The report:", stack);
		write_reproducer(job, out);
		add_section(out, "The kernel's configuration:", config);
		if (!config)
			warn(job, "the folder has no configuration; add the kernel's .config");
	}
	guest_options_clear(&options);
	return title;
}
