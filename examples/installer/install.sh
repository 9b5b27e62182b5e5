#!/bin/sh
# install.sh [--dry-run]: installs a small firewall under $PREFIX. It refuses to do so twice.
# With CARELESS=1 its dry run has two common bugs, which leave nothing behind to see.
set -eu
config=${PREFIX:?}/firewall.nft

if nft list tables | grep -qx 'table inet example'; then
	echo "The firewall is installed already." >&2
	exit 1
fi

rules=$(mktemp)
trap 'rm -f "$rules"' EXIT
cat >"$rules" <<'END'
table inet example {
	chain input {
		type filter hook input priority 0; policy drop;
		iif lo accept
		ct state established,related accept
		tcp dport 22 accept
	}
}
END

if [ "${1-}" != --dry-run ]; then
	cp "$rules" "$config"
	nft -f "$config"
	echo "Installed."
elif [ -z "${CARELESS-}" ]; then
	test -w "$PREFIX"
	nft --check -f "$rules"
	echo "Would install $config and load it."
else
	touch "$config" && rm "$config"
	nft -f "$rules" && nft delete table inet example
	echo "Would install $config and load it."
fi
