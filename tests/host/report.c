#include "crash/report.h"

#include "base/rng.h"

#include <string.h>

#define TRACE(frames) "Call Trace:\n <TASK>\n" frames " </TASK>\n"
#define AT(function) " " function "+0x1/0x9\n"
#define RIP(function) "RIP: 0010:" function "+0x1/0x9\n"
#define CALL AT("do_syscall_64")
#define WARN(function) "WARNING: CPU: 0 PID: 1 at a.c:1" AT(function) RIP(function) TRACE(CALL)
#define PANIC "Kernel panic - not syncing: "
#define NMI PANIC "NMI: Not continuing\nCall Trace:\n <NMI>\n" AT("nmi_panic") AT("exc_nmi")
#define STOPPED "trapline: the kernel stopped answering\n"
#define UNKILLABLE "trapline: a worker cannot be killed\n"
#define TEN(text) text text text text text text text text text text

/* clang-format off */
static const struct log_case {
	const char *name, *log;
	const char *titles; /* of all its reports, with | between them */
	const char *kept, *dropped; /* in the first one's text, and not in it */
} cases[] = {
	{ "compiler-suffix", "Oops: divide error: 0000 [#1]\r\nRIP: 0010:f.isra.0+0x1/0x9 [m]\r\n",
	  .titles = "divide error in f" },
	{ "caller-id", "[    1.000000][  T12] " PANIC "x\n", .titles = "panic" },
	{ "new-warning", "WARNING: mm/a.c:7 at f+0x1/0x9, CPU#1: init/9\n" RIP("f") TRACE(CALL),
	  .titles = "WARNING in f" },
	{ "cut-off", "WARNING: CPU: 0 PID: 1 at a.c:1 f.cold+0x1/0x9\n", .titles = "WARNING in f" },
	{ "message", "before\n------------[ cut here ]------------\nwhy\n" WARN("f") "after\n",
	  "WARNING in f", "why\nWARNING", "after" },
	{ "two", WARN("f") WARN("g"), "WARNING in f|WARNING in g", .dropped = "g+" },
	{ "panic-on-warn", WARN("f") PANIC "kernel: panic_on_warn set ...\n" TRACE(AT("g")),
	  "WARNING in f", .dropped = "panic" },
	{ "only-the-panic", PANIC "Fatal exception\n", .titles = "panic" },
	{ "other-panic", WARN("f") PANIC "x\n" TRACE(AT("g")),
	  .titles = "WARNING in f|panic in g" },
	{ "next-boot", "list_del corruption\nLinux version 6.1\n" WARN("f"),
	  .titles = "list corruption|WARNING in f" },
	{ "fortify-twice", "memcpy: detected buffer overflow: 9\n" WARN("f")
	  "kernel BUG at lib/string_helpers.c:1!\nOops: invalid opcode: 0000 [#1]\n" TRACE(AT("f")),
	  .titles = "detected buffer overflow in f" },
	{ "two-tasks",
	  "[1.0][ T1] BUG: scheduling while atomic: a/1\n[1.0][ T2] kernel BUG at a:1!\n"
	  "[1.0][ T1] Call Trace:\n[1.0][ T2] Call Trace:\n[1.0][ T2] " AT("g") "[1.0][ T1] "
	  AT("f"), "BUG: scheduling while atomic in f|BUG in g", .dropped = "g+" },
	{ "no-end-mark", "BUG: spinlock bad magic on CPU#0\nCall Trace:\n" AT("f") TEN("a\nb\nc\n"),
	  "BUG: spinlock bad magic in f", .dropped = "a\n" },
	{ "old-slab",
	  "BUG dentry (Not tainted): Poison overwritten\nINFO: Freed in kvfree+0x1/0x9\n"
	  AT("f") TEN(TEN("Object 0000: 6b\nPadding 0000: 5a\n")) TRACE(AT("g")),
	  "slab corruption: Poison overwritten in f", .kept = "g+" },
	{ "both-redzones", "[Left Redzone overwritten] 0x1\n[Right Redzone overwritten] 0x2\n"
	  "BUG a (Not tainted): Object corrupt\n" TRACE(AT("kfree") AT("f")),
	  .titles = "slab corruption: Redzone overwritten in f" },
	{ "recursion", "BUG: TASK stack guard page was hit\n" RIP("leaf") TRACE(TEN(AT("g")
	  AT("f"))), .titles = "stack guard page was hit in f" },
	{ "only-helpers", "kernel BUG at a:1!\n" RIP("kfree") TRACE(AT("rcu_do_batch")
	  AT("kthread")), .titles = "BUG in kfree" },
	{ "below-the-timer",
	  "rcu: INFO: rcu_sched self-detected stall on CPU\nCall Trace:\n <IRQ>\n"
	  AT("rcu_dump_cpu_stacks") AT("update_process_times") AT("hrtimer_interrupt") " </IRQ>\n"
	  RIP("_raw_spin_lock") AT("f"), .titles = "RCU stall in f" },
	{ "lock-history", "WARNING: possible circular locking dependency detected\n-> #1 (a):\n"
	  AT("g") "\nstack backtrace:\n" TRACE(AT("check_noncircular") AT("__mutex_lock") AT("f")),
	  .titles = "WARNING: possible circular locking dependency detected in f" },
	{ "irq-lock-order", "WARNING: SOFTIRQ-safe -> SOFTIRQ-unsafe lock order detected\n"
	  TRACE(AT("lock_acquire") AT("_raw_spin_lock") AT("f")),
	  .titles = "WARNING: SOFTIRQ-safe -> SOFTIRQ-unsafe lock order detected in f" },
	{ "exit-with-lock", "WARNING: a/7 still has locks held!\n"
	  " #0: ffff (b){+.+.}-{3:3}, at: f+0x1/0x9\n" TRACE(AT("do_exit")),
	  .titles = "WARNING: still has locks held in f" },

	{ "found", "trapline: found: odd answer in a$B\n  got 1\n\nafter\n" WARN("f"),
	  "odd answer in a$B|WARNING in f", "  got 1\n", "after" },
	{ "hung-in-user-code", STOPPED NMI "RIP: 0033:0x401000\n </NMI>\n", .titles = "" },
	{ "hung-in-silence", STOPPED, .titles = "" },
	{ "unkillable", UNKILLABLE "[<0>] msleep+0x1/0x9\n[<0>] f+0x1/0x2 [m]\n\nafter\n",
	  "unkillable worker in f", .dropped = "after" },
	{ "unkillable-running", UNKILLABLE "\n" NMI RIP("delay_tsc") " </NMI>\n <TASK>\n" AT("f"),
	  .titles = "unkillable worker in f" },
};

static const char *const noise[] = {
	"",
	"[    1.000000] process 'BUG: KASAN: x' used obsolete call\n",
	"WARNING: the mand mount option is being deprecated\n",
	"BUG: a name[7]: segfault at 8 ip 0\n",
	"BUG: a name invoked oom-killer: gfp_mask=0\n" TRACE(AT("f")),
	"traps: a[7] general protection fault ip:1\n",
	"[    1.000000] trapline: found: through the kernel\n",
	"<12>[    1.000000] BUG: written to kmsg\n",
	"user  :warn  : [    1.000000] BUG: written to kmsg\n",
	"Dec  6 10:00:00 box app[7]: BUG: in an application\n",
};

/* What each of the ways to save a log puts around a line. */
static const struct form {
	const char *before, *after;
} forms[] = {
	{ "", "" },
	{ "[12345.000001] ", "\r" },
	{ "[    1.000001][    C0] ", "" },
	{ "<4>[    1.000001] ", "" },
	{ "kern  :warn  : [    1.000001] ", "" },
	{ "[Sat Dec  5 10:00:00 2026] ", "" },
	{ "[  +0.000012] ", "" },
	{ "2026-12-05T10:00:00,123456+00:00 ", "" },
	{ "Dec  5 10:00:00 box kernel: [    1.000001] ", "\nDec  5 10:00:00 box cron[7]: hello" },
	{ "2026-12-05T10:00:00.123456+01:00 box.lan kernel: ", "" },
	{ "[    1.000001] box kernel: ", "" },
	{ "\033[32m[    1.000001] \033[0m\033[1;31m", "\033[0m" },
	{ "[\u00a0\u00a0 1.000001]\u00a0", "" },
	{ "> [    1.000001] ", "" },
};
/* clang-format on */

struct sample {
	char *log;
	const char *title; /* or NULL */
	bool in_call;
};

static char *read_sample(const char *name)
{
	g_autofree char *path =
		g_test_build_filename(G_TEST_DIST, "../samples/console", name, NULL);
	char *text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

static void test_case(const void *data)
{
	const struct log_case *c = data;
	g_autoptr(GPtrArray) reports = report_find_all(c->log, strlen(c->log), 10);
	g_autoptr(GString) titles = g_string_new(NULL);

	for (size_t i = 0; i < reports->len; i++) {
		const struct report *report = reports->pdata[i];

		g_string_append_printf(titles, "%s%s", i ? "|" : "", report->title);
		g_assert_true(i || !c->kept || strstr(report->text, c->kept));
		g_assert_true(i || !c->dropped || !strstr(report->text, c->dropped));
	}
	g_assert_cmpstr(titles->str, ==, c->titles);
	g_assert_true(report_starts_in(c->log));
}

static void test_noise(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(noise); i++) {
		g_autoptr(Report) report = report_find(noise[i]);

		g_assert_cmpstr(report ? report->text : NULL, ==, NULL);
		g_assert_false(report_starts_in(noise[i]));
	}
}

static struct report *report_in_first(const char *log, size_t size)
{
	const char *newline = memrchr(log, '\n', size);
	g_autofree char *lines = g_strndup(log, newline ? newline + 1 - log : 0);

	return report_find(lines);
}

/* As a live console grows, a report must be final from the moment that it is complete. */
static void check_growth(const struct sample *sample, const struct report *whole)
{
	size_t too_short = 0, enough = strlen(sample->log);

	while (enough - too_short > 16) {
		size_t middle = (too_short + enough) / 2;
		g_autoptr(Report) report = report_in_first(sample->log, middle);

		*(report && report->complete ? &enough : &too_short) = middle;
	}
	g_autoptr(Report) earliest = report_in_first(sample->log, enough);

	g_assert_true(earliest && earliest->complete);
	g_assert_cmpstr(earliest->title, ==, whole->title);
	g_assert_cmpint(earliest->in_call, ==, whole->in_call);
	g_assert_true(g_str_has_prefix(whole->text, earliest->text));
}

static void check_form(const struct report *plain, const struct form *form)
{
	g_auto(GStrv) lines = g_strsplit(plain->text, "\n", -1);
	g_autoptr(GString) log = g_string_new("------------[ cut here ]------------\n");

	if (strstr(form->before, "C0]"))
		g_string_prepend(log, form->before);
	for (char **line = lines; line[1]; line++)
		g_string_append_printf(log, "%s%s%s\n",
				       g_str_has_prefix(*line, "trapline: ") ? "" : form->before,
				       *line, form->after);
	g_autoptr(Report) report = report_find(log->str);

	g_assert_true(report);
	g_assert_cmpstr(report->text, ==, plain->text);
	g_assert_cmpstr(report->title, ==, plain->title);
}

static void test_sample(const void *data)
{
	const struct sample *sample = data;
	g_autoptr(GPtrArray) reports = report_find_all(sample->log, strlen(sample->log), 10);

	g_assert_cmpint(reports->len > 0, ==, sample->title != NULL);
	if (!sample->title)
		return;
	/* One bug has one title, however often it is told. */
	for (size_t i = 0; i < reports->len; i++)
		g_assert_cmpstr(((struct report *)reports->pdata[i])->title, ==, sample->title);

	const struct report *report = reports->pdata[0];
	g_autofree char *lead = g_strconcat(report->kind, " in ", NULL);

	g_assert_true(g_str_has_prefix(report->title, lead) || report->is_out_of_memory);
	g_assert_cmpint(report->in_call, ==, sample->in_call);
	g_assert_true(report_starts_in(sample->log));
	g_assert_true(strstr(report->text, "</TASK>") == g_strrstr(report->text, "</TASK>"));
	check_growth(sample, report);
	/* The samples share the forms between them. */
	for (size_t i = strlen(sample->log) % 5; i < G_N_ELEMENTS(forms); i += 5)
		check_form(report, &forms[i]);
}

static void check_printable(const char *text, const char *allowed)
{
	g_assert_true(g_utf8_validate(text, -1, NULL));
	for (; *text; text = g_utf8_next_char(text))
		g_assert_true(g_unichar_isprint(g_utf8_get_char(text)) || strchr(allowed, *text));
}

static const struct sample *pick(struct rng *rng, const GArray *samples)
{
	return &g_array_index(samples, struct sample, rng_below(rng, samples->len));
}

static void test_mangled(const void *samples)
{
	struct rng rng = { 1 };

	for (int round = 0; round < 100; round++) {
		const char *first = pick(&rng, samples)->log, *second = pick(&rng, samples)->log;
		g_autoptr(GString) log =
			g_string_new_len(first, rng_below(&rng, strlen(first)) + 1);

		g_string_append(log, second + rng_below(&rng, strlen(second)));
		for (size_t i = rng_below(&rng, log->len / 40 + 1); i; i--)
			log->str[rng_below(&rng, log->len)] = (char)rng_next(&rng);
		/* With no NUL at its end, so that a sanitizer sees a read past it. */
		g_autofree char *bytes = g_memdup2(log->str, log->len);
		g_autoptr(GPtrArray) reports = report_find_all(bytes, log->len, 10);

		for (size_t i = 0; i < reports->len; i++) {
			const struct report *report = reports->pdata[i];

			check_printable(report->title, "");
			check_printable(report->text, "\n\t");
			g_assert_true(*report->kind &&
				      g_str_has_prefix(report->title, report->kind));
		}
	}
}

static void test_other_lines(const void *samples)
{
	struct rng rng = { 2 };

	for (int round = 0; round < 50; round++) {
		const struct sample *sample = pick(&rng, samples);
		g_autoptr(GString) log = g_string_new(NULL);

		for (const char *at = sample->log; *at; at++) {
			g_string_append_c(log, *at);
			if (*at == '\n' && !rng_below(&rng, 4))
				g_string_append(log, "[    9.000000] eth0: \xff link is up\n");
		}
		g_autoptr(Report) report = report_find(log->str);

		g_assert_cmpstr(report ? report->title : NULL, ==, sample->title);
	}
}

#define OOPS(kind, code)                                                                           \
	"Oops: " kind ": 0000 [#1] SMP\n" RIP("f") "Code: " code                                   \
						   "\n" TRACE(CALL "Code: 0f 05 <48>\n")

static void test_lone_breakpoint(void)
{
	static const struct {
		const char *log;
		bool lone;
	} logs[] = {
		{ OOPS("int3", "cc 0f <1f> 44"), true },
		{ OOPS("int3", "00 e9 <f1> 00"), true },
		{ OOPS("int3", "00 cc <1f> 44"), true },
		{ OOPS("int3", "c3 cc <cc> cc"), false },
		{ OOPS("int3", "Unable to access opcode bytes at 0x1."), false },
		{ OOPS("invalid opcode", "00 90 <0f> 0b"), false },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
		g_autoptr(Report) report = report_find(logs[i].log);

		g_assert_cmpint(report_is_lone_breakpoint(report), ==, logs[i].lone);
	}
}

static void test_flags(void)
{
	g_autofree char *tracked_log = read_sample("slab-poison.log");
	g_autofree char *untracked_log = read_sample("slab-poison-untracked.log");
	g_autoptr(Report) tracked = report_find(tracked_log);
	g_autoptr(Report) untracked = report_find(untracked_log);
	g_autoptr(Report) full = report_find(PANIC "Out of memory: system-wide panic_on_oom\n");
	g_autoptr(Report) init = report_find(PANIC "Attempted to kill init! exitcode=0x0b\n");

	g_assert_true(untracked->lacks_owner && !tracked->lacks_owner && !full->lacks_owner);
	g_assert_true(full->is_out_of_memory && !init->is_out_of_memory);
	g_assert_true(init->killed_init && !full->killed_init);
}

static void sample_clear(void *data)
{
	g_free(((struct sample *)data)->log);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_autofree char *table = read_sample("titles.tsv");
	g_auto(GStrv) cells = g_strsplit_set(g_strchomp(table), "\t\n", -1);
	size_t rows = g_strv_length(cells) / 3;
	g_autoptr(GArray) samples = g_array_sized_new(false, false, sizeof(struct sample), rows);

	g_array_set_clear_func(samples, sample_clear);
	for (size_t i = 1; i < rows; i++) {
		char **row = &cells[3 * i];
		struct sample sample = { read_sample(row[0]), strcmp(row[2], "-") ? row[2] : NULL,
					 !strcmp(row[1], "yes") };
		g_autofree char *name = g_strconcat("/report/sample/", row[0], NULL);

		g_array_append_val(samples, sample);
		g_test_add_data_func(name, &g_array_index(samples, struct sample, i - 1),
				     test_sample);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/report/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_case);
	}
	g_test_add_func("/report/lone-breakpoint", test_lone_breakpoint);
	g_test_add_func("/report/flags", test_flags);
	g_test_add_func("/report/noise", test_noise);
	g_test_add_data_func("/report/mangled", samples, test_mangled);
	g_test_add_data_func("/report/other-lines", samples, test_other_lines);
	return g_test_run();
}
