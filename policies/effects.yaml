# What each system call can change. `deny_changes` passes only what these rows know to be harmless,
# or confined to the run. The first row that fits a call holds, and if none fits, the gate cannot
# judge it. src/gate/calls/effects.h lists the effects.
#
# A row may test arguments, which count from 1; `data` is the word that the call points to.
#   is:   it is one of these, after `mask`.
#   any:  it has one of these bits.
#   all:  it has all of them.
# A value is a number, a range, or a glob over the names in src/arch/x86/constants.inc.
calls:
  # These only read, or wait.
  - effect: none
    calls: [_newselect, access, cachestat, capget, clock_getres, clock_getres_time64, clock_gettime,
      clock_gettime64, clock_nanosleep, clock_nanosleep_time64, epoll_pwait, epoll_pwait2,
      epoll_wait, faccessat, faccessat2, fgetxattr, file_getattr, flistxattr, fstat, fstat64,
      fstatat64, fstatfs, fstatfs64, get_mempolicy, get_robust_list, get_thread_area, getcpu,
      getcwd, getdents, getdents64, getegid, getegid32, geteuid, geteuid32, getgid, getgid32,
      getgroups, getgroups32, getitimer, getpeername, getpgid, getpgrp, getpid, getppid,
      getpriority, getrandom, getresgid, getresgid32, getresuid, getresuid32, getrlimit, getrusage,
      getsid, getsockopt, gettid, gettimeofday, getuid, getuid32, getxattr, getxattrat,
      ioprio_get, kcmp, lgetxattr, listmount, listns, listxattr, listxattrat, llistxattr,
      lookup_dcookie, lsm_get_self_attr, lsm_list_modules, lstat, lstat64, mincore,
      name_to_handle_at, nanosleep, newfstatat, oldfstat, oldlstat, oldolduname, oldstat, olduname,
      pause, poll, ppoll, ppoll_time64, pread64, preadv, preadv2, process_vm_readv, pselect6,
      pselect6_time64, read, readdir, readlink, readlinkat, readv, recv, recvfrom,
      sched_get_priority_max, sched_get_priority_min, sched_getaffinity,
      sched_getattr, sched_getparam, sched_getscheduler, sched_rr_get_interval,
      sched_rr_get_interval_time64, sched_yield, select, stat, stat64, statfs, statfs64, statmount,
      statx, sysfs, sysinfo, time, times, ugetrlimit, uname, ustat, wait4, waitid, waitpid]

  # What these change ends with the caller: its memory, identity, signals, timers and limits.
  - effect: none
    calls: [alarm, arch_prctl, brk, capset, chdir, chroot, clone, clone3, execve, execveat, exit,
      exit_group, fchdir, fork, futex, futex_requeue, futex_time64, futex_wait, futex_waitv,
      futex_wake, landlock_add_rule, landlock_create_ruleset, landlock_restrict_self,
      lsm_set_self_attr, map_shadow_stack, mbind, membarrier, mlock, mlock2, mlockall, modify_ldt,
      mprotect, mremap, mseal, munlock, munlockall, munmap, nice, personality, pkey_alloc,
      pkey_free, pkey_mprotect, remap_file_pages, restart_syscall, rseq, rseq_slice_yield,
      rt_sigaction, rt_sigpending, rt_sigprocmask, rt_sigreturn, rt_sigsuspend, rt_sigtimedwait,
      rt_sigtimedwait_time64, seccomp, set_mempolicy, set_mempolicy_home_node, set_robust_list,
      set_thread_area, set_tid_address, setfsgid, setfsgid32, setfsuid, setfsuid32, setgid,
      setgid32, setgroups, setgroups32, setitimer, setns, setpgid, setregid, setregid32, setresgid,
      setresgid32, setresuid, setresuid32, setreuid, setreuid32, setrlimit, setsid, setuid,
      setuid32, sgetmask, shmdt, sigaction, sigaltstack, signal, sigpending, sigprocmask, sigreturn,
      sigsuspend, ssetmask, timer_create, timer_delete, timer_getoverrun, timer_gettime,
      timer_gettime64, timer_settime, timer_settime64, umask, unshare, uprobe, uretprobe, uselib,
      vfork, vm86, vm86old]

  # And what these change ends with its descriptors.
  - effect: none
    calls: [_llseek, close, close_range, dup, dup2, dup3, epoll_create,
      epoll_create1, epoll_ctl, eventfd, eventfd2, fanotify_init, fanotify_mark,
      flock, fsconfig, fsmount, inotify_add_watch, inotify_init, inotify_init1, inotify_rm_watch,
      io_cancel, io_destroy, io_getevents, io_pgetevents, io_pgetevents_time64, io_setup, lseek,
      memfd_create, memfd_secret, mq_getsetattr, mq_notify, perf_event_open, pidfd_open, pipe,
      pipe2, shutdown, signalfd, signalfd4, socketpair, tee, timerfd_create, timerfd_gettime,
      timerfd_gettime64, timerfd_settime, timerfd_settime64, userfaultfd, vmsplice]

  # These move data between memory and disk, and leave it as it is.
  - effect: none
    calls: [bdflush, fadvise64, fadvise64_64, fdatasync, fsync, msync, readahead, sync,
      sync_file_range, syncfs]

  # Linux has numbers for these, and no code.
  - effect: none
    calls: [_sysctl, afs_syscall, break, create_module, epoll_ctl_old, epoll_wait_old, ftime,
      get_kernel_syms, getpmsg, gtty, idle, ipc, lock, mpx, nfsservctl, prof, profil, putpmsg,
      query_module, security, socketcall, stty, tuxcall, ulimit, vserver]

  - effect: files
    calls: [chmod, chown, chown32, creat, fallocate, fchmod, fchmodat, fchmodat2, fchown, fchown32,
      fchownat, file_setattr, fremovexattr, fsetxattr, ftruncate, ftruncate64, futimesat, io_submit,
      lchown, lchown32, link, linkat, lremovexattr, lsetxattr, mkdir, mkdirat, mknod, mknodat, mmap,
      mmap2, open, open_by_handle_at, openat, openat2, removexattr, removexattrat, rename, renameat,
      renameat2, rmdir, setxattr, setxattrat, symlink, symlinkat, truncate, truncate64, unlink,
      unlinkat, utime, utimensat, utimensat_time64, utimes]

  - effect: machine
    calls: [acct, clock_settime, clock_settime64, delete_module, finit_module, init_module,
      kexec_file_load, kexec_load, reboot, settimeofday, stime, swapoff, swapon, vhangup]
  - {effect: hostname, calls: [setdomainname, sethostname]}
  # These open the way to work that needs no further call.
  - {effect: unknown, calls: [ioperm, iopl]}
  - {effect: ring, calls: [io_uring_enter, io_uring_register, io_uring_setup]}

  - {effect: none, calls: [adjtimex, clock_adjtime, clock_adjtime64],
     is: {data: [0, ADJ_OFFSET_SS_READ]}}
  - {effect: machine, calls: [adjtimex, clock_adjtime, clock_adjtime64]}

  # Close, open, read all, and the two sizes. The rest consume the log, or set the console.
  - {effect: none, calls: syslog, is: {1: [0, 1, 3, 9, 10]}}
  - {effect: machine, calls: syslog}

  - {effect: machine, calls: madvise, is: {3: [MADV_HWPOISON, MADV_SOFT_OFFLINE]}}
  - {effect: none, calls: madvise, is: {3: ["MADV_*"]}}

  # Q_SYNC, and the Q_GET and Q_XGET commands.
  - {effect: none, calls: quotactl, mask: 0xffffff00,
     is: {1: [0x80000100, 0x80000400, 0x80000500, 0x80000700, 0x80000900, 0x580300, 0x580500,
              0x580800, 0x580900]}}
  - {effect: none, calls: quotactl_fd, mask: 0xffffff00,
     is: {2: [0x80000100, 0x80000400, 0x80000500, 0x80000700, 0x80000900, 0x580300, 0x580500,
              0x580800, 0x580900]}}
  - {effect: machine, calls: [quotactl, quotactl_fd]}

  - effect: none
    calls: bpf
    is: {1: ["BPF_*_GET_*", "BPF_*_QUERY", BPF_OBJ_GET, BPF_MAP_LOOKUP_ELEM, BPF_MAP_LOOKUP_BATCH,
             BPF_MAP_CREATE, BPF_PROG_LOAD, BPF_BTF_LOAD]}
  - {effect: machine, calls: bpf,
     is: {1: [BPF_OBJ_PIN, BPF_PROG_ATTACH, BPF_PROG_DETACH, BPF_LINK_DETACH]}}

  - {effect: unknown, calls: prctl, is: {1: [PR_SCHED_CORE]}}
  - {effect: none, calls: prctl, is: {1: ["PR_*"]}}

  # Other processes. Signal 0 only asks whether one is there.
  - {effect: none, calls: [kill, pidfd_send_signal, rt_sigqueueinfo, tkill], is: {2: [0]}}
  - {effect: none, calls: [rt_tgsigqueueinfo, tgkill], is: {3: [0]}}
  - {effect: none, calls: prlimit64, is: {3: [0]}}
  - {effect: none, calls: move_pages, is: {4: [0]}}
  - {effect: processes, calls: kill, target: 1}
  - {effect: pidfd, calls: [pidfd_getfd, pidfd_send_signal, process_madvise, process_mrelease]}
  - effect: process
    target: 1
    calls: [migrate_pages, move_pages, prlimit64, process_vm_writev, rt_sigqueueinfo,
      rt_tgsigqueueinfo, sched_setaffinity, sched_setattr, sched_setparam, sched_setscheduler,
      tgkill, tkill]
  - {effect: process, calls: [setpriority], is: {1: [PRIO_PROCESS]}, target: 2}
  - {effect: group, calls: [setpriority], is: {1: [PRIO_PGRP]}, target: 2}
  - {effect: process, calls: [ioprio_set], is: {1: [IOPRIO_WHO_PROCESS]}, target: 2}
  - {effect: group, calls: [ioprio_set], is: {1: [IOPRIO_WHO_PGRP]}, target: 2}
  - {effect: machine, calls: [ioprio_set, setpriority]}
  # The owner of a descriptor gets its signals.
  - {effect: none, calls: [fcntl, fcntl64], is: {2: [F_SETOWN], 3: [0]}}
  - {effect: processes, calls: [fcntl, fcntl64], is: {2: [F_SETOWN]}, target: 3}
  - {effect: unknown, calls: [fcntl, fcntl64], is: {2: [F_SETOWN_EX]}}
  - {effect: none, calls: [fcntl, fcntl64]}
  # Every other request needs one of these first.
  - {effect: process, calls: ptrace, is: {1: [PTRACE_ATTACH, PTRACE_SEIZE]}, target: 2}
  - {effect: none, calls: ptrace}

  # System V objects. On i386 a command has IPC_64 above it.
  - {effect: make, object: shm, calls: shmget, is: {1: [0]}}
  - {effect: make, object: shm, calls: shmget, all: {3: [IPC_CREAT, IPC_EXCL]}}
  - {effect: open, object: shm, calls: shmget, any: {3: [IPC_CREAT]}}
  - {effect: make, object: sem, calls: semget, is: {1: [0]}}
  - {effect: make, object: sem, calls: semget, all: {3: [IPC_CREAT, IPC_EXCL]}}
  - {effect: open, object: sem, calls: semget, any: {3: [IPC_CREAT]}}
  - {effect: make, object: msg, calls: msgget, is: {1: [0]}}
  - {effect: make, object: msg, calls: msgget, all: {2: [IPC_CREAT, IPC_EXCL]}}
  - {effect: open, object: msg, calls: msgget, any: {2: [IPC_CREAT]}}
  - {effect: none, calls: [msgget, semget, shmget]}
  - {effect: none, calls: shmat, any: {3: [SHM_RDONLY]}}
  - {effect: none, calls: [msgctl, shmctl], mask: 0xff,
     is: {2: [IPC_STAT, IPC_INFO, "SHM_STAT*", SHM_INFO, "MSG_STAT*", MSG_INFO]}}
  - {effect: none, calls: semctl, mask: 0xff,
     is: {3: [IPC_STAT, IPC_INFO, "SEM_STAT*", SEM_INFO, "GET*"]}}
  - {effect: remove, object: shm, calls: shmctl, mask: 0xff, is: {2: [IPC_RMID]}, target: 1}
  - {effect: remove, object: sem, calls: semctl, mask: 0xff, is: {3: [IPC_RMID]}, target: 1}
  - {effect: remove, object: msg, calls: msgctl, mask: 0xff, is: {2: [IPC_RMID]}, target: 1}
  - {effect: alter, object: shm, calls: [shmat, shmctl], target: 1}
  - {effect: alter, object: sem, calls: [semctl, semop, semtimedop, semtimedop_time64], target: 1}
  - {effect: alter, object: msg, calls: [msgctl, msgrcv, msgsnd], target: 1}

  # POSIX message queues, which go by name.
  - {effect: make, object: queue, calls: mq_open, all: {2: [O_CREAT, O_EXCL]}}
  - {effect: open, object: queue, calls: mq_open, any: {2: [O_CREAT]}}
  - {effect: none, calls: mq_open}
  - {effect: remove, object: queue, calls: mq_unlink}
  - {effect: alter, object: queue,
     calls: [mq_timedreceive, mq_timedreceive_time64, mq_timedsend, mq_timedsend_time64]}

  # Keys. The target of add_key is the keyring that gets it.
  - {effect: put, object: key, calls: add_key, target: 5}
  - {effect: none, calls: request_key, is: {3: [0], 4: [0]}}
  - {effect: session, object: key, calls: keyctl, is: {1: [KEYCTL_JOIN_SESSION_KEYRING], 2: [0]}}
  - {effect: none, calls: keyctl, is: {1: [KEYCTL_SEARCH], 5: [0]}}
  - effect: none
    calls: keyctl
    is: {1: [KEYCTL_CAPABILITIES, KEYCTL_DESCRIBE, KEYCTL_DH_COMPUTE, KEYCTL_GET_KEYRING_ID,
             KEYCTL_GET_SECURITY, KEYCTL_JOIN_SESSION_KEYRING, "KEYCTL_PKEY_*", KEYCTL_READ,
             KEYCTL_SET_REQKEY_KEYRING, KEYCTL_WATCH_KEY]}
  - {effect: remove, object: key, calls: keyctl, target: 2,
     is: {1: [KEYCTL_INVALIDATE, KEYCTL_REVOKE, KEYCTL_UNLINK]}}
  - {effect: alter, object: key, calls: keyctl, is: {1: [KEYCTL_LINK]}, target: 3}
  - {effect: alter, object: key, calls: keyctl, target: 2,
     is: {1: [KEYCTL_CHOWN, KEYCTL_CLEAR, KEYCTL_RESTRICT_KEYRING, KEYCTL_SETPERM,
              KEYCTL_SET_TIMEOUT, KEYCTL_UPDATE]}}
  - {effect: machine, calls: keyctl, is: {1: [KEYCTL_MOVE, KEYCTL_SESSION_TO_PARENT]}}

  # Mounts. An old caller puts a magic number where the flags of propagation now are.
  - {effect: mount_options, calls: mount, all: {4: [MS_REMOUNT, MS_BIND]}}
  - {effect: remount, calls: mount, any: {4: [MS_REMOUNT]}}
  - {effect: bind_mount, calls: mount, any: {4: [MS_BIND]}}
  - {effect: move_mount, calls: mount, any: {4: [MS_MOVE]}}
  - {effect: mount, calls: mount, mask: 0xffff0000, is: {4: [0xc0ed0000]}}
  - {effect: mount_options, calls: mount, any: {4: [MS_SHARED]}}
  - {effect: unshare_mount, calls: mount, any: {4: [MS_PRIVATE, MS_SLAVE, MS_UNBINDABLE]}}
  - {effect: mount, calls: mount}
  - {effect: unmount, calls: [umount, umount2]}
  - {effect: mount_options, calls: mount_setattr}
  - {effect: remount, calls: fspick}
  - {effect: pivot, calls: pivot_root}
  - {effect: prepare_mount, calls: [fsopen, open_tree, open_tree_attr]}
  - {effect: attach_mount, calls: move_mount}

  # Sockets.
  - {effect: none, calls: socket,
     is: {1: [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, AF_PACKET, AF_ALG]}}
  - {effect: listen, calls: [bind, getsockname, listen]} # a log shows a chosen port only so
  - {effect: connect, calls: connect}
  - {effect: accept, calls: [accept, accept4]}
  - {effect: receive, calls: [recvmmsg, recvmmsg_time64, recvmsg]}
  - effect: send
    calls: [copy_file_range, pwrite64, pwritev, pwritev2, send, sendfile, sendfile64, sendmmsg,
      sendmsg, sendto, splice, write, writev]

  - effect: none
    calls: setsockopt
    is: {2: [SOL_SOCKET, SOL_TCP, SOL_UDP, SOL_ICMPV6, SOL_RAW, SOL_NETLINK, SOL_PACKET, SOL_TLS,
             SOL_ALG, SOL_MPTCP, IPPROTO_SCTP, IPPROTO_UDPLITE]}
  - {effect: network, calls: setsockopt,
     is: {2: [SOL_IP], 3: ["IPT_SO_*", "ARPT_SO_*", "EBT_SO_*", "IP_VS_SO_*", "MRT_*"]}}
  - {effect: none, calls: setsockopt, is: {2: [SOL_IP], 3: ["IP_*", "MCAST_*"]}}
  - {effect: network, calls: setsockopt, is: {2: [SOL_IPV6], 3: ["IP6T_SO_*", "MRT_*"]}}
  - {effect: none, calls: setsockopt, is: {2: [SOL_IPV6], 3: ["IPV6_*", "MCAST_*"]}}

  # These give a descriptor an owner.
  - {effect: unknown, calls: ioctl, is: {2: [FIOSETOWN, SIOCSPGRP]}}
  # These only seem to read. The first also adds and deletes bridges, the second sends any command
  # to a SCSI disk, and the third writes a salt if the file system has none.
  - {effect: unknown, calls: ioctl, is: {2: [SIOCGIFBR, FIBMAP, FS_IOC_GET_ENCRYPTION_PWSALT]}}
  - {effect: none, calls: ioctl, is: {2: [TCSBRK], 3: [1]}} # tcdrain(); with 0 it sends a break
  - effect: none
    calls: ioctl
    is: {2: ["FIO*", "TCGET*", "TIOCG*", TIOCMGET, TIOCOUTQ, TIOCSERGETLSR, TIOCNOTTY,
             "KDG*", "VT_GET*", VT_OPENQRY,
             "SIOCG*", "SIOCBOND*QUERY", SIOCATMARK, SIOCOUTQNSD, "TUNGET*",
             "FS_IOC*_GET*", FS_IOC_FSGETXATTR, FS_IOC_FIEMAP, FS_IOC_MEASURE_VERITY,
             FS_IOC_READ_VERITY_METADATA, FIGETBSZ, "BTRFS_IOC_*INFO", "BTRFS_IOC_TREE_*",
             BTRFS_IOC_INO_LOOKUP, BTRFS_IOC_SUBVOL_GETFLAGS,
             "BLK*GET*", "BLKREPORT*", BLKALIGNOFF, BLKDISCARDZEROES, BLKIOMIN, BLKIOOPT,
             BLKROTATIONAL, "LOOP_GET_*", "HDIO_GET*", "CDROM_*", DM_VERSION, "DM_LIST_*",
             DM_DEV_STATUS, DM_DEV_WAIT, DM_TABLE_DEPS, DM_TABLE_STATUS, DM_GET_TARGET_VERSION,
             "RTC_*READ", "RTC_*RD*", RTC_PARAM_GET, "RTC_UIE_*", RNDGETENTCNT,
             "NS_*", "PIDFD_GET_*", PROCMAP_QUERY, PAGEMAP_SCAN, "EPIOC*", "PERF_EVENT_IOC_*",
             "UFFDIO_*", "SECCOMP_IOCTL_*"]}
  - {effect: none, calls: ioctl, is: {2: [SIOCETHTOOL], data: ["ETHTOOL_G*"]}}
  - {effect: network, calls: ioctl,
     is: {2: ["SIOCS*", "SIOCADD*", "SIOCD?[!V]*", "SIOCB*", SIOCETHTOOL, "TUN*"]}}
  - {effect: machine, calls: ioctl, is: {2: [TIOCSTI, TIOCCONS, TIOCVHANGUP]}}
  - {effect: terminal, calls: ioctl, is: {2: ["TC*", "TIOC*"]}}
  - effect: alter_file
    calls: ioctl
    is: {2: ["FS_IOC*_SETFLAGS", "FS_IOC*_SETVERSION", FS_IOC_FSSETXATTR, FS_IOC_ENABLE_VERITY,
             FS_IOC_SET_ENCRYPTION_POLICY, "FICLONE*", FIDEDUPERANGE]}
  - effect: machine
    calls: ioctl
    is: {2: ["FS_IOC_*", FIFREEZE, FITHAW, FITRIM, "BTRFS_IOC_*", "BLK*", "LOOP_*", CDROMEJECT,
             "DM_*", "RTC_*", "RND*", "KDS*", VT_ACTIVATE]}

  # A netlink message's arguments are its type and its flags.
  - {effect: none, calls: netlink route, is: {1: ["RTM_GET*"]}}
  - {effect: none, calls: netlink xfrm, is: {1: ["XFRM_MSG_GET*"]}}
  - {effect: none, calls: netlink sock_diag, is: {1: [18-20]}} # 21 destroys a socket
  # The upper byte is the subsystem: the marks of a batch, then conntrack, expectations, ipset,
  # accounting, timeouts, helpers, nftables, its xtables extensions, and hooks.
  - effect: none
    calls: netlink netfilter
    is: {1: [0x10-0x11, 0x101, 0x104-0x107, 0x201, 0x203, 0x601, 0x607-0x608, 0x60b-0x60f, 0x701,
             0x801, 0x804, 0x901, 0xa01, 0xa04, 0xa07, 0xa0a, 0xa0d, 0xa10, 0xa13, 0xa17, 0xb00,
             0xc00]}
  - {effect: network, calls: netlink route, is: {1: ["RTM_*"]}}
  - {effect: network, calls: [netlink netfilter, netlink sock_diag, netlink xfrm]}
  # Its questions, and the messages that programs send to the audit log.
  - {effect: none, calls: netlink audit,
     is: {1: [1000, 1005, 1010, 1013, 1016, 1019, 1100-1199, 2100-2999]}}
  - {effect: machine, calls: [netlink audit, netlink kobject_uevent]}

  # Every family answers a dump by reading, and family 16 only looks up the others.
  - {effect: none, calls: netlink generic, is: {1: [16]}}
  - {effect: none, calls: netlink generic, all: {2: [NLM_F_ROOT, NLM_F_MATCH]}}
  # The rest go by the family's name, and their first argument is the command.
  - {effect: none, calls: netlink ethtool, is: {1: ["ETHTOOL_MSG_*_GET*"]}}
  - {effect: none, calls: netlink nl80211, is: {1: ["NL80211_CMD_GET_*"]}}
  - {effect: none, calls: netlink IPVS, is: {1: ["IPVS_CMD_GET_*"]}}
  - {effect: none, calls: netlink tcp_metrics, is: {1: [1]}}
  - {effect: none, calls: netlink TASKSTATS}
  - {effect: network,
     calls: [netlink ethtool, netlink IPVS, netlink nl80211, netlink tcp_metrics, netlink wireguard]}

# Globs, in which * also takes a slash.
paths:
  # Anyone may open and write these. The last two do nothing without an ioctl, which is judged.
  outlets: [/dev/null, /dev/zero, /dev/full, /dev/tty, /dev/ptmx, "/dev/pts/*",
            /dev/mapper/control, /dev/net/tun]
  # Settings of which each namespace has its own.
  network: ["/proc/sys/net/*"]
  hostname: [/proc/sys/kernel/hostname, /proc/sys/kernel/domainname]
  ipc: ["/proc/sys/kernel/shm*", "/proc/sys/kernel/msg*", "/proc/sys/kernel/sem*",
        "/proc/sys/fs/mqueue/*"]
  # The locks, caches and logs that a described tool keeps even as it only reads.
  bookkeeping: ["/var/cache/apt/*pkgcache.bin*", /var/log/apt/eipp.log.xz, /var/log/dpkg.log,
                /run/ufw.lock, /run/xtables.lock]
  # Temporary files wherever they lie: SQLite makes these beside a database to read it.
  temporary: ["*-wal", "*-shm"]
  # An empty folder of this name may stay: every Java program makes it.
  lasting: ["/tmp/hsperfdata_*"]

file_systems:
  # Each mount of these is a new one, in memory.
  private: [tmpfs, ramfs, devpts]
  # A mount of these shows what the machine has already, as it is at this path.
  views: {proc: /proc, sysfs: /sys, cgroup2: /sys/fs/cgroup, devtmpfs: /dev, mqueue: /dev/mqueue,
          debugfs: /sys/kernel/debug, tracefs: /sys/kernel/tracing}

# Local daemons that only look up names and users, or keep the system log.
sockets: [/run/nscd/socket, /var/run/nscd/socket, "/run/systemd/userdb/*", /run/nslcd/socket,
  /var/lib/sss/pipes/nss, /run/samba/winbindd/pipe, /run/avahi-daemon/socket,
  /run/systemd/resolve/io.systemd.Resolve, "*:53", "*:5353", "*:5355",
  /dev/log, /run/systemd/journal/dev-log, /run/systemd/journal/socket, /run/systemd/journal/stdout,
  "*:514"]
