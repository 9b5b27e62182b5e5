trapline(1)

# NAME

trapline - fuzz a Linux kernel's system calls, and check those that a program makes

# SYNOPSIS

*trapline fuzz* [_KERNEL_] [_options_]++
*trapline describe* [_KERNEL_] *--driver* _FILE_|_NAME_ [_options_]++
*trapline run* _PROGRAM_ [_KERNEL_] [_options_]++
*trapline repro* _CRASH_DIR_ [_KERNEL_] [_options_]++
*trapline triage* _CONSOLE_LOG_ [_KERNEL_] [_options_]++
*trapline report* [_DIR_] [_options_]++
*trapline merge* _INTO_DIR_ _FROM_DIR_... [*--json*]++
*trapline list* calls|ioctls|groups|workloads [_options_]++
*trapline kernel* fetch|config++
*trapline doctor* [_KERNEL_] [_options_]++
*trapline gate* [_options_] _SUBJECT_++
*trapline record* [*-o* _POLICY_] [*--merge*|*--diff* _POLICY_] [_options_] _SUBJECT_++
*trapline export* oci|systemd|bpf _POLICY_ [*-o* _FILE_]

# DESCRIPTION

trapline has two halves. *trapline fuzz* boots a kernel in QEMU guests, runs generated
system calls in them, and turns each crash into a report and a reproducer.
*trapline gate* traces an ordinary program, and fails if the program's system calls
break the rules that you give.

```
trapline fuzz ~/linux -t 10m
trapline repro trapline.out/crashes/NAME ~/linux
trapline gate --preset dry-run -- ./install.sh --dry-run
```

The fuzzer keeps its corpus, coverage and crashes in a folder, which is called a
_campaign_. The system calls that it knows are described in its _catalog_. A _worker_
is a process in a guest that makes the calls.

_KERNEL_ is an x86-64 bzImage or vmlinuz, a unified kernel image, a kernel build
folder, a kernel package (.deb, .rpm or Arch's), or a folder of packed or unpacked
packages. If a kernel is split into several packages, give any one of them, and
trapline finds the others beside it. See docs/kernels.md.

If you leave _KERNEL_ out, trapline uses the kernel build folder that you are in.
Outside a build folder, *repro* uses the kernel that the crash was found on. Otherwise
the default is Debian's cloud kernel, which is downloaded on first use.

_SUBJECT_ is the program to judge, in one of three forms:

- *--* _COMMAND_... launches a command.
- *--attach* _PID_ [*--* _LOAD_COMMAND_...] attaches to a running process, and can run a
  command that puts load on it.
- *--from* _STRACE_LOG_... reads what strace recorded earlier.

Results go to stdout, and progress goes to stderr. Write a duration as 90, 90s, 10m or
2h. To give an option a list, repeat the option or separate the items with commas. If
a file with a comma in its name exists, the comma is taken as part of that name. Every
command takes *-h* and *--help*, and *trapline --version* prints the version.

# COMMANDS

*fuzz*
	Fuzzes a kernel until the time is up, or until it gets Ctrl-C, SIGTERM or SIGHUP.
	It saves the campaign every second. Each distinct crash gets a folder, and an
	extra guest makes the reproducer while fuzzing goes on. See docs/crashes.md.

*describe*
	Learns what the driver of *--driver* takes, and writes that as a description for
	*--catalog*, to stdout or to the file of *-o*. It stops when it learns nothing new,
	or after the time of *-t*, which is 2 minutes by default. It takes *--seed*, the
	catalog options and the guest options. If the driver crashes, the exit status is 1,
	and the crash is filed in the campaign of *-w*. See docs/learning.md.

*run*
	Runs each program in a file once, in a new guest, and prints the program with each
	call's result as a comment. A call that blocks is interrupted after 1.2 seconds.
	With *--coverage*, it also counts the edges that each call covered. With *--watch*,
	it shows the values that each watch read during each call.

	The file may also be a log from syzkaller. If only some of the log's programs
	could run, the exit status is 3. See docs/programs.md.

*repro*
	Checks whether a crash still happens. It runs the reproducer in a crash folder, or
	the folder's recent programs if there is no reproducer. It exits with 1 at the
	first kernel report. It exits with 3 if it saw no report but the test proves
	nothing, for example because this kernel lacks the check that found the bug.

	The guest options, modules and descriptions come from the folder. An option that
	you give overrides the folder's. A module or description that you give replaces
	the one with the same name.

*triage*
	Prints each kernel report in a saved log under its title, and exits with 1 if it
	finds any. The log may come from a console, dmesg, journalctl, syslog, netconsole,
	pstore or a mail. Give - to read stdin. A log may be up to 64 MiB. If it holds
	more than 1,000 reports, only the first with each title is printed.

	Give _KERNEL_, *--vmlinux* or *--module* to add source lines to the reports.
	*triage* never downloads or boots a kernel. With *--json*, it prints a list of
	objects with the keys title, kind and report. See docs/titles.md.

*report*
	Prints the figures, crashes and coverage of the campaign in _DIR_, which is
	trapline.out by default. The campaign may still be running.

*merge*
	Adds the programs and crashes of each _FROM_DIR_ to the campaign _INTO_DIR_, which
	it creates if necessary. A _FROM_DIR_ may still be running. Coverage is merged too
	if the campaigns had the same kernel and used no focus or watch. Merging the same
	campaigns again changes nothing.

*list*
	Prints the catalog's calls, ioctls or groups, or the built-in seed programs
	(workloads), with one name on each line.

*kernel fetch*
	Prints the path of Debian's cloud kernel. If the kernel is not in the cache yet,
	it downloads it with apt first. This needs no root, and installs nothing. With
	*--update*, it downloads the newest version. With *--generic*, it gets
	Debian's generic kernel instead, which has USB, Wi-Fi, Bluetooth and more
	file systems. The default kernel stays the same.

*kernel config*
	Prints a config fragment for building a kernel with KCOV, KASAN, lockdep and fault
	injection. It also has what the groups disks, usb, bluetooth, wifi, netfilter and tc
	need, in a block for each.

*doctor*
	Checks what works on this machine, and says how to fix what does not. It tries
	QEMU, KVM, the coverage plugin, the cache, booting _KERNEL_ and taking a snapshot
	of it, the C compiler, and the gate's tracers. It exits with 3 if fuzzing would
	not work.

*gate*
	Traces _SUBJECT_, including its threads, children and daemons, and judges it by
	the rules that you give. With no rule and no policy, it only counts the calls. It
	refuses a set of rules that no run could fail. See docs/gating.md.

	When an allowlist, a denial or a budget fails, the report shows what the first
	offending calls operated on, and their user-space stacks. Symbols come from the
	program's own files and from /usr/lib/debug, and never from the network.

*record*
	Traces a good run of _SUBJECT_, and writes a commented policy that allows what the
	run did. The policy includes budgets for the open and accept families of calls.

	If there is a load, *record* runs it once to warm the server up, and three more
	times to measure the budgets. If the number of opens under an HTTP load is uneven,
	it measures again with about 1,000 requests.

	It then goes on tracing the idle server, to catch periodic work. For an attached
	server, it waits until no new kind of call has appeared for 11 seconds, and until
	every thread that sleeps for up to 30 seconds has woken. For a launched server,
	these times are 2 and 10 seconds. To set the length of this wait yourself, give
	*--watch* _DURATION_.

	With *--preset dry-run*, it writes no allowlist. It records instead what the run
	must be allowed to write, talk to and change. If the run wrote files and changed
	nothing else, *record* runs it a second time, to see which parts of the file names
	vary.

	With *--merge*, it adds whatever the run needs, including budgets, to the policy
	that *-o* names. It says what it added, and leaves the other lines alone.

	With *--diff* _POLICY_, it writes no policy, and prints how the run differs from
	_POLICY_. A line starts with + for something that the policy lacks, with - for
	something that the run did not use, and with ~ for a budget that has changed. It
	exits with 1 if the run needs more than the policy allows.

	With *--program* _FILE_, it also writes the run's calls to _FILE_, as seeds for
	*fuzz*. It gets the calls through ptrace, or from the strace log. The file contains
	up to 256 bytes of the data of each write. See docs/services.md.

*export*
	Converts a policy's rules on calls and their arguments into a seccomp filter. The
	output is a profile for an OCI runtime, a systemd drop-in, or a compiled filter
	such as *bwrap --seccomp* takes. See EXPORTS in *trapline-policy*(5).

# OPTIONS OF FUZZ

*-w*, *--workdir* _DIR_
	Keep the campaign in _DIR_. The default is trapline.out. If _DIR_ already holds a
	campaign, it is resumed. Only one process at a time can fuzz in a campaign.

*--sync* _DIR_
	Every 3 seconds, exchange programs and crashes with the other campaigns that use
	_DIR_. The folder may be on NFS. A crash that comes from another campaign does not
	affect the exit status. See docs/scaling.md.

*-t*, *--time* _DURATION_
	Stop after this much wall time, counted from the start of the command. If a guest
	hangs or dies just before the end, trapline may take up to a minute more to decide
	whether that is a bug.

*-N*, *--max-calls* _N_
	Stop fuzzing after the program that makes call number _N_. Any reproducers are
	still finished.

*--stop-on-crash*
	Stop at the first crash, once its reproducer has been made.

*--ignore* _PATTERN_
	Leave out any crash whose title contains a match for _PATTERN_. The pattern is
	tried both as a glob and as a regular expression.

*--base* _KERNEL_|_FILE.ko_
	Try each reproducer on the build from before your change too. A crash that it has
	is listed apart, does not fail the run, and does not end it under
	*--stop-on-crash*. A crash that cannot be tried there still fails the run. For a
	change to a module, give the module's earlier file. You can give one kernel and
	several modules. After the time of *-t*, trapline waits up to a minute for these
	trials. See docs/crashes.md.

*--no-repro*
	Save crashes, but leave their reproducers for a later run to make.

*--http* [_ADDR_:]_PORT_
	Serve a live dashboard. It listens on loopback unless you give _ADDR_. Port 0 picks
	a free port. See docs/pages.md.

*-j*, *--guests* _N_|*auto*
	Run _N_ guests at once. The default is 1. Each processor of each guest keeps one
	host core busy. *auto* runs as many as the cores and the free memory have room for,
	within the limits of the process's affinity and its control group.

*-s*, *--seed* _N_
	Seed the random choices with _N_. The same seed always gives the same *--dry-run*
	output. A real run also depends on timing, so it does not repeat exactly.

*--seeds* _FILE_|_DIR_
	Run these programs first, even if their calls are not among the chosen ones. Those
	that reach new code join the corpus. A file whose name ends in .db is read as a
	syzkaller corpus.db, and syzkaller's logs are accepted too. A program that uses a
	call which the catalog lacks is skipped and counted. It is an error if all of them
	are skipped.

*--no-workloads*
	Do not run the built-in seed programs. By default, each of them runs at the start
	if all of its calls are chosen.

*-r*, *--random* _N_
	Pick _N_ of the chosen system calls at random, and fuzz only those, with their
	variants. trapline prints the ones that it picked. The same *--seed* picks the same
	calls.

*-V*, *--victims* _PATH_
	Of all the files in the guest's /dev, /proc and /sys, open only _PATH_, or the
	files under it if it is a folder. Programs then write to these files as well as
	reading them. Files that would merely stop the guest are left out. If a module
	creates the device, give *--module* too.

*--driver* _FILE_|_NAME_
	Load this driver, learn what it takes, and fuzz just that, steered to its code. It
	is a module file, one of the kernel's modules, or a driver that is built in. The
	last needs the build folder or DWARF, and can also be given as a source file. What
	was learned is kept in the campaign. A driver with no entry point gives exit status
	3. See docs/learning.md.

*--focus* _GLOB_|_FILE.c_|_FILE.patch_[:_WEIGHT_]
	Concentrate on the functions that match a glob, that are in a source file, or that
	a patch changes. Without a weight, only coverage in these functions counts. With a
	weight, from 1 to 1000, it counts that many times as much as coverage in the rest
	of the kernel. A file or a patch needs DWARF. For a patch, the result says which of
	the changed lines ran. See docs/steering.md.

*--watch* _FUNCTION_:_EXPR_[,_EXPR_...]|_SET_|auto|none
	Also keep the programs that put the kernel in a new state. The state is read
	through a function's arguments, as in 'tcp_sendmsg_locked:sk->sk_state'. _SET_ is a
	ready-made set of watches: tcp, udp or unix. *auto* lets trapline choose the fields
	and print its choice. *none* cancels the watches given before it. The kernel needs
	BTF and kprobes. See docs/steering.md.

*--dry-run*
	Print generated programs, and start no guest. It prints 100 programs, or enough to
	make the number of calls given with *-N*.

*--json*
	Print the result as one JSON object. It has the keys of *report --format json*,
	plus *strategies* and *restart_seconds* for this run.

# CHOOSING CALLS

These options apply to *fuzz* and *list*. The last three also apply to *run* and *repro*.

*-c*, *--call* _GLOB_
	Use only the matching calls. The glob must match the whole name, in the same letter
	case, as in 'ioctl$TUN\*'. A name without a $ matches all the variants of that
	system call. If the chosen calls need a resource, such as a socket, that none of
	them makes, trapline adds a call that makes it and tells you which.

*-g*, *--group* _NAME_
	Use only the calls in this group, plus any that *-c* matches. *trapline list groups*
	prints the groups.

*-x*, *--exclude* _GLOB_
	Never use the matching calls.

*-P*, *--domain* _NAME_; *-E*, *--exclude-domain* _NAME_
	With *-P*, make sockets of this family only. With *-E*, make no sockets of this
	family. Write _NAME_ as PF_INET6, AF_INET6 or inet6. Calls that have nothing to do
	with sockets are not affected.

*--policy* _FILE_
	Use only the system calls that this *gate* policy allows and does not deny. A
	variant that is tied to a forbidden socket family or ioctl is left out too, and so
	is a call that needs a descriptor which only forbidden calls can make. Forbidden
	calls are also removed from the seeds. See docs/services.md.

*--catalog* _FILE_|_DIR_
	Add descriptions of calls, written in syzlang. The calls of each file form a group
	with the file's name. See docs/descriptions.md.

*--no-builtin-catalog*
	Use only the descriptions given with *--catalog*.

*-a*, *--arch* 32|64
	Make the calls through the kernel's 32-bit or 64-bit entry. The default is 64. With
	32, calls have the numbers and struct layouts of i386, and its extra calls, such as
	socketcall and ipc, are included. The kernel then needs CONFIG_IA32_EMULATION.

# GUEST OPTIONS

These options apply to *fuzz*, *run*, *repro* and *doctor*.

*--vmlinux* _FILE_
	Read the kernel's symbols and debug information from _FILE_, if they are kept apart
	from the image. _FILE_ is a vmlinux, which may be compressed, or a debug package.
	A file from a different build is refused.

*--module* _FILE_|_NAME_
	Load this module in the guest, along with its hard and soft dependencies, and
	collect coverage from it. A _NAME_ is looked up among the kernel's own modules. The
	dependencies of a _FILE_ are looked for beside it first. You need not name the
	modules that the catalog's calls need, because trapline loads those by itself.

	*fuzz* and *report* count the module's functions that were reached, and list the
	largest that were not. They list a crash apart if its stacks pass through none of
	these modules. See docs/pages.md.

*--coverage* auto|emulator|kcov|none
	Choose where coverage comes from. auto uses KCOV if the kernel has it, and otherwise
	QEMU's emulator. Under the emulator, auto reads KCOV's points from outside the guest,
	which is several times faster; kcov makes the kernel collect them. With none, trapline
	only generates new programs, and neither uses the corpus nor adds to it.

*--accel* auto|kvm|tcg
	Choose between KVM and QEMU's emulator, TCG. auto uses KVM if a trial start works
	and the coverage does not come from the emulator. Otherwise it uses TCG, and says
	why.

*--checks* default|all|none|heap|allocations|leaks|races
	Choose the debug checks. default gives kmalloc memory red zones and poison, and turns
	on full preemption. It also makes the heap check on the chosen code, which is that of
	*--driver*, *--module* and *--focus*. A name adds that check on the chosen code;
	repeat the option, or use commas. all makes all four, extends the red zones to every
	slab cache, and adds KFENCE and the checks on pages. It is much slower.

	Without this option, *--driver* makes all four. races gives the guest two
	processors, unless you give *--cpus*. See docs/checks.md.

*--sandbox* root|userns|nobody
	Choose who makes the calls. The default is root. nobody is user 65534 with no
	capabilities. userns is the same user, with all capabilities inside its own user,
	network, IPC and UTS namespaces.

*-T*, *--taint* _FLAGS_
	Count it as a crash if the kernel sets one of these taint flags without printing a
	report. Give the kernel's names or letters for the flags, or all, or none. The
	default is MACHINE_CHECK,BAD_PAGE,DIE,WARN,SOFTLOCKUP.

*-C*, *--children* _N_
	Run _N_ workers in each guest, from 1 to 64. The default is 1.

*--cpus* _N_
	Give each guest _N_ processors. The default is 1.

*--memory* _SIZE_
	Give each guest this much memory, such as 512M. The default is 1G.

*--append* _ARGS_
	Add arguments to the kernel's command line, after trapline's own. _ARGS_ is split
	into words as a shell would split it. _MODULE_._NAME_=_VALUE_ sets a module's
	parameter, as it does for modprobe.

*--qemu-args* _ARGS_
	Add arguments to QEMU's command line, split in the same way. Arguments that would
	give the guest a network, a host folder or a host device are refused. A disk image
	is never changed, because the guest's writes go to a temporary file.

	A -cpu argument replaces trapline's own. A KVM guest has VMX or SVM only if you ask
	for it there, as in -cpu host,+vmx.

# OPTIONS OF REPRO

*--bisect*
	Exit with 125 instead of 2 or 3, so that *git bisect run* skips a commit that cannot
	be tested.

*--runs* _N_
	Try _N_ clean guests before saying that there is no crash. The default is 3, or
	more if the reproducer crashes only now and then.

*--c*
	Build repro.c with cc, and run that in the guest instead of repro.prog. If it does
	not crash, repro.prog is run once as well, because only repro.prog can show that the
	kernel lacks something the reproducer needs.

*--gdb* [_ADDR_:]_PORT_
	Stop the guest at the fault, and print a command that starts gdb with the symbols of
	the kernel and its modules. The port is on loopback unless you give _ADDR_. It exits
	with 1 once gdb has ended the guest.

*--trace*
	Print the kernel functions that the last call went through, before the report.

# OPTIONS OF REPORT

*--format* text|json|functions|pcs|html|lcov|github|mail
	Choose the output. functions prints NAME<tab>BLOCKS for each covered function. pcs
	prints the address of each covered block, in hex. html writes the dashboard as one
	file. lcov writes a tracefile for genhtml, and needs DWARF. github prints the
	crashes, and the changed lines that were not reached, as annotations for a GitHub
	workflow. See docs/pages.md.

	For mail, _DIR_ is one crash folder. It drafts a message for the maintainers, and
	sends nothing. See docs/crashes.md.

*--kernel* _KERNEL_
	For source lines, find the campaign's kernel here, if it has moved.

*--vmlinux* _FILE_
	For source lines, read debug information from here, if *fuzz* did not have it.

*--source* _DIR_
	For html and lcov, look here for the source of the kernel or a module. It must be
	the source that was built. For mail, run this tree's get_maintainer.pl.

*-o*, *--output* _FILE_
	Write to _FILE_ instead of stdout.

# CHOOSING WHAT TO TRACE

These options apply to *gate* and *record*.

*--attach* _PID_
	Trace a running process and its descendants until the load is over. If there is no
	load, trace until the process ends, you press Ctrl-C, or *--timeout* expires. The
	process keeps running afterwards, even if the gate is killed.

*--from* _STRACE_LOG_...
	Read strace's logs or summary tables, and add them up. A folder stands for the files
	in it, and - stands for stdin. A line may be up to 4 MiB long.

*--tracer* auto|ebpf|ptrace
	Choose how to trace. auto uses eBPF if that is permitted, and otherwise ptrace.

*--load* _URL_, *--requests* _N_, *--connections* _N_
	Send HTTP requests to _URL_, once tracing has started. *--requests* sets how many,
	and the default is 20. Each request has its own connection, unless *--connections*
	gives a number of connections to keep alive. Budgets count only the calls that are
	made during the load.

	With *--load*, a launched command is taken to be the server. It gets 30 seconds to
	start listening, and is sent SIGTERM after the load.

*--method* _NAME_; *--header* '_NAME_: _VALUE_'; *--body* _TEXT_; *--body-file* _FILE_
	Set the method, headers and body of each request of *--load*. The default method is
	GET, or POST if there is a body. You can repeat *--header*. A header replaces one of
	the same name in the policy.

*--ca-file* _FILE_
	Trust the certificates in _FILE_ for https.

*--unix-socket* _PATH_
	Connect to this UNIX socket instead of the URL's host. For an abstract socket, write
	@ and its name.

*--min-served* _PERCENT_
	Require only this share of the requests to be served, such as 95%. By default, all
	of them must be.

*--load-command* '_COMMAND_'
	Run this shell command as the load. If the gate launched the server, it runs the
	command once the server listens, and stops the server afterwards. To use budgets
	with such a load, give *--served* too.

*--served* _N_
	Say how many requests were served, for any load other than *--load*.

*--no-sockets*
	Trust the count of *--served* without seeing the requests arrive. Use this if your
	load does not reach the server through a socket.

*--retries* _N_
	If a load goes over a budget, repeat it up to _N_ times, and judge only the last
	round.

*--settle* _DURATION_
	Consider a load to be over once the server has made no call for this long. The
	default is 0.5s.

*--expect-exit* _N_
	Expect the command to exit with status _N_. The default is 0. Death by a signal
	counts as 128 plus the signal's number. If a load command fails, the run is
	inconclusive.

*--timeout* _DURATION_
	After this long, kill whatever was launched, and call the run inconclusive. Without
	this option, processes that the command leaves running get 60 seconds to end.

# OPTIONS OF GATE

*trapline-policy*(5) explains each rule in full.

*-p*, *--policy* _FILE_; *--preset* _NAME_
	Take the rules from a policy file, or from a built-in set. The only preset is
	dry-run.

*--allow* _CALLS_; *--allow-file* _FILE_
	Allow only these calls, or only the calls that _FILE_ lists.

*--deny* _CALLS_; *--deny-except* _CALLS_
	Forbid these calls, and the other calls that do the same job. *--deny-except* makes
	exceptions.

*--allow-socket-family* _NAMES_; *--deny-socket-family* _NAMES_
	Allow only sockets of these families, or forbid sockets of these families.

*--allow-ioctl* _NAMES_; *--deny-ioctl* _NAMES_
	Allow only these ioctl commands, or forbid these commands.

*--allow-clone-flag* _NAMES_; *--deny-clone-flag* _NAMES_
	Allow only these flags in clone, clone3 and unshare, or forbid these flags.

*--allow-path* _PATH_; *--deny-path* _PATH_
	Allow only the paths that lead to this file or into this folder, or forbid such
	paths.

*--budget* '_CALLS_<=_N_[+_N_/connection]'
	Allow at most _N_ of these calls for each request that was served. The second _N_
	adds an allowance for each connection.

*--deny-exec* _RULE_; *--allow-exec* _RULE_
	Forbid the commands that match _RULE_, which has the form
	'_PROGRAM_ [_VERB_|_VERB_...]'. *--allow-exec* makes exceptions.

*--allow-write* _PATH_
	Let a dry run change this file or folder.

*--allow-change* _CHANGE_; *--allow-socket* _SOCKET_
	Let a dry run make this call, or talk to this local daemon.

*--unchanged* _PATH_; *--unchanged-unit* _UNIT_; *--unchanged-optional-unit* _UNIT_
	Require this file, folder or systemd unit to be the same after the run as before.
	An optional unit is skipped on a machine without systemd.

*--block*
	Make a forbidden call fail with EPERM, as well as reporting it. This needs a
	launched command, and uses ptrace. It guards against mistakes, and is not a sandbox.

*--pass-exit*
	If every rule holds, exit with the command's own status. Any status is then
	accepted, unless you also give *--expect-exit*.

*--format* text|tap|junit|json|github
	Choose the format of the verdict. When a format other than text goes to stdout, the
	command's own stdout is sent to stderr, so that the two do not mix.

*-o*, *--output* _FILE_
	Write the verdict to _FILE_, and print its text form on stderr.

# EXIT STATUS

*0*
	The command ran, and found nothing wrong.

*1*
	The kernel crashed during this run, the log holds a report, or a rule failed. A
	crash that the *--base* has too does not count.

*2*
	The usage was wrong, or an input file was bad.

*3*
	The result is inconclusive. The command could not run, stopped before its first
	program, or could not see enough to judge.

	*fuzz* also exits with 3, after printing its result, if it found no crash and one of
	these is true:

	- No program reached any of the module files that you gave.
	- No program reached any function of the focus.
	- Every call in your descriptions was set aside, or never managed to open its
	  device.
	- The campaign's folder vanished, and could not be created again.

*125*
	*repro --bisect* uses this instead of 2 and 3.

# ENVIRONMENT

*XDG_CACHE_HOME*
	trapline keeps its cache in the folder trapline under this path, which is ~/.cache
	by default. The cache holds unpacked kernel packages, kernel symbols, the vmlinux of
	the last four builds, and the last twelve saved guests. You can delete it at any
	time, even during a run.

*NO_COLOR*
	If this is set, the status screen uses no colour.

# SEE ALSO

*trapline-policy*(5), *trapline-update-consts*(1)
