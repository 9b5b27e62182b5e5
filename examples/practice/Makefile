# Builds practice.ko for trapline's default kernel. It needs a checkout, for tools/.
# Only a guest loads it: see `--module`.

TRAPLINE ?= ../../build/trapline
RELEASE ?= $(shell "$(TRAPLINE)" kernel fetch | sed 's/.*vmlinuz-//')

practice.ko: practice.c practice.h Kbuild
	../../tools/build-module "$(RELEASE)" . .

# The same driver with no fault.
twin/practice.ko: practice.c practice.h Kbuild fixes.patch
	mkdir -p twin
	cp practice.h Kbuild twin
	patch -s -o twin/practice.c practice.c fixes.patch
	../../tools/build-module "$(RELEASE)" twin twin

.PHONY: clean
clean:
	rm -rf practice.ko twin
