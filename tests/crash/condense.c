/* A condensed report keeps what is near the damage, and its title. */
#include "crash/condense.h"

#include "crash/parse/scan.h"

#define ROW(part, address) part " ffff8880056624" address ": cc cc cc cc  ....\n"
#define HEAD                                                                                       \
	"[Right Redzone overwritten] 0xffff888005662480-0xffff888005662480 @offset=1152.\n"        \
	"BUG kmalloc-64 (Not tainted): Object corrupt\n"
#define NEAR ROW("Object  ", "60") ROW("Object  ", "70") ROW("Redzone ", "80")
#define STACK "Call Trace:\n <TASK>\n kfree+0x1/0x2\n pen_release+0x1/0x2 [pen]\n </TASK>\n"
#define WARNING "WARNING: CPU: 0 PID: 1 at pen.c:1 pen_release+0x1/0x2 [pen]\n"

static const struct condense_case {
	const char *name, *text, *condensed;
} cases[] = {
	{ "/condense/hex", HEAD ROW("Redzone ", "00") NEAR ROW("Padding ", "d8") STACK,
	  HEAD NEAR "(console.log has 2 more rows of bytes)\n" STACK },
	{ "/condense/all-near", HEAD NEAR STACK, HEAD NEAR STACK },
	{ "/condense/modules", WARNING "Modules linked in: pen(OE)\n tun loop\n dummy veth\n" STACK,
	  WARNING "Modules linked in: pen(OE)\n" STACK },
};

static void test_condense(const void *data)
{
	const struct condense_case *c = data;
	g_autofree char *condensed = condense_report(c->text);
	g_autoptr(Report) before = report_find(c->text), after = report_find(condensed);

	g_assert_cmpstr(condensed, ==, c->condensed);
	g_assert_cmpstr(after->title, ==, before->title);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_condense);
	return g_test_run();
}
