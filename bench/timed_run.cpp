#include "bench/timed_run.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "fixtures/text/text.h"

namespace clexact {

Cost timed_run(const std::string& command, const std::filesystem::path& log) {
  std::string script = fmt::format("exec {} >{} 2>&1", command, shell_quoted(log.string()));
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  std::array<char*, 4> words = {shell.data(), flag.data(), script.data(), nullptr};

  // clexact does not wait for its workers to die, so they come here to be counted.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) != 0 ||
      wait4(child, &status, 0, &usage) != child) {
    throw UsageError("cannot run " + command);
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  long peak_kib = usage.ru_maxrss;
  while (wait4(-1, nullptr, 0, &usage) > 0) peak_kib = std::max(peak_kib, usage.ru_maxrss);
  return {elapsed.count(), static_cast<double>(peak_kib) / 1024, status == 0};
}

}  // namespace clexact
