find_package(Boost REQUIRED CONFIG)
spinseek_module(statistics spinseek_space spinseek_photons)
target_link_libraries(spinseek_statistics PRIVATE Boost::headers)
