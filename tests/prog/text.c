#include "base/failure.h"
#include "base/rng.h"
#include "prog/import/seeds.h"
#include "sample.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define AT(offset) "&(0x7f00000000" offset ")"
#define NO_FD "0xffffffffffffffff"

/* With no @printed, the text is already as it prints. */
static const struct parse_case {
	const char *name, *text, *printed;
} parse_cases[] = {
	{ "result", "r0 = open(" AT("00") "='./file0\\x00', 0x42)\nclose(r0)\n", NULL },
	{ "result-in-memory", "pipe(" AT("00") "={" NO_FD ", <r0=>" NO_FD "})\nclose(r0)\n", NULL },
	{ "result-arithmetic", "r0 = socket(0x2)\nclose(r0/0x2+0x1)\n", NULL },
	{ "result-as-int", "r0 = getpid()\nsync(r0)\n", NULL },
	{ "result-unused", "r7 = socket(2)", "socket(0x2)\n" },
	{ "result-renamed", "a = socket()\na = dup(a)\nclose(a)",
	  "r0 = socket(0x2)\nr1 = dup(r0)\nclose(r1)\n" },
	{ "vma", "mmap(&(0x7f0000800000/0x2000)=nil, 0x2000, 0x3)\n", NULL },
	{ "vma-rounded", "munmap(&(0x7f0000801001/1), AUTO)",
	  "munmap(&(0x7f0000801000/0x1000)=nil, 0x1000)\n" },
	{ "vma-auto", "munmap(&AUTO)", "munmap(&(0x7f0000100000/0x2000)=nil, 0x2000)\n" },
	{ "special-pointers", "read(0x0, " NO_FD ", 0x1)\nread(0x0, 0x0, 0x0)\n", NULL },
	{ "nil", "read(nil, nil, nil)", "read(" NO_FD ", 0x0, 0x0)\n" },
	{ "properties", "getpid() (fail_nth: 3, async, rerun: 8, unprivileged)\n", NULL },
	{ "numbers", "listen(-1, 10)\nlisten(0X1f, 010)",
	  "listen(" NO_FD ", 0xa)\nlisten(0x1f, 0x8)\n" },
	{ "any-const", "socket(0x63)\n", NULL },
	{ "spacing", "# note\r\n\r\n\t r0=socket ( 2 , ) ( async ) # why\r\nclose( r0 )\r\n",
	  "r0 = socket(0x2) (async)\nclose(r0)\n" },
	{ "missing-arguments", "write(1, &AUTO='abc')", "write(0x1, " AT("00") "='abc', 0x3)\n" },
	{ "auto-avoids-others", "write(1, &AUTO=\"01\")\nwrite(1, " AT("00") "=\"00\"/20, 1)",
	  "write(0x1, " AT("18") "=\"01\", 0x1)\nwrite(0x1, " AT("00") "=\"00\"/20, 0x1)\n" },
	{ "output", "read(0, &AUTO=\"\"/100, AUTO)", "read(0x0, " AT("08") "=\"\"/100, 0x64)\n" },
	{ "escapes", "unlink(" AT("00") "='\\'\\\"\\\\\\n\\xff#\\x00')\n", NULL },
	{ "bare-string", "unlink('/tmp/x')", "unlink(" AT("00") "='/tmp/x\\x00')\n" },
	{ "longer-string", "open$null(" AT("00") "='/dev/urandom\\x00')\n", NULL },
	{ "default-string", "open$null(&AUTO)", "open$null(" AT("00") "='/dev/null\\x00')\n" },
	{ "trailing-defaults", "ioctl$padded(&AUTO={1, 2, AUTO, [0, 0], -1})",
	  "ioctl$padded(" AT("08") "={0x1, 0x2})\n" },
	{ "all-defaults", "ioctl$padded(&AUTO={})", "ioctl$padded(" AT("08") ")\n" },
	{ "short-fixed-array", "ioctl$padded(" AT("00") "={0x0, 0x0, 0x7, [0x5]})\n", NULL },
	{ "option", "ioctl$choice(&AUTO=@large=5)",
	  "ioctl$choice(" AT("00") "=@large=0x5, 0x8)\n" },
	{ "default-option", "ioctl$choice(&AUTO=@none)",
	  "ioctl$choice(" AT("00") "=@none, 0x0)\n" },
	{ "lengths",
	  "ioctl$lengths(&AUTO={AUTO, AUTO, AUTO, AUTO, AUTO, AUTO, AUTO, [1, 2, 3]}, [4])",
	  "ioctl$lengths(" AT("00") "={0x14, 0x3, 0x3, 0x60, 0x8, 0x1, {0x14, 0x3}, [0x1, 0x2, "
				    "0x3]}, " AT("18") "=[0x4])\n" },
	{ "length-in-option", "ioctl$option(@size=AUTO, 'abc')",
	  "ioctl$option(@size=0x3, " AT("00") "='abc')\n" },
	{ "any",
	  "r0 = socket()\nbind(r0, &AUTO=ANY=[@ANYBLOB=\"0200\", @ANYRES16=r0, @ANYRESHEX], AUTO)",
	  "r0 = socket(0x2)\nbind(r0, " AT(
		  "00") "=ANY=[@ANYBLOB=\"0200\", @ANYRES16=r0, @ANYRESHEX], 0x16)\n" },
	{ "any-makes-a-result", "pipe(" AT("00") "=ANY=[@ANYRES32=<r0=>0x0])\nclose(r0)\n", NULL },
	{ "any-counts-elements", "ioctl$list(" AT("00") "=ANY=[@ANYRES64], AUTO)",
	  "ioctl$list(" AT("00") "=ANY=[@ANYRES64], 0x2)\n" },
	{ "empty-any", "bind(0x1, " AT("00") "=ANY=[], 0x0)\n", NULL },
	{ "consts-as-bytes", "ioctl$consts(" AT("00") "={'\\x00', \"01020304\"})",
	  "ioctl$consts(" AT("00") "={[], [0x102, 0x304]})\n" },
	{ "length-behind-pointer", "accept(3, &AUTO, &AUTO=AUTO)",
	  "accept(0x3, " AT("08") ", " AT("20") "=0x8)\n" },
};

static void test_parse(const void *data)
{
	const struct parse_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);
	g_autofree char *printed = sample_print(prog);

	g_assert_cmpstr(printed, ==, c->printed ? c->printed : c->text);
	sample_assert_round_trip(catalog, prog);
}

/* The text is @start, @repeats times @middle, and @end. */
static const struct error_case {
	const char *name, *message, *start, *middle;
	unsigned repeats;
	const char *end;
} error_cases[] = {
#define ROW(name, text, message)                                                                   \
	{                                                                                          \
		name, message, text, "", 0, ""                                                     \
	}
	ROW("empty", "# nothing\n", "1:1: the program has no calls"),
	ROW("unknown-call", "getpid()\nr0 = opne()",
	    "2:6: unknown call \"opne\"; did you mean \"open\"?"),
	ROW("unknown-variant", "close$somethingelse()", "1:1: *did you mean \"close\"?"),
	ROW("unknown-option", "ioctl$choice(&AUTO=@smal)", "1:20: *did you mean \"small\"?"),
	ROW("unknown-result", "close(r1)", "1:7: r1 is not the result of an earlier call"),
	ROW("own-result", "r0 = dup(r0)", "1:10: r0 is not the result*"),
	ROW("named-constant", "open('a', O_RDWR)", "1:11: *write constants as numbers"),
	ROW("result-of-input", "close(<r0=>1)", "1:8: r0 cannot be set here*"),
	ROW("result-in-bitfield", "r0 = socket()\nioctl$bits({r0})", "2:13: a bitfield*"),
	ROW("large-divisor", "r0 = socket()\nclose(r0/65536)", "2:10: *the most is 0xffff"),
	ROW("extra-argument", "close(1, 2)", "1:10: close takes 1 argument"),
	ROW("extra-field", "pipe({1, 2, 3})", "1:13: ends has no more fields"),
	ROW("extra-element", "ioctl$padded({0, 0, 7, [1, 2, 3]})", "1:31: *only 2 elements"),
	ROW("long-field", "ioctl$texts({'abcde'})", "1:14: 5 bytes do not fit in a field of 4"),
	ROW("unclosed-call", "close(1\nclose(2)",
	    "1:8: expected \",\" or \")\", but the line ends"),
	ROW("unclosed-quote", "unlink('a\n')", "1:8: this quote is never closed"),
	ROW("bad-escape", "unlink('\\q')", "1:10: expected an escape*"),
	ROW("odd-hex", "write(1, \"abc\")", "1:14: expected a second hex digit*"),
	ROW("text-in-double-quotes", "unlink(\"./a\")", "1:9: *single quotes*"),
	ROW("bad-number", "close(09)", "1:7: \"09\" is not a number"),
	ROW("large-number", "close(0x10000000000000000)", "1:7: the number is out of range*"),
	ROW("wrong-type", "close('a')", "1:7: expected a number*"),
	ROW("control-byte", "close(\033[2J)", "1:7: expected a number, but found the byte 0x1b"),
	ROW("trailing-text", "getpid() x", "1:10: expected the end of the line*"),
	ROW("bad-property", "getpid() (fast)",
	    "1:11: expected async, unprivileged, fail_nth, hold or rerun*"),
	ROW("any", "write(1, &AUTO=ANY=[@ANYRES])", "1:21: ANY has no option \"ANYRES\"*"),
	ROW("below-area", "unlink(&(0x20000000))", "1:10: *outside the data area*"),
	ROW("across-end", "read(0, &(0x7f0000ffffff)=\"\"/2)", "1:9: *outside the data area*"),
	ROW("vma-across-end", "mmap(&(0x7f0000fff000/0x1001))", "1:8: *outside the data area*"),
	ROW("bare-address", "unlink(0x400000)", "1:8: a bare address*"),
	ROW("area-full", "read(0, \"\"/9000000)\nread(0, \"\"/9000000)", "2:1: *no room left*"),
	ROW("wire-size", "getpid()\nwrite(1, \"\"/262144)", "2:1: the program is too large*"),
	ROW("huge-input", "write(1, \"\"/16777216)", "1:10: the program is too large*"),
	{ "calls", "65:1: a program has at most 64 calls", "", "getpid()\n", 65, "" },
	{ "nesting", "1:*nested more than 64 deep", "ioctl$chain(", "{0, ", 100000, "" },
	{ "slots", "1:1: *more than 255 results", "ioctl$timers([", "0,", 256, "])" },
	{ "values", "1:1: *more than 65536 values", "ioctl$lengths(0, [", "0,", 70000, "])" },
	{ "memory", "1:*too large*", "ioctl$list([", "0,", 1000000, "])" },
	{ "name", "1:1: a name has at most 255 characters", "", "a", 256, "()" },
	{ "text-size", "1:1: larger than the limit of 16 MiB", "getpid()", "        ", 2 << 20,
	  "" },
};

static void test_error(const void *data)
{
	const struct error_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(GString) text = g_string_new(c->start);
	g_autoptr(GError) err = NULL;

	for (unsigned i = 0; i < c->repeats; i++)
		g_string_append(text, c->middle);
	g_string_append(text, c->end);
	g_assert_null(prog_parse(catalog, text->str, &err));
	g_assert_error(err, FAILURE, FAILURE_INPUT);
	if (!g_pattern_match_simple(c->message, err->message))
		g_assert_cmpstr(err->message, ==, c->message);
}

static const struct file_case {
	const char *name, *text;
	const char *outcome; /* the length of each program, or the message after the path */
} file_cases[] = {
	{ "one", "getpid()\ngetpid()", "2" },
	{ "several", "# program 0\ngetpid()\n# program 1\r\n\n# program 2\nsync()\nsync()\n",
	  "12" },
	{ "comment", "getpid()\n# programs do this\n# program text\ngetpid() # program 1\nsync()",
	  "3" },
	{ "own-results", "r0 = socket()\n# program 1\nclose(r0)",
	  ":3:7: r0 is not the result of an earlier call" },
	{ "empty", "# program 0\n", ":1:1: the program has no calls" },
};

static void test_file(const void *data)
{
	const struct file_case *c = data;
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(GString) outcome = g_string_new(NULL);
	g_autoptr(GError) err = NULL;
	g_autofree char *path = NULL;

	close(g_file_open_tmp("trapline-XXXXXX.prog", &path, NULL));
	g_assert_true(g_file_set_contents(path, c->text, -1, NULL));

	struct skipped skipped = { 0 };
	g_autoptr(GPtrArray) progs =
		seeds_read(catalog, (const char *[]){ path, NULL }, &skipped, &err);
	g_clear_error(&skipped.first);
	g_unlink(path);
	for (size_t i = 0; progs && i < progs->len; i++)
		g_string_append_printf(outcome, "%zu", prog_length(progs->pdata[i]));
	if (!progs) {
		g_assert_true(g_str_has_prefix(err->message, path));
		g_string_append(outcome, err->message + strlen(path));
	}
	g_assert_cmpstr(outcome->str, ==, c->outcome);
}

static void mangle(GString *text, struct rng *rng)
{
	static const char *const pieces[] = {
		"(",  ")", "{",  "}",  "[",     "]",    ",",   "'",     "\"",     "\\",
		"&",  "=", "@",  "/",  "-",     "\n",   "\r",  "#",     "\033",   "\xff",
		"0x", "9", "ff", "r0", "<r0=>", "AUTO", "nil", "/4096", "&AUTO=",
	};
	size_t at = rng_below(rng, text->len + 1), cut = rng_below(rng, 6);

	g_string_erase(text, at, MIN(cut, text->len - at));
	if (!rng_one_in(rng, 4))
		g_string_insert(text, at, pieces[rng_below(rng, G_N_ELEMENTS(pieces))]);
}

static void test_mangled(void)
{
	g_autoptr(Catalog) catalog = sample_catalog();
	struct rng rng = { 1 };
	unsigned accepted = 0;

	for (size_t i = 0; i < 40000; i++) {
		g_autoptr(GString) text =
			g_string_new(parse_cases[i % G_N_ELEMENTS(parse_cases)].text);
		g_autoptr(GError) err = NULL;

		do
			mangle(text, &rng);
		while (rng_one_in(&rng, 3));

		g_autoptr(Prog) prog = prog_parse(catalog, text->str, &err);
		if (prog) {
			sample_assert_round_trip(catalog, prog);
			accepted++;
			continue;
		}
		g_assert_true(g_ascii_isdigit(err->message[0]));
		for (const char *c = err->message; *c; c++)
			g_assert_true(g_ascii_isprint(*c));
	}
	g_assert_cmpuint(accepted, >, 1000);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/text/parse", parse_cases, test_parse);
	SAMPLE_ADD_CASES("/text/error", error_cases, test_error);
	SAMPLE_ADD_CASES("/text/file", file_cases, test_file);
	g_test_add_func("/text/mangled", test_mangled);
	return g_test_run();
}
