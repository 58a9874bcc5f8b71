#include "fixtures/sweep/ledger.h"

#include <unistd.h>

#include <fstream>
#include <thread>

#include "tests/sweep/planted.h"

namespace clexact {
namespace {

class LedgerTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // The fault comes and goes with a file that the compiler reads, as it would with a new driver:
  // the source and the options stay the same.
  Planted exp_sweep(const std::string& fault, bool on_device = false) const {
    std::filesystem::create_directories(folder_);
    std::ofstream(folder_ / "fault.h") << "#define FAULT(r) " << fault << "\n";
    return {"exp_f32",
            "FAULT(exp(x))",
            {.tier = Tier::full, .widths = {1}, .threads = 2, .ledger_dir = folder_},
            {},
            [=, this](Sweep& sweep) {
              sweep.operation.prelude = "#include \"" + (folder_ / "fault.h").string() + "\"\n";
              sweep.keeps_data_on_device = on_device;
            }};
  }

  const std::filesystem::path folder_ = testing::TempDir() + "clexact-ledger-" + std::to_string(getpid());
  const std::vector<VerifiedBlock> blocks_ = std::vector<VerifiedBlock>(1000, {.digest = {1, 2}});
};

TEST_F(LedgerTest, RepeatsTheFindingsAndStillFindsANewFault) {
  for (const bool on_device : {false, true}) {
    const Findings cold = exp_sweep("r", on_device).run().findings;
    const Findings warm = exp_sweep("r", on_device).run().findings;
    EXPECT_EQ(cold.remembered, 0U);
    EXPECT_GE(warm.remembered, 1U << 24);
    EXPECT_EQ(warm.checked, cold.checked);
    EXPECT_EQ(warm.max_ulp, cold.max_ulp);
    EXPECT_EQ(warm.worst_input, cold.worst_input);
    EXPECT_EQ(warm.max_ulp_by_exponent, cold.max_ulp_by_exponent);

    // One bit of one result in each block, past the end of the listed inputs.
    const Findings faulty =
        exp_sweep("as_float(as_uint(r) ^ (i == 700001 && r == r ? 64 : 0))", on_device).run().findings;
    ASSERT_EQ(faulty.wrong.size(), 1U);
    EXPECT_LE(faulty.wrong.front().count, 24U);
  }
}

TEST_F(LedgerTest, DoesNotVouchUnderAnotherRule) {
  Planted planted = exp_sweep("r");
  ASSERT_EQ(planted.run().outcome, Outcome::pass);
  planted.adjust = [earlier = planted.adjust](Sweep& sweep) {
    earlier(sweep);
    sweep.operation.outputs.front().ulps = 2.5;
  };
  EXPECT_EQ(planted.run().findings.remembered, 0U);
}

TEST_F(LedgerTest, DoesNotVouchForAnotherChecker) {
  Ledger(folder_, "one build").remember("sin", blocks_);
  EXPECT_EQ(Ledger(folder_, "one build").recall("sin").size(), blocks_.size());
  EXPECT_TRUE(Ledger(folder_, "another build").recall("sin").empty());
  EXPECT_EQ(this_checker().size(), 4 * 32U);
}

TEST_F(LedgerTest, ForgetsWhatIsDamagedAndThenWorksAgain) {
  const Ledger ledger(folder_, "build");
  ledger.remember("sin", blocks_);
  const std::filesystem::path file = std::filesystem::directory_iterator(folder_)->path();
  for (const std::uintmax_t place : {std::filesystem::file_size(file) - 5000, std::uintmax_t{0}}) {
    std::fstream(file, std::ios::in | std::ios::out).seekp(static_cast<std::streamoff>(place)) << "damage";
    EXPECT_TRUE(ledger.recall("sin").empty());
    ledger.remember("sin", blocks_);
    EXPECT_EQ(ledger.recall("sin").size(), blocks_.size());
  }
  EXPECT_TRUE(Ledger(file / "not a folder", "build").recall("sin").empty());
}

TEST_F(LedgerTest, DropsWhatIsLongestUnused) {
  const Ledger ledger(folder_, "build", 400'000);
  for (int i = 0; i < 40; ++i) {
    ledger.remember(std::to_string(i), blocks_);
    EXPECT_FALSE(ledger.recall("0").empty());
  }
  EXPECT_TRUE(ledger.recall("1").empty());
  EXPECT_LT(std::filesystem::directory_iterator(folder_)->file_size(), 500'000U);
}

TEST_F(LedgerTest, IsSharedByConcurrentRuns) {
  const auto subject = [](int run, int i) { return std::to_string(run * 10 + i); };
  {
    std::array<std::jthread, 4> runs;
    for (int run = 0; std::jthread& thread : runs) {
      thread = std::jthread([&, own = run++] {
        for (int i = 0; i < 10; ++i) Ledger(folder_, "build").remember(subject(own, i), blocks_);
      });
    }
  }
  for (int i = 0; i < 40; ++i)
    EXPECT_EQ(Ledger(folder_, "build").recall(subject(0, i)).size(), blocks_.size()) << i;
}

TEST(Digests, ChangeWithAnyFlipOrSwap) {
  for (const std::uint64_t fill : {0UL, ~0UL, 0x3f8000003f800000UL}) {
    std::vector<std::uint64_t> words(40, fill);
    words[7] = 12345;
    const Digest original = digest_of(words, 0);
    const auto expect_changed = [&](const std::vector<std::uint64_t>& changed) {
      const Digest digest = digest_of(changed, 0);
      EXPECT_TRUE(digest.first != original.first && digest.second != original.second);
    };
    for (std::size_t other = 8; other < words.size(); ++other) {
      std::vector<std::uint64_t> changed = words;
      std::swap(changed[7], changed[other]);
      expect_changed(changed);
      for (int bit = 0; bit < 64; ++bit) {
        changed = words;
        changed[other] ^= 1UL << bit;
        expect_changed(changed);
        changed[0] ^= 1UL << bit;
        expect_changed(changed);
      }
    }
  }
}

}  // namespace
}  // namespace clexact
