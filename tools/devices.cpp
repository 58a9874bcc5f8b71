#include <fmt/format.h>

#include "fixtures/report/describe.h"
#include "fixtures/run/session.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

void print_row(std::string_view label, const std::string& text) {
  if (!text.empty()) fmt::print("  {:<10}{}\n", label, printable(text));
}

int list_devices(const Arguments& arguments) {
  RunOptions options;
  CommandLine line("clexact devices", "Shows each device's name in tests, its driver, claims and manifest.");
  line.device_options(options);
  line.parse(arguments);

  const Session session(options);
  for (const DeviceInfo& device : session.devices()) {
    const Claims& claims = device.claims;
    fmt::print("{}\n", device.name);
    print_row("device", claims.device_name);
    print_row("platform", claims.platform);
    print_row("version", claims.device_version + (claims.embedded_profile ? " (embedded profile)" : ""));
    print_row("driver", claims.driver_version);
    print_row("library", device.library);
    print_row("uuid", claims.uuid);
    print_row("pci", claims.pci_address);
    for (const Type type : float_types) print_row(info(type).cl_name, float_claims(claims, type));
    print_row("manifest", session.manifest_note(device));
  }
  for (const DriverProblem& problem : session.driver_problems()) {
    fmt::print("{}\n", printable(problem.icd));
    print_row(problem.is_failure ? "failed" : "unused", problem.reason);
  }
  return exit_as_expected;
}

const Subcommand devices("devices", "List the devices, their claims and their manifests", list_devices);

}  // namespace
}  // namespace clexact
