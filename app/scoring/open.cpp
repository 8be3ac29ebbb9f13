#include "app/scoring/open.h"

#include <array>

#include "app/scoring/version1.h"
#include "app/scoring/version2.h"
#include "app/screen/container.h"
#include "base/archive.h"

namespace spinseek {
namespace {

struct Version {
  UnitPtr (*unit)(std::string_view contents);
  Result (*result)(std::string_view contents);
};

constexpr std::array<Version, kNewestScoring> kVersions{
    {{decode_v1_unit, decode_v1_result}, {decode_v2_unit, decode_v2_result}}};

// The contents of every format start with the scoring version.
const Version& version_of(const Unsealed& file) {
  u32 scoring = 0;
  Decoder(file.contents)(scoring);
  if (scoring == 0 || scoring > kNewestScoring) {
    throw InputError("it needs scoring version {}, and this spinseek knows only up to {}", scoring,
                     kNewestScoring);
  }
  if (scoring != file.version) {
    throw InputError("it claims scoring version {} in a file of format {}", scoring, file.version);
  }
  return kVersions.at(scoring - 1);
}

}  // namespace

UnitPtr parse_work_unit(std::string_view file) {
  const Unsealed opened = unseal(FileKind::work_unit, kNewestFormat, file);
  return version_of(opened).unit(opened.contents);
}

UnitPtr read_work_unit(const std::filesystem::path& path) {
  return parse_file(path, parse_work_unit);
}

Result parse_result(std::string_view file) {
  const Unsealed opened = unseal(FileKind::result, kNewestFormat, file);
  return version_of(opened).result(opened.contents);
}

Result read_result(const std::filesystem::path& path) { return parse_file(path, parse_result); }

}  // namespace spinseek
