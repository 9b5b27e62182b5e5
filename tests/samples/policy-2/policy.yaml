socket_families: {allow: [AF_UNIX, inet, 10], deny: [AF_INET6], deny_except: [AF_INET6]}
ioctls: {allow: ["TC*", "0x5412"], deny: ["TIOCS*"], deny_except: [TIOCSWINSZ]}
clone_flags: {allow: ["CLONE_*"], deny: ["CLONE_NEW*"], deny_except: [CLONE_NEWNS]}
paths: {allow: [/], deny: ["/etc/{shadow,ssl}"], deny_except: [/etc/ssl/certs]}
deny_exec: ["(apt|apt-get) {install,remove}", "git push --force"]
tools:
  - {programs: [zap], forbidden: [drop], abbreviations: [drop]}
deny_changes: true
allow_changes: [kill, "@mount", "ioctl TIOCSTI", "netlink route RTM_*ADDR"]
allow_sockets: [/run/x.sock, "@x", "localhost:5432"]
unchanged_optional_units: [x.service]
allow_writes: ["$TMPDIR/x.*"]
budgets: [{calls: "@open", per_request: 100, per_second: 12.5}]
served: 1
load: {command: "true", method: PUT, body: x, unix_socket: "@x", min_served: 95%, retries: 1,
       allow_crashes: true, no_sockets: true}
