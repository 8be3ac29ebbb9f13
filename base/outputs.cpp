#include "base/outputs.h"

#include <zlib.h>
#include <map>
#include <string>
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

// The endings, beside those of FITS files and pages, by which people ask for a format.
constexpr std::string_view kOtherEndings =
    ".txt .csv .tsv .ecsv .tim .par .md .json .xml .vot .votable .xls .xlsx .ods .h5 .hdf5 .npy "
    ".npz .parquet .pdf .png .jpg .jpeg .svg .eps .ps .gz .bz2 .xz .zst .z .fz .zip .tar .tgz";

// Returns a path's one spelling. A link counts as its target, even if that does not exist yet.
fs::path resolved(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

void check_ending(const fs::path& path, std::string_view endings) {
  if (endings.empty() || has_ending(path, endings)) return;
  if (has_ending(path, fmt::format("{} {} {}", kFitsEndings, kPageEndings, kOtherEndings))) {
    throw InputError("{}: it cannot be written in the format that its ending asks for; use {}",
                     path.string(), split_words(endings).front());
  }
}

std::string gzipped(std::string_view bytes) {
  constexpr int kGzipWindowBits = MAX_WBITS + 16;
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindowBits, MAX_MEM_LEVEL,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const bool is_whole =
      deflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_in == bytes.size();
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (!is_whole) throw MachineError("zlib cannot compress {} bytes", bytes.size());
  return packed;
}

}  // namespace

void check_collisions(const std::vector<Output>& outputs, const std::vector<fs::path>& inputs) {
  std::map<fs::path, std::string_view> taken;
  for (const fs::path& input : inputs) taken[resolved(input)] = "an input";
  for (const auto& [path, endings] : outputs) {
    std::error_code ignored;
    // Writing to a pipe or a device, such as /dev/null, replaces nothing.
    if (!path || fs::is_other(*path, ignored)) continue;
    const auto refuse = [&name = *path](std::string_view role) {
      throw InputError("{}: it is {}, and would be overwritten", name.string(), role);
    };
    const fs::path own = resolved(*path);
    if (taken.contains(own)) refuse(taken[own]);
    if (fs::is_regular_file(own, ignored) && fs::hard_link_count(own, ignored) > 1) {
      for (const auto& [other, role] : taken) {
        if (fs::equivalent(own, other, ignored)) refuse(role);
      }
    }
    taken[own] = "named for two outputs";
    check_ending(*path, endings);
  }
}

void check_outputs(const std::vector<Output>& outputs, const std::vector<fs::path>& inputs) {
  for (const auto& [path, endings] : outputs) {
    std::error_code ignored;
    if (path && (!path->has_filename() || fs::is_directory(*path, ignored) ||
                 !fs::is_directory(fs::absolute(*path, ignored).parent_path(), ignored))) {
      throw InputError("{}: cannot write it: name a file in a folder that exists", path->string());
    }
  }
  check_collisions(outputs, inputs);
}

fs::path without_gz(const fs::path& path) {
  return upper_case(path.extension().string()) == ".GZ" ? fs::path(path).replace_extension() : path;
}

bool has_ending(const fs::path& path, std::string_view endings) {
  return is_one_of(upper_case(without_gz(path).extension().string()), upper_case(endings));
}

void write_output(const fs::path& path, std::string_view bytes, const fs::path& previous) {
  write_file(path, without_gz(path) == path ? bytes : gzipped(bytes), previous);
}

void write_editable_file(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) ||
      (fs::file_size(path, ignored) == bytes.size() && read_file(path, bytes.size()) == bytes)) {
    write_file(path, bytes);
    return;
  }
  fs::path old = fs::path(path) += ".old";
  for (int number = 2; fs::exists(old, ignored); ++number) {
    old = fs::path(path) += ".old" + std::to_string(number);
  }
  write_file(path, bytes, old);
  log::warning("{}: it held something else, which is now in {}", path.string(), old.string());
}

}  // namespace spinseek
