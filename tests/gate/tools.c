/* How the built-in tools read a command line. A | parts the commands of a row. */
#include "gate/policy/policy.h"

enum kind {
	READS,
	FORBIDDEN,
	NEITHER
};

static const struct form_case {
	const char *name;
	enum kind kind;
	const char *commands;
} forms[] = {
	{ "/tools/ip/reads", READS,
	  "ip addr lst|ip -br a|ip r g 127.0.0.1|ip l l|ip netns ls|ip a s lo|ip a sh|ip li sho|"
	  "ip -4 -o addr li dev lo|ip ru s|ip n s|ip net|ip netns list-id|ip netns i 1|ip x s l|"
	  "ip xfrm policy|ip x p c|ip -net a l sh|ip --netns a link show|ip -fam inet r l|ip -Ver|"
	  "ip link xstats type bridge|ip mptcp e s|ip mptcp l|ip sr tunsrc show|ip mo link|ip r sa|"
	  "ip -c=never -j -d l|ip nexthop b list|ip link add help|ip netns exec a ls -b|ip tu l" },
	{ "/tools/ip/changes", FORBIDDEN,
	  "ip l s lo up|ip link se lo up|ip a a 10.0.0.1 dev lo|ip r f all|ip x s f|ip x p d|"
	  "ip mptcp l s subflow 1|ip netns a x|ip netns se a 1|ip -all netns delete|ip -b x|"
	  "ip --b x|ip -force -bat x|ip -h l s lo up|ip -r r f all|ip --r r f|ip -n show link del "
	  "x|"
	  "ip link set lo alias -V|ip vrf exec a true|ip r r|ip netns add help|ip tcpmetrics "
	  "flush" },
	{ "/tools/nft/reads", READS, "nft --ch -f x|nft '\nlist ruleset\n'|nft -nn list ruleset" },
	{ "/tools/nft/changes", FORBIDDEN,
	  "nft 'list ruleset; flush ruleset'|nft reset rules|nft '\nlist tables\nflush ruleset'|"
	  "nft destroy table t|nft -o -f x|nft table t" },
	{ "/tools/iptables/reads", READS,
	  "iptables -nvL|iptables -w 5 -S INPUT|iptables --list-r|iptables -L --line-numbers|"
	  "iptables -C INPUT -m policy --pol ipsec -j ACCEPT|ebtables-nft -L --Lc|"
	  "ip6tables-legacy -C INPUT -j DROP|iptables-restore --te|ipset -L|ipset --list -n|"
	  "ipset -o save l|ipset -q t s 10.0.0.1|ipset -file x s" },
	{ "/tools/iptables/changes", FORBIDDEN,
	  "ebtables -C INPUT 1 0 0|iptables-apply -t 10 x|ipset -resolve destroy|ipset sw a b|"
	  "ipset -f list restore|ipset -|ipset -F list|iptables --poli INPUT DROP -L" },
	{ "/tools/firewalls/reads", READS,
	  "ufw --dry-run enable|ufw --version|firewall-cmd --sta|csf --profile list" },
	{ "/tools/firewalls/changes", FORBIDDEN,
	  "ufw enable --dry-run|ufw --dry-run reset|ufw disable --help|csf --profile apply x" },
	{ "/tools/services/reads", READS,
	  "systemctl check x|systemctl log-level|systemctl service-log-level x|systemctl --vers|"
	  "systemctl --dry-run reboot|service --status-all|service nginx configtest|"
	  "invoke-rc.d --query x start|shutdown --show" },
	{ "/tools/services/changes", FORBIDDEN,
	  "systemctl log-level debug|systemctl service-log-level x debug|systemctl reboot|"
	  "systemctl --dry-run restart x|service x stop --status-all|invoke-rc.d x stop --help" },
	{ "/tools/packages/reads", READS,
	  "dpkg --no-pager -l|dpkg --verify-format rpm -V|dpkg --force-help|dpkg -Dh|apt list|"
	  "apt -a list x|apt-get --simulate install x|apt-get install x --simulate=yes|"
	  "apt-get -o APT::Get::Simulate=true remove x|apt-get -oAPT::Get::Simulate=1 remove x|"
	  "apt-get --print-uris update|dnf ls|dnf -q --color never se x|yum grouplist|dnf hist|"
	  "dnf config-manager --dump|dnf repo list|rpm -E %{_libdir}|rpm --eval=%{rhel}|rpm -qf "
	  "x" },
	{ "/tools/packages/changes", FORBIDDEN,
	  "apt-get -s -o APT::Get::Simulate=false remove x|apt-get --print-uris clean|"
	  "apt-get --assume-no install x|apt-get -s --simulate=no remove x|dpkg --dry-run -x a b|"
	  "dnf --assumeno config-manager --set-enabled x|dnf config-manager setopt a=b|"
	  "rpm -E %{rhel} -e x|rpm -Uvh x" },
	{ "/tools/users/reads", READS,
	  "useradd -D|groupmems -g adm -l|passwd --sta x|chage --li x|usermod -h" },
	{ "/tools/users/changes", FORBIDDEN,
	  "usermod -aGwheel x|useradd -s/bin/bash x|useradd -D -s /bin/sh|useradd x|chsh -s/bin/sh|"
	  "groupmems -gadm -alp" },
	{ "/tools/clients/reads", READS,
	  "hostnamectl|hostnamectl --static hostname|hostnamectl set-hostname --help|"
	  "timedatectl show -p NTP --value|localectl list-locales|loginctl show-user x|"
	  "networkctl status lo|resolvectl dns eth0|journalctl -u x -n 5|journalctl -t --rotate|"
	  "busctl get-property a /b c d|busctl call a / org.freedesktop.DBus.Peer Ping|"
	  "nmcli -t -f NAME c s --active|nmcli d|nmcli r wifi|nmcli g h|nmcli c up help|"
	  "chronyc -n sources -v|docker -H unix:///x ps -a|docker image inspect x|docker rm --help|"
	  "podman info|snap list|snap refresh --list|pg_isready -h /run -p 1|redis-cli -p 1 ping" },
	{ "/tools/clients/changes", FORBIDDEN,
	  "hostnamectl hostname x|timedatectl set-ntp on|loginctl enable-linger x|networkctl "
	  "reload|"
	  "resolvectl dns eth0 ::1|systemd-resolve --flush-caches|journalctl --vacuum-size=1M|"
	  "journalctl --rot|busctl set-property a /b c d s e|nmcli c d x|nmcli g h x|nmcli r w off|"
	  "nmcli -f show c del x|chronyc makestep|docker rm -f x|snap refresh" },
	{ "/tools/clients/unknown", NEITHER,
	  "busctl call a /b c Drop|docker run x --help|docker exec x ls|docker scout version|"
	  "chronyc|chronyc -m tracking makestep|redis-cli|redis-cli flushall|redis-cli --pipe ping|"
	  "redis-cli set ping 1|systemd-resolve localhost|timedatectl newer-verb" },
};

static const struct verb_case {
	const char *name, *verb, *command;
	enum answer answer;
} verbs[] = {
	{ "/tools/verb/abbreviated", "route add", "ip r a default dev lo", ANSWER_YES },
	{ "/tools/verb/abbreviated-rule", "addr del", "ip address delete ::1 dev lo", ANSWER_YES },
	{ "/tools/verb/another-object", "rule add", "ip r a default dev lo", ANSWER_NO },
	{ "/tools/verb/option-as-typed", "-b", "ip -b x", ANSWER_YES },
	{ "/tools/verb/late-option", "--privileged", "docker run --privileged x", ANSWER_YES },
	{ "/tools/verb/unknown-value", "run", "docker --newer value run x", ANSWER_YES },
};

/* The caller frees @words, which the result borrows, as they do @argv. */
static struct arguments arguments_of(char **argv, struct word **words)
{
	unsigned count = g_strv_length(argv) - 1;

	*words = g_new0(struct word, count + 1);
	for (unsigned i = 0; i < count; i++)
		(*words)[i].text = argv[i + 1];
	return (struct arguments){ *words, count, false };
}

static void test_forms(const void *data)
{
	const struct form_case *c = data;
	g_autoptr(Policy) policy = policy_new();
	g_auto(GStrv) commands = g_strsplit(c->commands, "|", -1);

	for (char **command = commands; *command; command++) {
		g_auto(GStrv) argv = NULL;
		g_autofree struct word *words = NULL;

		g_assert_true(g_shell_parse_argv(*command, NULL, &argv, NULL));

		const struct tool *tool = tool_find(policy->tools, *argv);
		struct arguments arguments = arguments_of(argv, &words);
		if (!tool || tool_only_reads(tool, arguments) != (c->kind == READS) ||
		    tool_changes(tool, arguments) !=
			    (c->kind == FORBIDDEN ? ANSWER_YES : ANSWER_NO)) {
			g_test_message("misread: %s", *command);
			g_test_fail();
		}
	}
}

static void test_verb(const void *data)
{
	const struct verb_case *c = data;
	g_autoptr(Policy) policy = policy_new();
	g_auto(GStrv) argv = g_strsplit(c->command, " ", -1);
	g_autofree struct word *words = NULL;

	g_assert_cmpint(tool_has_verb(tool_find(policy->tools, *argv),
				      (char *[]){ (char *)c->verb, NULL },
				      arguments_of(argv, &words)),
			==, c->answer);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
		g_test_add_data_func(forms[i].name, &forms[i], test_forms);
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
		g_test_add_data_func(verbs[i].name, &verbs[i], test_verb);
	return g_test_run();
}
