# A short list of tasks over Meson. Each one first installs whatever it lacks.
PREFIX ?= /usr/local
BUILD ?= build
OPTIONS ?=

# A marker of tests that test-gate, sanitize and test-threads leave out. CI sets it to "repetitive".
WITHOUT ?=

# The kernels that test-kernels boots, and whether it runs the quick set of tests or the whole set.
KERNEL_TESTS ?= quick
KERNELS ?= $(if $(filter whole,$(KERNEL_TESTS)),6.1 6.12,6.1)

export PYTHON
tool := PATH="$(CURDIR)/.venv/bin:$$PATH"
configure = $(tool) meson setup $(BUILD) --reconfigure $(OPTIONS) $(1) >$(BUILD)/setup.log \
	|| { cat $(BUILD)/setup.log; exit 1; }
pytest = VETBOX_BUILD=$(1) pytest --numprocesses=auto --maxprocesses=4

as_installer = $(shell mkdir -p "$(DESTDIR)$(PREFIX)" 2>/dev/null; \
	test -w "$(DESTDIR)$(PREFIX)" || echo sudo DESTDIR="$(DESTDIR)" PYTHONDONTWRITEBYTECODE=1)

# The compiler cache knows a source by its path from the build folder. These lie beside $(BUILD),
# not inside it, so that the paths are the same and nothing is compiled a second time.
gate_build = $(BUILD)-gate
boxless_build = $(BUILD)-without-box

.PHONY: all demo test test-agents test-browser test-cross test-gate test-install test-js \
	test-kernels test-office test-projects test-recipes test-threads test-without-box \
	sanitize fuzz stress test-builds lint format bench screenshot wheel js web install clean

all:
	@scripts/setup build
	@mkdir -p $(BUILD)
	@test -f $(BUILD)/build.ninja -a -z "$(OPTIONS)" || $(call configure)
	@$(tool) ninja -C $(BUILD) --quiet

# cross-NAME builds the gate for the target that cross/NAME.ini describes, into $(BUILD)-NAME.
cross-%:
	@scripts/setup build cross
	@test $(BUILD)-$*/setup.log -nt cross/$*.ini || rm -rf $(BUILD)-$* # Meson reads it only once
	@mkdir -p $(BUILD)-$*
	@test -f $(BUILD)-$*/build.ninja -a -z "$(OPTIONS)" || $(tool) meson setup $(BUILD)-$* \
		--reconfigure --cross-file cross/$*.ini $(OPTIONS) >$(BUILD)-$*/setup.log 2>&1 \
		|| { cat $(BUILD)-$*/setup.log; exit 1; }
	@$(tool) ninja -C $(BUILD)-$* --quiet

js: cross-wasm32
	@scripts/setup js
	@ln -sfn ../.venv/js/node_modules js/node_modules
	@$(tool) python3 scripts/js_package.py $(BUILD)-wasm32/js/module/vetbox.wasm

web: js
	@$(tool) python3 scripts/js_page.py dist/vetbox.html

demo: all
	@scripts/demo $(BUILD)/vetbox

test:
	@scripts/setup build cache test peer
	@$(MAKE) --no-print-directory all OPTIONS="-Dtests=true $(OPTIONS)"
	$(tool) meson test -C $(BUILD) --print-errorlogs
	$(tool) $(call pytest,$(BUILD))

# A test is the gate's if its file is in that list, it makes no box and it is not marked whole_command.
test-gate:
	@scripts/setup build cache test peer
	@$(MAKE) --no-print-directory all BUILD=$(gate_build) OPTIONS="-Dgate_alone=true $(OPTIONS)"
	$(tool) VETBOX_COMMAND=vetbox-gate $(call pytest,$(gate_build)) \
		@tests/cli/gate_tests.txt -m "not whole_command$(WITHOUT:%= and not %)"

# Without the box, the gate must still work and `run` must refuse.
test-without-box:
	@scripts/setup build cache
	@$(MAKE) --no-print-directory all BUILD=$(boxless_build) OPTIONS="-Dbox=disabled $(OPTIONS)"
	scripts/demo $(boxless_build)/vetbox >/dev/null
	$(boxless_build)/vetbox run -- true; test $$? = 125

# The box's tests on Debian's own kernels, under qemu.
test-kernels:
	@scripts/setup build cache test kernels
	@$(MAKE) --no-print-directory all OPTIONS="-Dtests=true $(OPTIONS)"
	$(tool) VETBOX_BUILD=$(BUILD) scripts/kernel/test $(KERNEL_TESTS) $(KERNELS)

# The real Claude Code and Codex are a download of about 700 MB.
test-agents: all
	@scripts/setup test agents
	$(tool) VETBOX_BUILD=$(BUILD) VETBOX_AGENTS="$(CURDIR)/.venv/agents" pytest -k real_agents

# It needs Go, Rust, Node.js and Maven with a JDK, and downloads what six small projects depend on.
test-projects: all
	@scripts/setup test
	$(tool) VETBOX_BUILD=$(BUILD) VETBOX_RUNNERS="$(CURDIR)/.venv/runners" \
		pytest tests/cli/test_change_projects.py

test-browser: all
	@scripts/setup test browser
	$(tool) VETBOX_BROWSER=chromium $(call pytest,$(BUILD)) tests/cli/test_browser.py

# The npm package, and the page in Chromium and Firefox.
test-js: all web
	@scripts/setup page
	@ln -sfn ../../.venv/page/node_modules js/test/node_modules
	VETBOX_BUILD=$(BUILD) node --test --test-concurrency=2 --test-reporter=spec js/test/*.test.js

# The command for macOS is only built. That for aarch64 runs under qemu.
test-cross: all js cross-aarch64-linux cross-aarch64-macos
	@scripts/setup test arm
	$(tool) $(call pytest,$(BUILD)) tests/cross

# The recipes of docs/guides/recipes.md, with the real tools, against servers on loopback.
test-recipes: all
	@scripts/setup test recipes
	$(tool) VETBOX_RECIPES=1 $(call pytest,$(BUILD)) tests/cli/test_recipes.py \
		tests/cli/test_box_browser.py

test-office: all
	@scripts/setup test office
	$(tool) VETBOX_BUILD=$(BUILD) VETBOX_OFFICE=soffice pytest tests/cli/test_libreoffice.py

screenshot: all web
	@scripts/setup browser
	$(tool) python3 scripts/screenshot.py $(BUILD)/vetbox

# Both build what is committed, not what is in the folder.
test-install: wheel
	PIP_FLAGS="$(addprefix --config-settings=setup-args=,$(OPTIONS))" \
		scripts/try-install dist/*.whl "git+file://$(CURDIR)"

# Python has no sanitizer of its own, so it must load the runtime first, and must take each object
# from malloc() for that to watch it. It frees little at exit, so leaks are left to the other tests.
# A report goes straight to descriptor 2 as the process dies, so pytest must not capture that.
sanitized_python = LD_PRELOAD="$$($(CC) -print-file-name=libasan.so)" PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=halt_on_error=1:exitcode=99:print_stacktrace=1 \
	PYTEST_ADDOPTS="--capture=sys $$PYTEST_ADDOPTS"

# A sanitizer's report needs only the lines of the source, which compile a fifth faster than all
# that a debugger needs.
with_lines = -Ddebug=false -Dc_args=-g1

sanitize:
	@scripts/setup build cache test peer
	@$(MAKE) --no-print-directory all BUILD=$(BUILD)/sanitize \
		OPTIONS="-Dtests=true -Db_sanitize=address,undefined -Doptimization=1 $(with_lines) $(OPTIONS)"
	$(tool) meson test -C $(BUILD)/sanitize --print-errorlogs
	$(tool) $(call pytest,$(BUILD)/sanitize) tests/cli -m "$(WITHOUT:%=not %)"
	$(tool) $(sanitized_python) $(call pytest,$(BUILD)/sanitize) tests/python

test-threads:
	@scripts/setup build cache test
	@$(MAKE) --no-print-directory all BUILD=$(BUILD)/threads \
		OPTIONS="-Db_sanitize=thread -Doptimization=0 $(with_lines) $(OPTIONS)"
	$(tool) VETBOX_BUILD=$(BUILD)/threads pytest tests/cli/test_jobs.py \
		--numprocesses=auto --maxprocesses=4 -m "$(WITHOUT:%=not %)"

# FUZZ goes to fuzz/run.py, as in FUZZ="--seconds 60 json toml".
fuzz:
	@scripts/setup build cache fuzz
	@CC="ccache clang" $(MAKE) --no-print-directory all BUILD=$(BUILD)/fuzz OPTIONS="-Dfuzz=true \
		-Db_sanitize=address,undefined -Doptimization=1 -Ddebug=true $(OPTIONS)"
	$(tool) python3 fuzz/run.py $(BUILD)/fuzz $(FUZZ)

stress:
	@scripts/setup build cache test
	@$(MAKE) --no-print-directory all OPTIONS="-Dtests=true $(OPTIONS)"
	$(tool) VETBOX_STRESS=1 meson test -C $(BUILD) --print-errorlogs -t 10 command_allocation \
		api_allocation
	$(tool) VETBOX_BUILD=$(BUILD) pytest tests/stress/test_shapes.py
	$(tool) VETBOX_STRESS=1 $(call pytest,$(BUILD)) tests/cli/test_failed_allocations.py

test-builds:
	@scripts/setup build cache test compilers
	@for compiler in gcc clang; do for level in 0 2; do \
		CC="ccache $$compiler" $(MAKE) --no-print-directory all \
			BUILD=$(BUILD)/compared/$$compiler-O$$level \
			OPTIONS="-Doptimization=$$level -Dwerror=true $(OPTIONS)" || exit; done; done
	$(tool) VETBOX_BUILD=$(BUILD)/compared pytest tests/stress/test_builds.py

lint:
	@scripts/setup build cache test lint cross
	@$(MAKE) --no-print-directory all OPTIONS="-Dtests=true $(OPTIONS)"
	$(tool) scripts/lint $(BUILD)

format:
	@scripts/setup lint
	$(tool) scripts/lint --fix

bench: js
	@scripts/setup build cache test peer bench
	@$(MAKE) --no-print-directory all OPTIONS="-Dtests=true $(OPTIONS)"
	$(tool) python3 bench/peers.py $(BUILD)/vetbox .venv/peer/bin/vetbox
	$(tool) python3 bench/batch.py $(BUILD)/vetbox
	$(tool) python3 bench/box.py $(BUILD)/vetbox
	$(tool) python3 bench/day.py $(BUILD)/vetbox
	$(tool) python3 bench/change.py $(BUILD)/vetbox
	$(tool) python3 bench/hook.py $(BUILD)/vetbox
	$(tool) python3 bench/gate.py $(BUILD)/vetbox .venv/peer/bin/vetbox
	$(tool) python3 bench/probe.py $(BUILD)/vetbox .venv/peer/bin/vetbox
	$(tool) python3 bench/drafts.py $(BUILD)/vetbox
	$(tool) python3 bench/language.py $(BUILD)/vetbox
	$(tool) python3 bench/files.py $(BUILD)/vetbox
	$(tool) python3 bench/formulas.py $(BUILD)/vetbox
	$(tool) python3 bench/engine.py $(BUILD)/vetbox
	$(tool) python3 bench/reports.py $(BUILD)/vetbox
	$(tool) python3 bench/javascript.py $(BUILD)/vetbox
	$(tool) python3 bench/package.py $(BUILD)/python .venv/peer/bin/python

# The repair finds the oldest C library that the wheel works with, and names it so.
wheel:
	@scripts/setup cache wheel
	rm -rf dist/*.whl dist/*.tar.gz $(BUILD)/wheel
	$(tool) python3 -m build --outdir $(BUILD)/wheel $(addprefix -Csetup-args=,-Dportable=true $(OPTIONS))
	$(tool) auditwheel repair --wheel-dir dist $(BUILD)/wheel/*.whl
	mv $(BUILD)/wheel/*.tar.gz dist

# Only the copying runs through sudo, and only if PREFIX cannot be written, so the build folder stays
# the user's. For the same reason, the user makes the log that Meson then writes.
install: all
	@$(call configure,--prefix "$(PREFIX)")
	@$(tool) ninja -C $(BUILD) --quiet
	@touch $(BUILD)/meson-logs/install-log.txt
	$(as_installer) .venv/bin/meson install -C $(BUILD) --no-rebuild --quiet
	$(if $(filter /usr/local,$(DESTDIR)$(PREFIX)),-$(as_installer) ldconfig)

clean:
	rm -rf $(BUILD) $(gate_build) $(boxless_build) js/dist \
		$(patsubst cross/%.ini,$(BUILD)-%,$(wildcard cross/*.ini))
