#include "catalog/types/builtin.h"

enum shape {
	SHAPE_PLAIN,
	SHAPE_INTEGER, /* may be a bitfield */
	SHAPE_BASED,   /* in memory, its last argument is an integer type */
};

struct builtin {
	const char *name;
	bool (*compile)(const struct use *use, struct type *type);
	unsigned variant;
	enum shape shape;
	unsigned min_args, max_args; /* without the base and `opt` */
	const char *form;            /* of the arguments, for messages */
};

#define INTEGER(name, size)                                                                        \
	{                                                                                          \
		name, number_int, size, SHAPE_INTEGER, 0, 2, "[MIN:MAX, STEP]"                     \
	}
#define BOOLEAN(name, size)                                                                        \
	{                                                                                          \
		name, number_bool, size, SHAPE_INTEGER, 0, 0, ""                                   \
	}
#define LENGTH(name, kind, bits)                                                                   \
	{                                                                                          \
		name, number_len, (kind)*NUMBER_LEN_KIND + (bits), SHAPE_BASED, 1, 1,              \
			"[FIELD, int32]"                                                           \
	}

static const struct builtin builtins[] = {
	INTEGER("int8", 1),
	INTEGER("int16", 2),
	INTEGER("int32", 4),
	INTEGER("int64", 8),
	INTEGER("intptr", POINTER_SIZE),
	INTEGER("int16be", 2 + NUMBER_BIG_ENDIAN),
	INTEGER("int32be", 4 + NUMBER_BIG_ENDIAN),
	INTEGER("int64be", 8 + NUMBER_BIG_ENDIAN),
	BOOLEAN("bool8", 1),
	BOOLEAN("bool16", 2),
	BOOLEAN("bool32", 4),
	BOOLEAN("bool64", 8),
	BOOLEAN("boolptr", POINTER_SIZE),
	LENGTH("len", LEN_ELEMENTS, 8),
	LENGTH("bitsize", LEN_SIZE, 1),
	LENGTH("bytesize", LEN_SIZE, 8),
	LENGTH("bytesize1", LEN_SIZE, 8),
	LENGTH("bytesize2", LEN_SIZE, 16),
	LENGTH("bytesize4", LEN_SIZE, 32),
	LENGTH("bytesize8", LEN_SIZE, 64),
	LENGTH("offsetof", LEN_OFFSET, 8),
	{ "const", number_const, 0, SHAPE_BASED, 1, 1, "[VALUE, int32]" },
	{ "flags", number_flags, 0, SHAPE_BASED, 1, 1, "[SET, int32]" },
	{ "likely", number_likely, 0, SHAPE_BASED, 1, 1, "[SET, int32]" },
	{ "proc", number_proc, 0, SHAPE_BASED, 2, 2, "[START, COUNT, int32]" },
	{ "csum", number_csum, 0, SHAPE_BASED, 2, 3, "[FIELD, inet, int16be]" },
	{ "fileoff", number_fileoff, 0, SHAPE_BASED, 0, 0, "[int64]" },
	{ "fmt", number_fmt, 0, SHAPE_PLAIN, 2, 2, "[dec|hex|oct, TYPE]" },
	{ "plus", number_plus, 0, SHAPE_PLAIN, 2, 2, "[RESOURCE, MIN:MAX]" },
	{ "ptr", memory_ptr, POINTER_SIZE, SHAPE_PLAIN, 2, 2, "[in|out|inout, TYPE]" },
	{ "ptr64", memory_ptr, 8, SHAPE_PLAIN, 2, 2, "[in|out|inout, TYPE]" },
	{ "buffer", memory_buffer, POINTER_SIZE, SHAPE_PLAIN, 1, 1, "[in|out|inout]" },
	{ "vma", memory_vma, POINTER_SIZE, SHAPE_PLAIN, 0, 1, "[MIN:MAX]" },
	{ "vma64", memory_vma, 8, SHAPE_PLAIN, 0, 1, "[MIN:MAX]" },
	{ "array", memory_array, 0, SHAPE_PLAIN, 1, 2, "[TYPE, MIN:MAX]" },
	{ "string", memory_string, false, SHAPE_PLAIN, 0, 2, "[\"text\", SIZE]" },
	{ "stringnoz", memory_string, true, SHAPE_PLAIN, 0, 2, "[\"text\", SIZE]" },
	{ "filename", memory_filename, 0, SHAPE_PLAIN, 0, 0, "" },
	{ "glob", memory_glob, 0, SHAPE_PLAIN, 1, 1, "[\"pattern\"]" },
	{ "modalias", memory_modalias, 0, SHAPE_PLAIN, 1, 1, "[\"bus:driver\"]" },
	{ "text", memory_text, 0, SHAPE_PLAIN, 1, 1, "[x86_64]" },
	{ "compressed_image", memory_blob, true, SHAPE_PLAIN, 0, 0, "" },
	{ "void", memory_blob, false, SHAPE_PLAIN, 0, 0, "" },
};

void builtins_register(struct compiler *c)
{
	for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
		compiler_intern(c, builtins[i].name)->builtin = &builtins[i];
}

struct type *builtin_compile(struct compiler *c, struct site site, const struct expr *expr)
{
	const struct builtin *row = expr_head(expr)->builtin;
	struct use use = { c, site, expr, expr->args, expr->arg_count, row->variant };
	struct type *type = arena_new(c->output, struct type, 1);
	const struct expr *base = NULL;

	type->name = row->name;
	type->align = 1;
	if (use.arg_count > row->min_args && expr_is(use.args[use.arg_count - 1], "opt")) {
		type->optional = true;
		use.arg_count--;
	}
	if (row->shape == SHAPE_BASED && use.arg_count > row->min_args)
		base = use.args[--use.arg_count];
	if (use.arg_count < row->min_args || use.arg_count > row->max_args)
		return refuse_null(c, expr_position(expr), "wrong number of arguments; write %s%s",
				   row->name, row->form);
	if (expr->atom_count > 1 && row->shape != SHAPE_INTEGER)
		return refuse_null(c, expr->atoms[1].position, "only an integer can be a bitfield");
	if (row->shape == SHAPE_BASED) {
		if (!base && !site.in_register)
			return refuse_null(c, expr_position(expr),
					   "in memory, %s needs a size; write %s%s", row->name,
					   row->name, row->form);
		if (!number_set_base(c, site, base, type))
			return NULL;
	}
	return row->compile(&use, type) ? type : NULL;
}
