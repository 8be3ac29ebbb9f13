#include "app/task/job_file.h"

#include "app/scoring/open.h"
#include "app/scoring/v2/codec.h"
#include "app/scoring/version2.h"
#include "app/screen/container.h"

namespace spinseek {
namespace {

std::string contents_of_unit(std::string_view file) {
  return unseal(FileKind::work_unit, kNewestFormat, file).contents;
}

UnitPtr joined(std::string_view job_file, std::string_view shared_contents) {
  const Unsealed job = unseal(FileKind::job, v2::kFormat, job_file);
  Decoder<v2::Format> decoder(job.contents);
  u64 shared_id = 0;
  decoder(shared_id);
  if (shared_id != fingerprint(shared_contents)) {
    throw InputError("it is a job of another search than the shared unit");
  }
  auto unit = v2::Codec::decode<v2::WorkUnit>(shared_contents);
  decoder(unit.number, unit.method.bands);
  decoder.finish();
  return decode_v2_unit(v2::Codec::encode(unit));
}

}  // namespace

std::string format_job(const WorkUnit& shared, u32 number, const std::vector<SlotBand>& bands) {
  Encoder<v2::Format> encoder;
  encoder(shared.id(), number, bands);
  return seal(FileKind::job, v2::kFormat, encoder.bytes());
}

UnitPtr parse_job(std::string_view job_file, std::string_view shared_file) {
  return joined(job_file, contents_of_unit(shared_file));
}

UnitPtr read_unit_or_job(const std::filesystem::path& path, const std::filesystem::path& shared) {
  const std::string file = read_file(path, kMaxContentBytes);
  if (!is_of_kind(FileKind::job, file)) {
    return with_file_name(path.string(), [&] { return parse_work_unit(file); });
  }
  const std::string shared_contents = parse_file(shared, contents_of_unit);
  return with_file_name(path.string(), [&] { return joined(file, shared_contents); });
}

}  // namespace spinseek
