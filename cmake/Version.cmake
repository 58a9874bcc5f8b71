# Run at every build. The file is rewritten, and compiled again, only when the commit has changed.
execute_process(COMMAND git --git-dir=${SOURCE_DIR}/.git describe --always --dirty --abbrev=12 --exclude=*
  WORKING_DIRECTORY ${SOURCE_DIR} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit "unknown commit")
endif()
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
namespace clexact {
extern const char* const build_version = "@VERSION@ (@commit@)";
}
]])
