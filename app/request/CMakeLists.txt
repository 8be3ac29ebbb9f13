spinseek_module(request spinseek_folder)
target_link_libraries(spinseek_request PRIVATE ZLIB::ZLIB)
