#include "reference/inputs/everyday_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>
#include <random>
#include <string>

#include "reference/formats.h"

namespace clexact {
namespace {

// As a compiler reads it.
double decimal(const std::string& digits, int exponent) {
  const std::string text = digits + "e" + std::to_string(exponent);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// An integer type takes only whole numbers, and of those the bits that it has room for.
void add_number(std::vector<Bits>& values, Type type, double number) {
  if (is_float(type)) return values.push_back(round_to(type, number));
  if (std::fabs(number) < 0x1p63 && number == std::trunc(number))
    values.push_back(static_cast<Bits>(static_cast<std::int64_t>(number)) & all_ones(type));
}

std::vector<double> written_magnitudes() {
  std::vector<double> numbers;
  const auto add_scaled = [&](const std::string& digits, int lowest, int highest) {
    for (int exponent = lowest; exponent <= highest; ++exponent) numbers.push_back(decimal(digits, exponent));
  };
  add_scaled("1", -308, 308);
  for (int n = 1; n < 100; ++n) add_scaled(std::to_string(n), -10, 10);
  for (int n = 100; n < 1000; ++n) add_scaled(std::to_string(n), -3, 0);
  for (int n = 1000; n <= 2100; ++n) numbers.push_back(n);
  for (const std::string run : {"1234567890123456789", "987654321", "999999999", "111111111", "333333333",
                                "314159265", "271828182", "141421356"}) {
    for (std::size_t length = 4; length <= run.size(); ++length)
      add_scaled(run.substr(0, length), -static_cast<int>(length), 0);
  }
  for (const int denominator : {3, 6, 7, 8, 9, 16}) {
    for (int n = 1; n <= 32; ++n) numbers.push_back(static_cast<double>(n) / denominator);
  }
  using namespace std::numbers;
  for (int n = 1; n <= 48; ++n) numbers.push_back(static_cast<double>(pi_v<long double> * n / 12));
  numbers.insert(numbers.end(),
                 {e, ln2, ln10, log2e, log10e, sqrt2, sqrt2 / 2, sqrt3, inv_pi, 2 * inv_pi, phi});
  return numbers;
}

// Each is given in the low bytes, and repeated through all of them.
void add_masks(std::vector<Bits>& values, Type type) {
  const auto add = [&](Bits unit, Bits repeater) {
    values.insert(values.end(), {unit & all_ones(type), unit * repeater & all_ones(type)});
  };
  for (Bits byte = 1; byte <= 0xff; ++byte) add(byte, 0x0101010101010101);
  for (const Bits word : {0x12345678U, 0x87654321U, 0x01020304U, 0xdeadbeefU, 0xcafebabeU, 0x9e3779b9U,
                          0x00ff00ffU, 0xff00ff00U, 0x0000ffffU, 0xffff0000U}) {
    add(word, 0x100000001);
  }
  for (const Bits digits : {Bits{0x0123456789abcdef}, Bits{0x123456789abcdef0}, Bits{0xdeadbeefcafebabe}})
    add(digits, 1);
}

std::vector<Bits> make_written_values(Type type) {
  std::vector<Bits> values;
  for (const double magnitude : written_magnitudes()) {
    add_number(values, type, magnitude);
    add_number(values, type, -magnitude);
  }
  if (!is_float(type)) add_masks(values, type);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

std::vector<Bits> common_values(Type type) {
  std::vector<Bits> values;
  const auto add = [&](std::initializer_list<double> numbers) {
    for (const double number : numbers) add_number(values, type, number);
  };
  add({1, 2, 3, 4, 0, -1, 5, 10, 0.5, 7, 100, -2, -3, 6, 8, 9, 0.1, 1000, 1.5, 2.5, 0.25, 0.3, -5});
  for (int n = 11; n <= 20; ++n) add_number(values, type, n);
  add({21, 24, 25, 27, 30, 31, 32, 33, 37, 40, 42, 45, 50, 60, 63, 64, 81, 90, 99, 123, 127, 128, 180, 200});
  add({255, 256, 360, 500, 1024, 1234, 4096, 1e4, 12345, 65535, 65536, 1e5, 1e6, 1e9});
  add({-4, -6, -7, -8, -9, -10, -12, -16, -17, -20, -27, -42, -100, -1000});
  add({0.2, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9, 0.01, 0.001, 1 / 3.0, 1.1, 1.25, 2.2, 3.5, 4.5, 5.5, 7.5, 10.5});
  add({std::numbers::pi, std::numbers::e, -0.1, -0.25, -0.5, -1.5, -2.5, -7.5});
  return values;
}

const std::vector<Bits>& written_values(Type type) {
  static std::mutex making;
  static std::map<Type, std::vector<Bits>> made;
  const std::lock_guard lock(making);
  std::vector<Bits>& values = made[type];
  if (values.empty()) values = make_written_values(type);
  return values;
}

std::vector<Bits> grid_values(Type type, int step_bits, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const bool floating = is_float(type);
  const int end = floating ? std::min(FloatFormat(type).bias + 1, 128) : info(type).bits;
  std::vector<Bits> values;
  for (int exponent = floating ? 2 - end : 0; exponent < end; ++exponent) {
    const bool is_ordinary = floating ? exponent >= -8 && exponent < 12 : exponent < 24;
    const int coarseness = is_ordinary ? 0 : std::abs(exponent) <= 32 ? 3 : 6;
    const Bits first = floating ? round_to(type, power_of_two(exponent)) : Bits{1} << exponent;
    const Bits size = floating ? FloatFormat(type).min_normal_bits() : first;
    const Bits step = std::max<Bits>(size >> (step_bits - coarseness), 1);
    const Bits start = first + random() % step;
    // One sign at a time, so that a range of a few steps fills every lane.
    for (Bits value = start; value - first < size; value += step) values.push_back(value);
    for (Bits value = start; value - first < size; value += step)
      values.push_back(floating ? value | sign_bit(type) : -value & all_ones(type));
  }
  return values;
}

std::vector<Bits> coarse_grid_values(Type type, std::uint64_t seed) {
  const Bits step = FloatFormat(type).min_normal_bits() / 16;
  const Bits end = round_to(type, 64);
  std::vector<Bits> values;
  for (Bits value = round_to(type, 0.25) + std::mt19937_64(seed)() % step; value < end; value += step)
    values.insert(values.end(), {value, value | sign_bit(type)});
  return values;
}

}  // namespace clexact
