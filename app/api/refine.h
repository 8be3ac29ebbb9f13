// A coherent search about a known solution or a search's candidate, and then the last fit.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/report/report.h"
#include "app/request/photon_input.h"

namespace spinseek::api {

struct RefineRequest {
  PhotonInput photons;
  // One of these two.
  std::optional<std::filesystem::path> par{};
  std::optional<std::filesystem::path> from{};  // a search's folder, or one of its results
  std::optional<u64> candidate{};               // of that search, from 1; default 1

  std::vector<std::string> free{};  // terms, as term_name() spells them
  std::vector<std::string> fix{};
  double budget = 15;  // seconds of one core, as a fixed model counts them

  std::optional<std::filesystem::path> out{};
  std::string command{};  // for the page
};

Report refine(const RefineRequest& request, Observer& observer);

}  // namespace spinseek::api
