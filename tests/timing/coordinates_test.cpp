#include <erfa.h>
#include <erfam.h>

#include <random>

#include "app/timing/solar_system.h"
#include "base/error.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

Mjd mjd(std::string_view text) { return parse_mjd(text).value_or(Mjd{}); }

TEST_CASE("an MJD keeps every digit, however it is spelled") {
  for (const char* text : {"56572.97511210637420", "+5.657297511210637420D4",
                           "5657297511210637420e-14", "0.005657297511210637420E+7"}) {
    INFO(text);
    CHECK(mjd(text).day == 56572);
    CHECK(std::abs(mjd(text).seconds - 84249.68599073088) < 1e-10);
  }
  CHECK(mjd("5.6e4") == Mjd{56000, 0});
  CHECK(mjd("-0.25") == Mjd{-1, 64800});
  CHECK(format_mjd({-1, 64800}) == "-0.25");
  CHECK(format_mjd({56000, kSecondsPerDay - 2e-11}) == "56001");
  for (const char* text : {"", "nan", "1e7", "55000x", "55000,5", "+-1", "0x10"})
    CHECK(!parse_mjd(text));
  CHECK_THROWS_AS(Mjd{} + 1e300, InputError);
}

TEST_CASE("dates survive arithmetic and text") {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> seconds(-5e8, 5e8);
  for (int round = 0; round < 1000; ++round) {
    const Mjd start = Mjd{55000, 1.0 / 3} + seconds(random);
    const double offset = seconds(random);
    REQUIRE(std::abs(start + offset - offset - start) < 1e-10);
    REQUIRE(std::abs(mjd(format_mjd(start)) - start) < 1e-10);
  }
  CHECK((Mjd{55000, 0} - 1e-20).seconds < kSecondsPerDay);
}

TEST_CASE("angles are degrees, or sexagesimal") {
  for (const char* text : {"299.90309375", "19:59:36.7425", "19 59 36.7425", "19h59m36.7425s"}) {
    CHECK(std::abs(parse_ra(text).value_or(0) - 299.90309375) < 1e-10);
  }
  CHECK(parse_dec("-00:30:00") == -0.5);
  for (const char* text : {"25:00:00", "-1", "12:61:00", "12.5:30", "12h", "north"})
    CHECK(!parse_ra(text));
  CHECK(!parse_dec("91"));
  CHECK(format_ra(359.9999999999999) == "00:00:00.00000000");
  CHECK(format_dec(-0.5) == "-00:30:00.00000000");
}

TEST_CASE("proper motion moves a position east and north") {
  const SkyPosition moving{
      .ra_degrees = 10, .dec_degrees = 60, .pm_ra_mas_per_year = 36, .pm_dec_mas_per_year = -72};
  const SkyPosition later = at_epoch(moving, moving.epoch + 10 * kSecondsPerYear);
  CHECK(std::abs(later.ra_degrees - 10.0002) < 1e-8);
  CHECK(std::abs(later.dec_degrees - 59.9998) < 1e-8);
}

TEST_CASE("the interpolated Earth is ERFA's to 0.4 µs, and barycentring can be undone") {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (int round = 0; round < 200; ++round) {
    const Mjd tt = mjd_from_days(54000 + 8000 * uniform(random));
    const Detection detection = detect(tt);
    const double einstein = eraDtdb(ERFA_DJM0, tt.days(), 0, 0, 0, 0);
    double from_sun[2][3];
    double earth[2][3];
    eraEpv00(ERFA_DJM0 + tt.day, (tt.seconds + einstein) / kSecondsPerDay, from_sun, earth);
    REQUIRE(std::abs(detection.time - tt - einstein) < 1e-7);
    REQUIRE(length(detection.observer - ERFA_AULT * Vec3{earth[0][0], earth[0][1], earth[0][2]}) <
            4e-7);

    const Barycentring barycentring({.ra_degrees = 360 * uniform(random), .dec_degrees = 20});
    const Detection undone = barycentring.undo(barycentring.arrival(detection));
    REQUIRE(std::abs(undone.time - detection.time) < 1e-8);
  }
  CHECK_THROWS_AS(detect({99000, 0}), InputError);
}

}  // namespace
}  // namespace spinseek
