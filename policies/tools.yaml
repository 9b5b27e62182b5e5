# How to read the command lines of tools that change a machine. trapline-policy(5) gives the keys.
# Each lists what only reads; `deny_tools` forbids all else.
tools:
  - programs: [nft]
    script: true
    options_first: true
    values: [-f, --file, -I, --includepath, -D, --define, -d, --debug]
    rehearsals: [-c, --check, -h, --help, -v, --version, -V]
    reads: [list, get, describe, monitor]

  # Its --dry-run is no rehearsal: most verbs ignore it.
  - programs: [systemctl]
    values: [-t, --type, -p, --property, -P, -H, --host, -M, --machine, -s, --signal, -n, --lines,
             -o, --output, -C, --capsule, --state, --root, --image, --image-policy, --job-mode,
             --kill-who, --kill-whom, --kill-value, --preset-mode, --what, --when, --timestamp,
             --legend, --check-inhibitors, --message, --drop-in, --boot-loader-entry,
             --boot-loader-menu, --reboot-argument]
    rehearsals: [-h, --help, --version]
    reads: ["", status, show, cat, help, "list-*", "is-*", get-default, show-environment, whoami]

  - programs: [service, invoke-rc.d]
    rehearsals: [-h, --help, -V, --version]
    reads: [--status-all, "* status"]

  - programs: [ufw]
    rehearsals: [--dry-run, -h, --help, --version]
    reads: [status, show, version, help, app list, app info]

  - programs: [firewall-cmd, firewall-offline-cmd]
    rehearsals: [-h, --help, -V, --version]
    reads: [--state, --check-config, "--list-*", "--get-*", "--query-*", "--info-*", "--path-*"]
    changes: ["--add-*", "--remove-*", "--set-*", "--new-*", "--delete-*", "--change-*",
              "--load-*", "--panic-*", "--lockdown-*", "--reset-*", --reload, --complete-reload,
              --runtime-to-permanent, --passthrough]

  - programs: [iptables, ip6tables, ebtables, arptables, "*tables-nft", "*tables-legacy"]
    values: [-t, --table, -j, --jump, -m, --match, -p, --protocol, -s, --source, -d, --destination,
             -i, --in-interface, -o, --out-interface, --comment, --log-prefix]
    rehearsals: [-h, --help, -V, --version]
    reads: [-L, --list, -S, --list-rules, -C, --check]
    changes: [-A, --append, -D, --delete, -I, --insert, -R, --replace, -F, --flush, -Z, --zero, -N,
              --new-chain, -X, --delete-chain, -P, --policy, -E, --rename-chain]

  - programs: ["*tables-restore", "*tables-nft-restore", "*tables-legacy-restore", "*tables-apply"]
    values: [-T, --table, -M, --modprobe]
    rehearsals: [-t, --test, -h, --help, -V, --version]

  - programs: [ipset]
    rehearsals: [-h, --help, -v, --version]
    reads: [list, save, test, help, version, -L, -S, -T]

  - programs: [csf]
    whole_options: true
    rehearsals: [-h, --help, -v, --version]
    reads: [-l, --status, -l6, --status6, -g, --grep, -t, --temp, -i, --iplookup, -p, --ports, -c,
            --check]
    changes: [-s, -f, -r, -ra, -q, -sf, -a, -ar, -d, -dr, -df, -x, -e, -u, -uf, -ta, -td, -tr, -tf]

  - programs: [ip]
    whole_options: true
    values: [-n, -netns, -f, -family, -l, -loops, -rc, -rcvbuf]
    rehearsals: [-V, -Version, -help, --help]
    reads: [help, monitor, "* ", "* show", "* sh", "* list", "* ls", "* l", "* get", "* help",
            "* save", "* g", "xfrm * list", netns exec, netns identify, netns pids, address s, addr s,
            a s, route s, r s]
    changes: [-b, "-ba*", --batch]

  - programs: [apt-get, apt]
    values: [-o, --option, -c, --config-file, -t, --target-release, -a, --host-architecture]
    rehearsals: [-s, --simulate, --just-print, --dry-run, --recon, --no-act, --print-uris, -h,
                 --help, -v, --version]
    reads: ["", check, help, list, search, show, showsrc, info, policy, depends, rdepends, changelog,
            indextargets]
    changes: [--no-simulate, --no-dry-run, --no-just-print, --no-recon, --no-print-uris]

  # It takes one action, and refuses a second. So does rpm.
  - programs: [dpkg]
    options_first: true
    values: [--root, --admindir, --instdir, --log, --status-fd, -D, --debug]
    rehearsals: [--dry-run, --no-act, --simulate, "-[?]", --help, --version]
    reads: [-l, --list, -L, --listfiles, -s, --status, -S, --search, -p, --print-avail, -C, --audit,
            -V, --verify, -I, --info, -c, --contents, -f, --field, --fsys-tarfile, --ctrl-tarfile,
            --get-selections, --compare-versions, --yet-to-unpack, "--print-*", "--assert-*",
            "--validate-*"]

  - programs: [dnf, dnf-3, dnf4, dnf5, microdnf, yum]
    values: [-c, --config, -d, -e, -x, --exclude, --repo, --repoid, --enablerepo, --disablerepo,
             --installroot, --releasever, --setopt, --qf, --queryformat]
    rehearsals: [--assumeno, -h, --help, --version]
    reads: [list, info, search, provides, whatprovides, repolist, repoinfo, repoquery, deplist,
            check, check-update, check-upgrade, updateinfo, help, "history ", history list,
            history info, group list, group info, module list, module info]

  - programs: [rpm]
    values: [--root, -r, --dbpath, --qf, --queryformat, -D, --define, -E, --eval]
    rehearsals: [--test, "-[?]", --help, --version]
    reads: [-q, --query, -V, --verify, -K, --checksig, -E, --eval, --showrc, --querytags]
    changes: [--import, --rebuilddb, --initdb, --restore, --setperms, --setugids]

  - programs: [useradd, userdel, usermod, groupadd, groupdel, groupmod, adduser, deluser, addgroup,
               delgroup, gpasswd, groupmems, chpasswd, chgpasswd, newusers, chsh, vipw, vigr]
    rehearsals: [-h, --help, --version]

  - programs: [chfn, update-rc.d, halt, poweroff, reboot, shutdown, telinit]
    rehearsals: [--help, --version]

  - programs: [passwd]
    rehearsals: [-h, --help]
    reads: [-S, --status]

  - programs: [chage]
    rehearsals: [-h, --help]
    reads: [-l, --list]

# Programs that run the program that their first word names.
runners:
  - programs: [sh, ash, bash, dash, ksh, mksh, zsh]
    values: [-o, -O, --rcfile, --init-file]
    inline: [-c, -s, -n]
  - programs: ["python", "python[0-9]*", "pypy*"]
    values: [-W, -X]
    inline: [-c]
  - programs: ["perl", "perl[0-9]*", ruby, "ruby[0-9]*", node]
    values: [-I, -M, -r]
    inline: [-e, -E]
  - programs: ["ld.so", "ld-*.so*"]
    values: [--library-path, --preload, --audit, --argv0, --inhibit-rpath, --glibc-hwcaps-mask,
             --glibc-hwcaps-prepend]
    inline: [--list, --verify]
  - programs: [busybox, toybox, "xtables-*multi"]
    multicall: true
