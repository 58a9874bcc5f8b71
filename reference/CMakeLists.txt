clexact_library(clexact_reference FAST LINKS Boost::headers PkgConfig::MPFR PkgConfig::SLEEF)

# SLEEF's functions are found by name at run time, so no symbol keeps the library linked.
target_link_options(clexact_reference INTERFACE LINKER:--no-as-needed)
