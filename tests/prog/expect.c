/* What the oracles expect of programs of the built-in catalog. */
#include "prog/check/expect.h"
#include "sample.h"
#include "wire/program.h"

#include <inttypes.h>

#define OPEN "r0 = eventfd(0)\n"
#define READ "read$eventfd(r0, &AUTO)"
#define FD "0:2147483647; "
#define AT(offset) "&(0x7f0000000" offset ")"
#define STAT(address) "\nfstat(-1, " address ")"
#define DROP "sched_yield() (unprivileged)\n"
#define SUBMIT(length) "io_submit(0, 1, [@read={0, 0, 0, 0, 0, -1, \"\"/8, " length "}])"

/*
 * A glob for all calls, with "; " between them. Each is "-" if it is not judged, or else its bounds
 * or "any", and then "sentinel", "refused" and "@OFFSET" for each canary.
 */
static const struct expect_case {
	const char *name, *text, *expected;
} cases[] = {
	{ "returns/any", "getuid()", "any" },
	{ "returns/value", "sched_yield()", "0:0" },
	{ "returns/range", "getpriority(0, 0)", "1:40" },
	{ "returns/argument", "write(-1, 'abc')", "0:3" },
	{ "returns/descriptor", OPEN "dup(r0)", FD "0:2147483647" },
	{ "returns/truncated-message", "recvfrom$tcp(-1, \"\"/4, 4, 0x20)", "any @0 @c" },
	{ "returns/like-an-error", "fcntl$F_GETOWN(-1)", "-" },
	{ "returns/bad-pointer", "read(-1, 0, 0)", "0:0" },
	{ "sentinel", "getppid()", "any sentinel" },

	{ "conformance/const", "membarrier(1)", "-" },
	{ "conformance/range", "getpriority(9, 0)", "-" },
	{ "conformance/flags", "eventfd2(0, 0x801)\neventfd2(0, 0x802)", FD "-" },
	{ "conformance/choice-of-flags", "timerfd_create(7)\ntimerfd_create(6)", FD "-" },
	{ "conformance/length", "read(-1, \"\"/4, 5)", "-" },
	{ "conformance/nested-length", "readv(-1, [{\"\"/4, 5}])", "-" },
	{ "conformance/array", "poll([], 0)", "-" },
	{ "conformance/string", "r0 = open$urandom('/dev/zero')\nioctl$RNDGETENTCNT(r0)", "-; -" },
	{ "conformance/pages", "mincore(&(0x7f0000100000/0x11000))", "-" },
	{ "conformance/any", "pipe(&AUTO=ANY=[@ANYRES32])", "-" },
	{ "conformance/async", "getuid() (async)", "-" },
	{ "conformance/result-as-number", "r0 = getpid()\nalarm(r0)", "*; -" },

	{ "resource/plain", OPEN READ, FD "0:8 @0 @10" },
	{ "resource/number", "read$eventfd(3, &AUTO)", "-" },
	{ "resource/sum", OPEN "read$eventfd(r0+1, &AUTO)", FD "-" },
	{ "resource/other-kind", "r0 = epoll_create(1)\n" READ, FD "-" },
	{ "resource/wider-kind", "r0 = dup(-1)\n" READ, FD "-" },
	{ "resource/written", "pipe({<r0=>-1})\nfsync(r0)", "*; 0:0" },
	{ "resource/async-maker", "r0 = eventfd(0) (async)\n" READ, "-; -" },
	{ "resource/closed", OPEN "close(r0)\n" READ, FD "0:0; -" },
	{ "resource/other-closed", OPEN "r1 = dup(r0)\nclose(r1)\nclose(-1)\n" READ, "*; 0:8 *" },
	{ "resource/closed-twice", "r1 = dup(-1)\nclose(r1)\n" OPEN "close(r1)\n" READ, "*; -" },
	{ "resource/closed-by-number", OPEN "close(3)\n" READ, "*; -" },
	{ "resource/closed-in-range", OPEN "close_range(3, 9)\n" READ, "*; -" },
	{ "resource/closed-before", "close_range(3, 9)\n" OPEN READ, "*; 0:8 *" },
	{ "resource/closed-in-race", "close_range(3, 9) (async)\n" OPEN READ, "*; -" },
	{ "resource/replaced", OPEN "r1 = epoll_create(1)\ndup2(r1, r0)\n" READ, "*; -" },
	{ "resource/copied", OPEN "r1 = epoll_create(1)\ndup2(r0, r1)\n" READ, "*; 0:8 *" },

	{ "canary/unaligned", "read(-1, \"\"/5)", "0:5 @0 @d" },
	{ "canary/empty", "read(-1, \"\"/0)", "0:0 @0 @8" },
	{ "canary/inout", "getsockname(-1)", "0:0 @0 @88 @90 @9c" },
	{ "canary/nested", "readv(-1, [{\"\"/1, 1}, {\"\"/2, 2}])", "any @20 @29 @38 @42" },
	{ "canary/at-the-start", "read(-1, " AT("000") "=\"\"/4)", "0:4 @4" },
	{ "canary/at-the-end", "read(-1, &(0x7f00000ffff8)=\"\"/4)", "0:4 @ffff0" },
	{ "canary/neighbours", "time(" AT("100") ")\nwrite(-1, " AT("10f") "='a')",
	  "any @f8; 0:1" },
	{ "canary/within-another", "write(-1, " AT("000") "=\"\"/999)\ntime(" AT("100") ")",
	  "0:999; any" },
	{ "canary/narrow-gap", "getcpu(" AT("100") ", " AT("110") ")", "0:0 @f8 @104 @114" },
	{ "canary/around-fixed", "write(-1, " AT("010") "='a')\ntime(&AUTO)", "0:1; any @18 @28" },
	{ "canary/own-overlap", "getcpu(" AT("100") ", " AT("102") ")", "-" },
	{ "canary/among-mappings", "time(&(0x7f0000200000))", "-" },
	{ "canary/mapped-over", "munmap(&(0x7f0000000000/0x1000))" STAT("&AUTO"), "0:0; -" },
	{ "canary/async-beside", "time(&AUTO) (async)" STAT("&AUTO"), "-; 0:0" },
	{ "canary/async-shared", "time(" AT("100") ") (async)" STAT(AT("100")), "-; -" },
	{ "canary/async-too-long", "read(-1, \"\"/4, 99) (async)" STAT("&AUTO"), "-; -" },
	{ "canary/async-without-memory", "pause() (async)" STAT("&AUTO"), "-; 0:0 @0 @98" },
	{ "canary/aio", SUBMIT("8") STAT("&AUTO"), "0:1 @*; 0:0" },
	{ "canary/aio-too-long", SUBMIT("99") STAT("&AUTO"), "-; -" },

	{ "refused/root", "setuid$root()", "0:0" },
	{ "refused/at", "setuid$root() (unprivileged)", "0:0 refused" },
	{ "refused/after", "setuid$root()\n" DROP "setuid$root()\nsetgid$root()",
	  "0:0; 0:0; 0:0 refused; 0:0 refused" },
	{ "refused/async", DROP "setuid$root() (async)", "0:0; -" },
	{ "refused/other-user", DROP "setuid$root(65534)", "0:0; -" },
	{ "refused/null", DROP "chroot$same(0)", "0:0; 0:0" },
	{ "refused/new-namespace", DROP "unshare(0x10000000)\nchroot$same()", "0:0; -; 0:0" },
};

static void show(GString *out, const struct expectation *expectation)
{
	if (expectation->bounded)
		g_string_append_printf(out, "%" PRId64 ":%" PRId64, expectation->least,
				       expectation->most);
	else
		g_string_append(out, expectation->judged ? "any" : "-");
	g_string_append(out, expectation->sentinel ? " sentinel" : "");
	g_string_append(out, expectation->refused ? " refused" : "");
	for (size_t i = 0; i < expectation->canary_count; i++)
		g_string_append_printf(out, " @%x", expectation->canaries[i]);
}

static void test_expect(const void *data)
{
	const struct expect_case *c = data;
	g_autoptr(Catalog) catalog = sample_builtin_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);
	g_autoptr(GString) shown = g_string_new(NULL);
	struct expectation expectations[WIRE_MAX_CALLS];

	prog_expect(prog, expectations);
	for (size_t i = 0; i < prog_length(prog); i++) {
		g_string_append(shown, i ? "; " : "");
		show(shown, &expectations[i]);
	}
	if (!g_pattern_match_simple(c->expected, shown->str))
		g_assert_cmpstr(shown->str, ==, c->expected);
}

static void test_many_buffers(void)
{
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, "ioctl$scatter(&AUTO)");
	struct expectation expectation;

	prog_expect(prog, &expectation);
	g_assert_cmpuint(expectation.canary_count, ==, EXPECT_MAX_CANARIES);
}

static void test_untold_size(void)
{
	g_autoptr(Catalog) catalog = sample_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, "ioctl$unmeasured(&AUTO=\"\"/4)");
	struct expectation expectation;

	prog_expect(prog, &expectation);
	g_assert_true(expectation.judged);
	g_assert_cmpuint(expectation.canary_count, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/expect", cases, test_expect);
	g_test_add_func("/expect/many-buffers", test_many_buffers);
	g_test_add_func("/expect/untold-size", test_untold_size);
	return g_test_run();
}
