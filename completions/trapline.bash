# shellcheck shell=bash
# The words come from trapline's own --help and lists, so they cannot fall behind.
_trapline() {
	local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} words=

	if [ "$COMP_CWORD" = 1 ]; then
		words="--help --version $("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
	elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
		return
	elif [[ $word == -* ]]; then
		words=$("$program" "$command" --help 2>/dev/null |
			sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p')
	elif [[ $before == -g || $before == --group ]]; then
		words=$("$program" list groups)
	elif [[ $before =~ ^(-c|--call|-x|--exclude)$ ]]; then
		words=$("$program" list calls | cut -d '$' -f 1)
	elif [ "$COMP_CWORD" = 2 ]; then
		words=$("$program" "$command" --help 2>/dev/null |
			sed -n '1s/^Usage: trapline [a-z]* \([a-z|]*\).*/\1/p' | tr '|' ' ')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _trapline trapline
