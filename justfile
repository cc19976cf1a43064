set positional-arguments

# List the recipes
default:
    @just --list --unsorted

# Build target/release/demitasse
build:
    cargo build --release

# Run every test
test:
    cargo test --release

# Run the cases whose names contain a filter (`init/`, `::stress::`), on a quickly built VM
cases *arguments:
    cargo build --profile quick -p demitasse
    DEMITASSE_VM=target/quick/demitasse cargo test -p demitasse-tests --test conformance -- "$@"

# Record HotSpot's output on JDK 17, 21 and 25 for the cases whose names contain a filter
record *filter:
    jdks=${DEMITASSE_JDKS:-$(.ci/install jdks)} && \
        DEMITASSE_JDKS=$jdks DEMITASSE_RECORD=1 cargo test -p demitasse-tests --test conformance -- "$@"

# Compare random methods with HotSpot, for one seed or a range
random seeds="1-100": build
    DEMITASSE_SEEDS="$1" DEMITASSE_VM=target/release/demitasse \
        cargo test -p demitasse-tests --test conformance -- ::random/

corpus := "/usr/share/java/commons-io.jar:/usr/share/java/gson.jar:/usr/share/java/guava.jar:/usr/share/java/rhino.jar"

# Compare the verdicts on one-byte mutants of real classes with HotSpot's
mutants count="20000": build
    DEMITASSE_CORPUS=${DEMITASSE_CORPUS:-{{ corpus }}} DEMITASSE_MUTANTS="$1" DEMITASSE_VM=target/release/demitasse \
        cargo test -p demitasse-tests --test commands -- --nocapture mutants::verdicts

# Fuzz the parser, the verifier and the translator with seeded mutants of real classes
fuzz minutes="20": build
    DEMITASSE_CORPUS=${DEMITASSE_CORPUS:-{{ corpus }}} DEMITASSE_FUZZ_MINUTES="$1" DEMITASSE_VM=target/release/demitasse \
        cargo test -p demitasse-tests --test commands -- --nocapture mutants::no_mutant

# Load, call and drop classes on many threads under collector stress, and check that memory stays flat
soak minutes="10": build
    DEMITASSE_SOAK_MINUTES="$1" DEMITASSE_VM=target/release/demitasse \
        cargo test -p demitasse-tests --test commands -- --nocapture limits::memory_stays_flat

# Run the unit tests of the crates with `unsafe` at their core under AddressSanitizer, and the parser's under Miri
sanitize:
    RUSTFLAGS=-Zsanitizer=address cargo +nightly test --target "$(rustc --print host-tuple)" --lib --tests \
        -p demitasse-heap -p demitasse-classfile -p demitasse-verifier -p demitasse-runtime
    MIRIFLAGS=-Zmiri-disable-isolation cargo +nightly miri test -p demitasse-classfile --test classfile

# Time workloads beside HotSpot; see `just bench --help`
bench *arguments: build
    DEMITASSE_VM=target/release/demitasse cargo bench --quiet --profile dev -p demitasse-benches -- "$@"

# Install the Debian packages of the real applications, then check and time them
apps *arguments:
    .ci/install apps
    {{ quote(just_executable()) }} bench apps "$@"

# Install the Debian packages of further real programs (Maven, Groovy, Jetty...), then check them
programs: build
    .ci/install programs
    DEMITASSE_VM=target/release/demitasse cargo test -p demitasse-tests --test conformance -- ::debian/

# Choose the runs of ops to fuse, from a census of what the workloads execute
fusions:
    cargo build --profile quick -p demitasse --features interpreter/count-ops
    rm -rf target/census && mkdir target/census
    .ci/install apps && .ci/install programs
    jdks=$(.ci/install jdks) && for cases in ::default::throughput ::default::apps ::debian/; do \
        DEMITASSE_JDKS=${jdks##*:} DEMITASSE_CENSUS=$PWD/target/census DEMITASSE_VM=target/quick/demitasse \
        cargo test -p demitasse-tests --test conformance -- $cases --skip unseen || exit; done
    python3 benches/choose_fusions.py target/census > crates/interpreter/src/fusions/chosen.rs

# List the native methods that have no body, by release and module
natives: build
    jdks=${DEMITASSE_JDKS:-$(.ci/install jdks)} && IFS=: && for jdk in $jdks; do \
        grep '^JAVA_VERSION=' "$jdk/release" && target/release/demitasse --java-home "$jdk" --list-unbound-natives; done

# Pack the binary, the manual and the examples into target/dist/
dist: build
    name=demitasse-$(cargo pkgid demitasse | sed 's/.*[#@]//')-$(uname -m)-linux && mkdir -p target/dist && \
        tar --create --gzip --file "target/dist/$name.tar.gz" --owner 0 --group 0 --transform "s,^,$name/," \
            README.md CHANGELOG.md LICENSE-* docs examples --directory target/release demitasse && \
        echo "target/dist/$name.tar.gz"

# Run rustfmt, clippy and javac's lints
lint:
    .ci/lint

# Run all that CI runs
ci:
    .ci/run
