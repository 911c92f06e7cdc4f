#!/usr/bin/env bash
# Installs this tree as a stranger would, outside the checkout, and builds programs against it in every way.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export FPA_BACKEND=cpu

# step TITLE COMMAND...: quiet unless it fails.
step() {
    echo "install: $1"
    "${@:2}" &>log || {
        cat log >&2
        exit 1
    }
}

# prints PATTERN COMMAND...
prints() {
    local output
    output=$("${@:2}")
    grep -E -- "$1" <<<"$output" || {
        echo "'${*:2}' printed no '$1', but: $output"
        return 1
    }
}

root_of_2='^1\.4142135623730950488016887242096980785696718753769480731766797379907325$'
"$root/test/programs/examples/extract.sh" "$root/README.md" >program.c
"$root/test/programs/examples/extract.sh" "$root/docs/guide/clusters.md" >ranks.c
cp program.c program.cpp

# ---- From a release archive ----

# A repository of its own, since the tree may have none, or changes that are not committed.
make_repository() {
    mkdir repository && tar -C "$root" --exclude './build*' --exclude './.*' -c . | tar -C repository -x --no-same-owner &&
        git -C repository init -q && git -C repository add -A &&
        git -C repository -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qnm 'The tree'
}

make_archive() {
    git clone -q "file://$scratch/repository" clone &&
        meson setup clone/build clone -Dtests=disabled &&
        meson dist -C clone/build --no-tests --formats gztar &&
        mkdir release && tar -xf clone/build/meson-dist/fpa-*.tar.gz -C release --strip-components 1
}

install_release() {
    meson setup release/build release --prefix "$scratch/prefix" --libdir lib -Dtests=disabled -Dbench=false &&
        meson install -C release/build && rm -rf release clone
}

step 'copying the tree' make_repository
step 'meson dist, in a clone' make_archive
step 'building and installing the archive' install_release
step 'fpa-info' prints '^check: passed' prefix/bin/fpa-info --check
step 'fpa-henon' prints 'every bit agrees' prefix/bin/fpa-henon orbit --verify
step 'fpa-eigen' prints '^3\.8197e-1$' prefix/bin/fpa-eigen --beta 1 --order 2 --digits 5

# with_pkg_config COMPILER SOURCE shared|static
with_pkg_config() {
    local flags
    if [[ $3 == static ]]; then
        read -ra flags < <(pkg-config --static --cflags --libs fpa)
        # The archive alone, since dlopen and so a GPU need the C library to be shared.
        "$1" "$2" "${flags[@]/#-lfpa/-l:libfpa.a}" && prints "$root_of_2" env -u LD_LIBRARY_PATH ./a.out
    else
        read -ra flags < <(pkg-config --cflags --libs fpa)
        "$1" "$2" "${flags[@]}" && prints "$root_of_2" ./a.out
    fi
}

with_cmake() {
    mkdir cmake && cp program.c program.cpp cmake || return
    cat >cmake/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(user C CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(fpa REQUIRED IMPORTED_TARGET fpa)
add_executable(in_c program.c)
add_executable(in_cxx program.cpp)
target_link_libraries(in_c PkgConfig::fpa)
target_link_libraries(in_cxx PkgConfig::fpa)
END
    cmake -S cmake -B cmake/build -G Ninja && cmake --build cmake/build &&
        prints "$root_of_2" cmake/build/in_c && prints "$root_of_2" cmake/build/in_cxx
}

# with_mpi COMPILER FLAG...
with_mpi() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs fpa-mpi)
    "$@" -Wall -Wextra -Wpedantic -Werror ranks.c "${flags[@]}" &&
        prints '^1\.6448340718' env OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self ./a.out
}

lacks_mpi() {
    local needs
    needs=$(readelf --dynamic prefix/lib/libfpa.so && pkg-config --static --libs fpa) && [[ $needs != *mpi* ]]
}

(
    export PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    export LD_LIBRARY_PATH=$scratch/prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    for linking in shared static; do
        step "C, $linking, with pkg-config" with_pkg_config cc program.c $linking
        step "C++, $linking, with pkg-config" with_pkg_config c++ program.cpp $linking
    done
    step 'C and C++, with CMake' with_cmake
    step 'libfpa needs no MPI' lacks_mpi
    if [[ -e prefix/include/fpa_mpi.h ]]; then
        step 'fpa-mpi in C11, with cc' with_mpi cc -std=c11
        step 'fpa-mpi in C++, with c++' with_mpi c++ -x c++
    else
        echo 'install: skipped fpa-mpi, since there is no MPI'
    fi
)

# ---- From a git URL, as a subproject, and without the toolkit ----

as_subproject() {
    mkdir -p user/subprojects && cp program.c program.cpp user || return
    printf '[wrap-git]\nurl = file://%s\nrevision = %s\n' "$scratch/repository" "$(git -C repository rev-parse HEAD)" \
        >user/subprojects/fpa.wrap
    cat >user/meson.build <<'END'
project('user', 'c', 'cpp')
fpa = dependency('fpa', fallback: 'fpa')
executable('in_c', 'program.c', dependencies: fpa)
executable('in_cxx', 'program.cpp', dependencies: fpa)
END
    meson setup user/build user --force-fallback-for fpa -Dfpa:cuda=disabled -Dfpa:mpi=disabled &&
        ninja -C user/build && prints "$root_of_2" user/build/in_c && prints "$root_of_2" user/build/in_cxx
}

step 'a Meson subproject' as_subproject
step 'fpa-info without the toolkit' prints '^why: .*without the CUDA toolkit; install it' \
    env FPA_BACKEND=auto user/build/subprojects/fpa/src/programs/fpa-info
echo 'install: all passed'
