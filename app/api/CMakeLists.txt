spinseek_module(api spinseek_api_cruncher spinseek_report)
target_link_libraries(spinseek_api PRIVATE ZLIB::ZLIB)
