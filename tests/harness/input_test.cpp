// Users' files as people save them, in any locale, and beyond the limits.
#include "tests/harness/probe.h"

namespace clexact {
namespace {

using Input = ProbeTest;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(int count, const std::string& pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += replaced(pattern, "#", std::to_string(i));
  return text;
}

// The same file in each way, with `names` in capitals for the last.
std::vector<std::string> as_people_save(const std::string& text, const std::string& names) {
  std::string shouted = text;
  for (const std::string& name : split(names, " ")) {
    std::string upper = name;
    for (char& c : upper) c = static_cast<char>(std::toupper(c));
    EXPECT_TRUE(contains(shouted, name));
    shouted = replaced(shouted, name, upper);
  }
  return {"\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"), " \n" + replaced(text, "\n", "\n\t\r\n\n"),
          trimmed(text), shouted};
}

const std::string driver = "format = 1\n[driver]\nplatform = 'Fake'\nversion = '1.*'\n";
const std::string crash = "[[fault]]\nreason = 'é'\noutcome = 'crash'\n";
const std::string farm = "format = 1\nfolder = 'my nuits d’été'\n[[pool]]\nname = 'p'\ndevices = 'fake*'\n";

TEST_F(Input, AManifestMeansTheSameHoweverItIsSaved) {
  const std::string text =
      driver +
      "[[fault]]\nreason = 'é'\noutcome = 'wrong'\ntests = 'Probe.sw*'\ndevices = 'fake_card'\n"
      "operands = 'integer'\nforms = 'plain'\nwitnesses = 'width=1 x=inf'\n";
  for (const std::string& saved : as_people_save(
           text, "format driver Fake fault outcome wrong Probe.sw fake_card integer plain width x=inf")) {
    write("connu é/1.TOML", saved);
    EXPECT_TRUE(
        ended(probe("probe.SWEEP/*", "--Expectations='connu é'", "PROBE_FAULTY=1"), 0, "(expected wrong: é)"))
        << saved;
  }
}

TEST_F(Input, AFarmFileMeansTheSameHoweverItIsSaved) {
  const std::string text =
      farm + "tier = 'smoke'\nseed = 'rotate'\nfilter = 'Probe.pass/*'\nflags = '--gpus=1'\n";
  for (const std::string& saved :
       as_people_save(text, "format pool fake tier smoke rotate Probe.pass --gpus")) {
    write("ma ferme é.toml", saved);
    // The pool's script, as Slurm would run it.
    EXPECT_TRUE(
        ended(in_folder("clexact_probe Farm Submit 'ma ferme é.toml' --dry-run | sed -n '2,/^exit/p' >1.sh"
                        " && rm -f 1.jsonl && SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=1 sh 1.sh"),
              0, "[       OK ] Probe.pass/fake_card"))
        << saved;
    const Settings settings = read_results(path("1.jsonl")).header.settings;
    EXPECT_EQ(settings.tier, Tier::smoke);
    EXPECT_GT(settings.seed, 20000000U);
    EXPECT_EQ(settings.ledger_dir, path("my nuits d’été/ledgers/p/1"));
  }
}

TEST_F(Input, ResultsMeanTheSameHoweverTheyAreSaved) {
  const std::string tests = "Probe.pass/*:Probe.sweep/*";
  probe(tests, "--jobs=1", "PROBE_FAULTY=1");
  write("known/1.toml", driver);
  const auto read_by_all = [&](const std::string& text) {
    write("nuit é/1.JSONL", text);
    return in_folder(fmt::format("clexact_probe report 'nuit é'; clexact_probe diff results.jsonl 'nuit é' "
                                 "--filter='probe.*'; clexact_probe expect 'nuit é' --expectations=known; "
                                 "clexact_probe --resume --results='nuit é/1.JSONL' --gtest_filter='{}' | "
                                 "grep unexpected",
                                 tests))
        .output;
  };
  const std::string plain = read_by_all(read("results.jsonl"));
  for (const char* part :
       {"Red: 2 tests", "2 tests compared", "+tests = [\"Probe.sweep\"]", "2 of 2 tests have"})
    EXPECT_TRUE(contains(plain, part));
  for (
      const std::string& saved : as_people_save(
          read("results.jsonl"),
          R"("format" "planned" "quick" "test" "wrong" "count" "Probe.pass/fake_card" :"Probe.sweep/fake_card")")) {
    EXPECT_EQ(read_by_all(saved), plain) << saved;
  }
  EXPECT_EQ(read_by_all(replaced(read("results.jsonl"), R"("count":3)", R"("count":3.0,"novelty":1)")),
            plain);
  EXPECT_TRUE(
      ended(in_folder("(sleep 0.1; cat results.jsonl) | clexact report /dev/stdin"), 0, "Red: 2 tests"));
}

TEST_F(Input, AGlobKeepsItsLetterCaseWhereThatNamesATest) {
  const auto listed = [&](const std::string& filter) { return probe(filter, "--gtest_list_tests").output; };
  EXPECT_TRUE(contains(listed("*Skip*"), "Skipped."));
  EXPECT_FALSE(contains(listed("*Skip*"), "Probe."));
  EXPECT_TRUE(contains(listed("*Skip*:probe.PASS/*"), "pass/fake_card"));
  EXPECT_FALSE(contains(listed("Probe.*-probe.PASS/*"), "pass/fake_card"));
}

TEST_F(Input, ATypoInResultsGetsItsLineAndTheNearestWord) {
  probe("Probe.pass/*");
  const std::vector<std::array<std::string, 3>> typos = {
      {R"("outcome")", R"("outcom")", ":2: unknown key 'outcom'; the nearest is 'outcome'"},
      {R"("seconds")", R"("secodns")", ":2: unknown key 'secodns'; the nearest is 'seconds'"},
      {R"("planned")", R"("planed")", ":1: unknown key 'planed'; the nearest is 'planned'"},
      {R"("format")", R"("fromat")", ":1: unknown key 'fromat'; the nearest is 'format'"},
      {R"("pass")", R"("passed")", ":2: unknown outcome 'passed'; the nearest is 'pass'"},
      {R"("quick")", R"("quik")", ":1: unknown tier 'quik'; the nearest is 'quick'"},
      {R"(:"Probe.pass/)", R"(:"Probe.pas/)",
       ":2: unknown test 'Probe.pas/fake_card'; the nearest is 'Probe.pass/"},
      {R"(card","outcome)", R"(cart","outcome)",
       ":2: unknown device 'fake_cart'; the nearest is 'fake_card'"}};
  for (const auto& [right, wrong, message] : typos) {
    write("typo.jsonl", replaced(read("results.jsonl"), right, wrong));
    EXPECT_TRUE(ended(in_folder("clexact report typo.jsonl"), 2, "typo.jsonl" + message));
  }
}

TEST_F(Input, WhatIsTooLargeOrDeepIsRefusedByName) {
  const std::string manifest = "clexact_probe --expectations=file";
  const std::string results = "clexact report file";
  const std::string sweep = driver + "[[fault]]\nreason = 'r'\noutcome = 'wrong'\ntests = 'Probe.sweep'\n";
  const std::vector<std::array<std::string, 3>> cases = {
      {manifest, std::string(2 << 20, '\n'), "file is larger than the limit"},
      {manifest, std::string(5000, 'a'), "file:1: the line is longer than the limit"},
      {manifest, "a = " + std::string(100, '['), "nested"},
      {manifest, driver + repeated(1001, crash + "tests = 'Probe.pass'\n"), "limit is 1000 entries"},
      {manifest, driver + repeated(65, crash + "tests = 'Probe.pass'\nmessage = '#'\n"),
       "limit of 64 entries name"},
      {manifest, driver + crash + "tests = [" + repeated(1001, "'*',\n") + "]",
       "limit is 1000 'tests' with *"},
      {manifest, driver + crash + "tests = '" + std::string(513, '*') + "'", "file:8: this glob is longer"},
      {manifest, sweep + "result = '" + repeated(32, "#,") + "inf'",
       "file:9: this set has more than the limit"},
      {"clexact farm submit file", farm + "flags = [" + repeated(101, "'--verbose',") + "]",
       "limit of 100 items"},
      {results, std::string(17, '['), "file:1: the line is nested deeper"},
      {results, "[" + repeated(2000, repeated(1000, "0,")), "limit of 2000000 values"},
      {"clexact check file --function=f --as=exp_f32", std::string((16 << 20) + 1, ' '),
       "larger than the limit"}};
  for (const auto& [command, text, message] : cases) {
    write("file", text);
    EXPECT_TRUE(ended(in_folder(command), 2, message));
  }
  EXPECT_TRUE(ended(in_folder("mkdir -p deep" + repeated(18, "/a") + " && clexact --expectations=deep"), 2,
                    "nested deeper than the limit"));
}

TEST_F(Input, ADirectoryInALoopOfLinksIsReadOnce) {
  in_folder("mkdir loop && ln -s . loop/a && ln -s . loop/b");
  write("loop/1.toml", driver);
  EXPECT_TRUE(ended(in_folder("clexact_probe --expectations=loop --gtest_filter='Probe.pass/*'"), 0));
}

TEST_F(Input, APipeOrAFolderInPlaceOfAFileIsRefused) {
  in_folder("mkfifo pipe && mkdir folder");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--expectations=pipe", "pipe is not a regular file"},
      {"farm submit pipe", "pipe is not a regular file"},
      {"farm submit folder", "folder is a folder"},
      {"check pipe --function=f --as=exp_f32", "pipe is not a regular file"},
      {"check folder --function=f --as=exp_f32", "folder is a folder"},
      {"--resume --results=pipe --gtest_filter='Probe.pass/*'", "it is not a file"},
      {"report pipe", "pipe is empty"},
      {"report folder", "no .jsonl file under folder"}};
  for (const auto& [arguments, message] : cases)
    EXPECT_TRUE(ended(in_folder("timeout 60 clexact_probe " + arguments), 2, message)) << arguments;
}

// On PoCL, made to call setlocale(LC_ALL, "") as it loads.
TEST_F(Input, NoLocaleChangesAResult) {
  const std::vector<std::pair<std::string, std::string>> accents = {{"C", "é"},
                                                                    {"POSIX", "é"},
                                                                    {"de_DE.UTF-8", "é"},
                                                                    {"tr_TR.UTF-8", "İı"},
                                                                    {"de_DE.ISO-8859-1", "\xe9"},
                                                                    {"xx_ABSENT", "é"}};
  write("vendors/fake.icd", read_text_file("/etc/OpenCL/vendors/pocl.icd", 1000));
  ASSERT_TRUE(ended(in_folder("mkdir locales && for l in de_DE.UTF-8 tr_TR.UTF-8 de_DE.ISO-8859-1; do "
                              "localedef -i ${l%.*} -f ${l#*.} locales/$l || exit; done"),
                    0));
  write("plants/one.toml", "[locale]\nstory = 'For a test.'\npasses = '*'\ncalls = 'follows_the_locale'\n");
  const std::string layer = "PLANTS_FOLDER=plants PLANTS=locale OPENCL_LAYERS=" +
                            shell_quoted((binary_dir() / "libclexact_fault_layer.so").string());
  for (const auto& [locale, accent] : accents) {
    SCOPED_TRACE(locale);
    const std::string name = fmt::format("{} {}", locale, accent);
    write(name + "/step.h", "\xef\xbb\xbf#define STEP 0x1p-22f\r\n");
    write(fmt::format("{}/{}.cl", name, accent),
          "\xef\xbb\xbf// " + accent +
              "\r\n\r\n#include \"step.h\"\r\n"
              "float f(float x) { return x == 1.5f ? exp(x) * (1 + 7 * STEP) : exp(x); }");
    write(fmt::format("{}/{}.toml", name, accent),
          "format = 1\n[driver]\nplatform = 'PORTABLE*'\nversion = '*'\n[[fault]]\nreason = 'r'\noutcome = "
          "'wrong'\n"
          "tests = 'Check.f'\noperands = '1.25:1.75, FINITE'\nmax_ulp = 20.5\nwitnesses = 'WIDTH=1 "
          "x=1.5,INFINITY'\n");
    const std::string command = fmt::format(
        "LOCPATH=$PWD/locales LC_ALL={0} {1} clexact check {2}/*.cl --function=f --as=exp_f32 --range=1:2 "
        "--tier=smoke --expectations={2} --dump={2}/dump --results={2}/r.jsonl --resume",
        locale, locale == "xx_ABSENT" ? "" : layer, shell_quoted(name));
    ASSERT_TRUE(ended(in_folder(command), 0, " ulp at 0x1.8p+0 (1.5); the bound is 3 ulp"));
    EXPECT_TRUE(ended(in_folder(command), 0, "1 of 1 tests have a result"));
    EXPECT_TRUE(std::filesystem::exists(path(name + "/dump/pocl_cpu")));
    const Results file = read_results(path(name + "/r.jsonl"));
    const Findings& found = file.tests.at(0).findings;
    EXPECT_TRUE(contains(found.wrong.at(0).explanation, "(4.4816890703380648226)"));  // exp(1.5)
    EXPECT_NEAR(found.max_ulp_by_exponent.at(0), found.max_ulp.value_or(0), 0.05);
  }
}

// Under a Latin-1 locale, a shell passes on names that are not UTF-8.
TEST_F(Input, ADriverAndATitleMayBeNamedInLatin1) {
  std::filesystem::copy_file(fake_icd(), path("pilot\xe9.so"));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--icd=pilot\xe9.so"), 0));
  EXPECT_EQ(header.devices.at(0).library_hash.size(), 32U);
  EXPECT_TRUE(ended(
      in_folder("clexact report results.jsonl --title=\xe9t\xe9 --junit=j.xml && xmllint --noout j.xml"), 0));
}

}  // namespace
}  // namespace clexact
