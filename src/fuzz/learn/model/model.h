/* What is known of a driver's interface. It only ever grows, and owns all of its parts. */
#pragma once
#include "catalog/catalog.h"
#include "fuzz/learn/model/c_structs.h"

#define MODEL_WORD 4       /* bytes */
#define MODEL_MAX_WORDS 80 /* of one struct; the rest of it is plain bytes */
#define MODEL_MAX_VALUES 10

/* A resource of the description. */
struct handle {
	const char *name;
	const char *parent; /* a resource or an integer type; NULL for one that the catalog has */
};

enum word_kind {
	WORD_NUMBER,
	WORD_POINTER,
	WORD_LENGTH,
	WORD_HANDLE,
};

/* A field of a struct, or an argument in a register. */
struct word {
	enum word_kind kind;
	unsigned size; /* 0 if it is the upper half of the word before */

	uint64_t values[MODEL_MAX_VALUES]; /* of a number that is mostly refused if it is another */
	unsigned value_count;
	bool are_tentative; /* they are from calls that failed, only later than with others */
	bool is_free;       /* it has turned out to take too many to list */
	struct pointee *pointee;
	unsigned pointer; /* of a length: the index of the word that it measures */
	const struct handle *handle;
	bool is_result; /* the kernel writes the handle */
};

enum pointee_kind {
	POINTEE_STRUCT,
	POINTEE_ARRAY, /* of structs, with a length beside the pointer */
	POINTEE_BYTES, /* likewise */
	POINTEE_STRING,
};

struct pointee {
	enum pointee_kind kind;
	unsigned size; /* of the struct */
	bool is_written;
	bool is_bounded; /* bytes that are only written, and never past their length in any trial */
	unsigned growths;
	const struct c_struct *twin; /* in the driver's source, if that is known */
	struct word words[MODEL_MAX_WORDS];
};

enum operation_kind {
	OPERATION_IOCTL,
	OPERATION_WRITE,
};

/* One command of ioctl, or a write of one size. */
struct operation {
	enum operation_kind kind;
	uint32_t number; /* the command, or the size */
	struct device *device;
	const char *name; /* of its variant, after the $ */
	bool is_named;    /* for good */
	struct word argument;
	const struct handle *result; /* that it returns, or NULL */

	unsigned id;      /* from 1; a new one whenever its shape changes */
	bool has_changed; /* since the description was last compiled */
};

/* Device nodes that differ only in their numbers, or the descriptors that one call makes. */
struct device {
	const char *name;
	struct handle fd;
	GPtrArray *paths;           /* empty if a call makes the descriptor */
	const struct handle *after; /* a call on this makes the node; or NULL */
	unsigned access;            /* O_RDWR if it allows that */
	bool takes_direct_io;
	GPtrArray *operations;
	unsigned sweeps, deepest_sweep; /* of commands_discover_beside(); the second in blocks */
};

/* The calls that work on any descriptor. */
enum file_calls {
	FILE_READ = 1 << 0,
	FILE_WRITE = 1 << 1,
	FILE_MMAP = 1 << 2,
	FILE_POLL = 1 << 3,
	FILE_SEEK = 1 << 4,
	FILE_SYNC = 1 << 5,
	FILE_ASYNC = 1 << 6,
};

struct model {
	const char *name;
	const struct catalog *base; /* without the description */
	enum arch arch;

	GPtrArray *devices, *operations;
	GPtrArray *handles; /* but for the devices' descriptors */
	struct handle any_fd;
	bool takes_any_fd;
	unsigned file_calls;

	/* Strings. */
	GPtrArray *readable, *writable; /* files of sysfs and its like */
	GPtrArray *folders;             /* that can be made in configfs */
	GPtrArray *keywords;            /* that the driver may want in such a file */
	GPtrArray *modules;             /* that can be loaded again */
	GString *netlink;               /* descriptions of its generic netlink families */

	unsigned changes; /* of its shape; new values do not count */
	GStringChunk *strings;
	GPtrArray *memory;
};

/* @name is made an identifier. Borrows @base. */
struct model *model_new(const char *name, const struct catalog *base, enum arch arch);
void model_free(struct model *model); /* accepts NULL */

bool model_has_entry_point(const struct model *model);

static inline unsigned model_pointer_size(const struct model *model)
{
	return model->arch == ARCH_32 ? 4 : 8;
}

/* An identifier that starts with the model's name, and lives as long as the model. */
const char *model_identifier(struct model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a copy of @text to one of the model's lists, unless it is there or is no plain string. */
bool model_add_string(struct model *model, GPtrArray *list, const char *text);

/* Each finds the one that is there, or adds it. */
struct device *model_device(struct model *model, const char *name);
struct operation *model_operation(struct model *model, struct device *device,
				  enum operation_kind kind, uint32_t number);
const struct handle *model_handle(struct model *model, const char *name, unsigned size);

/* Or NULL. */
struct operation *device_find_operation(const struct device *device, enum operation_kind kind,
					uint32_t number);

/* Names @operation after @function, unless another one or a call of @catalog has that name. */
void model_name_operation(struct model *model, struct operation *operation, const char *function,
			  const struct catalog *catalog);

/* Gives each struct the names of its twin in @structs, which must outlive the model's use. */
void model_name_fields(struct model *model, struct c_structs *structs);

/* Gives @operation an argument of its own that is like that of @other. */
void model_copy_argument(struct model *model, struct operation *operation,
			 const struct operation *other);

/* Call it after any change to the shape of @operation. */
void model_note_change(struct model *model, struct operation *operation);

/* Makes @word a pointer to a new struct of plain numbers. */
struct pointee *model_make_pointer(struct model *model, struct word *word, unsigned size);

/* Words that come to be in the struct are plain numbers. */
void pointee_resize(struct pointee *pointee, unsigned size);

static inline unsigned pointee_word_count(const struct pointee *pointee)
{
	return pointee->kind > POINTEE_ARRAY
		       ? 0
		       : MIN((pointee->size + MODEL_WORD - 1) / MODEL_WORD, MODEL_MAX_WORDS);
}

/* Makes @word, which is in a struct unless it has that size already, @size bytes wide. */
void word_widen(struct word *word, unsigned size);
void word_add_value(struct word *word, uint64_t value);

/* Where a call of @operation has its argument. */
static inline size_t operation_argument_index(const struct operation *operation)
{
	return operation->kind == OPERATION_IOCTL ? 2 : 1;
}

static inline const char *operation_call_name(const struct operation *operation)
{
	return operation->kind == OPERATION_IOCTL ? "ioctl" : "write";
}
