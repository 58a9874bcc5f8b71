#include "reference/screens/lanes.h"

#include <cstring>

#include "reference/formats.h"
#include "reference/simd.h"

namespace clexact {

void load_lanes(Type type, const std::byte* packed, Bits* lanes, std::size_t count) {
  with_word_of(type, [&]<class Word>(Word) {
    const auto* words = reinterpret_cast<const Word*>(packed);
    for_each_lane(count, [=](std::size_t i) { lanes[i] = words[i]; });
  });
}

void store_lanes(Type type, const Bits* lanes, std::byte* packed, std::size_t count) {
  with_word_of(type, [&]<class Word>(Word) {
    auto* words = reinterpret_cast<Word*>(packed);
    for_each_lane(count, [=](std::size_t i) { words[i] = static_cast<Word>(lanes[i]); });
  });
}

Bits load_lane(Type type, const std::byte* packed, std::size_t index) {
  return with_word_of(type, [&]<class Word>(Word word) {
    std::memcpy(&word, packed + index * sizeof word, sizeof word);
    return Bits{word};
  });
}

void widen_lanes(Type type, const Bits* lanes, double* numbers, std::size_t count) {
  const auto widen = [&](auto convert) {
    for_each_lane(count, [=](std::size_t i) { numbers[i] = static_cast<double>(convert(lanes[i])); });
  };
  if (type == Type::f16) return widen([](Bits bits) { return half_from(bits); });
  if (type == Type::f32) return widen([](Bits bits) { return float_from(bits); });
  if (type == Type::f64) return widen([](Bits bits) { return double_from(bits); });
  if (!info(type).is_signed) return widen([](Bits bits) { return bits; });
  widen([width = info(type).bits](Bits bits) { return sign_extend(bits, width); });
}

void narrow_lanes(Type type, Rounding rounding, const double* numbers, Bits* lanes, std::size_t count) {
  if (type == Type::f64) return for_each_lane(count, [=](std::size_t i) { lanes[i] = bits_of(numbers[i]); });
  if (type == Type::f32) {
    return for_each_lane(count, [=](std::size_t i) { lanes[i] = bits_of(static_cast<float>(numbers[i])); });
  }
  const Narrowing narrow(type, rounding);
  for_each_lane(count, [=](std::size_t i) { lanes[i] = narrow(numbers[i]); });
}

}  // namespace clexact
