trapline-update-consts(1)

# NAME

trapline-update-consts - write the constants of a description, from its C headers

# SYNOPSIS

*trapline-update-consts* [_options_] _FILE_...

# DESCRIPTION

Each _FILE_ is a description for *trapline --catalog*, or a folder of them. This
writes _FILE_.const beside it, with the value of each constant and system call
that it names. The values come from its *include* and *define* lines, by way of the
C compiler. Nothing that is compiled is run. A constant that the built-in catalog
has, such as AT_FDCWD, needs no header.

```
$ head -1 frob.txt
include <frob.h>
$ trapline-update-consts -I ~/frob/include frob.txt
wrote frob.txt.const
```

# OPTIONS

*-I* _DIR_
	Look for headers here too. The folder of _FILE_ is always searched.

*--headers* _DIR_
	Use this output of *make headers_install*, and not the system's headers.

*--kernel* _SOURCE_DIR_
	Take the headers from this kernel tree. It needs make and rsync.

*--with-32*
	Add the values for *trapline -a 32*. It needs the 32-bit libc headers.

*--check*
	Write nothing, and say which files are out of date.

# EXIT STATUS

0 if all is well, 1 if *--check* finds a file out of date, and 2 for wrong usage or
a description that does not compile. After a 2, no file has changed.

# ENVIRONMENT

*CC*
	The C compiler, which must target x86-64. The default is cc.

# SEE ALSO

*trapline*(1)
