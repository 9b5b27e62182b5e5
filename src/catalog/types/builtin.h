/* The types that the language itself provides. A new one is a row in builtin.c and a function. */
#pragma once
#include "catalog/types/typing.h"

#define POINTER_SIZE 0 /* as a row's variant: that of the target */

/* One use of a built-in type, with its `opt` and its base integer already dealt with. */
struct use {
	struct compiler *c;
	struct site site;
	const struct expr *expr;
	const struct expr *const *args;
	unsigned arg_count;
	unsigned variant; /* from the row */
};

/* Binds their names. */
void builtins_register(struct compiler *c);

struct type *builtin_compile(struct compiler *c, struct site site, const struct expr *expr);

/* Each fills in @type. In number.c: */
#define NUMBER_BIG_ENDIAN 0x100 /* added to the size, in the variant of an integer */
#define NUMBER_LEN_KIND 0x100   /* a length's variant is kind * this + the bits of its unit */
bool number_int(const struct use *use, struct type *type);
bool number_bool(const struct use *use, struct type *type);
bool number_fileoff(const struct use *use, struct type *type);
bool number_const(const struct use *use, struct type *type);
bool number_flags(const struct use *use, struct type *type);
bool number_likely(const struct use *use, struct type *type);
bool number_proc(const struct use *use, struct type *type);
bool number_len(const struct use *use, struct type *type);
bool number_csum(const struct use *use, struct type *type);
bool number_fmt(const struct use *use, struct type *type);
bool number_plus(const struct use *use, struct type *type);

/* Gives @type the size and form of the plain integer @base or, with NULL, of a register. */
bool number_set_base(struct compiler *c, struct site site, const struct expr *base,
		     struct type *type);

/* In memory.c: */
bool memory_ptr(const struct use *use, struct type *type);
bool memory_buffer(const struct use *use, struct type *type);
bool memory_vma(const struct use *use, struct type *type);
bool memory_array(const struct use *use, struct type *type);
bool memory_string(const struct use *use, struct type *type); /* variant: true for no NUL */
bool memory_filename(const struct use *use, struct type *type);
bool memory_glob(const struct use *use, struct type *type);
bool memory_modalias(const struct use *use, struct type *type);
bool memory_text(const struct use *use, struct type *type);
bool memory_blob(const struct use *use, struct type *type); /* variant: false for void */
