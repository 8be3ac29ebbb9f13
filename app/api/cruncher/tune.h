// How many tasks a device should run at once, as an app_config.xml.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/bench/probe.h"

namespace spinseek::api {

struct TuneRequest {
  ProbeRequest probe;
  int max_tasks = 3;
  // Reserve a core for a GPU's first task and another for every so many further tasks. 0 for only
  // what they were seen to use.
  int reserve_core_every = 0;
  std::string app_name = "spinseek";
  std::optional<std::string> plan_class;
  std::optional<std::filesystem::path> out;  // of one that is there, only our entries change

  void check() const;
};

struct Tuning {
  std::vector<Crowd> crowds;  // from one task up
  Crowd best;
  std::string app_config;
};

// Starts so many processes that each call join_crowd, which only the program knows how to do.
// Nothing if one of them failed.
using CrowdMeasurer = std::function<std::optional<Crowd>(int tasks, const ProbeRequest& each)>;

Tuning tune(const TuneRequest& request, const CrowdMeasurer& measure, Observer& observer);

}  // namespace spinseek::api
