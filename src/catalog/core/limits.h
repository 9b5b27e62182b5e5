/* The limits that keep any description from using too much stack, memory or time. */
#pragma once

/* docs/descriptions.md lists these. */
#define MAX_FILE_SIZE (8u << 20)
#define MAX_NAME_LENGTH 255
#define MAX_PARAMETERS 32
#define MAX_ATOMS 16              /* parts of a path */
#define MAX_NESTING 128           /* of brackets, types, aliases, flag sets and defines */
#define MAX_EXPR_WEIGHT 4096      /* words in one type, with template arguments filled in */
#define MAX_INSTANCES 200000      /* structs and unions, counting each instance of a template */
#define MAX_TYPE_SIZE (16u << 20) /* bytes, and also the elements of an array */
#define MAX_TYPE_PARTS (1u << 20) /* fields and elements that a value cannot do without */
#define MAX_MEMORY (256u << 20)
#define MAX_STEPS 50000000
