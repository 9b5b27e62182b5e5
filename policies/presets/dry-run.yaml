# For a command that must change nothing.
deny_tools: true
deny_writes: true
deny: ["@clock", "@hostname", "@module", "@mount", "@reboot", "@swap"]
unchanged_nftables: true
