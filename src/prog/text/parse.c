#include "prog/text/parser.h"

#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/text/plural.h"
#include "prog/core/conditions.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"
#include "prog/core/limits.h"
#include "prog/core/results.h"
#include "prog/text/text.h"

#include <string.h>

static bool fail_unknown_call(struct parser *parser, const char *where, const char *name)
{
	const GPtrArray *set_aside = catalog_set_aside(parser->catalog);
	struct nearest nearest = { .typed = name };
	struct skipped *skipped = parser->scanner->skipped;

	if (skipped)
		parser->scanner->err = skipped->count++ ? NULL : &skipped->first;
	/* A hint takes long to find, and a foreign corpus has thousands of these. */
	if (!parser->scanner->err)
		return false;
	for (size_t i = 0; set_aside && i < set_aside->len; i++) {
		if (strcmp(set_aside->pdata[i], name) == 0)
			return scanner_fail(parser->scanner, where,
					    "\"%s\" is described, but trapline cannot run it",
					    name);
	}
	for (size_t i = 0; i < catalog_syscall_count(parser->catalog); i++)
		nearest_offer(&nearest, catalog_syscall(parser->catalog, i)->name);

	/* Another catalog's variant is often a call that ours has under the bare name. */
	g_autofree char *bare = g_strndup(name, strcspn(name, "$"));
	if (!nearest.best && catalog_find(parser->catalog, bare))
		nearest.best = bare;

	g_autofree char *hint = nearest_hint(&nearest);
	return scanner_fail(parser->scanner, where, "unknown call \"%s\"%s", name, hint);
}

static bool parse_arguments(struct parser *parser, struct call *call)
{
	struct scanner *scanner = parser->scanner;
	size_t count = call->syscall->arg_count;

	if (!scanner_expect(scanner, '('))
		return false;
	for (size_t i = 0; i < count; i++) {
		if (*scanner->at == ')')
			parse_auto(parser, &call->args[i]);
		else if (!parse_arg(parser, &call->args[i]) || !parse_separator(parser, ')'))
			return false;
	}
	if (*scanner->at != ')' && !scanner_at_line_end(scanner))
		return scanner_fail(scanner, scanner->at, "%s takes %zu argument%s",
				    call->syscall->name, count, plural(count));
	return scanner_expect(scanner, ')');
}

static bool parse_count(struct scanner *scanner, uint32_t *count)
{
	uint64_t value;

	if (!scanner_expect(scanner, ':') || !scanner_number(scanner, INT32_MAX, &value))
		return false;
	*count = value;
	return true;
}

/* Only an async call can wait for the next one. */
static bool parse_hold(struct scanner *scanner, struct call *call)
{
	uint64_t point;

	if (!scanner_expect(scanner, ':') || !scanner_number(scanner, UINT8_MAX, &point))
		return false;
	call->hold = point;
	call->async = true;
	return true;
}

static bool parse_property(struct scanner *scanner, struct call *call)
{
	if (scanner_accept_word(scanner, "fail_nth"))
		return parse_count(scanner, &call->fail_nth);
	if (scanner_accept_word(scanner, "rerun"))
		return parse_count(scanner, &call->rerun);
	if (scanner_accept_word(scanner, "hold"))
		return parse_hold(scanner, call);
	if (scanner_accept_word(scanner, "async"))
		call->async = true;
	else if (scanner_accept_word(scanner, "unprivileged"))
		call->unprivileged = true;
	else
		return scanner_unexpected(scanner, "async, unprivileged, fail_nth, hold or rerun");
	return true;
}

static bool parse_properties(struct parser *parser, struct call *call)
{
	if (!scanner_accept(parser->scanner, '('))
		return true;
	while (!scanner_accept(parser->scanner, ')')) {
		if (!parse_property(parser->scanner, call) || !parse_separator(parser, ')'))
			return false;
	}
	return true;
}

static gboolean publish_result(void *name, void *id, void *results)
{
	g_hash_table_insert(results, name, id);
	return true;
}

static bool parse_call(struct parser *parser)
{
	struct scanner *scanner = parser->scanner;
	struct prog *prog = parser->prog;
	const char *start = scanner->at, *name_start = start;
	g_autofree char *result = NULL;
	struct name name;

	if (prog->length == WIRE_MAX_CALLS)
		return scanner_fail(scanner, start, "a program has at most %d calls",
				    WIRE_MAX_CALLS);
	if (!scanner_name(scanner, "a call", &name))
		return false;
	if (scanner_accept(scanner, '=')) {
		result = g_strdup(name.text);
		name_start = scanner->at;
		if (!scanner_name(scanner, "a call", &name))
			return false;
	}

	const struct syscall *syscall = catalog_find(parser->catalog, name.text);
	if (!syscall)
		return fail_unknown_call(parser, name_start, name.text);

	struct call *call = call_new(prog, syscall);
	if (!parse_arguments(parser, call) || !parse_properties(parser, call))
		return false;
	if (!scanner_at_line_end(scanner))
		return scanner_unexpected(scanner, "the end of the line");
	conditions_fix_automatic(prog, call);
	prog_insert(prog, prog->length, call);

	const char *excess = prog->exhausted ? LIMIT_TOO_LARGE : limits_check(prog);
	if (excess)
		return scanner_fail(scanner, start, "%s", excess);
	lengths_fix_automatic(call);
	g_hash_table_foreach_steal(parser->pending, publish_result, parser->results);
	if (result)
		publish_result(g_steal_pointer(&result), GUINT_TO_POINTER(call->defines),
			       parser->results);
	return true;
}

/* "# program 3" is one, and "# program that opens a file" is not. */
static bool at_separator(const struct scanner *scanner)
{
	if (strncmp(scanner->at, PROG_SEPARATOR, strlen(PROG_SEPARATOR)) != 0)
		return false;

	const char *rest = scanner->at + strlen(PROG_SEPARATOR);
	rest += strspn(rest, " \t\r");
	return !*rest || *rest == '\n' || g_ascii_isdigit(*rest);
}

/* Returns whether a call comes next, rather than the end of the text or, if asked, a separator. */
static bool skip_to_call(struct scanner *scanner, bool stop_at_separator)
{
	while (*scanner->at && scanner_at_line_end(scanner)) {
		if (stop_at_separator && at_separator(scanner))
			return false;
		scanner_next_line(scanner);
	}
	return *scanner->at;
}

static struct prog *parse_program(const struct catalog *catalog, struct scanner *scanner,
				  bool stop_at_separator)
{
	g_autoptr(Prog) prog = prog_new();
	g_autoptr(GHashTable) results =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) pending =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct parser parser = { scanner, catalog, prog, results, pending, 0 };
	unsigned lines[WIRE_MAX_CALLS] = { 0 };

	if (!skip_to_call(scanner, false))
		return fail_null(scanner->err, FAILURE_INPUT, "1:1: the program has no calls");
	do {
		if (!parse_call(&parser))
			return NULL;
		lines[prog->length - 1] = scanner->line;
		scanner_next_line(scanner);
	} while (skip_to_call(scanner, stop_at_separator));

	const struct call *overflow = layout_automatic(prog);
	for (size_t i = 0; i < prog->length; i++) {
		if (prog->calls[i] == overflow)
			return fail_null(scanner->err, FAILURE_INPUT,
					 "%u:1: the data area has no room left for &AUTO",
					 lines[i]);
	}
	results_relink(prog);
	/* A copy holds none of the memory that growing arrays left behind. */
	return prog_clone(prog);
}

struct prog *prog_parse(const struct catalog *catalog, const char *text, GError **err)
{
	struct scanner scanner = scanner_start(text, err);

	if (strlen(text) > PROG_MAX_TEXT_MIB << 20)
		return fail_null(err, FAILURE_INPUT, "1:1: larger than the limit of %d MiB",
				 PROG_MAX_TEXT_MIB);
	return parse_program(catalog, &scanner, false);
}

/* From wherever in a program its error was found. */
static void skip_program(struct scanner *scanner)
{
	while (skip_to_call(scanner, true))
		scanner_next_line(scanner);
}

GPtrArray *prog_parse_all(const struct catalog *catalog, const char *text, GArray *first_lines,
			  struct skipped *skipped, bool is_log, GError **err)
{
	g_autoptr(GPtrArray) progs = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);
	struct scanner scanner = scanner_start(text, err);
	size_t memory = 0;

	scanner.skipped = is_log ? NULL : skipped;
	if (!skip_to_call(&scanner, false) && is_log)
		return fail_null(err, FAILURE_INPUT, "1:1: the log holds no calls");
	do {
		unsigned line = scanner.line;
		size_t skipped_before = skipped ? skipped->count : 0;

		if (skipped && is_log)
			scanner.err = skipped->count ? NULL : &skipped->first;
		struct prog *prog = parse_program(catalog, &scanner, true);
		scanner.err = err;
		if (!prog && skipped && is_log)
			skipped->count++;
		if (skipped && skipped->count > skipped_before) {
			skip_program(&scanner);
			continue;
		}
		if (!prog)
			return NULL;
		g_ptr_array_add(progs, prog);
		if (first_lines)
			g_array_append_val(first_lines, line);
		memory += sizeof(*prog) + prog->allocated;
		if (memory > PROG_MAX_MEMORY_MIB << 20)
			return fail_null(err, FAILURE_INPUT,
					 "%u:1: the programs need over %d MiB of memory",
					 scanner.line, PROG_MAX_MEMORY_MIB);
	} while (skip_to_call(&scanner, false));
	return g_steal_pointer(&progs);
}
