// DIR/regions.json: how a search is cut into regions, each with a folder of its own beside it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/plan/population.h"
#include "app/plan/region.h"

namespace spinseek {

struct RegionsFile {
  u64 id = 0;  // of the inputs
  double budget = 0;
  std::vector<Region> regions;  // those that are searched come first, in their order
  Population population;

  u32 searched() const;
};

std::string format_regions(const RegionsFile& file);
// Throws InputError.
RegionsFile parse_regions(std::string_view text);

bool has_regions_file(const std::filesystem::path& folder);
// Throws InputError, naming the file.
RegionsFile read_regions_file(const std::filesystem::path& folder);
// Makes the folder.
void write_regions_file(const RegionsFile& file, const std::filesystem::path& folder);

// From 0.
std::filesystem::path region_folder(const std::filesystem::path& folder, std::size_t index);

}  // namespace spinseek
