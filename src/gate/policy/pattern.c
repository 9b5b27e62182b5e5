#include "gate/policy/pattern.h"

#include "base/failure.h"
#include "base/folder.h"
#include "base/walk.h"
#include "gate/yaml/node.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_GLOBS 1024
#define LONGEST 4096
#define ANY_FOLDERS "/**/"

#define QUOTE "(?:['\"`]|\xe2\x80[\x98\x99\x9c\x9d])"
/* Passes over what a \ or brackets make plain. */
#define BARE(regex) "(?:\\\\[[:punct:]]|\\[(?:\\[:\\w+:]|[^]|])+])(*SKIP)(*F)|" regex

/* Something that was not written as a glob. */
struct mistake {
	const char *regex;
	const char *glob; /* what to put in its place, or NULL if nothing will do */
	const char *why;
};

static const struct mistake word_mistakes[] = {
	{ "^/([^/]*)/[gi]?$", "\\1", "it is no regular expression" },
	{ "(?:\\\\s|\\[\\[:space:]])[+*]?|\xc2\xa0", " ", "words are parted by a space" },
	{ "(?:\\\\[wS]|\\.|\\[\\^ ])[+]|\\\\[wS][*]?", "*", "any text is *" },
	{ "\\\\d[+*]?", "[0-9]*", "a digit is [0-9]" },
	{ "][+]", "]*", "+ repeats nothing" },
	{ "\\\\([|()])", "\\1", "choices read a|b, with no \\" },
	{ "\\\\[bAzZ<>]|" BARE("\\^|[$](?=$|[ |)])"), "", "it is for whole words, with no anchor" },
	{ "\\[([^]]*[|][^]]*|(?<= \\[)[a-z]{3,})]", "\\1", "brackets stand for one letter" },
	{ " ?[.]{3}$", "", "further words may always follow" },
	{ BARE(QUOTE), "", "quotes would be part of the word" },
	{ "\xe2\x80[\x93\x94]", "--", "an option begins with plain hyphens" },
	{ BARE("[$]"), NULL, "no variable is expanded; write its value" },
	{ BARE("[(){}]"), NULL, "choices read {a,b} or (a|b), and a plain bracket reads [(]" },
	{ BARE("[&<>;]"), NULL, "it is for one command; give each a rule of its own" },
	{ BARE("\\\\"), NULL, "a \\ only makes a sign such as * plain" },
	{ 0 },
};

/* As in nft.*add. A program's folder is not matched, and after a digit it is part of a version. */
static const struct mistake forbidding_word_mistakes[] = {
	{ "^\\S*/(*SKIP)(*F)|" BARE("(?<=[^\\d,])[.][*+](?=[\\w/-])"), NULL,
	  "a pattern stays within one word; write each word, as in 'systemctl * nginx', or [.] for "
	  "a dot" },
	{ 0 },
};

/* A file may have any name, so these are only what is hardly ever meant as one. */
static const struct mistake path_mistakes[] = {
	{ "^" QUOTE "(.*)" QUOTE "$", "\\1", "quotes would be part of the name" },
	{ "^\\s+|\\s+$|(?<=,) +(?=/)", "", "the space would be part of the name" },
	{ "^\\^|" BARE("[$]$"), "", "it is for whole paths, with no anchor" },
	{ "(?:\\\\[wS]|\\.|\\[\\^/])[+]|\\\\[wS][*]", "*", "any text is *" },
	{ "\\\\d[+*]?", "[0-9]*", "a digit is [0-9]" },
	{ "][+]", "]*", "+ repeats nothing" },
	{ "\\\\([|])|\\\\([(])(?=.*[|])|(?<=[|])(\\w*)\\\\([)])", "\\1\\2\\3\\4",
	  "choices read (a|b), with no \\" },
	{ BARE("(?:^|[/,])[$][[:alpha:]_(]|[$][{]"), NULL,
	  "no variable is expanded; write its value, or \\$ for the sign itself" },
	{ BARE("[{]\\w+[.][.]\\w+}|][{]\\d+}|[{]\\d+,\\d*}"), NULL, "a range reads [0-9]" },
	{ BARE("[|]|[\\s:;]/|[{][^}]*,"), NULL, "it is one path; list each, or write {a,b}" },
	{ 0 },
};

static const struct mistake forbidding_path_mistakes[] = {
	{ "[.][*].*\\\\[.]", NULL,
	  "a pattern stays within one name; write a glob such as *.conf, or a folder for all that "
	  "is in it" },
	{ 0 },
};

static const struct mistake unit_mistakes[] = {
	{ BARE("[$^]|" QUOTE), "", "it is a name or a glob, with no anchor or quote" },
	{ "\\\\[.]", ".", "a dot is plain" },
	{ "[.][+]", "*", "any text is *" },
	{ "\\s+", ",", "units are parted by commas" },
	{ "[^][[:alnum:]:_.@/*?!\\\\-]|\\\\(?!x)", NULL, "no unit has such a name" },
	{ 0 },
};

static GRegex *compile(const struct mistake *mistake)
{
	return g_regex_new(mistake->regex, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static char *mend(const struct mistake *mistakes, const char *text)
{
	char *mended = g_strdup(text);

	for (; mistakes->glob; mistakes++) {
		g_autoptr(GRegex) regex = compile(mistakes);
		g_autofree char *before = mended;

		mended = g_regex_replace(regex, before, -1, 0, mistakes->glob, 0, NULL);
	}
	return mended;
}

static bool check(const struct mistake *mistakes, const char *glob, const char *text, GError **err)
{
	for (const struct mistake *mistake = mistakes; mistake->regex; mistake++) {
		g_autoptr(GRegex) regex = compile(mistake);

		if (!g_regex_match(regex, glob, 0, NULL))
			continue;

		g_autofree char *mended = mend(mistakes, text);
		if (mistake->glob && *mended && !g_str_equal(mended, text))
			return fail(err, FAILURE_INPUT, "\"%s\" would not match: %s; write '%s'",
				    text, mistake->why, mended);
		return fail(err, FAILURE_INPUT, "\"%s\" would not match: %s", text, mistake->why);
	}
	return true;
}

/* Past one letter, or what a \ or brackets make one of. */
static const char *step(const char *at)
{
	const char *close = *at == '[' && at[1] ? strchr(at + 2, ']') : NULL;

	return close ? close + 1 : at + 1 + (*at == '\\' && at[1]);
}

/* Fills @choices from the group that opens at @at, and returns what follows; or else NULL. */
static const char *read_group(const char *at, GPtrArray *choices)
{
	bool round = *at == '(';
	const char *start = at + 1 + (round && g_str_has_prefix(at, "(?:") ? 2 : 0);
	int depth = 0;

	if (!round && *at != '{')
		return NULL;
	for (at = start; *at; at = step(at)) {
		bool closes = *at == (round ? ')' : '}');

		if (!depth && (closes || *at == '|' || (!round && *at == ','))) {
			g_ptr_array_add(choices, g_strndup(start, at - start));
			start = at + 1 + (at[1] == ' ' && !closes);
		}
		if (!depth && closes) {
			bool optional = round && at[1] == '?';

			if (optional)
				g_ptr_array_add(choices, g_strdup(""));
			return choices->len > 1 ? at + 1 + optional : NULL;
		}
		depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
	}
	return NULL;
}

struct expansion {
	GPtrArray *globs;
	enum pattern_use use;
	bool by_regex; /* whether ".*" and "?" get their second meaning */
};

/* The same for ".*", " +", and a letter with "?" after it. These choices are not read again. */
static const char *read_repeat(const struct expansion *expansion, const char *text, const char *at,
			       GPtrArray *choices)
{
	bool forbids = expansion->use == PATTERN_FORBIDS;

	if (!expansion->by_regex)
		return NULL;
	if (g_str_has_prefix(at, ".*") && (forbids || (at > text && g_ascii_isalnum(at[-1])))) {
		g_ptr_array_add(choices, g_strdup(".*"));
		g_ptr_array_add(choices, g_strdup(forbids ? "*" : ""));
	} else if (forbids && g_str_has_prefix(at, " +") && g_ascii_isalnum(at[2])) {
		g_ptr_array_add(choices, g_strdup(" +"));
		g_ptr_array_add(choices, g_strdup(" "));
	} else if (forbids && (g_ascii_isalnum(*at) || *at == '-') && at[1] == '?') {
		for (int length = 2; length >= 0; length--)
			g_ptr_array_add(choices, g_strndup(at, length));
	}
	return choices->len ? at + 2 : NULL;
}

/* The first @done bytes of @text are a glob already. */
static void expand(const struct expansion *expansion, const char *text, size_t done)
{
	for (const char *at = text + done; *at; at = step(at)) {
		g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
		const char *rest = read_repeat(expansion, text, at, choices);
		bool final = rest;

		/* A shell's @(a|b) is a group too. */
		if (!rest && !(rest = read_group(at + g_str_has_prefix(at, "@("), choices)))
			continue;
		for (unsigned i = 0; i < choices->len && expansion->globs->len <= MOST_GLOBS; i++) {
			const char *choice = choices->pdata[i];
			g_autofree char *one =
				g_strdup_printf("%.*s%s%s", (int)(at - text), text, choice, rest);

			expand(expansion, one, at - text + (final ? strlen(choice) : 0));
		}
		return;
	}
	g_ptr_array_add(expansion->globs, g_strdup(text));
}

static GStrv expand_from(const char *text, size_t done, enum pattern_use use, bool by_regex,
			 GError **err)
{
	g_autoptr(GPtrArray) globs = g_ptr_array_new_null_terminated(1, g_free, true);

	if (strlen(text) > LONGEST)
		return fail_null(err, FAILURE_INPUT, "a pattern is over the limit of %d bytes",
				 LONGEST);
	expand(&(struct expansion){ globs, use, by_regex }, text, done);
	if (globs->len > MOST_GLOBS)
		return fail_null(err, FAILURE_INPUT, "\"%s\" has more than the limit of %d choices",
				 text, MOST_GLOBS);
	return (GStrv)g_ptr_array_free(g_steal_pointer(&globs), false);
}

GStrv pattern_commands(const char *text, enum pattern_use use, GError **err)
{
	g_auto(GStrv) globs = expand_from(text, 0, use, true, err);

	for (char **glob = globs; globs && *glob; glob++)
		if ((use == PATTERN_FORBIDS &&
		     !check(forbidding_word_mistakes, *glob, text, err)) ||
		    !check(word_mistakes, *glob, text, err))
			return NULL;
	return g_steal_pointer(&globs);
}

/* Splits each of @globs at @partings. */
static GStrv split_all(char **globs, const char *partings)
{
	g_autofree char *all = g_strjoinv((char[]){ *partings, '\0' }, globs);

	return g_strsplit_set(all, partings, -1);
}

GStrv pattern_words(const char *text, enum pattern_use use, GError **err)
{
	g_auto(GStrv) globs = pattern_commands(text, use, err);

	return globs && *text ? split_all(globs, "|,") : g_steal_pointer(&globs);
}

GStrv pattern_units(const char *text, GError **err)
{
	g_auto(GStrv) globs = expand_from(text, 0, PATTERN_FORBIDS, false, err);
	g_auto(GStrv) units = globs ? split_all(globs, ",|") : NULL;
	g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

	for (char **unit = units; units && *unit; unit++) {
		if (!check(unit_mistakes, g_strstrip(*unit), text, err))
			return NULL;
		if (**unit)
			g_strv_builder_add(kept, *unit);
	}
	return units ? g_strv_builder_end(kept) : NULL;
}

/* How many bytes of @text, up to a / or its end, name a file that is there. */
static size_t existing_length(const char *text, const char *file)
{
	struct stat unused;

	for (size_t length = MIN(strlen(text), LONGEST); length; length--) {
		g_autofree char *start = strchr("/", text[length]) ? g_strndup(text, length) : NULL;
		g_autofree char *path = start ? node_path(file, start) : NULL;

		if (path && !lstat(path, &unused))
			return length;
	}
	return 0;
}

char *pattern_as_glob(const char *pattern)
{
	size_t existing = existing_length(pattern, "");
	g_autofree char *start = g_strndup(pattern, existing), *plain = folder_as_glob(start);

	return g_strconcat(plain, pattern + existing, NULL);
}

static int stops_glob(G_GNUC_UNUSED const char *folder, int error)
{
	return error != ENOENT && error != ENOTDIR && error != ELOOP;
}

bool pattern_find(const char *wild, glob_t *found)
{
	g_autofree char *whole = g_strconcat(g_str_has_prefix(wild, "**/") ? "./" : "", wild, NULL);
	const char *any = strstr(whole, ANY_FOLDERS);

	if (!any)
		return glob(whole, GLOB_TILDE | (found->gl_pathc ? GLOB_APPEND : 0), stops_glob,
			    found) != GLOB_ABORTED;

	g_autofree char *head = g_strndup(whole, any + 1 - whole);
	g_auto(glob_t) roots = { 0 };
	bool read = pattern_find(head, &roots);
	g_autoptr(FTS) walk =
		roots.gl_pathc ? fts_open(roots.gl_pathv, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;
	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		read &= entry->fts_info != FTS_DNR;
		if (entry->fts_info != FTS_D)
			continue;

		g_autofree char *folder = folder_as_glob(entry->fts_path);
		g_autofree char *below = g_build_filename(folder, any + strlen(ANY_FOLDERS), NULL);
		read &= pattern_find(below, found);
	}
	return read;
}

/* Whether it finds a file as a glob, and so was meant as one. */
static bool finds_a_file(const char *text, size_t existing, const char *file)
{
	g_autofree char *path = node_path(file, text), *whole = pattern_as_glob(path);
	glob_t found = { 0 };
	bool any = !strstr(text + existing, "/.*") && !glob(whole, GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return any;
}

GStrv pattern_paths(const char *text, const char *file, enum pattern_use use, GError **err)
{
	size_t existing = existing_length(text, file);
	bool by_regex = use == PATTERN_FORBIDS && !finds_a_file(text, existing, file);
	g_auto(GStrv) globs = expand_from(text, existing, use, by_regex, err);

	for (char **glob = globs; globs && *glob; glob++) {
		const char *rest = *glob + existing_length(*glob, file);

		if (!**glob)
			return fail_null(err, FAILURE_INPUT, "\"%s\" has an empty choice", text);
		if (*rest &&
		    (!check(path_mistakes, rest, text, err) ||
		     (use == PATTERN_FORBIDS && !check(forbidding_path_mistakes, rest, text, err))))
			return NULL;

		g_autofree char *relative = *glob;
		*glob = node_path(file, relative);
	}
	return g_steal_pointer(&globs);
}

/* Moves both past the names that they share, which so count as they stand, brackets and all. */
static void skip_shared(const char **pattern, const char **path)
{
	while (**pattern) {
		size_t length = 1 + strcspn(*pattern + 1, "/");

		if (strncmp(*pattern, *path, length) != 0 || !strchr("/", (*path)[length]))
			return;
		*pattern += length;
		*path += length;
	}
}

bool pattern_covers(const char *pattern, const char *path)
{
	if (g_str_equal(pattern, "/"))
		return strchr("/", *path);
	skip_shared(&pattern, &path);

	const char *any = strstr(pattern, ANY_FOLDERS);
	if (!any)
		return !*pattern || !fnmatch(pattern, path, FNM_PATHNAME | FNM_LEADING_DIR);

	g_autofree char *head = g_strndup(pattern, any - pattern);
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		g_autofree char *folder = g_strndup(path, slash - path);

		if (pattern_covers(head, folder) &&
		    pattern_covers(any + strlen(ANY_FOLDERS) - 1, slash))
			return true;
	}
	return false;
}

bool pattern_any_covers(const GPtrArray *patterns, const char *path)
{
	for (unsigned i = 0; i < patterns->len; i++)
		if (pattern_covers(patterns->pdata[i], path))
			return true;
	return false;
}

bool pattern_is_below(const char *pattern, const char *path)
{
	if (g_str_equal(path, "/"))
		return true;
	skip_shared(&pattern, &path);
	for (const char *slash = pattern; (slash = strchr(slash, '/')); slash++) {
		g_autofree char *folder = g_strndup(pattern, slash - pattern);

		if (!fnmatch(folder, path, g_str_has_suffix(folder, "/**") ? 0 : FNM_PATHNAME))
			return true;
	}
	return false;
}
