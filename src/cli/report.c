#include "base/failure.h"
#include "cli/common/output.h"
#include "cli/common/target.h"
#include "kernel/tree.h"
#include "kernel/vmlinux.h"
#include "report/formats/formats.h"
#include "report/mail/mail.h"
#include "repro/setup/guest_json.h"

#define FORMAT_ROW(name, needs_lines) { report_write_##name, needs_lines },
static const struct format {
	report_writer *write;
	bool needs_lines;
} formats[] = { REPORT_FORMATS(FORMAT_ROW) };

#define FORMAT_NAME(name, needs_lines) #name,
static const char *const format_names[] = { REPORT_FORMATS(FORMAT_NAME) "mail", NULL };

/* It is of one crash, and the others are of a campaign. */
#define FORMAT_MAIL ((int)G_N_ELEMENTS(formats))

/* The kernel that a campaign was measured on. Both are NULL if it has no coverage. */
typedef struct {
	char *path, *digest;
} Fuzzed;

static void fuzzed_clear(Fuzzed *fuzzed)
{
	g_free(fuzzed->path);
	g_free(fuzzed->digest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fuzzed, fuzzed_clear)

static void note_kernel(const struct store_binary *binary, void *data)
{
	Fuzzed *fuzzed = data;

	if (!binary->module && !fuzzed->path)
		*fuzzed = (Fuzzed){ g_strdup(binary->path), g_strdup(binary->digest) };
}

/*
 * Opening a kernel puts its vmlinux in the cache, where the writers find it. What the user names
 * must be right: a mistake would only show as missing source lines.
 */
static bool open_kernel(struct store *store, const char *path, const char *vmlinux,
			bool needs_lines, GError **err)
{
	g_autofree char *link = store_path(store, VMLINUX_LINK);
	g_auto(Fuzzed) fuzzed = { 0 };

	store_each_binary(store, note_kernel, &fuzzed);
	if (path || (vmlinux && fuzzed.path)) {
		g_autoptr(Kernel) kernel =
			kernel_open_with(path ?: fuzzed.path, vmlinux, command_say, err);

		if (!kernel)
			return false;
		if (vmlinux && fuzzed.digest && !g_str_equal(kernel->digest, fuzzed.digest))
			return fail(
				err, FAILURE_INPUT,
				"%s is not the kernel that was fuzzed; give that one with --kernel",
				kernel->given);
	}
	if (needs_lines && !vmlinux && fuzzed.path && g_file_test(link, G_FILE_TEST_EXISTS))
		kernel_free(kernel_open_with(path ?: fuzzed.path, link, command_say, NULL));
	return true;
}

static bool check_sources(char *const *sources, GError **err)
{
	for (; sources && *sources; sources++)
		if (!g_file_test(*sources, G_FILE_TEST_IS_DIR))
			return fail(err, FAILURE_INPUT, "--source: %s is not a folder", *sources);
	return true;
}

static bool write_campaign(const struct format *format, const char *folder, const char *vmlinux,
			   struct report_job job, GString *out, GError **err)
{
	g_autoptr(Store) store = job.store = store_open_to_read(folder, err);
	g_autoptr(Summary) summary = store ? store_summary(store, err) : NULL;

	if (!summary || !open_kernel(store, job.kernel, vmlinux,
				     format->needs_lines || store_has_patch(store), err))
		return false;
	store_summarise_calls(store, summary);
	job.summary = summary;
	return format->write(&job, out, err) && store_check(store, err);
}

static bool write_mail(const char *folder, const char *vmlinux, struct report_job job, GString *out,
		       GError **err)
{
	g_autoptr(GuestJson) setup = vmlinux ? guest_json_read(folder, NULL) : NULL;
	const char *path = job.kernel ?: setup ? setup->kernel : NULL;
	g_autoptr(Kernel) kernel = path ? kernel_open_with(path, vmlinux, command_say, err) : NULL;
	g_autofree char *tree = NULL;

	if (path && !kernel)
		return false;
	for (char *const *source = job.sources; source && *source && !tree; source++)
		tree = tree_of_folder(*source);
	if (!tree && job.kernel)
		tree = tree_of_kernel(kernel);
	return mail_write(&(struct mail_job){ folder, kernel, tree, job.warnings }, out, err);
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	const char *folder = "trapline.out", *output = NULL, *kernel = NULL, *vmlinux = NULL;
	g_auto(GStrv) sources = NULL;
	int format = 0;

	g_autofree char *choices = g_strjoinv(", ", (char **)format_names);
	const struct flag flags[] = {
		{ "format", 0, "NAME", choices, flag_choice, .place = &format,
		  .choices = format_names },
		{ "output", 'o', "FILE", "write there, and not to stdout", flag_text,
		  .place = &output },
		{ "kernel", 0, "KERNEL", "for source lines: the campaign's kernel, if it has moved",
		  flag_text, .place = &kernel },
		TARGET_VMLINUX_FLAG(vmlinux),
		{ "source", 0, "DIR",
		  "for html, lcov and mail: source of the kernel or a module, as built", flag_paths,
		  .place = &sources },
		{ 0 },
	};

	if (!flags_parse(command, flags, argc, argv, &folder, 0, 1, err) ||
	    !check_sources(sources, err))
		return EXIT_CLEAN;
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	const struct report_job job = { .kernel = kernel, sources, .warnings = warnings };
	if (format == FORMAT_MAIL
		    ? !write_mail(folder, vmlinux, job, text, err)
		    : !write_campaign(&formats[format], folder, vmlinux, job, text, err))
		return EXIT_USAGE;
	for (size_t i = 0; i < warnings->len; i++)
		command_say("%s", (const char *)warnings->pdata[i]);
	g_autoptr(Output) out = output_open(output, err);
	if (out)
		output_write(out, text, err);
	return EXIT_CLEAN;
}

const struct command command_report = {
	"report",
	"[DIR] [options]",
	"show a campaign's figures, crashes and coverage, even while it runs",
	"  trapline report trapline.out\n"
	"  trapline report trapline.out --format html -o campaign.html\n"
	"  trapline report trapline.out --format lcov -o lines.info && genhtml -o lines "
	"lines.info\n"
	"  trapline report trapline.out --format github    crashes and unreached lines of a patch\n"
	"  trapline report trapline.out --format functions | sort -k2nr | head\n"
	"  trapline report trapline.out --format pcs | addr2line -e vmlinux\n"
	"  trapline report trapline.out/crashes/NAME --format mail    a draft; it is not sent\n",
	run,
};
