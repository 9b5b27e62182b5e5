# For a command that must change nothing.
deny_tools: true
deny_writes: true
deny_changes: true
deny: ["@clock", "@module", "@reboot", "@swap"]
unchanged_nftables: true
