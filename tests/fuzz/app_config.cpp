// The target for a volunteer's app_config.xml.
#include "app/bench/app_config.h"

#include <stdexcept>

#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {

std::vector<std::string> app_config_seeds() {
  return {
      "<?xml version=\"1.0\"?>\r\n<app_config><!-- <app> --><app><name>other</name></app>\r\n"
      "<app><name> spinseek </name><gpu_versions/></app></app_config>",
      "<app_config>\n<app_version>\n<app_name>spinseek</app_name>\n<plan_class>cuda</plan_class>"
      "<ngpus>1</ngpus><cmdline>-GPU-duty 5 --gpu-duty=7 a&b</cmdline></app_version>\n"
      "<x><![CDATA[<]]></x></app_config>\n"};
}

void open_app_config(std::string_view text) {
  const AppConfig config{"spinseek", "cuda", 2, 0.5, {"--gpu-duty", "80"}};
  const std::string edited = edit_app_config(text, config);
  if (edit_app_config(edited, config) != edited)
    throw std::logic_error("a second edit changes nothing");
}

}  // namespace spinseek::fuzz
