# What a denial covers besides the call that it names. This is narrower than a family, which holds
# whatever one job may need: to deny mprotect is not to deny mmap.
#
# A denial of one of a row's `calls` covers the others, and those of `also`. A denial of one of
# `also` covers nothing more, since that call does more than the rest, or since programs try it
# first and fall back to them.
siblings:
  # Files by name.
  - calls: [open, openat]
    also: [creat, openat2, open_by_handle_at]
  - {calls: [access, faccessat], also: faccessat2}
  - calls: [stat, stat64, lstat, lstat64, fstat, fstat64, fstatat64, newfstatat, oldstat, oldlstat,
            oldfstat]
    also: statx
  - {calls: [statfs, statfs64, fstatfs, fstatfs64], also: ustat}
  - calls: [chmod, fchmod, fchmodat, fchmodat2]
  - calls: [chown, chown32, fchown, fchown32, fchownat, lchown, lchown32]
  - calls: [utime, utimes, futimesat, utimensat, utimensat_time64]
  - calls: [truncate, truncate64, ftruncate, ftruncate64]
  - calls: [mkdir, mkdirat]
  - calls: [mknod, mknodat]
  - calls: [link, linkat]
  - calls: [symlink, symlinkat]
  - calls: [readlink, readlinkat]
  - calls: [rename, renameat, renameat2]
  - calls: [unlink, unlinkat]
  - {calls: unlinkat, also: rmdir}
  - calls: [getxattr, lgetxattr, fgetxattr, getxattrat]
  - calls: [listxattr, llistxattr, flistxattr, listxattrat]
  - calls: [setxattr, lsetxattr, fsetxattr, setxattrat]
  - calls: [removexattr, lremovexattr, fremovexattr, removexattrat]
  - calls: [chdir, fchdir]
  - {calls: chroot, also: pivot_root}

  # Descriptors.
  - {calls: [read, readv], also: [pread64, preadv, preadv2]}
  - calls: [pread64, preadv, preadv2]
  - {calls: [write, writev], also: [pwrite64, pwritev, pwritev2]}
  - calls: [pwrite64, pwritev, pwritev2]
  - calls: [getdents, getdents64, readdir]
  - calls: [lseek, _llseek]
  - calls: [sendfile, sendfile64]
  - calls: [fadvise64, fadvise64_64]
  - calls: [fsync, fdatasync]
  - calls: [sync, syncfs]
  - calls: [fcntl, fcntl64]
  - calls: [dup, dup2, dup3]
  - {calls: close, also: close_range}
  - calls: [pipe, pipe2]
  - calls: [eventfd, eventfd2]
  - calls: [signalfd, signalfd4]
  - calls: [inotify_init, inotify_init1]
  - calls: [epoll_create, epoll_create1]
  - {calls: [epoll_wait, epoll_pwait], also: epoll_pwait2}
  - calls: [poll, ppoll, ppoll_time64]
  - calls: [select, _newselect, pselect6, pselect6_time64]
  - calls: [io_getevents, io_pgetevents, io_pgetevents_time64]
  - calls: [accept, accept4]
  - calls: [send, sendto, sendmsg, sendmmsg]
  - calls: [recv, recvfrom, recvmsg, recvmmsg, recvmmsg_time64]

  # Processes and signals.
  - {calls: clone, also: [clone3, fork, vfork]}
  - calls: [fork, vfork]
  - {calls: execve, also: execveat}
  - calls: [wait4, waitid, waitpid]
  - calls: [kill, tkill, tgkill, rt_sigqueueinfo, rt_tgsigqueueinfo, pidfd_send_signal]
  - calls: [signal, sigaction, rt_sigaction]
  - {calls: [sigprocmask, rt_sigprocmask], also: [sgetmask, ssetmask]}
  - calls: [sigreturn, rt_sigreturn]
  - calls: [sigpending, rt_sigpending]
  - calls: [sigsuspend, rt_sigsuspend]
  - calls: [rt_sigtimedwait, rt_sigtimedwait_time64]
  - {calls: [futex, futex_time64], also: [futex_wait, futex_waitv, futex_wake, futex_requeue]}
  - calls: [nice, setpriority]
  - calls: [sched_setscheduler, sched_setparam, sched_setattr]
  - {calls: [sched_getscheduler, sched_getparam], also: sched_getattr}
  - calls: [sched_rr_get_interval, sched_rr_get_interval_time64]
  - calls: [getrlimit, ugetrlimit]
  - {calls: prlimit64, also: [getrlimit, ugetrlimit, setrlimit]}
  - calls: [getpgid, getpgrp]

  # Users and groups.
  - calls: [setuid, setuid32, setreuid, setreuid32, setresuid, setresuid32]
    also: [setfsuid, setfsuid32]
  - calls: [setgid, setgid32, setregid, setregid32, setresgid, setresgid32]
    also: [setfsgid, setfsgid32]
  - calls: [setfsuid, setfsuid32]
  - calls: [setfsgid, setfsgid32]
  - calls: [setgroups, setgroups32]
  - calls: [getgroups, getgroups32]
  - calls: [getuid, getuid32]
  - calls: [geteuid, geteuid32]
  - calls: [getresuid, getresuid32]
  - calls: [getgid, getgid32]
  - calls: [getegid, getegid32]
  - calls: [getresgid, getresgid32]

  # Memory.
  - calls: [mmap, mmap2]
  - {calls: mprotect, also: pkey_mprotect}
  - {calls: madvise, also: process_madvise}
  - calls: [mlock, mlock2, mlockall]
  - calls: [munlock, munlockall]
  - calls: [migrate_pages, move_pages]

  # Clocks, timers and queues.
  - calls: [time, gettimeofday, clock_gettime, clock_gettime64]
  - calls: [clock_getres, clock_getres_time64]
  - calls: [settimeofday, stime, clock_settime, clock_settime64]
  - calls: [adjtimex, clock_adjtime, clock_adjtime64]
  - calls: [nanosleep, clock_nanosleep, clock_nanosleep_time64]
  - calls: [timer_gettime, timer_gettime64]
  - calls: [timer_settime, timer_settime64]
  - calls: [timerfd_gettime, timerfd_gettime64]
  - calls: [timerfd_settime, timerfd_settime64]
  - calls: [mq_timedsend, mq_timedsend_time64]
  - calls: [mq_timedreceive, mq_timedreceive_time64]
  - calls: [semop, semtimedop, semtimedop_time64]

  # The machine.
  - calls: mount
    also: [fsopen, fsconfig, fsmount, fspick, move_mount, mount_setattr, open_tree, open_tree_attr]
  - calls: [open_tree, open_tree_attr]
  - {calls: mount_setattr, also: open_tree_attr}
  - calls: [umount, umount2]
  - calls: [quotactl, quotactl_fd]
  - calls: [init_module, finit_module]
  - calls: [kexec_load, kexec_file_load]
  - calls: [ioperm, iopl]
  - calls: [uname, olduname, oldolduname]
  - calls: [vm86, vm86old]

  # These cover `also` only when it does their job, which `when` puts in words. One argument tells:
  # it has a flag of `with`, lacks that of `without`, `is` one of some values, or is a pointer that
  # is `null` or not. Arguments count from 1; where none is given, it is the call's flags.
  - {calls: [fork, vfork], also: [clone, clone3], when: of a process, without: CLONE_THREAD}
  - calls: unshare
    also: [clone, clone3]
    when: into a new namespace
    with: [CLONE_NEWNS, CLONE_NEWCGROUP, CLONE_NEWUTS, CLONE_NEWIPC, CLONE_NEWUSER, CLONE_NEWPID,
           CLONE_NEWNET]
  - {calls: creat, also: [open, openat, openat2], when: with O_CREAT, with: O_CREAT}
  - {calls: rmdir, also: unlinkat, when: of a folder, argument: 3, with: AT_REMOVEDIR}
  - {calls: dup, also: [fcntl, fcntl64], when: with F_DUPFD, argument: 2, is: [0, 1030]}
  - {calls: seccomp, also: prctl, when: with PR_SET_SECCOMP, argument: 1, is: PR_SET_SECCOMP}
  - {calls: setrlimit, also: prlimit64, when: that sets a limit, argument: 3, "null": false}
  - calls: [getrlimit, ugetrlimit]
    also: prlimit64
    when: that only reads
    argument: 3
    "null": true

# The calls whose work can be handed to io_uring, where no tracer or filter sees it.
io_uring: [accept, accept4, bind, close, connect, epoll_ctl, epoll_wait, fadvise64, fallocate,
           fdatasync, fgetxattr, fsetxattr, fsync, ftruncate, futex_wait, futex_waitv, futex_wake,
           getpeername, getsockname, getsockopt, getxattr, ioctl, linkat, listen, madvise, mkdirat,
           creat, openat, openat2, pipe2, poll, pread64, read, recvfrom, recvmsg, renameat, rmdir,
           sendmsg, sendto, setsockopt, setxattr, shutdown, socket, splice, statx, symlinkat,
           sync_file_range, tee, unlinkat, waitid, pwrite64, write]
