/* A driver's machine code and data, as far as they tell what it may take. */
#pragma once
#include "focus/focus.h"
#include "vm/machine.h"
#include "vm/transport/job.h"

struct driver_code;

/* Borrows a @machine that has settled with coverage, and @own, which is resolved for it. */
struct driver_code *driver_code_new(const struct machine *machine, const struct focus *own);
void driver_code_free(struct driver_code *code); /* accepts NULL */

/* The driver's function at @location, or NULL. */
const struct focus_part *driver_code_function(const struct driver_code *code, uint32_t location);

/* Whether it is the driver's, or that of a module, which may check arguments for the driver. */
bool driver_code_is_near(const struct driver_code *code, uint32_t location);

/* Whether the call at @index of @job ran the driver's own code. */
bool driver_code_ran(const struct driver_code *code, const struct job *job, size_t index);

/* Whether that call ran a function of the kernel's whose name starts with @prefix. */
bool driver_code_ran_function(const struct driver_code *code, const struct job *job, size_t index,
			      const char *prefix);

/* The function at @location, if that is near; else one with no name. */
struct textmap_function driver_code_function_near(const struct driver_code *code,
						  uint32_t location);

/* These append constants that are compared with, as struct operand: the first all of the driver's.
 */
void driver_code_constants(const struct driver_code *code, GArray *found);
void driver_code_function_constants(const struct driver_code *code,
				    const struct textmap_function *function, GArray *found);
void driver_code_block_constants(const struct driver_code *code, uint32_t location, GArray *found);

/* Of struct object_section: the read-only data of the driver's modules, or of all that it needs. */
GArray *driver_code_data(const struct driver_code *code, bool only_own);
