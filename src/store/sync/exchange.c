#include "store/sync/exchange.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "store/files.h"
#include "store/reproducer.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

/* Another format of journal would get another folder, so that releases can share a sync. */
#define JOURNALS "journals-1"
#define LONGEST_LINE (1 << 20)

static const char *const shelves[] = { "reproduced", "unreproduced" };

struct exchange {
	char *shared, *campaign, *journals;
	char *name;          /* of our journal */
	json_t *memory;      /* "shared", "journal", "last_row", and "taken" */
	json_t *read;        /* in it: bytes, by a journal's name */
	bool is_remembered;  /* as it is now */
	GHashTable *known;   /* the digests of programs that were sent or received */
	GHashTable *crashes; /* the paths that were received */
	GHashTable *offered; /* the paths that our reproducers have, or would have had */
};

/* Returns whether it is new. */
static bool learn(struct exchange *exchange, const char *program)
{
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, program, -1);

	return g_hash_table_add(exchange->known,
				GSIZE_TO_POINTER(g_ascii_strtoull(digest + 16, NULL, 16)));
}

static bool append(const struct exchange *exchange, const char *text, GError **err)
{
	g_autofree char *path = g_build_filename(exchange->journals, exchange->name, NULL);
	FILE *journal = g_mkdir_with_parents(exchange->journals, 0777) ? NULL : fopen(path, "ae");
	bool is_written = journal && fputs(text, journal) >= 0;

	return (journal && !fclose(journal) && is_written) ||
	       fail(err, FAILURE_CANNOT_RUN, "--sync: cannot write in %s: %s", exchange->shared,
		    g_strerror(errno));
}

/* What is remembered only saves work, so when in doubt it is dropped. */
static void recall(struct exchange *exchange)
{
	g_autofree char *path = g_build_filename(exchange->campaign, STORE_SYNC_MEMORY, NULL);
	json_auto_t *old = json_load_file(path, 0, NULL);
	const char *shared = "", *journal = "";
	json_int_t last_row = 0;
	json_t *read = NULL;

	json_unpack(old, "{ss ss sI so}", "shared", &shared, "journal", &journal, "last_row",
		    &last_row, "taken", &read);

	g_autofree char *sent_to = g_build_filename(exchange->journals, journal, NULL);
	g_autofree char *place = g_uri_escape_string(exchange->shared, "/", false);
	bool holds = json_is_object(read) && g_str_equal(shared, place) &&
		     g_file_test(sent_to, G_FILE_TEST_IS_REGULAR);
	exchange->read = holds ? json_incref(read) : json_object();
	exchange->memory = json_pack("{ss ss sI so}", "shared", place, "journal", exchange->name,
				     "last_row", holds ? last_row : 0, "taken", exchange->read);
}

struct exchange *exchange_open(const char *shared, const char *campaign, GError **err)
{
	g_autoptr(Exchange) exchange = g_new0(struct exchange, 1);

	exchange->shared = g_canonicalize_filename(shared, NULL);
	exchange->campaign = g_canonicalize_filename(campaign, NULL);
	exchange->journals = g_build_filename(exchange->shared, JOURNALS, NULL);
	exchange->known = g_hash_table_new(NULL, NULL);
	exchange->crashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	exchange->offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	/* The campaign's lock lets only one process have this name. */
	g_autofree char *self = g_strconcat(g_get_host_name(), ":", exchange->campaign, NULL);
	exchange->name = g_compute_checksum_for_string(G_CHECKSUM_MD5, self, -1);
	recall(exchange);
	return append(exchange, "", err) ? g_steal_pointer(&exchange) : NULL;
}

void exchange_free(struct exchange *exchange)
{
	if (!exchange)
		return;
	g_free(exchange->shared);
	g_free(exchange->campaign);
	g_free(exchange->journals);
	g_free(exchange->name);
	json_decref(exchange->memory);
	g_hash_table_unref(exchange->known);
	g_hash_table_unref(exchange->crashes);
	g_hash_table_unref(exchange->offered);
	g_free(exchange);
}

void exchange_note_received(struct exchange *exchange, const GPtrArray *programs)
{
	for (size_t i = 0; i < programs->len; i++)
		learn(exchange, programs->pdata[i]);
}

int64_t exchange_last_row(const struct exchange *exchange)
{
	return json_integer_value(json_object_get(exchange->memory, "last_row"));
}

bool exchange_send(struct exchange *exchange, const GPtrArray *programs, int64_t last_row,
		   GError **err)
{
	/* This ends a line that a kill or a full disk cut short. */
	g_autoptr(GString) lines = g_string_new("\n");

	for (size_t i = 0; i < programs->len; i++) {
		json_auto_t *text = json_string(programs->pdata[i]);
		g_autofree char *line = json_dumps(text, JSON_ENCODE_ANY);

		if (line && learn(exchange, programs->pdata[i]))
			g_string_append_printf(lines, "%s\n", line);
	}
	if (lines->len > 1 && !append(exchange, lines->str, err)) {
		g_hash_table_remove_all(exchange->known); /* or the next try would send nothing */
		return false;
	}
	exchange->is_remembered &= !programs->len;
	json_object_set_new(exchange->memory, "last_row", json_integer(last_row));
	return true;
}

static bool beats_all(const char *folder, const char *shelf, const char *name)
{
	g_autoptr(GDir) dir = g_dir_open(shelf, 0, NULL);

	for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
		g_autofree char *other = g_build_filename(shelf, entry, NULL);

		if (g_str_has_prefix(entry, name) && reproducer_compare(folder, other) <= 0)
			return false;
	}
	return true;
}

/* It goes beside the others, since someone may be copying those, or sending a better one still. */
static bool offer_reproducer(struct exchange *exchange, const char *folder, const char *name,
			     GError **err)
{
	g_autofree char *shelf = g_build_filename(exchange->shared, *shelves, NULL);
	g_autofree char *digest = reproducer_digest(folder);
	g_autofree char *path = g_strdup_printf("%s/%s.%.8s", shelf, name, digest);

	if (g_hash_table_contains(exchange->offered, path))
		return true;
	if (beats_all(folder, shelf, name) && !folder_copy(folder, path, err))
		return false;
	g_hash_table_add(exchange->offered, g_steal_pointer(&path));
	return true;
}

bool exchange_send_crash(struct exchange *exchange, const struct crash_count *crash, GError **err)
{
	g_autofree char *name = g_path_get_basename(crash->dir);
	g_autofree char *best = g_build_filename(exchange->shared, *shelves, name, NULL);
	g_autofree char *path = g_build_filename(
		exchange->shared, shelves[crash->state != CRASH_REPRODUCED], name, NULL);

	if (!g_file_test(crash->dir, G_FILE_TEST_IS_DIR))
		return true;
	if (!g_file_test(best, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_EXISTS) &&
	    !folder_copy(crash->dir, path, err))
		return false;
	return crash->state != CRASH_REPRODUCED ||
	       offer_reproducer(exchange, crash->dir, name, err);
}

/* Returns how many bytes it is done with. A line that has no end yet is left for later. */
static size_t take_lines(struct exchange *exchange, const char *bytes, size_t size,
			 GPtrArray *programs, size_t most)
{
	size_t done = 0;

	for (const char *end;
	     programs->len < most && (end = memchr(bytes + done, '\n', size - done));
	     done = end + 1 - bytes) {
		json_auto_t *line =
			json_loadb(bytes + done, end - bytes - done, JSON_DECODE_ANY, NULL);

		if (json_is_string(line) && learn(exchange, json_string_value(line)))
			g_ptr_array_add(programs, g_strdup(json_string_value(line)));
	}
	return done || size < LONGEST_LINE ? done : size;
}

static void read_journal(struct exchange *exchange, const char *name, GPtrArray *programs,
			 size_t most)
{
	g_autofree char *path = g_build_filename(exchange->journals, name, NULL);
	json_int_t offset = json_integer_value(json_object_get(exchange->read, name));
	struct stat status;

	if (lstat(path, &status) || !S_ISREG(status.st_mode) || status.st_size == offset)
		return;
	if (offset < 0 || offset > status.st_size)
		offset = 0;

	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	size_t size = MIN(status.st_size - offset, LONGEST_LINE);
	g_autofree char *bytes = g_malloc(size + 1);
	ssize_t got = pread(fd, bytes, size, offset);
	size_t done = take_lines(exchange, bytes, MAX(got, 0), programs, most);

	json_object_set_new(exchange->read, name, json_integer(offset + done));
	exchange->is_remembered &= !done;
}

GPtrArray *exchange_receive(struct exchange *exchange, size_t most)
{
	GPtrArray *programs = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) dir = g_dir_open(exchange->journals, 0, NULL);

	/* In any order, or with a backlog the same few would always be read. */
	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (!g_str_equal(name, exchange->name) && g_str_is_ascii(name))
			g_ptr_array_insert(names, g_random_int_range(0, names->len + 1),
					   g_strdup(name));
	for (size_t i = 0; i < names->len && programs->len < most; i++)
		read_journal(exchange, names->pdata[i], programs, most);
	return programs;
}

GPtrArray *exchange_receive_crashes(struct exchange *exchange)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < G_N_ELEMENTS(shelves); i++) {
		g_autofree char *shelf = g_build_filename(exchange->shared, shelves[i], NULL);
		g_autoptr(GDir) dir = g_dir_open(shelf, 0, NULL);

		for (const char *name; dir && (name = g_dir_read_name(dir));)
			if (*name != '.' && g_hash_table_add(exchange->crashes,
							     g_build_filename(shelf, name, NULL)))
				g_ptr_array_add(folders, g_build_filename(shelf, name, NULL));
	}
	return folders;
}

void exchange_put_off_crash(struct exchange *exchange, const char *folder)
{
	g_hash_table_remove(exchange->crashes, folder);
}

bool exchange_remember(struct exchange *exchange, GError **err)
{
	if (exchange->is_remembered)
		return true;

	g_autofree char *text = json_dumps(exchange->memory, JSON_INDENT(1));
	exchange->is_remembered =
		folder_write(exchange->campaign, STORE_SYNC_MEMORY, text, strlen(text), err);
	return exchange->is_remembered;
}
