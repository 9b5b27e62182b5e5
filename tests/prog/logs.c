/* syzkaller's logs and reproducers, read as scripts. The samples are written here, in its forms. */
#include "base/folder.h"
#include "prog/text/script.h"
#include "sample.h"

#include <unistd.h>

#define PAIR "r0 = socket(0x2)\nclose(r0)\n"
#define TWO "# program 1\n" PAIR "\n# program 2\ngetpid()\n"
#define FAULTED "r0 = socket(0x2)\nclose(r0) (fail_nth: 5)\n"

static const struct log_case {
	const char *name, *text;
	const char *printed; /* or NULL for an error */
	const char *message; /* how the error starts, or that of the first program passed over */
	size_t skipped;
} cases[] = {
	{ "manager",
	  "09:14:02 executing program 3:\n" PAIR "\n09:14:03 executing program 0:\ngetpid()\n",
	  .printed = TWO },
	{ "dated", "2019/01/02 09:14:02 executing program 3:\r\ngetpid()\r\n",
	  .printed = "getpid()\n" },
	{ "execprog",
	  "2024/01/02 09:14:01 parsed 2 programs\n2024/01/02 09:14:02 executing program:\n" PAIR
	  "2024/01/02 09:14:02 CALL 0: signal 9, coverage 0 errno 0\n2024/01/02 09:14:02 executing "
	  "program:\ngetpid()\n",
	  .printed = TWO },
	{ "last-executing",
	  "last executing test programs:\n\n1m2.5s ago: executing program 1 (id=77):\n" PAIR
	  "\n310.2\xc2\xb5s ago: executing program 0 (id=78):\ngetpid()\n\n"
	  "kernel console output (not intermixed with test programs):\n\n[   9.000001][ T12] BUG: "
	  "it broke\n",
	  .printed = TWO },
	{ "console-between",
	  "Warning: Permanently added 'x' to the list of known hosts.\n"
	  "executing program 1:\nr0 = socket(0x2)\n[   9.000001] loop0: detected "
	  "\xff\nntfs3(loop0): bad size (512)\n"
	  "RIP: 0010:close+0x1/0x9\nclose(r0)\n[   9.000002] half a li09:14:03 executing program "
	  "0:\ngetpid()",
	  .printed = TWO },
	{ "fault-in-header",
	  "09:14:02 executing program 3 (fault-call:1 fault-nth:4):\nr0 = socket(0x2)\n[ 9.1] "
	  "x\nclose(r0)\n"
	  "09:14:03 executing program 3:\n" PAIR,
	  .printed = "# program 1\n" FAULTED "\n# program 2\n" PAIR },
	{ "cut-at-both-ends",
	  "close(r4)\nexecuting program 1:\n" PAIR "executing program 2:\nclose(0x", PAIR,
	  "log:1:7: r4 is not", 2 },
	{ "unknown-call",
	  "executing program 1:\nsync()\nsyz_frob$x()\nsync()\nexecuting program 2:\n" PAIR, PAIR,
	  "log:3:1: unknown call", 1 },
	{ "none-fits", "executing program 1:\nfrob()\n", .message = "log:2:1: unknown call" },
	{ "no-calls", "executing program 1:\n[ 9.1] x\n",
	  .message = "log:1:1: the log holds no calls" },

	{ "options",
	  "# https://example.org/bug\n#{\"threaded\":true,\"procs\":1,\"fault_call\":-1}\n" PAIR,
	  .printed = PAIR },
	{ "repeat", "#{\"repeat\":true,\"sandbox\":\"none\"}\n" PAIR,
	  .printed = "# repeat: 60000 ms\n" PAIR },
	{ "fault", "#{\"fault\":true,\"fault_call\":1,\"fault_nth\":4}\n" PAIR,
	  .printed = FAULTED },
	{ "first-fault", "#{\"fault\":true}\ngetpid()\n", .printed = "getpid() (fail_nth: 1)\n" },
	{ "older-options",
	  "#{Repeat:false Fault:true FaultCall:1 FaultNth:4}\r\nr0 = socket(0x2)\r\nclose(r0)\r\n",
	  .printed = FAULTED },
	{ "no-fault", "#{Fault:false FaultCall:0 FaultNth:0}\n" PAIR, .printed = PAIR },

	{ "typo", "#{}\n" PAIR "close r0\n", .message = "log:4:7: expected \"(\"" },
	{ "words-in-a-program",
	  "# executing program 1:\nunlink('executing program 1:') # executing program:\nclose r0\n",
	  .message = "log:3:7: expected \"(\"" },
};

static void test_log(const void *data)
{
	const struct log_case *c = data;
	g_autoptr(FolderDraft) home = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(GString) printed = g_string_new(NULL);
	g_autoptr(GError) err = NULL;

	g_assert_no_errno(chdir(home));
	g_assert_true(g_file_set_contents("log", c->text, -1, NULL));

	g_autoptr(Script) script = script_read(catalog, "log", &err);
	if (script) {
		script_print(script, printed);
		g_assert_cmpuint(script->skipped.count, ==, c->skipped);
	}
	const GError *why = script ? script->skipped.first : err;
	if (why && !(c->message && g_str_has_prefix(why->message, c->message)))
		g_assert_cmpstr(why->message, ==, c->message);
	g_assert_cmpstr(script ? printed->str : NULL, ==, c->printed);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/logs", cases, test_log);
	return g_test_run();
}
