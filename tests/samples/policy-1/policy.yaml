extends: dry-run
allow: ["@open", close, syscall_1000]
allow_file: calls.txt
deny: [pause, "@io_uring"]
deny_except: pause
budgets:
  - "@open<=2"
  - {calls: [write], per_request: 1.5, per_connection: 1}
load: {url: "http://127.0.0.1:8080/", requests: 9, connections: 3, headers: ["A: b"], ca_file: ca}
served: 1
settle: 1s
deny_exec: ["workload child|parent"]
allow_exec: ["workload child"]
deny_tools: true
tools:
  - {programs: [zap], values: [-n], rehearsals: [-s], reads: [show], changes: [-f], script: false,
     options_first: true, whole_options: true}
runners:
  - {programs: [lua], values: [-l], inline: [-e], multicall: false}
deny_writes: true
allow_writes: ["/var/log/*.log"]
unchanged: [/etc/x]
unchanged_units: [x.service]
unchanged_nftables: false
source: {files: ["*.txt"], patterns: [one], except: ["^#"]}
expect_exit: 0
pass_exit: false
block: false
timeout: 10m
