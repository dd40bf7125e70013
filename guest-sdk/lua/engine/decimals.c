// Between decimals and floats, exactly, and for about the price of an integer. The C library does
// both with long arithmetic, at a hundred times that.
#include <math.h>
#include <string.h>

#include "engine.h"

typedef struct {
  uint64_t high, low;
} Wide;

// The builder writes LEAST_POWER, and `powers_of_ten`: the first 128 bits of each, rounded down.
#include <powers_of_ten.h>

enum { FRACTION_BITS = 52, BIAS = 1023, INFINITE_EXPONENT = 2047 };
static const uint64_t hidden_bit = 1ULL << FRACTION_BITS;

static inline Wide multiply(uint64_t a, uint64_t b) {
  uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
  uint64_t first = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
  uint64_t second = (a & UINT32_MAX) * (b >> 32) + (first & UINT32_MAX);
  return (Wide){(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
}

// The first 128 bits of the product.
static inline Wide scale(Wide power, uint64_t factor) {
  Wide product = multiply(power.high, factor);
  uint64_t rest = multiply(power.low, factor).high;
  product.low += rest;
  product.high += product.low < rest;
  return product;
}

static int floor_log2_of_ten_to(int exponent) { return (exponent * 1741647) >> 19; }

// The nearest float, by Eisel and Lemire's method.
double decimal_to_float(Decimal decimal) {
  int ten = decimal.exponent;
  if (decimal.digits == 0 || ten < LEAST_POWER) return 0;
  if (ten > 308) return INFINITY;
  Wide power = powers_of_ten[ten - LEAST_POWER];
  power.low += ten < 0 && ten >= -27;
  int zeros = __builtin_clzll(decimal.digits);
  uint64_t digits = decimal.digits << zeros;
  Wide product = multiply(power.high, digits);
  // The power's low half matters only if it could carry into the 55 bits that are kept.
  if ((product.high & 0x1ff) == 0x1ff) product = scale(power, digits);
  int top = (int)(product.high >> 63);
  uint64_t significand = product.high >> (top + 9);
  int exponent = floor_log2_of_ten_to(ten) + 63 + top - zeros + BIAS;
  if (exponent >= INFINITE_EXPONENT) return INFINITY;
  if (exponent <= 0) {
    significand = exponent > -63 ? significand >> (1 - exponent) : 0;
    exponent = 1;
  } else if (product.low <= 1 && ten >= -4 && ten <= 23 && (significand & 3) == 1 &&
             significand << (top + 9) == product.high) {
    // Exactly halfway, and the float below is the even one.
    significand--;
  }
  // The hidden bit adds one to the exponent, and so does a carry from rounding.
  uint64_t bits = ((uint64_t)(exponent - 1) << FRACTION_BITS) + ((significand + 1) >> 1);
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// The whole part of the product, made odd if there is any more.
static inline uint64_t scale_to_odd(Wide power, uint64_t factor) {
  Wide product = scale(power, factor);
  return product.high | (product.low > 1);
}

// The fewest digits that read back as this positive float, by Giulietti's Schubfach method. They
// may end in zeros.
Decimal float_to_decimal(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  int biased = (int)(bits >> FRACTION_BITS);
  uint64_t significand = (bits & (hidden_bit - 1)) | (biased ? hidden_bit : 0);
  int two = (biased ? biased : 1) - BIAS - FRACTION_BITS;
  bool is_nearer_below = significand == hidden_bit && biased > 1;
  int ten = (two * 1262611 - (is_nearer_below ? 524031 : 0)) >> 22;
  int shift = two + floor_log2_of_ten_to(-ten) + 1;
  Wide power = powers_of_ten[-ten - LEAST_POWER];
  power.low += ten > 0 || ten < -55;

  // In quarters of the last digit: the float, and the range that rounds to it.
  uint64_t is_odd = significand & 1;
  uint64_t exact = scale_to_odd(power, 4 * significand << shift);
  uint64_t least = scale_to_odd(power, (4 * significand - 2 + is_nearer_below) << shift) + is_odd;
  uint64_t most = scale_to_odd(power, (4 * significand + 2) << shift) - is_odd;

  uint64_t digits = exact / 4;
  uint64_t tens = digits / 10;
  bool above_fits = 40 * tens + 40 <= most;
  if (tens > 0 && (least <= 40 * tens) != above_fits) return (Decimal){tens + above_fits, ten + 1};
  above_fits = 4 * digits + 4 <= most;
  if ((least <= 4 * digits) != above_fits) return (Decimal){digits + above_fits, ten};
  return (Decimal){digits + (exact + (digits & 1) > 4 * digits + 2), ten};
}
