/* Each mistake is reported at its place, in the same words however the lines end. */
#include "fixture.h"

static const struct error_case {
	const char *name, *text, *place, *words;
} cases[] = {
	{ "lexer/character", "f(a int8);", "1:10", "unexpected character \";\"" },
	{ "lexer/escape", "f(\x1b[2J)", "1:3", "\"\\x1b\"" },
	{ "lexer/not-ascii", "f(\xc3\xa9)", "1:3", "\"\\xc3\"" },
	{ "lexer/number", "x = 12ab", "1:5", "bad number" },
	{ "lexer/overflow", "x = 0x10000000000000000", "1:5", "64 bits" },
	{ "lexer/open-string", "x = \"abc\ny = \"d\"", "1:5", "no closing \"" },
	{ "lexer/control-in-string", "x = \"a\x07\"", "1:7", "control character" },
	{ "lexer/odd-hex", "x = `abc`", "1:5", "two hex digits" },
	{ "lexer/character-literal", "x = 'ab'", "1:5", "one ASCII character" },

	{ "syntax/declaration", "\n\nfoo bar", "3:5", "( for a call" },
	{ "syntax/open-call", "f(a int8", "1:9", "found the end of the line" },
	{ "syntax/no-type", "f(a)", "1:4", "expected a type" },
	{ "syntax/open-struct", "s {\n\ta int8", "1:1", "no closing }" },
	{ "syntax/empty-struct", "s {\n}", "1:1", "no fields" },
	{ "syntax/trailing", "f() (disabled) x", "1:16", "expected the end of the line" },
	{ "syntax/include", "include linux/fs.h", "1:9", "<linux/fs.h>" },
	{ "syntax/define", "define X", "1:9", "a C expression" },
	{ "syntax/meta", "meta group[a]", "1:6", "did you mean \"groups\"?" },
	{ "syntax/arches", "meta arches[amd64]", "1:13", "\"amd64\"" },
	{ "syntax/condition", "s {\n\ta int8 (if[value[a] = 1])\n}", "2:24", "== or !=" },

	{ "names/call-twice", "f()\n\nf()", "3:1", "already declared at t.txt:1:1" },
	{ "names/type-twice", "resource s[int8]\ntype s int8", "2:6", "t.txt:1:10" },
	{ "names/field-twice", "f(a int8, a int8)", "1:11", "used twice" },
	{ "names/parameter-twice", "type t[A, A] A", "1:11", "used twice" },
	{ "names/reserved", "type int32 int8", "1:6", "part of the language" },
	{ "names/type", "f(a ptr[in, itn32], b worse)", "1:13", "did you mean \"int32\"?" },
	{ "names/flags-as-type", "x = 1\nf(a x)", "2:5", "write flags[x]" },
	{ "names/number-as-type", "f(a 5)", "1:5", "const[VALUE]" },
	{ "names/flag-set", "modes = 1\nf(a flags[mode])", "2:11", "did you mean \"modes\"?" },
	{ "names/constant", "x = ONE, FOUT", "1:10", "did you mean \"FOUR\"? To supply it" },
	{ "names/call-number", "nonesuch()", "1:1", "trapline-update-consts t.txt" },
	{ "names/after-absent", "f(a const[GONE], b nonesuch)", "1:20", "unknown type" },
	{ "names/unused-alias", "type t nonesuch", "1:8", "unknown type" },

	{ "define/struct", "x = X\ndefine X _IOR('k', 1, struct s)", "2:23", "update-consts" },
	{ "define/macro", "x = X\ndefine X 1 + BIT(2)", "2:14", "without a C compiler" },
	{ "define/unknown", "x = X\ndefine X ONE | TOW", "2:16", "did you mean \"TWO\"?" },
	{ "define/zero", "x = X\ndefine X 1 / 0", "2:12", "division by zero" },
	{ "define/shift", "x = X\ndefine X 1 << 32", "2:12", "1ULL" },
	{ "define/octal", "x = X\ndefine X 09", "2:10", "bad number" },
	{ "define/unfinished", "x = X\ndefine X (1 +", "2:14", "expected a value" },
	{ "define/ioctl-size", "x = X\ndefine X _IOR(1, 1, 16384)", "2:26", "16383" },
	{ "define/cycle", "x = X\ndefine X Y\ndefine Y X", "3:10", "in terms of itself" },
	{ "define/rival", "x = X\ndefine X 1\ndefine X 2", "3:10", "t.txt:2:10" },

	{ "types/arity", "f(a ptr[int8])", "1:5", "write ptr[in|out|inout, TYPE]" },
	{ "types/direction", "f(a ptr[ni, int8])", "1:9", "did you mean \"in\"?" },
	{ "types/no-base", "s {\n\ta const[1]\n}", "2:4", "needs a size" },
	{ "types/bad-base", "f(a const[1, vma])", "1:14", "plain integer" },
	{ "types/too-wide", "f(a const[256, int8])", "1:11", "does not fit in 8 bits" },
	{ "types/backwards", "f(a int8[5:1])", "1:10", "backwards" },
	{ "types/backwards-negative", "f(a int8[5:-3])", "1:10", "backwards" },
	{ "types/backwards-count", "f(a vma[5:1])", "1:9", "backwards" },
	{ "types/step", "f(a int8[1:5, 0])", "1:15", "at least 1" },
	{ "types/step-alone", "f(a int8[1, 2])", "1:13", "only a range" },
	{ "types/width", "s {\n\ta int8:9\n}", "2:9", "from 1 to 8" },
	{ "types/width-of-pointer", "s {\n\ta vma:3\n}", "2:8", "only an integer" },
	{ "types/proc", "f(a proc[1, 0])", "1:13", "at least 1" },
	{ "types/plus-number", "f(a plus[int32, 0:1])", "1:10", "adds to a resource" },
	{ "types/plus-range", "resource r[int8]\nf(a plus[r, -1:1])", "2:13", "0xffffffff" },
	{ "types/fmt", "f(a ptr[in, fmt[dec, string]])", "1:22", "cannot print" },
	{ "types/csum", "s {\n\ta csum[s, pseudo, int16]\n}", "2:4", "PROTOCOL" },
	{ "types/string-size", "f(a ptr[in, string[\"abc\", 3]])", "1:20",
	  "4 bytes does not fit in 3" },
	{ "types/opt-struct", "s {\n\ta int8\n}\nf(a ptr[in, s[opt]])", "4:13", "on the pointer" },
	{ "types/template-arity", "type t[A] A\nf(a t)", "2:5", "takes 1 argument, not 0" },
	{ "types/template-argument", "type t[A] A[0:1]\nf(a t[int8[2]])", "2:7", "parameter A" },

	{ "flags/mixed", "x = 1, \"a\"", "1:8", "mixes" },
	{ "flags/strings-as-numbers", "x = \"a\"\nf(a flags[x])", "2:11", "holds strings" },
	{ "flags/cycle", "x = y\ny = x", "2:5", "in terms of itself" },
	{ "resource/base", "resource r[vma]", "1:12", "plain integer or another resource" },
	{ "resource/cycle", "resource a[b]\nresource b[a]", "2:12", "in terms of itself" },

	{ "record/attribute", "s {\n\ta int8\n} [pakced]", "3:4", "did you mean \"packed\"?" },
	{ "record/union-attribute", "s [\n\ta int8\n] [packed]", "3:4", "one of size, varlen" },
	{ "record/alignment", "s {\n\ta int8\n} [align[3]]", "3:10", "power of two" },
	{ "record/too-small", "s {\n\ta int32\n} [size[2]]", "1:1", "needs 4 bytes" },
	{ "record/size-of-varlen", "s {\n\ta string\n} [size[2]]", "1:1", "cannot have size" },
	{ "record/varlen-inside", "s {\n\ta string\n\tb int8\n}", "2:2", "[packed]" },
	{ "record/varlen-option", "s [\n\ta string\n]", "2:2", "[varlen]" },
	{ "record/two-directions", "s {\n\ta int8 (in, out)\n}", "2:14", "one direction" },
	{ "record/overlay-first", "s {\n\ta int8 (out_overlay)\n}", "2:2", "not the first" },
	{ "record/contains-itself", "s {\n\ta array[s, 2]\n}", "2:10", "contains itself" },
	{ "record/endless", "s {\n\ta ptr[in, r]\n}\nr {\n\ta s\n}", "1:1", "add opt" },
	{ "record/itself-beside-list", "s {\n\ta array[r]\n\tb r\n} [packed]\nr {\n\ta s\n}", "1:1",
	  "without end" },

	{ "if/twice", "s {\n\ta int8 (if[1], if[2])\n}", "2:17", "one condition" },
	{ "if/unclosed", "s {\n\ta int8 (if[(1 & 2])\n}", "2:19", "an operator or \")\"" },
	{ "if/bare-field", "s {\n\ta int8\n\tb int8 (if[a])\n}", "3:13", "write value[a]" },
	{ "if/form", "s {\n\ta int8 (if[value])\n}", "2:13", "value[FIELD]" },
	{ "if/bitfield", "s {\n\ta int8:3 (if[1])\n}", "2:2", "a bitfield cannot" },
	{ "if/last-option", "u [\n\ta int8 (if[1])\n]", "2:2", "the last option" },
	{ "if/not-packed", "s {\n\ta int8 (if[1])\n\tb int8\n}", "2:2", "[packed]" },
	{ "if/argument", "f(a int8, b int8 (if[value[a]]))", "1:11", "no attributes" },
	{ "if/unknown-field", "s {\n\tkind int8\n\tb int8 (if[value[kin]])\n}\nf(a ptr[in, s])",
	  "3:19", "did you mean \"kind\"?" },
	{ "if/length", "s {\n\ta len[b, int8]\n\tb int8 (if[value[a]])\n}", "3:19",
	  "cannot test a \"len\"" },
	{ "if/conditional", "s {\n\ta int8 (if[1])\n\tb int8 (if[value[a]])\n} [packed]", "3:19",
	  "not always there" },

	{ "path/sibling", "f(buf buffer[in], n len[bug])", "1:25", "did you mean \"buf\"?" },
	{ "path/field", "s {\n\ta int8\n}\nf(p ptr[in, s], n len[p:z])", "4:25", "no field \"z\"" },
	{ "path/through-number", "f(a int8, n len[a:b])", "1:19", "only through structs" },
	{ "path/parent-of-call", "f(n len[parent])", "1:9", "names nothing" },
	{ "path/whole-call", "f(n len[syscall])", "1:9", "syscall:ARGUMENT" },
	{ "path/number", "f(n len[1])", "1:9", "name of a field" },
	{ "path/offset-of-struct", "s {\n\ta offsetof[parent, int8]\n}", "2:13", "needs a field" },
	{ "path/lost-in-one-call",
	  "s {\n\ta len[r, int8]\n}\nr {\n\ta s\n}\nf(a ptr[in, r])\ng(a ptr[in, s])", "2:8",
	  "in the call g" },

	{ "call/attribute", "f() (no_generat)", "1:6", "did you mean \"no_generate\"?" },
	{ "call/attribute-form", "f() (timeout)", "1:6", "timeout[MILLISECONDS]" },
	{ "call/leaves", "f() (leaves[file])", "1:13", "did you mean \"files\"?" },
	{ "call/seven", "f(a vma, b vma, c vma, d vma, e vma, f vma, g vma)", "1:45", "at most 6" },
	{ "call/by-value", "f(a filename)", "1:5", "behind ptr" },
	{ "call/argument-attribute", "f(a int8 (out))", "1:3", "no attributes" },
	{ "call/result", "f() int32", "1:5", "only return a resource" },
	{ "call/returns-bare", "f() (returns)", "1:6", "returns[MIN:MAX]" },
	{ "call/returns-unknown", "f(size int8) (returns[sise])", "1:23", "sise" },
	{ "call/returns-negative", "f() (returns[-1:1])", "1:14", "a negative value is an error" },
	{ "call/returns-backwards", "f() (returns[2:1])", "1:14", "runs backwards" },
	{ "call/returns-pointer", "f(a buffer[in]) (returns[a])", "1:26", "no count" },
	{ "call/returns-twice", "f() (returns[0], ignore_return)", "1:18", "keep one" },
	{ "call/sentinel-shape", "f(a int8) (sentinel)", "1:12", "\"a\" is neither" },
	{ "call/releases-unknown", "f(a int8) (releases[b])", "1:21", "the call's arguments" },
	{ "call/cleanup-shape", "resource r[int8]\nf(a r, b int8) (cleanup)", "2:17", "consts" },
	{ "call/cleanup-twice", "resource r[int8]\nf(a r) (cleanup)\ng(a r) (cleanup)", "3:9",
	  "f at t.txt:2:1" },
};

static void test_error(const void *data)
{
	static const char *const line_ends[] = { "\n", "\r\n", " \t\n" };
	const struct error_case *c = data;
	g_autofree char *place = g_strdup_printf("t.txt:%s: ", c->place);
	g_auto(GStrv) lines = g_strsplit(c->text, "\n", -1);
	g_autoptr(GError) err = NULL;

	g_assert_null(fixture_try(c->text, &err));
	fixture_assert_error(err, place, c->words);
	for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
		g_autofree char *joined = g_strjoinv(line_ends[i], lines);
		g_autofree char *text = g_strconcat("\xef\xbb\xbf", joined, line_ends[i], NULL);
		g_autoptr(GError) again = NULL;

		g_assert_null(fixture_try(text, &again));
		g_assert_cmpstr(again->message, ==, err->message);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	fixture_add_rows("/errors/", cases, test_error);
	return g_test_run();
}
