# How to read the command lines of tools that change a machine. trapline-policy(5) gives the keys.
# Most list what only reads, and `deny_tools` forbids all else.
tools:
  - programs: [nft]
    network: true
    script: true
    options_first: true
    abbreviations: [--check, --help, --version]
    values: [-f, --file, -I, --includepath, -D, --define, -d, --debug]
    rehearsals: [-c, --check, -h, --help, -v, --version, -V]
    reads: [list, get, describe, monitor, export]

  # Most verbs ignore its --dry-run.
  - programs: [systemctl]
    abbreviations: [--help, --version]
    values: [-t, --type, -p, --property, -P, -H, --host, -M, --machine, -s, --signal, -n, --lines,
             -o, --output, -C, --capsule, --state, --root, --image, --image-policy, --job-mode,
             --kill-who, --kill-whom, --kill-value, --preset-mode, --what, --when, --timestamp,
             --legend, --check-inhibitors, --message, --drop-in, --boot-loader-entry,
             --boot-loader-menu, --reboot-argument]
    rehearsals: [-h, --help, --version, --dry-run halt, --dry-run poweroff, --dry-run reboot,
                 --dry-run suspend, --dry-run hibernate]
    reads: ["", status, show, cat, help, "list-*", "is-*", check, get-default, show-environment,
            whoami, "log-level ", "log-target ", "service-watchdogs ", "service-log-level * ",
            "service-log-target * "]

  - programs: [service]
    rehearsals: [-h, "--h*", -V, --version]
    reads: ["--status-all ", "* status", "* configtest"]

  - programs: [invoke-rc.d]
    options_first: true
    rehearsals: [--help, --query]
    reads: ["* status", "* configtest"]

  # It ignores an option after the verb, and its reset ignores --dry-run.
  - programs: [ufw]
    options_first: true
    rehearsals: [--dry-run, -h, --help, --version]
    reads: [status, show, version, help, app list, app info]
    changes: [reset]

  - programs: [firewall-cmd, firewall-offline-cmd]
    abbreviations: [--state, --check-config, --help, --version]
    rehearsals: [-h, --help, -V, --version]
    reads: [--state, --check-config, "--list-*", "--get-*", "--query-*", "--info-*", "--path-*"]
    changes: ["--add-*", "--remove-*", "--set-*", "--new-*", "--delete-*", "--change-*",
              "--load-*", "--panic-*", "--lockdown-*", "--reset-*", --reload, --complete-reload,
              --runtime-to-permanent, --passthrough]

  - programs: [iptables, ip6tables, "ip*tables-nft", "ip*tables-legacy"]
    network: true
    abbreviations: [--list, --list-rules, --check, --help, --version]
    values: [-t, --table, -j, --jump, -g, --goto, -m, --match, -p, --protocol, -s, --source, -d,
             --destination, -i, --in-interface, -o, --out-interface, --comment, --log-prefix,
             --nflog-prefix, --string, --pol]
    rehearsals: [-h, --help, -V, --version]
    reads: [-L, --list, -S, --list-rules, -C, --check]
    changes: [-A, --append, -D, --delete, -I, --insert, -R, --replace, -F, --flush, -Z, --zero, -N,
              --new-chain, -X, --delete-chain, -P, --policy, -E, --rename-chain]

  # Here -C changes a rule's counters.
  - programs: [ebtables, arptables, ebtables-nft, arptables-nft, ebtables-legacy, arptables-legacy]
    network: true
    abbreviations: [--list, --help, --version]
    values: [-t, --table, -j, --jump, -p, --protocol, -s, --source, -d, --destination, -i,
             --in-interface, -o, --out-interface, --log-prefix]
    rehearsals: [-h, --help, -V, --version]
    reads: [-L, --list, -S, --list-rules, --check]
    changes: [-A, --append, -D, --delete, -I, --insert, -R, --replace, -F, --flush, -Z, --zero, -N,
              --new-chain, -X, --delete-chain, -P, --policy, -E, --rename-chain, --change-counters,
              --init-table, --atomic-commit]

  - programs: ["*tables-restore", "*tables-nft-restore", "*tables-legacy-restore"]
    network: true
    abbreviations: [--test, --help, --version]
    values: [-T, --table, -M, --modprobe]
    rehearsals: [-t, --test, -h, --help, -V, --version]

  # Here -t is a timeout.
  - programs: ["*tables-apply"]
    values: [-t, --timeout, -w, --write]
    rehearsals: [-h, --help, -V, --version]

  - programs: [ipset]
    network: true
    whole_options: true
    abbreviations: [test, list, save, help, version, --test, --list, --save, --help, --version,
                    -output, -file]
    values: [-output, -file]
    rehearsals: [-h, -H, --help, -v, -V, --version]
    reads: [list, save, test, help, version, -L, --list, -S, --save, -T, --test]
    changes: [-N, -A, -D, -X, -R, -F, -E, -W]

  - programs: [csf]
    whole_options: true
    rehearsals: [-h, --help, -v, --version]
    reads: [-l, --status, -l6, --status6, -g, --grep, -t, --temp, -i, --iplookup, -p, --ports,
            -c, --check, --profile list, --profile diff]
    changes: [-s, -f, -r, -ra, -q, -sf, -a, -ar, -d, -dr, -df, -x, -e, -u, -uf, -ta, -td, -tr, -tf]

  # The abbreviations are in the order in which ip tries them: `ip a s` shows, and `ip l s` sets.
  # The command that `netns exec` runs is judged when it starts.
  - programs: [ip]
    network: true
    whole_options: true
    options_first: true
    abbreviations: [-loops, -family, -human, -resolve, -Version, -batch, -rcvbuf, -help, -netns,
                    address, addrlabel, maddress, route, rule, neighbor, neighbour, ntable, link,
                    tunnel, tuntap, token, tcpmetrics, monitor, xfrm, mroute, mrule, netns, netconf,
                    vrf, sr, nexthop, mptcp, ioam, help, stats,
                    link set, link xstats, link add, link afstats, link property, xfrm state,
                    xfrm policy, xfrm monitor, mptcp endpoint, mptcp limits, mptcp monitor,
                    mptcp limits set, netns identify, netns pids, netns exec, netns monitor,
                    vrf identify, vrf pids, vrf exec, nexthop bucket, sr help, sr hmac, sr tunsrc,
                    "xfrm * count",
                    "* add", "* change", "* replace", "* delete", "* list", "* show", "* lst",
                    "* get", "* flush", "* save", "* restore", "* showdump", "* set", "* help",
                    netns list-id, "xfrm * add", "xfrm * delete", "xfrm * list", "xfrm * show",
                    "xfrm * lst", "xfrm * get", "xfrm * flush", "xfrm * help", "mptcp * show",
                    "sr * show"]
    values: [-netns, -family, -loops, -rcvbuf, "-[-]n*", "-[-]f", "-[-]fa*", "-[-]l*", "-[-]rc*"]
    rehearsals: [-Version, -help, "-[-]V*", "-[-]he*"]
    reads: ["", help, monitor, "* ", "* show", "* list", "* lst", "* get", "* save", "* showdump",
            "* help", "* monitor", link add help, link set help, link xstats, link afstats,
            netns exec, netns identify, netns pids, netns list-id, vrf identify, vrf pids,
            nexthop bucket, "xfrm * ", "xfrm * list", "xfrm * show", "xfrm * lst", "xfrm * get",
            "xfrm * count", "xfrm * help", xfrm policy getdefault, "mptcp * ", "mptcp * show",
            "sr * show", "ioam * show"]
    changes: [-batch, --batch]

  - programs: [apt-get, apt]
    values: [-o, --option, -c, --config-file, -t, --target-release, --default-release, -S,
             --snapshot, --with-source, --format, --solver]
    rehearsals: [-s, --simulate, --just-print, --dry-run, --recon, --no-act, --print-uris, -h,
                 --help, -v, --version, "--simulate=[ty1]*", "--dry-run=[ty1]*",
                 "-o=APT::Get::Simulate=[ty1]*", "--option=APT::Get::Simulate=[ty1]*"]
    reads: ["", check, help, list, search, show, showsrc, info, policy, depends, rdepends, changelog,
            indextargets, moo, why, why-not, history-list, history-info]
    changes: [--no-simulate, --no-dry-run, --no-just-print, --no-recon, --no-print-uris,
              "--simulate=[fn0]*", "--dry-run=[fn0]*", "-o=APT::Get::Simulate=[fn0]*",
              --print-uris clean]

  # It takes one action, and refuses a second. It hands those on archives to dpkg-deb, without
  # --dry-run.
  - programs: [dpkg]
    options_first: true
    values: [--root, --admindir, --instdir, --log, --status-fd, --status-logger, -D, --debug,
             --verify-format, --path-exclude, --path-include, --pre-invoke, --post-invoke,
             --abort-after, --ignore-depends]
    rehearsals: [--dry-run, --no-act, --simulate, "-[?]", --help, --version, --force-help, "-D=h*",
                 --debug=help]
    reads: [-l, --list, -L, --listfiles, -s, --status, -S, --search, -p, --print-avail, -C, --audit,
            -V, --verify, -I, --info, -c, --contents, -f, --field, --fsys-tarfile, --ctrl-tarfile,
            --get-selections, --compare-versions, --yet-to-unpack, --predep-package, "--print-*",
            "--assert-*", "--validate-*"]
    changes: [-x, --extract, -X, --vextract, -e, --control, -b, --build]

  - programs: [dnf, dnf-3, dnf4, dnf5, microdnf, yum]
    abbreviations: [--help, --version]
    values: [-c, --config, -d, --debuglevel, -e, --errorlevel, -x, --exclude, --excludepkgs, -R,
             --randomwait, --repo, --repoid, --enablerepo, --disablerepo, --enable-repo,
             --disable-repo, --repofrompath, --enableplugin, --disableplugin, --disableexcludes,
             --installroot, --releasever, --forcearch, --setopt, --color, --rpmverbosity, --comment,
             --advisory, --cve, --bz, --qf, --queryformat]
    rehearsals: [--assumeno, -h, --help, --help-cmd, --version]
    reads: ["", list, ls, "list-*", info, if, "info-*", search, se, provides, whatprovides, prov, wp,
            repolist, repoinfo, repoquery, rq, "repoquery-*", repoclosure, deplist, leaves,
            changelog, check, check-update, check-upgrade, updateinfo, upif, summary-updateinfo,
            advisory, needs-restarting, help, version, "hist* ", "hist* list", "hist* info",
            "hist* userinstalled", grouplist, groupinfo, "group ", "groups ", "gr*p* list",
            "gr*p* info", "gr*p* summary", module list, module info, module provides,
            module repoquery, repo list, repo info, environment list, environment info, "alias ",
            alias list, "versionlock ", versionlock list, --dump config-manager,
            --dump-variables config-manager]
    changes: [--set-enabled, --set-disabled, --add-repo, --save]

  # It goes on after --eval, to install or erase what it is given.
  - programs: [rpm]
    values: [--root, -r, --dbpath, --qf, --queryformat, -D, --define, --undefine, -E, --eval,
             --macros, --rcfile, --target]
    rehearsals: [--test, "-[?]", --help, --usage, --version]
    reads: [-q, --query, -V, --verify, -K, --checksig, "-E ", "--eval ", --showrc, --querytags,
            --verifydb]
    changes: [--import, --rebuilddb, --initdb, --restore, --setperms, --setugids, --setcaps]

  # A value may follow its letter at once, so the h of -aGwheel asks for no help.
  - programs: [userdel, usermod, groupadd, groupdel, groupmod, adduser, deluser, addgroup, delgroup,
               gpasswd, chpasswd, chgpasswd, newusers, vipw, vigr]
    abbreviations: [--help, --version]
    values: ["-[AGKMPQRZcdglnps]"]
    rehearsals: [-h, --help, --version]

  - programs: [useradd]
    abbreviations: [--help, --defaults]
    values: ["-[GKPRZbcdefgkpsu]", --root, --prefix]
    rehearsals: [-h, --help, --version]
    reads: ["-D ", "--defaults "]
    changes: ["-[befgs]", --base-dir, --expiredate, --inactive, --gid, --shell]

  - programs: [groupmems, chsh]
    abbreviations: [--help, --list]
    values: ["-[Radgs]"]
    rehearsals: [-h, --help, --version]
    reads: [-l, --list, --list-shells]

  - programs: [chfn, update-rc.d, halt, poweroff, reboot, telinit]
    rehearsals: [--help, --version]

  - programs: [shutdown]
    rehearsals: [--help, --version]
    reads: [--show]

  - programs: [passwd]
    abbreviations: [--help, --status]
    values: [-R, -r]
    rehearsals: [-h, --help]
    reads: [-S, --status]

  - programs: [chage]
    abbreviations: [--help, --list]
    values: [-R]
    rehearsals: [-h, --help]
    reads: [-l, --list]

  # Clients of daemons, described in part. Their reads may talk to the daemon in a dry run, and
  # `deny_tools` forbids only what `forbidden` lists.
  - programs: [hostnamectl, timedatectl, localectl]
    values: [-H, --host, -M, --machine, -p, --property, -P, --json]
    rehearsals: [-h, --help, --version]
    reads: ["", status, show, help, "list-*", timesync-status, show-timesync, "hostname ",
            "icon-name ", "chassis ", "deployment ", "location "]
    forbidden: ["set-*", "hostname *", "icon-name *", "chassis *", "deployment *", "location *",
                ntp-servers, revert]

  - programs: [loginctl, machinectl]
    values: [-H, --host, -M, --machine, -p, --property, -P, -s, --signal, -n, --lines, -o, --output,
             --json, --kill-who, --kill-whom]
    rehearsals: [-h, --help, --version]
    reads: ["", help, list, "list-*", show, "show-*", status, "*-status"]
    forbidden: [activate, attach, flush-devices, "*lock-session*", "terminate*", "kill*", "*-linger",
                start, stop, restart, reboot, poweroff, enable, disable, remove, rename, clone]

  - programs: [networkctl]
    values: [-n, --lines, --json, --drop-in]
    rehearsals: [-h, --help, --version]
    reads: ["", list, status, lldp, label, cat]
    forbidden: [up, down, delete, renew, forcerenew, reconfigure, reload, edit, mask, unmask]

  # Under the names systemd-resolve and resolvconf, it takes its verbs as options.
  - programs: [resolvectl, systemd-resolve]
    values: [-i, --interface, -p, --protocol, -t, --type, -c, --class, --json, --legend, --cache]
    rehearsals: [-h, --help, --version]
    reads: ["", help, status, query, service, openpgp, tlsa, statistics, "show-*", monitor,
            "log-level ", "dns ", "dns * ", "domain ", "domain * ", "default-route ",
            "default-route * ", "llmnr ", "llmnr * ", "mdns ", "mdns * ", "dnssec ", "dnssec * ",
            "dnsovertls ", "dnsovertls * ", "nta ", "nta * "]
    forbidden: [flush-caches, "reset-*", revert, "log-level *", "dns * *", "domain * *",
                "default-route * *", "llmnr * *", "mdns * *", "dnssec * *", "dnsovertls * *",
                "nta * *", --flush-caches, "--reset-*", --revert, "--set-*"]

  - programs: [journalctl]
    values: ["-[DFMSTUcgioptu]", --cursor]
    rehearsals: [-h, --help, --version]
    reads: ["", "[!-]*"]
    forbidden: [--rotate, --flush, "--vacuum-*", --relinquish-var, --smart-relinquish-var,
                --setup-keys, --update-catalog]

  - programs: [busctl]
    values: [-H, --host, -M, --machine, -C, --capsule, --address, --match, --timeout, --json]
    rehearsals: [-h, --help, --version]
    reads: ["", help, list, status, tree, introspect, get-property, monitor, capture, wait,
            "call * * org.freedesktop.DBus.Properties Get*",
            "call * * org.freedesktop.DBus.Introspectable Introspect",
            "call * * org.freedesktop.DBus.Peer Ping", "call * * org.freedesktop.DBus List*",
            "call * * org.freedesktop.DBus Get*", "call * * org.freedesktop.DBus NameHasOwner"]
    forbidden: [set-property]

  - programs: [systemd-analyze]
    values: [-H, --host, -M, --machine, --root, --json]
    rehearsals: [-h, --help, --version]
    reads: ["", time, blame, critical-chain, plot, dot, dump, security, verify, unit-paths,
            cat-config, "log-level ", "log-target "]
    forbidden: ["log-level *", "log-target *", "set-log-*"]

  - programs: [nmcli]
    whole_options: true
    options_first: true
    abbreviations: [-mode, -colors, -escape, -fields, -get-values, -wait, -version, -help, general,
                    monitor, networking, radio, connection, device, agent,
                    general status, general hostname, general permissions, general logging,
                    networking connectivity, radio all, radio wifi, radio wwan, connection show,
                    connection up, connection down, connection add, connection delete,
                    connection modify, connection monitor, device status, device set, device show,
                    device wifi, device lldp, device wifi list]
    values: [-mode, -colors, -escape, -fields, -get-values, -wait, --mode, --colors, --escape,
             --fields, --get-values, --wait]
    rehearsals: [-version, --version, -help, --help, --offline, help, "* help", "* --help",
                 "* * help", "* * --help", "* * -h"]
    reads: ["", "* ", general status, "general hostname ", general permissions, "general logging ",
            networking connectivity, "radio * ", connection show, connection monitor, device status,
            device show, device monitor, device lldp, "device wifi ", device wifi list]
    changes: [agent]
    forbidden: ["general hostname *", general reload, networking on, networking off, "radio * o*",
                "* up", "* down", "* add", "* delete", "* modify", connection reload,
                connection load, connection clone, connection import, device set, device connect,
                device disconnect, device reapply, device wifi connect, device wifi hotspot]

  # With -m each word is a command, and with none it reads them from its input.
  - programs: [chronyc]
    options_first: true
    values: [-h, -p, -f]
    rehearsals: [-v, --version, --help]
    reads: [tracking, sources, sourcestats, sourcename, selectdata, activity, authdata, ntpdata,
            serverstats, rtcdata, smoothing, waitsync, accheck, cmdaccheck, manual list, help]
    changes: ["-m * *"]
    forbidden: [makestep, settime, burst, add, delete, online, offline, reload, shutdown]

  - programs: [docker, podman, nerdctl]
    options_first: true
    values: [--config, -c, --context, --connection, -H, --host, --url, -l, --log-level, --tlscacert,
             --tlscert, --tlskey, -n, --namespace]
    rehearsals: [-h, --help, -v, --version, "* --help"]
    reads: ["", help, version, info, ps, images, inspect, logs, top, port, stats, diff, history,
            events, search, container ls, container list, container ps, container inspect,
            container logs, container top, container port, container stats, container diff,
            container exists, image ls, image list, image inspect, image history, image exists,
            network ls, network list, network inspect, network exists, volume ls, volume list,
            volume inspect, volume exists, system df, system info, system events, context ls,
            context show, context inspect, plugin ls, node ls, node inspect, service ls, service ps,
            service inspect, stack ls, stack ps, secret ls, config ls, pod ps, pod ls, pod exists,
            buildx version, buildx ls, compose version, compose ls, compose ps, compose images,
            compose config, compose logs]
    forbidden: [create, start, stop, restart, kill, pause, unpause, rename, update, rm, rmi, pull,
                load, import, tag, commit]

  - programs: [snap]
    rehearsals: [-h, --help, --version, --list refresh, --time refresh]
    reads: ["", help, version, list, info, find, search, services, logs, connections, interface,
            interfaces, changes, tasks, get, aliases, known, model, saved, whoami]
    forbidden: [install, remove, refresh, revert, switch, enable, disable, start, stop, restart, set,
                unset, connect, disconnect, alias, unalias]

  - programs: [pg_isready]
    reads: ["", "[!-]*"]
    forbidden: []

  # Only its first word is sure to be a command, and with none it reads them from its input.
  - programs: [redis-cli, valkey-cli]
    whole_options: true
    options_first: true
    values: [-h, -p, -s, -a, -u, -n, -r, -i, -t, --user, --pass, --sni, --cacert, --cert, --key]
    rehearsals: [--help, -v, --version]
    reads: [ping, PING, info, INFO, role, ROLE, dbsize, DBSIZE, config get, CONFIG GET]
    changes: [--eval, --pipe, --cluster, --lru-test]
    forbidden: []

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
