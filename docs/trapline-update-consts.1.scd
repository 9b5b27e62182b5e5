trapline-update-consts(1)

# NAME

trapline-update-consts - take the constants of a description from C headers

# SYNOPSIS

*trapline-update-consts* [_options_] _FILE_...

# DESCRIPTION

A description for *trapline --catalog* can use constants from C headers, such as
the numbers of a driver's ioctls. This command looks up their values, and writes
them to a file that trapline reads along with the description.

```
$ head -1 frob.txt
include <frob.h>
$ trapline-update-consts -I ~/frob/include frob.txt
wrote frob.txt.const
```

Each _FILE_ is a description, or a folder of descriptions. The command writes
_FILE_.const beside each one, with the value of every constant and system call that
the description names.

It finds the values by passing the description's *include* and *define* lines to the
C compiler. It never runs what it compiles. You do not need a header for a constant
that the built-in catalog already has, such as AT_FDCWD.

# OPTIONS

*-I* _DIR_
	Also look for headers in _DIR_. The folder that holds _FILE_ is always searched.

*--headers* _DIR_
	Use the kernel headers in _DIR_ instead of the system's. _DIR_ is the output of
	*make headers_install*.

*--kernel* _SOURCE_DIR_
	Use the headers of this kernel source tree. This needs make and rsync.

*--with-32*
	Also write the 32-bit values, which *trapline fuzz -a 32* uses. This needs the
	32-bit libc headers.

*--check*
	Write nothing, and only say which .const files are out of date.

# EXIT STATUS

*0*
	The files were written, or are up to date.

*1*
	*--check* found a file that is out of date.

*2*
	The usage was wrong, or a description did not compile. No file has been changed.

# ENVIRONMENT

*CC*
	The C compiler to use, which must target x86-64. The default is cc.

# SEE ALSO

*trapline*(1)
