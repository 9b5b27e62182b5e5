# Each target installs the Debian packages that it lacks, and then calls meson.

BUILD_PACKAGES := clang gcc libc6-dev meson ninja-build pkgconf scdoc libarchive-dev libbpf-dev \
	libcurl4-openssl-dev libdw-dev libelf-dev libglib2.0-dev libjansson-dev libmicrohttpd-dev \
	libmnl-dev libsqlite3-dev libyaml-dev zlib1g-dev
RUN_PACKAGES := qemu-system-x86
LINT_PACKAGES := clang-format clang-tidy flake8 mypy shellcheck
TEST_PACKAGES := libclang-rt-dev python3 xz-utils bubblewrap busybox chromium crun curl ethtool \
	iproute2 keyutils lcov libbluetooth-dev libc6-dev-i386 libdrm-dev nftables nginx-light openssl \
	gdb git pahole patch perl procps rpm runc strace systemd zstd
# Their checkers, for the oracle on disks.
TEST_PACKAGES += btrfs-progs dosfstools e2fsprogs erofs-utils exfatprogs f2fs-tools jfsutils xfsprogs
KERNEL_PACKAGES := linux-source-6.12 bc bison flex dwarves libssl-dev lz4 python3 rsync \
	xz-utils

# The real tools and servers that the gate is measured on.
BENCH_PACKAGES := acl attr bind9-host bridge-utils cmake conntrack cpio cron dbus \
	default-jdk-headless e2fsprogs file g++ gfortran git gnupg ipset iptables iputils-ping jq kmod \
	libcap2-bin libglib2.0-bin lsb-release lsof lua5.4 memcached net-tools netcat-openbsd nodejs \
	$(if $(shell command -v npm),,npm) openssh-client php-cli postgresql psmisc python3-pip \
	python3-venv redis-server ruby socat sqlite3 tcl time tmux ufw wget wrk

DEB_PACKAGES := build-essential debhelper git lintian
SLURM_PACKAGES := munge slurm-wlm

DEMO_TIME := 40s

.NOTPARALLEL:
.PHONY: all demo test test-long lint format bench deb clean sanitized

all:
	@tools/install-packages $(BUILD_PACKAGES)
	@test -e build/build.ninja || meson setup build
	ninja -C build trapline trapline.1 trapline-policy.5 trapline-update-consts.1

demo: all
	@tools/install-packages $(RUN_PACKAGES)
	build/trapline kernel fetch
	build/trapline fuzz -t $(DEMO_TIME) -w build/demo || test $$? = 1 # a crash is no failure of ours

# The second compiler, with ASan and UBSan. Their reports need only lines, which are quicker to build.
sanitized: all
	@tools/install-packages $(TEST_PACKAGES)
	@test -e build/sanitized/build.ninja || CC=clang meson setup build/sanitized \
		-Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 -Ddebug=false \
		-Dc_args='-fno-sanitize-recover=all -gline-tables-only'

# Lint, and every kind of test.
test: sanitized
	@tools/install-packages $(RUN_PACKAGES) $(LINT_PACKAGES)
	tools/run-tests quick

# Those and all the rest: the slow repeats, and what needs a kernel with KCOV, which is built once.
test-long: sanitized
	@tools/install-packages $(RUN_PACKAGES) $(LINT_PACKAGES) $(KERNEL_PACKAGES) $(DEB_PACKAGES) \
		$(SLURM_PACKAGES) cpio zsh
	tools/build-kcov-kernel
	tools/run-tests long

lint: all
	@tools/install-packages $(LINT_PACKAGES)
	tools/lint

format:
	@tools/install-packages clang-format
	find src tests bench examples -name '*.[ch]' ! -path 'tests/samples/*' \
		-exec clang-format -i {} +

bench: all
	@tools/install-packages $(RUN_PACKAGES) $(KERNEL_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES)
	bench/run $(BENCH)

# Of the last commit, into build/deb.
deb:
	@tools/install-packages $(BUILD_PACKAGES) $(DEB_PACKAGES)
	rm -rf build/deb && mkdir -p build/deb/trapline
	git archive HEAD | tar -x -C build/deb/trapline
	cd build/deb/trapline && dpkg-buildpackage --no-sign
	lintian --fail-on error,warning build/deb/*.changes

clean:
	rm -rf build
