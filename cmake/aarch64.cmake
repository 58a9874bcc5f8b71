# A toolchain file for the cross compiler in $CXX, which must be GCC 13 or later. Debian's arm64 packages, glibc
# included, are unpacked under $CLEXACT_SYSROOT. scripts/aarch64.sh sets up both.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

set(CLEXACT_SYSROOT "$ENV{CLEXACT_SYSROOT}" CACHE PATH "Where Debian's arm64 packages are unpacked")
set(CMAKE_SYSROOT ${CLEXACT_SYSROOT})
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(libraries ${CLEXACT_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CLEXACT_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig:${CLEXACT_SYSROOT}/usr/share/pkgconfig)
set(CMAKE_CXX_FLAGS_INIT "-B${libraries} -idirafter ${CLEXACT_SYSROOT}/usr/include/aarch64-linux-gnu")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${libraries} -Wl,-rpath-link,${libraries}:${CLEXACT_SYSROOT}/lib/aarch64-linux-gnu")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CLEXACT_SYSROOT})
