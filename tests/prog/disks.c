/* Disk images: what a guest gets for a call, by the guest's own unpacking and the real fsck. */
#include "sample.h"

#include "base/autoclose.h"
#include "base/embedded.h"
#include "guest/pseudo/disks/disk_image.h"
#include "prog/check/expect.h"
#include "prog/disks/damage.h"
#include "prog/disks/disk_calls.h"
#include "prog/disks/fsck.h"
#include "prog/disks/pack.h"
#include "prog/disks/soundness.h"

#include <zlib.h>

#define MOUNT(changes, options)                                                                    \
	"mount_disk(&AUTO='ext4', &AUTO={'ext4-4k\\x00', [" changes "]}, 0, &AUTO='" options "')"  \
	"\n"

extern const struct embedded_file image_files[];

static char *image_name(const struct embedded_file *file)
{
	return g_strndup(file->name, strcspn(file->name, "."));
}

static char *type_of(const char *name)
{
	return g_str_has_prefix(name, "fat-") ? g_strdup("vfat")
					      : g_strndup(name, strcspn(name, "-"));
}

/* Its sectors that are not all zeros, each after its offset, and then its size. */
static void add_to_digest(GChecksum *digest, int file)
{
	static const uint8_t zeros[SECTOR_SIZE];
	uint8_t sector[SECTOR_SIZE];
	off_t at = 0;

	for (; (at = lseek(file, at, SEEK_DATA)) >= 0; at += SECTOR_SIZE) {
		g_assert_cmpint(pread(file, sector, SECTOR_SIZE, at), ==, SECTOR_SIZE);
		if (!memcmp(sector, zeros, SECTOR_SIZE))
			continue;
		g_checksum_update(digest, (const void *)&at, sizeof(at));
		g_checksum_update(digest, sector, SECTOR_SIZE);
	}
	at = lseek(file, 0, SEEK_END);
	g_checksum_update(digest, (const void *)&at, sizeof(at));
}

static void assert_holds(int file, const uint8_t *bytes, size_t size, const GArray *sectors)
{
	uint8_t sector[SECTOR_SIZE];
	size_t found = 0;

	g_assert_cmpint(lseek(file, 0, SEEK_END), ==, size);
	for (off_t at = 0; (at = lseek(file, at, SEEK_DATA)) >= 0; at += SECTOR_SIZE) {
		g_assert_cmpint(pread(file, sector, SECTOR_SIZE, at), ==, SECTOR_SIZE);
		g_assert_cmpmem(sector, SECTOR_SIZE, bytes + at, SECTOR_SIZE);
		found += found < sectors->len && g_array_index(sectors, uint32_t, found) == at;
	}
	g_assert_cmpuint(found, ==, sectors->len);
}

static void test_image_is_sound(const void *data)
{
	g_autofree char *name = image_name(data), *type = type_of(name);
	const struct image *image = image_find(name);
	autoclose int file = disk_image_unpack((long)image->pack->data);
	g_autoptr(GString) said = g_string_new(NULL);

	assert_holds(file, image->bytes, image->size, image->sectors);
	g_assert_cmpuint(image->pack->len, <, WIRE_MAX_IMAGES_SIZE / 4);

	enum fsck_verdict verdict = fsck_run(type, file, said);
	if (said->len && verdict != FSCK_SOUND)
		g_error("%s", said->str);
}

/*
 * A stored program must mean the same bytes for ever. An image's line in the file is the digest of
 * the image and of a changed copy. Add a line for a new image, and never change one.
 */
static void test_bytes_never_change(void)
{
	static const struct change changes[] = {
		{ 0, 24, 2, CHANGE_ADDS, 1 },
		{ 3, 100, 1, CHANGE_IS_BIG_ENDIAN, 0x1234 },
		{ 17, 300, 3, CHANGE_IS_BIG_ENDIAN | CHANGE_ADDS, -1 },
		{ 200, 511, 0, 0, 0xff },
	};
	g_autofree char *path = g_test_build_filename(G_TEST_DIST, "../samples/images.txt", NULL);
	g_autoptr(GString) seen = g_string_new(NULL);
	g_autofree char *expected = NULL;

	for (const struct embedded_file *file = image_files; file->name; file++) {
		g_autofree char *name = image_name(file);
		const struct image *image = image_find(name);
		g_autoptr(GByteArray) pack = damage_image(image, changes, G_N_ELEMENTS(changes));
		g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
		autoclose int sound = disk_image_unpack((long)image->pack->data);
		autoclose int changed = disk_image_unpack((long)pack->data);

		add_to_digest(digest, sound);
		add_to_digest(digest, changed);
		g_string_append_printf(seen, "%s %s\n", g_checksum_get_string(digest), name);
	}
	g_assert_true(g_file_get_contents(path, &expected, NULL, NULL));
	g_assert_cmpstr(seen->str, ==, expected);
}

static const struct mending_case {
	const char *name;
	const char *complaint; /* of its fsck, about a checksum */
} mending_cases[] = {
	{ "ext4-4k", "checksum" },
	{ "ext4-inline", "checksum" },
	{ "btrfs-mixed", "checksum" },
	{ "xfs-reflink", "CRC" },
	{ "f2fs-extra", "(Invalid|Wrong).*CRC|chksum" },
	{ "erofs-plain", "checksum" },
};

/* A change to a seed, such as a UUID, or to a magic number still breaks checksums. */
static void test_mending(const void *data)
{
	const struct mending_case *c = data;
	g_autofree char *type = type_of(c->name);
	const unsigned tries = 12;
	unsigned complaints = 0;

	for (unsigned i = 0; i < tries; i++) {
		const struct change change = { i * 5, 43 + i * 37, 0, CHANGE_ADDS, 1 };
		g_autoptr(GByteArray) pack = damage_image(image_find(c->name), &change, 1);
		autoclose int file = disk_image_unpack((long)pack->data);
		g_autoptr(GString) said = g_string_new(NULL);

		if (fsck_run(type, file, said) == FSCK_UNKNOWN && !said->len && !i) {
			g_test_skip("its fsck is not installed");
			return;
		}
		if (g_regex_match_simple(c->complaint, said->str, G_REGEX_CASELESS | G_REGEX_RAW,
					 0)) {
			g_test_message("change %u: %.400s", i, said->str);
			complaints++;
		}
	}
	g_assert_cmpuint(complaints, <=, tries / 4);
}

static const struct judged_case {
	const char *name, *before;
	bool is_judged;
} judged_cases[] = {
	{ "sound", MOUNT("", "") "getpid()\n", true },
	{ "no-disk", "getpid()\n", false },
	{ "changed", MOUNT("{1, 2, 0, 0, 3}", ""), false },
	{ "changed-first", MOUNT("{1, 2, 0, 0, 3}", "") MOUNT("", ""), false },
	{ "async", MOUNT("", "") "getpid() (async)\n", false },
	{ "injected-fault", MOUNT("", "") "getpid() (fail_nth: 1)\n", false },
	{ "excusing-option", MOUNT("", "a,checkpoint=disable"), false },
	{ "misjudged-image", "mount_disk(&AUTO='xfs', &AUTO={'xfs-v4\\x00'})\n", false },
	{ "small-clusters", "mount_disk(&AUTO='exfat', &AUTO={'exfat-512\\x00'})\n", false },
	{ "other-subvolume", MOUNT("", "") "ioctl$BTRFS_IOC_DEFAULT_SUBVOL(3)\n", false },
};

static void test_judged(const void *data)
{
	const struct judged_case *c = data;
	g_autoptr(Catalog) catalog = sample_builtin_catalog();
	g_autofree char *text = g_strconcat(c->before, "fsck_disk()\n", NULL);
	g_autoptr(Prog) prog = sample_parse(catalog, text);
	struct expectation expectations[WIRE_MAX_CALLS];

	prog_expect(prog, expectations);
	g_assert_cmpstr(expectations[prog->length - 1].disk, ==, c->is_judged ? "ext4" : NULL);
}

static void test_compressed(void)
{
	const struct image *image = image_find("fat-12");
	g_autoptr(Catalog) catalog = sample_builtin_catalog();
	uLongf size = compressBound(image->size);
	g_autofree uint8_t *bytes = g_malloc(size);

	g_assert_cmpint(compress(bytes, &size, image->bytes, image->size), ==, Z_OK);
	g_autofree char *base64 = g_base64_encode(bytes, size);
	g_autofree char *text = g_strdup_printf(
		"syz_mount_image(&AUTO='vfat', &AUTO='./a', 0, &AUTO='', 1, AUTO, &AUTO=\"$%s\")\n"
		"syz_read_part_table(AUTO, &AUTO=\"$%.40s\")\n",
		base64, base64);
	g_autoptr(Prog) prog = sample_parse(catalog, text);
	g_autofree char *printed = sample_print(prog);
	size_t room = WIRE_MAX_IMAGES_SIZE;
	g_autoptr(GByteArray) pack = call_pack_image(prog->calls[0], &room);
	autoclose int file = disk_image_unpack((long)pack->data);

	assert_holds(file, image->bytes, image->size, image->sectors);
	g_assert_nonnull(strstr(printed, base64));
	sample_assert_round_trip(catalog, prog);
	g_assert_null(call_pack_image(prog->calls[1], &room)); /* it is cut short */
	g_assert_null(call_pack_image(prog->calls[0], &(size_t){ pack->len - 1 }));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const struct embedded_file *file = image_files; file->name; file++) {
		g_autofree char *path = g_strconcat("/disks/sound/", file->name, NULL);

		g_test_add_data_func(path, file, test_image_is_sound);
	}
	SAMPLE_ADD_CASES("/disks/mending", mending_cases, test_mending);
	SAMPLE_ADD_CASES("/disks/judged", judged_cases, test_judged);
	g_test_add_func("/disks/compressed", test_compressed);
	g_test_add_func("/disks/bytes-never-change", test_bytes_never_change);
	return g_test_run();
}
