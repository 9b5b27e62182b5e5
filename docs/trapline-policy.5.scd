trapline-policy(5)

# NAME

trapline-policy - the rules that *trapline gate* checks a program against

# DESCRIPTION

A policy is a YAML file that says what a program may do. Give it to the gate with
*trapline gate -p* _FILE_. This one lets a dry run write its log, and nothing else:

```
extends: dry-run
allow_writes: [/var/log/installer.log]
unchanged: [/etc/installer]
```

The file holds one map, in UTF-8. It may have up to 1 MiB, and be nested up to 8
levels deep. Wherever a key takes a list, you may write a single item instead. YAML
aliases are not supported.

A relative path starts from the policy's folder. A path may also start with ~/ for
your home, ~USER/ for another user's, or $TMPDIR/ for that folder, which is /tmp if
the variable is not set.

An unknown key is an error. So is a policy that no run could fail, once all files and
options are put together: one that has only settings, allows everything, or has
exceptions that undo its rules. For this check a *load* counts as a rule, and so does
an *expect_exit* other than 0.

*extends*
	Presets or other policies to read first. A name that contains . or / is a file,
	and any other is a preset. There may be 32 files in all. Their lists are joined,
	except the *headers* of a load, and a later setting replaces an earlier one.
	Options on the command line are applied last.

## Patterns

Commands, paths and units are matched by globs. A glob may also have choices, which
you write as {a,b}, (a|b) or (a)?. A pattern matches within one word of a command, or
one name of a path. The exception is \*\*/, which stands for any number of folders.

A rule that could never match would always pass, so the gate guards against patterns
that were meant as something else:

- In a rule that forbids, .\* and a letter followed by ? match both as a glob and as a
  regular expression. For the glob alone, write [.]\*.
- Anchors, quotes, variables and other characters that would never match are refused.
  The error says what to write instead.

A backslash takes away a character's special meaning. A path that exists is taken
literally.

# CALLS

Write a call by its name, such as openat, or write a family, such as "@open". A call
that has no name goes by its number, as in syscall_1000 or syscall_0x3e8. Letter case
does not matter.

A name covers the x86-64, i386 and x32 forms of the call. As in strace, i386's
socketcall and ipc count as the calls that they carry. No rule applies to
restart_syscall, which the kernel makes by itself.

*allow*
	The only calls that the program may make. It need not use them all. A command
	that the gate launches needs execve, since that call starts it.

*allow_file*
	A file with more calls to allow, one on each line. A # starts a comment.

*deny*
	Calls that the program may not make. A denial also covers the call's _siblings_,
	which are the other calls that do the same thing. So chmod covers fchmodat, kill
	covers tgkill, and mount covers fsmount. policies/siblings.yaml in the source
	lists them.

	Some siblings are covered only with certain arguments. Denying fork forbids a
	clone that makes a process, but not one that makes a thread. Denying a call that
	programs try first and can do without, such as clone3, openat2 or statx, covers
	only that call.

	A sibling is not covered if *allow* lists it by its own name, unless the denial
	comes from a later file or option. If the program uses io_uring, and io_uring can
	do the work of a denied call, the rule is inconclusive.

*deny_except*
	Exceptions to *deny*. These calls are neither denied nor covered as siblings.

## Families

A family is a named set of calls. Put it in quotes, because YAML reserves the @.

Each of these families holds the calls that do one job. Use them, and your policy will
still hold with a newer libc or a 32-bit build:

@accept, @access, @chmod, @chown, @clone, @dup, @epoll_create, @epoll_wait,
@eventfd, @exec, @exit, @fcntl, @futex, @getdents, @getid, @link, @memory, @mkdir,
@mknod, @open, @pipe, @poll, @read, @readlink, @recv, @rename, @rlimit, @seek,
@send, @sendfile, @sigaction, @sleep, @start, @stat, @statfs, @symlink, @time,
@truncate, @unlink, @utime, @wait, @write.

Each of these holds the calls on one subject: @clock, @hostname, @io_uring, @module,
@mount, @reboot, @swap. @all is every call.

policies/families.yaml in the source lists the members. To see which calls a policy's
families stand for, run *trapline export oci* on it.

# ARGUMENTS

```
socket_families: {allow: [AF_UNIX, AF_INET, AF_INET6]}
ioctls: {deny: [TIOCSTI, "SIOCS*"]}
clone_flags: {deny: ["CLONE_NEW*"]}
paths: {deny: [/etc/ssl], deny_except: [/etc/ssl/certs]}
```

Each of these four rules takes up to three lists. *allow* gives the only values that
the program may use, *deny* gives values that it may not use, and *deny_except* gives
exceptions to *deny*.

A call breaks the rule even if it fails. The rule is inconclusive if the gate cannot
read the argument. All but *clone_flags* are also inconclusive if the program uses
io_uring.

Write a value as the kernel's name for it, in any letter case, as a glob of such names,
or as a number. You may leave out the prefixes AF\_ and CLONE\_.

*socket_families*
	The family that is passed to socket and socketpair.

*ioctls*
	The command that is passed to ioctl. A command's number includes the size of its
	argument, which may differ in a 32-bit program, so a denial ignores that size.

*clone_flags*
	Each flag of clone and clone3, and the namespace flags of unshare. A vfork counts
	as CLONE_VM and CLONE_VFORK.

*paths*
	Files, folders and globs. A folder includes everything in it. The rule applies to
	every path that a call names, whether it opens, looks up, runs, changes or
	connects to it. An allowlist must therefore include the program and its
	libraries. The program may look up the folders on the way to an allowed path.
	Descriptors that it inherits are not checked.

	A path is judged by where it leads. A denial also forbids using a link that lies
	in a denied folder, and moving a folder that holds something denied. It follows
	the bind mounts that the run makes, and is inconclusive where it cannot.

	A log must be recorded with *strace -y*, which shows where each open led. For
	other calls, the gate reads the links from the machine that it runs on. Those may
	have changed, so a logged call that changes a file by name is inconclusive,
	unless it breaks the rule.

# BUDGETS

A budget limits how many calls a server may make for the requests that it serves.

```
budgets:
  - "openat+open<=1"
  - "@all<=10+6/connection"
  - "@open<=1+12.5/second"
  - {calls: "@accept", per_connection: 1}
```

*budgets*
	Write each budget as a text or as a map. The gate adds up its *calls*, including
	those that failed, and compares the sum with a ceiling. The ceiling is
	*per_request* times the requests served, plus *per_connection* times the
	connections, plus *per_second* times the seconds that the load took. The last is
	meant for periodic work, and adds nothing for a log. A rate may have up to three
	decimals.

	Every budget must hold, so adding one never loosens another. A budget is
	inconclusive if none of its calls was seen, if no request was served, or if the
	program uses io_uring.

	If the gate can see that a program uses io_uring only for epoll_ctl, that use
	affects only the rules that cover epoll_ctl. This holds for every kind of rule.

*load*
	The HTTP requests that the gate sends, one after another, or a command that makes
	the load. It is a map with these keys:

	- *url*: where to send the requests.
	- *requests*: how many to send. The default is 20.
	- *connections*: keep this many connections alive, and share the requests among
	  them. By default, each request has its own.
	- *method*, *headers*, and *body* or *body_file*: what to send. The file may have
	  up to 64 MiB.
	- *ca_file*: the certificates to trust for https.
	- *unix_socket*: connect to this path, or to @ and an abstract name.
	- *command*: a shell command to run in place of *url*. It runs in the gate's
	  working folder. If the gate launched the server, it first waits for the server
	  to listen.
	- *min_served*: the share of the requests that must be served. The default is 100%.
	- *allow_crashes*: true if the server may crash or end during the load.
	- *retries*: how many times to repeat a load that goes over a budget. The default
	  is 0. Only the last try is held to the budgets, so the earlier ones warm the
	  server up. A retry of an HTTP load sends more requests, up to about 1,000, if
	  the tries have varied or if *per_second* could hide a rise.
	- *no_sockets*: true if the requests of your own load arrive in a way that the gate
	  cannot see, such as files or shared memory. It then trusts your count.

	A request counts as served if a traced process accepted its connection, and the
	response is complete and has a 2xx status. If the server reads a request and drops
	it, it is not served, even if it then succeeds on a new connection. Each request
	gets 10 seconds. After three timeouts in a row, the remaining requests count as
	failed. The gate never uses a proxy.

	The load fails if a request fails, if the server ends or stops listening,
	or if any of its processes faults or aborts. It also fails if a worker is killed
	or exits with an error. A worker is a process that was running when the load
	began, or that accepted a connection. SIGTERM, SIGINT, SIGQUIT and SIGHUP are the
	usual ways to retire a worker, so they do not count.

*served*
	How many requests were served, if you make the load yourself. The gate then counts
	each successful accept as a connection.

	The run is inconclusive unless the load is seen to reach a traced process. That
	process must accept a connection, receive data on a socket, a FIFO or its standard
	input, or handle one signal for each request. If the gate launches a command that
	never listens, it assumes that the command does the counted work by itself.

*settle*
	How long the server must make no call before the load counts as over. The gate
	waits six times this long at most. The default is 0.5s.

# COMMANDS

These rules limit which programs the run may start. A program matches by the name that
it was run by, by the names that its links lead to, and by its argv[0]. It also matches
if an interpreter, a #! line or the dynamic loader runs it. An attempt that fails
counts too.

*deny_exec*, *allow_exec*
	*deny_exec* lists forbidden commands. *allow_exec* lists exceptions to those, and
	to *deny_tools*. Write each as 'PROGRAM [VERB|VERB...]'. A program with no verb
	means every use of it.

	A verb is usually the first word that is not an option. It may also be several
	words, an option, or words with one option, as in 'dpkg -r|--remove' and
	'git push --force'. If *tools* does not describe the program, the gate cannot know
	whether a word after an option is that option's value, so it tries the next word
	as the verb too.

*deny_tools*
	If true, the tools that the gate has a description of may be used only to read.

*tools*
	Describes more tools, or replaces a built-in description. The built-in ones cover
	nft, the iptables family, ipset, ip, ufw, firewall-cmd, csf, systemctl, service,
	shutdown and similar commands, apt, dpkg, dnf, yum, rpm, and the tools for users
	and groups. Clients of daemons, such as hostnamectl, journalctl, busctl, nmcli,
	docker and redis-cli, are described in part. See policies/tools.yaml in the source.

	Each tool is a map with these keys. Its lists hold globs.

	- *programs*: the tool's names.
	- *values*: the options that take the next word as their value.
	- *changes*: the options and verbs that always change something.
	- *rehearsals*: the options and verbs that make it change nothing, unless one from
	  *changes* is there too.
	- *reads*: the verbs and options that only read, with the same exception. ""
	  stands for no verb. A space at the end means that no word may follow.
	- *forbidden*: use this to describe a tool in part. *deny_tools* then forbids only
	  these verbs and options. A use that is in neither this list nor *reads* may run,
	  but may not talk to a daemon.
	- *abbreviations*: the words and options that the tool accepts in shortened form,
	  in the order in which it tries them. "link set" applies to the word after link.
	- *options_first*: true if the tool reads no option after its first word.
	- *network*: true if everything that it changes lies in its network namespace.
	  Under *deny_changes*, it may then be used freely in a namespace that the run made.
	- *whole_options*: true if -ab is one option, and not -a and -b.
	- *script*: true if the tool joins its words, and splits them into commands at ;
	  and at newlines.

	You may list an option with its value, as in "-o=debug", or with the words that
	must come with it, as in "--dry-run reboot".

*runners*
	Describes more interpreters, so that the gate can find the script that one runs.
	Each has *programs* and *values*, as a tool does. *inline* lists the options, such
	as -c, with which it runs no file. Set *multicall* to true for a program like
	busybox, which runs another only when it is called by its own name.

# WRITES

*deny_writes*
	If true, the run may not make, write, remove, move, link or alter any file. An
	attempt that fails counts too, since it could work on another machine, unless it
	failed because the name was already taken. A write through an inherited descriptor
	counts, except for descriptors 0 to 2.

	The run may still do the following:

	- Write to /dev/null, /dev/zero, /dev/full, a terminal and the standard streams.
	- Open /dev/net/tun and /dev/mapper/control. *deny_changes* judges their ioctls.
	- Make files in $TMPDIR, /tmp, /var/tmp or /dev/shm, if it removes them again. The
	  same goes for SQLite's -wal and -shm files. Java's /tmp/hsperfdata\_USER may stay.
	- Update the locks, caches and logs of apt, dpkg, ufw and iptables, while those
	  tools only read.
	- Write to its own processes' folders in /proc, to the settings of its own
	  namespaces, and to a tmpfs that it mounted in one of those.
	- Open a regular file for writing, if the file is unchanged at the end. The gate
	  can tell that only on a local file system, and never from a log. *block* refuses
	  such an open.

	Opening a device for writing counts wherever its node lies, even in /tmp.

	Some writes need no system call that the gate can read, and make the rule
	inconclusive. One is a writable shared mapping, if its file is on tmpfs or
	overlayfs, or if it was mapped before the gate attached. The other is asynchronous
	I/O by a command that inherited a file open for writing.

*allow_writes*
	Files, folders and globs that the run may change after all.

# OTHER CHANGES

*deny_changes*
	If true, a call passes only if the gate knows that it changes nothing, or changes
	only processes and namespaces that the run made itself. The gate has a table of
	what each call does. For ioctl, setsockopt, prctl and netlink messages, the table
	goes by the arguments. Anything that it lacks is inconclusive. See
	policies/effects.yaml in the source.

	The following fail the rule, even if the attempt does not succeed:

	- Sending a signal other than 0 to a process outside the run, changing its limits
	  or priority, or tracing it.
	- Changing the network, the mounts or the host name outside the run's own
	  namespaces.
	- A mount that propagates out of those namespaces, a remount, or mounting a device
	  for writing.
	- Changing the clock, a device, or another session's terminal.
	- Altering or removing a System V object, a message queue or a key. Leaving a new
	  one behind fails too.

	Talking to a local daemon is inconclusive, because the daemon may change anything.
	So is sending a broadcast. So is receiving a message on a UNIX socket from outside
	the run, because it may carry a descriptor.

	The run may look up host names and users, write to the system log, use a described
	tool in a form that only reads, and connect to sockets that it listens on itself.
	It may also connect to other machines, and the report lists those. This rule does
	not judge a command that *allow_exec* names.

*allow_changes*
	Calls or families that may change the machine. To allow only some uses of a call,
	add the arguments that the finding names. Those may be globs. Examples are "kill",
	"@mount", "ioctl SIOCSIFMTU" and "netlink route RTM_\*ADDR".

*allow_sockets*
	Local daemons that the run may talk to. Write each as a path, as @ and an abstract
	name, or as HOST:PORT. Each may be a glob. The host localhost stands for any
	loopback address.

# STATE

The *unchanged* rules read some state before and after the run, and compare the two.
They therefore also see what other processes did meanwhile. If the gate cannot read the
state, the rule is inconclusive. That is always so for a log.

*unchanged*
	Files, folders and globs that must stay the same. A folder includes everything in
	it, and a path that does not exist must not appear. Files are compared by inode,
	mode, owner, size and ctime, so a change shows even if it was undone.

	Links are followed. The exception is a link inside a device's folder in /sys, such
	as subsystem or driver, which is followed only if you name it.

	The kernel's own files, as in /proc, /sys and cgroups, are compared by mode, owner
	and contents. Known counters and clocks are skipped unless you name them. Files
	that a read would drain are skipped too, and naming one is inconclusive. A file
	that nobody can read is compared by its mode and owner. One that only the gate's
	user cannot read is inconclusive. Files in debugfs must be named one by one,
	because reading one may change it.

*unchanged_units*
	systemd units that must stay the same, by the state and invocation that
	*systemctl show* gives. A unit that does not exist must not appear.

*unchanged_optional_units*
	The same as *unchanged_units*, but skipped on a machine that has no systemctl, or
	where systemd is not running.

*unchanged_nftables*
	If true, the generation number of nftables must stay the same. Every change to the
	ruleset raises that number, and traffic does not. The rule is skipped if neither
	the gate nor the command has the privilege to change nftables.

*source*
	Searches source files for forbidden text, which finds it even in code that the run
	did not reach. Each entry has three keys. *files* lists paths, folders or globs.
	*patterns* lists regular expressions (PCRE) that no line may match. *except* lists
	regular expressions for lines to skip. A line that ends in a backslash is joined
	with the next.

	Inside a folder, the gate skips .git and similar folders, and hidden files that are
	not text. The rule is inconclusive if any other file is not text or is over 16 MiB,
	or if an entry of *files* matches nothing.

# THE RUN

*expect_exit*, *pass_exit*, *block*, *timeout*
	These do the same as the options of those names in *trapline*(1).

# PRESETS

*dry-run*
	For a command that must change nothing. It sets *deny_tools*, *deny_writes*,
	*deny_changes* and *unchanged_nftables*, and denies @clock, @module, @reboot and
	@swap.

# EXPORTS

*trapline export* turns the rules on calls, socket families, ioctls and clone flags into
a seccomp filter. It says on stderr what it added, and what it had to leave out.

Under the filter, a forbidden call fails with EPERM, and a forbidden socket family with
EAFNOSUPPORT. The following fail with ENOSYS instead, so that programs fall back to an
older call:

- A forbidden call that is newer than Linux 3.2, or that has an older sibling on the
  allowlist.
- A call that trapline does not know, even if the policy has only denials.
- clone3 and openat2, if a rule depends on their flags. A filter cannot read those.
- io_uring, if it could do something that is denied, unless *allow* or *deny_except*
  lists it.

A program may always exit, and return from a signal handler.

*oci*
	A seccomp profile for crun, runc and the container engines that use them. It also
	allows the calls that those two make before they start the program, with or without
	noNewPrivileges. If the policy denies one of those calls, the denial stays, and
	*export* warns that the container may not start. If the policy has a rule on socket
	families, no 32-bit program can run.

*systemd*
	A drop-in that replaces the unit's SystemCallFilter=. If the policy has rules for
	them, it also replaces RestrictAddressFamilies= and RestrictNamespaces=. systemd
	always allows its own @default group as well, except for the calls that are denied.

	A call that is merely missing from the allowlist fails with ENOSYS. If there is no
	allowlist, so does every call that is newer than Linux 5.17. systemd has no setting
	for ioctls, for other clone flags, or for a sibling that is covered only with certain
	arguments, so those rules are left out. If the policy has a rule on socket families,
	no 32-bit program can run.

*bpf*
	A compiled filter, such as *bwrap --seccomp* takes. If the policy has a rule on
	socket families, a 32-bit program cannot make a socket through socketcall.

# SEE ALSO

*trapline*(1)
