#!/usr/bin/env bats
# The property tests and the fuzz targets link against the parts of all tools at once.
# bats file_tags=no-tools
load helper

@test "no two parts define one name, so a test program gets the part that it means" {
    nm --defined-only --extern-only "$BUILD"/{parts,lib}.a | awk '$2 ~ /^[TDRB]$/ { print $3 }' | sort >names
    grep -qx tsv_open names
    empty "$(grep -v '^_' names | uniq -d)"
}
