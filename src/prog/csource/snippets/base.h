#include <endian.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Arguments that are left out are zeros. */
#define syscall(...) syscall(__VA_ARGS__, 0L, 0L, 0L, 0L, 0L, 0L)
