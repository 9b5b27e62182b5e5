#include "sample.h"

#include "prog/encode/encode.h"
#include "prog/text/text.h"

static const char constants[] =
	"arches = amd64\n"
	"__NR_read = 0\n__NR_write = 1\n__NR_open = 2\n__NR_close = 3\n__NR_mmap = 9\n"
	"__NR_munmap = 11\n__NR_ioctl = 16\n__NR_pipe = 22\n__NR_dup = 32\n__NR_getpid = 39\n"
	"__NR_socket = 41\n__NR_connect = 42\n__NR_accept = 43\n__NR_bind = 49\n__NR_listen = 50\n"
	"__NR_unlink = 87\n__NR_sync = 162\n__NR_reboot = 169\n__NR_timer_create = 222\n"
	"__NR_timer_delete = 226\n";

static const char calls[] =
	"resource fd[int32]: -1, -100\n"
	"resource sock[fd]\n"
	"resource timer[int32]: 77\n"
	"resource token[int64]: 5\n"
	"open(file ptr[in, filename], flags flags[open_flags]) fd (groups[files])\n"
	"open$device(file ptr[in, string[devices]]) fd (groups[files])\n"
	"open$null(file ptr[in, string[\"/dev/null\"]]) fd (groups[files])\n"
	"unlink(file ptr[in, filename]) (groups[files])\n"
	"read(fd fd, buf buffer[out], size len[buf]) (groups[files])\n"
	"write(fd fd, buf buffer[in], size len[buf]) (groups[files])\n"
	"close(fd fd)\n"
	"dup(fd fd) fd\n"
	"pipe(ends ptr[out, ends])\n"
	"getpid()\n"
	"sync(level int32[-3:9, 3]) (no_minimize, leaves[signals])\n"
	"reboot(magic int32) (no_generate)\n"
	"socket(domain const[2]) sock (groups[net])\n"
	"bind(fd sock, addr ptr[in, address], size len[addr]) (groups[net])\n"
	"connect(fd sock, addr ptr[in, address], size len[addr]) (groups[net])\n"
	"listen(fd sock, backlog int32) (groups[net])\n"
	"accept(fd sock, peer ptr[out, address, opt], size ptr[inout, len[peer, int32]]) sock"
	" (groups[net])\n"
	"mmap(addr vma, size len[addr], fd fd[opt])\n"
	"munmap(addr vma[2:3], size bytesize[addr])\n"
	"timer_create(id ptr[out, timer])\n"
	"timer_delete(how const[9], id timer) (cleanup)\n"
	"ioctl$bits(arg ptr[in, bits])\n"
	"ioctl$chain(arg ptr[in, chain])\n"
	"ioctl$choice(arg ptr[in, choice], size bytesize[arg])\n"
	"ioctl$consts(arg ptr[in, consts]) (no_generate)\n"
	"ioctl$formats(arg ptr[in, formats])\n"
	"ioctl$lengths(arg ptr[in, lengths], extra ptr[in, array[int16]])\n"
	"ioctl$list(arg ptr[in, array[int32, 1:20]], count len[arg])\n"
	"ioctl$option(how measure, data buffer[in])\n"
	"ioctl$overlay(arg ptr[inout, overlay])\n"
	"ioctl$packet(arg ptr[in, packet])\n"
	"ioctl$padded(arg ptr[in, padded])\n"
	"ioctl$register(port int16be, slot proc[100, 4], either either)\n"
	"ioctl$scatter(arg ptr[in, array[ptr[out, int8], 9]]) (no_generate)\n"
	"ioctl$unmeasured(arg buffer[out]) (no_generate)\n"
	"ioctl$texts(arg ptr[in, texts])\n"
	"ioctl$timers(arg ptr[out, array[timer]])\n"
	"ioctl$isolated() (no_generate, leaves[network, mounts])\n"
	"ioctl$token(token token)\n"
	"ioctl$token_source() token (no_generate)\n"
	"open_flags = 1, 2, 0x40, 0x200\n"
	"devices = \"/dev/zero\", \"/dev/random\"\n";

static const char types[] =
	"ends {\n reader fd\n writer fd\n}\n"
	"address {\n family const[2, int16]\n port proc[20000, 4, int16be]\n host int32be\n}\n"
	"bits {\n low int8:3\n high int8:5\n byte int8\n top int16be:4\n rest int16be:12\n"
	" wide int32:20\n flag flags[open_flags, int32:12]\n}\n"
	"chain {\n value int8\n next ptr[in, chain, opt]\n}\n"
	"choice [\n small int8\n large int64\n none void\n owner fd\n pages vma64\n"
	" inner ptr[in, array[int8, 2:5]]\n] [varlen]\n"
	"consts {\n zeros array[const[0, int8], 6]\n ones array[const[1, int16be], 2]\n}\n"
	"either [\n number int32\n owner fd\n text ptr[in, string]\n]\n"
	"formats {\n decimal fmt[dec, int32]\n hex fmt[hex, fd]\n octal fmt[oct, int8]\n} "
	"[packed]\n"
	"lengths {\n whole len[parent, int8]\n count len[items, int8]\n"
	" words bytesize4[items, int8]\n bits bitsize[items, int8]\n"
	" where offsetof[items, int8]\n outer len[syscall:extra, int8]\n head head\n"
	" items array[int32]\n}\n"
	"head {\n total bytesize[lengths, int8]\n deep len[lengths:items, int8]\n}\n"
	"measure [\n none const[0, int32]\n size len[data, int32]\n]\n"
	"overlay {\n request int64\n reply fd (out_overlay)\n}\n"
	"packet {\n header ip_header\n body udp\n} [packed]\n"
	"ip_header {\n sum csum[parent, inet, int16be]\n src_ip int32be\n dst_ip int32be\n}"
	" [packed]\n"
	"udp {\n sum csum[parent, pseudo, 17, int16be]\n data array[int8]\n} [packed]\n"
	"padded {\n first int8\n second int32\n fixed const[7, int16]\n pair array[int16, 2]\n"
	" owner fd\n reply int32 (out)\n}\n"
	"texts {\n name array[int8, 4]\n word string[devices, 16]\n bare stringnoz\n"
	" file filename\n} [packed]\n";

struct catalog *sample_compile(const char *text)
{
	const struct catalog_source sources[] = { { "calls.txt", text },
						  { "calls.txt.const", constants } };
	g_autoptr(GError) err = NULL;
	struct catalog *catalog = catalog_compile(sources, G_N_ELEMENTS(sources), &err);

	g_assert_no_error(err);
	return catalog;
}

struct catalog *sample_catalog(void)
{
	g_autofree char *text = g_strconcat(calls, types, NULL);

	return sample_compile(text);
}

struct catalog *sample_conditional_catalog(void)
{
	return sample_compile(
		"resource fd[int32]: -1\n"
		"socket() fd\n"
		"ioctl$frame(arg ptr[in, frame], size bytesize[arg])\n"
		"ioctl$tagged(arg ptr[in, tagged])\n"
		"ioctl$apart(head ptr[in, head], arg ptr[inout, tail], mode int8[0:1], by_mode "
		"by_mode)\n"
		"ioctl$grows(arg ptr[in, grows], after ptr[in, int64])\n"
		"ioctl$tree(arg ptr[in, node])\n"
		"head {\n low int8:4\n high int8:4\n}\n"
		"frame {\n head head\n count len[items, int8]\n"
		" items array[int16, 1:3] (if[value[head:low] & 3 == 1])\n"
		" owner fd (if[value[head:low] == value[head:high] || value[last] == 0x6b1d])\n"
		" whole len[parent, int8] (if[value[head:high] & (2 == 2)])\n last int16\n} "
		"[packed]\n"
		"tagged {\n body body[2]\n tag int8[0:3]\n} [packed]\n"
		"type body[TAG] [\n one int8 (if[value[tagged:tag] == 1])\n"
		" two ptr[in, frame] (if[value[parent:parent:tag] == TAG])\n other int16\n] "
		"[varlen]\n"
		"tail {\n made fd (out, if[value[syscall:head:low] != 0])\n}\n"
		"by_mode [\n owner fd (if[value[mode]])\n none const[0, int32]\n]\n"
		"grows {\n brief bool8\n more ptr[in, head] (if[value[brief] == 0])\n} [packed]\n"
		"node {\n size len[parent, int16]\n has_more bool16\n"
		" more array[node] (if[value[has_more]])\n}\n");
}

struct catalog *sample_builtin_catalog(void)
{
	g_autoptr(GError) err = NULL;
	struct catalog *catalog = catalog_load(true, NULL, &err);

	g_assert_no_error(err);
	return catalog;
}

struct prog *sample_parse(const struct catalog *catalog, const char *text)
{
	g_autoptr(GError) err = NULL;
	struct prog *prog = prog_parse(catalog, text, &err);

	if (err)
		g_test_message("%s", text);
	g_assert_no_error(err);
	return prog;
}

char *sample_print(const struct prog *prog)
{
	GString *text = g_string_new(NULL);

	prog_print(prog, text);
	return g_string_free(text, false);
}

void sample_assert_round_trip(const struct catalog *catalog, const struct prog *prog)
{
	g_autofree char *text = sample_print(prog);
	g_autoptr(Prog) parsed = sample_parse(catalog, text);
	g_autofree char *again = sample_print(parsed);
	g_autoptr(GByteArray) wire = g_byte_array_new();
	g_autoptr(GByteArray) wire_again = g_byte_array_new();

	g_assert_cmpstr(again, ==, text);
	prog_encode(prog, 1, wire);
	prog_encode(parsed, 1, wire_again);
	g_assert_cmpmem(wire_again->data, wire_again->len, wire->data, wire->len);
}
