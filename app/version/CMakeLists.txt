set(backends "cpu")
if(TARGET spinseek_opencl)
  string(PREPEND backends "opencl, ")
endif()
if(TARGET spinseek_cuda)
  get_target_property(cuda spinseek_cuda SPINSEEK_DESCRIPTION)
  string(PREPEND backends "cuda (${cuda}), ")
endif()

spinseek_module(version spinseek_unit)
target_compile_definitions(spinseek_version PRIVATE SPINSEEK_VERSION="${PROJECT_VERSION}"
                                                    SPINSEEK_BACKENDS="${backends}")
