/*
 * A crash folder's guest.json, which says what guest the crash came in. Only this module reads or
 * writes it. The keys of the guest options come from vm/options/table.c, and the rest are here.
 */
#pragma once
#include "vm/machine.h"

#include <jansson.h>

struct guest_json {
	json_t *object; /* all of the file, in the format that it came in */
	json_int_t version;

	/* These point into @object. All but @release may be NULL. */
	const char *release, *digest;
	const char *kernel_given, *kernel; /* the path as the user gave it, and that of its image */
	const char *vmlinux;               /* as --vmlinux gave it */
	const char *tree,
		*commit; /* the kernel's source, and what git had there as the run began */

	/* Paths within the folder. The kernel's own modules are bare names. */
	char **modules, **catalog;
	bool builtin_catalog;
	struct chosen_code chosen;
};
typedef struct guest_json GuestJson;

/* The file for the guests of @machine; the caller unrefs it. */
GBytes *guest_json_print(const struct machine *machine, char *const *modules, char *const *catalog,
			 bool builtin_catalog);

/* The file that @json was read from, with other @modules and @chosen code; the caller unrefs it. */
GBytes *guest_json_print_with_modules(const struct guest_json *json, char *const *modules,
				      const struct chosen_code *chosen);

/* The same, with one more description. */
GBytes *guest_json_print_with_description(const struct guest_json *json, const char *path);

/* Reads the one in @folder. Fails with FAILURE_INPUT, naming the file. */
struct guest_json *guest_json_read(const char *folder, GError **err);

/* Reads what guest_json_print() gave. */
struct guest_json *guest_json_parse(GBytes *file);
void guest_json_free(struct guest_json *json); /* accepts NULL */

/*
 * Whether the crash of @folder came in a guest like those of @machine. In any other, a failure to
 * reproduce it would say nothing.
 */
bool guest_json_matches(const char *folder, const struct machine *machine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GuestJson, guest_json_free)
