trapline(1)

# NAME

trapline - fuzz a Linux kernel's system calls, and gate a program's

# SYNOPSIS

*trapline fuzz* [_KERNEL_] [_options_]++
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

_KERNEL_ is an x86-64 bzImage or vmlinuz, a unified kernel image, a kernel build
folder, a kernel package (.deb, .rpm or Arch's), or a folder of packages, packed
or not. The other packages of a split kernel are found beside the one that you
give. Left out, it is the build folder that you are in, else for *repro* the
crash's own kernel, else Debian's cloud kernel, which is fetched on first use.
See docs/kernels.md.

_SUBJECT_ is *--* _COMMAND_..., or *--attach* _PID_ [*--* _LOAD_COMMAND_...], or
*--from* _STRACE_LOG_...

Results go to stdout, and progress to stderr. Durations read 90, 90s, 10m or 2h.
Options that take a list can be repeated, or take commas. A comma in the name of
a file that exists is part of the name. Every command takes *-h* and *--help*,
and *trapline --version* prints the version.

# COMMANDS

*fuzz*
	Runs a campaign until the time is up, or Ctrl-C, SIGTERM or SIGHUP. The
	campaign is saved every second. Each distinct crash gets a folder, and one
	more guest makes its reproducer meanwhile.

*run*
	Runs each program of a file once in a new guest, and prints it with each
	call's result as a comment. A blocked call gets 1.2 seconds. With
	*--coverage*, it also counts each call's edges. With *--watch*, it shows what
	each watch read during the call. The file may be a log of syzkaller's; it
	exits 3 if only part of that could run.

*repro*
	Runs a crash folder's reproducer, or if it has none its recent programs, with
	the folder's guest options, modules and descriptions. It exits 1 at the first
	report, and 3 if it saw none but none could have shown. An option replaces the
	folder's; a module or description replaces the one of its name.

*triage*
	Prints each report in a saved log, under its title, and exits 1 if there is
	one. The log may be a console's, or from dmesg, journalctl, syslog,
	netconsole, pstore or a mail; - is stdin. It may have up to 64 MiB. Of more
	than 1,000 reports, the first of each title is printed.
	_KERNEL_, *--vmlinux* and *--module* add source lines. It fetches and boots
	nothing. With *--json* it prints a list of objects with title, kind and
	report.

*report*
	Prints a campaign, which may be running. _DIR_ is trapline.out if left out.

*merge*
	Adds the programs and crashes of each _FROM_DIR_, which may be running, to
	_INTO_DIR_, which is made if there is none. Coverage comes along if they had
	the same kernel, and no focus or watch. Merging again changes nothing.

*list*
	Prints the catalog's calls, ioctls or groups, or the workloads, one name a
	line.

*kernel fetch*
	Downloads Debian's cloud kernel with apt into the cache, unless it is there,
	and prints its path. It needs no root and installs nothing. With *--update*
	it gets the newest one.

*kernel config*
	Prints a fragment of kernel options for a build with KCOV, KASAN, lockdep and
	fault injection.

*doctor*
	Tries QEMU, KVM, the coverage plugin, the cache, a boot of _KERNEL_, its
	snapshot, the C compiler and the gate's tracers, and says how to mend what
	fails. It exits 3 if fuzzing would not work.

*gate*
	Watches _SUBJECT_, with its threads, children and daemons, and judges it by
	the rules that are given. With no rule and no policy, it counts the calls. Rules
	that could not fail are refused.

	A failed allowlist, denial or budget says what the first calls were on, and
	gives their user stacks. Symbols are read from the program's files and from
	/usr/lib/debug, never from the network.

*record*
	Writes a commented policy that allows what a good run did, with budgets for the
	open and accept families.

	A load is run once to warm the server up, and then three times for the budgets.
	An HTTP load whose opens are uneven is measured again, with about 1,000 requests.
	The idle server is then watched for periodic work: until no new kind of call has
	come for 11 seconds and each thread that sleeps for up to 30 seconds has woken, or
	if it was launched, 2 and 10 seconds. *--watch* _DURATION_ sets that time instead.

	With *--preset dry-run* it writes what the run must be allowed to write, talk to
	and change, and no allowlist. If the run wrote files and changed nothing else, it
	is run a second time, to see which names change.

	With *--merge* it adds what the run needs to the policy that *-o* names, budgets
	included, says what it added, and leaves the other lines as they are.

	*--diff* _POLICY_ writes no policy, and prints a line for each difference: + for
	what the policy lacks, - for what the run did not use, and ~ for a budget that
	moved. It exits with 1 if the run needs more than the policy allows.

	*--program* _FILE_ also writes the run's calls there, as seeds for *fuzz*. It
	uses ptrace, or the log. The file holds up to 256 bytes of each write.

*export*
	Writes a policy's rules on calls and their arguments as the seccomp profile of an
	OCI runtime, a systemd drop-in, or a compiled filter such as *bwrap --seccomp*
	takes. See EXPORTS in *trapline-policy*(5).

# OPTIONS OF FUZZ

*-w*, *--workdir* _DIR_
	The campaign; trapline.out by default. The same one resumes. A second
	process on it is refused.

*--sync* _DIR_
	Trade programs and crashes, every 3 seconds, with every campaign that uses
	this folder. It may be on NFS. A crash from there does not change the exit
	status. See docs/scaling.md.

*-t*, *--time* _DURATION_
	Wall time from the command's start. A guest that hangs or dies just before
	the end gets up to a minute more, to be judged.

*-N*, *--max-calls* _N_
	Stop fuzzing after the program that makes call number _N_. Reproducers are
	still made.

*--stop-on-crash*
	Stop at the first crash, once its reproducer is made.

*--ignore* _PATTERN_
	Leave out crashes whose title holds a match for _PATTERN_, as a glob or as a
	regular expression.

*--no-repro*
	File crashes, and leave their reproducers to a later run.

*--http* [_ADDR_:]_PORT_
	Serve a live dashboard, on loopback unless _ADDR_ is given. Port 0 picks one.

*-j*, *--guests* _N_
	Guests to run at once; 1 by default. Each keeps one core busy for each of
	its processors.

*-s*, *--seed* _N_
	Seed of the random choices. It fixes what *--dry-run* prints. A real run
	also depends on timing.

*--seeds* _FILE_|_DIR_
	Programs to run first, whatever calls are chosen. Those that reach new code
	join the corpus. A file whose name ends in .db is read as syzkaller's
	corpus.db, and its logs are read too. Programs with a call that the catalog
	lacks are counted and passed over; it is an error if none is left.

*--no-workloads*
	Start from no built-in programs. Otherwise those run first whose calls are
	all chosen.

*-r*, *--random* _N_
	Only _N_ of the chosen system calls, each with its variants. *--seed* fixes
	which, and they are printed.

*-V*, *--victims* _PATH_
	Of the guest's /dev, /proc and /sys, open only this device or file, or those
	in this folder, and write to them too. Files that would only stop the guest
	are left out. If a module makes the device, give *--module* too.

*--focus* _GLOB_|_FILE.c_|_FILE.patch_[:_WEIGHT_]
	Steer to some functions: those that match a glob, those of a source file, or
	those that a patch changes. With no weight, only their coverage is signal.
	With one, from 1 to 1000, it counts so many times as much as the rest of the
	kernel. Files and patches need DWARF. See docs/steering.md.

*--watch* _FUNCTION_:_EXPR_[,_EXPR_...]|_SET_|auto|none
	Steer by kernel state too: values read through the function's arguments, as
	in 'tcp_sendmsg_locked:sk->sk_state'. The sets are tcp, udp and unix. *auto*
	chooses the fields, and prints its choice; *none* cancels the watches before
	it. The kernel needs BTF and kprobes. See docs/steering.md.

*--dry-run*
	Print 100 generated programs, or *-N* calls, and start no guest.

*--json*
	Print the result as one JSON object. Beyond the keys of *report*, it has this
	run's *strategies* and *restart_seconds*.

# CHOOSING CALLS

These apply to *fuzz* and *list*; the last three also to *run* and *repro*.

*-c*, *--call* _GLOB_
	Only these calls. A glob matches whole names, with their letter case, as in
	'ioctl$TUN\*'. A bare name takes all its variants. If the chosen calls need
	a resource that none of them makes, a call that makes it is added, and named.

*-g*, *--group* _NAME_
	Only this group's calls, and those of *-c*.

*-x*, *--exclude* _GLOB_
	Never these calls.

*-P*, *--domain* _NAME_; *-E*, *--exclude-domain* _NAME_
	Make sockets only of this family, or none of it. _NAME_ is as in PF_INET6,
	AF_INET6 or inet6. Calls that are not about sockets stay chosen.

*--policy* _FILE_
	Only the system calls that this policy of *gate* allows and does not deny.
	A description that fixes a forbidden socket family or ioctl is left out.
	Such calls are taken out of the seeds too. Calls on descriptors that only those
	could make are left out.

*--catalog* _FILE_|_DIR_
	More descriptions, in syzlang. Each file is a group of its own name.

*--no-builtin-catalog*
	Use only those.

*-a*, *--arch* 32|64
	The kernel's entry to call through; 64 by default. 32 has the numbers and the
	layouts of i386, and its own calls, such as socketcall and ipc. It needs
	CONFIG_IA32_EMULATION.

# GUEST OPTIONS

These apply to *fuzz*, *run*, *repro* and *doctor*.

*--vmlinux* _FILE_
	The kernel's symbols and debug information, if they are kept apart from the
	image: a vmlinux, which may be compressed, or the debug package that holds
	it. One of another build is refused.

*--module* _FILE_|_NAME_
	Load it in the guest, with its hard and soft dependencies, and cover its
	code. A name is looked up in the kernel's own modules. A file's dependencies
	are looked for beside it first. The modules that the catalog's calls need
	load unasked.

*--coverage* auto|emulator|kcov|none
	auto is kcov if the kernel has it, else emulator. With none, programs are
	only generated, and the corpus is neither used nor added to.

*--accel* auto|kvm|tcg
	auto is kvm if a trial start works and the coverage does not need the
	emulator. Otherwise it is tcg, and says why.

*--checks* default|all|none
	The debug checks that a kernel can turn on at boot. default is red zones and
	poison for kmalloc, and full preemption. all adds every other cache, KFENCE
	and the checks of pages, and is much slower.

*--sandbox* root|userns|nobody
	Who makes the calls; root by default. nobody is user 65534 with no
	capability. userns is that user with every capability in user, network, IPC
	and UTS namespaces of its own.

*-T*, *--taint* _FLAGS_
	The taint flags that are a finding if they come up with no report: the
	kernel's names or letters, all or none. The default is
	MACHINE_CHECK,BAD_PAGE,DIE,WARN,SOFTLOCKUP.

*-C*, *--children* _N_
	Workers in each guest, from 1 (the default) to 64.

*--cpus* _N_
	Processors in each guest; 1 by default.

*--memory* _SIZE_
	Memory of each guest, such as 512M; 1G by default.

*--append* _ARGS_
	More kernel arguments, split as a shell would. They follow trapline's own.
	_MODULE_._NAME_=_VALUE_ sets a module's parameter, as it does for modprobe.

*--qemu-args* _ARGS_
	More QEMU arguments, split as a shell would. Those that would give the guest
	a network, a host folder or a host device are refused. What the guest writes
	to a disk image goes to a temporary file. A -cpu replaces trapline's own; a
	KVM guest has VMX or SVM only if that names it, as in host,+vmx.

# OPTIONS OF REPRO

*--bisect*
	For *git bisect run*: exit 125 in place of 2 and 3.

*--runs* _N_
	Clean guests to try before it says that there is no crash. The default
	is 3, or more if the reproducer seldom crashes.

*--c*
	Build repro.c with cc, and run that in the guest. If it does not crash,
	repro.prog runs once, since only that shows what the kernel lacks.

# OPTIONS OF REPORT

*--format* text|json|functions|pcs|html|lcov
	functions prints NAME<tab>BLOCKS. pcs prints the address of each covered
	block, in hex. html is the dashboard as one file. lcov is for genhtml, and
	needs DWARF.

*--kernel* _KERNEL_; *--vmlinux* _FILE_; *--source* _DIR_
	For html and lcov: the campaign's kernel, if it has moved; its debug
	information, if *fuzz* did not have it; and the source of the kernel or a
	module, as it was built.

*-o*, *--output* _FILE_
	Write there, and not to stdout.

# CHOOSING WHAT TO WATCH

These apply to *gate* and *record*.

*--attach* _PID_
	A running process and its descendants. It is watched until the load is over,
	or with none, until it ends, Ctrl-C or *--timeout*. It runs on afterwards,
	even if the gate is killed.

*--from* _STRACE_LOG_...
	Logs or tables of strace, which are added up. A folder stands for its files,
	and - for stdin. A line may have up to 4 MiB.

*--tracer* auto|ebpf|ptrace
	auto is ebpf where that is permitted, else ptrace.

*--load* _URL_, *--requests* _N_, *--connections* _N_
	Send _N_ requests, 20 by default, once the attach is confirmed. Each has its
	own connection, unless *--connections* keeps so many alive. A launched command
	is then taken for the server: it gets 30 seconds to listen, and SIGTERM after
	the load. Budgets count only the calls that are made during the load.

*--method* _NAME_; *--header* '_NAME_: _VALUE_'; *--body* _TEXT_; *--body-file* _FILE_
	What each request of *--load* is. The method is GET, or POST if there is a body.
	Headers repeat, and replace the policy's of the same name.

*--ca-file* _FILE_
	The certificates to trust for https.

*--unix-socket* _PATH_
	Connect there, or to @ and an abstract name, and not to the URL's host.

*--min-served* _PERCENT_
	The share of the requests that must be served, such as 95%; all by default.

*--load-command* '_COMMAND_'
	A load of your own, for the shell. Beside a launched server it runs once that
	listens, and the server is stopped afterwards. Budgets need *--served*.

*--no-sockets*
	The requests of your own load come by no socket, so take *--served* on trust.

*--retries* _N_
	Repeat a load that goes over a budget up to _N_ times, and judge the last.

*--served* _N_
	For any other load: how many requests were served.

*--settle* _DURATION_
	How long the server must be quiet for a load to be over; 0.5s by default.

*--expect-exit* _N_
	The command's right status; 0 by default. A signal counts as 128 plus its
	number. A load command that fails makes the run inconclusive.

*--timeout* _DURATION_
	After so long, what was launched is killed, and the run is inconclusive. With
	none, what a command leaves running gets 60 seconds.

# OPTIONS OF GATE

*trapline-policy*(5) explains each rule.

*-p*, *--policy* _FILE_; *--preset* _NAME_
	Rules from a file, or a built-in set: dry-run.

*--allow* _CALLS_; *--allow-file* _FILE_
	The only calls that may be made.

*--deny* _CALLS_; *--deny-except* _CALLS_
	Calls that may not be made, with their siblings that do the same, and exceptions.

*--allow-socket-family* _NAMES_; *--deny-socket-family* _NAMES_
	The only families that a socket may have, and those that it may not.

*--allow-ioctl* _NAMES_; *--deny-ioctl* _NAMES_
	The same for the commands of ioctl.

*--allow-clone-flag* _NAMES_; *--deny-clone-flag* _NAMES_
	The same for the flags of clone, clone3 and unshare.

*--allow-path* _PATH_; *--deny-path* _PATH_
	The same for the files and folders that a call's path may lead to or into.

*--budget* '_CALLS_<=_N_[+_N_/connection]'
	At most so many for each served request, and for each connection.

*--deny-exec* _RULE_; *--allow-exec* _RULE_
	Forbidden commands, as '_PROGRAM_ [_VERB_|_VERB_...]', and exceptions.

*--allow-write* _PATH_
	A dry run may change this file or folder.

*--allow-change* _CHANGE_; *--allow-socket* _SOCKET_
	A dry run may make this call, or talk to this local daemon.

*--unchanged* _PATH_; *--unchanged-unit* _UNIT_; *--unchanged-optional-unit* _UNIT_
	These must be the same afterwards. The last is skipped on a machine without
	systemd.

*--block*
	A forbidden call fails with EPERM, and is reported too. It needs a launched
	command, and uses ptrace. It guards against mistakes, and is no sandbox.

*--pass-exit*
	If every rule holds, exit as the command did. Any status will then do, unless
	*--expect-exit* is given.

*--format* text|tap|junit|json|github
	When any but text goes to stdout, the command's stdout goes to stderr.

*-o*, *--output* _FILE_
	Write there, and the text to stderr.

# EXIT STATUS

*0*
	It ran, and found nothing wrong.

*1*
	The kernel crashed in this run, the log holds a report, or a rule failed.

*2*
	Wrong usage, or a bad input file.

*3*
	Inconclusive: it could not run, stopped before the first program, or could
	not see enough to judge. *fuzz* gives it, after its result, if it found no
	crash and no program reached any of your module files or any of the focus; if
	every call of your descriptions was set aside or never got its device; or if
	its folder vanished and could not be made again.

*125*
	Either of the last two, from *repro --bisect*.

# ENVIRONMENT

*XDG_CACHE_HOME*
	Unpacked kernel packages, kernel symbols and the vmlinux of the last four
	builds are kept in its folder trapline; ~/.cache by default. It is safe to
	delete, even during a run.

*NO_COLOR*
	If set, the status screen has no colour.

# SEE ALSO

*trapline-policy*(5), *trapline-update-consts*(1)
