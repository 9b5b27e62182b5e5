/*
 * The tuning constants of generation and mutation. A _PERCENT or _ONE_IN is a chance, and a _WEIGHT
 * counts against the others in its block. A change to one changes the programs of a seed.
 *
 * Two things stand elsewhere: each mutation's weight is in its row in mutate/mutate.c, and the
 * distribution of a single value is beside the values that it draws from, as in numbers.c.
 */
#pragma once

/* The choice table. A call's weight is 1, times each factor that applies. */
#define ENOUGH_USERS 12          /* a resource with more calls than this is picked no more often */
#define CONTENTS_DEPTH 12        /* a file name or vma that is nested deeper is seldom generated */
#define NESTED_FILE_FACTOR 0.25  /* a call with a file name in a struct is seldom about the file */
#define NEEDY_CREATOR_FACTOR 0.1 /* it creates a file, but needs another call first */
#define MAKER_NEED_COST 3        /* each need of a maker is another call, which may fail */
#define MAKER_EXACT_FACTOR 4     /* it makes just the wanted kind, and not a descendant */
#define MAKER_COPY_FACTOR (1.0 / 64)   /* it needs the kind that it makes, as dup does */
#define MAKER_OPEN_FACTOR (1.0 / 8)    /* it needs the right sort of file to be there */
#define MAKER_PROCESS_FACTOR (1.0 / 8) /* it costs a new worker */
#define MAKER_MOUNT_FACTOR (1.0 / 64)  /* it costs a mount, and there are dozens of them */

/* What a new call shares with the program. A new file weighs about 300, and a new socket 900. */
#define SHARED_FILES_WEIGHT 200 /* a file name */
#define SHARED_PAGES_WEIGHT 400 /* mapped pages */
#define SHARED_GROUP_WEIGHT 30  /* only a group, which is the weakest link */

/* Inserting calls. */
#define UNRELATED_ONE_IN 25          /* a random call, so that subsystems meet */
#define UNRELATED_AT_START_ONE_IN 6  /* the same, while there is no result to build on */
#define RELATED_TRIES 8              /* to find a related call, before a random one is taken */
#define SKIP_PRESENT_PERCENT 30      /* a call that the program already has adds less */
#define APPEND_PERCENT 55            /* the last call sees all of the state, and disturbs none */
#define PEER_PERCENT 10              /* a second socket: luck seldom builds a connection */
#define PEER_TRIES 16                /* to find a call of that socket that takes an address */
#define REPEAT_PERCENT 6             /* a copy of a call gets as far as the call did */
#define SKIP_NEW_REPEAT_PERCENT 75   /* nothing shows yet that a new call works */
#define MUTATE_COPY_PERCENT 90       /* an exact copy would mostly do the same again */
#define MUTATE_MAKER_COPY_PERCENT 35 /* but that of a maker gives a second object */

/* Programs that mount a disk. */
#define DISK_START_PERCENT 90    /* of those whose first call is in a file system's group */
#define DISK_DAMAGED_FACTOR 0.25 /* bugs that need no damage matter most to maintainers */
#define DISK_PROGRAM_LENGTH 40   /* calls, which then cost about as much as the mount */
#define DISK_ANY_CALL_PERCENT 50 /* all calls share the disk, so they need no other link */
#define DISK_STRANGER_ONE_IN 30  /* a call from outside the group, so that subsystems meet */
#define SECOND_DISK_ONE_IN 20    /* a rename or a clone across two disks is refused at once */
#define DISK_MAKER_TRIES 32      /* to find one in the group, among all that make a descriptor */
#define DISK_NEW_NAME_PERCENT 45 /* a disk has files from the start */
#define DISK_FILE_PERCENT 50     /* such a name is that of a plain file, or of none */
#define DISK_CREATED_FILE_PERCENT 88 /* the same, in a call that may create it */

/* Call properties. */
#define ASYNC_ONE_IN 50      /* of programs; an async call's result cannot be used or judged */
#define DROP_PERCENT 4       /* of programs with a privileged call; each drop costs a worker */
#define DROP_KEPT_PERCENT 20 /* or all mutants of one corpus program would pay that cost */
#define DROP_EARLY_ONE_IN 3  /* the calls between can then try to regain the privileges */

/* How likely it is that a result gets made. */
#define OLD_RESULT_WEIGHT 8         /* a program is in the corpus because it worked */
#define CONSTRUCTED_RESULT_WEIGHT 4 /* a new socket() mostly succeeds */
#define DERIVED_RESULT_WEIGHT 1     /* a new accept() seldom does */

/* Resource arguments. */
#define MAX_MAKERS 5         /* for one call and its makers, so that they do not fill the program */
#define MAX_MAKER_DEPTH 4    /* makers of makers; a longer chain needs a workload */
#define RECENCY_BASE 4       /* a result's weight grows as this plus its maker's index */
#define EXACT_KIND_FACTOR 2  /* it is just the wanted kind, and not a descendant */
#define UNTAKEN_FACTOR 16    /* a call seldom wants the same object in two arguments */
#define PREFERRED_FACTOR 512 /* the call was picked in order to act on this result */
#define NO_RESULT_ONE_IN 150 /* a special value only tests the call's first check */
#define PARENT_KIND_ONE_IN 40          /* so does an fd where a sock is wanted, mostly */
#define PARENT_FALLBACK_ONE_IN 4       /* the same when no result of the right kind can be had */
#define DEFAULT_PERCENT 80             /* a useful default, such as AT_FDCWD, saves a maker */
#define DEFAULT_OVER_RESULT_PERCENT 40 /* the same when there is a result to use */
#define SECOND_OBJECT_PERCENT 60       /* a new maker, as the call has taken the one result */
#define EXTRA_OBJECT_PERCENT 3         /* otherwise a new object lacks the old one's state */
#define OTHER_SPECIAL_ONE_IN 16        /* a special value other than the default */

/* Invalid arguments are rare, since the kernel mostly refuses them in its first lines. */
#define WRONG_LENGTH_ONE_IN 40 /* of calls */
#define BAD_POINTER_ONE_IN 200 /* of pointers */
#define LONG_NAME_ONE_IN 60    /* of new file names: NAME_MAX bytes, or one more */
#define ODD_NAME_ONE_IN 15     /* of the others: empty, or with odd dots and slashes */

/* Two calls meet only if they name the same thing, so earlier values are mostly used again. */
#define REUSE_PROC_PERCENT 75          /* a port or a key */
#define REUSE_VMA_PERCENT 85           /* the same pages, or ones that overlap them */
#define REUSE_ADDRESS_PERCENT 70       /* a socket address, as for bind and connect */
#define REUSE_FILE_PERCENT 80          /* a call's first file name */
#define REUSE_SECOND_FILE_PERCENT 30   /* that of rename or link should mostly differ */
#define REUSE_LISTED_STRING_PERCENT 65 /* one of a list */
#define REUSE_STRING_PERCENT 40        /* a free string may have had another meaning */
#define CREATE_FILE_PERCENT 70         /* a maker, so that the first file name exists */
#define FIRST_NAME_CREATED_PERCENT 97  /* a program's first file name is ./file0 */
#define FIRST_NAME_PERCENT 60          /* the same, in a call that does not create it */
#define POOL_MAX_RESULTS 128           /* these two bound the pool, which each pick scans */
#define POOL_MAX_VALUES 32             /* of each kind */

/* The sizes of arguments. */
#define ENOUGH_DEPTH 12 /* past either of these, a call gets nothing optional */
#define ENOUGH_VALUES 300
#define MAX_DEPTH 24 /* these two end a type that points to itself */
#define MAX_VALUES 4000
#define NULL_POINTER_ONE_IN 4  /* an optional pointer reaches more code if it is set */
#define MET_CONDITION_FACTOR 4 /* an option whose condition holds, against one that has none */
#define NULL_PROC_ONE_IN 5     /* an optional port of 0 lets the kernel choose */
#define NULL_VMA_ONE_IN 50     /* a mapping at the kernel's choice of address costs a worker */
#define USUAL_PAGES 64         /* where vmas start; the first touch of each page is costly */
#define LONG_ARRAY_ONE_IN 40   /* up to 12 elements: the kernel often keeps 8 on its stack */
#define BLOB_FILLED_BYTES 96   /* the rest is seldom parsed, and zeros keep the text short */
#define MAX_BLOB_SIZE (4 * WIRE_PAGE_SIZE) /* mutation grows a blob or an array only so far */
#define MAX_ELEMENTS 32

/* Mutating a program. */
#define MUTATE_SHORT_PERCENT 65  /* otherwise it only grows, on a state that is known to work */
#define MUTATE_AGAIN_ONE_IN 3    /* one more mutation or argument; many would undo the parent */
#define MUTATE_TRIES 16          /* a mutation may find nothing to change */
#define LENGTH_SLACK 3           /* how far past its length a splice or an insertion may take it */
#define REMOVE_REDRAWS 2         /* to spare a maker, without which most of a program is lost */
#define SPLICE_REWIRE_PERCENT 70 /* a donor's call acts on the program's own resource */
#define SPLICE_NEARBY_ONE_IN 4   /* is kept with no shared resource, but files or pages */
#define SPLICE_APART_ONE_IN 16   /* is kept with nothing in common */

/* Which argument is mutated: those that select a path in the kernel come first. */
#define SELECTOR_WEIGHT 12 /* flags, and a union's option */
#define BLOB_WEIGHT 10     /* it may hold many values */
#define VALUE_WEIGHT 8     /* an integer, a vma, an array's length, an addend, a NULL pointer */
#define STRING_WEIGHT 6
#define OUTPUT_WEIGHT 4  /* only the size of an output buffer can change */
#define LINK_WEIGHT 2    /* a changed length, proc or resource mostly breaks the call */
#define POINTER_WEIGHT 1 /* all that it leads to is lost */

/* Comparison hints. */
#define HINT_MAX_CHANGES 96   /* for one call; the rarest values are kept */
#define HINT_MIN_COPIES 3     /* in a program, to pay for the calls that lead up to them */
#define HINT_LARGEST_SMALL 16 /* mutation soon hits a number up to this by itself */
#define HINT_BLIND_BYTES 32   /* how far into a blob a value is tried at each offset */
#define HINT_SOUGHT_BYTES 256 /* how far into a blob the value that was seen is sought */
