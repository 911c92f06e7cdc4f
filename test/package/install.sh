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

# cmake_project NAME LANGUAGES, with the rest of CMakeLists.txt on standard input.
cmake_project() {
    mkdir "$1" && cp program.c program.cpp ranks.c "$1" && cp ranks.c "$1/ranks.cpp" &&
        { printf 'cmake_minimum_required(VERSION 3.13)\nproject(user %s)\n' "$2" && cat; } >"$1/CMakeLists.txt" &&
        cmake -S "$1" -B "$1/build" -G Ninja && cmake --build "$1/build"
}

# with_cmake NAME TARGET LINE...: the lines define the target.
with_cmake() {
    cmake_project "$1" 'C CXX' <<END || return
$(printf '%s\n' "${@:3}")
add_executable(in_c program.c)
add_executable(in_cxx program.cpp)
target_link_libraries(in_c $2)
target_link_libraries(in_cxx $2)
END
    prints "$root_of_2" "$1/build/in_c" && prints "$root_of_2" "$1/build/in_cxx"
}

refuses_later_version() {
    local output
    ! output=$(cmake_project later C <<<'find_package(fpa 99 REQUIRED)' 2>&1) &&
        [[ $output == *'considered but not accepted'* ]]
}

prints_sum() {
    prints '^1\.6448340718' env OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self "$1"
}

# with_cmake_and_mpi LANGUAGE SOURCE
with_cmake_and_mpi() {
    cmake_project "mpi-$1" "$1" <<END && prints_sum "mpi-$1/build/ranks"
find_package(fpa-mpi REQUIRED)
add_executable(ranks $2)
target_link_libraries(ranks fpa::fpa-mpi)
END
}

# with_mpi COMPILER FLAG...
with_mpi() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs fpa-mpi)
    "$@" -Wall -Wextra -Wpedantic -Werror ranks.c "${flags[@]}" && prints_sum ./a.out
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
    step 'C and C++, with CMake and pkg-config' with_cmake by-pkg-config PkgConfig::fpa \
        'find_package(PkgConfig REQUIRED)' 'pkg_check_modules(fpa REQUIRED IMPORTED_TARGET fpa)'
    step 'libfpa needs no MPI' lacks_mpi
    if [[ -e prefix/include/fpa_mpi.h ]]; then
        step 'fpa-mpi in C11, with cc' with_mpi cc -std=c11
        step 'fpa-mpi in C++, with c++' with_mpi c++ -x c++
    else
        echo 'install: skipped fpa-mpi, since there is no MPI'
    fi
)

# ---- On a mock GPU: pip's compiler in the prefix, and a tuning table for all users ----

on_mock_card() {
    local compiler=prefix/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib
    local mock=(cc -shared -fPIC -D_GNU_SOURCE -I "$root/src")
    mkdir -p driver "$compiler" prefix/share/fpa &&
        "${mock[@]}" "$root/test/cards/mock_cuda.c" -o driver/libcuda.so.1 &&
        "${mock[@]}" -DMAJOR=12 -DMINOR=9 "$root/test/cards/mock_nvrtc.c" -lz -o "$compiler/libnvrtc.so.12" &&
        printf '%s\n' 'fpa-tuning 1 sm_70 80' 'linear 128 1 exact direct 64 1' >prefix/share/fpa/tuning-sm_70-80.txt &&
        prints "^  tuning: $scratch/prefix/share/fpa/" env -u FPA_TUNING_DIR -u XDG_DATA_HOME HOME="$scratch" \
            FPA_BACKEND=cuda MOCK_CARDS=V100 LD_LIBRARY_PATH="$scratch/driver" prefix/bin/fpa-info
}

finds_helper() {
    prints "^first calls: on the CPU, while $scratch/prefix/lib/fpa/fpa-compile " \
        env FPA_BACKEND=auto MOCK_CARDS=V100 LD_LIBRARY_PATH="$scratch/driver" prefix/bin/fpa-info
}

step 'fpa-tune' prints '^  --save' prefix/bin/fpa-tune --help
step 'a tuning table in the prefix' on_mock_card
step 'the helper in the prefix' finds_helper

# ---- With the CMake packages, after the prefix has moved, and with no path for the loader ----

mv prefix moved
(
    export CMAKE_PREFIX_PATH=$scratch/moved
    step 'C and C++, with find_package' with_cmake by-package fpa::fpa \
        'find_package(fpa 0.1 REQUIRED)' 'find_package(fpa REQUIRED)'
    step 'find_package, for a later version' refuses_later_version
    if [[ -e moved/include/fpa_mpi.h ]]; then
        step 'fpa-mpi in C, with find_package' with_cmake_and_mpi C ranks.c
        step 'fpa-mpi in C++, with find_package' with_cmake_and_mpi CXX ranks.cpp
    fi
)

# ---- From a git URL, as a subproject, and for the CPU alone ----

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
step 'fpa-info without GPUs' prints '^why: .*built without support for GPUs' \
    env FPA_BACKEND=auto user/build/subprojects/fpa/src/programs/fpa-info
echo 'install: all passed'
