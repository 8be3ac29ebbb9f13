#include "app/timing/observatories.h"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace spinseek {
namespace {

struct Observatory {
  std::string_view names;
  Vec3 metres;
};

// Light takes a microsecond for 300 m, so a site's several dishes and back ends share one place.
constexpr Observatory kObservatories[] = {
    {"COE 0 GEOCENTER GEOCENTRE GEO", {}},
    {"GBT GB 1 GBT_PRE_2021", {882589, -4924872, 3943729}},
    {"GB140 G1 A", {882873, -4924553, 3944155}},
    {"ARECIBO AO 3 AOUTC ARECIBO_PRE_2021", {2390487, -5564731, 1994721}},
    {"HOBART HO 4", {-3950078, 2522377, -4311668}},
    {"VLA VL 6 JVLA", {-1601192, -5041981, 3554871}},
    {"PARKES PK PKS 7", {-4554232, 2816759, -3454036}},
    {"JODRELL JB 8 JBDFB JBODFB JBROACH JBOROACH JBAFB JBOAFB JODRELL_PRE_2021",
     {3822626, -154105, 5086486}},
    {"JB_MKII JBMK2 J2 H JBMK2ROACH JBMK2DFB", {3822847, -153802, 5086286}},
    {"JB_42FT JB42", {3822295, -153862, 5085987}},
    {"NANCAY NC NCY F NCYOBS NUPPI W OP OBSPM", {4324166, 165927, 4670133}},
    {"EFFELSBERG EF EFF G EFFIX LEAP EFFELSBERG_PRE_2021", {4033947, 486991, 4900431}},
    {"WSRT WS WE I", {3828446, 445224, 5064922}},
    {"LOFAR LF T", {3826577, 461023, 5064893}},
    {"SRT SR Z", {4865183, 791923, 4035137}},
    {"GMRT GM R", {1657059, 5797913, 2073027}},
    {"ORT OR", {1442713, 6087045, 1251052}},
    {"FAST FA K", {-1668557, 5506838, 2744934}},
    {"NANSHAN NS UAO", {228311, 4631923, 4367064}},
    {"SHAO SH S", {-2826712, 4679232, 3274666}},
    {"MEERKAT MK M", {5109360, 2006853, -3238948}},
    {"HARTEBEESTHOEK HART", {5085443, 2668263, -2768697}},
    {"CHIME CH Y", {-2059166, -3621303, 4814304}},
    {"LWA1 LW X", {-1602197, -5042313, 3553972}},
    {"MWA MW U", {-2559454, 5095372, -2849057}},
    {"MOST MO E", {-4483312, 2648816, -3671909}},
    {"NARRABRI ATCA", {-4752330, 2790506, -3200484}},
    {"DSS_43 TID43", {-4460893, 2682359, -3674756}},
};

// A second of UT1 turns a site by up to 1.5 µs of light. This is good to 0.2 s, and after the table
// it keeps within the 0.9 s by which UT1 may differ from UTC.
Mjd ut1_at(Mjd tt, Mjd utc) {
  using Entry = std::pair<double, double>;  // the year, and TT − UT1 in seconds
  constexpr std::array<Entry, 16> kLags{{{1980, 50.5},
                                         {1985, 54.3},
                                         {1988, 55.8},
                                         {1990, 56.9},
                                         {1992, 58.3},
                                         {1995, 60.8},
                                         {1998, 63.0},
                                         {2000, 63.8},
                                         {2002, 64.3},
                                         {2005, 64.7},
                                         {2008, 65.5},
                                         {2012, 66.6},
                                         {2015, 67.6},
                                         {2017, 68.6},
                                         {2020, 69.4},
                                         {2025, 69.1}}};
  const double year =
      std::clamp(2000 + (tt.days() - 51544.5) / 365.25, kLags.front().first, kLags.back().first);
  const auto* after =
      std::ranges::lower_bound(kLags.begin() + 1, kLags.end(), year, {}, &Entry::first);
  const auto [first_year, first_lag] = after[-1];
  const double lag =
      std::lerp(first_lag, after->second, (year - first_year) / (after->first - first_year));
  return utc + std::clamp((tt - lag) - utc, -0.9, 0.9);
}

}  // namespace

std::optional<Vec3> observatory_named(std::string_view name) {
  for (const Observatory& site : kObservatories) {
    if (is_one_of(upper_case(name), site.names)) return site.metres;
  }
  return std::nullopt;
}

Detection detect_on_ground(Mjd utc, Vec3 site_metres) {
  const Mjd tt = tt_from_utc(utc);
  const Mjd ut1 = ut1_at(tt, utc);
  double to_ground[3][3];
  eraC2t06a(ERFA_DJM0 + tt.day, tt.seconds / kSecondsPerDay, ERFA_DJM0 + ut1.day,
            ut1.seconds / kSecondsPerDay, 0, 0, to_ground);
  double ground[3] = {site_metres.x, site_metres.y, site_metres.z};
  double sky[3];
  eraTrxp(to_ground, ground, sky);
  return detect(tt, 1 / kMetresPerLightSecond * Vec3{sky[0], sky[1], sky[2]});
}

}  // namespace spinseek
