#include "app/unit/job_file.h"

#include "app/unit/codec.h"

namespace spinseek {
namespace {

WorkUnit joined(std::string_view job_file, WorkUnit shared) {
  const Unsealed job = unseal(FileKind::job, kFormat, job_file);
  UnitDecoder decoder(job.contents);
  decoder.version = job.version;
  u64 shared_id = 0;
  decoder(shared_id);
  if (shared_id != shared.id) {
    throw InputError("it is a job of another search than the shared unit");
  }
  decoder(shared.number, shared.method.bands);
  decoder.finish();
  return make_work_unit(std::move(shared));
}

}  // namespace

std::string format_job(const WorkUnit& shared, u32 number, const std::vector<SlotBand>& bands) {
  UnitEncoder encoder;
  encoder.version = shared.scoring_version;
  encoder(shared.id, number, bands);
  return seal(FileKind::job, shared.scoring_version, encoder.bytes());
}

WorkUnit parse_job(std::string_view job_file, std::string_view shared_file) {
  return joined(job_file, parse_work_unit(shared_file));
}

WorkUnit read_unit_or_job(const std::filesystem::path& path, const std::filesystem::path& shared) {
  const std::string file = read_file(path, kMaxContentBytes);
  if (!is_of_kind(FileKind::job, file)) {
    return with_file_name(path.string(), [&] { return parse_work_unit(file); });
  }
  const WorkUnit whole = read_work_unit(shared);
  return with_file_name(path.string(), [&] { return joined(file, whole); });
}

}  // namespace spinseek
