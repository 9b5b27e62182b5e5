trapline-policy(5)

# NAME

trapline-policy - the rules that *trapline gate* holds a program to

# DESCRIPTION

A policy is one YAML map, in UTF-8, of at most 1 MiB and 8 levels. With those that
it extends, there may be 32 files. Wherever a list may stand, so may one item.
Relative paths start from the policy's folder, ~/ from your home, ~USER/ from that
user's, and $TMPDIR/ from
that folder or /tmp. YAML aliases are not read.

An unknown key is an error. So is a policy that no run could fail, once all files
and options are put together: one that has only settings, that allows everything,
or whose exceptions undo its rules. A *load* counts as a rule, and so does an
*expect_exit* other than 0.

```
extends: dry-run
allow_writes: [/var/log/installer.log]
unchanged: [/etc/installer]
```

*extends*
	Presets, or other policies, to read first. A name with a . or / in it is a
	file. Lists add up, and a later setting replaces an earlier one. Options on
	the command line come last.

## Patterns

Commands, paths and units are matched by globs, and may have choices, which read
{a,b}, (a|b) or (a)?. In a rule that forbids, .\* and a letter followed by ? also
mean what they do in a regular expression; write [.]\* for the glob alone. Anchors,
quotes, variables and other signs that would never match are refused, with what to
write in their place. A backslash makes a sign plain. A path that exists is taken
as it stands.

A pattern stays within one word of a command or one name of a path, but \*\*/ stands
for any number of folders.

# CALLS

A call is a name such as openat, a family such as "@open", or a number with no
name, such as syscall_1000 or syscall_0x3e8. Letter case does not matter. A name
holds for the x86-64, i386 and x32 entries alike. i386's socketcall and ipc count
as the calls that they carry, as in strace. No rule judges restart_syscall.

*allow*
	The only calls that may be made. Unused entries are fine. A launched command
	needs execve, which starts it.

*allow_file*
	More of them, from a file with one a line and # comments.

*deny*
	Calls that may not be made. A denial also covers the siblings that do the same:
	chmod takes fchmodat, kill takes tgkill, and mount takes fsmount. Some siblings
	are covered by their arguments: fork takes a clone that makes a process, but not
	one that makes a thread. A call that programs try first and can do without, such
	as clone3, openat2 or statx, covers only itself. The siblings are in
	policies/siblings.yaml of the source.

	A sibling that *allow* lists by its own name is spared, unless a later file or
	option brings the denial. If the program uses io_uring, a denial of what that can
	do is inconclusive.

*deny_except*
	Calls that are neither denied nor covered as siblings.

## Families

Quote a family, since YAML reserves the @. These hold the calls that do one job,
so that a newer libc or a 32-bit build breaks no policy:

@accept, @access, @chmod, @chown, @clone, @dup, @epoll_create, @epoll_wait,
@eventfd, @exec, @exit, @fcntl, @futex, @getdents, @getid, @link, @memory, @mkdir,
@mknod, @open, @pipe, @poll, @read, @readlink, @recv, @rename, @rlimit, @seek,
@send, @sendfile, @sigaction, @sleep, @start, @stat, @statfs, @symlink, @time,
@truncate, @unlink, @utime, @wait, @write.

These hold the calls on one subject: @clock, @hostname, @io_uring, @module, @mount,
@reboot, @swap. @all is every call. The members are in policies/families.yaml of
the source, and *trapline export oci* spells out those of a policy.

# ARGUMENTS

```
socket_families: {allow: [AF_UNIX, AF_INET, AF_INET6]}
ioctls: {deny: [TIOCSTI, "SIOCS*"]}
clone_flags: {deny: ["CLONE_NEW*"]}
paths: {deny: [/etc/ssl], deny_except: [/etc/ssl/certs]}
```

Each of these rules has up to three lists: *allow*, the only ones that may be used;
*deny*, those that may not; and *deny_except*, exceptions to those. An attempt that
fails counts. An argument that cannot be read is inconclusive, and so is a program
that uses io_uring, but for *clone_flags*.

A value is one of the kernel's names, in any letter case, a glob of such names, or
a number. AF\_ and CLONE\_ may be left out.

*socket_families*
	The family of socket and socketpair.

*ioctls*
	The command of ioctl. A denial holds whatever size the number gives for the
	argument, since that may differ in a 32-bit program.

*clone_flags*
	Each flag of clone and clone3, the namespaces of unshare, and the CLONE_VM and
	CLONE_VFORK that vfork stands for.

*paths*
	Files, folders with all that is in them, and globs. The rule is on every path
	that a call names, whether to open, look up, run, change or connect to it, so an
	allowlist needs the program and its libraries too. A descriptor that the program
	inherits is not judged.

	A path is judged by where it leads. A denial also forbids a link that lies in a
	denied folder, and moving a folder that holds something denied. The folders on
	the way to what is allowed may be looked up. A denial follows the bind mounts
	that the run makes, and is inconclusive where it cannot.

	A log needs *strace -y*, which shows where each open led. The links in its other
	paths are read from this machine, and a call that changes a file by name is
	inconclusive unless it fails the rule.

# BUDGETS

```
budgets:
  - "openat+open<=1"
  - "@all<=10+6/connection"
  - "@open<=1+12.5/second"
  - {calls: "@accept", per_connection: 1}
```

*budgets*
	Each is a ceiling on the sum of its *calls*, failed ones included:
	*per_request* times the served requests, plus *per_connection* times the
	connections, plus *per_second* times the seconds that the load took. The last
	is for periodic work, and is nothing for a log. A rate may have three decimals.

	Every budget must hold, so one cannot loosen another. It is inconclusive if
	none of its calls was seen, if nothing was served, or if the program uses io_uring.
	For this and every other rule, a use that is seen to be only epoll_ctl does not count,
	unless the rule is about that call.

*load*
	HTTP requests to send, one after another, or a command that makes the load.

	- *url*; *requests*, 20 by default; *connections*, to keep so many alive and share
	  the requests among them, where by default each has its own.
	- *method*, *headers*, and *body* or *body_file*, of up to 64 MiB.
	- *ca_file*, for https; *unix_socket*, a path or @ and an abstract name.
	- *command*: in place of *url*, a command for the shell. It runs in the gate's
	  folder, once a launched server listens.
	- *min_served*: the share of the requests that must be served; 100% by default.
	- *allow_crashes*: true if the server may crash or end during the load.
	- *retries*: how often a load that goes over a budget is repeated; 0 by default.
	  Only the last is held to the budgets, so the others warm the server up.
	  A retry of an HTTP load has more requests, up to about 1,000, if the rounds have
	  varied, or if *per_second* could hide a rise.
	- *no_sockets*: true to take the count of your own load on trust, if its requests
	  come in a way that the gate cannot see, such as files or shared memory.

	A request is served if a traced process accepted its connection, and the response
	is complete, with a 2xx status. One that the server reads and drops is not, even
	if it succeeds on a new connection. A request gets 10 seconds, and after three
	timeouts in a row the rest count as failed. No proxy is used.

	The load fails if a request does, if the server ends or stops listening, if any
	of its processes faults or aborts, or if one that was there as the load began, or
	took a connection, is killed or exits with an error. SIGTERM, SIGINT, SIGQUIT and
	SIGHUP only retire a worker.

*served*
	For a load of your own: how many requests were served. The connections are then
	the accepts that succeeded. It is inconclusive unless a traced process accepts a
	connection, or receives data on a socket, a FIFO or its standard input, or handles a
	signal for each request.
	A launched command that never listens is taken to do its own work.

*settle*
	A load is over once no call has come for so long, or after six times as
	long; 0.5s by default.

# COMMANDS

A program goes by the name that it was run by, the names that its links lead to,
and its argv[0]. A script that an interpreter, a #! line or the loader runs counts
too, and so does an attempt that fails.

*deny_exec*, *allow_exec*
	Forbidden commands, and exceptions to them and to *deny_tools*. Each reads
	'PROGRAM [VERB|VERB...]', and a program alone means every use of it. A verb is
	the first word that is no option, several words, an option, or words and one
	option, as in 'dpkg -r|--remove' and 'git push --force'. For a program that
	*tools* does not describe, a word after an option may be its value, so the next
	is tried too.

*deny_tools*
	If true, every use of a described tool is forbidden but those that only read.

*tools*
	Describes more tools, or replaces a built-in one. Those are nft, the iptables
	family, ipset, ip, ufw, firewall-cmd, csf, systemctl, service, shutdown and
	its like, apt, dpkg, dnf, yum, rpm, and the tools for users and groups. Clients
	of daemons, such as hostnamectl, journalctl, busctl, nmcli, docker and
	redis-cli, are described in part. See policies/tools.yaml in the source. The
	lists of a tool hold globs:

	- *programs*: its names.
	- *values*: options that take the next word as their value.
	- *changes*: options and verbs that always change something.
	- *rehearsals*: otherwise, options and verbs with which it changes nothing.
	- *reads*: otherwise, the verbs and options that only read. "" is no verb,
	  and a space at the end means that no word follows.
	- *forbidden*: for a tool that is described only in part. *deny_tools* then
	  forbids just these verbs and options, and what is in neither these nor
	  *reads* may not talk to a daemon.
	- *abbreviations*: words and options that may be cut short, in the order in
	  which the tool tries them. "link set" holds for the word after link.
	- *options_first*: true if its options end at its first word.
	- *network*: true if all that it changes lies in its network namespace. With
	  *deny_changes*, it may then be used in one that the run made.
	- *whole_options*: true if -ab is one option, and not two.
	- *script*: true if its words are joined, and split into commands at ; and
	  newline.

	An option may be listed with its value, as "-o=debug", or with the words that
	must go with it, as "--dry-run reboot".

*runners*
	Describes more interpreters. Each has *programs*, *values*, and *inline*: the
	options, such as -c, with which it runs no file. *multicall* is true for one
	like busybox, which is a runner only when it is called by its own name.

# WRITES

*deny_writes*
	If true, no file may be made, written, removed, moved, linked or altered. An
	attempt that fails counts, unless the name was taken already. So does a write
	through a descriptor that the command inherited, other than 0 to 2.

	These stay allowed:

	- Writing to /dev/null, /dev/zero, /dev/full, a terminal and the standard streams,
	  and opening /dev/net/tun and /dev/mapper/control, whose ioctls are judged.
	- Files that the run makes in $TMPDIR, /tmp, /var/tmp or /dev/shm, and removes again,
	  and likewise SQLite's -wal and -shm files. Java's /tmp/hsperfdata\_USER may stay.
	- The locks, caches and logs of apt, dpkg, ufw and iptables, as those only read.
	- The folders in /proc of the run's own processes, the settings of its own
	  namespaces, and a tmpfs that it mounted in one.
	- Opening a regular file for writing, if the file is the same at the end. This
	  needs a local file system. *block* refuses the open, and a log cannot pass it.

	A device counts wherever its node lies. A writable shared mapping is inconclusive
	if its file is on tmpfs or overlayfs, or if it is from before an attach. So is
	asynchronous I/O while the command has inherited a file for writing.

*allow_writes*
	More files, folders and globs that may be changed.

# OTHER CHANGES

*deny_changes*
	If true, a call passes only if the gate knows that it changes nothing, or only
	the processes and namespaces that the run made itself. It knows each call, and
	ioctl, setsockopt, prctl and netlink messages by their arguments; see
	policies/effects.yaml in the source. What it does not know is inconclusive.

	These fail, even as attempts: a signal other than 0 to another process, or a change
	to its limits or priority, or tracing it; a change to the network, the mounts or the
	host name outside the run's own namespaces; a mount that propagates out of them, a
	remount, or a device that is mounted for writing; a change to the clock, a device
	or another session's terminal;
	and a System V object, message queue or key that is altered, removed or left behind.

	Talk with a local daemon is inconclusive, since the daemon may change anything. So
	are a broadcast, and a message from outside the run on a UNIX socket, which may carry a descriptor.
	Look-ups of names and users pass, and so do the system log, a described tool in a
	form that only reads, and sockets that the run itself listens on. Connections to
	other machines pass, and are listed. A command that *allow_exec* names is not judged.

*allow_changes*
	Calls or families that may change the machine. Words after a call narrow it to
	the arguments that a finding names, and may be globs: "kill", "@mount",
	"ioctl SIOCSIFMTU", "netlink route RTM_\*ADDR".

*allow_sockets*
	Local daemons that the run may talk to. Each is a path, @ and an abstract name,
	or HOST:PORT, and may be a glob. The host localhost is any loopback address.

# STATE

Each is read before and after the run, so it also sees what another process did
meanwhile. A probe that cannot run is inconclusive, as every one is for a log.

*unchanged*
	Files, globs, and folders with all that is in them, compared by inode, mode,
	owner, size and ctime, so a change that was undone still shows. One that is
	absent must stay so. Links are followed, except those within a device's folder
	in /sys, such as subsystem and driver, unless one is named.

	The kernel's own files, as in /proc, /sys and cgroups, are compared by mode,
	owner and contents. Known counters and clocks are passed over unless they are
	named, and so are files that a read would drain. A file that nobody can read
	is judged by its mode and owner; one that only the gate's user cannot read is
	inconclusive. Files of debugfs must be named one by one.

*unchanged_units*
	systemd units, by their state and invocation in *systemctl show*. One that is
	absent must stay so.

*unchanged_optional_units*
	The same as *unchanged_units*, but skipped on a machine that has no systemctl,
	or where systemd is not running.

*unchanged_nftables*
	If true, the generation of nftables, which every change raises and no packet
	does. It is skipped if neither the gate nor the command may change nftables.

*source*
	Each has *files* (paths, folders or globs), *patterns* that no line may match,
	and *except*, patterns for lines to pass over. They are PCRE. A line that ends
	in a backslash goes on in the next. Within a folder, .git and its like are left
	out, and so are hidden files that are not text. Any other file that is not text,
	or is over 16 MiB, is inconclusive, and so is an entry of *files* that matches
	none.

# THE RUN

*expect_exit*, *pass_exit*, *block*, *timeout*
	As the options of those names in *trapline*(1).

# PRESETS

*dry-run*
	Sets *deny_tools*, *deny_writes*, *deny_changes* and *unchanged_nftables*, and
	denies @clock, @module, @reboot and @swap.

# EXPORTS

*trapline export* writes the rules on calls, socket families, ioctls and clone flags
as a seccomp filter. It says on stderr what it added, and what it had to leave out.

A forbidden call fails with EPERM, and a forbidden family with EAFNOSUPPORT. These
fail with ENOSYS instead, so that programs fall back to an older call:

- A forbidden call that is newer than Linux 3.2, or has an older sibling that the
  allowlist has.
- A call that trapline does not know, even if the policy has only denials.
- clone3 and openat2, if a rule is on their flags, which a filter cannot read.
- io_uring, if it could do what is denied, unless *allow* or *deny_except* has it.

A program may always exit, and return from a signal handler.

*oci*
	The seccomp profile of crun, runc and the engines that use them. It also allows
	what those two call before they start the program, with or without
	noNewPrivileges. A denial of such a call stands, and *export* says what it costs.
	With a rule on socket families, no 32-bit program runs.

*systemd*
	A drop-in that replaces the unit's SystemCallFilter=, and if there are such
	rules, its RestrictAddressFamilies= and RestrictNamespaces=. systemd always adds
	its @default group, less the calls that are denied. Every call that is only
	missing from the allowlist gets ENOSYS. With no allowlist, so do the calls that
	are newer than Linux 5.17. There is no setting for ioctls, for other clone flags,
	or for a sibling that is covered by its arguments. With a rule on socket
	families, no 32-bit program runs.

*bpf*
	A compiled filter, such as *bwrap --seccomp* takes. With a rule on socket
	families, i386's socketcall makes no socket.

# SEE ALSO

*trapline*(1)
