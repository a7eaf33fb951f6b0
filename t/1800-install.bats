#!/usr/bin/env bats
# make install and uninstall; t/package has the tarball and the clone.
load helper

# The tools are built already, perhaps with other flags.
project() {
    env -u MAKEFLAGS make -s -C "$ROOT" -o all B="$BUILD" "$@"
}

# Installs once under a staging folder, then moves the tree.
setup_file() {
    project install DESTDIR="$BATS_FILE_TMPDIR/stage" PREFIX=/opt/kit PROGRAM_PREFIX=uop-
    export TREE="$BATS_FILE_TMPDIR/moved tree"
    mv "$BATS_FILE_TMPDIR/stage/opt/kit" "$TREE"
}

# Runs a command with only the installed tools on PATH.
installed() {
    PATH=$TREE/bin:/usr/bin:/bin bash -o pipefail -c "$1" -- "${@:2}"
}

@test "a moved tree finds its models, and refers to nothing outside itself" {
    same "$(installed 'echo 480fafc0 | uop-disasm -f hex -t x86_64 | uop-simulate -m znver4' |
        columns cycles_per_iteration)" 3
    empty "$(find "$TREE" -type l -lname '/*' -o -xtype l -o ! -perm -o=r)"
    run -1 grep -rIlF -e "$ROOT/" -e /opt/kit "$TREE"
}

@test "each tool has its page and its completion, under the prefix" {
    for tool in "$BUILD"/bin/*; do
        name=uop-${tool##*/}
        [[ -x $TREE/bin/$name && -s $TREE/share/man/man1/$name.1 ]]
        bash -c 'source "$0" && complete -p "$1"' "$TREE/share/bash-completion/completions/$name" "$name"
    done
    [[ -s $TREE/share/man/man7/uopkit.7 && -s $TREE/share/man/man5/uopkit-streams.5 ]]
    grep -qx '.Xr uop-cluster 1 ,' "$TREE/share/man/man1/uop-yaml2tsv.1"
    # shellcheck disable=SC2016 # for the inner shell
    same "$(installed 'source "$1"; _uopkit uop-simulate znver4 -m; echo "$COMPREPLY"' \
        "$TREE/share/bash-completion/completions/uop-simulate")" znver4
}

# bats test_tags=no-tools
@test "nothing in bin or man has the name of one of LLVM's commands" {
    empty "$(find "$TREE"/{bin,share/man,share/bash-completion} -name 'llvm-*')"
}

@test "the wrappers find the tools of their own tree, under either name" {
    cp "$CASES/single_wrong.yaml" r.yaml
    for start in bin/uopkit- libexec/uopkit/; do
        PATH=/usr/bin:/bin "$TREE/${start}llvm-exegesis" -mode=analysis -benchmarks-file=r.yaml \
            -analysis-numpoints=1 -analysis-clusters-output-file=out.csv
        grep -q '^0,' out.csv
        PATH=/usr/bin:/bin "$TREE/${start}llvm-mca" -mtriple=x86_64 -mcpu=skylake \
            "$EXAMPLES/loop.s" >out
        grep -q '^Total Cycles' out
    done
}

@test "the installed make rules use the prefix" {
    [[ $(uname -m) == x86_64 ]] || skip 'the example needs a compiler for x86-64'
    cp -R "$TREE/share/uopkit/make" .
    contains "$(installed 'env -u MAKEFLAGS make -BC make/example')" same
}

@test "uninstall removes what install put there, and nothing else" {
    install -D /dev/null "it's/bin/other"
    project install PREFIX="$PWD/it's"
    project install PREFIX="$PWD/it's"
    [[ -x "it's/bin/cluster" ]]
    project uninstall PREFIX="$PWD/it's"
    same "$(find . ! -type d -o -name 'uopkit*')" "./it's/bin/other"
}

# bats test_tags=no-tools
@test "another program called cluster is neither replaced nor removed" {
    mkdir bin && echo graphviz >bin/cluster
    run -2 project install PREFIX="$PWD"
    contains "$output" 'bin/cluster is another program; try PROGRAM_PREFIX='
    project uninstall PREFIX="$PWD"
    same "$(find . -type f -exec cat {} +)" graphviz
}
