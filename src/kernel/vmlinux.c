#include "kernel/vmlinux.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "kernel/files/image.h"
#include "kernel/files/package.h"
#include "kernel/files/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define FOLDER "vmlinux"
#define BANNER "Linux version "
#define MOST_KEPT 4
#define ALIGNMENT 4096

/* A note's header, with a size of 20 for SHA-1, the type NT_GNU_BUILD_ID, and then its owner. */
static const char build_id_note[] = "\4\0\0\0\x14\0\0\0\3\0\0\0GNU";
#define BUILD_ID_SIZE 20

static const char *build_id(const struct object *elf)
{
	struct object_section section;

	for (size_t i = 0; elf && object_section(elf, i, &section); i++) {
		if (!section.data || !g_str_has_prefix(section.name, ".note") ||
		    section.size < BUILD_ID_SIZE)
			continue;
		const char *note = memmem(section.data, section.size - BUILD_ID_SIZE, build_id_note,
					  sizeof(build_id_note));
		if (note)
			return note + sizeof(build_id_note);
	}
	return NULL;
}

/* The banner has the release, and then the build's number and time. */
static bool has_banner(const struct object *vmlinux, const struct vmlinux_build *build)
{
	g_autofree char *version = image_version(build->image, NULL);
	g_autofree char *start = g_strconcat(BANNER, build->release, " ", NULL);
	const char *number = strchr(version, '#');
	struct object_section section;

	return number && object_find_section(vmlinux, ".rodata", &section) &&
	       memmem(section.data, section.size, start, strlen(start)) &&
	       memmem(section.data, section.size, number, strlen(number));
}

static bool has_symbol(const struct object *vmlinux, const char *name)
{
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(vmlinux, i, &symbol); i++)
		if (g_str_equal(symbol.name, name))
			return true;
	return false;
}

static struct object *copy(int from, const char *path, int fd, GError **err)
{
	if (!(package_is(path) ? package_extract_vmlinux(path, fd, err)
			       : unpack_stream(from, path, fd, err)))
		return NULL;
	g_autoptr(Object) vmlinux = object_map(fd);

	if (!vmlinux)
		return fail_null(err, FAILURE_INPUT,
				 "%s: not a whole ELF file for %s; give the kernel's vmlinux", path,
				 arch_info.name);
	if (!has_symbol(vmlinux, "_stext"))
		return fail_null(
			err, FAILURE_INPUT,
			"%s has no symbols of a kernel, so it is stripped, cut short or no "
			"vmlinux; give the one from the build folder or the debug package",
			path);
	return g_steal_pointer(&vmlinux);
}

/* Reproducible builds share their banner, so that serves only where there is no build id. */
static bool check(const struct object *vmlinux, const char *path, const struct vmlinux_build *build,
		  const struct object *booted, GError **err)
{
	const char *id = build_id(vmlinux), *booted_id = build_id(booted);

	if (id && booted_id ? memcmp(id, booted_id, BUILD_ID_SIZE) != 0
			    : !has_banner(vmlinux, build))
		return fail(err, FAILURE_INPUT,
			    "%s is not of the same build as %s (Linux %s): their %s differ; give "
			    "the vmlinux that the image was made from",
			    path, build->given, build->release,
			    id && booted_id ? "build ids" : "banners");
	return true;
}

/* `objcopy --only-keep-debug` leaves out the code and the data, which the image still has. */
static bool restore_sections(int fd, const struct object *vmlinux, const struct object *booted)
{
	GBytes *bytes = object_bytes(vmlinux);
	const Elf64_Ehdr *file = g_bytes_get_data(bytes, NULL);
	struct object_section section, whole;
	off_t end = g_bytes_get_size(bytes);
	Elf64_Shdr header;

	for (size_t i = 0; booted && object_section(vmlinux, i, &section); i++) {
		if (section.data || !object_find_section(booted, section.name, &whole) ||
		    whole.size != section.size)
			continue;
		off_t at = file->e_shoff + i * sizeof(header);

		if (pread(fd, &header, sizeof(header), at) != sizeof(header))
			return false;
		header.sh_type = SHT_PROGBITS;
		header.sh_offset = (end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
		end = header.sh_offset + whole.size;
		if (pwrite(fd, whole.data, whole.size, header.sh_offset) != (ssize_t)whole.size ||
		    pwrite(fd, &header, sizeof(header), at) != sizeof(header))
			return false;
	}
	return true;
}

static struct object *copy_checked(int from, const char *path, int fd,
				   const struct vmlinux_build *build, GError **err)
{
	g_autoptr(Object) vmlinux = copy(from, path, fd, err);
	g_autoptr(Object) booted = vmlinux ? image_elf(build->image, build->digest) : NULL;

	if (!vmlinux || !check(vmlinux, path, build, booted, err))
		return NULL;
	struct object *whole = restore_sections(fd, vmlinux, booted) ? object_map(fd) : NULL;
	return whole
		       ?: fail_null(err, FAILURE_CANNOT_RUN, "cannot copy %s: %s", path,
				    g_strerror(errno));
}

static struct object *open_kept(const char *path)
{
	autoclose int fd = unpack_open(path, NULL);

	if (fd < 0)
		return NULL;
	futimens(fd, NULL);
	return object_map(fd);
}

/* DIGEST-STAMP, where the stamp changes with the file that it is a copy of. */
static char *kept_path(const struct vmlinux_build *build, int from)
{
	struct stat status = { 0 };

	fstat(from, &status);
	g_autofree char *name =
		g_strdup_printf(FOLDER "/%s-%lx-%lx-%lx.%lx", build->digest, status.st_ino,
				status.st_size, status.st_mtime, status.st_mtim.tv_nsec);
	return folder_in_cache(name);
}

static struct object *keep(int from, const char *path, const struct vmlinux_build *build,
			   const char *kept, GError **err)
{
	g_autoptr(CacheDraft) draft = cache_draft_new(err);

	if (!draft)
		return NULL;
	g_autofree char *inside = cache_draft_path(draft, FOLDER);
	autoclose int fd = open(inside, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	struct object *vmlinux = copy_checked(from, path, fd, build, err);

	if (vmlinux && cache_draft_publish(draft, FOLDER, kept, NULL))
		cache_trim(FOLDER, MOST_KEPT);
	return vmlinux;
}

struct object *vmlinux_open(const char *path, const struct vmlinux_build *build,
			    progress_printer *progress, GError **err)
{
	autoclose int from = unpack_open(path, err);
	g_autoptr(GError) cause = NULL;

	if (from < 0)
		return NULL;
	g_autofree char *kept = kept_path(build, from);
	struct object *vmlinux = open_kept(kept);
	if (!vmlinux && progress && package_is(path))
		progress("unpacking the vmlinux of %s into the cache", path);
	if (vmlinux || (vmlinux = keep(from, path, build, kept, &cause)))
		return vmlinux;
	if (cause->code == FAILURE_INPUT) {
		g_propagate_error(err, g_steal_pointer(&cause));
		return NULL;
	}
	/* The cache is full, or is not ours to write in. */
	autoclose int memory = memfd_create("vmlinux", MFD_CLOEXEC);
	return copy_checked(from, path, memory, build, err);
}

static char *release_of(const struct object *vmlinux)
{
	g_autoptr(GRegex) banner = g_regex_new(BANNER "([0-9][!-~]*) \\(", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	struct object_section section;

	if (!object_find_section(vmlinux, ".rodata", &section) ||
	    !g_regex_match_full(banner, section.data, section.size, 0, 0, &match, NULL))
		return NULL;
	return g_match_info_fetch(match, 1);
}

struct object *vmlinux_open_alone(const char *path, char **release, GError **err)
{
	autoclose int from = unpack_open(path, err);
	autoclose int memory = memfd_create("vmlinux", MFD_CLOEXEC);
	g_autoptr(Object) vmlinux = from < 0 ? NULL : copy(from, path, memory, err);

	if (vmlinux && !(*release = release_of(vmlinux)))
		return fail_null(err, FAILURE_INPUT,
				 "%s does not say which kernel it is of; give that as KERNEL too",
				 path);
	return g_steal_pointer(&vmlinux);
}

struct object *vmlinux_kept(const char *digest)
{
	g_autoptr(GPtrArray) all = cache_list(FOLDER);
	g_autofree char *start = g_strconcat("/", digest, "-", NULL);

	for (size_t i = 0; i < all->len; i++)
		if (g_str_has_prefix(strrchr(all->pdata[i], '/'), start))
			return open_kept(all->pdata[i]);
	return NULL;
}
